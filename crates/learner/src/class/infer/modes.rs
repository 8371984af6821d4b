//! What makes a state: the values of some flags, and some conditions that decide which inputs act.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::explain::Explanation;
use crate::class::observe::{Outcome, Row};
use crate::class::term::{Op, State, Term};
use crate::class::value::{Kind, Val};

const MAX_TESTS: usize = 10;
const MAX_STATES: usize = 24;

type Key = Vec<Option<Val>>;

#[derive(Clone, Default)]
pub struct Modes {
    /// A variable among them is a flag, which the states replace.
    pub tests: Vec<Term>,
    /// By the values of the tests. State 0 is the first.
    pub states: IndexMap<Key, usize>,
    pub count: usize,
}

impl Modes {
    /// What states could be told apart by.
    pub fn candidates(
        Explanation { context, accounts, needed, .. }: &Explanation<'_>,
    ) -> Vec<Term> {
        let variables = &context.evidence.variables;
        let is_flag = |it: usize| matches!(variables[it].kind, Kind::Bool | Kind::Text);
        let flags = needed.iter().copied().filter(|&it| is_flag(it)).map(Term::Variable);
        let parts = accounts.values().flat_map(|it| &it.guards).flat_map(Term::parts);
        let is_lasting = |it: &&Term| {
            !it.has_arguments()
                && it.variables().all(|it| !is_flag(it) && variables[it].times.is_empty())
        };
        let conditions = parts.filter(is_lasting).filter_map(|it| match it {
            Term::Call(Op::Eq | Op::Le | Op::Ge, _) => Some(it.clone()),
            Term::Call(Op::Ne | Op::Gt | Op::Lt, _) => Some(it.negated()),
            _ => None,
        });
        IndexSet::<_>::from_iter(flags.chain(conditions)).into_iter().take(MAX_TESTS).collect()
    }

    /// `None` if there would be too many.
    pub fn of(explanation: &Explanation<'_>, tests: Vec<Term>) -> Option<Self> {
        let Explanation { context, accounts, needed, .. } = explanation;
        let mut modes = Self { tests, ..Self::default() };
        let is_unbuilt = context.subject.is_made_by_an_input();
        let first = if is_unbuilt { Vec::new() } else { modes.key(&context.evidence.start) };
        let mut enabled = IndexMap::<Key, BTreeSet<usize>>::from_iter([(first, BTreeSet::new())]);
        for (&input, account) in accounts.range(..context.subject.inputs.len()) {
            let acts = |row: &Row| match &row.outcome {
                Outcome::Throws(_) => false,
                Outcome::Emits(outputs) if outputs.is_empty() => {
                    needed.iter().any(|&it| row.before[it] != row.after[it])
                }
                _ => true,
            };
            for row in &account.table.rows {
                enabled.entry(modes.key(&row.after)).or_default();
                if !context.subject.is_constructor(input) {
                    enabled
                        .entry(modes.key(&row.before))
                        .or_default()
                        .extend(acts(row).then_some(input));
                }
            }
        }
        let mut kinds = IndexSet::new();
        for (key, inputs) in enabled {
            let flags = key.iter().zip(&modes.tests).filter(|it| matches!(it.1, Term::Variable(_)));
            let kind = (
                Vec::from_iter(flags.map(|it| it.0.clone())),
                inputs,
                is_unbuilt && kinds.is_empty(),
            );
            modes.states.insert(key, kinds.insert_full(kind).0);
        }
        modes.count = kinds.len();
        (modes.count <= MAX_STATES).then_some(modes)
    }

    /// It is never empty, but for no object.
    fn key(&self, state: &State) -> Key {
        self.tests.iter().map(|it| it.value(state, &[])).chain([None]).collect()
    }

    pub fn state_of(&self, state: &State) -> Option<usize> {
        self.states.get(&self.key(state)).copied()
    }

    pub fn replaces(&self, variable: usize) -> bool {
        self.tests.contains(&Term::Variable(variable))
    }

    /// What a test gives in a state, if that is always the same.
    pub fn value(&self, test: &Term, state: usize) -> Option<&Val> {
        let place = self.tests.iter().position(|it| it == test)?;
        let mut values = self
            .states
            .iter()
            .filter(|it| *it.1 == state)
            .map(|it| it.0.get(place).and_then(Option::as_ref));
        values.next()?.filter(|&first| values.all(|it| it == Some(first)))
    }
}
