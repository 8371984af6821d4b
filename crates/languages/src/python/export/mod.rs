//! Tests for pytest.

mod literals;

use std::path::Path;

use sneakpath_connect::{Kind, Member, Role};
use sneakpath_model::Value;

use sneakpath_emit::export::{
    Argument, ClassUnderTest, Datum, Destination, Expected, Exporter, Printer, Prints, Purpose,
    TestText, TextsCheck, block,
};
use sneakpath_emit::{Result, Spelling, commas, is_dotted_name, mentions};

use self::literals::{Place, keyword, literal};
use super::driver::Options;
use super::spelling::SPELLING;

pub(super) const PYTEST: Exporter = Exporter {
    name: "pytest",
    title: "pytest",
    rank: 2,
    prints: Prints::Class(|subject, destination| {
        let is_concurrent = CONCURRENCY.iter().any(|name| mentions(&subject.source, name))
            || subject.binding.inputs.iter().any(|input| input.member.is_async);
        if subject.needs_clock && is_concurrent {
            return Err(subject.no_clock(
                "uses threads or asyncio, which only the driver's virtual clock can hold back",
            ));
        }
        Ok(Box::new(PytestPrinter::new(subject, destination)))
    }),
};

const TAKEN: &str = "agrees argument asyncio awaited call clock converted datetime emit enum \
    expression fits functools getattr handle importlib inspect items list member names near \
    number pytest re record sorted sys texts threading time typing";
/// What shows that a source waits for time in a way that the tests' clock cannot follow.
const CONCURRENCY: [&str; 4] = ["Thread", "ThreadPoolExecutor", "asyncio", "_thread"];

struct PytestPrinter<'a> {
    subject: &'a ClassUnderTest,
    object: String,
    /// The folders to import from, as seen from the tests. The last is searched first.
    folders: Vec<String>,
    module: String,
}

