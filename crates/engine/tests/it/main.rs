mod arbitrary;
mod brute_force;
mod criteria;
mod exploration;
mod findings;
mod proofs;
mod scores;
mod support;
