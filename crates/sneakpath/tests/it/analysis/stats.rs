//! `sneakpath stats`

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const SCORES: &str = "program,technique,score
a,tour,0.5\nb,tour,0.62\nc,tour,0.55\nd,tour,0.71\ne,tour,0.4\nf,tour,0.66
a,=pairs,0.8\nb,=pairs,0.85\nc,=pairs,0.75\nd,=pairs,1\ne,=pairs,0.73\nf,=pairs,0.9
";
const COMPARE: &str = "compare --value score --group technique --subject program --logit";
const PAIRS: &str = "size,kind,hit
1,a,0\n2,a,0\n3,a,1\n4,a,0\n5,a,1\n6,a,1\n1,b,0\n2,b,1\n3,b,0\n4,b,0\n5,b,1\n7,b,1
";

fn stats(csv: impl AsRef<[u8]>, args: &str) -> Run {
    let sandbox = Sandbox::with(&[]);
    sandbox.write("t.csv", csv);
    sandbox.run(&format!("stats {args} t.csv"))
}

fn answer(csv: impl AsRef<[u8]>, args: &str) -> Value {
    stats(csv, &format!("{args} --json")).exits(0).json()
}

#[test]
fn a_paired_comparison_names_its_unit_its_adjustment_and_its_order() {
    (stats(SCORES, COMPARE).exits(0))
        .prints("The unit of analysis is the program (n = 6)")
        .prints("1 such score is moved inwards by 2.5 percentage points")
        .prints("tour is lower than =pairs");
    let result = answer(SCORES, COMPARE);
    assert_eq!(result["order"][0], json!({ "name": "=pairs", "above": ["tour"] }));
    let test = &result["pairs"][0]["rank_test"];
    assert_eq!((&test["p"], &test["method"]), (&json!(2.0 / 64.0), &json!("exact")));
    let one_tailed = answer(SCORES, &format!("{COMPARE} --greater =PAIRS"));
    assert_eq!(one_tailed["pairs"][0]["rank_test"]["p"], 1.0 / 64.0);
    let independent = answer(SCORES, "compare --value score --group technique");
    assert_eq!(independent["pairs"][0]["rank_test"]["p"], 2.0 / 924.0);
}

#[test]
fn untidy_files_give_the_same_answer() {
    let utf16 = format!("\u{feff}{SCORES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        SCORES.replace(',', ";").replace('.', ","),
        SCORES.replace(',', "\t"),
        format!("\u{feff}{}", SCORES.replace('\n', "\r\n\r\n,,\r\n")),
        format!("Scores, by technique, final\n\n{SCORES}"),
        SCORES.replace("score", " SCORE ").replace("c,tour", "C, Tour "),
        SCORES.replace("=pairs", "'=pairs"),
        SCORES.replace('\n', "e2%\n").replace("scoree2%", "score"),
        // Two seeds for each cell.
        SCORES.repeat(2),
    ];
    let expected = answer(SCORES, COMPARE);
    for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(answer(&file, COMPARE)["pairs"], expected["pairs"], "{}", file.escape_ascii());
    }
    stats(SCORES.repeat(2), COMPARE).prints("Up to 2 rows of one program and group are averaged");
}

#[test]
fn the_separator_is_the_one_that_shows_the_named_column() {
    let compare = "compare --value v --group g";
    let clean = answer("g,v\na,0.5\na,0.6\nb,0.7\nb,0.9", compare);
    assert_eq!(answer("g;v;note\na;0,5;x\na;0,6;\nb;0,7;\nb;0,9;", compare), clean);
    assert_eq!(answer("Runs, 1\nBy me, too\ng;v\na;0,5\na;0,6\nb;0,7\nb;0,9", compare), clean);
}

