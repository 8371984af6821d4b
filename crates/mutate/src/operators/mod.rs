//! What changes. The operators are written once, over what a table for each language tells them.
//!
//! They follow Major (Just), MuJava (Ma, Offutt and Kwon) and Proteum (Delamaro and Maldonado).

mod classes;
mod draft;
mod expressions;
mod inference;
mod outline;
mod statements;
mod table;
mod types;
mod values;
mod variables;

use std::cmp::Reverse;
use std::collections::HashSet;

use draft::Drafts;
pub(crate) use outline::Outline;

use super::change::{Change, CodeOperator};
use crate::source_file::SourceFile;
use crate::syntax::Source;

/// In the order of the files and their text. Operators that make the same change give it once.
pub(crate) fn changes(
    files: &[SourceFile],
    operators: &[CodeOperator],
) -> Result<Vec<Change>, String> {
    let sources = files.iter().map(Source::of).collect::<Result<Vec<_>, _>>()?;
    let outlines =
        files.iter().zip(&sources).map(|(file, it)| Outline::of(file.dialect.grammar(), it));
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
        changes.append(&mut drafts.changes);
    }
    changes.sort_by_key(|Change { file, range, operator, .. }| {
        (*file, range.start, Reverse(range.end), *operator as usize)
    });
    let mut seen = HashSet::new();
    changes.retain(|it| seen.insert((it.file, it.range.clone(), it.replacement.clone())));
    Ok(changes)
}
