//! Suites against the mutants of the code.

use sneakpath_engine::{Oracle, Progress};
use sneakpath_model::{Machine, Model, counted};
use sneakpath_run::mutate::{Framework, ModelTests};
use sneakpath_run::{Language, Target};

use super::{Entry, recording};
use crate::code::{Campaign, Memory, Mutation, Translator};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::implementation::ImplementationArgs;
use crate::project;
use crate::record::{Record, Status};
use crate::shards::Inputs;
use crate::subject::Subject;

pub struct CodeRun<'a> {
    pub mutation: &'a Mutation,
    pub memory: &'a Memory<'a>,
    pub model: Option<&'a Model>,
    pub config: &'a Config,
    pub implementation: &'a ImplementationArgs,
    pub oracle: Option<Oracle>,
}

impl CodeRun<'_> {
    pub fn harness<'m>(&self, machine: &'m Machine<'m>) -> Result<ModelTests<'m>> {
        let usual = self.implementation.settings(self.config, self.model)?;
        let subject = self.implementation.subject_in(self.config)?;
        self.mutation.model_tests(machine, self.oracle, &subject, usual)
    }

    /// What shards must have in common, but for the model's suites.
    pub fn inputs(&self, frameworks: &[&Framework]) -> Result<Inputs> {
        let usual = self.implementation.settings(self.config, self.model)?;
        let machine = self.model.map(Machine::new);
        // Own tests need no implementation.
        let target = machine.as_ref().and_then(|it| Some(self.harness(it).ok()?.target));
        Ok(self.mutation.inputs(self.memory, (self.model, self.oracle, target), frameworks, usual))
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
        let mut campaign = Campaign::new(self.mutation, self.memory, record, progress);
        let of_model = entries.iter().enumerate().filter(|(_, entry)| entry.framework.is_none());
        let of_model: Vec<_> = of_model.map(|(suite, entry)| (suite, &entry.tests[..])).collect();
        if let Some(machine) = machine.as_ref().filter(|_| !of_model.is_empty()) {
            campaign.run_model_suites(&self.harness(machine)?, &of_model, true)?;
        }
        let mut calls = Vec::new();
        for (suite, entry) in entries.iter().enumerate() {
            if let Some(framework) = &entry.framework {
                let own =
                    campaign.run_own_suite(suite, framework, usual.clone(), machine.is_some());
                calls.push((suite, own?));
            }
        }
        campaign.finish();
        record.is_sampled |= self.mutation.is_sampled;
        if record.code_mutants.iter().all(|mutant| mutant.status != Status::Viable) {
            let all = counted(record.code_mutants.len(), "code mutant");
            let why =
                format!("there is nothing to score: of {all}, all are equivalent or not viable");
            return Err(Error::Input(why));
        }
        if let Some(machine) = &machine {
            let (start, prefix) = (project::start(machine)?, self.c_prefix().unwrap_or_default());
            let translator = Translator::new(start, &usual.methods, &prefix);
            for (suite, calls) in calls {
                recording::add_calls(record, suite, &mut entries[suite], &translator, &calls);
            }
        }
        Ok(())
    }

    fn c_prefix(&self) -> Option<String> {
        match self.implementation.subject_in(self.config) {
            Ok(Subject::Program { target: Target::Code(code), .. })
                if code.language == Language::C =>
            {
                code.name.or(code.file.file_stem().map(|it| it.to_string_lossy().into_owned()))
            }
            _ => None,
        }
    }
}
