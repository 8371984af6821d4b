//! What a test framework has to say about steps and expectations.

use sneakpath_connect::{Kind, Member, Shape};
use sneakpath_model::Value;

use super::datum::Datum;
use super::script::Expected;
use crate::{Result, Spelling};

/// A value, and the parameter that it is passed to.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub value: &'a Value,
    pub shape: &'a Shape,
    /// What the parameter takes; `Any` and an empty name if it does not say.
    pub kind: Kind,
    pub type_name: &'a str,
    /// Whether the parameter has a default.
    pub is_optional: bool,
    /// The name under which it is passed, unless it goes by its position.
    pub keyword: Option<&'a str>,
}

/// A statement, and a comment after it.
pub struct TestLine {
    pub code: String,
    pub remark: Option<String>,
    /// Whether an empty line sets it apart from those before.
    pub starts_paragraph: bool,
}

/// A test whose lines are written.
pub struct TestText {
    pub title: String,
    /// For its function.
    pub identifier: String,
    /// The names of the handles that its lines have variables for.
    pub handles: Vec<String>,
    pub lines: Vec<TestLine>,
}

/// A comparison with a list of texts, for which every template has a helper.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextsCheck {
    Outputs,
    /// Outputs with arguments.
    Patterns,
    /// The active states. One in square brackets holds others, and need not be shown.
    State,
}

impl TextsCheck {
    /// The helper's name, in snake case.
    pub fn helper(self) -> &'static str {
        match self {
            Self::Outputs => "assert_outputs",
            Self::Patterns => "assert_like",
            Self::State => "assert_state",
        }
    }
}

/// Writes the statements of one framework's tests of one class.
///
/// `got` is always an expression that calls or reads `member`.
pub trait Printer {
    /// That of its language.
    fn spelling(&self) -> &'static Spelling;
    /// A [`crate::Template`] of the file, with the field `tests`. Its unused sections are left out.
    /// `+parts` and `+handles` are wanted if patterns have those, and `+clock` if one is needed.
    fn template(&self) -> &'static str;

    /// An expression that makes an object; without a member, as a reset does.
    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String>;
    /// Whether [`Self::construct`] heeds the keywords of its arguments.
    fn takes_keywords(&self) -> bool {
        false
    }
    /// If not: the names of a constructor's parameters in order, as far as they are known.
    fn parameter_names(&self, _: &Member) -> Vec<String> {
        Vec::new()
    }
    /// Makes it the object under test.
    fn assign(&self, object: &str, is_first: bool) -> String;
    /// An expression that calls or reads a member of the object under test, or of `owner`.
    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String>;

    /// An expression that lets time pass, if the class [needs a clock](super::ClassUnderTest::needs_clock).
    /// The member stands for it.
    fn advance(&self, ms: u64) -> (String, Member) {
        (format!("clock.advance({ms})"), Member::default())
    }
    /// Whether the tests see outputs that come by a callback, and not only those that are returned.
    fn hears_outputs(&self) -> bool {
        false
    }

    /// The type of what a member gives when it succeeds.
    fn result_type<'m>(&self, member: &'m Member) -> &'m str {
        &member.returns
    }
    /// An expression of that type.
    fn result(&self, got: &str, _: &Member) -> String {
        got.to_owned()
    }
    /// Whether that type is a text that the template's helpers could take for a number or a boolean.
    fn gives_text(&self, _: &Member) -> bool {
        false
    }

    /// Takes a step, and expects only that it succeeds.
    fn statement(&self, got: &str, _: &Member) -> String {
        format!("{got};")
    }
    /// Calls a helper of the template with `got` and some texts.
    fn assert_texts(
        &self,
        check: TextsCheck,
        got: &str,
        member: &Member,
        texts: &[String],
    ) -> String;
    /// Compares a result or an observer.
    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String>;
    /// The call ends in the exception that the model names so.
    fn assert_throws(&self, got: &str, member: &Member, exception: &str) -> Result<String>;
    /// A state's check method neither throws nor returns false.
    fn assert_check(&self, got: &str, member: &Member) -> String;

    /// One whole test, with the empty lines before it.
    fn test(&self, test: &TestText) -> String;
    /// The template's other fields. `text` is that of all the `tests`.
    fn fields(&self, tests: &[TestText], text: &str) -> Result<Vec<(&'static str, String)>>;
}

impl<'a> Argument<'a> {
    /// Pairs each value with its parameter: by its keyword if it has one, or else in order.
    pub fn typed(
        member: Option<&'a Member>,
        values: &[(&'a Value, &'a Shape)],
        keywords: &'a [Option<String>],
    ) -> Vec<Self> {
        let mut in_order = member.into_iter().flat_map(|member| &member.parameters);
        let typed = |(index, &(value, shape))| {
            let keyword = keywords.get::<usize>(index).and_then(Option::as_deref);
            let parameter = match keyword {
                Some(name) => {
                    member.and_then(|it| it.keyword_only.iter().find(|it| it.name == name))
                }
                None => in_order.next(),
            };
            let kind = parameter.map_or(Kind::Any, |parameter| parameter.kind);
            Self {
                value,
                shape,
                kind,
                type_name: parameter.map_or("", |it| &it.type_name),
                is_optional: parameter.is_some_and(|it| it.is_optional),
                keyword,
            }
        };
        values.iter().enumerate().map(typed).collect()
    }

    /// With what the model says of each part.
    pub fn datum(&self) -> Datum {
        Datum::of(self.value, self.shape, &mut std::iter::empty())
    }

    /// Whether it is more than a scalar or a collection of scalars.
    pub fn has_parts(&self) -> bool {
        !self.shape.is_flat() || self.shape.element == Kind::Record
    }

    /// The number of an enumeration's member or a boolean, where the parameter takes one.
    pub fn ordinal(&self) -> Option<usize> {
        match (self.value, self.kind) {
            (Value::Bool(value), Kind::Int) => Some((*value).into()),
            (Value::Text(name), Kind::Int) => {
                self.shape.enumeration.as_ref()?.1.iter().position(|member| member == name)
            }
            _ => None,
        }
    }
}
