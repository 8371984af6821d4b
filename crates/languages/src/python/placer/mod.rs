//! Probes and switches in Python.
//!
//! Each statement and clause is given a new line with an indentation of the placer's own. What stood
//! before it becomes a blank line, so tabs, `;` and one-line bodies need no care.

mod lines;
mod scopes;
mod sites;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use sneakpath_mutate::placer::{Instrumenter, Piece, Placer, ProbeKind, Sizes};
use sneakpath_mutate::syntax::{Node, UNREAD};
use sneakpath_mutate::{Change, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use self::sites::{Alternative, parts};

const RUNTIME: &str = include_str!("../embedded/runtime/sneakpath_runtime.py");
const RUNTIME_FOLDER: &str = ".sneakpath/python";
/// Stands for the runtime's folder until there is a copy to hold it.
const SOMEWHERE: &str = "_SNEAKPATH_RUNTIME_FOLDER";

#[derive(Debug)]
pub(super) struct PythonPlacer;

impl Placer for PythonPlacer {
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError> {
        let source = file.parse()?;
        let sites = sites::of(source.root(), &file.text, changes);
        // A command may clear `PYTHONPATH`, so each file says where the runtime is.
        let header = format!(
            "import sys as _sneakpath; \
             _sneakpath.path += {{{SOMEWHERE}}}.difference(_sneakpath.path); \
             import sneakpath_runtime as _sneakpath"
        );
        Weaver { instrumenter, sites, text: &file.text }.block(source.root(), 0, Some(header));
        Ok(())
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        Sizes { probes, changes }: Sizes,
    ) -> Result<(), BuildError> {
        let literal = |path: &Path| serde_json::Value::from(path.to_string_lossy()).to_string();
        let settings = format!("CONTROL = {probes}, {changes}, {}", literal(&copy.control()));
        let runtime = RUNTIME.replacen("CONTROL = 0, 0, \"\"", &settings, 1);
        copy.write(&Path::new(RUNTIME_FOLDER).join("sneakpath_runtime.py"), &runtime)?;
        let folder = copy.root().join(RUNTIME_FOLDER);
        for file in files {
            let woven = copy.read(&file.path)?;
            copy.write(&file.path, &woven.replacen(SOMEWHERE, &literal(&folder), 1))?;
        }
        put_first_on_path(copy, vec![folder])
    }

    fn redirect(&self, copy: &ProjectCopy, files: &[&SourceFile]) -> Result<(), BuildError> {
        let roots = files.iter().filter_map(|file| import_root(copy.root(), &file.path));
        put_first_on_path(copy, roots.collect())
    }
}

fn put_first_on_path(copy: &ProjectCopy, folders: Vec<PathBuf>) -> Result<(), BuildError> {
    let rest = copy.variable("PYTHONPATH").unwrap_or_default();
    let rest = std::env::split_paths(&rest).filter(|path| path != Path::new(""));
    let joined = std::env::join_paths(IndexSet::<_>::from_iter(folders.into_iter().chain(rest)));
    copy.export("PYTHONPATH", joined.map_err(|error| BuildError::Settings(error.to_string()))?);
    Ok(())
}

/// The folder that must come before an installed copy of a file. A folder of loose files may be part
/// of a namespace package, and its files must not shadow the standard library's.
fn import_root(root: &Path, file: &Path) -> Option<PathBuf> {
    let file = root.join(file);
    let folders = || file.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
    let is_package = |folder: &&Path| folder.join("__init__.py").is_file();
    let sources = folders().find(|folder| folder.ends_with("src") && !is_package(folder));
    let above_package = folders().filter(is_package).last().and_then(Path::parent);
    sources.or(above_package).or(file.parent().filter(|folder| *folder == root)).map(Into::into)
}

struct Weaver<'a> {
    instrumenter: &'a mut Instrumenter,
    /// By the node that they stand for.
    sites: HashMap<usize, Vec<Alternative>>,
    text: &'a str,
}

/// What is made of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Value,
    /// Only its truth matters.
    Truth,
    /// And that chooses a branch.
    Condition,
}

