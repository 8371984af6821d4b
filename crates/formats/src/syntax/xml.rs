//! XML documents, refused where they would be costly to read.

use roxmltree::{Document, Error, Node, ParsingOptions};
use sneakpath_model::draft::{MAX_DEPTH, Name};
use sneakpath_model::{Diagnostic, Span};

use super::text::{is_blank, prefix_len};
use crate::script::within;

/// The parser compares each attribute of an element with every other.
const MAX_ATTRIBUTES: usize = 1000;

/// An XML document that knows where each of its parts stands in the file.
pub struct Xml<'a> {
    document: Document<'a>,
    file: u32,
    /// The blanks before the first tag, which XML forbids and people leave.
    skipped: usize,
}

impl<'a> Xml<'a> {
    /// `file` is the index that the spans will carry.
    pub fn parse(file: u32, text: &'a str) -> Result<Self, Diagnostic> {
        refuse_excess(file, text)?;
        let skipped = prefix_len(text, is_blank);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        match Document::parse_with_options(&text[skipped..], options) {
            Ok(document) => Ok(Self { document, file, skipped }),
            Err(error) => {
                let at = skipped + offset_of(&error, &text[skipped..]);
                let reason = error.to_string().replace(&format!(" at {}", error.pos()), "");
                let message = format!("this is not valid XML: {}", reason.escape_debug());
                let message = message.replace("\\'", "'");
                let len = text[at..].chars().next().map_or(0, char::len_utf8);
                Err(Diagnostic::error(Span::new(file, at..at + len), message))
            }
        }
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    /// Where an element's name, or a text, stands.
    pub fn span(&self, node: Node) -> Span {
        let range = node.range();
        if !node.is_element() {
            return self.place(range);
        }
        let tag = &self.document.input_text()[range.start + 1..];
        self.place(range.start..range.start + 1 + prefix_len(tag, is_name_part))
    }

    /// The trimmed value of an attribute without a prefix, unless it is blank.
    pub fn attribute(&self, node: Node, name: &str) -> Option<Name> {
        let mut attributes = node.attributes();
        let found = attributes.find(|a| a.name() == name && a.namespace().is_none())?;
        let value = found.value().trim_matches(is_blank);
        (!value.is_empty()).then(|| Name::new(value, self.place(found.range_value())))
    }

    /// The names of the attributes without a prefix.
    pub fn attribute_names(&self, node: Node) -> Vec<Name> {
        let own = node.attributes().filter(|it| it.namespace().is_none());
        own.map(|it| Name::new(it.name(), self.place(it.range_qname()))).collect()
    }

    /// The text directly inside an element, unless it is blank.
    pub fn text(&self, node: Node) -> Option<Name> {
        let parts: Vec<_> = node.children().filter(Node::is_text).collect();
        let text: String = parts.iter().filter_map(Node::text).collect();
        let span = self.span(*parts.first()?).to(self.span(*parts.last()?));
        (!text.chars().all(is_blank)).then(|| Name::new(text, span))
    }

    fn place(&self, range: std::ops::Range<usize>) -> Span {
        Span::new(self.file, range.start + self.skipped..range.end + self.skipped)
    }
}

pub(crate) fn elements<'a, 'b>(node: Node<'a, 'b>) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(Node::is_element)
}

/// The items of an attribute that is a list.
pub(crate) fn words(list: &Name) -> Vec<Name> {
    let mut at = 0;
    let pieces = list.text.split_inclusive(is_blank).map(|piece| {
        let (word, start) = (piece.trim_end_matches(is_blank), at);
        at += piece.len();
        Name::new(word, within(list.span, start..start + word.len()))
    });
    pieces.filter(|word| !word.text.is_empty()).collect()
}

/// The first element's name without its prefix, even if the rest is not well formed.
pub(crate) fn root_name(text: &str) -> Option<&str> {
    text.trim_start_matches(is_blank).strip_prefix('<')?;
    let (_, tag) = tags(text).find(|(_, tag)| !tag.starts_with("<!"))?;
    tag[1..1 + prefix_len(&tag[1..], is_name_part)].rsplit(':').next()
}

fn is_name_part(c: char) -> bool {
    !c.is_whitespace() && !matches!(c, '/' | '>')
}

/// Tags and declarations with their offsets; not comments, CDATA or processing instructions.
fn tags(text: &str) -> impl Iterator<Item = (usize, &str)> {
    const OPAQUE: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find('<')?;
            let rest = &text[start..];
            if let Some((open, close)) = OPAQUE.iter().find(|(open, _)| rest.starts_with(open)) {
                at = start + open.len() + rest[open.len()..].find(close)? + close.len();
            } else {
                at = start + tag_len(rest);
                return Some((start, &text[start..at]));
            }
        }
    })
}

/// A document type with declarations ends here at the `[` before them.
fn tag_len(text: &str) -> usize {
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>' | b'[') => return at + 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    text.len()
}

fn refuse_excess(file: u32, text: &str) -> Result<(), Diagnostic> {
    let refusal =
        |at: usize, message: String| Err(Diagnostic::error(Span::new(file, at..at + 1), message));
    let mut depth = 0_usize;
    for (at, tag) in tags(text) {
        if tag.starts_with("<!") {
            if tag.ends_with('[') {
                return refusal(at, "XML entities and other declarations are not read".into());
            }
        } else if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if attribute_count(tag) > MAX_ATTRIBUTES {
            return refusal(at, format!("an element has more than {MAX_ATTRIBUTES} attributes"));
        } else if !tag.ends_with("/>") {
            depth += 1;
            if depth > MAX_DEPTH {
                return refusal(at, format!("elements are nested more than {MAX_DEPTH} deep"));
            }
        }
    }
    Ok(())
}

fn attribute_count(mut tag: &str) -> usize {
    let mut count = 0;
    while let Some(open) = tag.find(['"', '\'']) {
        let (quote, value) = tag[open..].split_at(1);
        tag = value.split_once(quote).map_or("", |(_, rest)| rest);
        count += 1;
    }
    count
}

fn offset_of(error: &Error, text: &str) -> usize {
    if matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream) {
        return text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
    }
    let position = error.pos();
    let lines = text.split_inclusive('\n').take((position.row as usize).saturating_sub(1));
    let line: usize = lines.map(str::len).sum();
    let before = text[line..].chars().take((position.col as usize).saturating_sub(1));
    line + before.map(char::len_utf8).sum::<usize>()
}
