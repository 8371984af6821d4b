//! Gives a script's untyped variables and outputs their declarations, and spells out its conversions.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sneakpath_model::draft::{
    Draft, Expr, ExprKind, Name, Parameter, Signature, StatementKind, Type, Variable,
};
use sneakpath_model::{BinaryOp, Diagnostic, Span, UnaryOp};

use super::sorts::{Sort, Sorts, Term, rounds};
use super::walk::{Slot, any_part, visit, wrap};
use super::{MATH, NULL};
use crate::syntax::text::excerpt;

/// Declares the variables that the code names and the outputs that it emits, where nothing does.
///
/// The assignments with which `draft.initial.action` begins become start values. Any other
/// variable starts as `false`, 0 or the empty text, and those also stand in for `null`.
pub(crate) fn declare_variables(draft: &mut Draft) {
    let mut typer = Typer {
        sorts: Sorts::new(draft),
        outputs: IndexMap::new(),
        assigned: FxHashSet::default(),
        warnings: Vec::new(),
    };
    visit(draft, &mut |slot, input| typer.infer(slot, input));
    typer.sorts.spread_reals();
    visit(draft, &mut |slot, input| typer.convert(slot, input));
    typer.declare_variables(draft);
    typer.declare_parameters(draft);
    typer.declare_outputs(draft);
    draft.warnings.append(&mut typer.warnings);
}

/// A parameter of an input, whose type [`declare_variables`] works out from its use.
pub(crate) fn untyped_parameter(name: Name) -> Parameter {
    Parameter { ty: Type::Named(Name::new(UNTYPED, name.span)), name }
}

const UNTYPED: &str = "?";

struct Typer {
    sorts: Sorts,
    outputs: IndexMap<String, (Span, Vec<Term>)>,
    assigned: FxHashSet<String>,
    warnings: Vec<Diagnostic>,
}

/// What a converted expression gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gives {
    Null,
    Bool,
    Int,
    Real,
    Text,
}

impl Gives {
    fn zero(self, span: Span) -> Expr {
        let kind = match self {
            Self::Null | Self::Bool => ExprKind::Bool(false),
            Self::Int => ExprKind::Int(0),
            Self::Real => ExprKind::Real(0.0),
            Self::Text => ExprKind::Text(String::new()),
        };
        Expr { kind, span }
    }

    /// Converts an expression that gives this into one that gives `wanted`, as ECMAScript would.
    fn coerce(self, expr: &mut Expr, wanted: Self) {
        let span = expr.span;
        let int = |value| Expr { kind: ExprKind::Int(value), span };
        match (self, wanted, &expr.kind) {
            (Self::Null, ..) => *expr = wanted.zero(span),
            (_, Self::Bool, ExprKind::Text(text)) => expr.kind = ExprKind::Bool(!text.is_empty()),
            (Self::Int | Self::Real | Self::Text, Self::Bool, _) => wrap(expr, |value| {
                ExprKind::Binary(BinaryOp::NotEqual, Box::new(value), Box::new(self.zero(span)))
            }),
            (Self::Bool, Self::Int | Self::Real, _) => {
                wrap(expr, |truth| ExprKind::Conditional(Box::new([truth, int(1), int(0)])));
                Self::Int.coerce(expr, wanted);
            }
            (Self::Int, Self::Real, ExprKind::Int(value)) => {
                expr.kind = ExprKind::Real(*value as f64);
            }
            (Self::Int, Self::Real, _) => {
                wrap(expr, |value| ExprKind::Call(Name::new("real", span), vec![value]));
            }
            _ => {}
        }
    }
}

