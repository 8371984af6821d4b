//! Reads declared types from the source, in TypeScript or JSDoc, since none is left at run time.

use std::path::Path;

use serde::Serialize;
use sneakpath_connect::driver::Loaded;
use sneakpath_mutate::syntax::{Node, Source};

use super::doc_comment::{DocComment, is_in_name};
use crate::javascript::dialect::TYPESCRIPT_GRAMMAR;

/// A method, a function or a field, as declarations.mjs takes it. A type that is not declared is
/// empty.
#[derive(Serialize)]
pub(super) struct Declaration {
    name: String,
    /// The `name` that its class has at run time, if it is in one.
    owner: Option<String>,
    /// `None` for a field, which may still hold a function at run time.
    parameters: Option<Vec<Parameter>>,
    /// Of a field, its type.
    returns: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Parameter {
    /// All of it, as it is written.
    text: String,
    r#type: String,
    is_optional: bool,
}

/// The grammar of TypeScript reads JavaScript too.
pub(super) fn declared_by(loaded: &Loaded) -> Vec<Declaration> {
    let read = |file: &Path| Source::read(&TYPESCRIPT_GRAMMAR, file).ok();
    let source = match loaded {
        Loaded::File(file) => read(&crate::javascript::placer::unwoven(file)),
        Loaded::Text(text) => Source::parse(&TYPESCRIPT_GRAMMAR, text.clone()).ok(),
    };
    source.map_or_else(Vec::new, |source| declarations_in(source.root()))
}

/// The driver takes the first of a name. So the functions come first, since a field of the same
/// name, as in an interface, says less.
fn declarations_in(root: Node<'_>) -> Vec<Declaration> {
    let (mut functions, mut fields) = (Vec::new(), Vec::new());
    for node in root.descendants() {
        match node.kind() {
            "method_definition" | "function_declaration" | "generator_function_declaration" => {
                functions.extend(function(node, node, root));
            }
            "public_field_definition" | "property_signature" | "pair" => {
                match node.field("value").and_then(|value| function(node, value, root)) {
                    Some(declaration) => functions.push(declaration),
                    None => fields.extend(field(node, node)),
                }
            }
            "required_parameter" | "optional_parameter" if declares_field(node) => {
                let constructor = node.parent().and_then(Node::parent);
                fields.extend(constructor.and_then(|constructor| field(node, constructor)));
            }
            _ => {}
        }
    }
    functions.into_iter().chain(fields).collect()
}

/// `definition` has the parameters. It is the member itself, or its value.
fn function(member: Node<'_>, definition: Node<'_>, root: Node<'_>) -> Option<Declaration> {
    let parameters = definition.field("parameters")?.children();
    // A property is only ever read, so its getter is the one that counts.
    if has_keyword(member, "set") {
        return None;
    }
    let statement = member.parent().filter(|it| it.kind() == "export_statement").unwrap_or(member);
    let before = root.text().get(..statement.range().start - root.range().start)?;
    let comment = DocComment::at_end_of(before);
    Some(Declaration {
        name: name_of(member)?.to_owned(),
        owner: class_of(member).map(str::to_owned),
        parameters: Some(parameters.into_iter().map(|node| parameter(node, comment)).collect()),
        returns: annotation(definition, "return_type")
            .or(comment.returns())
            .unwrap_or("")
            .to_owned(),
    })
}

/// `member` is the field itself, or the constructor of which it is a parameter.
fn field(node: Node<'_>, member: Node<'_>) -> Option<Declaration> {
    // `state = State.Idle` names its enum as well as a type would.
    let implied = || {
        let (holder, _) = node.field_text("value").split_once('.')?;
        holder.chars().all(is_in_name).then_some(holder)
    };
    Some(Declaration {
        returns: annotation(node, "type").or_else(implied)?.to_owned(),
        name: name_of(node)?.to_owned(),
        owner: class_of(member).map(str::to_owned),
        parameters: None,
    })
}

fn parameter(node: Node<'_>, comment: DocComment<'_>) -> Parameter {
    let pattern = node.field("pattern").unwrap_or(node);
    let tag = comment.parameter(pattern.text());
    let is_optional = node.kind() == "optional_parameter"
        || node.field("value").is_some()
        || pattern.kind() == "rest_pattern"
        || tag.as_ref().is_some_and(|tag| tag.is_optional);
    // The type of `...rest` or of `{a, b}` is not that of one of a model's values.
    let declared = annotation(node, "type").filter(|_| pattern.kind() == "identifier");
    let r#type = declared.or(tag.map(|tag| tag.type_name)).unwrap_or("").to_owned();
    Parameter { text: node.text().to_owned(), r#type, is_optional }
}

/// As in `constructor(private state: State)`.
fn declares_field(parameter: Node<'_>) -> bool {
    parameter.child("accessibility_modifier").is_some() || has_keyword(parameter, "readonly")
}

pub(in crate::javascript) fn has_keyword(node: Node<'_>, keyword: &str) -> bool {
    node.tokens().iter().any(|token| token.kind() == keyword)
}

/// The type in this field of the node, without its colon.
fn annotation<'a>(node: Node<'a>, field: &str) -> Option<&'a str> {
    Some(node.field(field)?.last_child()?.text())
}

