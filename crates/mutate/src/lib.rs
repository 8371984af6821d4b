//! Mutation of source code. Internal to Sneakpath: nothing here is stable.
//!
//! The operators say what changes, and a language's [`Placer`] puts each change behind a switch in
//! a copy of the sources. A [`Lab`] builds that copy once, and runs tests against each mutant in turn.
//!
//! No language is known here. The public modules hold what one needs to give a [`Dialect`], a
//! [`Placer`] and a [`Framework`].

mod change;
mod copy;
pub mod dialect;
mod harden;
mod harness;
mod lab;
mod model_tests;
mod mutants;
mod operators;
pub mod own_tests;
pub mod placer;
pub mod syntax;

pub use change::{Change, CodeOperator, Level, covers};
pub use copy::{Fingerprint, Foreign, ForeignFolders, ProjectCopy};
pub use dialect::Dialect;
pub use harden::Hardening;
pub use harness::{CommandError, Harness, HarnessError, Host, ReportError, Verdict};
pub use lab::{Baseline, Lab, LabError, MutantResult, Plan, TestTrace};
pub use model_tests::ModelTests;
pub use mutants::{CodeMutant, Mutants};
pub use own_tests::{BuiltTests, Framework, OwnSuite, OwnTests};
pub use placer::{Placer, Probe, ProbeKind, SourceError, SourceFile};
