//! Proposes scripts, and keeps those that do something new as the parents of the next.
//!
//! New is a probe that is hit, or hit more often; a kind of result; or a kind of state in an object.

mod boundary;
mod corpus;
mod draft;
mod habits;
mod looks;
mod own_calls;
mod proposals;

use std::collections::VecDeque;
use std::rc::Rc;

use rand::SeedableRng;
use serde_json::Value as Json;
use sneakpath_connect::calls::{Catalogue, Datum, Object, Run, Script, Sort, Step};
use sneakpath_mutate::{Change, Seen, SourceFile};

use self::boundary::{Boundaries, Lead};
pub(crate) use self::corpus::{Corpus, Entry};
use self::habits::{Habit, Habits};
use crate::difference::sound_steps;
use crate::values::{Literals, Pool};
use crate::{Random, editing};

/// Of those that only follow up a find.
const MAX_WAITING: usize = 16;

/// A script to run, whose result the search wants to know.
#[derive(Clone)]
pub struct Trial {
    pub script: Script,
    /// The steps after so many only look at its objects.
    pub(crate) body: usize,
    lead: Option<Lead>,
}

/// Where the next scripts should lead.
#[derive(Default)]
pub(crate) struct Aim<'a> {
    /// Scripts that come near. With none, any may be a parent.
    pub parents: &'a [Rc<Entry>],
    /// The likeliest arguments. Each script draws on one of these.
    pub literals: &'a [Pool],
}

pub struct Search {
    pub(crate) catalogue: Rc<Catalogue>,
    random: Random,
    literals: Literals,
    habits: Habits,
    pub(crate) corpus: Corpus,
    boundaries: Boundaries,
    /// They run before any that is made up.
    waiting: VecDeque<Trial>,
    /// Whether scripts may let time pass, once the code is seen to read it.
    may_wait: bool,
    uses_time: bool,
    /// Whether calls can affect each other through something other than their objects.
    has_shared_state: bool,
}

