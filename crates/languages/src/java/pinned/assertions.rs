//! Assertions that mean the same, and choose the right overload, in JUnit 4 and in Jupiter.

use sneakpath_connect::calls::{Datum, Raised};
use sneakpath_emit::pinned::Lines;
use sneakpath_emit::{EmitError, Result};

use super::handle::Type;
use super::literals::{container, is_float, real, text};
use super::project::Framework;
use super::{JunitPrinter, WIDTH, indented};

pub(super) const ASSERTIONS: [&str; 9] = [
    "assertArrayEquals",
    "assertEquals",
    "assertFalse",
    "assertNotNull",
    "assertNull",
    "assertSame",
    "assertThrows",
    "assertTrue",
    "fail",
];
const BOXES: [&str; 7] = ["Boolean", "Byte", "Character", "Float", "Integer", "Long", "Short"];

/// A statement, with each argument on a line of its own if it is too long.
pub(super) fn assertion(name: &str, arguments: &[&str]) -> Lines {
    let line = format!("{name}({});", arguments.join(", "));
    if line.len() <= WIDTH || arguments.len() < 2 {
        return vec![line];
    }
    let list = arguments.join(",\n") + ");";
    let rest = list.lines().map(|it| format!("        {it}"));
    [format!("{name}(")].into_iter().chain(rest).collect()
}

impl JunitPrinter {
    /// `declared` is the static type of the code.
    pub(super) fn assert_value(
        &mut self,
        declared: &Type,
        code: &str,
        expected: &Datum,
    ) -> Result<Lines> {
        let word = if let Datum::Typed(word, _) = expected { word.as_str() } else { "" };
        let name = declared.standard();
        match expected {
            Datum::Void() => return Ok(vec![format!("{code};")]),
            Datum::Null => return Ok(assertion("assertNull", &[code])),
            Datum::Bool(truth) if ["boolean", "Boolean"].contains(&name) => {
                return Ok(assertion(if *truth { "assertTrue" } else { "assertFalse" }, &[code]));
            }
            Datum::Object(object) if object.text.is_none() => {
                return Ok(match self.owners.get(&object.class).map(Type::raw) {
                    Some(class) if class != declared.raw() && !declared.is_primitive() => {
                        let test = format!("{code} instanceof {}", self.scope.write(&class)?);
                        assertion("assertTrue", &[&test])
                    }
                    _ => assertion("assertNotNull", &[code]),
                });
            }
            _ => {}
        }
        let literal = self.literals(None, false).write(declared, expected)?;
        if ["double", "Double", "float", "Float"].contains(&name) {
            return Ok(assertion(
                "assertEquals",
                &[&literal, code, &tolerance(expected, declared)],
            ));
        }
        let array = match expected {
            Datum::Bytes(_) => Type::of("byte[]"),
            _ if word.ends_with("[]") => Type::of(word),
            _ => declared.clone(),
        };
        if array.dimensions > 0 {
            return self.assert_array(declared, &array, &literal, expected, code);
        }
        let is_sequence = word == "items"
            || matches!(expected, Datum::List(_)) && container(declared, false) == "ArrayDeque";
        let code = match word {
            "stream" => format!(
                "{}.asList({})",
                self.scope.class("java.util/Arrays")?,
                items_of_stream(name, code)?
            ),
            _ if is_sequence => {
                let is_collection =
                    declared.package.as_ref().is_some_and(|it| it.starts_with("java.util"));
                let cast = if is_collection {
                    String::new()
                } else {
                    format!("({}) ", self.scope.class("java.util/Collection<?>")?)
                };
                let types = if self.project.has_lambdas { "<>" } else { "<Object>" };
                format!("new {}{types}({cast}{code})", self.scope.class("java.util/ArrayList")?)
            }
            _ => code.to_owned(),
        };
        // With a primitive and a box, two overloads would fit.
        let literal =
            if BOXES.contains(&name) { format!("{name}.valueOf({literal})") } else { literal };
        Ok(assertion("assertEquals", &[&literal, &code]))
    }

    fn assert_array(
        &mut self,
        declared: &Type,
        array: &Type,
        literal: &str,
        expected: &Datum,
        code: &str,
    ) -> Result<Lines> {
        let cast = if declared.dimensions > 0 {
            String::new()
        } else {
            format!("({}) ", self.scope.write(array)?)
        };
        let (code, element) = (cast + code, array.part(0));
        Ok(match element.standard() {
            "double" | "float" => {
                assertion("assertArrayEquals", &[literal, &code, &tolerance(expected, &element)])
            }
            _ => assertion("assertArrayEquals", &[literal, &code]),
        })
    }

    pub(super) fn assert_throws(
        &mut self,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        let (class, emptiness) = raised.handle.split_once(' ').unwrap_or((&raised.handle, ""));
        let class = self.scope.class(class)?;
        let check = |got: &str| match emptiness {
            "null" => Ok(assertion("assertNull", &[got])),
            "" if raised.message.is_empty() => {
                Err(EmitError::Inexpressible("the message is too long to expect".to_owned()))
            }
            _ => Ok(assertion("assertEquals", &[&text(&raised.message), got])),
        };
        if self.project.framework == (Framework::Junit4 { has_assert_throws: false }) {
            let failure = format!("fail(\"expected {class}\");");
            let (name, handling) = match checks_message {
                true => ("e", check("e.getMessage()")?),
                false => ("expected", vec!["// It is refused.".to_owned()]),
            };
            let (start, end) = (vec!["try {".to_owned()], vec!["}".to_owned()]);
            let catch = vec![format!("}} catch ({class} {name}) {{")];
            return Ok([
                start,
                indented([format!("{call};"), failure]),
                catch,
                indented(handling),
                end,
            ]
            .concat());
        }
        let arguments = [format!("{class}.class"), format!("() -> {call}")];
        match checks_message {
            true => check(&format!("assertThrows({}).getMessage()", arguments.join(", "))),
            false => Ok(assertion("assertThrows", &[&arguments[0], &arguments[1]])),
        }
    }
}

fn items_of_stream(class: &str, code: &str) -> Result<String> {
    match class {
        "Stream" => Ok(format!("{code}.toArray()")),
        "IntStream" | "LongStream" | "DoubleStream" => Ok(format!("{code}.boxed().toArray()")),
        _ => Err(EmitError::Inexpressible("a stream is not declared as one".to_owned())),
    }
}

/// A power of ten, near a billionth of the smallest number that is not zero.
fn tolerance(expected: &Datum, declared: &Type) -> String {
    let mut least = f64::INFINITY;
    expected.visit(&mut |it| match it {
        Datum::Real(value) if value.get().is_normal() => least = least.min(value.get().abs()),
        _ => {}
    });
    let power = if least.is_finite() { least.log10().floor() - 9.0 } else { -12.0 };
    let lowest = if is_float(declared) { -37.0 } else { -307.0 };
    real(format!("1e{}", power.max(lowest)).parse().unwrap_or_default(), declared)
}
