//! Seeded random walks: the baseline for every comparison.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_model::{InputId, Stimulus};

use crate::settings::Settings;
use crate::space::{Edge, Node, Walker};

/// An unbounded argument is drawn from this far either side of zero.
const UNBOUNDED_REACH: i64 = 1000;

/// Each step is a uniformly chosen input with uniformly chosen arguments. A walk ends early only
/// where the model allows no input.
pub(crate) fn walks(walker: &mut Walker<'_>, settings: &Settings) -> Vec<Vec<Edge>> {
    let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut inputs: Vec<_> = walker.model().input_ids().collect();
    let walk = |_| {
        let mut node = Node::START;
        let step = || {
            inputs.shuffle(&mut rng);
            let edge =
                inputs.iter().find_map(|&input| random_step(walker, node, input, &mut rng))?;
            node = edge.target;
            Some(edge)
        };
        std::iter::from_fn(step).take(settings.walks.length).collect::<Vec<_>>()
    };
    (0..settings.walks.tests).map(walk).filter(|walk| !walk.is_empty()).collect()
}

/// Where the drawn arguments are impossible, one of the possible derived ones stands in.
fn random_step(
    walker: &mut Walker<'_>,
    node: Node,
    input: InputId,
    rng: &mut ChaCha8Rng,
) -> Option<Edge> {
    let args = walker.model()[input].parameters.iter().map(|parameter| {
        let (min, max) = parameter.ty.bounds();
        rng.random_range(if parameter.ty.is_finite() {
            min..=max
        } else {
            -UNBOUNDED_REACH..=UNBOUNDED_REACH
        })
    });
    let drawn = Stimulus { input, args: args.collect() };
    walker.space.edge(node, &drawn).or_else(|| {
        let mut possible = Vec::new();
        walker.moves(node, None, Some(input), &mut possible);
        let fallback = *possible.choose(rng)?;
        walker.step(node, &drawn).or(Some(fallback))
    })
}
