//! What each test does and expects, in no language.

use sneakpath_connect::Shape;
use sneakpath_engine::{Observing, Simulation, Test};
use sneakpath_model::{Call, Model, Seen, Sight, StateId, Stimulus, Type, Value, real_of};

use super::datum::Datum;
use super::pattern::{self, have_parts};
use crate::{EmitError, Result};

/// How many inputs name a test that has no name.
const INPUTS_IN_TITLE: usize = 4;

/// A suite, with all that the model predicts of it.
pub struct Script {
    /// The model's name.
    pub model: String,
    /// The states that are active before the first step.
    pub start: Vec<ActiveState>,
    pub tests: Vec<ScriptTest>,
    pub observes_state: bool,
    /// What the model predicts and the script does not hold.
    pub gaps: Vec<String>,
    /// The same for the outputs [beside](ScriptStep::beside) results, which few tests can see.
    pub unheard: Vec<String>,
    /// Whether its patterns may have optional values, records and maps.
    pub outputs_have_parts: bool,
}

/// A test that has at least one step.
pub struct ScriptTest {
    pub title: String,
    pub steps: Vec<ScriptStep>,
}

/// A call, and what must hold after it.
pub struct ScriptStep {
    pub call: Call,
    pub outcome: Expectation,
    /// The outputs of a step that also returns or throws, if the model has any outputs.
    pub beside: Option<Expectation>,
    /// The predicted arguments of its outputs.
    pub emitted: Vec<Datum>,
    pub observed: Vec<(String, Expected)>,
    /// The states that are active afterwards, the outer first.
    pub states: Vec<ActiveState>,
    /// Whether observers and the state are read after it.
    pub is_observed: bool,
}

/// A state that the model is in, by the name that an implementation would show.
pub struct ActiveState {
    pub id: StateId,
    pub name: String,
    pub is_atomic: bool,
}

/// What a call itself must give.
pub enum Expectation {
    /// Anything but an exception.
    Unpredicted,
    Outputs(Vec<String>),
    /// Outputs with arguments, as patterns that the templates' helpers read.
    Patterns(Vec<String>),
    Returns(Expected),
    Throws(String),
}

/// A value that the model predicts.
pub struct Expected {
    pub value: Value,
    pub shape: Shape,
    /// How far a real may be off.
    pub tolerance: f64,
    /// The same as a whole.
    pub datum: Datum,
}

impl Expected {
    /// The items of a collection, or a scalar alone.
    pub fn items(&self) -> &[Value] {
        match &self.value {
            Value::List(items) => items,
            scalar => std::slice::from_ref(scalar),
        }
    }

    /// Whether it is more than a scalar or a collection of scalars, or may be given as a duration.
    pub fn has_parts(&self) -> bool {
        !self.shape.is_flat() || self.shape.has(|part| part.is_timer)
    }

    pub(super) fn of(seen: Seen<'_>) -> Option<Self> {
        let (value, shape, mut tolerances) = (seen.value(), Shape::of(seen.ty), Vec::new());
        seen.ty.scalars(seen.items?, &mut |ty, slot| {
            if let Type::Real(real) = ty {
                tolerances.push(real.tolerance_at(real_of(slot)));
            }
        });
        let tolerance = tolerances.first().copied().unwrap_or(0.0);
        let datum = Datum::of(&value, &shape, &mut tolerances.into_iter());
        Some(Self { value, shape, tolerance, datum })
    }
}

impl Script {
    /// Runs each test on the model from `start`.
    pub fn of(start: &Simulation<'_>, tests: &[Test]) -> Result<Self> {
        let model = start.model();
        let mut script = Self {
            model: model.name.clone(),
            start: active_states(start),
            tests: Vec::new(),
            observes_state: model.observes_state(),
            gaps: Vec::new(),
            unheard: Vec::new(),
            outputs_have_parts: have_parts(model),
        };
        for test in tests.iter().filter(|test| !test.steps.is_empty()) {
            let mut simulation = start.clone();
            let steps = test.steps.iter().map(|stimulus| script.step(&mut simulation, stimulus));
            let mut steps = steps.collect::<Result<Vec<_>>>()?;
            // An observer may be the first to show a handle.
            let shows_handles = model.observers.iter().any(|it| it.ty.holds(Type::is_handle));
            if test.observing == Observing::AtEnd && !shows_handles {
                steps.iter_mut().rev().skip(1).for_each(|step| step.is_observed = false);
            }
            let title = test.name.clone().filter(|name| !name.trim().is_empty());
            let title = title.unwrap_or_else(|| describe(&steps));
            script.tests.push(ScriptTest { title, steps });
        }
        Ok(script)
    }

