//! `sneakpath test`: what it runs, what it compares, and what it says.

mod adapters;
mod deeper;
mod online;
mod oracles;
mod states;
mod test;
mod values;
