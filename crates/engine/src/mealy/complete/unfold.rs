//! A model as a minimal Mealy machine, over a fixed set of stimuli.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::{Sight, Sighting, Stimulus, Type};

use super::mealy::{MAX_STATES, Mealy, Move, Output, State};
use super::{TooLarge, minimise};
use crate::explore::space::{FastSet, LabelId, Node, Walker};

/// What is seen, as a key. A value that is not predicted exactly is left out.
type Appearance = Vec<(Sight, Vec<Option<Vec<i64>>>)>;

pub(super) fn unfold(
    walker: &mut Walker<'_>,
    alphabet: &[Stimulus],
    max_steps: usize,
) -> Result<Mealy, TooLarge> {
    let (model, budget) = (walker.model(), walker.space.budget());
    let is_of_state = |sight| matches!(sight, Sight::Observer(_) | Sight::States(_));
    // A reset shows nothing, so where states are seen, the start differs from each return to it.
    let mut states = FastSet::from_iter([(Node::START, false)]);
    let (mut successors, mut labels) = (Vec::new(), Vec::new());
    let mut arrivals = vec![None];
    let mut shows_state = FxHashMap::default();
    for next in 0.. {
        let Some(&(node, _)) = states.get_index(next) else { break };
        if states.len() > budget.configurations() || successors.len() > max_steps {
            return Err(TooLarge::Unfolding(states.len()));
        }
        for stimulus in alphabet {
            let edge = walker.step(node, stimulus);
            labels.push(edge.map(|edge| edge.label));
            successors.push(edge.map(|edge| {
                let is_seen = *shows_state.entry(edge.label).or_insert_with(|| {
                    model
                        .sightings(&walker.label(edge.label).observation)
                        .any(|seen| is_of_state(seen.sight))
                });
                let (state, is_new) = states.insert_full((edge.target, is_seen));
                arrivals.extend(is_new.then_some(Some(edge.label)));
                state as u32
            }));
        }
    }

    let sightings = |label: LabelId| model.sightings(&walker.label(label).observation);
    let mut used: Vec<_> = shows_state.into_keys().collect();
    used.sort_unstable();
    let loose = loose_places(used.iter().flat_map(|&label| sightings(label)));
    let appearance = |label, only_state: bool| -> Appearance {
        let firm = |Sighting { sight, values }: Sighting<'_>| {
            let values = values.iter().enumerate();
            let firm =
                values.map(|(at, seen)| seen.items.filter(|_| !loose.contains(&(sight, at))));
            (sight, firm.map(|items| items.map(<[i64]>::to_vec)).collect())
        };
        sightings(label).filter(|seen| !only_state || is_of_state(seen.sight)).map(firm).collect()
    };
    let by_label =
        |numbers: Vec<usize>| used.iter().copied().zip(numbers).collect::<FxHashMap<_, _>>();
    let exact = by_label(numbered(used.iter().map(|&label| &walker.label(label).observation)));
    let outputs = by_label(numbered(used.iter().map(|&label| appearance(label, false))));
    let colours = numbered(
        arrivals.iter().map(|label| label.map(|label| appearance(label, true)).unwrap_or_default()),
    );

    let row = |state: usize| state * alphabet.len()..(state + 1) * alphabet.len();
    let mut classes = numbered((0..states.len()).map(|state| {
        let answers =
            labels[row(state)].iter().map(|label| label.map(|label| exact[&label] as u32));
        (colours[state], answers.collect::<Vec<_>>())
    }));
    minimise::refine(&mut classes, &successors, alphabet.len());
    let classes = numbered(classes.into_iter());
    let mut members = Vec::new();
    for (state, &class) in classes.iter().enumerate() {
        members.extend((class == members.len()).then_some(state));
    }
    if members.len() > MAX_STATES {
        return Err(TooLarge::States(members.len()));
    }
    let moves = members.iter().flat_map(|&state| row(state)).map(|slot| {
        let (label, target) = labels[slot].zip(successors[slot])?;
        Some(Move {
            output: Output::new(outputs[&label]),
            to: State::new(classes[target as usize]),
        })
    });
    let colours = members.iter().map(|&state| Output::new(colours[state]));
    Ok(Mealy::new(alphabet.len(), moves.collect(), colours.collect()))
}

/// The places of values that tell no states apart, since one actual value could pass for two
/// expected ones: those with a tolerance, and those that are somewhere a wildcard.
fn loose_places<'a>(sightings: impl Iterator<Item = Sighting<'a>>) -> FxHashSet<(Sight, usize)> {
    let places = sightings.flat_map(|Sighting { sight, values }| {
        let values = values.into_iter().enumerate();
        values
            .filter(|(_, seen)| seen.items.is_none() || matches!(seen.ty, Type::Real(_)))
            .map(move |(at, _)| (sight, at))
    });
    places.collect()
}

/// The same number for equal keys, counting from zero in the order of first appearance.
fn numbered<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut known = FastSet::default();
    keys.map(|key| known.insert_full(key).0).collect()
}
