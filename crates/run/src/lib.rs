//! The adapter protocol and the language drivers. Internal to Sneakpath: nothing here is stable.

mod adapter;
mod channel;
mod group;
mod interface;
mod protocol;
mod quote;
mod recipe;
mod settings;
mod target;

pub use adapter::launch;
pub use group::end_children_on_signal;
pub use interface::{InputSignature, Interface, Shape};
pub use settings::Settings;
pub use target::{Target, TargetError};
