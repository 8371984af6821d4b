//! Valid code that a grammar misreads, and a text of the same length that it reads rightly.

use regex::{Captures, Regex};

use super::{Grammar, Node};

/// `None` if the tree is right as it is.
pub(super) fn apply(grammar: &Grammar, text: &str, root: Node<'_>) -> Option<String> {
    let mut fixed = text.to_owned();
    if root.has_error() {
        for &(pattern, filler) in grammar.gaps {
            let fill = |found: &Captures<'_>| {
                let (whole, part) = (found.get_match(), found.get(1).expect("it has a group"));
                let (before, after) = (whole.start()..part.start(), part.end()..whole.end());
                [&fixed[before], &filler.repeat(part.len()), &fixed[after]].concat()
            };
            let pattern = Regex::new(pattern).expect("the patterns are valid");
            fixed = pattern.replace_all(&fixed, fill).into_owned();
        }
    } else if let Some(regroup) = grammar.regroup {
        root.descendants().for_each(|node| regroup(node, &mut fixed));
    }
    (fixed != text).then_some(fixed)
}
