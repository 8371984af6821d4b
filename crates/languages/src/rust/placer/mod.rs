//! Probes and switches in Rust.
//!
//! A switch is a `match` whose first arm is the original. So the original fixes the type, and a
//! mutant of another type is an error on its own line.

mod optional;
mod sites;
mod suspects;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use sneakpath_mutate::placer::{
    Instrumenter, OptionalPart, Piece, Placer, ProbeKind, Sizes, Woven,
};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, Dialect, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use self::sites::{Switch, is_block_like, is_fixed};
use super::dialect::RustDialect;
use super::driver::woven;
use super::driver::woven::{MODULE, RUNTIME_FILE};

const RUNTIME: &str = include_str!("../embedded/runtime/runtime.rs");

#[derive(Debug)]
pub(super) struct RustPlacer;

impl Placer for RustPlacer {
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError> {
        let source = file.parse()?;
        // Files that `include!` joins share one module, so each needs a name of its own.
        let module = format!("{MODULE}{}", instrumenter.probes.len());
        let up = "../".repeat(file.path.components().count() - 1);
        let declaration = format!("\n#[path = \"{up}{RUNTIME_FILE}\"]\nmod {module};\n");
        let (sites, known) = (sites::of(source.root(), changes), instrumenter.probes.len());
        Weaver { instrumenter, sites, runtime: module }.visit_children(source.root(), false);
        if instrumenter.probes.len() > known {
            instrumenter.wrap(
                file.text.len()..file.text.len(),
                vec![declaration.into()],
                Vec::new(),
            );
        }
        Ok(())
    }

    fn is_compiled(&self) -> bool {
        true
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        _: &[&SourceFile],
        sizes: Sizes,
    ) -> Result<(), BuildError> {
        let sizes = format!("usize) = ({}, {});", sizes.probes, sizes.changes);
        let control = format!("CONTROL: &str = {:?};", copy.control().to_string_lossy());
        let runtime = RUNTIME.replacen("usize) = (0, 0);", &sizes, 1);
        copy.write(RUNTIME_FILE.as_ref(), &runtime.replacen("CONTROL: &str = \"\";", &control, 1))?;
        woven::silence_lints(copy.outermost())
    }

    /// A test command that starts cargo must not build where the user does.
    fn redirect(&self, copy: &ProjectCopy, _: &[&SourceFile]) -> Result<(), BuildError> {
        let is_outside = |folder: &OsString| {
            Path::new(folder).is_absolute() && !Path::new(folder).starts_with(copy.outermost())
        };
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            if copy.variable(name).as_ref().is_some_and(is_outside) {
                copy.export(name, copy.root().join("target"));
            }
        }
        Ok(())
    }

    fn optional_parts(&self, file: &SourceFile) -> Vec<OptionalPart> {
        optional::parts(file)
    }

    fn suspects(&self, output: &str, file: &SourceFile, woven: &Woven) -> Vec<usize> {
        suspects::of(output, file, woven)
    }
}

struct Weaver<'a> {
    instrumenter: &'a mut Instrumenter,
    /// By the id of their node.
    sites: HashMap<usize, Vec<Switch>>,
    /// The path to it from the present module.
    runtime: String,
}

