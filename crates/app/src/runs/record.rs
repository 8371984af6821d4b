//! All that one run of `score` found, as plain data. Scores are computed from it, never kept in it.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sneakpath_engine::{self as engine, Cell};
use sneakpath_model::Model;

use super::setup::Setup;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub setup: Setup,
    /// The files of the model, if there is one.
    pub model: Vec<Text>,
    /// The mutated files.
    pub sources: Vec<Text>,
    /// The statements and branches of the sources.
    pub probes: Vec<Probe>,
    /// Each distinct test once. They are the columns of the matrix, and some are in no suite.
    pub tests: Vec<Test>,
    pub suites: Vec<Suite>,
    pub model_mutants: Vec<Mutant>,
    pub code_mutants: Vec<Mutant>,
    /// Whether it is another tool's report, which has no costs and no coverage.
    pub is_imported: bool,
    /// Whether the operators make further mutants, which the run left out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_sampled: bool,
    /// It is there if each code mutant met tests only up to its first kill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_kills: Option<FirstKills>,
    /// Where it is there, `model_mutants` has only a sample of the transfer mutants.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "census")]
    pub transfer_count: Option<TransferCount>,
}

/// What a run was asked for, so that another can find the cells that it left out. Paths start at the
/// folder of the store.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FirstKills {
    /// Only a run of one suite can, and not that of a command, which may hold a secret and is not kept.
    pub can_be_completed: bool,
    pub suite: Option<PathBuf>,
    pub mutate: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<PathBuf>,
    pub operators: Vec<String>,
    pub is_second_order: bool,
    pub sample: Option<usize>,
    pub seed: u64,
    pub since: Option<String>,
    pub ignore: Option<PathBuf>,
    pub is_isolated: bool,
}

/// Counts over all transfer mutants of the model, which are too many to keep.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TransferCount {
    pub total: usize,
    pub equivalent: usize,
    #[serde(default)]
    pub unspecified: usize,
    /// By each suite.
    pub killed: Vec<usize>,
    pub killed_by_any: usize,
}

/// What a study found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StudyRecord {
    pub title: String,
    /// The answers in short, each under the title of the section that has the rest.
    #[serde(default)]
    pub results: Vec<crate::document::Section>,
    pub sections: Vec<crate::document::Section>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    #[serde(flatten)]
    pub place: Place,
    /// Which way out of a condition, from 0 for "true". A statement has none.
    pub branch: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// As a [`Text`] names it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// In bytes of the text. It is empty where only the line is known.
    pub range: std::ops::Range<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Test {
    pub id: String,
    pub name: String,
    /// Its steps, or for one of the user's own tests its calls into the mutated code.
    pub cost: u64,
    /// As `pin(1234)`. `2: card` is for a second instance, and `new` starts afresh.
    pub steps: Vec<String>,
    /// The probes that it hits, in order.
    pub hits: Vec<usize>,
    /// A short test that is in no suite, and only sharpens MS*, is run on one family of mutants.
    /// The other has no cells for it, and nothing is known of them.
    pub only_for: Option<Family>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Family {
    Model,
    Code,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Suite {
    pub name: String,
    pub tests: Vec<usize>,
    /// Whether a test framework runs it, and not the model.
    pub is_own: bool,
    /// The model operators whose mutants it was made to kill.
    pub circular: Vec<String>,
    /// The probes that are hit as the code loads, before any test.
    pub load_hits: Vec<usize>,
    /// Of the model.
    pub coverage: Vec<Coverage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub criterion: String,
    pub covered: usize,
    pub uncovered: usize,
    pub infeasible: usize,
    pub unknown: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mutant {
    pub id: String,
    /// One, or two in a second-order mutant.
    pub changes: Vec<Change>,
    pub status: Status,
    /// Why it counts in no score.
    pub reason: Option<String>,
    /// By test, in order. A test that is left out does not reach the mutant; one of which nothing
    /// is known is here, as [`Cell::NotRun`]. Code that is not viable or proved equivalent has none.
    /// The store packs them apart.
    #[serde(skip)]
    pub cells: Vec<(usize, Cell)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub operator: String,
    #[serde(flatten)]
    pub place: Place,
    pub old: String,
    /// For a model mutant, the change in words.
    pub new: String,
    pub function: String,
    /// `expression`, `statement` or `class`; empty for a model mutant.
    pub level: String,
    /// Those of the function.
    pub branch_points: usize,
}

/// What is known of a mutant apart from its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It counts in the scores, as killed or as a survivor.
    #[default]
    Viable,
    /// Proved.
    Equivalent,
    /// Proved of a model's mutant: no test is sure to show it, though real code like it might show.
    Unspecified,
    /// The user marked it as equivalent, and no test kills it.
    Marked,
    /// It does not compile.
    NotViable,
}

impl Test {
    /// The name of an imported column that is no test: it holds the verdicts of unnamed ones.
    pub const UNNAMED: &str = "(unnamed)";
}

impl Record {
    /// Gives their places, and adds those that are new.
    pub fn add_model_tests(&mut self, model: &Model, tests: &[engine::Test]) -> Vec<usize> {
        let mut places: HashMap<_, _> =
            self.tests.iter().map(|it| it.id.clone()).zip(0..).collect();
        let place = |test: &engine::Test| {
            *places.entry(test.id(model)).or_insert_with_key(|id| {
                self.tests.push(Test {
                    id: id.clone(),
                    name: test.name.clone().unwrap_or(id.clone()),
                    cost: test.cost() as u64,
                    steps: steps(model, test),
                    ..Test::default()
                });
                self.tests.len() - 1
            })
        };
        tests.iter().map(place).collect()
    }
}

pub fn steps(model: &Model, test: &engine::Test) -> Vec<String> {
    let text =
        |(is_aside, step)| format!("{}{}", if is_aside { "2: " } else { "" }, model.call(step));
    test.interleaved().map(text).collect()
}

impl Mutant {
    /// As `ror`, or `ror+std` for a second-order mutant.
    pub fn operator(&self) -> String {
        let names: Vec<_> = self.changes.iter().map(|change| change.operator.as_str()).collect();
        names.join("+")
    }
}
