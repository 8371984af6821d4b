//! The functions that share a prefix, seen as the members of a class.

use indexmap::{IndexMap, IndexSet};
use serde_json::json;
use sneakpath_connect::driver::{Class, Kind, Member, Parameter, Role};

use super::declarations::{Base, Declarations, Function, Type};

/// The functions that can start a test, the preferred first.
const STARTS: [&str; 4] = ["reset", "new", "create", "init"];
const RELEASES: [&str; 5] = ["free", "destroy", "delete", "deinit", "cleanup"];

/// One or two parameters that stand for one of the model's.
#[derive(Clone, Debug)]
pub(super) enum Slot {
    Plain(Type),
    /// A pointer to items of this type, and their number.
    Array(Type),
    /// Another object of the type under test.
    Object,
}

/// One way to call a function.
#[derive(Clone, Debug)]
pub(super) struct Call<'a> {
    pub function: &'a Function,
    pub role: Role,
    pub takes_object: bool,
    pub slots: Vec<Slot>,
    /// The type of the items, if it ends in `(out, capacity)`.
    pub out: Option<Type>,
}

/// Why the file has no one prefix to test.
#[derive(Debug, thiserror::Error)]
pub(super) enum PrefixError {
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
pub(super) struct Module<'a> {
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
    ) -> Result<Self, PrefixError> {
        let functions = &declarations.functions;
        let prefix = match prefix {
            Some(prefix) => prefix.trim_end_matches('_'),
            None => only_prefix(functions)?,
        };
        let named = |name: &str| functions.get(&format!("{prefix}_{name}"));
        let starts = STARTS.map(named).into_iter().flatten();
        // A `reset` that takes the object is only a start where nothing else makes one.
        let start = starts.min_by_key(|it| {
            (first_object(it).is_some(), first_object(it).is_some() && it.name.ends_with("_reset"))
        });
        let start = start.ok_or_else(|| PrefixError::NoStart {
            prefix: prefix.to_owned(),
            likely: only_prefix(functions).ok().map(str::to_owned),
        })?;
        let made = Some(&start.result).filter(|ty| is_object(ty));
        let object = made.or(first_object(start)).cloned();
        let mut module = Self {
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

    /// A last pointer and number may be an array or `(out, capacity)`, so both ways are listed.
    fn add(&mut self, name: &str, function: &'a Function) {
        let takes_object = self.takes_object(function);
        let role = match self.object {
            Some(_) if function.name == self.start.name => Role::Constructor,
            Some(_) if !takes_object && self.is_own(&function.result) => Role::Factory,
            _ => Role::Method,
        };
        let parameters = &function.parameters[usize::from(takes_object)..];
        let mut ways = vec![(parameters, None)];
        if let [before @ .., out, capacity] = parameters
            && let Some(item) = out.item().filter(|item| !item.is_const || item.pointers > 0)
            && capacity.kind() == Kind::Int
            && (function.result.kind() == Kind::Int || out.kind() == Kind::Text)
            && role == Role::Method
        {
            ways.push((before, Some(item)));
        }
        for (parameters, out) in ways {
            let call = Call { function, role, takes_object, slots: self.slots(parameters), out };
            self.class.members.push(self.member(name, &call));
            self.calls.push(call);
        }
    }

    fn slots(&self, parameters: &[Type]) -> Vec<Slot> {
        let (mut slots, mut left) = (Vec::new(), parameters.iter().peekable());
        while let Some(ty) = left.next() {
            let item = ty.item().filter(|_| ty.kind() != Kind::Text);
            slots.push(match item {
                _ if self.is_own(ty) => Slot::Object,
                Some(item) if left.next_if(|it| it.kind() == Kind::Int).is_some() => {
                    Slot::Array(item)
                }
                _ => Slot::Plain(ty.clone()),
            });
        }
        slots
    }

    fn member(&self, name: &str, call: &Call<'_>) -> Member {
        let object = self.object.as_ref().map(Type::name);
        let parameter = |slot: &Slot| {
            let (kind, type_name) = match slot {
                Slot::Plain(ty) => (ty.kind(), ty.name()),
                Slot::Array(item) => (Kind::Collection, format!("{}[]", item.name())),
                Slot::Object => (Kind::Collection, object.clone().unwrap_or_default()),
            };
            Parameter { kind, type_name, ..Parameter::default() }
        };
        let enumerators = |ty: &Type| match &ty.base {
            Base::Enum(names) => names.clone(),
            _ => Vec::new(),
        };
        let of_slot = |slot: &Slot| match slot {
            Slot::Plain(ty) | Slot::Array(ty) => enumerators(ty),
            Slot::Object => Vec::new(),
        };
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
                "out": call.out.as_ref().map(Type::name),
                "parameter_enumerators": Vec::from_iter(call.slots.iter().map(of_slot)),
                "result_enumerators": enumerators(call.out.as_ref().unwrap_or(&call.function.result)),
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
    ty.pointers == 1 && matches!(ty.base, Base::Record(_) | Base::Void)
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