fn name_of(node: Node<'_>) -> Option<&str> {
    let name =
        ["name", "key", "pattern", "left"].into_iter().find_map(|field| node.field(field))?;
    name.kind().ends_with("identifier").then(|| name.text())
}

/// A class without a name of its own takes that of the variable or the property that it is given to.
pub(in crate::javascript) fn class_of(member: Node<'_>) -> Option<&str> {
    let class = member.parent().filter(|body| body.kind() == "class_body")?.parent()?;
    let given = || match class.parent()? {
        place if place.kind() == "export_statement" => Some("default"),
        place => name_of(place),
    };
    Some(name_of(class).or_else(given).unwrap_or(""))
}

#[cfg(test)]
mod tests {
    use sneakpath_mutate::syntax::Source;

    use super::{Declaration, Parameter, declarations_in};
    use crate::javascript::dialect::TYPESCRIPT_GRAMMAR;

    /// Each as `Owner.name(type, type?) returns`.
    fn declared(text: &str) -> Vec<String> {
        let source = Source::parse(&TYPESCRIPT_GRAMMAR, text.to_owned()).unwrap();
        let shown =
            |it: &Parameter| format!("{}{}", it.r#type, if it.is_optional { "?" } else { "" });
        let line = |Declaration { name, owner, parameters, returns }| {
            let owner = owner.map_or(String::new(), |owner: String| owner + ".");
            let parameters = Vec::from_iter(parameters.iter().flatten().map(shown)).join(", ");
            format!("{owner}{name}({parameters}) {returns}").trim_end().to_owned()
        };
        declarations_in(source.root()).into_iter().map(line).collect()
    }

    #[test]
    fn annotations_give_the_types_of_methods_and_fields() {
        let text = "export class A<T> {
            state = State.Idle;
            readonly items: Set<T> = new Set();
            constructor(private mode: Mode, plain: number) {}
            put(item: T): void;
            put(item: T, then?: (a: T) => void, times = 1 < 2, ...rest: T[]): { n: number } {}
            set size(size: bigint) {}
            get size(): Size {}
            take = async (n: bigint): Promise<T> => this.put(n);
        }";
        let expected = [
            "A.constructor(Mode, number)",
            "A.put(T, (a: T) => void?, ?, ?) { n: number }",
            "A.size() Size",
            "A.take(bigint) Promise<T>",
            "A.state() State",
            "A.items() Set<T>",
            "A.mode() Mode",
            "n() number",
        ];
        assert_eq!(declared(text), expected);
    }

    #[test]
    fn jsdoc_gives_the_types_of_what_directly_follows_it() {
        let text = "
            /** Takes `src/**`. @param {{a: 1}} ab @param {bigint} [a=1] @returns {Bag} */
            export function make(a, ab) {
                // put(a, b) {
                return { /** @param {Colour} a\n * @return {Size} */ put: (a) => a, take(a) {} };
            }";
        assert_eq!(declared(text), ["make(bigint?, {a: 1}) Bag", "put(Colour) Size", "take()"]);
    }

    #[test]
    fn a_class_has_the_name_that_it_has_at_run_time() {
        let text = "const A = class { a() {} };
            const X = class B { b() {} };
            exports.C = class { c() {} };
            export default class { d() {} }";
        assert_eq!(declared(text), ["A.a()", "B.b()", ".c()", "default.d()"]);
    }
}
