//! Choices among more numbers than can be listed.

use std::collections::BTreeSet;

use sneakpath_engine::{Simulation, Standing};
use sneakpath_model::Machine;

use crate::online::{against, standings};
use crate::support::load;

/// The model passes its own tests and covers all, and fails with each mistake.
fn is_tested(model: &str, mistakes: &[(&str, &str)]) {
    let run = against(model, model);
    assert_eq!((run.unjudged, &run.unfollowed, run.verdicts.failures.len()), (0, &None, 0));
    assert!(standings(&run).iter().all(|&it| it == Standing::Covered), "{:?}", run.goals);
    for (right, wrong) in mistakes {
        let run = against(model, &model.replace(right, wrong));
        assert!(!run.verdicts.failures.is_empty(), "{wrong}");
    }
}

#[test]
fn a_random_id_is_learnt_from_the_reply_and_sent_back() {
    let model = "var id: int = 0\ninput open: int, close(x: int): bool\ninitial Shut\n\
        Shut -> Open : open / choose n in 1..4_000_000_000; id = 2 * n; return id\n\
        Open -> Shut : close [x == id] / id = 0; return true\nOpen : close [else] / return false";
    is_tested(model, &[("2 * n", "2 * n + 1"), ("2 * n", "-2 * n"), ("x == id", "x == id + 1")]);
}

#[test]
fn an_output_or_an_observer_tells_the_number_as_well() {
    let model = "var tries: 0..3 = 0\nvar key: int = 0\ninput fail, renew\n\
        output retry_in(ms: int)\nobserver shown: int = key\ninitial A\n\
        A : fail [tries < 3] / { choose j in 0..500_000; tries++; emit retry_in(tries * 1h + j) }\n\
        A : renew / choose n in 0..9_000_000; key = n";
    is_tested(model, &[("tries * 1h", "1h"), ("tries++", "tries++; key = 0")]);
}

#[test]
fn jitter_on_a_delay_is_a_window_and_a_number_that_is_only_compared_is_its_cases() {
    let model = "input go\noutput ping, lost\nevent due\ninitial A\n\
        A -> B : go / { choose j in 0..10min; let pause = 1s + j; raise due after pause }\n\
        B -> A : due / { choose r in 1..1_000_000; if r <= 500_000 { emit ping } else { emit lost } }";
    is_tested(
        model,
        &[
            ("1s + j", "999"),
            ("1s + j", "10min + 1001"),
            ("emit ping } else { emit lost", "} else {"),
        ],
    );
}

#[test]
fn a_wide_window_costs_nothing_beside_a_timer_that_no_wait_looks_at() {
    let model = "var t: timer = 0\ninput a, b: bool\noutput x\ninitial A\notherwise ignore\n\
        A -> B : a / t = 90s\nB -> A : after 1s..2min / emit x\nB : b / return t > 0";
    is_tested(model, &[("1s..2min", "121s"), ("t > 0", "t == 0")]);
}

#[test]
fn a_number_that_no_reply_tells_is_reported_and_not_laid_to_the_implementation() {
    let model = "var n: int = 0\ninput hide, show: int\ninitial A\n\
        A : hide / choose m in 0..1_000_000; n = m\nA : show / return n";
    let run = against(model, model);
    assert_eq!(standings(&run), [Standing::Unknown, Standing::Covered]);
    assert!(run.unfollowed.is_some_and(|why| why.starts_with("`hide` was not tested")));
}

#[test]
fn the_numbers_that_stand_for_a_range_give_every_reply_that_all_of_it_gives() {
    let replies = |action: &str, wait: &str| {
        let model = load(&format!(
            "input go\noutput low, high\nevent due\nA : go / choose n in 0..300; {action}\n\
             A : due / emit high"
        ));
        let machine = Machine::new(&model);
        let (mut runs, mut replies) = (Simulation::starts(&machine).unwrap(), BTreeSet::new());
        for step in ["go", wait] {
            Simulation::step_all(&mut runs, &model.parse_step(step).unwrap(), &[]).unwrap();
            replies.extend(runs.iter().map(|it| (step.to_owned(), it.reply().outputs)));
        }
        replies
    };
    for action in ["raise due after 5 + N", "if N == 77 { emit low }; raise due after 5"] {
        for wait in ["wait(4)", "wait(5)", "wait(304)", "wait(305)"] {
            // No analysis sees through `abs`, so each number is then tried.
            let [few, all] = ["n", "abs(n)"].map(|n| replies(&action.replace('N', n), wait));
            assert_eq!(few, all, "{action}, {wait}");
        }
    }
}
