//! Probes and switches in Go.
//!
//! Go has no conditional expression, and a function in its place would need the name of a type, and
//! would make a variable of a constant. So a switch is an `if` that chooses among copies of whole
//! statements, which the compiler sees just as it sees a plain edit.

mod copies;
mod probes;
mod sites;
mod switches;

use std::collections::HashMap;

use sneakpath_mutate::placer::{Instrumenter, OptionalPart, Piece, Placer, Sizes};
use sneakpath_mutate::syntax::{Node, Role};
use sneakpath_mutate::{Change, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use self::sites::Site;
use super::runtime;

#[derive(Debug)]
pub(super) struct GoPlacer;

impl Placer for GoPlacer {
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError> {
        let source = file.parse()?;
        let Some((place, import)) = runtime::import_in(source.root()) else { return Ok(()) };
        let (sites, known) =
            (sites::of(source.root(), &file.text, changes), instrumenter.probes.len());
        let mut weaver = Weaver { instrumenter, sites };
        let mut start = 0;
        for declaration in source.root().children() {
            // Such a function must fit in a small stack.
            if !file.text[start..declaration.range().start].contains("//go:nosplit") {
                weaver.visit(declaration, source.root());
            }
            start = declaration.range().end;
        }
        if weaver.instrumenter.probes.len() > known {
            weaver.insert(place, import);
        }
        Ok(())
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        _: &[&SourceFile],
        sizes: Sizes,
    ) -> Result<(), BuildError> {
        runtime::install(copy, sizes)
    }

    fn is_compiled(&self) -> bool {
        true
    }

    /// A file may be left out for its build constraint, its name, or its folder.
    fn optional_parts(&self, file: &SourceFile) -> Vec<OptionalPart> {
        let end = file.text.len();
        vec![OptionalPart {
            range: 0..end,
            start: end,
            refusal: |word| format!("\nvar _ = {word}\n"),
        }]
    }
}

struct Weaver<'a, 'i> {
    instrumenter: &'i mut Instrumenter,
    /// By the id of the node that each starts with.
    sites: HashMap<usize, Site<'a>>,
}

impl<'a> Weaver<'a, '_> {
    fn visit(&mut self, node: Node<'a>, parent: Node<'a>) {
        if node.role() == Role::Function {
            self.enter(node);
        }
        self.count_statement(node, parent);
        self.count_condition(node, parent);
        if let Some(site) = self.sites.remove(&node.id()) {
            self.switch(site, parent);
        }
        self.count_ways(node);
        // The switches come first, since one may span no more than such a declaration.
        let needs_care = node.kind() == "statement_list" && self.opens_scope_in(node);
        node.children().into_iter().for_each(|child| self.visit(child, node));
        for (place, text) in if needs_care { copies::reassignments(node) } else { Vec::new() } {
            self.instrumenter.wrap(place.range(), Vec::new(), vec![text.into()]);
        }
    }

    fn opens_scope_in(&self, list: Node<'a>) -> bool {
        let mut sites = list.children().into_iter().filter_map(|it| self.sites.get(&it.id()));
        sites.any(|site| site.opens_scope())
    }

    fn insert(&mut self, place: usize, text: String) {
        self.instrumenter.wrap(place..place, vec![Piece::from(text)], Vec::new());
    }
}
