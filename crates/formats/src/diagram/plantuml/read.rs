//! State diagrams in PlantUML: all that is not shared with Mermaid.

use std::borrow::Cow;

use sneakpath_model::draft::Draft;
use sneakpath_model::{Diagnostic, Span};

use crate::diagram::read::{
    Dialect, Drawing, Line, Placement, SEVERAL_DIAGRAMS, interpret, markup, statement,
};

const DIALECT: Dialect = Dialect { unescape, has_paths: true };

/// Lines that only say how the diagram looks.
const LAYOUT: &[&str] = &[
    "hide",
    "show",
    "scale",
    "skin",
    "skinparam",
    "skinparamlocked",
    "left to right direction",
    "top to bottom direction",
    "caption",
    "mainframe",
    "sprite",
    "set",
    "remove",
    "restore",
    "allowmixing",
    "allow_mixing",
    "newpage",
    "page",
    "url",
    "json",
];

pub(crate) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let text = without_block_comments(text);
    let mut lines = Line::all(file, &text).filter(|line| !line.text.starts_with('\''));
    let mut diagrams = Vec::new();
    let whole = lines.clone();
    while let Some(header) = lines.find(|line| line.after("@startuml").is_some()) {
        let body = lines.by_ref().take_while(|line| line.after("@enduml").is_none());
        diagrams.push((Some(header), body.collect::<Vec<_>>()));
    }
    if diagrams.is_empty() {
        diagrams.push((None, whole.collect()));
    }
    let is_wanted = |(_, body): &&(_, Vec<Line>)| body.iter().any(|&line| marks_states(line));
    let mut wanted = diagrams.iter().filter(is_wanted);
    let (header, body) = wanted.next().unwrap_or(&diagrams[0]);
    let span = header.map_or(Span::default(), |header| header.span);
    let mut drawing = Drawing::new(span, Placement::AsDeclared);
    let name = header.and_then(|header| header.after("@startuml")?.take_word());
    drawing.name = name.filter(|name| !name.text.starts_with('(')).map(|name| name.text.to_owned());
    if let Some((Some(other), _)) = wanted.next() {
        drawing.assumptions.add(other.span, SEVERAL_DIAGRAMS, "");
    }
    draw(&mut drawing, body).and_then(|()| interpret(drawing)).map_err(|error| vec![error])
}

pub(crate) fn recognises(text: &str) -> bool {
    Line::all(0, text).any(|line| line.after("@startuml").is_some())
}

/// Whether the line tells a state diagram from PlantUML's other kinds.
fn marks_states(line: Line) -> bool {
    line.text.contains("[*]") || line.starts_with_any(&["state"])
}

fn draw(drawing: &mut Drawing, body: &[Line]) -> Result<(), Diagnostic> {
    let mut lines = body.iter().copied();
    // For each open brace, whether it only groups states on the page.
    let mut frames = Vec::new();
    while let Some(line) = lines.next() {
        if let Some(directive) = line.after("!") {
            preprocess(drawing, directive, &mut lines)?;
        } else if let Some(kind) = text_block(line) {
            skip_to_end(line, kind, &mut lines)?;
        } else if line.after("<style>").is_some() {
            std::iter::once(line).chain(&mut lines).find(|line| line.text.ends_with("</style>"));
        } else if line.starts_with_any(LAYOUT) {
            skip_braces(line, &mut lines);
        } else if line.starts_with_any(&["frame", "together", "package"])
            && line.text.ends_with('{')
        {
            frames.push(true);
        } else if line.text == "}" && frames.pop() == Some(true) {
        } else if caption(line).is_none() && !is_note_link(line) {
            if line.starts_with_any(&["state"]) && line.text.ends_with('{') {
                frames.push(false);
            }
            statement(drawing, &DIALECT, with_braces(line, &mut frames))?;
        }
    }
    Ok(())
}

/// Spells `end state` as the brace that it stands for.
fn with_braces<'t>(line: Line<'t>, frames: &mut Vec<bool>) -> Line<'t> {
    if line.after("end").and_then(|rest| rest.after("state")).is_some_and(|it| it.text.is_empty()) {
        frames.pop();
        return Line { text: "}", ..line };
    }
    line
}

