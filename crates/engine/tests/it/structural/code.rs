//! Clauses, paths through actions, and data flow.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use sneakpath_engine::{Criterion, Status};
use sneakpath_model::{
    Expr, Guard, Mark, Model, Op, Owner, Statement, StatementId, StatementKind, TransitionId, Way,
};

use super::{Runs, agrees, all_models, explore_for, open, random_tests, takes_a_step};
use crate::support::{generate, load, seeded};

/// One action of nested branches, loops and early ends.
fn branching_models() -> impl Strategy<Value = String> {
    let plain =
        prop::sample::select(&["x = (x + 1) % 3", "emit say(x)", "if p == x { throw No }"][..]);
    let statement = plain.prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        let condition = prop::sample::select(&["p > 1", "x == 0", "x < p", "even(x + p)"][..]);
        let end = prop::sample::select(&["p", "x", "2"][..]);
        prop_oneof![
            (condition, inner.clone(), inner.clone())
                .prop_map(|(it, a, b)| format!("if {it} {{ {a} }} else {{ {b} }}")),
            (end, inner.clone()).prop_map(|(end, body)| format!("for # in 1..{end} {{ {body} }}")),
            (inner.clone(), inner).prop_map(|(a, b)| format!("{a}; {b}")),
        ]
    });
    statement.prop_map(|action| {
        let named = action.split('#').enumerate().map(|(at, part)| match at {
            0 => part.to_owned(),
            _ => format!("i{at}{part}"),
        });
        format!(
            "var x: 0..2 = 0\ninput go(p: 0..3), turn\noutput say(v: int)\n\
             fn even(v: int): bool {{ if v % 2 == 0 {{ return true }}; return false }}\n\
             A -> A : go / {}\nA -> A : turn / x = 2 - x",
            named.collect::<String>()
        )
    })
}

fn models_with_code() -> impl Strategy<Value = String> {
    prop_oneof![all_models(), branching_models()]
}

/// Reads one run of some statements off its trace, and returns the paths that it stands for and
/// whether it left early. A loop with several rounds stands for the path of each.
fn paths_of(
    model: &Model,
    block: &[Statement],
    went: &mut &[(StatementId, Way)],
) -> (Vec<Vec<String>>, bool) {
    let mut paths = vec![Vec::new()];
    for statement in block {
        let mut take = || went.split_off_first().unwrap().1;
        let (more, has_left) = match statement.kind {
            StatementKind::If => {
                let holds = take() == Way::Then;
                let words = format!("`{}` is {holds}", model.show_expr(&statement.exprs[0]));
                let (inner, has_left) =
                    paths_of(model, &statement.blocks[usize::from(!holds)], went);
                (inner.into_iter().map(|it| [vec![words.clone()], it].concat()).collect(), has_left)
            }
            StatementKind::For(local) => {
                let mut rounds = Vec::new();
                while went.split_off_first().unwrap().1 == Way::Round {
                    rounds.push(paths_of(model, &statement.blocks[0], went));
                }
                let count = ["no round", "one round", "several rounds"][rounds.len().min(2)];
                let words = format!("the loop over `{}` has {count}", model[local].name);
                let has_left = rounds.last().is_some_and(|round| round.1);
                rounds.retain(|round| round.1 == has_left);
                let inner =
                    rounds.into_iter().flat_map(|round| round.0).map(|it| match it.is_empty() {
                        true => vec![words.clone()],
                        false => vec![format!("{words} (with one where {})", it.join(", "))],
                    });
                let inner: Vec<_> = inner.collect();
                (if inner.is_empty() { vec![vec![words]] } else { inner }, has_left)
            }
            StatementKind::Return | StatementKind::Throw(_) => return (paths, true),
            _ => continue,
        };
        let join =
            |path: &Vec<String>| more.iter().map(|it| [&path[..], it].concat()).collect::<Vec<_>>();
        paths = paths.iter().flat_map(join).collect();
        if has_left {
            return (paths, true);
        }
    }
    (paths, false)
}

fn action_paths(model: &Model, runs: &Runs) -> BTreeSet<(usize, String)> {
    let owners: Vec<_> = model
        .action_ids()
        .flat_map(|id| Statement::walk(&model[id].statements).map(move |_| id))
        .collect();
    let mut found = BTreeSet::new();
    for marks in runs.traces() {
        for (at, mark) in marks.iter().enumerate() {
            let &Mark::Began(action) = mark else { continue };
            let (statements, owner) = (&model[action].statements, model[action].owner);
            if statements.is_empty() || matches!(owner, Owner::Timer(..)) {
                continue;
            }
            let went = marks[at..].iter().filter_map(|mark| match *mark {
                Mark::Went(id, way) if owners[id.index()] == action => Some((id, way)),
                _ => None,
            });
            for path in paths_of(model, statements, &mut &went.collect::<Vec<_>>()[..]).0 {
                let turns = if path.is_empty() {
                    String::new()
                } else {
                    format!(" where {}", path.join(", "))
                };
                found.insert((action.index(), format!("run {}{turns}", model.show_owner(owner))));
            }
        }
    }
    found
}