impl Weaver<'_> {
    /// Code `runs` inside a function that is not `const`.
    fn visit_children(&mut self, parent: Node<'_>, runs: bool) {
        let mut attributes = Vec::new();
        for (field, node) in parent.children_with_fields() {
            if node.kind() == "attribute_item" {
                attributes.push(node);
                continue;
            }
            let attributes = std::mem::take(&mut attributes);
            if attributes.iter().any(|&attribute| RustDialect.marks_test(attribute)) {
                continue;
            }
            if runs && parent.kind() == "block" && is_statement(node) {
                // The probe is left out whenever its statement is.
                let conditions = attributes.iter().filter(|it| optional::is_condition(**it));
                let conditions = String::from_iter(conditions.map(|it| it.text()));
                let hit = conditions + &self.hit(ProbeKind::Statement, node);
                let start = attributes.first().unwrap_or(&node).range().start;
                self.instrumenter.wrap(start..start, vec![hit.into()], Vec::new());
            }
            let runs = match parent.kind() {
                "function_item" => field == "body" && !has_modifier(parent, "const"),
                _ => runs && !is_fixed(parent, field),
            };
            self.visit(node, parent, runs);
        }
    }

    fn visit(&mut self, node: Node<'_>, parent: Node<'_>, runs: bool) {
        if runs {
            for site in self.sites.remove(&node.id()).unwrap_or_default() {
                self.switch(node, parent, site);
            }
            if parent.kind() == "function_item" {
                self.enter(parent, node);
            }
            self.branches(node);
        }
        if node.kind() == "mod_item" {
            let inner = format!("super::{}", self.runtime);
            let outer = std::mem::replace(&mut self.runtime, inner);
            self.visit_children(node, false);
            self.runtime = outer;
        } else {
            self.visit_children(node, runs);
        }
    }

    fn hit(&mut self, kind: ProbeKind, node: Node<'_>) -> String {
        format!("{}::hit({}); ", self.runtime, self.instrumenter.probe(kind, node.range()))
    }

    fn around(&mut self, node: Node<'_>, before: String, after: impl Into<Piece>) {
        self.instrumenter.wrap(node.range(), vec![before.into()], vec![after.into()]);
    }

    fn at_start(&mut self, block: Node<'_>, text: String) {
        let attributes = block.children().into_iter();
        let last = attributes.take_while(|child| child.kind() == "inner_attribute_item").last();
        let start = last.map_or(block.range().start + 1, |attribute| attribute.range().end);
        self.instrumenter.wrap(start..start, vec![text.into()], Vec::new());
    }

    fn enter(&mut self, function: Node<'_>, body: Node<'_>) {
        // With no statement, the file may have no runtime.
        if !body.children().into_iter().any(is_statement) {
            return;
        }
        let runtime = &self.runtime;
        let parameters = function.field("parameters").map_or(Vec::new(), Node::children);
        let patterns = parameters.iter().filter_map(|parameter| parameter.field("pattern"));
        let arguments = patterns.filter(|it| it.kind() != "self").map(|it| match it.kind() {
            "identifier" => format!("{runtime}::plain(&{}), ", it.text()),
            _ => "None, ".to_owned(),
        });
        let name = match function.field_text("name").trim_start_matches("r#") {
            "default" => "new",
            name => name,
        };
        // A depth would go wrong across an `await`.
        let frame = if has_modifier(function, "async") { "_" } else { "_sneakpath_frame" };
        let arguments = String::from_iter(arguments);
        self.at_start(body, format!("let {frame} = {runtime}::enter({name:?}, || [{arguments}]);"));
    }

    fn branches(&mut self, node: Node<'_>) {
        let subject = node.field("condition").or(node.field("value")).unwrap_or(node);
        let hit = |weaver: &mut Self, way| weaver.hit(ProbeKind::Branch(way), subject);
        match (node.kind(), node.field("consequence").or(node.field("body"))) {
            ("if_expression", Some(body)) => {
                let (yes, no) = (hit(self, 0), hit(self, 1));
                self.at_start(body, yes);
                match node.field("alternative").and_then(|clause| clause.children().pop()) {
                    Some(block) if block.kind() == "block" => self.at_start(block, no),
                    Some(next) => self.around(next, format!("{{ {no}"), "}"),
                    None => self.around(node, String::new(), format!(" else {{ {no}}}")),
                }
            }
            ("while_expression" | "for_expression", Some(body)) => {
                let yes = hit(self, 0);
                self.at_start(body, yes);
                if node.kind() == "for_expression" || subject.kind().starts_with("let_") {
                    let no = hit(self, 1);
                    self.around(node, "{ ".to_owned(), format!("; {no}}}"));
                } else {
                    let no = self.instrumenter.probe(ProbeKind::Branch(1), subject.range());
                    self.around(subject, format!("{}::holds({no}, ", self.runtime), ")");
                }
            }
            ("loop_expression", Some(body)) if !body.children().into_iter().any(is_statement) => {
                let hit = self.hit(ProbeKind::Statement, body);
                self.at_start(body, hit);
            }
            ("match_expression", Some(body)) => {
                let values = body.children().into_iter().filter_map(|arm| arm.field("value"));
                for (way, value) in (0..=u16::MAX).zip(values) {
                    let taken = hit(self, way);
                    self.around(value, format!("{{ {taken}"), " }");
                }
            }
            ("let_declaration", _) => {
                if let Some(block) = node.field("alternative") {
                    let (yes, no) = (hit(self, 0), hit(self, 1));
                    self.around(node, String::new(), yes);
                    self.at_start(block, no);
                }
            }
            _ => {}
        }
    }

    fn switch(&mut self, node: Node<'_>, parent: Node<'_>, site: Switch) {
        let Switch { tracks_infection, mutants } = site;
        let probe = self.instrumenter.probe(ProbeKind::Site { tracks_infection }, node.range());
        let is_whole = node.kind() == "expression_statement";
        let stands_alone = ["expression_statement", "else_clause", "match_arm", "block"];
        let runtime = &self.runtime;
        let (open, close) = match () {
            () if is_whole => (String::new(), ""),
            () if tracks_infection => (format!("{runtime}::seen({probe}, "), ")"),
            () if node.kind() == "block" => ("{".to_owned(), "}"),
            () if is_block_like(node) && stands_alone.contains(&parent.kind()) => {
                ("{".to_owned(), "}")
            }
            () => ("(".to_owned(), ")"),
        };
        let (left, right) = if is_whole { ("{ ", " }") } else { ("", "") };
        let numbers = Vec::from_iter(mutants.iter().map(|(change, _)| change));
        let before = format!("{open}match {runtime}::chosen({probe}, &{numbers:?}) {{ 0 => {left}");
        let mut after = vec![Piece::from(format!("{right},\n"))];
        for (arm, (change, text)) in (1..).zip(&mutants) {
            let pattern = if arm == mutants.len() { "_".to_owned() } else { arm.to_string() };
            let text = format!("{pattern} => {left}{text}{right},\n");
            after.push(self.instrumenter.switch(*change, probe, text));
        }
        after.push(format!("}}{close}").into());
        self.instrumenter.wrap(node.range(), vec![before.into()], after);
    }
}

/// For a child of a block.
fn is_statement(node: Node<'_>) -> bool {
    let kind = node.kind();
    let others = ["use_declaration", "extern_crate_declaration", "macro_definition", "label"];
    !kind.ends_with("_item") && kind != "empty_statement" && !others.contains(&kind)
}

fn has_modifier(function: Node<'_>, modifier: &str) -> bool {
    let modifiers = function.child("function_modifiers").map_or("", Node::text);
    modifiers.split_whitespace().any(|word| word == modifier)
}
