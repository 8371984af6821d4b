//! Plots with two axes: points, quantiles and steps.

use indexmap::IndexSet;
use maud::{Markup, html};

use super::{Axis, WIDTH, colour, frame};
use crate::document::Plot;

const ACROSS: [f64; 2] = [62.0, WIDTH - 18.0];
const UP: [f64; 2] = [236.0, 10.0];
/// Series differ in more than colour.
const SHAPES: [&str; 4] = [
    "m-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0-7,0",
    "m-3,-3h6v6h-6z",
    "m0,-4l4,7h-8z",
    "m0,-4.5l4.5,4.5l-4.5,4.5l-4.5,-4.5z",
];
const DASHES: [&str; 4] = ["none", "7 3", "2 3", "9 3 2 3"];

type Series = [(String, Vec<[f64; 2]>)];

struct Plane {
    x: Axis,
    y: Axis,
}

impl Plane {
    fn of(series: &Series) -> Self {
        let along = |axis: usize| series.iter().flat_map(|(_, it)| it).map(move |it| it[axis]);
        Self { x: Axis::linear(along(0), ACROSS), y: Axis::linear(along(1), UP) }
    }

    fn at(&self, [x, y]: [f64; 2]) -> String {
        format!("{},{}", self.x.at(x), self.y.at(y))
    }

    fn dots(&self, series: &Series) -> Markup {
        html! {
            @for (index, (_, points)) in series.iter().enumerate() {
                (dots(index, points.iter().map(|&point| self.at(point))))
            }
        }
    }

    /// `key` draws the sample of a series in the legend.
    fn draw(
        &self,
        plot: &Plot,
        series: &Series,
        marks: Markup,
        key: fn(usize) -> Markup,
    ) -> Markup {
        let inside = html! {
            @for (value, label) in &self.y.ticks {
                @let y = self.y.at(*value);
                path.grid d={"M" (ACROSS[0]) "," (y) "H" (ACROSS[1])} {}
                text.tick x=(ACROSS[0] - 7.0) y=(y) dy="4" text-anchor="end" { (label) }
            }
            text transform={"translate(13," ((UP[0] + UP[1]) / 2.0) ") rotate(-90)"} text-anchor="middle" { (plot.y) }
            (marks)
        };
        html! {
            (frame(plot, (&self.x, &plot.x), [UP[1], UP[0]], inside))
            ul.legend {
                @for (index, (name, _)) in series.iter().enumerate().filter(|(_, it)| !it.0.is_empty()) {
                    li { svg viewBox="0 0 24 12" aria-hidden="true" { (key(index)) } (name) }
                }
            }
        }
    }
}

/// Dots in one place are drawn once.
fn dots(series: usize, places: impl Iterator<Item = String>) -> Markup {
    let shape = SHAPES[series % SHAPES.len()];
    let path: String =
        IndexSet::<_>::from_iter(places).iter().flat_map(|it| ["M", it, shape]).collect();
    html! { path.dots.(colour(series)) d=(path) {} }
}

fn line(series: usize, path: &str) -> Markup {
    html! { path.line.(colour(series)) d=(path) stroke-dasharray=(DASHES[series % DASHES.len()]) {} }
}

fn dot_key(series: usize) -> Markup {
    dots(series, std::iter::once("12,6".to_owned()))
}

pub fn points(plot: &Plot, series: &Series) -> Markup {
    let plane = Plane::of(series);
    plane.draw(plot, series, plane.dots(series), dot_key)
}

/// Both axes have one range, so that normal data lie on the diagonal.
pub fn quantiles(plot: &Plot, series: &Series) -> Markup {
    let all = series.iter().flat_map(|(_, points)| points.as_flattened()).copied();
    let plane = Plane { x: Axis::linear(all.clone(), ACROSS), y: Axis::linear(all, UP) };
    let [from, to] = plane.x.ends().map(|end| plane.at([end, end]));
    let marks = html! { path.guide d={"M" (from) "L" (to)} {} (plane.dots(series)) };
    plane.draw(plot, series, marks, dot_key)
}

pub fn steps(plot: &Plot, series: &Series) -> Markup {
    let plane = Plane::of(series);
    let marks = html! {
        @for (index, (_, points)) in series.iter().enumerate() {
            @if let (Some(&first), Some(&last)) = (points.first(), points.last()) {
                @let moves = points.iter().map(|&[x, y]| format!("H{}V{}", plane.x.at(x), plane.y.at(y)));
                (line(index, &format!("M{}{}", plane.at(first), moves.collect::<String>())))
                (dots(index, std::iter::once(plane.at(last))))
            }
        }
    };
    plane.draw(plot, series, marks, |series| line(series, "M0,6H24"))
}
