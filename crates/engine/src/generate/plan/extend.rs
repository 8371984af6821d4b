//! Looks for the best way to go on with the current test: a beam search over a few steps,
//! started from here and from the nearest steps that wake a wanted monitor.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::Mark;

use super::watcher::{Cursor, Watcher};
use super::{Effort, Proposal};
use crate::explore::monitor::Phase;
use crate::explore::space::{Edge, Node, Walker};
use crate::explore::witness;

const OPENINGS_PER_BRANCH: usize = 4;
/// Monitors already on their way get a search of their own, this many of them and this far.
const COMPLETIONS: usize = 2;
const COMPLETION_STEPS: usize = 400;
/// How many steps are examined for each opening that is sought.
const STEPS_PER_OPENING: usize = 250;

struct Branch {
    path: Vec<Edge>,
    cursor: Cursor,
}

impl Branch {
    fn promise(&self) -> f32 {
        (self.cursor.gain + self.cursor.hope / 2.0) / (self.path.len() + 1) as f32
    }
}

#[derive(Default)]
pub(super) struct Extender {
    moves: FxHashMap<Node, Rc<[Edge]>>,
}

impl Extender {
    /// The continuation that meets most weight per step.
    pub fn best(
        &mut self,
        watcher: &mut Watcher<'_, '_>,
        from: &Cursor,
        Effort { width, lookahead }: Effort,
    ) -> Option<Proposal> {
        let mut paths = self.openings(watcher, from.node, OPENINGS_PER_BRANCH * width);
        paths.extend(completions(watcher, from));
        let mut beam: Vec<_> = paths
            .into_iter()
            .map(|path| Branch { cursor: watcher.follow(from, &path), path })
            .collect();
        if from.hope > 0.0 {
            beam.extend(self.children(watcher, &Branch { path: Vec::new(), cursor: from.clone() }));
        }
        let mut best = None;
        for steps_left in (0..lookahead).rev() {
            for Branch { path, cursor } in beam.iter().filter(|branch| branch.cursor.gain > 0.0) {
                let worth = cursor.gain / path.len() as f32;
                if best.as_ref().is_none_or(|best: &Proposal| worth > best.worth) {
                    best = Some(Proposal { path: path.clone(), worth });
                }
            }
            beam.retain(|branch| steps_left > 0 && branch.cursor.hope > 0.0);
            beam.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
            beam.dedup_by(|a, b| {
                a.cursor.node == b.cursor.node && a.cursor.awake == b.cursor.awake
            });
            beam.truncate(width);
            beam = beam.iter().flat_map(|branch| self.children(watcher, branch)).collect();
        }
        best
    }

    fn children(&mut self, watcher: &mut Watcher<'_, '_>, branch: &Branch) -> Vec<Branch> {
        let child = |watcher: &mut Watcher<'_, '_>, edge| Branch {
            path: [&branch.path[..], &[edge]].concat(),
            cursor: watcher.advance(&branch.cursor, edge),
        };
        self.moves(watcher, branch.cursor.node).iter().map(|&edge| child(watcher, edge)).collect()
    }

    /// Shortest paths that end in a step which wakes a wanted monitor.
    fn openings(
        &mut self,
        watcher: &mut Watcher<'_, '_>,
        origin: Node,
        count: usize,
    ) -> Vec<Vec<Edge>> {
        let mut reached: Vec<(Node, Option<(usize, Edge)>)> = vec![(origin, None)];
        let mut seen = FxHashSet::from_iter([origin]);
        let (mut openings, mut next, mut examined) = (Vec::new(), 0, 0);
        while next < reached.len() && openings.len() < count && examined < count * STEPS_PER_OPENING
        {
            let node = reached[next].0;
            for &edge in self.moves(watcher, node).iter() {
                examined += 1;
                if !watcher.woken_by(node, edge).is_empty() {
                    let back = std::iter::successors(Some((next, edge)), |&(at, _)| reached[at].1);
                    let mut path: Vec<_> = back.map(|(_, edge)| edge).collect();
                    path.reverse();
                    openings.push(path);
                }
                if seen.insert(edge.target) {
                    reached.push((edge.target, Some((next, edge))));
                }
            }
            next += 1;
        }
        openings
    }

    /// The explored steps, after the like ones that send members which are still wanted.
    fn moves(&mut self, watcher: &mut Watcher<'_, '_>, node: Node) -> Rc<[Edge]> {
        let explored = self.explored_moves(watcher.walker, node);
        let mut sending: Vec<_> =
            explored.iter().filter_map(|&edge| watcher.with_members(node, edge)).collect();
        sending.dedup();
        sending.retain(|edge| !explored.contains(edge));
        if sending.is_empty() {
            explored
        } else {
            sending.iter().chain(&*explored).copied().collect()
        }
    }

    /// A node's steps. Of a run of arguments that all take the same course, the ends stand for it.
    fn explored_moves(&mut self, walker: &mut Walker<'_>, node: Node) -> Rc<[Edge]> {
        let moves = self.moves.entry(node).or_insert_with(|| {
            let mut edges = Vec::new();
            walker.few_moves(node, &mut edges);
            let course = |edge: &Edge| {
                walker
                    .label(edge.label)
                    .marks
                    .iter()
                    .filter(|mark| !matches!(mark, Mark::Clause(_)) && !mark.is_trace())
            };
            let runs = edges.chunk_by(|a, b| course(a).eq(course(b)));
            let ends = runs.flat_map(|run| {
                (0..run.len()).filter(|&at| at < 2 || at + 2 >= run.len()).map(|at| run[at])
            });
            ends.collect()
        });
        Rc::clone(moves)
    }
}

fn completions(watcher: &mut Watcher<'_, '_>, from: &Cursor) -> Vec<Vec<Edge>> {
    let mut astray: Vec<_> = from
        .awake
        .iter()
        .filter(|(_, phase)| matches!(phase, Phase::Astray(_) | Phase::Partway(_)))
        .collect();
    astray.sort_by(|a, b| watcher.hope(**b).total_cmp(&watcher.hope(**a)));
    let complete = |&&(monitor, phase): &&(u32, Phase)| {
        witness::completion(
            watcher.walker,
            &watcher.monitors[monitor as usize],
            (from.node, phase),
            COMPLETION_STEPS,
        )
    };
    astray.iter().take(COMPLETIONS).filter_map(complete).collect()
}