impl Typer {
    fn infer(&mut self, slot: Slot, input: Option<&str>) {
        match slot {
            Slot::Raise { .. } => {}
            Slot::Condition(expr) => _ = self.sorts.infer(expr, input),
            Slot::Delay(expr) => _ = self.sorts.arithmetic([&*expr], input),
            Slot::Assign { target, operator, value } => {
                if operator.take_if(|op| *op == BinaryOp::Divide).is_some() {
                    let old = Expr { kind: ExprKind::Name(target.text.clone()), span: target.span };
                    wrap(value, |by| ExprKind::Binary(BinaryOp::Divide, old.into(), by.into()));
                }
                let variable = self.sorts.named(&target.text, target.span, input);
                let value = match operator {
                    None => self.sorts.infer(value, input),
                    Some(_) => self.sorts.arithmetic([&*value], input),
                };
                self.sorts.flow(value, variable);
                self.assigned.insert(target.text.clone());
            }
            Slot::Emit { output, args } => {
                let sorts = &mut self.sorts;
                let (_, parameters) =
                    self.outputs.entry(output.text.clone()).or_insert_with(|| {
                        (output.span, args.iter().map(|_| sorts.fresh(Sort::Unknown)).collect())
                    });
                for (index, arg) in args.iter().enumerate() {
                    let arg = sorts.infer(arg, input);
                    if let Some(&parameter) = parameters.get(index) {
                        sorts.flow(arg, parameter);
                    }
                }
            }
        }
    }

    fn gives(&self, term: Term) -> Gives {
        match self.sorts.sort(term) {
            Sort::Unknown | Sort::Bool => Gives::Bool,
            Sort::Number if self.sorts.is_real(term) => Gives::Real,
            Sort::Number => Gives::Int,
            Sort::Text => Gives::Text,
        }
    }

    fn convert(&mut self, slot: Slot, input: Option<&str>) {
        match slot {
            Slot::Raise { .. } => {}
            Slot::Condition(expr) => self.convert_to(expr, Gives::Bool, input),
            Slot::Delay(expr) => self.convert_to(expr, Gives::Int, input),
            Slot::Assign { target, value, .. } => {
                let variable = self.sorts.named(&target.text, target.span, input);
                self.convert_to(value, self.gives(variable), input);
            }
            Slot::Emit { output, args } => {
                let parameters = self.outputs[&output.text].1.clone();
                for (arg, parameter) in args.iter_mut().zip(parameters) {
                    self.convert_to(arg, self.gives(parameter), input);
                }
            }
        }
    }

    fn convert_to(&mut self, expr: &mut Expr, wanted: Gives, input: Option<&str>) {
        self.convert_parts(expr, input).coerce(expr, wanted);
    }

    /// Converts operands to the widest of what they give and `least`, and returns that.
    fn convert_alike(
        &mut self,
        parts: &mut [&mut Expr],
        least: Gives,
        input: Option<&str>,
    ) -> Gives {
        let given: Vec<_> = parts.iter_mut().map(|part| self.convert_parts(part, input)).collect();
        let widest = given.iter().copied().fold(least, Gives::max);
        parts.iter_mut().zip(given).for_each(|(part, gives)| gives.coerce(part, widest));
        widest
    }

