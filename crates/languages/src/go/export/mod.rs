//! Tests for `go test`.
//!
//! The helpers are methods of one type that is named after the class. So they hide no name of the
//! package, and several exported files can share one.

mod calls;
mod expressions;
mod file;
mod handle;
pub(super) mod package;

use std::collections::BTreeMap;

use sneakpath_connect::{Kind, Member, Role};
use sneakpath_emit::export::{
    Argument, ClassUnderTest, Destination, Expected, Exporter, Printer, Prints, TestText,
    TextsCheck,
};
use sneakpath_emit::{Case, EmitError, Result, Spelling, commas};
use sneakpath_model::Value;

use self::calls::{described, parameters};
use self::handle::Handle;
use self::package::Packages;
use super::SPELLING;

pub(super) const GO_TEST: Exporter = Exporter {
    name: "go",
    title: "Go",
    rank: 6,
    prints: Prints::Class(|subject, destination| {
        Ok(Box::new(GoTestPrinter::new(subject, destination)?))
    }),
};

/// The names that tests use, which the object's variable must not hide.
const TAKEN: &str = "bool check context error false float64 int nil string t time true";

struct GoTestPrinter<'a> {
    subject: &'a ClassUnderTest,
    packages: Packages,
    /// The class's name, without type arguments or a package.
    class: String,
    object: String,
}

impl<'a> GoTestPrinter<'a> {
    fn new(subject: &'a ClassUnderTest, destination: &Destination<'_>) -> Result<Self> {
        if destination.file.is_some_and(|file| !super::modules::is_test_file(file)) {
            let why = "`go test` runs only files whose names end in _test.go";
            return Err(EmitError::Inexpressible(why.to_owned()));
        }
        let packages = Packages::of(subject, destination)?;
        let class =
            without_arguments(&subject.binding.class).rsplit('.').next().unwrap_or_default();
        let object = SPELLING.identifier(class, Case::Camel);
        let is_taken =
            TAKEN.split(' ').chain([class]).chain(packages.qualifier()).any(|it| it == object);
        let object = if is_taken { "subject".to_owned() } else { object };
        Ok(Self { subject, class: SPELLING.identifier(class, Case::Pascal), object, packages })
    }

    fn checker(&self) -> String {
        format!("checkOf{}", self.class)
    }

    /// The constructor that a reset calls.
    fn usual_maker(&self) -> Option<&Member> {
        let kinds = vec![Kind::Any; self.subject.arguments.len()];
        let is_fitting = |it: &&Member| it.role == Role::Constructor && it.fit(&kinds).is_some();
        self.subject.reset().or_else(|| self.subject.binding.makers.iter().find(is_fitting))
    }

    /// What has the results of `got`, ready to be compared.
    fn checked(&self, got: &str, member: &Member) -> String {
        if member.role == Role::Expression
            || got.starts_with("check.call(")
            || got.starts_with("check.advance(")
        {
            got.to_owned()
        } else if has_result(member) {
            format!("check.that({got})")
        } else {
            format!("check.after(func() {{ {got} }})")
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        let binding = &self.subject.binding;
        let inputs = binding.inputs.iter().map(|input| &input.member);
        let observers = binding.observers.iter().map(|(.., member)| member);
        inputs.chain(observers).chain(&binding.wait).chain(&binding.state)
    }

    /// The entries of a table of all that each constant of the members' types goes by.
    fn spellings(&self) -> String {
        let mut cases = BTreeMap::<_, Vec<_>>::new();
        for member in self.members().chain(&self.subject.binding.makers) {
            for it in Handle::of(member).constants {
                let known = cases.entry(format!("{} {}", it.type_name, it.literal)).or_default();
                for spelling in it.spellings {
                    known.extend((!known.contains(&spelling)).then_some(spelling));
                }
            }
        }
        let case = |(constant, spellings): (String, Vec<String>)| {
            let [constant, spellings] = [SPELLING.string_literal(&constant), literals(&spellings)];
            format!("\t\t{{{constant}, {spellings}}},\n")
        };
        let entries = String::from_iter(cases.into_iter().map(case));
        if entries.is_empty() { entries } else { format!("\n{entries}\t") }
    }
}

fn without_arguments(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

fn literals(texts: &[String]) -> String {
    commas(texts.iter().map(|text| SPELLING.string_literal(text)))
}

/// A member that convention has named is taken to have one wherever the model expects something.
fn has_result(member: &Member) -> bool {
    !member.returns.is_empty() || member.signature.is_empty() || member.role == Role::Expression
}

impl Printer for GoTestPrinter<'_> {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn template(&self) -> &'static str {
        concat!(
            include_str!("../embedded/export/tests.go.in"),
            include_str!("../embedded/export/values.go.in"),
            include_str!("../embedded/export/arguments.go.in"),
        )
    }

    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String> {
        let binding = &self.subject.binding;
        let member = match (member, self.usual_maker()) {
            (Some(Member { role: Role::Expression, name, .. }), _) => {
                return Ok(format!("check.{name}()"));
            }
            (Some(listed), _) if !listed.signature.is_empty() => listed,
            (None, Some(constructor)) => {
                let values = Vec::from_iter(arguments.iter().map(|it| (it.value, it.shape)));
                let arguments = Argument::typed(Some(constructor), &values, &[]);
                return Ok(
                    self.result(&self.construct(Some(constructor), &arguments)?, constructor)
                );
            }
            (Some(guessed), _) if guessed.name != "new" => {
                return self.invoke(&guessed.name, None, None, arguments);
            }
            _ => return self.invoke("New", None, None, arguments),
        };
        let class = self.packages.name(&binding.class);
        match (Handle::of(member).instance.as_str(), arguments) {
            ("", []) => Ok(format!("new({class})")),
            ("", _) => self.invoke(&class, None, Some(member), arguments),
            (callee, _) => self.invoke(&self.packages.name(callee), None, Some(member), arguments),
        }
    }

    fn parameter_names(&self, member: &Member) -> Vec<String> {
        parameters(member).filter_map(|it| Some(it.split_once(' ')?.0.to_owned())).collect()
    }

    fn advance(&self, ms: u64) -> (String, Member) {
        (format!("check.advance({ms})"), Member::default())
    }

    fn hears_outputs(&self) -> bool {
        self.subject.expressions_mention("emit")
    }

    fn assign(&self, object: &str, is_first: bool) -> String {
        format!("{} {}= {object}", self.object, if is_first { ":" } else { "" })
    }

    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        if member.role == Role::Expression {
            let (callee, object) =
                (format!("check.{}", member.name), self.receiver(owner.unwrap_or(&self.object)));
            return self.invoke(&callee, Some(&object), Some(member), arguments);
        }
        let path = Some(Handle::of(member).callee).filter(|path| !path.is_empty());
        let callee =
            format!("{}.{}", owner.unwrap_or(&self.object), path.as_ref().unwrap_or(&member.name));
        if member.role == Role::Field {
            Ok(callee)
        } else {
            self.invoke(&callee, None, Some(member), arguments)
        }
    }

