//! A model as a picture: what to draw, where it goes, and the SVG.

mod effort;
mod figure;
mod geometry;
mod layout;
mod svg;
mod text;
mod visits;

use figure::Figure;
use sneakpath_model::{Model, counted};
pub use visits::Visits;

use crate::error::{Error, Result};

const MAX_STATES: usize = 1_000;
const MAX_ARROWS: usize = 2_000;
const MAX_ROWS_PASSED: usize = 100_000;
const MAX_DEPTH: usize = 32;

/// One `<svg>` element, coloured by the visits if there are any. It has no ids and its styles reach
/// nothing outside it, so several can stand in one page.
pub fn svg(model: &Model, visits: Option<&Visits>) -> Result<String> {
    within(model.states.len(), MAX_STATES, "state")?;
    let depth = model.state_ids().map(|state| model.lineage(state).count()).max();
    within(depth.unwrap_or(0), MAX_DEPTH, "level")?;
    let figure = Figure::of(model, visits);
    within(figure.arrows.len(), MAX_ARROWS, "arrow")?;
    within(effort::rows_passed(&figure), MAX_ROWS_PASSED, "row crossing")?;
    let layout = layout::arrange(&figure).map_err(|why| {
        Error::Input(format!("the model cannot be laid out: {why}; {OTHER_TOOL}"))
    })?;
    Ok(svg::render(&model.name, &figure, &layout, visits))
}

const OTHER_TOOL: &str = "`sneakpath convert --to dot` writes a file for Graphviz";

fn within(count: usize, limit: usize, noun: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let (count, limit) = (counted(count, noun), counted(limit, noun));
    Err(Error::Input(format!(
        "the drawing would have {count}, and the limit is {limit}; {OTHER_TOOL}"
    )))
}
