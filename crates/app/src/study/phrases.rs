//! How a study words its findings.

use super::data::Condition;
use crate::analysis::Analysis;
use crate::document::{Block, Section};
use crate::error::{Error, Result};
use crate::runs::record::Family;

impl Condition {
    /// As `code mutants (mujava), oracle state`.
    pub fn words(&self) -> String {
        let family = if self.mutants == Family::Model { "model" } else { "code" };
        let oracle = self.oracle.as_ref().map(|it| format!(", oracle {it}")).unwrap_or_default();
        format!("{family} mutants ({}){oracle}", self.operators)
    }
}

/// Only a whole share rounds to 100%.
pub fn percent(share: Option<f64>) -> String {
    let shown = |share: f64| if share < 1.0 - 1e-12 { share.min(0.999) } else { share };
    share.map_or_else(|| "-".to_owned(), |share| format!("{:.1}%", 100.0 * shown(share)))
}

pub fn decimal(value: Option<f64>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| format!("{value:.1}"))
}

pub fn table(heading: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Block {
    let heading = heading.iter().map(ToString::to_string).collect();
    Block::Table(std::iter::once(heading).chain(rows).collect())
}

/// An analysis that these data do not allow becomes a caveat, so that the others still run.
pub fn blocks<T>(analysis: Result<Analysis<T>>) -> Vec<Block> {
    let why = match analysis {
        Ok(analysis) => return analysis.section.blocks,
        Err(Error::Input(why) | Error::Harness(why) | Error::Finding(why)) => why,
        Err(Error::Rejected(rejection)) => {
            rejection.diagnostics.into_iter().map(|it| it.message).collect()
        }
    };
    vec![Block::Caveat(format!("There is no analysis: {why}."))]
}

/// One of many like analyses: its words and tables, under a line that says which it is.
pub fn one_of_many<T>(about: String, analysis: Result<Analysis<T>>) -> impl Iterator<Item = Block> {
    let blocks = blocks(analysis).into_iter().filter(|block| !matches!(block, Block::Plot(_)));
    std::iter::once(Block::Sentence(format!("{about}:"))).chain(blocks)
}

pub fn section(question: &str, about: &str, blocks: impl IntoIterator<Item = Block>) -> Section {
    Section { title: format!("{question}: {about}"), blocks: blocks.into_iter().collect() }
}
