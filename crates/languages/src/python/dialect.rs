//! What the operators know of Python.

use sneakpath_mutate::Dialect;
use sneakpath_mutate::syntax::Grammar;

#[derive(Debug)]
pub(super) struct PythonDialect;

impl Dialect for PythonDialect {
    fn grammar(&self) -> Grammar {
        Grammar::Python
    }
}
