//! Plots with a row for each name: boxes and odds ratios. A name stands above its row, so it may be long.

use maud::{Markup, html};

use super::{Axis, WIDTH, colour, frame};
use crate::document::Plot;

const ACROSS: [f64; 2] = [22.0, WIDTH - 22.0];
const ROW: f64 = 44.0;
/// From the top of a row to the middle of its marks.
const MIDDLE: f64 = 30.0;
const NAME_LETTERS: usize = 58;

/// Each row has a name, its figures in words, and marks around the height 0.
fn rows<'a>(
    plot: &Plot,
    axis: (&Axis, &str),
    guide: Option<f64>,
    rows: impl ExactSizeIterator<Item = (&'a str, String, Markup)>,
) -> Markup {
    let bottom = rows.len() as f64 * ROW;
    let marks = html! {
        @if let Some(value) = guide { path.guide d={"M" (axis.0.at(value)) ",0V" (bottom)} {} }
        @for (index, (name, figures, marks)) in rows.enumerate() {
            g transform={"translate(0," (index as f64 * ROW + MIDDLE) ")"} {
                path.grid d={"M" (ACROSS[0]) "," (ROW - MIDDLE) "H" (ACROSS[1])} {}
                title { (name) ": " (figures) }
                text.name x=(ACROSS[0]) y="-14" {
                    (name.chars().take(NAME_LETTERS).collect::<String>())
                    @if name.chars().count() > NAME_LETTERS { "…" }
                }
                (marks)
            }
        }
    };
    frame(plot, axis, [0.0, bottom], marks)
}

/// Tukey's box: each whisker ends at the last value within 1.5 times the box's length.
#[derive(Debug, PartialEq)]
struct Spread {
    quartiles: [f64; 3],
    whiskers: [f64; 2],
    outliers: Vec<f64>,
}

impl Spread {
    fn of(values: &[f64]) -> Option<Self> {
        let (mut sorted, last) = (values.to_vec(), values.len().checked_sub(1)?);
        sorted.sort_by(f64::total_cmp);
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let place = share * last as f64;
            let [below, above] = [place.floor(), place.ceil()].map(|it| sorted[it as usize]);
            below + (above - below) * place.fract()
        });
        let reach = 1.5 * (quartiles[2] - quartiles[0]);
        let fences = quartiles[0] - reach..=quartiles[2] + reach;
        let (inside, mut outliers): (Vec<f64>, Vec<f64>) =
            sorted.iter().copied().partition(|it| fences.contains(it));
        outliers.dedup();
        let whiskers = [inside.first()?.min(quartiles[0]), inside.last()?.max(quartiles[2])];
        Some(Self { quartiles, whiskers, outliers })
    }
}

pub fn boxes(plot: &Plot, groups: &[(String, Vec<f64>)]) -> Markup {
    let axis = Axis::linear(groups.iter().flat_map(|(_, values)| values).copied(), ACROSS);
    let each = groups.iter().enumerate().map(|(index, (name, values))| {
        let Some(Spread { quartiles, whiskers, outliers }) = Spread::of(values) else {
            return (&**name, "no values".to_owned(), html! {});
        };
        let ([low, median, high], [from, to]) =
            (quartiles.map(|it| axis.at(it)), whiskers.map(|it| axis.at(it)));
        let marks = html! {
            g.(colour(index)) {
                path.thin d=(format!("M{from},-4v8m0,-4H{low}M{to},-4v8m0,-4H{high}")) {}
                path.box d=(format!("M{low},-8H{high}v16H{low}z")) {}
                path.median d=(format!("M{median},-8v16")) {}
                @for outlier in outliers { circle.thin cx=(axis.at(outlier)) r="2.5" {} }
            }
        };
        let [low, median, high] = quartiles;
        let count = values.len();
        (
            &**name,
            format!("n = {count}, median {median:.3}, quartiles {low:.3} and {high:.3}"),
            marks,
        )
    });
    rows(plot, (&axis, &plot.y), None, each)
}

pub fn odds_ratios(plot: &Plot, ratios: &[(String, [f64; 3])]) -> Markup {
    let axis = Axis::logarithmic(ratios.iter().flat_map(|&(_, values)| values), ACROSS);
    let [least, most] = axis.ends();
    let each = ratios.iter().map(|(name, values @ [low, ratio, high])| {
        let [from, at, to] = values.map(|it| axis.at(it));
        // An interval that leaves the axis ends in an arrow.
        let left = if *low < least { "m5,-4l-5,4l5,4" } else { "m0,-4v8" };
        let right = if *high > most { "m-5,-4l5,4l-5,4" } else { "m0,-4v8" };
        let marks = html! {
            g.s0 {
                path.line d=(format!("M{from},0{left}M{from},0H{to}{right}")) {}
                circle.dots cx=(at) r="4.5" {}
            }
        };
        (&**name, format!("{ratio:.3}, from {low:.3} to {high:.3}"), marks)
    });
    rows(plot, (&axis, &plot.x), Some(1.0), each)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_has_interpolated_quartiles_and_leaves_outliers_out_of_its_whiskers() {
        let spread =
            Spread { quartiles: [2.25, 3.5, 4.75], whiskers: [1.0, 5.0], outliers: vec![40.0] };
        assert_eq!(Spread::of(&[5.0, 40.0, 1.0, 2.0, 4.0, 3.0]), Some(spread));
        assert_eq!(Spread::of(&[7.0]).unwrap().whiskers, [7.0, 7.0]);
        assert_eq!(Spread::of(&[]), None);
    }
}
