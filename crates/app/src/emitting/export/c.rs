//! Tests as a C program, which includes the implementation.

use std::path::Path;

use sneakpath_connect::{Kind, Member, letters};
use sneakpath_model::Value;

use super::listing::{block, variable};
use super::printer::{Argument, Printer, TestText, commas, further_texts, items, literal};
use super::script::Expected;
use super::subject::{Callee, path_from};
use crate::emitting::spelling::{Language, comment, string_literal};
use crate::error::{Error, Result};

const C: Language = Language::C;

pub struct CTest<'a> {
    subject: &'a Callee,
    object: String,
    include: String,
    /// What the driver says of the whole module.
    facts: &'a serde_json::Value,
}

impl<'a> CTest<'a> {
    pub fn new(subject: &'a Callee, output: Option<&Path>) -> Self {
        let usual = || format!("{}.c", subject.binding.class);
        let include = subject.file.as_deref().map_or_else(usual, |file| path_from(output, file));
        let first = subject.binding.inputs.first().map(|input| &input.member);
        let facts = first
            .or(subject.binding.wait.as_ref())
            .map_or(&serde_json::Value::Null, |it| &it.handle);
        Self { subject, object: variable(C, subject, &[]), include, facts }
    }

    fn function(&self, member: &Member) -> String {
        let usual = || format!("{}_{}", self.subject.binding.class, member.name);
        member.handle["function"].as_str().map_or_else(usual, str::to_owned)
    }

    fn arguments(
        &self,
        member: Option<&Member>,
        arguments: &[Argument<'_>],
    ) -> Result<Vec<String>> {
        let argument = |(index, argument): (usize, &Argument<'_>)| {
            let known = member.map(|member| &member.handle["parameter_enumerators"][index]);
            let scalar = |value: &Value| match known.and_then(|known| enumerator(known, value)) {
                Some(enumerator) => enumerator.to_owned(),
                None => argument.ordinal().map_or_else(|| scalar(value), |at| at.to_string()),
            };
            let Value::List(values) = argument.value else { return Ok(scalar(argument.value)) };
            if Some(argument.type_name) == self.facts["object"].as_str() {
                let collector = self.subject.collector().filter(|_| !self.is_made_in_place());
                let collector = collector.ok_or_else(|| refusal("an object as an argument"))?;
                let arguments =
                    Argument::typed(Some(collector), &[(argument.value, argument.shape)], &[]);
                return self.construct(Some(collector), &arguments);
            }
            let item =
                argument.type_name.strip_suffix("[]").unwrap_or(match argument.shape.element {
                    Kind::Real => "double",
                    Kind::Text | Kind::Enum => "const char *",
                    _ => "int",
                });
            Ok(match values.len() {
                0 => "NULL, 0".to_owned(),
                count => format!("({item}[]){{{}}}, {count}", commas(values.iter().map(scalar))),
            })
        };
        arguments.iter().enumerate().map(argument).collect()
    }

    fn is_made_in_place(&self) -> bool {
        self.facts["is_made_in_place"] == true
    }

    /// The call that gives the last error, if the module has one.
    fn error(&self) -> Option<String> {
        let object = if self.facts["error_takes_object"] == true { &self.object } else { "" };
        Some(format!("{}({object})", self.facts["error"].as_str()?))
    }

    /// With the check that the call left no error.
    fn succeeding(&self, statement: String) -> String {
        match self.error() {
            Some(error) => format!("{statement} EXPECT({error} == NULL);"),
            None => statement,
        }
    }

    /// `got`, as an expression of the lines that it stands for.
    fn lines(got: &str, member: &Member) -> String {
        match member.handle["out"].as_str() {
            Some("char") => format!("(expect_buffer[0] = 0, {got}, expect_buffer)"),
            _ if member.returns == "void" => format!("({got}, \"\")"),
            _ => got.to_owned(),
        }
    }
}

fn refusal(what: &str) -> Error {
    Error::Input(format!("{what} cannot be exported for this C module"))
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(value) => u8::from(*value).to_string(),
        other => literal(C, other),
    }
}

