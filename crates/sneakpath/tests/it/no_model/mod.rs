//! `harden` with no model, and `compare`.

mod comparing;
mod go;
mod hardening;
mod rust;
