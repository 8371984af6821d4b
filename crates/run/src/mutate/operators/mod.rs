//! What changes. The operators are written once, over what a table for each language tells them.

use super::change::{Change, CodeOperator, SourceFile};

/// In the order of the files and their text. Operators that make the same change give it once.
pub(super) fn changes(
    _files: &[SourceFile],
    _operators: &[CodeOperator],
) -> Result<Vec<Change>, String> {
    Err("no operators".to_owned())
}
