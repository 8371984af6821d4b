//! Prints expressions in Python.

use sneakpath_emit::codegen::{Code, Operation, Printed, Ty};
use sneakpath_emit::commas;
use sneakpath_model::{BinaryOp, Builtin, UnaryOp};

use super::Writer;
use crate::python::spelling::SPELLING;

const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;

impl Writer {
    pub(super) fn text(&mut self, code: &Code) -> String {
        self.code(code).0
    }

    fn code(&mut self, code: &Code) -> Printed {
        Printed::atom(match code {
            Code::Nothing => "None".to_owned(),
            Code::Bool(value) => if *value { "True" } else { "False" }.to_owned(),
            Code::Int(value) => value.to_string(),
            Code::Real(value) => format!("{value:?}"),
            Code::Text(text) => SPELLING.string_literal(text),
            Code::Member(enumeration, member) => format!("{enumeration}.{member}"),
            Code::Members(enumeration) => format!("list({enumeration})"),
            Code::Name(name) => name.clone(),
            Code::Field(name) => format!("self.{name}"),
            Code::Exception(name) => format!("{name}()"),
            Code::Apply(operation, operands) => return self.apply(operation, operands),
        })
    }

    fn apply(&mut self, operation: &Operation, operands: &[Code]) -> Printed {
        let mut operand = |index: usize, binding| self.code(&operands[index]).at_least(binding);
        match operation {
            Operation::List => Printed::atom(format!("[{}]", self.arguments(operands))),
            Operation::Map => {
                let places = (0..operands.len()).step_by(2);
                let entries =
                    places.map(|at| format!("{}: {}", operand(at, OR), operand(at + 1, 0)));
                Printed::atom(format!("{{{}}}", commas(entries)))
            }
            Operation::Optional => self.code(operands.first().unwrap_or(&Code::Nothing)),
            Operation::Unwrap(_) => self.helper("value_in", operands),
            Operation::Field(name) => {
                Printed::atom(format!("{}.{name}", operand(0, Printed::ATOM)))
            }
            Operation::WithField(name) => {
                let (record, value) = (operand(0, 0), operand(1, 0));
                Printed::atom(format!("dataclasses.replace({record}, {name}={value})"))
            }
            Operation::Copy(_) => {
                self.used.insert("copy");
                self.call("copy.deepcopy", operands)
            }
            Operation::Unary(UnaryOp::Not) => {
                Printed(format!("not {}", operand(0, Printed::PREFIX)), NOT)
            }
            Operation::Unary(UnaryOp::Negate) => {
                Printed::atom(format!("-{}", operand(0, Printed::ATOM)))
            }
            Operation::Binary(op, ty) => self.binary(*op, ty, operands),
            Operation::Conditional => {
                let [condition, then, otherwise] = [0, 1, 2].map(|index| operand(index, OR));
                Printed(format!("{then} if {condition} else {otherwise}"), 0)
            }
            Operation::Index(_) | Operation::Lookup(_) => {
                Printed::atom(format!("{}[{}]", operand(0, Printed::ATOM), operand(1, 0)))
            }
            Operation::Builtin(Builtin::Slice, _) => {
                let (from, to) = (operand(1, OR), operand(2, OR));
                Printed::atom(format!("{}[{from}:{to}]", operand(0, Printed::ATOM)))
            }
            Operation::Builtin(Builtin::Contains, _) => {
                let [items, item] = [0, 1].map(|index| operand(index, COMPARISON + 1));
                Printed(format!("{item} in {items}"), COMPARISON)
            }
            Operation::Builtin(Builtin::ToSet, _) => {
                Printed::atom(format!("sorted(set({}))", operand(0, 0)))
            }
            Operation::Builtin(Builtin::ToList, _) | Operation::Keys => self.call("list", operands),
            Operation::Builtin(Builtin::Real, _) => self.call("float", operands),
            Operation::Builtin(builtin @ (Builtin::Floor | Builtin::Ceil), _) => {
                self.math(builtin.name(), operands)
            }
            Operation::Builtin(builtin, _) => self.call(builtin.name(), operands),
            Operation::Label => Printed::atom(format!("str({}.value)", operand(0, Printed::ATOM))),
            Operation::Helper(name) => self.helper(name, operands),
            Operation::Function(name) | Operation::Record(name) => self.call(name, operands),
            Operation::Method(name) => self.call(&format!("self.{name}"), operands),
            Operation::Later => match &operands[0] {
                Code::Apply(Operation::Method(name), arguments) if arguments.is_empty() => {
                    Printed::atom(format!("self.{name}"))
                }
                _ => Printed(format!("lambda: {}", operand(0, 0)), 0),
            },
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: &Ty, operands: &[Code]) -> Printed {
        let is_none =
            matches!(&operands[1], Code::Apply(Operation::Optional, held) if held.is_empty());
        let (symbol, binding) = match (op, ty) {
            (BinaryOp::Equal, _) if is_none => ("is", COMPARISON),
            (BinaryOp::NotEqual, _) if is_none => ("is not", COMPARISON),
            (BinaryOp::Divide, Ty::Int) => return self.helper("divide", operands),
            (BinaryOp::Remainder, Ty::Int) => return self.helper("remainder", operands),
            (BinaryOp::Remainder, _) => return self.math("fmod", operands),
            (BinaryOp::Or, _) => ("or", OR),
            (BinaryOp::And, _) => ("and", AND),
            _ if op.is_comparison() => (op.symbol(), COMPARISON),
            _ => (op.symbol(), op.precedence()),
        };
        // Comparisons would chain.
        let left = self.code(&operands[0]).at_least(binding + u8::from(op.is_comparison()));
        let right = self.code(&operands[1]).at_least(binding + u8::from(!op.is_connective()));
        Printed(format!("{left} {symbol} {right}"), binding)
    }

    fn helper(&mut self, name: &'static str, arguments: &[Code]) -> Printed {
        self.used.insert(name);
        self.call(&format!("_{name}"), arguments)
    }

    fn math(&mut self, name: &str, arguments: &[Code]) -> Printed {
        self.used.insert("math");
        self.call(&format!("math.{name}"), arguments)
    }

    fn call(&mut self, name: &str, arguments: &[Code]) -> Printed {
        Printed::atom(format!("{name}({})", self.arguments(arguments)))
    }

    fn arguments(&mut self, arguments: &[Code]) -> String {
        commas(arguments.iter().map(|argument| self.text(argument)))
    }
}
