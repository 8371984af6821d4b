//! Which event is worth trying next, and the way to it over known edges.
//!
//! A *change* is an event that leaves the page, with its menus and dialogs closed, other than it
//! was. Pairs and triples are counted over changes, so that opening a menu does not part them.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::recorded_runs::{Offer, Place, RecordedRuns};

/// The events of one run, after which the page is reset.
pub const MAX_RUN: usize = 30;
/// What a reset costs, in events.
const RESET: usize = 6;
/// How often an event is tried in states that differ only in numbers, samples and repeated lines.
const MAX_REPEATS: usize = 12;
/// An edge that has led elsewhere so often is no longer walked.
const MAX_SURPRISES: usize = 3;
/// The places to look at, once one has something to try.
const HORIZON: usize = 80;
/// Through how many menus and dialogs the worth of an event is seen.
const LOOKAHEAD: usize = 3;

const NEW_EVENT: f64 = 100.0;
const NEW_PAIR: f64 = 10.0;
const NEW_TRIPLE: f64 = 5.0;
const NEW_SHAPE: f64 = 2.5;
const REPEAT: f64 = 0.3;
const THROUGH_OPENER: f64 = 0.9;
/// The depth at which an event is worth half as much.
const HALVING_DEPTH: f64 = 12.0;

/// The kinds of the last two changes.
type Context = [Option<usize>; 2];

/// What the runs so far have tried.
#[derive(Default)]
pub struct Experience {
    edges: HashMap<Place, HashMap<String, Edge>>,
    depths: HashMap<Place, usize>,
    kinds: HashMap<usize, Tally>,
    pairs: HashSet<(Option<usize>, usize)>,
    triples: HashSet<(Context, usize)>,
    shapes: HashMap<(usize, usize), usize>,
    /// The kinds that a kind of event has made available from a shape.
    openings: HashMap<(usize, usize), BTreeSet<usize>>,
    context: Context,
}

struct Edge {
    /// None if the event cannot be part of a model.
    to: Option<Place>,
    surprises: usize,
}

#[derive(Default)]
struct Tally {
    tries: usize,
    changes: usize,
    /// The kinds that it made available without changing anything.
    opens: BTreeSet<usize>,
    /// Those that it showed, but disabled.
    teases: BTreeSet<usize>,
}

pub struct Plan {
    pub resets: bool,
    /// Each action, with the place that it is meant for.
    pub steps: VecDeque<(Place, String)>,
}

/// A place that the search has reached.
struct Reach<'a> {
    place: Place,
    context: Context,
    cost: usize,
    /// The events since the last reset.
    length: usize,
    from: Option<(usize, &'a str)>,
}

impl Experience {
    pub fn of(recorded: &RecordedRuns) -> Self {
        let mut experience = Self::default();
        for (run, route) in recorded.routes.iter().enumerate() {
            experience.reset();
            (0..route.moves.len()).for_each(|at| experience.note(recorded, run, at));
        }
        experience
    }

    pub fn reset(&mut self) {
        self.context = Context::default();
    }

    pub fn note(&mut self, recorded: &RecordedRuns, run: usize, at: usize) {
        let route = &recorded.routes[run];
        let (from, to, each) = (route.places[at], route.places[at + 1], &route.moves[at]);
        let edges = self.edges.entry(from).or_default();
        let end = (!recorded.screens[to.screen].is_broken).then_some(to);
        let edge = edges.entry(each.action.clone()).or_insert(Edge { to: end, surprises: 0 });
        edge.surprises += usize::from(std::mem::replace(&mut edge.to, end) != end);
        let depth = *self.depths.entry(from).or_insert(at) + 1;
        self.depths.entry(to).and_modify(|it| *it = depth.min(*it)).or_insert(depth);

        let tally = self.count(recorded, from, each.kind);
        if end.is_some() && from.is_changed_in(to) {
            tally.changes += 1;
            self.context = [self.context[1], Some(each.kind)];
        } else if to.behind.is_some() {
            let kinds =
                |place: Place| recorded.screens[place.screen].offers.iter().map(|it| it.kind);
            let opened =
                Vec::from_iter(kinds(to).filter(|kind| !kinds(from).any(|it| it == *kind)));
            tally.opens.extend(&opened);
            let [before, after] = [from, to].map(|place| &recorded.screens[place.screen].locked);
            tally.teases.extend(after.iter().filter(|kind| !before.contains(kind)));
            let shape = recorded.screens[from.screen].shape;
            self.openings.entry((shape, each.kind)).or_default().extend(opened);
        }
    }

    fn count(&mut self, recorded: &RecordedRuns, place: Place, kind: usize) -> &mut Tally {
        self.pairs.insert((self.context[1], kind));
        self.triples.insert((self.context, kind));
        *self.shapes.entry((recorded.screens[place.screen].shape, kind)).or_default() += 1;
        let tally = self.kinds.entry(kind).or_default();
        tally.tries += 1;
        tally
    }

