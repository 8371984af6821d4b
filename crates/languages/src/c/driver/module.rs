//! The functions that share a prefix, seen as the members of a class.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;
use sneakpath_connect::driver::{Class, Interface, Kind, Member, Parameter, Role};

use super::declarations::{Declarations, Function};
use super::status::Hit;
use super::types::{Base, Type};

/// The functions that can start a test, the preferred first.
pub(crate) const STARTS: [&str; 4] = ["reset", "new", "create", "init"];
pub(crate) const RELEASES: [&str; 5] = ["free", "destroy", "delete", "deinit", "cleanup"];

/// One or two parameters that stand for one of the model's.
#[derive(Clone, Debug)]
pub(crate) enum Slot {
    Plain(Type),
    /// A pointer to items of this type, and their number.
    Array(Type),
    /// Another object of the type under test.
    Object,
}

impl Slot {
    /// That of the value, or of the items.
    fn ty(&self) -> Option<&Type> {
        match self {
            Self::Plain(ty) | Self::Array(ty) => Some(ty),
            Self::Object => None,
        }
    }
}

/// One way to call a function.
#[derive(Clone, Debug)]
pub(crate) struct Call<'a> {
    pub function: &'a Function,
    pub role: Role,
    pub takes_object: bool,
    pub slots: Vec<Slot>,
    pub out: Option<Out>,
}

/// Last parameters to which a function writes its result.
#[derive(Clone, Debug)]
pub(crate) enum Out {
    /// `T *out`
    One(Type),
    /// `(T *out, size_t capacity)`
    Many(Type),
}

/// The types of a [`Call`].
pub(crate) struct Signature {
    pub slots: Vec<Slot>,
    pub out: Option<Out>,
    pub result: Type,
    pub hit: Option<Hit>,
}

/// What exported tests need to know of a module's types.
pub(crate) struct Declared {
    pub declarations: Declarations,
    /// One for each member of the class.
    pub signatures: Vec<Signature>,
    /// The structs that are given out by value as handles. A pointer to one only lends it.
    pub struct_handles: Vec<Base>,
}

impl Call<'_> {
    pub fn signature(&self) -> Signature {
        Signature {
            slots: self.slots.clone(),
            out: self.out.clone(),
            result: self.function.result.clone(),
            hit: self.function.hit.clone(),
        }
    }

    /// The type of the items, if it ends in `(out, capacity)`.
    pub fn listed(&self) -> Option<&Type> {
        if let Some(Out::Many(item)) = &self.out { Some(item) } else { None }
    }

    /// The type of its result, or of the items of that.
    pub fn given(&self) -> &Type {
        match &self.out {
            Some(Out::One(ty) | Out::Many(ty)) => ty,
            None => &self.function.result,
        }
    }
}

/// Why the file has no one prefix to test.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PrefixError {
    #[error(
        "there is no function `{prefix}_reset`, `{prefix}_new` or `{prefix}_init`{}",
        likely.as_ref().map(|it| format!(" (is the prefix `{it}`?)")).unwrap_or_default()
    )]
    NoStart { prefix: String, likely: Option<String> },
    #[error("no function is named like `prefix_reset`, `prefix_new` or `prefix_init`")]
    NoCandidate,
    #[error("there are several prefixes ({}): write FILE.c:prefix", .0.join(", "))]
    Ambiguous(Vec<String>),
}

/// The functions of one prefix.
pub(crate) struct Module<'a> {
    pub declarations: &'a Declarations,
    pub interface: &'a Interface,
    /// The pointer that the functions take first, if the state is not static.
    pub object: Option<Type>,
    /// Whether `start` is given the object's memory.
    pub is_made_in_place: bool,
    pub start: &'a Function,
    pub release: Option<&'a Function>,
    pub error: Option<&'a Function>,
    /// One for each member of `class`.
    pub calls: Vec<Call<'a>>,
    pub class: Class,
}

