//! Mutation of source code.
//!
//! `operators` say what changes, and a language's `Placer` puts each change behind a switch in a
//! copy of the sources. A [`Lab`] builds that copy once, and runs tests against each mutant in turn.

mod baseline;
mod bench;
mod build;
mod change;
mod copy;
mod error;
mod fingerprint;
mod harden;
mod harness;
mod lab;
mod loom;
mod model_tests;
mod mutants;
mod operators;
mod own_tests;
mod placers;

pub use crate::source_file::SourceFile;
pub use baseline::{Baseline, TestTrace};
pub use change::{Change, CodeOperator, Level};
pub use error::LabError;
pub use fingerprint::Fingerprint;
pub use harden::Hardening;
pub use harness::Harness;
pub use lab::{Lab, Outcome, Plan};
pub use loom::{Probe, ProbeKind};
pub use model_tests::ModelTests;
pub use mutants::{CodeMutant, Mutants};
pub use own_tests::{BuiltTests, Framework, OwnTests};
