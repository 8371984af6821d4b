//! What the operators need to know of a language.

use std::fmt::Debug;

use crate::syntax::Grammar;

pub trait Dialect: Debug + Sync {
    fn grammar(&self) -> Grammar;
}