/// The one whose last words are the value's name, with the fewest words before them.
fn enumerator<'a>(known: &'a serde_json::Value, value: &Value) -> Option<&'a str> {
    let Value::Text(name) = value else { return None };
    let fitting = known.as_array()?.iter().filter_map(serde_json::Value::as_str).filter(|each| {
        let mut cuts = [0].into_iter().chain(each.match_indices('_').map(|(at, _)| at));
        cuts.any(|at| letters(&each[at..]) == letters(name))
    });
    fitting.min_by_key(|each| each.len())
}

impl Printer for CTest<'_> {
    const LANGUAGE: Language = C;
    const TEMPLATE: &'static str = include_str!("templates/c.txt");

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        let usual = || format!("{}_reset", self.subject.binding.class);
        let start = || self.facts["start"].as_str().map_or_else(usual, str::to_owned);
        let function = member.map_or_else(start, |member| self.function(member));
        let object = self.is_made_in_place().then(|| self.object.clone());
        let all = object.into_iter().chain(self.arguments(member, arguments)?);
        Ok(format!("{function}({})", commas(all)))
    }

    fn assign(&self, object: &str, _: bool) -> String {
        match self.facts["object"].as_str() {
            None => format!("{object};"),
            Some(_) if self.is_made_in_place() => {
                format!("{0} = calloc(1, sizeof *{0}); {object};", self.object)
            }
            Some(_) => format!("{} = {object};", self.object),
        }
    }

    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let takes_object = member.handle["takes_object"] == true && !member.constructs();
        let mut all =
            Vec::from_iter(takes_object.then(|| owner.unwrap_or(&self.object).to_owned()));
        all.extend(self.arguments(Some(member), arguments)?);
        all.extend(member.handle["out"].as_str().map(|item| match item {
            "char" => "expect_buffer, sizeof expect_buffer".to_owned(),
            _ => "got, 1024".to_owned(),
        }));
        Ok(format!("{}({})", self.function(member), all.join(", ")))
    }

    fn statement(&self, got: &str, member: &Member) -> String {
        self.succeeding(match member.handle["out"].as_str().filter(|&item| item != "char") {
            Some(item) => format!("{{ {item} got[1024]; {got}; }}"),
            None => format!("{got};"),
        })
    }

    fn assert_texts(&self, helper: &str, got: &str, member: &Member, texts: &[String]) -> String {
        let known = &member.handle["result_enumerators"];
        let named = |text: &str| enumerator(known, &Value::Text(text.to_owned()));
        let wanted = texts.iter().filter(|text| helper != "assert_state" || !text.starts_with('['));
        let wanted = Vec::from_iter(wanted.map(String::as_str));
        let wanted = if wanted.is_empty() { vec!["none"] } else { wanted };
        let statement = match (member.handle["out"].as_str(), &wanted[..]) {
            _ if texts.is_empty() && member.returns == "void" => format!("{got};"),
            (Some(item), _) if item != "char" => {
                let item_is = |(at, text): (usize, &String)| match named(text) {
                    Some(enumerator) => format!(" EXPECT(got[{at}] == {enumerator});"),
                    None => format!(" EXPECT_TEXT(got[{at}], {});", string_literal(C, text)),
                };
                let each = String::from_iter(texts.iter().enumerate().map(item_is));
                format!("{{ {item} got[1024]; EXPECT_INT({got}, {});{each} }}", texts.len())
            }
            (None, [only]) if named(only).is_some() => {
                format!("EXPECT({got} == {});", named(only).unwrap_or_default())
            }
            _ => {
                let name = helper.replace("assert", "expect").to_uppercase();
                let lines = Self::lines(got, member);
                match helper {
                    "assert_outputs" => {
                        format!("{name}({lines}, {});", string_literal(C, &texts.join("\n")))
                    }
                    _ => format!("{name}({lines}{});", further_texts(C, texts)),
                }
            }
        };
        if helper == "assert_state" { statement } else { self.succeeding(statement) }
    }

    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance } = expected;
        let out = member.handle["out"].as_str().filter(|&item| item != "char");
        let is_text = out.unwrap_or(&member.returns).contains("char") || member.returns.is_empty();
        let check = |got: &str, value: &Value| {
            let members = shape.enumeration.iter().flat_map(|(_, members)| members);
            let ordinal = members.into_iter().position(|it| *it == value.to_string());
            match (value, enumerator(&member.handle["result_enumerators"], value), ordinal) {
                (_, Some(enumerator), _) => format!("EXPECT({got} == {enumerator});"),
                (_, _, Some(ordinal)) if !is_text => format!("EXPECT_INT({got}, {ordinal});"),
                (_, _, Some(_)) => format!("EXPECT_STATE({got}, {});", scalar(value)),
                (Value::Bool(true), ..) => format!("EXPECT({got});"),
                (Value::Bool(false), ..) => format!("EXPECT(!{got});"),
                (Value::Real(_), ..) => format!("EXPECT_NEAR({got}, {value}, {tolerance:?});"),
                (Value::Text(_), ..) => format!("EXPECT_TEXT({got}, {});", scalar(value)),
                _ => format!("EXPECT_INT({got}, {value});"),
            }
        };
        let statement = match (value, out) {
            (Value::List(_), Some(item)) if shape.element == Kind::Int => {
                let all = String::from_iter(items(value).iter().map(|it| format!(", {it}")));
                let name = if shape.is_set { "EXPECT_SET" } else { "EXPECT_LIST" };
                format!("{name}({item}, {got}, {}{all});", items(value).len())
            }
            (Value::List(values), Some(item)) if !shape.is_set => {
                let each =
                    values.iter().enumerate().map(|(at, it)| check(&format!("got[{at}]"), it));
                let (count, each) = (values.len(), Vec::from_iter(each).join(" "));
                format!("{{ {item} got[1024]; EXPECT_INT({got}, {count}); {each} }}")
            }
            (Value::List(_), _) => {
                return Err(refusal(&format!(
                    "the collection that `{}` gives",
                    self.function(member)
                )));
            }
            _ => check(&Self::lines(got, member), value),
        };
        let is_input = self.subject.binding.inputs.iter().any(|it| it.member.name == member.name);
        Ok(if is_input { self.succeeding(statement) } else { statement })
    }

    fn assert_throws(&self, got: &str, member: &Member, exception: &str) -> Result<String> {
        let usual =
            self.subject.file.is_none().then(|| format!("{}_error()", self.subject.binding.class));
        let error = self.error().or(usual).ok_or_else(|| {
            refusal(&format!(
                "without a function `{}_error`, an exception",
                self.subject.binding.class
            ))
        })?;
        let check = format!("EXPECT_ERROR({error}, {});", string_literal(C, exception));
        Ok(match member.handle["out"].as_str().filter(|&item| item != "char") {
            Some(item) => format!("{{ {item} got[1024]; {got}; {check} }}"),
            None => format!("{got}; {check}"),
        })
    }

    fn assert_check(&self, got: &str, member: &Member) -> String {
        if member.returns == "void" { format!("{got};") } else { format!("EXPECT({got});") }
    }

    fn fields(&self, tests: &[TestText]) -> Result<Vec<(&'static str, String)>> {
        if self.include.contains(['"', '\n', '\r']) {
            return Err(refusal("a path with a quote or a line end"));
        }
        let declaration =
            self.facts["object"].as_str().map(|ty| format!("    {ty}{};\n", self.object));
        let test = |TestText { title, identifier, lines }: &TestText| {
            let (title, body) = (comment(C, title), block(C, lines, "    "));
            let declaration = declaration.as_deref().unwrap_or("");
            format!("\n{title}\nstatic void {identifier}(void) {{\n{declaration}{body}}}\n")
        };
        let run = |TestText { title, identifier, .. }: &TestText| {
            format!("    failed += expect_passing({identifier}, {});\n", string_literal(C, title))
        };
        Ok(vec![
            ("include", self.include.clone()),
            ("tests", tests.iter().map(test).collect()),
            ("runs", tests.iter().map(run).collect()),
        ])
    }
}
