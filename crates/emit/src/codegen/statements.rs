//! Lowers statements.

use sneakpath_model::{Expr, InputId, Op, OutputId, Statement, StatementKind, TimerId};

use super::class::{Code, Line, Operation};
use super::lower::Lowering;

/// Where statements stand, which decides what `emit`, `return` and `throw` become.
#[derive(Clone, Copy)]
pub enum Ending {
    Function,
    /// Nothing shows.
    Constructor,
    /// They are all that is left to do for this input.
    Answer(InputId),
    /// In a statechart, whose step goes on after them.
    Action(Option<InputId>),
}

impl Lowering<'_> {
    /// Statements that end the method of an input.
    pub fn answer(&mut self, statements: &[Statement], input: InputId) -> Vec<Line> {
        let mut lines = self.block(statements, Ending::Answer(input));
        if Line::ends(&lines) {
            return lines;
        }
        // Outputs that all come last need no variable.
        let last = lines.iter().rposition(|line| !matches!(line, Line::Append(..)));
        let start = last.map_or(0, |at| at + 1);
        let mut result = self.default_result(input);
        if result == Some(Code::outputs()) && !lines[..start].iter().any(Line::names_outputs) {
            result = Some(Code::list(lines.drain(start..).filter_map(|line| match line {
                Line::Append(_, output) => Some(output),
                _ => None,
            })));
        }
        lines.push(Line::Return(result));
        lines
    }

    fn default_result(&self, input: InputId) -> Option<Code> {
        match &self.model[input].returns {
            Some(ty) => Some(self.any_value(ty)),
            None => self.result_type(input).map(|_| Code::outputs()),
        }
    }

    /// Without what cannot be reached, which some compilers refuse.
    pub fn block(&mut self, statements: &[Statement], ending: Ending) -> Vec<Line> {
        let mut lines = Vec::new();
        for statement in statements {
            if !Line::ends(&lines) {
                lines.extend(self.statement(statement, ending));
            }
        }
        lines
    }

    fn statement(&mut self, statement: &Statement, ending: Ending) -> Vec<Line> {
        let Statement { kind, exprs, blocks, .. } = statement;
        let event_of = |own: &Self, timer: TimerId| own.events[&own.model[timer].event].clone();
        vec![match *kind {
            StatementKind::Assign(id) => {
                Line::Assign(Code::Field(self.variables[id.index()].clone()), self.expr(&exprs[0]))
            }
            StatementKind::Let(local) => {
                let (value, (name, ty)) = (self.expr(&exprs[0]), self.declare(local));
                Line::Let(name, ty, value)
            }
            StatementKind::SetLocal(local) => {
                Line::Assign(Code::Name(self.locals[&local].clone()), self.expr(&exprs[0]))
            }
            StatementKind::If => {
                let condition = self.expr(&exprs[0]);
                Line::If(condition, self.block(&blocks[0], ending), self.block(&blocks[1], ending))
            }
            StatementKind::For(local) => {
                let over = match &exprs[..] {
                    [from, to] => Code::helper("inclusive", vec![self.expr(from), self.expr(to)]),
                    _ => self.elements(&exprs[0]),
                };
                let (name, ty) = self.declare(local);
                Line::For(name, ty, over, self.block(&blocks[0], ending))
            }
            StatementKind::Choose(local) => {
                let first = match &exprs[..] {
                    [from, _] => self.expr(from),
                    _ => Code::Apply(
                        Operation::Index(self.ty(&self.model[local].ty)),
                        vec![self.elements(&exprs[0]), Code::Int(0)],
                    ),
                };
                let (name, ty) = self.declare(local);
                let remark = Line::Comment("The model allows any candidate.".to_owned());
                return vec![remark, Line::Let(name, ty, first)];
            }
            StatementKind::Raise(event) => {
                Line::Do(self.call("raise_event", [self.events[&event].clone()]))
            }
            StatementKind::Schedule(timer) => {
                let delay = self.expr(&exprs[0]);
                Line::Do(self.call("start_timer", [event_of(self, timer), delay]))
            }
            StatementKind::Cancel(timer) => {
                Line::Do(self.call("stop_timer", [event_of(self, timer)]))
            }
            StatementKind::Emit(output) => {
                let list = match ending {
                    Ending::Action(_) => self.emitted(),
                    Ending::Answer(input) if self.model[input].returns.is_none() => Code::outputs(),
                    _ => return Vec::new(),
                };
                Line::Append(list, self.output(output, exprs))
            }
            StatementKind::Return => return self.returning(&exprs[0], ending),
            StatementKind::Throw(id) => {
                let exception = Code::Exception(self.exceptions[id.index()].clone());
                match ending {
                    Ending::Action(_) => {
                        return vec![
                            Line::Do(self.call("fail_with", [exception])),
                            Line::Return(None),
                        ];
                    }
                    Ending::Constructor => Line::Return(None),
                    _ => Line::Throw(exception),
                }
            }
        }]
    }

    fn returning(&mut self, value: &Expr, ending: Ending) -> Vec<Line> {
        let is_predicted = value.op != Op::Wildcard;
        match ending {
            Ending::Function => vec![Line::Return(Some(self.expr(value)))],
            Ending::Answer(input) if is_predicted && self.model[input].returns.is_some() => {
                vec![Line::Return(Some(self.exported(value)))]
            }
            Ending::Answer(input) => vec![Line::Return(self.default_result(input))],
            Ending::Action(Some(input)) if is_predicted => {
                let field = self.results[&input].clone();
                vec![Line::Assign(field, self.exported(value)), Line::Return(None)]
            }
            Ending::Action(_) | Ending::Constructor => vec![Line::Return(None)],
        }
    }

    fn output(&mut self, output: OutputId, arguments: &[Expr]) -> Code {
        let output = &self.model[output];
        let mut parts = vec![Code::Text(output.name.clone())];
        for (argument, parameter) in arguments.iter().zip(&output.parameters) {
            parts.push(match argument.op {
                Op::Wildcard => self.any_value(&parameter.ty),
                _ => self.expr(argument),
            });
        }
        if arguments.is_empty() { parts.remove(0) } else { Code::helper("output_with", parts) }
    }

    /// The outputs of a statechart's current step.
    pub fn emitted(&self) -> Code {
        Code::Field(self.names.run_time("emitted"))
    }

    /// A call of a method of the run-time part.
    pub fn call(&self, name: &str, arguments: impl IntoIterator<Item = Code>) -> Code {
        let method = Operation::Method(self.names.run_time(name));
        Code::Apply(method, arguments.into_iter().collect())
    }
}
