//! Prints a class as a Python module.

use std::collections::BTreeSet;

use sneakpath_model::{BinaryOp, Builtin, UnaryOp};

use super::class::{Access, Class, Code, Line, Method, Operation, Ty};
use super::page::{Page, Printed, joined};
use crate::emitting::spelling::Language::Python;
use crate::emitting::spelling::{comment, string_literal};

const FUNCTIONS: &str = include_str!("runtime/functions.py.in");
const CHART: &str = include_str!("runtime/chart.py.in");
const GENERIC: [&str; 4] = ["without", "updated", "index_of", "set_in_order"];

const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;

#[derive(Default)]
struct Printer {
    page: Page,
    /// The helpers and modules that the text names.
    used: BTreeSet<&'static str>,
}

pub fn print(class: &Class) -> String {
    let mut printer = Printer::default();
    printer.declarations(class);
    printer.class(class);
    let Printer { page: mut body, used } = printer;
    body.template(FUNCTIONS, &used);
    let is_generic = GENERIC.iter().any(|helper| used.contains(helper));
    let mut page = Page::default();
    class.header.iter().for_each(|line| page.line(comment(Python, line)));
    page.gap(1);
    page.line("from __future__ import annotations\n");
    let imports = [
        ("enum", !class.enumerations.is_empty() || used.contains("output_with")),
        ("math", used.contains("math")),
        ("typing", is_generic || class.features.contains("chart")),
    ];
    imports.iter().filter(|(_, is)| *is).for_each(|(name, _)| page.line(format!("import {name}")));
    if is_generic {
        page.line("\n_T = typing.TypeVar(\"_T\")");
    }
    page.gap(2);
    page.text += body.text.trim_start();
    page.gap(0);
    page.text
}

fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".to_owned(),
        Ty::Int => "int".to_owned(),
        Ty::Real => "float".to_owned(),
        Ty::Text => "str".to_owned(),
        Ty::Enum(name) => name.clone(),
        Ty::List(element) => format!("list[{}]", type_name(element)),
        Ty::Set(element) => format!("set[{}]", type_name(element)),
    }
}

impl Printer {
    fn declarations(&mut self, class: &Class) {
        for enumeration in &class.enumerations {
            self.page.line(format!("class {}(enum.Enum):", enumeration.name));
            for (member, label) in &enumeration.members {
                self.page.line(format!("    {member} = {}", string_literal(Python, label)));
            }
            self.page.gap(2);
        }
        for exception in &class.exceptions {
            self.page.line(format!("class {exception}(Exception):\n    pass\n\n"));
        }
        for (name, ty, value) in &class.constants {
            self.line(&Line::Let(name.clone(), ty.clone(), value.clone()));
        }
        self.page.gap(2);
    }

    fn class(&mut self, class: &Class) {
        let (functions, methods): (Vec<_>, Vec<_>) =
            class.methods.iter().partition(|method| method.access == Access::Function);
        self.page.line(format!("class {}:", class.name));
        self.page.depth += 1;
        let field = |(name, ty, start): &(String, Ty, Code)| {
            Line::Let(format!("self.{name}"), ty.clone(), start.clone())
        };
        let start: Vec<_> =
            class.fields.iter().map(field).chain(class.constructor.clone()).collect();
        self.suite("def __init__(self) -> None".to_owned(), &start);
        methods.into_iter().for_each(|method| self.method(method));
        if class.features.contains("chart") {
            self.page.gap(1);
            self.page.template(&CHART.replace("@CLASS", &class.name), &class.features);
        }
        self.page.depth -= 1;
        functions.into_iter().for_each(|function| self.method(function));
        self.page.gap(2);
    }

    fn method(&mut self, Method { name, access, parameters, returns, body }: &Method) {
        let is_method = *access != Access::Function;
        self.page.gap(if is_method { 1 } else { 2 });
        if *access == Access::Getter {
            self.page.line("@property");
        }
        let typed = parameters.iter().map(|(name, ty)| format!("{name}: {}", type_name(ty)));
        let parameters = joined(is_method.then(|| "self".to_owned()).into_iter().chain(typed));
        let returns = returns.as_ref().map_or_else(|| "None".to_owned(), type_name);
        self.suite(format!("def {name}({parameters}) -> {returns}"), body);
    }

    fn suite(&mut self, head: String, body: &[Line]) {
        self.page.line(head + ":");
        self.page.depth += 1;
        body.iter().for_each(|line| self.line(line));
        if body.is_empty() {
            self.page.line("pass");
        }
        self.page.depth -= 1;
    }

    fn line(&mut self, line: &Line) {
        let text = match line {
            Line::Comment(text) => comment(Python, &text.replace("type:", "type :")),
            Line::Let(name, ty, value) => {
                format!("{name}: {} = {}", type_name(ty), self.text(value))
            }
            Line::StartOutputs => "outputs: list[str] = []".to_owned(),
            Line::Append(list, item) => format!("{}.append({})", self.text(list), self.text(item)),
            Line::Assign(target, value) => match Line::update(target, value) {
                Some((op, by)) => {
                    format!("{} {}= {}", self.text(target), op.symbol(), self.text(by))
                }
                None => format!("{} = {}", self.text(target), self.text(value)),
            },
            Line::Do(code) => self.text(code),
            Line::If(condition, then, otherwise) => {
                return self.branch("if", condition, then, otherwise);
            }
            Line::For(name, _, over, body) => {
                let head = format!("for {name} in {}", self.text(over));
                return self.suite(head, body);
            }
            Line::Return(None) => "return".to_owned(),
            Line::Return(Some(value)) => format!("return {}", self.text(value)),
            Line::Throw(exception) => format!("raise {}", self.text(exception)),
            Line::Refuse(why) => format!("raise RuntimeError({})", string_literal(Python, why)),
            Line::Unimplemented => "raise NotImplementedError(\"not implemented\")".to_owned(),
        };
        self.page.line(text);
    }

    fn branch(&mut self, keyword: &str, condition: &Code, then: &[Line], otherwise: &[Line]) {
        let head = format!("{keyword} {}", self.text(condition));
        self.suite(head, then);
        match otherwise {
            [] => {}
            [Line::If(condition, then, otherwise)] => {
                self.branch("elif", condition, then, otherwise)
            }
            _ => self.suite("else".to_owned(), otherwise),
        }
    }

    fn text(&mut self, code: &Code) -> String {
        self.code(code).0
    }

    fn code(&mut self, code: &Code) -> Printed {
        Printed::atom(match code {
            Code::Nothing => "None".to_owned(),
            Code::Bool(value) => if *value { "True" } else { "False" }.to_owned(),
            Code::Int(value) => value.to_string(),
            Code::Real(value) => format!("{value:?}"),
            Code::Text(text) => string_literal(Python, text),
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
            Operation::Index(_) => {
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
            Operation::Builtin(Builtin::ToList, _) => self.call("list", operands),
            Operation::Builtin(Builtin::Real, _) => self.call("float", operands),
            Operation::Builtin(builtin @ (Builtin::Floor | Builtin::Ceil), _) => {
                self.math(builtin.name(), operands)
            }
            Operation::Builtin(builtin, _) => self.call(builtin.name(), operands),
            Operation::Label => Printed::atom(format!("str({}.value)", operand(0, Printed::ATOM))),
            Operation::Helper(name) => self.helper(name, operands),
            Operation::Function(name) => self.call(name, operands),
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
        let (symbol, binding) = match (op, ty) {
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
        joined(arguments.iter().map(|argument| self.text(argument)))
    }
}
