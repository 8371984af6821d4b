//! A class in no particular language. Its names are already spelt for the one it will be printed in.

use std::collections::BTreeSet;

use sneakpath_model::{BinaryOp, Builtin, UnaryOp};

/// A type.
#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Bool,
    Int,
    Real,
    Text,
    Enum(String),
    /// Never changed in place. A set of the model is a sorted one, because it has indices.
    List(Box<Ty>),
    /// Only in public signatures.
    Set(Box<Ty>),
    Optional(Box<Ty>),
    /// One of [`Class::records`]. Never changed in place.
    Record(String),
    /// From keys to values, in no order. Never changed in place.
    Map(Box<Ty>, Box<Ty>),
}

/// An expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    Nothing,
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(String),
    /// An enumeration and one of its members.
    Member(String, String),
    /// All members of an enumeration, in order.
    Members(String),
    /// A constant, a parameter or a local.
    Name(String),
    Field(String),
    /// A new exception of this class.
    Exception(String),
    Apply(Operation, Vec<Code>),
}

/// What [`Code::Apply`] does with its operands.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    List,
    /// Of keys and values in turn.
    Map,
    /// A record of this type, from its fields in order.
    Record(String),
    /// An optional that holds the operand, or `none` if there is no operand.
    Optional,
    /// What an optional holds, which has this type.
    Unwrap(Ty),
    /// A record's field.
    Field(String),
    /// The first operand, with the second in this field.
    WithField(String),
    /// What a map has for a key, which has this type.
    Lookup(Ty),
    /// A map's keys, as a list in no order.
    Keys,
    /// A value of this type, which stays the same whatever is done to the operand.
    Copy(Ty),
    Unary(UnaryOp),
    /// With the type of the operands.
    Binary(BinaryOp, Ty),
    Conditional,
    /// With the type of the element.
    Index(Ty),
    /// With the type of the first operand.
    Builtin(Builtin, Ty),
    /// The name that an enumeration's member has in the model.
    Label,
    /// A function of the run-time part, by its name in snake case.
    Helper(&'static str),
    Function(String),
    Method(String),
    /// The operand, to be evaluated later.
    Later,
}

/// A statement.
#[derive(Clone, Debug)]
pub enum Line {
    Comment(String),
    Let(String, Ty, Code),
    /// Declares the local list `outputs`.
    StartOutputs,
    /// Adds to a list of outputs.
    Append(Code, Code),
    Assign(Code, Code),
    Do(Code),
    If(Code, Vec<Line>, Vec<Line>),
    For(String, Ty, Code, Vec<Line>),
    Return(Option<Code>),
    Throw(Code),
    /// Throws the language's usual exception for a call that is not allowed now.
    Refuse(String),
    /// The body of a stub's method.
    Unimplemented,
}

/// Who can call a method. Methods are printed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Getter,
    Private,
    /// Private, and sees no fields.
    Function,
}

/// A method, a getter or a function.
#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    pub access: Access,
    pub parameters: Vec<(String, Ty)>,
    pub returns: Option<Ty>,
    pub body: Vec<Line>,
}

/// An enumeration that the class declares.
pub struct Enumeration {
    pub name: String,
    /// Each with its name in the model.
    pub members: Vec<(String, String)>,
}

/// A record that the class declares.
pub struct Record {
    pub name: String,
    pub fields: Vec<(String, Ty)>,
    /// What the model calls each field.
    pub labels: Vec<String>,
    /// The fields that [`Operation::WithField`] names.
    pub assigned: BTreeSet<String>,
}

/// All that a file declares. A constant or a field has a name, a type and a first value.
#[derive(Default)]
pub struct Class {
    pub name: String,
    pub enumerations: Vec<Enumeration>,
    /// Each comes after those that it holds.
    pub records: Vec<Record>,
    pub exceptions: Vec<String>,
    pub constants: Vec<(String, Ty, Code)>,
    pub fields: Vec<(String, Ty, Code)>,
    pub constructor: Vec<Line>,
    pub methods: Vec<Method>,
    /// The sections of the run-time part that a statechart needs.
    pub features: BTreeSet<&'static str>,
}

impl Ty {
    /// A list of texts.
    pub fn texts() -> Self {
        Self::List(Box::new(Self::Text))
    }

    /// Whether it is a list or a set.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_))
    }

    /// Whether it is a list, a set or a map.
    pub fn is_container(&self) -> bool {
        self.is_collection() || matches!(self, Self::Map(..))
    }
}

impl Class {
    /// `Record.field` and the model's name, for each field that the language spells otherwise.
    pub fn renamed_fields(&self) -> impl Iterator<Item = (String, &str)> {
        self.records.iter().flat_map(|record| {
            let fields = record.fields.iter().map(|(field, _)| field).zip(&record.labels);
            let renamed = fields.filter(|(field, label)| field != label);
            renamed.map(|(field, label)| (format!("{}.{field}", record.name), label.as_str()))
        })
    }

