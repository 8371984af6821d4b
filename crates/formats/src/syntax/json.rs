//! JSON as a tree that knows its places. Comments and trailing commas are allowed.

use jsonc_parser::ast::{ObjectPropName, Value};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};
use sneakpath_model::draft::Name;
use sneakpath_model::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub(crate) struct Json {
    pub kind: JsonKind,
    /// That of a text leaves out its quotes.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum JsonKind {
    Null,
    Bool(bool),
    /// As written.
    Number(String),
    Text(String),
    Array(Vec<Json>),
    /// In the order written.
    Object(Vec<(Name, Json)>),
}

/// The parser refuses more than 512 levels, so the tree is safe to recurse over.
pub(crate) fn parse(file: u32, text: &str) -> Result<Json, Diagnostic> {
    let refusal = |range: Range, reason: String| {
        Diagnostic::error(span(file, range), format!("this is not valid JSON: {reason}"))
    };
    let parsed =
        jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default())
            .map_err(|error| refusal(error.range(), error.kind().to_string()))?;
    let nothing = || refusal(Range::new(0, text.len()), "it holds no value".into());
    Ok(convert(file, parsed.value.ok_or_else(nothing)?))
}

/// The keys under which the outermost object holds objects or lists, as far as it is well formed.
pub(crate) fn sections(text: &str) -> Vec<String> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut keys, mut last, mut depth) = (Vec::new(), None, 0_usize);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            Token::OpenBrace if depth == 0 => depth = 1,
            _ if depth == 0 => break,
            Token::OpenBrace | Token::OpenBracket => {
                keys.extend(last.take());
                depth += 1;
            }
            Token::CloseBrace | Token::CloseBracket => depth -= 1,
            Token::String(key) if depth == 1 => last = Some(key.into_owned()),
            Token::Word(key) if depth == 1 => last = Some(key.to_owned()),
            _ => {}
        }
    }
    keys
}

fn span(file: u32, range: Range) -> Span {
    Span::new(file, range.start..range.end)
}

fn unquoted(span: Span) -> Span {
    Span { start: span.start + 1, end: span.end - 1, ..span }
}

fn convert(file: u32, value: Value) -> Json {
    let mut place = span(file, value.range());
    let kind = match value {
        Value::NullKeyword(_) => JsonKind::Null,
        Value::BooleanLit(literal) => JsonKind::Bool(literal.value),
        Value::NumberLit(literal) => JsonKind::Number(literal.value.to_owned()),
        Value::StringLit(literal) => {
            place = unquoted(place);
            JsonKind::Text(literal.value.into_owned())
        }
        Value::Array(array) => {
            JsonKind::Array(array.elements.into_iter().map(|item| convert(file, item)).collect())
        }
        Value::Object(object) => {
            let members = object.properties.into_iter().map(|member| {
                let key = match member.name {
                    ObjectPropName::String(key) => {
                        Name::new(key.value, unquoted(span(file, key.range)))
                    }
                    ObjectPropName::Word(key) => Name::new(key.value, span(file, key.range)),
                };
                (key, convert(file, member.value))
            });
            JsonKind::Object(members.collect())
        }
    };
    Json { kind, span: place }
}

impl Json {
    /// An object's member, unless it is `null`. Of two with one key, the last counts.
    pub fn get(&self, key: &str) -> Option<&Json> {
        let JsonKind::Object(members) = &self.kind else { return None };
        let (_, value) = members.iter().rfind(|(name, _)| name.text == key)?;
        (!matches!(value.kind, JsonKind::Null)).then_some(value)
    }

    /// An array's elements, or else this value alone.
    pub fn items(&self) -> &[Json] {
        match &self.kind {
            JsonKind::Array(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The error for a value that is not `wanted`, such as "an object".
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match &self.kind {
            JsonKind::Null => "`null`".to_owned(),
            JsonKind::Bool(value) => format!("`{value}`"),
            JsonKind::Number(_) => "a number".to_owned(),
            JsonKind::Text(_) => "a text".to_owned(),
            JsonKind::Array(_) => "a list".to_owned(),
            JsonKind::Object(_) => "an object".to_owned(),
        };
        Diagnostic::error(self.span, format!("expected {wanted}, found {found}"))
    }
}
