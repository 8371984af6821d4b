//! Tests as a C program, which includes the implementation.

use sneakpath_connect::{Kind, Member, letters};
use sneakpath_model::Value;

use sneakpath_emit::export::{
    Argument, ClassUnderTest, Destination, Expected, Exporter, Printer, Prints, TestText,
    TextsCheck, block,
};
use sneakpath_emit::{EmitError, Result, Spelling, commas};

use super::spelling::SPELLING;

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
}

impl<'a> ProgramPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Self {
        let usual = || format!("{}.c", subject.binding.class);
        let include = subject.file.as_deref().map_or_else(usual, |file| (destination.way_to)(file));
        let first = subject.binding.inputs.first().map(|input| &input.member);
        let facts = first
            .or(subject.binding.wait.as_ref())
            .map_or(&serde_json::Value::Null, |it| &it.handle);
        Self { subject, object: subject.variable(&SPELLING, &[]), include, facts }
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

fn refusal(what: &str) -> EmitError {
    EmitError::Inexpressible(format!("{what} cannot be exported for this C module"))
}

fn scalar(value: &Value) -> String {
    match value {
        Value::Bool(value) => u8::from(*value).to_string(),
        other => SPELLING.literal(other),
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

impl Printer for ProgramPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        include_str!("embedded/export/tests.c.in")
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
        if member.handle["is_direct"] == false {
            return Err(refusal("a call with a struct, an out-parameter or a status"));
        }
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

    fn gives_text(&self, Member { returns, .. }: &Member) -> bool {
        let mut words = returns.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        returns.contains('*') && words.any(|word| word == "char")
    }

    fn statement(&self, got: &str, member: &Member) -> String {
        self.succeeding(match member.handle["out"].as_str().filter(|&item| item != "char") {
            Some(item) => format!("{{ {item} got[1024]; {got}; }}"),
            None => format!("{got};"),
        })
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
        let wanted = if wanted.is_empty() { vec!["none"] } else { wanted };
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
        let check = format!("EXPECT_ERROR({error}, {});", SPELLING.string_literal(exception));
        Ok(match member.handle["out"].as_str().filter(|&item| item != "char") {
            Some(item) => format!("{{ {item} got[1024]; {got}; {check} }}"),
            None => format!("{got}; {check}"),
        })
    }

    fn assert_check(&self, got: &str, member: &Member) -> String {
        if member.returns == "void" { format!("{got};") } else { format!("EXPECT({got});") }
    }

    fn test(&self, TestText { title, identifier, lines }: &TestText) -> String {
        let (title, body) = (SPELLING.comment(title), block(&SPELLING, lines, "    "));
        let object_type = self.facts["object"].as_str();
        let declaration =
            object_type.map(|ty| format!("    {ty}{};\n", self.object)).unwrap_or_default();
        format!("\n{title}\nstatic void {identifier}(void) {{\n{declaration}{body}}}\n")
    }

    fn fields(&self, tests: &[TestText], _: &str) -> Result<Vec<(&'static str, String)>> {
        if self.include.contains(['"', '\n', '\r']) {
            return Err(refusal("a path with a quote or a line end"));
        }
        let run = |TestText { title, identifier, .. }: &TestText| {
            format!(
                "    failed += expect_passing({identifier}, {});\n",
                SPELLING.string_literal(title)
            )
        };
        Ok(vec![("include", self.include.clone()), ("runs", tests.iter().map(run).collect())])
    }
}
