//! The model's mutants: each a small patch that stands for a mistake in an implementation.

mod actions;
mod collections;
mod describe;
mod guards;
mod sample;
mod site;
mod structure;
mod terms;

pub(crate) use sample::Sample;
use sneakpath_model::{Patch, Span};
pub(crate) use structure::{atomic_states, transitions_by_input, unhandled_inputs};

use crate::explore::space::StateSpace;
use crate::operator::Operator;
use crate::settings::Settings;

/// The model with one small change.
#[derive(Clone, Debug)]
pub struct Mutant {
    pub operator: Operator,
    pub patch: Patch,
    /// What it changes.
    pub span: Span,
}

/// The mutants of the chosen operators, or a seeded sample of them, and how many there are in all.
pub(crate) fn mutants(space: &StateSpace<'_>, settings: &Settings) -> (Vec<Mutant>, usize) {
    draw(space, &settings.operators, space.budget().mutants(), settings.seed)
}

/// At most `limit` mutants, and how many there are in all.
pub(crate) fn draw(
    space: &StateSpace<'_>,
    operators: &[Operator],
    limit: usize,
    seed: u64,
) -> (Vec<Mutant>, usize) {
    let model = space.model();
    let slips = operators.contains(&Operator::Collection).then(|| collections::patches(space));
    Sample::draw(limit, seed, |sample| {
        for &operator in Operator::ALL.iter().filter(|operator| operators.contains(operator)) {
            let out = &mut Offers { operator, sample };
            match operator {
                Operator::Transfer => structure::transfer(model, out),
                Operator::Output => actions::output(model, out),
                Operator::OutputParameter => actions::output_parameter(model, out),
                Operator::Assignment => actions::assignment(model, out),
                Operator::Guard => guards::guard(model, out),
                Operator::Missing => structure::missing(model, out),
                Operator::Sneak => structure::sneak(model, out),
                Operator::Initial => structure::initial(model, out),
                Operator::Collection => {
                    slips
                        .iter()
                        .flatten()
                        .for_each(|(span, patch)| out.one(*span, || patch.clone()));
                }
            }
        }
    })
}

/// Where one operator puts its mutants.
struct Offers<'a> {
    operator: Operator,
    sample: &'a mut Sample<Mutant>,
}

impl Offers<'_> {
    /// Offers `count` mutants, of which only the sampled ones are ever made.
    fn family(&mut self, span: Span, count: usize, patch: impl Fn(usize) -> Patch) {
        let operator = self.operator;
        self.sample.offer(count, |index| Mutant { operator, patch: patch(index), span });
    }

    fn one(&mut self, span: Span, patch: impl Fn() -> Patch) {
        self.family(span, 1, |_| patch());
    }
}

/// The `index`th number when `skipped` is left out.
fn other_than(skipped: usize, index: usize) -> usize {
    index + usize::from(index >= skipped)
}

/// Adds an item that is not there yet. The lists are short.
fn push_new<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}
