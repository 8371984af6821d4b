//! Which switches a compiler's errors are about.

use std::collections::BTreeSet;

use crate::placer::{SourceFile, Woven};

/// The changes on the lines that a compiler names, as `FILE:12`, `FILE:[12,`, `FILE(12,` or
/// `FILE", line 12`.
pub(super) fn blame(output: &str, files: &[SourceFile], woven: &[Woven]) -> Vec<usize> {
    let mut blamed = BTreeSet::new();
    let mut is_error = true;
    for line in output.lines() {
        // Some compilers say what a place is about on the line before it.
        let is_note = line.contains("note:") && !line.contains("in expansion of macro");
        if line.contains("error") || line.contains("warning") || is_note {
            is_error = line.contains("error");
        }
        // Many files may have one name, such as `lib.rs`.
        let fits = Vec::from_iter(files.iter().filter(|_| is_error).map(|file| fit(line, file)));
        let best = fits.iter().max();
        for ((file, woven), _) in files.iter().zip(woven).zip(&fits).filter(|it| Some(it.1) == best)
        {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            let Some((_, rest)) = line.split_once(&*name) else { continue };
            let rest =
                [":[", ":", "(", "\", line "].into_iter().find_map(|sign| rest.strip_prefix(sign));
            let number = rest.and_then(|rest| {
                rest.split(|sign: char| !sign.is_ascii_digit()).next()?.parse().ok()
            });
            let on_line = woven
                .lines
                .iter()
                .filter(|(lines, _)| number.is_some_and(|number| lines.contains(&number)));
            blamed.extend(on_line.map(|&(_, change)| change));
        }
    }
    if blamed.is_empty() {
        for (file, woven) in files.iter().zip(woven) {
            blamed.extend(file.placer.suspects(output, file, woven));
        }
    }
    blamed.into_iter().collect()
}

/// How many of the last parts of the file's path the line holds, and whether those are all.
fn fit(line: &str, file: &SourceFile) -> (usize, bool) {
    let path = format!("/{}", file.path.display());
    let ends = path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]);
    let held = ends.take_while(|end| line.contains(end)).count();
    (held, held == file.path.iter().count())
}
