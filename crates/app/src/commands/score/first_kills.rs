//! A run that stops at each mutant's first kill, and the run that completes it.

use std::path::{Path, PathBuf};

use sneakpath_mutate::OwnSuite;

use super::delivery::Delivery;
use super::request::{NamedSuite, Request};
use crate::files;
use crate::measure::code_mutation::Mutation;
use crate::measure::{CodeOptions, Origin};
use crate::project::flag_values::Operators;
use crate::project::options::{CriteriaOptions, ModelOptions, MutationOptions};
use crate::runs::record::FirstKills;

/// Which of a mutant's kills by the user's own tests are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kills {
    First,
    All,
}

fn is_one_of_a_framework(origins: &[Origin]) -> bool {
    matches!(origins, [Origin::Own(OwnSuite::InFrameworks(_), _)])
}

impl Request {
    /// MS* needs the whole matrix where there are several suites. So would `select`, which cannot
    /// run a command.
    pub(super) fn stops_at_kill(&self, origins: &[Origin]) -> bool {
        let is_enough = self.delivery.matrix.is_none() && is_one_of_a_framework(origins);
        let has_own = origins.iter().any(|origin| origin.own_suite().is_some());
        has_own && self.kills.map_or(is_enough, |kills| kills == Kills::First)
    }

    /// `home` is the folder of the store.
    pub(super) fn first_kills(
        &self,
        mutation: &Mutation,
        origins: &[Origin],
        home: &Path,
    ) -> Option<FirstKills> {
        let asked = &mutation.request;
        let from_home = |path: &PathBuf| files::way(home, &files::resolved(path));
        asked.stops_at_kill.then(|| FirstKills {
            can_be_completed: is_one_of_a_framework(origins),
            suite: match &self.suites[..] {
                [NamedSuite::Path(path)] => Some(from_home(path)),
                _ => None,
            },
            mutate: asked.paths.iter().map(from_home).collect(),
            exclude: asked.exclude.iter().map(from_home).collect(),
            operators: asked.operators.iter().map(ToString::to_string).collect(),
            is_second_order: asked.is_second_order,
            sample: asked.sample,
            seed: asked.seed,
            since: asked.since.clone(),
            ignore: asked.ignore.as_ref().map(from_home),
            is_isolated: asked.is_isolated,
        })
    }

    /// For the whole matrix of such a run. `None` if that cannot be asked for.
    pub(crate) fn completing(run: &FirstKills, model: ModelOptions, home: &Path) -> Option<Self> {
        let from_here = |path: &PathBuf| match home.join(path) {
            path if path.as_os_str().is_empty() => ".".into(),
            path => path,
        };
        let code = run.operators.iter().map(|name| name.parse().ok()).collect::<Option<_>>()?;
        let operators = vec![Operators { code, model: None }];
        run.can_be_completed.then(|| Self {
            model,
            suites: run.suite.iter().map(from_here).map(NamedSuite::Path).collect(),
            criteria: CriteriaOptions {
                mutation: MutationOptions { operators, seed: Some(run.seed) },
                ..CriteriaOptions::default()
            },
            code: CodeOptions {
                mutate: Some(run.mutate.iter().map(from_here).collect()),
                exclude: run.exclude.iter().map(from_here).collect(),
                order: run.is_second_order.then_some(2),
                sample: run.sample,
                since: run.since.clone(),
                ignore: run.ignore.as_ref().map(from_here),
                isolate: run.is_isolated,
            },
            kills: Some(Kills::All),
            delivery: Delivery::default(),
            implementation: Default::default(),
            coverage: Vec::new(),
            oracle: None,
            fresh: false,
            shards: Default::default(),
            cluster: Default::default(),
        })
    }
}
