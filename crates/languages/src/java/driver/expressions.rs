//! Writes the class that holds `construct` and the expressions under `[methods]`.

use sneakpath_connect::driver::{Job, is_expression};
use sneakpath_connect::{Kind, Shape};
use sneakpath_emit::commas;

use crate::java::spelling::SPELLING;

pub(super) const FILE: &str = "Sneakpath$Expressions.java";
const TEMPLATE: &str = include_str!("../embedded/driver/expressions.java.in");

/// None if there are no expressions. `class` is the one that the file or the library names.
pub(super) fn source(job: &Job<'_>, package: &str, class: &str) -> Option<String> {
    let mapped = Vec::from_iter(job.settings.methods.iter().filter(|(_, it)| is_expression(it)));
    if mapped.is_empty() && job.settings.construct.is_none() {
        return None;
    }
    let (mut entries, mut cases) = (Vec::new(), Vec::new());
    for (index, (key, text)) in mapped.iter().enumerate() {
        let parameters = parameters(job, key);
        let declared = commas(parameters.iter().map(|(ty, name)| format!("{ty} {name}")));
        let names = commas(parameters.iter().map(|(_, name)| name.clone()));
        entries.push(format!(
            "Object ${index}({declared}) throws Throwable {{ \
             return $evaluate({index}, new Object[] {{{names}}}); }}"
        ));
        let locals = parameters.iter().enumerate();
        let locals = locals.map(|(at, (ty, name))| format!("{ty} {name} = ({ty}) $values[{at}]; "));
        let locals = String::from_iter(locals);
        cases.push(format!("case {index}: {{ {locals}return $result(() ->\n{text}\n); }}"));
    }
    let keys = Vec::from_iter(mapped.iter().map(|(key, _)| key.as_str())).join("\n");
    let (header, imports) = match job.code.library() {
        Some(library) if package.is_empty() => (String::new(), imports(library)),
        _ if package.is_empty() => (String::new(), String::new()),
        _ => (format!("package {package};"), String::new()),
    };
    // Piece by piece, so that nothing in the user's text is taken for a placeholder.
    let pieces = TEMPLATE.split('@').map(|piece| match piece {
        "PACKAGE" => header.clone(),
        "IMPORTS" => imports.clone(),
        "KEYS" => SPELLING.string_literal(&keys),
        "ENTRIES" => entries.join("\n"),
        "CASES" => cases.join("\n"),
        "CONSTRUCT" => job.settings.construct.clone().unwrap_or_else(|| like_object(job, class)),
        _ if piece.starts_with("SuppressWarnings") => format!("@{piece}"),
        _ => piece.to_owned(),
    });
    Some(pieces.collect())
}

pub(crate) fn imports(library: &str) -> String {
    let around = library.rsplit_once('.').map_or(library, |(around, _)| around);
    format!("import {library};\nimport {around}.*;")
}

/// An expression with the type of the object under test. It is never evaluated.
fn like_object(job: &Job<'_>, class: &str) -> String {
    let Some(name) = &job.code.name else { return format!("({class}) null") };
    let (owner, last) = name.rsplit_once('.').unwrap_or((class, name));
    if last.starts_with(char::is_lowercase) {
        let arguments = commas(job.settings.all_arguments().map(ToString::to_string));
        return format!("{owner}.{last}({arguments})");
    }
    let source = std::fs::read_to_string(&job.file).unwrap_or_default();
    let is_nested = name != class && is_declared_inside(&source, name);
    if is_nested { format!("({class}.{name}) null") } else { format!("({name}) null") }
}

/// Whether braces are open where the source declares a class of this name.
fn is_declared_inside(source: &str, name: &str) -> bool {
    let mut places =
        ["class", "record"].into_iter().filter_map(|word| source.find(&format!("{word} {name}")));
    places.any(|at| source[..at].matches('{').count() > source[..at].matches('}').count())
}

/// The type and the name of each.
fn parameters(job: &Job<'_>, key: &str) -> Vec<(String, String)> {
    let Some(input) = job.interface.inputs.iter().find(|input| input.name == key) else {
        return Vec::from_iter((key == "wait").then(|| ("long".to_owned(), "ms".to_owned())));
    };
    let named = input.parameters.iter().zip(&input.parameter_names);
    named.map(|(shape, name)| (java_type(shape, shape.is_optional), parameter_name(name))).collect()
}

/// How an expression writes a parameter of the model.
pub(crate) fn parameter_name(name: &str) -> String {
    let is_taken = name == "it" || SPELLING.is_keyword(name);
    format!("{name}{}", if is_taken { "_" } else { "" })
}

pub(crate) fn java_type(shape: &Shape, is_boxed: bool) -> String {
    let part = |part: Option<&Shape>| part.map_or("Object".to_owned(), |it| java_type(it, true));
    let scalar = |plain: &str, boxed: &str| if is_boxed { boxed } else { plain }.to_owned();
    let item = || part(shape.item.as_deref());
    match shape.kind {
        Kind::Int if shape.is_timer => scalar("long", "Long"),
        Kind::Int => scalar("int", "Integer"),
        Kind::Real => scalar("double", "Double"),
        Kind::Bool => scalar("boolean", "Boolean"),
        Kind::Text | Kind::Enum => "String".to_owned(),
        Kind::Collection if shape.is_set => format!("java.util.Set<{}>", item()),
        Kind::Collection => format!("java.util.List<{}>", item()),
        Kind::Map => format!("java.util.Map<{}, {}>", part(shape.key.as_deref()), item()),
        Kind::Record => "java.util.Map<String, Object>".to_owned(),
        Kind::Any | Kind::Handle | Kind::Other => "Object".to_owned(),
    }
}
