//! The copy of some statements that a mutant runs instead of them.

use std::collections::HashSet;
use std::ops::Range;

use sneakpath_mutate::syntax::{Node, Role};
use sneakpath_mutate::{Change, covers};

use super::sites::Form;
use crate::go::runtime::NAME;
use crate::go::scopes::{listed, redeclared, unlabeled};

/// What a copy has that the original has not.
enum Addition {
    Text(String),
    /// A function has one set of labels, so each copy needs names of its own.
    LabelSuffix,
}

/// Statements that can be copied into a block.
pub(super) struct Span {
    pub range: Range<usize>,
    /// In the order of their places.
    additions: Vec<(usize, Addition)>,
}

impl Span {
    /// `path` leads from the root to the first statement. `None` if a block around them would not compile.
    pub fn of(form: Form, path: &[Node<'_>]) -> Option<Self> {
        let [.., holder, first] = *path else { return None };
        let (mut statements, mut additions) = (vec![first], Vec::new());
        if form == Form::Declaration {
            let rest = holder.children().into_iter().skip_while(|&it| it != first).skip(1);
            statements
                .extend(rest.take_while(|&it| unlabeled(it).kind() != "fallthrough_statement"));
            // An untyped constant could not wait in a variable for its turn.
            if redeclared(holder).iter().any(|&(statement, _)| listed(statement, "right").len() > 1)
            {
                return None;
            }
            let texts = reassignments(holder).into_iter();
            additions.extend(texts.map(|(node, text)| (node.range().end, Addition::Text(text))));
        }
        let range = first.range().start..statements.last()?.range().end;
        additions.retain(|&(place, _)| range.start < place && place <= range.end);

        let nodes = Vec::from_iter(statements.iter().flat_map(|it| it.descendants()));
        let labels = HashSet::<&str>::from_iter(
            nodes.iter().filter_map(|it| Some(it.field("label")?.text())),
        );
        let is_own_label = |it: &Node<'_>| it.kind() == "label_name" && labels.contains(it.text());
        let function =
            path.iter().rfind(|it| matches!(it.role(), Role::Function | Role::Lambda))?;
        if !labels.is_empty()
            && function.descendants().any(|it| is_own_label(&it) && !covers(&range, &it.range()))
        {
            return None;
        }
        let tick = || Addition::Text(format!("{NAME}.Tick();"));
        for node in nodes {
            match node.field("body").filter(|_| matches!(node.role(), Role::Loop | Role::Lambda)) {
                Some(body) => additions.push((body.range().start + 1, tick())),
                None if node.kind() == "goto_statement" => {
                    additions.push((node.range().start, tick()))
                }
                None if is_own_label(&node) => {
                    additions.push((node.range().end, Addition::LabelSuffix))
                }
                None => {}
            }
        }
        additions.sort_by_key(|&(place, _)| place);
        Some(Self { range, additions })
    }

    /// Its text with one change, whose number sets its labels apart. `file` is the text that it is a part of.
    pub fn with(&self, number: usize, change: &Change, file: &str) -> String {
        let copy = |range: Range<usize>, is_added: &dyn Fn(usize) -> bool| {
            let (mut text, mut start) = (String::new(), range.start);
            for (place, addition) in self.additions.iter().filter(|(place, _)| is_added(*place)) {
                text += &file[start..*place];
                match addition {
                    Addition::Text(added) => text += added,
                    Addition::LabelSuffix => text += &format!("{NAME}{number}"),
                }
                start = *place;
            }
            text + &file[start..range.end]
        };
        let Range { start, end } = change.range;
        copy(self.range.start..start, &|place| place <= start)
            + &change.replacement
            + &copy(end..self.range.end, &|place| place >= end)
    }
}

/// In a new block, `:=` would declare what it only assigned before. So there it declares another name,
/// and an assignment follows. Each text comes after its node.
pub(super) fn reassignments(list: Node<'_>) -> Vec<(Node<'_>, String)> {
    let mut texts = Vec::new();
    for (statement, name) in redeclared(list) {
        let suffix = format!("{NAME}{}", name.range().start);
        texts.push((statement, format!("; {0} = {0}{suffix}", name.text())));
        texts.push((name, suffix));
    }
    texts
}
