//! Explores code that has no model.
