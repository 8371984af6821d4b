//! The real binary, as its users meet it.

mod analysis;
mod command_line;
mod drivers;
mod emitted_code;
mod examples;
mod formats;
mod frozen;
mod learning;
mod library;
mod manual;
mod models;
mod mutation;
mod network;
mod no_model;
mod own_tests;
mod sandbox;
mod snapshots;
mod verdicts;
mod web;

#[path = "../../../languages/tests/it/tools.rs"]
mod tools;
