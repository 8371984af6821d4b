//! Values as Java 8 writes them. Arguments must be just what `Inputs.java` makes of the same data.

use sneakpath_connect::calls::{Callback, Datum};
use sneakpath_emit::{EmitError, Result, commas};

use super::handle::{Method, Type};
use super::scope::Scope;
use crate::java::spelling::SPELLING;

pub(super) struct Literals<'a> {
    pub scope: &'a mut Scope,
    /// The class of the tests.
    pub class: &'a str,
    /// The code of earlier results. `None` for a value that is only compared, and so need not be mutable.
    pub earlier: Option<&'a [String]>,
    /// Whether `javac` could not infer type arguments.
    pub is_explicit: bool,
}

impl Literals<'_> {
    pub fn write(&mut self, declared: &Type, value: &Datum) -> Result<String> {
        match (value, self.earlier) {
            (Datum::Typed(_, inner), Some(_)) => self.write(declared, inner),
            (Datum::Typed(word, inner), None) => self.typed(word, declared, inner),
            (_, Some(_)) if declared.standard() == "Optional" => {
                self.optional("Optional", declared, value)
            }
            (Datum::Earlier(step), Some(earlier)) => Ok(earlier[*step].clone()),
            (Datum::Null, _) => Ok("null".to_owned()),
            (Datum::Bool(truth), _) => Ok(truth.to_string()),
            (Datum::Int(whole), _) => Ok(whole_number(*whole, declared)),
            (Datum::Real(value), _) => Ok(real(value.get(), declared)),
            (Datum::Text(it), _) if ["char", "Character"].contains(&declared.standard()) => {
                Ok(letter(it))
            }
            (Datum::Text(it), _) => Ok(text(it)),
            (Datum::Member(..), _) if declared.standard() == "Class" => {
                Ok(format!("{}.class", self.scope.write(&declared.part(0))?))
            }
            (Datum::Member(_, name), _) => Ok(format!("{}.{name}", self.scope.write(declared)?)),
            (Datum::Bytes(bytes), _) => {
                let each = bytes.iter().map(|it| it.cast_signed().to_string());
                Ok(format!("new byte[] {{{}}}", commas(each)))
            }
            (Datum::List(items) | Datum::Set(items), _) if declared.dimensions > 0 => {
                self.array(declared, items)
            }
            (Datum::List(items) | Datum::Set(items), _) => self.collection(
                container(declared, matches!(value, Datum::Set(_))),
                declared,
                items,
            ),
            (Datum::Map(entries), _) => self.map(declared, entries),
            (Datum::Object(object), _) if object.text.is_some() => {
                self.standard_value(declared, object.text.as_deref().unwrap_or_default())
            }
            _ => Err(EmitError::Inexpressible(format!(
                "Java has no literal for this `{}`",
                declared.name
            ))),
        }
    }

    fn typed(&mut self, word: &str, declared: &Type, inner: &Datum) -> Result<String> {
        match word {
            "items" | "stream" => self.write(&Type::of("java.util/List"), inner),
            _ if word.starts_with("Optional") => self.optional(word, declared, inner),
            _ => self.write(&Type::of(word), inner),
        }
    }

    fn optional(&mut self, class: &str, declared: &Type, inner: &Datum) -> Result<String> {
        let class = self.scope.class(&format!("java.util/{class}"))?;
        let witness = self.explicit(&[declared.part(0)])?;
        Ok(match inner {
            Datum::Null => format!("{class}.{witness}empty()"),
            _ => format!("{class}.{witness}of({})", self.write(&declared.part(0), inner)?),
        })
    }

    fn explicit(&mut self, types: &[Type]) -> Result<String> {
        self.scope.arguments(if self.is_explicit && self.earlier.is_some() { types } else { &[] })
    }

    /// As in `new ArrayList<>(inner)`.
    fn made(&mut self, class: &str, types: &[Type], inner: &str) -> Result<String> {
        let types = if self.is_explicit { self.scope.arguments(types)? } else { "<>".to_owned() };
        Ok(format!("new {}{types}({inner})", self.scope.class(class)?))
    }

    fn each(&mut self, declared: &Type, items: &[Datum]) -> Result<Vec<String>> {
        items.iter().map(|it| self.write(declared, it)).collect()
    }

    fn array(&mut self, declared: &Type, items: &[Datum]) -> Result<String> {
        let element = declared.part(0);
        let inner = format!("new {} ", self.scope.write(&element.raw())?);
        let items = self.each(&element, items)?.into_iter();
        let items = items.map(|it| it.strip_prefix(&inner).unwrap_or(&it).to_owned());
        Ok(format!("new {} {{{}}}", self.scope.write(&declared.raw())?, commas(items)))
    }

    fn collection(&mut self, class: &str, declared: &Type, items: &[Datum]) -> Result<String> {
        let (element, is_set) = (declared.part(0), class.ends_with("Set"));
        let is_compared = self.earlier.is_none();
        let (home, method) = match (items.len(), is_compared && is_set) {
            (0, _) if !is_compared => {
                return self.made(&format!("java.util/{class}"), &[element], "");
            }
            (0, true) => ("Collections", "emptySet"),
            (0, false) => ("Collections", "emptyList"),
            (1, true) => ("Collections", "singleton"),
            (1, false) => ("Collections", "singletonList"),
            _ => ("Arrays", "asList"),
        };
        let home = self.scope.class(&format!("java.util/{home}"))?;
        let list = format!("{home}.{method}({})", commas(self.each(&element, items)?));
        match (is_compared, is_set && items.len() > 1) {
            (true, false) => Ok(list),
            (true, true) => self.made("java.util/HashSet", &[Type::of("java.lang/Object")], &list),
            (false, _) => self.made(&format!("java.util/{class}"), &[element], &list),
        }
    }

    fn map(&mut self, declared: &Type, entries: &[(Datum, Datum)]) -> Result<String> {
        let types = [declared.part(0), declared.part(1)];
        let mut parts = Vec::new();
        for (key, value) in entries {
            parts.extend([self.write(&types[0], key)?, self.write(&types[1], value)?]);
        }
        if self.earlier.is_none() && entries.len() < 2 {
            let method = if entries.is_empty() { "emptyMap" } else { "singletonMap" };
            return Ok(format!(
                "{}.{method}({})",
                self.scope.class("java.util/Collections")?,
                commas(parts)
            ));
        }
        let witness = self.explicit(&types)?;
        let home = if witness.is_empty() { witness } else { format!("{}.{witness}", self.class) };
        let map = if entries.is_empty() {
            String::new()
        } else {
            format!("{home}mapOf({})", commas(parts))
        };
        let class = match declared.standard() {
            _ if self.earlier.is_none() => return Ok(map),
            "Map" | "Object" if !entries.is_empty() => return Ok(map),
            "SortedMap" | "NavigableMap" | "TreeMap" => "java.util/TreeMap",
            "ConcurrentMap" | "ConcurrentHashMap" => "java.util.concurrent/ConcurrentHashMap",
            _ => "java.util/LinkedHashMap",
        };
        self.made(class, &types, &map)
    }

    fn standard_value(&mut self, class: &Type, shown: &str) -> Result<String> {
        let (name, shown) = (self.scope.write(class)?, text(shown));
        Ok(match class.standard() {
            "BigDecimal" | "BigInteger" => format!("new {name}({shown})"),
            "UUID" => format!("{name}.fromString({shown})"),
            "URI" => format!("{name}.create({shown})"),
            _ => format!("{name}.parse({shown})"),
        })
    }

    pub fn lambda(&mut self, method: &Method, way: &Callback) -> Result<String> {
        let names = parameter_names(method.inputs.len());
        let body = match way {
            Callback::Throws => {
                format!("{{ throw new {}(); }}", self.scope.class("java.lang/RuntimeException")?)
            }
            _ if method.result.name == "void" => "{}".to_owned(),
            Callback::Echoes => "x".to_owned(),
            Callback::Gives(value) => self.write(&method.result, value)?,
        };
        Ok(if names.len() == 1 {
            format!("x -> {body}")
        } else {
            format!("({}) -> {body}", commas(names))
        })
    }
}

