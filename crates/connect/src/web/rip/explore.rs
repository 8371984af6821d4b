//! Drives the application: explores it, and runs again what may differ between clean runs.

use indexmap::IndexMap;
use sneakpath_engine::{ImplementationError, Progress};

use super::application::{Application, Refusal, World};
use super::events::Deed;
use super::masks::without;
use super::plan::{Experience, MAX_RUN};
use super::recorded_runs::{RecordedRuns, Run};
use super::{RipError, recorded_runs};
use crate::web::Gui;

/// How often Enter may do nothing, or an event be refused, before its kind is given up.
const PATIENCE: usize = 2;

pub struct Explorer<'a> {
    application: &'a mut dyn Application,
    pub recorded: RecordedRuns,
    /// All that were performed, for any purpose.
    pub events: usize,
    pub resets: usize,
    /// Actions that no model can have, with the reasons.
    pub refused: IndexMap<String, String>,
    /// For kinds of event that have never been of use, how often they were tried.
    futile: IndexMap<usize, Option<usize>>,
    has_hung: bool,
}

impl<'a> Explorer<'a> {
    pub fn new(application: &'a mut dyn Application, recorded: RecordedRuns) -> Self {
        let (refused, futile) = (IndexMap::new(), IndexMap::new());
        Self { application, recorded, events: 0, resets: 0, refused, futile, has_hung: false }
    }

    /// Whether something was left to try when the budget ended.
    pub fn explore(&mut self, budget: usize, progress: &dyn Progress) -> Result<bool, RipError> {
        progress.begin("exploring", Some(budget as u64));
        self.begin_run()?;
        self.confirm_last()?;
        let mut experience = Experience::of(&self.recorded);
        let (mut spent, mut here) = (0, None);
        loop {
            let plan = experience.plan(&self.recorded, here);
            let ends = plan.is_none() || spent >= budget;
            if ends || plan.as_ref().is_some_and(|plan| plan.resets) {
                if self.confirm_last()? {
                    (experience, here) = (Experience::of(&self.recorded), None);
                    continue;
                }
                if ends {
                    return Ok(plan.is_some());
                }
                self.begin_run()?;
                experience.reset();
            }
            let (run, before) = (self.recorded.runs.len() - 1, spent);
            for (place, action) in plan.into_iter().flat_map(|plan| plan.steps) {
                let at = self.recorded.runs[run].deeds.len();
                let is_on_course = self.recorded.routes[run].places.get(at) == Some(&place);
                let deed = self.deed(self.recorded.runs[run].last(), &action);
                let Some(deed) = deed.filter(|_| is_on_course && spent < budget) else { break };
                self.step(run, deed)?;
                experience.note(&self.recorded, run, at);
                spent += 1;
                progress.advance(1);
            }
            let route = &self.recorded.routes[run];
            let length = route.moves.len();
            here = (spent > before && length < MAX_RUN).then(|| (route.places[length], length));
            // A plan that could not even start counts too, so that the search always ends.
            spent = spent.max(before + 1);
        }
    }

    fn begin_run(&mut self) -> Result<(), ImplementationError> {
        let run = self.start(World::Seeded)?;
        self.keep(run);
        Ok(())
    }

    pub fn start(&mut self, world: World) -> Result<Run, ImplementationError> {
        self.resets += 1;
        Ok(Run { guis: vec![self.application.reset(world)?], deeds: Vec::new() })
    }

    pub fn keep(&mut self, run: Run) {
        self.recorded.runs.push(run);
        self.recorded.trace(self.recorded.runs.len() - 1);
    }

    /// Only what the repertoire offers is ever performed, and it offers nothing that is avoided.
    pub fn deed(&self, gui: &Gui, action: &str) -> Option<Deed> {
        let events = self.recorded.repertoire.events(gui, &self.recorded.masks);
        events.into_iter().find(|event| event.action == action).map(|event| event.deed)
    }

