//! The `action-paths` criterion: every path through the branches of each action.

use sneakpath_model::{Mark, Model, Owner, Statement, StatementId, StatementKind, Way};

use super::Part;
use super::part::span_at;
use crate::explore::monitor::{Monitor, Route, Turn};
use crate::explore::space::StateSpace;
use crate::generate::goal::Goals;

/// The paths of one action share a cue, so fewer are listed than other goals.
const GOALS_PER_PATH: usize = 64;

#[derive(Clone, Default)]
struct Path {
    turns: Vec<Turn>,
    /// It ends in a `return` or a `throw`.
    has_left: bool,
}

/// The first paths through some statements, and how many there are of each kind.
struct Paths {
    listed: Vec<Path>,
    running: usize,
    left: usize,
}

impl Paths {
    fn only(path: Path) -> Self {
        let left = usize::from(path.has_left);
        Self { listed: vec![path], running: 1 - left, left }
    }

    fn or(mut self, other: Self) -> Self {
        self.listed.extend(other.listed);
        self.running = self.running.saturating_add(other.running);
        self.left = self.left.saturating_add(other.left);
        self
    }
}

/// Goes through the statements in the order of their ids.
struct Lister {
    next_id: usize,
    most: usize,
}

impl Lister {
    fn block(&mut self, statements: &[Statement]) -> Paths {
        let mut paths = Paths::only(Path::default());
        for statement in statements {
            let Some(next) = self.statement(statement) else { continue };
            let join = |path: &Path, more: &Path| Path {
                turns: [&path.turns[..], &more.turns[..]].concat(),
                has_left: more.has_left,
            };
            let (left, running): (Vec<_>, Vec<_>) =
                paths.listed.into_iter().partition(|path| path.has_left);
            let longer =
                running.iter().flat_map(|it| next.listed.iter().map(|more| join(it, more)));
            paths = Paths {
                listed: left.into_iter().chain(longer).take(self.most).collect(),
                running: paths.running.saturating_mul(next.running),
                left: paths.running.saturating_mul(next.left).saturating_add(paths.left),
            };
        }
        paths
    }

    /// Nothing for a statement that neither branches nor leaves.
    fn statement(&mut self, statement: &Statement) -> Option<Paths> {
        let at = StatementId::new(self.next_id);
        self.next_id += 1;
        let turn = |way| Turn { at, way, round: Vec::new() };
        match statement.kind {
            StatementKind::If => {
                let [then, otherwise] = [(0, Way::Then), (1, Way::Else)].map(|(block, way)| {
                    let mut paths = self.block(&statement.blocks[block]);
                    paths.listed.iter_mut().for_each(|path| path.turns.insert(0, turn(way)));
                    paths
                });
                Some(then.or(otherwise))
            }
            StatementKind::For(_) => {
                let body = self.block(&statement.blocks[0]);
                let [once, many] = [1, 2].map(|rounds| {
                    let looped = |Path { turns, has_left }: &Path| {
                        let way = Way::Looped { rounds, early: *has_left };
                        Path {
                            turns: vec![Turn { at, way, round: turns.clone() }],
                            has_left: *has_left,
                        }
                    };
                    Paths { listed: body.listed.iter().map(looped).collect(), ..body }
                });
                let turns = vec![turn(Way::Looped { rounds: 0, early: false })];
                Some(Paths::only(Path { turns, has_left: false }).or(once).or(many))
            }
            StatementKind::Return | StatementKind::Throw(_) => {
                Some(Paths::only(Path { turns: Vec::new(), has_left: true }))
            }
            _ => None,
        }
    }
}

pub(super) fn list(space: &StateSpace<'_>, goals: &mut Goals<'_>) {
    let (model, budget) = (space.model(), space.budget().mutants());
    let statements: Vec<_> = model.statements().collect();
    let (mut lister, mut room) = (Lister { next_id: 0, most: 0 }, budget);
    // Counts have to stay far from overflowing when they are added up.
    let most_counted = space.budget().search_steps();
    let (mut listed, mut counted, mut is_all) = (Vec::new(), 0, true);
    for action in model.action_ids() {
        lister.most = room.min(budget / GOALS_PER_PATH);
        let mut paths = lister.block(&model[action].statements);
        // What arms a timer is no action that anyone wrote.
        if !model[action].statements.is_empty() && !matches!(model[action].owner, Owner::Timer(..))
        {
            let count = paths.running.saturating_add(paths.left);
            (counted, is_all) =
                (counted + count.min(most_counted), is_all && count <= most_counted);
            paths.listed.truncate(room);
            room -= paths.listed.len();
            listed.extend(paths.listed.into_iter().map(|path| Route { action, turns: path.turns }));
        }
    }
    goals.admit_unlisted(listed.len(), counted, is_all, "paths through actions");
    for route in listed {
        let (name, owner) = (model.show_owner(model[route.action].owner), Mark::Ran(route.action));
        let words = match &route.turns[..] {
            [] => format!("run {name}"),
            turns => format!("run {name} where {}", describe(model, &statements, turns)),
        };
        let part = Part::Code { words, span: span_at(model, owner), owner };
        goals.add_part(part, [Monitor::Route(route)]);
    }
}

fn describe(model: &Model, statements: &[&Statement], turns: &[Turn]) -> String {
    let of_turn = |Turn { at, way, round }: &Turn| {
        let statement = statements[at.index()];
        let (Way::Looped { rounds, .. }, StatementKind::For(local)) = (*way, statement.kind) else {
            return format!("`{}` is {}", model.show_expr(&statement.exprs[0]), *way == Way::Then);
        };
        let rounds = ["no round", "one round", "several rounds"][usize::from(rounds)];
        let words = format!("the loop over `{}` has {rounds}", model[local].name);
        match &round[..] {
            [] => words,
            round => format!("{words} (with one where {})", describe(model, statements, round)),
        }
    };
    turns.iter().map(of_turn).collect::<Vec<_>>().join(", ")
}
