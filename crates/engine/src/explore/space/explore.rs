//! Exploration within a budget: breadth first, and then guided if that did not come to an end.

use std::collections::{BTreeSet, VecDeque};
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use indexmap::Equivalent;
use sneakpath_model::{
    Breadth, Derived, ENUMERATED_VALUES, Effects, Fault, Halt, InputId, LeftOut, MAX_OUTCOMES,
    Machine, Model, Otherwise, Side, Stimulus, derive_stimuli_by_symmetry,
};

use super::label::Taken;
use super::{
    Edge, FastSet, FaultTrace, Label, LabelId, Node, PackedSet, Shortfall, StateSpace, UNEXPANDED,
    Visit, guide,
};
use crate::budget::Budget;
use crate::progress::Progress;

/// How many nodes are expanded between two reports of progress.
const REPORT_EVERY: usize = 4096;
/// How many successors are looked up together.
const BATCH: usize = 256;
/// A step with loops or chains of transitions counts once more for this many rounds of them.
const WORK_PER_STEP: usize = 4;
/// Tests get each key or value of a symmetric type that has no more, so that they have proofs.
const FEW_KEYS: usize = 16;

/// What an exploration is for, which decides how far it goes and what it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Errors and reachability. By default it goes much further, as long as a proof is in sight.
    /// Past the usual budget it keeps only the edges that findings need.
    Check,
    /// Generating and scoring tests, which also needs to know how each guard's clauses came out.
    Tests,
    /// The same, with a trace of each step. [`Criterion::purpose`](crate::Criterion::purpose)
    /// says when that is needed.
    Traces,
}

impl<'m> StateSpace<'m> {
    pub fn explore(
        model: &'m Model,
        purpose: Purpose,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Self {
        let mut explorer = Explorer::new(model, purpose, budget);
        explorer.add_other_starts();
        if purpose != Purpose::Check {
            // Online tests only find their way by this graph.
            explorer.effects.choices.breadth = Breadth::Glance;
        }
        progress.begin("exploring", None);
        let mut next = 0;
        while next < explorer.space.len() && explorer.has_budget() {
            let (first, before) = (next, explorer.space.extent());
            next = explorer.expand_batch(first);
            if purpose == Purpose::Check && first > Budget::default().configurations() {
                explorer.space.thin_out(first..next, before);
            }
            if next / REPORT_EVERY > first / REPORT_EVERY {
                progress.advance(REPORT_EVERY as u64);
            }
        }
        if next < explorer.space.len() {
            progress.begin("heading for guards", None);
            explorer.space.shortfall.out_of_budget = true;
            guide::pursue_aims(&mut explorer, budget.steps() / 2, budget.configurations() / 4);
            explorer.space.shorten_routes();
        }
        explorer.space
    }

    /// For a suite that many cheap steps will follow. A model that is too large for a brief look gets
    /// no more, unless that leaves a transition or a threshold unreached.
    pub fn explore_briefly(model: &'m Model, purpose: Purpose, progress: &dyn Progress) -> Self {
        let brief = Self::explore(model, purpose, Budget::BRIEF, progress);
        if brief.is_exhaustive() {
            Self { budget: Budget::default(), ..brief }
        } else if brief.is_cut_short() && brief.has_reached_all() {
            brief
        } else {
            Self::explore(model, purpose, Budget::default(), progress)
        }
    }

    /// Guided search finds nodes by long ways round, so their routes are worked out afresh.
    fn shorten_routes(&mut self) {
        let mut reached = FixedBitSet::with_capacity(self.len());
        let mut queue = VecDeque::from([Node::START]);
        reached.insert(Node::START.index());
        while let Some(parent) = queue.pop_front() {
            let Visit { depth, ref edges, .. } = self.visits[parent.index()];
            for Edge { target, .. } in
                self.edges.get(edges.start as usize..edges.end as usize).unwrap_or_default()
            {
                if !reached.put(target.index()) {
                    let visit = &mut self.visits[target.index()];
                    (visit.parent, visit.depth) = (parent, depth + 1);
                    queue.push_back(*target);
                }
            }
        }
    }
}

pub(super) struct Explorer<'m> {
    pub space: StateSpace<'m>,
    pub steps: usize,
    /// Where each guided search came closest to its aim, for later ones to start from.
    pub closest: Vec<Node>,
    purpose: Purpose,
    may_seek_proof: bool,
    /// Whether every configuration is sent the same stimuli.
    has_fixed_stimuli: bool,
    label_bytes: usize,
    /// For each input, the label of its latest edge, which the next one usually shares.
    latest_labels: Vec<Option<LabelId>>,
    effects: Effects,
    config: Vec<i64>,
    successor: Vec<i64>,
    inputs: Vec<InputId>,
    stimuli: Vec<Stimulus>,
}

