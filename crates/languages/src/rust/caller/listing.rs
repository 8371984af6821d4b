//! Lists what a test can call in a crate.

use std::collections::HashSet;

use super::entry::{Entry, Found};
use super::form::{Form, Notation, Parameter};
use super::generics::{Scope, arguments_of};
use super::notation::{self, Spelt};
use super::resolving::Resolver;
use super::ty::{Literal, Object, Ty};
use crate::rust::driver::items::{Block, Function, Item, Items, Type};
use crate::rust::driver::type_text::{head, referent, words};

/// With a field of such a type, `&self` may change an object.
const CELLS: [&str; 4] = ["Cell", "Mutex", "RwLock", "Atomic"];

pub(super) fn of(items: &Items) -> Vec<Entry> {
    let provided = items.blocks.iter().flat_map(|block| inherited(items, block));
    let functions = items.functions.iter().cloned().chain(provided);
    let mut entries =
        Vec::from_iter(functions.filter_map(|it| Lister::at(items, &it.item).function(&it)));
    entries.extend(items.types.iter().flat_map(|it| Lister::at(items, &it.item).without_code(it)));
    // `cfg` may choose between two of one name.
    let mut seen = HashSet::new();
    entries.retain(|it| seen.insert((it.title(), it.callable().map(|it| it.to_string()))));
    entries
}

/// The functions that a trait of the crate provides, and that the block does not replace.
fn inherited(items: &Items, block: &Block) -> Vec<Function> {
    let (owner, of_trait) = (head(&block.ty), head(&block.of_trait));
    let is_replaced = |name: &str| {
        let mut own = items.functions.iter().filter(|it| it.item.name == name);
        own.any(|it| it.owner == owner && it.block.of_trait == block.of_trait)
    };
    let provided = items.provided.iter().filter(|it| it.of_trait.as_deref() == Some(of_trait));
    let kept = provided.filter(|it| !is_replaced(&it.item.name));
    kept.map(|it| Function { owner: owner.into(), block: block.clone(), ..it.clone() }).collect()
}

struct Lister<'a> {
    items: &'a Items,
    resolver: Resolver<'a>,
}

impl<'a> Lister<'a> {
    fn at(items: &'a Items, item: &'a Item) -> Self {
        Self { items, resolver: Resolver::new(items, &item.file) }
    }

    fn path_of(&self, item: &Item) -> Option<String> {
        self.items.path_of(item).filter(|_| !item.attributes.contains("doc(hidden)"))
    }

    /// `None` if it is not public.
    fn function(&self, function: &Function) -> Option<Entry> {
        let Function { item, block, .. } = function;
        let own = self.items.type_near(&function.owner, &item.file);
        let scope = Scope::of_function(self.items, function);
        let path = match own {
            _ if block.ty.is_empty() => self.path_of(item)?,
            _ if !item.is_public && block.of_trait.is_empty() => return None,
            _ if item.attributes.contains("doc(hidden)") => return None,
            Some(own) if self.path_of(&own.item).is_none() => return None,
            _ => {
                let owner = self.resolver.argument(&scope.applied(&block.ty));
                owner.map_or_else(|| "_".to_owned(), |it| it.spelt())
            }
        };
        let spelt = notation::of(self.items, function, &path, &self.given(function, &scope))?;
        let name = if spelt.words == Some("text") { "to_string" } else { &item.name };
        Some(Entry {
            name: name.trim_start_matches("r#").to_owned(),
            owner: own.map(|it| it.item.name.clone()).unwrap_or_default(),
            file: item.file.clone(),
            found: self.found(function, &scope, spelt),
            is_helper: false,
        })
    }

    /// The type arguments, if nothing else tells one of them, as in `parse::<i32>()`.
    fn given(&self, function: &Function, scope: &Scope) -> String {
        let declared = &function.declared;
        let bounds = declared.bounds.iter().map(|(_, bounds)| bounds);
        let told: HashSet<_> =
            function.parameters.iter().chain(bounds).flat_map(|it| words(it)).collect();
        if declared.names.iter().all(|name| told.contains(name.as_str())) {
            return String::new();
        }
        let spell = |name: &String| {
            let meant = scope.applied(name);
            self.resolver.argument(&meant).map_or(meant, |it| it.spelt())
        };
        format!("::<{}>", Vec::from_iter(declared.names.iter().map(spell)).join(", "))
    }

