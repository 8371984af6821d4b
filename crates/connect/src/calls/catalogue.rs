//! What a test could call.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Datum;

/// The owner of two helper methods, which a caller may list so that the objects within a result are
/// seen. `length` takes nothing, and `item` an index or a key. Their receiver is any result that is
/// a list, a tuple, a map or a record, and an item that is not there is a misfit.
pub const COLLECTION: &str = "[]";

/// The name of an optional input that takes a record of further keyword arguments. No search fills
/// it: it gets those that another version of the code names.
pub const OTHER_KEYWORDS: &str = "**";

/// All that is public in some code, with what makes its arguments.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Catalogue {
    pub callables: Vec<Callable>,
    /// The name of all that is public but cannot be called, and why.
    pub passed_over: Vec<(String, String)>,
    /// The variables of the environment that the code was seen to read as it loaded. With each may
    /// come a value that would make a difference.
    pub variables: BTreeMap<String, Option<String>>,
    /// Whatever else the language needs to write tests.
    pub notes: serde_json::Value,
}

/// A constructor, function, method or public field. Each overload is one, and an inherited method
/// is listed again for each class that can be made.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Callable {
    /// As the source has it. A constructor is `new`.
    pub name: String,
    /// What people and other languages would call it, if not by its name: `get item` for an operator.
    pub words: Option<String>,
    /// Its class, by a short name that no other class has. Empty for a free function.
    pub owner: String,
    pub usage: Usage,
    pub inputs: Vec<Input>,
    pub returns: Sort,
    /// Whether it is not under test, and only makes arguments or shows results: a date, say.
    pub is_helper: bool,
    /// Of a getter: whether it is read with no call, and may run code all the same, as a property may.
    pub is_property: bool,
    /// Of a constructor: whether its objects share all their state, so that a script has only one.
    pub is_single: bool,
    /// Whatever the language needs to write a call of it.
    pub handle: serde_json::Value,
}

/// How a [`Callable`] is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Usage {
    Constructor,
    /// It needs no object. A static method is one too.
    #[default]
    Function,
    Method,
    /// A field, a property, or a method with no inputs that is declared to change nothing.
    Getter,
    /// Assigns its one input to a field or a property.
    Setter,
}

/// A parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub name: String,
    pub sort: Sort,
    /// Whether it may be [`Datum::Omitted`]. If a later one then cannot be given, the call is a misfit.
    pub is_optional: bool,
    /// Whether it is passed only by its name, so that its place means nothing.
    pub is_keyword_only: bool,
    /// Where no type is declared: what its default value, or its use in the code, suggests.
    pub hints: Vec<Sort>,
}

/// The values that a type has. In JSON, a name such as `"text"`, or as in `{"list":"text"}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    /// Not declared, a type variable, or a type that holds anything.
    #[default]
    Any,
    /// Of a result: there is none.
    Void,
    Null,
    Bool,
    /// The least and the greatest.
    Int(i64, i64),
    /// It is always sent a [`Datum::Real`].
    Real,
    Text,
    /// A text of one character.
    Letter,
    Bytes,
    List(Box<Sort>),
    Set(Box<Sort>),
    Tuple(Vec<Sort>),
    Map(Box<Sort>, Box<Sort>),
    /// Plain data with named fields.
    Record(Vec<Input>),
    /// The members of an enum, or literals.
    Among(Vec<Datum>),
    OneOf(Vec<Sort>),
    /// An object of any of these owners.
    Object(Vec<String>),
    /// A function, with the sort of its result.
    Callback(Box<Sort>),
}

impl Catalogue {
    /// Whether a test starts with this owner. An iterator, say, only comes from another's method.
    pub fn is_entrance(&self, owner: &str) -> bool {
        self.callables.iter().any(|it| it.owner == owner && !it.is_helper && !it.needs_object())
    }

    /// Whether a script means the same in both.
    pub fn lists_the_same_as(&self, other: &Self) -> bool {
        let key = |it: &Callable| (it.title(), it.inputs.len());
        self.callables.iter().map(key).eq(other.callables.iter().map(key))
    }
}

impl Callable {
    pub fn needs_object(&self) -> bool {
        matches!(self.usage, Usage::Method | Usage::Getter | Usage::Setter)
    }

    pub fn words(&self) -> &str {
        self.words.as_deref().unwrap_or(&self.name)
    }

    /// As in `Stack.push`, or `Stack` for its constructor.
    pub fn title(&self) -> String {
        match self.usage {
            Usage::Constructor => self.owner.clone(),
            _ if self.owner.is_empty() => self.name.clone(),
            _ => format!("{}.{}", self.owner, self.name),
        }
    }
}
