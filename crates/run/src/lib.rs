//! The adapter protocol and the language drivers. Internal to Sneakpath: nothing here is stable.

mod adapter;
mod address;
mod binding;
mod capture;
mod channel;
mod control;
mod drivers;
mod group;
mod interface;
mod invocation;
mod member;
pub mod mutate;
mod program;
mod protocol;
mod quote;
mod server;
mod settings;
mod signals;
pub mod slurm;
mod source_file;
mod syntax;
mod target;
pub mod web;
mod words;
mod workshop;

pub use address::{Address, Scheme};
pub use binding::{Binding, BoundInput, TIME_METHODS, letters};
pub use capture::{Ending, capture};
pub use interface::{InputSignature, Interface, Shape};
pub use member::{Kind, Member, Parameter, Role};
pub use program::Program;
pub use server::Mistake;
pub use settings::Settings;
pub use signals::end_children_on_signal;
pub use target::{Code, Language, Target, TargetError, is_page};
pub use words::Words;
