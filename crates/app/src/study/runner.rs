//! Runs each subject under every condition of a study.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use sneakpath_engine::{
    Criterion, Operator, Oracle, Progress, Purpose, Scoring, Settings, StateSpace, Test, coverage,
};
use sneakpath_mutate::Choice;

use super::data::{Condition, Data};
use super::plan::{Detection, Named, Plan, Technique};
use super::subject::OpenSubject;
use super::suites::Suites;
use super::{adequacy, detection, tally};
use crate::error::{Error, Result};
use crate::files;
use crate::measure::code_mutation::{CellCache, CoveringSuites, Mutation, PassedOver, Request};
use crate::measure::shards::{Inputs, Shards};
use crate::measure::{CodeRun, Entry, Origin, as_seen_at, score_model, shards};
use crate::project::Project;
use crate::project::implementation::ImplementationOptions;
use crate::project::options::{MutationOptions, Tested};
use crate::runs::record::{Family, Record};
use crate::runs::store::Store;

/// A plan, and the means to carry it out.
pub struct Runner<'a> {
    pub plan: &'a Plan,
    /// A shard has none.
    pub store: Option<&'a Store>,
    pub shards: &'a Shards,
    pub is_fresh: bool,
    pub jobs: Option<u16>,
    /// Files that no test reads: the study, and its results.
    pub unread: &'a [PathBuf],
    pub progress: &'static dyn Progress,
}

impl Runner<'_> {
    /// `file` is the plan's. It runs no test.
    pub fn open(&self, file: &Path) -> Result<Vec<OpenSubject>> {
        // A mistake in the last subject should not wait for the runs of all others.
        let subjects = (self.plan.subjects.iter()).map(|it| {
            OpenSubject::new(self.plan, it, self.progress).map_err(|why| in_subject(&it.name, why))
        });
        let subjects: Vec<_> = subjects.collect::<Result<_>>()?;
        if self.shards.is_used() {
            self.shards.admit(self.inputs(file, &subjects)?, self.progress)?;
        }
        Ok(subjects)
    }

    /// A shard gives no data.
    pub fn measure(&self, file: &Path) -> Result<Data> {
        let subjects = self.open(file)?;
        let (mut data, mut seen_models) = (Data::default(), HashSet::new());
        for subject in &subjects {
            // A model that has several implementations must not count for each.
            let is_new_model = subject.model_texts().is_some_and(|it| seen_models.insert(it));
            SubjectRun::new(self, subject, is_new_model)
                .measure(&mut data)
                .map_err(|why| in_subject(&subject.name, why))?;
        }
        if self.plan.adequate.is_some() && data.adequate.is_empty() && !self.shards.is_shard() {
            let why = "no test kills a mutant of the operators under [adequate], \
                       so there is no suite to draw; are they among the study's `operators`?";
            return Err(Error::Input(why.to_owned()));
        }
        Ok(data)
    }

    /// What shards must have in common.
    fn inputs(&self, file: &Path, subjects: &[OpenSubject]) -> Result<Inputs> {
        let runs = subjects.iter().map(|subject| SubjectRun::new(self, subject, false));
        let runs: Vec<_> = runs.filter(SubjectRun::runs_code).collect();
        if runs.is_empty() {
            return Err(shards::nothing_to_divide("give a subject `impl` or `mutate`"));
        }
        let mut inputs = Inputs::default();
        inputs.add("the study file", files::read(file)?.text());
        for run in runs {
            let name = &run.subject.name;
            inputs.add_subject(name, run.inputs().map_err(|why| in_subject(name, why))?);
        }
        Ok(inputs)
    }
}

fn in_subject(subject: &str, error: Error) -> Error {
    let named = |why| format!("in the subject `{subject}`: {why}");
    match error {
        Error::Input(why) => Error::Input(named(why)),
        Error::Harness(why) => Error::Harness(named(why)),
        Error::Finding(why) => Error::Finding(named(why)),
        with_its_file => with_its_file,
    }
}

