//! What a transition reads of `_event`: its name is known, and its data are the input's arguments.

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{Draft, Event, ExprKind, Name, Transition, Trigger};

use super::events::name_of;
use crate::script;
use crate::script::Slot;
use crate::syntax::text::excerpt;

/// Parts of expressions, over all copies of transitions.
const MAX_COPIED: usize = 1_000_000;

const SYSTEM_VARIABLES: [&str; 5] = ["_event", "_sessionid", "_name", "_ioprocessors", "_x"];

fn is_system(name: &str) -> bool {
    name.split('.').next().is_some_and(|first| SYSTEM_VARIABLES.contains(&first))
}

/// Gives a transition that reads `_event` a copy for each of its events.
fn split_by_event(draft: &mut Draft) -> Result<(), Diagnostic> {
    let mut copied = 0;
    for mut transition in std::mem::take(&mut draft.transitions) {
        let (mut parts, mut reads_event) = (transition.action.len(), false);
        script::each_part_of(&mut transition, &mut |part| {
            parts += 1;
            reads_event |= matches!(&part.kind, ExprKind::Name(name) if is_system(name));
        });
        let events = match &mut transition.trigger {
            Trigger::On(events) if reads_event => std::mem::take(events),
            _ => {
                draft.transitions.push(transition);
                continue;
            }
        };
        copied += events.len() * (parts + transition.targets.len());
        if copied > MAX_COPIED {
            let message = "too much code reads `_event` on too many events";
            return Err(Diagnostic::error(transition.span, message));
        }
        let copy = |event| Transition { trigger: Trigger::On(vec![event]), ..transition.clone() };
        draft.transitions.extend(events.into_iter().map(copy));
    }
    Ok(())
}

pub(super) fn bind(draft: &mut Draft) -> Result<(), Diagnostic> {
    split_by_event(draft)?;
    let mut taken = FxHashSet::default();
    script::visit(draft, &mut |slot, _| {
        if let Slot::Assign { target, .. } = slot {
            taken.insert(target.text.clone());
        }
    });
    let inputs = draft.inputs.iter_mut().map(|input| (input.name.text.clone(), input));
    let mut inputs: FxHashMap<_, _> = inputs.collect();
    let mut declared = FxHashSet::default();
    for transition in &mut draft.transitions {
        let Trigger::On(events) = &transition.trigger else { continue };
        let [event] = events.as_slice() else { continue };
        let event_name = name_of(event);
        let mut input = inputs.get_mut(&event_name).filter(|_| matches!(event, Event::Named(_)));
        script::each_part_of(transition, &mut |part| {
            let ExprKind::Name(name) = &mut part.kind else { return };
            if name == "_event.name" {
                part.kind = ExprKind::Text(event_name.clone());
            } else if let (Some(input), Some(mut field)) = (&mut input, field(name)) {
                while taken.contains(&field) {
                    field.insert_str(0, "new_");
                }
                if declared.insert((event_name.clone(), field.clone())) {
                    input.parameters.push(script::untyped_parameter(Name::new(&field, part.span)));
                }
                *name = field;
            }
        });
    }
    Ok(())
}

fn field(name: &str) -> Option<String> {
    match name.strip_prefix("_event.data")? {
        "" => Some("data".to_owned()),
        path => Some(path.strip_prefix('.')?.replace('.', "_")),
    }
}

/// An error for each system variable that is still read.
pub(super) fn unbound(draft: &mut Draft) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    script::visit(draft, &mut |slot, _| {
        slot.each_part(&mut |part| match &part.kind {
            ExprKind::Name(name) if is_system(name) => {
                let message =
                    format!("`{}` cannot be carried over into a model here", excerpt(name));
                let note = "a transition on an input can read `_event.name` and `_event.data`";
                errors.push(Diagnostic::error(part.span, message).note(note));
            }
            _ => {}
        });
    });
    errors
}
