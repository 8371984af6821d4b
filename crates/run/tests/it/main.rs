//! Real adapters and real Python, in temporary folders.

mod children;
mod example;
mod project;
mod protocol;
mod python;
mod python_refusals;
mod target;
