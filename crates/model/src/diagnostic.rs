//! Errors and warnings that point into a source file.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::source::{Source, Span};

/// In bytes.
const MAX_UNDERLINED: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning about a place in a file.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The default span stands for the whole of the first file.
    pub span: Span,
    /// Other places that take part, each with what to say there.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span,
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Points at another place too.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds "did you mean" if one of the known names is close to the written one.
    pub fn suggest<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(written, known) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// The message above the source lines, with carets. It holds ANSI colours if `styled`.
    pub fn render(&self, sources: &[Source], styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if self.span == Span::default() {
            group = group.element(Origin::path(sources[0].name()));
        } else {
            let related = self.related.iter().map(|(span, label)| (*span, Some(label.as_str())));
            let places: Vec<_> = std::iter::once((self.span, None)).chain(related).collect();
            let together = places.chunk_by(|(a, _), (b, _)| fit_one_snippet(sources, *a, *b));
            group = group.elements(together.map(|places| snippet(sources, places)));
        }
        let group = group
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

/// A long line is trimmed around its carets, but not between two of them.
fn fit_one_snippet(sources: &[Source], a: Span, b: Span) -> bool {
    let line = |span: Span| sources[span.file as usize].line_of(span.start);
    a.file == b.file && (line(a) != line(b) || a.start.abs_diff(b.start) <= MAX_UNDERLINED)
}

fn snippet<'a>(
    sources: &'a [Source],
    places: &[(Span, Option<&'a str>)],
) -> Snippet<'a, Annotation<'a>> {
    let source = &sources[places[0].0.file as usize];
    let annotations = places.iter().map(|&(span, label)| {
        let end = span.end.clamp(span.start, span.start.saturating_add(MAX_UNDERLINED));
        let text = source.text();
        let range =
            text.floor_char_boundary(span.start as usize)..text.ceil_char_boundary(end as usize);
        match label {
            None => AnnotationKind::Primary.span(range),
            Some(label) => AnnotationKind::Context.span(range).label(label),
        }
    });
    Snippet::source(source.text()).path(source.name()).annotations(annotations)
}

/// The known name that `written` is most likely a slip for.
pub fn closest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowered = written.to_lowercase();
    let tolerance = (lowered.chars().count() / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= 2 * tolerance)
        .filter(|name| name.len() <= 200)
        .map(|name| (strsim::osa_distance(&lowered, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}
