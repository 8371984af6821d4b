//! Scoring and hardening suites with mutants, on one machine and on many.

mod c_mutation;
mod findings;
mod harden;
mod mutate;
mod mutate_pages;
mod mutate_processes;
mod score;
mod shards;
mod since;
mod slurm;
mod slurm_cluster;

pub use mutate::with_pytest;
