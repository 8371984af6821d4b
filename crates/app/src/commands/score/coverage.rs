//! What a suite covers under each criterion, and what it leaves out.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use sneakpath_engine::{Coverage, Criterion, OpenGoal, Share, StateSpace, Status};
use sneakpath_model::Model;

use crate::commands::goals::why_unknown;
use crate::commands::parts::{Listed, Place, as_percent};

/// In JSON, just the list of criteria.
pub struct SuiteCoverage {
    /// The first is `transitions`.
    pub by_criterion: Vec<UnderCriterion>,
    /// Those of all criteria, by line.
    pub gaps: Listed<Gap>,
    pub by_requirement: Listed<Requirement>,
    /// How many more goals lie past the budget, and were never measured.
    pub unmeasured: usize,
    pub why_unknown: String,
}

#[derive(Serialize)]
pub struct UnderCriterion {
    #[serde(serialize_with = "by_name")]
    pub criterion: Criterion,
    pub total: usize,
    covered: usize,
    uncovered: usize,
    pub infeasible: usize,
    pub unknown: usize,
    /// Of the goals that are not infeasible.
    #[serde(rename = "percent", serialize_with = "as_percent")]
    pub share: Share,
    open: Listed<Gap>,
    open_by_tag: BTreeMap<String, usize>,
}

/// A goal that the suite does not cover, and that is not proved infeasible.
#[derive(Serialize)]
pub struct Gap {
    pub goal: String,
    pub status: GapStatus,
    #[serde(flatten)]
    pub place: Place,
    tags: Vec<String>,
    #[serde(skip)]
    pub criterion: Criterion,
}

#[derive(PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GapStatus {
    /// Some test would cover it.
    Uncovered,
    Unknown,
}

/// A tag of the model, and the gaps that bear on it.
pub struct Requirement {
    pub tag: String,
    pub gaps: usize,
    pub first: Place,
}

impl SuiteCoverage {
    pub(super) fn of(space: &StateSpace<'_>, coverage: &Coverage, limit: usize) -> Self {
        let model = space.model();
        let mut gaps =
            Vec::from_iter(coverage.open.iter().filter(|it| it.status != Status::Infeasible));
        gaps.sort_by_key(|goal| goal.span);
        let by_criterion = coverage.by_criterion.iter().map(|&(criterion, tally)| {
            let own = Vec::from_iter(gaps.iter().copied().filter(|it| it.criterion == criterion));
            UnderCriterion {
                criterion,
                total: tally.total(),
                covered: tally.covered,
                uncovered: tally.uncovered,
                infeasible: tally.infeasible,
                unknown: tally.unknown,
                share: Share { killed: tally.covered, of: tally.total() - tally.infeasible },
                open: Listed::of(&own, limit, |goal| Gap::of(model, goal)),
                open_by_tag: by_tag(&own)
                    .into_iter()
                    .map(|(tag, it)| (tag.into(), it.len()))
                    .collect(),
            }
        });
        let requirements = Vec::from_iter(by_tag(&gaps));
        Self {
            by_criterion: by_criterion.collect(),
            gaps: Listed::of(&gaps, limit, |goal| Gap::of(model, goal)),
            by_requirement: Listed::of(&requirements, limit, |(tag, goals)| Requirement {
                tag: tag.to_string(),
                gaps: goals.len(),
                first: Place::in_model(model, goals[0].span),
            }),
            unmeasured: coverage.unlisted,
            why_unknown: why_unknown(space),
        }
    }
}

impl Serialize for SuiteCoverage {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.by_criterion.serialize(to)
    }
}

impl Gap {
    fn of(model: &Model, goal: &OpenGoal) -> Self {
        let is_unknown = goal.status == Status::Unknown;
        Self {
            goal: goal.description.clone(),
            status: if is_unknown { GapStatus::Unknown } else { GapStatus::Uncovered },
            place: Place::in_model(model, goal.span),
            tags: goal.tags.clone(),
            criterion: goal.criterion,
        }
    }
}

fn by_tag<'g>(gaps: &[&'g OpenGoal]) -> BTreeMap<&'g str, Vec<&'g OpenGoal>> {
    let mut by_tag = BTreeMap::<_, Vec<_>>::new();
    for &goal in gaps {
        goal.tags.iter().for_each(|tag| by_tag.entry(tag.as_str()).or_default().push(goal));
    }
    by_tag
}

fn by_name<S: Serializer>(criterion: &Criterion, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(criterion.name())
}
