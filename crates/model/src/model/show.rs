//! Parts of a model, spelt as in the `.sneak` language.

use super::id::{InputId, TransitionId};
use crate::code::expr::{Expr, Op};
use crate::code::operator::{BinaryOp, Builtin};
use crate::code::statement::{Statement, StatementKind};
use crate::literals::{quoted, quoted_field, show_ms, text_literal};
use crate::model::{Guard, Model, Owner};
use crate::types::{Type, real_of};

const CONDITIONAL: u8 = 0;
const PREFIX: u8 = 7;
const ATOM: u8 = 8;

fn precedence(expr: &Expr) -> u8 {
    match expr.as_written().op {
        Op::Conditional => CONDITIONAL,
        Op::Binary(op) => op.precedence(),
        Op::Unary(_) | Op::Literal(..0) => PREFIX,
        _ => ATOM,
    }
}

impl Type {
    /// A value as a literal.
    pub fn show(&self, items: &[i64]) -> String {
        match self {
            Self::Real(_) => format!("{:?}", real_of(items[0])),
            Self::Enum(_) => quoted(&self.decode(items).to_string()).into_owned(),
            Self::Text(_) => text_literal(&self.decode(items).to_string()),
            Self::Timer => show_ms(items[0]),
            _ if self.is_composite() => {
                bracketed(self, self.parts(items).map(|(ty, part)| ty.show(part)).collect())
            }
            _ => self.decode(items).to_string(),
        }
    }
}

fn bracketed(ty: &Type, mut parts: Vec<String>) -> String {
    match ty {
        Type::Optional(inner) => match parts.pop() {
            Some(member) if member == "none" && matches!(**inner, Type::Enum(_)) => {
                format!("{inner}.none")
            }
            part => part.unwrap_or_else(|| "none".to_owned()),
        },
        Type::Record(_) => format!("{ty}({})", parts.join(", ")),
        Type::Map(_) => {
            format!("{{{}}}", Vec::from_iter(parts.chunks(2).map(|it| it.join(": "))).join(", "))
        }
        _ if ty.is_sorted() => format!("{{{}}}", parts.join(", ")),
        _ => format!("[{}]", parts.join(", ")),
    }
}

fn field_name(record: &Expr, at: usize) -> String {
    match &record.ty {
        Type::Record(own) => quoted_field(&own.fields[at].name).into_owned(),
        other => unreachable!("{other} has no fields"),
    }
}

impl Model {
    pub fn show_expr(&self, expr: &Expr) -> String {
        let operand = |index: usize, least: u8| {
            let operand = &expr.operands[index];
            let text = self.show_expr(operand);
            if precedence(operand) < least { format!("({text})") } else { text }
        };
        let name = |name: &str| quoted(name).into_owned();
        let call = |name: &str| format!("{name}({})", self.show_each(&expr.operands).join(", "));
        match expr.op {
            Op::Literal(value) => expr.ty.show(&[value]),
            Op::Constant(constant) => name(&self[constant].name),
            Op::Variable(variable) => name(&self[variable].name),
            Op::Parameter(input, position) => name(&self[input].parameters[position].name),
            Op::Local(local) => name(&self[local].name),
            Op::Observer(observer) => name(&self[observer].name),
            Op::Result => "result".to_owned(),
            Op::Wildcard => "_".to_owned(),
            Op::Active(state) => format!("active({})", quoted(&self[state].name)),
            Op::Collect => bracketed(&expr.ty, self.show_each(&expr.operands)),
            Op::Index => format!("{}[{}]", operand(0, ATOM), operand(1, 0)),
            Op::Field(at) => format!("{}.{}", operand(0, ATOM), field_name(&expr.operands[0], at)),
            Op::WithField(at) => {
                let field = field_name(&expr.operands[0], at);
                format!("updated({}, {field}, {})", operand(0, 0), operand(1, 0))
            }
            Op::Unwrap => operand(0, 0),
            Op::New => format!("new {}", expr.ty),
            Op::Unary(op) => format!("{}{}", op.symbol(), operand(0, ATOM)),
            Op::Binary(op) => {
                // How a chain of `&&` or of `||` is grouped makes no difference.
                let right = op.precedence() + u8::from(!op.is_connective());
                let (left, right) = (operand(0, op.precedence()), operand(1, right));
                format!("{left} {} {right}", op.symbol())
            }
            Op::Conditional => format!("{} ? {} : {}", operand(0, 1), operand(1, 1), operand(2, 0)),
            Op::Builtin(builtin) => call(builtin.name()),
            Op::Call(function) => call(&quoted(&self[function].name)),
            Op::Old => call("old"),
        }
    }

    fn show_each(&self, exprs: &[Expr]) -> Vec<String> {
        exprs.iter().map(|expr| self.show_expr(expr)).collect()
    }

    /// An expression in milliseconds, with a unit if it is a literal.
    pub fn show_delay(&self, delay: &Expr) -> String {
        match delay.op {
            Op::Literal(ms) => show_ms(ms),
            _ => self.show_expr(delay),
        }
    }

    /// A delay, or the two ends of a window.
    pub fn show_delays(&self, ends: &[Expr]) -> String {
        ends.iter().map(|end| self.show_delay(end)).collect::<Vec<_>>().join("..")
    }

