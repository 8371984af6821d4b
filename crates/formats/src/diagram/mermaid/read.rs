//! State diagrams in Mermaid, alone or in Markdown: all that is not shared with PlantUML.

use sneakpath_model::draft::Draft;
use sneakpath_model::{Diagnostic, Span};

use crate::diagram::plantuml;
use crate::diagram::read::{
    Dialect, Drawing, Line, Placement, SEVERAL_DIAGRAMS, interpret, markdown, markup, statement,
};

const DIALECT: Dialect = Dialect { unescape, has_paths: false };

/// Lines that only say how the diagram looks.
const LAYOUT: &[&str] =
    &["direction", "classDef", "class", "style", "click", "hide empty", "scale", "title"];

pub(crate) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let diagrams = state_diagrams(file, text);
    let Some((first, others)) = diagrams.split_first() else {
        if plantuml::recognises(text) {
            return plantuml::read(file, text);
        }
        let error = Diagnostic::error(Span::default(), "the file holds no state diagram");
        return Err(vec![error.help("in Mermaid, one begins with `stateDiagram-v2`")]);
    };
    let mut drawing = Drawing::new(first[0].span, Placement::Innermost);
    if let Some(other) = others.first() {
        drawing.assumptions.add(other[0].span, SEVERAL_DIAGRAMS, "");
    }
    draw(&mut drawing, first).and_then(|()| interpret(drawing)).map_err(|error| vec![error])
}

pub(crate) fn recognises(text: &str) -> bool {
    !state_diagrams(0, text).is_empty()
}

/// The lines of each state diagram, from its header on.
fn state_diagrams(file: u32, text: &str) -> Vec<Vec<Line<'_>>> {
    let mut blocks = markdown::blocks(Line::all(file, text), &["mermaid", "mmd"]);
    if blocks.is_empty() {
        blocks.push(Line::all(file, text).collect());
    }
    let from_header = |mut lines: Vec<_>| {
        let header = lines.iter().position(|&line| after_header(line).is_some())?;
        Some(lines.split_off(header))
    };
    blocks.into_iter().filter_map(from_header).collect()
}

fn after_header(line: Line) -> Option<Line> {
    line.after("stateDiagram-v2").or_else(|| line.after_keyword("stateDiagram"))
}

fn draw(drawing: &mut Drawing, diagram: &[Line]) -> Result<(), Diagnostic> {
    let mut lines = after_header(diagram[0]).into_iter().chain(diagram[1..].iter().copied());
    while let Some(whole) = lines.next() {
        let line = whole.part(0..whole.text.find("%%").unwrap_or(whole.text.len()));
        if let Some(end) = closing_of(whole, line) {
            let ends = |line: Line| line.text.to_ascii_lowercase().contains(end);
            if !lines.any(ends) {
                return Err(Diagnostic::error(whole.span, format!("no `{end}` follows this line")));
            }
        } else if !is_passed_over(line) {
            statement(drawing, &DIALECT, line)?;
        }
    }
    Ok(())
}

/// What ends the note, description or directive that begins here, if it runs over several lines.
fn closing_of(whole: Line, line: Line) -> Option<&'static str> {
    if whole.text.starts_with("%%{") {
        return (!whole.text.contains("}%%")).then_some("}%%");
    }
    if let Some(rest) = line.after("accDescr") {
        return (rest.text.starts_with('{') && !rest.text.contains('}')).then_some("}");
    }
    let note = line.after_keyword("note")?.text;
    (!note.starts_with('"') && !note.contains(':')).then_some("end note")
}

fn is_passed_over(line: Line) -> bool {
    line.text.starts_with('#')
        || line.starts_with_any(LAYOUT)
        || line.starts_with_any(&["note"])
        || ["accTitle", "accDescr"].iter().any(|word| line.after(word).is_some())
}

fn unescape(text: &str) -> String {
    // People quote labels, although Mermaid needs no quotes.
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    let text = inner.filter(|inner| !inner.contains('"')).unwrap_or(text);
    markup::plain(&text.replace("\\n", "\n").replace("**", ""))
}
