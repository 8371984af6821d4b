//! The real binary, as its users meet it.

mod adapters;
mod check;
mod classes;
mod configuration;
mod convert;
mod corpus;
mod diagrams;
mod draw;
mod examples;
mod generate;
mod graphwalker;
mod library;
mod manual;
mod oracles;
mod sandbox;
mod score;
mod scxml;
mod servers;
mod simulate;
mod states;
mod suites;
mod terminal;
mod test;
