//! The commands that need nothing but the binary.

use super::Transcript;
use crate::analysis::study::COUNTER;
use crate::sandbox::{DOOR, OVERFLOWING, Sandbox};

/// A flat model, and a statechart with timers.
const SHAPES: [&str; 2] = ["atm", "traffic_lights"];

/// With an empty `PATH`, so that no other program can be found.
fn alone(sandbox: Sandbox) -> Transcript {
    Transcript::new(sandbox, ("PATH", "/nonexistent".into()))
}

/// The model of an example, without its settings and implementations.
fn model_of(example: &str) -> Transcript {
    let name = format!("{example}.sneak");
    alone(Sandbox::with(&[(&name, &Sandbox::example(example).read(&name))]))
}

for_each_example!(check_generate_and_score:
    account atm cd_player cruise_control expiring inres_initiator inres_responder library_api
    list_iterator lru_cache notes ordset pop3 scp tftp todos traffic_lights; except
    circuit_breaker golang_lru ttl_cache mqtt redis sender tftp_udp todo_api
);

fn check_generate_and_score(example: &str) {
    let (budget, operators) = match example {
        "cruise_control" => (" --budget 2000", " --operators missing,guard"),
        _ => ("", ""),
    };
    alone(Sandbox::example(example))
        .run(&format!("check --json{budget}"), 0)
        .run(&format!("generate -o suite.json --json{budget}{operators}"), 0)
        .head(12)
        .file("suite.json")
        .head(70)
        .run(&format!("score --suite suite.json --criterion tour --json{budget}{operators}"), 0)
        .matches(&format!("model_{example}"));
}

#[test]
fn help() {
    let commands = "init rip learn check simulate draw convert generate test score harden select report \
        export codegen study stats completions";
    let mut transcript = alone(Sandbox::with(&[]));
    transcript.run("--help", 0);
    for command in commands.split(' ') {
        transcript.run(&format!("{command} --help"), 0);
    }
    for analysis in "compare correlate regress anova sample-size describe welch".split(' ') {
        transcript.run(&format!("stats {analysis} --help"), 0);
    }
    // Help is prose, so all of it is kept.
    transcript.abridged.clone_from(&transcript.whole);
    transcript.matches("help");
}

#[test]
fn init() {
    alone(Sandbox::with(&[]))
        .both("init --list", 0)
        .run("init demo", 0)
        .run("init other --example account --language java --json", 0)
        .run("init --example nothing", 2)
        .head(4)
        .files("demo")
        .files("other")
        .matches("init");
}

#[test]
fn stubs() {
    for example in SHAPES {
        let model = Sandbox::example(example).read(&format!("{example}.sneak"));
        let mut transcript = alone(Sandbox::with(&[]));
        for language in ["python", "java", "javascript", "c", "rust"] {
            let name = format!("{language}/{example}.sneak");
            transcript.sandbox.write(&name, &model);
            let json = if example == "atm" { "" } else { " --json" };
            transcript.run(&format!("init {name} --language {language}{json}"), 0);
            std::fs::remove_file(transcript.sandbox.path(&name)).unwrap();
            transcript.files(language);
        }
        transcript.matches(&format!("stubs_{example}"));
    }
}

#[test]
fn check() {
    let mut transcript = model_of("atm");
    transcript.sandbox.write("tally.sneak", OVERFLOWING);
    transcript.sandbox.write("typo.sneak", DOOR.replace(": pull", ": pul"));
    transcript.both("check atm.sneak", 0).both("check tally.sneak", 1);
    transcript.both("check typo.sneak", 2).matches("check");
}

#[test]
fn simulate() {
    model_of("atm")
        .both("simulate atm.sneak card 'pin(1234)' 'withdraw(30)' service confirm", 0)
        .both("simulate atm.sneak cart", 2)
        .matches("simulate_atm");
    model_of("traffic_lights")
        .both("simulate traffic_lights.sneak 'request(B)' 'wait(24s)'", 0)
        .matches("simulate_traffic_lights");
}

#[test]
fn draw() {
    for example in SHAPES {
        model_of(example)
            .head(20)
            .run("draw", 0)
            .both("draw --criterion states -o covered.svg", 0)
            .file("covered.svg")
            .matches(&format!("draw_{example}"));
    }
}

#[test]
fn convert() {
    for example in SHAPES {
        let mut transcript = model_of(example);
        for format in ["sneak", "scxml", "dot", "mermaid", "plantuml"] {
            transcript.both(&format!("convert --to {format}"), 0);
        }
        transcript.matches(&format!("convert_{example}"));
    }
}

#[test]
fn generate() {
    model_of("atm")
        .both("generate", 0)
        .both("generate --criterion transitions -o suite.json", 0)
        .file("suite.json")
        .both("generate --criterion random --seed 7 --tests 2 --length 5", 0)
        .matches("generate");
}

#[test]
fn every_criterion() {
    let criteria = "states configurations transitions tour transition-cases transition-pairs \
        transition-triples full-predicate boundaries members collections round-trip sneak-paths \
        action-paths prime-paths all-uses all-defs transfer-faults mutants scenarios requirements \
        events event-pairs event-triples w wp hsi complete random";
    let mut transcript = alone(Sandbox::with(&[("counter.sneak", COUNTER)]));
    for criterion in criteria.split(' ') {
        transcript.head(12).run(&format!("generate --criterion {criterion}"), 0);
    }
    transcript.matches("criteria");
}

