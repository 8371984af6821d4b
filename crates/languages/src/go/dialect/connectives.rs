//! The vet step of `go test` refuses `a || a`, and `n == 1 && n == 2`.
//!
//! A mutant has only a text, so this reads no more than the plainest cases. Vet finds the others.

use sneakpath_mutate::dialect::Outline;
use sneakpath_mutate::syntax::{Node, Role};

pub(super) fn stay_sensible<'a>(outline: &Outline<'a>, node: Node<'a>, replacement: &str) -> bool {
    let operations = outline.ancestors(node).take_while(|it| it.role() == Role::Binary);
    let whole = operations.last().unwrap_or(node);
    let (mut text, start) = (whole.text().to_owned(), whole.range().start);
    text.replace_range(node.range().start - start..node.range().end - start, replacement);
    whole.role() != Role::Binary || !is_suspect(&text) || is_suspect(whole.text())
}

fn is_suspect(condition: &str) -> bool {
    has_clash(condition, "||", "!=") || condition.split("||").any(|it| has_clash(it, "&&", "=="))
}

/// Whether two operands of a connective are the same, or compare the same with a literal.
fn has_clash(condition: &str, connective: &str, comparison: &str) -> bool {
    // A call may give another value each time.
    let is_plain = |it: &&str| !it.replace("len(", "").contains('(');
    let operands = condition.split(connective).map(str::trim).filter(is_plain);
    let is_literal =
        |it: &str| it.trim().starts_with(|it: char| it.is_ascii_digit() || "\"'".contains(it));
    let mut subjects = Vec::from_iter(operands.map(|it| match it.split_once(comparison) {
        Some((left, right)) if is_literal(right) && !it.contains("&&") => (left.trim(), true),
        _ => (it, false),
    }));
    subjects.sort_unstable();
    subjects.windows(2).any(|pair| pair[0] == pair[1])
}