impl<'a> Module<'a> {
    pub fn find(
        declarations: &'a Declarations,
        prefix: Option<&str>,
        mapped: &IndexMap<String, String>,
        interface: &'a Interface,
    ) -> Result<Self, PrefixError> {
        let functions = &declarations.functions;
        let prefix = match prefix {
            Some(prefix) => prefix.trim_end_matches('_'),
            None => only_prefix(functions)?,
        };
        let named = |name: &str| functions.get(&format!("{prefix}_{name}"));
        let starts = STARTS.into_iter().filter_map(|name| Some((name, named(name)?)));
        // A `reset` that takes the object is only a start where nothing else makes one.
        // Nor is a `create` that gives the model a value.
        let start = starts.min_by_key(|&(name, function)| {
            let takes_object = first_object(function).is_some();
            let gives_value =
                interface.inputs.iter().any(|it| it.name == name && it.returns.is_some());
            (gives_value, takes_object, takes_object && name == "reset")
        });
        let (_, start) = start.ok_or_else(|| PrefixError::NoStart {
            prefix: prefix.to_owned(),
            likely: only_prefix(functions).ok().map(str::to_owned),
        })?;
        let made = Some(&start.result).filter(|ty| is_object(ty));
        let object = made.or(first_object(start)).cloned();
        let mut module = Self {
            declarations,
            interface,
            is_made_in_place: object.is_some() && made.is_none(),
            object,
            start,
            release: None,
            error: None,
            calls: Vec::new(),
            class: Class { name: prefix.to_owned(), ..Class::default() },
        };
        let takes_only_object =
            |it: &&Function| it.parameters.len() == 1 && module.takes_object(it);
        let release = RELEASES.map(named).into_iter().flatten().find(takes_only_object);
        let error = named("error").filter(|it| {
            it.result.kind() == Kind::Text && (it.parameters.is_empty() || takes_only_object(it))
        });
        (module.release, module.error) = (release, error);
        for function in functions.values() {
            let own = function.name.strip_prefix(prefix).and_then(|it| it.strip_prefix('_'));
            let is_mapped = mapped.values().any(|name| *name == function.name);
            let mut names = IndexSet::<&str>::from_iter(own);
            names.extend(is_mapped.then_some(function.name.as_str()));
            names.extend((function.name == start.name && module.object.is_some()).then_some("new"));
            for name in names {
                module.add(name, function);
            }
        }
        Ok(module)
    }

    pub fn is_own(&self, ty: &Type) -> bool {
        self.object.as_ref().is_some_and(|own| own.base == ty.base && own.pointers == ty.pointers)
    }

    pub fn takes_object(&self, function: &Function) -> bool {
        function.parameters.first().is_some_and(|first| self.is_own(first))
    }

    /// Pointers may be arrays, values or the place for the result, so every way is listed.
    fn add(&mut self, name: &str, function: &'a Function) {
        let takes_object = self.takes_object(function);
        let role = match self.object {
            Some(_) if function.name == self.start.name => Role::Constructor,
            Some(_) if !takes_object && self.is_own(&function.result) => Role::Factory,
            _ => Role::Method,
        };
        let parameters = &function.parameters[usize::from(takes_object)..];
        let writable = |out: &Type| {
            out.item().filter(|item| role == Role::Method && (!item.is_const || item.pointers > 0))
        };
        let mut ways = vec![(parameters, None)];
        if let [before @ .., out, capacity] = parameters
            && let Some(item) = writable(out)
            && capacity.kind() == Kind::Int
            && (function.result.kind() == Kind::Int || out.kind() == Kind::Text)
        {
            ways.push((before, Some(Out::Many(item))));
        }
        if let [before @ .., out] = parameters
            && let Some(item) =
                writable(out).filter(|_| out.kind() != Kind::Text && !self.is_own(out))
        {
            ways.push((before, Some(Out::One(item))));
        }
        for (parameters, out) in ways {
            for slots in self.groupings(parameters) {
                let call = Call { function, role, takes_object, slots, out: out.clone() };
                self.class.members.push(self.member(name, &call));
                self.calls.push(call);
            }
        }
    }

