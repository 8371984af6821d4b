//! A diagram as it is drawn: boxes inside boxes, and arrows with text on them.

use rustc_hash::FxHashMap;
use sneakpath_model::draft::{MAX_DEPTH, Name};
use sneakpath_model::{Diagnostic, Span};

use super::alphabet::Names;
use super::assumptions::Assumptions;
use crate::syntax::text::excerpt;

pub(super) type NodeId = usize;

/// The canvas, which holds all other nodes.
pub(super) const TOP: NodeId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    State,
    Parallel,
    Start,
    End,
    Choice,
    Fork,
    Join,
    /// An entry point, an exit point or a pin.
    Point,
    ShallowHistory,
    DeepHistory,
    /// Stood for something that is now said in another way.
    Removed,
}

impl Kind {
    pub fn is_state(self) -> bool {
        matches!(self, Self::State | Self::Parallel)
    }

    pub fn is_history(self) -> bool {
        matches!(self, Self::ShallowHistory | Self::DeepHistory)
    }
}

/// How a line names a node, from the weakest claim on where it lies to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    Target,
    Source,
    Declared,
    /// As the target of a start arrow.
    Started,
}

/// Where a state lies that is named in several places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Where it is declared, or else first named.
    AsDeclared,
    /// In the innermost block that uses it.
    Innermost,
}

pub(super) struct Node {
    pub name: Name,
    pub parent: NodeId,
    pub kind: Kind,
    pub descriptions: Vec<Name>,
    /// It was not drawn, but stands between two dividers or for a branch of a fork.
    pub is_region: bool,
    placed_by: Mention,
}

pub(super) struct Arrow {
    pub from: NodeId,
    pub to: NodeId,
    pub label: Name,
    pub span: Span,
    /// For the arrow out of a join: the other states that must be active.
    pub awaits: Vec<NodeId>,
}

/// A pair of braces that is still open.
struct Block {
    owner: NodeId,
    /// The owner, or its latest region.
    scope: NodeId,
    regions: usize,
    members: Vec<NodeId>,
    span: Span,
}

pub(crate) struct Drawing {
    pub name: Option<String>,
    pub assumptions: Assumptions,
    pub(super) nodes: Vec<Node>,
    pub(super) arrows: Vec<Arrow>,
    /// The state of the latest `state` line, whose `{` may stand on the next.
    pub(super) declared: Option<NodeId>,
    placement: Placement,
    by_name: FxHashMap<String, NodeId>,
    /// The nodes that a scope has one of, such as its `[*]`.
    markers: FxHashMap<(NodeId, Kind), NodeId>,
    block: Block,
    outer: Vec<Block>,
}

impl Drawing {
    pub fn new(header: Span, placement: Placement) -> Self {
        let mut drawing = Self {
            name: None,
            assumptions: Assumptions::default(),
            nodes: Vec::new(),
            arrows: Vec::new(),
            declared: None,
            placement,
            by_name: FxHashMap::default(),
            markers: FxHashMap::default(),
            block: Block { owner: TOP, scope: TOP, regions: 0, members: Vec::new(), span: header },
            outer: Vec::new(),
        };
        drawing.add(Name::new("", header), TOP, Kind::State);
        drawing
    }

    pub(super) fn add(&mut self, name: Name, parent: NodeId, kind: Kind) -> NodeId {
        let (descriptions, placed_by) = (Vec::new(), Mention::Target);
        self.nodes.push(Node { name, parent, kind, descriptions, is_region: false, placed_by });
        self.nodes.len() - 1
    }

    pub(super) fn add_region(&mut self, owner: NodeId, number: usize, span: Span) -> NodeId {
        let name = Name::new(self.inner_name(owner, &format!("region{number}")), span);
        let region = self.add(name, owner, Kind::State);
        self.nodes[region].is_region = true;
        self.nodes[owner].kind = Kind::Parallel;
        region
    }

    pub(super) fn inner_name(&self, scope: NodeId, name: &str) -> String {
        match scope {
            TOP => name.to_owned(),
            _ => format!("{}_{name}", self.nodes[scope].name.text),
        }
    }

    pub(super) fn scope(&self) -> NodeId {
        self.block.scope
    }

    pub(super) fn find(&self, name: &str) -> Option<NodeId> {
        self.by_name.get(name).copied()
    }

    /// The node of this name, which is made or moved as the mention demands.
    pub(super) fn mention(&mut self, name: Name, how: Mention) -> NodeId {
        let scope = self.scope();
        let node = match self.find(&name.text) {
            Some(node) if self.claims(node, how) => node,
            Some(node) => return node,
            None => {
                self.by_name.insert(name.text.clone(), self.nodes.len());
                self.add(name, scope, Kind::State)
            }
        };
        (self.nodes[node].parent, self.nodes[node].placed_by) = (scope, how);
        self.block.members.push(node);
        node
    }

