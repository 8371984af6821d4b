//! Joins the slots of an input into whole steps, each with the guard that chooses it.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::atoms::Atom;
use super::explain::Account;
use super::guard::{Parting, choice};
use super::slots::{Fit, Slot};
use super::table::{Rows, without};
use super::vocabulary::WORD;
use crate::class::observe::{Outcome, Row};
use crate::class::term::Term;

const TRANSITION: u32 = 7 * WORD;
const MAX_CASES: usize = 14;

/// An outcome without its values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    Throws(Rc<str>),
    Emits(Vec<Rc<str>>),
    Returns,
    /// The step leads where the model cannot follow, so it is never sent.
    Beyond,
}

#[derive(Clone)]
pub struct Emit {
    pub condition: Option<Term>,
    pub name: Rc<str>,
    pub arguments: Vec<Term>,
}

/// All its terms read the variables as they were before the step.
#[derive(Clone)]
pub struct Rule {
    /// The first rule whose guard holds is taken.
    pub guard: Option<Term>,
    /// `None` where it stays.
    pub target: Option<usize>,
    pub ending: Ending,
    pub emits: Vec<Emit>,
    pub result: Option<Term>,
    pub assignments: Vec<(usize, Term)>,
}

/// One input, under one choice of states.
pub struct Setting<'a> {
    pub account: &'a Account<'a>,
    pub atoms: &'a [Atom],
    pub variables: &'a [usize],
    /// For each row, the states before and after.
    pub states: &'a [[usize; 2]],
    pub beyond: &'a Rows,
    /// Whether a step that does nothing needs no rule.
    pub may_ignore: bool,
}

impl Ending {
    pub fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Throws(class) => Self::Throws(class.clone()),
            Outcome::Emits(outputs) => Self::Emits(outputs.iter().map(|it| it.0.clone()).collect()),
            Outcome::Returns(_) | Outcome::Unknown => Self::Returns,
        }
    }
}

impl Rule {
    fn ending(ending: Ending) -> Self {
        Self {
            guard: None,
            target: None,
            ending,
            emits: Vec::new(),
            result: None,
            assignments: Vec::new(),
        }
    }

    fn does_nothing(&self) -> bool {
        self.ending == Ending::Emits(Vec::new())
            && self.target.is_none()
            && self.assignments.is_empty()
    }
}

/// A rule with no guard yet, the rows for which it is right, and its cost.
type Case = (Rule, Rows, u32);

