//! Prints expressions in Java.

use sneakpath_emit::codegen::{Code, Operation, Printed, Ty};
use sneakpath_emit::commas;
use sneakpath_model::{BinaryOp, Builtin};

use super::{Writer, type_name};
use crate::java::spelling::SPELLING;

impl Writer {
    pub(super) fn text(&mut self, code: &Code) -> String {
        self.code(code).0
    }

    /// For a place in which an `int` becomes a `long` by itself.
    pub(super) fn bare(&mut self, code: &Code) -> Printed {
        match code {
            Code::Int(value) if i32::try_from(*value).is_ok() => Printed::atom(value.to_string()),
            _ => self.code(code),
        }
    }

    fn code(&mut self, code: &Code) -> Printed {
        Printed::atom(match code {
            Code::Nothing => "null".to_owned(),
            Code::Bool(value) => value.to_string(),
            Code::Int(value) => format!("{value}L"),
            Code::Real(value) => format!("{value:?}"),
            Code::Text(text) => SPELLING.string_literal(text),
            Code::Member(enumeration, member) => format!("{enumeration}.{member}"),
            Code::Members(enumeration) => format!("List.of({enumeration}.values())"),
            Code::Name(name) => name.clone(),
            Code::Field(name) => format!("this.{name}"),
            Code::Exception(name) => format!("new {name}()"),
            Code::Apply(operation, operands) => return self.apply(operation, operands),
        })
    }

    fn apply(&mut self, operation: &Operation, operands: &[Code]) -> Printed {
        let mut operand = |index: usize, binding| self.code(&operands[index]).at_least(binding);
        match operation {
            Operation::List => self.call("List.of", operands),
            Operation::Unary(op) => {
                Printed(format!("{}{}", op.symbol(), operand(0, Printed::ATOM)), Printed::PREFIX)
            }
            Operation::Binary(op, ty) => self.binary(*op, ty, operands),
            Operation::Conditional => {
                let [condition, then, otherwise] = [0, 1, 2].map(|index| operand(index, 1));
                Printed(format!("{condition} ? {then} : {otherwise}"), 0)
            }
            Operation::Map if operands.is_empty() => self.call("Map.of", operands),
            Operation::Map => {
                let entries = operands.chunks(2).map(|entry| self.call("Map.entry", entry).0);
                let entries = commas(entries);
                self.helpers.insert("map_of");
                Printed::atom(format!("mapOf(List.of({entries}))"))
            }
            Operation::Record(name) => self.call(&format!("new {name}"), operands),
            Operation::Optional if operands.is_empty() => self.call("Optional.empty", operands),
            Operation::Optional => self.call("Optional.of", operands),
            Operation::Unwrap(ty) => unboxed(ty, self.send("orElseThrow", operands)),
            Operation::Field(name) => self.send(name, operands),
            Operation::WithField(name) => self.send(&changer(name), operands),
            Operation::Lookup(ty) => unboxed(ty, self.send("get", operands)),
            Operation::Keys => {
                Printed::atom(format!("List.copyOf({})", self.send("keySet", operands).0))
            }
            // What the class makes cannot be changed, so only what it is given needs a copy.
            Operation::Copy(Ty::Map(..)) => self.call("Map.copyOf", operands),
            Operation::Copy(Ty::List(_)) => self.call("List.copyOf", operands),
            Operation::Copy(_) => self.code(&operands[0]),
            Operation::Index(ty) => unboxed(ty, self.helper("item_at", operands)),
            Operation::Builtin(builtin, ty) => self.builtin(*builtin, ty, operands),
            Operation::Label => self.send("toString", operands),
            Operation::Helper(name) => self.helper(name, operands),
            Operation::Function(name) | Operation::Method(name) => self.call(name, operands),
            Operation::Later => Printed(format!("() -> {}", operand(0, 0)), 0),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: &Ty, operands: &[Code]) -> Printed {
        let is_object = !matches!(ty, Ty::Bool | Ty::Int | Ty::Real | Ty::Enum(_));
        match op {
            BinaryOp::Add if is_object => return self.helper("joined", operands),
            BinaryOp::Equal if is_object => return self.send("equals", operands),
            BinaryOp::NotEqual if is_object => {
                return Printed(format!("!{}", self.send("equals", operands).0), Printed::PREFIX);
            }
            _ => {}
        }
        // One `long` makes the operation one of 64 bits.
        let left = match operands[1] {
            Code::Int(_) => self.code(&operands[0]),
            _ => self.bare(&operands[0]),
        };
        let binding = op.precedence();
        let right = self.bare(&operands[1]).at_least(binding + u8::from(!op.is_connective()));
        Printed(format!("{} {} {right}", left.at_least(binding), op.symbol()), binding)
    }

    fn builtin(&mut self, builtin: Builtin, ty: &Ty, operands: &[Code]) -> Printed {
        let name = builtin.name();
        match builtin {
            Builtin::Min | Builtin::Max if ty.is_collection() => {
                cast(&Ty::Int, self.call(&format!("Collections.{name}"), operands))
            }
            Builtin::Min | Builtin::Max => {
                let operands = operands.iter().map(|operand| self.text(operand));
                let nested = operands.reduce(|left, right| format!("Math.{name}({left}, {right})"));
                Printed::atom(nested.unwrap_or_default())
            }
            Builtin::Abs => self.call("Math.abs", operands),
            Builtin::Floor | Builtin::Ceil => {
                cast(&Ty::Int, self.call(&format!("Math.{name}"), operands))
            }
            Builtin::Real => cast(&Ty::Real, self.code(&operands[0])),
            Builtin::Len if !ty.is_collection() => cast(&Ty::Int, self.send("size", operands)),
            Builtin::Contains if !ty.is_collection() => self.send("containsKey", operands),
            Builtin::Len => self.helper("length_of", operands),
            Builtin::Sum => self.helper("sum_of", operands),
            Builtin::Contains => self.send("contains", operands),
            Builtin::Slice => self.helper("sliced", operands),
            Builtin::ToSet => self.helper("sorted_set", operands),
            Builtin::ToList => self.call("List.copyOf", operands),
            Builtin::Round | Builtin::IndexOf | Builtin::Updated => {
                unreachable!("{name} is a helper")
            }
        }
    }

    fn helper(&mut self, name: &'static str, arguments: &[Code]) -> Printed {
        self.helpers.insert(name);
        self.call(&SPELLING.method_name(name), arguments)
    }

    /// Calls a method of the first operand.
    fn send(&mut self, method: &str, operands: &[Code]) -> Printed {
        let receiver = self.code(&operands[0]).at_least(Printed::ATOM);
        self.call(&format!("{receiver}.{method}"), &operands[1..])
    }

    fn call(&mut self, name: &str, arguments: &[Code]) -> Printed {
        Printed::atom(format!("{name}({})", commas(arguments.iter().map(|it| self.text(it)))))
    }
}

/// The method that gives a record with another value in this field.
pub(super) fn changer(field: &str) -> String {
    SPELLING.method_name(&format!("with {field}"))
}

/// Two boxes would be compared by identity.
fn unboxed(ty: &Ty, value: Printed) -> Printed {
    if matches!(ty, Ty::Bool | Ty::Int | Ty::Real) { cast(ty, value) } else { value }
}

fn cast(ty: &Ty, value: Printed) -> Printed {
    Printed(format!("({}) {}", type_name(ty), value.at_least(Printed::ATOM)), Printed::PREFIX)
}
