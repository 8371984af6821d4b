//! What a model asks of an object, as a built-in driver is told in its greeting.

use indexmap::IndexSet;
use serde::Serialize;
use sneakpath_engine::Oracle;
use sneakpath_model::Model;

use super::shape::Shape;

/// The inputs and observers of a model, without its behaviour.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Interface {
    pub inputs: Vec<InputSignature>,
    pub observers: Vec<(String, Shape)>,
    /// The names of the states, if they are observed.
    pub states: Option<Vec<String>>,
    pub has_time: bool,
    /// The names of the outputs and of the exceptions, for code that gives both as one type.
    #[serde(skip)]
    pub outputs: Vec<String>,
    #[serde(skip)]
    pub exceptions: Vec<String>,
}

/// What an input takes and returns.
#[derive(Clone, Debug, Serialize)]
pub struct InputSignature {
    pub name: String,
    pub parameters: Vec<Shape>,
    pub parameter_names: Vec<String>,
    pub returns: Option<Shape>,
}

impl Interface {
    /// With the model's default oracle.
    pub fn of(model: &Model) -> Self {
        Self::for_oracle(model, None)
    }

    /// The oracle decides whether states are observed.
    pub fn for_oracle(model: &Model, oracle: Option<Oracle>) -> Self {
        let inputs = model.inputs.iter().map(|input| InputSignature {
            name: input.name.clone(),
            parameters: input.parameters.iter().map(|each| Shape::of(&each.ty)).collect(),
            parameter_names: input.parameters.iter().map(|each| each.name.clone()).collect(),
            returns: input.returns.as_ref().map(Shape::of),
        });
        let observers = model.observers.iter().map(|each| (each.name.clone(), Shape::of(&each.ty)));
        let states = model.states.iter().filter(|state| !state.is_history());
        let states: IndexSet<_> = states.map(|state| state.shown_name().to_owned()).collect();
        Self {
            inputs: inputs.collect(),
            observers: observers.collect(),
            states: Oracle::asks_for_state(oracle, model).then(|| states.into_iter().collect()),
            has_time: model.wait.is_some(),
            outputs: model.outputs.iter().map(|output| output.name.clone()).collect(),
            exceptions: model.exceptions.clone(),
        }
    }
}
