//! A mutant in words.

use sneakpath_model::{ActionId, Guard, Model, Patch, Statement};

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
                let to =
                    target.map_or_else(String::new, |target| format!(" -> {}", model[target].name));
                let (from, input) = (&model[*state].name, &model[*input].name);
                let (guard, action) = (model.show_guard(guard), model.show_statements(statements));
                format!("{from}{to} : {input}{guard}{slash}{action} is added")
            }
            Patch::Initial { of: None, state } => {
                format!("the start state is {}", model[*state].name)
            }
            Patch::Initial { of: Some(of), state } => {
                format!("{} starts in {}", model[*of].name, model[*state].name)
            }
            Patch::Start { variable, value } => {
                format!(
                    "{} starts at {}",
                    model[*variable].name,
                    model[*variable].ty.show(&[*value])
                )
            }
        }
    }
}

/// Shows only the statements that differ.
fn changed_action<'a>(model: &'a Model, action: ActionId, new: &'a [Statement]) -> String {
    let (old, new) = difference(&model[action].statements, new);
    let owner = model.show_owner(model[action].owner);
    if let ([old], [new]) = (old, new)
        && !old.blocks.is_empty()
        && let Some((old, new)) = old.exprs.iter().zip(&new.exprs).find(|(old, new)| old != new)
    {
        return format!("{owner} has `{}` for `{}`", model.show_expr(new), model.show_expr(old));
    }
    match (model.show_statements(old), model.show_statements(new)) {
        (old, new) if new.is_empty() => format!("{owner} omits `{old}`"),
        (old, new) if old.is_empty() => format!("{owner} also does `{new}`"),
        (old, new) => format!("{owner} does `{new}` for `{old}`"),
    }
}

/// The innermost runs of statements that hold the whole change.
fn difference<'a>(
    mut old: &'a [Statement],
    mut new: &'a [Statement],
) -> (&'a [Statement], &'a [Statement]) {
    while !old.is_empty() && old.first() == new.first() {
        (old, new) = (&old[1..], &new[1..]);
    }
    while !old.is_empty() && old.last() == new.last() {
        (old, new) = (&old[..old.len() - 1], &new[..new.len() - 1]);
    }
    let inner = match (old, new) {
        ([old], [new]) => old.blocks.iter().zip(&new.blocks).find(|(old, new)| old != new),
        _ => None,
    };
    inner.map_or((old, new), |(old, new)| difference(old, new))
}
