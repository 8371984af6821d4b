use roxmltree::{Document, Node};
use serde_json::json;

use crate::sandbox::Sandbox;

/// The left, top, right and bottom.
type Bounds = [f64; 4];

fn has_class(node: Node, class: &str) -> bool {
    node.attribute("class").is_some_and(|classes| classes.split(' ').any(|it| it == class))
}

fn number(node: Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

fn bounds(shape: Node) -> Bounds {
    let of = |name| number(shape, name);
    match shape.tag_name().name() {
        "circle" => {
            [of("cx") - of("r"), of("cy") - of("r"), of("cx") + of("r"), of("cy") + of("r")]
        }
        "text" => {
            let width = 7.2 * shape.text().unwrap().chars().count() as f64;
            [of("x"), of("y") - 10.0, of("x") + width, of("y") + 3.0]
        }
        _ => [of("x"), of("y"), of("x") + of("width"), of("y") + of("height")],
    }
}

fn are_apart(a: Bounds, b: Bounds) -> bool {
    a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1]
}

fn holds(outer: Bounds, inner: Bounds) -> bool {
    outer[0] <= inner[0] && outer[1] <= inner[1] && inner[2] <= outer[2] && inner[3] <= outer[3]
}

/// Any two boxes are apart, unless one is a composite state that holds the other clear of its text.
fn assert_nothing_is_covered(sandbox: &Sandbox) {
    let svg = sandbox.run("draw").exits(0).stdout;
    let document = Document::parse(&svg).unwrap();
    let root = document.root_element();
    let paper = [0.0, 0.0, number(root, "width"), number(root, "height")];
    let groups = root.children().filter(|&it| has_class(it, "node") || has_class(it, "label"));
    let boxes: Vec<_> = groups.map(|it| (it, bounds(it.first_element_child().unwrap()))).collect();
    assert!(boxes.iter().any(|&(group, _)| has_class(group, "label")));
    for (index, &(group, own)) in boxes.iter().enumerate() {
        let lines = group.descendants().filter(|it| it.has_tag_name("text"));
        let lines: Vec<_> = lines.map(bounds).collect();
        assert!(
            holds(paper, own) && lines.iter().all(|&line| holds(own, line)),
            "{own:?} in {svg}"
        );
        for &(_, other) in &boxes[index + 1..] {
            let is_inside = has_class(group, "outer")
                && holds(own, other)
                && lines.iter().all(|&line| are_apart(line, other));
            assert!(is_inside || are_apart(own, other), "{own:?} meets {other:?} in {svg}");
        }
    }
}

/// A chart with arrows between any two of its states, at whatever depth.
fn tangled(mut seed: u64) -> String {
    const STATES: [&str; 11] = ["A", "B", "C", "D", "E", "P", "L", "L1", "L2", "R", "R1"];
    let mut text = "machine Tangle
initial A
state A
state B { entry / emit out
  initial C
  state C
  state D { initial E
    state E } }
parallel P {
  state L { initial L1
    state L1
    state L2 }
  state R { initial R1
    state R1 } }
output out
"
    .to_owned();
    let mut below = |bound: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % bound
    };
    for index in 0..14 {
        let input = format!("go{index}{}", "_on".repeat(below(8)));
        let [from, to] = [(); 2].map(|()| STATES[below(STATES.len())]);
        text += &format!("input {input}\n{from} -> {to} : {input} / emit out\n");
    }
    text
}

#[test]
fn no_label_covers_a_state_or_another_label() {
    for example in ["atm", "ordset", "cruise_control", "cd_player", "traffic_lights"] {
        assert_nothing_is_covered(&Sandbox::example(example));
    }
    for seed in 0..40 {
        assert_nothing_is_covered(&Sandbox::with(&[("m.sneak", &tangled(seed))]));
    }
}

#[test]
fn markup_in_a_name_stays_text() {
    let name = "</svg><script>";
    let model =
        format!("machine `{name}`\ninput `{name}&`\ninitial A\nA -> `{name}` : `{name}&`\n");
    let svg = Sandbox::with(&[("m.sneak", &model)]).run("draw").exits(0).stdout;
    let document = Document::parse(&svg).unwrap();
    assert!(!document.descendants().any(|it| it.has_tag_name("script")));
    assert!(document.descendants().any(|it| it.has_tag_name("text") && it.text() == Some(name)));
}

#[test]
fn a_suite_colours_what_it_covers() {
    let sandbox = Sandbox::door();
    sandbox.write("push.json", r#"{"tests": [{"steps": [{"input": "push"}]}]}"#);
    let counts = sandbox.run("draw --suite push.json -o door.svg --json").exits(0).json();
    assert_eq!(counts["not_covered"], json!({"states": 0, "transitions": 1}));
    let svg = sandbox.read("door.svg");
    let document = Document::parse(&svg).unwrap();
    let class_of = |text| {
        document.descendants().find(|it| it.text() == Some(text)).unwrap().attribute("class")
    };
    assert_eq!(["push / opened", "pull / closed"].map(class_of), [Some("covered"), Some("missed")]);
}

#[test]
fn a_huge_model_is_refused_with_the_limit() {
    let chain: String = (0..1_500).map(|at| format!("S{at} -> S{} : go\n", at + 1)).collect();
    let sandbox =
        Sandbox::with(&[("m.sneak", &format!("machine M\ninput go\ninitial S0\n{chain}"))]);
    sandbox.run("draw -o m.svg").exits(2).complains("the limit is 1,000 states");
    assert!(!sandbox.path("m.svg").exists());

    let ladder = (0..900).map(|at| format!("S{at} -> S{} : go\nS{at} -> S0 : back\n", at + 1));
    let ladder: String = ladder.collect();
    sandbox.write("m.sneak", format!("machine M\ninput go, back\ninitial S0\n{ladder}"));
    sandbox.run("draw").exits(2).complains("the limit is 100,000 row crossings");
}

#[test]
fn the_output_is_never_a_source_or_another_kind_of_file() {
    Sandbox::door().run("draw -o door.sneak").exits(2);
    Sandbox::door().run("draw -o door.png").exits(2).complains("should end in .svg");
}