impl Search {
    pub fn new<'a>(
        catalogue: Rc<Catalogue>,
        files: impl IntoIterator<Item = &'a SourceFile>,
        seed: u64,
    ) -> Self {
        let mut literals = Literals::default();
        files.into_iter().for_each(|file| literals.add_file(file));
        Self {
            random: Random::seed_from_u64(seed),
            habits: Habits::of(&catalogue),
            corpus: Corpus::default(),
            boundaries: Boundaries::default(),
            waiting: VecDeque::new(),
            may_wait: false,
            uses_time: false,
            has_shared_state: false,
            catalogue,
            literals,
        }
    }

    #[must_use]
    pub fn with_waits(self) -> Self {
        Self { may_wait: true, ..self }
    }

    /// Starts from the calls of the user's own tests, each as `[function, argument...]`.
    pub fn learn_from(&mut self, tests: &[Vec<Json>]) {
        let trials = own_calls::trials(self, tests);
        self.waiting.extend(trials);
    }

    /// Those of its function, and the few that stand nearest to it, as in one row of a table.
    pub(crate) fn literals_around(&self, change: &Change) -> [Pool; 2] {
        [
            self.literals.of(&change.function).clone(),
            self.literals.near(change.file, change.range.start),
        ]
    }

    /// It is never called again.
    pub(crate) fn retire(&mut self, callable: usize) {
        self.habits.of[callable].is_retired = true;
    }

    /// Fewer, or none, if nothing can be called.
    pub(crate) fn propose(&mut self, count: usize, aim: &Aim<'_>) -> Vec<Trial> {
        let mut trials = Vec::from_iter(self.waiting.drain(..count.min(self.waiting.len())));
        let attempts = (0..2 * count).filter_map(|_| proposals::next(self, aim));
        let more = Vec::from_iter(attempts.take(count - trials.len()));
        trials.extend(more);
        trials
    }

    pub(crate) fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// `more` are further marks of what the script did, such as the probes of another version.
    pub(crate) fn learn(&mut self, trial: Trial, seen: Seen, more: &[u64]) -> Rc<Entry> {
        self.habits.note(&trial, &seen);
        self.uses_time |= seen.run.uses_time;
        self.has_shared_state |= seen.run.leaves_state;
        let Trial { script, body, lead } = trial;
        let entry = Rc::new(Entry::new(script, body, seen));
        let sound = sound_steps(&entry.seen.run);
        if sound < entry.script.len() {
            // What came before the misfit may be worth having.
            if sound > 0 && sound != body && self.corpus.has_unknown_probe(&entry) {
                let start = draft::Draft::after(self, &entry, sound.min(body), &[]).finish();
                self.waiting.extend(start.filter(|_| self.waiting.len() < MAX_WAITING));
            }
            if sound < body || entry.seen.loss.is_some() {
                return entry;
            }
        }
        let edges = lead.map(|lead| self.boundaries.follow(lead, &entry)).unwrap_or_default();
        for edge in edges.found {
            self.habits.note_edge(&edge);
            self.corpus.keep(edge.entry);
        }
        self.waiting.extend(edges.next);
        if self.corpus.offer(&entry, more) {
            let further = self.up_to_last_find(&entry);
            self.waiting.extend(further.filter(|_| self.waiting.len() < MAX_WAITING));
        }
        entry
    }

    /// If its looks have brought out an object, a script that goes only so far. That object is then
    /// known for sure, and later scripts can work on it.
    fn up_to_last_find(&mut self, entry: &Entry) -> Option<Trial> {
        let is_new =
            |it: &Object| it.same_as.is_none() && self.habits.methods.contains_key(&it.class);
        let results = &entry.seen.run.results;
        let find =
            (entry.body..results.len()).rfind(|&it| results[it].object().is_some_and(is_new))?;
        let kept = editing::with_needs(&entry.script, (0..entry.body).chain([find]));
        let script = editing::only(&entry.script, |it| kept.contains(&it));
        let run =
            Run { results: kept.iter().map(|&it| results[it].clone()).collect(), ..Run::default() };
        let short = Entry::new(script, kept.len(), Seen { run, ..Seen::default() });
        draft::Draft::after(self, &short, short.body, &[]).finish()
    }

    /// Whether each argument is of the sort that its input most likely has.
    pub(crate) fn trusts(&self, script: &[Step]) -> bool {
        script.iter().filter_map(Step::call).all(|call| {
            let inputs = self.habits.of[call.callable].inputs.iter();
            inputs.zip(&call.arguments).all(|(input, value)| input.guesses.trusts(value))
        })
    }

    /// Whether it trusts the script, no call gets by with null in place of an object, and no object
    /// is passed to itself.
    pub(crate) fn is_natural(&self, Entry { script, seen, .. }: &Entry) -> bool {
        let wants_object = |sort: &Sort| matches!(sort, Sort::OneOf(sorts) if sorts.iter().any(|it| matches!(it, Sort::Object(_))));
        let fine = script.iter().zip(&seen.run.results).filter(|it| it.1.raised().is_none());
        let mut arguments = fine.filter_map(|it| it.0.call()).flat_map(|call| {
            call.arguments.iter().zip(&self.catalogue.callables[call.callable].inputs)
        });
        let is_reflexive = |it: &Step| {
            let receiver = it.call().and_then(|it| it.receiver);
            it.needs().iter().skip(1).any(|&it| Some(it) == receiver)
        };
        self.trusts(script)
            && !script.iter().any(is_reflexive)
            && !arguments.any(|(it, input)| *it == Datum::Null && wants_object(&input.sort))
    }

    /// Whether later steps can show each part of a result that is not plain in itself.
    pub(crate) fn sees_into(&self, value: &Datum, is_plain: &impl Fn(&Datum) -> bool) -> bool {
        match value.bare() {
            _ if is_plain(value) => true,
            Datum::Object(object) => self.habits.methods.contains_key(&object.class),
            Datum::Set(_) => false,
            Datum::Map(entries) if !entries.iter().all(|it| is_plain(&it.0)) => false,
            whole => {
                self.habits.collection_helpers().is_some()
                    && whole.parts().into_iter().all(|it| self.sees_into(it, is_plain))
            }
        }
    }

    /// Whether it has only ever read its object.
    pub(crate) fn only_reads(&self, callable: usize) -> bool {
        self.habits.of[callable].only_reads()
    }

    /// Whether it reads, or takes an object out of a result.
    pub(crate) fn only_shows(&self, callable: usize) -> bool {
        self.only_reads(callable) || self.habits.of[callable].opens()
    }

    /// The entry's body, and then a look at its objects.
    pub(crate) fn with_looks(&mut self, entry: &Entry) -> Option<Script> {
        let trial = draft::Draft::after(self, entry, entry.body, &[]).finish()?;
        Some(editing::without_inspections(&trial.script))
    }

    /// Those under test that have given a result or a deliberate exception.
    pub(crate) fn called(&self) -> Vec<usize> {
        self.own_callables().filter(|&it| self.habits.of[it].sound > 0).collect()
    }

    /// The others, each with the reason.
    pub(crate) fn uncalled(&self) -> Vec<(usize, String)> {
        let why = |callable: usize| match &self.habits.of[callable] {
            Habit { refusal: Some(thrown), .. } => format!("every call fails; the last {thrown}"),
            Habit { overruns: 1.., .. } => "it hangs, or ends the process".to_owned(),
            _ => "no object or arguments were found for it".to_owned(),
        };
        let others = self.own_callables().filter(|&it| self.habits.of[it].sound == 0);
        others.map(|it| (it, why(it))).collect()
    }

    fn own_callables(&self) -> impl Iterator<Item = usize> {
        (0..self.habits.of.len()).filter(|&it| !self.catalogue.callables[it].is_helper)
    }
}