    fn claims(&self, node: NodeId, how: Mention) -> bool {
        let Node { parent, placed_by, .. } = self.nodes[node];
        let scope = self.scope();
        if parent == scope {
            return how > placed_by;
        }
        if placed_by == Mention::Started || self.lineage(scope).any(|outer| outer == node) {
            return false;
        }
        let inward = self.lineage(scope).any(|outer| outer == parent);
        match (how, self.placement) {
            (Mention::Started, _) | (Mention::Declared, Placement::Innermost) => inward,
            (Mention::Declared, Placement::AsDeclared) => placed_by < how,
            (Mention::Source, Placement::Innermost) => inward && placed_by < Mention::Declared,
            _ => false,
        }
    }

    /// The start, end or history of a scope.
    pub(super) fn marker(&mut self, scope: NodeId, kind: Kind, span: Span) -> NodeId {
        if let Some(&node) = self.markers.get(&(scope, kind)) {
            return node;
        }
        let node = self.add(Name::new(self.marker_name(scope, kind), span), scope, kind);
        self.markers.insert((scope, kind), node);
        if scope == self.scope() {
            self.block.members.push(node);
        }
        node
    }

    fn marker_name(&self, scope: NodeId, kind: Kind) -> String {
        let name = match kind {
            Kind::Start => "start",
            Kind::End => "final",
            Kind::DeepHistory => "deep_history",
            _ => "history",
        };
        self.inner_name(scope, name)
    }

    pub(super) fn open(&mut self, owner: NodeId, span: Span) -> Result<(), Diagnostic> {
        if self.outer.len() >= MAX_DEPTH {
            return Err(too_deep(span));
        }
        let block = Block { owner, scope: owner, regions: 0, members: Vec::new(), span };
        self.outer.push(std::mem::replace(&mut self.block, block));
        Ok(())
    }

    pub(super) fn close(&mut self, span: Span) -> Result<(), Diagnostic> {
        let outer = self.outer.pop();
        self.block = outer.ok_or_else(|| Diagnostic::error(span, "this `}` closes nothing"))?;
        Ok(())
    }

    /// Begins the next concurrent region of the open block.
    pub(super) fn divide(&mut self, span: Span) {
        let owner = self.block.owner;
        if self.block.regions == 0 {
            let first = self.add_region(owner, 1, span);
            for member in std::mem::take(&mut self.block.members) {
                let Node { parent, kind, .. } = self.nodes[member];
                if parent == owner {
                    self.nodes[member].parent = first;
                }
                if self.markers.get(&(owner, kind)) == Some(&member) {
                    self.markers.remove(&(owner, kind));
                    self.nodes[member].name.text = self.marker_name(first, kind);
                }
            }
            self.block.regions = 1;
        }
        self.block.regions += 1;
        self.block.scope = self.add_region(owner, self.block.regions, span);
    }

    /// A node and those around it, out to the canvas unless that is too far.
    pub(super) fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let outer = |&node: &NodeId| (node != TOP).then(|| self.nodes[node].parent);
        std::iter::successors(Some(node), outer).take(MAX_DEPTH + 1)
    }

    /// The child of `scope` that is or holds `node`.
    pub(super) fn child_towards(&self, scope: NodeId, node: NodeId) -> Option<NodeId> {
        self.lineage(node).find(|&outer| outer != TOP && self.nodes[outer].parent == scope)
    }

    pub(super) fn children(&self) -> Vec<Vec<NodeId>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        let drawn = self.nodes.iter().enumerate().skip(1);
        for (id, node) in drawn.filter(|(_, node)| node.kind != Kind::Removed) {
            children[node.parent].push(id);
        }
        children
    }

    /// For each node, the indices of the arrows that have it at this end.
    pub(super) fn arrows_by(&self, end: fn(&Arrow) -> NodeId) -> Vec<Vec<usize>> {
        let mut arrows = vec![Vec::new(); self.nodes.len()];
        self.arrows.iter().enumerate().for_each(|(index, arrow)| arrows[end(arrow)].push(index));
        arrows
    }

    /// Renames the nodes whose made-up names the diagram uses itself.
    pub(super) fn make_names_unique(&mut self) {
        let mut names = Names::default();
        self.by_name.keys().for_each(|name| names.reserve(name));
        for (id, node) in self.nodes.iter_mut().enumerate() {
            if node.kind != Kind::Removed && self.by_name.get(&node.name.text) != Some(&id) {
                node.name.text = names.fresh(&node.name.text);
            }
        }
    }

    pub(super) fn finish(&self) -> Result<(), Diagnostic> {
        let Block { owner, span, .. } = self.block;
        if !self.outer.is_empty() {
            let name = excerpt(&self.nodes[owner].name.text);
            return Err(Diagnostic::error(span, format!("the `{{` of `{name}` is never closed")));
        }
        if !self.nodes[1..].iter().any(|node| node.kind == Kind::State && !node.is_region) {
            return Err(Diagnostic::error(span, "the diagram has no states"));
        }
        self.check_depth()
    }

    pub(super) fn check_depth(&self) -> Result<(), Diagnostic> {
        match (0..self.nodes.len()).find(|&node| self.lineage(node).last() != Some(TOP)) {
            Some(node) => Err(too_deep(self.nodes[node].name.span)),
            None => Ok(()),
        }
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("states are nested more than {MAX_DEPTH} levels deep"))
}