/// The kind of a note, title or the like, and what follows that word.
fn caption(line: Line) -> Option<(&'static str, Line)> {
    let alignments = ["left", "right", "center", "floating"];
    let line = alignments.iter().find_map(|word| line.after_keyword(word)).unwrap_or(line);
    let kinds = ["note", "title", "legend", "header", "footer"];
    kinds.into_iter().find_map(|kind| Some((kind, line.after_keyword(kind)?)))
}

/// The kind of the text that begins here and runs over several lines.
fn text_block(line: Line) -> Option<&'static str> {
    let (kind, rest) = caption(line)?;
    let runs_on = match kind {
        "note" => !rest.text.starts_with('"') && !rest.text.contains(':'),
        "legend" => {
            rest.text.is_empty()
                || rest.starts_with_any(&["top", "bottom", "left", "right", "center"])
        }
        _ => rest.text.is_empty(),
    };
    runs_on.then_some(kind)
}

/// `N1 .. A` ties a note to a state.
fn is_note_link(mut line: Line) -> bool {
    line.take_word().is_some() && line.text.starts_with('.') && !line.text.contains('>')
}

fn skip_to_end<'t>(
    first: Line,
    kind: &str,
    lines: &mut impl Iterator<Item = Line<'t>>,
) -> Result<(), Diagnostic> {
    let ends = |line: Line| {
        let line = line.after("!").unwrap_or(line);
        line.after("end").and_then(|rest| rest.after(kind)).is_some()
            || (line.text == "}" && first.text.ends_with('{'))
    };
    match lines.any(ends) {
        true => Ok(()),
        false => Err(Diagnostic::error(first.span, format!("no `end {kind}` follows this line"))),
    }
}

fn skip_braces<'t>(first: Line<'t>, lines: &mut impl Iterator<Item = Line<'t>>) {
    let mut open = 0;
    for line in std::iter::once(first).chain(lines) {
        open =
            (open + line.text.matches('{').count()).saturating_sub(line.text.matches('}').count());
        if open == 0 {
            return;
        }
    }
}

fn preprocess<'t>(
    drawing: &mut Drawing,
    directive: Line,
    lines: &mut impl Iterator<Item = Line<'t>>,
) -> Result<(), Diagnostic> {
    let directive = directive.after_keyword("unquoted").unwrap_or(directive);
    let definitions = ["procedure", "function", "definelong"];
    if let Some(kind) = definitions.into_iter().find(|kind| directive.starts_with_any(&[kind])) {
        if !directive.text.contains("!return") {
            skip_to_end(directive, kind, lines)?;
        }
    } else if directive.starts_with_any(&["if", "ifdef", "ifndef", "while", "foreach"]) {
        let message =
            "the preprocessor is not run, so the lines under `!{}` are read once, as written";
        drawing.assumptions.add(directive.span, message, directive.text);
        return Ok(());
    } else if !["include", "import", "define"].iter().any(|word| directive.after(word).is_some()) {
        return Ok(());
    }
    let message = "the preprocessor is not run, so `!{}` is passed over";
    drawing.assumptions.add(directive.span, message, directive.text);
    Ok(())
}

/// Blanks `/' ... '/` byte for byte, so that places in the file stay true.
fn without_block_comments(text: &str) -> Cow<'_, str> {
    let mut cleared = Cow::Borrowed(text);
    let mut at = 0;
    while let Some(start) = text[at..].find("/'").map(|found| at + found) {
        let before = text[at..start].rsplit('\n').next().unwrap_or_default().trim();
        let inside = &text[start + 2..];
        // Only a comment that begins its line may run over several.
        let ends = |&(at, c): &(usize, char)| {
            inside[at..].starts_with("'/") || (c == '\n' && !before.is_empty())
        };
        let Some((len, last)) = inside.char_indices().find(ends) else { break };
        if last == '\n' {
            at = start + 2 + len;
            continue;
        }
        let end = start + len + 4;
        let blank = text[start..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        cleared.to_mut().replace_range(start..end, &blank.collect::<String>());
        at = end;
    }
    cleared
}

fn unescape(text: &str) -> String {
    let lines = text.replace("\\n", "\n").replace("\\l", "\n").replace("\\r", "\n");
    let text = lines.replace("\\t", " ").replace("**", "").replace("\"\"", "").replace("~[", "[");
    markup::plain(&text)
}
