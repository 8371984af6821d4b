//! Writes the probes and switches of one file.
//!
//! No added text starts with a bracket or a line break, so none changes where a semicolon is implied.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde_json::json;
use sneakpath_connect::is_page;
use sneakpath_mutate::placer::{Instrumenter, Piece, ProbeKind};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, SourceFile, covers};

use super::places::{self, Place, has_token, is_function};
use crate::javascript::dialect;

const FIND_RUNTIME: &str = "globalThis.$sneakpath || $sneakpathLoad();";

struct Switch {
    change: usize,
    /// What stands for the whole site.
    text: String,
    is_pure: bool,
}

struct Weaver<'a> {
    instrumenter: &'a mut Instrumenter,
    /// By the ids of their sites' nodes.
    switches: HashMap<usize, Vec<Switch>>,
    is_typed: bool,
}

pub(super) fn weave(
    file: &SourceFile,
    root: Node<'_>,
    changes: &[(usize, &Change)],
    instrumenter: &mut Instrumenter,
) {
    let is_typed = dialect::is_typed(file);
    let mut switches = HashMap::<_, Vec<_>>::new();
    for &(number, change) in changes {
        let Some(node) = places::site_of(root, change, is_typed) else { continue };
        let (site, own) = (node.range(), &change.range);
        // A mutant's text has no switches, so a wider site would hide the other half of a pair.
        let is_hidden =
            |&(_, other): &(usize, &Change)| covers(&site, &other.range) && !other.overlaps(change);
        if site != *own && changes.iter().any(is_hidden) {
            continue;
        }
        switches.entry(node.id()).or_default().push(Switch {
            change: number,
            text: change.applied_to(node),
            is_pure: change.is_pure && site == *own,
        });
    }
    let mut weaver = Weaver { instrumenter, switches, is_typed };
    let statements = places::children(root, Place::Part);
    let first = statements.iter().find(|(_, place)| *place != Place::Fixed);
    // A page has its runtime before any script.
    if let Some((first, _)) = first.filter(|_| !is_page(&file.path)) {
        weaver.insert(first.range().start, format!(";{FIND_RUNTIME}\n"));
    }
    weaver.walk(root, Place::Part, false);
}

