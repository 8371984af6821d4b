//! A step as a suite file has it, held to the model.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use sneakpath_engine::Simulation;
use sneakpath_model::{Call, Stimulus, StimulusError, Type, Value};

use crate::messages::{outputs_or_none, response};

#[derive(Deserialize)]
#[serde(expecting = "a step: an object with `input`")]
pub struct WrittenStep {
    instance: Option<u8>,
    input: Option<String>,
    wait_ms: Option<Value>,
    args: Option<IndexMap<String, Value>>,
    outputs: Option<Value>,
    state: Option<Value>,
    #[serde(default, deserialize_with = "even_null")]
    value: Option<Value>,
    error: Option<String>,
    observed: Option<IndexMap<String, Value>>,
}

/// `null` is `none` there, and not the same as leaving the field out.
fn even_null<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

/// Why a written step is no step of the model.
#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error("`instance` must be 1 or 2")]
    Instance,
    #[error("a step has either `input` or `wait_ms`")]
    InputOrWait,
    #[error("`wait_ms` must be a whole number that is not negative")]
    Wait,
    #[error(transparent)]
    Input(#[from] StimulusError),
    #[error("there is no observer `{0}`")]
    Observer(String),
    /// The model does not take it there, for this reason.
    #[error("{0}")]
    Refused(String),
    #[error("the suite expects {suite}, but the model {model}")]
    Disagreement { suite: String, model: String },
}

impl WrittenStep {
    /// Takes it, if the model allows it and agrees with what it expects. Also gives whether it was
    /// for the second instance. Each instance is all the runs of the model that agree so far.
    pub fn take(
        mut self,
        instances: &mut [Vec<Simulation<'_>>; 2],
    ) -> Result<(bool, Stimulus), StepError> {
        let is_aside = match self.instance {
            None | Some(1) => false,
            Some(2) => true,
            Some(_) => return Err(StepError::Instance),
        };
        let runs = &mut instances[usize::from(is_aside)];
        let call = self.take_call()?;
        let stimulus = runs[0].model().stimulus(&call)?;
        let observed = self.observed.iter().flat_map(IndexMap::values);
        let expected = Vec::from_iter(self.outputs.iter().chain(&self.value).chain(observed));
        let taken = Simulation::step_all(runs, &stimulus, &expected);
        taken.map_err(|refusal| StepError::Refused(runs[0].explain(&stimulus, &refusal)))?;
        let mut disagreement = None;
        runs.retain(|run| {
            let compared = self.compare(run, &call, &stimulus);
            compared.map_err(|why| disagreement = disagreement.take().or(Some(why))).is_ok()
        });
        disagreement.filter(|_| runs.is_empty()).map_or(Ok(()), Err)?;
        Ok((is_aside, stimulus))
    }

    fn take_call(&mut self) -> Result<Call, StepError> {
        match (self.input.take(), &self.wait_ms) {
            (Some(name), None) => {
                Ok(Call::Input { name, args: self.args.take().unwrap_or_default() })
            }
            (None, Some(written)) => {
                let ms = Type::Int.read(written).and_then(|items| u64::try_from(items[0]).ok());
                Ok(Call::Wait { ms: ms.ok_or(StepError::Wait)? })
            }
            _ => Err(StepError::InputOrWait),
        }
    }

    fn compare(
        &self,
        after: &Simulation<'_>,
        call: &Call,
        stimulus: &Stimulus,
    ) -> Result<(), StepError> {
        let model = after.model();
        if let Some(written) = self.outputs.as_ref().map(texts).filter(|it| !after.gives(it)) {
            return Err(StepError::Disagreement {
                suite: format!("{} from `{call}`", outputs_or_none(&written)),
                model: format!("gives {}", outputs_or_none(&after.reply().outputs)),
            });
        }
        if let Some(written) = self.state.as_ref().map(texts).filter(|it| !after.is_in(it)) {
            return Err(StepError::Disagreement {
                suite: format!("state {} after `{call}`", written.join(", ")),
                model: format!("is in {}", after.state().join(", ")),
            });
        }
        let disagreement = |written: String| {
            Err(StepError::Disagreement {
                suite: format!("{written} from `{call}`"),
                model: format!("says: {}", response(&after.reply())),
            })
        };
        if let Some(error) =
            self.error.as_ref().filter(|error| !error.is_empty() && !after.throws(error))
        {
            return disagreement(format!("the exception {error}"));
        }
        // Where there can be no `none`, a null says that there is no result to compare.
        let may_be_none = model[stimulus.input].returns.as_ref().and_then(Type::optional).is_some()
            && self.error.as_ref().is_none_or(String::is_empty);
        if let Some(value) = self.value.as_ref().filter(|it| **it != Value::Null || may_be_none) {
            let has_result =
                model[stimulus.input].returns.is_some() && after.reply().error.is_none();
            if !has_result || !after.returns_as_written(value) {
                return disagreement(format!("the result {value}"));
            }
        }
        for (name, value) in self.observed.iter().flatten() {
            let Some(observer) = model.observer_ids().find(|&id| model[id].name == *name) else {
                return Err(StepError::Observer(name.clone()));
            };
            if !after.shows_as_written(observer, value) {
                return disagreement(format!("{name} = {value}"));
            }
        }
        Ok(())
    }
}

/// A list may be written as its only item, and a Mealy machine's symbol `0` as a number.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().map(Value::to_string).collect(),
        only => vec![only.to_string()],
    }
}
