//! StrykerJS's comments: `// Stryker disable [next-line] NAMES[: reason]`, and `restore`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::comments::Comments;
use crate::change::{Change, CodeOperator};
use crate::dialect::is_listed;
use crate::syntax::{Node, Role};

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?://|/\*|#)[ \t]*Stryker (disable|restore)( next-line)? ([a-zA-Z, ]+)";
    Regex::new(pattern).expect("the pattern is valid")
});

struct Directive {
    disables: bool,
    range: Range<usize>,
    /// Of Stryker's mutators, in lower case.
    names: Vec<String>,
}

/// In the order of the file.
pub(super) struct Directives(Vec<Directive>);

impl Directives {
    pub fn of(comments: &Comments<'_, '_>) -> Self {
        let found = comments.matching(&DIRECTIVE).map(|(at, parts)| Directive {
            disables: &parts[1] == "disable",
            range: if parts.get(2).is_some() { comments.line_after(at) } else { at..usize::MAX },
            names: parts[3].split([',', ' ']).map(str::to_lowercase).collect(),
        });
        Self(found.collect())
    }

    /// The last one that bears on a change decides.
    pub fn disable(&self, place: usize, node: Node<'_>, change: &Change) -> bool {
        let is_meant = |name: &String| name == "all" || is_listed(name, mutators(node, change));
        let bears = |it: &&Directive| it.range.contains(&place) && it.names.iter().any(is_meant);
        self.0.iter().rfind(bears).is_some_and(|it| it.disables)
    }
}

/// Those that make the nearest thing to a change.
fn mutators(node: Node<'_>, change: &Change) -> &'static str {
    use CodeOperator::*;
    let is_constant = matches!(&*change.replacement, "true" | "false");
    match (change.operator, node.role()) {
        (Aor | Aorb, _) => "arithmeticoperator",
        (Ror | Cor, _) if is_constant => "conditionalexpression",
        (Ror, _) => "equalityoperator",
        (Cor, _) => "logicaloperator conditionalexpression",
        (Coi, _) => "conditionalexpression",
        (Cod, _) | (Lvr, Role::Truth) => "booleanliteral",
        (Lvr, Role::Text) => "stringliteral",
        (Aodu, _) | (Lvr | Twd, Role::Unary) => "unaryoperator",
        (Aors, _) => "updateoperator",
        (Asrs, _) => "assignmentoperator",
        (Std, _) => "blockstatement",
        (Evr, _) => "arraydeclaration objectliteral blockstatement",
        (Call | Pair, _) => "methodexpression",
        (Regex, _) => "regex",
        _ => "",
    }
}
