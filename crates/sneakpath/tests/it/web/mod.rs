//! Implementations that are web pages.

mod browser;
mod rip;
pub mod web_examples;
