//! Reaches what is under test: an adapter, a server or a page. Internal to Sneakpath: nothing here is stable.

pub mod adapter;
pub mod address;
pub mod driver;
pub mod mutant_switch;
pub mod program;
pub mod reading;
pub mod real_time;
pub mod secrets;
pub mod server;
pub mod settings;
pub mod target;
pub mod web;

pub use address::{Address, Scheme};
pub use driver::{
    Binding, BoundInput, InputSignature, Interface, Kind, Member, Parameter, Role, Shape,
    TIME_METHODS, letters,
};
pub use program::Program;
pub use secrets::{Secrets, command_outline, target_outline};
pub use server::ConfigError;
pub use settings::Settings;
pub use target::{Code, Target, is_page};
