//! An older model of the implementation: a hint for the learner, and what changes are told against.

use std::path::Path;

use sneakpath_formats::Format;
use sneakpath_learner::machine::{Difference, Machine, differences};
use sneakpath_model::Model;

use super::alphabet::Symbol;
use super::answer::Answer;
use super::result::NOT_GUARANTEED;
use super::table::Table;
use super::{Change, Job};
use crate::commands::convert::format_of;
use crate::error::{Error, Result};
use crate::files;
use crate::project::{choices, load_model};

pub struct Older {
    model: Model,
    /// Over all inputs. It allows none that it lacks.
    pub machine: Machine,
}

impl Older {
    /// That of `--from`, or else the one in the output's file, or else the one that is `stored`.
    pub fn find(job: &Job<'_>, symbols: &[Symbol], stored: Option<&str>) -> Result<Option<Self>> {
        if let Some(file) = &job.request.from {
            return Self::named(job, file, symbols).map(Some);
        }
        // One that was cut short may lack states, which would then pass for changes.
        let is_file = job.request.output.is_file();
        let written = is_file.then(|| files::read(&job.request.output)).transpose()?;
        let written = written.filter(|it| !it.text().contains(NOT_GUARANTEED));
        let written = written.and_then(|it| sneakpath_formats::load(vec![it]).ok());
        let stored = stored.and_then(|text| job.load(text).ok());
        // A diagram may not hold all that was learned.
        let is_whole = format_of(&job.request.output) == Some(Format::Sneak);
        let model = if is_whole { written.or(stored) } else { stored.or(written) };
        Ok(model.and_then(|model| Self::of(model, symbols)))
    }

    fn named(job: &Job<'_>, file: &Path, symbols: &[Symbol]) -> Result<Self> {
        let model = load_model(file, job.progress)?;
        choices::need_fixed_expectations(&model)?;
        Self::of(model, symbols).ok_or_else(|| {
            Error::Input(format!(
                "{} has none of these inputs, or far too many configurations over them",
                file.display()
            ))
        })
    }

    fn of(model: Model, symbols: &[Symbol]) -> Option<Self> {
        let machine = machine_of(&model, symbols)?;
        (!shared(&model, symbols).is_empty()).then_some(Self { model, machine })
    }

    /// Both are read as models, so what no model can say is no change.
    pub fn changes(&self, new: &Model, symbols: &[Symbol]) -> Option<Vec<Change>> {
        let symbols = shared(&self.model, symbols);
        let (old, new) = (machine_of(&self.model, &symbols)?, machine_of(new, &symbols)?);
        let last = |answers: &[String]| {
            answers.last().map(|it| Answer::from_text(it).to_string()).unwrap_or_default()
        };
        let change = |Difference { inputs, old, new }| Change {
            inputs: inputs.into_iter().map(|input| symbols[input].shown()).collect(),
            old: last(&old),
            new: last(&new),
        };
        Some(differences(&old, &new).into_iter().map(change).collect())
    }
}

/// Those that the model takes in some state.
fn shared(model: &Model, symbols: &[Symbol]) -> Vec<Symbol> {
    let Some(table) = Table::of_model(model, symbols) else { return Vec::new() };
    let taken = (0..symbols.len()).filter(|&input| table.answers_to(input).any(Answer::is_reply));
    taken.map(|input| symbols[input].clone()).collect()
}

fn machine_of(model: &Model, symbols: &[Symbol]) -> Option<Machine> {
    let cell = |(answer, target): (Answer, usize)| (target, answer.into_text());
    let rows = Table::of_model(model, symbols)?.rows.into_iter();
    Machine::from_rows(&Vec::from_iter(rows.map(|row| row.into_iter().map(cell).collect())))
}
