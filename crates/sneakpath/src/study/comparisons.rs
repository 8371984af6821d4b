//! The questions of El-Fakih and Mouchawrab, asked of a study's scores.

use serde_json::json;

use super::data::{Condition, Data, Pairing, Score, grouped_by, mean, table};
use super::phrases::{self, blocks, one_of_many, percent, section};
use super::plan::Plan;
use super::suites::twin_of;
use crate::analysis::{self, Analysis, Comparison, Regression};
use crate::document::{Block, Section};
use crate::error::{Error, Result};
use crate::record::Family;

/// One score, before the seeds of a subject are averaged.
struct Value<'a> {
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

/// The unit is the subject, with its seeds averaged. With only one subject it is the seed.
fn compare(values: &[Value<'_>], names: &Names<'_>, greater: Option<&str>) -> Result<Analysis> {
    let has_subjects = values.iter().any(|it| it.subject != values[0].subject);
    if !has_subjects && values.iter().all(|it| it.seed == values[0].seed) {
        return Err(Error::Input("a comparison needs two subjects, or else two seeds".into()));
    }
    let unit = if has_subjects { "subject" } else { "seed" };
    let unit_of =
        |it: &Value<'_>| if has_subjects { it.subject.into() } else { it.seed.to_string() };
    let rows = grouped_by(values, |it| (unit_of(it), it.group)).into_iter().map(|((own, group), all)| {
        json!({unit: own, names.group: group, names.score: mean(&all, |it| it.score)})
    });
    // Two techniques with the same seed have nothing in common, but a union and its part have.
    let subject = (has_subjects || greater.is_some()).then_some(unit);
    let logit = greater.is_none();
    let what = Comparison { value: names.score, group: names.group, subject, logit, greater };
    analysis::compare(&table(rows), &what)
}

fn by_technique<'a>(rows: &[&'a Score], score: fn(&Score) -> Option<f64>) -> Vec<Value<'a>> {
    let value = |&row: &&'a Score| Value {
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

    /// The rows are all those of one condition. The order of the techniques also joins `summary`.
    pub fn under_one_condition(&self, all: &[&Score], summary: &mut Section) -> Vec<Section> {
        let (condition, mut sections) = (&all[0].condition, Vec::new());
        let mut ask =
            |question, blocks| sections.push(section(question, &condition.words(), blocks));
        let rows: Vec<_> = all.iter().copied().filter(|it| self.is_named(&it.technique)).collect();
        if self.plan.techniques.len() > 1 {
            let mut techniques = |score, value| {
                let names = Names { score, group: "technique" };
                let found = blocks(compare(&by_technique(&rows, value), &names, None));
                let order = found.iter().rfind(|block| matches!(block, Block::Sentence(_)));
                summary.blocks.extend(order.cloned());
                found
            };
            ask("Which technique is better, by MS", techniques("MS", |it| Some(it.ms)));
            ask("Which technique is better, by MS*", techniques("MS*", |it| it.ms_star));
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
    fn operators(&self, condition: &Condition) -> Result<Analysis> {
        let rows = self.data.operators.iter().filter(|it| &it.condition == condition);
        let by_operator =
            grouped_by(rows.filter(|it| self.is_named(&it.technique)), |it| &it.operator);
        let most = by_operator.values().map(Vec::len).max();
        let shared = by_operator.values().filter(|rows| Some(rows.len()) == most).flatten();
        let values = shared.map(|it| Value {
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
                    |(group, kills)| Value {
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
        self.plan.techniques.iter().flat_map(|it| ask(&it.name)).collect()
    }

    /// For each set of mutants, if several oracles were tried.
    pub fn across_oracles(&self) -> Vec<Section> {
        let rows = self.data.scores.iter().filter(|it| self.is_named(&it.technique));
        let sets = grouped_by(rows, |it| Condition { oracle: None, ..it.condition.clone() });
        let mut sections = Vec::new();
        for (condition, rows) in sets.iter().filter(|_| self.plan.oracles.len() > 1) {
            let values = rows.iter().map(|it| Value {
                subject: &it.subject,
                seed: it.seed,
                group: it.condition.oracle.as_deref().unwrap_or_default(),
                score: Some(it.ms),
            });
            let names = Names { score: "MS", group: "oracle" };
            let paired = compare(&Vec::from_iter(values), &names, None);
            sections.push(section("Which oracle is better", &condition.words(), blocks(paired)));
            if self.plan.techniques.len() > 1 {
                let factors = ["technique", "oracle"].map(String::from);
                let both = blocks(analysis::anova(&table(means(rows)), "MS", &factors));
                sections.push(section(
                    "Do technique and oracle interact",
                    &condition.words(),
                    both,
                ));
            }
        }
        sections
    }
}

/// A row for each subject, technique and oracle; and for each seed, if there is only one subject.
fn means(rows: &[&Score]) -> Vec<serde_json::Value> {
    let has_subjects = rows.iter().any(|it| it.subject != rows[0].subject);
    let cells = grouped_by(rows.iter().copied(), |it| {
        (&it.subject, &it.technique, &it.condition.oracle, (!has_subjects).then_some(it.seed))
    });
    let row = |rows: &Vec<&Score>| {
        json!({
            "technique": rows[0].technique,
            "oracle": rows[0].condition.oracle,
            "MS": mean(rows, |it| Some(it.ms)),
            "MS*": mean(rows, |it| it.ms_star),
            "transitions": mean(rows, |it| it.transitions),
            "statements": mean(rows, |it| it.statements),
        })
    };
    let mut means: Vec<_> = cells.values().map(row).collect();
    // Seeds that make no difference are no further observations.
    if !has_subjects {
        means.dedup();
    }
    means
}

fn redundancy(rows: &[&Score]) -> Result<Analysis> {
    analysis::correlate(&table(means(rows)), "MS", "MS*")
}

fn coverage(rows: &[&Score]) -> Result<Analysis> {
    let is_model = rows[0].condition.mutants == Family::Model;
    let terms = &[if is_model { "transitions" } else { "statements" }.to_owned()];
    analysis::regress(
        &table(means(rows)),
        &Regression { response: "MS", terms, ..Default::default() },
    )
}
