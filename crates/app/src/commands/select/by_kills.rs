//! The two tasks that go by known kills. Each gives places among the candidates, in the order to run.

use serde::Serialize;
use sneakpath_engine::Choice;

use super::inputs::Inputs;
use super::kills::Kills;
use crate::error::{Error, Result};
use crate::messages::listed;

/// How far a reduced suite is known to be the cheapest with all the kills.
#[derive(Serialize)]
pub struct Reduction {
    /// The search was complete, and so is the knowledge of the kills.
    pub proved_least: bool,
    #[serde(skip)]
    pub is_search_complete: bool,
    pub kills: Kills,
}

/// How much earlier the faults show in the new order.
#[derive(Serialize)]
pub struct Ordering {
    pub apfd: Earliness,
    pub kills: Kills,
}

/// The average percentage of faults detected, weighted by cost (APFDc).
#[derive(Serialize)]
pub struct Earliness {
    pub before: f64,
    pub after: f64,
}

pub fn reduce(inputs: &Inputs<'_>) -> Result<(Vec<usize>, Reduction)> {
    let kills = kills(inputs)?;
    // A gain that no other test has keeps a test in.
    let mut gains = kills.gains.clone();
    kills.suspects.iter().zip(kills.count()..).for_each(|(&test, own)| gains[test].push(own));
    let cover = Choice { gains: &gains, costs: &inputs.costs }.least_cover();

    let proved_least =
        cover.is_least && kills.unknown_cells == 0 && kills.suspects.is_empty() && !kills.sampled;
    Ok((cover.tests, Reduction { proved_least, is_search_complete: cover.is_least, kills }))
}

pub fn prioritise(inputs: &Inputs<'_>) -> Result<(Vec<usize>, Ordering)> {
    let kills = kills(inputs)?;
    let choice = Choice { gains: &kills.gains, costs: &inputs.costs };
    let (given, tests) = (Vec::from_iter(0..inputs.costs.len()), choice.early_order());
    let [before, after] =
        [&given, &tests].map(|order| 100.0 * choice.earliness(order).expect("there are kills"));
    Ok((tests, Ordering { apfd: Earliness { before, after }, kills }))
}

fn kills(inputs: &Inputs<'_>) -> Result<Kills> {
    let kills = Kills::of(&inputs.candidates, inputs.history, || inputs.score_now())?;
    if kills.count() == 0 {
        let suites = listed(&inputs.candidates.suites);
        let why =
            format!("no test of {suites} is known to kill a mutant, so there is nothing to go by");
        return Err(Error::Input(why));
    }
    Ok(kills)
}
