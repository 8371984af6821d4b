//! The best tests within a limit.

use serde_json::{Map, json};
use sneakpath_app::error::{Error, Result};
use sneakpath_app::project;
use sneakpath_app::runs::record::Record;
use sneakpath_app::study::selection::{Atlas, Focus, Forecast};
use sneakpath_engine::{Choice, fittest_within, random_within};
use sneakpath_model::{Machine, counted};

use super::{Chosen, Inputs};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    Adaptive,
    Coverage,
    Random,
}

pub fn pick(
    inputs: &Inputs<'_>,
    limit: u64,
    strategy: Option<Strategy>,
    focus: &[String],
) -> Result<Chosen> {
    let (costs, seed) = (&inputs.costs[..], inputs.settings.seed);
    let strategy = strategy.unwrap_or(Strategy::Adaptive);
    if let Some(&least) = costs.iter().min().filter(|&&least| least > limit) {
        let least = counted(least as usize, inputs.candidates.unit());
        return Err(Error::Input(format!(
            "no test fits in --max-steps {limit}: the shortest has {least}"
        )));
    }
    if !focus.is_empty() && strategy != Strategy::Adaptive {
        return Err(Error::Input("--focus steers only the adaptive strategy".to_owned()));
    }
    let machine = inputs.of_model().map(|(project, _)| Machine::new(&project.model));
    let mut atlas =
        Atlas::new(&inputs.candidates, machine.as_ref().map(project::start).transpose()?);
    let gains = &atlas.coverage();
    let tests = match strategy {
        Strategy::Random => random_within(costs, limit, seed),
        _ => Choice { gains, costs }.greedy_within(limit, seed),
    };
    let json = json!({ "job": "pick", "strategy": strategy, "forecast": null });
    let mut chosen =
        Chosen { tests, verb: "picked", lists_dropped: false, remarks: Vec::new(), json };
    if strategy == Strategy::Adaptive {
        adapt(inputs, &mut atlas, limit, &Focus(focus), &mut chosen)?;
    }
    let sites = |tests: &mut dyn Iterator<Item = usize>| {
        std::collections::HashSet::<_>::from_iter(tests.flat_map(|test| &gains[test])).len()
    };
    let (covered, total) = (sites(&mut chosen.tests.iter().copied()), sites(&mut (0..gains.len())));
    let noun =
        if machine.is_some() { "transitions and unhandled inputs" } else { "lines and branches" };
    chosen
        .remarks
        .push(format!("Of the {noun} that all the tests cover, these cover {covered} of {total}."));
    chosen.json["sites"] = json!({ "covered": covered, "total": total });
    Ok(chosen)
}

/// Improves on the pick by coverage.
fn adapt(
    inputs: &Inputs<'_>,
    atlas: &mut Atlas<'_>,
    limit: u64,
    focus: &Focus<'_>,
    chosen: &mut Chosen,
) -> Result<()> {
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
    let Some(forecast) = Forecast::fit(&runs, atlas, focus, seed) else {
        let why =
            "The runs do not show what makes a suite detect a fault, so this pick is by coverage.";
        chosen.remarks.push(why.to_owned());
        chosen.json["strategy"] = json!(Strategy::Coverage);
        return Ok(());
    };
    let fitness = |suite: &[usize]| forecast.fitness(&inputs.candidates.record, atlas, suite);
    let by_coverage = fitness(&chosen.tests);
    chosen.tests =
        fittest_within(&inputs.costs, limit, std::mem::take(&mut chosen.tests), seed, fitness);
    chosen.tests.sort_unstable();

    let faults = counted(forecast.faults, "fault");
    chosen.remarks.push(match ids.len() {
        0 => format!("Learnt from {faults}, scored just now: with no stored run, only mutants of the model were considered."),
        runs => format!("Learnt from {faults} of {}.", counted(runs, "stored run")),
    });
    let coefficients = forecast.coefficients().map(|(term, value)| (term.to_owned(), json!(value)));
    chosen.json["forecast"] = json!({
        "runs": ids,
        "faults": forecast.faults,
        "pairs": forecast.pairs,
        "fitness": fitness(&chosen.tests),
        "fitness_by_coverage": by_coverage,
        "coefficients": Map::from_iter(coefficients),
    });
    Ok(())
}
