//! Puts a rule's statements in an order in which none reads what an earlier one has changed.

use indexmap::IndexSet;
use sneakpath_model::quoted;

use super::Names;
use crate::class::infer::{Ending, Rule};
use crate::class::term::{Op, Term};

/// `finish` makes the last changes to a term.
pub fn statements(rule: &Rule, names: &Names<'_>, finish: &dyn Fn(&Term) -> Term) -> Vec<String> {
    let is_assigned = |variable: usize| rule.assignments.iter().any(|it| it.0 == variable);
    // The term as it reads after the assignments, if it can.
    let afterwards = |term: &Term| match rule
        .assignments
        .iter()
        .find(|it| it.1 == *term && term.variables().next().is_some())
    {
        Some((variable, _)) => Some(Term::Variable(*variable)),
        None => (!term.variables().any(is_assigned)).then(|| term.clone()),
    };
    let code = |term: &Term| names.code(&finish(term));
    let emits = |now: &dyn Fn(&Term) -> Option<Term>| {
        let lines = rule.emits.iter().map(|emit| {
            let arguments = emit
                .arguments
                .iter()
                .map(|it| Some(code(&now(it)?)))
                .collect::<Option<Vec<_>>>()?;
            let arguments = if arguments.is_empty() {
                String::new()
            } else {
                format!("({})", arguments.join(", "))
            };
            let statement = format!("emit {}{arguments}", quoted(&emit.name));
            match &emit.condition {
                Some(condition) => Some(format!("if {} {{ {statement} }}", code(&now(condition)?))),
                None => Some(statement),
            }
        });
        lines.collect::<Option<Vec<_>>>()
    };
    let (mut before, mut after) = match emits(&afterwards) {
        Some(lines) => (Vec::new(), lines),
        None => (emits(&|it| Some(it.clone())).unwrap_or_default(), Vec::new()),
    };
    match (&rule.ending, &rule.result) {
        (Ending::Throws(class), _) => after.push(format!("throw {}", quoted(class))),
        (_, Some(result)) if let Some(term) = afterwards(result) => {
            after.push(format!("return {}", code(&term)))
        }
        (_, Some(result)) => {
            before.push(format!("let answer = {}", code(result)));
            after.push("return answer".to_owned());
        }
        _ => {}
    }
    let assignments = rule.assignments.iter().map(|(variable, term)| (*variable, finish(term)));
    [before, in_order(assignments.collect(), names), after].concat()
}

fn in_order(mut waiting: Vec<(usize, Term)>, names: &Names<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    let is_place = |it: &&Term| matches!(it, Term::Call(Op::Rank | Op::IndexOf, _));
    let places = IndexSet::<_>::from_iter(
        waiting.iter().flat_map(|it| it.1.parts()).filter(is_place).cloned(),
    );
    for (term, name) in places.iter().zip(["place", "other_place"]) {
        lines.push(keep(term, name, &mut waiting, names));
    }
    while !waiting.is_empty() {
        let is_read = |own: usize| {
            waiting.iter().any(|it| it.0 != own && it.1.variables().any(|it| it == own))
        };
        match waiting.iter().position(|it| !is_read(it.0)) {
            Some(next) => lines.push(assignment(&waiting.remove(next), names)),
            None => {
                let variable = Term::Variable(waiting[0].0);
                let name = format!("old_{}", names.code(&variable).trim_matches('`'));
                lines.push(keep(&variable, &name, &mut waiting, names));
            }
        }
    }
    lines
}

/// Puts a term in a local, which the assignments then use.
fn keep(term: &Term, name: &str, waiting: &mut [(usize, Term)], names: &Names<'_>) -> String {
    waiting
        .iter_mut()
        .for_each(|it| it.1 = it.1.replaced(&|it| (it == term).then(|| Term::Code(name.into()))));
    format!("let {name} = {}", names.code(term))
}

fn assignment((variable, term): &(usize, Term), names: &Names<'_>) -> String {
    let own = Term::Variable(*variable);
    let (place, value) = match term {
        Term::Call(Op::Put | Op::Updated, parts) if parts[0] == own => {
            (Op::At.of([&own, &parts[1]]), &parts[2])
        }
        _ => (own, term),
    };
    match value {
        Term::Call(op @ (Op::Add | Op::Sub), both) if both[0] == place => {
            format!(
                "{} {}= {}",
                names.code(&place),
                if *op == Op::Add { '+' } else { '-' },
                names.code(&both[1])
            )
        }
        Term::Call(Op::Add, both) if both[1] == place && names.is_number(*variable) => {
            format!("{} += {}", names.code(&place), names.code(&both[0]))
        }
        _ => format!("{} = {}", names.code(&place), names.value_for(*variable, value)),
    }
}
