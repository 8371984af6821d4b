//! `study`, on a reduced design.

use serde_json::Value;

use crate::sandbox::{DOOR, DOOR_CLASS, Sandbox};

pub const COUNTER: &str = "machine Counter
var n: 0..3 = 0
input up, down, clear
output at(value: 0..3)
initial Low
otherwise ignore
Low -> Low : up [n < 2] / n += 1; emit at(n)
Low -> Full : up [n == 2] / n += 1; emit at(n)
Low -> Low : down [n > 0] / n -= 1; emit at(n)
Full -> Low : clear / n = 0; emit at(n)
";

pub const COUNTER_CLASS: &str = "class Counter:
    def __init__(self):
        self.n = 0
    def up(self):
        if self.n < 3:
            self.n = self.n + 1
            return f'at({self.n})'
    def down(self):
        if self.n > 0 and self.n < 3:
            self.n = self.n - 1
            return f'at({self.n})'
    def clear(self):
        if self.n == 3:
            self.n = 0
            return f'at({self.n})'
";

const SUBJECTS: &str = r#"subjects = [
  { path = "door", impl = "door.py:Door", name = "=door" },
  { path = "counter", impl = "counter.py:Counter", name = "counter" },
]
"#;

fn with_study(text: &str) -> Sandbox {
    Sandbox::with(&[
        ("door/door.sneak", DOOR),
        ("door/door.py", DOOR_CLASS),
        ("counter/counter.sneak", COUNTER),
        ("counter/counter.py", COUNTER_CLASS),
        ("small.toml", text),
    ])
}

fn rows<'a>(results: &'a Value, table: &str) -> &'a [Value] {
    results[table].as_array().unwrap()
}

#[test]
#[ignore = "needs Python"]
fn a_study_agrees_with_score_and_gives_the_same_numbers_again() {
    let design = r#"techniques = ["states", "transitions+sneak-paths", "Random"]
operators = "ror, std"
seeds = 2
equal_length = true
[adequate]
operators = "ssdl"
suites = 4
"#;
    let sandbox = with_study(&format!("{SUBJECTS}{design}"));
    let results = sandbox.run("study small.toml --json").exits(0).json();
    let scores = rows(&results, "scores");
    // Subjects, kinds of mutant, techniques with their random twins, and seeds.
    assert_eq!(scores.len(), 2 * 2 * 6 * 2);
    let find = |technique: &str| {
        let is_it = |row: &&Value| {
            [&row["subject"], &row["mutants"], &row["technique"]] == ["counter", "code", technique]
        };
        scores.iter().find(is_it).unwrap()
    };
    let score = "score counter --impl counter/counter.py:Counter --mutate --operators ror,std";
    let alone = sandbox.run(&format!("{score} --criterion states --json")).exits(0).json();
    assert_eq!(find("states")["killed"], alone["suites"][0]["code_killed"]);
    let strong = find("transitions+sneak-paths");
    assert!(strong["killed"].as_u64() > find("states")["killed"].as_u64());
    assert_eq!(strong["steps"], find("random like transitions+sneak-paths")["steps"]);
    assert_eq!(rows(&results, "adequate").len(), 2 * 4);

    let csv = sandbox.read("small-results/scores.csv");
    assert!(csv.contains("\n'=door,model,"), "{csv}");
    (sandbox.run("study small.toml").exits(0))
        .prints("Scores: code mutants (ror,std)")
        .prints("From the highest mean logit(MS*) down")
        .prints("How much is luck");
    assert_eq!(sandbox.read("small-results/scores.csv"), csv);
    assert!(sandbox.read("small-results/report.html").contains("Is combining worth it"));
}

#[test]
#[ignore = "needs Python"]
fn suites_that_cover_the_code_stand_beside_the_models_on_code_mutants_alone() {
    let subject = r#"subjects = { path = "counter", impl = "counter.py:Counter" }"#;
    let design = "techniques = ['states', 'code-statements', 'Code-Branches']
operators = ['ror,transfer', 'ssdl']
oracles = ['outputs', 'full']
equal_length = true";
    let sandbox = with_study(&format!("{subject}\n{design}"));
    let results = sandbox.run("study small.toml --json").exits(0).json();
    let scores = rows(&results, "scores");
    let of =
        |technique: &str| Vec::from_iter(scores.iter().filter(|it| it["technique"] == technique));
    let (statements, branches) = (of("code-statements"), of("code-branches"));
    // Sets of operators, and oracles. Only `states` also meets the model's mutants.
    assert_eq!([statements.len(), branches.len(), of("states").len()], [4, 4, 6]);
    for (row, twin) in branches.iter().zip(of("random like code-branches")) {
        assert_eq!([&row["statements"], &row["branches"]], [1.0, 1.0]);
        assert_eq!([&row["steps"], &twin["steps"]], [&branches[0]["steps"]; 2]);
        assert!(row["killed"].as_u64() > Some(0) && row["transitions"].is_null(), "{row}");
    }
    assert_eq!(statements[0]["statements"], 1.0);
    assert_eq!(branches[0]["killed"], branches[2]["killed"]);
    let is_mixed = |it: &&Value| [&it["first"], &it["second"]] == ["states", "code-branches"];
    let pair = rows(&results, "overlap").iter().find(is_mixed).unwrap();
    let count = |column: &str| pair[column].as_u64().unwrap();
    assert_eq!(branches[0]["killed"], count("both") + count("only_second"));
}

