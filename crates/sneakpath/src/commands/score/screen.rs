//! Lays out the scores: the code, the model, the result, and what to do next.

use sneakpath_app::commands::Listed;
use sneakpath_app::commands::score::{OnLine, ScoreSheet};
use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::{code, model};
use crate::commands::passed_over;
use crate::flags::Listing;
use crate::terminal::{HEADING, Out};

/// The lists are cut until all fits in so many lines.
const SCREEN_LINES: usize = 30;
/// With no more suites than these, each list keeps an entry even if that does not fit.
const FEW_SUITES: usize = 2;

/// How much of each list is shown.
#[derive(Clone, Copy)]
pub struct Room {
    pub listing: Listing,
    /// Without `--all`, the most entries.
    pub entries: usize,
}

pub fn show(out: &mut Out, sheet: &ScoreSheet, listing: Listing) {
    let fits = |&room: &Room| {
        Out::text_of(|out| show_within(out, sheet, room)).lines().count() <= SCREEN_LINES
    };
    let room = |entries| Room { listing, entries };
    let fewest = usize::from(sheet.suites.len() <= FEW_SUITES);
    let room = match listing.is_whole() {
        true => room(usize::MAX),
        false => (1..=listing.limit()).rev().map(room).find(fits).unwrap_or(room(fewest)),
    };
    show_within(out, sheet, room);
}

fn show_within(out: &mut Out, sheet: &ScoreSheet, room: Room) {
    let (of_code, of_model) = (sheet.code_mutants.as_ref(), sheet.model_mutants.as_ref());
    if let Some(line) = sheet.lack_of_mutants() {
        if let Some(mutants) = of_model.filter(|_| room.is_whole()) {
            model::show(out, sheet, mutants, room);
            out.line("");
        }
        of_code
            .iter()
            .for_each(|it| passed_over::show(out, &it.passed_over, it.skipped, room.listing));
        return out.line(line);
    }
    if let Some(mutants) = of_code {
        code::show(out, sheet, mutants, room);
        out.line("");
    }
    if let Some(mutants) = of_model {
        model::show(out, sheet, mutants, room);
        of_code.iter().for_each(|_| out.line(""));
    }
    of_code.iter().for_each(|_| code::show_result(out, sheet));
    show_next_steps(out, sheet, room);
}

fn show_next_steps(out: &mut Out, sheet: &ScoreSheet, room: Room) {
    let has_survivors = sheet.suites.iter().filter_map(|it| it.score()).any(|it| it.killed < it.of);
    let report = sheet.store_folder().map(|folder| match folder.to_string_lossy() {
        name if name.is_empty() => "in `sneakpath report`".to_owned(),
        name => format!("in `sneakpath report {}`", shlex::try_quote(&name).unwrap_or_default()),
    });
    let all = (!room.is_whole()).then(|| "with --all".to_owned());
    let views = Vec::from_iter(all.into_iter().chain(report));
    let see = (!views.is_empty()).then(|| format!("see all {}", views.join(" or ")));
    let remedy = match &sheet.code_mutants {
        Some(mutants) => (mutants.ignore_file.as_ref())
            .map(|file| format!("mark an equivalent one as ID = \"why\" in {}", file.display())),
        None => Some("add tests with `sneakpath harden`".to_owned()),
    };
    let steps = Vec::from_iter(see.into_iter().chain(remedy.filter(|_| has_survivors)));
    if !steps.is_empty() {
        out.labelled(HEADING, "next", format!(": {}", steps.join("; ")));
    }
}

impl Room {
    pub fn is_whole(self) -> bool {
        self.listing.is_whole()
    }

    /// Shows the entries that fit, and says how many more there are.
    pub fn list<T>(self, out: &mut Out, all: &Listed<T>, mut show: impl FnMut(&mut Out, &T)) {
        let first = Vec::from_iter(all.first.iter().take(self.entries));
        if !first.is_empty() {
            out.list(&Listed { first, total: all.total }, |out, entry| show(out, entry));
        }
    }

    /// One survivor for each line that fits, of `total` on all lines. `show` also gets a remark on
    /// the others of that line.
    pub fn list_lines<T>(
        self,
        out: &mut Out,
        (lines, total): (&Listed<OnLine<T>>, usize),
        mut show: impl FnMut(&mut Out, &T, &str),
    ) {
        let shown = &lines.first[..lines.first.len().min(self.entries)];
        for OnLine { survivor, others } in shown {
            let remark = format!(" (and {} more on this line)", grouped(*others));
            show(out, survivor, if *others > 0 { &remark } else { "" });
        }
        if (1..lines.total).contains(&shown.len()) {
            let rest = total - shown.iter().map(|line| 1 + line.others).sum::<usize>();
            let lines = counted(lines.total - shown.len(), "line");
            out.line(format!("  and {} more, on {lines}", grouped(rest)));
        }
    }
}

/// Whether MS* is worth a column. It is 100% by construction for a suite that kills every mutant
/// that can be killed, and for one whose own kills alone tell which mutants subsume.
pub fn tells_more(subsuming_scores: impl IntoIterator<Item = Share>) -> bool {
    subsuming_scores.into_iter().any(|score| score.killed < score.of)
}

/// Each row is its cells under their headings. A column that the rows lack is left out.
pub fn show_columns<const N: usize>(
    out: &mut Out,
    rows: impl IntoIterator<Item = [(&'static str, Option<String>); N]>,
) {
    let present = |row: [(&str, Option<String>); N]| {
        row.into_iter().filter_map(|(heading, cell)| Some((heading.to_owned(), cell?))).unzip()
    };
    let (mut headings, mut rows): (Vec<Vec<_>>, Vec<Vec<_>>) =
        rows.into_iter().map(present).unzip();
    rows.splice(..0, headings.pop());
    out.table(&rows);
}
