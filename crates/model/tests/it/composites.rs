//! Optional values, records, maps, timers and handles.

use sneakpath_model::{Effects, Halt, Machine, Model, Value};

use crate::load;

/// The configuration after the steps, in words.
fn after(model: &Model, steps: &[&str]) -> Result<String, Halt> {
    let (machine, effects) = (Machine::new(model), &mut Effects::default());
    let mut config = machine.start(effects)?;
    for step in steps {
        machine.step(&mut config, &model.parse_step(step).unwrap(), effects)?;
    }
    Ok(model.show_configuration(&config))
}

#[test]
fn a_part_is_assigned_at_any_depth() {
    let text = "record R { xs: list(0..9?, 3), n: int }\nvar m: map(bool, R?, 2) = {true: R([none], 1)}\n\
                input go(r: R)\nA : go / m[false] = r; m[true].xs[0] = 4; m[false].n++; m[false].xs -= [none]";
    let shown = after(&load(text).unwrap(), &["go({xs: [1, none, 2], n: 5})"]).unwrap();
    assert_eq!(shown, "A, m = {false: R([1, 2], 6), true: R([4], 1)}");
}

#[test]
fn timers_count_down_to_zero_and_set_off_transitions_on_the_way() {
    let text = "var ts: list(timer, 2) = [1s, 5s]\nvar seen: int = 0\nvar at: int = 2500\ninput go\n\
                A -> B [ts[1] < 4s] / seen = ts[1]\nB -> C [ts[1] == at] / seen += ts[1]";
    let shown = after(&load(text).unwrap(), &["wait(3s)"]).unwrap();
    assert_eq!(shown, "C, ts = [0ms, 2s], seen = 6499, at = 2500");
}

#[test]
fn a_test_sends_no_handle_that_it_has_not_seen_and_makes_no_more_than_declared() {
    let text = "handle Id(2)\nvar last: Id? = none\ninput make: Id, hide, use(id: Id)\n\
                A : make / return new Id\nA : hide / last = new Id\nA : use / last = id";
    let model = load(text).unwrap();
    assert_eq!(after(&model, &["hide", "make"]).unwrap(), "A, last = Id#2");
    assert_eq!(after(&model, &["hide", "make", "use(Id#1)"]).unwrap(), "A, last = Id#1");
    assert_eq!(after(&model, &["hide", "use(Id#1)"]), Err(Halt::Impossible));
    assert_eq!(after(&model, &["make"; 3]), Err(Halt::Impossible));
}

#[test]
fn a_value_is_read_in_the_spellings_of_many_languages() {
    let model =
        load("record R { first_name: {\"a\"}, n: 0..9? }\ninput go(m: map(0..1, R, 2))\nA : go");
    let ty = &model.as_ref().unwrap().inputs[0].parameters[0].ty;
    let read = |text: &str| ty.read(&Value::Text(text.to_owned())).map(|items| ty.show(&items));
    for text in [
        r#"{"1": {"firstName": "a", "n": null, "more": 3}}"#,
        "{1: R(first_name='a', n=None)}",
        "{1=R[firstName=a]}",
        "[[1, R(a, none)]]",
    ] {
        assert_eq!(read(text).as_deref(), Some(r#"{1: R("a", none)}"#), "{text}");
    }
    assert_eq!((read("[[1, R(a, 1)], [1, R(a, 2)]]"), read("{1: {n: 1}}")), (None, None));
}

#[test]
fn the_words_of_types_are_still_names() {
    let text = "enum timer { none, new }\nconst record = true\nvar type: timer = none\n\
                var map: 0..record ? 1 : 2 = 0\nfn handle(new: int): int = new\ninput record\n\
                type -> handle : record [\n  type in [none]] / type = new; map = handle(1)";
    assert_eq!(after(&load(text).unwrap(), &["record"]).unwrap(), "handle, type = new, map = 1");
}

#[test]
fn each_mistake_with_a_type_gets_its_own_message() {
    let declarations = "record R { n: 0..2 }\nhandle Id(2)\nvar r: R = R(0)\ninput go\n";
    for (line, message) in [
        ("A : go / r.m = 1", "did you mean `n`?"),
        ("A : go / r = R(1, 2)", "`R` takes 1 argument, not 2"),
        ("A : go / r.n = none", "only an optional type, such as `0..2?`, has `none`"),
        ("A : go / r = new R", "`R` is no handle"),
        ("A : go [new Id == new Id]", "only an action can make a handle"),
        ("record S { s: list(S, 2) }", "`S` is part of itself"),
        ("type R = bool", "`R` is declared twice"),
        ("type O = bool?\ntype P = O?", "optional already"),
        ("var s: set(timer, 2) = {}", "hold no reals or timers"),
        ("input set(t: timer)", "a test cannot send a timer"),
        ("type T = list(list(int, 4096), 4096)", "over 16,384 parts"),
        ("var q: R = R(3)", "outside its range"),
    ] {
        let error = load(&format!("{declarations}{line}")).err().unwrap().render(false);
        assert!(error.contains(message), "{line}: {error}");
    }
}

#[test]
fn an_eventless_guard_on_a_long_timer_fires_at_its_very_moment() {
    for (guard, left) in [
        ("t <= margin", 1000),
        ("2 * t < margin", 499),
        ("t / margin == 7", 7999),
        ("t + t - u == margin", 7_001_000),
        ("max(t, 5) * 0.5 < margin", 1999),
        ("o == margin", 4_201_000),
        ("t > 7_199_000 && t % 7 == 0", 7_199_997),
    ] {
        let text = format!(
            "var t: timer = 2h\nvar u: timer = 14_200_000\nvar o: timer? = 50min\nvar margin: int = 1s\n\
             var seen: int = 0\ninput go\nA -> B [{guard}] / seen = t"
        );
        let shown = after(&load(&text).unwrap(), &["wait(3h)"]).unwrap();
        assert!(shown.ends_with(&format!("seen = {left}")), "{guard}: {shown}");
    }
}

#[test]
fn a_member_named_none_hides_no_missing_value() {
    let text = "enum Mode { fast, none }\nvar m: Mode = fast\nvar k: 0..1? = none\ninput go\n\
                A : go [k == none && m != none] / m = none; k = m == none ? 1 : none";
    assert_eq!(after(&load(text).unwrap(), &["go"]).unwrap(), "A, m = none, k = 1");
    let text = "enum Mode { fast, none }\nvar a: Mode? = none\nvar b: Mode? = Mode.none\ninput go\n\
                A : go [a == none && b != none && b == Mode.none] / a = b; b = none";
    assert_eq!(after(&load(text).unwrap(), &["go"]).unwrap(), "A, a = Mode.none, b = none");
}

#[test]
fn a_local_that_starts_empty_holds_what_is_put_into_it() {
    let text = "handle H(2)\nvar kept: set(H, 2) = {}\nvar last: H? = none\ninput go\nA : go / {\n\
                let s = {}; let m = {}; let o = none\n\
                for i in 0..1 { let h = new H; if !(h in s) { s += {h}; m[h] = true; o = h } }\n\
                if m[o] { kept = s; last = o } }";
    assert_eq!(after(&load(text).unwrap(), &["go"]).unwrap(), "A, kept = {H#1, H#2}, last = H#2");
}
