//! States, sequences and paths.

use std::collections::{BTreeSet, VecDeque};

use proptest::prelude::*;
use sneakpath_engine::{Criterion, Status};
use sneakpath_model::{InputId, Mark, Model, StateId, TransitionId};

use super::{Runs, agrees, all_models, explore_for, open, sorted, takes_a_step};
use crate::brute_force::reachable;
use crate::support::{load, seeded};

/// What fires, from which states and to which.
type Hop = (Vec<TransitionId>, Vec<StateId>, Vec<StateId>);

fn written(model: &Model, id: TransitionId) -> Hop {
    let source = model[id].source;
    (vec![id], vec![source], vec![*model[id].targets.first().unwrap_or(&source)])
}

fn hops_in(model: &Model, marks: &[Mark]) -> Vec<Hop> {
    let (mut hops, mut before) = (Vec::<Hop>::new(), Vec::new());
    for &mark in marks {
        match mark {
            Mark::Fired(id) if model.is_flat() => hops.push(written(model, id)),
            Mark::Before(state) => before.push(state),
            Mark::Fired(id) if before.is_empty() => hops.last_mut().unwrap().0.push(id),
            Mark::Fired(id) => hops.push((vec![id], std::mem::take(&mut before), Vec::new())),
            Mark::After(state) => hops.last_mut().into_iter().for_each(|hop| hop.2.push(state)),
            _ => {}
        }
    }
    hops
}

fn seen_hops(model: &Model, runs: &Runs) -> BTreeSet<Hop> {
    runs.traces().flat_map(|marks| hops_in(model, marks)).collect()
}

fn graph(model: &Model) -> BTreeSet<Hop> {
    match model.is_flat() {
        true => model.transition_ids().map(|id| written(model, id)).collect(),
        false => seen_hops(model, &Runs::all(model)),
    }
}

/// The generated statecharts all start in the atomic state `A`.
fn root(model: &Model) -> Vec<StateId> {
    model.initial.targets.to_vec()
}

fn show_states(model: &Model, states: &[StateId]) -> String {
    let names = states.iter().map(|&it| model[it].name.clone()).collect::<Vec<_>>().join(", ");
    if states.len() == 1 { names } else { format!("{{{names}}}") }
}

fn show_path(model: &Model, path: &[Hop]) -> String {
    let label = |&id: &TransitionId| {
        format!("{}{}", model[model[id].triggers[0]].name, model.show_guard(&model[id].guard))
    };
    path.iter().fold(show_states(model, &path[0].1), |text, (fired, _, to)| {
        let fired = fired.iter().map(label).collect::<Vec<_>>().join(" & ");
        format!("{text} -{}-> {}", fired.trim(), show_states(model, to))
    })
}

fn windows<T: Clone + Ord + std::hash::Hash>(
    runs: &Runs,
    length: usize,
    symbols: impl Fn(&[Mark]) -> Vec<T>,
) -> BTreeSet<Vec<T>> {
    let mut windows = BTreeSet::new();
    runs.watch(Vec::new(), |latest, marks| {
        for symbol in symbols(marks) {
            latest.push(symbol);
            if latest.len() == length {
                windows.insert(latest.clone());
                latest.remove(0);
            }
        }
    });
    windows
}

#[derive(Clone, Copy, PartialEq)]
enum Tour {
    Direct,
    FromReset,
    WithSideTrips,
}

fn tours(model: &Model, runs: &Runs, path: &[Hop], tour: Tour) -> bool {
    let mut is_toured = false;
    runs.watch(BTreeSet::from([0]), |matched, marks| {
        for hop in hops_in(model, marks) {
            let longer = matched.iter().filter(|&&at| path.get(at) == Some(&hop)).map(|at| at + 1);
            let kept = matched.iter().copied().filter(|&at| match tour {
                Tour::Direct => at == 0,
                _ => tour == Tour::WithSideTrips,
            });
            *matched = longer.chain(kept).collect();
            is_toured |= matched.contains(&path.len());
        }
    });
    is_toured
}

fn paths_agree(model: &Model, criterion: Criterion, paths: &[Vec<Hop>], strict: Tour) {
    let (all, space) = (Runs::all(model), explore_for(model, criterion));
    if !space.is_exhaustive() {
        return assert!(!open(&space, criterion, &[], Status::Unknown).is_empty());
    }
    let tour = |path| if tours(model, &all, path, strict) { strict } else { Tour::WithSideTrips };
    let goals: Vec<_> = paths.iter().map(|path| (path, tour(path))).collect();
    let covers = |runs: &Runs| -> BTreeSet<_> {
        goals.iter().filter(|(path, tour)| tours(model, runs, path, *tour)).map(|it| it.0).collect()
    };
    agrees(model, criterion, covers, |path| show_path(model, path));
    let feasible = covers(&all);
    let infeasible = paths.iter().filter(|path| !feasible.contains(path));
    assert_eq!(
        open(&space, criterion, &[], Status::Infeasible),
        sorted(infeasible.map(|path| show_path(model, path)))
    );
}

