//! The code that a build may leave out: a whole file, and whatever has a `#[cfg]`.

use sneakpath_mutate::placer::OptionalPart;
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Dialect, SourceFile};

use crate::rust::dialect::RustDialect;

pub(super) fn parts(file: &SourceFile) -> Vec<OptionalPart> {
    let Ok(source) = file.parse() else { return Vec::new() };
    let end = file.text.len();
    let refusal = |word: &str| format!("\ncompile_error!(\"{word}\");\n");
    let mut parts = vec![OptionalPart { range: 0..end, start: end, refusal }];
    for parent in source.root().descendants() {
        let children = parent.children();
        let conditions = children.iter().enumerate().filter(|(_, node)| is_condition(**node));
        for (place, _) in conditions.filter(|(_, node)| !RustDialect.marks_test(**node)) {
            let mut rest = children[place..].iter().filter(|node| node.kind() != "attribute_item");
            let Some(&next) = rest.next() else { continue };
            // These hold their own attributes.
            let holds_them = ["match_arm", "field_initializer"].contains(&parent.kind());
            let range = if holds_them { parent.range() } else { next.range() };
            // An attribute that does not exist is an error only if the condition keeps its item.
            let refusal = |word: &str| format!("\n#[{word}]\n");
            let part = OptionalPart { range, start: next.range().start, refusal };
            parts.extend((!has_no_code(next)).then_some(part));
        }
    }
    parts
}

/// Whether it is a `#[cfg(...)]`.
pub(super) fn is_condition(node: Node<'_>) -> bool {
    node.kind() == "attribute_item"
        && String::from_iter(node.text().split_whitespace()).starts_with("#[cfg(")
}

fn has_no_code(node: Node<'_>) -> bool {
    match node.kind() {
        "mod_item" => node.field("body").is_none(),
        "use_declaration" | "extern_crate_declaration" | "field_declaration" => true,
        kind => matches!(kind, "struct_item" | "type_item" | "macro_definition"),
    }
}
