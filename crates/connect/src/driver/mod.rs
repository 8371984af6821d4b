//! Drivers, which run a class or a module of some language behind the adapter protocol.
//!
//! A driver speaks the adapter protocol, with a few additions. Its greeting brings `driver`: the
//! class's `name`, the constructor's `arguments`, the `interface` and the `paths` that `[methods]`
//! names. A driver that finds members by reflection answers with a [`Class`], and is then sent
//! `{"op":"bind", ...}` with the fields of a [`Binding`]. A driver that is generated and compiled
//! is bound beforehand. One whose language drops types at run time answers with the `sources` that
//! it has [`Loaded`], is sent `{"op":"declare","declarations":...}`, and only then gives its
//! [`Class`]. A value that fits no type of a model is sent as `{"foreign":"what it is"}`.

mod binding;
mod interface;
mod member;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildCache, BuildError, Invocation};

pub use self::binding::{BindError, Binding, BoundInput, Class, TIME_METHODS, bind};
pub use self::interface::{InputSignature, Interface, Shape};
pub use self::member::{Kind, Member, Parameter, Role, letters};
use crate::{Code, Settings};

/// How the code of one language is built and started.
pub trait Driver: Debug + Sync {
    /// Prepares the driver for the code, which it may compile.
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError>;

    /// What each of the sources declares, in a form of the driver's own.
    fn declarations(&self, _sources: &[Loaded]) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// What the names of the code's functions start with, where a prefix stands for a class.
    fn prefix(&self, _code: &Code) -> Option<String> {
        None
    }
}

/// Source code that a running driver has loaded.
#[derive(serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Loaded {
    File(PathBuf),
    /// Of a class whose file the driver may not know.
    Text(String),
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
