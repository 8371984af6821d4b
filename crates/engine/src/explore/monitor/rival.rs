//! A mutant that runs beside the model, and the one rule of what kills it: a visible difference.
//!
//! A mutant stands for real code, of which the model says nothing once it gets an input that is
//! impossible where it has strayed to, or meets an error such as an index that is not there: one
//! language throws, and another goes on. So the rest of that test says nothing of the mutant.

use std::sync::OnceLock;

use sneakpath_model::{Effects, Halt, Liveness, Machine, Mark, Model, Patch};

use super::Phase;
use crate::explore::space::{Edge, Node, Walker};

pub(crate) struct Rival<'m> {
    pub(super) cue: Mark,
    pub(super) machine: Machine<'m>,
    liveness: OnceLock<Box<Liveness>>,
    /// Whether a step that might show the mutant will do.
    is_hopeful: bool,
}

/// What a test sees of one step of a mutant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    Alike,
    /// The mutant gives a value that the model leaves open there, which may be the expected one.
    Open,
    Different,
}

impl Look {
    #[inline]
    fn of(model: &Model, expected: &[i64], actual: &[i64]) -> Self {
        if model.observations_agree(expected, actual) {
            Self::Alike
        } else if model.observations_may_agree(expected, actual) {
            Self::Open
        } else {
            Self::Different
        }
    }
}

impl<'m> Rival<'m> {
    pub fn new(model: &'m Model, patch: Patch) -> Self {
        Self {
            cue: patch.cue(model),
            machine: Machine::patched(model, patch),
            liveness: OnceLock::new(),
            is_hopeful: false,
        }
    }

    /// The model itself, to be put in a wrong configuration, where no range or contract stops it.
    pub fn misplaced(model: &'m Model) -> Self {
        Self::new(model, Patch::Initial { of: None, state: model.initial.targets[0] })
    }

    pub(super) fn patch(&self) -> &Patch {
        self.machine.patch().expect("a rival is a mutant")
    }

    pub(super) fn hopeful(&self) -> Self {
        Self { is_hopeful: true, ..Self::new(self.machine.model(), self.patch().clone()) }
    }

    pub(super) fn start(&self, walker: &mut Walker<'_>) -> Phase {
        let mut effects = Effects::default();
        match self.machine.start(&mut effects).map(|config| walker.node(&config)) {
            _ if effects.overflowed => overflowed(walker),
            Ok(Node::START) => Phase::Idle,
            Ok(node) => Phase::Astray(node),
            Err(_) => self.leaves_the_model(walker),
        }
    }

    /// Away from its patch the mutant is the model, whose explored edges spare the interpreter.
    #[inline]
    pub(super) fn advance(&self, walker: &mut Walker<'_>, at: Node, edge: Edge) -> Phase {
        let (space, expected) = (walker.space, walker.label(edge.label));
        let model = space.model();
        let like_model =
            space.edge(at, &expected.stimulus).map(|own| (own.target, space.label(own.label)));
        let (look, target) = match like_model.filter(|(_, label)| !label.marks.contains(&self.cue))
        {
            Some((target, label)) => {
                (Look::of(model, &expected.observation, &label.observation), Some(target))
            }
            None => match walker.step_rival(&self.machine, at, edge.label) {
                (_, effects, _) if effects.overflowed => return overflowed(walker),
                // The widget is not there.
                (Err(Halt::Impossible), ..) if model.is_page() => return Phase::Met,
                (Err(_), ..) => return self.leaves_the_model(walker),
                (Ok(()), effects, expected) => {
                    match Look::of(model, &expected.observation, &effects.observation) {
                        // What ignores its input returns nothing.
                        Look::Open if effects.dropped => return Phase::Met,
                        look => (look, None),
                    }
                }
            },
        };
        match look {
            Look::Alike => {}
            Look::Open if !self.is_hopeful => walker.unspecified = true,
            Look::Open | Look::Different => return Phase::Met,
        }
        let next = match target {
            Some(target) if target == edge.target || model.variables.is_empty() => target,
            Some(target) => {
                walker.place_rival(target);
                self.settle(walker, edge.target)
            }
            None => self.settle(walker, edge.target),
        };
        if next == edge.target { Phase::Idle } else { Phase::Astray(next) }
    }

    fn settle(&self, walker: &mut Walker<'_>, model_at: Node) -> Node {
        let analyse = || Box::new(Liveness::of(&self.machine));
        walker.settle_rival(model_at, || self.liveness.get_or_init(analyse).as_ref())
    }

    fn leaves_the_model(&self, walker: &mut Walker<'_>) -> Phase {
        walker.unspecified = true;
        if self.is_hopeful { Phase::Met } else { Phase::Lost }
    }
}

fn overflowed(walker: &mut Walker<'_>) -> Phase {
    walker.exact = false;
    Phase::Lost
}
