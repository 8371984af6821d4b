//! The inputs and outputs of a model whose file never declares any.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::Span;
use sneakpath_model::draft::{
    Draft, Event, Name, Parameter, Signature, Statement, StatementKind, Trigger, Type,
};

use super::assumptions::Assumptions;

/// Hands out names that differ from each other and from those reserved.
#[derive(Default)]
pub(crate) struct Names(FxHashMap<String, usize>);

impl Names {
    pub fn reserve(&mut self, name: &str) {
        self.0.entry(name.to_owned()).or_insert(1);
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        let mut number = self.0.get(wish).copied().unwrap_or(1);
        while self.0.contains_key(&name) {
            number += 1;
            name = format!("{wish}_{number}");
        }
        self.0.insert(wish.to_owned(), number);
        self.reserve(&name);
        name
    }
}

#[derive(Default)]
pub(crate) struct Alphabet {
    /// Each with its first use, and the conditions that its guards name.
    inputs: IndexMap<String, (Span, IndexSet<String>)>,
    outputs: IndexMap<String, Span>,
    /// Holds the names that the file uses, so that a made-up input gets another.
    pub names: Names,
}

impl Alphabet {
    /// The trigger for an input, which gets a boolean parameter for each of the conditions.
    pub fn on(&mut self, input: Name, conditions: &[String]) -> Trigger {
        let known = self.inputs.entry(input.text.clone()).or_insert((input.span, IndexSet::new()));
        known.1.extend(conditions.iter().cloned());
        Trigger::On(vec![Event::Named(input)])
    }

    pub fn emit(&mut self, output: &str, span: Span) -> Statement {
        self.outputs.entry(output.to_owned()).or_insert(span);
        let kind = StatementKind::Emit { output: Name::new(output, span), args: Vec::new() };
        Statement { kind, span }
    }

    /// Declares all that the draft's states and transitions use.
    pub fn declare(self, draft: &mut Draft, assumptions: &mut Assumptions) {
        let mut events = FxHashSet::default();
        let mut can_run = |statement: &Statement| {
            let StatementKind::Raise { event, .. } = &statement.kind else { return true };
            match self.inputs.get(&event.text) {
                Some((_, conditions)) if !conditions.is_empty() => {
                    let message = "`{}` has conditions that the test sets, so the test sends it \
                        and this action is left out";
                    assumptions.add(statement.span, message, &event.text);
                    return false;
                }
                None if events.insert(event.text.clone()) => draft.events.push(event.clone()),
                _ => {}
            }
            true
        };
        let in_states = draft
            .states
            .iter_mut()
            .flat_map(|state| [&mut state.entry, &mut state.exit, &mut state.initial.action]);
        let on_arrows = draft.transitions.iter_mut().map(|transition| &mut transition.action);
        let actions = in_states.chain(on_arrows).chain([&mut draft.initial.action]);
        actions.for_each(|action| action.retain(&mut can_run));

        for (text, (span, conditions)) in self.inputs {
            let parameter = |text| Parameter {
                name: Name { text, span },
                ty: Type::Named(Name::new("bool", span)),
            };
            let parameters = conditions.into_iter().map(parameter).collect();
            draft.inputs.push(Signature { name: Name { text, span }, parameters, returns: None });
        }
        let output = |(text, span)| Signature::plain(Name { text, span });
        draft.outputs = self.outputs.into_iter().map(output).collect();
    }
}
