//! The type under test, and its members.

use indexmap::IndexMap;
use serde_json::json;
use sneakpath_connect::driver::{Class, Kind, Member, Parameter, Role};

use super::items::{Function, Items, Type, head, words};

/// How the harness reaches a member.
#[derive(Clone)]
pub(super) struct Access {
    /// A field has only a name and a type here.
    pub function: Function,
    /// The path of a function, or what follows the object, such as `.clock.advance`.
    pub callee: String,
}

/// Why the source has no one type to test.
#[derive(Debug, thiserror::Error)]
pub(super) enum TypeError {
    #[error("there is no type or public function `{0}`")]
    Missing(String),
    #[error("`{0}` is not public, so no harness can reach it")]
    Private(String),
    #[error("no public type has a public `&mut self` method: add :Type to the target")]
    NoCandidate,
    #[error("there are several types ({}): add :Type to the target", .0.join(", "))]
    Ambiguous(Vec<String>),
}

/// The type that the model describes, seen as a class.
pub(super) struct TestedType<'a> {
    pub items: &'a Items,
    /// The struct or enum itself, never an alias.
    pub ty: &'a Type,
    /// The function that the target names in place of the type.
    pub factory: Option<String>,
    /// One for each member of `class`, whose name is the type as the harness writes it.
    pub accesses: Vec<Access>,
    pub class: Class,
}

impl<'a> TestedType<'a> {
    pub fn find(
        items: &'a Items,
        name: Option<&str>,
        mapped: &IndexMap<String, String>,
    ) -> Result<Self, TypeError> {
        let segments: Vec<_> = name.iter().flat_map(|name| words(name)).collect();
        let free = items.functions_of("");
        let (named, factory) = match segments[..] {
            [] => (only_type(items)?, None),
            [.., last] if items.type_named(last).is_some() => (type_at(items, &segments), None),
            [ref before @ .., last] => {
                let owner = before.last().and_then(|name| items.type_named(name));
                let function = free.iter().find(|function| function.item.name == last);
                let made = function.and_then(|function| {
                    let types = words(&function.returns).filter_map(|word| items.type_named(word));
                    types.min_by_key(|ty| ty.item.name == "Result")
                });
                let missing = || TypeError::Missing(last.to_owned());
                (owner.or(made).ok_or_else(missing)?, Some(last.to_owned()))
            }
        };
        let private = || TypeError::Private(named.item.name.clone());
        let mut path = items.path_of(&named.item).ok_or_else(private)?;
        if !named.generics.is_empty() {
            path += &format!("<{}>", vec!["i64"; named.generics.len()].join(", "));
        }
        let meant = named.meaning.as_ref().and_then(|meaning| items.type_named(head(meaning)));
        let class = Class { name: path, ..Class::default() };
        let ty = meant.unwrap_or(named);
        let mut tested = Self { items, ty, factory, accesses: Vec::new(), class };
        tested.add_own_members();
        for function in free {
            if let Some(path) = items.path_of(&function.item).filter(|_| tested.makes(function)) {
                tested.add(&function.item.name, Role::Factory, function, path);
            }
        }
        mapped.values().filter(|path| path.contains('.')).for_each(|path| tested.add_path(path));
        Ok(tested)
    }

    pub fn is_own(&self, word: &str) -> bool {
        word == "Self" || word == self.ty.item.name || word == head(&self.class.name)
    }

    fn makes(&self, function: &Function) -> bool {
        let mut inner = words(&function.returns).skip_while(|word| {
            word.starts_with(char::is_lowercase) || matches!(*word, "Result" | "Option" | "Box")
        });
        function.receiver.is_none() && inner.next().is_some_and(|word| self.is_own(word))
    }

    fn add_own_members(&mut self) {
        let derived = self.ty.derives_default.then(|| {
            let mut function = Function::default();
            function.item.name = "default".to_owned();
            Function { returns: "Self".into(), signature: "default()".into(), ..function }
        });
        for function in self.items.functions_of(&self.ty.item.name).into_iter().chain(&derived) {
            let name = &function.item.name;
            let role = match self.makes(function) {
                true if name == "new" => Role::Constructor,
                true => Role::Factory,
                false => Role::Method,
            };
            self.add(name, role, function, format!("<{}>::{name}", self.class.name));
        }
        for (name, ty) in &self.ty.fields {
            self.add(name, Role::Field, &field(name, ty), format!(".{name}"));
        }
    }

