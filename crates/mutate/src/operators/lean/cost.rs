//! Limits the mutants that cost far more than the others.

use std::collections::{HashMap, HashSet};

use crate::change::{CodeOperator, Level};
use crate::operators::draft::Drafts;
use crate::placer::{Instrumenter, SourceFile};
use crate::syntax::{Node, Role};

/// For one statement that runs as its file loads, such as a table. Every test runs on each of them.
const MAX_AT_LOAD: usize = 4;
/// For the constants of one file that can have no switch. Each of them takes a build.
const MAX_BUILT_CONSTANTS: usize = 2;

/// The picks that are worth their cost, by their places among the drafts.
pub(super) fn affordable(
    drafts: &Drafts<'_>,
    file: &SourceFile,
    picks: Vec<usize>,
) -> HashSet<usize> {
    let (outline, switched) = (drafts.outline, switched(drafts, file, &picks));
    let owner_of = |place: usize| outline.owner_of(drafts.changes[place].0).map(Node::id);
    let mut served = HashSet::<_>::from_iter(switched.iter().filter_map(|&it| owner_of(it)));
    let (mut at_load, mut built) = (HashMap::<_, usize>::new(), 0);
    let is_affordable = |&place: &usize| {
        let (node, change) = &drafts.changes[place];
        match owner_of(place) {
            _ if change.operator == CodeOperator::Decorator => true,
            // A function in which no switch can stand gets one mutant.
            Some(owner) => switched.contains(&place) || served.insert(owner),
            None if !switched.contains(&place) => {
                built += 1;
                built <= MAX_BUILT_CONSTANTS
            }
            None if change.operator == CodeOperator::Regex => true,
            None => {
                let holds_statements = |it: &Node| {
                    it.role() == Role::Block
                        || outline.field_of(*it) == "body"
                        || outline.parent(*it).is_none()
                };
                let statement =
                    outline.ancestors(*node).take_while(|it| !holds_statements(it)).last();
                let count = at_load.entry(statement.map(Node::id)).or_default();
                *count += 1;
                *count <= MAX_AT_LOAD
            }
        }
    };
    picks.into_iter().filter(is_affordable).collect()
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
