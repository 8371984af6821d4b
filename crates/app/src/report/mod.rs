//! Stored runs as one HTML file that needs nothing else.

mod curves;
pub mod drawing;
mod failures;
mod files;
mod findings;
mod lead;
mod model;
mod mutants;
mod overlap;
mod page;
mod plot;
mod replay;
mod requirements;
mod scored;
mod scripted;
mod suites;
mod symbols;
mod widgets;

use std::path::Path;

use page::{Chapter, Page};
use scored::Scored;
use sneakpath_model::{Model, Source};

use crate::error::Result;
use crate::runs::record::{Record, StudyRecord, Text};
use crate::runs::store::SavedRun;
use crate::runs::test_record::TestRecord;

/// Runs of one model, or a run with none.
#[derive(Default)]
pub struct Runs {
    /// The name of their project's folder.
    pub project: Option<String>,
    pub test: Option<TestRecord>,
    pub score: Option<Record>,
    pub saved: Vec<SavedRun>,
}

pub fn write_study(study: &StudyRecord, path: &Path) -> Result<()> {
    let key = symbols::Key::of(study);
    let chapters = study.sections.iter().enumerate().map(|(index, section)| {
        Chapter::new(findings::id(index), &section.title, findings::blocks(section, &key))
    });
    let chapters = chapters.chain([key.chapter()]).collect();
    Page { kind: "study", title: &study.title, lead: findings::lead(study), chapters, data: None }
        .write(path)
}

pub fn write_runs(runs: &Runs, path: &Path) -> Result<()> {
    let (test, score) = (runs.test.as_ref(), runs.score.as_ref());
    let texts = score.map(|it| &it.model).or(test.map(|it| &it.model));
    let model = texts.filter(|texts| !texts.is_empty()).map(|texts| reload(texts));
    let families = score.map(Scored::all).unwrap_or_default();

    let mut chapters = Vec::from_iter(test.map(failures::chapter));
    chapters.extend(families.first().map(|it| suites::chapter(it.record, &families)));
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
        let of_mutants = files::chapter(&families).into_iter().chain(scripted::chapters(&families));
        // With no model and nothing to compare, what is left to do comes first.
        let is_lone_suite = model.is_none() && families[0].record.suites.len() == 1;
        let place = if is_lone_suite { 0 } else { chapters.len() };
        chapters.splice(place..place, of_mutants);
    }

    let title = match (&model, score.map(|record| &record.sources[..])) {
        (Some(Some(model)), _) => &model.name,
        (_, Some([only])) => &only.file,
        _ => runs.project.as_deref().unwrap_or("Mutation scores"),
    };
    let lead = lead::of_runs(runs, &families);
    let data = score.filter(|_| !families.is_empty()).map(|it| mutants::json(it, &families));
    Page { kind: "report", title, lead, chapters, data }.write(path)
}

fn reload(texts: &[Text]) -> Option<Model> {
    sneakpath_formats::load(
        texts.iter().map(|it| Source::new(it.file.as_str(), &it.text)).collect(),
    )
    .ok()
}
