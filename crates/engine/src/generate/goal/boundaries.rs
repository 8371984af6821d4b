//! The `boundaries` criterion: each comparison in a guard at its boundary, and either side of it.

use rustc_hash::FxHashMap;
use sneakpath_model::{Gap, Mark, Model, TransitionId};

use super::{Goals, Topic};
use crate::explore::monitor::Monitor;
use crate::explore::space::StateSpace;

/// Where a comparison's left side stands to its right.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Below,
    On,
    Above,
}

impl Side {
    fn of(gap: Gap) -> Self {
        match gap.value() {
            ..0.0 => Self::Below,
            0.0 => Self::On,
            _ => Self::Above,
        }
    }

    /// Whether a comparison is proved never to come out so, whatever timers do.
    pub fn is_ruled_out(self, space: &StateSpace<'_>, of: TransitionId, clause: usize) -> bool {
        let is_such = |mark: &Mark| {
            matches!(mark, Mark::Clause(seen)
                if (seen.transition, seen.clause as usize, Self::of(seen.gap)) == (of, clause, self))
        };
        space.timeless().is_some_and(|it| !it.marks.iter().any(is_such))
    }

    pub fn describe(self, model: &Model, transition: TransitionId, clause: usize) -> String {
        let sides = model[transition]
            .guard
            .condition()
            .and_then(|guard| guard.clauses()[clause].comparison());
        let (left, right) = sides.expect("only comparisons have boundaries");
        let relation = match self {
            Self::Below => "just below",
            Self::On => "equal to",
            Self::Above => "just above",
        };
        let (left, right) = (model.show_expr(left), model.show_expr(right));
        format!("`{left}` {relation} `{right}` in {}", model.show_transition(transition))
    }
}

/// "Just below" is the nearest value that occurs: 90 for a counter that goes to 100 in tens.
/// Where the comparison can decide its guard at that value, it has to.
pub(super) fn list<'m>(space: &StateSpace<'m>, goals: &mut Goals<'m>) {
    let mut nearest: FxHashMap<_, Gap> = FxHashMap::default();
    for mark in space.labels().flat_map(|label| &label.marks).chain(space.start_marks()) {
        if let Mark::Clause(seen) = mark {
            let known = nearest
                .entry((seen.transition, seen.clause, Side::of(seen.gap)))
                .or_insert(seen.gap);
            if seen.gap.value().abs() < known.value().abs() {
                *known = seen.gap;
            }
        }
    }
    let model = space.model();
    for transition in model.transition_ids() {
        let clauses =
            model[transition].guard.condition().map(|guard| guard.clauses()).unwrap_or_default();
        for (clause, _) in (0..).zip(clauses).filter(|(_, clause)| clause.comparison().is_some()) {
            for side in [Side::Below, Side::On, Side::Above] {
                let monitors = nearest.get(&(transition, clause, side)).map(|&gap| {
                    [false, true].map(|deciding| Monitor::Gap { transition, clause, gap, deciding })
                });
                let topic = Topic::Boundary { transition, clause: clause as usize, side };
                goals.add(topic, monitors.into_iter().flatten());
            }
        }
    }
}
