//! The frame of every report: its head, its contents, and the embedded style and script.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use ring::digest::{SHA256, digest};

use crate::error::Result;
use crate::files::output;
use crate::files::output::{Kind, REPORT_SIGNATURE};

const STYLES: [&str; 3] = [
    include_str!("assets/page.css"),
    include_str!("assets/figures.css"),
    include_str!("assets/mutants.css"),
];
/// Each comes after those that it imports. They share one scope in the page.
const MODULES: [&str; 3] = [
    include_str!("assets/dom.mjs"),
    include_str!("assets/copying.mjs"),
    include_str!("assets/zoom.mjs"),
];
/// These follow in a page that has mutants.
const MUTANT_MODULES: [&str; 9] = [
    include_str!("assets/address.mjs"),
    include_str!("assets/names.mjs"),
    include_str!("assets/data.mjs"),
    include_str!("assets/detail.mjs"),
    include_str!("assets/list.mjs"),
    include_str!("assets/source.mjs"),
    include_str!("assets/matrix.mjs"),
    include_str!("assets/filters.mjs"),
    include_str!("assets/main.mjs"),
];

pub struct Chapter {
    id: String,
    title: String,
    body: Markup,
}

impl Chapter {
    pub fn new(id: impl Into<String>, title: &str, body: Markup) -> Self {
        Self { id: id.into(), title: title.to_owned(), body }
    }
}

pub struct Page<'a> {
    pub kind: &'a str,
    pub title: &'a str,
    pub lead: Markup,
    pub chapters: Vec<Chapter>,
    /// The mutants, as JSON for the script.
    pub data: Option<String>,
}

impl Page<'_> {
    pub fn write(&self, path: &Path) -> Result<()> {
        output::write_text(path, Kind::Report, &self.render().0)
    }

    fn render(&self) -> Markup {
        let script = self.script();
        let hash = BASE64_STANDARD.encode(digest(&SHA256, script.as_bytes()));
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; \
             img-src data:; base-uri 'none'; form-action 'none'"
        );
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    (PreEscaped(REPORT_SIGNATURE))
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · Sneakpath " (self.kind) }
                    style { (PreEscaped(STYLES.concat())) }
                }
                body.(self.kind) {
                    header {
                        p.eyebrow { "Sneakpath " (self.kind) }
                        h1 { (self.title) }
                        (self.lead)
                    }
                    nav aria-label="Contents" {
                        ol { @for it in &self.chapters { li { a href={"#" (it.id)} { (it.title) } } } }
                    }
                    main {
                        @for it in &self.chapters {
                            section id=(it.id) tabindex="-1" { h2 { (it.title) } (it.body) }
                        }
                    }
                    @if let Some(data) = &self.data {
                        // In JSON a `<` can only be in a string, and nothing else can end the element.
                        script #data type="application/json" { (PreEscaped(data.replace('<', "\\u003c"))) }
                    }
                    script type="module" { (PreEscaped(script)) }
                }
            }
        }
    }

    fn script(&self) -> String {
        let modules = MODULES.iter().chain(MUTANT_MODULES.iter().filter(|_| self.data.is_some()));
        let lines = modules.flat_map(|module| module.lines());
        lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
    }
}