impl<'a> PytestPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Self {
        let (mut root, mut module) = (String::new(), subject.stem(&SPELLING));
        if let Some(file) = subject.file.as_deref().and_then(|file| file.canonicalize().ok()) {
            let mut folders = file.ancestors().skip(1);
            let top = folders.find(|it| !it.join("__init__.py").is_file()).unwrap_or(Path::new(""));
            let inside = file.strip_prefix(top).unwrap_or(&file).with_extension("");
            module = inside.to_string_lossy().trim_end_matches("/__init__").replace('/', ".");
            root = (destination.way_to)(top);
        }
        let settings = &subject.settings;
        if let Some(library) = &subject.library {
            module.clone_from(library);
            let (sources, top) = (settings.folder.join("src"), library.split('.').next());
            let is_in_sources = top.is_some_and(|top| {
                sources.join(top).is_dir() || sources.join(format!("{top}.py")).is_file()
            });
            root = (destination.way_to)(if is_in_sources { &sources } else { &settings.folder });
        }
        // The driver has already refused a folder that is missing.
        let paths = settings.languages.get::<Options>().paths(&settings.folder).unwrap_or_default();
        let further = paths.iter().rev().map(|folder| (destination.way_to)(folder));
        let folders = further.chain([root]).filter(|folder| !folder.is_empty()).collect();
        let object = subject.variable(&SPELLING, &Vec::from_iter(TAKEN.split(' ')));
        Self { subject, object, folders, module }
    }

    /// With the help of `call`, if an argument takes its type from the parameter.
    fn invoke(&self, callee: &str, first: Option<&str>, arguments: &[Argument<'_>]) -> String {
        let (named, in_order): (Vec<&Argument<'_>>, Vec<_>) =
            arguments.iter().partition(|it| it.keyword.is_some());
        let mut is_converted = false;
        let texts = in_order.into_iter().chain(named).map(|argument| {
            let text = match argument.datum() {
                Datum::Member { name, .. } if argument.kind == Kind::Text => {
                    SPELLING.string_literal(&name)
                }
                Datum::Handle(name) => format!("{}.value", SPELLING.method_name(&name)),
                Datum::List(_) | Datum::Set(_) if self.subject.is_own(argument.type_name) => {
                    let maker = self.maker(self.subject.collector().or(Some(&constructor())));
                    let items = Argument { type_name: "", keyword: None, ..*argument };
                    self.invoke(&maker, None, &[items])
                }
                datum => {
                    is_converted |= datum.walk().into_iter().any(|part| match part {
                        Datum::Record { name, .. } => !name.is_empty(),
                        part => matches!(part, Datum::Member { .. } | Datum::Handle(_)),
                    });
                    literal(&datum, Place::Free)
                }
            };
            argument.keyword.map_or(text.clone(), |name| keyword(name, &text))
        });
        let texts = commas(first.map(str::to_owned).into_iter().chain(texts));
        if is_converted { format!("call({callee}, {texts})") } else { format!("{callee}({texts})") }
    }

    fn expressions(&self) -> String {
        let definitions = self.subject.expressions.iter().map(|it| {
            let object = (it.purpose != Purpose::Object).then_some("it");
            let names = object.into_iter().chain(it.parameters.iter().map(|(name, _)| &**name));
            let names = SPELLING.further_texts(&Vec::from_iter(names.map(str::to_owned)));
            let text = SPELLING.string_literal(it.text.trim());
            format!("{} = expression({text}{names})\n", it.function)
        });
        let text = String::from_iter(definitions);
        if text.is_empty() { text } else { format!("\n\n{text}") }
    }

    fn maker(&self, member: Option<&Member>) -> String {
        let class = &self.subject.binding.class;
        match member {
            None => self.subject.maker.clone(),
            Some(member) if member.handle == "module" || member.role == Role::Expression => {
                member.name.clone()
            }
            Some(member) if member.role == Role::Factory => format!("{class}.{}", member.name),
            Some(_) => class.clone(),
        }
    }

    fn imports(&self, tests: &str) -> String {
        let ClassUnderTest { binding, maker, .. } = self.subject;
        let functions = binding.makers.iter().filter(|member| member.handle == "module");
        let makers = [&binding.class, maker].into_iter().chain(functions.map(|it| &it.name));
        let mut names = Vec::from_iter(makers.filter_map(|name| name.split('.').next()));
        names.retain(|name| ["(", "."].iter().any(|next| tests.contains(&format!("{name}{next}"))));
        names.dedup();
        let mut text = String::new();
        for folder in self.folders.iter().map(|folder| SPELLING.string_literal(folder)) {
            text +=
                &format!("sys.path.insert(0, str(Path(__file__).resolve().parent / {folder}))\n");
        }
        if !text.is_empty() {
            text.push('\n');
        }
        if names.is_empty() {
            return text.trim_end().to_owned() + "\n";
        }
        if is_plain(&self.module) {
            return text + &format!("from {} import {}\n", self.module, names.join(", "));
        }
        let module = SPELLING.string_literal(&self.module);
        text.extend(
            names.iter().map(|it| format!("{it} = importlib.import_module({module}).{it}\n")),
        );
        text
    }
}

fn constructor() -> Member {
    Member { role: Role::Constructor, ..Member::default() }
}

fn is_plain(path: &str) -> bool {
    is_dotted_name(path) && !path.split('.').any(|part| SPELLING.is_keyword(part))
}

fn awaited(call: String, member: Option<&Member>) -> String {
    if member.is_some_and(|member| member.is_async) { format!("awaited({call})") } else { call }
}

impl Printer for PytestPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        concat!(
            include_str!("../embedded/export/pytest.py.in"),
            include_str!("../embedded/export/values.py.in"),
            include_str!("../embedded/export/expressions.py.in"),
            include_str!("../embedded/export/clock.py.in"),
        )
    }

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        Ok(awaited(self.invoke(&self.maker(member), None, arguments), member))
    }

    fn takes_keywords(&self) -> bool {
        true
    }

    fn hears_outputs(&self) -> bool {
        self.subject.expressions_mention("emit")
    }

    fn assign(&self, object: &str, _: bool) -> String {
        format!("{} = {object}", self.object)
    }

    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let owner = owner.unwrap_or(&self.object);
        let callee = if is_plain(&member.name) {
            format!("{owner}.{}", member.name)
        } else {
            format!("getattr({owner}, {})", SPELLING.string_literal(&member.name))
        };
        let got = match member.role {
            Role::Field => callee,
            Role::Expression => self.invoke(&member.name, Some(owner), arguments),
            _ => self.invoke(&callee, None, arguments),
        };
        Ok(awaited(got, Some(member)))
    }

    fn statement(&self, got: &str, _: &Member) -> String {
        got.to_owned()
    }

    fn assert_texts(&self, check: TextsCheck, got: &str, _: &Member, texts: &[String]) -> String {
        let is_heard = self.hears_outputs() && check != TextsCheck::State;
        let got = if is_heard { &format!("with_emitted({got})") } else { got };
        format!("{}({got}{})", check.helper(), SPELLING.further_texts(texts))
    }

    fn assert_value(&self, got: &str, _: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance, datum } = expected;
        if expected.has_parts() {
            return Ok(format!("assert_value({got}, {})", literal(datum, Place::Free)));
        }
        let want = SPELLING.literal(value);
        // To Python, True equals 1, and a text or a dictionary is as iterable as a list.
        let got = &match (shape.kind, shape.element) {
            (Kind::Collection, Kind::Int | Kind::Real) => format!("[*map(number, items({got}))]"),
            (Kind::Collection, _) => format!("items({got})"),
            (Kind::Int | Kind::Real, _) => format!("number({got})"),
            _ => got.to_owned(),
        };
        Ok(match value {
            _ if shape.element == Kind::Enum && shape.is_set => {
                format!("assert sorted(names({got})) == sorted(names({want}))")
            }
            _ if shape.element == Kind::Enum => format!("assert names({got}) == names({want})"),
            Value::Bool(_) => format!("assert {got} is {want}"),
            Value::Real(_) => {
                format!("assert float({got}) == pytest.approx({want}, abs={tolerance:?})")
            }
            Value::List(_) if shape.element == Kind::Bool => {
                let order = if shape.is_set { "sorted" } else { "list" };
                format!("assert repr({order}({got})) == \"{want}\"")
            }
            Value::List(_) if shape.is_set && shape.element == Kind::Text => {
                format!("assert sorted({got}) == sorted({want})")
            }
            Value::List(_) if shape.is_set => format!("assert sorted({got}) == {want}"),
            _ => format!("assert {got} == {want}"),
        })
    }

    fn assert_throws(&self, got: &str, _: &Member, exception: &str) -> Result<String> {
        Ok(format!("assert_raises({}, lambda: {got})", SPELLING.string_literal(exception)))
    }

    fn assert_check(&self, got: &str, _: &Member) -> String {
        format!("assert {got} is not False")
    }

    fn test(&self, TestText { title, identifier, handles, lines }: &TestText) -> String {
        let (title, body) = (SPELLING.comment(title), block(&SPELLING, lines, "    "));
        let handles = String::from_iter(handles.iter().map(|name| {
            let quoted = SPELLING.string_literal(name);
            format!("    {} = handle({quoted})\n", SPELLING.method_name(name))
        }));
        format!("\n\n{title}\ndef {identifier}() -> None:\n{handles}{body}")
    }

    fn fields(&self, _: &[TestText], text: &str) -> Result<Vec<(&'static str, String)>> {
        Ok(vec![
            ("imports", self.imports(text)),
            ("module", SPELLING.string_literal(&self.module)),
            ("expressions", self.expressions()),
        ])
    }
}
