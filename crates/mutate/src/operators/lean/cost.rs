//! Limits the mutants that cost far more than the others, and those of tables.

use std::collections::{HashMap, HashSet};

use crate::change::{CodeOperator, Level};
use crate::dialect::Outline;
use crate::operators::draft::Drafts;
use crate::placer::{Instrumenter, SourceFile};
use crate::syntax::{Node, Role};

/// For the literals of one statement. More of a table would say the same.
const MAX_LITERALS: usize = 4;
/// For one statement that runs as its file loads, since every test runs on each of them.
const MAX_AT_LOAD: usize = 2;

/// The picks that are worth their cost, by their places among the drafts.
pub(super) fn affordable(
    drafts: &Drafts<'_>,
    file: &SourceFile,
    picks: Vec<usize>,
) -> HashSet<usize> {
    let (outline, switched) = (drafts.outline, switched(drafts, file, &picks));
    let owner_of = |place: usize| outline.owner_of(drafts.changes[place].0).map(Node::id);
    let mut served =
        HashSet::<_>::from_iter(switched.iter().filter_map(|&it| owner_of(it)).map(Some));
    let mut counts = HashMap::<_, usize>::new();
    let is_affordable = |&place: &usize| {
        let (node, change) = &drafts.changes[place];
        let most = match (change.operator, owner_of(place)) {
            (CodeOperator::Decorator, _) => return true,
            // Each takes a build. So a function in which no switch can stand gets one, and so do all
            // such constants of a file together.
            (_, owner) if !switched.contains(&place) => return served.insert(owner),
            (CodeOperator::Regex, _) => return true,
            (_, None) => MAX_AT_LOAD,
            (CodeOperator::Lvr | CodeOperator::Twd, _) => MAX_LITERALS,
            _ => return true,
        };
        let count = counts.entry(statement_of(outline, *node).id()).or_default();
        *count += 1;
        *count <= most
    };
    picks.into_iter().filter(is_affordable).collect()
}

/// Or the member or case that it is in.
fn statement_of<'a>(outline: &Outline<'a>, node: Node<'a>) -> Node<'a> {
    let holds_statements = |&it: &Node<'a>| match outline.parent(it) {
        Some(parent) => {
            matches!(it.role(), Role::Block | Role::Case) || parent.role() == Role::Class
        }
        None => true,
    };
    outline.ancestors(node).take_while(|it| !holds_statements(it)).last().unwrap_or(node)
}

/// A file that its placer refuses gives its error when it is woven.
fn switched(drafts: &Drafts<'_>, file: &SourceFile, picks: &[usize]) -> HashSet<usize> {
    let changes = picks.iter().map(|&place| (place, &drafts.changes[place].1));
    let changes = Vec::from_iter(changes.filter(|(_, change)| change.level != Level::Class));
    let mut instrumenter = Instrumenter::default();
    match file.placer.place(file, &changes, &mut instrumenter) {
        Ok(()) => instrumenter.switches.into_iter().map(|(change, _)| change).collect(),
        Err(_) => picks.iter().copied().collect(),
    }
}
