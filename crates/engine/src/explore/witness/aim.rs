//! The condition on a configuration under which a mutant parts from the model.
//!
//! It only steers a search, whose tests are confirmed. So it may be rough: loops are passed over,
//! and so is what a branch assigns.

use std::cell::Cell;

use rustc_hash::FxHashMap;
use sneakpath_model::{
    ActionId, BinaryOp, Expr, Guard, Model, Op, Owner, Patch, StateId, Statement, StatementKind,
    TransitionId, Type, UnaryOp,
};

use crate::explore::guard::explicit_guard;

/// The most parts of expressions that are written out for one aim.
const MAX_PARTS: usize = 2000;
/// The most transitions that are tried for a mutant of a function.
const MAX_CALLERS: usize = 4;

pub(super) struct Aim {
    pub state: Option<StateId>,
    pub condition: Expr,
}

/// None where no variable has a say.
pub(super) fn aims(model: &Model, patch: &Patch) -> Vec<Aim> {
    let parts_left = Cell::new(0);
    let scopes = || {
        parts_left.set(MAX_PARTS);
        [None, Some(patch)].map(|patch| Scope {
            model,
            patch,
            values: FxHashMap::default(),
            parts_left: &parts_left,
        })
    };
    let in_transition = |transition| in_transition(scopes(), transition);
    let mut aims: Vec<_> = match *patch {
        Patch::Guard { transition, .. } => Vec::from_iter(in_transition(transition)),
        Patch::Action { action, .. } => match model[action].owner {
            Owner::Transition(transition) => Vec::from_iter(in_transition(transition)),
            Owner::Function(_) => {
                model.transition_ids().filter_map(in_transition).take(MAX_CALLERS).collect()
            }
            _ => {
                let condition = in_action(scopes(), action).and_then(all_of);
                Vec::from_iter(condition.map(|condition| Aim { state: None, condition }))
            }
        },
        Patch::Sneak { state, ref guard, .. } => {
            let condition = scopes()[0].guard(guard);
            Vec::from_iter(condition.map(|condition| Aim { state: Some(state), condition }))
        }
        _ => Vec::new(),
    };
    aims.retain(|aim| aim.condition.variables().next().is_some());
    aims
}

/// Conditions that must all hold.
type Path = Vec<Expr>;

fn all_of(path: Path) -> Option<Expr> {
    path.into_iter().reduce(and)
}

fn and(one: Expr, other: Expr) -> Expr {
    if other.op == Op::Literal(1) { one } else { Expr::binary(BinaryOp::And, one, other) }
}

fn not(condition: &Expr) -> Expr {
    Expr::unary(UnaryOp::Not, condition.clone())
}

/// Booleans get `&&` and `||`, through which a distance can be measured.
fn choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    if then.ty == Type::Bool {
        // A literal would seem to be one step from changing, wherever the search is.
        let ways = [(not(&condition), otherwise), (condition.clone(), then.clone())];
        let open = ways.into_iter().filter(|(_, value)| value.op != Op::Literal(0));
        let either = |one, other| Expr::binary(BinaryOp::Or, one, other);
        return open.map(|(way, value)| and(way, value)).reduce(either).unwrap_or(then);
    }
    let (ty, span) = (then.ty.widened(), then.span);
    Expr { op: Op::Conditional, operands: vec![condition, then, otherwise], ty, span }
}

fn differs(old: Expr, new: Expr) -> Expr {
    match (&old.operands[..], &new.operands[..]) {
        _ if old.ty == Type::Bool => choice(old, not(&new), new),
        ([one, ..], [other, ..])
            if old.op == Op::Conditional && new.op == Op::Conditional && one != other =>
        {
            differs(one.clone(), other.clone())
        }
        _ => Expr::binary(BinaryOp::NotEqual, old, new),
    }
}

