//! Sends queries to the system, counts them, and keeps to the user's limits.

use super::effort::Cost;
use super::outcome::Stop;
use super::{Ending, LearnError, System, Trace, Word};

pub(super) struct Link<'a> {
    pub system: &'a mut dyn System,
    pub sent: Cost,
}

impl Link<'_> {
    /// Sends the input that `next` picks from the trace so far, until it picks none. A trace that
    /// the limits cut short is still given, and the next query fails.
    pub fn converse(
        &mut self,
        mut next: impl FnMut(&Trace) -> Option<usize>,
    ) -> Result<Trace, Stop> {
        if self.system.allowance().is_spent() {
            return Err(Stop::Ended(Ending::OutOfBudget));
        }
        let failure = |inputs: &Word, error| {
            Stop::Failed(LearnError::Implementation { inputs: inputs.clone(), error })
        };
        let mut trace = Trace::default();
        self.sent.resets += 1;
        self.system.reset().map_err(|error| failure(&trace.inputs, error))?;
        while let Some(input) = next(&trace).filter(|_| !self.system.allowance().is_spent()) {
            self.sent.steps += 1;
            trace.inputs.push(input);
            let output = self.system.step(input).map_err(|error| failure(&trace.inputs, error))?;
            trace.outputs.push(output);
        }
        Ok(trace)
    }

    /// Sends all of a word.
    pub fn send(&mut self, word: &[usize]) -> Result<Trace, Stop> {
        let trace = self.converse(|so_far| word.get(so_far.inputs.len()).copied())?;
        (trace.inputs.len() == word.len()).then_some(trace).ok_or(Stop::Ended(Ending::OutOfBudget))
    }

    /// The traces of the first so many words, if the system takes batches and the limits allow it.
    pub fn send_batch(&mut self, words: &[Word]) -> Vec<Trace> {
        let allowance = self.system.allowance();
        let steps: usize = words.iter().map(Vec::len).sum();
        if allowance.is_spent() || allowance.steps_left.is_some_and(|left| left < steps as u64) {
            return Vec::new();
        }
        let answered = words.iter().zip(self.system.run(words));
        answered
            .inspect(|(word, _)| self.sent += Cost::of(word))
            .take_while(|(word, outputs)| word.len() == outputs.len())
            .map(|(word, outputs)| Trace { inputs: word.clone(), outputs })
            .collect()
    }
}
