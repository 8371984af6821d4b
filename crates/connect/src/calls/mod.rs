//! Calls code that has no model. A *caller* is to such code what a driver is to a modelled class.
//!
//! It lists what is public in a [`Catalogue`], and then runs [`Script`]s: calls whose arguments may
//! be the results of earlier ones. It decides nothing. It is a child process that answers lines of
//! JSON, and keeps the code from reading or writing those streams.
//!
//! | request | reply |
//! | --- | --- |
//! | `{"op":"list"}`, which comes first | the [`Catalogue`], or `{"error":"why"}` if the code does not load |
//! | `{"op":"run","scripts":[...],"keeps_state":false}` | one line for each script, sent as it ends: a [`Run`] |
//!
//! For `run`, a caller first calls `next()` of the [runtime](crate::mutant_switch), if the code is
//! woven. Then, for each script:
//!
//! 1. It sets the clock back. Unless `keeps_state`, it also puts back what the code keeps outside its
//!    objects, as far as a driver does.
//! 2. It takes the [`Step`]s in order. It goes on after an exception that is [`Blame::Deliberate`],
//!    and stops after any other. It awaits what is asynchronous.
//! 3. It calls `next()`, and replies.
//!
//! The process can write only to `TMPDIR`, and can open no socket. A test that is written from a
//! script will have no such guard, so a caller gives a [`Blame::Misfit`] for a call that tries to change
//! a file, start a process or use the network, even if the code catches the error. So too for one that
//! looks at files or the environment, since elsewhere it may go on to do harm.
//!
//! The code reads a virtual clock where the language has one. Random numbers are not seeded, so that
//! what depends on them shows as unsteady.

mod catalogue;
mod datum;
mod script;
mod session;

use std::fmt::Debug;
use std::path::Path;

use sneakpath_process::{BuildCache, BuildError, Environment, Invocation};

pub use self::catalogue::{COLLECTION, Callable, Catalogue, Input, OTHER_KEYWORDS, Sort, Usage};
pub use self::datum::{Blame, Callback, Datum, Object, Raised, Real};
pub use self::script::{Call, Run, Script, Step};
pub use self::session::{Loss, Session, SessionError};
use crate::{Code, Settings};

/// How the caller of one language is built and started.
pub trait Caller: Debug + Sync {
    /// Prepares it for the code, which it may compile. Builds of the same code, with or without
    /// probes or a mutant, must list the same callables in the same order.
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError>;

    /// Variables that change what no test may rely on, such as the order of a set.
    fn disturbance(&self) -> Environment {
        Environment::new()
    }
}

/// What a caller is built from. All paths are absolute, and lead into a copy of the project.
pub struct Job<'a> {
    /// Files, manifests or libraries. One with a name stands for that class or function alone, and
    /// any other for all that is public in it.
    pub sources: &'a [Code],
    /// Of the project. A [`Catalogue`] names files by their paths from here.
    pub root: &'a Path,
    /// Where the caller runs, and where the paths of the settings start.
    pub folder: &'a Path,
    pub settings: &'a Settings,
    /// It lasts as long as the caller is used.
    pub builds: &'a BuildCache,
}
