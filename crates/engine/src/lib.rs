//! Exploration, test generation and model mutation. Internal to Sneakpath: nothing here is stable.

mod budget;
mod execute;
mod explore;
pub mod generate;
mod mealy;
#[doc(hidden)]
pub mod named;
mod parallel;
mod progress;
mod score;
mod settings;
mod suite;

pub use budget::Budget;
pub use execute::implementation::{
    Batch, BatchCall, Check, Clock, Expected, Implementation, ImplementationError, Properties,
    Reply, StepCost, StepRequest,
};
pub use execute::short_killers::ShortKillers;
pub use execute::{
    Breach, Culprit, Depth, Effort, Ending, Failure, Helpers, Judge, Miss, Notes, Oracle, Refusal,
    RunError, RunOptions, Simulation, StandIn, Started, Stopwatch, Symptom, Unevaluated, Unseen,
    VerdictRunner, Verdicts, run_tests,
};
pub use explore::findings::{Finding, findings};
pub use explore::space::{FaultTrace, Purpose, StateSpace};
pub use generate::candidates::CandidateTests;
pub use generate::event_pool::{EventPool, EventSuite};
pub use generate::goal::{Coverage, Criterion, Guarantee, OpenGoal, Status, Tally};
pub use generate::pool::adequate_suites;
pub use generate::random::random_like;
pub use generate::suites::{Generated, coverage, generate};
pub use generate::tour::{SingleTest, Tour};
pub use mealy::complete::TooLarge;
pub use mealy::transfer_count::TransferCount;
pub use parallel::STACK_BYTES;
pub use progress::{Progress, Silent};
pub use score::arithmetic::{Fate, Overlap, Scores, Share};
pub use score::matrix::{Cause, Cell, KillMatrix};
pub use score::model::Scoring;
pub use score::mutation::Mutant;
pub use score::operator::Operator;
pub use score::selection::{Choice, Cover, fittest_within, random_within};
pub use settings::{Settings, Walks};
pub use suite::{Observing, Test, count_steps};
