//! Ripping: a model from a running page.

mod application;
mod events;
mod explore;
mod flow;
mod fold;
mod masks;
mod plan;
mod recorded_runs;
#[cfg(test)]
mod tests;
mod validate;
mod write;

use std::collections::{BTreeSet, HashSet};

use sneakpath_engine::{ImplementationError, Progress};

use self::application::{Application, Browser};
use self::events::Repertoire;
pub use self::events::{Avoid, AvoidError};
use self::explore::Explorer;
pub use self::flow::{EventFlow, is_flow_graph};
use self::recorded_runs::RecordedRuns;
use self::validate::{Validated, validate};
use super::Page;
use super::tokens::quoted;
use crate::{Settings, Target};

/// What to rip, and how far.
pub struct Request {
    /// Of the model.
    pub name: String,
    /// The most events to explore with. Validation takes more.
    pub budget: usize,
    pub avoided: Vec<Avoid>,
    /// Typed in place of the samples.
    pub texts: Vec<String>,
}

/// A model that has passed its own tests on the page, with the figures of its making.
pub struct Ripped {
    /// In the `.sneak` language.
    pub model: String,
    pub flow: EventFlow,
    pub gui_states: usize,
    /// More than the GUI states, where those are kept apart by their routes.
    pub states: usize,
    pub transitions: usize,
    /// Of the default suite, which has passed.
    pub tests: usize,
    pub steps: usize,
    /// All that were performed.
    pub events: usize,
    pub resets: usize,
    pub is_cut_short: bool,
    pub omissions: Omissions,
}

/// What the model leaves out, or masks.
#[derive(serde::Serialize)]
pub struct Omissions {
    /// The patterns of texts that differ between clean runs.
    pub varying: Vec<String>,
    /// Actions whose result depends on hidden state.
    pub route_dependent: Vec<String>,
    /// Actions whose result differs between clean runs by more than texts.
    pub unsteady: Vec<String>,
    /// Actions that could not be performed, or threw, with the reasons.
    pub failed: Vec<String>,
    pub avoided: Vec<String>,
    pub other_origin: Vec<String>,
}

/// Why a page gives no model.
#[derive(Debug, thiserror::Error)]
pub enum RipError {
    #[error(transparent)]
    Implementation(#[from] ImplementationError),
    #[error(
        "the page has nothing to press: no enabled button, link or field that is not avoided, \
         stays on the origin and works"
    )]
    NothingToPress,
    #[error(
        "the page starts differently after each reset, as in `{0}`; if its server keeps data, \
         give `reset` in [server]"
    )]
    UnsteadyStart(String),
    #[error("the page does not behave the same way twice, so no model of it passes its own tests")]
    Unsteady,
    #[error("the page cannot be written as a model: {0}")]
    Unwritable(String),
}

/// Explores a page, and repairs the model of it until its tests pass.
pub fn rip(
    target: &Target,
    settings: &Settings,
    request: Request,
    progress: &dyn Progress,
) -> Result<Ripped, RipError> {
    let page = Page::open(target, settings, Vec::new())?;
    rip_application(&mut Browser::new(page), request, progress)
}

fn rip_application(
    application: &mut dyn Application,
    Request { name, budget, avoided, texts }: Request,
    progress: &dyn Progress,
) -> Result<Ripped, RipError> {
    let mut explorer = Explorer::new(application, RecordedRuns::new(Repertoire { avoided, texts }));
    let is_cut_short = explorer.explore(budget, progress)?;
    let Validated { graph, splits, body, suite } = validate(&mut explorer, &name, progress)?;
    let Explorer { recorded, events, resets, refused, .. } = explorer;

    let (mut avoided, mut other_origin) = (BTreeSet::new(), BTreeSet::new());
    for widget in recorded.runs.iter().flat_map(|run| &run.guis).flat_map(|gui| &gui.widgets) {
        let line = || recorded.masks.apply(&format!("{} {}", widget.role, quoted(&widget.name)));
        if widget.leaves_origin {
            other_origin.insert(line());
        } else if widget.role != "text" && recorded.repertoire.avoids(&widget.role, &widget.name) {
            avoided.insert(line());
        }
    }
    let omissions = Omissions {
        varying: recorded.masks.patterns().iter().map(|text| format!("\"{text}\"")).collect(),
        route_dependent: splits.revealing.into_iter().collect(),
        unsteady: recorded.dropped.into_values().collect(),
        failed: refused.iter().map(|(action, why)| format!("{action} ({why})")).collect(),
        avoided: avoided.into_iter().collect(),
        other_origin: other_origin.into_iter().collect(),
    };
    Ok(Ripped {
        model: body,
        flow: EventFlow::of(&graph),
        gui_states: HashSet::<usize>::from_iter(graph.nodes.iter().map(|node| node.screen)).len(),
        states: graph.nodes.len(),
        transitions: graph.transitions(),
        tests: suite.len(),
        steps: suite.iter().map(Vec::len).sum(),
        events,
        resets,
        is_cut_short,
        omissions,
    })
}
