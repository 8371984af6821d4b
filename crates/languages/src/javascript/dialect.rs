//! What the operators know of JavaScript.

use sneakpath_mutate::Dialect;
use sneakpath_mutate::syntax::Grammar;

#[derive(Debug)]
pub(super) struct JavaScriptDialect;

impl Dialect for JavaScriptDialect {
    fn grammar(&self) -> Grammar {
        Grammar::JavaScript
    }
}

#[derive(Debug)]
pub(super) struct TypeScriptDialect;

impl Dialect for TypeScriptDialect {
    fn grammar(&self) -> Grammar {
        Grammar::TypeScript
    }
}
