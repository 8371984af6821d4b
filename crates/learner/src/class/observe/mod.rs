//! Runs a class, and turns what it does and holds into rows.

mod clocks;
mod columns;
mod domains;
mod fields;
mod members;
mod recorder;
mod rows;
mod source;
mod subject;
mod survey;
mod unsteady;
mod variables;

pub use self::clocks::Clocks;
pub use self::domains::PLAIN_TEXTS;
pub use self::fields::snake_case;
pub use self::recorder::{Move, Recorder, Sequence, Trace};
pub use self::rows::{Outcome, Row};
pub use self::source::{Source, bare};
pub use self::subject::{Domain, Input, Subject};
pub use self::survey::survey;
pub use self::variables::{Evidence, Variable};
