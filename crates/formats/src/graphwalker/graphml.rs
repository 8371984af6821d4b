//! The GraphML that yEd writes, where all the meaning is in the labels.

use roxmltree::Node;
use rustc_hash::FxHashSet;
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Name;

use super::{Diagram, Diagrams, Edge, Element, label};
use crate::syntax::xml::{Xml, elements};

pub(super) fn diagrams(file: u32, text: &str) -> Diagrams {
    let xml = Xml::parse(file, text)?;
    let root = xml.root();
    if !is(root, "graphml") {
        return Err(Diagnostic::error(xml.span(root), "expected `<graphml>`"));
    }
    // Other editors than yEd keep a label as plain data.
    let label_keys = elements(root).filter(|&key| {
        is(key, "key") && matches!(key.attribute("attr.name"), Some("label" | "name"))
    });
    let label_keys = label_keys.filter_map(|key| key.attribute("id")).collect();
    let reader = Reader { xml: &xml, label_keys };
    let mut diagram = Diagram { span: xml.span(root), ..Diagram::default() };
    for node in root.descendants() {
        if is(node, "node") && !elements(node).any(|child| is(child, "graph")) {
            let mut vertex = reader.element(node, &mut diagram.actions)?;
            vertex.id = reader.required(node, "id")?.text;
            diagram.vertices.push(vertex);
        } else if is(node, "edge") {
            diagram.edges.push(Edge {
                element: reader.element(node, &mut diagram.actions)?,
                source: Some(reader.required(node, "source")?),
                target: reader.required(node, "target")?,
            });
        }
    }
    Ok(vec![diagram])
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

struct Reader<'a> {
    xml: &'a Xml<'a>,
    label_keys: FxHashSet<&'a str>,
}

impl Reader<'_> {
    fn required(&self, node: Node, attribute: &str) -> Result<Name, Diagnostic> {
        self.xml.attribute(node, attribute).ok_or_else(|| {
            let message = format!("`<{}>` needs `{attribute}`", node.tag_name().name());
            Diagnostic::error(self.xml.span(node), message)
        })
    }

    fn element(&self, node: Node, initial_actions: &mut Vec<Name>) -> Result<Element, Diagnostic> {
        let mut element = Element { span: self.xml.span(node), ..Element::default() };
        let data = || elements(node).filter(|&child| is(child, "data"));
        let shapes = || data().flat_map(elements);
        if shapes().any(|shape| is(shape, "UMLNoteNode")) {
            return Ok(Element { blocked: true, ..element });
        }
        let drawn = shapes()
            .flat_map(elements)
            .filter(|&part| matches!(part.tag_name().name(), "NodeLabel" | "EdgeLabel"));
        let plain = data()
            .filter(|data| data.attribute("key").is_some_and(|key| self.label_keys.contains(key)));
        for text in drawn.chain(plain).filter_map(|label| self.xml.text(label)) {
            label::read(&text, &mut element, initial_actions)?;
        }
        Ok(element)
    }
}
