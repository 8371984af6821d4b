//! Which callable of the new version stands for which of the old, and what both can be sent.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use sneakpath_connect::calls::{
    Call, Callable, Catalogue, Datum, Input, OTHER_KEYWORDS, Run, Script, Sort, Step, Usage,
};
use sneakpath_connect::letters;

use crate::difference::Strictness;
use crate::values::fits;

/// Scripts are made for the old version's callables, with the types that either declares.
pub(super) struct Pairing<'a> {
    pub old: &'a Catalogue,
    pub new: &'a Catalogue,
    /// For each of the old.
    pub partners: Vec<Option<usize>>,
    /// For each of the old, where its partner has each of its inputs.
    places: Vec<Vec<Option<usize>>>,
}

fn classes(catalogue: &Catalogue) -> Vec<&str> {
    let own = catalogue.callables.iter().filter(|it| !it.is_helper && it.needs_object());
    let all = IndexSet::<_>::from_iter(own.map(|it| &*it.owner));
    let (entrances, others): (Vec<_>, _) =
        all.into_iter().partition(|it| catalogue.is_entrance(it));
    if entrances.is_empty() { others } else { entrances }
}

/// `getSize`, `is_empty` and `size` are named without what one language puts before them.
fn noun(callable: &Callable) -> String {
    let name = letters(callable.words());
    let prefixes = match (callable.usage, callable.inputs.len()) {
        (Usage::Setter, _) => return format!("set{name}"),
        (_, 0) => &["get", "is"][..],
        _ => &[],
    };
    let bare = prefixes.iter().find_map(|it| name.strip_prefix(it)).filter(|it| !it.is_empty());
    bare.unwrap_or(&name).to_owned()
}

/// For each input of the one, that of the other: by name where a call would name it, else by place.
fn places(one: &Callable, two: &Callable) -> Vec<Option<usize>> {
    let namesake = |(place, input): (usize, &Input)| {
        // The items of a variadic parameter share its name.
        let earlier = one.inputs[..place].iter().filter(|it| it.name == input.name).count();
        let mut namesakes = (0..two.inputs.len()).filter(|&it| two.inputs[it].name == input.name);
        namesakes.nth(earlier).filter(|_| input.name != OTHER_KEYWORDS).filter(|&own| {
            let both = [input, &two.inputs[own]];
            let is_named =
                both.iter().any(|it| it.is_keyword_only) || both.iter().all(|it| it.is_optional);
            is_named && !input.name.is_empty()
        })
    };
    let named = Vec::from_iter(one.inputs.iter().enumerate().map(namesake));
    let is_free = |&place: &usize| {
        two.inputs.get(place).is_some_and(|it| !it.is_keyword_only) && !named.contains(&Some(place))
    };
    let rest = two.inputs.iter().position(|it| it.name == OTHER_KEYWORDS);
    let other = |place: usize| match &one.inputs[place] {
        input if input.name == OTHER_KEYWORDS => None,
        input if input.is_keyword_only => rest,
        input => Some(place).filter(is_free).or(rest.filter(|_| input.is_optional)),
    };
    (0..named.len()).map(|place| named[place].or_else(|| other(place))).collect()
}

/// For two of the same name. `renamed` are classes that are taken to be one.
fn stands_for(one: &Callable, two: &Callable, renamed: Option<(&str, &str)>) -> bool {
    let places = places(one, two);
    let takes_any_keyword = one.inputs.iter().any(|it| it.name == OTHER_KEYWORDS);
    // Some languages have no functions outside a class.
    let are_functions = [one, two].iter().all(|it| it.usage == Usage::Function)
        && (one.owner.is_empty() || two.owner.is_empty());
    (are_functions
        || renamed == Some((&one.owner, &two.owner))
        || letters(&one.owner) == letters(&two.owner))
        && one.needs_object() == two.needs_object()
        && one.inputs.iter().zip(&places).all(|(it, place)| it.is_optional || place.is_some())
        && two.inputs.iter().zip(0..).all(|(it, own)| {
            it.is_optional || places.contains(&Some(own)) || it.is_keyword_only && takes_any_keyword
        })
}

/// Greater is more alike. The first says whether both can be sent the same arguments.
fn likeness(one: &Callable, two: &Callable) -> (bool, [bool; 3], usize) {
    let pairs = || one.inputs.iter().zip(places(one, two));
    let both = || pairs().filter_map(|(one, place)| Some((one, &two.inputs[place?])));
    let sorts =
        || both().filter(|it| it.1.name != OTHER_KEYWORDS).map(|it| (&it.0.sort, &it.1.sort));
    (
        sorts().all(|(one, two)| common(one, two).is_some()),
        [one.name == two.name, one.usage == two.usage, one.inputs.len() == two.inputs.len()],
        sorts().filter(|(one, two)| one == two).count(),
    )
}

