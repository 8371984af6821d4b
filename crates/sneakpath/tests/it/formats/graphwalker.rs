//! GraphWalker's files, and what the machines read from them do.

use super::diagrams::File;
use crate::sandbox::Sandbox;

const SHOP: &str = r#"/* a comment */ {"models": [{"name": "shop", "startElementId": "open",
"actions": ["global.items = 0; n = 0;"],
"vertices": [{"id": "s"}, {"id": "h", "name": "v_home"}, {"id": "c", "name": "v_cart", "sharedState": "CART"}],
"edges": [{"id": "open", "name": "e_open", "sourceVertexId": "s", "targetVertexId": "h"},
 {"name": "e_add", "sourceVertexId": "h", "targetVertexId": "h", "actions": ["global.items++; n++"]},
 {"name": "e_cart", "sourceVertexId": "h", "targetVertexId": "c", "guard": "n > 0"},
 {"name": "e_cart", "sourceVertexId": "h", "targetVertexId": "h", "guard": "n == 0"}]}]}"#;

/// yEd's GraphML with one element a line, from line 2 on. A vertex's id is its index.
fn graphml(vertices: &[&str], edges: &[(usize, usize, &str)]) -> String {
    let label =
        |kind, text| format!("<data><y:S><y:{kind}><![CDATA[{text}]]></y:{kind}></y:S></data>");
    let vertices = (vertices.iter().enumerate())
        .map(|(id, text)| format!("<node id='{id}'>{}</node>\n", label("NodeLabel", text)));
    let edges = edges.iter().map(|(from, to, text)| {
        format!("<edge source='{from}' target='{to}'>{}</edge>\n", label("EdgeLabel", text))
    });
    let body: String = vertices.chain(edges).collect();
    format!("<graphml xmlns:y='y'><graph>\n{body}</graph></graphml>")
}

#[test]
fn guards_choose_between_edges_of_one_name() {
    let file = File::new("m.json", SHOP);
    file.after("e_open e_cart", "v_home").after("e_open e_add e_cart", "v_cart");
    file.run("simulate", "e_add").exits(2);
    file.run("generate", "--criterion transitions").exits(0);
}

#[test]
fn with_no_outputs_the_state_is_what_is_observed() {
    let file = File::new("m.json", SHOP);
    file.0
        .write("other.json", SHOP.replace(r#""targetVertexId": "c""#, r#""targetVertexId": "h""#));
    file.run("test", "--impl m.json").exits(0);
    file.run("test", "--impl other.json").exits(1);
}

#[test]
fn a_label_holds_the_name_the_guard_the_actions_and_keywords() {
    let vertices = ["Start", "v_a\nINIT: n = 0;", "v_b", "v_c\nBLOCKED"];
    let edges = [
        (0, 1, "e_init"),
        (1, 1, "e_up\n/ n++;\nweight=0.5"),
        (1, 2, "e_go [n >= 2 && isOnline()]"),
        (1, 3, "e_never"),
        (2, 1, ""),
    ];
    let file = File::new("m.graphml", &graphml(&vertices, &edges));
    file.after("e_init e_up e_up e_go(true)", "v_b");
    file.after("e_init e_up e_up e_go(true) v_b_to_v_a", "v_a");
    file.run("simulate", "e_init e_up e_go(true)").exits(2);
    file.run("simulate", "e_init e_never").exits(2).complains("marked as blocked");
}

#[test]
fn a_folder_is_one_model_whose_files_share_states_and_only_global_variables() {
    let pay = graphml(
        &["v_cart SHARED:CART INIT: n = 5;", "v_paid"],
        &[(0, 1, "e_pay [global.items > 1 && n == 5]")],
    );
    let sandbox = Sandbox::with(&[("m/shop.json", SHOP), ("m/pay.graphml", &pay)]);
    for _ in 0..2 {
        sandbox.run("generate m -o m/suite.json").exits(0);
    }
    sandbox.run("simulate m e_open e_add e_add e_cart e_pay").exits(0).prints("v_paid");
    sandbox.run("simulate m e_open e_add e_cart e_pay").exits(2);
    sandbox.run("generate m -o m/shop.json").exits(2).complains("not overwritten");
    sandbox.write("m/stray.graphml", graphml(&["v_alone"], &[]));
    sandbox.run("check m").exits(2).complains("no shared state").complains("stray.graphml:1");
}

#[test]
fn an_action_that_cannot_be_read_is_refused_only_if_a_guard_needs_it() {
    let check = |label| File::new("m.graphml", &graphml(&["v"], &[(0, 0, label)])).run("check", "");
    check("e / list = [1];").exits(0).complains("an array").complains("m.graphml:3");
    check("e [list != 0] / list = [1];").exits(2).complains("an array").complains("m.graphml:3");
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_model_gets_a_feasible_suite_that_covers_its_transitions() {
    let corpus = super::corpus();
    let folders = ["graphwalker/json", "graphwalker/graphml"].map(|name| corpus.join(name));
    let models = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
    let models: Vec<_> = models.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(models.len(), 25);
    let sandbox = Sandbox::with(&[]);
    for model in models {
        let run =
            sandbox.run(&format!("generate {model:?} --criterion transitions -o s.json --json"));
        let goals = &run.exits(0).json()["goals"];
        // In each, an edge leaves a vertex that no open edge enters.
        let cut_off = ["RestFlow.graphml", "blockedBranch1.graphml"];
        let infeasible = u64::from(cut_off.iter().any(|name| model.ends_with(name)));
        let count = |key: &str| goals[key].as_u64().unwrap();
        assert_eq!((count("infeasible"), count("unknown")), (infeasible, 0), "{model:?}");

        let suite: serde_json::Value = serde_json::from_str(&sandbox.read("s.json")).unwrap();
        let tests = suite["tests"].as_array().unwrap();
        assert!(!tests.is_empty(), "{model:?}");
        for test in tests {
            let steps = test["steps"].as_array().unwrap().iter().map(|step| {
                let args = step["args"].as_object().unwrap().values().map(ToString::to_string);
                format!("'{}({})'", step["input"].as_str().unwrap(), Vec::from_iter(args).join(","))
            });
            sandbox
                .run(&format!("simulate {model:?} {}", Vec::from_iter(steps).join(" ")))
                .exits(0);
        }
    }
}
