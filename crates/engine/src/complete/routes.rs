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
        for row in &mut self.distances {
            let onward = row[to.index()].saturating_add(1);
            if onward < row[from.index()] {
                for (distance, before) in row.iter_mut().zip(&to_arc) {
                    *distance = before.saturating_add(onward).min(*distance);
                }
            }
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