    /// On one line.
    pub fn show_statement(&self, statement: &Statement) -> String {
        let head = self.show_statement_head(statement);
        let block =
            |statements: &[Statement]| format!("{{ {} }}", self.show_statements(statements));
        match &statement.blocks[..] {
            [] => head,
            [then, otherwise] if !otherwise.is_empty() => {
                format!("{head} {} else {}", block(then), block(otherwise))
            }
            [body, ..] => format!("{head} {}", block(body)),
        }
    }

    /// A statement up to its first block.
    pub fn show_statement_head(&self, Statement { kind, exprs, span, .. }: &Statement) -> String {
        let event = |event: InputId| quoted(&self[event].name);
        let shown = self.show_each(exprs);
        match *kind {
            StatementKind::Assign(variable) => {
                let target = Expr::leaf(Op::Variable(variable), self[variable].ty.clone(), *span);
                self.show_assignment(&target, &exprs[0])
            }
            StatementKind::SetLocal(local) => {
                let target = Expr::leaf(Op::Local(local), self[local].ty.clone(), *span);
                self.show_assignment(&target, &exprs[0])
            }
            StatementKind::Let(local) if self[local].is_typed => {
                format!("let {}: {} = {}", quoted(&self[local].name), self[local].ty, shown[0])
            }
            StatementKind::Let(local) => {
                format!("let {} = {}", quoted(&self[local].name), shown[0])
            }
            StatementKind::Emit(output) if exprs.is_empty() => {
                format!("emit {}", quoted(&self[output].name))
            }
            StatementKind::Emit(output) => {
                format!("emit {}({})", quoted(&self[output].name), shown.join(", "))
            }
            StatementKind::If => format!("if {}", shown[0]),
            StatementKind::For(local) => {
                format!("for {} in {}", quoted(&self[local].name), shown.join(".."))
            }
            StatementKind::Choose(local) => {
                format!("choose {} in {}", quoted(&self[local].name), shown.join(".."))
            }
            StatementKind::Raise(raised) => format!("raise {}", event(raised)),
            StatementKind::Schedule(timer) if self[timer].arm.is_some() => {
                format!("wait {}", self.show_delays(exprs))
            }
            StatementKind::Schedule(timer) => {
                format!("raise {} after {}", event(self[timer].event), self.show_delays(exprs))
            }
            StatementKind::Cancel(timer) => format!("cancel {}", event(self[timer].event)),
            StatementKind::Return => format!("return {}", shown[0]),
            StatementKind::Throw(exception) => format!("throw {}", quoted(&self[exception])),
        }
    }

    /// A new value that differs from the old in one part is shown as an assignment to that part.
    fn show_assignment(&self, target: &Expr, value: &Expr) -> String {
        let value = value.as_written();
        let is_target = |part: &Expr| part.as_written() == target.as_written();
        let part = |op, operands: &[Expr], new: &Expr| {
            let (operands, whole) = (operands.to_vec(), &operands[0].ty);
            let at = match op {
                Op::Field(at) => at,
                _ => whole.part_types().len() - 1,
            };
            let ty = whole.part_types()[at].clone();
            self.show_assignment(&Expr { op, operands, ty, span: new.span }, new)
        };
        match (value.op, value.operands.as_slice()) {
            (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract)), [left, right])
                if is_target(left) =>
            {
                format!("{} {}= {}", self.show_expr(target), op.symbol(), self.show_expr(right))
            }
            (Op::Builtin(Builtin::Updated), [whole, _, new]) if is_target(whole) => {
                part(Op::Index, &value.operands[..2], new)
            }
            (Op::WithField(at), [whole, new]) if is_target(whole) => {
                part(Op::Field(at), &value.operands[..1], new)
            }
            _ => format!("{} = {}", self.show_expr(target), self.show_expr(value)),
        }
    }

    pub fn show_statements(&self, statements: &[Statement]) -> String {
        statements.iter().map(|each| self.show_statement(each)).collect::<Vec<_>>().join("; ")
    }

    /// The guard in its brackets after a space, or nothing.
    pub fn show_guard(&self, guard: &Guard) -> String {
        match guard {
            Guard::Always => String::new(),
            Guard::When(condition) => format!(" [{}]", self.show_expr(condition)),
            Guard::Else => " [else]".to_owned(),
        }
    }

    /// `From -> To : input [guard]`, for people: no name is quoted.
    pub fn show_transition(&self, transition: TransitionId) -> String {
        let transition = &self[transition];
        let after = |sign: &str, names: Vec<&str>| match names.join(", ") {
            names if names.is_empty() => names,
            names => format!(" {sign} {names}"),
        };
        let targets = after(
            "->",
            transition.targets.iter().map(|&target| self[target].name.as_str()).collect(),
        );
        let triggers = after(
            ":",
            transition.triggers.iter().map(|&event| self[event].name.as_str()).collect(),
        );
        format!(
            "{}{targets}{triggers}{}",
            self[transition.source].name,
            self.show_guard(&transition.guard)
        )
    }

    /// For a message: `the entry of Idle`.
    pub fn show_owner(&self, owner: Owner) -> String {
        match owner {
            Owner::Transition(transition) => self.show_transition(transition),
            Owner::Entry(state) => format!("the entry of {}", self[state].name),
            Owner::Exit(state) => format!("the exit of {}", self[state].name),
            Owner::Initial(Some(state)) => format!("the start of {}", self[state].name),
            Owner::Initial(None) => "the start".to_owned(),
            Owner::Timer(state, timer) => {
                format!("{} : {}", self[state].name, self[self[timer].event].name)
            }
            Owner::Function(function) => format!("the function {}", self[function].name),
            Owner::Otherwise => "otherwise".to_owned(),
        }
    }
}
