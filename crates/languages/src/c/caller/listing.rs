//! Lists what is public, as constructors, methods and functions.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value, json};
use sneakpath_connect::{Code, letters};

use super::classes::{Class, Classes, Public};
use super::data::{Data, Form, or_null};
use super::parameters::{self, Own, Parameters};
use super::signature::{Callee, Giving, Parameter, Passing, Signature};
use super::units::{Unit, real};
use crate::c::driver::declarations::Function;
use crate::c::driver::naming::is_success;
use crate::c::driver::types::{Base, Type};

const CONSTRUCTOR: &str = "constructor";
const GETTER: &str = "getter";

pub(super) struct Listing<'a> {
    pub callables: Vec<Listed<'a>>,
    pub passed_over: Vec<(String, String)>,
}

pub(super) struct Listed<'a> {
    pub unit: &'a Unit,
    pub signature: Signature,
    /// One for each parameter.
    pub types: Vec<Type>,
    /// That of the result, or of the object that it makes. Static state has none.
    pub result: Option<Type>,
    /// The class of the object that it gives, and of the one that it needs.
    pub made: Option<String>,
    pub receiver: Option<String>,
    pub trusts_arguments: bool,
    name: String,
    owner: String,
    usage: &'static str,
    inputs: Vec<Value>,
    is_helper: bool,
}

impl<'a> Listing<'a> {
    pub fn of(units: &'a [Unit], sources: &[Code]) -> Self {
        let sources = sources.iter().filter_map(|it| Some((real(it.file()?), it.name.as_deref())));
        let sources = Vec::from_iter(sources);
        let is_named = |function: &str| sources.iter().any(|(_, name)| *name == Some(function));
        let functions = public_in(units, &is_named);
        let classes = Classes::among(&functions);
        let (mut callables, mut passed_over) = (Vec::new(), Vec::new());
        for &public in &functions {
            let name = &public.function.name;
            let started = classes.0.iter().find(|it| it.starts.contains(&name.as_str()));
            // A second start shows what the first leaves out, unless it would leak what that made.
            let may_restart = started.is_some_and(|class| {
                let is_in_place = class.ty.as_ref().is_none_or(|it| public.fills(&it.base));
                is_in_place && class.release.is_none() && public.function.result.is_void()
            });
            let restart = may_restart.then(|| listed(public, None, &classes).ok()).flatten();
            let listed = listed(public, started, &classes);
            let owner = listed.as_ref().map_or("", |it| &it.owner);
            let is_meant = |wanted: &str| {
                name == wanted
                    || name.starts_with(&format!("{}_", wanted.trim_end_matches('_')))
                    || letters(owner) == letters(wanted)
            };
            let file = public.unit.path_of(&public.definition.file);
            let is_tested =
                sources.iter().any(|it| Some(&*it.0) == file && it.1.is_none_or(is_meant));
            match listed {
                Ok(listed) => {
                    let both = [listed].into_iter().chain(restart);
                    callables.extend(both.map(|it| Listed { is_helper: !is_tested, ..it }));
                }
                Err(_) if classes.0.iter().any(|it| it.release == Some(name.as_str())) => {}
                Err(why) => passed_over.extend(is_tested.then(|| (name.clone(), why))),
            }
        }
        for class in &classes.0 {
            let more = unwritten_members(class, &callables);
            callables.extend(more);
        }
        let tested = callables.iter().filter(|it| !it.is_helper);
        let needed = HashSet::<_>::from_iter(tested.flat_map(Listed::classes).cloned());
        callables.retain(|it| !it.is_helper || needed.contains(&it.owner));
        callables.sort_by_key(|it| it.usage != CONSTRUCTOR);
        Self { callables, passed_over }
    }
}

