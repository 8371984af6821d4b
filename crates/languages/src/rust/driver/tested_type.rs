//! The type under test, and its members.

use indexmap::IndexMap;
use serde_json::json;
use sneakpath_connect::driver::{Binding, Class, Kind, Member, Parameter, Role};

use super::items::{Field, Function, Items, Type};
use super::type_text::{head, inner_types, is_integer, referent, words};

use crate::generated::position;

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
    /// What stands for each of its type parameters.
    pub type_arguments: Vec<String>,
    /// The function that the target names in place of the type.
    pub factory: Option<String>,
    /// One for each member of `class`, whose name is the type as the harness writes it.
    pub accesses: Vec<Access>,
    pub class: Class,
}

impl<'a> TestedType<'a> {
    /// `implied` stands for the type parameters that neither the name nor an alias fixes.
    pub fn find(
        items: &'a Items,
        name: Option<&str>,
        mapped: &IndexMap<String, String>,
        implied: &[&str],
    ) -> Result<Self, TypeError> {
        let name = name.unwrap_or_default();
        let segments: Vec<_> = words(name.split(['<', '[']).next().unwrap_or(name)).collect();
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
        let written = inner_types(name);
        let argument = |at| written.get(at).or(implied.get(at)).copied().unwrap_or("i64");
        let mut arguments: Vec<_> = (0..named.generics.len()).map(argument).collect();
        if !arguments.is_empty() {
            let path_of = |word| items.type_named(word).and_then(|ty| items.path_of(&ty.item));
            let paths = arguments.iter().map(|&it| path_of(it).unwrap_or_else(|| it.to_owned()));
            path += &format!("<{}>", Vec::from_iter(paths).join(", "));
        }
        if let Some(meaning) = &named.meaning {
            arguments = inner_types(meaning);
        }
        let type_arguments = arguments.into_iter().map(str::to_owned).collect();
        let meant = named.meaning.as_ref().and_then(|meaning| items.type_named(head(meaning)));
        let class = Class { name: path, ..Class::default() };
        let ty = meant.unwrap_or(named);
        let mut tested = Self { items, ty, type_arguments, factory, accesses: Vec::new(), class };
        tested.add_own_members();
        for function in free {
            if let Some(path) = items.path_of(&function.item).filter(|_| tested.makes(function)) {
                tested.add(&function.item.name, Role::Factory, function, path);
            }
        }
        mapped.values().filter(|path| path.contains('.')).for_each(|path| tested.add_path(path));
        Ok(tested)
    }

    /// For each type parameter, the type of the first argument that the model passes as one.
    pub fn implied_by(&self, binding: &Binding) -> Vec<&'static str> {
        let passed = binding.inputs.iter().flat_map(|input| {
            let function = &self.accesses[position(&input.member)].function;
            function.parameters.iter().zip(&input.signature.parameters)
        });
        let implied = |generic: &String| {
            let first = passed.clone().find(|(ty, _)| referent(ty) == generic);
            plain_type(first.map_or(Kind::Int, |(_, shape)| shape.kind))
        };
        self.ty.generics.iter().map(implied).collect()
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
        for Field { name, ty, .. } in self.ty.public_fields() {
            self.add(name, Role::Field, &field(name, ty), format!(".{name}"));
        }
    }

    /// Follows public fields, as in `clock.advance`.
    fn add_path(&mut self, path: &str) {
        let items = self.items;
        let Some((fields, last)) = path.rsplit_once('.') else { return };
        let owner = fields.split('.').try_fold(self.ty, |owner, name| {
            let field = owner.public_fields().find(|field| field.name == name)?;
            words(&field.ty).find_map(|word| items.type_named(word))
        });
        let Some(owner) = owner else { return };
        let methods = items.functions_of(&owner.item.name).into_iter();
        for method in methods.filter(|it| it.item.name == last && it.receiver.is_some()) {
            self.add(path, Role::Method, method, format!(".{path}"));
        }
        for Field { name, ty, .. } in owner.public_fields().filter(|it| it.name == last) {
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
        match head(ty) {
            _ if referent(ty).starts_with('(') => Kind::Record,
            // A collection of pairs may be a map too.
            _ if ty.contains('(') => Kind::Any,
            "HashMap" | "BTreeMap" => Kind::Map,
            _ if ty.contains('[') => Kind::Collection,
            "Vec" | "VecDeque" | "BTreeSet" | "HashSet" | "IntoIterator" => Kind::Collection,
            name if self.is_own(name) && self.ty.variants.is_none() => Kind::Collection,
            "bool" => Kind::Bool,
            "f32" | "f64" => Kind::Real,
            "str" | "String" | "char" => Kind::Text,
            "Duration" => Kind::Int,
            name if is_integer(name) => Kind::Int,
            name if self.items.type_named(name).is_some_and(|it| it.variants.is_some()) => {
                Kind::Enum
            }
            _ => Kind::Any,
        }
    }
}

/// The type for a value where the code leaves the choice.
pub(super) fn plain_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Bool => "bool",
        Kind::Real => "f64",
        Kind::Text | Kind::Enum => "String",
        _ => "i64",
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
