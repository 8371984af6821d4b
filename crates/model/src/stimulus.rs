//! One step's input as the interpreter takes it, and the way to and from its names.

use crate::diagnostic::closest;
use crate::literals::counted;
use crate::model::id::InputId;
use crate::model::{Model, Parameter};
use crate::types::value::{Call, Value, split_arguments};
use crate::types::{Args, Type};

/// An input with the slots of its arguments, or a wait with its milliseconds.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stimulus {
    pub input: InputId,
    pub args: Args,
}

/// A derived clone would copy the arguments one by one, and suites have millions of steps.
impl Clone for Stimulus {
    #[inline]
    fn clone(&self) -> Self {
        let args = if self.args.is_empty() { Args::new() } else { Args::from_slice(&self.args) };
        Self { input: self.input, args }
    }
}

/// Why a step is none that the model has.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StimulusError {
    #[error("there is no input `{name}`{}", did_you_mean(.closest.as_deref()))]
    UnknownInput { name: String, closest: Option<String> },
    #[error("the model has no time, so a test cannot wait")]
    NoTime,
    #[error("`{signature}` has no parameter `{name}`")]
    UnknownParameter { signature: String, name: String },
    #[error("`{signature}` needs `{parameter}`")]
    MissingArgument { signature: String, parameter: String },
    #[error("`{signature}` takes {}, not {given}", counted(*.wanted, "argument"))]
    ArgumentCount { signature: String, wanted: usize, given: usize },
    #[error("`{parameter}` of `{input}` is of type {ty}, which {value} is not")]
    WrongType { input: String, parameter: String, ty: Type, value: Value },
}

