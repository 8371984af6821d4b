//! Finds the variables whose values can no longer show.
//!
//! A mutant that differs from the model only in those has come back into step with it. Without
//! this, proving that a forgotten clean-up is harmless means visiting every stale value.

use fixedbitset::FixedBitSet;

use super::Machine;
use super::layout::{slot_of, state_in};
use super::patch::Patch;
use super::program::Outline;
use crate::expr::{Expr, Op, Statement};
use crate::id::VariableId;
use crate::model::Otherwise;
use crate::operator::BinaryOp;

/// For each state of one machine, the variables that may affect what it does from there on.
pub struct Liveness(Vec<FixedBitSet>);

fn can_fault(expr: &Expr) -> bool {
    expr.walk().any(|part| matches!(part.op, Op::Binary(BinaryOp::Divide | BinaryOp::Remainder)))
}

/// Turns the variables live after the statements into those live before them.
fn pass_backwards(statements: &[Statement], live: &mut FixedBitSet) {
    for statement in statements.iter().rev() {
        if let Some((variable, value)) = statement.assignment() {
            if !live.contains(variable.index()) && !can_fault(value) {
                continue;
            }
            live.remove(variable.index());
        }
        live.extend(statement.exprs().iter().flat_map(Expr::variables).map(VariableId::index));
    }
}

impl Liveness {
    pub fn of(machine: &Machine<'_>) -> Self {
        let model = machine.model;
        let mut everywhere = FixedBitSet::with_capacity(model.variables.len());
        if let Otherwise::Answer(answer) = model.otherwise {
            let statements = match machine.patch() {
                Some(Patch::Action { action, statements }) if *action == answer => statements,
                _ => &model[answer].statements,
            };
            pass_backwards(statements, &mut everywhere);
        }
        let replaced = machine.patch().and_then(|patch| patch.transition(model));
        let kept = model.transition_ids().filter(|&transition| Some(transition) != replaced);
        let patched = machine.patch().and_then(|patch| patch.outline(model));
        let mut incoming = vec![Vec::new(); model.states.len()];
        for outline in kept.map(|transition| Outline::of(model, transition)).chain(patched) {
            incoming[outline.target.index()].push(outline);
        }

        let mut live = vec![everywhere; model.states.len()];
        let mut pending: Vec<_> = (0..live.len()).collect();
        while let Some(target) = pending.pop() {
            for outline in &incoming[target] {
                let mut needed = live[target].clone();
                pass_backwards(outline.statements, &mut needed);
                let guard = outline.guard.condition();
                needed.extend(guard.into_iter().flat_map(Expr::variables).map(VariableId::index));
                let source = outline.source.index();
                if !needed.is_subset(&live[source]) {
                    live[source].union_with(&needed);
                    pending.push(source);
                }
            }
        }
        Self(live)
    }

    /// Gives the dead variables of `config` the values that they have in `like`.
    pub fn align(&self, config: &mut [i64], like: &[i64]) {
        for dead in self.0[state_in(config).index()].zeroes() {
            let slot = slot_of(VariableId::new(dead));
            config[slot] = like[slot];
        }
    }
}
