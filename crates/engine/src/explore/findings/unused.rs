//! Declarations that nothing uses.

use rustc_hash::FxHashSet;
use sneakpath_model::{Diagnostic, Expr, Model, Op, SignalKind, StatementKind};

pub(super) fn unused(model: &Model) -> Vec<Diagnostic> {
    let invariants =
        model.invariants.iter().chain(model.states.iter().flat_map(|state| &state.invariants));
    let contracts = invariants.chain(model.postconditions.iter().map(|each| &each.condition));
    let named: FxHashSet<_> =
        model.exprs().chain(contracts).flat_map(Expr::walk).map(|expr| expr.op).collect();
    let taken: FxHashSet<_> =
        model.transitions.iter().flat_map(|transition| &transition.triggers).collect();
    let done: FxHashSet<_> = model.statements().map(|statement| statement.kind).collect();

    let mut warnings = Vec::new();
    let mut warn = |span, kind: &str, name: &str, why: &str| {
        warnings.push(Diagnostic::warning(span, format!("unused {kind} `{name}`: {why}")));
    };
    for constant in model.constants.iter().filter(|constant| !constant.used) {
        warn(constant.span, "constant", &constant.name, "nothing names it");
    }
    for function in model.function_ids().filter(|&id| !named.contains(&Op::Call(id))) {
        warn(model[function].span, "function", &model[function].name, "it is never called");
    }
    for variable in model.variable_ids().filter(|&id| !named.contains(&Op::Variable(id))) {
        warn(model[variable].span, "variable", &model[variable].name, "it is never read");
    }
    for input in model.event_ids().filter(|&id| Some(id) != model.catch_all) {
        match model.signal(input) {
            None if !taken.contains(&input) => {
                warn(model[input].span, "input", &model[input].name, "no transition takes it")
            }
            Some(SignalKind::Event) if !taken.contains(&input) => {
                warn(model[input].span, "event", &model[input].name, "no transition takes it")
            }
            None => {
                for (position, parameter) in model[input].parameters.iter().enumerate() {
                    if !named.contains(&Op::Parameter(input, position)) {
                        warn(parameter.span, "parameter", &parameter.name, "it is never read");
                    }
                }
            }
            Some(_) => {}
        }
    }
    for output in model.output_ids().filter(|&id| !done.contains(&StatementKind::Emit(id))) {
        warn(model[output].span, "output", &model[output].name, "it is never emitted");
    }
    warnings
}
