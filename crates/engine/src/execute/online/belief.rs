//! The configurations that fit what a test has seen.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};
use sneakpath_model::{Choices, LeftOut, Mark, Stimulus};

use crate::execute::handles::{Bindings, MAX_READINGS};
use crate::execute::implementation::Reply;
use crate::execute::simulation::{Refusal, Simulation};

/// Whether a mark is one that tests aim at.
pub(super) fn is_goal(mark: &Mark) -> bool {
    matches!(mark, Mark::Fired(_) | Mark::Unhandled(..))
}

#[derive(Clone)]
pub(super) struct Candidate<'a> {
    pub simulation: Simulation<'a>,
    pub bindings: Rc<Bindings<'a>>,
    /// The last reply that was judged, as those bindings read it.
    pub previous: Option<Rc<Reply>>,
    /// The goals, not yet covered, that it has passed on every way here.
    passed: Vec<Mark>,
}

impl Candidate<'_> {
    /// One for each way to tell which handle in a reply is which, with the reply as it then reads.
    pub fn readings(self, reply: Option<&Rc<Reply>>) -> SmallVec<[(Self, Option<Rc<Reply>>); 1]> {
        let has_handles = !self.simulation.model().handles.is_empty();
        let Some(own) = reply.filter(|_| has_handles) else {
            return smallvec![(self, reply.cloned())];
        };
        let readings = self.bindings.readings(own, &self.simulation, MAX_READINGS).into_iter();
        let reading = |(bindings, reply)| {
            (Self { bindings: Rc::new(bindings), ..self.clone() }, Some(Rc::new(reply)))
        };
        readings.map(reading).collect()
    }
}

#[derive(Default)]
pub(super) struct Belief<'a>(pub Vec<Candidate<'a>>);

impl<'a> Belief<'a> {
    pub fn of(starts: Vec<Simulation<'a>>, bindings: &Rc<Bindings<'a>>) -> Self {
        let candidate = |simulation| Candidate {
            simulation,
            bindings: Rc::clone(bindings),
            previous: None,
            passed: Vec::new(),
        };
        Self(starts.into_iter().map(candidate).collect())
    }

    pub fn simulations(&self) -> impl Iterator<Item = &Simulation<'a>> {
        self.0.iter().map(|candidate| &candidate.simulation)
    }

    /// Whether it has only a sample of the outcomes, as the reply will tell a chosen number.
    pub fn awaits_reply(&self) -> bool {
        self.simulations().any(|it| it.effects().choices.left_out == LeftOut::UntilReply)
    }

    /// All that may follow, if every candidate allows the step. Its handles are those of `names`.
    pub fn after(
        &self,
        (stimulus, names): (&Stimulus, &Bindings<'_>),
        choices: &Choices,
        limit: usize,
    ) -> Result<Self, Refusal> {
        let mut next = Vec::new();
        for Candidate { simulation, bindings, previous, passed } in &self.0 {
            let stimulus = names.renamed(stimulus, bindings).ok_or(Refusal::Impossible)?;
            let outcomes = simulation.outcomes(&stimulus, choices, limit - next.len())?;
            next.extend(outcomes.into_iter().map(|simulation| Candidate {
                simulation,
                bindings: Rc::clone(bindings),
                previous: previous.clone(),
                passed: passed.clone(),
            }));
        }
        Ok(Self(next))
    }

    /// Once the candidates that do not fit are gone: merges those that say the same, and adds to
    /// `covered` what all have passed.
    pub fn settle(&mut self, covered: &mut FxHashSet<Mark>) {
        for Candidate { simulation, passed, .. } in &mut self.0 {
            for mark in simulation.effects().marks.iter().filter(|mark| is_goal(mark)) {
                if !covered.contains(mark) && !passed.contains(mark) {
                    passed.push(*mark);
                }
            }
        }
        if self.0.len() > 1 {
            self.merge();
        }
        let mut sure = self.0.first().map(|it| it.passed.clone()).unwrap_or_default();
        sure.retain(|mark| self.0.iter().all(|it| it.passed.contains(mark)));
        self.0.iter_mut().for_each(|it| it.passed.retain(|mark| !sure.contains(mark)));
        covered.extend(sure);
    }

    /// In descending order, a configuration follows all that include it.
    fn merge(&mut self) {
        let mut sorted = std::mem::take(&mut self.0);
        sorted.sort_by(|one, other| other.simulation.config().cmp(one.simulation.config()));
        for candidate in sorted {
            let (model, config) = (candidate.simulation.model(), candidate.simulation.config());
            let is_alike = |kept: &&mut Candidate<'_>| {
                model.untimed(kept.simulation.config()) == model.untimed(config)
            };
            let mut alike = self.0.iter_mut().rev().take_while(is_alike);
            let includes = |kept: &&mut Candidate<'_>| {
                model.includes(kept.simulation.config(), config)
                    && kept.bindings.agrees_with(&candidate.bindings)
            };
            match alike.find(includes) {
                Some(kept) => kept.passed.retain(|mark| candidate.passed.contains(mark)),
                None => self.0.push(candidate),
            }
        }
    }
}
