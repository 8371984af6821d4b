//! Watches for one run of an action to take one path through its branches.

use sneakpath_model::{ActionId, Mark, StatementId, Way};

/// What an `if` or a loop does on a path.
#[derive(Clone)]
pub(crate) struct Turn {
    pub at: StatementId,
    pub way: Way,
    /// The path of some round, for a loop that has any.
    pub round: Vec<Turn>,
}

#[derive(Clone)]
pub(crate) struct Route {
    pub action: ActionId,
    pub turns: Vec<Turn>,
}

impl Route {
    pub(super) fn is_taken(&self, marks: &[Mark]) -> bool {
        some_stretch_takes(marks, Mark::Began(self.action), &self.turns)
    }
}

/// Nothing recurses, so the marks of a statement up to the next `opening` belong to one run.
fn some_stretch_takes(marks: &[Mark], opening: Mark, turns: &[Turn]) -> bool {
    marks.split(|mark| *mark == opening).skip(1).any(|stretch| {
        turns.iter().all(|Turn { at, way, round }| {
            stretch.contains(&Mark::Went(*at, *way))
                && (round.is_empty()
                    || some_stretch_takes(stretch, Mark::Went(*at, Way::Round), round))
        })
    })
}
