//! The questions of El-Fakih and Mouchawrab, asked of a study's scores.

use serde::Serialize;

use super::Findings;
use super::data::{Condition, Data, Pairing, Score, TABLE_NAME, grouped_by, mean, table};
use super::phrases::{self, blocks, one_of_many, percent, section};
use super::plan::Plan;
use super::suites::twin_of;
use super::summary::ranking;
use crate::analysis;
use crate::analysis::{Analysis, Compared, Comparison, Correlated, Regressed, Regression, Table};
use crate::document::{Block, Section};
use crate::error::{Error, Result};
use crate::messages::listed;
use crate::runs::record::Family;

/// One score, before the seeds of a subject are averaged.
struct Observation<'a> {
    subject: &'a str,
    seed: u64,
    group: &'a str,
    score: Option<f64>,
}

/// What stands in the columns of a comparison.
struct Names<'a> {
    score: &'a str,
    group: &'a str,
}

/// Pairs by subject, with its seeds averaged. With only one subject it pairs by seed, which sets
/// a fixed suite against a random one as a test of one sample would.
fn compare(
    values: &[Observation<'_>],
    names: &Names<'_>,
    greater: Option<&str>,
) -> Result<Analysis<Compared>> {
    let has_subjects = values.iter().any(|it| it.subject != values[0].subject);
    let unit = if has_subjects { "subject" } else { "seed" };
    let unit_of =
        |it: &Observation<'_>| if has_subjects { it.subject.into() } else { it.seed.to_string() };
    let cells: Vec<(String, _, _)> = (grouped_by(values, |it| (unit_of(it), it.group)).into_iter())
        .map(|((own, group), all)| (own, group, mean(&all, |it| it.score)))
        .collect();

    let groups = grouped_by(&cells, |&(_, group, _)| group);
    let is_fixed = |cells: &[&(_, _, Option<f64>)]| cells.iter().all(|it| it.2 == cells[0].2);
    let fixed = groups.iter().filter(|(_, cells)| !has_subjects && is_fixed(cells));
    let fixed: Vec<_> = fixed.map(|(&group, _)| group).collect();
    if fixed.len() == groups.len() {
        let why = "a comparison needs two subjects, or else seeds that change a score";
        return Err(Error::Input(why.into()));
    }

    let header = [unit, names.group, names.score].map(String::from);
    let rows = cells.iter().map(|(own, group, score)| {
        let score = score.map(|it| it.to_string()).unwrap_or_default();
        vec![own.clone(), (*group).to_owned(), score]
    });
    let table = Table::new(TABLE_NAME, header.into(), rows.collect());
    let (subject, logit) = (Some(unit), greater.is_none());
    let what = Comparison { value: names.score, group: names.group, subject, logit, greater };
    let mut analysis = analysis::compare(&table, &what)?;
    if fixed.len() > 1 {
        analysis.section.blocks.push(Block::Caveat(format!(
            "No seed changes the {} of {}. A p-value or q-value between two of them only counts \
             the seeds, and is no evidence; the tests of all groups at once are inflated too.",
            names.score,
            listed(&fixed)
        )));
    }
    Ok(analysis)
}

/// A comparison's last sentence, which is the order, and the caveats that qualify it.
fn order_in(blocks: &[Block]) -> Option<&[Block]> {
    Some(&blocks[blocks.iter().rposition(|block| matches!(block, Block::Sentence(_)))?..])
}

/// A comparison in full, and just what it shows or why there is none.
fn with_verdict(comparison: Result<Analysis<Compared>>) -> (Vec<Block>, Vec<Block>) {
    let verdict = comparison.as_ref().ok().map(|it| Block::Sentence(it.result.verdict()));
    let found = blocks(comparison);
    let caveats = order_in(&found).map_or(&found[..], |order| &order[1..]);
    let verdict = verdict.into_iter().chain(caveats.iter().cloned()).collect();
    (found, verdict)
}

/// For an analysis that takes rows to be independent.
fn with_shared_rows<T>(mut analysis: Analysis<T>, shared: &str) -> Analysis<T> {
    analysis.section.blocks.push(Block::Caveat(format!(
        "Rows that share a {shared} are not independent, so the p-values and intervals are only \
         a rough guide."
    )));
    analysis
}

fn has_subjects(rows: &[&Score]) -> bool {
    rows.iter().any(|it| it.subject != rows[0].subject)
}

fn by_technique<'a>(rows: &[&'a Score], score: fn(&Score) -> Option<f64>) -> Vec<Observation<'a>> {
    let value = |&row: &&'a Score| Observation {
        subject: &row.subject,
        seed: row.seed,
        group: &row.technique,
        score: score(row),
    };
    rows.iter().map(value).collect()
}

