//! From runs to a graph. Visits to one GUI state are one node, unless some run shows that the
//! application tells them apart: those are kept apart by the route that led to them.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::recorded_runs::{Place, RecordedRuns};

pub struct Graph {
    /// The first is the start.
    pub nodes: Vec<Node>,
}

pub struct Node {
    /// An index into [`RecordedRuns::screens`].
    pub screen: usize,
    /// Actions, with the nodes that they lead to.
    pub edges: IndexMap<String, usize>,
}

/// Which visits are kept apart.
#[derive(Default)]
pub struct Splits {
    pub is_total: bool,
    /// A view, and a kind of event that was seen to depend on hidden state there.
    marks: HashSet<(String, usize)>,
    screens: HashSet<usize>,
    /// The actions whose result depended on the route.
    pub revealing: IndexSet<String>,
}

/// Two runs that took the same events, and differ after so many.
pub struct Divergence {
    pub runs: [usize; 2],
    pub events: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Start,
    Merged(Place),
    After(usize, &'a str),
}

/// A run, and a number of its events.
type Visit = (usize, usize);

/// The graph has the events of the first `explored` routes. The others only count as evidence.
pub fn fold(
    recorded: &RecordedRuns,
    explored: usize,
    is_total: bool,
) -> Result<(Graph, Splits), Divergence> {
    let routes = &recorded.routes;
    if let Some(run) = routes.iter().position(|it| it.places[0] != routes[0].places[0]) {
        return Err(Divergence { runs: [0, run], events: 0 });
    }
    let mut splits = Splits { is_total, ..Splits::default() };
    loop {
        let mut paths = Vec::new();
        let Some([one, other]) = first_conflict(recorded, &splits, &mut paths) else {
            let graph = graph(recorded, &paths[..explored]);
            let split = graph.nodes.iter().filter(|node| splits.has(recorded, node.screen)).count();
            // Where hidden state is nearly everywhere, the few merges that are left are not trusted.
            if splits.is_total || split * 3 <= graph.nodes.len() * 2 {
                return Ok((graph, splits));
            }
            splits.is_total = true;
            continue;
        };
        let arrival = |(run, at): Visit, back: usize| {
            let before = at.checked_sub(back + 1)?;
            Some((paths[run][before], &routes[run].moves[before].action))
        };
        let is_shared =
            |&back: &usize| arrival(one, back).is_some_and(|it| Some(it) == arrival(other, back));
        let shared = (0..).take_while(is_shared).count();
        if one.1 == shared && other.1 == shared {
            return Err(Divergence { runs: [one.0, other.0], events: shared + 1 });
        }
        let route = &routes[one.0];
        let (meeting, revealing) = (route.places[one.1 - shared].screen, &route.moves[one.1]);
        let screen = &recorded.screens[meeting];
        let is_offered = screen.offers.iter().any(|offer| offer.kind == revealing.kind);
        let kind = if is_offered { revealing.kind } else { route.moves[one.1 - shared].kind };
        splits.marks.insert((screen.view.clone(), kind));
        splits.screens.insert(meeting);
        splits.revealing.insert(revealing.action.clone());
    }
}

impl Splits {
    fn has(&self, recorded: &RecordedRuns, id: usize) -> bool {
        let screen = &recorded.screens[id];
        let is_marked = |(view, kind): &(String, usize)| {
            *view == screen.view && screen.offers.iter().any(|offer| offer.kind == *kind)
        };
        self.is_total || self.screens.contains(&id) || self.marks.iter().any(is_marked)
    }
}

/// Two visits to one node from which one action led to different places. `paths` gets the nodes of
/// each route, as far as they were followed.
fn first_conflict(
    recorded: &RecordedRuns,
    splits: &Splits,
    paths: &mut Vec<Vec<usize>>,
) -> Option<[Visit; 2]> {
    let is_split = Vec::from_iter((0..recorded.screens.len()).map(|id| splits.has(recorded, id)));
    let mut nodes = IndexSet::new();
    let mut node = |place: Place, apart| {
        nodes.insert_full(if is_split[place.screen] { apart } else { Key::Merged(place) }).0
    };
    let mut edges = HashMap::<(usize, &str), (Place, Visit)>::new();
    for (run, route) in recorded.routes.iter().enumerate() {
        paths.push(vec![node(route.places[0], Key::Start)]);
        for (at, each) in route.moves.iter().enumerate() {
            let (from, to) = (paths[run][at], route.places[at + 1]);
            let &mut (known, visit) = edges.entry((from, &each.action)).or_insert((to, (run, at)));
            if known != to {
                return Some([visit, (run, at)]);
            }
            paths[run].push(node(to, Key::After(from, &each.action)));
        }
    }
    None
}

fn graph(recorded: &RecordedRuns, paths: &[Vec<usize>]) -> Graph {
    let mut nodes = IndexMap::new();
    for (route, path) in recorded.routes.iter().zip(paths) {
        let mut previous = None;
        for (at, (&Place { screen, .. }, &id)) in route.places.iter().zip(path).enumerate() {
            if recorded.screens[screen].is_broken {
                break;
            }
            let node = nodes.entry(id);
            let index = node.index();
            node.or_insert(Node { screen, edges: IndexMap::new() });
            if let Some(from) = previous.replace(index) {
                nodes[from].edges.insert(route.moves[at - 1].action.clone(), index);
            }
        }
    }
    Graph { nodes: nodes.into_values().collect() }
}

impl Graph {
    pub fn transitions(&self) -> usize {
        self.nodes.iter().map(|node| node.edges.len()).sum()
    }

    /// Then every path is one that was run.
    pub fn is_tree(&self) -> bool {
        self.transitions() + 1 == self.nodes.len()
    }
}
