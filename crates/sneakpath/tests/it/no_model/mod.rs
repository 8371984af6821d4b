//! `harden` with no model, and `compare`.

mod c;
mod comparing;
mod go;
mod hardening;
mod java;
mod python;
mod rust;
