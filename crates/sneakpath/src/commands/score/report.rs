//! Scores as tables, or as JSON.

use serde_json::json;
use sneakpath_app::error::Result;
use sneakpath_app::messages::{Listing, listed, percent};
use sneakpath_app::project::suite_file;
use sneakpath_app::terminal::{DOUBTFUL, HEADING, Out};
use sneakpath_app::{goals, project};
use sneakpath_engine::{Fate, Operator, Scoring, Share, StateSpace, count_steps};
use sneakpath_model::{Machine, counted, grouped};

use super::{Covered, Entry};

pub struct Report<'a> {
    pub space: &'a StateSpace<'a>,
    pub entries: &'a [Entry],
    pub scoring: &'a Scoring,
    pub covered: Covered<'a>,
    pub listing: Listing,
}

/// `43/44  97.7%`
pub fn share(share: Share) -> String {
    match percent(share) {
        Some(percent) => format!("{}/{} {percent:>6}", grouped(share.killed), grouped(share.of)),
        None => "-".to_owned(),
    }
}

impl Report<'_> {
    pub fn as_json(&self) -> Result<serde_json::Value> {
        let (model, scoring) = (self.space.model(), self.scoring);
        let machine = Machine::new(model);
        let start = project::start(&machine)?;
        let survivor = |index: usize| {
            let mutant = &scoring.mutants[index];
            let (file, line) = model.locate(mutant.span);
            let killer = scoring.killing_test(index);
            json!({
                "operator": mutant.operator.name(),
                "change": mutant.describe(model),
                "file": file,
                "line": line,
                "steps": killer.map(|test| suite_file::steps(&start, test).collect::<Vec<_>>()),
            })
        };
        let suites = self.entries.iter().enumerate().map(|(suite, entry)| {
            let survivors = scoring.survivors(suite).take(self.listing.limit());
            let score = scoring.whole_score(suite, None);
            json!({
                "name": entry.name,
                "tests": entry.tests.len(),
                "steps": count_steps(&entry.tests),
                "model_killed": score.killed,
                "code_killed": 0,
                "model_ms": score.percent(),
                "model_ms_star": scoring.subsuming_score(suite).percent(),
                "circular": !entry.circular.is_empty(),
                "coverage": self.covered.as_json(suite),
                "model_survivors": survivors.map(survivor).collect::<Vec<_>>(),
            })
        });
        let mut object = json!({
            "model_mutants": {
                "total": scoring.total(None),
                "equivalent": scoring.count(Fate::Equivalent),
                "unspecified": scoring.count(Fate::Unspecified),
                "unknown": scoring.count(Fate::Unknown),
                "unsampled": scoring.population - scoring.total(None),
            },
            "code_mutants": { "total": 0, "equivalent": 0 },
            "suites": suites.collect::<Vec<_>>(),
        });
        if scoring.census.is_some() {
            object["model_mutants"]["listed"] = json!(scoring.mutants.len());
        }
        Ok(object)
    }

    pub fn show_scores(&self, out: &mut Out) {
        self.show_mutants(out);
        out.line("");
        self.show_suites(out);
        out.line("");
        self.covered.show_table(out);
        self.show_operators(out);
        for Entry { name, circular, .. } in
            self.entries.iter().filter(|entry| !entry.circular.is_empty())
        {
            let is_all =
                self.scoring.mutants.iter().all(|mutant| circular.contains(&mutant.operator));
            let which =
                if is_all { "these".to_owned() } else { format!("the {}", listed(circular)) };
            let note =
                format!(": {name} was made to kill {which} mutants, so killing them shows little");
            out.labelled(DOUBTFUL, "circular", note);
        }
    }

    pub fn show_what_is_left(&self, out: &mut Out) {
        for suite in 0..self.entries.len() {
            self.covered.show_gaps(out, suite);
            self.show_survivors(out, suite);
        }
    }

    fn show_mutants(&self, out: &mut Out) {
        let scoring = self.scoring;
        let [killable, equivalent, unknown] = [Fate::Killable, Fate::Equivalent, Fate::Unknown]
            .map(|fate| grouped(scoring.count(fate)));
        let unspecified = match scoring.count(Fate::Unspecified) {
            0 => String::new(),
            count => format!("{} unspecified, ", grouped(count)),
        };
        let fates = format!(
            ": {killable} can be killed, {equivalent} equivalent, {unspecified}{unknown} unknown"
        );
        out.labelled(HEADING, &counted(scoring.total(None), "model mutant"), fates);
        if let Some(census) = &scoring.census {
            let others = scoring.total(None) - census.total;
            out.line(format!(
                "MS counts all {}. MS* and the survivors shown rest on a seeded sample of {} of them.",
                counted(census.total, "transfer mutant"),
                grouped(scoring.mutants.len() - others),
            ));
            if scoring.population > scoring.total(None) {
                out.line(format!(
                    "The other {} are a seeded sample of {} (`--budget` takes more).",
                    grouped(others),
                    grouped(scoring.population - census.total),
                ));
            }
        } else if scoring.population > scoring.mutants.len() {
            let all = grouped(scoring.population);
            out.line(format!("They are a seeded sample of {all} (`--budget` takes more)."));
        }
        if !unspecified.is_empty() {
            out.line(
                "Unspecified mutants count in no score: no test is sure to show them, since they \
                 differ only where the model does not say what happens.",
            );
        }
        if scoring.count(Fate::Unknown) > 0 {
            out.line(format!(
                "Unknown mutants count as survivors: {}.",
                goals::why_unknown(self.space)
            ));
        }
    }

    fn show_suites(&self, out: &mut Out) {
        let heading = ["suite", "tests", "steps", "transitions", "killed, MS", "subsuming, MS*"];
        let mut rows = vec![heading.map(String::from).to_vec()];
        for (suite, (entry, coverage)) in self.entries.iter().zip(self.covered.coverage).enumerate()
        {
            let (_, tally) = coverage.by_criterion[0];
            rows.push(vec![
                entry.name.clone(),
                grouped(entry.tests.len()),
                grouped(count_steps(&entry.tests)),
                format!("{}/{}", grouped(tally.covered), grouped(tally.total() - tally.infeasible)),
                share(self.scoring.whole_score(suite, None)),
                share(self.scoring.subsuming_score(suite)),
            ]);
        }
        out.table(&rows);
    }

    fn show_operators(&self, out: &mut Out) {
        let mut apart = vec![(Fate::Equivalent, "equivalent")];
        if self.scoring.count(Fate::Unspecified) > 0 {
            apart.push((Fate::Unspecified, "unspecified"));
        }
        let heading =
            ["operator", "mutants"].into_iter().chain(apart.iter().map(|&(_, name)| name));
        let heading = heading.map(String::from);
        let mut rows =
            vec![heading.chain(self.entries.iter().map(|entry| entry.name.clone())).collect()];
        for &operator in Operator::ALL {
            let total = self.scoring.total(Some(operator));
            let score = |suite| self.scoring.whole_score(suite, Some(operator));
            if total > 0 {
                let apart =
                    apart.iter().map(|&(fate, _)| self.scoring.count_among(fate, Some(operator)));
                let counts =
                    [operator.to_string(), grouped(total)].into_iter().chain(apart.map(grouped));
                let scores = (0..self.entries.len()).map(|suite| share(score(suite)));
                rows.push(counts.chain(scores).collect());
            }
        }
        out.table(&rows);
    }

    fn show_survivors(&self, out: &mut Out, suite: usize) {
        let (model, scoring) = (self.space.model(), self.scoring);
        let survivors: Vec<_> = scoring.survivors(suite).collect();
        let Share { killed, of } = scoring.whole_score(suite, None);
        if killed == of {
            return;
        }
        out.line("");
        let heading =
            format!("{} of {}", counted(of - killed, "survivor"), self.entries[suite].name);
        let sampled = scoring.census.as_ref().map(|_| grouped(survivors.len()));
        let remark = sampled.map(|count| format!(", {count} of them in the sample"));
        out.labelled(HEADING, &heading, remark.unwrap_or_default());
        self.listing.show(out, &survivors, |out, &index| {
            let mutant = &scoring.mutants[index];
            out.line(format!(
                "  {}  {}: {}",
                model.place(mutant.span),
                mutant.operator,
                mutant.describe(model)
            ));
            out.line(match scoring.killing_test(index) {
                Some(test) => format!("      killed by  {}", model.show_steps(test)),
                None if scoring.is_in_census(index) => {
                    "      no killing test was found within the budget".to_owned()
                }
                None => "      unknown: neither a killing test nor a proof was found".to_owned(),
            });
        });
    }
}
