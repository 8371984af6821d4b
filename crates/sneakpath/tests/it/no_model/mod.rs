//! `harden` with no model, and `compare`.