impl<'a> Pairing<'a> {
    pub fn of(old: &'a Catalogue, new: &'a Catalogue, strictness: Strictness) -> Self {
        let renamed = match (&classes(old)[..], &classes(new)[..]) {
            (&[one], &[two]) => Some((one, two)),
            _ => None,
        };
        // In one language, another name breaks its users.
        let names = |it: &Callable| match strictness {
            Strictness::OneLanguage => [it.name.clone(), it.name.clone()],
            Strictness::TwoLanguages => [letters(&it.name), noun(it)],
        };
        let mut namesakes = FxHashMap::<_, IndexSet<_>>::default();
        for (place, callable) in new.callables.iter().enumerate() {
            for name in names(callable) {
                namesakes.entry(name).or_default().insert(place);
            }
        }
        let partner = |one: &Callable| {
            let places = names(one).map(|it| namesakes.get(&it));
            let places = IndexSet::<_>::from_iter(places.into_iter().flatten().flatten().copied());
            let fitting =
                places.into_iter().filter(|&it| stands_for(one, &new.callables[it], renamed));
            let rated =
                Vec::from_iter(fitting.map(|it| (likeness(one, &new.callables[it]), Reverse(it))));
            let &((takes_the_same, ..), Reverse(best)) = rated.iter().max()?;
            // Where a type has changed, the calls show that. An overload is simply another one.
            let is_overloaded = || {
                let is_own = |it: &&Callable| (&it.owner, &it.name) == (&one.owner, &one.name);
                rated.len() > 1 || old.callables.iter().filter(is_own).count() > 1
            };
            (takes_the_same || !is_overloaded()).then_some(best)
        };
        let partners = Vec::from_iter(old.callables.iter().map(partner));
        let of_pair = |(one, two): (_, &Option<usize>)| {
            two.map_or(Vec::new(), |it| places(one, &new.callables[it]))
        };
        Self {
            old,
            new,
            places: old.callables.iter().zip(&partners).map(of_pair).collect(),
            partners,
        }
    }

    pub fn catalogue(&self) -> Catalogue {
        let mut catalogue = self.old.clone();
        for (one, partner) in catalogue.callables.iter_mut().zip(&self.partners) {
            let Some(two) = partner.map(|it| &self.new.callables[it]) else { continue };
            let places = places(one, two);
            one.is_single |= two.is_single;
            for (input, place) in one.inputs.iter_mut().zip(places) {
                let Some(other) = place.map(|it| &two.inputs[it]) else {
                    input.sort = Sort::Among(vec![Datum::Omitted()]);
                    continue;
                };
                if other.name == OTHER_KEYWORDS {
                    continue;
                }
                input.sort = common(&input.sort, &other.sort).unwrap_or(input.sort.clone());
                input.is_optional &= other.is_optional;
                input.hints.extend(
                    other.hints.iter().filter(|it| !matches!(it, Sort::Object(_))).cloned(),
                );
            }
        }
        catalogue
    }

    /// As the old version and the new are sent it.
    pub fn scripts(&self, script: &[Step]) -> [Script; 2] {
        let for_old = |call: &Call| {
            let inputs = call.arguments.iter().zip(&self.old.callables[call.callable].inputs);
            Call {
                arguments: inputs.map(|(it, input)| conformed(it, &input.sort)).collect(),
                ..*call
            }
        };
        let for_new = |call: &Call| {
            let callable = self.partners[call.callable].unwrap_or_default();
            let argument = |(place, input): (usize, &Input)| {
                if input.name == OTHER_KEYWORDS {
                    return self.other_keywords(call, place);
                }
                let given = self.old_place(call, place).map(|it| &call.arguments[it]);
                given.map_or(Datum::Omitted(), |it| conformed(it, &input.sort))
            };
            let arguments = self.new.callables[callable].inputs.iter().enumerate().map(argument);
            Call { callable, receiver: call.receiver, arguments: arguments.collect() }
        };
        [&for_old as &dyn Fn(&Call) -> Call, &for_new].map(|side| {
            let step =
                |step: &Step| step.call().map_or_else(|| step.clone(), |it| Step::Call(side(it)));
            script.iter().map(step).collect()
        })
    }

    /// Numbers the changed arguments of the new version's run as the script does.
    pub fn renumber_changes(&self, script: &[Step], run: &mut Run) {
        for (step, place, _) in &mut run.changes {
            let old =
                script.get(*step).and_then(Step::call).and_then(|it| self.old_place(it, *place));
            *place = old.unwrap_or(*place);
        }
    }