/// One subject, with its own defaults in place of what the plan leaves open.
struct SubjectRun<'a> {
    runner: &'a Runner<'a>,
    subject: &'a OpenSubject,
    scores_model: bool,
    scores_code: bool,
    /// None of these three is empty.
    oracles: Vec<Option<Oracle>>,
    model_sets: Vec<Named<Operator>>,
    code_sets: Vec<Named<Choice>>,
}

impl<'a> SubjectRun<'a> {
    fn new(runner: &'a Runner<'a>, subject: &'a OpenSubject, is_new_model: bool) -> Self {
        let (plan, config, usual) = (runner.plan, subject.config(), MutationOptions::default());
        let wants = |family, is_there| match &plan.families[..] {
            [] => is_there,
            named => named.contains(&family),
        };
        Self {
            runner,
            subject,
            scores_model: is_new_model && !runner.shards.is_shard() && wants(Family::Model, true),
            scores_code: wants(Family::Code, subject.has_code()),
            oracles: match &plan.oracles[..] {
                [] => vec![config.oracle],
                named => named.iter().copied().map(Some).collect(),
            },
            model_sets: or_usual(&plan.model_operators, usual.settings(config).operators),
            code_sets: or_usual(
                &plan.code_operators,
                usual.code_operators(config, Tested::Otherwise),
            ),
        }
    }

    fn runs_code(&self) -> bool {
        self.scores_code || self.runner.plan.detection.is_some()
    }

    /// The study file settles the other oracles and sets of operators.
    fn inputs(&self) -> Result<Inputs> {
        let (request, own_suites) = (self.request(&self.code_sets[0]), self.subject.own_suites());
        let mut inputs = self.with_code(request, self.oracles[0], |run| run.inputs(&own_suites))?;
        for (technique, origin) in self.runner.plan.techniques.iter().zip(&self.subject.origins) {
            if let Some(file) = origin.as_ref().and_then(Origin::file) {
                inputs.add(format!("the suite `{}`", technique.name), files::read(&file)?.text());
            }
        }
        Ok(inputs)
    }

    fn measure(&self, data: &mut Data) -> Result<()> {
        let Runner { plan, shards, .. } = *self.runner;
        let tallies = !shards.is_shard();
        if !tallies && !self.runs_code() {
            return Ok(());
        }
        let subject = self.subject;
        let criteria: Vec<_> =
            subject.origins.iter().flatten().flat_map(Origin::criteria).copied().collect();
        let space = subject.project().map(|it| it.explore(&criteria)).transpose()?;
        let space = space.as_ref();
        let suites = self.suites(space)?;
        let transitions = space.filter(|_| tallies).map(|space| self.transitions(space, &suites));
        let transitions = transitions.transpose()?;
        let on_model = &suites.on_model();
        for &oracle in &self.oracles {
            let records = self.records(space, [on_model, &suites], oracle)?;
            for (condition, mut record) in records.into_iter().filter(|_| tallies) {
                let place = (subject.name.as_str(), &condition);
                tally::settle(&mut record, condition.mutants, plan.drops_unkilled)?;
                let scored = if condition.mutants == Family::Model { on_model } else { &suites };
                tally::add(data, place, &record, &scored.trials, transitions.as_deref());
                if let Some(adequate) = &plan.adequate {
                    data.adequate.extend(adequacy::draw(place, &record, adequate, plan.seeds[0]));
                }
            }
            if let Some((wanted, space)) = plan.detection.as_ref().zip(space) {
                self.sample_pairs(wanted, space, oracle, data)?;
            }
        }
        Ok(())
    }

    /// Those of the techniques, and their random twins.
    fn suites(&self, space: Option<&StateSpace<'_>>) -> Result<Suites> {
        let Runner { plan, progress, .. } = *self.runner;
        let subject = self.subject;
        let sources = (&subject.origins[..], &self.covering_suites()?);
        let mut suites = Suites::new(plan, sources, space, subject.config(), progress)?;
        let Some(space) = space else { return Ok(suites) };
        let mut lengths = Vec::new();
        for entry in &mut suites.entries {
            lengths.push(match entry.own_suite {
                Some(_) => self.record_own_tests(entry)?,
                None if entry.covering.is_empty() => entry.tests.iter().map(Test::cost).collect(),
                None => entry.covering.iter().map(|it| it.cost).collect(),
            });
        }
        if plan.has_random_twins {
            suites.add_twins(space, &lengths);
        }
        Ok(suites)
    }

