//! All that a model which leaves choices may do in a step.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use sneakpath_model::{
    Breadth, Choices, Heard, LeftOut, MAX_OUTCOMES, Machine, ObserverId, RealTime, Stimulus, Type,
    Value,
};

use super::simulation::{Refusal, Simulation};

impl<'a> Simulation<'a> {
    /// One for each way in which the machine can start.
    pub fn starts(machine: &'a Machine<'a>) -> Result<Vec<Self>, Refusal> {
        Self::starts_at(machine, None)
    }

    pub(super) fn starts_at(
        machine: &'a Machine<'a>,
        real_time: Option<RealTime>,
    ) -> Result<Vec<Self>, Refusal> {
        let choices = Choices::in_turn(real_time, Breadth::All);
        each_outcome(choices, MAX_OUTCOMES, |choices| Self::start_with(machine, choices))
    }

    /// Each different outcome of a step, from all that allow it, with the place of the one that it
    /// came from.
    pub fn successors(all: &[Self], stimulus: &Stimulus) -> Result<Vec<(usize, Self)>, Refusal> {
        Self::successors_by(all, stimulus, &Choices::default())
    }

    fn successors_by(
        all: &[Self],
        stimulus: &Stimulus,
        choices: &Choices,
    ) -> Result<Vec<(usize, Self)>, Refusal> {
        let (mut successors, mut seen) = (Vec::new(), FxHashSet::default());
        let mut hindrance = Refusal::Impossible;
        for (place, simulation) in all.iter().enumerate() {
            let outcomes = match simulation.outcomes(stimulus, choices, MAX_OUTCOMES - seen.len()) {
                Err(refusal @ (Refusal::Impossible | Refusal::NoHandleLeft(_))) => {
                    hindrance = refusal;
                    continue;
                }
                outcomes => outcomes?,
            };
            let is_new =
                |it: &Self| seen.insert((it.config().to_vec(), it.effects().observation.clone()));
            successors.extend(outcomes.into_iter().filter(is_new).map(|it| (place, it)));
        }
        if successors.is_empty() { Err(hindrance) } else { Ok(successors) }
    }

    /// Replaces them with their [successors](Self::successors), unless the step is refused. Where
    /// those are too many, it takes the ones that can show the `expected` values, and a few more.
    pub fn step_all(
        all: &mut Vec<Self>,
        stimulus: &Stimulus,
        expected: &[&Value],
    ) -> Result<(), Refusal> {
        if let [only] = &mut all[..]
            && !only.model().leaves_choices()
        {
            return only.step(stimulus);
        }
        let successors = match Self::successors(all, stimulus) {
            Err(Refusal::TooManyOutcomes) => {
                let breadth = after_reply(expected.iter().map(ToString::to_string), Arc::default());
                Self::successors_by(all, stimulus, &Choices::in_turn(None, breadth))
            }
            successors => successors,
        };
        *all = successors?.into_iter().map(|(_, next)| next).collect();
        Ok(())
    }

    /// The step is refused if any of its outcomes is, or if it has more than `limit`.
    pub(super) fn outcomes(
        &self,
        stimulus: &Stimulus,
        choices: &Choices,
        limit: usize,
    ) -> Result<Vec<Self>, Refusal> {
        each_outcome(choices.clone(), limit, |choices| {
            let mut next = Self::resume(self.machine(), self.config().to_vec());
            *next.choices() = choices;
            next.step(stimulus).map(|()| next)
        })
    }
}

/// For the outcomes that can show a number in any of these texts.
pub(super) fn after_reply(
    texts: impl Iterator<Item = String>,
    missing: Arc<[ObserverId]>,
) -> Breadth {
    let (mut numbers, is_gap) =
        (Vec::new(), |it: char| !it.is_alphanumeric() && !"+-._".contains(it));
    for text in texts {
        let words = text.split(is_gap).map(|word| Value::Text(word.to_owned()));
        numbers.extend(words.filter_map(|word| Type::Int.read(&word)).flatten());
    }
    Breadth::AfterReply(Arc::new(Heard { numbers, missing }))
}

fn each_outcome<'a>(
    mut choices: Choices,
    limit: usize,
    outcome: impl Fn(Choices) -> Result<Simulation<'a>, Refusal>,
) -> Result<Vec<Simulation<'a>>, Refusal> {
    let mut all = Vec::new();
    while all.len() < limit {
        let mut next = outcome(choices)?;
        choices = take(next.choices());
        if choices.left_out == LeftOut::ForGood {
            break;
        }
        next.choices().left_out = choices.left_out;
        all.push(next);
        if !choices.advance() {
            return Ok(all);
        }
    }
    Err(Refusal::TooManyOutcomes)
}
