//! Runs tests of the model on the clean application, and repairs the model until they pass.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_engine::{Budget, Criterion, Progress, Settings, Silent, StateSpace, generate};
use sneakpath_model::Source;

use super::application::World;
use super::explore::Explorer;
use super::fold::{Divergence, Graph, Splits, fold};
use super::plan::MAX_RUN;
use super::{RipError, write};

/// After so many rounds with failures, no visits are merged any more.
const HOPEFUL_ROUNDS: usize = 2;
const MAX_ROUNDS: usize = 10;
/// A round ends after so many failing tests.
const MAX_FAILURES: usize = 2;
/// The most steps of random walks. A small model gets four for each transition.
const MAX_WALKED: usize = 400;

/// A model that its tests have passed on.
pub struct Validated {
    pub graph: Graph,
    pub splits: Splits,
    /// The model's text.
    pub body: String,
    pub suite: Vec<Vec<String>>,
}

pub fn validate(
    explorer: &mut Explorer<'_>,
    name: &str,
    progress: &dyn Progress,
) -> Result<Validated, RipError> {
    let explored = explorer.recorded.runs.len();
    for round in 0..MAX_ROUNDS {
        let (graph, splits) = consistent(explorer, explored, round >= HOPEFUL_ROUNDS)?;
        if graph.transitions() == 0 {
            return Err(RipError::NothingToPress);
        }
        if !passes(explorer, &graph, &walks(&graph, round), World::Shifted, progress)? {
            continue;
        }
        let body = write::model(name, &explorer.recorded, &graph);
        let suite = default_suite(&body)?;
        if passes(explorer, &graph, &suite, World::Real, progress)? {
            return Ok(Validated { graph, splits, body, suite });
        }
    }
    Err(RipError::Unsteady)
}

/// A graph that agrees with every run so far.
fn consistent(
    explorer: &mut Explorer<'_>,
    explored: usize,
    is_total: bool,
) -> Result<(Graph, Splits), RipError> {
    loop {
        let Divergence { runs: [one, other], events } =
            match fold(&explorer.recorded, explored, is_total) {
                Ok(folded) => return Ok(folded),
                Err(divergence) => divergence,
            };
        let (version, gui) =
            (explorer.recorded.version(), explorer.recorded.runs[other].guis[events].clone());
        explorer.compare(one, events, &gui)?;
        if explorer.recorded.version() == version {
            explorer.recorded.drop_event(one, events.checked_sub(1).ok_or(RipError::Unsteady)?);
        }
        explorer.recorded.retrace();
    }
}

/// The tests that `test` would generate, as actions.
fn default_suite(text: &str) -> Result<Vec<Vec<String>>, RipError> {
    let model =
        sneakpath_formats::load(vec![Source::new("ripped.sneak", text)]).map_err(|rejection| {
            RipError::Unwritable(
                rejection.diagnostics.iter().take(1).map(|it| &*it.message).collect(),
            )
        })?;
    let criteria = [Criterion::Default];
    let purpose = Criterion::purpose(&criteria, &model);
    let space = StateSpace::explore(&model, purpose, Budget::default(), &Silent);
    let generated = generate(&space, &criteria, &Settings::default(), &[], &Silent)
        .map_err(|refusal| RipError::Unwritable(refusal.to_string()))?;
    let tests = generated.tests.iter().map(|test| test.steps.iter());
    Ok(tests.map(|steps| steps.map(|step| model[step.input].name.clone()).collect()).collect())
}

/// Routes that no suite need take. A tree has none.
fn walks(graph: &Graph, seed: usize) -> Vec<Vec<String>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed as u64);
    let mut left = if graph.is_tree() { 0 } else { MAX_WALKED.min(4 * graph.transitions()) };
    let mut walks = Vec::new();
    while left > 0 {
        let (mut walk, mut edges) = (Vec::new(), &graph.nodes[0].edges);
        while walk.len() < MAX_RUN.min(left) && !edges.is_empty() {
            let chosen = rng.random_range(0..edges.len());
            walk.extend(edges.keys().nth(chosen).cloned());
            edges = &graph.nodes[edges[chosen]].edges;
        }
        left -= walk.len();
        walks.push(walk);
    }
    walks
}

/// Each run is kept, as evidence for the next graph.
fn passes(
    explorer: &mut Explorer<'_>,
    graph: &Graph,
    tests: &[Vec<String>],
    world: World,
    progress: &dyn Progress,
) -> Result<bool, RipError> {
    progress.begin("validating", Some(tests.iter().map(Vec::len).sum::<usize>() as u64));
    let mut failures = Vec::new();
    for test in tests {
        let (mut run, mut node) = (explorer.start(world)?, &graph.nodes[0]);
        for action in test {
            let is_as_expected = explorer.recorded.is_at(run.last(), node.screen);
            let Some(deed) = explorer.deed(run.last(), action).filter(|_| is_as_expected) else {
                break;
            };
            let gui = explorer.perform(run.last(), &deed)?;
            run.guis.push(gui);
            run.deeds.push(deed);
            node = &graph.nodes[node.edges[action]];
            progress.advance(1);
        }
        if run.deeds.len() < test.len() || !explorer.recorded.is_at(run.last(), node.screen) {
            failures.push((explorer.recorded.runs.len(), run.deeds.len()));
        }
        explorer.keep(run);
        if failures.len() == MAX_FAILURES {
            break;
        }
    }
    // What then differs is a varying text, and what does not is hidden state.
    for &(run, events) in &failures {
        explorer.confirm(run, events)?;
    }
    Ok(failures.is_empty())
}
