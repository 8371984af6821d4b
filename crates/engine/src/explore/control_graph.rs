//! The graph that pairs and paths run over: the states and transitions as written, or in a
//! statechart the sets of active states and the rounds of transitions that were seen between them.

use smallvec::SmallVec;
use sneakpath_model::{Mark, Model, StateId, States, TransitionId};

use super::space::{FastSet, LabelId, StateSpace};

/// Stands for an arc that the exploration never came across.
const FOREIGN: u32 = u32::MAX;

/// An edge of the graph. In a flat model it has the number of its one transition.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Hop {
    pub from: u32,
    pub fired: SmallVec<[TransitionId; 2]>,
    pub to: u32,
}

pub(crate) type Symbols = SmallVec<[u32; 4]>;

pub(crate) struct Control {
    is_flat: bool,
    /// The active atomic states.
    pub vertices: FastSet<States>,
    pub hops: FastSet<Hop>,
    /// Where a reset leads, before any transition that needs no input.
    pub root: u32,
    /// For each vertex, the hops that leave it and those that lead to it.
    pub leaving: Vec<Vec<u32>>,
    pub arriving: Vec<Vec<u32>>,
    by_label: Vec<Symbols>,
}

/// The states before a round of transitions, those transitions, and the states after.
type Round = (States, SmallVec<[TransitionId; 2]>, States);

fn rounds(marks: &[Mark]) -> Vec<Round> {
    let mut rounds: Vec<Round> = Vec::new();
    for &mark in marks {
        if matches!(mark, Mark::Before(_)) && rounds.last().is_none_or(|last| !last.1.is_empty()) {
            rounds.push(Round::default());
        }
        match (mark, rounds.last_mut()) {
            (Mark::Before(state), Some((before, ..))) => before.push(state),
            (Mark::Fired(transition), Some((_, fired, _))) => fired.push(transition),
            (Mark::After(state), Some((.., after))) => after.push(state),
            _ => {}
        }
    }
    rounds
}

impl Control {
    pub fn of(space: &StateSpace<'_>) -> Self {
        let model = space.model();
        let mut control = Self {
            is_flat: model.is_flat(),
            vertices: FastSet::default(),
            hops: FastSet::default(),
            root: 0,
            leaving: Vec::new(),
            arriving: Vec::new(),
            by_label: Vec::new(),
        };
        if model.is_flat() {
            control.add_written(model);
        } else {
            control.add_seen(space);
        }
        control.leaving.resize(control.vertices.len(), Vec::new());
        control.arriving.resize(control.vertices.len(), Vec::new());
        for (id, hop) in (0..).zip(&control.hops) {
            control.leaving[hop.from as usize].push(id);
            control.arriving[hop.to as usize].push(id);
        }
        control.by_label = space.labels().map(|label| control.read(&label.marks)).collect();
        control
    }

    fn add_written(&mut self, model: &Model) {
        let alone = |state: StateId| States::from_slice(&[state]);
        self.vertices.extend(model.state_ids().map(alone));
        self.root = model.initial.targets[0].index() as u32;
        for id in model.transition_ids() {
            let (source, target) = (model[id].source, model[id].targets.first());
            self.add((
                alone(source),
                [id].into_iter().collect(),
                alone(*target.unwrap_or(&source)),
            ));
        }
    }

    fn add_seen(&mut self, space: &StateSpace<'_>) {
        let entry = space.start_marks().iter().take_while(|mark| !matches!(mark, Mark::Before(_)));
        let first = entry.filter_map(|mark| match mark {
            Mark::After(state) => Some(*state),
            _ => None,
        });
        self.vertices.insert(first.collect());
        let mut seen: FastSet<_> = space.all_marks().flat_map(rounds).collect();
        // As written, and not as the exploration happened to meet them.
        seen.sort_by(|a, b| (&a.1, &a.0, &a.2).cmp(&(&b.1, &b.0, &b.2)));
        seen.into_iter().for_each(|round| self.add(round));
    }

    fn add(&mut self, (before, fired, after): Round) {
        let [from, to] = [before, after].map(|states| self.vertices.insert_full(states).0 as u32);
        self.hops.insert(Hop { from, fired, to });
    }

    #[inline]
    pub fn hop(&self, id: u32) -> &Hop {
        &self.hops[id as usize]
    }

    /// The hops of an explored label.
    #[inline]
    pub fn known(&self, label: LabelId) -> Option<&[u32]> {
        self.by_label.get(label.index()).map(Symbols::as_slice)
    }

    /// The hops of a step or a reset, in order.
    pub fn read(&self, marks: &[Mark]) -> Symbols {
        if self.is_flat {
            let fired = marks.iter().filter_map(|mark| match mark {
                Mark::Fired(transition) => Some(transition.index() as u32),
                _ => None,
            });
            return fired.collect();
        }
        let find = |(before, fired, after): Round| {
            let vertex = |states| Some(self.vertices.get_index_of(states)? as u32);
            self.hops.get_index_of(&Hop { from: vertex(&before)?, fired, to: vertex(&after)? })
        };
        rounds(marks).into_iter().map(|round| find(round).map_or(FOREIGN, |id| id as u32)).collect()
    }

    /// `Idle -card-> Pin -enter [else]-> Idle`
    pub fn show_path(&self, model: &Model, path: &[u32]) -> String {
        let vertex = |id: u32| show_states(model, &self.vertices[id as usize]);
        let transition = |&id: &TransitionId| {
            let triggers: Vec<_> = model[id].triggers.iter().map(|&it| &*model[it].name).collect();
            format!("{}{}", triggers.join(", "), model.show_guard(&model[id].guard))
        };
        path.iter().fold(vertex(self.hop(path[0]).from), |text, &id| {
            let fired: Vec<_> = self.hop(id).fired.iter().map(transition).collect();
            format!("{text} -{}-> {}", fired.join(" & ").trim(), vertex(self.hop(id).to))
        })
    }
}

/// `Idle`, or `{Playing, Lit}`
pub(crate) fn show_states(model: &Model, states: &[StateId]) -> String {
    let names: Vec<_> = states.iter().map(|&state| model[state].name.as_str()).collect();
    if let [only] = names[..] { only.to_owned() } else { format!("{{{}}}", names.join(", ")) }
}
