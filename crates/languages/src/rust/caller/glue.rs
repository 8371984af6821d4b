//! Writes the function of the harness that makes one call, using the crate in `embedded/caller`.

use super::form::{Failure, Form, Notation};
use super::ty::{Callback, Enum, Literal, Object, Ty, tuple};

/// All on one line, so that the line of an error tells the callable.
pub(super) fn function(name: &str, form: &Form, has_receiver: bool) -> String {
    // What keeps a reference needs one that lasts, as a literal's does. Others need not be leaked.
    let may_keep = |ty: &Ty| {
        ty.has(|it| matches!(it, Ty::Object(it) if it.has_lifetime || it.path.contains('&')))
    };
    let changes_object =
        form.parameters.iter().any(|it| matches!(&it.ty, Ty::Mut(it) if it.has_objects()));
    let lasts = form.gives.has_objects()
        || changes_object
        || form.parameters.iter().any(|it| it.is_static || may_keep(&it.ty));
    let (mut before, mut after, mut arguments) = (String::new(), String::new(), Vec::new());
    for (place, parameter) in form.parameters.iter().enumerate() {
        let input = place.checked_sub(has_receiver.into());
        let value = input.map_or("step.receiver".to_owned(), |input| {
            format!("step.arguments.get({input}).ok_or(rt::Misfit)?")
        });
        let ((lending, ty), variable) = (parameter.lending(), format!("a{place}"));
        let is_mutable = matches!(parameter.ty, Ty::Mut(_));
        let (code, argument) = match (&parameter.ty, ty) {
            // A closure gets the types of its parameters only where it is passed.
            _ if ty.has(|it| matches!(it, Ty::Callback(_))) => {
                arguments.push(format!("{lending}{}", made(ty, &value)));
                continue;
            }
            (Ty::Ref(_) | Ty::Mut(_), Ty::Object(Object { path, .. })) => {
                let lend = if is_mutable { "lend_mut" } else { "lend" };
                (format!("step.{lend}::<{path}>({value})?"), format!("{lending}(*{variable})"))
            }
            (text, _) if text.is_str() && !lasts => {
                (format!("rt::text({value})?"), variable.clone())
            }
            (Ty::Ref(_), Ty::Slice(item)) if lasts && is_constant(item) => {
                (made(&parameter.ty, &value), variable.clone())
            }
            (_, Ty::Slice(_)) => (made(ty, &value), format!("{lending}{variable}[..]")),
            _ => (made(ty, &value), format!("{lending}{variable}")),
        };
        before += &format!("let mut {variable} = {code}; ");
        let is_watched = is_mutable && !ty.has_objects() && !matches!(ty, Ty::Iterator(_));
        if let Some(input) = input.filter(|_| is_watched) {
            before += &format!("let b{place} = {}; ", shown(ty, &variable));
            after += &format!("step.compare({input}, b{place}, {}); ", shown(ty, &variable));
        }
        arguments.push(argument);
    }
    let call = form.filled(arguments);
    let call = if form.notation == Notation::Place { format!("&{call}") } else { call };
    let value = outcome(&form.gives, if form.notation == Notation::Place { "(*r)" } else { "r" });
    let value = form.failure.as_ref().map_or(value.clone(), |failure| {
        format!("match r {{ Ok(r) => {value}, Err(e) => {} }}", failed(failure))
    });
    let import = form.needs.as_ref().map(|path| format!("use {path} as _; ")).unwrap_or_default();
    format!(
        "pub fn {name}(step: &rt::Step) -> rt::Fit<rt::Json> {{ {import}{before}\
         let result = rt::attempt(|| {{ let r = {call}; Ok({value}) }}); {after}result }}"
    )
}

/// Whether a reference to its literal lives for ever.
fn is_constant(ty: &Ty) -> bool {
    !ty.has(|it| {
        let is_plain = matches!(it, Ty::Bool | Ty::Int(_) | Ty::Real(_) | Ty::Char | Ty::Str);
        let holds = matches!(it, Ty::Ref(_) | Ty::Slice(_) | Ty::Array(..) | Ty::Tuple(_));
        !is_plain && !holds && !matches!(it, Ty::Option(_) | Ty::Enum(_))
    })
}

