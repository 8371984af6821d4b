//! What the operators know of C.

use sneakpath_mutate::Dialect;
use sneakpath_mutate::syntax::Grammar;

#[derive(Debug)]
pub(super) struct CDialect;

impl Dialect for CDialect {
    fn grammar(&self) -> Grammar {
        Grammar::C
    }
}
