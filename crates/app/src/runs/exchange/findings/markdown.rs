//! A short summary in GitHub's Markdown. Every text of the user's stands in it as code, and the
//! limits here keep it under the 65,536 characters of a comment.

use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::{Findings, cut, on_one_line};
use crate::files::output::SUMMARY_SIGNATURE;
use crate::messages::{harmless, listed, percent};
use crate::runs::record::{Family, Mutant};
use crate::runs::scores::Reason;
use crate::runs::survivors::FileScore;

/// The most rows of a table, and the most lines of source with a survivor.
const ROWS: usize = 10;
const DIFF_LINES: usize = 2;
const PASSED_OVER: usize = 3;
/// In characters, of a name or a line.
const WIDTH: usize = 160;

pub fn text(findings: &Findings<'_>) -> String {
    let mut blocks = Vec::new();
    if findings.record.lack_of_mutants().is_some() {
        blocks.push("### Mutation score".to_owned());
        blocks.push(format!("No changed line has a mutant to score{}.", since(findings)));
    } else {
        let files = findings.files();
        blocks.extend(result(findings));
        blocks.extend(file_table(findings, &files));
        blocks.extend(survivors(findings, &files));
    }
    blocks.extend(passed_over(findings));
    format!("{SUMMARY_SIGNATURE}\n{}\n", blocks.join("\n\n"))
}

fn since(findings: &Findings<'_>) -> String {
    let revision = findings.record.setup.since.as_deref();
    revision.map(|it| format!(" (since {})", code(it))).unwrap_or_default()
}

fn result(findings: &Findings<'_>) -> Vec<String> {
    let Findings { record, scores, min_score, .. } = findings;
    let kind = if findings.family() == Family::Code { "code mutant" } else { "model mutant" };
    let mut mutants = counted(scores.first().map_or(0, |score| score.of), kind);
    if record.is_drawn_at_random() {
        mutants += " drawn at random";
    }
    if record.setup.since.is_some() {
        mutants += &format!(" on changed lines{}", since(findings));
    }
    let mut blocks = match scores[..] {
        [score] => vec![
            format!("### Mutation score: {}", percent(score).unwrap_or_default()),
            format!("The tests kill {} of {mutants}.", grouped(score.killed)),
        ],
        _ => {
            let names = record.suites.iter().map(|suite| suite.name.clone());
            vec![
                "### Mutation scores".to_owned(),
                format!("Of {mutants}. A survivor is one that no suite kills."),
                table("suite", names.zip(scores.iter().copied()), scores.len()),
            ]
        }
    };
    let failed = min_score.filter(|&least| scores.iter().any(|score| score.is_under(least)));
    blocks.extend(failed.map(|least| format!("**Under the minimum of {least}%.**")));
    blocks
}

fn file_table(findings: &Findings<'_>, files: &[FileScore<'_>]) -> Option<String> {
    let weak = Vec::from_iter(files.iter().filter(|file| !file.lines.is_empty()));
    let rows = weak.iter().map(|file| (findings.path(file.file), file.score));
    (files.len() > 1 && !weak.is_empty()).then(|| table("file", rows, weak.len()))
}

fn table(noun: &str, rows: impl Iterator<Item = (String, Share)>, total: usize) -> String {
    let mut text = format!("| {noun} | survivors | killed | score |\n| --- | --: | --: | --: |");
    for (name, score @ Share { killed, of }) in rows.take(ROWS) {
        let (name, percent) = (code(&name).replace('|', "\\|"), percent(score).unwrap_or_default());
        let [alive, killed, of] = [of - killed, killed, of].map(grouped);
        text += &format!("\n| {name} | {alive} | {killed}/{of} | {percent} |");
    }
    if total > ROWS {
        text += &format!("\n| and {} more | | | |", grouped(total - ROWS));
    }
    text
}

fn survivors(findings: &Findings<'_>, files: &[FileScore<'_>]) -> Vec<String> {
    let lines = Vec::from_iter(files.iter().flat_map(|file| &file.lines));
    let (shown, rest) = lines.split_at(lines.len().min(ROWS));
    let mut blocks = Vec::from_iter(shown.iter().map(|line| survivor(findings, line)));
    if !rest.is_empty() {
        let more = counted(rest.iter().map(|line| line.len()).sum(), "more survivor");
        let lines = counted(rest.len(), "line");
        blocks.push(format!("And {more}, on {lines}: `sneakpath score --all` lists them."));
    }
    blocks
}

/// The first of a line's survivors, by its first change.
fn survivor(findings: &Findings<'_>, line: &[(&Mutant, Reason)]) -> String {
    let (mutant, reason) = line[0];
    let change = &mutant.changes[0];
    let place = code(&format!("{}:{}", findings.path(&change.place.file), change.place.line));
    let name = code(&format!("{} {}", mutant.operator(), mutant.id));
    let mut text = format!("{place} {name}: {}", findings.reason(reason));
    if line.len() > 1 {
        text += &format!(", and {} more on this line", grouped(line.len() - 1));
    }
    let (language, lines) = match findings.diff(change) {
        Some(diff) => ("diff", diff.shortened(DIFF_LINES).lines()),
        None => ("text", vec![on_one_line(&change.new, WIDTH)]),
    };
    let body = Vec::from_iter(lines.iter().map(|line| cut(&harmless(line), WIDTH))).join("\n");
    let fence = fence(&body, 3);
    format!("{text}\n{fence}{language}\n{body}\n{fence}")
}

fn passed_over(findings: &Findings<'_>) -> Option<String> {
    let all = &findings.passed_over;
    let named = all.iter().take(PASSED_OVER).map(|(place, why)| code(&format!("{place}: {why}")));
    let named = listed(&Vec::from_iter(named));
    match all.len() {
        0 => None,
        1..=PASSED_OVER => Some(format!("Passed over: {named}.")),
        count => Some(format!("Passed over: {named} and {} more.", grouped(count - PASSED_OVER))),
    }
}

/// A span of code, in which nothing is markup. A long text keeps its end, as a path needs.
fn code(text: &str) -> String {
    let text = harmless(text).replace('\n', " ");
    let text = match text.char_indices().nth_back(WIDTH) {
        Some((start, _)) => format!("...{}", &text[start..]),
        None => text,
    };
    let (fence, space) = (fence(&text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
