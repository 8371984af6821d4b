//! Mistakes of order, repeats and ends in a collection.
//!
//! Each is defined by the rows before and after an action, so it is the same mistake however the
//! model spells that action, and it moves parallel collections together.

use super::Machine;
use super::frame::Frame;
use super::rows::{Row, lacked_rows};
use crate::model::id::{ActionId, VariableId};

/// An argument that is looked for among the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// Its position among the parameters of the action's input.
    pub parameter: usize,
    pub column: usize,
}

/// A way in which an action mishandles a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// The action works on the reversed rows, and so at the other end.
    Mirrored,
    /// A query sees only some rows.
    OverlooksFirst,
    OverlooksLast,
    OverlooksRepeats,

    /// The action also does this, afterwards.
    Reverses,
    Sorts,
    MovesFirstToEnd,
    MovesLastToFront,
    SwapsLastTwo,
    /// Of the neighbours that are equal in this column.
    SwapsTies(usize),
    DropsFirst,
    DropsLast,
    DropsRepeats,
    MovesToEnd(Key),
    MovesToFront(Key),
    Drops(Key),

    /// The action makes its own change wrongly.
    ChangesNothing,
    AddsTwice,
    AddsNoRepeat,
    /// Where the key was there already: its row stays in its place, keeps its values, or stays
    /// beside the new one.
    KeepsPlace(Key),
    KeepsValues(Key),
    KeepsBoth(Key),
    /// It removes these rows in place of the right ones.
    RemovesFirst,
    RemovesLast,
    RemovesFirstOccurrence,
    RemovesLastOccurrence,
    RemovesEveryOccurrence,
    /// The last row takes the place of the removed one.
    FillsGapWithLast,
}

impl Slip {
    /// The argument that it looks for among the rows, if it needs one.
    pub fn key(self) -> Option<Key> {
        use Slip::{Drops, KeepsBoth, KeepsPlace, KeepsValues, MovesToEnd, MovesToFront};
        match self {
            MovesToEnd(key) | MovesToFront(key) | Drops(key) => Some(key),
            KeepsPlace(key) | KeepsValues(key) | KeepsBoth(key) => Some(key),
            _ => None,
        }
    }

    /// The rows that the action is run on, if they are not the true ones.
    fn view(self, rows: &[Row]) -> Option<Vec<Row>> {
        let alteration = match self {
            Self::Mirrored => Self::Reverses,
            Self::OverlooksFirst => Self::DropsFirst,
            Self::OverlooksLast => Self::DropsLast,
            Self::OverlooksRepeats => Self::DropsRepeats,
            _ => return None,
        };
        alteration.outcome(rows, rows.to_vec(), &|_| false)
    }

    /// The rows in the end, given those that the action left. Nothing where the slip has no chance.
    fn outcome(
        self,
        before: &[Row],
        mut rows: Vec<Row>,
        has_key: &dyn Fn(&Row) -> bool,
    ) -> Option<Vec<Row>> {
        let place = |rows: &[Row]| rows.iter().position(has_key);
        let last = rows.len().checked_sub(1);
        match self {
            Self::Mirrored | Self::Reverses => rows.reverse(),
            Self::OverlooksFirst
            | Self::OverlooksLast
            | Self::OverlooksRepeats
            | Self::ChangesNothing => rows = before.to_vec(),
            Self::Sorts => rows.sort(),
            Self::MovesFirstToEnd => rows[..=last?].rotate_left(1),
            Self::MovesLastToFront => rows[..=last?].rotate_right(1),
            Self::SwapsLastTwo => rows.swap(last?.checked_sub(1)?, last?),
            Self::SwapsTies(column) => {
                rows.chunk_by_mut(|one, next| one[column] == next[column]).for_each(<[_]>::reverse);
            }
            Self::DropsFirst => rows = rows.get(1..)?.to_vec(),
            Self::DropsLast => rows.truncate(last?),
            Self::DropsRepeats => {
                let firsts = rows.iter().enumerate().filter(|&(at, row)| !rows[..at].contains(row));
                rows = firsts.map(|(_, row)| row.clone()).collect();
            }
            Self::MovesToEnd(_) => place(&rows).map(|at| rows[at..].rotate_left(1))?,
            Self::MovesToFront(_) => place(&rows).map(|at| rows[..=at].rotate_right(1))?,
            Self::Drops(_) => rows.retain(|row| !has_key(row)),
            Self::AddsTwice => {
                let added = *lacked_rows(&rows, before).last()?;
                rows.insert(added, rows[added].clone());
            }
            Self::AddsNoRepeat => {
                let added = *lacked_rows(&rows, before).last()?;
                rows = before.contains(&rows[added]).then(|| before.to_vec())?;
            }
            Self::KeepsPlace(_) => {
                let row = rows.remove(place(&rows)?);
                rows.insert(place(before)?.min(rows.len()), row);
            }
            Self::KeepsValues(_) => {
                let (old, new) = (place(before)?, place(&rows)?);
                rows[new] = before[old].clone();
            }
            Self::KeepsBoth(_) => {
                let old = place(before).filter(|_| place(&rows).is_some())?;
                rows.insert(old.min(rows.len()), before[old].clone());
            }
            Self::RemovesFirst
            | Self::RemovesLast
            | Self::RemovesFirstOccurrence
            | Self::RemovesLastOccurrence
            | Self::RemovesEveryOccurrence
            | Self::FillsGapWithLast => return self.wrong_removal(before, &rows),
        }
        Some(rows)
    }

    /// What the action added stays where it put it.
    fn wrong_removal(self, before: &[Row], after: &[Row]) -> Option<Vec<Row>> {
        let removed = lacked_rows(before, after);
        let (gone, mut rows) = (&before[*removed.first()?], before.to_vec());
        let mut occurrences = (0..before.len()).filter(|&at| before[at] == *gone);
        match self {
            Self::RemovesFirst => rows = rows.split_off(removed.len()),
            Self::RemovesLast => rows.truncate(before.len() - removed.len()),
            _ if removed.len() > 1 => return None,
            Self::RemovesFirstOccurrence => _ = rows.remove(occurrences.next()?),
            Self::RemovesLastOccurrence => _ = rows.remove(occurrences.next_back()?),
            Self::RemovesEveryOccurrence => rows.retain(|row| row != gone),
            _ => _ = rows.swap_remove(occurrences.next()?),
        }
        for added in lacked_rows(after, before) {
            rows.insert(added.min(rows.len()), after[added].clone());
        }
        Some(rows)
    }
}

impl Machine<'_> {
    pub(super) fn run_with_slip(
        &self,
        action: ActionId,
        columns: &[VariableId],
        slip: Slip,
        frame: &mut Frame<'_>,
    ) {
        let model = self.model;
        let Some(before) = model.rows(columns, frame.config) else {
            return self.run_unmarked(action, frame);
        };
        if let Some(view) = slip.view(&before) {
            model.set_rows(columns, &view, frame.config);
        }
        self.run_unmarked(action, frame);
        let key = slip.key().zip(model.input_of(action)).map(|(key, input)| {
            (key.column, frame.args[model[input].parameters[key.parameter].slot])
        });
        let has_key = |row: &Row| key.is_some_and(|(column, value)| row[column] == value);
        let after = model.rows(columns, frame.config).filter(|_| frame.is_sound());
        if let Some(rows) = after.and_then(|after| slip.outcome(&before, after, &has_key)) {
            frame.effects.overflowed |= !model.set_rows(columns, &rows, frame.config);
        }
    }
}
