//! Prints a class as a Java file.

use std::collections::BTreeSet;

use sneakpath_model::{BinaryOp, Builtin, Model, grouped};

use sneakpath_emit::codegen::{
    Access, Class, ClassPrinter, Code, Enumeration, Line, MAX_MEMBERS, Method, Operation, Printed,
    SourceText, Ty,
};
use sneakpath_emit::{EmitError, Result, Spelling, Template, commas};

use super::spelling::SPELLING;

/// A class has room for 65,535 constants, of which a text takes two.
const MAX_NAMES: usize = 25_000;
/// A method holds 64 KB, and a statement or an operand takes at most about a dozen bytes.
const MAX_METHOD_SIZE: usize = 2_000;

const FUNCTIONS: &str = include_str!("embedded/codegen/functions.java.in");
const CHART: &str = include_str!("embedded/codegen/chart.java.in");
/// Each with what follows its name where it is used.
const IMPORTS: [(&str, char); 10] = [
    ("ArrayList", '<'),
    ("Collection", '<'),
    ("Collections", '.'),
    ("EnumMap", '<'),
    ("EnumSet", '.'),
    ("List", '<'),
    ("Map", '<'),
    ("Set", '<'),
    ("TreeSet", '<'),
    ("stream.LongStream", '.'),
];

#[derive(Default)]
struct Writer {
    source: SourceText,
    helpers: BTreeSet<&'static str>,
}

pub(super) struct JavaClass;

impl ClassPrinter for JavaClass {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "wait ArrayList Boolean Collection Collections Double EnumMap EnumSet Event Iterable \
         IllegalStateException List Long LongStream Map Math Move Node Object Override \
         Runnable RuntimeException Set State String TreeSet UnsupportedOperationException"
    }

    fn prints_bodies(&self) -> bool {
        true
    }

    fn names_file_after_class(&self) -> bool {
        true
    }

    fn max_method_size(&self) -> Option<usize> {
        Some(MAX_METHOD_SIZE)
    }

    fn check_size(&self, model: &Model, class: &Class) -> Result<()> {
        let is_crowded = class.enumerations.iter().any(|own| own.members.len() > MAX_MEMBERS + 1);
        if is_crowded || model.states.len() + model.outputs.len() > MAX_NAMES {
            return Err(EmitError::TooLarge(format!(
                "the model is too large for a Java class, which holds {} states and outputs, or {} \
                 states or events of a statechart; Python has no such limit",
                grouped(MAX_NAMES),
                grouped(MAX_MEMBERS)
            )));
        }
        Ok(())
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        let mut writer = Writer::default();
        writer.class(class);
        let body = writer.source.text;
        for (path, next) in IMPORTS {
            let name = path.trim_start_matches("stream.");
            if body.contains(&format!("{name}{next}")) || name == "List" && body.contains("List.") {
                source.line(format!("import java.util.{path};"));
            }
        }
        source.gap(1);
        source.text += &body;
    }
}

fn type_name(ty: &Ty) -> String {
    let boxed = |ty: &Ty| match ty {
        Ty::Bool => "Boolean".to_owned(),
        Ty::Int => "Long".to_owned(),
        other => type_name(other),
    };
    match ty {
        Ty::Bool => "boolean".to_owned(),
        Ty::Int => "long".to_owned(),
        Ty::Real => "double".to_owned(),
        Ty::Text => "String".to_owned(),
        Ty::Enum(name) => name.clone(),
        Ty::List(element) => format!("List<{}>", boxed(element)),
        Ty::Set(element) => format!("Set<{}>", boxed(element)),
    }
}

impl Writer {
    fn class(&mut self, class: &Class) {
        self.source.line(format!("public final class {} {{", class.name));
        self.source.depth += 1;
        class.enumerations.iter().for_each(|enumeration| self.enumeration(enumeration));
        for exception in &class.exceptions {
            self.source
                .line(format!("public static final class {exception} extends RuntimeException {{"));
            self.source.line("    private static final long serialVersionUID = 1L;");
            self.source.line("}\n");
        }
        for (modifiers, fields) in
            [("static final ", &class.constants), ("private ", &class.fields)]
        {
            for (name, ty, value) in fields {
                let value = self.bare(value).0;
                self.source.line(format!("{modifiers}{} {name} = {value};", type_name(ty)));
            }
            if !fields.is_empty() {
                self.source.gap(1);
            }
        }
        if !class.constructor.is_empty() {
            self.braced(format!("public {}()", class.name), &class.constructor);
            self.source.line("}\n");
        }
        class.methods.iter().for_each(|method| self.method(method));
        self.source.lines(&Template::new(FUNCTIONS, &[]).keeping(|it| self.helpers.contains(it)));
        if class.features.contains("chart") {
            self.source.lines(&Template::new(CHART, &[]).keeping(|it| class.features.contains(it)));
        }
        self.source.gap(0);
        self.source.text += "}\n";
    }

