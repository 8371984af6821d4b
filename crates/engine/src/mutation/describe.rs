//! A mutant in words.

use sneakpath_model::{ActionId, Guard, Model, Owner, Patch, Statement};

use super::Mutant;

impl Mutant {
    pub fn describe(&self, model: &Model) -> String {
        match &self.patch {
            Patch::Target { transition, target } => {
                format!("{} leads to {}", model.show_transition(*transition), model[*target].name)
            }
            Patch::Guard { transition, guard: Guard::Always } => {
                format!("{} loses its guard", model.show_transition(*transition))
            }
            Patch::Guard { transition, guard } => {
                format!(
                    "{} has the guard{}",
                    model.show_transition(*transition),
                    model.show_guard(guard)
                )
            }
            Patch::Action { action, statements } => changed_action(model, *action, statements),
            Patch::Remove(transition) => {
                format!("{} is missing", model.show_transition(*transition))
            }
            Patch::Sneak { state, input, guard, action, target } => {
                let statements = action.map_or(&[][..], |action| &model[action].statements);
                let slash = if statements.is_empty() { "" } else { " / " };
                let (from, to, input) =
                    (&model[*state].name, &model[*target].name, &model[*input].name);
                let (guard, action) = (model.show_guard(guard), model.show_statements(statements));
                format!("{from} -> {to} : {input}{guard}{slash}{action} is added")
            }
            Patch::Initial(state) => format!("the start state is {}", model[*state].name),
            Patch::Start { variable, value } => {
                format!(
                    "{} starts at {}",
                    model[*variable].name,
                    model[*variable].ty.decode(*value)
                )
            }
        }
    }
}

/// Shows only the statements that differ.
fn changed_action(model: &Model, action: ActionId, mut new: &[Statement]) -> String {
    let mut old = model[action].statements.as_slice();
    while !old.is_empty() && old.first() == new.first() {
        (old, new) = (&old[1..], &new[1..]);
    }
    while !old.is_empty() && old.last() == new.last() {
        (old, new) = (&old[..old.len() - 1], &new[..new.len() - 1]);
    }
    let owner = match model[action].owner {
        Owner::Transition(transition) => model.show_transition(transition),
        Owner::Otherwise => "otherwise".to_owned(),
    };
    match (model.show_statements(old), model.show_statements(new)) {
        (old, new) if new.is_empty() => format!("{owner} omits `{old}`"),
        (old, new) if old.is_empty() => format!("{owner} also does `{new}`"),
        (old, new) => format!("{owner} does `{new}` for `{old}`"),
    }
}
