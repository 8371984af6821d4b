//! The strongly connected components of the explored space.

use crate::explore::space::{Node, StateSpace};

const UNSET: usize = usize::MAX;

/// The component of each node, by Tarjan's algorithm. No edge leads to a higher number.
pub(super) fn components(space: &StateSpace<'_>) -> Vec<usize> {
    let (mut component, mut count) = (vec![UNSET; space.len()], 0);
    // A node's position in `unassigned` serves as its number in the search.
    let (mut unassigned, mut lowest) = (vec![Node::START], vec![UNSET; space.len()]);
    lowest[Node::START.index()] = 0;
    let mut stack = vec![(Node::START, 0, 0)];
    while let Some(&mut (node, position, ref mut next)) = stack.last_mut() {
        match space.edges(node).unwrap_or_default().get(*next).map(|edge| edge.target) {
            Some(target) if lowest[target.index()] == UNSET => {
                lowest[target.index()] = unassigned.len();
                stack.push((target, unassigned.len(), 0));
                unassigned.push(target);
            }
            Some(target) => {
                *next += 1;
                if component[target.index()] == UNSET {
                    lowest[node.index()] = lowest[node.index()].min(lowest[target.index()]);
                }
            }
            None => {
                stack.pop();
                if lowest[node.index()] == position {
                    unassigned.drain(position..).for_each(|each| component[each.index()] = count);
                    count += 1;
                }
            }
        }
    }
    component
}
