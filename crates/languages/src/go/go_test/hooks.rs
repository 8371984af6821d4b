//! Has each test of a woven copy mark its start and its end, since `testing` offers no hook for that.

use std::fs;
use std::path::Path;

use sneakpath_mutate::syntax::{Node, Role, Source};
use sneakpath_process::BuildError;

use crate::go::dialect::GRAMMAR;
use crate::go::runtime::{self, NAME};
use crate::go::scopes::{listed, names_in};

/// The functions of a file that `go test` runs.
pub(super) fn tests_in(file: &Path) -> Result<Vec<String>, BuildError> {
    let source = Source::read(&GRAMMAR, file).map_err(BuildError::file("read", file))?;
    let tests = source.root().children().into_iter().filter(|&it| is_test(it));
    Ok(tests.map(|test| test.field_text("name").to_owned()).collect())
}

fn is_test(function: Node<'_>) -> bool {
    let name = function.field_text("name");
    let rest = ["Test", "Fuzz", "Example"].iter().find_map(|start| name.strip_prefix(start));
    let parameters = listed(function, "parameters");
    let takes_test = matches!(parameters[..], [only] if only.text().ends_with(['T', 'F']));
    function.kind() == "function_declaration"
        && rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        && if name.starts_with("Example") { parameters.is_empty() } else { takes_test }
}

/// No line moves. A file that is no text is left to the compiler.
pub(super) fn add_to(file: &Path) -> Result<(), BuildError> {
    let Ok(mut text) = fs::read_to_string(file) else { return Ok(()) };
    let source = Source::parse(&GRAMMAR, text.clone()).map_err(BuildError::unreadable)?;
    let root = source.root();
    let mut additions = Vec::from_iter(root.children().into_iter().filter_map(beginning));
    additions.extend(root.descendants().filter_map(pause));
    let Some(import) = runtime::import_in(root) else { return Ok(()) };
    if additions.is_empty() || text.contains(&import.1) {
        return Ok(());
    }
    additions.push(import);
    additions.sort_by_key(|&(place, _)| place);
    additions.iter().rev().for_each(|(place, added)| text.insert_str(*place, added));
    // The files of a module from the cache cannot be written to, but can be replaced.
    fs::remove_file(file)
        .and_then(|()| fs::write(file, text))
        .map_err(BuildError::file("write", file))
}

fn beginning(function: Node<'_>) -> Option<(usize, String)> {
    let (body, name) =
        (function.field("body").filter(|_| is_test(function))?, function.field_text("name"));
    let mut parameters =
        listed(function, "parameters").into_iter().flat_map(names_in).map(Node::text);
    let text = match parameters.find(|&it| it != "_") {
        Some(test) => format!("if {test} != nil {{ {NAME}.Begin({test}, `{name}`) }};"),
        None => format!("defer {NAME}.BeginExample(`{name}`)();"),
    };
    Some((body.range().start + 1, text))
}

fn pause(node: Node<'_>) -> Option<(usize, String)> {
    let is_statement = node.role() == Role::Effect;
    let receiver = node.text().strip_suffix(".Parallel()").filter(|_| is_statement)?;
    let is_variable = receiver.chars().all(|it| it.is_alphanumeric() || it == '_');
    (is_variable && node.parent()?.kind() == "statement_list")
        .then(|| (node.range().start, format!("{NAME}.Pause({receiver}); ")))
}
