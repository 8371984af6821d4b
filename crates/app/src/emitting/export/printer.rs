//! What a language has to say about steps and expectations.

use sneakpath_connect::{Kind, Member, Shape};
use sneakpath_model::Value;

use super::script::Expected;
use crate::emitting::spelling::{Language, string_literal};
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub value: &'a Value,
    pub shape: &'a Shape,
    /// What the parameter takes; `Any` and an empty name if it does not say.
    pub kind: Kind,
    pub type_name: &'a str,
    /// The name under which it is passed, unless it goes by its position.
    pub keyword: Option<&'a str>,
}

/// A statement, and a comment after it.
pub struct Line {
    pub code: String,
    pub remark: Option<String>,
    /// Whether an empty line sets it apart from those before.
    pub starts_paragraph: bool,
}

pub struct TestText {
    pub title: String,
    pub identifier: String,
    pub lines: Vec<Line>,
}

/// `got` is always an expression that calls or reads `member`.
pub trait Printer {
    const LANGUAGE: Language;
    /// See [`super::template`].
    const TEMPLATE: &'static str;

    /// An expression that makes an object; without a member, as a reset does.
    fn construct(&self, member: Option<&Member>, arguments: &[Argument<'_>]) -> Result<String>;
    /// Makes it the object under test.
    fn assign(&self, object: &str, is_first: bool) -> String;
    /// An expression that calls or reads a member of the object under test, or of `owner`.
    fn call(
        &self,
        owner: Option<&str>,
        member: &Member,
        arguments: &[Argument<'_>],
    ) -> Result<String>;

    /// The type of what a member gives when it succeeds.
    fn result_type(member: &Member) -> &str {
        &member.returns
    }
    /// An expression of that type.
    fn result(got: &str, _: &Member) -> String {
        got.to_owned()
    }

    fn statement(&self, got: &str, member: &Member) -> String;
    /// Calls a helper of the template, named in snake case, with `got` and some texts.
    fn assert_texts(&self, helper: &str, got: &str, member: &Member, texts: &[String]) -> String;
    fn assert_value(&self, got: &str, member: &Member, expected: &Expected) -> Result<String>;
    fn assert_throws(&self, got: &str, member: &Member, exception: &str) -> Result<String>;
    /// A state's check method neither throws nor returns false.
    fn assert_check(&self, got: &str, member: &Member) -> String;

    /// The text for each `@@name@@` of the template.
    fn fields(&self, tests: &[TestText]) -> Result<Vec<(&'static str, String)>>;
}

impl<'a> Argument<'a> {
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
                keyword,
            }
        };
        values.iter().enumerate().map(typed).collect()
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

/// As Python, JavaScript and Rust write it. The others write their scalars alike.
pub fn literal(language: Language, value: &Value) -> String {
    match value {
        Value::Bool(true) if language == Language::Python => "True".to_owned(),
        Value::Bool(false) if language == Language::Python => "False".to_owned(),
        Value::Text(text) => string_literal(language, text),
        Value::List(items) => format!("[{}]", commas(items.iter().map(|it| literal(language, it)))),
        other => other.to_string(),
    }
}

pub fn commas(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

/// `, "a", "b"`
pub fn further_texts(language: Language, texts: &[String]) -> String {
    texts.iter().map(|text| format!(", {}", string_literal(language, text))).collect()
}

/// The items of a collection, or a scalar alone.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::List(items) => items,
        scalar => std::slice::from_ref(scalar),
    }
}

/// A member's name that can follow a dot.
pub fn is_path(name: &str) -> bool {
    name.split('.').all(|part| {
        part.starts_with(|first| unicode_ident::is_xid_start(first) || first == '_')
            && part.chars().all(unicode_ident::is_xid_continue)
    })
}
