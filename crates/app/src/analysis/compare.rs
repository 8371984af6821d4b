//! Which group is higher, and how sure is that?

use serde::Serialize;
use sneakpath_stats::{
    self as stats, ALPHA, Computed, FTest, Overall, RankAnova, RepeatedAnova, Reported, Sampling,
};

use super::columns::Columns;
use super::describe::{Group, summarise};
use super::findings::{Analysis, Findings};
use super::pairs::{Pairs, Standing, TestedPair, verdict};
use super::phrases::{
    ROW, evidence, f_test, figure, method, optional, p_is, rows_as_units, with_interval,
};
use super::samples::LogitScale;
use super::table::Table;
use super::{cells, samples};
use crate::error::Result;
use crate::messages::listed;

/// What to compare, by the names of columns.
pub struct Comparison<'a> {
    pub value: &'a str,
    pub group: &'a str,
    /// Pairs the rows. Without it the groups are independent.
    pub subject: Option<&'a str>,
    /// Whether to test the logits of the values, which are then scores.
    pub logit: bool,
    /// One-tailed: is this group greater than each other?
    pub greater: Option<&'a str>,
}

/// Groups, tested all at once and in pairs, and the order that follows.
#[derive(Serialize)]
pub struct Compared {
    value: String,
    group: String,
    paired: bool,
    /// What `n` counts.
    unit: String,
    n: usize,
    logit: Option<LogitScale>,
    greater: Option<String>,
    groups: Vec<Group>,
    #[serde(flatten)]
    overall: OverallTests,
    pairs: Vec<TestedPair>,
    /// From the highest mean down.
    order: Vec<Standing>,
}

impl Compared {
    /// Which groups are shown to be above which, as a sentence.
    pub fn verdict(&self) -> String {
        verdict(&self.order)
    }
}

/// Whether any groups differ, by their means and by their ranks.
#[derive(Serialize)]
#[serde(untagged)]
enum OverallTests {
    Paired { anova: Reported<RepeatedAnova>, friedman: Reported<RankAnova> },
    Independent { anova: Reported<FTest>, kruskal_wallis: Reported<RankAnova> },
}

impl OverallTests {
    fn anova_p(&self) -> Option<f64> {
        match self {
            Self::Paired { anova, .. } => anova.0.ok().map(|anova| anova.corrected.p),
            Self::Independent { anova, .. } => anova.0.ok().map(|anova| anova.p),
        }
    }
}