fn did_you_mean(name: Option<&str>) -> String {
    name.map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

impl Model {
    /// The stimulus with the names of its input and its arguments.
    pub fn call(&self, Stimulus { input, args }: &Stimulus) -> Call {
        if Some(*input) == self.wait {
            return Call::Wait { ms: args[0] as u64 };
        }
        let values = self[*input]
            .parameters
            .iter()
            .map(|each| (each.name.clone(), each.ty.decode(each.items(args))));
        Call::Input { name: self[*input].name.clone(), args: values.collect() }
    }

    /// `card, pin(0) x3, pin(1234)`, or `(push(0), pop) x32`.
    pub fn show_steps(&self, mut steps: &[Stimulus]) -> String {
        let mut parts = Vec::new();
        while let [first, ..] = steps {
            let (period, times) = leading_cycle(steps);
            parts.push(match (period, times) {
                (1, 1) => self.call(first).to_string(),
                (1, _) => format!("{} x{times}", self.call(first)),
                _ => format!("({}) x{times}", self.show_steps(&steps[..period])),
            });
            steps = &steps[period * times..];
        }
        parts.join(", ")
    }

    /// A declared input. An event that only the model raises is none.
    pub fn input_named(&self, name: &str) -> Result<InputId, StimulusError> {
        let event = self.events_by_name.get(name).or_else(|| self.events_by_name.get(name.trim()));
        event.copied().filter(|&event| self.signal(event).is_none()).ok_or_else(|| {
            let closest = closest(name, self.inputs.iter().map(|input| input.name.as_str()));
            StimulusError::UnknownInput {
                name: name.to_owned(),
                closest: closest.map(str::to_owned),
            }
        })
    }

    /// The stimulus that a call names, or why this model has none.
    pub fn stimulus(&self, call: &Call) -> Result<Stimulus, StimulusError> {
        let (name, args) = match call {
            Call::Input { name, args } => (name, args),
            Call::Wait { ms } => {
                let wait = self.wait.ok_or(StimulusError::NoTime)?;
                return self
                    .stimulus_with(wait, &[Value::Int(i64::try_from(*ms).unwrap_or(i64::MAX))]);
            }
        };
        let input = self.input_named(name)?;
        let parameters = &self[input].parameters;
        let is_known = |arg: &&String| parameters.iter().any(|parameter| parameter.name == **arg);
        if let Some(unknown) = args.keys().find(|arg| !is_known(arg)) {
            return Err(StimulusError::UnknownParameter {
                signature: self.show_input(input),
                name: unknown.clone(),
            });
        }
        let values = parameters.iter().map(|Parameter { name, .. }| {
            args.get(name).cloned().ok_or_else(|| StimulusError::MissingArgument {
                signature: self.show_input(input),
                parameter: name.clone(),
            })
        });
        self.stimulus_with(input, &values.collect::<Result<Vec<_>, _>>()?)
    }

    /// A step as typed on a command line: `name`, `name(1,2)` or `wait(2s)`.
    pub fn parse_step(&self, text: &str) -> Result<Stimulus, StimulusError> {
        let text = text.trim();
        // A Mealy machine's symbol may itself hold brackets, so the whole text is tried first.
        let split = text.strip_suffix(')').and_then(|open| open.split_once('('));
        let (name, args) =
            split.filter(|_| !self.events_by_name.contains_key(text)).unwrap_or((text, ""));
        let means_time =
            !self.events_by_name.contains_key("wait") || args.ends_with(char::is_alphabetic);
        if let Some(ms) = milliseconds(args).filter(|_| name.trim() == "wait" && means_time) {
            return self.stimulus(&Call::Wait { ms });
        }
        let input = match self.catch_all {
            Some(catch_all) => self.longest_prefix(name.trim()).unwrap_or(catch_all),
            None => self.input_named(name)?,
        };
        self.stimulus_with(input, &split_arguments(args))
    }

    /// SCXML takes `error.send.failed` as `error.send`, or else as `error`.
    fn longest_prefix(&self, name: &str) -> Option<InputId> {
        let mut prefixes = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
        prefixes.find_map(|prefix| self.events_by_name.get(prefix).copied())
    }

    /// The stimulus with these arguments, in the order of the input's parameters.
    pub fn stimulus_with(
        &self,
        input: InputId,
        values: &[Value],
    ) -> Result<Stimulus, StimulusError> {
        let parameters = &self[input].parameters;
        if parameters.len() != values.len() {
            return Err(StimulusError::ArgumentCount {
                signature: self.show_input(input),
                wanted: parameters.len(),
                given: values.len(),
            });
        }
        let mut args = Args::new();
        for (Parameter { name, ty, .. }, value) in parameters.iter().zip(values) {
            let misfit = || StimulusError::WrongType {
                input: self[input].name.clone(),
                parameter: name.clone(),
                ty: ty.clone(),
                value: value.clone(),
            };
            args.extend(ty.slots(&ty.encode(value).ok_or_else(misfit)?));
        }
        Ok(Stimulus { input, args })
    }

    fn show_input(&self, input: InputId) -> String {
        let names = self[input].parameters.iter().map(|each| Value::Text(each.name.clone()));
        crate::applied(&self[input].name, &names.collect::<Vec<_>>())
    }
}

/// The length of the steps that repeat at the start, and how often they stand there.
fn leading_cycle(steps: &[Stimulus]) -> (usize, usize) {
    const LONGEST_PERIOD: usize = 8;
    /// Fewer rounds of several steps read better written out.
    const LEAST_ROUNDS: usize = 4;
    let rounds =
        |period| steps.chunks_exact(period).take_while(|it| *it == &steps[..period]).count();
    let run = rounds(1);
    let cycles = (run + 1..=LONGEST_PERIOD).map(|period| (period, rounds(period)));
    cycles.into_iter().find(|&(_, times)| times >= LEAST_ROUNDS).unwrap_or((1, run))
}

/// `200`, `200ms`, `1.5s`, `2min` or `1h`.
fn milliseconds(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let units = [("", 1.0), ("ms", 1.0), ("s", 1e3), ("min", 6e4), ("h", 3.6e6)];
    let (_, scale) = units.into_iter().find(|(name, _)| unit.trim().eq_ignore_ascii_case(name))?;
    let ms = number.trim().replace('_', "").parse::<f64>().ok()? * scale;
    (ms >= 0.0 && (ms - ms.round()).abs() < 1e-6).then(|| ms.round() as u64)
}