fn simple_paths(graph: &BTreeSet<Hop>) -> Vec<Vec<Hop>> {
    let is_simple = |path: &Vec<Hop>| {
        let distinct = |states: BTreeSet<_>| states.len() == path.len();
        distinct(path.iter().map(|it| &it.1).collect())
            && distinct(path.iter().map(|it| &it.2).collect())
    };
    let (mut paths, mut next) = (Vec::from_iter(graph.iter().map(|it| vec![it.clone()])), 0);
    while let Some(path) = paths.get(next).cloned() {
        let onward = graph.iter().filter(|hop| hop.1 == path[path.len() - 1].2);
        paths
            .extend(onward.map(|hop| [path.clone(), vec![hop.clone()]].concat()).filter(is_simple));
        next += 1;
    }
    paths
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn states_and_configurations_are_those_that_occur(text in all_models()) {
        let model = load(&text);
        prop_assume!(takes_a_step(&model));
        let configurations = |runs: &Runs| -> BTreeSet<_> {
            let later = seen_hops(&model, runs).into_iter().map(|hop| hop.2);
            later.chain(runs.traces().next().map(|_| root(&model))).collect()
        };
        let all = configurations(&Runs::all(&model));
        for config in reachable(&model).0 {
            prop_assert!(all.contains(&model.atomic_states(&config).to_vec()));
        }
        let words = |states: &Vec<StateId>| format!("be in {}", show_states(&model, states));
        agrees(&model, Criterion::Configurations, configurations, words);
        let states = |runs: &Runs| {
            let atomic = configurations(runs).into_iter().flatten();
            atomic.flat_map(|state| model.lineage(state)).map(|state| vec![state]).collect()
        };
        agrees(&model, Criterion::States, states, words);
    }

    #[test]
    fn pairs_and_triples_are_the_consecutive_transitions(text in all_models()) {
        let model = load(&text);
        for (criterion, length) in [(Criterion::TransitionPairs, 2), (Criterion::TransitionTriples, 3)] {
            let covers = |runs: &Runs| windows(runs, length, |marks| hops_in(&model, marks));
            agrees(&model, criterion, covers, |path| show_path(&model, path));
        }
    }

    #[test]
    fn events_are_the_consecutive_inputs(text in all_models()) {
        let model = load(&text);
        let input = |marks: &[Mark]| match marks[0] {
            Mark::Sent(input) if Some(input) != model.wait => vec![input],
            _ => Vec::new(),
        };
        let words = |inputs: &Vec<InputId>| {
            format!("send {}", inputs.iter().map(|&it| &*model[it].name).collect::<Vec<_>>().join(", "))
        };
        for (length, criterion) in (1..).zip([Criterion::Events, Criterion::EventPairs, Criterion::EventTriples]) {
            agrees(&model, criterion, |runs| windows(runs, length, input), words);
        }
    }

    #[test]
    fn prime_paths_are_the_simple_paths_inside_no_other(text in all_models()) {
        let model = load(&text);
        let simple = simple_paths(&graph(&model));
        prop_assume!(simple.len() < 250);
        let is_inside = |path: &[Hop], other: &[Hop]| {
            other.len() > path.len() && other.windows(path.len()).any(|part| part == path)
        };
        let mut primes = simple.clone();
        primes.retain(|path| !simple.iter().any(|other| is_inside(path, other)));
        paths_agree(&model, Criterion::PrimePaths, &primes, Tour::Direct);
    }

    #[test]
    fn round_trips_are_the_leaves_of_the_transition_tree(text in all_models()) {
        let model = load(&text);
        let (graph, live) = (graph(&model), seen_hops(&model, &Runs::all(&model)));
        let (mut in_tree, mut leaves) = (BTreeSet::from([root(&model)]), Vec::new());
        let mut queue = VecDeque::from([(root(&model), Vec::new())]);
        while let Some((states, path)) = queue.pop_front() {
            for hop in graph.iter().filter(|hop| hop.1 == states) {
                let path = [path.clone(), vec![hop.clone()]].concat();
                let goes_on = graph.iter().any(|next| next.1 == hop.2);
                match live.contains(hop) && goes_on && in_tree.insert(hop.2.clone()) {
                    true => queue.push_back((hop.2.clone(), path)),
                    false => leaves.push(path),
                }
            }
        }
        paths_agree(&model, Criterion::RoundTrip, &leaves, Tour::FromReset);
    }
}
