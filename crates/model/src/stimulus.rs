//! One step's input as the interpreter takes it, and the way to and from its names.

use smallvec::SmallVec;

use crate::diagnostic::closest;
use crate::id::InputId;
use crate::model::{Model, Parameter};
use crate::value::{Call, Value};

pub type Args = SmallVec<[i64; 2]>;

/// An input with concrete arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stimulus {
    pub input: InputId,
    pub args: Args,
}

impl Model {
    pub fn call(&self, stimulus: &Stimulus) -> Call {
        let input = &self[stimulus.input];
        let args = input.parameters.iter().zip(&stimulus.args);
        let args =
            args.map(|(parameter, &slot)| (parameter.name.clone(), parameter.ty.decode(slot)));
        Call::Input { name: input.name.clone(), args: args.collect() }
    }

    /// `card, pin(0) x3, pin(1234)`
    pub fn show_steps(&self, steps: &[Stimulus]) -> String {
        let runs = steps.chunk_by(PartialEq::eq).map(|run| match run.len() {
            1 => self.call(&run[0]).to_string(),
            times => format!("{} x{times}", self.call(&run[0])),
        });
        runs.collect::<Vec<_>>().join(", ")
    }

    pub fn input_named(&self, name: &str) -> Result<InputId, String> {
        self.inputs_by_name.get(name.trim()).copied().ok_or_else(|| {
            match closest(name, self.inputs.iter().map(|input| input.name.as_str())) {
                Some(close) => format!("there is no input `{name}`; did you mean `{close}`?"),
                None => format!("there is no input `{name}`"),
            }
        })
    }

    /// The stimulus that a call names, or why this model has none.
    pub fn stimulus(&self, call: &Call) -> Result<Stimulus, String> {
        let Call::Input { name, args } = call else {
            return Err("the model has no time, so a test cannot wait".to_owned());
        };
        let input = self.input_named(name)?;
        let parameters = &self[input].parameters;
        let is_known = |arg: &&String| parameters.iter().any(|parameter| parameter.name == **arg);
        if let Some(unknown) = args.keys().find(|arg| !is_known(arg)) {
            return Err(format!("`{}` has no parameter `{unknown}`", self.show_input(input)));
        }
        let values = parameters.iter().map(|Parameter { name, .. }| {
            args.get(name)
                .cloned()
                .ok_or_else(|| format!("`{}` needs `{name}`", self.show_input(input)))
        });
        self.stimulus_with(input, &values.collect::<Result<Vec<_>, _>>()?)
    }

    /// A step as typed on a command line: `name`, or `name(1,2)`.
    pub fn parse_step(&self, text: &str) -> Result<Stimulus, String> {
        let text = text.trim();
        // A Mealy machine's symbol may itself hold brackets, so the whole text is tried first.
        let split = text.strip_suffix(')').and_then(|open| open.split_once('('));
        let (name, args) =
            split.filter(|_| !self.inputs_by_name.contains_key(text)).unwrap_or((text, ""));
        let args = args.split(',').filter(|_| !args.trim().is_empty());
        let values: Vec<_> = args.map(|arg| Value::Text(arg.trim().to_owned())).collect();
        self.stimulus_with(self.input_named(name)?, &values)
    }

    /// The stimulus with these arguments, in the order of the input's parameters.
    pub fn stimulus_with(&self, input: InputId, values: &[Value]) -> Result<Stimulus, String> {
        let parameters = &self[input].parameters;
        if parameters.len() != values.len() {
            let wanted = crate::counted(parameters.len(), "argument");
            return Err(format!(
                "`{}` takes {wanted}, not {}",
                self.show_input(input),
                values.len()
            ));
        }
        let args = parameters.iter().zip(values).map(|(Parameter { name, ty, .. }, value)| {
            ty.encode(value).ok_or_else(|| {
                format!("`{name}` of `{}` is of type {ty}, which {value} is not", self[input].name)
            })
        });
        Ok(Stimulus { input, args: args.collect::<Result<_, _>>()? })
    }

    fn show_input(&self, input: InputId) -> String {
        let names = self[input].parameters.iter().map(|each| Value::Text(each.name.clone()));
        crate::applied(&self[input].name, &names.collect::<Vec<_>>())
    }
}
