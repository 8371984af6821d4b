//! Reads the calls that one of the user's own tests makes as steps of the model.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value as Json;
use sneakpath_connect::{TIME_METHODS, letters};
use sneakpath_engine::{Simulation, Test};
use sneakpath_model::{InputId, Model, Value};

pub struct Translator<'a> {
    start: Simulation<'a>,
    /// By the letters of a function's name.
    inputs: HashMap<String, InputId>,
    /// What the names of a C module's functions start with.
    prefix: String,
}

impl<'a> Translator<'a> {
    /// `methods` is the `[methods]` table.
    pub fn new(start: Simulation<'a>, methods: &IndexMap<String, String>, prefix: &str) -> Self {
        let model = start.model();
        let function = |name: &str| {
            letters(methods.get(name).map_or(name, |path| path.rsplit('.').next().unwrap_or(path)))
        };
        let waits = model.wait.iter().flat_map(|&wait| TIME_METHODS.map(|it| (function(it), wait)));
        let inputs = model.input_ids().map(|input| (function(&model[input].name), input));
        Self { inputs: waits.chain(inputs).collect(), prefix: letters(prefix), start }
    }

    pub fn model(&self) -> &'a Model {
        self.start.model()
    }

    /// A test for each object that is made, up to the first call that the model refuses; and whether
    /// there was such a call. Calls of other functions, such as getters, are no steps.
    pub fn tests(&self, calls: &[Json]) -> (Vec<Test>, bool) {
        let (mut tests, mut is_cut) = (vec![Test::default()], false);
        let mut simulation = Some(self.start.clone());
        for call in calls.iter().filter_map(Json::as_array) {
            let Some((Json::String(name), arguments)) = call.split_first() else { continue };
            let name = letters(name);
            let bare = name.strip_prefix(&self.prefix).unwrap_or(&name);
            let input = self.inputs.get(&name).or(self.inputs.get(bare));
            if input.is_none() && (name == "new" || bare == "reset" && bare != name) {
                tests.push(Test::default());
                simulation = Some(self.start.clone());
            } else if let (Some(&input), Some(running)) = (input, &mut simulation) {
                let values: Option<Vec<Value>> =
                    arguments.iter().map(|it| serde_json::from_value(it.clone()).ok()).collect();
                let step = values.and_then(|it| running.model().stimulus_with(input, &it).ok());
                match (step.filter(|step| running.step(step).is_ok()), tests.last_mut()) {
                    (Some(step), Some(test)) => test.steps.push(step),
                    _ => (simulation, is_cut) = (None, true),
                }
            }
        }
        tests.retain(|test| !test.steps.is_empty());
        (tests, is_cut)
    }
}
