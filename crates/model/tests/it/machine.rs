use sneakpath_model::{Effects, Halt, Machine, Model};

use crate::load;

/// The outputs of each step, joined by spaces.
pub fn run(model: &Model, steps: &[&str]) -> Result<Vec<String>, Halt> {
    let (machine, mut effects) = (Machine::new(model), Effects::default());
    let mut config = machine.start(&mut effects)?;
    let step = |step: &&str| {
        machine.step(&mut config, &model.parse_step(step).unwrap(), &mut effects)?;
        Ok(model.outputs_in(&effects.observation).join(" "))
    };
    steps.iter().map(step).collect()
}

#[test]
fn expressions_mean_what_they_do_in_c() {
    for (expr, value) in [
        ("1 + 2 * 3", 7),
        ("10 - 4 - 3", 3),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("min(3, 1, 2) + max(1, 5) + abs(-4)", 10),
        ("1 < 2 == 2 < 3 ? 1 : 0", 1),
        ("true || 1 / 0 > 0 ? 1 : 0", 1),
    ] {
        let model =
            load(&format!("input a\noutput say(v: int)\nA -> A : a / emit say({expr})")).unwrap();
        assert_eq!(run(&model, &["a"]).unwrap(), [format!("say({value})")], "{expr}");
    }
}

#[test]
fn actions_run_in_order() {
    let text = "var n: int = 1\ninput a(k: int)\noutput say(v: int, big: bool)\n\
                A -> A : a / emit say(n, n > 2); n *= k; emit say(n, n > 2)";
    assert_eq!(run(&load(text).unwrap(), &["a(5)"]).unwrap(), ["say(1,false) say(5,true)"]);
}

#[test]
fn otherwise_decides_what_an_unhandled_input_does() {
    let with = |otherwise| {
        let text = format!("input a, b\noutput ok, error\n{otherwise}\nA -> A : a / emit ok");
        run(&load(&text).unwrap(), &["b", "a"])
    };
    assert_eq!(with("otherwise ignore").unwrap(), ["", "ok"]);
    assert_eq!(with("otherwise emit error").unwrap(), ["error", "ok"]);
    assert_eq!(with("otherwise impossible"), Err(Halt::Impossible));
}

#[test]
fn a_step_is_read_however_its_numbers_are_spelt() {
    let model = load("input set(v: 0..2000, on: bool), `SYN(V,0)`\nA -> A : set").unwrap();
    for spelling in
        [" set( 1000 , TRUE ) ", "set(+1_000,true)", "set(1e3,True)", "set(01000.0,true)"]
    {
        assert_eq!(model.parse_step(spelling), model.parse_step("set(1000,true)"), "{spelling}");
    }
    assert!(model.parse_step("SYN(V,0)").is_ok());
    assert!(model.parse_step("set(2001,true)").unwrap_err().to_string().contains("0..2000"));
    assert!(model.parse_step("set").unwrap_err().to_string().contains("takes 2 arguments"));
}

#[test]
fn every_type_computes_and_is_shown() {
    let declarations = "enum Mode { Off, On }\nconst XS = [3, 1, 3]\ninput a\n\
                        fn total(xs: list(int, 4)): int { let n = 0; for x in xs { n += x }; return n }\n";
    for (ty, expr, shown) in [
        ("real", "1 / 4.0 + abs(-1.5)", "1.75"),
        ("int", "floor(-1.5) + ceil(1.2) + round(2.5)", "3"),
        ("Mode", "1 < 2 ? On : Off", "On"),
        ("{\"a b\", \"c\"}", "\"a b\"", "a b"),
        ("list(int, 4)", "XS - [3] + [7]", "[1,3,7]"),
        ("set(int, 4)", "to_set(XS) + {2, 1}", "[1,2,3]"),
        ("list(int, 4)", "updated(slice(XS, 1, 3), 0, 9)", "[9,3]"),
        ("int", "total(XS) + sum(XS) + len(XS) + index_of(XS, 1) + max(XS) + XS[1]", "22"),
        ("bool", "1 in XS && XS != [] && {1, 2} == {2, 1}", "true"),
        ("int", "_", "_"),
    ] {
        let model =
            load(&format!("{declarations}output say(v: {ty})\nA -> A : a / emit say({expr})"))
                .unwrap();
        assert_eq!(run(&model, &["a"]).unwrap(), [format!("say({shown})")], "{expr}");
    }
}

#[test]
fn observations_agree_within_the_tolerance_and_on_wildcards() {
    let text = "input a(v: real), b\noutput say(v: real within 0.1)\nA -> A : a / emit say(v)\nA -> A : b / emit say(_)";
    let model = load(text).unwrap();
    let observe = |step| {
        let (machine, mut effects) = (Machine::new(&model), Effects::default());
        let mut config = machine.start(&mut effects).unwrap();
        machine.step(&mut config, &model.parse_step(step).unwrap(), &mut effects).unwrap();
        effects.observation
    };
    let agree = |expected, actual| model.observations_agree(&observe(expected), &observe(actual));
    assert!(agree("a(1)", "a(1.05)") && agree("b", "a(7)"));
    assert!(!agree("a(1)", "a(1.2)") && !agree("a(7)", "b"));
}

#[test]
fn steps_that_repeat_are_shown_once_with_their_count() {
    let model = load("input a, b\ninitial S\nS : a, b").unwrap();
    let shown = |letters: &str| {
        let steps = letters.chars().map(|it| model.parse_step(&it.to_string()).unwrap());
        model.show_steps(&steps.collect::<Vec<_>>())
    };
    assert_eq!(shown("aaabab"), "a x3, b, a, b");
    assert_eq!(shown("baabaabaabaabb"), "(b, a x2) x4, b x2");
    assert_eq!(shown(""), "");
}
