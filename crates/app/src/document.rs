//! Findings as sentences, tables and plots, which the terminal and the report both show.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Block {
    Sentence(String),
    /// What limits a result, such as a test that these data do not allow.
    Caveat(String),
    /// The first row is the heading. The first column is text, and the others are figures.
    Table(Vec<Vec<String>>),
    Plot(Plot),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub title: String,
    pub x: String,
    pub y: String,
    pub marks: Marks,
}

/// Each has named groups, and only finite numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marks {
    /// The values of each group.
    Boxes(Vec<(String, Vec<f64>)>),
    /// A normal quantile and the standardised value at it, so that normal data lie on the diagonal.
    Quantiles(Vec<(String, Vec<[f64; 2]>)>),
    /// The lower limit, the ratio and the upper limit.
    OddsRatios(Vec<(String, [f64; 3])>),
    Points(Vec<(String, Vec<[f64; 2]>)>),
    /// A value holds until the next point.
    Steps(Vec<(String, Vec<[f64; 2]>)>),
}
