//! The tests and classes that the commands write, run by real compilers and frameworks.

mod codegen;
mod export;
mod parts;
pub mod playwright;
