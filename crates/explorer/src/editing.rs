//! Changes to a script that keep each step's references right.

use std::collections::BTreeSet;
use std::ops::Range;

use sneakpath_connect::calls::{Script, Step};

/// Without the steps that are not kept, nor those that need them.
pub fn only(script: &[Step], is_kept: impl Fn(usize) -> bool) -> Script {
    let (mut kept, mut places) = (Script::new(), Vec::<Option<usize>>::new());
    for (place, step) in script.iter().enumerate() {
        let stays = is_kept(place) && step.needs().iter().all(|&it| places[it].is_some());
        places.push(stays.then_some(kept.len()));
        if stays {
            let mut step = step.clone();
            step.renumber(|it| places[it].unwrap_or_default());
            kept.push(step);
        }
    }
    kept
}

/// Those steps, and all that they need.
pub fn with_needs(script: &[Step], steps: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    let mut all = BTreeSet::from_iter(steps);
    for step in (0..script.len()).rev() {
        if all.contains(&step) {
            all.extend(script[step].needs());
        }
    }
    all
}

pub fn without(script: &[Step], gone: Range<usize>) -> Script {
    only(script, |place| !gone.contains(&place))
}

/// What a test could do of it.
pub fn without_inspections(script: &[Step]) -> Script {
    only(script, |place| !matches!(script[place], Step::Inspect(_)))
}

/// Adds `rest` to a script whose first `shared` steps are those that came before it.
pub fn append(script: &mut Script, rest: &[Step], shared: usize) {
    let start = script.len();
    script.extend(rest.iter().cloned().map(|mut step| {
        step.renumber(|it| if it < shared { it } else { it - shared + start });
        step
    }));
}

/// Adds the steps of `other` from `start` on, as done to `object` in place of its own `stand_in`.
/// Those that need another of its earlier steps are left out.
pub fn graft(script: &mut Script, other: &[Step], start: usize, [stand_in, object]: [usize; 2]) {
    let mut places = Vec::from_iter((0..start).map(|it| (it == stand_in).then_some(object)));
    for step in &other[start..] {
        let stays = step.needs().iter().all(|&it| places[it].is_some());
        places.push(stays.then_some(script.len()));
        if stays {
            let mut step = step.clone();
            step.renumber(|it| places[it].unwrap_or_default());
            script.push(step);
        }
    }
}

/// With a wait before each step, so that the step at `n` comes to `2n + 1`.
pub fn with_waits(script: &[Step], first: u64, others: u64) -> Script {
    let both = |(place, step): (usize, &Step)| {
        let mut step = step.clone();
        step.renumber(|it| 2 * it + 1);
        [Step::Wait(if place == 0 { first } else { others }), step]
    };
    script.iter().enumerate().flat_map(both).collect()
}