/// What decides whether a transition fires: its own guard, or for `else` those beside it.
fn conditions(model: &Model, id: TransitionId) -> Vec<&Expr> {
    let own = [id];
    let deciding = match model[id].guard {
        Guard::Else => model.transitions_from(model[id].source, model[id].triggers[0]),
        _ => &own,
    };
    deciding.iter().filter_map(|&it| model[it].guard.condition()).collect()
}

/// Triples of a variable or a parameter, a definition and a use.
fn flows(model: &Model, runs: &Runs) -> BTreeSet<[String; 3]> {
    let statements: Vec<_> = model.statements().collect();
    let transition_of = |statement: &Statement| {
        let holds = |id: &TransitionId| {
            Statement::walk(&model[model[*id].action].statements)
                .any(|it| std::ptr::eq(it, statement))
        };
        model.transition_ids().find(holds).unwrap()
    };
    let mut found = BTreeSet::new();
    runs.watch(BTreeMap::new(), |latest, marks| {
        for &mark in marks {
            let (read, statement) = match mark {
                Mark::Fired(id) => (conditions(model, id), None),
                Mark::Executed(id) => {
                    (statements[id.index()].exprs.iter().collect(), Some(statements[id.index()]))
                }
                _ => continue,
            };
            for part in read.into_iter().flat_map(Expr::walk) {
                let definition = match (part.op, mark) {
                    (Op::Variable(variable), _) => format!("{:?}", latest.get(&variable)),
                    (Op::Parameter(..), Mark::Fired(id)) => format!("{id:?}"),
                    (Op::Parameter(..), _) => format!("{:?}", transition_of(statement.unwrap())),
                    _ => continue,
                };
                found.insert([format!("{:?}", part.op), definition, format!("{mark:?}")]);
            }
            if let (Some((variable, _)), Mark::Executed(id)) =
                (statement.and_then(Statement::assignment), mark)
            {
                latest.insert(variable, id);
            }
        }
    });
    found
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn each_clause_decides_both_ways_where_it_can(text in all_models()) {
        let model = load(&text);
        let covers = |runs: &Runs| {
            let deciding = runs.traces().flatten().filter_map(|mark| match mark {
                Mark::Clause(seen) if seen.decides => Some((seen.transition, seen.clause, seen.holds)),
                _ => None,
            });
            deciding.collect()
        };
        agrees(&model, Criterion::FullPredicate, covers, |&(id, clause, holds)| {
            let clause = model.show_expr(model[id].guard.condition().unwrap().clauses()[clause as usize]);
            format!("`{clause}` is {holds} and decides {}", model.show_transition(id))
        });
    }

    #[test]
    fn action_paths_are_the_runs_of_each_action(text in models_with_code()) {
        let model = load(&text);
        agrees(&model, Criterion::ActionPaths, |runs| action_paths(&model, runs), |it| it.1.clone());
    }

    #[test]
    fn definitions_reach_the_uses_that_some_run_shows(text in models_with_code()) {
        let model = load(&text);
        prop_assume!(takes_a_step(&model));
        for (criterion, kept) in [(Criterion::AllUses, 3), (Criterion::AllDefs, 2)] {
            let covers = |runs| BTreeSet::from_iter(flows(&model, &runs).iter().map(|it| it[..kept].to_vec()));
            let (space, feasible) = (explore_for(&model, criterion), covers(Runs::all(&model)));
            let generated = generate(&space, criterion);
            let (tally, covered) = (generated.coverage.tally(), covers(Runs::of(&model, &generated.tests)));
            if !space.is_exhaustive() {
                prop_assert!(covered == feasible || tally.unknown > 0);
                continue;
            }
            prop_assert_eq!(&covered, &feasible);
            prop_assert_eq!((tally.covered, tally.uncovered, tally.unknown), (feasible.len(), 0, 0));
            let tests = random_tests(&space);
            let missed = feasible.len() - covers(Runs::of(&model, &tests)).len();
            prop_assert_eq!(open(&space, criterion, &tests, Status::Uncovered).len(), missed);
        }
    }
}
