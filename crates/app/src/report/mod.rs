//! Stored runs as one HTML file that needs nothing else.

mod curves;
pub mod drawing;
mod failures;
mod findings;
mod model;
mod mutants;
mod overlap;
mod page;
mod plot;
mod replay;
mod requirements;
mod scripted;
mod suites;
mod widgets;

use std::path::Path;

use maud::{Markup, html};
use page::{Chapter, Page};
use sneakpath_engine::{Operator, Scores, Share};
use sneakpath_model::{Model, Source};

use crate::error::Result;
use crate::runs::record::{
    Change, Family, Mutant, Record, StudyRecord, Suite, Text, TransferCount,
};
use crate::runs::store::SavedRun;
use crate::runs::test_record::TestRecord;

/// Runs of one model, or a run with none.
#[derive(Default)]
pub struct Runs {
    pub test: Option<TestRecord>,
    pub score: Option<Record>,
    pub saved: Vec<SavedRun>,
}

/// One family of a record's mutants, with its scores.
struct Scored<'a> {
    family: Family,
    record: &'a Record,
    mutants: &'a [Mutant],
    scores: Scores,
}

impl<'a> Scored<'a> {
    /// The families that have mutants, the code's first.
    fn all(record: &'a Record) -> Vec<Self> {
        let all = [(Family::Code, &record.code_mutants), (Family::Model, &record.model_mutants)];
        let present = all.into_iter().filter(|(_, mutants)| !mutants.is_empty());
        present
            .map(|(family, mutants)| Self {
                family,
                record,
                mutants,
                scores: record.scores(mutants),
            })
            .collect()
    }

    fn title(&self) -> &'static str {
        match self.family {
            Family::Code => "Code mutants",
            Family::Model => "Model mutants",
        }
    }

    /// Each operator in order, with whether each mutant has it.
    fn by_operator(&self) -> std::collections::BTreeMap<&str, Vec<bool>> {
        self.record.by_operator(self.family)
    }

    fn transfer_count(&self) -> Option<&TransferCount> {
        self.record.transfer_count.as_ref().filter(|_| self.family == Family::Model)
    }

    /// Whether the count of all transfer mutants speaks for a mutant, so that it must not be counted again.
    fn is_counted_transfer(&self, mutant: usize) -> bool {
        let is_transfer = |it: &Change| it.operator == Operator::Transfer.name();
        self.transfer_count().is_some() && self.mutants[mutant].changes.iter().any(is_transfer)
    }

    /// MS over all transfer mutants, if they were counted.
    fn transfer_share(&self, killed: impl Fn(&TransferCount) -> usize) -> Share {
        let share = |it: &TransferCount| Share {
            killed: killed(it),
            of: it.total - it.equivalent - it.unspecified,
        };
        self.transfer_count().map_or(Share { killed: 0, of: 0 }, share)
    }

    fn score(&self, suite: usize) -> Share {
        self.scores.score_where(suite, |mutant| !self.is_counted_transfer(mutant))
            + self.transfer_share(|it| it.killed[suite])
    }

    fn is_circular(&self, suite: &Suite) -> bool {
        self.family == Family::Model && !suite.circular.is_empty()
    }

    /// MS* rests on every cell.
    fn is_complete(&self) -> bool {
        let mut cells = self.mutants.iter().flat_map(|mutant| &mutant.cells);
        cells.all(|&(_, cell)| cell != sneakpath_engine::Cell::NotRun)
    }
}

pub fn write_study(study: &StudyRecord, path: &Path) -> Result<()> {
    let chapters = study.sections.iter().enumerate().map(|(index, section)| {
        Chapter::new(format!("finding-{}", index + 1), &section.title, findings::blocks(section))
    });
    let (title, lead) = (&study.title, html! {});
    Page { kind: "study", title, lead, chapters: chapters.collect(), data: None }.write(path)
}

pub fn write_runs(runs: &Runs, path: &Path) -> Result<()> {
    let (test, score) = (runs.test.as_ref(), runs.score.as_ref());
    let texts = score.map(|it| &it.model).or(test.map(|it| &it.model));
    let model = texts.filter(|texts| !texts.is_empty()).map(|texts| reload(texts));
    let families = score.map(Scored::all).unwrap_or_default();

    let mut chapters = Vec::from_iter(test.map(failures::chapter));
    chapters.extend(score.map(|record| suites::chapter(record, &families)));
    match &model {
        Some(Some(model)) => {
            let lineups = replay::lineups(model, test, score);
            chapters.push(model::chapter(model, &lineups));
            chapters.extend(requirements::chapter(model, &lineups));
        }
        Some(None) => {
            let why = "This version of Sneakpath cannot read the stored model, so it is not drawn.";
            chapters.push(Chapter::new("model", "Model", widgets::note(why)));
        }
        None => {}
    }
    chapters.extend(overlap::chapter(&families));
    if !families.is_empty() {
        chapters.extend(scripted::chapters());
    }

    let title = match (&model, score.map(|record| &record.sources[..])) {
        (Some(Some(model)), _) => &model.name,
        (_, Some([only])) => &only.file,
        _ => "Mutation scores",
    };
    let lead = lead(runs, &families);
    let data = score.filter(|_| !families.is_empty()).map(|it| mutants::json(it, &families));
    Page { kind: "report", title, lead, chapters, data }.write(path)
}

fn reload(texts: &[Text]) -> Option<Model> {
    sneakpath_formats::load(
        texts.iter().map(|it| Source::new(it.file.as_str(), &it.text)).collect(),
    )
    .ok()
}

fn lead(runs: &Runs, families: &[Scored<'_>]) -> Markup {
    html! {
        p.quiet {
            @for run in &runs.saved {
                span.run {
                    code { (run.kind.name()) } " run " (run.id) ", "
                    time datetime=(run.saved) { (run.saved.replace('T', " ").replace('Z', " UTC")) }
                }
            }
        }
        div.tiles {
            @if let Some(test) = &runs.test { (failures::tile(test)) }
            @for family in families { (suites::tile(family)) }
        }
    }
}
