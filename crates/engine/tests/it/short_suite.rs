//! What the default suite sends, and what it finds beyond the explored graph.

use std::collections::BTreeSet;

use sneakpath_engine::{
    Budget, Criterion, Operator, Purpose, Scoring, Settings, Silent, StateSpace, count_steps,
};
use sneakpath_model::{Machine, Model, Stimulus};

use crate::brute_force::{start, step};
use crate::support::{explore, generate, load};

/// Each step of the suite, after the state that it is sent in.
fn sent(model: &Model, criterion: Criterion) -> Vec<String> {
    let (machine, generated) = (Machine::new(model), generate(&explore(model), criterion));
    assert_eq!(generated.coverage.tally().uncovered, 0);
    let mut sent = Vec::new();
    for test in generated.tests {
        let mut config = start(&machine);
        for stimulus in &test.steps {
            sent.push(format!("{} {}", model.state_names(&config)[0], model.call(stimulus)));
            config = step(&machine, &config, stimulus).unwrap().0;
        }
    }
    sent
}

#[test]
fn each_transition_is_sent_every_member_that_it_can_take() {
    let model = load(
        "enum Way { Card, Cash, Gift, Bill }\noutput paid, refused\ninitial Open\n\
         input pay(way: Way, coin: {\"eur\", \"usd\", \"yen\"}, receipt: bool)\n\
         Open -> Done : pay / emit paid\nDone -> Open : pay [way != Gift] / emit refused",
    );
    let sent = sent(&model, Criterion::Default);
    for state in ["Open", "Done"] {
        for member in ["Card", "Cash", "Gift", "Bill", "eur", "usd", "yen", "true", "false"] {
            let is_sent = sent.iter().any(|it| it.starts_with(state) && it.contains(member));
            assert_eq!(is_sent, (state, member) != ("Done", "Gift"), "{state} {member}: {sent:?}");
        }
    }
    assert!(sent.len() <= 12, "{sent:?}");
    assert_eq!(explore(&model).len(), 2);
}

#[test]
fn a_member_that_is_stored_is_read_back() {
    let model = load(
        "enum Mode { A, B, C, D, E }\nvar mode: Mode = A\ninput set(to: Mode), get: Mode\n\
         initial S\nS : set / mode = to\nS : get / return mode",
    );
    let sent = sent(&model, Criterion::Default).join(", ");
    assert!("ABCDE".chars().all(|it| sent.contains(&format!("set({it}), S get"))), "{sent}");
}

#[test]
fn members_are_sent_as_elements_too() {
    let model = load(
        "enum Tag { A, B, C, D, E, F, G, H }\ninput mark(tags: set(Tag, 2)), sort(tags: list(Tag, 9))\n\
         output ok\ninitial S\nS : mark / emit ok\nS : sort [len(tags) == 9] / emit ok",
    );
    let sent = sent(&model, Criterion::Default);
    for input in ["mark", "sort"] {
        let calls = sent.iter().filter_map(|it| it.split_once(input));
        let letters = calls.flat_map(|(_, args)| args.chars()).filter(char::is_ascii_uppercase);
        assert_eq!(letters.collect::<BTreeSet<_>>().len(), 8, "{sent:?}");
    }
}

#[test]
fn each_member_of_a_long_enum_is_sent_once_and_not_in_each_transition() {
    let members: Vec<_> = (0..40).map(|at| format!("M{at}")).collect();
    let model = load(&format!(
        "enum Many {{ {} }}\ninput go(to: Many)\ninitial A\nA -> B : go\nB -> A : go",
        members.join(", ")
    ));
    let sent = sent(&model, Criterion::Members);
    assert!(members.iter().all(|it| sent.iter().any(|step| step.contains(&format!("({it})")))));
    assert_eq!(sent.len(), 40);
}

const STACK: &str = "var xs: list(0..2, 3) = []\ninput push(x: 0..2), pop: 0..2\n\
    observer size: int = len(xs)\ninitial S\nS : push [len(xs) < 3] / xs += [x]\n\
    S : pop [len(xs) > 0] / { let x = xs[len(xs) - 1]; xs = slice(xs, 0, len(xs) - 1); return x }";