    /// The optional inputs that only the old version has, as in `format(upper)`.
    pub fn lost_inputs(&self) -> Vec<String> {
        let callables = self.old.callables.iter().zip(&self.places).filter(|it| !it.0.is_helper);
        let lost = callables.flat_map(|(callable, places)| {
            let own = callable.inputs.iter().zip(places);
            let own = own.filter(|(it, place)| place.is_none() && it.name != OTHER_KEYWORDS);
            own.map(|(it, _)| format!("{}({})", callable.title(), it.name))
        });
        Vec::from_iter(IndexSet::<_>::from_iter(lost))
    }

    fn other_keywords(&self, call: &Call, new_place: usize) -> Datum {
        let inputs = self.old.callables[call.callable].inputs.iter().zip(&call.arguments);
        let own = inputs.zip(&self.places[call.callable]).filter(|it| *it.1 == Some(new_place));
        let given = own.map(|it| it.0).filter(|it| *it.1 != Datum::Omitted());
        let fields = Vec::from_iter(given.map(|(input, it)| (input.name.clone(), it.clone())));
        if fields.is_empty() { Datum::Omitted() } else { Datum::Record(fields) }
    }

    fn old_place(&self, call: &Call, new_place: usize) -> Option<usize> {
        self.places[call.callable].iter().position(|&it| it == Some(new_place))
    }
}

/// What can be sent to both. Classes are named as in the old version.
fn common(old: &Sort, new: &Sort) -> Option<Sort> {
    let inner = |one: &Sort, two: &Sort| common(one, two).map(Box::new);
    Some(match (old, new) {
        (Sort::Any, Sort::Object(_)) | (_, Sort::Any) | (Sort::Object(_), Sort::Object(_)) => {
            old.clone()
        }
        _ if old == new => old.clone(),
        (Sort::Any, _) => new.clone(),
        (Sort::Int(one, two), Sort::Int(least, most)) => Sort::Int(*one.max(least), *two.min(most)),
        (narrow @ Sort::Int(..), Sort::Real) | (Sort::Real, narrow @ Sort::Int(..)) => {
            narrow.clone()
        }
        (narrow @ (Sort::Letter | Sort::Among(_)), Sort::Text | Sort::Among(_))
        | (Sort::Text, narrow @ (Sort::Letter | Sort::Among(_))) => narrow.clone(),
        (Sort::List(one) | Sort::Set(one), Sort::Set(two)) | (Sort::Set(one), Sort::List(two)) => {
            Sort::Set(inner(one, two)?)
        }
        (Sort::List(one), Sort::List(two)) => Sort::List(inner(one, two)?),
        (Sort::Map(key, one), Sort::Map(other, two)) => {
            Sort::Map(inner(key, other)?, inner(one, two)?)
        }
        (Sort::OneOf(sorts), _) => {
            Sort::OneOf(some(sorts.iter().filter_map(|it| common(it, new)))?)
        }
        (_, Sort::OneOf(sorts)) => {
            Sort::OneOf(some(sorts.iter().filter_map(|it| common(old, it)))?)
        }
        _ => return None,
    })
}

fn some(sorts: impl Iterator<Item = Sort>) -> Option<Vec<Sort>> {
    Some(Vec::from_iter(sorts)).filter(|it| !it.is_empty())
}

/// The same value, as one of that sort.
fn conformed(value: &Datum, sort: &Sort) -> Datum {
    let all = |items: &[Datum], sort: &Sort| items.iter().map(|it| conformed(it, sort)).collect();
    match (value, sort) {
        _ if fits(sort, value) => value.clone(),
        (_, Sort::OneOf(sorts)) => {
            let own = sorts.iter().map(|it| conformed(value, it)).find(|it| fits(sort, it));
            own.unwrap_or_else(|| value.clone())
        }
        (Datum::Int(whole), Sort::Real) => (*whole as f64).into(),
        (Datum::Member(_, name), Sort::Text) => Datum::Text(name.clone()),
        (Datum::Member(_, name) | Datum::Text(name), Sort::Among(values)) => {
            let is_it = |it: &&Datum| matches!(it, Datum::Member(_, own) | Datum::Text(own) if letters(own) == letters(name));
            values.iter().find(is_it).unwrap_or(value).clone()
        }
        (Datum::List(items) | Datum::Set(items), Sort::List(item)) => Datum::List(all(items, item)),
        (Datum::List(items) | Datum::Set(items), Sort::Set(item)) => Datum::Set(all(items, item)),
        (Datum::Map(entries), Sort::Map(key, item)) => Datum::Map(
            entries.iter().map(|(own, it)| (conformed(own, key), conformed(it, item))).collect(),
        ),
        _ => value.clone(),
    }
}
