//! The JSON that GraphWalker Studio and AltWalker write.

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Name;

use super::{Diagram, Diagrams, Edge, Element};
use crate::read::unknown::UnknownKeys;
use crate::syntax::json;
use crate::syntax::json::{Json, JsonKind};
use crate::syntax::text::is_blank;

const MODEL_KEYS: &str = "id name generator startElementId actions vertices edges requirements \
    properties description editor";
const VERTEX_KEYS: &str = "id name guard actions requirements sharedState properties description";
const EDGE_KEYS: &str = "id name guard actions requirements sourceVertexId targetVertexId weight \
    dependency properties description";

type Read<T> = Result<T, Diagnostic>;

pub(super) fn diagrams(file: u32, text: &str) -> Diagrams {
    let root = json::parse(file, text)?;
    let models = root.get("models").unwrap_or(&root);
    if models.items().is_empty() {
        return Err(Diagnostic::error(models.span, "the list of models is empty"));
    }
    models.items().iter().map(diagram).collect()
}

fn diagram(model: &Json) -> Read<Diagram> {
    require_object(model)?;
    let mut unknown = UnknownKeys::default();
    unknown.check_object(model, "a model", MODEL_KEYS);
    list(model, "vertices").iter().for_each(|it| unknown.check_object(it, "a vertex", VERTEX_KEYS));
    list(model, "edges").iter().for_each(|it| unknown.check_object(it, "an edge", EDGE_KEYS));
    Ok(Diagram {
        warnings: unknown.warnings,
        name: member(model, "name")?.map(|name| name.text),
        span: model.span,
        actions: texts(model, "actions")?,
        vertices: list(model, "vertices").iter().map(element).collect::<Read<_>>()?,
        edges: list(model, "edges").iter().map(edge).collect::<Read<_>>()?,
        start: member(model, "startElementId")?,
    })
}

fn element(object: &Json) -> Read<Element> {
    require_object(object)?;
    let (id, name) = (member(object, "id")?, member(object, "name")?);
    let blocked = object.get("properties").and_then(|properties| properties.get("blocked"));
    Ok(Element {
        span: name.as_ref().or(id.as_ref()).map_or(object.span, |name| name.span),
        id: id.map(|id| id.text).unwrap_or_default(),
        name: name.map(|name| name.text),
        guard: member(object, "guard")?,
        actions: texts(object, "actions")?,
        tags: texts(object, "requirements")?.into_iter().map(|tag| tag.text).collect(),
        shared: member(object, "sharedState")?.map(|name| name.text),
        blocked: blocked.is_some_and(|blocked| match &blocked.kind {
            JsonKind::Text(text) => text.eq_ignore_ascii_case("true"),
            kind => matches!(kind, JsonKind::Bool(true)),
        }),
    })
}

fn edge(object: &Json) -> Read<Edge> {
    let element = element(object)?;
    let target = member(object, "targetVertexId")?
        .ok_or_else(|| Diagnostic::error(element.span, "this edge has no `targetVertexId`"))?;
    Ok(Edge { element, source: member(object, "sourceVertexId")?, target })
}

fn require_object(value: &Json) -> Read<()> {
    match value.kind {
        JsonKind::Object(_) => Ok(()),
        _ => Err(value.expected("an object")),
    }
}

fn list<'a>(object: &'a Json, key: &str) -> &'a [Json] {
    object.get(key).map_or(&[], Json::items)
}

fn member(object: &Json, key: &str) -> Read<Option<Name>> {
    object.get(key).map_or(Ok(None), text)
}

fn texts(object: &Json, key: &str) -> Read<Vec<Name>> {
    list(object, key).iter().filter_map(|item| text(item).transpose()).collect()
}

/// Studio saves an empty text for a field that was left blank.
fn text(value: &Json) -> Read<Option<Name>> {
    let text = match &value.kind {
        JsonKind::Text(text) | JsonKind::Number(text) => text.trim_matches(is_blank),
        JsonKind::Bool(true) => "true",
        JsonKind::Bool(false) => "false",
        JsonKind::Null => "",
        _ => return Err(value.expected("a text")),
    };
    Ok((!text.is_empty()).then(|| Name::new(text, value.span)))
}
