//! What the operators know of a language, and through it of a file.
//!
//! A [`Dialect`] is mostly tables: a [`Grammar`] says what its nodes are, a [`Spelling`] how to write
//! the few things that operators write, and its [`Feature`]s where it differs from the plain case.
//! With these an [`Outline`] finds a file's variables and guesses its types. The operators then
//! propose changes, and ask the dialect about each [`Edit`] that some compiler refuses.

mod flow;
mod inference;
mod library;
mod outline;
mod tables;
mod types;
mod variable;
mod variables;

use std::fmt::Debug;
use std::path::Path;

pub use self::library::{Library, is_listed};
pub use self::outline::Outline;
pub use self::tables::{Feature, Spelling};
pub use self::types::{Numeral, Sort, Type, Value};
pub use self::variable::Variable;
use crate::syntax::{Grammar, Node, SyntaxError};

/// All that the operators need to know of one language.
pub trait Dialect: Debug + Sync {
    fn grammar(&self) -> &'static Grammar;

    fn spelling(&self) -> &'static Spelling;

    fn library(&self) -> &'static Library;

    fn features(&self) -> &'static [Feature];

    /// Whether `node`, in that field of `parent`, must stay as it is with all that is in it. Names,
    /// types and kinds with [`Mark::Inert`](crate::syntax::Mark::Inert) always do.
    fn is_inert(&self, parent: Node<'_>, field: &str, node: Node<'_>) -> bool;

    /// The variable that `node` declares, if it declares one. The outline has no types yet.
    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>>;

    /// The sort of a type whose name [`Type::named`] does not know.
    fn sort_of(&self, name: &str) -> Sort;

    /// The plainest value of a type other than a boolean, such as `0`. Unless `is_declared`, the type
    /// is only that of the value to be replaced.
    fn default_of(&self, found: Type<'_>, is_declared: bool) -> Option<String>;

    /// Whether the code would still compile and load. A wrong yes costs a build, and a wrong no
    /// loses a mutant.
    fn allows<'a>(&self, outline: &Outline<'a>, edit: Edit<'a>) -> bool;

    /// As [`allows`](Self::allows), for each change once it has its text. It is for rules that any
    /// operator may break, such as that every variable must be used.
    fn takes<'a>(&self, _outline: &Outline<'a>, _node: Node<'a>, _replacement: &str) -> bool {
        true
    }

    /// The type of an expression, where the language has a rule of its own for it.
    fn infer<'a>(&self, _outline: &Outline<'a>, _node: Node<'a>) -> Option<Type<'a>> {
        None
    }

    /// The type that a value must have, if it is one of a list that is assigned or returned.
    fn destination_in_list<'a>(
        &self,
        _outline: &Outline<'a>,
        _value: Node<'a>,
    ) -> Option<Type<'a>> {
        None
    }

    /// The type that a method belongs to, if it is declared outside it.
    fn receiver_of<'a>(&self, _function: Node<'a>) -> Option<&'a str> {
        None
    }

    /// The code in a file that may hold other text too. Each part must keep its offset.
    fn code_in(&self, _path: &Path, text: &str) -> Result<String, SyntaxError> {
        Ok(text.to_owned())
    }

    /// Whether an attribute makes a test of what follows it. Tests are never mutated.
    fn marks_test(&self, _attribute: Node<'_>) -> bool {
        false
    }

    /// The code that `node` asks to be left unmutated, if it is such an attribute or annotation.
    fn skipped_by<'a>(&self, _outline: &Outline<'a>, _node: Node<'a>) -> Option<Node<'a>> {
        None
    }

    /// Whether it is an idiom whose mutants, and those of all in it, are of no interest. The
    /// [`Library`] lists the calls that are.
    fn is_dull<'a>(&self, _outline: &Outline<'a>, _node: Node<'a>) -> bool {
        false
    }

    /// Whether a part of a condition declares a variable, which the code after it needs.
    fn binds_name(&self, _part: Node<'_>) -> bool {
        false
    }

    /// Whether the code in `node` has no `this`, though it is in a class.
    fn lacks_instance(&self, _node: Node<'_>) -> bool {
        false
    }

    /// The type of an expression whose role does not tell it, such as a list or a new object.
    fn type_of<'a>(&self, _node: Node<'a>) -> Type<'a> {
        Type::default()
    }

    /// The type that a suffix, which may be empty, gives to a number.
    fn type_of_suffix<'a>(&self, _suffix: &'a str) -> Option<Type<'a>> {
        None
    }

    /// The name of the type that indexing gives.
    fn element_of<'a>(&self, collection: Type<'a>) -> Option<&'a str> {
        collection.name.strip_suffix("[]")
    }

    /// Whether a left operand needs brackets before an operator, however tightly it binds.
    fn is_misread_before(&self, _operand: Node<'_>, _operator: &str) -> bool {
        false
    }

    /// Why a field would have its initial value even if that were not given.
    fn why_value_is_implied(&self, _field: Variable<'_>) -> Option<&'static str> {
        None
    }
}

/// A change that some languages refuse.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    DeleteStatement(Node<'a>),
    /// `break` for `continue`, or the other way round.
    SwapJump(Node<'a>),
    /// A constant for a condition, or one truth value for the other.
    FixTruth(Node<'a>),
    /// One arithmetic operator for another.
    Arithmetic {
        old: &'a str,
        new: &'a str,
        left: Node<'a>,
        right: Node<'a>,
    },
    /// Another whole number for a literal, to which the code around may give a type.
    Integer {
        literal: Node<'a>,
        old: Numeral<'a>,
        new: i128,
        expected: Type<'a>,
    },
    /// The empty string for a literal with this prefix before its quote.
    EmptyText {
        prefix: &'a str,
    },
    /// A minus sign before a number of this type.
    Negate(Type<'a>),
    /// `++` or `--` on a variable that is not final.
    Step(Variable<'a>),
    /// One variable of this type for another.
    SwapVariable(Type<'a>),
    /// A call gives way to its receiver or its argument.
    DropCall(Node<'a>),
    /// Deletes a decorator or an annotation.
    Undecorate(Node<'a>),
    /// Adds `static` to the declaration of a field, or takes it away.
    ToggleStatic {
        field: Variable<'a>,
        declaration: Node<'a>,
    },
}
