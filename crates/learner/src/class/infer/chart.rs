//! Chooses the states under which the model is shortest, and checks rows against the result.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::Atom;
use super::explain::{Account, Explanation};
use super::modes::Modes;
use super::rules::{Ending, Rule, Setting};
use super::table::CAPACITY;
use super::vocabulary::WORD;
use crate::class::observe::{Outcome, Row};
use crate::class::term::{State, Term};
use crate::class::value::{Kind, Val};

/// A state tells a reader something, up to so many.
const STATE_WORTH: i64 = 8 * WORD as i64;
const TELLING_STATES: usize = 8;
const VARIABLE: i64 = 3 * WORD as i64;
/// A variable with texts or an enum most often holds the code's own names for its states.
const NAMED_STATES: i64 = 30 * WORD as i64;
/// A dearer atom is tried only if it has explained a slot.
const CHEAP: u32 = 4 * WORD;

/// The rules of one input in one state.
pub struct Transition {
    /// `None` for every state of an object.
    pub source: Option<usize>,
    pub input: usize,
    pub rules: Vec<Rule>,
}

pub struct Chart {
    pub modes: Modes,
    pub variables: Vec<usize>,
    pub transitions: Vec<Transition>,
    /// The inputs that can fill a collection with no bound. Where no rule takes one, it is not sent.
    pub bounded: BTreeSet<usize>,
    cost: i64,
}

impl Chart {
    /// From no states and from all, it adds or drops one test at a time while that pays. The error
    /// is an input whose slots could not be joined.
    pub fn of(explanation: &Explanation<'_>) -> Result<Self, usize> {
        let candidates = Modes::candidates(explanation);
        let atoms = Vec::from_iter(explanation.accounts.values().map(useful_atoms));
        let under = |chosen: u32| {
            let tests = candidates
                .iter()
                .enumerate()
                .filter(|it| chosen >> it.0 & 1 == 1)
                .map(|it| it.1.clone());
            Modes::of(explanation, tests.collect()).map(|it| Self::under(explanation, it, &atoms))
        };
        let mut costs = FxHashMap::default();
        let mut cost = |chosen: u32| {
            *costs.entry(chosen).or_insert_with(|| {
                (
                    under(chosen).and_then(Result::ok).map_or(i64::MAX, |it| it.cost),
                    chosen.count_ones(),
                )
            })
        };
        let flags = (0..candidates.len())
            .filter(|&it| matches!(candidates[it], Term::Variable(_)))
            .map(|it| 1 << it)
            .sum();
        let climbed = [0, flags, (1 << candidates.len()) - 1].map(|mut best: u32| {
            loop {
                let neighbours =
                    [best].into_iter().chain((0..candidates.len()).map(|it| best ^ 1 << it));
                match neighbours.min_by_key(|&it| cost(it)) {
                    Some(next) if next != best => best = next,
                    _ => break (cost(best), best),
                }
            }
        });
        under(climbed.into_iter().min().unwrap_or_default().1).unwrap_or(Err(0))
    }

    fn under(
        explanation: &Explanation<'_>,
        modes: Modes,
        atoms: &[Vec<Atom>],
    ) -> Result<Self, usize> {
        let Explanation { context, accounts, needed, .. } = explanation;
        let variables = Vec::from_iter(BTreeSet::from_iter(
            needed.iter().copied().filter(|&it| !modes.replaces(it)),
        ));
        let upkeep = |&it: &usize| {
            if context.evidence.variables[it].kind == Kind::Text { NAMED_STATES } else { VARIABLE }
        };
        let conditions = modes.tests.iter().filter(|it| !matches!(it, Term::Variable(_))).count();
        let cost = variables.iter().map(upkeep).sum::<i64>() + VARIABLE * conditions as i64
            - STATE_WORTH * modes.count.min(TELLING_STATES) as i64;
        let mut chart =
            Self { modes, variables, transitions: Vec::new(), bounded: BTreeSet::new(), cost };
        for ((&input, account), atoms) in accounts.range(..context.subject.inputs.len()).zip(atoms)
        {
            chart.add(explanation, (input, account), atoms).ok_or(input)?;
        }
        Ok(chart)
    }

