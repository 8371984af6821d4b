"""Calls Python code that has no model. `calls/mod.rs` describes the protocol."""
