//! Child processes, and all else that depends on the operating system. Internal to Sneakpath: nothing here is stable.
//!
//! Every child is started as a [`Group`], which ends with Sneakpath and tells the log of
//! `--verbose` about itself. [`capture()`] runs one to its end, a [`Channel`] talks to one, and a
//! [`BuildCache`] runs build tools and keeps what they make. A [`Confinement`] says where
//! children may write.

mod build_cache;
mod build_error;
mod capture;
mod channel;
mod command_line;
mod confinement;
mod group;
mod invocation;
mod log;
pub mod os;
mod quote;
mod signals;
pub mod slurm;
mod temporary;

pub use build_cache::BuildCache;
pub use build_error::{BuildError, StartFailure};
pub use capture::{Ending, capture};
pub use channel::{Channel, ChannelError, FAREWELL, MAX_LINE_BYTES};
pub use command_line::Words;
pub use confinement::{Confinement, unconfined, variable};
pub use group::{Group, end_strays_in};
pub use invocation::{Environment, Invocation, on_path};
pub use os::exit::{describe_exit, is_fault};
pub use quote::{Tail, abridged, excerpt};
pub use signals::end_children_on_signal;
pub use temporary::{TEMPORARY_PREFIX, TemporaryFolder, remove_tree, temporary_file};