#[test]
#[ignore = "needs Python"]
fn fetched_code_is_covered_with_no_model_and_chance_kills_no_mutant() {
    let code = "import random
def shifted(n: int) -> int:
    return n + 3
def noise(n: int) -> float:
    return random.random() + 3
";
    let sandbox = Sandbox::with(&[
        ("dice/registry.txt", code),
        ("dice/fetch.sh", "[ -f dice.py ] || cp registry.txt dice.py"),
        ("dice/sneakpath.toml", "mutate = 'dice.py'\nbuild = 'sh fetch.sh'"),
        ("small.toml", "subjects = 'dice'\ntechniques = 'code-statements'\noperators = 'ssdl'"),
    ]);
    let results = sandbox.run("study small.toml --json").exits(0).json();
    let score = &rows(&results, "scores")[0];
    assert_eq!([&score["killed"], &score["scored"]], [1, 2]);
    assert_eq!(sandbox.run("study small.toml --json --fresh").exits(0).json(), results);
}

#[test]
#[ignore = "needs Python"]
fn a_detected_fault_was_reached_and_infected_the_state() {
    let subject = r#"subjects = { path = "counter", impl = "counter.py:Counter" }"#;
    let design = "operators = 'ror,aor'\n[detection]\npairs = 30\nrounds = 2\nlength = 5";
    let sandbox = with_study(&format!("{subject}\n{design}"));
    let results = sandbox.run("study small.toml --json").exits(0).json();
    let pairs = rows(&results, "pairs");
    assert_eq!(pairs.len(), 30);
    let stages = |pair: &Value| ["reached", "infected", "detected"].map(|it| pair[it].as_u64());
    let seen: std::collections::HashSet<_> = pairs.iter().map(stages).collect();
    assert!(
        seen.contains(&[Some(1); 3]) && seen.contains(&[Some(1), Some(0), Some(0)]),
        "{seen:?}"
    );
    assert!(seen.iter().all(|it| it[2] == Some(0) || *it == [Some(1); 3]), "{seen:?}");
    assert!(pairs.iter().all(|pair| (2..=5).contains(&pair["length"].as_u64().unwrap())));
}

#[test]
fn a_mistake_in_a_study_is_shown_with_its_line() {
    let mistakes = [
        ("techniques = [\"tuor\"]", "tour"),
        ("techniques = [\"tour\", \"Tour\"]", "comes twice"),
        ("technique = \"tour\"", "techniques"),
        ("techniques = \"tour\"\nseeds = 1e9", "the most is 1,000"),
        ("techniques = \"code-paths\"", "code-branches"),
        ("techniques = \"tour+code-branches\"", "a technique by itself"),
        ("techniques = \"code-branches\"\nmutants = \"model\"", "only on code mutants"),
        ("format = 2\nnew_key = 1", "has format 2"),
    ];
    for (line, complaint) in mistakes {
        let sandbox = with_study(&format!("{SUBJECTS}{line}"));
        sandbox.run("study small.toml").exits(2).complains("small.toml:").complains(complaint);
    }
    with_study(SUBJECTS).run("study small.toml").exits(2).complains("needs `techniques`");
    let sandbox = with_study("subjects = 'counter'\ntechniques = 'code-branches'");
    sandbox.run("study small.toml").exits(2).complains("has no code to cover");
}

#[test]
fn seeds_that_change_nothing_are_no_evidence() {
    let study = |techniques: &str| {
        let text = format!("subjects = 'counter'\nseeds = 8\ntechniques = [{techniques}]");
        with_study(&text).run("study small.toml --all").exits(0)
    };
    let fixed = "'states', 'transitions'";
    study(fixed).prints("MS: model mutants (usual)\nnote: There is no analysis");
    study(&format!("{fixed}, {{ criteria = 'random', tests = 1, length = 8 }}"))
        .prints("The unit of analysis is the seed (n = 8)")
        .prints("seed changes the MS of states, transitions.")
        // The correlation has a row for each fixed suite, and for each random one.
        .prints("The unit of analysis is the row (n = 10)");
}

#[test]
#[ignore = "needs Python"]
fn stats_repeats_the_comparison_of_techniques_from_the_scores() {
    let design = "techniques = ['states', 'random']\nmutants = 'model'\nseeds = 3";
    let sandbox = with_study(&format!("{SUBJECTS}{design}\nequal_length = true"));
    let compare = "stats compare small-results/scores.csv --value ms --group technique \
                   --subject subject --logit --where technique=states";
    let study = sandbox.run("study small.toml --all").exits(0);
    let again = sandbox.run(&format!("{compare} --where Technique=Random --json")).exits(0).json();
    assert_eq!(again["pairs"].as_array().unwrap().len(), 1);
    let sentences = again["sentences"].as_array().unwrap().iter().filter_map(Value::as_str);
    study.prints(sentences.into_iter().find(|it| it.contains("mean difference")).unwrap());
    (sandbox.run(&format!("{compare} --where mutants=code")).exits(2))
        .complains("no row has `code` as its `mutants`; some have model");
}
