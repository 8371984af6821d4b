//! The key to the symbols in a study's sentences and tables.

use maud::{Markup, html};

use super::page::Chapter;
use crate::document::Block;
use crate::runs::record::StudyRecord;

type Symbol = (&'static str, &'static str);

#[rustfmt::skip]
const SYMBOLS: &[Symbol] = &[
    ("MS", "Mutation score: the share killed of the mutants that are viable, and neither equivalent nor unspecified."),
    ("MS*", "The share killed of the subsuming mutants, whose deaths imply all others."),
    ("MS per step", "MS divided by the steps of the suite."),
    ("logit", "ln(s / (1 − s)) of a score s. It spreads out the scores near 0 and 100%."),
    ("n", "The number of observations."),
    ("SD", "Standard deviation."),
    ("SE", "Standard error of the estimate."),
    ("95% CI", "Confidence interval: the values that the data fit. Such intervals hold the true value 95 times in 100."),
    ("p", "The chance of a result at least this extreme if there were no effect. Under 0.05 counts as evidence; more does not show that there is none."),
    ("q", "A p-value, corrected for the number of pairs that are tested (Benjamini-Hochberg)."),
    ("d", "Cohen's d: a difference of means, in standard deviations."),
    ("t", "An estimate divided by its standard error."),
    ("z", "An estimate divided by its standard error, in a logistic regression."),
    ("df", "Degrees of freedom."),
    ("F", "The variance that a term explains, against the variance that is left. Its degrees of freedom follow in brackets."),
    ("shift", "The typical difference between two groups, estimated from ranks (Hodges-Lehmann)."),
    ("r", "A correlation, from −1 to 1. Beside a shift it is the rank-biserial one: how far one group tends to lie above the other."),
    ("rho", "Spearman's correlation of ranks, from −1 to 1."),
    ("W+", "The sum of the ranks of the positive differences (Wilcoxon)."),
    ("Shapiro-Wilk W", "Near 1 if the values look normal. A small p beside it says that they do not."),
    ("Kendall's W", "How far the subjects agree on the order of the groups, from 0 to 1."),
    ("Mauchly's W", "Near 1 if all differences between groups vary alike, which is called sphericity."),
    ("Greenhouse-Geisser epsilon", "The factor on the degrees of freedom that makes up for a lack of sphericity."),
    ("eta squared", "The share of the variance that a term explains. A partial one leaves out what the other terms explain."),
    ("R squared", "The share of the variance that a model explains. McFadden's is that of the deviance."),
    ("odds ratio", "The factor on the odds of the outcome for one more unit of a term. At 1 there is no effect."),
    ("length, size", "The events in one test of a suite, and the steps of all its tests."),
    ("event_pairs", "The distinct pairs of consecutive events in a suite, for each step."),
    ("event_triples", "The distinct triples of consecutive events, for each distinct pair."),
    ("class_level", "Whether a fault changes a declaration."),
    ("branch_points", "Those of the function that has the fault."),
    ("detectability", "The share of 100 random suites that detect a fault, each running every statement that the pool does."),
    ("Box plot", "A box spans the middle half of the values, with a line at the median. Its whiskers end at the last values within 1.5 times its length."),
    ("Q-Q plot", "Values that are normal lie near the diagonal."),
    ("-", "In a table: not measured, or undefined for these data."),
];

/// The symbols that a study uses.
#[derive(Default)]
pub struct Key(Vec<Symbol>);

impl Key {
    pub fn of(study: &StudyRecord) -> Self {
        let (mut prose, mut cells) = (Vec::new(), Vec::new());
        for block in study.sections.iter().flat_map(|it| &it.blocks) {
            match block {
                Block::Sentence(text) | Block::Caveat(text) => prose.push(text),
                Block::Plot(plot) => prose.push(&plot.title),
                Block::Table(rows) => cells.extend(rows.iter().flatten()),
            }
        }
        let is_used = |name| {
            cells.iter().any(|cell| *cell == name) || prose.iter().any(|it| has_word(it, name))
        };
        Self(SYMBOLS.iter().copied().filter(|(names, _)| names.split(", ").all(is_used)).collect())
    }

    /// A column's heading, with its meaning for a pointer that rests on it.
    pub fn explained(&self, heading: &str) -> Markup {
        match self.0.iter().find(|(symbol, _)| *symbol == heading) {
            Some((_, meaning)) => html! { abbr title=(meaning) { (heading) } },
            None => html! { (heading) },
        }
    }

    pub fn chapter(&self) -> Chapter {
        let body =
            html! { dl { @for (symbol, meaning) in &self.0 { dt { (symbol) } dd { (meaning) } } } };
        Chapter::new("key", "Key to the symbols", body)
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
    })
}
