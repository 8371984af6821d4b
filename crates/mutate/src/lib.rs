//! Mutation of source code. Internal to Sneakpath: nothing here is stable.
//!
//! The operators say what changes, and a language's [`Placer`] puts each change behind a switch in
//! a copy of the sources. A [`Lab`] runs a model's tests against each mutant in turn, and an
//! [`OwnLab`] the user's own. A [`CallLab`] runs the scripts of a search that has no model.
//!
//! No language is known here. The public modules hold what one needs to give a [`Dialect`], a
//! [`Placer`] and a [`Framework`].

mod call_lab;
mod change;
mod copy;
pub mod dialect;
mod harden;
mod harness;
mod lab;
mod mutants;
mod operators;
pub mod own_tests;
pub mod placer;
mod selection;
pub mod syntax;
mod weaving;

pub use call_lab::{CallLab, CallTarget, Seen, Version};
pub use change::{Change, CodeOperator, Level, covers};
pub use copy::{Fingerprint, Foreign, ForeignFolders, Original, Overlay, Pointers, ProjectCopy};
pub use dialect::Dialect;
pub use harden::Hardening;
pub use harness::{
    Coverage, HarnessError, Keep, LabError, MutantResult, Plan, TestTrace, Verdict, Wanted,
};
pub use lab::{Baseline, Lab, ModelTests};
pub use mutants::{CodeMutant, Mutants};
pub use own_tests::{Framework, OwnLab, OwnSuite, OwnTests};
pub use placer::{Placer, Probe, ProbeKind, SourceError, SourceFile};
pub use selection::{CallPattern, Choice, Selection};
pub use weaving::Uncompiled;
