//! The lines that both languages write alike: states, arrows, descriptions, braces and dividers.

use sneakpath_model::draft::Name;
use sneakpath_model::{Diagnostic, Span};

use super::drawing::{Arrow, Drawing, Kind, Mention, NodeId};
use crate::syntax::text::{excerpt, is_blank, prefix_len};

/// In bytes. Names are copied into those made up from them, and labels are searched many times.
const MAX_NAME: usize = 1_000;
const MAX_LABEL: usize = 10_000;

/// Where the two languages differ within a line.
pub(crate) struct Dialect {
    /// Turns the language's escapes and markup into plain text.
    pub unescape: fn(&str) -> String,
    /// Whether `A.B` is the state `B` inside `A`.
    pub has_paths: bool,
}

/// What is left of a line, without blanks at either end.
#[derive(Clone, Copy)]
pub(crate) struct Line<'t> {
    pub text: &'t str,
    pub span: Span,
}

impl<'t> Line<'t> {
    /// The lines of a file that hold anything.
    pub fn all(file: u32, text: &'t str) -> impl Iterator<Item = Self> + Clone {
        let lines = text.split_inclusive('\n').scan(0, move |at, text| {
            let start = std::mem::replace(at, *at + text.len());
            Some(Self { text, span: Span::new(file, start..*at) }.part(0..text.len()))
        });
        lines.filter(|line| !line.text.is_empty())
    }

    pub fn part(self, range: std::ops::Range<usize>) -> Self {
        let text = self.text[range.clone()].trim_start_matches(is_blank);
        let start = self.span.start as usize + range.end - text.len();
        let text = text.trim_end_matches(is_blank);
        Self { text, span: Span::new(self.span.file, start..start + text.len()) }
    }

    pub fn skip(self, len: usize) -> Self {
        self.part(len..self.text.len())
    }

    /// What follows the prefix, in any letter case.
    pub fn after(self, prefix: &str) -> Option<Self> {
        let start = self.text.get(..prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then(|| self.skip(prefix.len()))
    }

    /// What follows the word, unless that makes it the name of a state.
    pub fn after_keyword(self, word: &str) -> Option<Self> {
        let rest = self.after(word)?;
        let ends = !self.text[word.len()..].starts_with(|c| is_name_char(c) && c != '#');
        (ends && !rest.text.starts_with(':') && arrow(rest).is_none()).then_some(rest)
    }

    pub fn starts_with_any(self, keywords: &[&str]) -> bool {
        keywords.iter().any(|word| self.after_keyword(word).is_some())
    }

    /// Takes a word, or a text in double quotes.
    pub fn take_word(&mut self) -> Option<Self> {
        let (word, len) = if let Some(quoted) = self.text.strip_prefix('"') {
            let len = quoted.find('"')?;
            (self.part(1..len + 1), len + 2)
        } else {
            let len = self.word_len();
            (self.part(0..len), len)
        };
        *self = self.skip(len);
        (len > 0).then_some(word)
    }

    fn word_len(self) -> usize {
        let mut len = prefix_len(self.text, is_name_char);
        // A hyphen joins words, as in `log-in`, unless it begins an arrow, as in `a-up->b`.
        while len > 0 && self.text[len..].starts_with('-') && len <= MAX_NAME {
            let next = prefix_len(&self.text[len + 1..], is_name_char);
            if next == 0 || arrow(self.skip(len)).is_some() {
                break;
            }
            len += 1 + next;
        }
        len
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.after(prefix).map(|rest| *self = rest).is_some()
    }

    fn take_between(&mut self, open: &str, close: &str) -> Option<&'t str> {
        let inner = self.text.strip_prefix(open)?.split_once(close)?.0;
        *self = self.skip(open.len() + inner.len() + close.len());
        Some(inner.trim())
    }
}

fn is_name_char(c: char) -> bool {
    !is_blank(c) && !"-:;{}[]<>\"#".contains(c)
}

/// Reads a line into the drawing.
pub(crate) fn statement(
    drawing: &mut Drawing,
    dialect: &Dialect,
    line: Line,
) -> Result<(), Diagnostic> {
    let mut parser = Parser { drawing, dialect, line, rest: line };
    while !parser.rest.text.is_empty() {
        parser.statement()?;
    }
    Ok(())
}

