//! A model's type, as far as a driver has to know it.

use serde::Serialize;
use sneakpath_model::Type;

use super::member::Kind;

/// Says what to convert a value to and from. Its JSON has these fields.
///
/// | kind | a value's JSON |
/// | --- | --- |
/// | `collection` | a list of `item`s |
/// | `record` | an object, by the names of `fields` |
/// | `map` | an object of `item`s by the text of each `key`, or else a list of `[key, item]` |
/// | `handle` | whatever the driver sent for it, unchanged |
#[derive(Clone, Debug, Default, Serialize)]
pub struct Shape {
    pub kind: Kind,
    /// The kind of the items, for a collection; else the same as `kind`.
    pub element: Kind,
    pub is_set: bool,
    /// The name and the members, for an enumeration or a collection of one.
    pub enumeration: Option<(String, Vec<String>)>,
    /// Whether the value may also be `none`, which is JSON's null.
    pub is_optional: bool,
    /// Whether the integer counts milliseconds, so that the language's duration can stand for it.
    pub is_timer: bool,
    /// That of a record's or a handle's type; else empty.
    pub name: String,
    /// Of a collection's items, or a map's values.
    pub item: Option<Box<Shape>>,
    /// Of a map's keys.
    pub key: Option<Box<Shape>>,
    /// A record's, in the order of their declaration.
    pub fields: Vec<(String, Shape)>,
}

static ANY: Shape = Shape::plain(Kind::Any);

impl Shape {
    /// One that has no parts.
    pub const fn plain(kind: Kind) -> Self {
        Self {
            kind,
            element: kind,
            is_set: false,
            enumeration: None,
            is_optional: false,
            is_timer: false,
            name: String::new(),
            item: None,
            key: None,
            fields: Vec::new(),
        }
    }

    /// That of a model's type.
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Collection(own) => Self::collection(Self::of(&own.element), own.is_set),
            Type::Enum(own) => Self {
                enumeration: Some((own.name.clone(), own.members.clone())),
                ..Self::plain(Kind::Enum)
            },
            Type::Bool => Self::plain(Kind::Bool),
            Type::Real(_) => Self::plain(Kind::Real),
            Type::Text(_) => Self::plain(Kind::Text),
            Type::Range { .. } | Type::Int => Self::plain(Kind::Int),
            Type::Timer => Self { is_timer: true, ..Self::plain(Kind::Int) },
            Type::Optional(inner) => Self { is_optional: true, ..Self::of(inner) },
            Type::Handle(own) => Self { name: own.name.clone(), ..Self::plain(Kind::Handle) },
            Type::Record(own) => Self {
                name: own.name.clone(),
                fields: own.fields.iter().map(|it| (it.name.clone(), Self::of(&it.ty))).collect(),
                ..Self::plain(Kind::Record)
            },
            Type::Map(own) => Self {
                key: Some(Box::new(Self::of(&own.key))),
                item: Some(Box::new(Self::of(&own.value))),
                ..Self::plain(Kind::Map)
            },
        }
    }

    /// A list or a set.
    pub fn collection(item: Self, is_set: bool) -> Self {
        Self {
            element: item.kind,
            is_set,
            enumeration: item.enumeration.clone(),
            item: Some(Box::new(item)),
            ..Self::plain(Kind::Collection)
        }
    }

    /// That of a collection's items or a map's values. It is of any kind where there are none.
    pub fn item(&self) -> &Self {
        self.item.as_deref().unwrap_or(&ANY)
    }

    /// The same for a map's keys.
    pub fn key(&self) -> &Self {
        self.key.as_deref().unwrap_or(&ANY)
    }

    /// Whether it, or a part at any depth, passes the test.
    pub fn has(&self, test: fn(&Self) -> bool) -> bool {
        let fields = self.fields.iter().map(|(_, field)| field);
        let mut parts = self.key.as_deref().into_iter().chain(self.item.as_deref()).chain(fields);
        test(self) || parts.any(|part| part.has(test))
    }

    /// Whether it is a scalar that is no handle, or a collection of those.
    pub fn is_flat(&self) -> bool {
        let is_more = |it: &Self| {
            it.is_optional || matches!(it.kind, Kind::Record | Kind::Map | Kind::Handle)
        };
        self.element != Kind::Collection && !self.has(is_more)
    }
}
