//! The code's mutants, as tables and diffs or as JSON. All of it comes from the record.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value as Json, json};
use sneakpath_app::files;
use sneakpath_app::messages::Listing;
use sneakpath_app::runs::record::{Change, Mutant, Record, Status};
use sneakpath_app::runs::scores::Reason;
use sneakpath_app::terminal::{BAD, DOUBTFUL, GOOD, HEADING, Out};
use sneakpath_engine::{Cell, Scores, Share};
use sneakpath_model::{counted, grouped};

use super::report::share;

const DIFF_LINES: usize = 6;
const DIFF_WIDTH: usize = 200;

pub struct CodeReport<'a> {
    pub record: &'a Record,
    pub scores: Scores,
    /// Where the record's paths start, unless it was imported.
    pub root: Option<&'a Path>,
    pub reused_cells: usize,
    pub listing: Listing,
}

/// Those that the mutants have, sorted.
pub fn operators(mutants: &[Mutant]) -> IndexSet<String> {
    let mut operators: IndexSet<_> = mutants.iter().flat_map(operators_of).cloned().collect();
    operators.sort();
    operators
}

/// A second-order mutant counts under both of its operators.
pub fn operators_of(mutant: &Mutant) -> impl Iterator<Item = &String> {
    mutant.changes.iter().map(|change| &change.operator)
}

