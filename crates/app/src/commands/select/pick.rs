//! The best tests within a limit.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Serialize;
use sneakpath_engine::{Choice, fittest_within, random_within};
use sneakpath_model::{Machine, counted};

use super::forecast::{Focus, Forecast};
use super::inputs::Inputs;
use super::sites::SiteMap;
use crate::error::{Error, Result};
use crate::project;
use crate::runs::record::Record;

/// The limit of a pick, and what makes tests the best.
pub struct PickOptions {
    /// The most that the picked tests may cost in all.
    pub limit: u64,
    pub strategy: Strategy,
    /// The kinds of fault that matter most to the adaptive strategy.
    pub focus: Vec<String>,
}

/// How tests are picked.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// By the faults that they are likely to detect, to judge by earlier runs.
    #[default]
    Adaptive,
    Coverage,
    Random,
}

/// How tests were picked, and what they cover.
#[derive(Serialize)]
pub struct Pick {
    /// The one that was used.
    strategy: Strategy,
    /// Whether coverage had to stand in for the adaptive strategy, since the runs teach nothing.
    #[serde(skip)]
    pub is_fallback: bool,
    pub forecast: Option<Learnt>,
    pub sites: SiteCoverage,
}

/// What the adaptive strategy learnt from, and what it gained.
#[derive(Serialize)]
pub struct Learnt {
    /// The stored runs. With none, the tests were scored just now.
    pub runs: Vec<i64>,
    pub faults: usize,
    /// Of a suite and a fault.
    pairs: usize,
    fitness: f64,
    fitness_by_coverage: f64,
    coefficients: IndexMap<&'static str, f64>,
}

/// The transitions and unhandled inputs that the picked tests cover, or else the lines and branches.
#[derive(Serialize)]
pub struct SiteCoverage {
    pub covered: usize,
    /// By all candidates.
    pub total: usize,
}

/// Gives places among the candidates.
pub fn pick(inputs: &Inputs<'_>, options: &PickOptions) -> Result<(Vec<usize>, Pick)> {
    let (costs, seed) = (&inputs.costs[..], inputs.settings.seed);
    let &PickOptions { limit, strategy, ref focus } = options;
    if let Some(&least) = costs.iter().min().filter(|&&least| least > limit) {
        let least = counted(least as usize, inputs.candidates.unit().noun());
        return Err(Error::Input(format!(
            "no test fits in --max-steps {limit}: the shortest has {least}"
        )));
    }
    if !focus.is_empty() && strategy != Strategy::Adaptive {
        return Err(Error::Input("--focus steers only the adaptive strategy".to_owned()));
    }
    let machine = inputs.of_model().map(|(project, _)| Machine::new(&project.model));
    let start = machine.as_ref().map(project::start).transpose()?;
    let mut site_map = SiteMap::new(&inputs.candidates, start);
    let gains = &site_map.coverage();
    let mut tests = match strategy {
        Strategy::Random => random_within(costs, limit, seed),
        Strategy::Adaptive | Strategy::Coverage => {
            Choice { gains, costs }.greedy_within(limit, seed)
        }
    };
    let forecast = match strategy {
        Strategy::Adaptive => adapt(inputs, &mut site_map, limit, &Focus(focus), &mut tests)?,
        Strategy::Coverage | Strategy::Random => None,
    };

    let is_fallback = strategy == Strategy::Adaptive && forecast.is_none();
    let strategy = if is_fallback { Strategy::Coverage } else { strategy };
    let sites = SiteCoverage {
        covered: HashSet::<_>::from_iter(tests.iter().flat_map(|&test| &gains[test])).len(),
        total: HashSet::<_>::from_iter(gains.iter().flatten()).len(),
    };
    Ok((tests, Pick { strategy, is_fallback, forecast, sites }))
}

/// Improves on the pick by coverage, if the runs show what makes a suite detect a fault.
fn adapt(
    inputs: &Inputs<'_>,
    site_map: &mut SiteMap<'_>,
    limit: u64,
    focus: &Focus<'_>,
    tests: &mut Vec<usize>,
) -> Result<Option<Learnt>> {
    // Runs of only the user's own tests may have no steps for the model's tests to learn from.
    let is_of_use = |record: &Record| match inputs.of_model() {
        Some(_) => record.suites.iter().any(|suite| !suite.is_own),
        None => !record.code_mutants.is_empty(),
    };
    let stored = inputs.history.runs.iter().rev().filter(|run| is_of_use(&run.record));
    let (ids, mut runs): (Vec<_>, Vec<_>) = stored.map(|run| (run.id, &run.record)).unzip();
    let now = runs.is_empty().then(|| inputs.score_now()).transpose()?;
    runs.extend(&now);
    focus.check(&runs)?;
    let seed = inputs.settings.seed;
    let Some(forecast) = Forecast::fit(&runs, site_map, focus, seed) else { return Ok(None) };

    let fitness = |suite: &[usize]| forecast.fitness(&inputs.candidates.record, site_map, suite);
    let fitness_by_coverage = fitness(tests);
    *tests = fittest_within(&inputs.costs, limit, std::mem::take(tests), seed, fitness);
    tests.sort_unstable();
    Ok(Some(Learnt {
        runs: ids,
        faults: forecast.faults,
        pairs: forecast.pairs,
        fitness: fitness(tests),
        fitness_by_coverage,
        coefficients: forecast.coefficients().collect(),
    }))
}
