//! The cheapest closed walk through the required arcs of a control graph: the directed postman
//! problem (Edmonds and Johnson, 1973), with one more place that stands for a reset.

use std::collections::VecDeque;

use super::Aim;
use super::control::{Arc, ControlGraph};
use super::flow::Network;

/// Dearer than any detour, and far from overflowing.
const LAST_RESORT: i64 = 1 << 36;

#[derive(Clone, Copy)]
pub(super) enum Leg {
    Required(Arc),
    Link(Arc),
    End,
    Reset,
}

pub(super) struct Circuit {
    /// Begins with a reset.
    pub legs: Vec<Leg>,
    /// Whether no walk through the required arcs is cheaper.
    pub is_cheapest: bool,
}

impl Circuit {
    /// Nothing if the flow takes more than `work`.
    pub fn through(graph: &ControlGraph, aim: Aim, work: usize) -> Option<Self> {
        let mut fixed: Vec<_> = graph.required.iter().copied().map(Leg::Required).collect();
        fixed.push(Leg::Reset);
        if let Some(legs) = euler_circuit(graph, &balanced(graph, &fixed, aim, work)?) {
            return Some(Self { legs, is_cheapest: true });
        }
        fixed.extend(bridges(graph).into_iter().map(Leg::Link));
        let legs = euler_circuit(graph, &balanced(graph, &fixed, aim, work)?)?;
        Some(Self { legs, is_cheapest: false })
    }
}

/// A leg, and how often it is walked.
struct Stretch {
    from: usize,
    to: usize,
    leg: Leg,
    times: usize,
}

/// The fixed legs, and the cheapest others with which each place is left as often as entered.
fn balanced(graph: &ControlGraph, fixed: &[Leg], aim: Aim, work: usize) -> Option<Vec<Stretch>> {
    let reset = graph.places;
    let once = |leg: Leg| match leg {
        Leg::Required(Arc { from, to, .. }) | Leg::Link(Arc { from, to, .. }) => {
            Stretch { from, to, leg, times: 1 }
        }
        Leg::End | Leg::Reset => Stretch { from: reset, to: 0, leg, times: 1 },
    };
    let mut stretches: Vec<_> = fixed.iter().copied().map(once).collect();
    let mut surplus = vec![0; reset + 1];
    for stretch in &stretches {
        surplus[stretch.from] -= 1;
        surplus[stretch.to] += 1;
    }
    stretches.extend(graph.links.iter().copied().map(Leg::Link).chain([Leg::Reset]).map(once));
    stretches.extend((0..reset).map(|from| Stretch { from, to: reset, leg: Leg::End, times: 0 }));

    let (mut network, optional) = (Network::new(surplus), &mut stretches[fixed.len()..]);
    for stretch in &*optional {
        let cost = match stretch.leg {
            Leg::End => 0,
            Leg::Reset if aim == Aim::FewestTests => LAST_RESORT,
            _ => 1,
        };
        network.add(stretch.from, stretch.to, cost);
    }
    optional.iter_mut().zip(network.solve(work)?).for_each(|(stretch, flow)| stretch.times = flow);
    Some(stretches)
}

/// Hierholzer's algorithm. Nothing if some stretches are not connected to the start.
fn euler_circuit(graph: &ControlGraph, stretches: &[Stretch]) -> Option<Vec<Leg>> {
    let mut leaving = vec![Vec::new(); graph.places + 1];
    for stretch in stretches.iter().rev() {
        leaving[stretch.from].extend(std::iter::repeat_n(stretch, stretch.times));
    }
    let (mut trail, mut legs) = (Vec::<&Stretch>::new(), Vec::new());
    loop {
        match leaving[trail.last().map_or(graph.places, |last| last.to)].pop() {
            Some(next) => trail.push(next),
            None => match trail.pop() {
                Some(last) => legs.push(last.leg),
                None => break,
            },
        }
    }
    legs.reverse();
    leaving.iter().all(Vec::is_empty).then_some(legs)
}

/// Links that join every required arc to the start. The cheapest choice is NP-hard; these lie on
/// shortest routes, where required arcs are free in both directions.
fn bridges(graph: &ControlGraph) -> Vec<Arc> {
    let mut neighbours = vec![Vec::new(); graph.places];
    for arc in &graph.required {
        neighbours[arc.from].push((arc.to, None));
        neighbours[arc.to].push((arc.from, None));
    }
    graph.links.iter().for_each(|link| neighbours[link.from].push((link.to, Some(link))));

    let mut came_by = vec![None; graph.places];
    let mut queue = VecDeque::from([(0, 0, None)]);
    while let Some((before, place, link)) = queue.pop_front() {
        if came_by[place].is_none() {
            came_by[place] = Some((before, link));
            for &(next, link) in &neighbours[place] {
                match link {
                    None => queue.push_front((place, next, link)),
                    Some(_) => queue.push_back((place, next, link)),
                }
            }
        }
    }
    let mut bridges = Vec::new();
    for mut place in graph.required.iter().map(|arc| arc.from) {
        while let Some((before, link)) = came_by[place].take() {
            bridges.extend(link);
            place = before;
        }
    }
    bridges
}
