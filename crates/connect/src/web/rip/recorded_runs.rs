//! The runs as they were recorded, and what they come to once varying texts are masked.

use std::collections::{BTreeSet, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::events::{Deed, Event, Repertoire};
use super::masks::Masks;
use crate::web::Gui;
use crate::web::pattern::{Pattern, unpaired};

/// Stands for the GUI state after an event that no model can have. No page has such a line.
const BROKEN: &str = "!";

/// From a reset. There is one more GUI state than deeds.
pub struct Run {
    pub guis: Vec<Gui>,
    pub deeds: Vec<Deed>,
}

/// A run, masked, and cut before any event that was dropped.
#[derive(Default)]
pub struct Route {
    pub places: Vec<Place>,
    pub moves: Vec<Offer>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub screen: usize,
    /// With a menu or a dialog open, the last screen without one. A dialog may hide it.
    pub behind: Option<usize>,
}

/// A distinct GUI state.
pub struct Screen {
    pub lines: Vec<String>,
    pub offers: Vec<Offer>,
    /// The kinds of event that its disabled widgets would offer.
    pub locked: Vec<usize>,
    /// Shared by screens that differ only in numbers, sample texts and repeated lines.
    pub shape: usize,
    /// Its open menus and dialogs, and its location.
    pub view: String,
    pub is_broken: bool,
}

pub struct Offer {
    pub action: String,
    pub kind: usize,
    pub weight: f64,
}

/// All that has been seen of the application.
pub struct RecordedRuns {
    pub repertoire: Repertoire,
    pub masks: Masks,
    pub runs: Vec<Run>,
    pub routes: Vec<Route>,
    pub screens: Vec<Screen>,
    /// Kinds of event whose result differs between clean runs, each with an action of that kind.
    pub dropped: IndexMap<usize, String>,
    /// Kinds of event that are not tried again.
    pub retired: HashSet<usize>,
    sorted_lines: IndexSet<Vec<String>>,
    shapes: IndexSet<BTreeSet<String>>,
    kinds: IndexSet<String>,
}

pub fn broken() -> Gui {
    Gui { lines: vec![BROKEN.to_owned()], widgets: Vec::new() }
}

pub fn is_broken(gui: &Gui) -> bool {
    gui.lines == [BROKEN]
}

pub fn role(line: &str) -> &str {
    line.split(' ').next().unwrap_or_default()
}

pub fn is_overlay(line: &str) -> bool {
    matches!(role(line), "dialog" | "alertdialog" | "menu")
}

impl Place {
    pub fn is_changed_in(self, next: Self) -> bool {
        next.behind.is_none() && next.screen != self.behind.unwrap_or(self.screen)
    }
}

impl Run {
    pub fn last(&self) -> &Gui {
        &self.guis[self.deeds.len()]
    }
}

impl RecordedRuns {
    pub fn new(repertoire: Repertoire) -> Self {
        Self {
            repertoire,
            masks: Masks::default(),
            runs: Vec::new(),
            routes: Vec::new(),
            screens: Vec::new(),
            dropped: IndexMap::new(),
            retired: HashSet::new(),
            sorted_lines: IndexSet::new(),
            shapes: IndexSet::new(),
            kinds: IndexSet::new(),
        }
    }

    pub fn is_retired(&self, kind: usize) -> bool {
        self.retired.contains(&kind) || self.dropped.contains_key(&kind)
    }

    /// Changes whenever the routes must be traced anew.
    pub fn version(&self) -> usize {
        self.masks.version() + self.dropped.len()
    }

    pub fn retrace(&mut self) {
        self.screens.clear();
        self.sorted_lines.clear();
        self.routes.clear();
        (0..self.runs.len()).for_each(|run| self.trace(run));
    }

    /// Brings a run's route up to date.
    pub fn trace(&mut self, run: usize) {
        if run == self.routes.len() {
            let screen = self.screen(run, 0);
            self.routes
                .push(Route { places: vec![Place { screen, behind: None }], moves: Vec::new() });
        }
        for at in self.routes[run].moves.len()..self.runs[run].deeds.len() {
            let offer = self.offer_taken(run, at);
            if self.dropped.contains_key(&offer.kind) {
                return;
            }
            let (screen, route) = (self.screen(run, at + 1), &mut self.routes[run]);
            let (from, start) = (route.places[at], &self.screens[route.places[0].screen]);
            let mut lines = self.screens[screen].lines.iter();
            let is_covered = lines.any(|line| is_overlay(line) && !start.lines.contains(line));
            let behind = is_covered.then(|| from.behind.unwrap_or(from.screen));
            route.places.push(Place { screen, behind });
            route.moves.push(offer);
        }
    }

    pub fn drop_event(&mut self, run: usize, at: usize) {
        let Offer { action, kind, .. } = self.offer_taken(run, at);
        self.dropped.entry(kind).or_insert(action);
    }

    /// Whether a page is in this GUI state, as `test` would judge it.
    pub fn is_at(&self, gui: &Gui, screen: usize) -> bool {
        let (mut lines, expected) = (self.masked(gui), &self.sorted_lines[screen]);
        lines.sort();
        // A `*` also takes a text that no mask knows yet.
        *expected == lines || {
            let patterns: Vec<Pattern> = expected.iter().filter_map(|it| it.parse().ok()).collect();
            let (missing, extra) = unpaired(&Vec::from_iter(&patterns), &gui.lines);
            patterns.len() == expected.len() && missing.is_empty() && extra.is_empty()
        }
    }

    fn masked(&self, gui: &Gui) -> Vec<String> {
        gui.lines.iter().map(|line| self.masks.apply(line)).collect()
    }

    fn offer_taken(&mut self, run: usize, at: usize) -> Offer {
        let Run { guis, deeds } = &self.runs[run];
        self.offer(self.repertoire.event(&guis[at], deeds[at].clone(), &self.masks))
    }

    fn offer(&mut self, Event { action, kind, weight, .. }: Event) -> Offer {
        Offer { action, kind: self.kinds.insert_full(kind).0, weight }
    }

    fn screen(&mut self, run: usize, at: usize) -> usize {
        let gui = &self.runs[run].guis[at];
        let (lines, is_broken) = (self.masked(gui), is_broken(gui));
        let mut sorted = lines.clone();
        sorted.sort();
        let (id, is_new) = self.sorted_lines.insert_full(sorted);
        if is_new {
            let events = self.repertoire.events(gui, &self.masks);
            let mut unlocked = gui.clone();
            unlocked.widgets.iter_mut().for_each(|widget| widget.is_enabled = !widget.is_enabled);
            let locked = self.repertoire.events(&unlocked, &self.masks);
            let locked = locked.into_iter().map(|event| self.offer(event).kind).collect();
            let offers = events.into_iter().map(|event| self.offer(event)).collect();
            let shape = lines.iter().map(|line| self.repertoire.generalised(line)).collect();
            let view = lines.iter().filter(|line| is_overlay(line) || role(line) == "location");
            let view = view.map(|line| self.repertoire.generalised(line)).collect();
            let shape = self.shapes.insert_full(shape).0;
            self.screens.push(Screen { lines, offers, locked, shape, view, is_broken });
        }
        id
    }
}
