//! Tests as a C program, which includes the implementation.

mod arguments;
mod results;
mod values;

use sneakpath_connect::{Kind, Member, letters};
use sneakpath_model::Value;

use sneakpath_emit::export::{
    Argument, ClassUnderTest, Destination, Expected, Exporter, Printer, Prints, TestText,
    TextsCheck, block,
};
use sneakpath_emit::{EmitError, Result, Spelling, commas};

use super::driver::module::{Declared, Out, Signature};
use super::driver::naming::is_success;
use super::spelling::{SPELLING, inclusion};
use crate::generated::{Misfit, position};

pub(super) const TEMPLATE: &str = include_str!("../embedded/export/tests.c.in");

pub(super) const PROGRAM: Exporter = Exporter {
    name: "c",
    title: "C",
    rank: 5,
    prints: Prints::Class(|subject, destination| {
        Ok(Box::new(ProgramPrinter::new(subject, destination)))
    }),
};

struct ProgramPrinter<'a> {
    subject: &'a ClassUnderTest,
    object: String,
    include: String,
    /// What the driver says of the whole module.
    facts: &'a serde_json::Value,
    /// None if there is no implementation.
    declared: Option<&'a Declared>,
}

impl<'a> ProgramPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Self {
        let usual = || format!("{}.c", subject.binding.class);
        let include = subject.file.as_deref().map_or_else(usual, |file| (destination.way_to)(file));
        let first = subject.binding.inputs.first().map(|input| &input.member);
        let facts = first
            .or(subject.binding.wait.as_ref())
            .map_or(&serde_json::Value::Null, |it| &it.handle);
        let declared = subject.binding.declared.as_deref().and_then(|it| it.downcast_ref());
        let object = subject.variable(&SPELLING, &["count", "got"]);
        Self { subject, object, include, facts, declared }
    }

    fn typed(&self, member: &Member) -> Option<(&'a Declared, &'a Signature)> {
        self.declared.map(|declared| (declared, &declared.signatures[position(member)]))
    }

    /// In a block that declares what the call writes to, if it needs that.
    fn with_room(&self, statements: String, member: &Member) -> String {
        match self.typed(member).and_then(|(_, signature)| signature.out.as_ref()) {
            Some(Out::One(ty)) => format!("{{ {} got = {{0}}; {statements} }}", ty.name()),
            Some(Out::Many(item)) if item.name() != "char" => {
                format!("{{ {} got[1024]; {statements} }}", item.name())
            }
            _ => statements,
        }
    }

    fn function(&self, member: &Member) -> String {
        let usual = || format!("{}_{}", self.subject.binding.class, member.name);
        member.handle["function"].as_str().map_or_else(usual, str::to_owned)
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

fn refusal(what: &str) -> EmitError {
    EmitError::Inexpressible(format!("{what} cannot be exported for this C module"))
}

fn misfit(member: &Member, Misfit(why): Misfit) -> EmitError {
    EmitError::Inexpressible(format!("`{}` cannot be exported: it {why}", member.signature))
}

fn unknown_form() -> EmitError {
    let why = "C has many forms for optional values, records, maps and handles, so tests of them \
               need the module's own declarations: give --impl";
    EmitError::Inexpressible(why.to_owned())
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(value) => u8::from(*value).to_string(),
        other => SPELLING.literal(other),
    }
}

fn enumerator<'a>(known: &'a serde_json::Value, value: &Value) -> Option<&'a str> {
    enumerator_among(known.as_array()?.iter().filter_map(serde_json::Value::as_str), value)
}

/// The one whose last words are the value's name, with the fewest words before them.
fn enumerator_among<'a>(known: impl Iterator<Item = &'a str>, value: &Value) -> Option<&'a str> {
    let Value::Text(name) = value else { return None };
    let fitting = known.filter(|each| {
        let mut cuts = [0].into_iter().chain(each.match_indices('_').map(|(at, _)| at));
        cuts.any(|at| letters(&each[at..]) == letters(name))
    });
    fitting.min_by_key(|each| each.len())
}

