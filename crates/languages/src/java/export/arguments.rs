//! The model's values as literals of the parameters' types.

use sneakpath_connect::{Kind, Member, Role, Shape};
use sneakpath_emit::export::{Argument, Datum, Printer, simple_name};
use sneakpath_emit::{Case, Result, commas};
use sneakpath_model::Value;

use super::JunitPrinter;
use crate::java::spelling::SPELLING;

/// For the helpers that compare and convert values.
pub(super) fn described(datum: &Datum) -> String {
    let all = || commas(datum.parts().into_iter().map(described));
    match datum {
        Datum::Plain(Value::Int(int)) if i32::try_from(*int).is_err() => format!("{int}L"),
        Datum::Plain(value) => SPELLING.literal(value),
        Datum::Near(real, tolerance) => format!("near({real:?}, {tolerance:?})"),
        Datum::Member { name, .. } => format!("member({})", SPELLING.string_literal(name)),
        Datum::Handle(name) => SPELLING.method_name(name),
        // Alone, it would be taken for the array of all items.
        Datum::List(_) | Datum::Set(_) if all() == "null" => {
            format!(
                "{}((Object) null)",
                if matches!(datum, Datum::Set(_)) { "set" } else { "list" }
            )
        }
        Datum::List(_) => format!("list({})", all()),
        Datum::Set(_) => format!("set({})", all()),
        Datum::Map(_) => format!("entries({})", all()),
        Datum::Record { fields, .. } => {
            let field = |(name, it): &(String, Datum)| {
                format!("{}, {}", SPELLING.string_literal(name), described(it))
            };
            format!("fields({})", commas(fields.iter().map(field)))
        }
    }
}

impl JunitPrinter<'_> {
    /// The helpers make a value that has parts, by reflection.
    fn converted(&self, argument: &Argument<'_>) -> String {
        let type_name = match argument.type_name {
            "" => self.usual_type(argument.shape),
            declared => self.short(declared).replace("...", "[]"),
        };
        let value = described(&argument.datum());
        if type_name.contains('<') {
            return format!("new Typed<{type_name}>() {{}}.of({value})");
        }
        format!("as({type_name}.class, {value})")
    }

    /// The one that a stub has, or `Object` if the class is known and does not say.
    fn usual_type(&self, shape: &Shape) -> String {
        let part = |part: Option<&Shape>| part.map(|it| self.usual_type(it)).unwrap_or_default();
        let (key, item) = (part(shape.key.as_deref()), part(shape.item.as_deref()));
        let name = shape.enumeration.as_ref().map_or(&shape.name, |(name, _)| name);
        let held = match shape.kind {
            _ if !self.subject.is_guessed() => return "Object".to_owned(),
            Kind::Bool => "Boolean".to_owned(),
            Kind::Int | Kind::Handle => "Long".to_owned(),
            Kind::Real => "Double".to_owned(),
            Kind::Text => "String".to_owned(),
            Kind::Enum | Kind::Record if !name.is_empty() => {
                format!(
                    "{}.{}",
                    self.subject.binding.class,
                    SPELLING.identifier(name, Case::Pascal)
                )
            }
            Kind::Collection if shape.is_set => format!("java.util.Set<{item}>"),
            Kind::Collection => format!("java.util.List<{item}>"),
            Kind::Map => format!("java.util.Map<{key}, {item}>"),
            _ => "Object".to_owned(),
        };
        if shape.is_optional { format!("java.util.Optional<{held}>") } else { held }
    }

    fn argument(&self, argument: &Argument<'_>) -> Result<String> {
        let Argument { value, shape, type_name, .. } = *argument;
        if argument.has_parts() {
            return Ok(self.converted(argument));
        }
        if let Some(ordinal) = argument.ordinal() {
            return Ok(self.scalar(&Value::Int(ordinal as i64), argument, type_name));
        }
        let Value::List(values) = value else { return Ok(self.scalar(value, argument, type_name)) };
        if self.subject.is_own(type_name) {
            let collector = self.subject.collector();
            let type_name = collector.map_or("", |member| &member.parameters[0].type_name);
            let constructor = Member { role: Role::Constructor, ..Member::default() };
            let collector = collector.unwrap_or(&constructor);
            return self.construct(Some(collector), &[Argument { type_name, ..*argument }]);
        }
        let all = |element| commas(values.iter().map(|it| self.scalar(it, argument, element)));
        if let Some(element) = type_name.strip_suffix("[]").or(type_name.strip_suffix("...")) {
            return Ok(format!("new {}[] {{{}}}", self.short(element), all(element)));
        }
        let element = type_name.split_once('<').map_or("", |(_, rest)| rest.trim_end_matches('>'));
        let all = all(element.rsplit(' ').next().unwrap_or(element));
        // A copy, since the method may change it, and `Set.of` has no fixed order.
        let class = match simple_name(type_name) {
            "" | "Object" | "Iterable" | "Collection" if shape.is_set => "LinkedHashSet",
            "" | "Object" | "Iterable" | "Collection" | "List" | "ArrayList" => "ArrayList",
            "Set" | "HashSet" => "LinkedHashSet",
            "SortedSet" | "NavigableSet" => "TreeSet",
            "Queue" | "Deque" => "ArrayDeque",
            _ => type_name.split('<').next().unwrap_or(type_name),
        };
        Ok(format!("new {class}<>(List.of({all}))"))
    }

    fn scalar(&self, value: &Value, argument: &Argument<'_>, type_name: &str) -> String {
        match (value, simple_name(type_name)) {
            (Value::Int(int), "long" | "Long") => format!("{int}L"),
            (Value::Int(int), "short" | "Short") => format!("(short) {int}"),
            (Value::Int(int), "byte" | "Byte") => format!("(byte) {int}"),
            (Value::Int(_) | Value::Real(_), "float" | "Float") => format!("{value}f"),
            (Value::Int(int), "double" | "Double") => format!("{int}.0"),
            (Value::Int(_) | Value::Real(_), "BigInteger" | "BigDecimal") => {
                format!("new java.math.{}(\"{value}\")", simple_name(type_name))
            }
            (Value::Int(int), "Duration") => format!("java.time.Duration.ofMillis({int}L)"),
            (Value::Int(int), _) if i32::try_from(*int).is_err() => format!("{int}L"),
            (Value::Text(text), "char" | "Character") => {
                format!("{}.charAt(0)", SPELLING.string_literal(text))
            }
            (Value::Text(text), "") if self.subject.file.is_none() => {
                let member = SPELLING.identifier(text, Case::Upper);
                argument.shape.enumeration.as_ref().map_or_else(
                    || SPELLING.literal(value),
                    |(name, _)| {
                        let name = SPELLING.identifier(name, Case::Pascal);
                        format!("{}.{name}.{member}", self.subject.binding.class)
                    },
                )
            }
            (Value::Text(text), name)
                if !matches!(name, "" | "String" | "CharSequence" | "Object") && name.len() > 1 =>
            {
                let (class, member) =
                    (self.short(type_name), SPELLING.identifier(text, Case::Upper));
                let source = &self.subject.source;
                if source
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|it| it == member)
                {
                    format!("{class}.{member}")
                } else {
                    format!("constant({class}.class, {})", SPELLING.literal(value))
                }
            }
            _ => SPELLING.literal(value),
        }
    }

    pub(super) fn arguments(&self, arguments: &[Argument<'_>]) -> Result<Vec<String>> {
        arguments.iter().map(|it| self.argument(it)).collect()
    }
}
