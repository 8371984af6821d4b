//! The adapter protocol and the language drivers. Internal to Sneakpath: nothing here is stable.

mod adapter;
mod binding;
mod channel;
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
pub mod slurm;
mod syntax;
mod target;
pub mod web;
mod workshop;

pub use binding::{Binding, BoundInput, TIME_METHODS, letters};
pub use group::end_children_on_signal;
pub use interface::{InputSignature, Interface, Shape};
pub use member::{Kind, Member, Parameter, Role};
pub use program::Program;
pub use server::{Address, Mistake, Scheme};
pub use settings::{Settings, Words};
pub use target::{Code, Language, Target, TargetError};
