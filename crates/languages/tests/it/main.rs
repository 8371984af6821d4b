//! Real adapters and real Python, in temporary folders.

mod c;
mod children;
mod example;
mod java;
mod mutation;
mod project;
mod protocol;
mod python;
mod python_refusals;
mod rust;
mod script;
mod target;
mod tools;
mod unobserved;