impl Weaver<'_> {
    fn insert(&mut self, at: usize, text: impl Into<Piece>) {
        self.instrumenter.wrap(at..at, vec![text.into()], Vec::new());
    }

    fn wrap(&mut self, range: Range<usize>, before: impl Into<Piece>, after: &str) {
        self.instrumenter.wrap(range, vec![before.into()], vec![after.into()]);
    }

    /// `has_frame` holds within a generator or an async function.
    fn walk(&mut self, node: Node<'_>, place: Place, has_frame: bool) {
        match place {
            Place::Fixed => return,
            Place::Listed | Place::Body => self.statement(node, place, has_frame),
            _ if places::is_expression(node) => self.expression(node, place),
            _ => {}
        }
        let mut frame_in_body = has_frame;
        match node.kind() {
            "switch_statement" => self.cases(node),
            "for_statement" | "for_in_statement" => self.endless_loop(node),
            "await_expression" | "yield_expression" if has_frame => self.suspension(node),
            _ if is_function(node) => frame_in_body = self.function(node),
            _ => {}
        }
        let is_scope = is_function(node) || node.kind() == "class_body";
        let body = node.field("body").filter(|_| is_scope);
        for (child, place) in places::children(node, place) {
            let has_frame = if is_scope { frame_in_body && Some(child) == body } else { has_frame };
            self.walk(child, place, has_frame);
        }
    }

    fn statement(&mut self, node: Node<'_>, place: Place, has_frame: bool) {
        if places::is_executed(node) {
            let probe = self.instrumenter.probe(ProbeKind::Statement, node.range());
            // A rejection resumes a function too, in a handler.
            let resume = if has_frame { "$sneakpathFrame.resume();" } else { "" };
            let hit = format!(" {resume}$sneakpath.hit({probe});");
            match place {
                Place::Body => self.wrap(node.range(), format!("{{{hit}"), "}"),
                // The driver takes a function whose statement starts a line to have no closure.
                _ if node.parent().is_some_and(|parent| parent.kind() == "program") => {
                    self.wrap(node.range(), hit + "\n", "");
                }
                _ => self.wrap(node.range(), hit, ""),
            }
        }
        if let Some(switches) = self.switches.remove(&node.id()) {
            let site =
                self.instrumenter.probe(ProbeKind::Site { tracks_infection: false }, node.range());
            let mut before = vec![format!("{{$sneakpath.reach({site});").into()];
            before.extend(switches.into_iter().map(|Switch { change, text, .. }| {
                let text = format!("\nif ($sneakpath.on[{change}]) {{{text}}} else\n");
                self.instrumenter.switch(change, site, text)
            }));
            before.push("{".into());
            self.instrumenter.wrap(node.range(), before, vec!["}}".into()]);
        }
    }

    fn expression(&mut self, node: Node<'_>, place: Place) {
        if place == Place::Condition {
            let [probe, _] =
                [0, 1].map(|way| self.instrumenter.probe(ProbeKind::Branch(way), node.range()));
            self.wrap(node.range(), format!(" $sneakpath.branch({probe}, ("), "))");
        }
        let Some(switches) = self.switches.remove(&node.id()) else { return };
        if place == Place::Markup {
            self.wrap(node.range(), "{", "}");
        }
        let truth = if matches!(place, Place::Truth | Place::Condition) { "!!" } else { "" };
        let (pure, impure): (Vec<_>, _) = switches.into_iter().partition(|switch| switch.is_pure);
        for (switches, tracks_infection) in [(impure, false), (pure, true)] {
            if switches.is_empty() {
                continue;
            }
            let site = self.instrumenter.probe(ProbeKind::Site { tracks_infection }, node.range());
            let mut before =
                vec![format!(" $sneakpath.seen($sneakpath.reach({site}), {truth}(").into()];
            before.extend(switches.into_iter().map(|Switch { change, text, .. }| {
                self.instrumenter.switch(
                    change,
                    site,
                    format!("\n$sneakpath.on[{change}] ? ({text}) :\n"),
                )
            }));
            before.push("(".into());
            self.instrumenter.wrap(node.range(), before, vec![")))".into()]);
        }
    }

    fn cases(&mut self, switch: Node<'_>) {
        let (Some(value), Some(body)) = (switch.field("value"), switch.field("body")) else {
            return;
        };
        let cases = body.children();
        let mut probes = (0..=u16::MAX).map(ProbeKind::Branch);
        for (case, kind) in cases.iter().zip(&mut probes) {
            let probe = self.instrumenter.probe(kind, value.range());
            if let Some(colon) = case.tokens().into_iter().find(|token| token.kind() == ":") {
                self.insert(colon.range().end, format!("$sneakpath.hit({probe});"));
            }
        }
        if let (None, Some(kind)) = (body.child("switch_default"), probes.next()) {
            // It comes first, where no case can fall into it.
            let probe = self.instrumenter.probe(kind, value.range());
            self.insert(
                body.range().start + 1,
                format!("default: $sneakpath.hit({probe}); break;"),
            );
        }
    }

    /// With no condition and no statement, a loop would not tick.
    fn endless_loop(&mut self, node: Node<'_>) {
        let condition = node.field("condition").filter(|each| each.kind() != "empty_statement");
        if let (None, Some(body)) = (condition, node.field("body")) {
            self.wrap(body.range(), "{$sneakpath.tick();", "}");
        }
    }

    fn suspension(&mut self, node: Node<'_>) {
        match node.children().first() {
            Some(operand) => {
                self.wrap(node.range(), " $sneakpathFrame.resume(", ")");
                self.wrap(operand.range(), " $sneakpathFrame.pause(", ")");
            }
            None => {
                self.wrap(node.range(), " $sneakpathFrame.resume(($sneakpathFrame.pause(), ", "))")
            }
        }
    }

    /// Counts the calls, and says whether the function has a frame.
    fn function(&mut self, node: Node<'_>) -> bool {
        let Some(body) = node.field("body") else { return false };
        let has_frame = has_token(node, "async") || has_token(node, "*");
        let (name, arguments) = (json!(name_of(node)), arguments_of(node).join(", "));
        let mut enter = format!(";$sneakpath.enter() && $sneakpath.record({name}, [{arguments}]);");
        if node.kind().ends_with("_declaration") {
            // In a cycle of imports, it can be called before its module has run.
            enter.insert_str(0, &format!(";{FIND_RUNTIME}"));
        }
        let mut leave = "$sneakpath.leave();";
        if has_frame {
            enter += "const $sneakpathFrame = new $sneakpath.Frame();";
            leave = "$sneakpathFrame.pause();";
        }
        if body.kind() != "statement_block" {
            // The driver's clock asks the text of a timer's function.
            let assigns = std::iter::successors(Some(body), |outer| {
                outer.children().pop().filter(|_| outer.kind() == "parenthesized_expression")
            });
            let assigns = assigns.last().is_some_and(|inner| inner.kind().contains("assignment"));
            let note = if assigns { "\"only assigns\"" } else { "" };
            let probe = self.instrumenter.probe(ProbeKind::Statement, body.range());
            let before = format!("{{{note}{enter} try {{$sneakpath.hit({probe}); return (");
            self.wrap(body.range(), before, &format!(");}} finally {{{leave}}}}}"));
            return has_frame;
        }
        let end = body.range().end - 1;
        let statements = places::children(body, Place::Part);
        let directives = statements.iter().take_while(|(each, place)| {
            *place == Place::Fixed && each.kind() == "expression_statement"
        });
        let mut start =
            directives.last().map_or(body.range().start + 1, |(last, _)| last.range().end);
        self.insert(start, enter);
        if self.is_typed
            && let Some((call, _)) = statements.iter().find(|(each, _)| places::calls_super(*each))
        {
            start = call.range().end;
        }
        if redeclares_function(body) {
            self.insert(start, leave);
            return false;
        }
        self.insert(start, ";try {");
        self.insert(end, format!("}} finally {{{leave}}}"));
        has_frame
    }
}

