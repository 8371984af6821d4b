//! A reply that fits no outcome, and what the model allowed in its place.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use sneakpath_model::{LeftOut, Stimulus};

use crate::Observing;
use crate::execute::experiments::FailingTrace;
use crate::execute::implementation::Reply;
use crate::execute::oracle::Symptom;
use crate::execute::simulation::Simulation;
use crate::execute::verdicts::Failure;

/// So many of the allowed replies are kept.
const MAX_ALLOWED: usize = 256;

/// What a [`Failure`] needs besides, where its steps alone do not tell what the model does.
#[derive(Clone, Debug, Default)]
pub struct Alternatives {
    /// The replies that would have passed in the last step, and are nearest to the one that came.
    pub allowed: Vec<Reply>,
    /// Whether they are of only a few numbers of a wide range.
    pub is_sample: bool,
    /// For each step, a configuration that fitted, in words, and what the model showed.
    pub stages: Vec<(String, Reply)>,
}

pub(super) struct Mismatch {
    pub trace: FailingTrace,
    /// Whether a timer was running at some time in the test.
    pub is_timed: bool,
    pub screenshot: Option<Vec<u8>>,
    alternatives: Alternatives,
}

/// How far the judge got before it found this.
fn nearness(symptom: &Symptom) -> u8 {
    match symptom {
        Symptom::Error(_) | Symptom::NoError => 0,
        Symptom::Outputs(_) => 1,
        Symptom::Value(_) => 2,
        Symptom::Observer(..) => 3,
        Symptom::State(_) | Symptom::FailedCheck(_) | Symptom::Lines { .. } => 4,
        Symptom::Breach(_) => 5,
        Symptom::Crash(_) | Symptom::Hang(_) => 6,
    }
}

fn stage(simulation: &Simulation<'_>) -> (String, Reply) {
    (simulation.model().show_configuration(simulation.config()), simulation.reply())
}

impl Mismatch {
    /// `trail` has a candidate from before each step, and `misfits` at least one outcome of the last.
    pub fn new(
        steps: &[Stimulus],
        observing: Observing,
        trail: &[Simulation<'_>],
        misfits: &[(Simulation<'_>, Symptom)],
    ) -> Self {
        // A transition says more of what was due than its absence does.
        let rank = |(it, symptom): &&(Simulation<'_>, Symptom)| {
            (Reverse(nearness(symptom)), it.fired().next().is_none())
        };
        let (nearest, symptom) = misfits.iter().min_by_key(rank).expect("a step has an outcome");
        let alike = misfits.iter().filter(|(_, other)| other == symptom).take(MAX_ALLOWED);
        let stages = trail.iter().chain([nearest]);
        let trace = match steps {
            [] => FailingTrace::at_start(symptom.clone()),
            _ => FailingTrace::new(steps, observing, nearest, symptom.clone()),
        };
        Self {
            trace,
            is_timed: stages.clone().any(|it| it.model().window(it.config()).is_some()),
            screenshot: None,
            alternatives: Alternatives {
                is_sample: alike
                    .clone()
                    .any(|(it, _)| it.effects().choices.left_out != LeftOut::Nothing),
                allowed: alike.map(|(it, _)| it.reply()).collect(),
                stages: stages.skip(1).map(stage).collect(),
            },
        }
    }

    /// For a crash or a hang after the steps, with a candidate from after each if those are known.
    pub fn at_end(trace: FailingTrace, stages: &[&Simulation<'_>]) -> Self {
        let mut stages = Vec::from_iter(stages.iter().map(|it| stage(it)));
        stages.resize(trace.steps.len(), Default::default());
        let alternatives = Alternatives { stages, ..Alternatives::default() };
        Self { trace, is_timed: false, screenshot: None, alternatives }
    }
}

impl From<Mismatch> for Failure {
    fn from(Mismatch { trace, screenshot, alternatives, .. }: Mismatch) -> Self {
        Self {
            expected: alternatives.allowed.first().cloned().unwrap_or_default(),
            cause: trace.culprit,
            cause_after: trace.steps.len(),
            shrunk_from: trace.steps.len(),
            steps: trace.steps,
            asides: Vec::new(),
            observing: trace.observing,
            symptom: trace.symptom,
            exchange: trace.exchange,
            flaky: false,
            tests: BTreeSet::new(),
            screenshot,
            alternatives: Some(alternatives),
        }
    }
}
