//! Puts lines together as functions, and gives what stands around those.

use sneakpath_emit::export::{TestLine, TestText};

use super::GoTestPrinter;
use super::calls::{CONTEXT, variable};
use crate::go::SPELLING;

impl GoTestPrinter<'_> {
    pub(super) fn function(
        &self,
        TestText { title, identifier, handles, lines }: &TestText,
    ) -> String {
        let uses = |word: &str| lines.iter().any(|line| line.code.contains(word));
        let name = format!("Test{}{}", self.class, identifier.trim_start_matches("Test"));
        let (checker, needs_clock) = (self.checker(), self.subject.needs_clock);
        let indent = if needs_clock { "\t\t" } else { "\t" };
        let mut body = String::from_iter(handles.iter().map(|name| {
            let quoted = SPELLING.string_literal(name);
            format!("{indent}{} := check.handle({quoted})\n", variable(name))
        }));
        body += &block(lines, indent);
        if uses(":= ") && !uses(&format!("{}.", self.object)) {
            body += &format!("{indent}_ = {}\n", self.object);
        }
        if needs_clock {
            body = format!(
                "\t{checker}{{}}.begin(t).onVirtualTime(func(check {checker}) {{\n{body}\t}})\n"
            );
        } else if uses("check.") {
            body.insert_str(0, &format!("\tcheck := {checker}{{}}.begin(t)\n"));
        }
        format!("\n{}\nfunc {name}(t *testing.T) {{\n{body}}}\n", SPELLING.comment(title))
    }

    /// The template's fields, but for the tests.
    pub(super) fn surroundings(
        &self,
        tests: &[TestText],
        text: &str,
    ) -> Vec<(&'static str, String)> {
        let uses = |word: &str| {
            tests.iter().flat_map(|test| &test.lines).any(|line| line.code.contains(word))
        };
        let named = self.named_packages();
        let import = |name: &'static str, is_used: bool| {
            let is_used = is_used || named.contains(name);
            (name, if is_used { format!("\t\"{name}\"\n") } else { String::new() })
        };
        let own = self.packages.import(None).unwrap_or_default();
        vec![
            ("package", self.packages.own.clone()),
            import("context", uses(CONTEXT)),
            import("errors", text.contains(".fails(")),
            import("strconv", text.contains(".outputsLike(")),
            ("import", own + &self.expression_imports()),
            ("expressions", self.expression_methods()),
            ("check", self.checker()),
            ("spellings", self.spellings()),
        ]
    }
}

/// The lines as `gofmt` has them, which lines up the comments of neighbours.
fn block(lines: &[TestLine], indent: &str) -> String {
    let is_same_run = |a: &TestLine, b: &TestLine| {
        a.remark.is_some() && b.remark.is_some() && !b.starts_paragraph
    };
    let mut text = String::new();
    for run in lines.chunk_by(is_same_run) {
        let width = run.iter().map(|line| line.code.chars().count()).max().unwrap_or(0);
        text.extend((run[0].starts_paragraph && !text.is_empty()).then_some('\n'));
        text.extend(run.iter().map(|TestLine { code, remark, .. }| match remark {
            Some(remark) => format!("{indent}{code:width$} {}\n", SPELLING.comment(remark)),
            None => format!("{indent}{code}\n"),
        }));
    }
    text
}