/// Whether the arrow at the start of the text points backwards, and what follows it.
fn arrow(line: Line) -> Option<(bool, Line)> {
    const DIRECTIONS: [&str; 4] = ["up", "down", "left", "right"];
    let backwards = line.text.starts_with('<');
    let shaft = line.text[usize::from(backwards)..].strip_prefix('-')?.trim_start_matches('-');
    let shaft = after_style(shaft);
    let letters = prefix_len(shaft, |c| c.is_ascii_alphabetic());
    let (word, beyond) = (shaft[..letters].to_ascii_lowercase(), after_style(&shaft[letters..]));
    let turns = DIRECTIONS.iter().any(|direction| direction.starts_with(&word))
        && (beyond.starts_with('-') || !backwards);
    let head = if turns { beyond.trim_start_matches('-') } else { shaft };
    let rest = if backwards { head } else { head.strip_prefix('>')? };
    Some((backwards, line.skip(line.text.len() - rest.len())))
}

fn after_style(shaft: &str) -> &str {
    match shaft.strip_prefix('[').and_then(|style| style.split_once(']')) {
        Some((style, rest)) if !matches!(style, "*" | "H" | "H*") => rest,
        _ => shaft,
    }
}

fn kind_of(stereotype: &str) -> Option<Kind> {
    Some(match stereotype.to_ascii_lowercase().as_str() {
        "choice" | "junction" => Kind::Choice,
        "fork" => Kind::Fork,
        "join" => Kind::Join,
        "start" => Kind::Start,
        "end" => Kind::End,
        "history" => Kind::ShallowHistory,
        "history*" => Kind::DeepHistory,
        "entrypoint" | "exitpoint" | "inputpin" | "outputpin" | "expansioninput"
        | "expansionoutput" => Kind::Point,
        _ => return None,
    })
}

/// One end of an arrow, as written.
enum End {
    Dot(Span),
    Named(Name, Option<Kind>),
    History(Option<Name>, Kind, Span),
}

struct Parser<'a, 't> {
    drawing: &'a mut Drawing,
    dialect: &'a Dialect,
    line: Line<'t>,
    rest: Line<'t>,
}

impl Parser<'_, '_> {
    fn statement(&mut self) -> Result<(), Diagnostic> {
        let text = self.rest.text;
        let declared = self.drawing.declared.take();
        if self.rest.eat(";") {
            Ok(())
        } else if let Some(owner) = declared.filter(|_| self.rest.eat("{")) {
            self.drawing.open(owner, self.line.span)
        } else if self.rest.eat("}") {
            self.drawing.close(self.line.span)
        } else if text.len() >= 2 && text.bytes().all(|byte| byte == b'-' || byte == b'|') {
            self.rest = self.rest.skip(text.len());
            self.drawing.divide(self.line.span);
            Ok(())
        } else if let Some(rest) = self.rest.after_keyword("state") {
            self.rest = rest;
            self.declaration()
        } else {
            self.arrow_or_description()
        }
    }

    fn declaration(&mut self) -> Result<(), Diagnostic> {
        let mut name = self.name()?;
        if let Some(rest) = self.rest.after_keyword("as") {
            self.rest = rest;
            let is_caption = rest.text.starts_with('"');
            let alias = self.name()?;
            if !is_caption {
                name = alias;
            }
        }
        let kind = self.decorations();
        let node = self.node(End::Named(name, kind), Mention::Declared);
        self.drawing.declared = Some(node);
        if self.rest.text.starts_with('{') { Ok(()) } else { self.describe(node) }
    }

    fn arrow_or_description(&mut self) -> Result<(), Diagnostic> {
        let first = self.end()?;
        let Some((backwards, rest)) = arrow(self.rest) else {
            let node = self.node(first, Mention::Source);
            return self.describe(node);
        };
        self.rest = rest;
        let second = self.end()?;
        let (tail, head) = if backwards { (second, first) } else { (first, second) };
        let how = if matches!(tail, End::Dot(_)) { Mention::Started } else { Mention::Target };
        let (from, to) = (self.node(tail, Mention::Source), self.node(head, how));
        let (label, span) = (self.text()?, self.line.span);
        self.drawing.arrows.push(Arrow { from, to, label, span, awaits: Vec::new() });
        Ok(())
    }

    fn describe(&mut self, node: NodeId) -> Result<(), Diagnostic> {
        let text = self.text()?;
        self.drawing.nodes[node].descriptions.push(text);
        Ok(())
    }

