//! How a generated suite stands to its goals.

use serde_json::json;
use sneakpath_engine::{
    Coverage, Generated, Guarantee, SingleTest, StateSpace, Status, Tally, Tour, count_steps,
};
use sneakpath_model::{counted, grouped};

use crate::messages::{Listing, size};
use crate::terminal::{DOUBTFUL, HEADING, Out};

pub fn as_json(Generated { tests, coverage, tour }: &Generated) -> serde_json::Value {
    let goals = tally_as_json(coverage.tally());
    let mut fields = json!({"tests": tests.len(), "steps": count_steps(tests), "goals": goals});
    if let Some(tour) = tour {
        let single_test = match tour.single_test {
            SingleTest::Found => "found",
            SingleTest::Impossible => "impossible",
            SingleTest::Unknown => "unknown",
        };
        fields["tour"] = json!({"tests": tour.tests, "single_test": single_test});
    }
    if let Some(guarantee) = &coverage.guarantee {
        fields["complete"] = guarantee_as_json(guarantee);
    }
    fields
}

pub fn guarantee_as_json(
    Guarantee { states, extra_states, stimuli, .. }: &Guarantee,
) -> serde_json::Value {
    json!({"states": states, "extra_states": extra_states, "inputs": stimuli})
}

pub fn tally_as_json(tally: Tally) -> serde_json::Value {
    json!({
        "total": tally.total(),
        "covered": tally.covered,
        "infeasible": tally.infeasible,
        "unknown": tally.unknown + tally.uncovered,
    })
}

pub fn show(out: &mut Out, space: &StateSpace<'_>, generated: &Generated, listing: Listing) {
    let Generated { tests, coverage, tour } = generated;
    if !coverage.by_criterion.is_empty() {
        show_table(out, coverage);
        show_empty_criteria(out, coverage);
        out.line("");
    }
    let kinds = [
        (Status::Infeasible, HEADING, "infeasible", ": no test can cover these".to_owned()),
        (Status::Unknown, DOUBTFUL, "unknown", format!(": {}", why_unknown(space))),
    ];
    for (status, style, label, explanation) in kinds {
        let goals: Vec<_> = coverage.open.iter().filter(|goal| goal.status == status).collect();
        let unlisted = if status == Status::Unknown { coverage.unlisted } else { 0 };
        if goals.len() + unlisted == 0 {
            continue;
        }
        out.labelled(style, label, explanation);
        listing.show(out, &goals, |out, goal| {
            out.line(format!("  {}  {}", space.model().place(goal.span), goal.description));
        });
        if unlisted > 0 {
            out.line(format!(
                "  and {} past the budget, never searched",
                counted(unlisted, "goal")
            ));
        }
        out.line("");
    }
    if let Some(guarantee) = &coverage.guarantee {
        out.labelled(HEADING, "complete", format!(": {guarantee}"));
    }
    if let Some(tour) = tour {
        show_tour(out, space, *tour);
    }
    out.labelled(HEADING, &size(tests), "");
}

fn show_tour(out: &mut Out, space: &StateSpace<'_>, tour: Tour) {
    let takes = format!(": it takes {}", counted(tour.tests, "test"));
    match tour.single_test {
        SingleTest::Found => {}
        SingleTest::Impossible => {
            out.labelled(HEADING, "tour", takes + ", since no single test covers every transition");
        }
        SingleTest::Unknown => {
            let why = why_unknown(space);
            out.labelled(DOUBTFUL, "tour", format!("{takes}, but a single one may exist: {why}"));
        }
    }
}

/// A criterion with no goals is not met by anything, and should not look so.
pub fn show_empty_criteria(out: &mut Out, coverage: &Coverage) {
    for (criterion, _) in coverage.by_criterion.iter().filter(|(_, tally)| tally.total() == 0) {
        out.line(format!("`{criterion}` has no goals: {}.", criterion.why_no_goals()));
    }
}

fn show_table(out: &mut Out, coverage: &Coverage) {
    let row = |name: &str, tally: Tally| {
        let unknown = tally.unknown + tally.uncovered;
        let counts = [tally.total(), tally.covered, tally.infeasible, unknown].map(grouped);
        [name.to_owned()].into_iter().chain(counts).collect()
    };
    let heading = ["criterion", "goals", "covered", "infeasible", "unknown"];
    let mut rows = vec![heading.map(String::from).to_vec()];
    rows.extend(
        coverage.by_criterion.iter().map(|&(criterion, tally)| row(criterion.name(), tally)),
    );
    if coverage.by_criterion.len() > 1 {
        rows.push(row("all", coverage.tally()));
    }
    out.table(&rows);
}

/// Why a search ended with neither a test nor a proof. It always names `--budget`.
pub fn why_unknown(space: &StateSpace<'_>) -> String {
    match space.shortfall() {
        Some(reason) if reason.contains("--budget") => reason,
        Some(reason) => format!("{reason} (`--budget` may find more, but no proof)"),
        None => "the search reached its limits (`--budget` goes further)".to_owned(),
    }
}
