//! Minimum-cost flow on arcs of unlimited capacity, by successive shortest paths.
//!
//! Each round raises the potentials by Dijkstra's distances, and then sends all that it can along
//! the arcs of no reduced cost, by Dinic's blocking flows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) struct Network {
    /// Arc `2 * i` is the i-th added, and `2 * i + 1` its reverse.
    arcs: Vec<Residual>,
    leaving: Vec<Vec<usize>>,
    /// What each node has yet to send, or if negative, to receive.
    surplus: Vec<i64>,
    potentials: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Residual {
    to: usize,
    cost: i64,
    room: i64,
}

const UNLIMITED: i64 = i64::MAX / 2;
const NO_LEVEL: u32 = u32::MAX;

impl Network {
    pub fn new(surplus: Vec<i64>) -> Self {
        let nodes = surplus.len();
        let (leaving, potentials) = (vec![Vec::new(); nodes], vec![0; nodes]);
        Self { arcs: Vec::new(), leaving, surplus, potentials }
    }

    /// The cost must not be negative.
    pub fn add(&mut self, from: usize, to: usize, cost: i64) {
        self.leaving[from].push(self.arcs.len());
        self.leaving[to].push(self.arcs.len() + 1);
        self.arcs.push(Residual { to, cost, room: UNLIMITED });
        self.arcs.push(Residual { to: from, cost: -cost, room: 0 });
    }

    /// The flow on each arc, in the order added, unless that takes more looks at arcs than `work`.
    /// The network must be strongly connected.
    pub fn solve(mut self, mut work: usize) -> Option<Vec<usize>> {
        while self.senders().next().is_some() {
            self.raise_potentials();
            loop {
                work = work.checked_sub(self.arcs.len())?;
                if !self.send_blocking_flow() {
                    break;
                }
            }
        }
        Some(self.arcs.iter().skip(1).step_by(2).map(|reverse| reverse.room as usize).collect())
    }

    fn senders(&self) -> impl Iterator<Item = usize> {
        (0..self.surplus.len()).filter(|&node| self.surplus[node] > 0)
    }

    fn reduced_cost(&self, from: usize, arc: Residual) -> Option<i64> {
        (arc.room > 0).then(|| arc.cost + self.potentials[from] - self.potentials[arc.to])
    }

    fn raise_potentials(&mut self) {
        let mut distances = vec![UNLIMITED; self.surplus.len()];
        self.senders().for_each(|node| distances[node] = 0);
        let mut queue: BinaryHeap<_> = self.senders().map(|node| Reverse((0, node))).collect();
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distance > distances[node] {
                continue;
            }
            for arc in self.leaving[node].iter().map(|&arc| self.arcs[arc]) {
                if let Some(cost) = self.reduced_cost(node, arc)
                    && distance + cost < distances[arc.to]
                {
                    distances[arc.to] = distance + cost;
                    queue.push(Reverse((distance + cost, arc.to)));
                }
            }
        }
        self.potentials.iter_mut().zip(distances).for_each(|(potential, by)| *potential += by);
    }

    /// How many free arcs each node is from a sender.
    fn levels(&self) -> Vec<u32> {
        let mut levels = vec![NO_LEVEL; self.surplus.len()];
        let mut queue: std::collections::VecDeque<_> = self.senders().collect();
        queue.iter().for_each(|&node| levels[node] = 0);
        while let Some(node) = queue.pop_front() {
            for arc in self.leaving[node].iter().map(|&arc| self.arcs[arc]) {
                if levels[arc.to] == NO_LEVEL && self.reduced_cost(node, arc) == Some(0) {
                    levels[arc.to] = levels[node] + 1;
                    queue.push_back(arc.to);
                }
            }
        }
        levels
    }

    /// Returns whether anything was sent.
    fn send_blocking_flow(&mut self) -> bool {
        let (levels, mut tried) = (self.levels(), vec![0; self.surplus.len()]);
        let (mut path, mut has_sent) = (Vec::<usize>::new(), false);
        for sender in 0..self.surplus.len() {
            while self.surplus[sender] > 0 {
                let node = path.last().map_or(sender, |&arc| self.arcs[arc].to);
                if self.surplus[node] < 0 {
                    self.send(sender, &path, node);
                    path.clear();
                    has_sent = true;
                } else if let Some(&at) = self.leaving[node].get(tried[node]) {
                    let arc = self.arcs[at];
                    let leads_on = levels[arc.to] == levels[node] + 1
                        && tried[arc.to] < self.leaving[arc.to].len()
                        && self.reduced_cost(node, arc) == Some(0);
                    if leads_on { path.push(at) } else { tried[node] += 1 }
                } else if path.pop().is_none() {
                    break;
                }
            }
        }
        has_sent
    }

    fn send(&mut self, sender: usize, path: &[usize], receiver: usize) {
        let wanted = self.surplus[sender].min(-self.surplus[receiver]);
        let amount = path.iter().map(|&arc| self.arcs[arc].room).fold(wanted, i64::min);
        for &arc in path {
            self.arcs[arc].room -= amount;
            self.arcs[arc ^ 1].room += amount;
        }
        self.surplus[sender] -= amount;
        self.surplus[receiver] += amount;
    }
}