impl<'m> Explorer<'m> {
    fn new(model: &'m Model, purpose: Purpose, budget: Budget) -> Self {
        let machine = Machine::new(model);
        let mut effects =
            if purpose == Purpose::Check { Effects::default() } else { Effects::detailed() };
        effects.traced = purpose == Purpose::Traces;
        let config = machine.start(&mut effects).expect("the checker has evaluated the start");
        let mut configs = PackedSet::new(model.slot_bounds());
        configs.stage(&config);
        configs.insert_staged(|_, _| {});
        let space = StateSpace {
            machine,
            budget,
            configs,
            visits: vec![Visit { parent: Node::START, depth: 0, edges: UNEXPANDED }],
            edges: Vec::new(),
            labels: FastSet::default(),
            incomplete: FixedBitSet::new(),
            is_traced: effects.traced,
            start_marks: effects.marks.clone(),
            faults: Vec::new(),
            shortfall: Shortfall::default(),
            spent_handles: BTreeSet::new(),
            at_handle_limit: FixedBitSet::new(),
            timeless: OnceLock::new(),
        };
        Self {
            space,
            purpose,
            may_seek_proof: purpose == Purpose::Check && model.is_finite(),
            has_fixed_stimuli: model.otherwise != Otherwise::Impossible
                && model.sendable().all(|input| model[input].parameters.is_empty()),
            steps: 0,
            closest: Vec::new(),
            label_bytes: 0,
            latest_labels: vec![None; model.inputs.len() + model.signals.len()],
            effects,
            successor: config.clone(),
            config,
            inputs: Vec::new(),
            stimuli: Vec::new(),
        }
    }

    /// A model that chooses as it starts has more, which no edge leads to.
    fn add_other_starts(&mut self) {
        let StateSpace { machine, configs, visits, start_marks, .. } = &mut self.space;
        while self.effects.choices.advance() {
            let start = machine.start(&mut self.effects).expect("the checker has tried each start");
            configs.stage(&start);
            configs.insert_staged(|_, is_new| {
                visits.extend(is_new.then_some(Visit {
                    parent: Node::START,
                    depth: 0,
                    edges: UNEXPANDED,
                }));
            });
            for mark in &self.effects.marks {
                if !start_marks.contains(mark) {
                    start_marks.push(*mark);
                }
            }
        }
    }

    fn budget(&self) -> Budget {
        let space = &self.space;
        let proof_in_sight =
            self.may_seek_proof && space.shortfall.is_none() && space.faults.is_empty();
        if proof_in_sight { space.budget.for_proof() } else { space.budget }
    }

    fn has_budget(&self) -> bool {
        let (space, budget) = (&self.space, self.budget());
        let bytes = space.configs.bytes()
            + size_of_val(space.visits.as_slice())
            + size_of_val(space.edges.as_slice())
            + self.label_bytes;
        space.len() <= budget.configurations()
            && self.steps < budget.steps()
            && bytes < budget.bytes()
    }

    fn derive_stimuli(&mut self, node: Node, allowance: usize) {
        if self.has_fixed_stimuli && !self.stimuli.is_empty() {
            return;
        }
        let side = Side { machine: &self.space.machine, config: &self.config };
        side.machine.inputs_at(side.config, &mut self.inputs);
        self.stimuli.clear();
        // Errors and reachability are the same under a symmetry, but what kills a mutant is not.
        let is_check = self.purpose == Purpose::Check;
        let limits = (allowance, if is_check { 0 } else { FEW_KEYS });
        for &input in &self.inputs {
            let derived = derive_stimuli_by_symmetry(side, input, limits, &mut self.stimuli);
            if derived == Derived::Sample || derived == Derived::AllBySymmetry && !is_check {
                self.space.shortfall.sampled.insert(input);
                self.space.incomplete.grow_and_insert(node.index());
            }
        }
    }

    /// Expands nodes in order from `next` on, and returns the first that is left. It stops where
    /// expanding them one by one could have run out of configurations or steps.
    fn expand_batch(&mut self, mut next: usize) -> usize {
        let (known, first_edge) = (self.space.len(), self.space.edges.len());
        let last = known.min(next + BATCH);
        let mut budget = self.budget();
        loop {
            // Past half the budget, depth is worth more than the breadth that enumerating buys.
            let allowance = if self.steps < budget.steps() / 2 { ENUMERATED_VALUES } else { 0 };
            self.take_steps(Node::new(next), allowance);
            next += 1;
            budget = self.budget();
            let staged = self.space.edges.len() - first_edge;
            let may_be_spent =
                known + staged > budget.configurations() || self.steps >= budget.steps();
            if next == last || staged >= BATCH || may_be_spent {
                self.find_targets(first_edge);
                return next;
            }
        }
    }

