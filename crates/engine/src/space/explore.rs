//! Breadth-first exploration, within a budget.

use fixedbitset::FixedBitSet;
use indexmap::Equivalent;
use sneakpath_model::{
    ENUMERATED_VALUES, Effects, Fault, Halt, InputId, Machine, Model, Side, Stimulus,
    derive_stimuli,
};

use super::label::Taken;
use super::{
    Edge, FastSet, FaultTrace, Label, LabelId, Node, PackedSet, Shortfall, StateSpace, UNEXPANDED,
    Visit,
};
use crate::budget::Budget;
use crate::progress::Progress;

/// How many nodes are expanded between two reports of progress.
const REPORT_EVERY: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Errors and reachability. By default it goes much further, as long as a proof is in sight.
    Check,
    /// Generating and scoring tests, which also needs to know how each guard's clauses came out.
    Tests,
}

impl<'m> StateSpace<'m> {
    pub fn explore(
        model: &'m Model,
        purpose: Purpose,
        budget: Budget,
        progress: &dyn Progress,
    ) -> Self {
        let mut explorer = Explorer::new(model, purpose, budget);
        progress.begin("exploring", None);
        let mut next = 0;
        while next < explorer.space.len() && explorer.has_budget() {
            explorer.expand(Node::new(next));
            next += 1;
            if next % REPORT_EVERY == 0 {
                progress.advance(REPORT_EVERY as u64);
            }
        }
        explorer.space.shortfall.out_of_budget = next < explorer.space.len();
        explorer.space
    }
}

struct Explorer<'m> {
    space: StateSpace<'m>,
    may_seek_proof: bool,
    steps: usize,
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
        let mut effects = Effects { detailed: purpose == Purpose::Tests, ..Effects::default() };
        let config = machine.start(&mut effects).expect("the checker has evaluated the start");
        let mut configs = PackedSet::new(&model.slot_bounds());
        configs.insert(&config);
        let space = StateSpace {
            machine,
            budget,
            configs,
            visits: vec![Visit { parent: Node::START, depth: 0, edges: UNEXPANDED }],
            edges: Vec::new(),
            labels: FastSet::default(),
            incomplete: FixedBitSet::new(),
            start_marks: effects.marks.clone(),
            faults: Vec::new(),
            shortfall: Shortfall::default(),
        };
        Self {
            space,
            may_seek_proof: purpose == Purpose::Check && model.is_finite(),
            steps: 0,
            latest_labels: vec![None; model.inputs.len()],
            effects,
            successor: config.clone(),
            config,
            inputs: Vec::new(),
            stimuli: Vec::new(),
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
            + space.labels.len() * 2 * size_of::<Label>();
        space.len() <= budget.configurations()
            && self.steps < budget.steps()
            && bytes < budget.bytes()
    }

    fn derive_stimuli(&mut self, node: Node) {
        // Past half the budget, depth is worth more than the breadth that enumerating buys.
        let allowance = if self.steps < self.budget().steps() / 2 { ENUMERATED_VALUES } else { 0 };
        let side = Side { machine: &self.space.machine, config: &self.config };
        side.machine.inputs_at(side.config, &mut self.inputs);
        self.stimuli.clear();
        for &input in &self.inputs {
            if !derive_stimuli(&[side], input, allowance, &mut self.stimuli) {
                self.space.shortfall.sampled.get_or_insert(input);
                self.space.incomplete.grow_and_insert(node.index());
            }
        }
    }

    fn expand(&mut self, node: Node) {
        self.space.configs.unpack(node.index(), &mut self.config);
        self.derive_stimuli(node);
        self.steps += self.stimuli.len();
        let first_edge = self.space.edges.len() as u32;
        let stimuli = std::mem::take(&mut self.stimuli);
        for stimulus in &stimuli {
            self.successor.copy_from_slice(&self.config);
            match self.space.machine.step(&mut self.successor, stimulus, &mut self.effects) {
                _ if self.effects.overflowed => {
                    self.space.shortfall.overflowed = true;
                    self.space.incomplete.grow_and_insert(node.index());
                }
                Ok(()) => self.add_edge(node, stimulus),
                Err(Halt::Impossible) => {}
                Err(Halt::Fault(fault)) => self.add_fault(node, stimulus, *fault),
            }
        }
        self.stimuli = stimuli;
        self.space.visits[node.index()].edges = first_edge..self.space.edges.len() as u32;
    }

    #[inline]
    fn add_edge(&mut self, source: Node, stimulus: &Stimulus) {
        let space = &mut self.space;
        let (target, is_new) = space.configs.insert(&self.successor);
        if is_new {
            space.visits.push(Visit {
                parent: source,
                depth: space.depth(source) + 1,
                edges: UNEXPANDED,
            });
        }
        let taken = Taken { stimulus, effects: &self.effects };
        let latest = &mut self.latest_labels[stimulus.input.index()];
        let label =
            latest.filter(|&label| taken.equivalent(space.label(label))).unwrap_or_else(|| {
                let known = space.labels.get_index_of(&taken);
                LabelId(known.unwrap_or_else(|| space.labels.insert_full(taken.into()).0) as u32)
            });
        *latest = Some(label);
        space.edges.push(Edge { target: Node::new(target), label });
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
