//! The grammar of DOT. Nothing here knows about machines.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::MAX_DEPTH;

use super::graph::{Attributes, Edge, Graph, Id, Mention, Node};
use super::lexer::{Kind, Token, scan};
use super::limits::check_transitions;
use crate::syntax::text::excerpt;

type Parsed<T> = Result<T, Diagnostic>;

/// The nodes on one side of an arrow.
type Side = SmallVec<[Mention; 1]>;

/// What a subgraph inherits, and may change for itself.
#[derive(Clone, Default)]
struct Scope<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
    depth: usize,
}

struct Parser<'a> {
    source: &'a str,
    token: Token<'a>,
    previous: Token<'a>,
    graph: Graph<'a>,
    node_indices: FxHashMap<Cow<'a, str>, usize>,
    /// Every node named inside a subgraph, so that each subgraph's members are one stretch of it.
    members: Vec<Mention>,
}

pub(super) fn parse(file: u32, source: &str) -> Parsed<Graph<'_>> {
    let token = scan(file, source, 0)?;
    let mut parser = Parser {
        source,
        token,
        previous: token,
        graph: Graph::default(),
        node_indices: FxHashMap::default(),
        members: Vec::new(),
    };
    parser.file()?;
    Ok(parser.graph)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Parsed<Token<'a>> {
        scan(self.token.span.file, self.source, self.token.span.end as usize)
    }

    fn advance(&mut self) -> Parsed<Token<'a>> {
        self.previous = self.token;
        self.token = self.peek()?;
        Ok(self.previous)
    }

    fn eat(&mut self, text: &str) -> Parsed<bool> {
        let found = self.token.is(text);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        if self.token.kind == Kind::End {
            let message = format!("expected {what}, found the end of the file");
            return Diagnostic::error(self.previous.span, message);
        }
        let message = format!("expected {what}, found `{}`", excerpt(self.token.text));
        let error = Diagnostic::error(self.token.span, message);
        if self.previous.kind == Kind::Quoted && self.previous.text.contains('\n') {
            error.related(self.previous.span, "a closing quote may be missing in here")
        } else if self.token.kind == Kind::Symbol && !"{}[];,=->".contains(self.token.text)
            || self.token.is("-")
        {
            error.help("a name or a value that is not a plain word goes in double quotes")
        } else {
            error
        }
    }

    fn file(&mut self) -> Parsed<()> {
        // `strict` would merge parallel edges in a drawing. In a machine each is still meant.
        self.eat("strict")?;
        self.graph.span = self.token.span;
        if self.token.is("graph") {
            return Err(Diagnostic::error(
                self.token.span,
                "an undirected graph is no state machine",
            )
            .help("write `digraph`, and `->` for the edges"));
        }
        if !self.eat("digraph")? {
            return Err(self.expected("`digraph`").suggest(self.token.text, ["digraph"]));
        }
        if self.token.is_id() {
            self.graph.name = Some(self.id("a name")?);
        }
        self.block(Scope::default())?;
        while self.eat(";")? {}
        if self.token.kind != Kind::End {
            return Err(self.expected("the end of the file").note("a file holds one graph"));
        }
        Ok(())
    }

    fn block(&mut self, mut scope: Scope<'a>) -> Parsed<()> {
        let open = self.token.span;
        if !self.eat("{")? {
            return Err(self.expected("`{`"));
        }
        if scope.depth > MAX_DEPTH {
            let message = format!("subgraphs are nested more than {MAX_DEPTH} levels deep");
            return Err(Diagnostic::error(open, message));
        }
        while !self.eat("}")? {
            if self.token.kind == Kind::End {
                return Err(self.expected("`}`").related(open, "opened here"));
            }
            if !self.eat(";")? {
                self.statement(&mut scope)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, scope: &mut Scope<'a>) -> Parsed<()> {
        if self.eat("node")? {
            scope.node = self.defaults()?.over(&scope.node);
        } else if self.eat("edge")? {
            scope.edge = self.defaults()?.over(&scope.edge);
        } else if self.eat("graph")? {
            self.defaults()?;
        } else if self.token.is_id() && self.peek()?.is("=") {
            self.attribute(&mut Attributes::default())?;
        } else {
            self.nodes_or_edges(scope)?;
        }
        Ok(())
    }

    fn defaults(&mut self) -> Parsed<Attributes<'a>> {
        if !self.token.is("[") {
            let keyword = self.previous.text;
            let help = format!("`{keyword}` is a keyword; as a name it goes in double quotes");
            return Err(self.expected("`[`").help(help));
        }
        self.attribute_lists()
    }

    fn nodes_or_edges(&mut self, scope: &Scope<'a>) -> Parsed<()> {
        let names_nodes = self.token.is_id();
        let mut sides = SmallVec::<[_; 2]>::new();
        loop {
            sides.push((self.token.span, self.side(scope, !sides.is_empty())?));
            if self.token.is("--") {
                return Err(self.expected("`->`").help("the edges of a machine have a direction"));
            }
            if !self.eat("->")? {
                break;
            }
        }
        let written = self.attribute_lists()?;
        if let ([(_, nodes)], true) = (&sides[..], names_nodes) {
            for mention in nodes {
                let attributes = &mut self.graph.nodes[mention.node].attributes;
                *attributes = written.over(attributes);
            }
        }
        let attributes = written.over(&scope.edge);
        for ((start, tails), (_, heads)) in sides.iter().zip(&sides[1..]) {
            let span = start.to(self.previous.span);
            let added = tails.len().saturating_mul(heads.len());
            check_transitions(self.graph.edges.len().saturating_add(added), span)?;
            for &tail in tails {
                let edge = |&head| Edge { tail, head, attributes: attributes.clone(), span };
                self.graph.edges.extend(heads.iter().map(edge));
            }
        }
        Ok(())
    }

    fn side(&mut self, scope: &Scope<'a>, after_arrow: bool) -> Parsed<Side> {
        if self.token.is("{") || self.token.is("subgraph") {
            return self.subgraph(scope, after_arrow);
        }
        let mut side = Side::new();
        loop {
            side.push(self.node(scope)?);
            if !self.eat(",")? {
                return Ok(side);
            }
        }
    }

    /// Returns the members only where an arrow needs them.
    fn subgraph(&mut self, scope: &Scope<'a>, after_arrow: bool) -> Parsed<Side> {
        let named = self.eat("subgraph")? && self.token.is_id();
        let name = if named { Some(self.id("a name")?) } else { None };
        let first = self.members.len();
        self.block(Scope { depth: scope.depth + 1, ..scope.clone() })?;
        if !after_arrow && !self.token.is("->") {
            return Ok(Side::new());
        }
        let mut seen = FxHashSet::default();
        let side: Side = self.members.drain(first..).filter(|m| seen.insert(m.node)).collect();
        self.members.extend(&side);
        match name {
            Some(name) if side.is_empty() => {
                Err(Diagnostic::error(name.span, "an edge cannot refer to a subgraph by its name")
                    .help("list the nodes between the braces"))
            }
            _ => Ok(side),
        }
    }

    fn node(&mut self, scope: &Scope<'a>) -> Parsed<Mention> {
        let id = self.id("a node")?;
        while self.eat(":")? {
            self.id("a port")?;
        }
        let span = id.span;
        let node = match self.node_indices.entry(id.text.clone()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                self.graph.nodes.push(Node { id, attributes: scope.node.clone() });
                *new.insert(self.graph.nodes.len() - 1)
            }
        };
        if scope.depth > 0 {
            self.members.push(Mention { node, span });
        }
        Ok(Mention { node, span })
    }

    fn attribute_lists(&mut self) -> Parsed<Attributes<'a>> {
        let mut attributes = Attributes::default();
        while self.eat("[")? {
            while !self.eat("]")? {
                if !self.eat(",")? && !self.eat(";")? {
                    self.attribute(&mut attributes)?;
                }
            }
        }
        Ok(attributes)
    }

    fn attribute(&mut self, attributes: &mut Attributes<'a>) -> Parsed<()> {
        let before = self.previous;
        let name = self.id("an attribute or `]`")?;
        if !self.eat("=")? {
            let error = self.expected(&format!("`=` after `{}`", excerpt(&name.text)));
            return Err(match before.kind {
                Kind::Quoted if before.text.contains('\n') => {
                    error.related(before.span, "a closing quote may be missing in here")
                }
                _ => error,
            });
        }
        attributes.set(&name.text, self.id("a value")?);
        Ok(())
    }

    fn id(&mut self, what: &str) -> Parsed<Id<'a>> {
        if !self.token.is_id() {
            return Err(self.expected(what));
        }
        let first = self.advance()?;
        let mut text = first.content();
        while first.kind == Kind::Quoted && self.eat("+")? {
            if self.token.kind != Kind::Quoted {
                return Err(self.expected("a quoted string after `+`"));
            }
            text.to_mut().push_str(&self.advance()?.content());
        }
        Ok(Id { text, html: first.kind == Kind::Html, span: first.span.to(self.previous.span) })
    }
}