    fn found(&self, function: &Function, scope: &Scope, spelt: Spelt) -> Result<Found, String> {
        let own = self.items.type_near(&function.owner, &function.item.file);
        let is_deprecated = |item: &Item| item.attributes.contains("[deprecated");
        let obstacles = [
            (function.is_unsafe, "it is unsafe"),
            (function.is_async, "it is asynchronous"),
            (function.parameter_names.iter().any(|it| it == "self"), "its `self` has a type"),
            (is_deprecated(&function.item), "it is deprecated"),
            (own.is_some_and(|it| is_deprecated(&it.item)), "its type is deprecated"),
        ];
        if let Some((_, why)) = obstacles.iter().find(|(is_met, _)| *is_met) {
            return Err((*why).to_owned());
        }
        let is_text = spelt.words == Some("text");
        let receiver = function.receiver.map(|it| it.replace("self", "Self"));
        let receiver = receiver.as_ref().map(|it| (own.map_or("value", |it| &it.item.name), it));
        let others = function.parameter_names.iter().map(String::as_str).zip(&function.parameters);
        let declared = receiver.into_iter().chain(others.filter(|_| !is_text));
        let is_overloaded = self.is_overloaded(&function.block);
        let parameters = declared.enumerate().map(|(place, (name, text))| {
            let ty = self.resolver.argument(&scope.applied(text));
            let ty = ty.ok_or_else(|| format!("no value can be made for `{name}: {text}`"))?;
            let is_open = |word: &str| {
                word == "impl" || function.declared.names.iter().any(|name| name == word)
            };
            let is_inferred =
                words(text).any(is_open) || is_overloaded || place == 0 && receiver.is_some();
            let name = words(name).last().unwrap_or("value").to_owned();
            let is_coerced = !is_overloaded && referent(text).starts_with('[');
            let (is_implicit, is_static) = (place < spelt.implicit, text.contains("'static"));
            Ok(Parameter { name, ty, is_implicit, is_inferred, is_coerced, is_static })
        });
        let parameters = parameters.collect::<Result<Vec<_>, String>>()?;
        let returns = match spelt.notation {
            _ if is_text => "String",
            Notation::Place => referent(&function.returns),
            _ => &function.returns,
        };
        let Spelt { template, notation, words, needs, .. } = spelt;
        let (gives, failure) = (Ty::UNIT, None);
        let form = Form { template, parameters, gives, failure, notation, needs, must_use: true };
        let mut form = self.giving(form, &scope.applied(returns));
        let is_plain = function.block.of_trait.is_empty()
            && !function.item.attributes.contains("[must_use")
            && (returns.starts_with('&') || form.gives.is_standard());
        form.must_use = !is_plain && (form.gives != Ty::UNIT || notation == Notation::Place);
        Ok(Found { usage: self.usage(function, own, &form), form, words })
    }

    /// Whether the type of an argument chooses among several blocks. `From` always has one more.
    fn is_overloaded(&self, block: &Block) -> bool {
        let of_trait = head(&block.of_trait);
        let is_alike =
            |it: &&Block| head(&it.of_trait) == of_trait && head(&it.ty) == head(&block.ty);
        let has_others = self.items.blocks.iter().filter(is_alike).count() > 1;
        !of_trait.is_empty() && (has_others || of_trait.ends_with("From"))
    }

    /// An object is kept if the script can own it, or a clone of it. Any other result is only read.
    fn giving(&self, mut form: Form, returns: &str) -> Form {
        let (value, failure) = self.resolver.sides(returns);
        let is_place = form.notation == Notation::Place;
        if is_place && failure.is_some() {
            return Form { gives: self.resolver.result(returns), ..form };
        }
        let lent = form.parameters.first().and_then(|it| match &it.ty {
            Ty::Ref(inner) | Ty::Mut(inner) => object(inner).map(|it| it.name.clone()),
            _ => None,
        });
        let declared = self.resolver.argument(&value).unwrap_or(Ty::Opaque);
        let (inner, is_optional) = match &declared {
            Ty::Option(inner) => (&**inner, true),
            other => (other, false),
        };
        let kept = object(inner.referent()).and_then(|made| {
            let is_own = lent.as_ref() == Some(&made.name);
            let suffix = match inner {
                _ if made.has_lifetime && lent.is_some() && !is_own => return None,
                Ty::Object(_) if !is_place => return Some((made, "")),
                _ if !made.is_clone || failure.is_some() => return None,
                Ty::Ref(_) if is_optional => ".cloned()",
                Ty::Ref(_) if !is_own && !is_place => ".clone()",
                Ty::Object(_) if made.is_copy => "",
                Ty::Object(_) => ".clone()",
                _ => return None,
            };
            Some((made, suffix))
        });
        // A method may give its object back, for a chain of calls.
        let is_chained = matches!(&declared, Ty::Mut(it) if object(it).is_some_and(|it| Some(&it.name) == lent.as_ref()));
        form.gives = match kept {
            Some((made, suffix)) => {
                form.template += suffix;
                form.notation = if is_place { Notation::Call } else { form.notation };
                let made = Ty::Object(made.clone());
                if is_optional { Ty::Option(made.into()) } else { made }
            }
            None if is_chained => Ty::UNIT,
            None => self.resolver.result(&value),
        };
        Form { failure, ..form }
    }