fn line(depth: usize, text: &str) -> String {
    format!("\n{:depth$}{text}", "")
}

/// The test for a change. The first of a site also notes that the site is reached.
fn switch_test(place: usize, site: usize, change: usize) -> String {
    let note = if place == 0 { format!("_sneakpath.at({site}) or ") } else { String::new() };
    format!("{note}_sneakpath.on[{change}]")
}

impl Weaver<'_> {
    fn insert(&mut self, at: usize, text: impl Into<Piece>) {
        self.instrumenter.wrap(at..at, vec![text.into()], Vec::new());
    }

    fn hit(&mut self, kind: ProbeKind, node: Node<'_>) -> String {
        format!("_sneakpath.hit({})", self.instrumenter.probe(kind, node.range()))
    }

    /// `prelude` comes as early as it may.
    fn block(&mut self, block: Node<'_>, depth: usize, mut prelude: Option<String>) {
        for (place, (_, statement)) in parts(block).into_iter().enumerate() {
            let start = statement.range().start;
            if sites::must_come_first(statement, place) {
                self.insert(start, line(depth, ""));
                continue;
            }
            if let Some(prelude) = prelude.take() {
                self.insert(start, line(depth, &prelude));
            }
            if statement.kind() == UNREAD {
                self.unread(statement, depth);
                continue;
            }
            let hit = self.hit(ProbeKind::Statement, statement);
            self.insert(start, line(depth, &hit));
            let depth = depth + usize::from(self.switch_statement(statement, depth));
            self.clause(statement, depth, None);
        }
    }

    /// Its lines keep their own indentation, which may be any within a block of their own.
    fn unread(&mut self, statement: Node<'_>, depth: usize) {
        let start = statement.range().start;
        let first = line(depth + 1, lines::indentation_at(self.text, start));
        self.insert(start, line(depth, "if True:") + &first);
        for offset in lines::starts_outside_strings(statement.text()) {
            self.insert(start + offset, " ".repeat(depth + 1));
        }
    }

    /// Whether the statement now stands under an `else`.
    fn switch_statement(&mut self, statement: Node<'_>, depth: usize) -> bool {
        let Some(alternatives) = self.sites.remove(&statement.id()) else { return false };
        let start = statement.range().start;
        let site =
            self.instrumenter.probe(ProbeKind::Site { tracks_infection: false }, statement.range());
        for (place, Alternative { change, text, .. }) in alternatives.into_iter().enumerate() {
            let keyword = if place == 0 { "if" } else { "elif" };
            let head = line(depth, &format!("{keyword} {}:", switch_test(place, site, change)));
            let body = text.replace(sites::NEW_LINE, &line(depth + 1, ""));
            let piece = self.instrumenter.switch(change, site, head + &body);
            self.insert(start, piece);
        }
        self.insert(start, line(depth, "else:"));
        true
    }

    /// A statement, or a part of one that starts a line. `prelude` is for its block.
    fn clause(&mut self, node: Node<'_>, depth: usize, mut prelude: Option<String>) {
        self.insert(node.range().start, line(depth, ""));
        let mut exhausted = None;
        match (node.kind(), node.field("right")) {
            ("function_definition", _) => prelude = Some(entry(node)),
            ("for_statement", Some(items)) => {
                prelude = Some(self.hit(ProbeKind::Branch(0), items));
                exhausted = Some(self.hit(ProbeKind::Branch(1), items));
            }
            _ => {}
        }
        for (field, part) in parts(node) {
            match part.kind() {
                "block" if node.kind() == "match_statement" => self.cases(node, part, depth + 1),
                "block" => self.block(part, depth + 1, prelude.take()),
                "else_clause" => self.clause(part, depth, exhausted.take()),
                "elif_clause" | "except_clause" | "except_group_clause" | "finally_clause" => {
                    self.clause(part, depth, None)
                }
                "decorator" | "function_definition" | "class_definition" => {
                    self.clause(part, depth, None)
                }
                _ => self.expression(
                    part,
                    if field == "condition" { Use::Condition } else { Use::Value },
                ),
            }
        }
        if let Some(hit) = exhausted {
            self.insert(node.range().end, line(depth, &format!("else: {hit}")));
        }
    }

    fn cases(&mut self, statement: Node<'_>, body: Node<'_>, depth: usize) {
        for (place, (_, case)) in parts(body).into_iter().enumerate() {
            let subject = statement.field("subject").unwrap_or(statement);
            let hit = self.hit(ProbeKind::Branch(place as u16), subject);
            self.clause(case, depth, Some(hit));
        }
    }

    fn expression(&mut self, node: Node<'_>, usage: Use) {
        if sites::is_closed(node) {
            self.switch_expression(node, usage);
            return;
        }
        if usage == Use::Condition && !matches!(node.kind(), "true" | "false" | "integer") {
            let (yes, no) =
                (self.hit(ProbeKind::Branch(0), node), self.hit(ProbeKind::Branch(1), node));
            let (before, after) = (format!("({yes} if ("), format!(") else not {no})"));
            self.instrumenter.wrap(node.range(), vec![before.into()], vec![after.into()]);
        }
        self.switch_expression(node, usage);
        for (place, (_, part)) in parts(node).into_iter().enumerate() {
            let usage = match (node.kind(), place) {
                ("conditional_expression", 1) | ("if_clause", 0) => Use::Condition,
                ("not_operator", _) => Use::Truth,
                ("boolean_operator" | "parenthesized_expression", _) if usage != Use::Value => {
                    Use::Truth
                }
                _ => Use::Value,
            };
            self.expression(part, usage);
        }
        if node.kind() == "for_in_clause" {
            self.insert(node.range().end, " if _sneakpath.tick() ");
        }
    }

    fn switch_expression(&mut self, node: Node<'_>, usage: Use) {
        let alternatives = self.sites.remove(&node.id()).unwrap_or_default();
        for tracks_infection in [false, true] {
            let own: Vec<_> =
                alternatives.iter().filter(|each| each.is_pure == tracks_infection).collect();
            if own.is_empty() {
                continue;
            }
            let site = self.instrumenter.probe(ProbeKind::Site { tracks_infection }, node.range());
            let (open, close) = match tracks_infection {
                true if usage == Use::Value => (format!("(_sneakpath.seen({site},"), ")))"),
                true => (format!("(_sneakpath.seen({site}, not not ("), "))))"),
                false => ("(".to_owned(), "))"),
            };
            let mut before = vec![Piece::from(open)];
            for (place, Alternative { change, text, .. }) in own.into_iter().enumerate() {
                let text = format!("\n({text}) if {} else\n", switch_test(place, site, *change));
                before.push(self.instrumenter.switch(*change, site, text));
            }
            before.push("(".into());
            self.instrumenter.wrap(node.range(), before, vec![close.into()]);
        }
    }
}

/// The line that counts a call of the function.
fn entry(function: Node<'_>) -> String {
    let outer = function.parent().filter(|outer| outer.kind() == "decorated_definition");
    let is_static = outer.is_some_and(|outer| {
        outer.children().iter().any(|decorator| decorator.words() == "@staticmethod")
    });
    let is_method =
        scopes::around(function).next().is_some_and(|scope| scope.kind() == "class_definition");
    let parameters = function.field("parameters").map(Node::children).unwrap_or_default();
    let arguments: String = parameters
        .into_iter()
        .filter_map(|each| {
            each.descendants().find(|name| name.kind() == "identifier").zip(Some(each))
        })
        .skip(usize::from(is_method && !is_static))
        .filter(|(_, parameter)| !parameter.text().starts_with("**"))
        .map(|(name, parameter)| {
            format!(", {}{}", if parameter.text().starts_with('*') { "*" } else { "" }, name.text())
        })
        .collect();
    let name =
        Some(function.field_text("name")).filter(|&name| name != "__init__").unwrap_or("new");
    format!("if _sneakpath.counts_calls: _sneakpath.enter(\"{name}\"{arguments})")
}
