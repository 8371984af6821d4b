//! Drops the tests that others make needless.

use std::collections::BTreeMap;

/// Of two that could each go, the earlier does.
pub fn without_redundant<T>(mut tests: Vec<T>, goals: impl Fn(&T) -> Vec<usize>) -> Vec<T> {
    let mut reachers = BTreeMap::<usize, usize>::new();
    tests.iter().flat_map(&goals).for_each(|goal| *reachers.entry(goal).or_default() += 1);
    tests.retain(|test| {
        let own = goals(test);
        let is_needed = own.iter().any(|goal| reachers[goal] == 1);
        if !is_needed {
            own.into_iter().for_each(|goal| *reachers.entry(goal).or_default() -= 1);
        }
        is_needed
    });
    tests
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_tests_that_could_each_go_one_stays() {
        let tests = vec![("long", [1, 2]), ("twin", [1, 2]), ("other", [2, 3])];
        let kept = without_redundant(tests, |it| it.1.into());
        assert_eq!(Vec::from_iter(kept.iter().map(|it| it.0)), ["twin", "other"]);
    }
}