    fn usage(&self, function: &Function, own: Option<&Type>, form: &Form) -> &'static str {
        let is_own = |ty: &Ty| object(ty).is_some_and(|it| it.name == function.owner);
        let fields = own.into_iter().flat_map(|it| &it.fields);
        let has_cells = fields.into_iter().any(|it| CELLS.iter().any(|cell| it.ty.contains(cell)));
        let receiver = form.parameters.first().filter(|_| function.receiver.is_some());
        let Some(receiver) = receiver.map(|it| &it.ty).filter(|it| is_own(it.referent())) else {
            let is_new = ["new", "default"].contains(&function.item.name.as_str());
            return if is_new && is_own(&form.gives) { "constructor" } else { "function" };
        };
        let only_reads = matches!(receiver, Ty::Ref(_) | Ty::Object(Object { is_copy: true, .. }));
        let shows = form.parameters.len() == 1 && !form.gives.is_void() && !is_own(&form.gives);
        if only_reads && shows && !has_cells { "getter" } else { "method" }
    }

    /// What a struct offers with no function: a derived `default`, its literal, and its public fields.
    fn without_code(&self, ty: &'a Type) -> Vec<Entry> {
        let is_usable = !ty.item.attributes.contains("[deprecated");
        let made = self.path_of(&ty.item).and_then(|_| self.resolver.of_crate(ty, &[]));
        let Some(made @ Ty::Object(_)) = made.filter(|_| is_usable) else { return Vec::new() };
        let arguments = arguments_of(self.items, ty);
        let scope = Scope::of_type(ty, &Vec::from_iter(arguments.iter().map(String::as_str)));
        let entry = |name: &str, usage, form| Entry {
            name: name.trim_start_matches("r#").to_owned(),
            owner: ty.item.name.clone(),
            file: ty.item.file.clone(),
            found: Ok(Found {
                form,
                usage,
                words: ty.wrapped().filter(|_| name == "0").map(|_| "value"),
            }),
            is_helper: false,
        };
        let form = |template, parameters, notation| Form {
            template,
            parameters,
            gives: made.clone(),
            failure: None,
            notation,
            needs: None,
            must_use: true,
        };
        let parameter = |name: &str, ty, is_implicit| Parameter {
            name: name.to_owned(),
            ty,
            is_implicit,
            is_inferred: false,
            is_coerced: true,
            is_static: false,
        };
        let mut entries = Vec::new();
        if ty.derives("Default") {
            let template = format!("{}::default()", made.spelt());
            entries.push(entry("default", "constructor", form(template, vec![], Notation::Call)));
        }
        let fields = ty.fields.iter().map(|field| {
            let made = self.resolver.argument(&scope.applied_once(&field.ty));
            Some((field.name.clone(), made.filter(|_| field.is_public)?))
        });
        if let Some(fields) = fields.collect::<Option<Vec<_>>>().filter(|_| !ty.is_non_exhaustive) {
            let inputs = fields.iter().map(|(name, ty)| parameter(name, ty.clone(), false));
            let inputs = Vec::from_iter(inputs);
            let (name, path) = (String::new(), made.spelt());
            let literal = Literal { name, path, fields, is_comparable: false };
            let template = literal.with(vec!["$".to_owned(); inputs.len()], None);
            entries.push(entry("new", "constructor", form(template, inputs, Notation::Call)));
        }
        for field in ty.fields.iter().filter(|it| it.is_public) {
            let lent = vec![parameter("self", Ty::Ref(made.clone().into()), true)];
            let read = form(format!("$.{}", field.name), lent, Notation::Place);
            let read = self.giving(read, &scope.applied_once(&field.ty));
            entries.extend((!read.gives.is_void()).then(|| entry(&field.name, "getter", read)));
        }
        entries
    }
}

fn object(ty: &Ty) -> Option<&Object> {
    if let Ty::Object(object) = ty { Some(object) } else { None }
}
