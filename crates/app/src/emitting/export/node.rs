//! Tests for `node:test`.

use std::path::Path;

use sneakpath_connect::{Kind, Member, Role};
use sneakpath_model::Value;

use super::listing::{block, variable};
use super::printer::{Argument, Printer, TestText, commas, further_texts, is_path, literal};
use super::script::Expected;
use super::subject::{Callee, path_from};
use crate::emitting::spelling::{Case, Language, identifier, string_literal};
use crate::error::Result;

const JS: Language = Language::JavaScript;
const TAKEN: &[&str] = &["assert", "fits", "items", "loaded", "names", "test", "texts"];

pub struct NodeTest<'a> {
    subject: &'a Callee,
    object: String,
    module: String,
    source: String,
    /// A method can return a promise without being `async`, so then every call is awaited.
    awaits: bool,
}

impl<'a> NodeTest<'a> {
    pub fn new(subject: &'a Callee, output: Option<&Path>) -> Self {
        let usual = || format!("{}.mjs", subject.stem(JS));
        let path = subject.file.as_deref().map_or_else(usual, |file| path_from(output, file));
        let module = relative_url(&path);
        let source = subject.source();
        let awaits = source.contains("Promise")
            || source.contains("async ")
            || subject.binding.inputs.iter().any(|input| input.member.is_async);
        Self { subject, object: variable(JS, subject, TAKEN), module, source, awaits }
    }

    fn arguments(&self, arguments: &[Argument<'_>]) -> String {
        commas(arguments.iter().map(|argument| {
            let text = literal(JS, argument.value);
            if self.subject.is_own(argument.type_name) {
                format!("new {}({text})", self.subject.binding.class)
            } else if argument.shape.is_set {
                format!("new Set({text})")
            } else {
                text
            }
        }))
    }

    fn awaited(&self, call: String) -> String {
        if self.awaits { format!("await {call}") } else { call }
    }

    fn import(&self, tests: &str) -> String {
        let makers = [&self.subject.binding.class, &self.subject.maker];
        let mut names = Vec::from_iter(makers.iter().filter_map(|name| name.split('.').next()));
        names.retain(|name| ["(", "."].iter().any(|next| tests.contains(&format!("{name}{next}"))));
        names.dedup();
        let module = string_literal(JS, &self.module);
        let is_exported = |name: &&str| {
            let kinds = ["class", "function", "async function", "const"];
            kinds.iter().any(|kind| self.source.contains(&format!("export {kind} {name}")))
        };
        if self.subject.file.is_none() || names.iter().all(is_exported) {
            return format!("import {{ {} }} from {module};\n", names.join(", "));
        }
        // A default export, or CommonJS.
        let found = names.iter().map(|name| {
            format!("const {name} = loaded.{name} ?? loaded.default.{name} ?? loaded.default;\n")
        });
        format!("import * as loaded from {module};\n\n{}", String::from_iter(found))
    }
}

/// A relative path as a module's specifier, which is a URL.
pub(super) fn relative_url(path: &str) -> String {
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    if path.starts_with("../") { path } else { format!("./{path}") }
}

/// In brackets, if a dot or a spread would bind more tightly than its `await`.
fn operand(got: &str) -> String {
    if got.starts_with("await ") { format!("({got})") } else { got.to_owned() }
}

impl Printer for NodeTest<'_> {
    const LANGUAGE: Language = JS;
    const TEMPLATE: &'static str = include_str!("templates/node.txt");

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        let Callee { binding, maker, .. } = self.subject;
        let (class, arguments) = (&binding.class, self.arguments(arguments));
        Ok(match member {
            Some(Member { role: Role::Factory, name, .. }) => {
                self.awaited(format!("{class}.{name}({arguments})"))
            }
            None if maker.rsplit('.').next() != class.rsplit('.').next() => {
                self.awaited(format!("{maker}({arguments})"))
            }
            None => format!("new {maker}({arguments})"),
            Some(_) => format!("new {class}({arguments})"),
        })
    }

    fn assign(&self, object: &str, is_first: bool) -> String {
        let is_replaced = self.subject.binding.inputs.iter().any(|it| it.member.constructs());
        let keyword = match (is_first, is_replaced) {
            (false, _) => "",
            (true, true) => "let ",
            (true, false) => "const ",
        };
        format!("{keyword}{} = {object};", self.object)
    }

    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let owner = operand(owner.unwrap_or(&self.object));
        let callee = if is_path(&member.name) {
            format!("{owner}.{}", member.name)
        } else {
            format!("{owner}[{}]", string_literal(JS, &member.name))
        };
        Ok(match member.role {
            Role::Field => callee,
            _ => self.awaited(format!("{callee}({})", self.arguments(arguments))),
        })
    }

    fn statement(&self, got: &str, _: &Member) -> String {
        format!("{got};")
    }

    fn assert_texts(&self, helper: &str, got: &str, _: &Member, texts: &[String]) -> String {
        format!("{}({got}{});", identifier(JS, helper, Case::Camel), further_texts(JS, texts))
    }

    fn assert_value(&self, got: &str, _: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance } = expected;
        let want = literal(JS, value);
        let order = if shape.is_set { ".sort()" } else { "" };
        Ok(match value {
            _ if shape.element == Kind::Enum => {
                format!("assert.deepEqual(names({got}){order}, names({want}){order});")
            }
            Value::Real(_) => format!("assertNear({got}, {want}, {tolerance:?});"),
            Value::List(_) => {
                format!("assert.deepEqual(items({got}){order}, {want}{order});")
            }
            // Strict equality tells -0 from 0, and a BigInt from a number.
            Value::Int(_) => format!("assertNumber({got}, {want});"),
            _ => format!("assert.equal({got}, {want});"),
        })
    }

    fn assert_throws(&self, got: &str, _: &Member, exception: &str) -> Result<String> {
        let error = format!("errorNamed({})", string_literal(JS, exception));
        Ok(if self.awaits {
            format!("await assert.rejects(async () => {got}, {error});")
        } else {
            format!("assert.throws(() => {got}, {error});")
        })
    }

    fn assert_check(&self, got: &str, _: &Member) -> String {
        format!("assert.notEqual({got}, false);")
    }

    fn fields(&self, tests: &[TestText]) -> Result<Vec<(&'static str, String)>> {
        let keyword = if self.awaits { "async " } else { "" };
        let test = |TestText { title, lines, .. }: &TestText| {
            let (title, body) = (string_literal(JS, title), block(JS, lines, "  "));
            format!("\ntest({title}, {keyword}() => {{\n{body}}});\n")
        };
        let tests: String = tests.iter().map(test).collect();
        Ok(vec![("import", self.import(&tests)), ("tests", tests)])
    }
}