#[test]
fn a_stack_is_shown_by_popping_it_unless_an_observer_shows_it() {
    let listing = |text: &str| {
        let model = load(text);
        let tests = generate(&explore(&model), Criterion::Collections).tests;
        tests.iter().map(|test| model.show_steps(&test.steps)).collect::<Vec<_>>()
    };
    assert!(listing(STACK).contains(&"push(0), push(1), push(2), pop x3".to_owned()));
    let shown = listing(&format!("{STACK}\nobserver all: list(0..2, 3) = xs"));
    assert!(!shown.is_empty() && shown.iter().all(|test| !test.contains("pop x3")), "{shown:?}");
}

#[test]
fn parallel_lists_are_mutated_together_and_only_where_a_slip_can_happen() {
    let model = load(
        "var ks: list(0..2, 2) = []\nvar vs: list(0..1, 2) = []\ninitial S\n\
         input put(k: 0..2, v: 0..1), has(k: 0..2): bool, ping\n\
         S : put [len(ks) < 2] / ks += [k]; vs += [v]\nS : has / return k in ks\nS : ping",
    );
    let settings = Settings { operators: vec![Operator::Collection], ..Settings::default() };
    let scoring = Scoring::new(&explore(&model), &[], &settings, &Silent);
    let all = scoring.mutants.iter().map(|it| it.describe(&model)).collect::<Vec<_>>().join("\n");
    assert!(all.contains("has also moves `k` to the end of `ks` and `vs`"), "{all}");
    assert!(all.contains("adds twice to `ks` and `vs`"), "{all}");
    assert!(!all.contains("ping") && !all.contains("removes"), "{all}");
}

fn observations(model: &Model, steps: &[Stimulus]) -> Vec<Vec<i64>> {
    let machine = Machine::new(model);
    let mut config = start(&machine);
    let observe = |stimulus| {
        let (next, effects) = step(&machine, &config, stimulus).unwrap();
        config = next;
        effects.observation
    };
    steps.iter().map(observe).collect()
}

/// Four counters, and a condition on three of them that lies far past the explored graph.
fn depot(ship: &str, condition: &str) -> Model {
    let counters = ["a", "b", "c", "d"].map(|it| {
        format!("var {it}: 0..30 = 0\ninput more_{it}\nS : more_{it} [{it} < 30] / {it} += 1\n")
    });
    let heading = "input ship, open, close\noutput shipped\notherwise ignore\ninitial S\n";
    load(&format!("{heading}{}{}", counters.concat(), ship.replace("READY", condition)))
}

#[test]
#[ignore = "slow"]
fn a_wrong_condition_is_found_however_deep_it_lies_and_wherever_it_stands() {
    let places = [
        "S : ship [READY] / emit shipped",
        "S -> T : open\nT -> S : close\nT : ship [READY] / emit shipped",
        "S : ship / { if d > 20 { let ready = READY; if ready { emit shipped } } }",
        "fn ready(a: int, b: int, c: int): bool { if READY { return true }; return false }\n\
         S : ship [ready(a, b, c)] / emit shipped",
    ];
    let wrong = [
        "(a >= 20 || b >= 20) && c >= 20",
        "a >= 20 && b >= 20 || c >= 20",
        "a == 20 && b >= 20 && c >= 20",
        "a >= 20 && b > 20 && c >= 20",
        "a >= 20 && b >= 20 && c >= 19",
    ];
    for place in places {
        let model = depot(place, "a >= 20 && b >= 20 && c >= 20");
        let space = StateSpace::explore(&model, Purpose::Tests, Budget::new(2000), &Silent);
        let tests = generate(&space, Criterion::Default).tests;
        assert!(!space.is_exhaustive() && count_steps(&tests) < 1500, "{}", count_steps(&tests));
        for condition in wrong {
            let faulty = depot(place, condition);
            let fails = |steps: &[_]| observations(&model, steps) != observations(&faulty, steps);
            assert!(tests.iter().any(|test| fails(&test.steps)), "{condition} in {place}");
        }
    }
}