impl CodeReport<'_> {
    fn mutants(&self) -> &[Mutant] {
        &self.record.code_mutants
    }

    fn count(&self, statuses: &[Status]) -> usize {
        self.mutants().iter().filter(|mutant| statuses.contains(&mutant.status)).count()
    }

    fn harness_errors(&self) -> usize {
        let has_one = |it: &&Mutant| it.cells.iter().any(|&(_, cell)| cell == Cell::HarnessError);
        self.mutants().iter().filter(has_one).count()
    }

    fn unknown_cells(&self) -> usize {
        let cells = self.mutants().iter().flat_map(|mutant| &mutant.cells);
        cells.filter(|&&(_, cell)| cell == Cell::NotRun).count()
    }

    /// Which mutants subsume which is not known while any cell is not.
    fn subsuming_score(&self, suite: usize) -> Share {
        match self.unknown_cells() {
            0 => self.scores.subsuming_score(suite),
            _ => Share { killed: 0, of: 0 },
        }
    }

    fn is_of(&self, mutant: usize, operator: &str) -> bool {
        operators_of(&self.mutants()[mutant]).any(|own| own == operator)
    }

    fn score_of(&self, suite: usize, operator: &str) -> Share {
        self.scores.score_where(suite, |mutant| self.is_of(mutant, operator))
    }

    fn file(&self, change: &Change) -> String {
        let file = &change.place.file;
        let from_here = |root: &Path| files::way(Path::new(""), &root.join(file));
        self.root.map_or_else(|| file.into(), from_here).display().to_string()
    }

    pub fn add_to(&self, object: &mut Json) {
        let uncounted = self.mutants().iter().filter(|mutant| mutant.status != Status::Viable);
        let uncounted = uncounted.take(self.listing.limit()).map(|mutant| {
            let mut object = self.mutant_as_json(mutant, mutant.reason.as_deref());
            object["status"] = json!(mutant.status);
            object
        });
        object["code_mutants"] = json!({
            "total": self.mutants().len() - self.count(&[Status::NotViable]),
            "equivalent": self.count(&[Status::Equivalent, Status::Marked]),
            "marked": self.count(&[Status::Marked]),
            "not_viable": self.count(&[Status::NotViable]),
            "harness_errors": self.harness_errors(),
            "unknown_cells": self.unknown_cells(),
            "uncounted": uncounted.collect::<Vec<_>>(),
        });
        object["reused_cells"] = json!(self.reused_cells);
        for suite in 0..self.record.suites.len() {
            let own = &mut object["suites"][suite];
            let score = self.scores.score_where(suite, |_| true);
            own["code_killed"] = json!(score.killed);
            own["code_ms"] = json!(score.percent());
            own["code_ms_star"] = json!(self.subsuming_score(suite).percent());
            let coverage = self.record.code_coverage(suite);
            for (name, it) in ["statements", "branches"].into_iter().zip(coverage) {
                own[name] =
                    json!({ "covered": it.killed, "total": it.of, "percent": it.percent() });
            }
            for operator in operators(self.mutants()) {
                let Share { killed, of } = self.score_of(suite, &operator);
                own["code_operators"][operator] = json!({ "killed": killed, "of": of });
            }
            let survivors = self.record.survivors(&self.scores, suite);
            for reason in Reason::ALL {
                let count = survivors.iter().filter(|&&(_, own)| own == reason).count();
                own["code_survivors_by_reason"][reason.name()] = json!(count);
            }
            let as_json = |&(mutant, reason): &(usize, Reason)| {
                self.mutant_as_json(&self.mutants()[mutant], Some(reason.name()))
            };
            own["code_survivors"] =
                survivors.iter().take(self.listing.limit()).map(as_json).collect();
        }
    }

    fn mutant_as_json(&self, mutant: &Mutant, reason: Option<&str>) -> Json {
        let of_change = |change: &Change| {
            json!({
                "operator": change.operator,
                "file": self.file(change),
                "line": change.place.line,
                "function": change.function,
                "old": change.old,
                "new": change.new,
            })
        };
        let mut object = mutant.changes.first().map_or(json!({}), of_change);
        (object["id"], object["reason"]) = (json!(mutant.id), json!(reason));
        mutant.changes.iter().skip(1).for_each(|second| object["second"] = of_change(second));
        object
    }

    pub fn show_mutants(&self, out: &mut Out) {
        let [counting, proved, marked, broken] =
            [Status::Viable, Status::Equivalent, Status::Marked, Status::NotViable]
                .map(|status| grouped(self.count(&[status])));
        let fates = format!(
            ": {counting} scored, {proved} proved equivalent, {marked} marked equivalent, \
             {broken} not viable"
        );
        out.labelled(HEADING, &counted(self.mutants().len(), "code mutant"), fates);
        if self.reused_cells > 0 {
            let cells = counted(self.reused_cells, "cell");
            out.line(format!("{cells} of earlier runs reused (`--fresh` runs them again)."));
        }
        if let errors @ 1.. = self.harness_errors() {
            let note = format!(
                " on {}: tests failed also without the mutant, which is no kill",
                counted(errors, "mutant")
            );
            out.labelled(DOUBTFUL, "harness errors", note);
        }
        if let cells @ 1.. = self.unknown_cells() {
            let note = ": MS counts only the known kills, and MS* needs a full matrix";
            out.labelled(DOUBTFUL, &counted(cells, "unknown cell"), note);
        }
    }

    pub fn show_suites(&self, out: &mut Out) {
        let heading = ["code", "tests", "cost", "transitions", "statements", "branches"];
        let heading = heading.into_iter().chain(["killed, MS", "subsuming, MS*"]);
        let mut rows = vec![heading.map(String::from).collect::<Vec<_>>()];
        for (index, suite) in self.record.suites.iter().enumerate() {
            let [statements, branches] = self.record.code_coverage(index).map(share);
            let transitions = suite.coverage.first().map(|it| {
                format!(
                    "{}/{}",
                    grouped(it.covered),
                    grouped(it.covered + it.uncovered + it.unknown)
                )
            });
            rows.push(vec![
                suite.name.clone(),
                grouped(self.record.test_count(index)),
                counted(
                    self.record.cost(index) as usize,
                    if suite.is_own { "call" } else { "step" },
                ),
                transitions.unwrap_or_default(),
                statements,
                branches,
                share(self.scores.score_where(index, |_| true)),
                share(self.subsuming_score(index)),
            ]);
        }
        if self.record.model.is_empty() {
            rows.iter_mut().for_each(|row| drop(row.remove(3)));
        }
        if self.record.is_imported {
            rows.iter_mut().for_each(|row| drop(row.drain(2..5)));
        }
        out.table(&rows);
    }

    pub fn show_operators(&self, out: &mut Out) {
        let suites = &self.record.suites;
        let heading = ["code operator", "mutants", "equivalent", "not viable"].map(String::from);
        let mut rows =
            vec![heading.into_iter().chain(suites.iter().map(|it| it.name.clone())).collect()];
        for operator in operators(self.mutants()) {
            let own = (0..self.mutants().len()).filter(|&mutant| self.is_of(mutant, &operator));
            let statuses: Vec<_> = own.map(|mutant| self.mutants()[mutant].status).collect();
            let count =
                |wanted: &[Status]| statuses.iter().filter(|it| wanted.contains(it)).count();
            let equivalent = count(&[Status::Equivalent, Status::Marked]);
            let counts = [statuses.len(), equivalent, count(&[Status::NotViable])].map(grouped);
            let scores = (0..suites.len()).map(|suite| share(self.score_of(suite, &operator)));
            rows.push([operator.clone()].into_iter().chain(counts).chain(scores).collect());
        }
        out.table(&rows);
    }

    pub fn show_survivors(&self, out: &mut Out, suite: usize) {
        let survivors = self.record.survivors(&self.scores, suite);
        if survivors.is_empty() {
            return;
        }
        let reasons = Reason::ALL.into_iter().filter_map(|reason| {
            let count = survivors.iter().filter(|&&(_, own)| own == reason).count();
            (count > 0).then(|| format!("{} {}", grouped(count), reason.words()))
        });
        let count = counted(survivors.len(), "code survivor");
        out.line("");
        out.labelled(
            HEADING,
            &format!("{count} of {}", self.record.suites[suite].name),
            format!(": {}", reasons.collect::<Vec<_>>().join(", ")),
        );
        self.listing.show(out, &survivors, |out, &(mutant, reason)| {
            let mutant = &self.mutants()[mutant];
            for (index, change) in mutant.changes.iter().enumerate() {
                let place = format!("{}:{}", self.file(change), change.place.line);
                out.line(match index {
                    0 => {
                        format!("  {place}  {} {}: {}", change.operator, mutant.id, reason.words())
                    }
                    _ => format!("  with {place}  {}", change.operator),
                });
                if self.record.is_imported && change.place.range.is_empty() {
                    out.line(format!("    {}", change.new));
                    continue;
                }
                let (old, new) = self.diff(change);
                for (style, sign, lines) in [(BAD, "    - ", old), (GOOD, "    + ", new)] {
                    lines.iter().for_each(|line| out.labelled(style, sign, line));
                }
            }
        });
    }

    /// The whole lines that differ, before and after, without the indentation that they share.
    fn diff(&self, Change { place, old, new, .. }: &Change) -> (Vec<String>, Vec<String>) {
        let source = self.record.sources.iter().find(|source| source.file == place.file);
        let text = source.map_or("", |source| &source.text);
        let before = text.get(..place.range.start).and_then(|it| it.rsplit('\n').next());
        let after = text.get(place.range.end..).and_then(|it| it.split('\n').next());
        let whole = |it: &str| format!("{}{it}{}", before.unwrap_or(""), after.unwrap_or(""));
        let (old, new) = (whole(old), whole(new));
        let [mut old, mut new] = [&old, &new].map(|text| {
            text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>()
        });
        while !old.is_empty() && old.last() == new.last() {
            old.pop();
            new.pop();
        }
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let indent = |line: &&str| line.chars().take_while(|it| it.is_whitespace()).count();
        let indent = old[same..].iter().chain(&new[same..]).map(indent).min().unwrap_or(0);
        let shown = |lines: &[&str]| {
            let cut = |line: &&str| line.chars().skip(indent).take(DIFF_WIDTH).collect();
            let more = (lines.len() > DIFF_LINES).then(|| "...".to_owned());
            lines.iter().take(DIFF_LINES).map(cut).chain(more).collect()
        };
        (shown(&old[same..]), shown(&new[same..]))
    }
}