/// An expression of the type, from the `&Json` that `value` is. A slice is made as a `Vec`.
fn made(ty: &Ty, value: &str) -> String {
    let each = |item: &Ty| format!("rt::items({value}, |v| Ok({}))?", made(item, "v"));
    match ty {
        Ty::Bool => format!("rt::truth({value})?"),
        Ty::Int(name) => format!("rt::integer::<{name}>({value})?"),
        Ty::Real(name) => format!("(rt::float({value})? as {name})"),
        Ty::Char => format!("rt::letter({value})?"),
        Ty::Str => format!("rt::text({value})?"),
        Ty::Text(path) => format!("{path}::from(rt::text({value})?.to_owned())"),
        Ty::Duration => format!("rt::duration({value})?"),
        Ty::Ref(inner) if !inner.has_objects() => {
            format!("rt::lasting::<{}>({})", inner.spelt(), made(inner, value))
        }
        Ty::Pointer(path, inner) => format!("{path}::new({})", made(inner, value)),
        Ty::Slice(item) => each(item),
        Ty::Array(item, Some(length)) => format!("rt::array::<_, {length}>({})?", each(item)),
        Ty::Array(item, None) => format!("rt::array({})?", each(item)),
        Ty::List(_, item) | Ty::Set(_, item) => {
            format!("{}::from_iter({})", ty.spelt(), each(item))
        }
        Ty::Map(_, key, item) => {
            let entry = Ty::Tuple(vec![(**key).clone(), (**item).clone()]);
            format!("{}::from_iter({})", ty.spelt(), each(&entry))
        }
        Ty::Iterator(item) => format!("{}.into_iter()", each(item)),
        Ty::Option(inner) => format!("rt::optional({value}, |v| Ok({}))?", made(inner, "v")),
        Ty::Tuple(parts) => {
            let (names, parts) = made_parts(parts.iter());
            let (parts, misfit) = (tuple(parts), "_ => return Err(rt::Misfit)");
            format!("(match rt::parts({value})? {{ [{names}] => {parts}, {misfit} }})")
        }
        Ty::Enum(Enum { variants, .. }) => {
            let arms = String::from_iter(variants.iter().map(|variant| {
                let (names, parts) = made_parts(variant.types());
                format!("({:?}, [{names}]) => {}, ", variant.name, variant.with(parts, None))
            }));
            format!("(match rt::variant({value})? {{ {arms}_ => return Err(rt::Misfit) }})")
        }
        Ty::Object(Object { path, is_copy: true, .. }) => {
            format!("{{ let copy = *step.lend::<{path}>({value})?; copy }}")
        }
        Ty::Object(Object { path, .. }) => format!("step.take::<{path}>({value})?"),
        Ty::Callback(callback) => closure(callback, value),
        _ => "compile_error!(\"a reference within another argument cannot be made\")".to_owned(),
    }
}

/// The names of a slice's pattern, and what is made of each.
fn made_parts<'a>(parts: impl Iterator<Item = &'a Ty>) -> (String, Vec<String>) {
    let part = |(at, ty)| (format!("p{at}, "), made(ty, &format!("p{at}")));
    parts.enumerate().map(part).unzip()
}

fn closure(Callback { inputs, echo, gives }: &Callback, value: &str) -> String {
    let make = if **gives == Ty::UNIT { "()".to_owned() } else { made(gives, "v") };
    let names = String::from_iter((0..*inputs).map(|at| format!("c{at}, ")));
    let echoes = echo.as_ref().map(|it| format!("rt::Callback::Echoes => {it}c0, "));
    format!(
        "{{ let make = |v: &rt::Json| -> rt::Fit<_> {{ Ok({make}) }}; \
         let does = rt::callback({value}, {}, |v| make(v).map(drop))?; \
         move |{names}| match &does {{ rt::Callback::Gives(v) => make(v).unwrap(), {}_ => unreachable!() }} }}",
        echoes.is_some(),
        echoes.unwrap_or_default()
    )
}

