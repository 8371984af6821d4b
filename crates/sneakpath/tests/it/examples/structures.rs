//! The short suite alone, on data structures with the mistakes that programmers make in them.
//! Most of these classes keep more than their models do, so no mutant of the model is the mistake.

use std::path::Path;

use crate::sandbox::Sandbox;

/// Each class of the file but `Good` has one mistake.
fn only_the_good_class_passes(name: &str) {
    let sandbox = Sandbox::with(&[]);
    sandbox.copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/examples/structures"), "");
    let suite = sandbox.run(&format!("generate {name}.sneak -o suite.json --json")).exits(0).json();
    assert!(suite["steps"].as_u64().unwrap() < 300, "{suite}");
    let test = |class| {
        sandbox.run(&format!("test {name}.sneak --suite suite.json --impl {name}.py:{class}"))
    };
    test("Good").exits(0);
    let source = sandbox.read(&format!("{name}.py"));
    let faulty = source.lines().filter_map(|it| it.strip_prefix("class ")?.strip_suffix("(Good):"));
    assert!(faulty.clone().count() >= 4);
    for class in faulty {
        test(class).exits(1);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_cache_shows_its_order_by_evicting() {
    only_the_good_class_passes("cache");
}

#[test]
#[ignore = "needs Python"]
fn a_linked_list_is_used_again_after_each_removal() {
    only_the_good_class_passes("deque");
}

#[test]
#[ignore = "needs Python"]
fn a_history_is_undone_and_redone_to_its_ends() {
    only_the_good_class_passes("history");
}

#[test]
#[ignore = "needs Python"]
fn a_stack_is_asked_for_its_least_after_each_change() {
    only_the_good_class_passes("min_stack");
}

#[test]
#[ignore = "needs Python"]
fn a_ring_buffer_wraps_around() {
    only_the_good_class_passes("ring");
}

#[test]
#[ignore = "needs Python"]
fn a_heap_is_emptied_in_order() {
    only_the_good_class_passes("scheduler");
}
