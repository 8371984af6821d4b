//! What a layout will cost, estimated before it is tried.

use super::figure::Figure;

/// The rows of states that the arrows pass, in all. The layout's time and memory grow with that,
/// since it keeps room for an arrow in each row.
pub fn rows_passed(figure: &Figure) -> usize {
    let count = figure.nodes.len();
    let mut successors = vec![Vec::new(); count];
    figure.arrows.iter().for_each(|arrow| successors[arrow.from].push(arrow.to));
    let (mut is_seen, mut finished) = (vec![false; count], Vec::new());
    // The initial dots come last among the nodes, and the layout starts from them.
    (0..count).rev().for_each(|node| visit(node, &successors, &mut is_seen, &mut finished));

    // An arrow that closes a cycle leads to a node that already has its row.
    let (mut rows, mut is_placed) = (vec![0_usize; count], vec![false; count]);
    for &node in finished.iter().rev() {
        is_placed[node] = true;
        for &next in successors[node].iter().filter(|&&next| !is_placed[next]) {
            rows[next] = rows[next].max(rows[node] + 1);
        }
    }
    figure.arrows.iter().map(|arrow| rows[arrow.from].abs_diff(rows[arrow.to])).sum()
}

fn visit(node: usize, successors: &[Vec<usize>], is_seen: &mut [bool], finished: &mut Vec<usize>) {
    if !std::mem::replace(&mut is_seen[node], true) {
        successors[node].iter().for_each(|&next| visit(next, successors, is_seen, finished));
        finished.push(node);
    }
}
