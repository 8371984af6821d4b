//! Commands that work on a model alone.

mod check;
mod draw;
mod generate;
mod simulate;
