//! Shortest ways between states over confirmed transitions, kept up to date as more are confirmed.

use super::mealy::{Exit, Input, Mealy, State};

pub(super) const FAR: u16 = u16::MAX;

pub(super) struct Routes {
    /// For each target, the distance from each source.
    distances: Vec<Vec<u16>>,
    /// For each state, one input for each neighbour.
    neighbours: Vec<Vec<(Input, State)>>,
}

impl Routes {
    /// Over the access words alone.
    pub fn new(mealy: &Mealy) -> Self {
        let mut neighbours = vec![Vec::new(); mealy.len()];
        let toward = |target: State| {
            if let Some((from, input)) = mealy.entrance(target) {
                neighbours[from.index()].push((input, target));
            }
            let mut row = vec![FAR; mealy.len()];
            let ancestors =
                std::iter::successors(Some(target), |&state| Some(mealy.entrance(state)?.0));
            (0..).zip(ancestors).for_each(|(distance, state)| row[state.index()] = distance);
            row
        };
        Self { distances: mealy.states().map(toward).collect(), neighbours }
    }

    /// The distance from each state.
    pub fn toward(&self, target: State) -> &[u16] {
        &self.distances[target.index()]
    }

    pub fn add(&mut self, (from, input): Exit, to: State) {
        if self.toward(to)[from.index()] <= 1 {
            return;
        }
        self.neighbours[from.index()].push((input, to));
        let to_arc = self.toward(from).to_vec();
        // A source gains on a target only if it gained on the state before it, on a shortest way
        // from the arc. Those that gained share one stack; each frame names its part of it.
        let mut sources: Vec<_> = (0..to_arc.len()).filter(|&at| to_arc[at] != FAR).collect();
        let mut frames = vec![(to, 1, 0..sources.len())];
        while let Some((target, onward, gainers)) = frames.pop() {
            let row = &mut self.distances[target.index()];
            if row[to.index()] + 1 != onward || row[from.index()] <= onward {
                continue;
            }
            let first = gainers.end;
            sources.truncate(first);
            for at in gainers {
                let source = sources[at];
                if to_arc[source] + onward < row[source] {
                    row[source] = to_arc[source] + onward;
                    sources.push(source);
                }
            }
            let next = self.neighbours[target.index()].iter();
            frames.extend(next.map(|&(_, next)| (next, onward + 1, first..sources.len())));
        }
    }

    pub fn way(&self, mut from: State, target: State) -> impl Iterator<Item = Input> {
        let row = self.toward(target);
        std::iter::from_fn(move || {
            let is_closer = |(_, next): &&(Input, State)| row[next.index()] < row[from.index()];
            let &(input, next) = self.neighbours[from.index()].iter().find(is_closer)?;
            from = next;
            Some(input)
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::super::mealy::{Move, Output};
    use super::*;

    fn distances_toward(target: State, mealy: &Mealy, exits: &[Exit]) -> Vec<u16> {
        let mut row = vec![FAR; mealy.len()];
        row[target.index()] = 0;
        for &(from, input) in exits.iter().cycle().take(exits.len() * mealy.len()) {
            let onward = row[mealy.target(from, input).index()].saturating_add(1);
            row[from.index()] = row[from.index()].min(onward);
        }
        row
    }

    #[test]
    fn distances_stay_the_shortest_as_transitions_are_added() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..100 {
            let states = rng.random_range(2..14);
            let moves = (0..3 * states).map(|slot| {
                let to = if slot % 3 == 0 { slot / 3 + 1 } else { rng.random_range(0..states) };
                Some(Move { output: Output::new(0), to: State::new(to % states) })
            });
            let mealy = Mealy::new(3, moves.collect(), vec![Output::new(0); states]);
            let mut added: Vec<_> = mealy.states().filter_map(|it| mealy.entrance(it)).collect();
            let (mut routes, mut chords) = (Routes::new(&mealy), Vec::from_iter(mealy.chords()));
            chords.shuffle(&mut rng);
            for exit in chords {
                routes.add(exit, mealy.target(exit.0, exit.1));
                added.push(exit);
                for target in mealy.states() {
                    assert_eq!(routes.toward(target), distances_toward(target, &mealy, &added));
                }
            }
        }
    }
}
