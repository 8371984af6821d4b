//! From the learner's machine to a model, with all that the model leaves open.

use std::collections::HashSet;

use indexmap::IndexSet;
use sneakpath_engine::ImplementationError;
use sneakpath_learner::machine::{self, Machine};
use sneakpath_model::counted;

use super::alphabet::Alphabet;
use super::answer::Answer;
use super::older::Older;
use super::result::{Conflict, Ending, Guarantee, MachineFacts};
use super::table::Table;
use super::write::{GAP, Writer};
use super::{Job, Learned, LeftOpen};
use crate::error::{Error, Result};
use crate::messages::listed;

/// The exception for a server's reply that no pattern takes.
const UNEXPECTED_REPLY: &str = "UnexpectedReply";

pub struct Findings<'a> {
    pub job: &'a Job<'a>,
    pub alphabet: &'a Alphabet,
    /// The texts in which a secret was hidden.
    pub gapped: &'a HashSet<String>,
    pub older: Option<&'a Older>,
    pub failed_clean_up: Option<ImplementationError>,
}

impl Findings<'_> {
    /// Completes what is known of a run without its machine.
    pub fn of(
        &self,
        learned: &machine::Learned,
        spent: Learned,
        facts: MachineFacts,
    ) -> Result<Learned> {
        let ending = match learned.ending {
            machine::Ending::Complete { .. } => Ending::Complete,
            machine::Ending::OutOfBudget => Ending::OutOfBudget,
            machine::Ending::TooLarge => Ending::TooLarge,
        };
        let Some((machine, table)) =
            learned.machine.as_ref().and_then(|it| Some((it, table_of(it)?)))
        else {
            let (why, advice) = ending.reason_and_advice();
            return Err(Error::Input(format!("there is no model yet, since {why}. {advice}")));
        };
        let writer = Writer::new(&table, self.alphabet, self.gapped);
        if !writer.shows_anything() {
            return Err(Error::Input(
                "no step gave an output, a result or an exception, so a model would test nothing: \
                 check the names of the inputs, and add one that reads something"
                    .to_owned(),
            ));
        }
        let text = writer.text(&self.job.model_name());
        let model = self.job.load(&text)?;
        self.warn(learned, &facts.inputs);

        let mut left_open = spent.left_open;
        left_open
            .extend((0..facts.inputs.len()).flat_map(|it| self.doubts(&table, it, &facts.inputs)));
        left_open.extend(writer.untyped().map(|name| LeftOpen {
            name: name.to_owned(),
            why: "its results fit no one type of a model, so tests do not compare them".to_owned(),
        }));
        let guarantee = match learned.ending {
            machine::Ending::Complete { extra_states } => {
                Some(Guarantee { max_states: machine.states() + extra_states, extra_states })
            }
            _ => None,
        };
        let older = self.older.filter(|_| guarantee.is_some());
        let changes = older.and_then(|older| older.changes(&model, &self.alphabet.symbols));
        let (refuted, outvoted) = (learned.is_refuted, learned.outvoted);
        let machine = Some(MachineFacts { ending, guarantee, refuted, outvoted, changes, ..facts });
        let (states, transitions) = (table.rows.len(), model.transitions.len());
        Ok(Learned { text, states, transitions, left_open, machine, ..spent })
    }

    fn warn(&self, learned: &machine::Learned, inputs: &[String]) {
        if let Some(conflict) = &learned.first_outvoted {
            let [usual, rare] = Conflict::of(conflict, inputs).traces();
            self.job.progress.warn(&format!(
                "{} did not come again when repeated, so the model has what is usual, as \
                 here:\n  usually  {usual}\n  once     {rare}",
                counted(learned.outvoted as usize, "answer")
            ));
        }
        if let Some(error) = &self.failed_clean_up {
            self.job
                .progress
                .warn(&format!("it broke down after a test, which `test` will fail: {error}"));
        }
    }

    /// What the model does not hold of an input's answers, each with the shortest way to see it.
    fn doubts(&self, table: &Table, input: usize, inputs: &[String]) -> Vec<LeftOpen> {
        let doubt = |answer: &Answer| match answer {
            Answer::Crash => Some("it crashes, so the model does not send it there"),
            Answer::Hang => Some("it hangs, so the model does not send it there"),
            Answer::Reply { exception: Some(name), .. } if name == UNEXPECTED_REPLY => {
                Some("its reply matches no pattern, and all such replies count as one")
            }
            _ if !self.gapped.is_empty() && answer.to_string().contains(GAP) => Some(
                "its answer repeats an argument of a command, which may be a secret and is left \
                 out. Unless the model has `_` for it, tests fail there",
            ),
            _ => None,
        };
        let mut seen = IndexSet::new();
        let answers = table.answers_to(input).enumerate();
        let doubts = answers.filter_map(|(state, answer)| Some((state, doubt(answer)?)));
        let left_open = doubts.filter(|(_, why)| seen.insert(*why)).map(|(state, why)| {
            let route = table.routes().swap_remove(state);
            let place = match Vec::from_iter(route.into_iter().map(|it| &inputs[it])) {
                none if none.is_empty() => "at the start".to_owned(),
                steps => format!("after {}", listed(&steps)),
            };
            LeftOpen { name: inputs[input].clone(), why: format!("{place}, {why}") }
        });
        left_open.collect()
    }
}

/// An error that ends the run, with the inputs that led to it.
pub fn after(sent: &[usize], inputs: &[String], error: &ImplementationError) -> String {
    match Vec::from_iter(sent.iter().map(|&input| &inputs[input])) {
        none if none.is_empty() => error.to_string(),
        steps => format!("{error}\nThe inputs since the reset were: {}", listed(&steps)),
    }
}

fn table_of(machine: &Machine) -> Option<Table> {
    let step = |state: &mut usize, input| {
        let answer = Answer::from_text(machine.output(*state, input));
        *state = machine.target(*state, input);
        answer
    };
    Table::explore((0, machine.inputs()), |&state| state, step)
}
