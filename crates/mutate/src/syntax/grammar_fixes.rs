//! Valid code that a grammar misreads, and a text of the same length that it reads rightly.

use regex::{Captures, Regex};

use super::{Grammar, Node};

/// Where a text has errors: a pattern, and what to put for each letter of its one group.
const GAPS: [(Grammar, &str, &str); 4] = [
    // The record pattern `Shape.Circle(var r)`.
    (Grammar::Java, r"\b[A-Z]\w*(\.)[A-Z][\w.]*\(", "_"),
    // A fill in a format, as in `f"{title:=^10}"`.
    (Grammar::Python, r":(=)[<>^]", "*"),
    (Grammar::TypeScript, r"\bexport +(type) +\*", " "),
    // The variance of a type's parameter.
    (Grammar::TypeScript, r"[<,] *(in +out|in|out) +[A-Z]", " "),
];

/// `None` if the tree is right as it is.
pub fn of(grammar: Grammar, text: &str, root: Node<'_>) -> Option<String> {
    let mut disguised = text.to_owned();
    if root.has_error() {
        for &(_, pattern, filler) in GAPS.iter().filter(|(own, ..)| *own == grammar) {
            let fill = |found: &Captures<'_>| {
                let (whole, part) = (found.get_match(), found.get(1).expect("it has a group"));
                let (before, after) = (whole.start()..part.start(), part.end()..whole.end());
                [&disguised[before], &filler.repeat(part.len()), &disguised[after]].concat()
            };
            let pattern = Regex::new(pattern).expect("the patterns are valid");
            disguised = pattern.replace_all(&disguised, fill).into_owned();
        }
    } else if grammar == Grammar::TypeScript {
        root.descendants().for_each(|node| tighten(node, &mut disguised));
    }
    (disguised != text).then_some(disguised)
}

/// The grammar of TypeScript binds `!` and `<T>` last: `(a > b)!` for `a > b!`, and
/// `(await f)<T>(x)` for `await f<T>(x)`.
fn tighten(node: Node<'_>, text: &mut String) {
    let Some(operand) = node.children().first().copied().filter(|&it| is_loose(it)) else { return };
    if let ("call_expression", Some(types)) = (node.kind(), node.field("type_arguments")) {
        text.replace_range(types.range(), &" ".repeat(types.range().len()));
    } else if node.kind() == "non_null_expression" {
        // It becomes a part of the operand's last token, since it may end a statement.
        let (last, end) = (operand.range().end, node.range().end);
        match text[..last].chars().next_back() {
            Some(closer @ (')' | ']' | '"' | '\'' | '`')) => {
                text.replace_range(
                    last - 1..end,
                    &format!("{:gap$}{closer}", "", gap = end - last),
                );
            }
            _ => text.replace_range(last..end, &"_".repeat(end - last)),
        }
    }
}

fn is_loose(operand: Node<'_>) -> bool {
    matches!(
        operand.kind(),
        "arrow_function"
            | "assignment_expression"
            | "augmented_assignment_expression"
            | "await_expression"
            | "binary_expression"
            | "ternary_expression"
            | "unary_expression"
            | "update_expression"
            | "yield_expression"
    )
}
