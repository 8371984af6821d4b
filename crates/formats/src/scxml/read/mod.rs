//! Reads SCXML.

mod chart;
mod content;
mod events;
mod payload;
mod send;

use roxmltree::Node;
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{Draft, Otherwise, Priority};

use self::events::Events;
use self::send::Timers;
use crate::read::MAX_ERRORS;
use crate::read::unknown::UnknownKeys;
use crate::script;
use crate::syntax::xml;
use crate::syntax::xml::Xml;

/// Of the elements whose attributes decide what a chart does.
const ATTRIBUTES: [(&str, &str); 14] = [
    ("scxml", "initial name version datamodel binding profile"),
    ("state", "id initial"),
    ("parallel", "id"),
    ("final", "id"),
    ("history", "id type"),
    ("transition", "event cond target type"),
    ("onentry", ""),
    ("onexit", ""),
    ("else", ""),
    ("raise", "event"),
    ("data", "id src expr"),
    ("assign", "location expr"),
    ("cancel", "sendid sendidexpr"),
    (
        "send",
        "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr namelist",
    ),
];

pub(crate) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let xml = Xml::parse(file, text).map_err(|error| vec![error])?;
    let root = xml.root();
    if root.tag_name().name() != "scxml" {
        return Err(vec![Diagnostic::error(xml.span(root), "expected `<scxml>`")]);
    }
    let draft = Draft {
        name: xml.attribute(root, "name").map(|name| name.text),
        otherwise: Otherwise::Ignore,
        priority: Priority::FirstWins,
        observes_state: true,
        warnings: unknown_attributes(&xml),
        ..Draft::default()
    };
    let mut reader = Reader {
        xml: &xml,
        draft,
        errors: Vec::new(),
        events: Events::new(&xml),
        timers: Timers::new(&xml),
    };
    reader.read_chart();
    let Reader { mut draft, mut errors, events, .. } = reader;
    if errors.is_empty() {
        errors.extend(events.resolve(&mut draft).and_then(|()| payload::bind(&mut draft)).err());
    }
    if errors.is_empty() {
        script::lift_conditions(&mut draft);
        errors = payload::unbound(&mut draft);
        errors.append(&mut script::unknown_calls(&mut draft));
    }
    if !errors.is_empty() {
        errors.truncate(MAX_ERRORS);
        return Err(errors);
    }
    script::declare_variables(&mut draft);
    script::bound_counters(&mut draft);
    Ok(draft)
}

pub(crate) fn recognises(text: &str) -> bool {
    xml::root_name(text) == Some("scxml")
}

fn unknown_attributes(xml: &Xml) -> Vec<Diagnostic> {
    let mut unknown = UnknownKeys::default();
    for node in find_all(xml, &ATTRIBUTES.map(|(element, _)| element)) {
        for (element, known) in ATTRIBUTES.iter().filter(|it| tag(node) == Some(it.0)) {
            for name in xml.attribute_names(node) {
                unknown.check(&name.text, name.span, &format!("`<{element}>`"), known);
            }
        }
    }
    unknown.warnings
}

struct Reader<'a> {
    xml: &'a Xml<'a>,
    draft: Draft,
    errors: Vec<Diagnostic>,
    events: Events,
    timers: Timers,
}

impl Reader<'_> {
    /// Notes an error and carries on, so that one run shows several.
    fn attempt<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn warn(&mut self, node: Node, message: impl Into<String>) {
        self.draft.warnings.push(Diagnostic::warning(self.xml.span(node), message));
    }
}

/// An element's name, unless it is from another namespace than the document's.
fn tag<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let namespace = node.tag_name().namespace();
    let own = node.document().root_element().tag_name().namespace();
    (node.is_element() && (namespace.is_none() || namespace == own)).then(|| node.tag_name().name())
}

/// The elements with one of these names, except in charts that are invoked and in data.
fn find_all<'a>(xml: &'a Xml, names: &[&str]) -> Vec<Node<'a, 'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![xml.root()]);
    while let Some(node) = pending.pop() {
        let Some(name) = tag(node) else { continue };
        if names.contains(&name) {
            found.push(node);
        }
        if !matches!(name, "invoke" | "content" | "data") {
            pending.extend(node.children().rev());
        }
    }
    found
}
