//! A Mealy machine as a table.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Trace;

/// The number of a text in some [`Outputs`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Output(u32);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Outputs(IndexSet<String, FxBuildHasher>);

impl Outputs {
    pub fn intern(&mut self, text: &str) -> Output {
        let known = self.0.get_index_of(text);
        Output(known.unwrap_or_else(|| self.0.insert_full(text.to_owned()).0) as u32)
    }

    pub fn text(&self, output: Output) -> &str {
        &self.0[output.0 as usize]
    }
}

/// A deterministic machine with a transition for each state and input. State 0 is the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    inputs: usize,
    /// Row after row.
    transitions: Vec<(usize, Output)>,
    outputs: Outputs,
}

impl Machine {
    /// A row has a state's target and output for each input. There is no machine if the table is
    /// empty or ragged, or if a target has no row.
    pub fn from_rows(rows: &[Vec<(usize, String)>]) -> Option<Self> {
        let inputs = rows.first()?.len();
        let is_whole = inputs > 0
            && rows.iter().all(|row| row.len() == inputs)
            && rows.iter().flatten().all(|(target, _)| *target < rows.len());
        let cells = rows.iter().flatten().map(|(target, text)| (*target, text.as_str()));
        is_whole.then(|| Self::from_cells(inputs, cells))
    }

    fn from_cells<'a>(inputs: usize, cells: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut outputs = Outputs::default();
        let transitions = cells.map(|(target, text)| (target, outputs.intern(text))).collect();
        Self { inputs, transitions, outputs }
    }

    pub(super) fn new(inputs: usize, transitions: Vec<(usize, Output)>, outputs: Outputs) -> Self {
        Self { inputs, transitions, outputs }
    }

    pub fn states(&self) -> usize {
        self.transitions.len() / self.inputs
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn target(&self, state: usize, input: usize) -> usize {
        self.transition(state, input).0
    }

    pub fn output(&self, state: usize, input: usize) -> &str {
        self.outputs.text(self.transition(state, input).1)
    }

    /// What it answers to these inputs, from the start.
    pub fn trace(&self, inputs: &[usize]) -> Trace {
        Trace {
            inputs: inputs.to_vec(),
            outputs: self.answers(inputs).map(str::to_owned).collect(),
        }
    }

    pub(super) fn transition(&self, state: usize, input: usize) -> (usize, Output) {
        self.transitions[state * self.inputs + input]
    }

    pub(super) fn after(&self, state: usize, word: &[usize]) -> usize {
        word.iter().fold(state, |state, &input| self.target(state, input))
    }

    pub(super) fn answers(&self, word: &[usize]) -> impl Iterator<Item = &str> {
        word.iter().scan(0, |state, &input| {
            let output = self.output(*state, input);
            *state = self.target(*state, input);
            Some(output)
        })
    }

    pub(super) fn agrees_with(&self, trace: &Trace) -> bool {
        self.answers(&trace.inputs).eq(&trace.outputs)
    }

    /// The same machine, with the numbers that these outputs have.
    pub(super) fn numbered_as(&self, mut outputs: Outputs) -> Self {
        let renumber = |&(target, it): &_| (target, outputs.intern(self.outputs.text(it)));
        let transitions = self.transitions.iter().map(renumber).collect();
        Self { inputs: self.inputs, transitions, outputs }
    }

    /// Its reachable part, numbered breadth first.
    pub(super) fn canonical(&self) -> Self {
        let mut order = IndexSet::<usize, FxBuildHasher>::from_iter([0]);
        let mut cells = Vec::new();
        while let Some(&state) = order.get_index(cells.len() / self.inputs) {
            for input in 0..self.inputs {
                let (number, _) = order.insert_full(self.target(state, input));
                cells.push((number, self.output(state, input)));
            }
        }
        Self::from_cells(self.inputs, cells.into_iter())
    }
}