pub struct Questions<'a> {
    pub plan: &'a Plan,
    pub data: &'a Data,
}

impl Questions<'_> {
    fn is_named(&self, technique: &str) -> bool {
        self.plan.techniques.iter().any(|it| it.name == technique)
    }

    /// The rows are all those of one condition. The order of the techniques also joins `summary`, and
    /// what is shown of it follows the first sentence of `result`.
    pub fn under_one_condition(
        &self,
        all: &[&Score],
        summary: &mut Section,
        result: &mut Section,
    ) -> Vec<Section> {
        let (condition, mut sections) = (&all[0].condition, Vec::new());
        let mut ask =
            |question, blocks| sections.push(section(question, &condition.words(), blocks));
        let rows: Vec<_> = all.iter().copied().filter(|it| self.is_named(&it.technique)).collect();
        if self.plan.techniques_on(condition.mutants).len() > 1 {
            let techniques = |score, value| {
                compare(&by_technique(&rows, value), &Names { score, group: "technique" }, None)
            };
            let (by_ms, verdict) = with_verdict(techniques("MS", |it| Some(it.ms)));
            let by_ms_star = blocks(techniques("MS*", |it| it.ms_star));
            result.blocks.splice(1..1, verdict);
            for found in [&by_ms, &by_ms_star] {
                summary.blocks.extend_from_slice(order_in(found).unwrap_or_default());
            }
            ask("Which technique is better, by MS", by_ms);
            ask("Which technique is better, by MS*", by_ms_star);
            ask("Is any operator favoured", blocks(self.operators(condition)));
            ask("Does redundancy distort the score", blocks(redundancy(&rows)));
            ask("Does coverage explain the score", blocks(coverage(&rows)));
            ask("Is combining worth it", self.combining(condition));
        }
        if self.plan.has_random_twins {
            ask("Is it better than chance at equal length", self.against_chance(all));
        }
        sections
    }

    /// Only operators that every subject has mutants of can be paired.
    fn operators(&self, condition: &Condition) -> Result<Analysis<Compared>> {
        let rows = self.data.operators.iter().filter(|it| &it.condition == condition);
        let by_operator =
            grouped_by(rows.filter(|it| self.is_named(&it.technique)), |it| &it.operator);
        let most = by_operator.values().map(Vec::len).max();
        let shared = by_operator.values().filter(|rows| Some(rows.len()) == most).flatten();
        let values = shared.map(|it| Observation {
            subject: &it.subject,
            seed: it.seed,
            group: &it.operator,
            score: Some(it.ms),
        });
        compare(&Vec::from_iter(values), &Names { score: "MS", group: "operator" }, None)
    }

    fn combining(&self, condition: &Condition) -> Vec<Block> {
        const UNION: &str = "both together";
        let rows = self.data.overlap.iter().filter(|it| &it.condition == condition);
        let pairs = grouped_by(rows, |it| [it.first.as_str(), &it.second]);
        let share = |it: &Pairing, part: usize| {
            Some(part as f64 / (it.both + it.only_first + it.only_second + it.neither) as f64)
        };
        let parts: [fn(&Pairing) -> usize; 5] = [
            |it| it.both,
            |it| it.only_first,
            |it| it.only_second,
            |it| it.both + it.only_first + it.only_second,
            |it| it.neither,
        ];
        let overlap = pairs.iter().map(|(names, rows)| {
            let shares = parts.map(|part| percent(mean(rows, |it| share(it, part(it)))));
            std::iter::once(names.join(", ")).chain(shares).collect()
        });
        let heading = ["killed by", "both", "only first", "only second", "either", "neither"];
        let mut blocks = vec![phrases::table(&heading, overlap)];
        for (&[first, second], rows) in &pairs {
            let values = rows.iter().flat_map(|it| {
                let [both, one, other, either, _] = parts.map(|part| part(it));
                [(UNION, either), (first, both + one), (second, both + other)].map(
                    |(group, kills)| Observation {
                        subject: &it.subject,
                        seed: it.seed,
                        group,
                        score: share(it, kills),
                    },
                )
            });
            let names = Names { score: "MS", group: "suite" };
            let analysis = compare(&Vec::from_iter(values), &names, Some(UNION));
            blocks.extend(one_of_many(format!("{first} with {second}"), analysis));
        }
        blocks
    }

    fn against_chance(&self, all: &[&Score]) -> Vec<Block> {
        let ask = |technique: &str| {
            let pair = [technique.to_owned(), twin_of(technique)];
            let rows: Vec<_> =
                all.iter().copied().filter(|it| pair.contains(&it.technique)).collect();
            let names = Names { score: "MS", group: "technique" };
            one_of_many(
                technique.into(),
                compare(&by_technique(&rows, |it| Some(it.ms)), &names, None),
            )
        };
        self.plan.techniques_on(all[0].condition.mutants).into_iter().flat_map(ask).collect()
    }

    /// For each set of mutants, if several oracles were tried. No level changes a suite that covers
    /// the code, so those would only water the differences down.
    pub fn across_oracles(&self, findings: &mut Findings) {
        let rows = self.data.scores.iter().filter(|it| self.is_named(&it.technique));
        let rows = rows.filter(|it| !self.plan.covers_code(&it.technique));
        let sets = grouped_by(rows, |it| Condition { oracle: None, ..it.condition.clone() });
        for (condition, rows) in sets.iter().filter(|_| self.plan.oracles.len() > 1) {
            let values = rows.iter().map(|it| Observation {
                subject: &it.subject,
                seed: it.seed,
                group: it.condition.oracle.as_deref().unwrap_or_default(),
                score: Some(it.ms),
            });
            let names = Names { score: "MS", group: "oracle" };
            let (paired, verdict) = with_verdict(compare(&Vec::from_iter(values), &names, None));
            let ranking = ranking(rows, |it| it.condition.oracle.as_deref().unwrap_or_default());
            let answer = |blocks| section("Which oracle is better", &condition.words(), blocks);
            findings.results.push(answer([vec![ranking], verdict].concat()));
            findings.analyses.push(answer(paired));
            if rows.iter().any(|it| it.technique != rows[0].technique) {
                let factors = ["technique", "oracle"].map(String::from);
                let shared = if has_subjects(rows) { "subject" } else { "suite" };
                let both = analysis::anova(&table(means(rows)), "MS", &factors);
                let both = blocks(both.map(|it| with_shared_rows(it, shared)));
                findings.analyses.push(section(
                    "Do technique and oracle interact",
                    &condition.words(),
                    both,
                ));
            }
        }
    }
}