impl Listed<'_> {
    /// As the catalogue has it.
    pub fn entry(&self) -> Value {
        let object = json!({"object": [self.made]});
        let returns = match &self.signature.giving {
            Giving::Data(data) if data.form == Form::Text => or_null(&data.sort()),
            Giving::Data(data) => data.sort(),
            Giving::Pointer { .. } if self.usage != CONSTRUCTOR => or_null(&object),
            _ => object,
        };
        json!({
            "name": self.name,
            "owner": self.owner,
            "usage": self.usage,
            "inputs": self.inputs,
            "returns": returns,
            "is_helper": self.is_helper,
            "is_single": matches!(self.signature.giving, Giving::Statics { .. }),
            "handle": self.signature,
        })
    }

    /// Those of the objects that it takes or gives.
    fn classes(&self) -> impl Iterator<Item = &String> {
        let taken = self.signature.parameters.iter().filter_map(|it| match &it.passing {
            Passing::Object { owner, .. } => Some(owner),
            _ => None,
        });
        taken.chain(&self.made).chain(&self.receiver)
    }

    fn shows_something(&self) -> bool {
        let may_be_written = |(it, ty): (&Parameter, &Type)| {
            matches!(it.passing, Passing::One(_) | Passing::Items { .. }) && !ty.is_const
        };
        matches!(&self.signature.giving, Giving::Data(data) if data.form != Form::Void)
            || self.signature.parameters.iter().zip(&self.types).any(may_be_written)
    }
}

/// A `static` function is public in a header, or if the user names it.
fn public_in<'a>(units: &'a [Unit], is_named: &dyn Fn(&str) -> bool) -> Vec<Public<'a>> {
    let mut found = IndexMap::new();
    for unit in units {
        for (name, function) in &unit.declarations.functions {
            let Some(definition) = &function.definition else { continue };
            let is_shared =
                !function.is_static || definition.is_inline && definition.file.ends_with(".h");
            if is_shared && name != "main" && !name.starts_with('_') || is_named(name) {
                found.entry(name).or_insert(Public { unit, function, definition });
            }
        }
    }
    found.into_values().collect()
}

/// As a constructor of `started`, if there is that. The error says why it cannot be called.
fn listed<'a>(
    public: Public<'a>,
    started: Option<&Class<'_>>,
    classes: &Classes<'_>,
) -> Result<Listed<'a>, String> {
    let Public { unit, function, definition } = public;
    let Function { name, parameters: types, result, .. } = function;
    if definition.is_inline && !function.is_static {
        return Err("it is `inline` but not `static`, so it may have no code to link".to_owned());
    }
    if classes.0.iter().any(|it| it.is_released_by(function)) {
        return Err("it frees an object, which another may own or still need".to_owned());
    }
    let takes_root = |class: &&Class<'_>| class.starts.is_empty() && public.makes(&types[0].base);
    let of_first = types.first().and_then(|it| classes.of(it));
    let (own, receiver) = match (started, of_first) {
        (Some(class), _) => {
            let place = class.ty.as_ref().and_then(|it| public.fresh_place(&it.base));
            (place.map_or(Own::None, Own::Fresh), None)
        }
        (None, Some(class)) if takes_root(&class) => (Own::None, None),
        (None, Some(class)) => (Own::Receiver, Some(class)),
        (None, None) => (Own::None, classes.of_name(name)),
    };
    let Parameters { all, inputs, trusts_arguments } = parameters::of(public, own, classes)?;
    let made = started.or(classes.of(result));
    let giving = match (made.map(|class| class.ty.as_ref().map(Type::name)), own) {
        (Some(None), _) => Giving::Statics { success: success(public) },
        (Some(Some(ty)), Own::Fresh(place)) => {
            Giving::Fresh { ty, is_pointer: types[place].pointers == 2, success: success(public) }
        }
        (Some(Some(ty)), _) if result.pointers == 0 => Giving::Struct { ty },
        (Some(Some(ty)), _) => Giving::Pointer { ty, is_const: result.is_const },
        (None, _) => Giving::Data(result_data(result, unit).ok_or_else(|| {
            format!("no test can check its result of the type `{}`", result.name().trim_end())
        })?),
    };
    let only_reads = definition.only_reads || own == Own::Receiver && types[0].is_const;
    let usage = match receiver {
        _ if started.is_some() => CONSTRUCTOR,
        Some(_) if inputs.is_empty() && only_reads && !result.is_void() => GETTER,
        Some(_) => "method",
        None => "function",
    };
    let class = receiver.or(made);
    let release = started.and_then(|it| it.release);
    let release = release.filter(|it| unit.declarations.functions.contains_key(*it));
    Ok(Listed {
        unit,
        signature: Signature {
            callee: Callee::Function(name.clone()),
            parameters: all,
            giving,
            release: release.map(str::to_owned),
        },
        types: types.clone(),
        result: made.map_or(Some(result.clone()), |it| it.ty.clone()),
        made: made.map(|it| it.owner.clone()),
        receiver: receiver.map(|it| it.owner.clone()),
        trusts_arguments,
        name: if started.is_some() { "new" } else { class.map_or(&**name, |it| it.member(name)) }
            .to_owned(),
        owner: class.map(|it| it.owner.clone()).unwrap_or_default(),
        usage,
        inputs,
        is_helper: false,
    })
}

