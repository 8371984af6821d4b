//! Prints what each suite covers under each criterion, and what it leaves out.

use sneakpath_app::commands::score::coverage::{GapStatus, Requirement, SuiteCoverage};
use sneakpath_app::commands::score::model::OnModel;
use sneakpath_app::messages::share;
use sneakpath_engine::Share;
use sneakpath_model::{counted, grouped};

use super::screen::Room;
use crate::commands::goals;
use crate::terminal::{HEADING, Out};

/// `12/14`
pub fn of_transitions(suite: &OnModel) -> String {
    let Share { killed: covered, of } = suite.coverage.by_criterion[0].share;
    format!("{}/{}", grouped(covered), grouped(of))
}

/// Nothing for `transitions` alone, which the table of suites has.
pub fn show_table(out: &mut Out, suites: &[(&str, &OnModel)]) {
    let all = Vec::from_iter(suites.iter().map(|(_, suite)| &suite.coverage));
    let Some(first) = all.first().filter(|it| it.by_criterion.len() > 1) else { return };
    let heading = ["coverage", "goals", "infeasible"].into_iter();
    let mut rows = vec![heading.chain(suites.iter().map(|it| it.0)).map(String::from).collect()];
    for (at, goals) in first.by_criterion.iter().enumerate() {
        let counts = [goals.criterion.to_string(), grouped(goals.total), grouped(goals.infeasible)];
        let shares = all.iter().map(|it| share(it.by_criterion[at].share));
        rows.push(counts.into_iter().chain(shares).collect());
    }
    out.table(&rows);
    for empty in first.by_criterion.iter().filter(|goals| goals.total == 0) {
        goals::show_lack_of_goals(out, empty.criterion);
    }
    if all.iter().flat_map(|it| &it.by_criterion).any(|goals| goals.unknown > 0) {
        out.line(format!("Unknown goals count as not covered: {}.", first.why_unknown));
    }
    out.line("");
}

pub fn show_gaps(out: &mut Out, name: &str, coverage: &SuiteCoverage, room: Room) {
    let SuiteCoverage { gaps, by_requirement, unmeasured, .. } = coverage;
    if gaps.total + unmeasured == 0 {
        return;
    }
    let count = counted(gaps.total + unmeasured, "goal");
    out.labelled(HEADING, &format!("{count} not covered by {name}"), "");
    room.list(out, gaps, |out, gap| {
        let doubt = if gap.status == GapStatus::Unknown { " (unknown)" } else { "" };
        out.line(format!("  {}  {}: {}{doubt}", gap.place, gap.criterion, gap.goal));
    });
    if *unmeasured > 0 {
        let goals = counted(*unmeasured, "goal");
        out.line(format!("  and {goals} past the budget, never measured"));
    }
    if by_requirement.total > 0 && room.entries > 0 {
        out.labelled(HEADING, "by requirement", "");
    }
    room.list(out, by_requirement, |out, Requirement { tag, gaps, first }| {
        out.line(format!("  @{tag}  {}, the first at {first}", counted(*gaps, "goal")));
    });
}
