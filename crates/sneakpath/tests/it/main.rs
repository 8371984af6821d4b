//! The real binary, as its users meet it.

mod adapters;
mod check;
mod classes;
mod configuration;
mod corpus;
mod diagrams;
mod draw;
mod examples;
mod generate;
mod graphwalker;
mod sandbox;
mod score;
mod scxml;
mod simulate;
mod states;
mod suites;
mod terminal;
mod test;
