//! Values that the implementation chooses, such as ids.
//!
//! A model can only tell handles apart, so any numbering behaves alike. They are numbered in the
//! order in which a test first sees them, with those not yet shown after them. So runs that differ
//! only in their ids are one run, and the engine can name an implementation's values in the same way.

use smallvec::SmallVec;

use super::Machine;
use super::fault::FaultKind;
use super::frame::Frame;
use crate::model::Model;
use crate::model::id::InputId;
use crate::source::Span;
use crate::types::{Handle, Type};

impl Model {
    /// How many handles of a type a test has seen. Those are the ones that it can send.
    pub fn handles_shown(&self, handle: &Handle, config: &[i64]) -> usize {
        config[self.program.layout.handles_shown(handle.index)] as usize
    }
}

impl Frame<'_> {
    pub fn make_handle(&mut self, handle: &Handle, span: Span) -> i64 {
        let slot = self.machine.model.program.layout.handles_made(handle.index);
        let made = self.config[slot];
        if made as usize >= handle.capacity && !self.is_mutant() && self.fault.is_none() {
            self.effects.spent_handle = Some(handle.index);
            self.raise(FaultKind::NoHandleLeft, span);
        }
        self.config[slot] += 1;
        made
    }
}

impl Machine<'_> {
    /// Whether a test has seen each handle among the arguments.
    pub(super) fn knows_handles(&self, input: InputId, frame: &Frame<'_>) -> bool {
        let mut knows_all = true;
        for parameter in &self.model[input].parameters {
            parameter.ty.scalars(parameter.items(frame.args), &mut |ty, slot| {
                if let Type::Handle(handle) = ty {
                    knows_all &= (slot as usize) < self.model.handles_shown(handle, frame.config);
                }
            });
        }
        knows_all
    }

    /// Gives the next numbers to the handles that this step shows for the first time.
    pub(super) fn number_shown_handles(&self, frame: &mut Frame<'_>) {
        let (model, layout) = (self.model, &self.model.program.layout);
        for handle in &model.handles {
            let (shown, made) =
                (layout.handles_shown(handle.index), layout.handles_made(handle.index));
            let first = frame.config[shown];
            let mut fresh = SmallVec::<[i64; 4]>::new();
            for seen in model.sightings(&frame.effects.observation).flat_map(|it| it.values) {
                let Some(items) = seen.items else { continue };
                seen.ty.scalars(items, &mut |ty, slot| {
                    if is_of(ty, handle) && slot >= first && !fresh.contains(&slot) {
                        fresh.push(slot);
                    }
                });
            }
            frame.config[shown] += fresh.len() as i64;
            frame.config[made] = frame.config[made].max(frame.config[shown]);
            if (first..).zip(&fresh).any(|(due, &slot)| slot != due) {
                self.renumber(
                    frame,
                    &mut |ty, slot| match fresh.iter().position(|&it| it == slot) {
                        _ if !is_of(ty, handle) || slot < first => slot,
                        Some(at) => first + at as i64,
                        None => slot + fresh.iter().filter(|&&it| it > slot).count() as i64,
                    },
                );
            }
        }
    }

    fn renumber(&self, frame: &mut Frame<'_>, number: &mut impl FnMut(&Type, i64) -> i64) {
        for variable in &self.model.variables {
            variable.ty.change_in_place(&mut frame.config[variable.slot..], number);
        }
        let (observation, mut at) = (frame.effects.observation.clone(), 0);
        for sighting in self.model.sightings(&observation) {
            at += 1;
            for seen in sighting.values {
                if seen.items.is_some() {
                    seen.ty.change_in_place(&mut frame.effects.observation[at..], number);
                }
                at += seen.ty.width();
            }
        }
    }
}

fn is_of(ty: &Type, handle: &Handle) -> bool {
    matches!(ty, Type::Handle(own) if own.index == handle.index)
}
