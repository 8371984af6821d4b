//! Finds what stands for a class: a struct with its functions, or a prefix with static state.

use indexmap::IndexMap;
use sneakpath_connect::letters;
use sneakpath_emit::Case;

use super::data::Data;
use super::units::Unit;
use crate::c::driver::declarations::Function;
use crate::c::driver::definition::Definition;
use crate::c::driver::module::{RELEASES, STARTS};
use crate::c::driver::types::{Base, FUNCTION, Type};
use crate::c::spelling::SPELLING;

/// Structs of the system, which no test should make.
const FOREIGN: [&str; 3] = [FUNCTION, "FILE", "va_list"];

/// A function that tests may call.
#[derive(Clone, Copy)]
pub(super) struct Public<'a> {
    pub unit: &'a Unit,
    pub function: &'a Function,
    pub definition: &'a Definition,
}

pub(super) struct Class<'a> {
    pub owner: String,
    /// Of its functions, if they have one.
    pub prefix: String,
    /// Its struct, unless its state is static.
    pub ty: Option<Type>,
    /// One that knows the struct's fields, if any does.
    pub unit: &'a Unit,
    /// The names of its constructors.
    pub starts: Vec<&'a str>,
    /// Whether a test makes one by a variable of zeros, since no function does.
    pub starts_as_zeros: bool,
    pub release: Option<&'a str>,
}

pub(super) struct Classes<'a>(pub Vec<Class<'a>>);

impl<'a> Public<'a> {
    /// Its prefix and the rest, if it is named as a constructor is.
    fn as_start(self) -> Option<(&'a str, &'a str)> {
        self.function.name.rsplit_once('_').filter(|(_, last)| STARTS.contains(last))
    }

    pub fn fills(self, base: &Base) -> bool {
        let first = self.function.parameters.first();
        first.is_some_and(|it| it.base == *base && it.pointers == 1 && !it.is_const)
    }

    /// The place of the parameter through which it makes such a struct, as a constructor.
    pub fn fresh_place(self, base: &Base) -> Option<usize> {
        let is_out = |it: &Type| it.base == *base && it.pointers == 2;
        self.function.parameters.iter().position(is_out).or(self.fills(base).then_some(0))
    }

    /// Whether it gives such a struct without needing one. The root of a tree may be null.
    pub fn makes(self, base: &Base) -> bool {
        let Function { parameters, result, .. } = self.function;
        let mut parameters = parameters.iter().zip(&self.definition.parameters);
        result.base == *base
            && result.pointers <= 1
            && parameters.all(|(ty, it)| ty.base != *base || it.is_tested)
    }
}

impl<'a> Classes<'a> {
    pub fn among(functions: &[Public<'a>]) -> Self {
        let mut structs = IndexMap::<&Base, (Type, &Unit)>::new();
        for Public { unit, function, .. } in functions {
            for ty in
                function.parameters.iter().chain([&function.result]).filter(|it| is_struct(it))
            {
                let whole = Type { pointers: 0, arrays: 0, is_const: false, ..ty.clone() };
                let is_complete = !unit.declarations.fields(&whole).is_empty();
                if is_complete || !structs.contains_key(&ty.base) {
                    structs.insert(&ty.base, (whole, unit));
                }
            }
        }
        let mut classes = Self(Vec::new());
        let of_structs =
            structs.into_values().filter_map(|(ty, unit)| of_struct(ty, unit, functions));
        of_structs.for_each(|class| classes.add(class));
        // Where there are both, a `reset` may need what `init` has made.
        let mut starts =
            Vec::from_iter(functions.iter().filter_map(|it| Some((it, it.as_start()?))));
        starts.sort_by_key(|(_, (_, word))| *word != "init");
        for (start, (prefix, word)) in starts {
            let Function { name, parameters, result, .. } = start.function;
            // A `create` that gives something is more likely to add an item.
            if start.unit.declarations.has_mutable_statics
                && (result.is_void() || matches!(word, "init" | "reset") && !is_struct(result))
                && parameters.first().is_none_or(|it| classes.of(it).is_none())
                && classes.0.iter().all(|it| it.prefix != prefix)
            {
                classes.add(Class { starts: vec![name], ..Class::new(prefix, None, start.unit) });
            }
        }
        classes
    }

    fn add(&mut self, mut class: Class<'a>) {
        while self.0.iter().any(|it| it.owner == class.owner) {
            class.owner.push('_');
        }
        self.0.push(class);
    }

    /// That of a struct, or of a pointer to one.
    pub fn of(&self, ty: &Type) -> Option<&Class<'a>> {
        let has = |class: &&Class<'_>| class.ty.as_ref().is_some_and(|own| own.base == ty.base);
        self.0.iter().find(has).filter(|_| ty.pointers <= 1)
    }

