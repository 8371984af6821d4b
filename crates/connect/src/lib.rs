//! Reaches what is under test, and makes it an `Implementation`. Internal to Sneakpath: nothing here is stable.
//!
//! A [`Target`] is what the user names. It is built once into a [`Program`], which starts instances
//! in one of three ways:
//!
//! - An *adapter* is a child process that speaks the protocol, in lines of JSON. A [`driver`] is a
//!   built-in adapter for source code.
//! - A *server* is sent lines or bytes over TCP or UDP, or HTTP requests. An adapter may also have one beside it.
//! - A *page* runs in a browser: see [`web`].
//!
//! Code with no model is reached through [`calls`].

mod adapter;
mod address;
pub mod calls;
pub mod driver;
pub mod mutant_switch;
mod program;
mod reading;
mod real_time;
mod secrets;
mod server;
mod settings;
mod target;
pub mod web;

pub use address::{Address, Scheme};
pub use driver::{
    Binding, BoundInput, InputSignature, Interface, Kind, Member, Parameter, Role, Shape,
    TIME_METHODS, letters,
};
pub use program::Program;
pub use secrets::{Secrets, command_outline, target_outline};
pub use server::{ConfigError, Extent, Requests};
pub use settings::{LanguageOptions, LanguageTable, Settings};
pub use target::{Code, Origin, Target, is_page};
