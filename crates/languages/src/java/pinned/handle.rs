//! What the caller tells of each callable, and of types. `Operation.java` and `JavaType.java` write it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use sneakpath_emit::{EmitError, Result};

#[derive(Deserialize)]
pub(super) struct Notes {
    pub owners: BTreeMap<String, Type>,
    /// Those of the sources under test.
    pub packages: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Handle {
    pub form: Form,
    /// The class that is named, or whose object is called.
    pub home: Type,
    pub result: Type,
    pub parameters: Vec<Parameter>,
    /// Whether its result may need a cast, or is too long to nest.
    pub needs_variable: bool,
    /// Whether the items of its last argument may stand by themselves.
    pub spreads: bool,
    /// The type arguments of a generic method, and whether `javac` can tell them from its arguments.
    pub witness: Vec<Type>,
    pub is_inferred: bool,
    /// What a test that calls it has to declare.
    pub throws: Option<String>,
    /// The only one from which it can be called.
    pub package: Option<String>,
    /// What waits for a future.
    pub suffix: String,
    /// Those of a stub.
    pub methods: Vec<Method>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    New,
    Static,
    #[default]
    Method,
    OfConstant,
    StaticField,
    Field,
    Assign,
    Stub,
    Contents,
    Serialized,
    Length,
    Index,
}

#[derive(Deserialize)]
pub(super) struct Parameter {
    #[serde(rename = "type")]
    pub declared: Type,
    pub cast: Cast,
    /// The method of a functional interface, if it is one.
    pub lambda: Vec<Method>,
}

/// Which arguments need a cast, so that no other overload is chosen.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cast {
    Never,
    /// A null and a lambda.
    Untyped,
    /// All that are not of exactly the parameter's type.
    Always,
}

#[derive(Deserialize)]
pub(super) struct Method {
    pub name: String,
    pub inputs: Vec<Type>,
    pub result: Type,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub(super) struct Type {
    /// As in `? extends `.
    pub wildcard: String,
    /// `None` for a primitive, and for a bare wildcard.
    pub package: Option<String>,
    /// Whether only its package sees it.
    pub is_hidden: bool,
    /// As in `Map.Entry`.
    pub name: String,
    pub arguments: Vec<Type>,
    pub dimensions: usize,
}

pub(super) fn read<T: DeserializeOwned>(json: &serde_json::Value) -> Result<T> {
    T::deserialize(json).map_err(|it| EmitError::Inexpressible(format!("it is no Java: {it}")))
}

impl From<String> for Type {
    fn from(text: String) -> Self {
        Self::of(&text)
    }
}

impl Type {
    /// Reads `~a.b/Outer.Inner<?>[]`.
    pub fn of(mut text: &str) -> Self {
        Self::take(&mut text)
    }

    fn take(rest: &mut &str) -> Self {
        let wildcard = ["? extends ", "? super "].into_iter().find(|it| skip(rest, it));
        let is_hidden = skip(rest, "~");
        let (full, after) = rest.split_at(rest.find(['<', '>', ',', '[']).unwrap_or(rest.len()));
        *rest = after;
        let (package, name) = full.split_once('/').map_or((None, full), |it| (Some(it.0), it.1));
        let mut arguments = Vec::new();
        if skip(rest, "<") {
            arguments.push(Self::take(rest));
            while skip(rest, ", ") {
                arguments.push(Self::take(rest));
            }
            skip(rest, ">");
        }
        let dimensions = std::iter::from_fn(|| skip(rest, "[]").then_some(())).count();
        let (package, name) = (package.map(str::to_owned), name.to_owned());
        Self {
            wildcard: wildcard.unwrap_or("").to_owned(),
            package,
            is_hidden,
            name,
            arguments,
            dimensions,
        }
    }

    /// Its name if it is a primitive or of the JDK, and no array. Else nothing.
    pub fn standard(&self) -> &str {
        let is_standard = self.package.as_ref().is_none_or(|it| it.starts_with("java."));
        if is_standard && self.dimensions == 0 { &self.name } else { "" }
    }

    pub fn is_primitive(&self) -> bool {
        self.package.is_none() && self.dimensions == 0
    }

    /// An array's element, or an argument with no wildcard, or `Object` if it has none.
    pub fn part(&self, place: usize) -> Self {
        match (self.dimensions.checked_sub(1), self.arguments.get(place)) {
            (Some(dimensions), _) => Self { dimensions, ..self.clone() },
            (None, Some(it)) if it.name != "?" => Self { wildcard: String::new(), ..it.clone() },
            _ => Self::of("java.lang/Object"),
        }
    }

    pub fn raw(&self) -> Self {
        Self { arguments: Vec::new(), ..self.clone() }
    }
}

fn skip(rest: &mut &str, start: &str) -> bool {
    rest.strip_prefix(start).map(|after| *rest = after).is_some()
}
