//! Reads the files that were found.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_languages::source_file;
use sneakpath_mutate::SourceFile;

use super::{Found, PassedOver, Why};
use crate::error::{Error, Result};
use crate::files;

const MAX_BYTES: u64 = 32 << 20;

/// The files to mutate, and all that is passed over, in order. A file that cannot be mutated is an
/// error if it is among those `named`, or if all are so.
pub fn read_all(
    Found { files, mut passed_over }: Found,
    named: &[PathBuf],
    root: &Path,
) -> Result<(Vec<SourceFile>, Vec<PassedOver>)> {
    let (mut sources, mut first_refusal) = (Vec::new(), None);
    for file in &files {
        match read(file, root) {
            Ok((source, constructs)) => {
                sources.push(source);
                passed_over.extend(constructs);
            }
            Err(refusal) if named.iter().any(|it| files::is_same(it, file)) => {
                return Err(as_error(&refusal));
            }
            Err(refusal) => {
                first_refusal.get_or_insert_with(|| as_error(&refusal));
                passed_over.push(refusal);
            }
        }
    }
    passed_over.sort();
    passed_over.dedup();
    first_refusal.filter(|_| sources.is_empty()).map_or(Ok((sources, passed_over)), Err)
}

fn as_error(refusal: &PassedOver) -> Error {
    Error::Input(match &refusal.why {
        Why::NotUtf8 => format!("{refusal}: only UTF-8 can be mutated, and this is not"),
        why => format!("{refusal}: {why}"),
    })
}

/// Byte for byte, so that the copy differs only where it is mutated. With it come the constructs
/// that get no mutants.
fn read(
    file: &Path,
    root: &Path,
) -> std::result::Result<(SourceFile, Vec<PassedOver>), PassedOver> {
    let at = |line, why| PassedOver::new(file, line, why);
    if file.metadata().is_ok_and(|about| about.len() > MAX_BYTES) {
        return Err(at(None, Why::TooLarge));
    }
    let bytes = fs::read(file)
        .map_err(|error| at(None, Why::Unreadable(format!("cannot read it: {error}"))))?;
    let text = String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        at(Some(before.split(|&byte| byte == b'\n').count()), Why::NotUtf8)
    })?;
    let path = file.strip_prefix(root).expect("the root holds every file");
    let source = source_file(path.into(), text).expect("only source files are found");
    let tree = source.parse().map_err(|it| at(it.line, Why::Unreadable(it.why.to_string())))?;
    let why = Why::Construct(source.dialect.grammar().name);
    let constructs = tree.passed_over().into_iter();
    let constructs = constructs.map(|start| at(Some(source.line_of(start)), why.clone())).collect();
    Ok((source, constructs))
}