#[test]
fn test_and_report() {
    let mut transcript = model_of("atm");
    transcript.sandbox.write("faulty.sneak", transcript.sandbox.read("atm.sneak"));
    transcript.sandbox.edit("faulty.sneak", "amount <= balance", "amount < balance");
    transcript
        .both("test atm.sneak --impl atm.sneak --criterion transitions --effort 200steps", 0)
        .both("test atm.sneak --impl faulty.sneak --criterion boundaries --junit junit.xml", 1)
        .file("junit.xml")
        .head(10)
        .run("score atm.sneak --criterion states,transitions", 0)
        .head(40)
        .both("report --list", 0)
        .both("report", 0)
        .head(3)
        .file(".sneakpath/report.html")
        .matches("test_and_report");
}

#[test]
fn score() {
    model_of("atm")
        .both("score --criterion states,transitions,boundaries --matrix kills.csv", 0)
        .run("score --criterion transitions --operators guard --min-score 99 --matrix k.json", 1)
        .head(6)
        .file("kills.csv")
        .file("k.json")
        .matches("score");
}

#[test]
fn harden() {
    model_of("atm")
        .run("generate --criterion states -o weak.json", 0)
        .both("harden --suite weak.json --operators guard,transfer -o strong.json", 0)
        .file("strong.json")
        .matches("harden");
}

#[test]
fn select() {
    let mut transcript = alone(Sandbox::with(&[("counter.sneak", COUNTER)]));
    transcript.run("generate --criterion random --tests 6 --length 10 -o all.json", 0);
    transcript.head(10).run("score --suite all.json", 0).head(70);
    for job in ["-o fewer.json", "--prioritise", "--max-steps 25"] {
        transcript.both(&format!("select --suite all.json {job}"), 0);
    }
    transcript.file("fewer.json").matches("select");
}

#[test]
fn export() {
    for example in SHAPES {
        let mut transcript = model_of(example);
        for framework in ["junit", "pytest", "node", "rust", "c"] {
            transcript.run(&format!("export --criterion states --to {framework}"), 0);
        }
        transcript.both("export --criterion states -o test_model.py", 0);
        transcript.matches(&format!("export_{example}"));
    }
}

#[test]
fn export_for_a_page() {
    alone(Sandbox::example("notes"))
        .head(60)
        .run("export --criterion states --to playwright", 0)
        .matches("export_playwright_notes");

    for (example, state, inputs) in [
        ("atm", "Idle", &["card", "confirm", "cancel", "service", "pin", "withdraw"][..]),
        ("traffic_lights", "AGreen", &["request"]),
    ] {
        let clicks = inputs.iter().map(|input| format!("{input} = 'click button \"{input}\"'\n"));
        let mut settings =
            format!("impl = 'index.html'\n[web.states]\n{state} = ['text \"Go\"']\n");
        settings += "[web.inputs]\n";
        settings.extend(clicks);
        let mut transcript = model_of(example);
        transcript.sandbox.edit(
            &format!("{example}.sneak"),
            "otherwise",
            "observe state\notherwise",
        );
        transcript.sandbox.write("sneakpath.toml", settings);
        transcript.sandbox.write("index.html", "<!doctype html>\n");
        transcript.run("export --criterion states --to playwright", 0);
        transcript.matches(&format!("export_playwright_{example}"));
    }
}

#[test]
fn codegen() {
    for example in SHAPES {
        model_of(example)
            .run("codegen --to java", 0)
            .run("codegen --to python", 0)
            .both("codegen -o model.py", 0)
            .matches(&format!("codegen_{example}"));
    }
}

#[test]
fn study() {
    let design = "subjects = ['door.sneak', 'counter.sneak']
techniques = ['states', 'transitions', 'random']
seeds = 2
";
    let files = [("door.sneak", DOOR), ("counter.sneak", COUNTER), ("tiny.toml", design)];
    alone(Sandbox::with(&files))
        .rounding()
        .both("study tiny.toml --all", 0)
        .head(4)
        .files("tiny-results")
        .matches("study");
}

#[test]
fn stats() {
    let mut table = String::from("program,technique,oracle,steps,score,found\n");
    for row in 0..36 {
        let (program, technique) = (row / 3, ["tour", "pairs", "random"][row % 3]);
        let (oracle, steps) = (["state", "full"][program % 2], 10 + row * 7 % 23);
        let (score, found) = (30 + row % 3 * 9 + steps + row * row % 11, row * 5 % 7 / 4);
        table += &format!("p{program},{technique},{oracle},{steps},{score},{found}\n");
    }
    let mut transcript = alone(Sandbox::with(&[("t.csv", &table)]));
    for analysis in [
        "compare t.csv --value score --group technique",
        "compare t.csv --value score --group technique --subject program --logit",
        "correlate t.csv --x steps --y score",
        "regress t.csv --response score --terms steps,technique",
        "regress t.csv --response found --terms steps,oracle --logistic",
        "anova t.csv --value score --factors technique,oracle",
        "sample-size t.csv --response found --terms steps,oracle",
        "describe t.csv --value score --group technique",
        "welch --first 56.15,19.98,17 --second 50.27,17.2,18",
    ] {
        transcript.rounding().both(&format!("stats {analysis}"), 0);
    }
    transcript.matches("stats");
}
