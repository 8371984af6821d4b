//! Writes tests and classes as source code. Internal to Sneakpath: nothing here is stable.
//!
//! This is the half that is the same in every language. A language adds a [`Spelling`], an
//! [`export::Exporter`] for each test framework, a [`pinned::Printer`], and a [`codegen::ClassPrinter`].

pub mod codegen;
mod error;
pub mod export;
mod identifiers;
pub mod pinned;
mod spelling;
mod template;

pub use error::{EmitError, Result};
pub use identifiers::{Case, is_dotted_name, mentions, words};
pub use spelling::{Spelling, commas};
pub use template::Template;
