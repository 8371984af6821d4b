//! Tests for `node:test`.

use sneakpath_connect::{Kind, Member, Role};
use sneakpath_model::Value;

use sneakpath_emit::export::{
    Argument, ClassUnderTest, Destination, Expected, Exporter, Printer, Prints, TestText,
    TextsCheck, block,
};
use sneakpath_emit::{Result, Spelling, commas, is_dotted_name};

use super::literals::{Literals, property};
use super::relative_url;
use crate::javascript::spelling::SPELLING;

pub(crate) const NODE_TEST: Exporter = Exporter {
    name: "node",
    title: "node:test",
    rank: 3,
    prints: Prints::Class(|subject, destination| {
        let imports_timers =
            ["timers\"", "timers'", "timers/"].map(|it| subject.source.contains(it));
        if subject.needs_clock && imports_timers.contains(&true) {
            return Err(subject.no_clock("imports `node:timers`, which stays on the real clock"));
        }
        Ok(Box::new(NodeTestPrinter::new(subject, destination)))
    }),
};

const TAKEN: &str = "agrees assert clock emit emitted expression fits handle handles instance items \
    loaded member names near record test texts";

struct NodeTestPrinter<'a> {
    subject: &'a ClassUnderTest,
    object: String,
    module: String,
    /// A method can return a promise without being `async`, so then every call is awaited.
    awaits: bool,
}

impl<'a> NodeTestPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Self {
        let usual = || format!("{}.mjs", subject.stem(&SPELLING));
        let path = subject.file.as_deref().map_or_else(usual, |file| (destination.way_to)(file));
        let module = subject.library.clone().unwrap_or_else(|| relative_url(&path));
        let source = &subject.source;
        let awaits = subject.library.is_some()
            || subject.needs_clock
            || !subject.expressions.is_empty()
            || source.contains("Promise")
            || source.contains("async ")
            || subject.binding.inputs.iter().any(|input| input.member.is_async);
        let object = subject.variable(&SPELLING, &Vec::from_iter(TAKEN.split(' ')));
        Self { subject, object, module, awaits }
    }

    fn arguments(&self, arguments: &[Argument<'_>]) -> Result<Vec<String>> {
        let literals = Literals { subject: self.subject };
        let texts = arguments.iter().map(|argument| {
            let absent = if argument.is_optional { " | undefined" } else { "" };
            let text =
                literals.argument(&argument.datum(), &format!("{}{absent}", argument.type_name))?;
            Ok(argument.keyword.map_or(text.clone(), |it| format!("{}: {text}", property(it))))
        });
        let texts = texts.collect::<Result<Vec<_>>>()?;
        // Keywords are the properties of one object of options.
        let are_named = arguments.iter().any(|argument| argument.keyword.is_some());
        Ok(if are_named { vec![format!("{{ {} }}", commas(texts))] } else { texts })
    }

    fn expressions(&self) -> String {
        String::from_iter(self.subject.expressions.iter().map(|it| {
            let names = Vec::from_iter(it.parameters.iter().map(|(name, _)| name.clone()));
            let (text, names) = (SPELLING.string_literal(&it.text), SPELLING.further_texts(&names));
            format!("const {} = expression({text}{names});\n", it.function)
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
        let module = SPELLING.string_literal(&self.module);
        let is_exported = |name: &&str| {
            let kinds = ["class", "function", "async function", "const"];
            kinds.iter().any(|kind| self.subject.source.contains(&format!("export {kind} {name}")))
        };
        let needs_all = tests.contains("loaded.") || !self.subject.expressions.is_empty();
        let is_named = self.subject.is_guessed() || names.iter().all(is_exported);
        if is_named && !needs_all && !self.subject.needs_clock {
            return format!("import {{ {} }} from {module};\n", names.join(", "));
        }
        let import = match self.subject.needs_clock {
            // It may keep the functions that it finds as it loads.
            true => format!("const loaded = await import({module});"),
            false => format!("import * as loaded from {module};"),
        };
        // A default export, or CommonJS.
        let found = names.iter().map(|name| {
            format!("const {name} = loaded.{name} ?? loaded.default.{name} ?? loaded.default;\n")
        });
        format!("{import}\n\n{}", String::from_iter(found))
    }
}

/// In brackets, if a dot or a spread would bind more tightly than its `await`.
fn operand(got: &str) -> String {
    if got.starts_with("await ") { format!("({got})") } else { got.to_owned() }
}

impl Printer for NodeTestPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        concat!(
            include_str!("../embedded/export/prelude.mjs.in"),
            include_str!("../embedded/export/node_test.mjs.in"),
            include_str!("../embedded/export/values.mjs.in"),
        )
    }

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        let ClassUnderTest { binding, maker, .. } = self.subject;
        let (class, arguments) = (&binding.class, commas(self.arguments(arguments)?));
        Ok(match member {
            Some(Member { role: Role::Expression, name, .. }) => self.awaited(format!("{name}()")),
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

    fn takes_keywords(&self) -> bool {
        true
    }

    fn advance(&self, ms: u64) -> (String, Member) {
        (format!("await clock.advance({ms})"), Member::default())
    }

    fn hears_outputs(&self) -> bool {
        self.subject.expressions_mention("emit")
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
        let callee = if is_dotted_name(&member.name) {
            format!("{owner}.{}", member.name)
        } else {
            format!("{owner}[{}]", SPELLING.string_literal(&member.name))
        };
        Ok(match member.role {
            Role::Field => callee,
            Role::Expression => {
                let all = commas([owner].into_iter().chain(self.arguments(arguments)?));
                self.awaited(format!("{}({all})", member.name))
            }
            _ => self.awaited(format!("{callee}({})", commas(self.arguments(arguments)?))),
        })
    }

    fn assert_texts(&self, check: TextsCheck, got: &str, _: &Member, texts: &[String]) -> String {
        let is_heard = self.hears_outputs() && check != TextsCheck::State;
        let got = if is_heard { &format!("withEmitted({got})") } else { got };
        format!("{}({got}{});", SPELLING.method_name(check.helper()), SPELLING.further_texts(texts))
    }

    fn assert_value(&self, got: &str, _: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance, datum } = expected;
        let literals = Literals { subject: self.subject };
        if expected.has_parts() || literals.has_numbered_members(shape) {
            return Ok(format!("assertValue({got}, {});", literals.expected(datum)?));
        }
        let want = SPELLING.literal(value);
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
        let error = format!("errorNamed({})", SPELLING.string_literal(exception));
        Ok(if self.awaits {
            format!("await assert.rejects(async () => {got}, {error});")
        } else {
            format!("assert.throws(() => {got}, {error});")
        })
    }

    fn assert_check(&self, got: &str, _: &Member) -> String {
        format!("assert.notEqual({got}, false);")
    }

    fn test(&self, TestText { title, handles, lines, .. }: &TestText) -> String {
        let keyword = if self.awaits { "async " } else { "" };
        let (title, body) = (SPELLING.string_literal(title), block(&SPELLING, lines, "  "));
        let handles = String::from_iter(handles.iter().map(|name| {
            let quoted = SPELLING.string_literal(name);
            format!("  const {} = handle({quoted});\n", SPELLING.method_name(name))
        }));
        format!("\ntest({title}, {keyword}() => {{\n{handles}{body}}});\n")
    }

    fn fields(&self, _: &[TestText], text: &str) -> Result<Vec<(&'static str, String)>> {
        Ok(vec![("import", self.import(text)), ("expressions", self.expressions())])
    }
}
