//! A server with no reset may keep what earlier tests did. Each test then needs a new one.

use sneakpath_engine::ImplementationError;
use sneakpath_learner::machine::{self, LearnError, Learned, Machine, System, Task, Trace};

use super::probe::{Probe, Test};

/// A server is started afresh only so often, and once more for good.
const NEW_SERVERS: usize = 7;

/// Learns, and starts over with a new server for each test if leftovers seem to have had a say.
pub fn learn(
    probe: &mut Probe<'_>,
    known: Vec<Trace>,
    task: impl Fn(Vec<Trace>) -> Task,
) -> Result<Learned, LearnError> {
    let failure = |error| LearnError::Implementation { inputs: Vec::new(), error };
    let mut outcome = machine::learn(probe, task(known));
    let is_suspect = match &outcome {
        Err(LearnError::Conflict(_)) | Ok(Learned { outvoted: 1.., .. }) => true,
        Ok(Learned { machine: Some(machine), is_refuted: false, .. }) => {
            !holds_on_new_servers(probe, machine).map_err(failure)?
        }
        _ => false,
    };
    if is_suspect && probe.implementation.start_afresh() {
        probe.forget();
        probe.test = Test::None;
        outcome = machine::learn(probe, task(Vec::new()));
    }
    if matches!(outcome, Err(LearnError::Conflict(_))) {
        probe.forget();
    }
    let ended = probe.end_test().map_err(failure);
    outcome.and_then(|learned| ended.map(|()| learned))
}

/// If the first test has left something for good, all later ones agree. So each of a few new servers
/// gets all inputs, beginning with another.
fn holds_on_new_servers(
    probe: &mut Probe<'_>,
    machine: &Machine,
) -> Result<bool, ImplementationError> {
    let inputs = machine.inputs();
    for first in (0..inputs).step_by(inputs.div_ceil(NEW_SERVERS)) {
        let is_affordable = probe.allowance().steps_left.is_none_or(|left| left >= inputs as u64);
        if !is_affordable || !probe.implementation.start_afresh() {
            break;
        }
        let expected = machine.trace(&Vec::from_iter((first..inputs).chain(0..first)));
        // After a clean-up, the server would take this for a failure that did not come back.
        probe.test = Test::None;
        probe.reset()?;
        let answers = expected.inputs.iter().map(|&input| probe.step(input));
        let answers = answers.collect::<Result<Vec<_>, _>>()?;
        // Only a server that has had two tests can be started afresh.
        probe.test = Test::None;
        probe.reset()?;
        if answers != expected.outputs {
            return Ok(false);
        }
    }
    Ok(true)
}
