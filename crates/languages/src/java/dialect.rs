//! What the operators know of Java.

use sneakpath_mutate::Dialect;
use sneakpath_mutate::syntax::Grammar;

#[derive(Debug)]
pub(super) struct JavaDialect;

impl Dialect for JavaDialect {
    fn grammar(&self) -> Grammar {
        Grammar::Java
    }
}
