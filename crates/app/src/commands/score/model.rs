//! The scores on the mutants of the model.

use std::collections::BTreeMap;

use serde::Serialize;
use sneakpath_engine::{
    Coverage, Fate, Operator, Scoring, Share, Simulation, StateSpace, count_steps,
};
use sneakpath_model::Machine;

use super::coverage::SuiteCoverage;
use super::sheet::OnLine;
use crate::commands::goals::why_unknown;
use crate::commands::parts::{Listed, Place, as_percent};
use crate::error::Result;
use crate::measure::Entry;
use crate::project::{self, suite_file};
use crate::runs::overlap::{self, Pair};
use crate::runs::record::{Family, Record};

#[derive(Serialize)]
pub struct ModelMutants {
    pub total: usize,
    pub equivalent: usize,
    pub unspecified: usize,
    pub unknown: usize,
    /// How many more there are, where these are a sample.
    pub unsampled: usize,
    /// Where transfer mutants are counted on sets: how many mutants were also run one by one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed: Option<usize>,
    /// The limit on handles, if what is equivalent or infeasible is so only within that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handle_limit: Option<String>,
    /// How many transfer mutants were counted on sets.
    #[serde(skip)]
    pub counted: Option<usize>,
    #[serde(skip)]
    pub killable: usize,
    #[serde(skip)]
    pub why_unknown: String,
    /// The operators that made any.
    #[serde(skip)]
    pub by_operator: Vec<OfOperator>,
}

pub struct OfOperator {
    pub operator: Operator,
    pub total: usize,
    pub equivalent: usize,
    pub unspecified: usize,
    /// One for each suite.
    pub scores: Vec<Share>,
}

/// How one suite fares.
#[derive(Serialize)]
pub struct OnModel {
    #[serde(rename = "model_ms", serialize_with = "as_percent")]
    pub score: Share,
    #[serde(rename = "model_ms_star", serialize_with = "as_percent")]
    pub subsuming_score: Share,
    /// Whether it was made to kill some of these mutants.
    pub circular: bool,
    pub coverage: SuiteCoverage,
    #[serde(rename = "model_survivors")]
    pub survivors: Listed<Survivor>,
    #[serde(skip)]
    pub by_line: Listed<OnLine<Survivor>>,
    /// The operators of the mutants that it was made to kill. None are named if that is all.
    #[serde(skip)]
    pub made_against: Vec<Operator>,
    /// The user's own tests count by what their calls are to the model.
    #[serde(skip)]
    pub tests: usize,
    #[serde(skip)]
    pub steps: usize,
}

#[derive(Serialize)]
pub struct Survivor {
    pub operator: &'static str,
    pub change: String,
    #[serde(flatten)]
    pub place: Place,
    /// A test that kills it.
    steps: Option<Vec<suite_file::Step>>,
    /// That test, in words.
    #[serde(skip)]
    pub killer: Option<String>,
    /// Whether some test is known to kill it, found or not.
    #[serde(skip)]
    pub is_killable: bool,
}

pub(super) struct ModelScores {
    pub mutants: ModelMutants,
    pub suites: Vec<OnModel>,
    pub pairs: Vec<Pair>,
}

/// What the engine has found.
pub(super) struct ModelRun<'a> {
    /// Coverage is measured in this one.
    pub space: &'a StateSpace<'a>,
    /// Mutants are judged in this one.
    pub judged: &'a StateSpace<'a>,
    pub entries: &'a [Entry],
    pub scoring: &'a Scoring,
    /// For each suite.
    pub coverage: &'a [Coverage],
    pub limit: usize,
}

impl ModelRun<'_> {
    pub fn measure(&self, record: &Record) -> Result<ModelScores> {
        let machine = Machine::new(self.judged.model());
        let start = project::start(&machine)?;
        let operators = record.by_operator(Family::Model);
        let pairs = overlap::pairs(&record.suites, operators.keys().copied(), |pair, name| {
            let operator = Operator::ALL.iter().copied().find(|it| Some(it.name()) == name);
            self.scoring.whole_overlap(pair, operator)
        });
        let suites = (0..self.entries.len()).map(|suite| self.suite(suite, &start));
        Ok(ModelScores { mutants: self.mutants(), suites: suites.collect(), pairs })
    }

    fn mutants(&self) -> ModelMutants {
        let (scoring, suites) = (self.scoring, 0..self.entries.len());
        let by_operator = Operator::ALL.iter().map(|&operator| OfOperator {
            operator,
            total: scoring.total(Some(operator)),
            equivalent: scoring.count_among(Fate::Equivalent, Some(operator)),
            unspecified: scoring.count_among(Fate::Unspecified, Some(operator)),
            scores: suites.clone().map(|it| scoring.whole_score(it, Some(operator))).collect(),
        });
        ModelMutants {
            total: scoring.total(None),
            equivalent: scoring.count(Fate::Equivalent),
            unspecified: scoring.count(Fate::Unspecified),
            unknown: scoring.count(Fate::Unknown),
            unsampled: scoring.population - scoring.total(None),
            listed: scoring.transfer_count.as_ref().map(|_| scoring.mutants.len()),
            counted: scoring.transfer_count.as_ref().map(|count| count.total),
            handle_limit: self.judged.handle_limit(),
            killable: scoring.count(Fate::Killable),
            why_unknown: why_unknown(self.judged),
            by_operator: by_operator.filter(|it| it.total > 0).collect(),
        }
    }

    fn suite(&self, suite: usize, start: &Simulation<'_>) -> OnModel {
        let (scoring, Entry { tests, circular, .. }) = (self.scoring, &self.entries[suite]);
        let is_all = scoring.mutants.iter().all(|mutant| circular.contains(&mutant.operator));
        let survivors = Vec::from_iter(scoring.survivors(suite));
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for &index in &survivors {
            lines.entry(start.model().locate(scoring.mutants[index].span)).or_default().push(index);
        }
        let lines = Vec::from_iter(lines.into_values());
        OnModel {
            score: scoring.whole_score(suite, None),
            subsuming_score: scoring.subsuming_score(suite),
            circular: !circular.is_empty(),
            coverage: SuiteCoverage::of(self.space, &self.coverage[suite], self.limit),
            survivors: Listed::of(&survivors, self.limit, |&index| self.survivor(index, start)),
            by_line: Listed::of(&lines, self.limit, |line| OnLine {
                survivor: self.survivor(line[0], start),
                others: line.len() - 1,
            }),
            made_against: if is_all { Vec::new() } else { circular.clone() },
            tests: tests.len(),
            steps: count_steps(tests),
        }
    }

    fn survivor(&self, index: usize, start: &Simulation<'_>) -> Survivor {
        let (model, mutant) = (start.model(), &self.scoring.mutants[index]);
        let killer = self.scoring.killing_test(index);
        Survivor {
            operator: mutant.operator.name(),
            change: mutant.describe(model),
            place: Place::in_model(model, mutant.span),
            steps: killer.map(|test| suite_file::steps(start, test).collect()),
            killer: killer.map(|test| model.show_steps(test)),
            is_killable: killer.is_some() || self.scoring.is_counted(index),
        }
    }
}
