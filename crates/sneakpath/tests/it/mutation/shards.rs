//! `--shard`, `--merge` and `--jobs`: however a run is divided, its results are the same.

use std::fs;

use serde_json::Value;

use super::mutate::with_pytest;
use crate::analysis::study::{COUNTER, COUNTER_CLASS};
use crate::sandbox::{Run, Sandbox};

const SCORE: &str = "score counter.sneak --impl counter.py:Counter --criterion tour,states \
                     --operators ror --mutate";

const OWN_TESTS: &str = "from counter import Counter

def test_up():
    assert Counter().up() == 'at(1)'

def test_down():
    counter = Counter()
    counter.up()
    assert counter.down() == 'at(0)'
";

/// Copies of one project at different paths. Every `Counter` that they make is counted, which
/// shows from outside how many tests ran.
struct Checkouts {
    outside: Sandbox,
    files: Vec<(&'static str, String)>,
}

impl Checkouts {
    fn with(more: &[(&'static str, &str)]) -> Self {
        let outside = Sandbox::with(&[("made", "")]);
        let path = outside.path("made").display().to_string();
        let count = format!("with open({path:?}, 'a') as log: log.write('.')");
        let class =
            COUNTER_CLASS.replacen("self.n = 0", &format!("{count}\n        self.n = 0"), 1);
        let mut files = vec![("counter.sneak", COUNTER.to_owned()), ("counter.py", class)];
        files.extend(more.iter().map(|&(name, text)| (name, text.to_owned())));
        Self { outside, files }
    }

    fn next(&self) -> Sandbox {
        let checkout =
            with_pytest(&Vec::from_iter(self.files.iter().map(|(name, text)| (*name, &**text))));
        let settings = format!("writable = {:?}\n[python]", self.outside.path("made"));
        checkout.edit("sneakpath.toml", "[python]", &settings);
        checkout
    }

    /// A quoted path that is in no checkout.
    fn shared(&self, name: &str) -> String {
        format!("'{}'", self.outside.path(name).display())
    }

    /// The JSON of a command, and how many tests it ran.
    fn counting(&self, checkout: &Sandbox, command: &str) -> (Value, usize) {
        self.outside.write("made", "");
        let results = checkout.run(&format!("{command} --json")).exits(0).json();
        (results, self.outside.read("made").len())
    }

    /// Runs each shard in a checkout of its own, and gives their JSON.
    fn round(&self, command: &str, round: usize, of: usize) -> Vec<Value> {
        let earlier = if round > 1 { format!("--merge {}", self.shared("all")) } else { "".into() };
        let folder = self.shared(&format!("all/round {round}"));
        let shard = |number| {
            let (checkout, own) =
                (self.next(), format!("--shard {number}/{of} --shard-dir {folder}"));
            let said = checkout.run(&format!("{command} {own} {earlier} --json")).exits(0).json();
            assert_eq!([&said["shard"], &said["of"], &said["round"]], [number, of, round]);
            assert!(!checkout.path(".sneakpath/runs.db").exists());
            said
        };
        (1..=of).map(shard).collect()
    }

    /// The scores and the matrix of a command, and how many tests it ran.
    fn scored(&self, checkout: &Sandbox, command: &str) -> ((Value, String), usize) {
        let (mut scores, ran) = self.counting(checkout, &format!("{command} --matrix kills.csv"));
        scores["reused_cells"].take();
        let matrix = checkout.read("kills.csv");
        assert!(matrix.lines().any(|row| row.starts_with("code,") && row.contains(",killed,")));
        ((scores, matrix), ran)
    }
}

fn are_complete(shards: &[Value]) -> bool {
    assert!(shards.iter().all(|shard| shard["complete"] == shards[0]["complete"]));
    shards[0]["complete"] == true
}

fn rows(shards: &[Value]) -> Vec<u64> {
    shards.iter().map(|shard| shard["rows"].as_u64().unwrap()).collect()
}

/// All but the counter that says which context was used last.
fn stored(checkout: &Sandbox) -> Vec<Vec<rusqlite::types::Value>> {
    let store = rusqlite::Connection::open(checkout.path(".sneakpath/runs.db")).unwrap();
    let mut all = Vec::new();
    for what in ["* FROM runs", "id, hash FROM contexts", "* FROM tests", "* FROM results"] {
        let mut select = store.prepare(&format!("SELECT {what}")).unwrap();
        let width = select.column_count();
        let rows = select.query_map([], |row| (0..width).map(|it| row.get(it)).collect()).unwrap();
        let before = all.len();
        all.extend(rows.map(Result::unwrap));
        assert!(all.len() > before, "nothing in {what}");
    }
    all
}

#[test]
#[ignore = "needs Python"]
fn a_merge_after_any_round_gives_the_matrix_of_a_plain_run() {
    let checkouts = Checkouts::with(&[]);
    let alone = checkouts.next();
    let (plain, all) = checkouts.scored(&alone, SCORE);
    let (_, unmutated) = checkouts.scored(&alone, SCORE);

    let (merge, mut left) = (format!("{SCORE} --merge {}", checkouts.shared("all")), all);
    for (round, of) in [(1, 3), (2, 1), (3, 2)] {
        let shards = checkouts.round(SCORE, round, of);
        assert_eq!(are_complete(&shards), round == 3);
        let rows = rows(&shards);
        assert!(rows.iter().all(|&own| own > 0 && rows[0] - own <= 1), "{rows:?}");
        let (merged, ran) = checkouts.scored(&checkouts.next(), &merge);
        assert_eq!(merged, plain, "after round {round}");
        assert!(ran < left, "{ran} tests are left after round {round}, and {left} before it");
        left = ran;
    }
    assert_eq!(left, unmutated);
}

#[test]
#[ignore = "needs pytest"]
fn a_merge_fills_the_store_once_and_runs_own_tests_only_to_audit() {
    let checkouts = Checkouts::with(&[("test_counter.py", OWN_TESTS)]);
    let score = "score --suite test_counter.py --operators ror --mutate counter.py --kills all";
    let (plain, all) = checkouts.scored(&checkouts.next(), score);
    assert!(are_complete(&checkouts.round(score, 1, 2)));

    let (last, merge) = (checkouts.next(), format!("{score} --merge {}", checkouts.shared("all")));
    let (merged, ran) = checkouts.scored(&last, &merge);
    assert_eq!(merged, plain);
    assert!(all > ran, "{ran} of {all}");
    let once = stored(&last);
    assert_eq!(checkouts.scored(&last, &merge), (plain.clone(), ran));
    assert_eq!(stored(&last), once);
    assert_eq!(checkouts.scored(&last, score), (plain, ran));
}

#[test]
#[ignore = "needs pytest"]
fn shards_that_stop_at_first_kills_give_the_scores_of_one_machine() {
    let checkouts = Checkouts::with(&[("test_counter.py", OWN_TESTS)]);
    let score = "score --suite test_counter.py --operators ror --mutate counter.py";
    let (plain, all) = checkouts.counting(&checkouts.next(), score);
    assert!(are_complete(&checkouts.round(score, 1, 2)));
    let merge = format!("{score} --merge {}", checkouts.shared("all"));
    let (merged, ran) = checkouts.counting(&checkouts.next(), &merge);
    assert_eq!(
        (&merged["suites"], &merged["code_mutants"]),
        (&plain["suites"], &plain["code_mutants"])
    );
    assert!(all > ran, "{ran} of {all}");
}

#[test]
#[ignore = "needs Python"]
fn a_study_in_shards_gives_the_tables_of_a_plain_one() {
    let study = "subjects = { path = 'counter.sneak', impl = 'counter.py:Counter' }
techniques = ['states', 'random']
operators = 'ror'
[detection]
pairs = 12
rounds = 2
length = 5";
    let (checkouts, command) = (Checkouts::with(&[("small.toml", study)]), "study small.toml");
    let alone = checkouts.next();
    let (plain, _) = checkouts.counting(&alone, command);
    assert_eq!(plain["pairs"].as_array().unwrap().len(), 12);
    let (_, unmutated) = checkouts.counting(&alone, command);

    assert!((1..=3).any(|round| are_complete(&checkouts.round(command, round, 2))));
    let (last, merge) =
        (checkouts.next(), format!("{command} --merge {}", checkouts.shared("all")));
    assert_eq!(checkouts.counting(&last, &merge), (plain, unmutated));
    let once = stored(&last);
    last.run(&merge).exits(0);
    assert_eq!(stored(&last), once);

    last.edit("counter.py", "self.n + 1", "1 + self.n");
    last.run(&merge).exits(2).complains("the file counter.py of `counter/");
}

#[test]
#[ignore = "needs Python"]
fn there_may_be_more_shards_than_mutants() {
    let (checkouts, score) = (Checkouts::with(&[]), format!("{SCORE} --sample 2"));
    assert_eq!(rows(&checkouts.round(&score, 1, 3)), [1, 1, 0]);
    let merge = format!("{score} --merge {}", checkouts.shared("all"));
    let [plain, merged] = [score, merge].map(|it| checkouts.scored(&checkouts.next(), &it).0);
    assert_eq!(merged, plain);
}

#[test]
#[ignore = "needs Python"]
fn shards_that_do_not_make_this_run_are_named_and_refused() {
    let checkouts = Checkouts::with(&[]);
    let sandbox = checkouts.next();
    let run = |more: &str| sandbox.run(&format!("{SCORE} {more}"));
    let refused = |more: &str| -> Run { run(more).exits(2) };
    run("--shard 1/2 --shard-dir out").exits(0).prints("out/shard-1-of-2.json");
    refused("--merge out").complains("shard-2-of-2.json is missing");
    run("--shard 2/2 --shard-dir out").exits(0);

    refused("--merge out --seed 1").complains("out/shard-1-of-2.json").complains("the seed");
    refused("--merge out --criterion transitions").complains("differs in the model's tests");
    sandbox.edit("counter.py", "self.n + 1", "1 + self.n");
    refused("--merge out").complains("comes from other sources").complains("the file counter.py");
    sandbox.edit("counter.py", "1 + self.n", "self.n + 1");

    let second = "out/shard-2-of-2.json";
    let sound = sandbox.read(second);
    for (text, complaint) in [
        (sound[..sound.len() / 2].to_owned(), "is damaged (EOF"),
        (sound.replace(r#""round":1"#, r#""round":2"#), "is damaged (its checksum is wrong)"),
        (r#"{"format": 2, "parts": []}"#.to_owned(), "has format 2"),
    ] {
        sandbox.write(second, text);
        refused("--merge out").complains(&format!("{second} {complaint}"));
    }
    sandbox.write(second, &sound);

    refused("--merge out counter.py").complains("counter.py is none");
    refused("--merge out --shard 1/2 --shard-dir out").complains("its own --shard-dir");
    run("--merge out --shard 1/1 --shard-dir later").exits(0);
    refused("--merge later").complains("round 1 is missing");
    run("--shard 1/1").exits(0);
    refused("--merge out .sneakpath/shards").complains("is one of 2 shards");
    fs::create_dir(sandbox.path("empty")).unwrap();
    refused("--merge empty").complains("no shard-K-of-N.json in empty");
    refused("--shard 3/2").complains("K from 1 to N");
    sandbox.run("score counter.sneak --shard 1/2").exits(2).complains("add --mutate");

    // A shard may be there twice, and under any name if it is named itself.
    sandbox.write("copy.txt", &sound);
    run("--merge out copy.txt").exits(0);

    run("--merge out").exits(0).complains("as not every run had it: the file copy.txt");
    sandbox.write("conftest.py", "");
    refused("--merge out").complains("the file conftest.py (only here)");
}

#[test]
#[ignore = "needs Python"]
fn one_worker_and_two_give_the_same_suites_and_scores() {
    let checkouts = Checkouts::with(&[]);
    let [one, two] = [1, 2].map(|jobs| {
        let (atm, counter) = (Sandbox::atm(), checkouts.next());
        atm.run(&format!("generate atm.sneak -o suite.json --jobs {jobs}")).exits(0);
        let score = "score atm.sneak --suite suite.json --criterion random --matrix kills.csv";
        let scores = atm.run(&format!("{score} --json --jobs {jobs}")).exits(0).json();
        let of_code = checkouts.scored(&counter, &format!("{SCORE} --jobs {jobs}")).0;
        (atm.read("suite.json"), scores, atm.read("kills.csv"), of_code)
    });
    assert_eq!(one, two);
}
