//! An analysis as it is put together.

use serde::{Serialize, Serializer};
use sneakpath_stats::{ALPHA, Computed, Reported, ShapiroWilk, normal_quantiles, shapiro_wilk};

use super::phrases::{figure, p_is};
use crate::document::{Block, Marks, Plot, Section};

/// A result in figures and in words. Its JSON is the result's, with the sentences and the notes.
#[derive(Serialize)]
pub struct Analysis<T> {
    #[serde(flatten)]
    pub result: T,
    #[serde(flatten, serialize_with = "as_words")]
    pub section: Section,
}

impl<T> Analysis<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Analysis<U> {
        Analysis { result: convert(self.result), section: self.section }
    }
}

/// Tables and plots only repeat the result's figures, so they are left out.
fn as_words<S: Serializer>(section: &Section, to: S) -> Result<S::Ok, S::Error> {
    #[derive(Default, Serialize)]
    struct Words<'a> {
        sentences: Vec<&'a str>,
        notes: Vec<&'a str>,
    }

    let mut words = Words::default();
    for block in &section.blocks {
        match block {
            Block::Sentence(text) => words.sentences.push(text),
            Block::Caveat(text) => words.notes.push(text),
            Block::Table(_) | Block::Plot(_) => {}
        }
    }
    words.serialize(to)
}

/// The section of an analysis, while it is written.
pub struct Findings(Section);

impl Findings {
    pub fn new(title: String, notes: &[String]) -> Self {
        Self(Section { title, blocks: notes.iter().cloned().map(Block::Caveat).collect() })
    }

    pub fn say(&mut self, sentence: impl Into<String>) {
        self.0.blocks.push(Block::Sentence(sentence.into()));
    }

    pub fn note(&mut self, caveat: impl Into<String>) {
        self.0.blocks.push(Block::Caveat(caveat.into()));
    }

    /// The result, or else a note of why there is none.
    pub fn defined<'a, T>(&mut self, what: &str, outcome: &'a Computed<T>) -> Option<&'a T> {
        outcome
            .as_ref()
            .inspect_err(|cause| self.note(format!("{what} is undefined ({cause}).")))
            .ok()
    }

    pub fn table(&mut self, heading: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let heading = Vec::from_iter(heading.iter().map(ToString::to_string));
        let padded = |mut row: Vec<String>| {
            row.resize(heading.len(), "-".into());
            row
        };
        let rows = Vec::from_iter(rows.into_iter().map(padded));
        if !rows.is_empty() {
            self.0.blocks.push(Block::Table([vec![heading], rows].concat()));
        }
    }

    pub fn plot(&mut self, title: impl Into<String>, [x, y]: [&str; 2], marks: Marks) {
        self.0.blocks.push(Block::Plot(Plot {
            title: title.into(),
            x: x.into(),
            y: y.into(),
            marks,
        }));
    }

    pub fn quantile_plot<'a>(
        &mut self,
        of: &str,
        samples: impl Iterator<Item = (&'a str, &'a [f64])>,
    ) {
        let points =
            samples.filter_map(|(name, it)| Some((name.into(), normal_quantiles(it).ok()?)));
        let points = Vec::from_iter(points);
        if !points.is_empty() {
            let axes = ["normal quantile", "standardised value"];
            self.plot(format!("Q-Q plot of {of}"), axes, Marks::Quantiles(points));
        }
    }

    /// Checks that a model's errors look normal, as its tests assume.
    pub fn check_residuals(&mut self, residuals: &[f64]) -> Reported<ShapiroWilk> {
        let normality = shapiro_wilk(residuals);
        if let Some(test) = normality.ok().filter(|test| test.p < ALPHA) {
            self.note(format!(
                "The residuals do not look normal (Shapiro-Wilk W = {}, {}), so in a small sample \
                 the p-values are rough.",
                figure(test.w),
                p_is("p", test.p)
            ));
        }
        self.quantile_plot("the residuals", [("residuals", residuals)].into_iter());
        Reported(normality)
    }

    pub fn finish<T>(self, result: T) -> Analysis<T> {
        Analysis { result, section: self.0 }
    }
}
