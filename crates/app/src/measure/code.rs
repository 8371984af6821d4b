//! Suites against the mutants of the code.

use sneakpath_connect::{Settings, Target};
use sneakpath_engine::{Oracle, Progress};
use sneakpath_explorer::CodeCriterion;
use sneakpath_model::{Machine, Model, counted};
use sneakpath_mutate::{ModelTests, OwnSuite};

use super::code_mutation::{Campaign, CellCache, CoveringSuites, Mutation, Translator};
use super::shards::Inputs;
use super::{Entry, recording};
use crate::error::{Error, Result};
use crate::project;
use crate::project::config::Config;
use crate::project::implementation::ImplementationOptions;
use crate::project::subject::Subject;
use crate::runs::record::{Mutant, Record, Status};

pub struct CodeRun<'a> {
    pub mutation: &'a Mutation,
    pub cell_cache: &'a CellCache<'a>,
    pub model: Option<&'a Model>,
    pub config: &'a Config,
    pub implementation: &'a ImplementationOptions,
    pub oracle: Option<Oracle>,
}

impl CodeRun<'_> {
    pub fn harness<'m>(&self, machine: &'m Machine<'m>) -> Result<ModelTests<'m>> {
        let usual = self.implementation.settings(self.config, self.model)?;
        let subject = self.implementation.subject_in(self.config)?;
        self.mutation.model_tests(machine, self.oracle, &subject, usual)
    }

    /// What shards must have in common, but for the model's suites.
    pub fn inputs(&self, own_suites: &[&OwnSuite]) -> Result<Inputs> {
        let usual = self.implementation.settings(self.config, self.model)?;
        let machine = self.model.map(Machine::new);
        // Own tests need no implementation.
        let target = machine.as_ref().and_then(|it| Some(self.harness(it).ok()?.target));
        Ok(self.mutation.inputs(
            self.cell_cache,
            (self.model, self.oracle, target),
            own_suites,
            usual,
        ))
    }

    /// The record has a suite for each entry. Own tests get their calls as steps of the model.
    pub fn score(
        &self,
        entries: &mut [Entry],
        record: &mut Record,
        progress: &dyn Progress,
    ) -> Result<()> {
        let usual = self.implementation.settings(self.config, self.model)?;
        let machine = self.model.map(Machine::new);
        let mut campaign = Campaign::new(self.mutation, self.cell_cache, record, progress);
        if self.mutation.is_idle() {
            campaign.finish();
            record.is_sampled |= self.mutation.is_sampled;
            for entry in entries.iter_mut().filter(|entry| entry.own_suite.is_some()) {
                entry.audited = Some(Default::default());
            }
            return Ok(());
        }
        let (covering, others): (Vec<_>, Vec<_>) =
            entries.iter().enumerate().partition(|(_, entry)| !entry.covering.is_empty());
        let of_model = others.into_iter().filter(|(_, entry)| entry.own_suite.is_none());
        let of_model: Vec<_> = of_model.map(|(suite, entry)| (suite, &entry.tests[..])).collect();
        if let Some(machine) = machine.as_ref().filter(|_| !of_model.is_empty()) {
            campaign.run_model_suites(&self.harness(machine)?, &of_model, true)?;
        }
        if !covering.is_empty() {
            let suites = Vec::from_iter(covering.iter().map(|it| (it.0, &it.1.covering[..])));
            campaign.run_covering_suites(&suites, self.settings_with_no_model())?;
        }
        let mut calls = Vec::new();
        for (suite, entry) in entries.iter_mut().enumerate() {
            if let Some(own_suite) = &entry.own_suite {
                let (own, audited) =
                    campaign.run_own_suite(suite, own_suite, usual.clone(), machine.is_some())?;
                calls.push((suite, own));
                entry.audited = Some(audited);
            }
        }
        campaign.finish();
        record.is_sampled |= self.mutation.is_sampled;
        let is_viable = |mutant: &Mutant| mutant.status == Status::Viable;
        if self.mutation.request.since.is_none() && !record.code_mutants.iter().any(is_viable) {
            let all = counted(record.code_mutants.len(), "code mutant");
            let why =
                format!("there is nothing to score: of {all}, all are equivalent or not viable");
            return Err(Error::Input(why));
        }
        if let Some(machine) = &machine {
            let (start, prefix) =
                (project::start(machine)?, self.function_prefix().unwrap_or_default());
            let translator = Translator::new(start, &usual.methods, &prefix);
            for (suite, calls) in calls {
                recording::add_calls(
                    record,
                    suite,
                    &mut entries[suite],
                    &translator,
                    &calls,
                    progress,
                );
            }
        }
        Ok(())
    }

    /// Suites that cover the mutated files, for each criterion and seed.
    pub fn cover(&self, criteria: &[CodeCriterion], seeds: &[u64]) -> Result<CoveringSuites> {
        self.mutation.covering_suites(criteria, seeds, self.settings_with_no_model())
    }

    fn settings_with_no_model(&self) -> Settings {
        self.implementation.deadlines.settings(self.config)
    }

    fn function_prefix(&self) -> Option<String> {
        match self.implementation.subject_in(self.config) {
            Ok(Subject::Program { target: Target::Code(code), .. }) => code.driver.prefix(&code),
            _ => None,
        }
    }
}
