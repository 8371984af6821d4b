//! What changes. The operators are written once, over what each language's dialect tells them.
//!
//! They follow Major (Just), MuJava (Ma, Offutt and Kwon) and Proteum (Delamaro and Maldonado).

mod calls;
mod classes;
mod draft;
mod expressions;
mod lean;
mod patterns;
mod skipping;
mod statements;
mod values;

use std::cmp::Reverse;

use indexmap::IndexMap;

use self::draft::Drafts;
use self::skipping::Skips;
use crate::change::Change;
use crate::dialect::Outline;
use crate::placer::{SourceError, SourceFile};
use crate::selection::{Choice, Selection};

/// What becomes of a change. Of two operators that make the same one, the later fate holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// Its operator only serves `lean`, which does not pick it.
    Unwanted,
    Made,
    /// By a marker or a pattern.
    Skipped,
}

/// In the order of the files and their text. Operators that make the same change give it once.
pub(crate) fn changes(
    files: &[SourceFile],
    Selection { choices, skipped_calls }: &Selection,
) -> Result<Vec<(Change, Fate)>, SourceError> {
    let sources = files.iter().map(SourceFile::parse).collect::<Result<Vec<_>, _>>()?;
    let outlines = files.iter().zip(&sources).map(|(file, it)| Outline::of(file.dialect, it));
    let outlines: Vec<_> = outlines.collect();
    let classes = classes::Classes::of(&outlines);
    let operators = Vec::from_iter(
        choices
            .iter()
            .flat_map(|choice| match choice {
                Choice::Whole(operator) => std::slice::from_ref(operator),
                Choice::Lean => lean::OPERATORS,
            })
            .copied(),
    );
    let mut changes = Vec::new();
    for (file, outline) in outlines.iter().enumerate() {
        let mut drafts = Drafts::new(outline, file, &files[file].text, &operators);
        drafts.change_all(&classes);
        let picks = choices.contains(&Choice::Lean).then(|| lean::picks(&drafts, &files[file]));
        let skips = Skips::of(outline, &files[file].text, skipped_calls);
        for (place, (node, mut change)) in drafts.changes.into_iter().enumerate() {
            // A proof needs every use of a variable to be seen.
            change.equivalence.take_if(|_| sources[file].has_unread());
            let is_wanted = choices.contains(&Choice::Whole(change.operator))
                || picks.as_ref().is_some_and(|picks| picks.contains(&place));
            let fate = match is_wanted {
                false => Fate::Unwanted,
                true if skips.cover(node, &change) => Fate::Skipped,
                true => Fate::Made,
            };
            changes.push((change, fate));
        }
    }
    changes.sort_by_key(|(Change { file, range, operator, .. }, _)| {
        (*file, range.start, Reverse(range.end), *operator as usize)
    });
    let mut distinct = IndexMap::new();
    for (change, fate) in changes {
        let key = (change.file, change.range.clone(), change.replacement.clone());
        let (_, known) = distinct.entry(key).or_insert((change, fate));
        *known = fate.max(*known);
    }
    Ok(distinct.into_values().collect())
}

impl<'a> Drafts<'a> {
    fn change_all(&mut self, classes: &classes::Classes<'a>) {
        let (outline, constants) = (self.outline, values::constants(self.outline));
        for &node in outline.nodes.iter().filter(|node| !node.has_error()) {
            self.delete_decorator(node);
            if !outline.is_inert(node) {
                self.change_expression(node);
                self.change_value(node, &constants);
                self.change_statement(node);
                self.change_member(node, classes);
                self.change_call(node);
                self.change_pattern(node);
            }
        }
    }
}
