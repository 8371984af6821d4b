//! The tests of two groups at a time, and the order that follows from them.

use serde_json::{Value, json};
use sneakpath_stats::{
    ALPHA, Comparison, Estimate, Moments, Pair, Reported, Sampling, Tail, welch_t,
};

use super::findings::{Analysis, Findings};
use super::phrases::{evidence, figure, interval, method, p_is, p_value, with_interval};
use crate::messages::listed;

/// Past so many pairs, the tables and the order speak for them.
const MAX_SENTENCES: usize = 15;

pub struct Pairs<'a> {
    pub names: &'a [String],
    pub sampling: Sampling,
    pub one_tailed: bool,
    pub result: &'a Comparison,
}

impl Pairs<'_> {
    fn test_names(&self) -> [&'static str; 2] {
        match self.sampling {
            Sampling::Paired => ["paired t", "signed-rank"],
            Sampling::Independent => ["Welch's t", "rank-sum"],
        }
    }

    fn label(&self, pair: &Pair) -> String {
        format!("{} - {}", self.names[pair.first], self.names[pair.second])
    }

    pub fn tell(&self, findings: &mut Findings) -> Value {
        let (pairs, [t_name, rank_name]) = (&self.result.pairs, self.test_names());
        findings.say(format!(
            "Tests of pairs are {}-tailed. Each table is one family of Benjamini-Hochberg q-values; \
             the intervals are not adjusted.",
            if self.one_tailed { "one" } else { "two" }
        ));
        let row = |pair, effect: Estimate, figures: [f64; 2], p, q| {
            let effect = [self.label(pair), figure(effect.estimate), interval(effect)];
            [&effect[..], &figures.map(figure), &[p, q].map(p_value)].concat()
        };
        let rows = pairs.iter().filter_map(|pair| {
            let test = pair.t_test.ok()?;
            let mut row = row(pair, test.difference, [test.cohens_d, test.t], test.p, pair.t_q?);
            row.insert(5, figure(test.df));
            Some(row)
        });
        findings.table(&[t_name, "difference", "95% CI", "d", "t", "df", "p", "q"], rows);
        let rows = pairs.iter().filter_map(|pair| {
            let test = pair.rank_test.ok()?;
            let row =
                row(pair, test.shift, [test.rank_biserial, test.statistic], test.p, pair.rank_q?);
            Some([row, vec![method(test.method).into()]].concat())
        });
        let statistic = if self.sampling == Sampling::Paired { "W+" } else { "U" };
        findings.table(&[rank_name, "shift", "95% CI", "r", statistic, "p", "q", "method"], rows);
        if pairs.iter().any(|pair| pair.rank_test.is_ok_and(|test| test.shift.low.is_none())) {
            findings.note("Where a shift has no interval, there are too few observations for one.");
        }
        for pair in pairs {
            findings.defined(&format!("For {}, {t_name}", self.label(pair)), &pair.t_test);
            findings.defined(&format!("For {}, {rank_name}", self.label(pair)), &pair.rank_test);
            if pairs.len() <= MAX_SENTENCES {
                findings.say(self.sentence(pair));
            }
        }
        pairs.iter().map(|pair| self.record(pair)).collect()
    }

    fn sentence(&self, pair: &Pair) -> String {
        let (first, second) = (&self.names[pair.first], &self.names[pair.second]);
        let mut sentence = match pair.verdict() {
            Some((high, _)) if high == pair.first => format!("{first} is higher than {second}"),
            Some(_) => format!("{first} is lower than {second}"),
            None if self.one_tailed => format!("{first} is not shown to be higher than {second}"),
            None => format!("{first} and {second} are not shown to differ"),
        };
        let difference =
            pair.t_test.map_or(figure(pair.difference), |it| with_interval(it.difference));
        sentence += &format!(" (mean difference {difference}");
        for (name, q) in self.test_names().into_iter().zip([pair.t_q, pair.rank_q]) {
            sentence.extend(q.map(|q| format!("; {name} {}", p_is("q", q))));
        }
        let disagree =
            pair.t_q.zip(pair.rank_q).is_some_and(|(t, rank)| (t < ALPHA) != (rank < ALPHA));
        sentence + if disagree { "), but the rank test disagrees." } else { ")." }
    }

    fn record(&self, pair: &Pair) -> Value {
        let with_q = |mut test: Value, name: &str, q: Option<f64>| {
            test["name"] = json!(name);
            test["q"] = json!(q);
            test
        };
        let [t_name, rank_name] = self.test_names();
        json!({
            "first": self.names[pair.first],
            "second": self.names[pair.second],
            "difference": pair.difference,
            "t_test": with_q(json!(Reported(&pair.t_test)), t_name, pair.t_q),
            "rank_test": with_q(json!(Reported(&pair.rank_test)), rank_name, pair.rank_q),
            "higher": pair.verdict().map(|(high, _)| &self.names[high]),
        })
    }

    pub fn tell_order(&self, findings: &mut Findings, scale: &str) -> Value {
        let order = Vec::from_iter(self.result.order.iter().map(|place| {
            (
                &self.names[place.group],
                Vec::from_iter(place.above.iter().map(|&it| &self.names[it])),
            )
        }));
        let ranking = listed(&Vec::from_iter(order.iter().map(|(name, _)| name)));
        let wins = order.iter().filter(|(_, above)| !above.is_empty());
        let wins =
            Vec::from_iter(wins.map(|(name, above)| format!("{name} is above {}", listed(above))));
        let shown = if wins.is_empty() {
            "none is shown to be above another".into()
        } else {
            wins.join("; ")
        };
        findings.say(format!(
            "From the highest mean {scale} down: {ranking}. At q < {ALPHA}, {shown}."
        ));
        order.iter().map(|(name, above)| json!({ "name": name, "above": above })).collect()
    }
}

/// Welch's t from the figures that a paper prints.
pub fn welch(first: Moments, second: Moments) -> Analysis {
    let mut findings = Findings::new("Welch's t from summary figures".into(), &[]);
    findings
        .say(format!("The units are the {} and {} independent observations.", first.n, second.n));
    let test = welch_t(first, second, Tail::Both);
    if let Some(test) = findings.defined("Welch's t", &test) {
        let [t, df, d] = [test.t, test.df, test.cohens_d].map(figure);
        findings.say(format!(
            "{} that the means differ (difference {}; d = {d}; t = {t} on {df} df, {}).",
            evidence(test.p),
            with_interval(test.difference),
            p_is("p", test.p)
        ));
    }
    findings.finish(json!({ "t_test": Reported(&test) }))
}