    fn result_type<'m>(&self, member: &'m Member) -> &'m str {
        member.handle["results"][0].as_str().unwrap_or_default()
    }

    fn result(&self, got: &str, member: &Member) -> String {
        match &Handle::of(member).results[..] {
            [first, _, ..] => {
                format!(
                    "{}.first().({})",
                    self.checked(got, member),
                    self.packages.type_name(first)
                )
            }
            _ => got.to_owned(),
        }
    }

    fn statement(&self, got: &str, member: &Member) -> String {
        let is_wait = got.starts_with("check.advance(");
        let may_fail = Handle::of(member).is_fallible || member.role == Role::Expression;
        // On the virtual clock, the helpers also let the step's goroutines come to rest.
        if may_fail || self.subject.needs_clock && !is_wait {
            format!("{}.succeeds()", self.checked(got, member))
        } else {
            got.to_owned()
        }
    }

    fn assert_texts(
        &self,
        check: TextsCheck,
        got: &str,
        member: &Member,
        texts: &[String],
    ) -> String {
        let helper = match check {
            TextsCheck::Outputs => "outputs",
            TextsCheck::Patterns => "outputsLike",
            TextsCheck::State => "isState",
        };
        let is_chained = self.subject.is_own(self.result_type(member));
        let is_heard = self.hears_outputs() && check != TextsCheck::State;
        if (is_chained || !has_result(member)) && texts.is_empty() && !is_heard {
            return self.statement(got, member);
        }
        let checked = match got {
            "nil" => "check.that()".to_owned(),
            _ if is_chained => format!("check.after(func() {{ {got} }})"),
            _ => self.checked(got, member),
        };
        let heard = if is_heard { ".withEmitted()" } else { "" };
        format!("{checked}{heard}.{helper}({})", literals(texts))
    }

    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        let Expected { value, shape, tolerance, datum } = expected;
        if !has_result(member) {
            let (expected, member) = (value.clone(), member.name.clone());
            return Err(EmitError::WrongResultType {
                expected,
                member,
                returns: "nothing".to_owned(),
            });
        }
        let checked = self.checked(got, member);
        if expected.has_parts() {
            return Ok(format!("{checked}.equals({})", described(datum)));
        }
        let items = commas(expected.items().iter().map(|item| SPELLING.literal(item)));
        let named = if shape.element == Kind::Enum { ".byName()" } else { "" };
        let helper = match value {
            Value::List(_) if shape.is_set => format!("isSet({items})"),
            Value::List(_) => format!("isList({items})"),
            Value::Real(_) => format!("isNear({items}, {tolerance:?})"),
            _ => format!("is({items})"),
        };
        Ok(format!("{checked}{named}.{helper}"))
    }

    fn assert_throws(&self, got: &str, member: &Member, exception: &str) -> Result<String> {
        let (handle, name) = (Handle::of(member), SPELLING.string_literal(exception));
        let own = format!("{}.", handle.package_name);
        // One that the tests cannot name goes by its message.
        let variable = handle.error(exception).map_or_else(String::new, |it| {
            match it.is_own && self.packages.can_name(&own, &it.name) {
                true => format!(", {}", self.packages.name(&it.name)),
                false => format!(", {}", SPELLING.string_literal(&it.message)),
            }
        });
        Ok(match handle.is_fallible || member.signature.is_empty() {
            _ if member.role == Role::Expression => {
                format!(
                    "check.failureOf(func() {} {{ return {got} }}).fails({name})",
                    self.checker()
                )
            }
            true => format!("{}.fails({name}{variable})", self.checked(got, member)),
            false => format!("check.panicOf(func() {{ {got} }}).fails({name}{variable})"),
        })
    }

    fn assert_check(&self, got: &str, member: &Member) -> String {
        match self.result_type(member) {
            "bool" => format!("check.that({got}).is(true)"),
            _ if member.role == Role::Expression => format!("{got}.isNotFalse()"),
            _ => self.statement(got, member),
        }
    }

    fn test(&self, test: &TestText) -> String {
        self.function(test)
    }

    fn fields(&self, tests: &[TestText], text: &str) -> Result<Vec<(&'static str, String)>> {
        Ok(self.surroundings(tests, text))
    }
}
