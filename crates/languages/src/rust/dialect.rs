//! What the operators know of Rust.

use sneakpath_mutate::Dialect;
use sneakpath_mutate::syntax::Grammar;

#[derive(Debug)]
pub(super) struct RustDialect;

impl Dialect for RustDialect {
    fn grammar(&self) -> Grammar {
        Grammar::Rust
    }
}