    /// The ways in which the parameters make slots, those with arrays first.
    fn groupings(&self, parameters: &[Type]) -> Vec<Vec<Slot>> {
        let [ty, rest @ ..] = parameters else { return vec![Vec::new()] };
        let mut firsts = Vec::new();
        if let [count, later @ ..] = rest
            && let Some(item) = ty.item().filter(|_| ty.kind() != Kind::Text && !self.is_own(ty))
            && count.kind() == Kind::Int
        {
            firsts.push((Slot::Array(item), later));
        }
        firsts.push((if self.is_own(ty) { Slot::Object } else { Slot::Plain(ty.clone()) }, rest));
        let completed = |(first, rest): (Slot, &[Type])| {
            let groupings = self.groupings(rest);
            Vec::from_iter(groupings.into_iter().map(|rest| [vec![first.clone()], rest].concat()))
        };
        firsts.into_iter().flat_map(completed).collect()
    }

    fn member(&self, name: &str, call: &Call<'_>) -> Member {
        let object = self.object.as_ref().map(Type::name);
        let plain_kind = |ty: &Type| {
            let value = ty.item().filter(|_| ty.kind() == Kind::Other).unwrap_or(ty.clone());
            // A struct with an array may be a list or a map.
            let holds_items = self.declarations.fields(&value).iter().any(|it| it.ty.pointers > 0);
            if holds_items { Kind::Any } else { value.kind() }
        };
        let parameter = |slot: &Slot| {
            let (kind, type_name) = match slot {
                Slot::Plain(ty) => (plain_kind(ty), ty.name()),
                // An array of structs may be a map too.
                Slot::Array(item) if item.is_opaque() => (Kind::Any, format!("{}[]", item.name())),
                Slot::Array(item) => (Kind::Collection, format!("{}[]", item.name())),
                Slot::Object => (Kind::Collection, object.clone().unwrap_or_default()),
            };
            Parameter { kind, type_name, ..Parameter::default() }
        };
        let of_slot = |slot: &Slot| slot.ty().map(Type::enumerators).unwrap_or_default().to_vec();
        Member {
            name: name.to_owned(),
            role: call.role,
            parameters: call.slots.iter().map(parameter).collect(),
            returns: call.function.result.name(),
            signature: call.function.signature.clone(),
            handle: json!({
                "position": self.calls.len(),
                "function": call.function.name,
                "takes_object": call.takes_object,
                "out": call.listed().map(Type::name),
                "parameter_enumerators": Vec::from_iter(call.slots.iter().map(of_slot)),
                "result_enumerators": call.given().enumerators(),
                "object": object,
                "is_made_in_place": self.is_made_in_place,
                "start": self.start.name,
                "release": self.release.map(|it| &it.name),
                "error": self.error.map(|it| &it.name),
                "error_takes_object": self.error.is_some_and(|it| self.takes_object(it)),
            }),
            ..Member::default()
        }
    }
}

fn is_object(ty: &Type) -> bool {
    ty.pointers == 1 && ty.is_opaque()
}

fn first_object(function: &Function) -> Option<&Type> {
    function.parameters.first().filter(|ty| is_object(ty))
}

fn only_prefix(functions: &IndexMap<String, Function>) -> Result<&str, PrefixError> {
    let with = |start: &str| -> Vec<&str> {
        functions.keys().filter_map(|name| name.strip_suffix(start)?.strip_suffix('_')).collect()
    };
    match STARTS.map(with).iter().find(|prefixes| !prefixes.is_empty()).map(Vec::as_slice) {
        Some([only]) => Ok(only),
        Some(several) => Err(PrefixError::Ambiguous(several.iter().map(|&it| it.into()).collect())),
        None => Err(PrefixError::NoCandidate),
    }
}
