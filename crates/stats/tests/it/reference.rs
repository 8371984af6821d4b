//! The cases that `make_cases.py` stored.

use serde_json::{Value, from_value, json};
use sneakpath_stats::*;

fn numbers(value: &Value) -> Vec<f64> {
    from_value(value.clone()).unwrap_or_default()
}

fn variable((name, cells): (&String, &Value)) -> Variable {
    let values = match from_value::<Vec<String>>(cells.clone()) {
        Ok(labels) => {
            let levels = Vec::from_iter(std::collections::BTreeSet::from_iter(labels.clone()));
            let codes = labels.iter().map(|it| levels.binary_search(it).unwrap()).collect();
            Values::Categories { levels, codes }
        }
        Err(_) => Values::Numbers(numbers(cells)),
    };
    Variable { name: name.clone(), values }
}

fn fit(procedure: &str, given: &Value) -> Value {
    let data = &given["data"];
    let variables = Vec::from_iter(data.as_object().unwrap().iter().map(variable));
    let index = |name: &str| variables.iter().position(|it| it.name == name).unwrap();
    let terms = given["terms"].as_array().unwrap().iter();
    let terms =
        Vec::from_iter(terms.map(|it| it.as_str().unwrap().split(':').map(index).collect()));
    let y = numbers(&data["y"]);
    let hits = Vec::from_iter(numbers(&data["hit"]).iter().map(|&it| it == 1.0));
    let mut design = Design::new(&variables, &terms, y.len());
    match procedure {
        "least_squares" => json!(Reported(least_squares(&design, &y))),
        "sequential_anova" => json!(Reported(sequential_anova(&design, &y))),
        "logistic_regression" => json!(Reported(logistic_regression(&design, &hits))),
        "eliminate" => json!(eliminate(&mut design, Response::Outcomes(&hits))),
        "sample_sizes" => json!(sample_sizes(&design, &hits, PowerGoal::default())),
        other => panic!("no procedure {other}"),
    }
}

fn run(procedure: &str, given: &Value) -> Value {
    let (x, y) = (&numbers(&given["x"]), &numbers(&given["y"]));
    let groups: Vec<Vec<f64>> = from_value(given["groups"].clone()).unwrap_or_default();
    let tail = if given["tail"] == "greater" { Tail::Greater } else { Tail::Both };
    let moments = |values| Moments::of(values).unwrap();
    match procedure {
        "summary" => json!(summary(x)),
        "benjamini_hochberg" => json!(benjamini_hochberg(x)),
        "shapiro_wilk" => json!(Reported(shapiro_wilk(x))),
        "paired_t" => json!(Reported(paired_t(x, y, tail))),
        "signed_rank" => json!(Reported(signed_rank(x, y, tail))),
        "welch_t" => json!(Reported(welch_t(moments(x), moments(y), tail))),
        "rank_sum" => json!(Reported(rank_sum(x, y, tail))),
        "pearson" => json!(Reported(pearson(x, y))),
        "spearman" => json!(Reported(spearman(x, y))),
        "one_way_anova" => json!(Reported(one_way_anova(&groups))),
        "kruskal_wallis" => json!(Reported(kruskal_wallis(&groups))),
        "repeated_anova" => json!(Reported(repeated_anova(&groups))),
        "friedman" => json!(Reported(friedman(&groups))),
        _ => fit(procedure, given),
    }
}

/// The error is relative, so that the digits of a tiny p-value count too.
fn check(path: String, ours: &Value, expected: &Value, misses: &mut Vec<String>) {
    match (ours, expected) {
        (_, Value::Object(fields)) => {
            fields
                .iter()
                .for_each(|(key, it)| check(format!("{path}.{key}"), &ours[key], it, misses));
        }
        (Value::Array(ours), Value::Array(items)) if ours.len() == items.len() => {
            (0..ours.len())
                .for_each(|at| check(format!("{path}[{at}]"), &ours[at], &items[at], misses));
        }
        _ => {
            let floor = if path.ends_with(".p") { 0.0 } else { 1e-12 };
            let is_close = |(ours, it): (f64, f64)| (ours - it).abs() <= 1e-6 * it.abs() + floor;
            if ours != expected && !ours.as_f64().zip(expected.as_f64()).is_some_and(is_close) {
                misses.push(format!("{path}: {ours}, expected {expected}"));
            }
        }
    }
}

#[test]
fn every_statistic_agrees_with_its_reference_to_one_part_in_a_million() {
    let cases = include_str!("../cases.jsonl");
    assert!(cases.lines().count() > 100);
    let mut misses = Vec::new();
    for (line, case) in (1..).zip(cases.lines()) {
        let (procedure, given, expected): (String, Value, Value) =
            serde_json::from_str(case).unwrap();
        check(
            format!("line {line}: {procedure}"),
            &run(&procedure, &given),
            &expected,
            &mut misses,
        );
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}
