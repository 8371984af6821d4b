//! A plain Mealy machine as integer tables, with every written state, reachable or not.

use fixedbitset::FixedBitSet;
use sneakpath_model::{Args, Effects, Halt, Machine, Mark, Model, Stimulus, TransitionId, Type};

use crate::explore::space::FastSet;
use crate::mealy::complete::refine;

/// States times inputs. A move takes 12 bytes.
const MAX_MOVES: usize = 32_000_000;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Move {
    /// All that the step shows but the state.
    pub output: u32,
    pub to: u32,
    /// The written transition, unless `otherwise` answers.
    pub transition: u32,
}

impl Move {
    /// Its output is that of no other move.
    const IMPOSSIBLE: Self = Self { output: NONE, to: 0, transition: NONE };

    pub fn is_possible(self) -> bool {
        self.output != NONE
    }
}

pub(crate) struct Table {
    pub(super) start: u32,
    pub(super) inputs: usize,
    /// A column of states for each input, since many states take one input at a time.
    moves: Vec<Move>,
    /// What is seen of each state on arrival.
    pub(super) colours: Vec<u32>,
    /// States that look and behave alike share a class.
    classes: Vec<usize>,
    /// For each transition, its target, unless no test can take it.
    pub(super) targets: Vec<Option<u32>>,
    pub(super) is_partial: bool,
    is_page: bool,
}

impl Table {
    /// Nothing if the model has data, structure, faults, or values that only need to be close.
    pub fn of(model: &Model) -> Option<Self> {
        let (states, inputs) = (model.states.len(), model.inputs.len());
        let is_plain = model.is_flat()
            && model.slot_bounds().len() == 1
            && model.variables.is_empty()
            && model.inputs.iter().all(|input| input.parameters.is_empty());
        if !is_plain || states * inputs > MAX_MOVES {
            return None;
        }
        let start = Machine::new(model).start(&mut Effects::default()).ok()?[0] as u32;
        let moves = moves(model)?;
        let mut names = FastSet::default();
        let colours = model.states.iter().map(|state| {
            names.insert_full(model.observes_state().then(|| state.shown_name())).0 as u32
        });
        let mut table = Self {
            start,
            inputs,
            is_partial: !moves.iter().all(|each| each.is_possible()),
            is_page: model.is_page(),
            moves,
            colours: colours.collect(),
            classes: Vec::new(),
            targets: Vec::new(),
        };
        table.classes = table.minimise();
        table.targets = table.reachable_targets(model.transitions.len());
        Some(table)
    }

    /// Whether sending a transition to this state provably changes nothing.
    pub fn is_harmless(&self, transition: TransitionId, target: usize) -> bool {
        self.targets[transition.index()].is_none_or(|own| self.are_alike(own, target as u32))
    }

    /// Whether the model does not say what a mutant does that is sent this way. On a page it does:
    /// the widget is not there.
    pub(super) fn is_unspecified(&self, own: Move) -> bool {
        !own.is_possible() && !self.is_page
    }

    pub(super) fn are_alike(&self, one: u32, other: u32) -> bool {
        self.classes[one as usize] == self.classes[other as usize]
    }

    pub(super) fn states(&self) -> usize {
        self.colours.len()
    }

    pub(super) fn column(&self, input: usize) -> &[Move] {
        &self.moves[input * self.states()..][..self.states()]
    }

    pub(super) fn row(&self, state: u32) -> impl Iterator<Item = Move> {
        self.moves.iter().skip(state as usize).step_by(self.states()).copied()
    }

    fn minimise(&self) -> Vec<usize> {
        let states = 0..self.states() as u32;
        let mut looks = FastSet::default();
        let class = |state| {
            let outputs: Vec<_> = self.row(state).map(|each| each.output).collect();
            looks.insert_full((self.colours[state as usize], outputs)).0
        };
        let mut classes: Vec<_> = states.clone().map(class).collect();
        let moves = states.flat_map(|state| self.row(state));
        let successors: Vec<_> = moves.map(|each| each.is_possible().then_some(each.to)).collect();
        refine(&mut classes, &successors, self.inputs);
        classes
    }

    fn reachable_targets(&self, transitions: usize) -> Vec<Option<u32>> {
        let mut targets = vec![None; transitions];
        let mut reached = FixedBitSet::with_capacity(self.states());
        let mut pending = vec![self.start];
        reached.insert(self.start as usize);
        while let Some(state) = pending.pop() {
            for Move { to, transition, .. } in self.row(state).filter(|each| each.is_possible()) {
                if transition != NONE {
                    targets[transition as usize] = Some(to);
                }
                pending.extend((!reached.put(to as usize)).then_some(to));
            }
        }
        targets
    }
}

/// Asks the interpreter. The configuration of such a model is just its state.
fn moves(model: &Model) -> Option<Vec<Move>> {
    let (machine, mut effects) = (Machine::new(model), Effects::default());
    let mut outputs = FastSet::<Vec<i64>>::default();
    // The state comes last, as a header and a value.
    let state_slots = if model.observes_state() { 2 } else { 0 };
    let mut moves = Vec::new();
    for input in model.input_ids() {
        let stimulus = Stimulus { input, args: Args::new() };
        for state in model.state_ids() {
            let mut config = [state.index() as i64];
            moves.push(match machine.step(&mut config, &stimulus, &mut effects) {
                Ok(()) if !effects.overflowed => {
                    let output = &effects.observation[..effects.observation.len() - state_slots];
                    let output = outputs.insert_full(output.to_vec()).0 as u32;
                    let fired = effects.marks.iter().find_map(|mark| match mark {
                        Mark::Fired(transition) => Some(transition.index() as u32),
                        _ => None,
                    });
                    Move { output, to: config[0] as u32, transition: fired.unwrap_or(NONE) }
                }
                Err(Halt::Impossible) if !effects.overflowed => Move::IMPOSSIBLE,
                _ => return None,
            });
        }
    }
    let sightings = outputs.iter().flat_map(|output| model.sightings(output));
    let mut values = sightings.flat_map(|sighting| sighting.values);
    values.all(|seen| seen.items.is_some() && !matches!(seen.ty, Type::Real(_))).then_some(moves)
}