fn result_data(ty: &Type, unit: &Unit) -> Option<Data> {
    let data =
        |ty: &Type| Data::of(ty, &unit.declarations).filter(|_| !ty.base_name.ends_with(' '));
    data(ty).or_else(|| {
        let record = data(&ty.item()?).filter(|it| matches!(it.form, Form::Record(_)))?;
        Some(Data { name: ty.name(), form: Form::Pointer(Box::new(record)) })
    })
}

/// What the status of a constructor is if it has made its object.
fn success(Public { function, definition, .. }: Public<'_>) -> Option<String> {
    let status = Some(&function.result).filter(|it| it.pointers == 0)?;
    let named = status.enumerators().iter().find(|it| is_success(it));
    let last = definition.last_result.as_ref().filter(|it| !it.starts_with('-'));
    match (&status.base, named.or(last)) {
        (Base::Bool, _) => Some(String::new()),
        (Base::Int | Base::Enum(_), Some(constant)) => Some(format!(" == {constant}")),
        _ => status.range().filter(|(least, _)| *least < 0).map(|_| " >= 0".to_owned()),
    }
}

/// What a test writes with no function: a variable of zeros, and its fields if nothing else shows them.
fn unwritten_members<'a>(class: &Class<'a>, callables: &[Listed<'a>]) -> Vec<Listed<'a>> {
    let Some(ty) = &class.ty else { return Vec::new() };
    let own = || callables.iter().filter(|it| it.owner == class.owner);
    let member = |name: &str, callee, passing, giving, result: &Type| Listed {
        unit: class.unit,
        signature: Signature {
            callee,
            parameters: vec![Parameter { passing, input: None }],
            giving,
            release: None,
        },
        types: vec![ty.pointer()],
        result: Some(result.clone()),
        made: None,
        receiver: None,
        trusts_arguments: false,
        name: name.to_owned(),
        owner: class.owner.clone(),
        usage: GETTER,
        inputs: Vec::new(),
        is_helper: own().all(|it| it.is_helper),
    };
    let mut found = Vec::from_iter(class.starts_as_zeros.then(|| {
        let giving = Giving::Fresh { ty: ty.name(), is_pointer: false, success: None };
        let zeros = member("new", Callee::Nothing, Passing::Fresh, giving, ty);
        Listed { usage: CONSTRUCTOR, made: Some(class.owner.clone()), ..zeros }
    }));
    let declarations = &class.unit.declarations;
    if declarations.is_regular(ty) && !own().any(Listed::shows_something) {
        let fields = declarations.fields(ty).iter().filter(|it| it.ty.pointers == 0);
        found.extend(fields.filter(|it| !it.name.starts_with('_')).filter_map(|field| {
            let giving = Giving::Data(result_data(&field.ty, class.unit)?);
            let passing = Passing::Object { owner: class.owner.clone(), is_copied: false };
            let getter =
                member(&field.name, Callee::Field(field.name.clone()), passing, giving, &field.ty);
            Some(Listed { receiver: Some(class.owner.clone()), ..getter })
        }));
    }
    found
}
