use sneakpath_engine::{Budget, Purpose, Silent, StateSpace, findings};

use crate::support::{ATM, explore, load};

/// Each finding as `line: message`, with its trace after a bar.
fn found(text: &str) -> Vec<String> {
    let model = load(text);
    let lines = findings(&explore(&model)).into_iter().map(|finding| {
        let trace = finding
            .trace
            .map(|trace| format!(" | {}", model.show_steps(&trace)))
            .unwrap_or_default();
        format!(
            "{}: {}{trace}",
            model.locate(finding.diagnostic.span).1,
            finding.diagnostic.message
        )
    });
    lines.collect()
}

#[test]
fn the_atm_is_clean() {
    assert_eq!(found(ATM), [""; 0]);
}

#[test]
fn a_value_that_leaves_its_range_is_shown_with_the_shortest_trace() {
    let text = "var n: 0..5 = 0\ninput add(k: 1..3)\nA -> A : add / n += k";
    assert_eq!(found(text), ["3: `n` leaves its range 0..5: it becomes 6 | add(3) x2"]);
}

#[test]
fn overlapping_guards_are_an_error_unless_the_first_wins() {
    let text = "input set(v: 0..99999)\nA -> A : set [v >= 500]\nA -> A : set [v <= 500]";
    assert_eq!(found(text), ["3: two guards on `set` overlap in `A` | set(500)"]);
    assert_eq!(found(&format!("{text}\npriority first")), [""; 0]);
}

#[test]
fn division_by_zero_is_an_error_unless_a_guard_shields_it() {
    assert_eq!(
        found("input go(v: -5..5)\nA -> A : go [10 / v > 0]"),
        ["2: division by zero | go(0)"]
    );
    assert_eq!(found("input go(v: -5..5)\nA -> A : go [v != 0 && 10 / v > 0]"), [""; 0]);
}

#[test]
fn a_guard_that_never_holds_leaves_its_target_unreachable() {
    let text = "input a, b(v: 0..9)\nA -> B : a\nB -> A : a\nB -> C : b [v > 9]\nC -> A : a";
    assert_eq!(
        found(text),
        ["4: the state `C` is unreachable", "4: the guard `v > 9` never holds in `B` | a"]
    );
}

#[test]
fn a_dead_end_can_depend_on_data() {
    let text = "var n: 0..2 = 0\ninput up\notherwise ignore\nA -> A : up [n < 2] / n += 1";
    assert_eq!(found(text), ["4: the state `A` is a dead end | up x2"]);
}

#[test]
fn unused_declarations_are_named() {
    let text = "const K = 1\nvar n: 0..1 = 0\ninput a(v: bool), b\noutput o\nA -> A : a / n = 1";
    let names: Vec<_> =
        found(text).iter().map(|line| line.split('`').nth(1).unwrap().to_owned()).collect();
    assert_eq!(names, ["K", "n", "v", "b", "o"]);
}

#[test]
fn an_endless_eventless_loop_is_an_error_but_stops_no_exploration() {
    let found = found("input a\nA -> B : a\nB -> C\nC -> B");
    assert!(
        found
            .iter()
            .any(|line| line.ends_with("an endless loop of transitions that need no input | a")),
        "{found:?}"
    );
}

#[test]
fn a_final_state_and_one_that_is_only_passed_through_are_no_findings() {
    assert_eq!(found("input a\nstate A\nfinal Z\nA -> B : a\nB -> Z"), [""; 0]);
}

#[test]
fn broken_contracts_are_errors() {
    let counter = "var n: 0..9 = 0\ninput add(k: 1..2): int\nA -> A : add [n < 5] / n += k; return n\nA -> A : add [else] / throw Full\n";
    assert_eq!(
        found(&format!("{counter}invariant n != 2")),
        ["5: the invariant does not hold | add(2)"]
    );
    assert_eq!(
        found(&format!("{counter}ensure add: result == old(n) + 1")),
        ["5: the postcondition does not hold | add(2)"]
    );
    assert_eq!(found(&format!("{counter}ensure add: result == old(n) + k")), [""; 0]);
}

#[test]
fn a_collection_is_held_to_its_capacity_and_its_length() {
    let queue = "var q: list(bool, 2) = []\ninput a\noutput say(v: bool)\n";
    assert_eq!(
        found(&format!("{queue}A -> A : a / q += [true]; emit say(q[0])")),
        ["4: `q` leaves its range list(bool, 2): it becomes [true, true, true] | a x3"]
    );
    assert_eq!(
        found(&format!("{queue}A -> A : a / emit say(q[0])")),
        ["4: there is no element 0 in a collection of 0 | a"]
    );
}

#[test]
fn the_edges_that_check_forgets_in_a_large_graph_change_no_finding() {
    // All that is wrong lies in the far corner. `Back` leads only to known configurations.
    let model = load(
        "var x: 0..519 = 0\nvar y: 0..519 = 0\ninput right, up, jam, spin, turn, back, over
        A -> A : right [x < 519] / x += 1
        A -> A : up [y < 519] / y += 1
        A -> Jammed : jam [x + y > 1030]
        A -> B : spin [x + y > 1030]
        A -> Back : back [x + y > 1030]
        Back -> A : back / x = 0
        A -> A : over [x + y == 1038] / x += 1
        B -> B [x == 519]
        B -> A : back
        A -> C : turn [x + y > 1032]
        C -> B [x < 519]
        C -> C [x == 519]",
    );
    let report = |purpose| {
        let space = StateSpace::explore(&model, purpose, Budget::new(1_000_000), &Silent);
        assert!(space.is_exhaustive() && space.len() > 270_000);
        let found = findings(&space).into_iter();
        found.map(|each| (each.diagnostic.message, each.trace)).collect::<Vec<_>>()
    };
    let thinned = report(Purpose::Check);
    assert_eq!(thinned, report(Purpose::Tests));
    for expected in ["`Jammed` is a dead end", "endless loop", "leaves its range"] {
        assert!(thinned.iter().any(|(message, _)| message.contains(expected)), "{expected}");
    }
}
