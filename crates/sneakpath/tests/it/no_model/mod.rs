//! `harden` with no model, and `compare`.

mod comparing;
mod hardening;
mod rust;