    pub fn perform(&mut self, gui: &Gui, deed: &Deed) -> Result<Gui, ImplementationError> {
        let action = self.recorded.repertoire.event(gui, deed.clone(), &self.recorded.masks).action;
        self.events += 1;
        let result = self.application.perform(&action)?;
        self.has_hung = matches!(result, Err(Refusal { is_hang: true, .. }));
        Ok(result.unwrap_or_else(|refusal| {
            self.refused.entry(action).or_insert(refusal.reason);
            recorded_runs::broken()
        }))
    }

    fn step(&mut self, run: usize, deed: Deed) -> Result<(), ImplementationError> {
        let before = self.recorded.runs[run].last().clone();
        let after = self.perform(&before, &deed)?;
        let is_only_typed = || {
            let new = without(&after.lines, &before.lines);
            let is_field =
                |line: &&String| recorded_runs::role(line) == before.widgets[deed.widget].role;
            after.lines.len() == before.lines.len() && new.len() <= 1 && new.iter().all(is_field)
        };
        let is_futile = recorded_runs::is_broken(&after) || deed.presses_enter() && is_only_typed();
        self.recorded.runs[run].deeds.push(deed);
        self.recorded.runs[run].guis.push(after);
        self.recorded.trace(run);

        let Some(taken) = self.recorded.routes[run].moves.last() else { return Ok(()) };
        let tries = self.futile.entry(taken.kind).or_insert(Some(0));
        *tries = tries.filter(|_| is_futile).map(|tries| tries + 1);
        if self.has_hung || *tries >= Some(PATIENCE) {
            self.recorded.retired.insert(taken.kind);
        }
        Ok(())
    }

    /// Runs the last run again in another world, as far as it showed texts that may vary.
    /// Tells whether the routes have changed.
    fn confirm_last(&mut self) -> Result<bool, RipError> {
        let (run, masks) = (self.recorded.runs.len() - 1, &self.recorded.masks);
        let guis = &self.recorded.runs[run].guis[..self.recorded.routes[run].places.len()];
        let is_unsure = |gui: &Gui| gui.lines.iter().any(|line| masks.is_unsure(line));
        let Some(events) = guis.iter().rposition(is_unsure) else { return Ok(false) };
        self.confirm(run, events)
    }

    /// Tells whether the routes have changed.
    pub fn confirm(&mut self, run: usize, events: usize) -> Result<bool, RipError> {
        let version = self.recorded.version();
        let mut gui = self.start(World::Shifted)?.last().clone();
        for at in 0..=events {
            if !self.compare(run, at, &gui)? || at == events {
                break;
            }
            let deed = self.recorded.runs[run].deeds[at].clone();
            if !self.recorded.repertoire.allows(&gui, &deed) {
                self.recorded.drop_event(run, at);
                break;
            }
            gui = self.perform(&gui, &deed)?;
        }
        let has_changed = self.recorded.version() != version;
        if has_changed {
            self.recorded.retrace();
        }
        Ok(has_changed)
    }

    /// Holds a run against what another showed after the same events. False if no mask helps.
    pub fn compare(&mut self, run: usize, events: usize, other: &Gui) -> Result<bool, RipError> {
        let own = &self.recorded.runs[run].guis[events].lines;
        if self.recorded.masks.learn(own, &other.lines).is_ok() {
            return Ok(true);
        }
        let differing = [without(own, &other.lines), without(&other.lines, own)].concat();
        let Some(last) = events.checked_sub(1) else {
            return Err(RipError::UnsteadyStart(differing.into_iter().take(1).cloned().collect()));
        };
        // A message that goes away in time is the fault of the event that brought it.
        let guis = &self.recorded.runs[run].guis[..=events];
        let brings =
            |line, pair: &[Gui]| !pair[0].lines.contains(line) && pair[1].lines.contains(line);
        let origin = match differing[..] {
            [line] if recorded_runs::role(line) == "text" && !line.contains("\" item ") => {
                guis.windows(2).rposition(|pair| brings(line, pair))
            }
            _ => None,
        };
        self.recorded.drop_event(run, origin.unwrap_or(last));
        Ok(false)
    }
}
