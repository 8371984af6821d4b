//! GraphWalker's models, in JSON and in yEd's GraphML: files to diagrams, diagrams to one graph,
//! and that to a machine.

mod code;
mod graph;
mod graphml;
mod json;
mod label;
mod machine;
mod overlap;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Draft, Name};
use sneakpath_model::{Diagnostic, Source, Span};

use self::graph::Graph;

type Diagrams = Result<Vec<Diagram>, Diagnostic>;

/// What GraphWalker calls a model. Its variables are its own.
#[derive(Default)]
struct Diagram {
    name: Option<String>,
    span: Span,
    actions: Vec<Name>,
    vertices: Vec<Element>,
    edges: Vec<Edge>,
    /// The id of a vertex or an edge.
    start: Option<Name>,
    warnings: Vec<Diagnostic>,
}

/// A vertex, or what an edge has in common with one. Its code is still text.
#[derive(Clone, Default)]
struct Element {
    id: String,
    name: Option<String>,
    span: Span,
    guard: Option<Name>,
    actions: Vec<Name>,
    tags: Vec<String>,
    shared: Option<String>,
    blocked: bool,
}

struct Edge {
    element: Element,
    /// An edge from nowhere is a way to start.
    source: Option<Name>,
    target: Name,
}

pub(super) fn read_json(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    interpret(json::diagrams(file, text))
}

pub(super) fn read_graphml(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    interpret(graphml::diagrams(file, text))
}

/// Reads files in either format as one model.
pub(super) fn read_together(sources: &[Source]) -> Result<Draft, Vec<Diagnostic>> {
    let per_file = sources.iter().zip(0..).map(|(source, file)| {
        let read = if is_graphml(source.text()) { graphml::diagrams } else { json::diagrams };
        let mut diagrams = read(file, source.text())?;
        let stem = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
        for diagram in &mut diagrams {
            diagram.name.get_or_insert_with(|| stem.to_string());
        }
        Ok(diagrams)
    });
    interpret(per_file.collect::<Result<_, _>>().and_then(joined))
}

/// Files that merely lie in one folder are no model.
fn joined(files: Vec<Vec<Diagram>>) -> Diagrams {
    fn shared_names(file: &[Diagram]) -> FxHashSet<&String> {
        file.iter().flat_map(|diagram| &diagram.vertices).flat_map(|it| &it.shared).collect()
    }
    let mut sharers = FxHashMap::<_, usize>::default();
    for name in files.iter().flat_map(|file| shared_names(file)) {
        *sharers.entry(name).or_default() += 1;
    }
    match files.iter().find(|file| shared_names(file).iter().all(|name| sharers[name] == 1)) {
        Some(alone) => {
            let start = Span { end: alone[0].span.start + 1, ..alone[0].span };
            let message = "this file has no shared state in common with the others in its folder";
            Err(Diagnostic::error(start, message).help("name one file, or move this one away"))
        }
        None => Ok(files.into_iter().flatten().collect()),
    }
}

pub(super) fn is_json(text: &str) -> bool {
    crate::syntax::json::sections(text)
        .iter()
        .any(|key| matches!(key.as_str(), "models" | "vertices"))
}

pub(super) fn is_graphml(text: &str) -> bool {
    crate::syntax::xml::root_name(text) == Some("graphml")
}

fn interpret(diagrams: Diagrams) -> Result<Draft, Vec<Diagnostic>> {
    let diagrams = diagrams.map_err(|error| vec![error])?;
    let warnings: Vec<_> = diagrams.iter().flat_map(|it| it.warnings.iter().cloned()).collect();
    let mut draft = Graph::join(diagrams).map(machine::build);
    match &mut draft {
        Ok(draft) => draft.warnings.extend(warnings),
        Err(errors) => errors.truncate(crate::read::MAX_ERRORS),
    }
    draft
}