/// The means of some scores of one technique and oracle.
#[derive(Serialize)]
struct Means<'a> {
    technique: &'a str,
    oracle: Option<&'a str>,
    #[serde(rename = "MS")]
    ms: Option<f64>,
    #[serde(rename = "MS*")]
    ms_star: Option<f64>,
    transitions: Option<f64>,
    statements: Option<f64>,
}

/// A row for each subject, technique and oracle; with only one subject, for each suite and oracle.
fn means<'a>(rows: &[&'a Score]) -> Vec<Means<'a>> {
    let has_subjects = has_subjects(rows);
    let observed = rows.iter().copied().filter(|it| has_subjects || !it.is_repeat);
    let cells = grouped_by(observed, |it| {
        (&it.subject, &it.technique, &it.condition.oracle, (!has_subjects).then_some(it.seed))
    });
    let row = |rows: &Vec<&'a Score>| Means {
        technique: &rows[0].technique,
        oracle: rows[0].condition.oracle.as_deref(),
        ms: mean(rows, |it| Some(it.ms)),
        ms_star: mean(rows, |it| it.ms_star),
        transitions: mean(rows, |it| it.transitions),
        statements: mean(rows, |it| it.statements),
    };
    cells.values().map(row).collect()
}

fn on_means<T>(
    rows: &[&Score],
    analyse: impl Fn(&Table) -> Result<Analysis<T>>,
) -> Result<Analysis<T>> {
    let analysis = analyse(&table(means(rows)))?;
    Ok(if has_subjects(rows) { with_shared_rows(analysis, "subject") } else { analysis })
}

fn redundancy(rows: &[&Score]) -> Result<Analysis<Correlated>> {
    on_means(rows, |means| analysis::correlate(means, "MS", "MS*"))
}

fn coverage(rows: &[&Score]) -> Result<Analysis<Regressed>> {
    let is_model = rows[0].condition.mutants == Family::Model;
    let terms = &[if is_model { "transitions" } else { "statements" }.to_owned()];
    let what = Regression { response: "MS", terms, ..Default::default() };
    on_means(rows, |means| analysis::regress(means, &what))
}
