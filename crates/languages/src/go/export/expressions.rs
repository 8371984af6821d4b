//! Makes methods of `construct`, and of the expressions under `[methods]`.

use std::collections::BTreeSet;

use sneakpath_emit::export::{Expression, Purpose, simple_name};
use sneakpath_emit::{commas, mentions};
use sneakpath_mutate::syntax::{Node, Source};

use super::{GoTestPrinter, without_arguments};
use crate::go::SPELLING;
use crate::go::dialect::GRAMMAR;
use crate::go::driver::expressions::{USUAL_IMPORTS, type_of, variable};

const VOID_BUILTINS: [&str; 7] = ["clear", "close", "delete", "panic", "print", "println", "emit"];
const OTHER_BUILTINS: [&str; 8] = ["append", "cap", "copy", "len", "make", "max", "min", "new"];
/// The template imports these, always or where its helpers need them.
const IMPORTED: [&str; 11] = [
    "context", "errors", "fmt", "reflect", "sort", "strconv", "strings", "sync", "testing", "time",
    "unicode",
];

impl GoTestPrinter<'_> {
    /// The type of `it`.
    fn object_type(&self) -> String {
        let class = &self.subject.binding.class;
        let declaration = format!("{} interface", simple_name(without_arguments(class)));
        let star = if mentions(&self.subject.source, &declaration) { "" } else { "*" };
        format!("{star}{}", self.packages.name(class))
    }

    /// The object under test, with that type.
    pub(super) fn receiver(&self, object: &str) -> String {
        let made = self.usual_maker().filter(|_| self.subject.construct.is_none());
        let is_value = made.and_then(|it| it.handle["results"][0].as_str());
        let is_value = is_value.is_some_and(|it| !it.starts_with('*'));
        let needs_pointer = is_value && self.object_type().starts_with('*');
        format!("{}{object}", if needs_pointer { "&" } else { "" })
    }

    pub(super) fn expression_methods(&self) -> String {
        let (checker, object) = (self.checker(), self.object_type());
        let namesake = |name: &str| {
            mentions(&self.subject.source, &format!("type {name}"))
                .then(|| self.packages.name(name))
        };
        let method = |Expression { function, text, parameters, purpose }: &Expression| {
            let emit = if mentions(text, "emit") { "\temit := check.emit\n" } else { "" };
            let text = text.trim();
            let typed = parameters
                .iter()
                .map(|(name, shape)| format!("{} {}", variable(name), type_of(shape, &namesake)));
            let list = commas([format!("it {object}")].into_iter().chain(typed));
            let (list, result, body) = match purpose {
                Purpose::Object => {
                    let made = format!("check.that({text}).first()");
                    ("", &object, format!("return *check.fill(new({object}), {made}).(*{object})"))
                }
                Purpose::Value => (&*list, &checker, format!("return check.that({text})")),
                Purpose::Effect => (&*list, &checker, effect(text)),
            };
            format!("\nfunc (check {checker}) {function}({list}) {result} {{\n{emit}\t{body}\n}}\n")
        };
        self.subject.expressions.iter().map(method).collect()
    }

    /// The packages that expressions name.
    pub(super) fn named_packages(&self) -> BTreeSet<String> {
        let sources = self.subject.expressions.iter().filter_map(|it| parsed(&it.text));
        let named = sources.flat_map(|source| {
            let names = source.root().descendants().filter_map(|node| match node.kind() {
                "selector_expression" => Some(node.field_text("operand").to_owned()),
                "qualified_type" => Some(node.field_text("package").to_owned()),
                _ => None,
            });
            Vec::from_iter(names)
        });
        let parameters = || self.subject.expressions.iter().flat_map(|it| &it.parameters);
        named.filter(|name| parameters().all(|(own, _)| own != name)).collect()
    }

    /// The lines that import those of them which the template does not, and the names of a library.
    pub(super) fn expression_imports(&self) -> String {
        let source = Source::parse(&GRAMMAR, self.subject.source.clone()).ok();
        let specs = source.iter().flat_map(|it| it.root().descendants());
        let own = specs.filter(|node| node.kind() == "import_spec");
        let own =
            own.map(|spec| (spec.field_text("name"), spec.field_text("path").trim_matches('"')));
        let known =
            Vec::from_iter(own.chain(USUAL_IMPORTS.split_whitespace().map(|path| ("", path))));
        let mut names = self.named_packages();
        names.retain(|name| name != "os" || !self.subject.needs_clock);
        let needed = names.iter().filter(|name| !IMPORTED.contains(&name.as_str()));
        let needed = needed.filter_map(|name| {
            known
                .iter()
                .find(|(alias, path)| alias == name || path.rsplit('/').next() == Some(name))
        });
        let lines = BTreeSet::from_iter(needed.map(|&(alias, path)| (path, alias)));
        let lines = String::from_iter(lines.into_iter().map(|(path, alias)| {
            format!("\t{}\n", format!("{alias} {}", SPELLING.string_literal(path)).trim_start())
        }));

        let is_exported = |node: Node<'_>| {
            matches!(node.kind(), "identifier" | "type_identifier")
                && node.text().starts_with(char::is_uppercase)
                && node.parent().is_none_or(|it| it.kind() != "qualified_type")
        };
        let mut sources = self.subject.expressions.iter().filter_map(|it| parsed(&it.text));
        let uses_names = sources.any(|source| source.root().descendants().any(is_exported));
        let library = self.packages.import(Some(".")).filter(|_| uses_names);
        let gap = if lines.is_empty() { "" } else { "\n" };
        format!("{gap}{lines}{}", library.unwrap_or_default())
    }
}

fn parsed(text: &str) -> Option<Source> {
    Source::parse(&GRAMMAR, format!("package p\nfunc f() {{\n{text}\n}}\n")).ok()
}

/// The body for code that may give nothing. Only the compiler knows whether a function does, so
/// reflection calls it.
fn effect(text: &str) -> String {
    let source = parsed(text);
    let whole = source.as_ref().and_then(|source| {
        let statement = |it: &Node<'_>| it.kind() == "expression_statement" && it.text() == text;
        source.root().descendants().find(statement)?.children().first().copied()
    });
    let call = whole.filter(|it| it.kind() == "call_expression");
    let callee = call.map_or("", |it| it.field_text("function"));
    let arguments = call.map_or("", |it| it.field_text("arguments"));
    let list = arguments.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or("");
    if whole.is_none() || VOID_BUILTINS.contains(&callee) || list.ends_with("...") {
        format!("{text}\n\treturn check.that()")
    } else if call.is_none() || OTHER_BUILTINS.contains(&callee) {
        format!("return check.that({text})")
    } else {
        format!("return check.call({callee}{}{list})", if list.is_empty() { "" } else { ", " })
    }
}