    /// The best event for its distance. `here` is the place of a run that can go on, and its length.
    pub fn plan(&self, recorded: &RecordedRuns, here: Option<(Place, usize)>) -> Option<Plan> {
        let root =
            |place, context, cost, length| Reach { place, context, cost, length, from: None };
        let onward = here.and_then(|(place, length)| {
            self.search(recorded, root(place, self.context, 0, length), false)
        });
        let start = root(recorded.routes[0].places[0], Context::default(), RESET, 0);
        let anew = self.search(recorded, start, true);
        let best = [anew, onward].into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, plan)| plan)
    }

    fn search<'a>(
        &self,
        recorded: &'a RecordedRuns,
        root: Reach<'a>,
        resets: bool,
    ) -> Option<(f64, Plan)> {
        let mut seen = HashSet::from([root.place]);
        let mut reached = vec![root];
        let mut best: Option<(f64, usize, &str)> = None;
        for index in 0.. {
            let Some(&Reach { place, context, cost, length, .. }) = reached.get(index) else {
                break;
            };
            if length >= MAX_RUN || index >= HORIZON && best.is_some() {
                break;
            }
            let depth = self.depths.get(&place).map_or(0.0, |&depth| depth as f64);
            let effort = (cost + 1) as f64 * (1.0 + depth / HALVING_DEPTH);
            let (screen, edges) = (&recorded.screens[place.screen], self.edges.get(&place));
            for offer in screen.offers.iter().filter(|offer| !recorded.is_retired(offer.kind)) {
                let edge = edges.and_then(|edges| edges.get(&offer.action));
                let worth = match edge {
                    None => self.untried_worth(offer, screen.shape, context),
                    Some(Edge { to: None, .. }) => 0.0,
                    Some(Edge { to: Some(to), .. }) if place.is_changed_in(*to) => {
                        self.novelty(offer.kind, context) * offer.weight / 2.0
                    }
                    Some(_) => 0.0,
                };
                if worth / effort > best.map_or(0.0, |best| best.0) {
                    best = Some((worth / effort, index, &offer.action));
                }
                let next = edge.filter(|it| it.surprises < MAX_SURPRISES).and_then(|it| it.to);
                if let Some(next) = next.filter(|&next| seen.insert(next)) {
                    let changed = [context[1], Some(offer.kind)];
                    reached.push(Reach {
                        place: next,
                        context: if place.is_changed_in(next) { changed } else { context },
                        cost: cost + 1,
                        length: length + 1,
                        from: Some((index, &offer.action)),
                    });
                }
            }
        }
        let (score, index, action) = best?;
        let way = std::iter::successors(Some((index, action)), |(index, _)| reached[*index].from);
        let mut steps = VecDeque::new();
        way.for_each(|(index, action)| steps.push_front((reached[index].place, action.to_owned())));
        Some((score, Plan { resets, steps }))
    }

    /// Of an event that this place has not been given.
    fn untried_worth(&self, offer: &Offer, shape: usize, context: Context) -> f64 {
        let Some(tally) = self.kinds.get(&offer.kind) else { return NEW_EVENT };
        let doubt = self.promise(offer.kind).sqrt();
        let here = match self.shapes.get(&(shape, offer.kind)) {
            None if tally.teases.iter().any(|kind| !self.kinds.contains_key(kind)) => NEW_PAIR,
            None => NEW_SHAPE * doubt,
            Some(&tries) if tries < MAX_REPEATS => REPEAT * doubt / tries as f64,
            Some(_) => 0.0,
        };
        let opens = self.openings.get(&(shape, offer.kind)).unwrap_or(&tally.opens);
        let ahead = if here > 0.0 { self.ahead(opens, context, LOOKAHEAD) } else { 0.0 };
        (here + self.novelty(offer.kind, context).max(ahead)) * offer.weight
    }

    /// The most that the events behind a menu or a dialog are worth.
    fn ahead(&self, opens: &BTreeSet<usize>, context: Context, depth: usize) -> f64 {
        let worth = |&kind: &usize| {
            let tally = self.kinds.get(&kind).filter(|_| depth > 1);
            let further = tally.map_or(0.0, |it| self.ahead(&it.opens, context, depth - 1));
            self.novelty(kind, context).max(further)
        };
        opens.iter().map(worth).fold(0.0, f64::max) * THROUGH_OPENER
    }

    fn novelty(&self, kind: usize, context: Context) -> f64 {
        match self.kinds.get(&kind) {
            None => NEW_PAIR,
            Some(Tally { changes: 0, .. }) => 0.0,
            _ if !self.pairs.contains(&(context[1], kind)) => NEW_PAIR * self.promise(kind),
            _ if !self.triples.contains(&(context, kind)) => NEW_TRIPLE * self.promise(kind),
            _ => 0.0,
        }
    }

    /// About how often this kind of event is a change.
    fn promise(&self, kind: usize) -> f64 {
        self.kinds.get(&kind).map_or(1.0, |it| (it.changes + 1) as f64 / (it.tries + 1) as f64)
    }
}
