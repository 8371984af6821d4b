//! A failure in words.

use indexmap::IndexSet;
use sneakpath_engine::{Culprit, Failure, Observing, Reply, Simulation, Symptom};
use sneakpath_model::{Machine, Model, Otherwise, Value, counted};

use super::typed::{same_type, with_type};
use crate::messages::{listed, outputs_or_none, response};

/// Of steps that take more characters than this, only so many at either end are shown.
const LONGEST_STEPS: usize = 1000;
const END_STEPS: usize = 15;
/// Of the replies that a model allows, and of those on the way to a failure, so many are shown.
const REPLIES_SHOWN: usize = 8;

/// Finds the words for the parts of a failure.
pub struct Account<'a> {
    pub model: &'a Model,
    pub failure: &'a Failure,
}

impl Account<'_> {
    /// What the model demands at the cause.
    pub fn headline(&self) -> String {
        let model = self.model;
        match self.failure.cause {
            Culprit::Start => {
                let names: Vec<_> =
                    model.initial.targets.iter().map(|&it| &model[it].name).collect();
                format!("the start must be {}", listed(&names))
            }
            Culprit::End => "a test must run to its end, clean-up included".to_owned(),
            Culprit::Transition(transition) => model.show_transition(transition),
            Culprit::Action(action) => model.show_owner(model[action].owner),
            Culprit::Unhandled(state, input) if Some(input) == model.wait => {
                format!("{} must stay as it is in this wait", model[state].name)
            }
            Culprit::Unhandled(state, input) => {
                let verb = if model.otherwise == Otherwise::Ignore { "ignore" } else { "refuse" };
                format!("{} must {verb} {}", model[state].name, model[input].name)
            }
        }
    }

    pub fn place(&self) -> String {
        let remark = match (self.failure.cause, self.model.otherwise) {
            (Culprit::Unhandled(_, input), _) if Some(input) == self.model.wait => {
                ", nothing is due"
            }
            (Culprit::Unhandled(..), Otherwise::Ignore) => ", ignored input",
            (Culprit::Unhandled(..), _) => ", unhandled input",
            _ => "",
        };
        format!("{}{remark}", self.model.place(self.failure.cause.span(self.model)))
    }

    /// The saved suite and the JSON have them all.
    pub fn steps(&self) -> String {
        let (model, steps) = (self.model, &self.failure.steps);
        let whole = model.show_steps(steps);
        if whole.len() <= LONGEST_STEPS || steps.len() <= 4 * END_STEPS {
            return whole;
        }
        let (first, last) = (&steps[..END_STEPS], &steps[steps.len() - END_STEPS..]);
        let between = counted(steps.len() - 2 * END_STEPS, "more step");
        format!("{}, ... {between} ..., {}", model.show_steps(first), model.show_steps(last))
    }

    pub fn history(&self) -> String {
        let Failure { steps, asides, shrunk_from, flaky, .. } = self.failure;
        if *flaky {
            "flaky: it does not fail every time".to_owned()
        } else if steps.is_empty() {
            "before any step".to_owned()
        } else if !asides.is_empty() {
            let others: Vec<_> = asides.iter().map(|(_, step)| step.clone()).collect();
            format!("only while a second instance takes {}", self.model.show_steps(&others))
        } else if self.failure.observing == Observing::AtEnd {
            "only if no observer is read on the way".to_owned()
        } else if *shrunk_from > steps.len() {
            format!("shrunk from {}", counted(*shrunk_from, "step"))
        } else {
            String::new()
        }
    }

    pub fn expected(&self) -> String {
        let expected = self.allowed();
        match self.new_handles().into_iter().find(|name| expected.contains(name)) {
            Some(name) => format!("{expected}, where {name} is new in this test"),
            None => expected,
        }
    }

    /// The names of the handles that the last step is the first to show.
    fn new_handles(&self) -> Vec<String> {
        let (model, machine) = (self.model, Machine::new(self.model));
        let (Ok(mut before), Some((last, earlier))) =
            (Simulation::start(&machine), self.failure.steps.split_last())
        else {
            return Vec::new();
        };
        let is_followed = earlier.iter().all(|step| before.step(step).is_ok());
        let mut after = before.clone();
        let is_followed = is_followed && after.step(last).is_ok();
        let names =
            model.handles.iter().filter(|_| is_followed && !model.leaves_choices()).flat_map(
                |handle| {
                    let [first, end] =
                        [&before, &after].map(|it| model.handles_shown(handle, it.config()));
                    (first..end).map(|number| handle.value(number).to_string())
                },
            );
        names.collect()
    }

    /// With `or` between them, if the model allows several replies.
    fn allowed(&self) -> String {
        let allowed = self.failure.alternatives.iter().flat_map(|it| &it.allowed);
        let allowed = [&self.failure.expected].into_iter().chain(allowed);
        let allowed: IndexSet<_> = allowed.map(|reply| self.part_of(reply)).collect();
        // A part that is the same for all of a sample does not hang on the number.
        let is_sample =
            allowed.len() > 1 && self.failure.alternatives.iter().any(|it| it.is_sample);
        let more = (is_sample || allowed.len() > REPLIES_SHOWN).then(|| "others".to_owned());
        Vec::from_iter(allowed.into_iter().take(REPLIES_SHOWN).chain(more)).join("  or  ")
    }

    /// Where the model leaves choices, the steps alone do not tell how the test got to its last one.
    pub fn earlier_replies(&self) -> Option<String> {
        let (_, earlier) = self.failure.alternatives.as_ref()?.stages.split_last()?;
        let replies = self.failure.steps.iter().zip(earlier).filter_map(|(step, (_, reply))| {
            let reply = Some(response(reply)).filter(|it| *it != outputs_or_none(&[]))?;
            Some(format!("{} / {reply}", self.model.call(step)))
        });
        let replies = Vec::from_iter(replies);
        let (left_out, shown) = replies.split_at(replies.len().saturating_sub(REPLIES_SHOWN));
        let dots = if left_out.is_empty() { "" } else { "...\n" };
        (!shown.is_empty()).then(|| format!("{dots}{}", shown.join("\n")))
    }

    /// The part of the model's reply that the symptom is about, or else the most telling part.
    fn part_of(&self, expected: &Reply) -> String {
        let model = self.model;
        let expected_state = || state(expected.state.as_deref().unwrap_or_default());
        match (&self.failure.symptom, &expected.error, &expected.value) {
            _ if self.failure.cause == Culprit::End => "no crash or hang".to_owned(),
            (Symptom::Outputs(_), ..) => outputs_or_none(&expected.outputs),
            (Symptom::State(_) | Symptom::FailedCheck(_) | Symptom::Lines { .. }, ..) => {
                expected_state()
            }
            (Symptom::Observer(observer, _), ..) => {
                let name = &model[*observer].name;
                match expected.observed.get(name) {
                    Some(value) => format!("{name} = {}", self.shown(value)),
                    None => format!("{name}: {}", model[*observer].ty),
                }
            }
            (Symptom::Breach(breach), ..) => {
                format!("{} ({})", breach.contract, model.place(breach.span))
            }
            (Symptom::Value(_), None, None) => "a result of the declared type".to_owned(),
            (_, Some(error), _) => format!("the exception {error}"),
            (_, _, Some(value)) => format!("the result {}", self.shown(value)),
            _ if !model.outputs.is_empty() => outputs_or_none(&expected.outputs),
            _ if model.observes_state() => expected_state(),
            _ => "no error".to_owned(),
        }
    }

    /// The expected value or the one that came, with its type if the two differ in that.
    fn shown(&self, value: &Value) -> String {
        let expected = &self.failure.expected;
        let (expected, got) = match &self.failure.symptom {
            Symptom::Value(Some(got)) => (expected.value.as_ref(), got),
            Symptom::Observer(id, got) => (expected.observed.get(&self.model[*id].name), got),
            _ => return value.to_string(),
        };
        if expected.is_some_and(|expected| same_type(expected, got)) {
            value.to_string()
        } else {
            with_type(value)
        }
    }

    pub fn got(&self) -> String {
        match &self.failure.symptom {
            Symptom::Outputs(outputs) => outputs_or_none(outputs),
            Symptom::Value(Some(value)) => format!("the result {}", self.shown(value)),
            Symptom::Value(None) => "no result".to_owned(),
            Symptom::Observer(observer, value) => {
                format!("{} = {}", self.model[*observer].name, self.shown(value))
            }
            Symptom::State(names) => state(names),
            Symptom::FailedCheck(why) => format!("a failed check: {why}"),
            Symptom::Lines { missing, unexpected } => format!(
                "a page with {} missing and {} extra",
                counted(missing.len(), "line"),
                unexpected.len()
            ),
            Symptom::Breach(breach) => {
                let values = breach.values.iter().map(|(name, value)| format!("{name} = {value}"));
                let values = values.collect::<Vec<_>>().join(", ");
                match &breach.error {
                    Some(error) => format!("{values}, with which it has no value: {error}"),
                    None => values,
                }
            }
            Symptom::NoError => "no exception".to_owned(),
            Symptom::Error(error) => format!("an error: {error}"),
            Symptom::Crash(how) => format!("a crash: {how}"),
            Symptom::Hang(how) => format!("a hang: {how}"),
        }
    }

    /// Where the failure shows only at a later step, the one that is to blame.
    pub fn suspect(&self) -> Option<String> {
        let Failure { steps, cause_after, .. } = self.failure;
        let step = match cause_after.checked_sub(1) {
            _ if *cause_after == steps.len() => return None,
            Some(index) => format!("step {cause_after}, {},", self.model.call(&steps[index])),
            None => "the reset".to_owned(),
        };
        Some(format!("{step} most likely left a wrong state or value"))
    }
}

fn state(names: &[String]) -> String {
    if names.is_empty() { "no state".to_owned() } else { format!("state {}", names.join(", ")) }
}