    fn add(
        &mut self,
        explanation: &Explanation<'_>,
        (input, account): (usize, &Account<'_>),
        atoms: &[Atom],
    ) -> Option<()> {
        let (table, modes) = (&account.table, &self.modes);
        let is_constructor = explanation.context.subject.is_constructor(input);
        let state_before =
            |row: &Row| if is_constructor { Some(0) } else { modes.state_of(&row.before) };
        let states =
            table.rows.iter().map(|it| Some([state_before(it)?, modes.state_of(&it.after)?]));
        let states = &states.collect::<Option<Vec<_>>>()?;
        let rows = table.those(|it| self.can_hold(explanation, &it.before));
        let beyond = &(&rows & &table.those(|it| !self.can_hold(explanation, &it.after)));
        let atoms = &Vec::from_iter(
            atoms.iter().filter(|it| !it.term.variables().any(|it| modes.replaces(it))).cloned(),
        );
        let setting = Setting {
            account,
            atoms,
            variables: &self.variables,
            states,
            beyond,
            may_ignore: beyond.is_clear(),
        };
        let plan = |sources: Vec<Option<usize>>| {
            let of = |source: Option<usize>| {
                let own = &rows
                    & &table.those_at(|it| source.is_none_or(|source| states[it][0] == source));
                let (rules, cost) =
                    if own.is_clear() { Default::default() } else { setting.rules(&own)? };
                Some((Transition { source, input, rules }, i64::from(cost)))
            };
            let (all, costs): (Vec<_>, Vec<_>) =
                sources.into_iter().map(of).collect::<Option<Vec<_>>>()?.into_iter().unzip();
            Some((all, costs.into_iter().sum::<i64>()))
        };
        let shared = (!is_constructor && modes.count > 1).then(|| plan(vec![None])).flatten();
        let (transitions, cost) = plan((0..modes.count).map(Some).collect())
            .into_iter()
            .chain(shared)
            .min_by_key(|it| it.1)?;
        self.bounded.extend((!beyond.is_clear()).then_some(input));
        self.transitions.extend(transitions.into_iter().filter(|it| !it.rules.is_empty()));
        self.cost += cost;
        Some(())
    }

    fn can_hold(&self, explanation: &Explanation<'_>, state: &State) -> bool {
        let is_too_large = |&it: &usize| {
            explanation.context.evidence.variables[it].is_unbounded
                && state[it].as_ref().and_then(Val::size) > Some(CAPACITY)
        };
        !self.variables.iter().any(is_too_large)
    }

    /// Whether a test of it could fail.
    pub fn predicts_anything(
        &self,
        Explanation { context, accounts, .. }: &Explanation<'_>,
    ) -> bool {
        let has_observers = accounts.range(context.subject.inputs.len()..).next().is_some();
        let shows = |it: &Rule| {
            matches!(it.ending, Ending::Throws(_)) || it.result.is_some() || !it.emits.is_empty()
        };
        self.transitions.iter().flat_map(|it| &it.rules).any(|it| has_observers || shows(it))
    }

    /// The places of the rows of that input or observer which it gets wrong.
    pub fn mistakes(&self, explanation: &Explanation<'_>, table: usize) -> Vec<usize> {
        let Some(account) = explanation.accounts.get(&table) else { return Vec::new() };
        let is_right = |row: &Row| match &account.result {
            _ if !self.can_hold(explanation, &row.before) => true,
            Some(term) if table >= explanation.context.subject.inputs.len() => {
                row.value_of(term).map(Outcome::Returns).as_ref() == Some(&row.outcome)
            }
            _ => self.predicts(explanation, table, row) == Some(true),
        };
        let rows = explanation.context.evidence.rows[table].iter().enumerate();
        rows.filter(|it| !is_right(it.1)).map(|it| it.0).collect()
    }

    fn predicts(&self, explanation: &Explanation<'_>, input: usize, row: &Row) -> Option<bool> {
        let is_constructor = explanation.context.subject.is_constructor(input);
        let (source, target) = (
            if is_constructor { 0 } else { self.modes.state_of(&row.before)? },
            self.modes.state_of(&row.after)?,
        );
        let holds = |it: &Option<Term>| {
            it.as_ref().map_or(Some(true), |it| Some(row.value_of(it)? == Val::Bool(true)))
        };
        let own = self
            .transitions
            .iter()
            .filter(|it| it.input == input && it.source.is_none_or(|it| it == source));
        let taken = own.flat_map(|it| &it.rules).find(|it| holds(&it.guard) != Some(false));
        let Some(rule) = taken else {
            let stays = source == target
                && self
                    .variables
                    .iter()
                    .all(|&it| row.after[it].is_none() || row.before[it] == row.after[it]);
            return Some(match self.bounded.contains(&input) {
                true => !self.can_hold(explanation, &row.after),
                false => stays && row.outcome == Outcome::Emits(Vec::new()),
            });
        };
        holds(&rule.guard)?;
        let mut outputs = Vec::new();
        for emit in &rule.emits {
            if holds(&emit.condition)? {
                outputs.push((
                    emit.name.clone(),
                    emit.arguments.iter().map(|it| row.value_of(it)).collect::<Option<_>>()?,
                ));
            }
        }
        let ends_so = match (&rule.ending, &rule.result) {
            (Ending::Emits(_), _) => row.outcome == Outcome::Emits(outputs),
            (_, Some(result)) => row.outcome == Outcome::Returns(row.value_of(result)?),
            (ending, None) => *ending == Ending::of(&row.outcome),
        };
        let is_right = |&variable: &usize| {
            let assigned = rule.assignments.iter().find(|it| it.0 == variable);
            row.after[variable].is_none()
                || row.after[variable]
                    == assigned
                        .map_or_else(|| row.before[variable].clone(), |it| row.value_of(&it.1))
        };
        Some(
            ends_so
                && rule.target.unwrap_or(source) == target
                && self.variables.iter().all(is_right)
                && self.can_hold(explanation, &row.after),
        )
    }
}

/// Those of needed variables that are cheap or have been of use.
fn useful_atoms(account: &Account<'_>) -> Vec<Atom> {
    let used = FxHashSet::from_iter(
        account.guards.iter().flat_map(Term::parts).flat_map(|it| [it.clone(), it.negated()]),
    );
    let is_kept = |it: usize| account.fits.contains_key(&super::slots::Slot::Next(it));
    let useful = account.atoms.iter().filter(|it| it.cost <= CHEAP || used.contains(&it.term));
    useful.filter(|it| it.term.variables().all(is_kept)).cloned().collect()
}