/// That is allowed in a function's own body, and not in a `try`.
fn redeclares_function(body: Node<'_>) -> bool {
    let functions: Vec<_> = body.children().into_iter().filter(|each| is_function(*each)).collect();
    !functions.is_empty() && {
        let mut names: HashSet<_> = places::variables(body).collect();
        !functions.iter().all(|function| names.insert(function.field_text("name")))
    }
}

fn name_of(function: Node<'_>) -> &str {
    let given = || {
        let parent = function.parent()?;
        let name =
            ["name", "key", "property", "left"].into_iter().find_map(|each| parent.field(each))?;
        Some(name.field("property").unwrap_or(name))
    };
    match function.field("name").or_else(given).map_or("", Node::text) {
        "constructor" => "new",
        name => name.trim_matches(['"', '\'']),
    }
}

/// The function's arguments, as the items of an array.
fn arguments_of(function: Node<'_>) -> Vec<&str> {
    let listed = function.field("parameters").map(Node::children);
    let parameters = listed.unwrap_or_else(|| function.fields("parameter")).into_iter();
    let patterns =
        parameters.map(|each| each.field("pattern").or(each.field("left")).unwrap_or(each));
    let items =
        patterns.filter(|pattern| pattern.kind() != "this").map(|pattern| match pattern.kind() {
            "identifier" => pattern.text(),
            "rest_pattern" if pattern.child("identifier").is_some() => pattern.text(),
            _ => "null",
        });
    items.collect()
}