    /// What follows a colon. Without one, the statement must end here.
    fn text(&mut self) -> Result<Name, Diagnostic> {
        if !self.rest.eat(":") {
            let ends = self.rest.text.is_empty() || self.rest.text.starts_with([';', '}']);
            return if ends { Ok(Name::new("", self.line.span)) } else { Err(self.unknown()) };
        }
        let Line { text, span } = self.rest;
        if text.len() > MAX_LABEL {
            return Err(Diagnostic::error(span, format!("a label is at most {MAX_LABEL} bytes")));
        }
        self.rest = self.rest.skip(text.len());
        Ok(Name::new((self.dialect.unescape)(text).trim(), span))
    }

    fn name(&mut self) -> Result<Name, Diagnostic> {
        let Line { text, span } = self.rest.take_word().ok_or_else(|| self.unknown())?;
        if text.len() > MAX_NAME {
            return Err(Diagnostic::error(span, format!("a name is at most {MAX_NAME} bytes")));
        }
        match super::label::one_line(&(self.dialect.unescape)(text)) {
            text if text.is_empty() => Ok(Name::new("\"\"", span)),
            text => Ok(Name::new(text, span)),
        }
    }

    fn end(&mut self) -> Result<End, Diagnostic> {
        let span = self.line.span;
        if self.rest.eat("[*]") {
            self.decorations();
            return Ok(End::Dot(span));
        }
        if let Some(kind) = self.history() {
            return Ok(End::History(None, kind, span));
        }
        let name = self.name()?;
        Ok(match self.history() {
            Some(kind) => End::History(Some(name), kind, span),
            None => End::Named(name, self.decorations()),
        })
    }

    fn history(&mut self) -> Option<Kind> {
        let forms = [("[H]", Kind::ShallowHistory), ("[H*]", Kind::DeepHistory)];
        forms.into_iter().find(|(form, _)| self.rest.eat(form)).map(|(_, kind)| kind)
    }

    /// Passes over styles, colours, tags and links. Some stereotypes among them have a meaning.
    fn decorations(&mut self) -> Option<Kind> {
        let mut kind = None;
        loop {
            let rest = &mut self.rest;
            if let Some(text) =
                rest.take_between("<<", ">>").or_else(|| rest.take_between("[[", "]]"))
            {
                kind = kind_of(text).or(kind);
            } else if rest.eat(":::") {
                rest.take_word();
            } else if rest.text.starts_with(['#', '$']) {
                let len = prefix_len(rest.text, |c| !is_blank(c) && c != '{');
                *rest = rest.skip(rest.text[..len].trim_end_matches(':').len());
            } else {
                return kind;
            }
        }
    }

    fn node(&mut self, end: End, how: Mention) -> NodeId {
        let scope = self.drawing.scope();
        match end {
            End::Dot(span) => {
                let kind = if how == Mention::Source { Kind::Start } else { Kind::End };
                self.drawing.marker(scope, kind, span)
            }
            End::History(owner, kind, span) => {
                let owner = owner.map_or(scope, |name| self.named(name, Mention::Target));
                self.drawing.marker(owner, kind, span)
            }
            End::Named(name, kind) => {
                let node = self.named(name, how);
                if let Some(kind) = kind {
                    self.drawing.nodes[node].kind = kind;
                }
                node
            }
        }
    }

    fn named(&mut self, name: Name, how: Mention) -> NodeId {
        let drawing = &mut *self.drawing;
        let is_new = self.dialect.has_paths && drawing.find(&name.text).is_none();
        let path = name.text.rsplit_once('.').filter(|_| is_new);
        let Some((owner, last)) = path.and_then(|(path, last)| Some((drawing.find(path)?, last)))
        else {
            return drawing.mention(name, how);
        };
        let inner = drawing.find(last);
        inner.filter(|&node| drawing.child_towards(owner, node).is_some()).unwrap_or_else(|| {
            let node = drawing.mention(name, Mention::Started);
            drawing.nodes[node].parent = owner;
            node
        })
    }

    fn unknown(&self) -> Diagnostic {
        let message = format!("`{}` is not part of a state diagram", excerpt(self.line.text));
        Diagnostic::error(self.line.span, message)
            .help("expected `A --> B : label`, `state A` or `A : description`")
    }
}
