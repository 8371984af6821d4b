//! Joins diagrams into one graph, with its code parsed, its ids resolved and its starts found.

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Expr, Name, Statement};
use sneakpath_model::{Diagnostic, Span};

use super::code::Code;
use super::machine::Names;
use super::{Diagram, Element};
use crate::syntax::text::excerpt;

#[derive(Default)]
pub(super) struct Graph {
    pub name: Option<String>,
    pub actions: Vec<Statement>,
    pub vertices: Vec<Vertex>,
    /// At least one has no source.
    pub arcs: Vec<Arc>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Vertex {
    pub id: String,
    pub label: Label,
    pub shared: Option<String>,
}

#[derive(Clone)]
pub(super) struct Arc {
    /// With none, a walk can start by it.
    pub source: Option<usize>,
    pub target: usize,
    pub guard: Option<Expr>,
    pub label: Label,
}

#[derive(Clone, Default)]
pub(super) struct Label {
    pub name: Option<String>,
    pub span: Span,
    pub action: Vec<Statement>,
    pub tags: Vec<String>,
}

impl Arc {
    fn start_at(target: usize, span: Span) -> Self {
        Self { source: None, target, guard: None, label: Label { span, ..Label::default() } }
    }
}

impl Graph {
    pub fn join(diagrams: Vec<Diagram>) -> Result<Self, Vec<Diagnostic>> {
        let mut graph = Self::default();
        let mut code = Code::new(&diagrams);
        let mut scopes = Names::default();
        let mut missing_starts = Vec::new();
        for diagram in &diagrams {
            let scope = scopes.fresh(diagram.name.as_deref().unwrap_or("model"));
            let mut part = Part { graph: &mut graph, code: &mut code, diagram, scope };
            if !part.add() {
                missing_starts.extend(&diagram.start);
            }
        }
        if graph.vertices.is_empty() && code.errors.is_empty() {
            code.errors.push(Diagnostic::error(diagrams[0].span, "the model has no vertex"));
        }
        if !code.errors.is_empty() {
            return Err(code.errors);
        }
        graph.warnings.append(&mut code.warnings);
        // Studio may write the one start element into every diagram of a file.
        if graph.arcs.iter().all(|arc| arc.source.is_some()) {
            let first = &graph.vertices[0].label;
            let message = "nothing marks the start, so it is this vertex, the first";
            let warning = Diagnostic::warning(first.span, message);
            graph.warnings.push(match missing_starts.first() {
                Some(id) => warning.related(id.span, "no vertex or edge has this id"),
                None => warning,
            });
            graph.arcs.push(Arc::start_at(0, first.span));
        }
        if let [only] = diagrams.as_slice() {
            graph.name = only.name.clone();
        }
        Ok(graph)
    }
}

/// What an id stands for.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Vertex(usize),
    /// The vertex `Start`, which only marks where walks begin.
    Start,
    Blocked,
}

/// One diagram on its way into the graph.
struct Part<'a> {
    graph: &'a mut Graph,
    code: &'a mut Code,
    diagram: &'a Diagram,
    scope: String,
}

