//! The parts of `event [guard] / action`, for people: no name of an event or an output is quoted.

use sneakpath_model::{ActionId, InputId, Model, Statement, StatementKind};

/// An event with the names of its parameters. That of an eventless transition is empty.
pub fn event_caption(model: &Model, event: InputId) -> String {
    let signature = &model[event];
    applied(&signature.name, signature.parameters.iter().map(|each| each.name.clone()))
}

/// An action on one line. An output goes by its bare name, as in a Mealy machine.
pub fn action_caption(model: &Model, action: ActionId) -> String {
    let show = |statement: &Statement| match statement.kind {
        StatementKind::Emit(output) => {
            applied(&model[output].name, statement.exprs.iter().map(|arg| model.show_expr(arg)))
        }
        _ => model.show_statement(statement),
    };
    model[action].statements.iter().map(show).collect::<Vec<_>>().join("; ")
}

fn applied(name: &str, args: impl Iterator<Item = String>) -> String {
    match args.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => name.to_owned(),
        args => format!("{name}({args})"),
    }
}