    fn covering_suites(&self) -> Result<CoveringSuites> {
        let plan = self.runner.plan;
        let criteria = Vec::from_iter(plan.techniques.iter().filter_map(Technique::code_criterion));
        if criteria.is_empty() {
            return Ok(CoveringSuites::new());
        }
        let request = self.request(&self.code_sets[0]);
        self.with_code(request, None, |run| run.cover(&criteria, &plan.seeds))
    }

    /// Only a run shows what own tests are to the model, and what each costs. Returns the costs.
    fn record_own_tests(&self, entry: &mut Entry) -> Result<Vec<usize>> {
        let mut alone = [entry.clone()];
        let record = self.on_code(&self.code_sets[0], self.oracles[0], &mut alone)?;
        let [recorded] = alone;
        entry.tests = recorded.tests;
        Ok(record.suites[0].tests.iter().map(|&it| record.tests[it].cost as usize).collect())
    }

    /// For each entry, the share of the feasible transitions that it covers.
    fn transitions(&self, space: &StateSpace<'_>, suites: &Suites) -> Result<Vec<Option<f64>>> {
        let tests: Vec<_> = suites.entries.iter().map(|entry| &entry.tests[..]).collect();
        let criteria = [Criterion::Transitions];
        let covered =
            coverage(space, &criteria, &Settings::default(), &tests, self.runner.progress)?;
        let tallies = covered.iter().map(|it| it.by_criterion[0].1);
        let shares = tallies.map(|it| tally::ratio(it.covered, it.total() - it.infeasible));
        let of_entry =
            |(share, entry): (Option<_>, &Entry)| share.filter(|_| entry.covering.is_empty());
        Ok(shares.zip(&suites.entries).map(of_entry).collect())
    }

    /// The kills of all suites, for each set of operators.
    fn records(
        &self,
        space: Option<&StateSpace<'_>>,
        [on_model, suites]: [&Suites; 2],
        oracle: Option<Oracle>,
    ) -> Result<Vec<(Condition, Record)>> {
        let mut records = Vec::new();
        if suites.entries.is_empty() {
            return Ok(records);
        }
        let scores_model = self.scores_model && !on_model.trials.is_empty();
        if let Some(model) = self.subject.project().zip(space).filter(|_| scores_model) {
            for set in &self.model_sets {
                let record = self.on_model(model, set, oracle, on_model)?;
                records.push((self.condition(Family::Model, &set.name, oracle), record));
            }
        }
        if self.scores_code {
            for set in &self.code_sets {
                let mut entries = suites.entries.clone();
                // Each run records the calls of own tests anew.
                for own in entries.iter_mut().filter(|it| it.own_suite.is_some()) {
                    own.tests.clear();
                }
                let record = self.on_code(set, oracle, &mut entries)?;
                records.push((self.condition(Family::Code, &set.name, oracle), record));
            }
        }
        Ok(records)
    }

    fn sample_pairs(
        &self,
        wanted: &Detection,
        space: &StateSpace<'_>,
        oracle: Option<Oracle>,
        data: &mut Data,
    ) -> Result<()> {
        let Runner { plan, progress, .. } = *self.runner;
        for set in &self.code_sets {
            let place = (&*self.subject.name, &self.condition(Family::Code, &set.name, oracle));
            let request = Request { sample: Some(wanted.pairs), ..self.request(set) };
            data.pairs.extend(self.with_code(request, oracle, |run| {
                detection::sample(place, run, space, (wanted, plan.seeds[0]), progress)
            })?);
        }
        Ok(())
    }

    /// A subject's own oracle is no factor of the study.
    fn if_compared(&self, oracle: Option<Oracle>) -> Option<Oracle> {
        oracle.filter(|_| !self.runner.plan.oracles.is_empty())
    }

