//! One test, walked on the model beside an implementation's replies.

use sneakpath_model::Stimulus;

use super::campaign::RunError;
use super::judge::{Judge, Notes};
use super::lab::Witness;
use super::oracle::Symptom;
use super::simulation::Simulation;
use crate::implementation::{Breakdown, Check, Implementation, Reply};

pub(super) enum Replies<'i> {
    Live(&'i mut dyn Implementation),
    /// One for each step.
    Recorded(std::vec::IntoIter<Reply>),
}

#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub start: &'a Simulation<'a>,
    pub judge: &'a Judge<'a>,
}

impl<'a> Trial<'a> {
    /// Goes up to the first step that fails.
    pub fn run(
        self,
        steps: &[Stimulus],
        mut replies: Replies<'_>,
        notes: &mut Notes,
    ) -> Result<Option<Witness>, RunError> {
        if let Replies::Live(implementation) = &mut replies {
            implementation.reset().map_err(|error| RunError::Harness(error.to_string()))?;
        }
        let (mut expected, mut previous) = (self.start.clone(), None);
        for (index, stimulus) in steps.iter().enumerate() {
            (expected.step(stimulus))
                .map_err(|refusal| RunError::Refused(expected.explain(stimulus, &refusal)))?;
            let symptom = match self.follow(stimulus, &expected, &mut previous, &mut replies, notes)
            {
                Ok(None) => continue,
                Ok(Some(symptom)) => symptom,
                Err(Breakdown::Crash(how)) => Symptom::Crash(how),
                Err(Breakdown::Hang(how)) => Symptom::Hang(how),
                Err(Breakdown::Harness(why)) => return Err(RunError::Harness(why)),
            };
            return Ok(Some(Witness::new(&steps[..=index], &expected, symptom)));
        }
        Ok(None)
    }

    /// Judges the implementation's side of the step that the model has just taken.
    fn follow(
        self,
        stimulus: &Stimulus,
        expected: &Simulation<'a>,
        previous: &mut Option<Reply>,
        replies: &mut Replies<'_>,
        notes: &mut Notes,
    ) -> Result<Option<Symptom>, Breakdown> {
        let reply = match replies {
            Replies::Live(implementation) => {
                implementation.step(&expected.model().call(stimulus))?
            }
            Replies::Recorded(replies) => replies.next().expect("each step has a reply"),
        };
        let symptom = self.judge.judge(expected, previous.as_ref(), &reply, notes);
        let needs_checks = self.judge.compares_state() && reply.state.is_none();
        *previous = Some(reply);
        match symptom {
            None if needs_checks => check_states(expected, replies, notes),
            symptom => Ok(symptom),
        }
    }
}

fn check_states(
    expected: &Simulation<'_>,
    replies: &mut Replies<'_>,
    Notes { visibility, .. }: &mut Notes,
) -> Result<Option<Symptom>, Breakdown> {
    let model = expected.model();
    for state in model.active_states(expected.config()) {
        let check = match replies {
            Replies::Live(implementation) => implementation.check(model[state].shown_name())?,
            Replies::Recorded(_) => Check::Absent,
        };
        visibility.has_state |= check != Check::Absent;
        match check {
            Check::Absent if model[state].is_atomic() => visibility.note_unchecked(state),
            Check::Absent | Check::Passed => {}
            Check::Differs { missing, unexpected } => {
                return Ok(Some(Symptom::FailedCheck(format!("{missing:?} {unexpected:?}"))));
            }
            Check::Failed(why) => return Ok(Some(Symptom::FailedCheck(why))),
        }
    }
    Ok(None)
}
