//! Child processes, and all else that depends on the operating system. Internal to Sneakpath: nothing here is stable.

pub mod build_cache;
pub mod capture;
pub mod channel;
pub mod command_line;
pub mod cpu;
pub mod exit;
pub mod group;
pub mod invocation;
pub mod quote;
pub mod signals;
pub mod slurm;