    /// Follows public fields, as in `clock.advance`.
    fn add_path(&mut self, path: &str) {
        let items = self.items;
        let Some((fields, last)) = path.rsplit_once('.') else { return };
        let owner = fields.split('.').try_fold(self.ty, |owner, name| {
            let (_, ty) = owner.fields.iter().find(|(field, _)| field == name)?;
            words(ty).find_map(|word| items.type_named(word))
        });
        let Some(owner) = owner else { return };
        let methods = items.functions_of(&owner.item.name).into_iter();
        for method in methods.filter(|it| it.item.name == last && it.receiver.is_some()) {
            self.add(path, Role::Method, method, format!(".{path}"));
        }
        for (name, ty) in owner.fields.iter().filter(|(name, _)| name == last) {
            self.add(path, Role::Field, &field(name, ty), format!(".{path}"));
        }
    }

    fn add(&mut self, name: &str, role: Role, function: &Function, callee: String) {
        let parameter = |ty: &String| Parameter {
            kind: self.kind(ty),
            type_name: ty.clone(),
            ..Parameter::default()
        };
        // Only enums have to be named by whoever writes a call.
        let types = function.parameters.iter().chain([&function.returns]);
        let enums = types.flat_map(|ty| words(ty)).filter_map(|word| {
            let ty = self.items.type_named(word)?;
            let variants = Vec::from_iter(ty.variants.as_ref()?.iter().map(|(name, _)| name));
            let path = self.items.path_of(&ty.item)?;
            Some((word.to_owned(), json!({"path": path, "variants": variants})))
        });
        let member = Member {
            name: name.trim_start_matches("r#").to_owned(),
            role,
            parameters: function.parameters.iter().map(parameter).collect(),
            returns: function.returns.clone(),
            is_async: function.is_async,
            signature: function.signature.clone(),
            handle: json!({
                "position": self.accesses.len(),
                "callee": callee,
                "receiver": function.receiver,
                "trait": function.of_trait.as_ref().and_then(|name| self.items.trait_path(name)),
                "enums": serde_json::Map::from_iter(enums),
            }),
            ..Member::default()
        };
        self.class.members.push(member);
        self.accesses.push(Access { function: function.clone(), callee });
    }

    /// Only for choosing among members and for messages: the compiler picks the conversion.
    fn kind(&self, ty: &str) -> Kind {
        let is_width = |width: &str| width == "size" || width.parse::<u8>().is_ok();
        match head(ty) {
            _ if ty.contains('[') => Kind::Collection,
            "Vec" | "VecDeque" | "BTreeSet" | "HashSet" | "IntoIterator" => Kind::Collection,
            name if self.is_own(name) && self.ty.variants.is_none() => Kind::Collection,
            "bool" => Kind::Bool,
            "f32" | "f64" => Kind::Real,
            "str" | "String" | "char" => Kind::Text,
            "Duration" => Kind::Int,
            name if name.strip_prefix(['i', 'u']).is_some_and(is_width) => Kind::Int,
            name if self.items.type_named(name).is_some_and(|it| it.variants.is_some()) => {
                Kind::Enum
            }
            _ => Kind::Any,
        }
    }
}

fn field(name: &str, ty: &str) -> Function {
    let (returns, signature) = (ty.to_owned(), format!("{name}: {ty}"));
    Function { returns, signature, receiver: Some("&self"), ..Function::default() }
}

/// Of the types with the last segment's name, the one whose path ends most like the segments.
fn type_at<'a>(items: &'a Items, segments: &[&str]) -> &'a Type {
    let likeness = |ty: &&Type| {
        let path = items.path_of(&ty.item)?;
        Some(path.rsplit("::").zip(segments.iter().rev()).take_while(|(a, b)| a == *b).count())
    };
    let named = items.types.iter().filter(|ty| Some(&ty.item.name.as_str()) == segments.last());
    named.rev().max_by_key(likeness).expect("a type has this name")
}

/// The one public type whose methods can change it.
fn only_type(items: &Items) -> Result<&Type, TypeError> {
    let changes = |it: &&Function| it.receiver == Some("&mut self");
    let is_candidate = |ty: &&Type| {
        items.path_of(&ty.item).is_some() && items.functions_of(&ty.item.name).iter().any(changes)
    };
    match Vec::from_iter(items.types.iter().filter(is_candidate))[..] {
        [only] => Ok(only),
        [] => Err(TypeError::NoCandidate),
        ref several => {
            Err(TypeError::Ambiguous(several.iter().map(|ty| ty.item.name.clone()).collect()))
        }
    }
}
