//! Tests for JUnit 5.

mod arguments;
mod supplied;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use sneakpath_connect::{Kind, Member, Role};
use sneakpath_model::Value;

use sneakpath_emit::export::{
    Argument, ClassUnderTest, Destination, Expected, Exporter, Printer, Prints, TestLine, TestText,
    TextsCheck, block, simple_name,
};
use sneakpath_emit::{EmitError, Result, Spelling, commas, is_dotted_name};

use self::arguments::described;
use super::driver::expressions::java_type;
use super::spelling::SPELLING;

pub(super) const JUNIT: Exporter = Exporter {
    name: "junit",
    title: "JUnit 5",
    rank: 1,
    prints: Prints::Class(|subject, destination| {
        Ok(Box::new(JunitPrinter::new(subject, destination)?))
    }),
};

/// A method holds 64 KB, and no letter of these statements compiles to more than four bytes.
const MAX_METHOD_LETTERS: usize = 15_000;
/// A class holds 65,535 constants.
const MAX_CONSTANTS: usize = 60_000;
const CONSTANTS_PER_METHOD: usize = 7;

struct JunitPrinter<'a> {
    subject: &'a ClassUnderTest,
    object: String,
    package: Option<String>,
    test_class: String,
}

impl<'a> JunitPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Result<Self> {
        supplied::check(subject)?;
        let declared = subject.source.lines().find_map(|line| line.trim().strip_prefix("package "));
        let package = declared.and_then(|rest| Some(rest.split_once(';')?.0.trim().to_owned()));
        let class = simple_name(&subject.binding.class);
        let file = destination
            .file
            .filter(|file| super::JAVA.kind_of(file).is_some())
            .and_then(Path::file_stem);
        let test_class = file.map_or_else(|| format!("{class}Test"), |it| it.display().to_string());
        if !is_dotted_name(&test_class)
            || test_class.contains('.')
            || SPELLING.is_keyword(&test_class)
            || test_class == class
        {
            return Err(EmitError::Inexpressible(format!(
                "`{test_class}` cannot be the name of the test class: write to {class}Test.java"
            )));
        }
        Ok(Self {
            subject,
            object: subject
                .variable(&SPELLING, &["clock", "emitted", "handles", "it", "java", "org"]),
            package,
            test_class,
        })
    }

    /// Without the packages that the tests see anyway.
    fn short(&self, type_name: &str) -> String {
        let own = self.package.iter().map(|package| format!("{package}."));
        let mut prefixes = own.chain(["java.lang.".to_owned()]);
        let inside = prefixes.find_map(|prefix| type_name.strip_prefix(&prefix));
        inside
            .filter(|rest| rest.starts_with(char::is_uppercase))
            .unwrap_or(type_name)
            .replace('$', ".")
    }
}

/// Runs of lines that each fit into a method.
fn parts(lines: &[TestLine]) -> Vec<&[TestLine]> {
    let mut letters = 0;
    let parts = lines.chunk_by(|line, next| {
        letters += line.code.len();
        let fits = letters + next.code.len() <= MAX_METHOD_LETTERS;
        letters = if fits { letters } else { 0 };
        fits
    });
    parts.collect()
}

/// An upper bound, but for those of the helpers.
fn count_constants(tests: &[TestText]) -> usize {
    let lines = || tests.iter().flat_map(|test| &test.lines).map(|line| line.code.as_str());
    let words = lines().flat_map(|code| code.split(['(', ')', ',', '{', '}']));
    let lambdas = lines().filter(|code| code.contains("() -> ") || code.contains("() {}")).count();
    let methods: usize = tests.iter().map(|test| parts(&test.lines).len()).sum();
    (lambdas + methods) * CONSTANTS_PER_METHOD + HashSet::<&str>::from_iter(words).len() * 4
}

fn is_void(member: &Member) -> bool {
    member.returns == "void"
}