    /// Whether the type, or a part of it at any depth, passes the test.
    pub fn holds(&self, ty: &Ty, test: &dyn Fn(&Ty) -> bool) -> bool {
        let holds = |part: &Ty| self.holds(part, test);
        test(ty)
            || match ty {
                Ty::List(part) | Ty::Set(part) | Ty::Optional(part) => holds(part),
                Ty::Map(key, value) => holds(key) || holds(value),
                Ty::Record(name) => {
                    let own = self.records.iter().filter(|record| record.name == *name);
                    own.flat_map(|record| &record.fields).any(|(_, field)| holds(field))
                }
                _ => false,
            }
    }

    /// The types of its records' fields, constants, fields, parameters and results.
    pub fn types(&self) -> impl Iterator<Item = &Ty> {
        let parameters = self.methods.iter().flat_map(|method| &method.parameters);
        let named = self.records.iter().flat_map(|record| &record.fields).chain(parameters);
        let stored = self.constants.iter().chain(&self.fields).map(|(_, ty, _)| ty);
        let results = self.methods.iter().flat_map(|method| &method.returns);
        named.map(|(_, ty)| ty).chain(stored).chain(results)
    }

    /// Whether some map has keys that hold a list, a set or a map, which not every language can hash.
    pub fn has_containers_in_keys(&self) -> bool {
        let is_such = |ty: &Ty| matches!(ty, Ty::Map(key, _) if self.holds(key, &Ty::is_container));
        self.types().any(|ty| self.holds(ty, &is_such))
    }
}

impl Code {
    pub(super) fn outputs() -> Self {
        Self::Name("outputs".to_owned())
    }

    pub(super) fn helper(name: &'static str, arguments: Vec<Code>) -> Self {
        Self::Apply(Operation::Helper(name), arguments)
    }

    pub(super) fn apply(self, operation: Operation) -> Self {
        Self::Apply(operation, vec![self])
    }

    pub(super) fn list(items: impl IntoIterator<Item = Code>) -> Self {
        Self::Apply(Operation::List, items.into_iter().collect())
    }

    pub(super) fn binary(self, op: BinaryOp, ty: Ty, right: Code) -> Self {
        Self::Apply(Operation::Binary(op, ty), vec![self, right])
    }

    pub(super) fn and(self, other: Option<Code>) -> Self {
        other.into_iter().fold(self, |left, right| left.binary(BinaryOp::And, Ty::Bool, right))
    }

    fn size(&self) -> usize {
        match self {
            Self::Apply(_, operands) => 1 + operands.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }
}

impl Line {
    pub(super) fn when(condition: Code, body: Vec<Line>) -> Self {
        Self::If(condition, body, Vec::new())
    }

    /// Whether no line after these could run.
    pub(super) fn ends(block: &[Line]) -> bool {
        match block.last() {
            Some(Self::Return(_) | Self::Throw(_) | Self::Refuse(_)) => true,
            Some(Self::If(_, then, otherwise)) => Self::ends(then) && Self::ends(otherwise),
            _ => false,
        }
    }

    /// Whether it needs [`Line::StartOutputs`].
    pub(super) fn names_outputs(&self) -> bool {
        match self {
            Self::Append(list, _) | Self::Return(Some(list)) => *list == Code::outputs(),
            Self::If(_, then, otherwise) => then.iter().chain(otherwise).any(Self::names_outputs),
            Self::For(.., body) => body.iter().any(Self::names_outputs),
            _ => false,
        }
    }

    /// The operator and its right side, if an assignment can be written as `x += 1`.
    pub fn update<'a>(target: &Code, value: &'a Code) -> Option<(BinaryOp, &'a Code)> {
        match value {
            Code::Apply(
                Operation::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), Ty::Int | Ty::Real),
                operands,
            ) if operands[0] == *target => Some((*op, &operands[1])),
            _ => None,
        }
    }

    /// The number of statements and operands in it.
    pub(super) fn size(&self) -> usize {
        let all = |block: &[Line]| block.iter().map(Self::size).sum::<usize>();
        1 + match self {
            Self::Comment(_) | Self::StartOutputs | Self::Refuse(_) => 0,
            Self::Unimplemented | Self::Return(None) => 0,
            Self::Let(_, _, code) | Self::Do(code) | Self::Throw(code) => code.size(),
            Self::Return(Some(code)) => code.size(),
            Self::Append(one, other) | Self::Assign(one, other) => one.size() + other.size(),
            Self::If(condition, then, otherwise) => condition.size() + all(then) + all(otherwise),
            Self::For(_, _, over, body) => over.size() + all(body),
        }
    }
}
