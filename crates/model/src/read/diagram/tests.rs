//! What the four loose formats must survive. What they mean is tested on the real binary.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::read::draft;
use crate::{Model, Source};

const PLANTUML: &str = "@startuml Tür\n!include x.puml\nskinparam state {\n Color red\n}\n\
    /' é '/\nstate c <<choice>>\nstate f <<fork>>\nstate j <<join>>\n[*] -> A : / n = 0\n\
    state \"Lang\" as P #red {\n [*] --> X\n X -up-> [*] : x\n --\n [*] --> Y\n Y --> [H*] : y\n}\n\
    A : entry / n++; beep(n)\nA -[#blue]-> c : go(v) [v > 1 && !größe]\nc --> P : [n < 3]\n\
    c --> f : else\nf --> B\nf --> C\nB --> j\nC --> j : c\\n<U+0041>\nj --> A\nP --> A\n\
    P --> P[H] : after(2s) / raise x\nnote left of A\n text\nend note\n@enduml\n";

const MERMAID: &str = "# Tür\n```mermaid\n---\ntitle: t\n---\nstateDiagram-v2\n%% é\n\
    state c <<choice>>\n[*] --> A:::red\nA --> c\nc --> B : if n < 0\nc --> [*] : no\n\
    state B {\n [*] --> X : a\n [*] --> Y : b#59;\n --\n Z\n}\nB --> A : go<br>on / 音\n```\n";

const XSTATE: &str = r##"{"id": "m", "initial": "a", "on": {"*": ".a", "x.y": {"actions": "é"}},
"states": {"a": {"entry": [{"type": "xstate.raise", "event": {"type": "r"}}], "after": {"5": "p.h"},
 "on": {"go": [{"guard": {"type": "not", "guards": ["g"]}, "target": "#m.p"}, "z"]},
 "invoke": {"src": "f", "onDone": {"target": "a", "in": "#m.a"}}},
 "p": {"type": "parallel", "onDone": "z", "always": {"cond": "c", "target": "a"}, "states": {
  "h": {"type": "history"}, "a": {"initial": "z", "states": {"z": {"type": "final"}}}}},
 "z": {"type": "final"}}}"##;

const KISS2: &str = "# é\n.i 2\n.o 2\n.ilb a b\n.r s\n0- s t 1-\n11 * s 00\n-0 t ANY --\n.e\n";

const SAMPLES: [(&str, &str); 4] =
    [("m.puml", PLANTUML), ("m.md", MERMAID), ("m.json", XSTATE), ("m.kiss2", KISS2)];

/// Whether it loads. All that the reader says must be fit to show.
fn loads(name: &str, bytes: &[u8]) -> bool {
    let sources = vec![Source::decode(name, bytes)];
    for diagnostic in draft(&sources).map_or_else(|errors| errors, |draft| draft.warnings) {
        assert!(diagnostic.render(&sources, false).contains(name));
    }
    Model::load(sources).is_ok()
}

#[test]
fn each_format_is_told_by_its_content_and_reads_the_same_from_windows() {
    for (name, text) in SAMPLES {
        assert!(loads(name, text.as_bytes()), "{name}");
        let shown =
            |name, text: &str| format!("{:?}", draft(&[Source::decode(name, text.as_bytes())]));
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(shown("m", &saved), shown(name, text));
    }
}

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
    let states = r#"{"states": {"a": "#.repeat(100_000) + "{}" + &"}}".repeat(100_000);
    assert!(!loads("m.json", states.as_bytes()));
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

#[test]
fn a_file_cut_off_anywhere_is_survived() {
    for (name, text) in SAMPLES {
        let loaded = (0..text.len()).filter(|&len| loads(name, &text.as_bytes()[..len]));
        assert!(loaded.count() < text.len());
    }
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
    fn spliced_files_are_survived(
        (name, text) in select(&SAMPLES[..]),
        splices in prop::collection::vec((any::<[Index; 2]>(), 0..12_usize, 0..12_usize), 1..5),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for ([from, to], copied, removed) in splices {
            let (from, to) = (from.index(bytes.len()), to.index(bytes.len()));
            let piece = bytes[from..bytes.len().min(from + copied)].to_vec();
            bytes.splice(to..bytes.len().min(to + removed), piece);
        }
        loads(name, &bytes);
    }

    #[test]
    fn whatever_is_drawn_becomes_a_model(
        header in select(&["@startuml", "stateDiagram"][..]),
        blocks in prop::collection::vec(drawn_block(), 1..8),
    ) {
        let text = format!("{header}\nS --> T : go\n{}\n", blocks.join("\n"));
        if let Err(rejection) = Model::load(vec![Source::new("m", &text)]) {
            prop_assert!(false, "{text}\n{}", rejection.diagnostics[0].message);
        }
    }
}