    fn enumeration(&mut self, Enumeration { name, members }: &Enumeration) {
        let has_labels = members.iter().any(|(member, label)| member != label);
        self.source.line(format!("public enum {name} {{"));
        self.source.depth += 1;
        for (index, (member, label)) in members.iter().enumerate() {
            let label = has_labels.then(|| format!("({})", SPELLING.string_literal(label)));
            let end = if has_labels && index + 1 == members.len() { ";\n" } else { "," };
            self.source.line(format!("{member}{}{end}", label.unwrap_or_default()));
        }
        if has_labels {
            let members = format!(
                "private final String label;\n\n{name}(String label) {{\n    this.label = label;\n}}\
                 \n\n@Override\npublic String toString() {{\n    return label;\n}}"
            );
            self.source.lines(&members);
        }
        self.source.depth -= 1;
        self.source.line("}\n");
    }

    fn method(&mut self, Method { name, access, parameters, returns, body }: &Method) {
        let modifiers = match access {
            Access::Public | Access::Getter => "public",
            Access::Private => "private",
            Access::Function => "private static",
        };
        let parameters =
            commas(parameters.iter().map(|(name, ty)| format!("{} {name}", type_name(ty))));
        let returns = returns.as_ref().map_or_else(|| "void".to_owned(), type_name);
        self.braced(format!("{modifiers} {returns} {name}({parameters})"), body);
        self.source.line("}\n");
    }

    /// Without the closing brace, which an `else` may share a line with.
    fn braced(&mut self, head: String, body: &[Line]) {
        self.source.line(head + " {");
        self.source.depth += 1;
        body.iter().for_each(|line| self.line(line));
        self.source.depth -= 1;
    }

    fn line(&mut self, line: &Line) {
        let text = match line {
            Line::Comment(text) => return self.source.line(SPELLING.comment(text)),
            Line::Let(name, ty, value) => {
                format!("{} {name} = {}", type_name(ty), self.bare(value).0)
            }
            Line::StartOutputs => "List<String> outputs = new ArrayList<>()".to_owned(),
            Line::Append(list, item) => format!("{}.add({})", self.text(list), self.text(item)),
            Line::Assign(target, value) => match Line::update(target, value) {
                Some((op, by)) => {
                    format!("{} {}= {}", self.text(target), op.symbol(), self.bare(by).0)
                }
                None => format!("{} = {}", self.text(target), self.bare(value).0),
            },
            Line::Do(code) => self.text(code),
            Line::If(condition, then, otherwise) => {
                return self.branch("if", condition, then, otherwise);
            }
            Line::For(name, ty, over, body) => {
                let head = format!("for ({} {name} : {})", type_name(ty), self.text(over));
                self.braced(head, body);
                return self.source.line("}");
            }
            Line::Return(None) => "return".to_owned(),
            Line::Return(Some(value)) => format!("return {}", self.bare(value).0),
            Line::Throw(exception) => format!("throw {}", self.text(exception)),
            Line::Refuse(why) => {
                format!("throw new IllegalStateException({})", SPELLING.string_literal(why))
            }
            Line::Unimplemented => {
                "throw new UnsupportedOperationException(\"not implemented\")".to_owned()
            }
        };
        self.source.line(text + ";");
    }

    fn branch(&mut self, keyword: &str, condition: &Code, then: &[Line], otherwise: &[Line]) {
        let head = format!("{keyword} ({})", self.text(condition));
        self.braced(head, then);
        match otherwise {
            [] => {}
            [Line::If(condition, then, otherwise)] => {
                return self.branch("} else if", condition, then, otherwise);
            }
            _ => self.braced("} else".to_owned(), otherwise),
        }
        self.source.line("}");
    }

    fn text(&mut self, code: &Code) -> String {
        self.code(code).0
    }

    /// For a place in which an `int` becomes a `long` by itself.
    fn bare(&mut self, code: &Code) -> Printed {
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
            // Two boxes would be compared by identity.
            Operation::Index(ty @ (Ty::Int | Ty::Bool)) => {
                cast(ty, self.helper("item_at", operands))
            }
            Operation::Index(_) => self.helper("item_at", operands),
            Operation::Builtin(builtin, ty) => self.builtin(*builtin, ty, operands),
            Operation::Label => self.send("toString", operands),
            Operation::Helper(name) => self.helper(name, operands),
            Operation::Function(name) | Operation::Method(name) => self.call(name, operands),
            Operation::Later => Printed(format!("() -> {}", operand(0, 0)), 0),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: &Ty, operands: &[Code]) -> Printed {
        let is_object = *ty == Ty::Text || ty.is_collection();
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

fn cast(ty: &Ty, value: Printed) -> Printed {
    Printed(format!("({}) {}", type_name(ty), value.at_least(Printed::ATOM)), Printed::PREFIX)
}
