//! A suite as tests in a programming language.
//!
//! `script` says what is done and expected, in no language. `subject` says which members that
//! concerns. `listing` turns both into lines through a language's `Printer`, and `template` puts
//! the imports and helpers that those lines need around them. A page has no members, so `playwright`
//! writes its lines from the script alone.

mod c;
mod java;
mod listing;
mod node;
pub mod playwright;
mod printer;
mod python;
mod rust;
mod script;
mod subject;
mod template;

use std::path::Path;

pub use listing::Listing;
pub use script::Script;
pub use subject::{Callee, by_convention};

use super::spelling::Language;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Framework {
    Junit,
    Pytest,
    Node,
    Rust,
    C,
    Playwright,
}

impl Framework {
    pub fn of(language: Language) -> Self {
        match language {
            Language::Java => Self::Junit,
            Language::Python => Self::Pytest,
            Language::JavaScript => Self::Node,
            Language::Rust => Self::Rust,
            Language::C => Self::C,
        }
    }

    pub fn language(self) -> Language {
        match self {
            Self::Junit => Language::Java,
            Self::Pytest => Language::Python,
            Self::Node | Self::Playwright => Language::JavaScript,
            Self::Rust => Language::Rust,
            Self::C => Language::C,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Junit => "junit",
            Self::Pytest => "pytest",
            Self::Node => "node",
            Self::Rust => "rust",
            Self::C => "c",
            Self::Playwright => "playwright",
        }
    }

    /// Tests of a class. `output` is where the text will be, so that it can find the class from there.
    pub fn print(
        self,
        script: &Script,
        subject: &Callee,
        output: Option<&Path>,
    ) -> Result<Listing> {
        match self.language() {
            Language::Java => Listing::of(script, subject, &java::Junit::new(subject, output)?),
            Language::Python => Listing::of(script, subject, &python::Pytest::new(subject, output)),
            Language::JavaScript => {
                Listing::of(script, subject, &node::NodeTest::new(subject, output))
            }
            Language::Rust => Listing::of(script, subject, &rust::RustTest::new(subject, output)),
            Language::C => Listing::of(script, subject, &c::CTest::new(subject, output)),
        }
    }
}
