//! The tests of two groups at a time, and the order that follows from them.

use serde::Serialize;
use sneakpath_stats::{ALPHA, Comparison, Estimate, Pair, RankTest, Reported, Sampling, TTest};

use super::findings::Findings;
use super::phrases::{figure, interval, method, p_is, p_value, with_interval};
use crate::messages::listed;

/// Past so many pairs, the tables and the order speak for them.
const MAX_SENTENCES: usize = 15;

/// Two groups, tested by their means and by their ranks.
#[derive(Serialize)]
pub struct TestedPair {
    first: String,
    second: String,
    /// Of the means.
    difference: f64,
    t_test: PairTest<TTest>,
    rank_test: PairTest<RankTest>,
    /// The group that is shown to be higher, if any.
    higher: Option<String>,
}

#[derive(Serialize)]
struct PairTest<T> {
    #[serde(flatten)]
    test: Reported<T>,
    name: &'static str,
    /// The p-value, corrected for the number of pairs.
    q: Option<f64>,
}

/// A group, and those that it is shown to be above.
#[derive(Serialize)]
pub struct Standing {
    name: String,
    above: Vec<String>,
}

/// A comparison, with the names of its groups.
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

    pub fn tell(&self, findings: &mut Findings) -> Vec<TestedPair> {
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
        pairs.iter().map(|pair| self.named(pair)).collect()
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

    fn named(&self, pair: &Pair) -> TestedPair {
        let [t_name, rank_name] = self.test_names();
        TestedPair {
            first: self.names[pair.first].clone(),
            second: self.names[pair.second].clone(),
            difference: pair.difference,
            t_test: PairTest { test: Reported(pair.t_test), name: t_name, q: pair.t_q },
            rank_test: PairTest { test: Reported(pair.rank_test), name: rank_name, q: pair.rank_q },
            higher: pair.verdict().map(|(high, _)| self.names[high].clone()),
        }
    }

    pub fn tell_order(&self, findings: &mut Findings, scale: &str) -> Vec<Standing> {
        let order = Vec::from_iter(self.result.order.iter().map(|place| Standing {
            name: self.names[place.group].clone(),
            above: place.above.iter().map(|&it| self.names[it].clone()).collect(),
        }));
        let ranking = listed(&Vec::from_iter(order.iter().map(|it| &it.name)));
        findings.say(format!("From the highest mean {scale} down: {ranking}. {}", verdict(&order)));
        order
    }
}

/// Which groups are shown to be above which, as a sentence.
pub fn verdict(order: &[Standing]) -> String {
    let wins = order.iter().filter(|it| !it.above.is_empty());
    let wins = Vec::from_iter(wins.map(|it| format!("{} is above {}", it.name, listed(&it.above))));
    let shown =
        if wins.is_empty() { "none is shown to be above another".into() } else { wins.join("; ") };
    format!("At q < {ALPHA}, {shown}.")
}
