//! Runs one subject under every condition of a study.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use sneakpath_engine::{
    Criterion, Operator, Oracle, Progress, Purpose, Settings, StateSpace, Test, coverage,
};
use sneakpath_model::Model;
use sneakpath_run::Target;
use sneakpath_run::mutate::{CodeOperator, Framework};

use super::data::{Condition, Data};
use super::plan::{Named, Plan, Source, Specimen};
use super::suites::Suites;
use super::{adequacy, detection, tally};
use crate::code::{Memory, Mutation, Request};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::files;
use crate::implementation::{ImplementationArgs, Subject};
use crate::measure::{CodeRun, Entry, Origin, as_seen_at, score_model};
use crate::options::MutationArgs;
use crate::project::Project;
use crate::record::{Family, Record};
use crate::store::Store;

/// What all subjects share.
pub struct Campus<'a> {
    pub plan: &'a Plan,
    pub store: Option<&'a Store>,
    pub is_fresh: bool,
    pub jobs: Option<u16>,
    /// Files that no test reads: the study, and its results.
    pub unread: &'a [PathBuf],
    pub progress: &'a dyn Progress,
}

/// A subject that is ready to run.
pub struct Opened {
    pub name: String,
    /// Without a model, only the configuration.
    project: std::result::Result<Project, Config>,
    origins: Vec<Origin>,
}

impl Opened {
    pub fn new(plan: &Plan, specimen: &Specimen) -> Result<Self> {
        let path = &specimen.path;
        let folder: &Path = if path.is_dir() { path } else { files::folder_of(path) };
        let plain = Config::of_folder(folder)?;
        let origins = plan.techniques.iter().map(|it| it.origin(folder, &plain));
        let origins: Vec<_> = origins.collect::<Result<_>>()?;
        let needs_model = plain.model.is_some()
            || !path.is_dir()
            || plan.has_random_twins
            || plan.detection.is_some()
            || plan.families.contains(&Family::Model)
            || plan.techniques.iter().any(|it| matches!(it.source, Source::Criteria(_)))
            || origins.iter().any(|origin| origin.framework().is_none());
        let mut project = if needs_model { Ok(Project::open(Some(path))?) } else { Err(plain) };
        let (Ok(Project { config, .. }) | Err(config)) = &mut project;
        if specimen.implementation.is_some() || !specimen.mutate.is_empty() {
            config.mutate = specimen.mutate.clone();
        }
        config.subject = specimen.implementation.clone().or(config.subject.take());
        config.ignore = specimen.ignore.clone().or(config.ignore.take());
        config.budget = specimen.budget.or(config.budget);
        Ok(Self { name: specimen.name.clone(), project, origins })
    }

    fn config(&self) -> &Config {
        let (Ok(Project { config, .. }) | Err(config)) = &self.project;
        config
    }

    fn model(&self) -> Option<&Model> {
        self.project.as_ref().ok().map(|project| &project.model)
    }

    fn frameworks(&self) -> Vec<&Framework> {
        self.origins.iter().filter_map(Origin::framework).collect()
    }

    fn has_code(&self) -> bool {
        let Config { subject, mutate, .. } = self.config();
        matches!(subject, Some(Subject::Program { target: Target::Code(_), .. }))
            || !mutate.is_empty()
            || !self.frameworks().is_empty()
    }
}

