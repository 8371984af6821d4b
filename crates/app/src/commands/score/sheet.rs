//! The scores on the model and on the code, side by side.

use std::path::Path;

use indexmap::IndexMap;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use sneakpath_engine::Share;

use super::code::{CodeMutants, CodeScores, OnCode};
use super::keeping::Keeping;
use super::model::{ModelMutants, ModelScores, OnModel};
use crate::commands::parts::CommandResult;
use crate::error::{Result, Status};
use crate::messages::share;
use crate::runs::overlap::Pair;

pub struct ScoreSheet {
    pub model_mutants: Option<ModelMutants>,
    pub code_mutants: Option<CodeMutants>,
    pub suites: Vec<SuiteScores>,
    pub model_complementarity: Option<Vec<Pair>>,
    /// Verdicts of a test on a mutant that earlier runs gave.
    pub reused_cells: Option<usize>,
    pub code_complementarity: Option<Vec<Pair>>,
    keeping: Keeping,
}

#[derive(Serialize)]
pub struct SuiteScores {
    pub name: String,
    pub tests: usize,
    /// Of the user's own tests, their calls. An imported report has none.
    pub steps: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model_killed: Option<usize>,
    code_killed: usize,
    #[serde(flatten)]
    pub on_model: Option<OnModel>,
    #[serde(flatten)]
    pub on_code: Option<OnCode>,
}

/// The survivor that stands for a line of source, and how many more that line has.
pub struct OnLine<T> {
    pub survivor: T,
    pub others: usize,
}

impl ScoreSheet {
    /// The line that says so, if `--since` has left no mutant to score.
    pub fn lack_of_mutants(&self) -> Option<String> {
        self.keeping.record.lack_of_mutants()
    }

    /// Where the run is stored, if it is.
    pub fn store_folder(&self) -> Option<&Path> {
        self.keeping.store.as_ref().map(|_| self.keeping.home.as_path())
    }

    pub(super) fn new(
        model: Option<ModelScores>,
        code: Option<CodeScores>,
        keeping: Keeping,
    ) -> Self {
        let record = &keeping.record;
        let suites = record.suites.iter().enumerate().map(|(index, suite)| SuiteScores {
            name: suite.name.clone(),
            tests: record.test_count(index),
            steps: (!record.is_imported).then(|| record.cost(index)),
            model_killed: None,
            code_killed: 0,
            on_model: None,
            on_code: None,
        });
        let mut sheet = Self {
            model_mutants: None,
            code_mutants: None,
            suites: suites.collect(),
            model_complementarity: None,
            reused_cells: None,
            code_complementarity: None,
            keeping,
        };
        if let Some(ModelScores { mutants, suites, pairs }) = model {
            (sheet.model_mutants, sheet.model_complementarity) = (Some(mutants), Some(pairs));
            for (suite, scores) in sheet.suites.iter_mut().zip(suites) {
                (suite.model_killed, suite.on_model) = (Some(scores.score.killed), Some(scores));
            }
        }
        if let Some(CodeScores { mutants, suites, pairs, reused_cells }) = code {
            (sheet.code_mutants, sheet.code_complementarity) = (Some(mutants), Some(pairs));
            sheet.reused_cells = Some(reused_cells);
            for (suite, scores) in sheet.suites.iter_mut().zip(suites) {
                (suite.code_killed, suite.on_code) = (scores.score.killed, Some(scores));
            }
        }
        sheet
    }
}

impl SuiteScores {
    /// The one that `--min-score` judges: on the code, if that was mutated.
    pub fn score(&self) -> Option<Share> {
        let on_model = self.on_model.as_ref().map(|it| it.score);
        self.on_code.as_ref().map(|it| it.score).or(on_model)
    }
}

impl CommandResult for ScoreSheet {
    fn conclude(self) -> Result<Status> {
        let (least, progress) = (self.keeping.delivery.min_score, self.keeping.progress);
        let scores = self.suites.iter().filter_map(SuiteScores::score).collect();
        let (passed_over, unread) =
            self.code_mutants.map(|it| (it.passed_over, it.unread_changes)).unwrap_or_default();
        self.keeping.keep(scores, &passed_over)?;
        let mut status = Status::Fine;
        for file in unread.iter().filter(|_| least.is_some()) {
            progress.warn(&format!(
                "{file} has changed and cannot be scored ({}), so --min-score is not met; \
                 mend it, or leave it out with --exclude",
                file.why
            ));
            status = Status::Finding;
        }
        for suite in &self.suites {
            if let Some((least, score)) = least.zip(suite.score())
                && score.is_under(least)
            {
                let (name, score) = (&suite.name, share(score));
                progress.warn(&format!("{name} scores {score}, under --min-score {least}"));
                status = Status::Finding;
            }
        }
        Ok(status)
    }
}

/// Leaves out what was not measured, but for two counts of code mutants that every run has.
impl Serialize for ScoreSheet {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let mut object = to.serialize_map(None)?;
        if let Some(model_mutants) = &self.model_mutants {
            object.serialize_entry("model_mutants", model_mutants)?;
            let none = IndexMap::from([("total", 0), ("equivalent", 0)]);
            match &self.code_mutants {
                Some(code_mutants) => object.serialize_entry("code_mutants", code_mutants)?,
                None => object.serialize_entry("code_mutants", &none)?,
            }
            object.serialize_entry("suites", &self.suites)?;
            object.serialize_entry("model_complementarity", &self.model_complementarity)?;
        } else {
            object.serialize_entry("suites", &self.suites)?;
            object.serialize_entry("code_mutants", &self.code_mutants)?;
        }
        if self.code_mutants.is_some() {
            object.serialize_entry("reused_cells", &self.reused_cells)?;
            object.serialize_entry("code_complementarity", &self.code_complementarity)?;
        }
        object.end()
    }
}
