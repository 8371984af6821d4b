//! What the drivers of the six languages make of a user's class.

mod classes;
mod clocks;
mod composites;
pub mod conformance;
mod crashes;
mod expressions;
mod go;
mod java;
mod keywords;
mod native;
mod python_threads;
mod scripts;
mod types;
