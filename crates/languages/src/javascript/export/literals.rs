//! The model's values in JavaScript, with the classes and enums that the module exports.

use sneakpath_connect::Shape;
use sneakpath_emit::export::{ClassUnderTest, Datum};
use sneakpath_emit::{EmitError, Result, commas, is_dotted_name, mentions};
use sneakpath_model::Value;

use crate::javascript::spelling::SPELLING;

pub(super) struct Literals<'a> {
    pub subject: &'a ClassUnderTest,
}

impl Literals<'_> {
    /// For a parameter of this type, which is empty if it is not declared.
    pub fn argument(&self, datum: &Datum, type_name: &str) -> Result<String> {
        let (head, parts) = outline(type_name);
        let part = |datum, at: usize| self.argument(datum, parts.get(at).copied().unwrap_or(""));
        Ok(match datum {
            Datum::Plain(Value::Null)
                if mentions(type_name, "undefined") && !mentions(type_name, "null") =>
            {
                "undefined".to_owned()
            }
            Datum::Plain(Value::Int(int)) if head == "bigint" => format!("{int}n"),
            Datum::Plain(value) => SPELLING.literal(value),
            Datum::Near(real, _) => format!("{real:?}"),
            Datum::Member { enumeration, name } => {
                let declared = if self.declares("enum", head) { head } else { enumeration };
                match self.members(declared)?.filter(|_| head != "string") {
                    Some(all) => format!("member({}, {all}).value", SPELLING.string_literal(name)),
                    None => SPELLING.string_literal(name),
                }
            }
            Datum::Handle(name) => format!("{}.value", SPELLING.method_name(name)),
            Datum::List(items) | Datum::Set(items) => {
                let all = format!("[{}]", listed(items.iter().map(|item| part(item, 0)))?);
                let is_set = matches!(datum, Datum::Set(_)) && !head.ends_with("Array");
                if self.subject.is_own(head) {
                    format!("new {}({all})", self.subject.binding.class)
                } else if is_set || matches!(head, "Set" | "ReadonlySet") {
                    format!("new Set({all})")
                } else {
                    all
                }
            }
            Datum::Map(entries) => {
                let pairs = entries.iter();
                let pairs =
                    pairs.map(|(key, it)| Ok(format!("[{}, {}]", part(key, 0)?, part(it, 1)?)));
                let is_object = matches!(head, "Record" | "Partial" | "Object" | "object");
                let maker = if is_object { "Object.fromEntries" } else { "new Map" };
                format!("{maker}([{}])", listed(pairs)?)
            }
            Datum::Record { fields, .. } if head == "Array" => {
                format!("[{}]", listed(fields.iter().map(|(_, it)| self.argument(it, "")))?)
            }
            Datum::Record { name, fields } => {
                let object = self.object(fields, |field| self.argument(field, ""))?;
                let class = if matches!(head, "" | "any" | "unknown") { name } else { head };
                match self.declares("class", class) {
                    true => format!("instance({}, {object})", self.exported(class)?),
                    false => object,
                }
            }
        })
    }

    /// For the helper `assertValue`.
    pub fn expected(&self, datum: &Datum) -> Result<String> {
        let all = |items: &[Datum]| listed(items.iter().map(|item| self.expected(item)));
        Ok(match datum {
            Datum::Plain(value) => SPELLING.literal(value),
            Datum::Near(real, tolerance) => format!("near({real:?}, {tolerance:?})"),
            Datum::Member { enumeration, name } => {
                let all = [SPELLING.string_literal(name)].into_iter();
                format!("member({})", commas(all.chain(self.members(enumeration)?)))
            }
            Datum::Handle(name) => SPELLING.method_name(name),
            Datum::List(items) => format!("[{}]", all(items)?),
            Datum::Set(items) => format!("new Set([{}])", all(items)?),
            Datum::Map(entries) => {
                let pair = |(key, it): &(Datum, Datum)| {
                    Ok(format!("[{}, {}]", self.expected(key)?, self.expected(it)?))
                };
                format!("new Map([{}])", listed(entries.iter().map(pair))?)
            }
            Datum::Record { fields, .. } => {
                format!("record({})", self.object(fields, |field| self.expected(field))?)
            }
        })
    }

    /// Whether it is an enumeration, or a collection of one, whose members may be numbers.
    pub fn has_numbered_members(&self, shape: &Shape) -> bool {
        shape.enumeration.as_ref().is_some_and(|(name, _)| self.is_numbered(name))
    }

    /// A field is spelt in camel case, if only that is in the source.
    fn object(
        &self,
        fields: &[(String, Datum)],
        literal: impl Fn(&Datum) -> Result<String>,
    ) -> Result<String> {
        let source = &self.subject.source;
        let properties = fields.iter().map(|(name, field)| {
            let camel = SPELLING.method_name(name);
            let is_camel = mentions(source, &camel) && !mentions(source, name);
            Ok(format!("{}: {}", property(if is_camel { &camel } else { name }), literal(field)?))
        });
        Ok(format!("{{ {} }}", listed(properties)?))
    }

    /// The enum or the object of this name. Without it, members go as texts.
    fn members(&self, name: &str) -> Result<Option<String>> {
        if self.is_numbered(name) {
            return self.exported(name).map(Some);
        }
        let is_declared = self.declares("enum", name) || self.declares("const", name);
        Ok(self.exported(name).ok().filter(|_| is_declared))
    }

    fn is_numbered(&self, name: &str) -> bool {
        let declared = self.subject.source.split_once(&format!("enum {name} {{"));
        declared
            .is_some_and(|(_, rest)| !rest.split('}').next().unwrap_or("").contains(['"', '\'']))
    }

    fn declares(&self, keyword: &str, name: &str) -> bool {
        is_dotted_name(name) && mentions(&self.subject.source, &format!("{keyword} {name}"))
    }

    fn exported(&self, name: &str) -> Result<String> {
        let source = &self.subject.source;
        let exports = source.match_indices("export").map(|(at, _)| {
            let rest = source[at..].trim_start_matches(char::is_alphabetic).trim_start();
            let is_list = rest.trim_start_matches(['=', ' ']).starts_with('{');
            rest.split(if is_list { &['}'][..] } else { &['{', '=', '\n'] }).next().unwrap_or("")
        });
        match exports.into_iter().any(|names| mentions(names, name)) {
            true if source.contains("module.exports") => Ok(format!("loaded.default.{name}")),
            true => Ok(format!("loaded.{name}")),
            false => Err(EmitError::Inexpressible(format!(
                "the tests need `{name}`, which the module keeps to itself: export it"
            ))),
        }
    }
}