impl Setting<'_> {
    /// With their cost. Outputs that depend on a condition may be rules of their own, or `if`s.
    pub fn rules(&self, rows: &Rows) -> Option<(Vec<Rule>, u32)> {
        let lists = rows.ones().map(|it| Ending::of(&self.account.table.rows[it].outcome));
        let lists = IndexSet::<_>::from_iter(
            lists.filter(|it| matches!(it, Ending::Emits(names) if !names.is_empty())),
        );
        let ways = [false, true].into_iter().take(lists.len().clamp(1, 2));
        ways.filter_map(|joins_outputs| self.guarded(rows, self.cases(rows, joins_outputs)?))
            .min_by_key(|it| it.1)
    }

    fn cases(&self, rows: &Rows, joins_outputs: bool) -> Option<Vec<Case>> {
        let table = &self.account.table;
        let gist = |row: &Row| match Ending::of(&row.outcome) {
            Ending::Emits(names) if joins_outputs && !names.is_empty() => {
                Ending::Emits(vec!["".into()])
            }
            other => other,
        };
        let (mut open, mut cases) = (without(rows, self.beyond), Vec::new());
        while let Some(first) = open.minimum() {
            let mut rule = Rule::ending(gist(table.rows[first]));
            let mut cover =
                without(&(rows & &table.those(|it| gist(it) == rule.ending)), self.beyond);
            let moves = |target: Option<usize>| {
                table.those_at(|it| self.states[it][1] == target.unwrap_or(self.states[it][0]))
            };
            let targets = [Some(self.states[first][1]), None].map(|it| (it, moves(it)));
            let (target, reaching) =
                targets.iter().max_by_key(|it| (&cover & &it.1).intersection_count(&open))?;
            (rule.target, cover) = (*target, &cover & reaching);
            let result = (rule.ending == Ending::Returns && self.account.result.is_some())
                .then_some(Slot::Result);
            let slots =
                Vec::from_iter(self.variables.iter().map(|&it| Slot::Next(it)).chain(result));
            let fits = slots
                .iter()
                .map(|it| self.narrow(it, &mut cover, &open))
                .collect::<Option<Vec<_>>>()?;
            let mut cost = TRANSITION;
            for (slot, fit) in slots.iter().zip(fits) {
                let Some((term, own)) = self.plainest(slot, fit, &cover) else { continue };
                match slot {
                    Slot::Next(variable) => rule.assignments.push((*variable, term)),
                    _ => rule.result = Some(term),
                }
                cost += own + WORD;
            }
            if joins_outputs && matches!(&rule.ending, Ending::Emits(names) if !names.is_empty()) {
                rule.emits = self.conditional_emits(&cover, &mut cost)?;
            } else if let Outcome::Emits(outputs) = &table.rows[first].outcome {
                for (name, values) in outputs {
                    let arguments = self.arguments(name, values.len(), &mut cover, &open)?;
                    rule.emits.push(Emit { condition: None, name: name.clone(), arguments });
                    cost += WORD;
                }
            }
            open.difference_with(&cover);
            cases.push((rule, cover, cost));
            if cases.len() > MAX_CASES {
                return None;
            }
        }
        Some(cases)
    }

    /// Takes the term that is right in most of the open rows, and keeps only the rows of that.
    fn narrow(&self, slot: &Slot, cover: &mut Rows, open: &Rows) -> Option<&Fit> {
        let wanted = &*cover & open;
        let fit = self
            .account
            .fits
            .get(slot)?
            .iter()
            .rev()
            .max_by_key(|it| it.rows.intersection_count(&wanted))?;
        cover.intersect_with(&fit.rows);
        (!cover.is_disjoint(open)).then_some(fit)
    }

    /// A term that serves many cases may say more than this one needs. `None` if nothing changes.
    fn plainest(&self, slot: &Slot, fit: &Fit, cover: &Rows) -> Option<(Term, u32)> {
        let cheapest = self.account.fits[slot]
            .iter()
            .filter(|it| cover.is_subset(&it.rows))
            .min_by_key(|it| it.cost);
        let Fit { term, cost, .. } = Some(cheapest.unwrap_or(fit)).filter(|it| it.cost > 0)?;
        let mut values = cover.ones().filter_map(|it| slot.value_in(self.account.table.rows[it]));
        let only =
            values.next().filter(|&first| first.size().is_none() && values.all(|it| it == first));
        let reads_others = term.variables().any(|it| *slot != Slot::Next(it));
        Some(match only {
            Some(value) if reads_others || *cost > 3 * WORD + WORD / 2 => {
                (Term::Value(value.clone()), WORD)
            }
            _ => (term.clone(), *cost),
        })
    }

    fn arguments(
        &self,
        name: &Rc<str>,
        count: usize,
        cover: &mut Rows,
        open: &Rows,
    ) -> Option<Vec<Term>> {
        (0..count)
            .map(|it| Some(self.narrow(&Slot::Output(name.clone(), it), cover, open)?.term.clone()))
            .collect()
    }

    /// `None` unless the outputs always come in one order, and none twice.
    fn conditional_emits(&self, rows: &Rows, cost: &mut u32) -> Option<Vec<Emit>> {
        let table = &self.account.table;
        let outputs = |at: usize| {
            if let Outcome::Emits(outputs) = &table.rows[at].outcome { &outputs[..] } else { &[] }
        };
        let pairs = IndexSet::<_>::from_iter(
            rows.ones().flat_map(|it| outputs(it).windows(2)).map(|it| (&it[0].0, &it[1].0)),
        );
        let mut waiting = IndexMap::<_, _>::from_iter(
            rows.ones().flat_map(outputs).map(|it| (&it.0, it.1.len())),
        );
        let mut emits = Vec::new();
        while !waiting.is_empty() {
            let next = waiting.keys().position(|name| {
                !pairs.iter().any(|it| it.1 == *name && waiting.contains_key(it.0))
            })?;
            let (name, count) = waiting.shift_remove_index(next)?;
            let mut open = rows & &table.those_at(|it| outputs(it).iter().any(|it| it.0 == *name));
            while !open.is_clear() {
                let mut yes = open.clone();
                let arguments = self.arguments(name, count, &mut yes, &open)?;
                let parting = Parting { all: rows.clone(), no: without(rows, &yes), yes };
                let guard =
                    if parting.no.is_clear() { None } else { Some(parting.guard(self.atoms)?) };
                *cost += WORD + guard.as_ref().map_or(0, |it| it.cost + 2 * WORD);
                open.difference_with(&parting.yes);
                emits.push(Emit {
                    condition: guard.map(|it| it.term),
                    name: name.clone(),
                    arguments,
                });
            }
        }
        Some(emits)
    }

    /// What needs no rule has to come last.
    fn guarded(&self, rows: &Rows, mut cases: Vec<Case>) -> Option<(Vec<Rule>, u32)> {
        let is_bounded = !rows.is_disjoint(self.beyond);
        cases.extend(is_bounded.then(|| (Rule::ending(Ending::Beyond), rows & self.beyond, 0)));
        let is_unsaid =
            |it: &Rule| it.ending == Ending::Beyond || self.may_ignore && it.does_nothing();
        let last = cases.iter().rposition(|it| is_unsaid(&it.0));
        let covers = Vec::from_iter(cases.iter().map(|it| it.1.clone()));
        let rules = |last: Option<usize>| {
            let mut list = choice(rows, &covers, last, self.atoms)?;
            list.pop_if(|it| is_unsaid(&cases[it.0].0));
            let cost = list
                .iter()
                .map(|(case, guard)| cases[*case].2 + guard.as_ref().map_or(0, |it| it.cost))
                .sum();
            let rules = list.into_iter().map(|(case, guard)| Rule {
                guard: guard.map(|it| it.term),
                ..cases[case].0.clone()
            });
            Some((rules.collect(), cost))
        };
        let free = (last.is_some() && !is_bounded).then(|| rules(None)).flatten();
        rules(last).into_iter().chain(free).min_by_key(|it| it.1)
    }
}
