//! What the drawn formats must survive. What they mean is tested on the real binary.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sneakpath_model::Source;

use crate::table::readers::draft;

#[test]
fn deep_nesting_is_refused() {
    let lines = |line: fn(usize) -> String| (0..100_000).map(line).collect::<String>();
    let blocks = lines(|n| format!("state s{n} {{\n")) + &"}\n".repeat(100_000);
    let chained = lines(|n| format!("state s{n} {{\n[*] --> s{}\n}}\n", n + 1));
    let guard = format!("a --> b : e [{}x{}]", "(".repeat(100_000), ")".repeat(100_000));
    for (body, cause) in [(blocks, "nested"), (chained, "nested"), (guard, "at most")] {
        for (name, header) in [("m.puml", "@startuml"), ("m.mmd", "stateDiagram")] {
            let errors = draft(&[Source::new(name, &format!("{header}\n{body}"))]).unwrap_err();
            assert!(errors[0].message.contains(cause), "{}", errors[0].message);
        }
    }
}

#[test]
fn a_long_chain_of_choices_is_not_multiplied_out() {
    let diamond =
        |n| format!("state c{n} <<choice>>\nc{n} --> c{0} : [p{n}]\nc{n} --> c{0} : / a\n", n + 1);
    let text = format!(
        "@startuml\n[*] --> A\nA --> c0 : go\n{}",
        (0..40).map(diamond).collect::<String>()
    );
    assert!(draft(&[Source::new("m.puml", &text)]).unwrap().transitions.len() < 20_000);
}

fn drawn_line() -> impl Strategy<Value = String> {
    let end = || select(&["A", "B", "C", "D", "E", "[*]", "[*]", "[H]", "A[H*]"][..]);
    let label =
        select(&["", "", ": e", ": e [g]", ": [n < 2] / n++", ": after(1s)", ": / o", ": no"][..]);
    let kind = select(&["choice", "fork", "join", "exitPoint", "end", "start", "history"][..]);
    let name = || select(&["A", "B", "C", "D", "E"][..]);
    prop_oneof![
        6 => (end(), end(), label).prop_map(|(from, to, label)| format!("{from} --> {to} {label}")),
        1 => (name(), kind).prop_map(|(name, kind)| format!("state {name} <<{kind}>>")),
    ]
}

fn drawn_block() -> impl Strategy<Value = String> {
    drawn_line().prop_recursive(3, 20, 4, |inner| {
        let regions = prop::collection::vec(prop::collection::vec(inner, 1..4), 1..3);
        (select(&["A", "B", "P", "Q"][..]), regions).prop_map(|(name, regions)| {
            let regions: Vec<_> = regions.iter().map(|lines| lines.join("\n")).collect();
            format!("state {name} {{\n{}\n}}", regions.join("\n--\n"))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_drawn_becomes_a_model(
        header in select(&["@startuml", "stateDiagram"][..]),
        blocks in prop::collection::vec(drawn_block(), 1..8),
    ) {
        let text = format!("{header}\nS --> T : go\n{}\n", blocks.join("\n"));
        if let Err(rejection) = crate::load(vec![Source::new("m", &text)]) {
            prop_assert!(false, "{text}\n{}", rejection.diagnostics[0].message);
        }
    }
}
