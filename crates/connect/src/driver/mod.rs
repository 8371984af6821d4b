//! Drivers, which run a class or a module of some language behind the adapter protocol.
//!
//! A driver speaks the adapter protocol, with three additions. Its greeting brings `driver`: the
//! class's `name`, the constructor's `arguments`, the `interface` and the `paths` that `[methods]`
//! names. A driver that finds members by reflection answers with a [`Class`], and is then sent
//! `{"op":"bind", ...}` with the fields of a [`Binding`]. A driver that is generated and compiled
//! is bound beforehand. A value that fits no type of a model is sent as `{"foreign":"what it is"}`.
//!
//! [`Class`]: binding::Class

pub mod binding;
pub mod interface;
pub mod member;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use sneakpath_process::build_cache::BuildCache;
use sneakpath_process::invocation::Invocation;

use crate::{Binding, Code, Interface, Settings};

/// How the code of one language is built and started.
pub trait Driver: Debug + Sync {
    /// The error holds all that a compiler said.
    fn build(&self, job: &Job<'_>) -> Result<Built, String>;

    /// What the names of the code's functions start with, where a prefix stands for a class.
    fn prefix(&self, _code: &Code) -> Option<String> {
        None
    }
}

/// What a driver is built from.
pub struct Job<'a> {
    pub code: &'a Code,
    /// Absolute, as `file` is.
    pub folder: &'a Path,
    pub file: PathBuf,
    pub settings: &'a Settings,
    pub interface: &'a Interface,
    pub builds: &'a BuildCache,
}

/// A driver that is ready to start.
pub struct Built {
    pub invocation: Invocation,
    /// `None` for a driver that lists the members itself, once it runs.
    pub binding: Option<Binding>,
}
