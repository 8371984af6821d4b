//! The real binary, as its users meet it.

mod adapters;
mod check;
mod configuration;
mod corpus;
mod generate;
mod sandbox;
mod score;
mod simulate;
mod suites;
mod terminal;
mod test;