    /// Those of all its tests.
    pub fn count_steps(&self) -> usize {
        self.tests.iter().map(|test| test.steps.len()).sum()
    }

    /// Whether a test waits, or reads a timer.
    pub fn depends_on_time(&self) -> bool {
        self.tests.iter().flat_map(|test| &test.steps).any(|step| {
            let mut values = step.observed.iter().map(|(_, it)| it).chain(step.result());
            matches!(step.call, Call::Wait { .. })
                || values.any(|it| it.shape.has(|it| it.is_timer))
        })
    }

    fn step(&mut self, simulation: &mut Simulation<'_>, stimulus: &Stimulus) -> Result<ScriptStep> {
        if let Err(refusal) = simulation.step(stimulus) {
            return Err(EmitError::RefusedStep(simulation.explain(stimulus, &refusal)));
        }
        let model = simulation.model();
        let call = model.call(stimulus);
        let (mut outputs, mut observed, mut outcome) = (Vec::new(), Vec::new(), None);
        for sighting in simulation.sightings() {
            let expected = || Expected::of(sighting.values[0]);
            match sighting.sight {
                Sight::Output(id) => outputs.push((model[id].name.trim(), sighting.values)),
                Sight::Thrown(id) => outcome = Some(Expectation::Throws(model[id].as_str().into())),
                Sight::Returned(_) => outcome = expected().map(Expectation::Returns),
                Sight::Observer(id) => {
                    observed.extend(expected().map(|value| (model[id].name.clone(), value)));
                }
                Sight::States(_) => {}
            }
        }
        outputs.retain(|(name, _)| !name.is_empty());
        let values =
            outputs.iter().flat_map(|(_, values)| values).filter_map(|it| Expected::of(*it));
        let emitted = values.map(|it| it.datum).collect();
        let mut beside = (!model.outputs.is_empty()).then(|| {
            if outputs.iter().all(|(_, values)| values.is_empty()) {
                return Expectation::Outputs(outputs.iter().map(|it| it.0.to_owned()).collect());
            }
            Expectation::Patterns(Vec::from_iter(outputs.iter().map(|(name, values)| {
                if self.outputs_have_parts {
                    return pattern::of_parts(name, values);
                }
                let (pattern, gap) = pattern::of_words(name, values);
                gap.into_iter().for_each(|gap| note(&mut self.gaps, gap));
                pattern
            })))
        });
        if outcome.is_none() && !has_result(model, &call) {
            outcome = beside.take();
        } else if let Some((name, _)) = outputs.first() {
            let gap = format!("the output `{name}` of a step that also returns or throws");
            note(&mut self.unheard, gap);
        }
        let outcome = outcome.unwrap_or(Expectation::Unpredicted);
        Ok(ScriptStep {
            call,
            outcome,
            beside,
            emitted,
            observed,
            states: active_states(simulation),
            is_observed: true,
        })
    }
}

fn note(gaps: &mut Vec<String>, gap: String) {
    if !gaps.contains(&gap) {
        gaps.push(gap);
    }
}

impl ScriptStep {
    /// What the call must return.
    pub fn result(&self) -> Option<&Expected> {
        if let Expectation::Returns(expected) = &self.outcome { Some(expected) } else { None }
    }

    /// `Playing, Loud`
    pub fn state(&self) -> String {
        let atomic = self.states.iter().filter(|state| state.is_atomic);
        Vec::from_iter(atomic.map(|state| state.name.as_str())).join(", ")
    }
}

fn active_states(simulation: &Simulation<'_>) -> Vec<ActiveState> {
    let model = simulation.model();
    let states = model.active_states(simulation.config()).into_iter().map(|id| ActiveState {
        id,
        name: model[id].shown_name().to_owned(),
        is_atomic: model[id].is_atomic(),
    });
    states.collect()
}

fn has_result(model: &Model, call: &Call) -> bool {
    let Call::Input { name, .. } = call else { return false };
    model.input_named(name).is_ok_and(|input| model[input].returns.is_some())
}

/// `card, pin, cancel and 9 more to Menu`
fn describe(steps: &[ScriptStep]) -> String {
    let names = steps.iter().map(|step| match &step.call {
        Call::Input { name, .. } => name.as_str(),
        Call::Wait { .. } => "wait",
    });
    let shown = Vec::from_iter(names.take(INPUTS_IN_TITLE)).join(", ");
    let end = steps.last().map(ScriptStep::state).unwrap_or_default();
    match steps.len().saturating_sub(INPUTS_IN_TITLE) {
        0 => format!("{shown} to {end}"),
        more => format!("{shown} and {more} more to {end}"),
    }
}
