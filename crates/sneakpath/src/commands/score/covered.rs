//! What each suite covers under each criterion, and what it leaves out.

use std::collections::BTreeMap;

use serde_json::json;
use sneakpath_app::goals;
use sneakpath_app::messages::Listing;
use sneakpath_app::terminal::{HEADING, Out};
use sneakpath_engine::{Coverage, OpenGoal, Share, StateSpace, Status, Tally};
use sneakpath_model::{counted, grouped};

use super::Entry;
use super::report::share;

pub struct Covered<'a> {
    pub space: &'a StateSpace<'a>,
    pub entries: &'a [Entry],
    /// For each suite. The first criterion is `transitions`.
    pub coverage: &'a [Coverage],
    pub listing: Listing,
}

/// An unknown goal counts as not covered.
fn covered_share(tally: Tally) -> Share {
    Share { killed: tally.covered, of: tally.total() - tally.infeasible }
}

/// For each tag, the goals that bear on it.
type ByTag<'g> = BTreeMap<&'g str, Vec<&'g OpenGoal>>;

fn by_tag<'g>(gaps: &[&'g OpenGoal]) -> ByTag<'g> {
    let mut by_tag = ByTag::new();
    for &goal in gaps {
        goal.tags.iter().for_each(|tag| by_tag.entry(tag).or_default().push(goal));
    }
    by_tag
}

impl Covered<'_> {
    /// The goals that a suite does not cover and that are not proved infeasible, by line.
    fn gaps(&self, suite: usize) -> Vec<&OpenGoal> {
        let open = self.coverage[suite].open.iter();
        let mut gaps: Vec<_> = open.filter(|goal| goal.status != Status::Infeasible).collect();
        gaps.sort_by_key(|goal| goal.span);
        gaps
    }

    pub fn as_json(&self, suite: usize) -> serde_json::Value {
        let gaps = self.gaps(suite);
        let of_goal = |goal: &&OpenGoal| {
            let (file, line) = self.space.model().locate(goal.span);
            json!({
                "goal": goal.description,
                "status": if goal.status == Status::Unknown { "unknown" } else { "uncovered" },
                "file": file,
                "line": line,
                "tags": goal.tags,
            })
        };
        let criteria = self.coverage[suite].by_criterion.iter().map(|&(criterion, tally)| {
            let own: Vec<_> = gaps.iter().copied().filter(|it| it.criterion == criterion).collect();
            let tags = by_tag(&own).into_iter().map(|(tag, goals)| (tag, goals.len()));
            json!({
                "criterion": criterion.name(),
                "total": tally.total(),
                "covered": tally.covered,
                "uncovered": tally.uncovered,
                "infeasible": tally.infeasible,
                "unknown": tally.unknown,
                "percent": covered_share(tally).percent(),
                "open": own.iter().take(self.listing.limit()).map(of_goal).collect::<Vec<_>>(),
                "open_by_tag": tags.collect::<BTreeMap<_, _>>(),
            })
        });
        criteria.collect()
    }

    /// Nothing for `transitions` alone, which the table of suites has.
    pub fn show_table(&self, out: &mut Out) {
        let Some(first) = self.coverage.first().filter(|it| it.by_criterion.len() > 1) else {
            return;
        };
        let heading = ["coverage", "goals", "infeasible"].map(String::from).into_iter();
        let mut rows = vec![heading.chain(self.entries.iter().map(|it| it.name.clone())).collect()];
        for (at, (criterion, tally)) in first.by_criterion.iter().enumerate() {
            let counts = [criterion.to_string(), grouped(tally.total()), grouped(tally.infeasible)];
            let shares = self.coverage.iter().map(|it| share(covered_share(it.by_criterion[at].1)));
            rows.push(counts.into_iter().chain(shares).collect());
        }
        out.table(&rows);
        goals::show_empty_criteria(out, first);
        if self.coverage.iter().any(|each| each.tally().unknown > 0) {
            let reason = goals::why_unknown(self.space);
            out.line(format!("Unknown goals count as not covered: {reason}."));
        }
        out.line("");
    }

    pub fn show_gaps(&self, out: &mut Out, suite: usize) {
        let (model, gaps) = (self.space.model(), self.gaps(suite));
        let (name, unlisted) = (&self.entries[suite].name, self.coverage[suite].unlisted);
        if gaps.len() + unlisted == 0 {
            return;
        }
        out.line("");
        let count = counted(gaps.len() + unlisted, "goal");
        out.labelled(HEADING, &format!("{count} not covered by {name}"), "");
        self.listing.show(out, &gaps, |out, goal| {
            let doubt = if goal.status == Status::Unknown { " (unknown)" } else { "" };
            let place = model.place(goal.span);
            out.line(format!("  {place}  {}: {}{doubt}", goal.criterion, goal.description));
        });
        if unlisted > 0 {
            out.line(format!(
                "  and {} past the budget, never measured",
                counted(unlisted, "goal")
            ));
        }
        let by_tag: Vec<_> = by_tag(&gaps).into_iter().collect();
        if !by_tag.is_empty() {
            out.labelled(HEADING, "by requirement", "");
        }
        self.listing.show(out, &by_tag, |out, (tag, goals)| {
            let first = model.place(goals[0].span);
            out.line(format!("  @{tag}  {}, the first at {first}", counted(goals.len(), "goal")));
        });
    }
}
