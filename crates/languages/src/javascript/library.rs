//! JavaScript's standard library and idioms, as the operators need them.

use sneakpath_mutate::dialect::{Library, Outline};
use sneakpath_mutate::syntax::Node;

pub(super) static LIBRARY: Library = Library {
    pairs: "Math.min/max Math.floor/ceil .some/every .startsWith/endsWith .toUpperCase/toLowerCase \
            .toLocaleUpperCase/toLocaleLowerCase .trimStart/trimEnd .padStart/padEnd",
    adjusters: ".trim .trimStart .trimEnd .toLowerCase .toUpperCase .replace .replaceAll .slice \
                .substring .substr .filter .sort .toSorted .reverse .toReversed .normalize .padStart \
                .padEnd Math.abs Math.round Math.trunc Math.floor Math.ceil structuredClone \
                encodeURIComponent decodeURIComponent",
    conversions: "Boolean Number String parseInt parseFloat Array.from Object.freeze Promise.resolve \
                  .toString .valueOf",
    pattern_takers: "RegExp",
    complaints: "assert invariant warn .emitWarning deprecate .deprecate",
    hints: "Symbol",
    unseen: "Error.captureStackTrace .unref",
    plain_decorators: "Component Directive Injectable Module NgModule Pipe Controller Entity Input Output \
                       ApiOperation ApiResponse ApiTags override",
    hashers: "hashCode",
    texts: "toString",
    ..Library::EMPTY
};

pub(super) fn is_dull<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    match node.kind() {
        "assignment_expression" => node.field_text("left").ends_with(".displayName"),
        // As in `typeof BigInt !== "undefined"`, which asks about the platform.
        "binary_expression"
            if let Some(global) = node.field_text("left").strip_prefix("typeof ") =>
        {
            let is_name = global.chars().all(char::is_alphanumeric);
            let is_of_platform = global.starts_with(char::is_uppercase)
                || ["window", "document", "self", "global", "process"].contains(&global);
            is_name && is_of_platform && node.field_text("right").contains("undefined")
        }
        // It mends what a compiler to old JavaScript would break.
        "call_expression" => node.text().starts_with("Object.setPrototypeOf(this,"),
        // Styles are for the eye.
        "jsx_attribute" => ["className=", "style="].iter().any(|it| node.text().starts_with(it)),
        // One run of the tests sees one side of it.
        _ => {
            outline.field_of(node) == "condition"
                && ["process.env.NODE_ENV", "process.platform", "typeof define", "typeof module"]
                    .iter()
                    .any(|it| node.text().contains(it))
        }
    }
}
