//! `harden` with no model, and `compare`.

mod c;
mod comparing;
mod go;
mod hardening;
mod java;
mod javascript;
mod python;
mod rust;
