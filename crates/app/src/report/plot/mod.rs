//! Plots as inline SVG. They name classes and no colours, so that they follow the page's theme.

mod axis;
mod plane;
mod rows;

use axis::Axis;
use maud::{Markup, html};

use crate::document::{Marks, Plot};

/// Narrow enough that its text can be read on a phone.
const WIDTH: f64 = 440.0;
/// The room below the marks, for ticks and the name of the axis.
const FOOT: f64 = 44.0;
/// As in `figures.css`.
const COLOURS: usize = 8;

pub fn figure(plot: &Plot) -> Markup {
    let body = match &plot.marks {
        Marks::Boxes(groups) => rows::boxes(plot, groups),
        Marks::OddsRatios(ratios) => rows::odds_ratios(plot, ratios),
        Marks::Quantiles(series) => plane::quantiles(plot, series),
        Marks::Points(series) => plane::points(plot, series),
        Marks::Steps(series) => plane::steps(plot, series),
    };
    html! { figure.plot { figcaption { (plot.title) } (body) } }
}

fn colour(index: usize) -> String {
    format!("s{}", index % COLOURS)
}

/// The picture, with its horizontal axis under the marks.
fn frame(
    plot: &Plot,
    (axis, name): (&Axis, &str),
    [top, bottom]: [f64; 2],
    marks: Markup,
) -> Markup {
    let [left, right] = axis.ends().map(|end| axis.at(end));
    html! {
        svg viewBox={"0 0 " (WIDTH) " " (bottom + FOOT)} role="img" aria-label=(plot.title) {
            @for (value, label) in &axis.ticks {
                path.grid d={"M" (axis.at(*value)) "," (top) "V" (bottom)} {}
                text.tick x=(axis.at(*value)) y=(bottom + 17.0) text-anchor="middle" { (label) }
            }
            text x=((left + right) / 2.0) y=(bottom + 37.0) text-anchor="middle" { (name) }
            (marks)
        }
    }
}
