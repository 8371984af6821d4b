//! The changes behind errors on other lines than their own, as those of the borrow checker are.

use std::ops::RangeInclusive;

use sneakpath_mutate::SourceFile;
use sneakpath_mutate::placer::Woven;
use sneakpath_mutate::syntax::Source;

use crate::rust::dialect::GRAMMAR;

/// For each error in the file: the mutants that it quotes; or else the deleted statements of its
/// function, since those alter the flow; or else all mutants of the function.
pub(super) fn of(output: &str, file: &SourceFile, woven: &Woven) -> Vec<usize> {
    let Ok(source) = Source::parse(&GRAMMAR, woven.text.clone()) else { return Vec::new() };
    let starts = Vec::from_iter(woven.text.match_indices('\n').map(|(at, _)| at));
    let line_of = |offset| 1 + starts.partition_point(|&end| end < offset);
    let functions = source.root().descendants().filter(|node| node.kind() == "function_item");
    let functions =
        Vec::from_iter(functions.map(|it| line_of(it.range().start)..=line_of(it.range().end)));
    let text = Vec::from_iter(woven.text.lines());
    let changes = |is_wanted: &dyn Fn(&RangeInclusive<usize>) -> bool| {
        Vec::from_iter(woven.lines.iter().filter(|(lines, _)| is_wanted(lines)).map(|it| it.1))
    };
    let mut suspects = Vec::new();
    for (line, quoted) in errors(output, file) {
        let Some(function) = functions.iter().rfind(|lines| lines.contains(&line)) else {
            continue;
        };
        let is_inside = |lines: &RangeInclusive<usize>| function.contains(lines.start());
        let is_deletion = |lines: &RangeInclusive<usize>| {
            let arm = text[lines.start() - 1].split_once("=>").unwrap_or_default().1;
            !arm.contains(char::is_alphanumeric)
        };
        let guesses = [
            changes(&|lines| is_inside(lines) && quoted.iter().any(|line| lines.contains(line))),
            changes(&|lines| is_inside(lines) && is_deletion(lines)),
            changes(&is_inside),
        ];
        suspects.extend(guesses.into_iter().find(|guess| !guess.is_empty()).unwrap_or_default());
    }
    suspects
}

/// The line of each, and the lines that it underlines.
fn errors(output: &str, file: &SourceFile) -> Vec<(usize, Vec<usize>)> {
    let (mut errors, mut is_open) = (Vec::<(usize, Vec<usize>)>::new(), false);
    let lines = Vec::from_iter(output.lines().map(str::trim_start));
    for pair in lines.windows(2) {
        if let Some(place) = pair[1].strip_prefix("--> ") {
            let mut parts = place.rsplitn(3, ':').skip(1);
            let line = parts.next().and_then(|line| line.parse().ok());
            let path = std::path::Path::new(parts.next().unwrap_or_default());
            is_open = pair[0].starts_with("error")
                && (path.ends_with(&file.path) || file.path.ends_with(path));
            errors.extend(line.filter(|_| is_open).map(|line| (line, Vec::new())));
        } else if let Some((_, quoted)) = errors.last_mut().filter(|_| is_open)
            && pair[1].starts_with('|')
            && pair[1].contains(['-', '^'])
        {
            quoted.extend(pair[0].split(' ').next().and_then(|line| line.parse::<usize>().ok()));
        }
    }
    errors
}