impl<'a> Part<'a> {
    /// Returns whether the diagram has the element that it names as its start.
    fn add(&mut self) -> bool {
        let diagram = self.diagram;
        let actions = self.code.actions(&diagram.actions, &self.scope);
        self.graph.actions.extend(actions);
        let places = self.add_vertices();
        self.tell_blocked();
        let start = diagram.start.as_ref().map(|id| id.text.as_str());
        let edges = || diagram.edges.iter().filter(|edge| !edge.element.blocked);
        let start_vertex = start.and_then(|id| places.get(id));
        let start_edge = edges().position(|edge| Some(edge.element.id.as_str()) == start);
        let start_edge = start_edge.filter(|_| start_vertex.is_none());
        if let (Some(&Place::Vertex(vertex)), Some(id)) = (start_vertex, &diagram.start) {
            self.graph.arcs.push(Arc::start_at(vertex, id.span));
        }
        let is_named = start_edge.is_some() || matches!(start_vertex, Some(Place::Vertex(_)));
        for (index, edge) in edges().enumerate() {
            let source = edge.source.as_ref().map_or(Place::Start, |id| self.find(id, &places));
            let Place::Vertex(target) = self.find(&edge.target, &places) else { continue };
            let is_start = start_edge == Some(index);
            let source = match source {
                Place::Blocked => continue,
                Place::Vertex(source) => Some(source),
                Place::Start if is_start || !is_named => None,
                Place::Start => {
                    let message = "no walk can take this edge, since the model starts elsewhere";
                    self.graph.warnings.push(Diagnostic::warning(edge.element.span, message));
                    continue;
                }
            };
            let guard = edge.element.guard.as_ref().and_then(|g| self.code.guard(g, &self.scope));
            let arc = Arc { source, target, guard, label: self.label(&edge.element) };
            if is_start && source.is_some() {
                self.graph.arcs.push(Arc { source: None, ..arc.clone() });
            }
            self.graph.arcs.push(arc);
        }
        start_edge.is_some() || start_vertex.is_some()
    }

    /// A note is a blocked vertex without a name, and needs no word.
    fn tell_blocked(&mut self) {
        let vertices = self.diagram.vertices.iter().filter(|vertex| vertex.name.is_some());
        let edges = self.diagram.edges.iter().map(|edge| &edge.element);
        for element in vertices.chain(edges).filter(|element| element.blocked) {
            let message = "this is marked as blocked, so it is left out";
            self.graph.warnings.push(Diagnostic::warning(element.span, message));
        }
    }

    fn add_vertices(&mut self) -> FxHashMap<&'a str, Place> {
        let diagram = self.diagram;
        let entered: FxHashSet<_> = diagram.edges.iter().map(|edge| &edge.target.text).collect();
        let start = diagram.start.as_ref().map(|id| &id.text);
        let start_edge = diagram.edges.iter().find(|edge| Some(&edge.element.id) == start);
        let start_source = start_edge.and_then(|edge| edge.source.as_ref());
        let mut places = FxHashMap::default();
        for vertex in &diagram.vertices {
            let is_start = match &vertex.name {
                Some(name) => name.eq_ignore_ascii_case("start"),
                None => start_source.is_some_and(|id| id.text == vertex.id),
            };
            let is_plain =
                vertex.actions.is_empty() && vertex.shared.is_none() && vertex.tags.is_empty();
            let place = if vertex.blocked {
                Place::Blocked
            } else if is_start && is_plain && !entered.contains(&vertex.id) {
                Place::Start
            } else {
                let (index, label) = (self.graph.vertices.len(), self.label(vertex));
                let shared = vertex.shared.clone();
                self.graph.vertices.push(Vertex { id: vertex.id.clone(), label, shared });
                if is_start && diagram.start.is_none() {
                    self.graph.arcs.push(Arc::start_at(index, vertex.span));
                }
                Place::Vertex(index)
            };
            if let Some(guard) = &vertex.guard {
                let message = "a vertex has no guard, so this one is left out";
                self.graph.warnings.push(Diagnostic::warning(guard.span, message));
            }
            if places.insert(vertex.id.as_str(), place).is_some() {
                let message = format!("another vertex has the id `{}` too", excerpt(&vertex.id));
                self.code.errors.push(Diagnostic::error(vertex.span, message));
            }
        }
        places
    }

    fn find(&mut self, id: &Name, places: &FxHashMap<&str, Place>) -> Place {
        places.get(id.text.as_str()).copied().unwrap_or_else(|| {
            let message = format!("no vertex has the id `{}`", excerpt(&id.text));
            self.code.errors.push(Diagnostic::error(id.span, message));
            Place::Blocked
        })
    }

    fn label(&mut self, element: &Element) -> Label {
        Label {
            name: element.name.clone(),
            span: element.span,
            action: self.code.actions(&element.actions, &self.scope),
            tags: element.tags.clone(),
        }
    }
}
