//! Drivers, which run a class or a module of some language behind the adapter protocol.
//!
//! A driver speaks the adapter protocol, with a few additions. Its greeting brings `driver`: the
//! class's `name`, its `library` or null, the `interface`, the `paths` that `[methods]` names, and how
//! to make an object: the constructor's `arguments` in order and its `keywords` by name, or else the
//! expression `construct`. A driver that finds members by reflection answers with a [`Class`], and is then sent
//! `{"op":"bind", ...}` with the fields of a [`Binding`]. A driver that is generated and compiled
//! is bound beforehand. One whose language drops types at run time answers with the `sources` that
//! it has [`Loaded`], is sent `{"op":"declare","declarations":...}`, and only then gives its
//! [`Class`]. A value that fits no type of a model is sent as `{"foreign":"what it is"}`.
//!
//! A driver opts in to the rest by [`Driver::library`] and [`Driver::abilities`]:
//!
//! - An entry of `[methods]` that [`is_expression`] is bound as a member with [`Role::Expression`],
//!   whose name is the text. The driver makes it a function of the object, called `it`, and of the
//!   input's `parameter_names` (`ms` for a wait). So values are passed, and never pasted into code.
//!   What it gives or throws counts as a method's would. `emit(name, values...)` adds an output to the
//!   step in which it is called. One that does not compile is a `harness_error`.
//! - [`Shape`] says how each type is carried. A handle that is no integer or text is kept in a table
//!   until the reset, and sent as a text: the same one for the same or an equal object.

mod abilities;
mod binding;
mod expression;
mod interface;
mod member;
mod shape;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildCache, BuildError, Invocation};

pub use self::abilities::Abilities;
pub use self::binding::{BindError, Binding, BoundInput, Class, TIME_METHODS, bind};
pub use self::expression::is_expression;
pub(crate) use self::expression::path_in_object;
pub use self::interface::{InputSignature, Interface};
pub use self::member::{Kind, Member, Parameter, Role, letters};
pub use self::shape::Shape;
use crate::{Code, Settings};

/// How the code of one language is built and started.
pub trait Driver: Debug + Sync {
    /// Prepares the driver for the code, which it may compile.
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError>;

    /// What it can do beyond calling members.
    fn abilities(&self) -> Abilities {
        Abilities::default()
    }

    /// The text as a library's class, if this language could spell one so. `folder` is the project's.
    fn library(&self, _text: &str, _folder: &Path) -> Option<Library> {
        None
    }

    /// What each of the sources declares, in a form of the driver's own.
    fn declarations(&self, _sources: &[Loaded]) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// What the names of the code's functions start with, where a prefix stands for a class.
    fn prefix(&self, _code: &Code) -> Option<String> {
        None
    }
}

/// A target that names no file.
pub struct Library {
    /// What a program would import.
    pub path: String,
    /// As [`Code::name`].
    pub name: Option<String>,
    pub claim: Claim,
}

/// How sure a language is that a name is its own. The surest gets it, and a tie is the user's to settle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It could be, but then the project's files would probably say so.
    Possible,
    /// It is spelt as this language's libraries are.
    Likely,
    /// The project's files show it.
    Certain,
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
    /// For a [library](Code::library), the folder that it is imported from.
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
