//! How a generated suite stands to its goals.

use sneakpath_app::commands::goals::{GoalCounts, SuiteSummary, TourSummary};
use sneakpath_app::messages::size_of_suite;
use sneakpath_engine::{Criterion, SingleTest};
use sneakpath_model::{counted, grouped};

use crate::terminal::{DOUBTFUL, HEADING, Out};

pub fn show(out: &mut Out, summary: &SuiteSummary) {
    let SuiteSummary { by_criterion, why_unknown, .. } = summary;
    if !by_criterion.is_empty() {
        show_table(out, summary);
        for (criterion, _) in by_criterion.iter().filter(|(_, goals)| goals.total == 0) {
            show_lack_of_goals(out, *criterion);
        }
        out.line("");
    }
    let limit = summary.handle_limit.as_ref().map(|limit| format!(" that makes {limit}"));
    let why_infeasible = format!("no test{} can cover these", limit.unwrap_or_default());
    let kinds = [
        (HEADING, "infeasible", &why_infeasible, &summary.infeasible, 0),
        (DOUBTFUL, "unknown", why_unknown, &summary.unknown, summary.unsearched),
    ];
    for (style, label, explanation, goals, unsearched) in kinds {
        if goals.total + unsearched == 0 {
            continue;
        }
        out.labelled(style, label, format!(": {explanation}"));
        out.list(goals, |out, (place, goal)| out.line(format!("  {place}  {goal}")));
        if unsearched > 0 {
            let goals = counted(unsearched, "goal");
            out.line(format!("  and {goals} past the budget, never searched"));
        }
        out.line("");
    }
    if let Some(complete) = &summary.complete {
        out.labelled(HEADING, "complete", format!(": {}", complete.in_words));
    }
    if let Some(tour) = &summary.tour {
        show_tour(out, tour, why_unknown);
    }
    out.labelled(HEADING, &size_of_suite(summary.tests, summary.steps), "");
}

/// A criterion with no goals is not met by anything, and should not look so.
pub fn show_lack_of_goals(out: &mut Out, criterion: Criterion) {
    out.line(format!("`{criterion}` has no goals: {}.", criterion.why_no_goals()));
}

fn show_tour(out: &mut Out, tour: &TourSummary, why_unknown: &str) {
    let takes = format!(": it takes {}", counted(tour.tests, "test"));
    match tour.single_test {
        SingleTest::Found => {}
        SingleTest::Impossible => {
            out.labelled(HEADING, "tour", takes + ", since no single test covers every transition");
        }
        SingleTest::Unknown => {
            let doubt = format!("{takes}, but a single one may exist: {why_unknown}");
            out.labelled(DOUBTFUL, "tour", doubt);
        }
    }
}

fn show_table(out: &mut Out, SuiteSummary { goals, by_criterion, .. }: &SuiteSummary) {
    let row = |name: &str, GoalCounts { total, covered, infeasible, unknown }| {
        let counts = [total, covered, infeasible, unknown].map(grouped);
        [name.to_owned()].into_iter().chain(counts).collect()
    };
    let heading = ["criterion", "goals", "covered", "infeasible", "unknown"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    rows.extend(by_criterion.iter().map(|&(criterion, goals)| row(criterion.name(), goals)));
    if by_criterion.len() > 1 {
        rows.push(row("all", *goals));
    }
    out.table(&rows);
}
