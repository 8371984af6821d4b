//! What a study asks for. Its paths already start at the current folder.

use std::path::PathBuf;

use sneakpath_engine::{Criterion, Operator, Oracle, Walks};
use sneakpath_explorer::CodeCriterion;
use sneakpath_mutate::Choice;

use crate::project::subject::Subject;
use crate::runs::record::Family;

#[derive(Default)]
pub struct Plan {
    pub title: String,
    pub subjects: Vec<PlannedSubject>,
    pub techniques: Vec<Technique>,
    /// None stands for each subject's own.
    pub oracles: Vec<Oracle>,
    pub model_operators: Vec<Named<Operator>>,
    pub code_operators: Vec<Named<Choice>>,
    /// None stands for all that a subject has.
    pub families: Vec<Family>,
    /// There is at least one.
    pub seeds: Vec<u64>,
    pub is_second_order: bool,
    pub sample: Option<usize>,
    /// Whether what no test kills is counted as equivalent.
    pub drops_unkilled: bool,
    pub has_random_twins: bool,
    pub adequate: Option<Adequate>,
    pub detection: Option<Detection>,
}

/// A set of operators, as the user wrote it.
#[derive(Clone)]
pub struct Named<T> {
    pub name: String,
    pub operators: Vec<T>,
}

/// A subject of the study: a project, and what overrides its configuration.
#[derive(Default)]
pub struct PlannedSubject {
    pub name: String,
    pub path: PathBuf,
    pub implementation: Option<Subject>,
    pub mutate: Vec<PathBuf>,
    pub ignore: Option<PathBuf>,
    pub budget: Option<usize>,
}

pub struct Technique {
    pub name: String,
    pub source: Source,
    pub walks: Walks,
    pub extra_states: Option<usize>,
}

pub enum Source {
    Criteria(Vec<Criterion>),
    /// A suite file or the user's own tests, from each subject's folder.
    Path(PathBuf),
    Command(Vec<String>),
    /// The own tests that each subject's configuration names.
    Configured,
    /// Calls that a search finds in the mutated files, with no model.
    Code(CodeCriterion),
}

impl Technique {
    pub fn code_criterion(&self) -> Option<CodeCriterion> {
        if let Source::Code(criterion) = self.source { Some(criterion) } else { None }
    }
}

impl Plan {
    /// Those that have scores on such mutants. Calls of the code cannot be run on a model.
    pub fn techniques_on(&self, mutants: Family) -> Vec<&str> {
        let has_scores = |it: &&Technique| mutants == Family::Code || it.code_criterion().is_none();
        self.techniques.iter().filter(has_scores).map(|it| it.name.as_str()).collect()
    }

    /// Whether it names a technique that has an oracle of its own, whatever `oracles` says.
    pub fn covers_code(&self, technique: &str) -> bool {
        self.techniques.iter().any(|it| it.name == technique && it.code_criterion().is_some())
    }
}

/// Delamaro's suites, which are adequate for some operators and scored on all.
pub struct Adequate {
    pub operators: Option<Named<String>>,
    pub suites: usize,
}

/// Strecker's sample of pairs of a suite and a fault.
pub struct Detection {
    pub pairs: usize,
    pub rounds: usize,
    pub length: usize,
}