/// For a whole result, which may be kept or used up.
fn outcome(ty: &Ty, value: &str) -> String {
    match ty {
        _ if *ty.referent() == Ty::Opaque => "rt::unseen()".to_owned(),
        _ if ty.is_void() => "rt::tagged(\"void\", Vec::new())".to_owned(),
        Ty::Object(Object { name, path, derives_debug, .. }) => {
            let debug = if *derives_debug { "Some(format!(\"{it:?}\"))" } else { "None" };
            format!("step.keep::<{path}>({value}, {name:?}, |it| {debug})")
        }
        Ty::Option(inner) if inner.has_objects() => {
            format!(
                "match {value} {{ Some(r) => {}, None => rt::Json::Null }}",
                outcome(inner, "r")
            )
        }
        Ty::Iterator(item) => {
            format!("rt::yielded({value}.map(|v| {}))", shown(item, "v"))
        }
        _ => shown(ty, value),
    }
}

/// The `Json` for what is at a place, which is not moved.
fn shown(ty: &Ty, place: &str) -> String {
    let each = |item: &Ty| format!("{place}.iter().map(|v| {})", shown(item, "(*v)"));
    match ty {
        Ty::Bool => format!("rt::Json::Bool({place})"),
        Ty::Int(name) => format!("rt::whole::<{name}>({place})"),
        Ty::Real(name) => format!("rt::real::<{name}>({place})"),
        Ty::Char | Ty::Str | Ty::Text(_) => format!("rt::words::<{}>(&{place})", ty.spelt()),
        Ty::Duration => format!("rt::span({place})"),
        Ty::Ref(inner) | Ty::Mut(inner) | Ty::Pointer(_, inner) => {
            shown(inner, &format!("(*{place})"))
        }
        Ty::Slice(item) | Ty::List(_, item) if item.is_byte() => {
            format!("rt::tagged(\"bytes\", rt::first({}))", each(item))
        }
        Ty::Slice(item) | Ty::Array(item, _) | Ty::List(_, item) => {
            format!("rt::Json::List(rt::first({}))", each(item))
        }
        Ty::Set(_, item) => format!("rt::sorted(\"set\", {})", each(item)),
        Ty::Map(_, key, item) => format!(
            "rt::sorted(\"map\", {place}.iter().map(|(k, v)| rt::Json::List(vec![{}, {}])))",
            shown(key, "(*k)"),
            shown(item, "(*v)")
        ),
        Ty::Option(inner) => {
            format!(
                "match &{place} {{ Some(v) => {}, None => rt::Json::Null }}",
                shown(inner, "(*v)")
            )
        }
        Ty::Tuple(parts) => {
            let parts =
                parts.iter().enumerate().map(|(at, it)| shown(it, &format!("({place}.{at})")));
            format!("rt::tagged(\"tuple\", vec![{}])", Vec::from_iter(parts).join(", "))
        }
        Ty::Enum(Enum { name, variants, .. }) => {
            let arms = String::from_iter(variants.iter().map(|it| shown_variant(name, it)));
            format!("match &{place} {{ {arms}_ => rt::record(Vec::new()) }}")
        }
        Ty::Record(Literal { fields, .. }) => {
            let field = |(name, ty): &(String, Ty)| {
                format!("({name:?}, {}), ", shown(ty, &format!("({place}.{name})")))
            };
            format!("rt::record(vec![{}])", String::from_iter(fields.iter().map(field)))
        }
        Ty::Displayed(class) => format!("rt::object({class:?}, rt::words(&{place}))"),
        _ => "rt::record(Vec::new())".to_owned(),
    }
}

fn shown_variant(owner: &str, variant: &Literal) -> String {
    let part = |(at, ty)| (format!("p{at}"), shown(ty, &format!("(*p{at})")) + ", ");
    let (names, parts): (_, String) = variant.types().enumerate().map(part).unzip();
    let pattern = variant.with(names, None);
    format!("{pattern} => rt::member({owner:?}, {:?}, vec![{parts}]), ", variant.name)
}

/// For the error `e`.
fn failed(failure: &Failure) -> String {
    let arms = failure.variants.iter().map(|(name, pattern)| format!("{pattern} => {name:?}, "));
    let message = failure.message("e").unwrap_or_else(|| "\"\"".to_owned());
    let arms = String::from_iter(arms);
    format!("rt::failure(match e {{ {arms}_ => {:?} }}, &{message})", failure.class)
}