#[test]
fn separators_of_thousands_are_read_or_their_doubt_is_named() {
    for csv in ["x\n\"1,200.5\"\n3", "x;y\n1.200,5;a\n3;b", "x\n1200,5\n3,0", "x\n1 200.5\n3"] {
        assert_eq!(answer(csv, "describe")["columns"][0]["groups"][0]["max"], 1200.5, "{csv}");
    }
    stats("x;y\n3;a\n1.200;b", "describe").exits(2).complains("t.csv:3: `x` is `1.200`, which may");
}

#[test]
fn what_cannot_be_analysed_is_refused_with_its_line() {
    for (old, new, message) in [
        ("0.55", "", "t.csv:4: `score` is empty, so this row was not run"),
        ("c,tour,0.55", "\n\nc,tour,not-run", "t.csv:6: `score` is `not-run`"),
        ("0.55", "high", "t.csv:4: `score` is `high`, which is no number"),
        ("0.55", "0,55", "t.csv:4: this row has 4 cells"),
        ("0.55", "55", "t.csv:4: `score` is 55, but the logit"),
        ("0.55", "55%", "but other cells have `%`"),
        ("0.55", "\"0.55", "t.csv:4: a quote is never closed"),
        ("c,tour,0.55\n", "", "program `c` has no row for `tour`"),
        ("score", "ms", "no column `score`; the header on line 1 has program, technique, ms"),
        ("0.9\n", "0.9\nTotal,all,8.47", "t.csv:14: the row `Total` seems to sum up"),
        ("=pairs", "tour", "only the group `tour`"),
        (SCORES, "\n", "t.csv is empty"),
    ] {
        stats(SCORES.replace(old, new), COMPARE).exits(2).complains(message);
    }
}

#[test]
fn full_scores_and_separation_are_explained() {
    let full = "program,technique,score\na,x,100\nb,x,100\na,y,100\nb,y,100";
    let result = answer(full, COMPARE);
    assert_eq!(result["logit"]["full_score"], 100.0);
    assert_eq!(result["anova"]["undefined"], "zero-variance");
    assert_eq!(result["friedman"]["undefined"], "all-tied");
    (stats("x,y\n1,no\n2,no\n3,yes\n4,yes", "regress --response y --terms x --logistic").exits(0))
        .prints("perfect separation")
        .prints("likelihood ratio = 5.545 on 1 df");
}

#[test]
fn regression_fits_the_named_terms_unless_asked_to_eliminate() {
    let regress = "regress --response hit --terms size*kind --logistic";
    assert_eq!(answer(PAIRS, regress)["coefficients"][3]["name"], "size:kind[b]");
    let reduced = answer(PAIRS, &format!("{regress} --eliminate"));
    assert_eq!(reduced["eliminated"][0]["term"], "size:kind");
    assert_eq!(reduced["terms"], json!(["size"]));
}

#[test]
fn procedures_that_overlap_agree() {
    let linear = answer(PAIRS, "regress --response size --terms hit")["overall"]["p"].take();
    let anova =
        answer(PAIRS, "anova --value size --factors hit")["anova"]["terms"][0]["test"]["p"].take();
    let correlation = answer(PAIRS, "correlate --x hit --y size")["pearson"]["p"].take();
    for p in [anova, correlation] {
        assert!((p.as_f64().unwrap() - linear.as_f64().unwrap()).abs() < 1e-12);
    }
    stats(PAIRS, "anova --value size --factors kind,hit")
        .prints("the effect of kind depends on hit");
}

#[test]
fn a_sample_size_is_given_for_the_terms_that_have_one() {
    let args = "sample-size --response hit --terms size,kind";
    let result = answer(PAIRS, args);
    assert_eq!(result["terms"][1]["undefined"], "no-effect");
    assert!((349..400).contains(&result["sample_size"].as_u64().unwrap()));
    stats(PAIRS, &format!("{args} --power 80")).exits(2).complains("the power must be");
}

#[test]
fn welch_needs_only_summary_figures() {
    let run = Sandbox::with(&[]).run("stats welch --first 56.15,19.98,17 --second 50.27,17.2,18");
    run.exits(0).prints("on 31.6").prints("p = 0.359");
}