impl Printer for JunitPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        concat!(
            include_str!("../embedded/export/junit.java.in"),
            include_str!("../embedded/export/values.java.in"),
            include_str!("../embedded/export/supplied.java.in"),
            "}\n",
        )
    }

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        let ClassUnderTest { binding, maker, .. } = self.subject;
        let given = self.arguments(arguments)?;
        let arguments = commas(match member {
            Some(member) => supplied::among(member, given)?,
            None => given,
        });
        let class = self.short(&binding.class);
        Ok(match member {
            Some(Member { role: Role::Expression, name, .. }) => format!("{name}()"),
            Some(Member { role: Role::Factory, name, .. }) => {
                format!("{class}.{name}({arguments})")
            }
            None if simple_name(maker).starts_with(char::is_lowercase)
                && *maker != binding.class =>
            {
                let file = self.subject.file.as_deref().and_then(Path::file_stem);
                let owner = file.map(|stem| stem.display().to_string());
                let owner = owner.or_else(|| self.subject.library.clone());
                let owner = owner.filter(|_| !maker.contains('.'));
                let owner = owner.map(|class| format!("{class}.")).unwrap_or_default();
                format!("{owner}{maker}({arguments})")
            }
            _ => format!("new {class}({arguments})"),
        })
    }

    fn parameter_names(&self, member: &Member) -> Vec<String> {
        let given = supplied::parameters(member).filter(|(ty, _)| !supplied::is_supplied(ty));
        given.map(|(_, name)| name.to_owned()).collect()
    }

    fn advance(&self, ms: u64) -> (String, Member) {
        (
            format!("clock.advance({ms}L)"),
            Member { returns: "void".to_owned(), ..Member::default() },
        )
    }

    fn hears_outputs(&self) -> bool {
        supplied::has_outlet(self.subject)
    }

    fn assign(&self, object: &str, _: bool) -> String {
        format!("{} = {object};", self.object)
    }

    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let got = format!("{}.{}", owner.unwrap_or(&self.object), member.name);
        let got = match member.role {
            Role::Field => got,
            Role::Expression => {
                let types = Vec::from_iter(
                    arguments.iter().map(|it| java_type(it.shape, it.shape.is_optional)),
                );
                let typed = arguments.iter().zip(&types);
                let typed = typed.map(|(it, type_name)| Argument { type_name, ..*it });
                format!("{}({})", member.name, commas(self.arguments(&Vec::from_iter(typed))?))
            }
            _ => format!("{got}({})", commas(self.arguments(arguments)?)),
        };
        Ok(match simple_name(&member.returns) {
            "CompletionStage" => format!("awaited({got}.toCompletableFuture())"),
            "Future" | "CompletableFuture" => format!("awaited({got})"),
            _ => got,
        })
    }

    fn assert_texts(
        &self,
        check: TextsCheck,
        got: &str,
        member: &Member,
        texts: &[String],
    ) -> String {
        let (helper, further) =
            (SPELLING.method_name(check.helper()), SPELLING.further_texts(texts));
        let is_heard = self.hears_outputs() && check != TextsCheck::State;
        let all = |got: &str| if is_heard { format!("withEmitted({got})") } else { got.to_owned() };
        match texts {
            [] if is_void(member) && !is_heard => format!("{got};"),
            _ if is_void(member) => format!("{got}; {helper}({}{further});", all("null")),
            _ => format!("{helper}({}{further});", all(got)),
        }
    }

    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        if is_void(member) {
            let name = &member.name;
            return Err(EmitError::Inexpressible(format!(
                "the model expects a result, but `{name}` is void"
            )));
        }
        let Expected { value, shape, tolerance, datum } = expected;
        if expected.has_parts() || member.role == Role::Expression {
            return Ok(format!("assertValue({}, {got});", described(datum)));
        }
        let plain = |value: &Value| match value {
            Value::Int(int) if i32::try_from(*int).is_err() => format!("{int}L"),
            Value::Real(_) if member.returns.to_lowercase().contains("float") => {
                format!("{value}f")
            }
            other => SPELLING.literal(other),
        };
        let all = commas(expected.items().iter().map(plain));
        let further = if all.is_empty() { String::new() } else { format!(", {all}") };
        Ok(match (value, simple_name(&member.returns)) {
            _ if shape.element == Kind::Enum && shape.is_set => {
                format!("assertItemsInAnyOrder(names({got}), names(List.of({all})).toArray());")
            }
            (Value::List(_), _) if shape.element == Kind::Enum => {
                format!("assertEquals(names(List.of({all})), names({got}));")
            }
            _ if shape.element == Kind::Enum => {
                format!("assertEquals(names({all}), names({got}));")
            }
            (Value::List(_), _) if shape.is_set => {
                format!("assertItemsInAnyOrder({got}{further});")
            }
            (Value::Bool(true), "" | "boolean" | "Boolean") => format!("assertTrue({got});"),
            (Value::Bool(false), "" | "boolean" | "Boolean") => format!("assertFalse({got});"),
            (Value::Int(int), "long" | "Long") => format!("assertEquals({int}L, {got});"),
            (Value::Int(_), "" | "int" | "Integer" | "short" | "byte" | "double" | "float")
            | (Value::Text(_), "" | "String") => format!("assertEquals({all}, {got});"),
            (Value::Real(_), "" | "double" | "Double" | "float" | "Float" | "int" | "long") => {
                format!("assertEquals({value}, {got}, {tolerance:?});")
            }
            (Value::Real(_), _) => {
                format!("assertEquals({value}, ((Number) {got}).doubleValue(), {tolerance:?});")
            }
            _ => format!("assertItems({got}{further});"),
        })
    }

    fn assert_throws(&self, got: &str, _: &Member, exception: &str) -> Result<String> {
        Ok(format!("assertThrowsNamed({}, () -> {got});", SPELLING.string_literal(exception)))
    }

    fn assert_check(&self, got: &str, member: &Member) -> String {
        match simple_name(&member.returns) {
            "boolean" | "Boolean" => format!("assertTrue({got});"),
            _ if member.role == Role::Expression => {
                format!("assertFalse(Boolean.FALSE.equals({got}));")
            }
            _ => format!("{got};"),
        }
    }

    fn test(&self, TestText { title, identifier, lines, .. }: &TestText) -> String {
        let method =
            |head: &str, body: &str| format!("    {head}() throws Exception {{\n{body}    }}\n");
        let parts = parts(lines);
        let mut text =
            format!("\n    @Test\n    @DisplayName({})\n", SPELLING.string_literal(title));
        if let [whole] = parts[..] {
            return text
                + &method(&format!("void {identifier}"), &block(&SPELLING, whole, "        "));
        }
        let names = (1..=parts.len()).map(|number| format!("{identifier}_part{number}"));
        let calls: String = names.clone().map(|name| format!("        {name}();\n")).collect();
        text += &method(&format!("void {identifier}"), &calls);
        for (name, part) in names.zip(parts) {
            text += "\n";
            text += &method(&format!("private void {name}"), &block(&SPELLING, part, "        "));
        }
        text
    }

    fn fields(&self, tests: &[TestText], _: &str) -> Result<Vec<(&'static str, String)>> {
        if count_constants(tests) > MAX_CONSTANTS {
            let why = "the suite is too large for one Java class: export it in smaller parts";
            return Err(EmitError::TooLarge(why.to_owned()));
        }
        let package = self.package.iter().map(|name| format!("\npackage {name};\n")).collect();
        let handles = BTreeSet::from_iter(tests.iter().flat_map(|test| &test.handles));
        let handles = handles.into_iter().map(|name| {
            let (field, name) = (SPELLING.method_name(name), SPELLING.string_literal(name));
            format!("    private final ModelHandle {field} = handle({name});\n")
        });
        let clock = supplied::has_clock(self.subject)
            .then(|| "    private final VirtualClock clock = new VirtualClock();\n".to_owned());
        let class = self.short(&self.subject.binding.class);
        Ok(vec![
            ("package", package),
            ("imports", supplied::imports_for(self.subject)),
            ("fields", handles.chain(clock).collect()),
            ("expressions", supplied::methods(self.subject, &class, &self.object)),
            ("test_class", self.test_class.clone()),
            ("class", class),
            ("object", self.object.clone()),
        ])
    }
}