impl Printer for ProgramPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        TEMPLATE
    }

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
        if matches!(self.typed(member), Some((_, Signature { out: Some(Out::One(_)), .. }))) {
            all.push("&got".to_owned());
        }
        Ok(format!("{}({})", self.function(member), all.join(", ")))
    }

    fn gives_text(&self, Member { returns, .. }: &Member) -> bool {
        let mut words = returns.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        returns.contains('*') && words.any(|word| word == "char")
    }

    fn statement(&self, got: &str, member: &Member) -> String {
        let mut inputs = self.subject.binding.inputs.iter();
        let has_value =
            inputs.any(|it| it.member.name == member.name && it.signature.returns.is_some());
        let success = self.typed(member).and_then(|(_, it)| it.success()).filter(|_| !has_value);
        let statement = success.map_or(format!("{got};"), |it| format!("EXPECT({got} == {it});"));
        self.succeeding(self.with_room(statement, member))
    }

    fn assert_texts(
        &self,
        check: TextsCheck,
        got: &str,
        member: &Member,
        texts: &[String],
    ) -> String {
        let known = &member.handle["result_enumerators"];
        let named = |text: &str| enumerator(known, &Value::Text(text.to_owned()));
        let wanted =
            texts.iter().filter(|text| check != TextsCheck::State || !text.starts_with('['));
        let wanted = Vec::from_iter(wanted.map(String::as_str));
        let all = known.as_array().into_iter().flatten().filter_map(serde_json::Value::as_str);
        let silence = all.rev().find(|it| is_success(it)).filter(|_| named("none").is_none());
        let wanted = if wanted.is_empty() { vec![silence.unwrap_or("none")] } else { wanted };
        let statement = match (member.handle["out"].as_str(), &wanted[..]) {
            _ if texts.is_empty() && member.returns == "void" => format!("{got};"),
            (Some(item), _) if item != "char" => {
                let item_is = |(at, text): (usize, &String)| match named(text) {
                    Some(enumerator) => format!(" EXPECT(got[{at}] == {enumerator});"),
                    None => format!(" EXPECT_TEXT(got[{at}], {});", SPELLING.string_literal(text)),
                };
                let each = String::from_iter(texts.iter().enumerate().map(item_is));
                format!("{{ {item} got[1024]; EXPECT_INT({got}, {});{each} }}", texts.len())
            }
            (None, [only]) if named(only).is_some() => {
                format!("EXPECT({got} == {});", named(only).unwrap_or_default())
            }
            _ => {
                let name = check.helper().replace("assert", "expect").to_uppercase();
                let lines = Self::lines(got, member);
                match check {
                    TextsCheck::Outputs => {
                        format!("{name}({lines}, {});", SPELLING.string_literal(&texts.join("\n")))
                    }
                    _ => format!("{name}({lines}{});", SPELLING.further_texts(texts)),
                }
            }
        };
        if check == TextsCheck::State { statement } else { self.succeeding(statement) }
    }

    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance, .. } = expected;
        let is_input = self.subject.binding.inputs.iter().any(|it| it.member.name == member.name);
        let finished = |statement| if is_input { self.succeeding(statement) } else { statement };
        match self.typed(member) {
            Some((declared, signature)) if signature.needs_conditions(expected) => {
                let comparison = declared.comparison(got, signature, expected);
                return comparison.map(finished).map_err(|why| misfit(member, why));
            }
            None if !shape.is_flat() => return Err(unknown_form()),
            _ => {}
        }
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
                let all = String::from_iter(expected.items().iter().map(|it| format!(", {it}")));
                let name = if shape.is_set { "EXPECT_SET" } else { "EXPECT_LIST" };
                format!("{name}({item}, {got}, {}{all});", expected.items().len())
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
        Ok(finished(statement))
    }

    fn assert_throws(&self, got: &str, member: &Member, exception: &str) -> Result<String> {
        let statuses = self.typed(member).map_or(&[][..], |(_, it)| it.result.enumerators());
        let bare = exception.trim_end_matches("Error").trim_end_matches("Exception");
        let status = [exception, bare].into_iter().find_map(|name| {
            enumerator_among(statuses.iter().map(String::as_str), &Value::Text(name.to_owned()))
        });
        if let Some(status) = status {
            return Ok(self.with_room(format!("EXPECT({got} == {status});"), member));
        }
        let usual =
            self.subject.file.is_none().then(|| format!("{}_error()", self.subject.binding.class));
        let error = self.error().or(usual).ok_or_else(|| {
            refusal(&format!(
                "without a function `{}_error`, an exception",
                self.subject.binding.class
            ))
        })?;
        let check = format!("EXPECT_ERROR({error}, {});", SPELLING.string_literal(exception));
        Ok(self.with_room(format!("{got}; {check}"), member))
    }

    fn assert_check(&self, got: &str, member: &Member) -> String {
        if member.returns == "void" { format!("{got};") } else { format!("EXPECT({got});") }
    }

    fn test(&self, TestText { title, identifier, handles, lines }: &TestText) -> String {
        let (title, body) = (SPELLING.comment(title), block(&SPELLING, lines, "    "));
        let object_type = self.facts["object"].as_str();
        let declaration =
            object_type.map(|ty| format!("    {ty}{};\n", self.object)).unwrap_or_default();
        let handles = String::from_iter(handles.iter().map(|name| {
            let (variable, name) = (SPELLING.method_name(name), SPELLING.string_literal(name));
            format!("    struct expect_handle *{variable} = expect_handle_named({name});\n")
        }));
        format!("\n{title}\nstatic void {identifier}(void) {{\n{declaration}{handles}{body}}}\n")
    }

    fn fields(&self, tests: &[TestText], _: &str) -> Result<Vec<(&'static str, String)>> {
        let run = |TestText { title, identifier, .. }: &TestText| {
            format!(
                "    failed += expect_passing({identifier}, {});\n",
                SPELLING.string_literal(title)
            )
        };
        let sources = inclusion(&self.include, &["main".to_owned()], "under_test")
            .ok_or_else(|| refusal("a path with a quote or a line end"))?;
        Ok(vec![("sources", sources), ("runs", tests.iter().map(run).collect())])
    }
}
