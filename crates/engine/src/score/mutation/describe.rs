//! A mutant in words.

use sneakpath_model::{ActionId, Guard, Model, Patch, Slip, Statement, VariableId};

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
            Patch::Slip { action, columns, slip } => slipped_action(model, *action, columns, *slip),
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
                format!("{} starts at {}", model[*variable].name, model[*variable].ty.show(value))
            }
        }
    }
}

fn slipped_action(model: &Model, action: ActionId, columns: &[VariableId], slip: Slip) -> String {
    let name = |column: usize| format!("`{}`", model[columns[column]].name);
    let all = (0..columns.len()).map(name).collect::<Vec<_>>().join(" and ");
    let key = slip.key().zip(model.input_of(action));
    let key = key.map(|(key, input)| &model[input].parameters[key.parameter].name);
    let key = key.map_or_else(String::new, |name| format!("`{name}`"));
    let mistake = match slip {
        Slip::Mirrored => format!("works from the other end of {all}"),
        Slip::OverlooksFirst => format!("overlooks the first of {all}"),
        Slip::OverlooksLast => format!("overlooks the last of {all}"),
        Slip::OverlooksRepeats => format!("overlooks the repeats in {all}"),
        Slip::Reverses => format!("also reverses {all}"),
        Slip::Sorts => format!("also sorts {all}"),
        Slip::MovesFirstToEnd => format!("also moves the first of {all} to the end"),
        Slip::MovesLastToFront => format!("also moves the last of {all} to the front"),
        Slip::SwapsLastTwo => format!("also swaps the last two of {all}"),
        Slip::SwapsTies(column) => format!("also swaps in {all} what ties in {}", name(column)),
        Slip::DropsFirst => format!("also drops the first of {all}"),
        Slip::DropsLast => format!("also drops the last of {all}"),
        Slip::DropsRepeats => format!("also drops the repeats in {all}"),
        Slip::MovesToEnd(_) => format!("also moves {key} to the end of {all}"),
        Slip::MovesToFront(_) => format!("also moves {key} to the front of {all}"),
        Slip::Drops(_) => format!("also drops every {key} from {all}"),
        Slip::ChangesNothing => format!("does not change {all}"),
        Slip::AddsTwice => format!("adds twice to {all}"),
        Slip::AddsNoRepeat => format!("adds no repeat to {all}"),
        Slip::KeepsPlace(_) => format!("leaves {key} in its old place in {all}"),
        Slip::KeepsValues(_) => format!("keeps the old entry for {key} in {all}"),
        Slip::KeepsBoth(_) => format!("keeps a second entry for {key} in {all}"),
        Slip::RemovesFirst => format!("removes from the front of {all}"),
        Slip::RemovesLast => format!("removes from the end of {all}"),
        Slip::RemovesFirstOccurrence => format!("removes the first occurrence from {all}"),
        Slip::RemovesLastOccurrence => format!("removes the last occurrence from {all}"),
        Slip::RemovesEveryOccurrence => format!("removes every occurrence from {all}"),
        Slip::FillsGapWithLast => format!("fills the gap in {all} with the last"),
    };
    format!("{} {mistake}", model.show_owner(model[action].owner))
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