    /// The one with static state that the function belongs to.
    pub fn of_name(&self, function: &str) -> Option<&Class<'a>> {
        let own = self.0.iter().filter(|it| it.ty.is_none() && it.member(function) != function);
        own.max_by_key(|it| it.prefix.len())
    }
}

impl<'a> Class<'a> {
    fn new(prefix: &str, ty: Option<Type>, unit: &'a Unit) -> Self {
        let (owner, prefix) = (SPELLING.identifier(prefix, Case::Pascal), prefix.to_owned());
        Self { owner, prefix, ty, unit, starts: Vec::new(), starts_as_zeros: false, release: None }
    }

    /// The function's name without the prefix.
    pub fn member<'b>(&self, function: &'b str) -> &'b str {
        let mut cuts = function.match_indices('_').map(|(at, _)| function.split_at(at));
        let own =
            cuts.find(|(head, rest)| letters(head) == letters(&self.prefix) && rest.len() > 1);
        own.map_or(function, |(_, rest)| &rest[1..])
    }

    /// Whether the function ends the life of an object.
    pub fn is_released_by(&self, function: &Function) -> bool {
        let (name, member) = (letters(&function.name), self.member(&function.name));
        let is_named = |word: &&str| {
            member.eq_ignore_ascii_case(word)
                || function.result.is_void()
                    && (name.ends_with(word) || name == format!("{word}{}", letters(&self.prefix)))
        };
        let own = self.ty.as_ref().map(|it| &it.base);
        matches!(&function.parameters[..], [only] if Some(&only.base) == own && only.pointers == 1)
            && RELEASES.iter().any(is_named)
    }
}

/// Whether it is one of the project's, or a pointer to that, and C has a name for it.
fn is_struct(ty: &Type) -> bool {
    matches!(&ty.base, Base::Record(name) if !FOREIGN.contains(&name.as_str()))
        && ty.pointers <= 1
        && !ty.base_name.ends_with(' ')
}

/// `None` if it is plain data, or if nothing makes one.
fn of_struct<'a>(ty: Type, unit: &'a Unit, functions: &[Public<'a>]) -> Option<Class<'a>> {
    let base = &ty.base.clone();
    let (is_data, is_complete) =
        (Data::of(&ty, &unit.declarations).is_some(), !unit.declarations.fields(&ty).is_empty());
    // Of several ways to make one, only the first is taken, since each has its own release.
    let rank = |it: Public<'_>| match (it.as_start()?.1, it.function.result.pointers) {
        _ if it.function.parameters.iter().any(|it| it.base == *base && it.pointers == 2) => {
            Some(0)
        }
        ("reset", _) if it.fills(base) && is_complete => Some(3),
        _ if it.fills(base) => is_complete.then_some(2),
        (_, 1) if it.makes(base) => Some(0),
        _ => (it.makes(base) && !is_data).then_some(1),
    };
    let best = functions.iter().filter_map(|&it| rank(it)).min();
    let starts = Vec::from_iter(functions.iter().filter(|&&it| best.is_some() && rank(it) == best));
    let is_made = best.is_some() || functions.iter().any(|it| it.makes(base));
    let starts_as_zeros = !is_made && is_complete && functions.iter().any(|it| it.fills(base));
    if best.is_none() && (is_data || !is_made && !starts_as_zeros) {
        return None;
    }
    let name =
        ty.base_name.rsplit(' ').next().unwrap_or_default().trim_end_matches("_t").to_owned();
    let prefix = starts.first().and_then(|it| it.as_start()).map_or(&*name, |(prefix, _)| prefix);
    let starts = starts.iter().map(|it| it.function.name.as_str()).collect();
    let mut class = Class { starts, starts_as_zeros, ..Class::new(prefix, Some(ty), unit) };

    // Where one object may take over another, no rule tells which of them to release.
    let may_keep = |it: &Public<'_>| {
        let is_other = |&(place, ty): &(usize, &Type)| {
            ty.base == *base
                && ty.pointers < 2
                && !ty.is_const
                && (place > 0 || it.function.result.base == *base)
        };
        it.function.parameters.iter().enumerate().any(|it| is_other(&it))
    };
    let mut releases =
        Vec::from_iter(functions.iter().filter(|it| class.is_released_by(it.function)));
    releases.sort_by_key(|it| RELEASES.iter().position(|word| it.function.name.ends_with(word)));
    let release = if best == Some(0) { releases.first() } else { releases.last() };
    class.release =
        release.filter(|_| !functions.iter().any(may_keep)).map(|it| &*it.function.name);
    Some(class)
}
