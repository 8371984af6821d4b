//! How long a run over given inputs may take.

use std::time::Duration;

use sneakpath_learner::machine::Effort;

use super::Job;
use crate::project::flag_values::Amount;
use crate::project::subject::Cost;

/// Most runs end by themselves long before. One that is cut off here can be resumed.
const USUAL_LIMIT: Duration = Duration::from_secs(270);
const LIMIT_WITH_A_SERVER: Duration = Duration::from_secs(120);
/// For the random tests of a server, and again for its complete suites.
const PATIENCE_WITH_A_SERVER: Duration = Duration::from_secs(25);

/// The limit of the whole run, and the effort for each hypothesis.
pub fn of(Job { request, subject, config, .. }: &Job<'_>) -> (Amount, Effort) {
    let usual = Effort::default();
    let has_server = subject.cost(&config.run) == Cost::Server || config.run.has_server();
    let (limit, patience) = match request.effort {
        Some(limit @ Amount::Time(time)) => (limit, time),
        // No clock ends a run whose steps are counted, so it can be repeated.
        Some(limit @ Amount::Steps(_)) => (limit, Duration::MAX),
        None if has_server => (Amount::Time(LIMIT_WITH_A_SERVER), PATIENCE_WITH_A_SERVER),
        None => (Amount::Time(USUAL_LIMIT), usual.patience),
    };
    (limit, Effort { patience, ..usual })
}