/// As a key in an object's literal.
pub(in crate::javascript) fn property(name: &str) -> String {
    match name {
        "__proto__" => format!("[{}]", SPELLING.string_literal(name)),
        _ if is_dotted_name(name) && !name.contains('.') => name.to_owned(),
        _ => SPELLING.string_literal(name),
    }
}

fn listed(texts: impl Iterator<Item = Result<String>>) -> Result<String> {
    Ok(commas(texts.collect::<Result<Vec<_>>>()?))
}

/// `Map` with `string` and `Colour`, of `Map<string, Colour> | null`.
fn outline(type_name: &str) -> (&str, Vec<&str>) {
    let mut options = split(type_name, '|').into_iter();
    let own = options.find(|it| !matches!(*it, "" | "null" | "undefined")).unwrap_or("");
    if let Some(item) = own.strip_suffix("[]") {
        return ("Array", vec![item.trim_start_matches("readonly ").trim_matches(['(', ')'])]);
    }
    match own.split_once('<') {
        _ if own.starts_with('[') => ("Array", Vec::new()),
        _ if own.starts_with('{') => ("Object", Vec::new()),
        Some((head, rest)) => (head, split(rest.strip_suffix('>').unwrap_or(rest), ',')),
        None => (own, Vec::new()),
    }
}

/// Where no bracket is open.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|letter| {
        depth += i32::from("<([{".contains(letter)) - i32::from(">)]}".contains(letter));
        letter == separator && depth == 0
    });
    parts.map(str::trim).collect()
}
