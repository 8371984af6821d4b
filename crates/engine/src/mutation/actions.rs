//! Operators on what actions emit and assign.

use sneakpath_model::{
    ActionId, BinaryOp, Expr, InputId, Model, Op, OutputId, Owner, Patch, Statement, StatementKind,
    UnaryOp, VariableId,
};

use super::terms::{changes, leaves_like, names_like, negated, number};
use super::{Offers, other_than, push_new};

/// One statement of one action.
#[derive(Clone, Copy)]
struct Site<'m> {
    action: ActionId,
    /// The input whose parameters are in scope.
    input: Option<InputId>,
    body: &'m [Statement],
    statement: &'m Statement,
}

impl Site<'_> {
    /// The action with this statement replaced, or deleted.
    fn becomes(&self, replacement: Option<StatementKind>) -> Patch {
        let statements =
            self.body.iter().filter_map(|each| match std::ptr::eq(each, self.statement) {
                true => replacement.clone().map(|kind| Statement { kind, span: each.span }),
                false => Some(each.clone()),
            });
        Patch::Action { action: self.action, statements: statements.collect() }
    }
}

fn sites(model: &Model) -> impl Iterator<Item = Site<'_>> {
    model.action_ids().flat_map(move |action| {
        let (input, body) = (model.input_of(action), model[action].statements.as_slice());
        body.iter().map(move |statement| Site { action, input, body, statement })
    })
}

pub(super) fn output(model: &Model, out: &mut Offers<'_>) {
    for site in sites(model) {
        let Statement { kind: StatementKind::Emit { output, args }, span } = site.statement else {
            continue;
        };
        out.one(*span, || site.becomes(None));
        out.family(*span, model.outputs.len() - 1, |index| {
            let output = OutputId::new(other_than(output.index(), index));
            let args = model[output].parameters.iter().enumerate().map(|(position, parameter)| {
                let kept = args.get(position).filter(|arg| parameter.ty.accepts(&arg.ty)).cloned();
                kept.unwrap_or_else(|| {
                    Expr::leaf(Op::Literal(parameter.ty.plainest()), parameter.ty.clone(), *span)
                })
            });
            site.becomes(Some(StatementKind::Emit { output, args: args.collect() }))
        });
    }
}

pub(super) fn output_parameter(model: &Model, out: &mut Offers<'_>) {
    for site in sites(model) {
        let StatementKind::Emit { output, args } = &site.statement.kind else { continue };
        for (position, arg) in args.iter().enumerate() {
            for other in leaves_like(model, site.input, arg).iter().filter(|other| *other != arg) {
                out.one(arg.span, || {
                    let mut args = args.clone();
                    args[position] = other.clone();
                    site.becomes(Some(StatementKind::Emit { output: *output, args }))
                });
            }
        }
    }
}

pub(super) fn assignment(model: &Model, out: &mut Offers<'_>) {
    // Each distinct assignment, with the input that it needs to be in scope.
    let mut written: Vec<Vec<(Option<InputId>, &Expr)>> = vec![Vec::new(); model.variables.len()];
    for site in sites(model) {
        if let Some((variable, value)) = site.statement.assignment() {
            let needs = site
                .input
                .filter(|_| value.walk().any(|part| matches!(part.op, Op::Parameter(..))));
            push_new(&mut written[variable.index()], (needs, value));
        }
    }
    let borrowable = |variable: VariableId, input: Option<InputId>| {
        let in_scope = written[variable.index()]
            .iter()
            .filter(move |(needs, _)| needs.is_none() || *needs == input);
        in_scope.map(|(_, value)| *value)
    };

    for site in sites(model) {
        let Some((variable, value)) = site.statement.assignment() else { continue };
        out.one(site.statement.span, || site.becomes(None));
        // The first two would be the assignment itself, and its deletion over again.
        let mut values =
            vec![value.clone(), Expr::leaf(Op::Variable(variable), value.ty.clone(), value.span)];
        let others = other_terms(model, site.input, value)
            .into_iter()
            .chain(borrowable(variable, site.input).cloned());
        others.for_each(|other| push_new(&mut values, other));
        out.family(site.statement.span, values.len() - 2, |index| {
            site.becomes(Some(StatementKind::Assign { variable, value: values[index + 2].clone() }))
        });
    }
    for action in model.action_ids().filter(|_| !model.variables.is_empty()) {
        let Owner::Transition(transition) = model[action].owner else { continue };
        let (body, span) = (&model[action].statements, model[transition].span);
        let assigns = |variable| {
            body.iter().filter_map(Statement::assignment).any(|(each, _)| each == variable)
        };
        for variable in model.variable_ids().filter(|&variable| !assigns(variable)) {
            for value in borrowable(variable, model.input_of(action)) {
                out.one(span, || {
                    let borrowed = Statement {
                        kind: StatementKind::Assign { variable, value: value.clone() },
                        span,
                    };
                    Patch::Action {
                        action,
                        statements: body.iter().cloned().chain([borrowed]).collect(),
                    }
                });
            }
        }
    }
}

/// A right side with one term added, dropped or replaced.
fn other_terms(model: &Model, input: Option<InputId>, value: &Expr) -> Vec<Expr> {
    let dropped_or_replaced = changes(value, |part| match part.op {
        _ if part.operands.is_empty() => leaves_like(model, input, part),
        Op::Binary(BinaryOp::Subtract) => {
            vec![part.operands[0].clone(), Expr::unary(UnaryOp::Negate, part.operands[1].clone())]
        }
        _ => part.operands.iter().filter(|operand| part.ty.accepts(&operand.ty)).cloned().collect(),
    });
    let mut others: Vec<_> =
        dropped_or_replaced.iter().map(|change| change.applied_to(value)).collect();
    if !value.ty.is_number() {
        others.push(negated(value));
    } else if model.constant_value(value) != Some(0) {
        // A term added to zero is a term replaced.
        let terms = names_like(model, input, value).into_iter().chain([number(1, value.span)]);
        others.extend(terms.map(|term| Expr::binary(BinaryOp::Add, value.clone(), term)));
    }
    others
}
