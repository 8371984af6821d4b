//! Reads a suite from any source, and checks each step against the model.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use sneakpath_engine::{Observing, Simulation, Test};
use sneakpath_model::{Call, Diagnostic, Machine, Model, Source, Span, Stimulus, Type, Value};

use super::{AT_END, FORMAT, Recipe};
use crate::error::{Error, Result};
use crate::messages::{outputs_or_none, response};
use crate::{files, project};

pub struct Suite {
    pub tests: Vec<Test>,
    pub recipe: Recipe,
}

// The parts stay raw until their turn, since only so do they know their place in the file.

#[derive(Deserialize)]
#[serde(expecting = "a suite: an object with `tests`")]
struct WrittenSuite<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    #[serde(borrow)]
    made_by: Option<&'a RawValue>,
    #[serde(borrow)]
    tests: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a test: an object with `steps`")]
struct WrittenTest<'a> {
    name: Option<String>,
    observe: Option<serde_json::Value>,
    #[serde(borrow)]
    steps: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "a step: an object with `input`")]
struct WrittenStep {
    instance: Option<u8>,
    input: Option<String>,
    wait_ms: Option<Value>,
    args: Option<IndexMap<String, Value>>,
    outputs: Option<Value>,
    state: Option<Value>,
    value: Option<Value>,
    error: Option<String>,
    observed: Option<IndexMap<String, Value>>,
}

pub fn read(path: &Path, model: &Model) -> Result<Suite> {
    let source = files::read(path)?;
    let machine = Machine::new(model);
    let start = project::start(&machine)?;
    let reader = Reader { source: &source };
    let suite = reader.parse(source.text(), "this is no suite")?;
    let mut tests = Vec::new();
    for (index, raw) in reader.tests(&suite)?.into_iter().enumerate() {
        let position = format!("test {}", index + 1);
        let WrittenTest { name, observe, steps } = reader.parse(raw.get(), &position)?;
        let label = name.as_ref().map_or(position.clone(), |name| format!("{position} (`{name}`)"));
        let mut instances = [start.clone(), start.clone()];
        let steps = steps.into_iter().enumerate().map(|(index, raw)| {
            let context = format!("{label}, step {}", index + 1);
            let step: WrittenStep = reader.parse(raw.get(), &context)?;
            match step.instance {
                None | Some(1) => take(&mut instances[0], step).map(|step| (false, step)),
                Some(2) => take(&mut instances[1], step).map(|step| (true, step)),
                Some(_) => Err("`instance` must be 1 or 2".to_owned()),
            }
            .map_err(|why| reader.error(reader.span(raw.get()), format!("{context}: {why}")))
        });
        let is_at_end = observe.is_some_and(|when| when == AT_END);
        let observing = if is_at_end { Observing::AtEnd } else { Observing::EachStep };
        tests.push(Test {
            name,
            observing,
            ..Test::of_interleaved(steps.collect::<Result<Vec<_>>>()?)
        });
    }
    // Another tool may say how it made the suite in a shape of its own.
    let recipe = suite.made_by.and_then(|raw| serde_json::from_str(raw.get()).ok());
    Ok(Suite { tests, recipe: recipe.unwrap_or_default() })
}

struct Reader<'a> {
    source: &'a Source,
}

impl<'a> Reader<'a> {
    fn tests(&self, suite: &WrittenSuite<'a>) -> Result<Vec<&'a RawValue>> {
        if let Some(raw) = suite.format {
            let format: f64 = self.parse(raw.get(), "`format`")?;
            if format != f64::from(FORMAT) {
                let age = if format > f64::from(FORMAT) { "a newer" } else { "an unknown" };
                let message =
                    format!("the suite is in {age} format, {format}; this version reads {FORMAT}");
                return Err(self.error(self.span(raw.get()), message));
            }
        }
        let tests = suite.tests.ok_or_else(|| {
            self.error(Span::default(), "this is no suite: it has no `tests`".to_owned())
        })?;
        self.parse(tests.get(), "`tests`")
    }

    /// Parses a part of the file's text.
    fn parse<T: Deserialize<'a>>(&self, part: &'a str, context: &str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let lines_before = part.split_inclusive('\n').take(error.line().saturating_sub(1));
            let within =
                lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let at = self.span(part).start as usize + within.min(part.len());
            // The parser's own position counts from the start of the part.
            let position = format!(" at line {} column {}", error.line(), error.column());
            let why = error.to_string().replace(&position, "");
            self.error(Span::new(0, at..at), format!("{context}: {why}"))
        })
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.source.text().as_ptr().addr();
        Span::new(0, start..start + part.len())
    }

    fn error(&self, span: Span, message: String) -> Error {
        Error::in_file(self.source, Diagnostic::error(span, message))
    }
}

/// Takes a written step, if the model allows it and agrees with what it expects.
fn take(
    simulation: &mut Simulation<'_>,
    step: WrittenStep,
) -> std::result::Result<Stimulus, String> {
    let model = simulation.model();
    let call = match (step.input, step.wait_ms) {
        (Some(name), None) => Call::Input { name, args: step.args.unwrap_or_default() },
        (None, Some(written)) => {
            let ms = Type::Int.read(&written).and_then(|items| u64::try_from(items[0]).ok());
            Call::Wait { ms: ms.ok_or("`wait_ms` must be a whole number that is not negative")? }
        }
        _ => return Err("a step has either `input` or `wait_ms`".to_owned()),
    };
    let stimulus = model.stimulus(&call).map_err(|why| why.to_string())?;
    simulation.step(&stimulus).map_err(|refusal| simulation.explain(&stimulus, &refusal))?;
    if let Some(written) = step.outputs.map(texts)
        && !simulation.gives(&written)
    {
        let (written, given) =
            (outputs_or_none(&written), outputs_or_none(&simulation.reply().outputs));
        return Err(format!(
            "the suite expects {written} from `{call}`, but the model gives {given}"
        ));
    }
    if let Some(written) = step.state.map(texts)
        && !simulation.is_in(&written)
    {
        let (written, reached) = (written.join(", "), simulation.state().join(", "));
        return Err(format!(
            "the suite expects state {written} after `{call}`, but the model is in {reached}"
        ));
    }
    let disagreement = |written: String| {
        let given = response(&simulation.reply());
        Err(format!("the suite expects {written} from `{call}`, but the model says: {given}"))
    };
    if let Some(error) = step.error.filter(|error| !error.is_empty() && !simulation.throws(error)) {
        return disagreement(format!("the exception {error}"));
    }
    if let Some(value) = step.value {
        let has_result =
            model[stimulus.input].returns.is_some() && simulation.reply().error.is_none();
        if !has_result || !simulation.returns_as_written(&value) {
            return disagreement(format!("the result {value}"));
        }
    }
    for (name, value) in step.observed.unwrap_or_default() {
        let observer = model.observer_ids().find(|&id| model[id].name == name);
        let observer = observer.ok_or_else(|| format!("there is no observer `{name}`"))?;
        if !simulation.shows_as_written(observer, &value) {
            return disagreement(format!("{name} = {value}"));
        }
    }
    Ok(stimulus)
}

/// A list may be written as its only item, and a Mealy machine's symbol `0` as a number.
fn texts(value: Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().map(Value::to_string).collect(),
        only => vec![only.to_string()],
    }
}