pub fn compare(table: &Table, what: &Comparison<'_>) -> Result<Analysis<Compared>> {
    let wanted = Vec::from_iter([what.value, what.group].into_iter().chain(what.subject));
    let mut columns = Columns::of(table, &wanted)?;
    let found: Vec<_> = wanted.iter().map(|name| columns.find(name)).collect::<Result<_>>()?;
    columns.distinct(&found)?;
    let (value, group, subject) = (found[0], found[1], found.get(2).copied());
    let (values, groups) = (columns.numbers(value)?, samples::groups(&mut columns, group)?);
    let names = &groups.levels;
    let level = |name: &str| {
        names.iter().position(|it| cells::key(it) == cells::key(name)).ok_or_else(|| {
            columns.error(format!("`{}` has no group `{name}`, but {}", group.name, listed(names)))
        })
    };
    let greater = what.greater.map(level).transpose()?;
    let full = what.logit.then(|| samples::full_score(&columns, value, &values)).transpose()?;
    let (sampling, raw) = match subject {
        Some(it) => (Sampling::Paired, samples::by_subject(&mut columns, it, &groups, &values)?),
        None => (Sampling::Independent, groups.split(&values)),
    };
    let logits = full.map(|full| samples::logits(&raw, full, &mut columns.notes));
    let (tested, logit) = logits.unzip();
    let tested = tested.as_ref().unwrap_or(&raw);

    let mut findings = Findings::new(format!("{} by {}", value.name, group.name), &columns.notes);
    let n = if subject.is_some() { raw[0].len() } else { values.len() };
    findings.say(match subject {
        Some(it) => {
            format!("The unit of analysis is the {} (n = {n}), measured in every group.", it.name)
        }
        None => rows_as_units(n),
    });
    let mut scale = value.name.to_owned();
    let mut untransformed = Vec::new();
    if let Some(full) = full {
        findings.say(format!("The scores run from 0 to {full}. All tests are of their logits."));
        untransformed = raw.iter().filter_map(|sample| stats::summary(sample)).collect();
        let rows = names.iter().zip(&untransformed).map(|(name, it)| {
            let figures = [it.min, it.median, it.mean, it.max].map(figure);
            [&[name.clone()][..], &figures, &[optional(it.sd)]].concat()
        });
        findings.table(&[value.name, "min", "median", "mean", "max", "SD"], rows);
        scale = format!("logit({scale})");
    }
    let mut summaries = summarise(&mut findings, &scale, names, tested);
    summaries.iter_mut().zip(untransformed).for_each(|(it, raw)| it.untransformed = Some(raw));

    let result = stats::compare(tested, sampling, greater);
    let claim = format!("that {scale} differs by {}", group.name);
    let overall = tell_overall(&mut findings, &claim, &result.overall);
    let pairs = Pairs { names, sampling, one_tailed: greater.is_some(), result: &result };
    let (pairs, order) = (pairs.tell(&mut findings), pairs.tell_order(&mut findings, &scale));
    let has_verdicts = result.order.iter().any(|place| !place.above.is_empty());
    let is_doubtful = overall.anova_p().is_some_and(|p| p >= ALPHA);
    if has_verdicts && names.len() > 2 && greater.is_none() && is_doubtful {
        findings
            .note("The ANOVA is not significant, so take the differences of pairs as tentative.");
    }
    Ok(findings.finish(Compared {
        value: value.name.to_owned(),
        group: group.name.to_owned(),
        paired: subject.is_some(),
        unit: subject.map_or(ROW, |it| it.name).to_owned(),
        n,
        logit,
        greater: greater.map(|it| names[it].clone()),
        groups: summaries,
        overall,
        pairs,
        order,
    }))
}

fn tell_overall(findings: &mut Findings, claim: &str, overall: &Overall) -> OverallTests {
    match overall {
        Overall::Paired { anova, friedman } => {
            if let Some(anova) = findings.defined("The repeated-measures ANOVA", anova) {
                findings.say(format!(
                    "{} {claim} (repeated-measures ANOVA with Greenhouse-Geisser epsilon {}: {}).",
                    evidence(anova.corrected.p),
                    figure(anova.greenhouse_geisser_epsilon),
                    f_test(&anova.corrected, "partial eta squared")
                ));
                if let Some(Some(test)) = findings.defined("Mauchly's test", &anova.mauchly) {
                    findings.say(format!(
                        "{} against sphericity (Mauchly's W = {}, {}); the correction is made either way.",
                        evidence(test.p),
                        figure(test.w),
                        p_is("p", test.p)
                    ));
                }
            }
            by_ranks(findings, claim, ["Friedman's test", "Kendall's W"], friedman);
            OverallTests::Paired { anova: Reported(*anova), friedman: Reported(*friedman) }
        }
        Overall::Independent { anova, kruskal_wallis } => {
            if let Some(test) = findings.defined("The one-way ANOVA", anova) {
                let (evidence, test) = (evidence(test.p), f_test(test, "eta squared"));
                findings.say(format!(
                    "{evidence} {claim} (one-way ANOVA, for equal variances: {test})."
                ));
            }
            by_ranks(findings, claim, KRUSKAL_WALLIS, kruskal_wallis);
            OverallTests::Independent {
                anova: Reported(*anova),
                kruskal_wallis: Reported(*kruskal_wallis),
            }
        }
    }
}

pub const KRUSKAL_WALLIS: [&str; 2] = ["Kruskal-Wallis", "epsilon squared"];

pub fn by_ranks(
    findings: &mut Findings,
    claim: &str,
    [name, effect]: [&str; 2],
    test: &Computed<RankAnova>,
) {
    if let Some(test) = findings.defined(name, test) {
        findings.say(format!(
            "{} from ranks {claim} ({name}, {}: {} on {} df, {}; {effect} {}).",
            evidence(test.p),
            method(test.method),
            figure(test.statistic),
            test.df,
            p_is("p", test.p),
            with_interval(test.effect)
        ));
    }
}
