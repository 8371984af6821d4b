//! Calls, with the model's values as literals of the parameters' types.

use sneakpath_connect::{Kind, Member, Role, Shape};
use sneakpath_emit::export::{Argument, Datum, Printer};
use sneakpath_emit::{Case, EmitError, Result, commas};
use sneakpath_model::Value;

use super::GoTestPrinter;
use super::handle::Handle;
use crate::go::SPELLING;

pub(super) const CONTEXT: &str = "context.Background()";

impl GoTestPrinter<'_> {
    fn argument(
        &self,
        handle: &Handle,
        value: &Value,
        shape: &Shape,
        type_name: &str,
    ) -> Result<String> {
        let members = shape.enumeration.as_ref();
        Ok(match value {
            Value::List(items) => self.collection(handle, items, shape, type_name)?,
            Value::Int(ms) if type_name == "time.Duration" => format!("{ms}*time.Millisecond"),
            Value::Bool(value) if is_integer(type_name) => u8::from(*value).to_string(),
            Value::Text(text) => match (handle.constant(type_name, text), members) {
                (Some(it), _) if self.packages.can_name(type_name, &it.name) => {
                    self.packages.name(&it.name)
                }
                (Some(it), _) => it.literal.clone(),
                (None, Some((name, _))) if type_name.is_empty() => {
                    [name, text].map(|it| SPELLING.identifier(it, Case::Pascal)).concat()
                }
                (None, Some((_, all))) if is_integer(type_name) => {
                    all.iter().position(|it| it == text).unwrap_or_default().to_string()
                }
                _ if type_name == "[]uint8" => format!("[]byte({})", SPELLING.literal(value)),
                _ if is_integer(type_name) => format!("[]rune({})[0]", SPELLING.literal(value)),
                _ => SPELLING.literal(value),
            },
            _ => SPELLING.literal(value),
        })
    }

    fn collection(
        &self,
        handle: &Handle,
        items: &[Value],
        shape: &Shape,
        type_name: &str,
    ) -> Result<String> {
        let all = |of: &str| -> Result<Vec<_>> {
            items.iter().map(|item| self.argument(handle, item, shape, of)).collect()
        };
        let written = self.packages.type_name(type_name);
        let is_own =
            written.trim_start_matches('*') == self.packages.name(&self.subject.binding.class);
        if let Some(collector) = self.subject.collector().filter(|_| is_own) {
            let whole = Value::List(items.to_vec());
            let arguments = Argument::typed(Some(collector), &[(&whole, shape)], &[]);
            return Ok(self.result(&self.construct(Some(collector), &arguments)?, collector));
        }
        match type_name.split_once(']') {
            Some((start, of)) if start.starts_with('[') => {
                Ok(format!("{written}{{{}}}", commas(all(of)?)))
            }
            Some((start, of)) if start.starts_with("map[") => {
                let mark = if of == "bool" { "true" } else { "{}" };
                let entries =
                    all(&start["map[".len()..])?.into_iter().map(|key| format!("{key}: {mark}"));
                Ok(format!("{written}{{{}}}", commas(entries)))
            }
            None if type_name.is_empty() => {
                Ok(format!("[]{}{{{}}}", usual_item(shape), commas(all("")?)))
            }
            _ => Ok(format!("{written}{{{}}}", commas(all("interface {}")?))),
        }
    }

    /// `object` goes before the arguments.
    pub(super) fn invoke(
        &self,
        callee: &str,
        object: Option<&str>,
        member: Option<&Member>,
        arguments: &[Argument<'_>],
    ) -> Result<String> {
        let handle = member.map(Handle::of).unwrap_or_default();
        let is_reflected = arguments.iter().any(|it| {
            let is_untyped = member.is_some_and(|it| it.role == Role::Expression);
            it.has_parts()
                || is_untyped && (it.shape.item.is_some() || it.shape.element == Kind::Enum)
        });
        // The helper that converts arguments would lose the type of a new object.
        let keeps_type = member.is_none_or(Member::constructs);
        let mut texts = Vec::new();
        for argument @ &Argument { value, shape, type_name, .. } in arguments {
            let is_further = type_name.is_empty() && !handle.further.is_empty();
            let of = if is_further { &handle.further } else { type_name };
            texts.push(match value {
                _ if is_reflected && !keeps_type => described(&argument.datum()),
                _ if argument.has_parts() => {
                    let (of, value) = (self.packages.type_name(of), described(&argument.datum()));
                    format!("*check.fill(new({of}), {value}).(*{of})")
                }
                Value::List(_) if is_further => {
                    self.argument(&handle, value, shape, &format!("[]{of}"))? + "..."
                }
                _ => self.argument(&handle, value, shape, of)?,
            });
        }
        for (place, parameter) in member.into_iter().flat_map(parameters).enumerate() {
            let supplied = handle.supplied.iter().find(|it| parameter.ends_with(*it));
            let text = match supplied.map(String::as_str) {
                None => continue,
                Some("context.Context") => CONTEXT,
                Some("func() time.Time") => "time.Now",
                Some("func(time.Duration)") => "time.Sleep",
                Some(other) => {
                    return Err(EmitError::Inexpressible(format!(
                        "`{callee}` takes a `{other}`, which only the driver supplies: make the \
                         object with `construct`, or name a function in place of the type"
                    )));
                }
            };
            texts.insert(place.min(texts.len()), text.to_owned());
        }
        let all = commas(object.map(str::to_owned).into_iter().chain(texts));
        Ok(match is_reflected && !keeps_type {
            true => format!("check.call({callee}, {all})"),
            false => format!("{callee}({all})"),
        })
    }
}

/// Each as the member's signature shows it: its name, if that is known, and its type.
pub(super) fn parameters(member: &Member) -> impl Iterator<Item = &str> {
    let list = member.signature.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
    let mut depth = 0;
    let each = list.unwrap_or("").split(move |letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == ',' && depth == 0
    });
    each.map(str::trim)
}

/// The variable of a handle.
pub(super) fn variable(handle: &str) -> String {
    SPELLING.identifier(handle, Case::Camel)
}

/// For the helpers that compare and convert values.
pub(super) fn described(datum: &Datum) -> String {
    let all = || commas(datum.parts().into_iter().map(described));
    match datum {
        Datum::Plain(value) => SPELLING.literal(value),
        Datum::Near(real, tolerance) => format!("check.near({real:?}, {tolerance:?})"),
        Datum::Member { name, .. } => format!("check.member({})", SPELLING.string_literal(name)),
        Datum::Handle(name) => variable(name),
        Datum::List(_) => format!("check.list({})", all()),
        Datum::Set(_) => format!("check.set({})", all()),
        Datum::Map(_) => format!("check.entries({})", all()),
        Datum::Record { fields, .. } => {
            let field = |(name, it): &(String, Datum)| {
                format!("{}, {}", SPELLING.string_literal(name), described(it))
            };
            format!("check.record({})", commas(fields.iter().map(field)))
        }
    }
}

fn is_integer(type_name: &str) -> bool {
    let size = type_name.trim_start_matches('u').strip_prefix("int");
    size.is_some_and(|size| size.chars().all(|it| it.is_ascii_digit()))
}

/// The type that a stub has for the items of a collection.
fn usual_item(shape: &Shape) -> String {
    match (shape.element, &shape.enumeration) {
        (_, Some((name, _))) => SPELLING.identifier(name, Case::Pascal),
        (Kind::Bool, _) => "bool".to_owned(),
        (Kind::Real, _) => "float64".to_owned(),
        (Kind::Text, _) => "string".to_owned(),
        _ => "int".to_owned(),
    }
}
