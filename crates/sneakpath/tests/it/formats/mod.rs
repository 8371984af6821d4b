//! The file formats of other tools.

mod convert;
mod corpus;
mod diagrams;
mod graphwalker;
mod scxml;
