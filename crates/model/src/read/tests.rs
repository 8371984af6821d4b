use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{draft, is_model_file};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::source::Source;

const SNEAK: &str = "# Une porte à code.\nmachine Door\nconst N = 0x10\nvar größe: -1..N = 0\n\
    input push(force: 0..9, hard: bool), `a/\\`b\\u{e9}`\noutput 音(n: int)\nstate Shut, Open\n\
    initial Shut\notherwise emit 音(0)\npriority first\n\
    Shut -> Open : push [force > 1 && !(hard || größe == 2)]\n\t/ größe += hard ? 1 : min(1, 2); emit 音(1)\n\
    Open -> Shut : push [else] / größe--\n";

const DOT: &str = "/* é */ strict digraph \"門\" {\n\tnode [shape=record label=\"{\\N|<p> o}\"]\n\
    __start0 -> a:n; subgraph s { b [shape=doublecircle] }\n\
    {a b} -> c -> 1.5 [label=\"i/ö\\nj\" + \"/音\"] // c\n\
    c -> a [label=<k | l<br/>&lt;x&#47;>]\n\
    b -> a [label=<<table><tr><td>m</td><td>/</td><td>n</td></tr></table>>]\n a -> a\n}\n";

fn read(name: &str, bytes: &[u8]) -> (Source, Result<Draft, Vec<Diagnostic>>) {
    let source = Source::decode(name, bytes);
    let result = draft(std::slice::from_ref(&source));
    (source, result)
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    let (source, result) = read(name, bytes);
    result.expect_err(name)[0].render(&[source], false)
}

#[test]
fn the_extension_picks_the_reader_and_else_the_content() {
    for (name, text) in [("m.SNEAK", SNEAK), ("m.txt", SNEAK), ("m.Gv", DOT), ("m", DOT)] {
        assert!(read(name, text.as_bytes()).1.is_ok(), "{name}");
    }
    assert!(refusal("m.dot", SNEAK.as_bytes()).contains("expected `digraph`"));
    assert!(["a.sneak", "dir/b.DOT", "c.gv"].into_iter().all(is_model_file));
    assert!(!["sneak", "a.dot.bak", "a.py"].into_iter().any(is_model_file));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    for text in [SNEAK, DOT] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let shown = |bytes| format!("{:?}", read("m", bytes).1.unwrap());
        assert_eq!(shown(saved.as_bytes()), shown(text.as_bytes()));
        assert_eq!(shown(&utf16), shown(text.as_bytes()));
    }
}

#[test]
fn what_is_no_model_is_refused_briefly() {
    let junk = (0..100_000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as u8 | 0x80);
    for (name, bytes, cause) in [
        ("m.sneak", &b" \n\t"[..], "empty"),
        ("m.dot", b"", "empty"),
        ("m.dot", b"\x7fELF\x1b[2J\0\0\x07", "binary"),
        ("m.sneak", &junk.collect::<Vec<_>>(), "binary"),
        ("notes.txt", b"Dear reader,", "no known model format"),
    ] {
        let shown = refusal(name, bytes);
        assert!(shown.contains(cause) && shown.len() < 1000, "{shown}");
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
    }
}

#[test]
fn the_dot_corpus_gives_the_counts_of_its_manifest() {
    let Some(corpus) = std::env::var_os("SNEAKPATH_CORPUS").map(PathBuf::from) else {
        eprintln!("left out: the DOT corpus, because SNEAKPATH_CORPUS is not set");
        return;
    };
    let manifest = std::fs::read_to_string(corpus.join("manifest.tsv")).unwrap();
    let rows = manifest.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows = rows.filter(|row| row[0].ends_with(".dot")).collect::<Vec<_>>();
    assert!(!rows.is_empty());
    for row in rows {
        let (path, bytes) = (row[0], std::fs::read(corpus.join(row[0])).unwrap());
        if path.ends_with("onfsm_1.dot") {
            assert!(refusal(path, &bytes).contains("nondeterministic"));
            continue;
        }
        let draft = read(path, &bytes).1.unwrap_or_else(|errors| panic!("{path}: {errors:?}"));
        let counts = [draft.states.len(), draft.transitions.len(), draft.inputs.len()];
        assert_eq!(counts.map(|count| count.to_string()), row[2..5], "{path}");
        assert!(draft.transitions.iter().all(|transition| transition.action.len() == 1), "{path}");
    }
}

/// Both readers end with a draft or with errors, and all that they say can be shown.
fn assert_survived(bytes: &[u8]) {
    for name in ["m.sneak", "m.dot", "m"] {
        let (source, result) = read(name, bytes);
        let diagnostics = match result {
            Ok(draft) => draft.warnings,
            Err(errors) => {
                assert!((1..=super::MAX_ERRORS).contains(&errors.len()));
                errors
            }
        };
        for diagnostic in diagnostics {
            assert!(source.text().get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
            assert!(diagnostic.render(std::slice::from_ref(&source), false).contains(name));
        }
    }
}

#[test]
fn a_file_cut_off_anywhere_is_survived() {
    for text in [SNEAK, DOT] {
        (0..text.len()).for_each(|len| assert_survived(&text.as_bytes()[..len]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spliced_files_are_survived(
        text in select(&[SNEAK, DOT][..]),
        splices in prop::collection::vec((any::<[Index; 2]>(), 0..12_usize, 0..12_usize), 1..5),
        one_line: bool,
    ) {
        let text = if one_line { text.replace('\n', " ").replace(['#', '/'], "") } else { text.into() };
        let mut bytes = text.into_bytes();
        for ([from, to], copied, removed) in splices {
            let (from, to) = (from.index(bytes.len()), to.index(bytes.len()));
            let piece = bytes[from..bytes.len().min(from + copied)].to_vec();
            bytes.splice(to..bytes.len().min(to + removed), piece);
        }
        assert_survived(&bytes);
    }

    #[test]
    fn random_text_is_survived(
        start in select(&["", "A -> B : x [", "digraph { a -> b [label="][..]),
        chars in prop::collection::vec(any::<char>(), 0..300),
    ) {
        assert_survived(format!("{start}{}", String::from_iter(chars).replace('\0', "")).as_bytes());
    }
}
