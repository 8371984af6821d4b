//! What ripping a page found, for the head of the model and for the user.

use std::path::Path;

use serde::Serialize;
use sneakpath_connect::target_outline;
use sneakpath_connect::web::rip::{Omissions, Ripped};
use sneakpath_formats::printable;
use sneakpath_model::{counted, grouped};

use crate::commands::parts::CommandResult;
use crate::messages::size_of_suite;

#[derive(Serialize)]
pub struct RippedPage {
    /// The model's file.
    pub model: String,
    gui_states: usize,
    /// More than the GUI states, where some are told apart by route.
    states: usize,
    transitions: usize,
    event_flow: FlowSize,
    suite: SuiteSize,
    performed: Performed,
    budget_ended: bool,
    left_out: Omissions,
    /// The URL or the file.
    #[serde(skip)]
    pub page: String,
    #[serde(skip)]
    budget: usize,
}

#[derive(Serialize)]
struct FlowSize {
    events: usize,
    edges: usize,
}

#[derive(Serialize)]
struct SuiteSize {
    tests: usize,
    steps: usize,
}

#[derive(Serialize)]
struct Performed {
    events: usize,
    resets: usize,
}

impl CommandResult for RippedPage {}

impl RippedPage {
    pub(super) fn of(ripped: Ripped, page: String, model: &Path, budget: usize) -> Self {
        Self {
            model: model.to_string_lossy().into_owned(),
            gui_states: ripped.gui_states,
            states: ripped.states,
            transitions: ripped.transitions,
            event_flow: FlowSize { events: ripped.flow.events(), edges: ripped.flow.edges() },
            suite: SuiteSize { tests: ripped.tests, steps: ripped.steps },
            performed: Performed { events: ripped.events, resets: ripped.resets },
            budget_ended: ripped.is_cut_short,
            left_out: ripped.omissions,
            page,
            budget,
        }
    }

    /// Each thing that was made, and its size in words.
    pub fn sizes(&self) -> [(&'static str, String); 3] {
        let mut states = counted(self.gui_states, "GUI state");
        if self.states > self.gui_states {
            states += &format!(" ({} when told apart by route)", grouped(self.states));
        }
        let FlowSize { events, edges } = self.event_flow;
        let suite = size_of_suite(self.suite.tests, self.suite.steps);
        [
            ("model", format!("{states}, {}", counted(self.transitions, "transition"))),
            (
                "event-flow graph",
                format!("{}, {}", counted(events, "event"), counted(edges, "edge")),
            ),
            ("default suite", format!("{suite}, which passed on the page")),
        ]
    }

    /// Why the exploration ended, as a sentence.
    pub fn ending(&self) -> String {
        let budget = counted(self.budget, "event");
        if self.budget_ended {
            format!("The budget of {budget} ended the exploration; --events goes further.")
        } else {
            format!("Nothing new was left to try, within the budget of {budget}.")
        }
    }

    /// The kinds of thing that the model leaves out, each with a heading and entries of one line.
    pub fn omissions(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let all = &self.left_out;
        let kinds = [
            ("Texts that differ between clean runs, where * stands for anything", &all.varying),
            (
                "Events that depend on hidden state, so states are told apart by route",
                &all.route_dependent,
            ),
            ("Events left out, since clean runs differ after them", &all.unsteady),
            ("Events left out where they failed", &all.failed),
            ("Avoided", &all.avoided),
            ("Not followed to another origin", &all.other_origin),
        ];
        let kinds = kinds.into_iter().filter(|(_, entries)| !entries.is_empty());
        kinds.map(|(heading, entries)| (heading, entries.iter().map(|it| one_line(it)).collect()))
    }

    /// The head of the model's file.
    pub(super) fn as_comments(&self) -> String {
        let mut lines = vec![format!("Ripped from {}", one_line(&target_outline(&self.page)))];
        lines.extend(self.sizes().map(|(label, text)| format!("The {label}: {text}.")));
        lines.push(self.ending());
        for (heading, entries) in self.omissions() {
            lines.extend([String::new(), format!("{heading}:")]);
            lines.extend(entries.iter().map(|entry| format!("  {entry}")));
        }
        lines.iter().map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect()
    }
}

fn one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\r'], " "))
}
