//! Prints a class as a Python module.

use std::collections::BTreeSet;

use sneakpath_model::{BinaryOp, Builtin, UnaryOp};

use sneakpath_emit::codegen::{
    Access, Class, ClassPrinter, Code, Line, Method, Operation, Printed, SourceText, Ty,
};
use sneakpath_emit::{Spelling, Template, commas};

use super::spelling::SPELLING;

const FUNCTIONS: &str = include_str!("embedded/codegen/functions.py.in");
const CHART: &str = include_str!("embedded/codegen/chart.py.in");
const GENERIC: [&str; 4] = ["without", "updated", "index_of", "set_in_order"];

const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;

#[derive(Default)]
struct Writer {
    source: SourceText,
    /// The helpers and modules that the text names.
    used: BTreeSet<&'static str>,
}

pub(super) struct PythonClass;

impl ClassPrinter for PythonClass {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "bool dict enum float int list math property set str typing Exception RuntimeError \
         NotImplementedError State Event"
    }

    fn prints_bodies(&self) -> bool {
        true
    }

    fn private_prefix(&self) -> Option<&'static str> {
        Some("_")
    }

    fn has_one_member_scope(&self) -> bool {
        true
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        let mut writer = Writer::default();
        writer.declarations(class);
        writer.class(class);
        let Writer { source: mut body, used } = writer;
        body.lines(&Template::new(FUNCTIONS, &[]).keeping(|helper| used.contains(helper)));
        let is_generic = GENERIC.iter().any(|helper| used.contains(helper));
        source.line("from __future__ import annotations\n");
        let imports = [
            ("enum", !class.enumerations.is_empty() || used.contains("output_with")),
            ("math", used.contains("math")),
            ("typing", is_generic || class.features.contains("chart")),
        ];
        imports
            .iter()
            .filter(|(_, is)| *is)
            .for_each(|(name, _)| source.line(format!("import {name}")));
        if is_generic {
            source.line("\n_T = typing.TypeVar(\"_T\")");
        }
        source.gap(2);
        source.text += body.text.trim_start();
    }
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

impl Writer {
    fn declarations(&mut self, class: &Class) {
        for enumeration in &class.enumerations {
            self.source.line(format!("class {}(enum.Enum):", enumeration.name));
            for (member, label) in &enumeration.members {
                self.source.line(format!("    {member} = {}", SPELLING.string_literal(label)));
            }
            self.source.gap(2);
        }
        for exception in &class.exceptions {
            self.source.line(format!("class {exception}(Exception):\n    pass\n\n"));
        }
        for (name, ty, value) in &class.constants {
            self.line(&Line::Let(name.clone(), ty.clone(), value.clone()));
        }
        self.source.gap(2);
    }

    fn class(&mut self, class: &Class) {
        let (functions, methods): (Vec<_>, Vec<_>) =
            class.methods.iter().partition(|method| method.access == Access::Function);
        self.source.line(format!("class {}:", class.name));
        self.source.depth += 1;
        let field = |(name, ty, start): &(String, Ty, Code)| {
            Line::Let(format!("self.{name}"), ty.clone(), start.clone())
        };
        let start: Vec<_> =
            class.fields.iter().map(field).chain(class.constructor.clone()).collect();
        self.suite("def __init__(self) -> None".to_owned(), &start);
        methods.into_iter().for_each(|method| self.method(method));
        if class.features.contains("chart") {
            self.source.gap(1);
            let chart = Template::new(CHART, &[("class", class.name.clone())]);
            self.source.lines(&chart.keeping(|feature| class.features.contains(feature)));
        }
        self.source.depth -= 1;
        functions.into_iter().for_each(|function| self.method(function));
        self.source.gap(2);
    }

    fn method(&mut self, Method { name, access, parameters, returns, body }: &Method) {
        let is_method = *access != Access::Function;
        self.source.gap(if is_method { 1 } else { 2 });
        if *access == Access::Getter {
            self.source.line("@property");
        }
        let typed = parameters.iter().map(|(name, ty)| format!("{name}: {}", type_name(ty)));
        let parameters = commas(is_method.then(|| "self".to_owned()).into_iter().chain(typed));
        let returns = returns.as_ref().map_or_else(|| "None".to_owned(), type_name);
        self.suite(format!("def {name}({parameters}) -> {returns}"), body);
    }

    fn suite(&mut self, head: String, body: &[Line]) {
        self.source.line(head + ":");
        self.source.depth += 1;
        body.iter().for_each(|line| self.line(line));
        if body.is_empty() {
            self.source.line("pass");
        }
        self.source.depth -= 1;
    }

    fn line(&mut self, line: &Line) {
        let text = match line {
            Line::Comment(text) => SPELLING.comment(&text.replace("type:", "type :")),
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
            Line::Refuse(why) => format!("raise RuntimeError({})", SPELLING.string_literal(why)),
            Line::Unimplemented => "raise NotImplementedError(\"not implemented\")".to_owned(),
        };
        self.source.line(text);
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
        commas(arguments.iter().map(|argument| self.text(argument)))
    }
}