    pub fn expand(&mut self, node: Node, allowance: usize) {
        let first_edge = self.space.edges.len();
        self.take_steps(node, allowance);
        self.find_targets(first_edge);
    }

    fn take_steps(&mut self, node: Node, allowance: usize) {
        self.space.configs.unpack(node.index(), &mut self.config);
        self.derive_stimuli(node, allowance);
        self.steps += self.stimuli.len();
        let first_edge = self.space.edges.len() as u32;
        let stimuli = std::mem::take(&mut self.stimuli);
        for stimulus in &stimuli {
            self.take_step(node, stimulus);
            if self.effects.choices.advance() {
                self.take_other_outcomes(node, stimulus);
            }
        }
        self.stimuli = stimuli;
        self.space.visits[node.index()].edges = first_edge..self.space.edges.len() as u32;
    }

    #[inline]
    fn take_step(&mut self, node: Node, stimulus: &Stimulus) {
        self.successor.copy_from_slice(&self.config);
        match self.space.machine.step(&mut self.successor, stimulus, &mut self.effects) {
            _ if self.effects.overflowed => {
                self.space.shortfall.overflowed = true;
                self.space.incomplete.grow_and_insert(node.index());
            }
            Ok(()) => self.add_edge(node, stimulus),
            Err(Halt::Impossible) => {
                if let Some(handle) = self.effects.spent_handle {
                    self.space.spent_handles.insert(handle);
                    self.space.at_handle_limit.grow_and_insert(node.index());
                }
            }
            Err(Halt::Fault(fault)) => self.add_fault(node, stimulus, *fault),
        }
        self.steps += self.effects.work / WORK_PER_STEP;
    }

    /// Each outcome of a step is an edge.
    #[cold]
    fn take_other_outcomes(&mut self, node: Node, stimulus: &Stimulus) {
        let mut left_out = self.effects.choices.left_out;
        let has_ended = (1..MAX_OUTCOMES).any(|_| {
            self.steps += 1;
            self.take_step(node, stimulus);
            left_out = left_out.max(self.effects.choices.left_out);
            !self.effects.choices.advance()
        });
        if !has_ended || left_out != LeftOut::Nothing {
            self.effects.choices.abandon();
            self.space.shortfall.too_many_outcomes = true;
            self.space.incomplete.grow_and_insert(node.index());
        }
    }

    /// Looks up the successors along the newest edges together, which is faster than one by one.
    fn find_targets(&mut self, first_edge: usize) {
        let StateSpace { configs, visits, edges, .. } = &mut self.space;
        let mut next = first_edge;
        configs.insert_staged(|target, is_new| {
            let parent = std::mem::replace(&mut edges[next].target, Node::new(target));
            if is_new {
                let depth = visits[parent.index()].depth + 1;
                visits.push(Visit { parent, depth, edges: UNEXPANDED });
            }
            next += 1;
        });
    }

    /// The edge is a loop until [`Self::find_targets`] has run.
    #[inline]
    fn add_edge(&mut self, source: Node, stimulus: &Stimulus) {
        let space = &mut self.space;
        space.configs.stage(&self.successor);
        let taken = Taken { stimulus, effects: &self.effects };
        let latest = &mut self.latest_labels[stimulus.input.index()];
        let label =
            latest.filter(|&label| taken.equivalent(space.label(label))).unwrap_or_else(|| {
                let known = space.labels.get_index_of(&taken);
                let index = known.unwrap_or_else(|| {
                    self.label_bytes += size_of::<Label>()
                        + size_of_val(&taken.effects.marks[..])
                        + size_of_val(&taken.effects.observation[..]);
                    space.labels.insert_full(taken.into()).0
                });
                LabelId(index as u32)
            });
        *latest = Some(label);
        space.edges.push(Edge { target: source, label });
    }

    fn add_fault(&mut self, node: Node, stimulus: &Stimulus, fault: Fault) {
        self.space.incomplete.grow_and_insert(node.index());
        if self.space.faults.iter().all(|known| !known.fault.is_same_error(&fault)) {
            let mut trace = self.space.stimuli_to(node);
            trace.push(stimulus.clone());
            self.space.faults.push(FaultTrace { fault, trace, marks: self.effects.marks.clone() });
        }
    }
}