/// No variable of a test has one of these names.
pub(super) fn parameter_names(count: usize) -> Vec<String> {
    let further = (4..).map(|number| format!("x_{number}"));
    ["x", "y", "z"].map(String::from).into_iter().chain(further).take(count).collect()
}

/// The class that `Containers.java` chooses.
pub(super) fn container(declared: &Type, is_set: bool) -> &'static str {
    match declared.standard() {
        "Set" | "AbstractSet" | "HashSet" | "LinkedHashSet" => "LinkedHashSet",
        "SortedSet" | "NavigableSet" | "TreeSet" => "TreeSet",
        "Queue" | "Deque" | "LinkedList" => "LinkedList",
        "ArrayDeque" => "ArrayDeque",
        "List" | "AbstractList" | "ArrayList" => "ArrayList",
        _ if is_set => "LinkedHashSet",
        _ => "ArrayList",
    }
}

pub(super) fn is_float(declared: &Type) -> bool {
    ["float", "Float"].contains(&declared.standard())
}

fn whole_number(whole: i64, declared: &Type) -> String {
    match (declared.standard(), whole) {
        ("double" | "Double" | "float" | "Float", _) => real(whole as f64, declared),
        ("short" | "Short" | "byte" | "Byte", _) => {
            format!("({}) {whole}", declared.name.to_lowercase())
        }
        (_, i64::MAX) => "Long.MAX_VALUE".to_owned(),
        (_, i64::MIN) => "Long.MIN_VALUE".to_owned(),
        ("long" | "Long", _) => format!("{whole}L"),
        _ => match i32::try_from(whole) {
            Ok(i32::MAX) => "Integer.MAX_VALUE".to_owned(),
            Ok(i32::MIN) => "Integer.MIN_VALUE".to_owned(),
            Ok(_) => whole.to_string(),
            Err(_) => format!("{whole}L"),
        },
    }
}

pub(super) fn real(value: f64, declared: &Type) -> String {
    let (class, size) =
        if is_float(declared) { ("Float", f64::from(value as f32)) } else { ("Double", value) };
    match size {
        _ if size.is_nan() => format!("{class}.NaN"),
        f64::INFINITY => format!("{class}.POSITIVE_INFINITY"),
        f64::NEG_INFINITY => format!("{class}.NEGATIVE_INFINITY"),
        _ if is_float(declared) => format!("{:?}f", value as f32),
        _ => format!("{value:?}"),
    }
}

/// In ASCII, since a build may read its sources in any encoding.
pub(super) fn text(text: &str) -> String {
    let escaped =
        |letter: char| if letter.is_ascii() { letter.into() } else { (SPELLING.escape)(letter) };
    SPELLING.string_literal(text).chars().map(escaped).collect()
}

fn letter(letter: &str) -> String {
    let quoted = text(letter);
    match letter {
        "'" => r"'\''".to_owned(),
        "\"" => "'\"'".to_owned(),
        _ => format!("'{}'", &quoted[1..quoted.len() - 1]),
    }
}
