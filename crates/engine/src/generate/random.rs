//! Seeded random walks: the baseline for every comparison.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_model::{Args, InputId, Stimulus};

use crate::explore::space::{Edge, Node, StateSpace, Walker};
use crate::settings::Settings;
use crate::suite::Test;

pub(crate) fn walks(walker: &mut Walker<'_>, settings: &Settings) -> Vec<Vec<Edge>> {
    let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut inputs: Vec<_> = walker.model().sendable().collect();
    let next = |_| walk(walker, &mut inputs, settings.walks.length, &mut rng);
    (0..settings.walks.tests).map(next).filter(|walk| !walk.is_empty()).collect()
}

/// Walks of these lengths. Where one meets a dead end, further ones make up its steps.
pub fn random_like(space: &StateSpace<'_>, lengths: &[usize], seed: u64) -> Vec<Test> {
    let (mut walker, mut rng) = (Walker::new(space), ChaCha8Rng::seed_from_u64(seed));
    let (mut inputs, mut tests) = (Vec::from_iter(space.model().sendable()), Vec::new());
    for mut left in lengths.iter().copied() {
        loop {
            let path = walk(&mut walker, &mut inputs, left, &mut rng);
            if path.is_empty() {
                break;
            }
            left -= path.len();
            tests.push(Test::new(walker.stimuli(&path)));
        }
    }
    tests
}

/// Each step is a uniformly chosen input with uniformly chosen arguments. A walk ends early only
/// where the model allows no input.
fn walk(
    walker: &mut Walker<'_>,
    inputs: &mut [InputId],
    length: usize,
    rng: &mut ChaCha8Rng,
) -> Vec<Edge> {
    let mut node = Node::START;
    let step = || {
        inputs.shuffle(rng);
        let edge = inputs.iter().find_map(|&input| random_step(walker, node, input, rng))?;
        node = edge.target;
        Some(edge)
    };
    std::iter::from_fn(step).take(length).collect()
}

/// For a wait, and where the drawn arguments are impossible, one of the possible derived ones stands in.
pub(crate) fn random_step(
    walker: &mut Walker<'_>,
    node: Node,
    input: InputId,
    rng: &mut ChaCha8Rng,
) -> Option<Edge> {
    let mut drawn = Stimulus { input, args: Args::new() };
    for parameter in &walker.model()[input].parameters {
        drawn.args.extend(
            parameter.ty.slots(&parameter.ty.draw(&mut |min, max| rng.random_range(min..=max))),
        );
    }
    let is_wait = Some(input) == walker.model().wait;
    (!is_wait).then(|| walker.step(node, &drawn)).flatten().or_else(|| {
        let mut possible = Vec::new();
        walker.moves(node, None, Some(input), &mut possible);
        possible.choose(rng).copied()
    })
}
