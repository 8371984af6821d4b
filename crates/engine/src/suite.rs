//! Tests, which are identified by their content.

use std::borrow::Cow;

use sneakpath_model::{Model, Stimulus};

/// Concrete inputs from the initial configuration. The model supplies what to expect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test {
    pub name: Option<String>,
    pub steps: Vec<Stimulus>,
    /// Steps for a second instance, each with the place of the step that it comes before. They must
    /// make no difference to the first, and only that is judged.
    pub asides: Vec<(usize, Stimulus)>,
    pub observing: Observing,
}

/// When a test reads the implementation's observers and state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Observing {
    #[default]
    EachStep,
    /// Only after its last step, since a getter can mend the state that it reads.
    AtEnd,
}

impl Test {
    pub fn new(steps: Vec<Stimulus>) -> Self {
        Self { steps, ..Self::default() }
    }

    /// The steps of both instances in turn, each with whether it is for the second.
    pub fn interleaved(&self) -> impl Iterator<Item = (bool, &Stimulus)> + Clone {
        self.steps.iter().enumerate().flat_map(|(place, step)| {
            let first = self.asides.partition_point(|&(before, _)| before < place);
            let asides =
                self.asides[first..].iter().take_while(move |&&(before, _)| before == place);
            asides.map(|(_, aside)| (true, aside)).chain([(false, step)])
        })
    }

    pub fn of_interleaved(steps: impl IntoIterator<Item = (bool, Stimulus)>) -> Self {
        let mut test = Self::default();
        for (is_aside, step) in steps {
            if is_aside {
                test.asides.push((test.steps.len(), step))
            } else {
                test.steps.push(step)
            }
        }
        test
    }

    /// Up to so many steps of the first instance.
    pub fn prefix(&self, length: usize) -> Self {
        let asides = self.asides.iter().filter(|&&(before, _)| before < length).cloned().collect();
        Self { name: None, steps: self.steps[..length].to_vec(), asides, observing: self.observing }
    }

    /// The steps of both instances.
    pub fn cost(&self) -> usize {
        self.steps.len() + self.asides.len()
    }

    /// Sixteen hex digits that depend only on the names and values sent, and on when it observes.
    pub fn id(&self, model: &Model) -> String {
        let mut bytes = Vec::with_capacity(32 * self.cost());
        for (is_aside, step) in self.interleaved() {
            let mark = if is_aside { "\0" } else { "" };
            let call = match model.inputs.get(step.input.index()) {
                Some(input) if input.parameters.is_empty() => Cow::from(&input.name),
                _ => Cow::from(model.call(step).to_string()),
            };
            bytes.extend(((mark.len() + call.len()) as u64).to_le_bytes());
            bytes.extend(mark.as_bytes());
            bytes.extend(call.as_bytes());
        }
        if self.observing == Observing::AtEnd {
            bytes.push(0);
        }
        blake3::hash(&bytes).to_hex()[..16].to_owned()
    }
}

/// What a suite costs to run, resets aside.
pub fn count_steps(tests: &[Test]) -> usize {
    tests.iter().map(Test::cost).sum()
}
