//! Runs all monitors that are still wanted along steps, real or only considered.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use sneakpath_model::Mark;

use crate::explore::monitor::{Member, Monitor, Phase};
use crate::explore::space::{Edge, LabelId, Node, Walker};

/// A monitor, by its index, that is not idle.
pub(super) type Awake = (u32, Phase);

/// Where a test stands.
#[derive(Clone)]
pub(super) struct Cursor {
    pub node: Node,
    /// Includes those met since the last commit, so that none is counted twice.
    pub awake: Vec<Awake>,
    /// The weight of the monitors met since the last commit.
    pub gain: f32,
    /// The weight of those still on their way.
    pub hope: f32,
}

pub(super) struct Watcher<'a, 's> {
    pub walker: &'a mut Walker<'s>,
    pub monitors: &'a [Monitor<'a>],
    pub weights: Vec<f32>,
    pub wanted: FixedBitSet,
    /// Monitor steps so far, by which the planner paces itself.
    pub work: usize,
    by_cue: FxHashMap<Mark, Vec<u32>>,
    /// The monitors that want a member sent, by their cue.
    members: FxHashMap<Mark, Vec<(usize, Member)>>,
    /// What each step does to idle monitors. That never changes, and is costly to find out.
    wakings: FxHashMap<(Node, LabelId), Vec<Awake>>,
    after_reset: Vec<Awake>,
    /// Marks the monitors that were awake before the current step.
    stamps: Vec<usize>,
}

/// Waking a monitor runs the interpreter, which costs about this many table steps.
const WAKING_WORK: usize = 8;

impl<'a, 's> Watcher<'a, 's> {
    pub fn new(
        walker: &'a mut Walker<'s>,
        monitors: &'a [Monitor<'a>],
        wanted: FixedBitSet,
    ) -> Self {
        let mut by_cue: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut members: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut after_reset = Vec::new();
        for index in wanted.ones() {
            by_cue.entry(monitors[index].cue()).or_default().push(index as u32);
            if let Monitor::Member(member) = monitors[index] {
                members.entry(monitors[index].cue()).or_default().push((index, member));
            }
            after_reset.push((index as u32, monitors[index].start(walker)));
        }
        after_reset.retain(|&(_, phase)| phase != Phase::Idle);
        let (weights, stamps) = (vec![1.0; monitors.len()], vec![0; monitors.len()]);
        Self {
            walker,
            monitors,
            weights,
            wanted,
            work: 0,
            by_cue,
            members,
            wakings: FxHashMap::default(),
            after_reset,
            stamps,
        }
    }

    pub fn reset(&mut self) -> Cursor {
        self.after_reset.retain(|&(monitor, _)| self.wanted.contains(monitor as usize));
        let mut cursor = Cursor { node: Node::START, awake: Vec::new(), gain: 0.0, hope: 0.0 };
        self.after_reset.iter().for_each(|&awake| self.note(&mut cursor, awake));
        cursor
    }

    /// A step like this one that sends a wanted member in each parameter that has one, unless it
    /// is this very step.
    pub fn with_members(&mut self, node: Node, plain: Edge) -> Option<Edge> {
        if self.members.is_empty() {
            return None;
        }
        let (mut edge, mut settled) = (plain, Vec::new());
        for mark in self.walker.label(plain.label).marks.clone() {
            let Some(members) = self.members.get_mut(&mark) else { continue };
            members.retain(|&(monitor, _)| self.wanted.contains(monitor));
            for &(_, member) in members.iter() {
                if !settled.contains(&member.position)
                    && let Some(sending) = member.put_into(self.walker, node, edge)
                {
                    edge = sending;
                    let is_single = member.parameter(self.walker.model()).ty.collection().is_none();
                    settled.extend(is_single.then_some(member.position));
                }
                self.work += 1;
            }
        }
        (edge != plain).then_some(edge)
    }

    /// The wanted monitors that a step wakes.
    pub fn woken_by(&mut self, node: Node, edge: Edge) -> &[Awake] {
        self.work += 1;
        let is_wanted = |monitor: u32| self.wanted.contains(monitor as usize);
        let woken = self.wakings.entry((node, edge.label)).or_insert_with(|| {
            let mut woken = Vec::new();
            for mark in self.walker.label(edge.label).marks.clone() {
                let Some(listening) = self.by_cue.get_mut(&mark) else { continue };
                listening.retain(|&monitor| is_wanted(monitor));
                self.work += WAKING_WORK * listening.len();
                woken.extend(listening.iter().map(|&monitor| {
                    (
                        monitor,
                        self.monitors[monitor as usize].advance(
                            self.walker,
                            Phase::Idle,
                            node,
                            edge,
                        ),
                    )
                }));
            }
            woken.retain(|&(_, phase)| phase != Phase::Idle);
            woken.sort_unstable_by_key(|&(monitor, _)| monitor);
            woken.dedup();
            woken
        });
        woken.retain(|&(monitor, _)| is_wanted(monitor));
        woken
    }

    pub fn advance(&mut self, from: &Cursor, edge: Edge) -> Cursor {
        self.woken_by(from.node, edge);
        let woken = &self.wakings[&(from.node, edge.label)];
        self.work += from.awake.len() + woken.len();
        let awake = Vec::with_capacity(from.awake.len() + woken.len());
        let mut next = Cursor { node: edge.target, awake, gain: 0.0, hope: 0.0 };
        for &(monitor, phase) in &from.awake {
            self.stamps[monitor as usize] = self.work;
            let phase = match phase {
                Phase::Met => phase,
                _ => self.monitors[monitor as usize].advance(self.walker, phase, from.node, edge),
            };
            self.note(&mut next, (monitor, phase));
        }
        for &awake in
            woken.iter().filter(|&&(monitor, _)| self.stamps[monitor as usize] != self.work)
        {
            self.note(&mut next, awake);
        }
        next
    }

    pub fn follow(&mut self, from: &Cursor, path: &[Edge]) -> Cursor {
        path.iter().fold(from.clone(), |cursor, &edge| self.advance(&cursor, edge))
    }

    /// The steps so far are now part of the suite. Returns how many monitors they met.
    pub fn commit(&mut self, cursor: &mut Cursor) -> usize {
        cursor.gain = 0.0;
        let met = cursor.awake.extract_if(.., |(_, phase)| *phase == Phase::Met);
        met.inspect(|&(monitor, _)| self.wanted.remove(monitor as usize)).count()
    }

    /// The weight that a monitor which is on its way is likely to bring.
    #[inline]
    pub fn hope(&self, (monitor, phase): Awake) -> f32 {
        let weight = self.weights[monitor as usize];
        match phase {
            Phase::Astray(_) => weight,
            _ => weight * self.monitors[monitor as usize].promise(phase),
        }
    }

    #[inline]
    fn note(&self, cursor: &mut Cursor, (monitor, phase): Awake) {
        match phase {
            Phase::Idle => return,
            Phase::Met => cursor.gain += self.weights[monitor as usize],
            _ => cursor.hope += self.hope((monitor, phase)),
        }
        cursor.awake.push((monitor, phase));
    }
}