impl Campus<'_> {
    /// `scored_models` keeps a model that has several implementations from counting for each.
    pub fn run(
        &self,
        subject: &Opened,
        scored_models: &mut HashSet<Vec<String>>,
        data: &mut Data,
    ) -> Result<()> {
        let (plan, config) = (self.plan, subject.config());
        let criteria: Vec<_> = subject.origins.iter().flat_map(Origin::criteria).copied().collect();
        let project = subject.project.as_ref().ok();
        let space = project.map(|it| it.explore(&criteria, self.progress)).transpose()?;
        let space = space.as_ref();
        let mut suites = Suites::new(plan, &subject.origins, space, config, self.progress)?;

        let usual = MutationArgs::default();
        let code_sets = or_usual(&plan.code_operators, usual.code_operators(config));
        let model_sets = or_usual(&plan.model_operators, usual.settings(config).operators);
        let oracles = match &plan.oracles[..] {
            [] => vec![config.oracle],
            named => named.iter().copied().map(Some).collect(),
        };
        let mut lengths: Vec<_> = suites.entries.iter().map(lengths_of).collect();
        let wants = |family| plan.families.contains(&family) || plan.families.is_empty();
        let wants_code =
            plan.families.contains(&Family::Code) || wants(Family::Code) && subject.has_code();
        if space.is_some() && !subject.frameworks().is_empty() {
            // Only a run shows what own tests cost, and what they are to the model.
            let own = (0..lengths.len()).filter(|&it| suites.entries[it].framework.is_some());
            let own: Vec<_> = own.collect();
            let mut entries: Vec<_> = own.iter().map(|&it| suites.entries[it].clone()).collect();
            let record = self.on_code(subject, &code_sets[0], oracles[0], &mut entries)?;
            for ((place, entry), suite) in own.into_iter().zip(entries).zip(&record.suites) {
                lengths[place] =
                    suite.tests.iter().map(|&it| record.tests[it].cost as usize).collect();
                suites.entries[place].tests = entry.tests;
            }
        }
        if let Some(space) = space.filter(|_| plan.has_random_twins) {
            suites.add_twins(space, &lengths);
        }
        let transitions = space.map(|space| self.transitions(space, &suites)).transpose()?;
        let texts = |model: &Model| model.sources.iter().map(|it| it.text().to_owned()).collect();
        let is_new_model = subject.model().is_some_and(|model| scored_models.insert(texts(model)));

        for &oracle in &oracles {
            let condition = |mutants, operators: &str| Condition {
                mutants,
                operators: operators.to_owned(),
                oracle: oracle.filter(|_| !plan.oracles.is_empty()).map(|it| it.to_string()),
            };
            let mut records = Vec::new();
            let is_compared = !plan.techniques.is_empty();
            for set in
                model_sets.iter().filter(|_| is_compared && is_new_model && wants(Family::Model))
            {
                let (project, space) = project.zip(space).expect("there is a model");
                let record = self.on_model((project, space), set, oracle, &suites)?;
                records.push((condition(Family::Model, &set.name), record));
            }
            for set in code_sets.iter().filter(|_| is_compared && wants_code) {
                let mut entries = suites.entries.clone();
                entries
                    .iter_mut()
                    .filter(|it| it.framework.is_some())
                    .for_each(|it| it.tests.clear());
                let record = self.on_code(subject, set, oracle, &mut entries)?;
                records.push((condition(Family::Code, &set.name), record));
            }
            for (condition, mut record) in records {
                let place = (subject.name.as_str(), &condition);
                tally::settle(&mut record, condition.mutants, plan.drops_unkilled)?;
                tally::add(data, place, &record, &suites.trials, transitions.as_deref());
                if let Some(adequate) = &plan.adequate {
                    data.adequate.extend(adequacy::draw(place, &record, adequate, plan.seeds[0]));
                }
            }
            if let Some((wanted, space)) = plan.detection.as_ref().zip(space) {
                for set in &code_sets {
                    let place = (subject.name.as_str(), &condition(Family::Code, &set.name));
                    let request =
                        Request { sample: Some(wanted.pairs), ..self.request(config, set) };
                    data.pairs.extend(self.with_code(subject, request, oracle, |run| {
                        detection::sample(place, run, space, (wanted, plan.seeds[0]), self.progress)
                    })?);
                }
            }
        }
        Ok(())
    }

    /// For each entry, the share of the feasible transitions that it covers.
    fn transitions(&self, space: &StateSpace<'_>, suites: &Suites) -> Result<Vec<Option<f64>>> {
        let tests: Vec<_> = suites.entries.iter().map(|entry| &entry.tests[..]).collect();
        let criteria = [Criterion::Transitions];
        let covered = coverage(space, &criteria, &Settings::default(), &tests, self.progress)?;
        let tallies = covered.iter().map(|it| it.by_criterion[0].1);
        Ok(tallies.map(|it| tally::ratio(it.covered, it.total() - it.infeasible)).collect())
    }

    fn on_model(
        &self,
        (project, space): (&Project, &StateSpace<'_>),
        set: &Named<Operator>,
        oracle: Option<Oracle>,
        suites: &Suites,
    ) -> Result<Record> {
        // The cells of an own test are not needed apart, so its calls serve as any other suite.
        let plain = |entry: &Entry| {
            let circular = entry.circular.iter().copied().filter(|it| set.operators.contains(it));
            Entry { framework: None, circular: circular.collect(), ..entry.clone() }
        };
        let entries: Vec<_> = suites.entries.iter().map(plain).collect();
        let oracle = oracle.filter(|_| !self.plan.oracles.is_empty());
        let narrowed = oracle.map(|level| as_seen_at(level, &project.model, true)).transpose()?;
        let judged = (narrowed.as_ref())
            .map(|it| StateSpace::explore(it, Purpose::Tests, project.budget(), self.progress));
        let spaces = [space, judged.as_ref().unwrap_or(space)];
        let (seed, operators) = (self.plan.seeds[0], set.operators.clone());
        let settings = Settings { seed, operators, ..Settings::default() };
        let mut record = empty_record(&entries);
        score_model(spaces, &entries, &[], &settings, &mut record, self.progress)?;
        Ok(record)
    }

    fn on_code(
        &self,
        subject: &Opened,
        set: &Named<CodeOperator>,
        oracle: Option<Oracle>,
        entries: &mut [Entry],
    ) -> Result<Record> {
        let mut record = empty_record(entries);
        let request = self.request(subject.config(), set);
        self.with_code(subject, request, oracle, |run| {
            run.score(entries, &mut record, self.progress)
        })?;
        Ok(record)
    }

    fn request(&self, config: &Config, set: &Named<CodeOperator>) -> Request {
        Request {
            paths: config.mutate.clone(),
            operators: set.operators.clone(),
            is_second_order: self.plan.is_second_order,
            sample: self.plan.sample,
            seed: self.plan.seeds[0],
            jobs: self.jobs.or(config.jobs),
            ..Request::default()
        }
    }

    fn with_code<T>(
        &self,
        subject: &Opened,
        request: Request,
        oracle: Option<Oracle>,
        work: impl FnOnce(&CodeRun<'_>) -> Result<T>,
    ) -> Result<T> {
        let (config, model) = (subject.config(), subject.model());
        if !subject.has_code() {
            return Err(Error::Input("there is no code to mutate: set `impl` or `mutate`".into()));
        }
        let frameworks = subject.frameworks();
        let mutation = &Mutation::prepare(request, config, config.subject.as_ref(), &frameworks)?;
        let suite_files = subject.origins.iter().filter_map(Origin::file);
        let unread: Vec<_> = suite_files.chain(self.unread.iter().cloned()).collect();
        let memory = &Memory::new(self.store, self.is_fresh, mutation, &unread)?;
        let implementation = &ImplementationArgs::default();
        work(&CodeRun { mutation, memory, model, config, implementation, oracle })
    }
}

fn or_usual<T: Clone>(sets: &[Named<T>], operators: Vec<T>) -> Vec<Named<T>> {
    if sets.is_empty() {
        vec![Named { name: "usual".to_owned(), operators }]
    } else {
        sets.to_vec()
    }
}

fn lengths_of(entry: &Entry) -> Vec<usize> {
    entry.tests.iter().map(Test::cost).collect()
}

fn empty_record(entries: &[Entry]) -> Record {
    Record { suites: entries.iter().map(Entry::as_suite).collect(), ..Record::default() }
}
