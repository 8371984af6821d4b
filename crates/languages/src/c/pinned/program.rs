//! Lays out the tests as functions, and the program that runs them.

use sneakpath_emit::pinned::Lines;
use sneakpath_emit::{Result, Template, mentions};

use super::{ProgramPrinter, refusal};
use crate::c::export::TEMPLATE;
use crate::c::spelling::{SPELLING, inclusion};

/// Each header, after the words that need it.
const HEADERS: [(&str, &str); 2] =
    [("bool true false", "stdbool.h"), ("isnan NAN INFINITY", "math.h")];

fn indented(lines: Lines) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

pub(super) fn block(head: &str, body: Lines) -> Lines {
    [format!("{head}{{")].into_iter().chain(indented(body)).chain(["}".to_owned()]).collect()
}

/// A block keeps the variable of one result from that of another, so a single one is not needed.
fn without_lone_block(mut body: Lines) -> Lines {
    let starts = Vec::from_iter((0..body.len()).filter(|&at| body[at] == "{"));
    if let [start] = starts[..]
        && let Some(length) = body[start..].iter().position(|it| it == "}")
    {
        let inner = body[start + 1..start + length].iter().map(|it| it.trim_start().to_owned());
        let inner = Vec::from_iter(inner);
        body.splice(start..=start + length, inner);
    }
    body
}

impl ProgramPrinter<'_> {
    pub(super) fn write_test(&mut self, words: &str, mut body: Lines) -> String {
        let releases =
            Vec::from_iter(body.iter().rev().filter_map(|it| self.releases.get(it)).cloned());
        body.extend(releases);
        let body = without_lone_block(body);
        let name = self.safe(&format!("test_{}", words.replace(' ', "_")));
        let lines = block(&format!("static void {name}(void) "), body);
        self.tests.push(name);
        format!("\n{}\n", lines.join("\n"))
    }

    pub(super) fn write_program(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        let (mut sources, tests) = (String::new(), tests.concat());
        for ((file, clashes), number) in self.notes.files.iter().zip(1..) {
            let path = (self.setting.way_to)(&self.setting.root.join(file));
            let lines = inclusion(&path, clashes, &format!("of_file_{number}"));
            sources += &lines
                .ok_or_else(|| refusal("C cannot include a path with a quote or a line end"))?;
        }
        let is_needed =
            |word: &str| mentions(&tests, word) && !self.notes.names.iter().any(|it| it == word);
        for (_, header) in HEADERS.iter().filter(|(words, _)| words.split(' ').any(is_needed)) {
            sources += &format!("#include <{header}>\n");
        }
        let runs = self.tests.drain(..).map(|name| format!("    RUN({name});\n")).collect();
        let fields = [("sources", sources), ("tests", tests), ("runs", runs)];
        let comment = String::from_iter(header.iter().map(|line| SPELLING.comment(line) + "\n"));
        Ok(format!("{comment}{}", Template::new(TEMPLATE, &fields).keeping_what_is_used()))
    }
}