    fn convert_parts(&mut self, expr: &mut Expr, input: Option<&str>) -> Gives {
        let span = expr.span;
        match &mut expr.kind {
            ExprKind::Int(_) => Gives::Int,
            ExprKind::Real(_) => Gives::Real,
            ExprKind::Text(_) => Gives::Text,
            ExprKind::Name(name) if name == NULL => Gives::Null,
            ExprKind::Name(name) => {
                let term = self.sorts.named(name, span, input);
                self.gives(term)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                self.convert_to(operand, Gives::Bool, input);
                Gives::Bool
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => {
                self.convert_alike(&mut [operand], Gives::Int, input)
            }
            ExprKind::Binary(op, left, right) => self.convert_binary(*op, [left, right], input),
            ExprKind::Conditional(parts) => {
                let [condition, then, otherwise] = &mut **parts;
                self.convert_to(condition, Gives::Bool, input);
                self.convert_alike(&mut [then, otherwise], Gives::Bool, input)
            }
            ExprKind::Call(name, args) if MATH.contains(&name.text.as_str()) => {
                let least = if rounds(name) { Gives::Real } else { Gives::Int };
                let widest = self.convert_alike(&mut Vec::from_iter(args), least, input);
                if rounds(name) { Gives::Int } else { widest }
            }
            _ => Gives::Bool,
        }
    }

    fn convert_binary(
        &mut self,
        op: BinaryOp,
        mut sides: [&mut Expr; 2],
        input: Option<&str>,
    ) -> Gives {
        match op {
            BinaryOp::And | BinaryOp::Or => {
                sides.into_iter().for_each(|side| self.convert_to(side, Gives::Bool, input));
                Gives::Bool
            }
            BinaryOp::Equal | BinaryOp::NotEqual => {
                let is_null =
                    |side: &&&mut Expr| matches!(&side.kind, ExprKind::Name(n) if n == NULL);
                if let Some(null) = sides.iter().find(is_null) {
                    let message = "`false`, 0 and the empty text count as having no value here";
                    self.warnings.push(Diagnostic::warning(null.span, message));
                }
                self.convert_alike(&mut sides, Gives::Bool, input);
                Gives::Bool
            }
            BinaryOp::Divide => self.convert_alike(&mut sides, Gives::Real, input),
            _ => {
                let widest = self.convert_alike(&mut sides, Gives::Int, input);
                if op.is_comparison() { Gives::Bool } else { widest }
            }
        }
    }

    /// Takes from the initial action those first assignments that need only each other.
    fn take_start_values(&self, draft: &mut Draft) -> IndexMap<String, Expr> {
        let mut starts = IndexMap::new();
        for statement in &mut draft.initial.action {
            let StatementKind::Assign { target, operator: None, value } = &mut statement.kind
            else {
                break;
            };
            let must_wait = any_part(value, &mut |part| match part {
                ExprKind::Name(name) => !starts.contains_key(name),
                _ => matches!(part, ExprKind::Active(_)),
            });
            let is_new = self.sorts.undeclared.contains_key(&target.text)
                && !starts.contains_key(&target.text);
            if must_wait || !is_new {
                break;
            }
            starts.insert(target.text.clone(), (**value).clone());
        }
        draft.initial.action.drain(..starts.len());
        starts
    }

    fn declare_variables(&mut self, draft: &mut Draft) {
        let mut starts = self.take_start_values(draft);
        for (name, (term, span)) in self.sorts.undeclared.clone() {
            self.sorts.allow_empty(term);
            let gives = self.gives(term);
            if !self.assigned.contains(&name) {
                let zero = match gives {
                    Gives::Null | Gives::Bool => "false",
                    Gives::Int | Gives::Real => "0",
                    Gives::Text => "empty",
                };
                let message = format!("nothing sets `{}`, so it is always {zero}", excerpt(&name));
                self.warnings.push(Diagnostic::warning(span, message));
            }
            starts.entry(name).or_insert_with(|| gives.zero(span));
        }
        for (name, start) in starts {
            let (term, span) = self.sorts.undeclared[&name];
            let ty = self.sorts.type_of(term, span);
            draft.variables.push(Variable { name: Name::new(name, span), ty, start });
        }
    }

    fn declare_parameters(&mut self, draft: &mut Draft) {
        for input in &mut draft.inputs {
            for Parameter { name, ty } in &mut input.parameters {
                if matches!(ty, Type::Named(ty) if ty.text == UNTYPED) {
                    let term = self.sorts.named(&name.text, name.span, Some(&input.name.text));
                    self.sorts.allow_empty(term);
                    *ty = self.sorts.type_of(term, name.span);
                }
            }
        }
    }

    fn declare_outputs(&mut self, draft: &mut Draft) {
        let declared: FxHashSet<_> = draft.outputs.iter().map(|o| o.name.text.clone()).collect();
        for (name, (span, terms)) in self.outputs.iter().filter(|o| !declared.contains(o.0)) {
            let parameters = terms.iter().zip(1..).map(|(&term, number)| Parameter {
                name: Name::new(format!("value{number}"), *span),
                ty: self.sorts.type_of(term, *span),
            });
            let name = Name::new(name, *span);
            draft.outputs.push(Signature { name, parameters: parameters.collect(), returns: None });
        }
    }
}
