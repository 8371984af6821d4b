//! Which mutants of the code are asked for.

use std::fmt;
use std::str::FromStr;

use globset::{Glob, GlobMatcher};
use sneakpath_engine::UnknownName;

use crate::change::CodeOperator;

/// A set of mutants that can be asked for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// All those of one operator.
    Whole(CodeOperator),
    /// Of many operators, the few at each place that are likely to show a gap in the tests.
    Lean,
}

impl Choice {
    pub const PRESETS: [&str; 6] = ["lean", "major", "mujava", "ssdl", "classic", "all"];

    /// What the name of a preset or of an operator stands for. Nothing, if it is neither.
    pub fn named(name: &str) -> Vec<Self> {
        match CodeOperator::preset(name) {
            Some(operators) => Self::whole(operators),
            None => name.parse().into_iter().collect(),
        }
    }

    pub fn whole(operators: &[CodeOperator]) -> Vec<Self> {
        operators.iter().copied().map(Self::Whole).collect()
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(operator) => operator.fmt(f),
            Self::Lean => f.pad("lean"),
        }
    }
}

impl FromStr for Choice {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let is_lean = name.trim().eq_ignore_ascii_case("lean");
        if is_lean { Ok(Self::Lean) } else { name.parse().map(Self::Whole) }
    }
}

/// A pattern for what is called, such as `metrics.*`. It may leave out the first names of a path.
#[derive(Clone, Debug)]
pub struct CallPattern(GlobMatcher);

impl CallPattern {
    /// `path` has dots between its names.
    pub(crate) fn matches(&self, path: &str) -> bool {
        let mut tails = std::iter::successors(Some(path), |rest| Some(rest.split_once('.')?.1));
        tails.any(|tail| self.0.is_match(tail))
    }
}

impl FromStr for CallPattern {
    type Err = globset::Error;

    fn from_str(text: &str) -> Result<Self, globset::Error> {
        let dotted = text.trim_end_matches(['!', '(', ')']).replace("::", ".").replace("->", ".");
        Ok(Self(Glob::new(&dotted)?.compile_matcher()))
    }
}

/// The mutants to make of any file.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub choices: Vec<Choice>,
    /// These calls get no mutants, nor does anything in them.
    pub skipped_calls: Vec<CallPattern>,
}

impl From<&[CodeOperator]> for Selection {
    fn from(operators: &[CodeOperator]) -> Self {
        Self { choices: Choice::whole(operators), skipped_calls: Vec::new() }
    }
}
