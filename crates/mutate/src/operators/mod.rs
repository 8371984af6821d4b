//! What changes. The operators are written once, over what each language's dialect tells them.
//!
//! They follow Major (Just), MuJava (Ma, Offutt and Kwon) and Proteum (Delamaro and Maldonado).

mod classes;
mod draft;
mod expressions;
mod statements;
mod values;

use std::cmp::Reverse;
use std::collections::HashSet;

use self::draft::Drafts;
use crate::change::{Change, CodeOperator};
use crate::dialect::Outline;
use crate::placer::{SourceError, SourceFile};

/// In the order of the files and their text. Operators that make the same change give it once.
pub(crate) fn changes(
    files: &[SourceFile],
    operators: &[CodeOperator],
) -> Result<Vec<Change>, SourceError> {
    let sources = files.iter().map(SourceFile::parse).collect::<Result<Vec<_>, _>>()?;
    let outlines = files.iter().zip(&sources).map(|(file, it)| Outline::of(file.dialect, it));
    let outlines: Vec<_> = outlines.collect();
    let classes = classes::Classes::of(&outlines);
    let mut changes = Vec::new();
    for (file, outline) in outlines.iter().enumerate() {
        let mut drafts = Drafts::new(outline, file, &files[file].text, operators);
        let constants = values::constants(outline);
        for &node in &outline.nodes {
            if !outline.is_inert(node) && !node.has_error() {
                drafts.change_expression(node);
                drafts.change_value(node, &constants);
                drafts.change_statement(node);
                drafts.change_member(node, &classes);
            }
        }
        // A proof needs every use of a variable to be seen.
        if sources[file].has_unread() {
            drafts.changes.iter_mut().for_each(|change| change.equivalence = None);
        }
        changes.append(&mut drafts.changes);
    }
    changes.sort_by_key(|Change { file, range, operator, .. }| {
        (*file, range.start, Reverse(range.end), *operator as usize)
    });
    let mut seen = HashSet::new();
    changes.retain(|it| seen.insert((it.file, it.range.clone(), it.replacement.clone())));
    Ok(changes)
}