fn in_transition(scopes: [Scope<'_>; 2], transition: TransitionId) -> Option<Aim> {
    let model = scopes[0].model;
    let written = explicit_guard(model, transition);
    let patched = match scopes[1].patch {
        Some(Patch::Guard { guard, .. }) => guard,
        _ => &written,
    };
    let condition = match (scopes[0].guard(&written), scopes[1].guard(patched)) {
        (Some(old), Some(new)) if old != new => differs(old, new),
        (Some(old), None) => not(&old),
        (guard, _) => {
            let path = in_action(scopes, model[transition].action)?;
            all_of(guard.into_iter().chain(path).collect())?
        }
    };
    Some(Aim { state: Some(model[transition].source), condition })
}

fn in_action(scopes: [Scope<'_>; 2], action: ActionId) -> Option<Path> {
    let bodies = [scopes[0].body(action), scopes[1].body(action)];
    in_block(scopes, bodies)
}

/// The way to the first difference between two blocks. Nothing if they do the same.
fn in_block(mut scopes: [Scope<'_>; 2], [old, new]: [&[Statement]; 2]) -> Option<Path> {
    let mut path = Path::new();
    for at in 0..old.len().max(new.len()) {
        if old.len() != new.len() && old.get(at) != new.get(at) {
            let extra = if old.len() > new.len() { &old[at] } else { &new[at] };
            path.extend(scopes[0].has_effect(extra));
            return Some(path);
        }
        let (old, new) = (&old[at], &new[at]);
        if old.kind != new.kind {
            return Some(path);
        }
        for exprs in old.exprs.iter().zip(&new.exprs) {
            match (scopes[0].value(exprs.0), scopes[1].value(exprs.1)) {
                (Some(old), Some(new)) if old != new => path.push(differs(old, new)),
                _ if exprs.0 != exprs.1 => {}
                _ => continue,
            }
            return Some(path);
        }
        let condition = (old.kind == StatementKind::If).then(|| scopes[0].value(&old.exprs[0]));
        let ways = condition.flatten().map_or(Vec::new(), |it| vec![it.clone(), not(&it)]);
        for (branch, (old, new)) in old.blocks.iter().zip(&new.blocks).enumerate() {
            if let Some(inner) = in_block(scopes.clone(), [old, new]) {
                path.extend(ways.get(branch).cloned().into_iter().chain(inner));
                return Some(path);
            }
            let ends =
                |it: &Statement| matches!(it.kind, StatementKind::Return | StatementKind::Throw(_));
            path.extend(ways.get(branch).filter(|_| old.iter().any(ends)).map(not));
        }
        scopes[0].run(old);
        scopes[1].run(new);
    }
    None
}

/// The model or the mutant, part of the way through an action.
#[derive(Clone)]
struct Scope<'a> {
    model: &'a Model,
    patch: Option<&'a Patch>,
    /// What has been assigned so far, in terms of the configuration before the step.
    values: FxHashMap<Op, Expr>,
    parts_left: &'a Cell<usize>,
}

fn target_of(statement: &Statement) -> Option<Op> {
    match statement.kind {
        StatementKind::Assign(variable) => Some(Op::Variable(variable)),
        StatementKind::Let(local) | StatementKind::SetLocal(local) => Some(Op::Local(local)),
        _ => None,
    }
}

impl<'a> Scope<'a> {
    fn body(&self, of: ActionId) -> &'a [Statement] {
        match self.patch {
            Some(Patch::Action { action, statements }) if *action == of => statements,
            _ => &self.model[of].statements,
        }
    }

    fn guard(&self, guard: &Guard) -> Option<Expr> {
        self.value(guard.condition()?)
    }

    fn run(&mut self, statement: &Statement) {
        let Some(target) = target_of(statement) else { return };
        match self.value(&statement.exprs[0]) {
            Some(value) => self.values.insert(target, value),
            None => self.values.remove(&target),
        };
    }

    fn has_effect(&self, assignment: &Statement) -> Option<Expr> {
        let (variable, value) = assignment.assignment()?;
        let old = Expr::leaf(Op::Variable(variable), self.model[variable].ty.clone(), value.span);
        Some(differs(self.value(&old)?, self.value(value)?))
    }

    /// The expression with its locals and calls written out.
    fn value(&self, expr: &Expr) -> Option<Expr> {
        let known = self.values.get(&expr.op);
        let parts = known.map_or(1, |value| value.walk().count());
        self.parts_left.set(self.parts_left.get().checked_sub(parts)?);
        if known.is_some() || matches!(expr.op, Op::Local(_) | Op::Wildcard) {
            return known.cloned();
        }
        let operands: Vec<_> =
            expr.operands.iter().map(|it| self.value(it)).collect::<Option<_>>()?;
        let written_out = match (expr.op, &operands[..]) {
            (Op::Call(function), _) => {
                let function = &self.model[function];
                let parameters = function.parameters.iter().map(|&local| Op::Local(local));
                let values = parameters.zip(operands.iter().cloned()).collect();
                Self { values, ..*self }.result(&Vec::from_iter(self.body(function.body)))
            }
            (Op::Conditional, [condition, then, otherwise]) if expr.ty == Type::Bool => {
                self.parts_left.set(self.parts_left.get().checked_sub(condition.walk().count())?);
                Some(choice(condition.clone(), then.clone(), otherwise.clone()))
            }
            _ => None,
        };
        written_out.or(Some(Expr { op: expr.op, operands, ty: expr.ty.clone(), span: expr.span }))
    }

    /// What a function's statements return, unless they loop.
    fn result(mut self, statements: &[&Statement]) -> Option<Expr> {
        for (at, statement) in statements.iter().enumerate() {
            match statement.kind {
                StatementKind::Return => return self.value(&statement.exprs[0]),
                StatementKind::For(_) => return None,
                StatementKind::If => {
                    let condition = self.value(&statement.exprs[0])?;
                    let after = |branch: usize| {
                        let rest = statements[at + 1..].iter().copied();
                        let all: Vec<_> = statement.blocks[branch].iter().chain(rest).collect();
                        self.clone().result(&all)
                    };
                    return Some(choice(condition, after(0)?, after(1)?));
                }
                _ => self.run(statement),
            }
        }
        None
    }
}
