//! What a language gives to `codegen` and to `init`.

use sneakpath_model::Model;

use super::class::{Class, Ty};
use super::source_text::SourceText;
use crate::{Result, Spelling};

/// Prints a class in one language. Every language prints stubs, and some also whole classes.
pub trait ClassPrinter: Sync {
    /// That of its language.
    fn spelling(&self) -> &'static Spelling;

    /// The names that its text uses and nothing may hide, with spaces between them.
    fn predefined(&self) -> &'static str;

    /// Adds the class to a file that has its first comments.
    fn print(&self, class: &Class, source: &mut SourceText);

    /// Whether it prints the bodies of methods, and the run-time part that they call. If not, it
    /// is given only stubs.
    fn prints_bodies(&self) -> bool {
        false
    }

    /// What starts a private member's name, where that alone makes it private.
    fn private_prefix(&self) -> Option<&'static str> {
        None
    }

    /// Whether a field and a method cannot have the same name.
    fn has_one_member_scope(&self) -> bool {
        false
    }

    /// Whether a file must have exactly the name of its class.
    fn names_file_after_class(&self) -> bool {
        false
    }

    /// The type in which a stub gives several outputs or states.
    fn several_texts(&self) -> Ty {
        Ty::texts()
    }

    /// The most statements and operands in a method, if the language has a limit.
    fn max_method_size(&self) -> Option<usize> {
        None
    }

    /// Refuses a model whose class would not compile, for its size or its types.
    fn check(&self, _: &Model, _: &Class) -> Result<()> {
        Ok(())
    }
}
