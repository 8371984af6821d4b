//! Explains each outcome, and then each variable that an explanation has used. A variable whose
//! changes cannot be explained is banned, and the work starts again without it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use tracing::debug;

use super::atoms::{Atom, atoms};
use super::guard::choice;
use super::rules::Ending;
use super::slots::{Fit, Fitter, Slot};
use super::table::{Context, Rows, Table};
use super::vocabulary::Vocabulary;
use crate::class::observe::{Evidence, Outcome};
use crate::class::term::{Op, Term};

/// What was found not to work. More rows cannot change that.
#[derive(Clone, Default)]
pub struct Verdicts {
    /// The names of variables.
    pub banned: BTreeSet<String>,
    /// The tables that are left out, each with the reason.
    pub dropped: BTreeMap<usize, String>,
    /// Those whose results are not predicted.
    pub unpredicted: BTreeSet<usize>,
}

/// One input or observer.
pub struct Account<'a> {
    pub table: Table<'a>,
    pub atoms: Vec<Atom>,
    vocabulary: Vocabulary,
    pub fits: IndexMap<Slot, Vec<Fit>>,
    /// The guards that choose among those.
    pub guards: Vec<Term>,
    /// Its result as one term.
    pub result: Option<Term>,
}

pub struct Explanation<'a> {
    pub context: Context<'a>,
    pub verdicts: Verdicts,
    /// By the number of the table.
    pub accounts: Rc<BTreeMap<usize, Account<'a>>>,
    /// The variables of the model.
    pub needed: IndexSet<usize>,
}

/// One that is being made.
struct Attempt<'a> {
    context: Context<'a>,
    verdicts: Verdicts,
    accounts: BTreeMap<usize, Account<'a>>,
    needed: IndexSet<usize>,
}

/// A variable, and the inputs that change it in ways that have no explanation.
struct Failure {
    variable: usize,
    failing: Vec<usize>,
    /// How many other inputs change it.
    working: usize,
}

impl<'a> Explanation<'a> {
    /// Where a ban costs results, it may be better to leave out the inputs that are at fault.
    pub fn of(context: Context<'a>, verdicts: &Verdicts) -> Self {
        let strict = Self::with(context, verdicts.clone(), false);
        if strict.verdicts.banned == verdicts.banned
            || strict.losses() == Self::losses_in(context, verdicts)
        {
            return strict;
        }
        let lenient = Self::with(context, verdicts.clone(), true);
        if lenient.losses() < strict.losses() { lenient } else { strict }
    }

    fn losses(&self) -> usize {
        Self::losses_in(self.context, &self.verdicts)
    }

    fn losses_in(context: Context<'_>, Verdicts { dropped, unpredicted, .. }: &Verdicts) -> usize {
        let weight = |&table: &usize| if table < context.subject.inputs.len() { 2 } else { 1 };
        dropped.keys().chain(unpredicted).map(weight).sum()
    }

    fn with(context: Context<'a>, mut verdicts: Verdicts, drops_inputs: bool) -> Self {
        loop {
            let mut own = Attempt {
                context,
                verdicts: verdicts.clone(),
                accounts: BTreeMap::new(),
                needed: IndexSet::new(),
            };
            let Err((Failure { variable, failing, working }, is_for_an_input)) = own.explain()
            else {
                let Attempt { verdicts, accounts, needed, .. } = own;
                return Self { context, verdicts, accounts: accounts.into(), needed };
            };
            let name = &context.evidence.variables[variable].name;
            debug!("no terms for `{name}` in the inputs {failing:?}");
            let is_constructor = |it: &usize| context.subject.is_constructor(*it);
            if drops_inputs
                && is_for_an_input
                && failing.len() <= working
                && !failing.iter().any(is_constructor)
            {
                verdicts.dropped.extend(
                    failing
                        .into_iter()
                        .map(|it| (it, format!("no expression gives what it does to `{name}`"))),
                );
            } else {
                verdicts.banned.insert(name.clone());
            }
        }
    }

    /// The same beside more rows, of the same variables.
    pub fn seen_with<'b>(&'b self, evidence: &'b Evidence) -> Explanation<'b> {
        let (verdicts, needed) = (self.verdicts.clone(), self.needed.clone());
        Explanation {
            context: Context { evidence, ..self.context },
            accounts: self.accounts.clone(),
            verdicts,
            needed,
        }
    }
}

