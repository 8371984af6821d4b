//! Keeps probes and switches from failing a build whose warnings are errors.

use sneakpath_mutate::placer::Instrumenter;
use sneakpath_mutate::syntax::Node;

/// Error Prone knows the first, and `javac` the others.
const KINDS: &str = concat!(
    r#""all", "cast", "deprecation", "divzero", "empty", "fallthrough", "finally", "#,
    r#""lossy-conversions", "rawtypes", "static", "this-escape", "try", "unchecked", "varargs""#
);

/// For each top-level type. The annotation may not repeat, so one that is there is extended.
pub(super) fn suppress(root: Node<'_>, instrumenter: &mut Instrumenter) {
    let is_type =
        |node: &Node<'_>| node.field("body").is_some() && node.kind() != "module_declaration";
    for declaration in root.children().into_iter().filter(is_type) {
        let modifiers = declaration.child("modifiers").map(Node::children).unwrap_or_default();
        let is_it = |node: &Node<'_>| {
            ["SuppressWarnings", "java.lang.SuppressWarnings"].contains(&node.field_text("name"))
        };
        let argument =
            modifiers.into_iter().find(is_it).and_then(|it| it.field("arguments")?.last_child());
        let start = declaration.range().start;
        let (range, before, after) = match argument.map(|it| it.field("value").unwrap_or(it)) {
            None => (start..start, format!("@java.lang.SuppressWarnings({{{KINDS}}}) "), ""),
            Some(list) if list.kind() == "element_value_array_initializer" => {
                let inside = list.range().start + 1;
                (inside..inside, format!("{KINDS}, "), "")
            }
            Some(one) => (one.range(), format!("{{{KINDS}, "), "}"),
        };
        instrumenter.wrap(range, vec![before.into()], vec![after.into()]);
    }
}
