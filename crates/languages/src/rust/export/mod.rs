//! Tests for `cargo test`.

mod arguments;
mod results;
mod types;

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::{Kind, Member, Role, letters};
use sneakpath_model::Value;

use sneakpath_emit::export::{
    Argument, ClassUnderTest, Destination, Expected, Exporter, Printer, Prints, TestLine, TestText,
    TextsCheck, block, simple_name,
};
use sneakpath_emit::{Case, Result, Spelling, commas};

use self::arguments::{lending, usual_type};
use self::results::described;
use self::types::Types;
use super::driver::items::{LONE_FILE, Type};
use super::driver::type_text::{head, inner_types};
use super::spelling::SPELLING;

pub(super) const CARGO_TEST: Exporter = Exporter {
    name: "rust",
    title: "Rust",
    rank: 4,
    prints: Prints::Class(|subject, destination| {
        Ok(Box::new(CargoTestPrinter::new(subject, destination)))
    }),
};

const TAKEN: &[&str] =
    &["block_on", "fits", "handle", "member", "names", "near", "sorted", "texts", "words"];

struct CargoTestPrinter<'a> {
    subject: &'a ClassUnderTest,
    types: Types<'a>,
    object: String,
    /// The declaration of the module, for a file that is no crate.
    module: String,
}

impl<'a> CargoTestPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Self {
        let file = subject.file.as_deref().filter(|_| subject.binding.class.starts_with(LONE_FILE));
        let module = file.map(|file| {
            let path = SPELLING.string_literal(&(destination.way_to)(file));
            format!("#[allow(dead_code)]\n#[path = {path}]\nmod subject;\n\n")
        });
        Self {
            subject,
            types: Types::of(subject),
            object: subject.variable(&SPELLING, TAKEN),
            module: module.unwrap_or_default(),
        }
    }

    fn argument(&self, argument: &Argument<'_>) -> Result<String> {
        let Argument { value, shape, type_name, .. } = *argument;
        let is_own = matches!(value, Value::List(_)) && self.subject.is_own(type_name);
        match (self.subject.collector().filter(|_| is_own), argument.ordinal()) {
            (Some(collector), _) => {
                let arguments = Argument::typed(Some(collector), &[(value, shape)], &[]);
                let made = self.construct(Some(collector), &arguments)?;
                Ok(format!("{}{}", lending(type_name), self.result(&made, collector)))
            }
            (_, Some(ordinal)) => Ok(format!("{}{ordinal}", lending(type_name))),
            _ if type_name.is_empty() && argument.has_parts() => {
                self.types.literal(&usual_type(shape), shape, &argument.datum())
            }
            _ => self.types.literal(type_name, shape, &argument.datum()),
        }
    }

    /// The enum of a member's errors, if a test could not print it.
    fn unprintable_error(&self, member: &Member) -> Option<&Type> {
        let error = inner_types(&member.returns).get(1).and_then(|it| self.types.named(head(it)));
        error.filter(|it| is_fallible(member) && it.variants.is_some() && !it.derives_debug)
    }

    fn invoke(
        &self,
        callee: &str,
        member: Option<&Member>,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let arguments = arguments.iter().map(|it| self.argument(it));
        let call = format!("{callee}({})", commas(arguments.collect::<Result<Vec<_>>>()?));
        Ok(if member.is_some_and(|it| it.is_async) { format!("block_on({call})") } else { call })
    }

    /// The driver's path, but for the class, which is imported.
    fn shortened(&self, path: &str) -> String {
        let class = &self.subject.binding.class;
        path.replace(class, simple_name(class))
            .replace(&format!("<{}>", simple_name(class)), simple_name(class))
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        let binding = &self.subject.binding;
        let inputs = binding.inputs.iter().map(|input| &input.member);
        let observers = binding.observers.iter().map(|(.., member)| member);
        let checks = binding.checks.iter().map(|(_, member)| member);
        inputs.chain(observers).chain(checks).chain(&binding.wait).chain(&binding.state)
    }

    /// Outputs with arguments are read from `Debug`; names alone need no derived trait.
    fn enum_texts(&self, has_patterns: bool) -> String {
        let results = self.members().flat_map(|member| {
            let enums = member.handle["enums"].as_object().into_iter().flatten();
            enums.filter(|(name, _)| has_word(self.result_type(member), name))
        });
        let implementation = |found: &serde_json::Value| {
            let variants = found["variants"].as_array().into_iter().flatten();
            let arms = variants.filter_map(serde_json::Value::as_str).map(|variant| {
                let name = SPELLING.identifier(variant, Case::Snake);
                format!("            Self::{variant} {{ .. }} => {:?},\n", name.trim_matches('_'))
            });
            let name = if has_patterns { "with_fields(name, self)" } else { "name" };
            format!(
                "\nimpl Texts for {} {{\n    fn texts(&self) -> Vec<String> {{\n        \
                 let name = match self {{\n{}        }};\n        {name}.texts()\n    }}\n}}\n",
                found["path"].as_str().unwrap_or(""),
                String::from_iter(arms)
            )
        };
        IndexMap::<_, _>::from_iter(results).into_values().map(implementation).collect()
    }
}