impl Attempt<'_> {
    /// The error tells whether an input needs the variable, and not just an observer.
    fn explain(&mut self) -> Result<(), (Failure, bool)> {
        let (inputs, all) = (self.context.subject.inputs.len(), self.context.evidence.rows.len());
        let mut done = 0;
        for (tables, are_inputs) in [(0..inputs, true), (inputs..all, false)] {
            tables.for_each(|it| self.add_account(it));
            loop {
                self.needed
                    .extend(Vec::from_iter(self.accounts.values().flat_map(Account::variables)));
                let Some(&variable) = self.needed.get_index(done) else { break };
                self.explain_changes(variable).map_err(|it| (it, are_inputs))?;
                done += 1;
            }
        }
        Ok(())
    }

    fn add_account(&mut self, number: usize) {
        let (context, verdicts) = (self.context, &mut self.verdicts);
        if verdicts.dropped.contains_key(&number) {
            return;
        }
        let table = Table::of(context, number);
        let variables = &context.evidence.variables;
        let is_banned = |it: &usize| verdicts.banned.contains(&variables[*it].name);
        let vocabulary = Vocabulary::of(context, &table, |it| {
            !is_banned(&it) && variables[it].counts.iter().all(is_banned)
        });
        let atoms = atoms(context, &table, &vocabulary);
        let mut account = Account {
            table,
            atoms,
            vocabulary,
            fits: IndexMap::new(),
            guards: Vec::new(),
            result: None,
        };
        let outcomes = || account.table.rows.iter().map(|it| &it.outcome);
        if !outcomes().any(|it| matches!(it, Outcome::Returns(_) | Outcome::Unknown))
            && verdicts.unpredicted.contains(&number)
        {
            verdicts.dropped.insert(number, "each explanation of it was refuted".to_owned());
            return;
        }
        let kinds = outcomes()
            .filter_map(|it| if let Outcome::Returns(value) = it { value.kind() } else { None });
        let is_opaque = IndexSet::<_>::from_iter(kinds).len() > 1
            || outcomes().any(|it| *it == Outcome::Unknown)
            || verdicts.unpredicted.contains(&number);
        let returns = outcomes().any(|it| matches!(it, Outcome::Returns(_) | Outcome::Unknown));
        let why = if account.table.rows.is_empty() {
            "no call of it went through"
        } else if account.explain_endings().is_none() {
            "no guards tell when it throws or what it emits"
        } else {
            account.result =
                (returns && !is_opaque).then(|| account.explain(Slot::Result)).flatten();
            if number < context.subject.inputs.len() || account.result.is_some() {
                verdicts
                    .unpredicted
                    .extend((returns && account.result.is_none()).then_some(number));
                self.accounts.insert(number, account);
                return;
            }
            "no expression gives its value"
        };
        verdicts.dropped.insert(number, why.to_owned());
    }

    fn explain_changes(&mut self, variable: usize) -> Result<(), Failure> {
        let mut failure = Failure { variable, failing: Vec::new(), working: 0 };
        for (&number, account) in self.accounts.range_mut(..self.context.subject.inputs.len()) {
            match account.explain(Slot::Next(variable)) {
                Some(term) => failure.working += usize::from(term != Term::Variable(variable)),
                None => failure.failing.push(number),
            }
        }
        if failure.failing.is_empty() { Ok(()) } else { Err(failure) }
    }
}

impl Account<'_> {
    fn variables(&self) -> impl Iterator<Item = usize> {
        let terms = self.fits.values().flatten().map(|it| &it.term);
        self.guards.iter().chain(terms).flat_map(Term::variables)
    }

    /// Gives the guard of each case that is needed, in order.
    fn choose(&mut self, rows: &Rows, covers: &[Rows]) -> Option<Vec<(usize, Option<Term>)>> {
        let list = choice(rows, covers, None, &self.atoms)?;
        self.guards.extend(list.iter().filter_map(|it| Some(it.1.as_ref()?.term.clone())));
        Some(list.into_iter().map(|(case, guard)| (case, guard.map(|it| it.term))).collect())
    }

    fn explain_endings(&mut self) -> Option<()> {
        let rows = &self.table.rows;
        let endings = IndexSet::<_>::from_iter(rows.iter().map(|it| Ending::of(&it.outcome)));
        let covers = Vec::from_iter(
            endings.iter().map(|ending| self.table.those(|it| Ending::of(&it.outcome) == *ending)),
        );
        let outputs = rows.iter().filter_map(|it| {
            if let Outcome::Emits(outputs) = &it.outcome { Some(outputs) } else { None }
        });
        let slots = outputs
            .flatten()
            .flat_map(|(name, values)| (0..values.len()).map(|it| Slot::Output(name.clone(), it)));
        for slot in IndexSet::<_>::from_iter(slots) {
            self.explain(slot)?;
        }
        self.choose(&self.table.those(|_| true), &covers).map(drop)
    }

    /// Gives it as one term.
    fn explain(&mut self, slot: Slot) -> Option<Term> {
        let fits = Fitter { table: &self.table, vocabulary: &self.vocabulary, atoms: &self.atoms }
            .fits(&slot)?;
        debug!(
            "{slot:?} of `{}` is one of {:?}",
            self.table.input.name,
            Vec::from_iter(fits.iter().map(|it| &it.term))
        );
        let rows = self.table.those(|it| slot.value_in(it).is_some());
        let list = self.choose(&rows, &Vec::from_iter(fits.iter().map(|it| it.rows.clone())))?;
        let whole = list.iter().rev().fold(None, |rest, (case, guard)| match (guard, rest) {
            (Some(guard), Some(rest)) => Some(Op::Choice.of([guard, &fits[*case].term, &rest])),
            _ => Some(fits[*case].term.clone()),
        });
        let is_kept =
            |(place, fit): &(usize, Fit)| fit.cost == 0 || list.iter().any(|it| it.0 == *place);
        self.fits
            .insert(slot, fits.into_iter().enumerate().filter(is_kept).map(|it| it.1).collect());
        whole
    }
}
