//! What a model asks of an object, as a built-in driver is told in its greeting.

use indexmap::IndexSet;
use serde::Serialize;
use sneakpath_model::{Model, Type};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Interface {
    pub inputs: Vec<InputSignature>,
    pub observers: Vec<(String, Shape)>,
    /// The names of the states, if they are observed.
    pub states: Option<Vec<String>>,
    pub has_time: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct InputSignature {
    pub name: String,
    pub parameters: Vec<Shape>,
    pub returns: Option<Shape>,
}

/// What JSON cannot tell of a type.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Shape {
    is_set: bool,
    /// The name and the members, for an enumeration or a collection of one.
    enumeration: Option<(String, Vec<String>)>,
}

impl Interface {
    pub fn of(model: &Model) -> Self {
        let inputs = model.inputs.iter().map(|input| InputSignature {
            name: input.name.clone(),
            parameters: input.parameters.iter().map(|each| Shape::of(&each.ty)).collect(),
            returns: input.returns.as_ref().map(Shape::of),
        });
        let observers = model.observers.iter().map(|each| (each.name.clone(), Shape::of(&each.ty)));
        let states = model.states.iter().filter(|state| !state.is_history());
        let states: IndexSet<_> = states.map(|state| state.shown_name().to_owned()).collect();
        Self {
            inputs: inputs.collect(),
            observers: observers.collect(),
            states: model.observes_state().then(|| states.into_iter().collect()),
            has_time: model.wait.is_some(),
        }
    }
}

impl Shape {
    fn of(ty: &Type) -> Self {
        match ty {
            Type::Collection(own) => Self { is_set: own.is_set, ..Self::of(&own.element) },
            Type::Enum(own) => {
                Self { is_set: false, enumeration: Some((own.name.clone(), own.members.clone())) }
            }
            _ => Self::default(),
        }
    }
}