fn has_word(type_name: &str, word: &str) -> bool {
    type_name.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == word)
}

fn is_real(type_name: &str) -> bool {
    has_word(type_name, "f32") || has_word(type_name, "f64")
}

fn is_fallible(member: &Member) -> bool {
    simple_name(&member.returns).ends_with("Result")
}

impl Printer for CargoTestPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        concat!(
            include_str!("../embedded/export/tests.rs.in"),
            include_str!("../embedded/export/values.rs.in"),
        )
    }

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        let class = simple_name(&self.subject.binding.class);
        let callee = match member.and_then(|member| member.handle["callee"].as_str()) {
            _ if member.is_some_and(|member| member.name == "default") => {
                format!("{class}::default")
            }
            Some(callee) => self.shortened(&callee.replace("Subject::", &format!("{class}::"))),
            None => format!("{class}::{}", member.map_or("new", |member| &member.name)),
        };
        self.invoke(&callee, member, arguments)
    }

    fn assign(&self, object: &str, is_first: bool) -> String {
        format!("{}{} = {object};", if is_first { "let mut " } else { "" }, self.object)
    }

    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let owner = owner.unwrap_or(&self.object);
        let is_reserved = SPELLING.is_keyword(&member.name);
        let name = format!("{}{}", if is_reserved { "r#" } else { "" }, member.name);
        let callee = member.handle["callee"].as_str().filter(|callee| !callee.starts_with('.'));
        match callee {
            _ if member.role == Role::Field => Ok(format!("{owner}.{name}")),
            Some(callee) if member.handle["receiver"].is_null() => {
                let class = simple_name(&self.subject.binding.class);
                let callee = self.shortened(&callee.replace("Subject::", &format!("{class}::")));
                self.invoke(&callee, Some(member), arguments)
            }
            _ => self.invoke(&format!("{owner}.{name}"), Some(member), arguments),
        }
    }

    fn result_type<'m>(&self, member: &'m Member) -> &'m str {
        let inside = inner_types(&member.returns).first().copied();
        inside.filter(|_| is_fallible(member)).unwrap_or(&member.returns)
    }

    fn result(&self, got: &str, member: &Member) -> String {
        let is_optional = member.constructs() && simple_name(&member.returns) == "Option";
        if self.unprintable_error(member).is_some() {
            return format!("{got}.ok().expect(\"no error\")");
        }
        if is_fallible(member) || is_optional { format!("{got}.unwrap()") } else { got.to_owned() }
    }

    fn gives_text(&self, member: &Member) -> bool {
        ["String", "str", "char"].iter().any(|word| has_word(self.result_type(member), word))
    }

    fn statement(&self, got: &str, member: &Member) -> String {
        format!("{};", self.result(got, member))
    }

    fn assert_texts(
        &self,
        check: TextsCheck,
        got: &str,
        member: &Member,
        texts: &[String],
    ) -> String {
        if texts.is_empty() && matches!(self.result_type(member), "()" | "&mut Self") {
            return self.statement(got, member);
        }
        let lent = if member.role == Role::Field { "&" } else { "" };
        let texts = commas(texts.iter().map(|text| SPELLING.string_literal(text)));
        format!("{}({lent}{}, &[{texts}]);", check.helper(), self.result(got, member))
    }

    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance, datum } = expected;
        let (mut got, returns) = (self.result(got, member), self.result_type(member));
        let lent = if member.role == Role::Field { "&" } else { "" };
        let is_iterator =
            ["Iter", "impl ", "Keys<", "Values<"].iter().any(|it| returns.contains(it));
        if self.types.needs_showing(returns, shape) {
            got += match shape.kind {
                Kind::Collection | Kind::Map if is_iterator && head(returns) == "Option" => {
                    ".map(Vec::from_iter)"
                }
                Kind::Collection | Kind::Map if is_iterator => ".into_iter().collect::<Vec<_>>()",
                _ => "",
            };
            return Ok(format!("assert_value({lent}{got}, {});", described(datum)));
        }
        if simple_name(returns) == "Option" {
            got += ".unwrap()";
        }
        let scalar = |value: &Value| match value {
            Value::Int(int) if is_real(returns) => format!("{int}.0"),
            other => SPELLING.literal(other),
        };
        if matches!(value, Value::List(_)) && is_iterator {
            got += ".into_iter().collect::<Vec<_>>()";
        }
        let read = if shape.element == Kind::Enum { "names" } else { "texts" };
        let all = commas(expected.items().iter().map(scalar));
        Ok(match value {
            Value::List(values) if values.is_empty() => format!("assert_empty({lent}{got});"),
            Value::List(_) if shape.is_set => {
                format!("assert_eq!(sorted({read}({lent}{got})), sorted({read}([{all}])));")
            }
            Value::List(_) => format!("assert_eq!({read}({lent}{got}), {read}([{all}]));"),
            _ if shape.kind == Kind::Enum => {
                format!("assert_eq!(names({lent}{got}), names({all}));")
            }
            Value::Bool(true) => format!("assert!({got});"),
            Value::Bool(false) => format!("assert!(!{got});"),
            Value::Real(_) => format!("assert_near({got}, {all}, {tolerance:?});"),
            _ => {
                let star =
                    if returns.starts_with('&') && shape.kind == Kind::Int { "*" } else { "" };
                format!("assert_eq!({star}{got}, {all});")
            }
        })
    }

    fn assert_throws(&self, got: &str, member: &Member, exception: &str) -> Result<String> {
        let name = SPELLING.string_literal(exception);
        if let Some(error) = self.unprintable_error(member) {
            let mut variants = error.variants.iter().flatten().map(|(name, _)| name);
            let variant = variants.find(|it| letters(it) == letters(exception));
            let path = self.types.path(error);
            return Ok(match variant {
                Some(variant) => {
                    format!("assert!(matches!({got}, Err({path}::{variant} {{ .. }})));")
                }
                None if letters(&error.item.name) == letters(exception) => {
                    format!("assert!({got}.is_err());")
                }
                None => format!("_ = {got}; panic!(\"no error is named {{}}\", {name});"),
            });
        }
        Ok(if is_fallible(member) || member.signature.is_empty() {
            format!("assert_fails({name}, {got});")
        } else {
            format!("assert_panics({name}, || _ = {got});")
        })
    }

    fn assert_check(&self, got: &str, member: &Member) -> String {
        match self.result_type(member) {
            "bool" => format!("assert!({});", self.result(got, member)),
            _ => self.statement(got, member),
        }
    }

    fn test(&self, TestText { title, identifier, handles, lines }: &TestText) -> String {
        let (title, body) = (SPELLING.comment(title), block(&SPELLING, lines, "    "));
        let in_outputs =
            |line: &TestLine| line.code.starts_with("assert_like(") && line.code.contains('#');
        let has_handles = !handles.is_empty() || lines.iter().any(in_outputs);
        let start = if has_handles { "    forget_handles();\n" } else { "" };
        let handles = String::from_iter(handles.iter().map(|name| {
            let quoted = SPELLING.string_literal(name);
            format!("    let {} = ModelHandle({quoted});\n", SPELLING.method_name(name))
        }));
        format!("\n{title}\n#[test]\nfn {identifier}() {{\n{start}{handles}{body}}}\n")
    }

    fn fields(&self, tests: &[TestText], text: &str) -> Result<Vec<(&'static str, String)>> {
        let scripts =
            "#![allow(confusable_idents, mixed_script_confusables, uncommon_codepoints)]\n";
        let is_ascii = tests.iter().all(|test| test.identifier.is_ascii());
        let class = match &self.subject.binding.class {
            name if self.subject.is_guessed() => self.types.usual_path(name),
            path => path.clone(),
        };
        let binding = &self.subject.binding;
        let results = binding
            .inputs
            .iter()
            .filter_map(|it| Some((&it.member, it.signature.returns.as_ref()?)));
        let results = results.chain(binding.observers.iter().map(|(_, shape, it)| (it, shape)));
        let results = results.map(|(member, shape)| (self.result_type(member), shape));
        let traits = self.members().filter_map(|member| member.handle["trait"].as_str());
        let paths = IndexSet::<&str>::from_iter([class.as_str()].into_iter().chain(traits));
        let uses = paths.iter().map(|path| match path.contains('<') {
            true => format!("type {} = {path};\n", simple_name(path)),
            false => format!("use {path};\n"),
        });
        Ok(vec![
            ("imports", self.module.clone() + &String::from_iter(uses)),
            ("shown", self.types.implementations(results)),
            ("lints", if is_ascii { "" } else { scripts }.to_owned()),
            ("enums", self.enum_texts(text.contains("assert_like("))),
        ])
    }
}