    fn condition(&self, mutants: Family, operators: &str, oracle: Option<Oracle>) -> Condition {
        let oracle = self.if_compared(oracle).map(|it| it.to_string());
        Condition { mutants, operators: operators.to_owned(), oracle }
    }

    fn on_model(
        &self,
        (project, space): (&Project, &StateSpace<'_>),
        set: &Named<Operator>,
        oracle: Option<Oracle>,
        suites: &Suites,
    ) -> Result<Record> {
        let Runner { plan, progress, .. } = *self.runner;
        // The cells of an own test are not needed apart, so its calls serve as any other suite.
        let plain = |entry: &Entry| {
            let circular = entry.circular.iter().copied().filter(|it| set.operators.contains(it));
            Entry { own_suite: None, circular: circular.collect(), ..entry.clone() }
        };
        let entries: Vec<_> = suites.entries.iter().map(plain).collect();
        let oracle = self.if_compared(oracle);
        let narrowed =
            oracle.map(|level| as_seen_at(level, &project.model, true, progress)).transpose()?;
        let judged = (narrowed.as_ref())
            .map(|it| StateSpace::explore(it, Purpose::Tests, project.budget(), progress));
        let spaces = [space, judged.as_ref().unwrap_or(space)];
        let (seed, operators) = (plan.seeds[0], set.operators.clone());
        let settings = Settings { seed, operators, ..Settings::default() };
        let mut record = empty_record(&entries);
        score_model(Scoring::new, spaces, &entries, &[], &settings, &mut record, progress)?;
        Ok(record)
    }

    fn on_code(
        &self,
        set: &Named<Choice>,
        oracle: Option<Oracle>,
        entries: &mut [Entry],
    ) -> Result<Record> {
        let mut record = empty_record(entries);
        let request = self.request(set);
        self.with_code(request, oracle, |run| {
            run.score(entries, &mut record, self.runner.progress)
        })?;
        Ok(record)
    }

    fn request(&self, set: &Named<Choice>) -> Request {
        let Runner { plan, jobs, .. } = *self.runner;
        let config = self.subject.config();
        Request {
            paths: config.mutate.clone(),
            operators: set.operators.clone(),
            is_second_order: plan.is_second_order,
            sample: plan.sample,
            seed: plan.seeds[0],
            jobs: jobs.or(config.jobs),
            ..Request::default()
        }
    }

    fn with_code<T>(
        &self,
        request: Request,
        oracle: Option<Oracle>,
        work: impl FnOnce(&CodeRun<'_>) -> Result<T>,
    ) -> Result<T> {
        let Runner { store, shards, is_fresh, unread, .. } = *self.runner;
        let subject = self.subject;
        let (config, model) = (subject.config(), subject.model());
        if !subject.has_code() {
            return Err(Error::Input("there is no code to mutate: set `impl` or `mutate`".into()));
        }
        let own_suites = subject.own_suites();
        let mutation = &Mutation::prepare(
            request,
            config,
            config.subject.as_ref(),
            &own_suites,
            self.runner.progress,
        )?;
        for line in PassedOver::by_reason(&mutation.passed_over, usize::MAX) {
            self.runner.progress.warn(&format!("passed over: {line}"));
        }
        let suite_files = subject.origins.iter().flatten().filter_map(Origin::file);
        let unread: Vec<_> = suite_files.chain(unread.iter().cloned()).collect();
        let cell_cache = &CellCache::new((store, shards), is_fresh, mutation, &unread)?;
        let implementation = &ImplementationOptions::default();
        work(&CodeRun { mutation, cell_cache, model, config, implementation, oracle })
    }
}

fn or_usual<T: Clone>(sets: &[Named<T>], operators: Vec<T>) -> Vec<Named<T>> {
    if sets.is_empty() {
        vec![Named { name: "usual".to_owned(), operators }]
    } else {
        sets.to_vec()
    }
}

fn empty_record(entries: &[Entry]) -> Record {
    Record { suites: entries.iter().map(Entry::as_suite).collect(), ..Record::default() }
}
