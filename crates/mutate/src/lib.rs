//! Mutation of source code. Internal to Sneakpath: nothing here is stable.
//!
//! `operators` say what changes, and a language's `Placer` puts each change behind a switch in a
//! copy of the sources. A [`Lab`] builds that copy once, and runs tests against each mutant in turn.

pub mod build;
pub mod change;
pub mod dialect;
pub mod harden;
pub mod harness;
pub mod lab;
pub mod model_tests;
pub mod mutants;
pub mod operators;
pub mod own_tests;
pub mod source_file;
pub mod syntax;

pub use build::fingerprint::Fingerprint;
pub use build::foreign::{Foreign, ForeignFolders};
pub use build::instrument::{Probe, ProbeKind};
pub use change::{Change, CodeOperator, Level};
pub use dialect::Dialect;
pub use harden::Hardening;
pub use harness::Harness;
pub use lab::baseline::{Baseline, TestTrace};
pub use lab::error::LabError;
pub use lab::{Lab, MutantResult, Plan};
pub use model_tests::ModelTests;
pub use mutants::{CodeMutant, Mutants};
pub use own_tests::{BuiltTests, Framework, OwnSuite, OwnTests};
pub use source_file::SourceFile;
