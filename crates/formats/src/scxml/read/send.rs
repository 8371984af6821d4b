//! `<raise>`, `<send>` and `<cancel>`.

use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Expr, ExprKind, Name, Statement, StatementKind};
use sneakpath_model::{BinaryOp, Diagnostic};

use super::{Reader, find_all, tag};
use crate::script;
use crate::syntax::text::excerpt;
use crate::syntax::xml::Xml;

/// In milliseconds. A unit comes before those that it ends in.
const UNITS: [(&str, f64); 6] =
    [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("d", 8.64e7), ("", 1.0)];

pub(super) struct Timers {
    /// By the id of their `<send>`, or the variable that holds it.
    events: FxHashMap<String, Vec<Name>>,
    cancelled: FxHashSet<String>,
    /// The events that the chart sends to itself with no delay.
    immediate: FxHashSet<String>,
    has_warned: bool,
}

impl Timers {
    pub fn new(xml: &Xml) -> Self {
        let mut events: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for send in find_all(xml, &["send"]).into_iter().filter(|&send| is_to_itself(xml, send)) {
            if let Some(id) = send_id(xml, send)
                && let Ok(Some(Text::Whole(event))) = text(xml, send, "event")
                && let Ok(Some(_)) = delay(xml, send)
            {
                let known = events.entry(id.text).or_default();
                if known.last().is_none_or(|last: &Name| last.text != event.text) {
                    known.push(event);
                }
            }
        }
        let cancels = find_all(xml, &["cancel"]).into_iter();
        let cancelled = cancels.filter_map(|cancel| cancelled_id(xml, cancel)).map(|id| id.text);
        Self {
            events,
            cancelled: cancelled.collect(),
            immediate: FxHashSet::default(),
            has_warned: false,
        }
    }
}

/// An attribute's value, or what is known of the expression in its place.
enum Text {
    Whole(Name),
    Start(Name),
}

fn text(xml: &Xml, node: Node, attribute: &str) -> Result<Option<Text>, Diagnostic> {
    if let Some(value) = xml.attribute(node, attribute) {
        return Ok(Some(Text::Whole(value)));
    }
    let Some(code) = xml.attribute(node, &format!("{attribute}expr")) else { return Ok(None) };
    let whole = script::expression(&code.text, code.span)?;
    let mut first = &whole;
    while let ExprKind::Binary(BinaryOp::Add, left, _) = &first.kind {
        first = left;
    }
    Ok(Some(match (&whole.kind, &first.kind) {
        (ExprKind::Text(text), _) => Text::Whole(Name::new(text, code.span)),
        (_, ExprKind::Text(start)) => Text::Start(Name::new(start, code.span)),
        _ => Text::Start(Name::new("", code.span)),
    }))
}

fn send_id(xml: &Xml, send: Node) -> Option<Name> {
    xml.attribute(send, "id").or_else(|| xml.attribute(send, "idlocation"))
}

fn cancelled_id(xml: &Xml, cancel: Node) -> Option<Name> {
    match text(xml, cancel, "sendid") {
        Ok(Some(Text::Whole(id))) => Some(id),
        _ => xml.attribute(cancel, "sendidexpr"),
    }
}

fn is_to_internal_queue(xml: &Xml, send: Node) -> bool {
    matches!(text(xml, send, "target"), Ok(Some(Text::Whole(target))) if target.text == "#_internal")
}

fn is_to_itself(xml: &Xml, send: Node) -> bool {
    let is_scxml = |kind: Name| {
        kind.text.eq_ignore_ascii_case("scxml") || kind.text.ends_with("#SCXMLEventProcessor")
    };
    let has_target = !matches!(text(xml, send, "target"), Ok(None));
    xml.attribute(send, "type").is_none_or(is_scxml)
        && (!has_target || is_to_internal_queue(xml, send))
}

/// In milliseconds.
fn delay(xml: &Xml, send: Node) -> Result<Option<Expr>, Diagnostic> {
    if let Some(Text::Whole(written)) = text(xml, send, "delay")? {
        let kind = ExprKind::Int(milliseconds(&written)?);
        return Ok(Some(Expr { kind, span: written.span }));
    }
    let Some(code) = xml.attribute(send, "delayexpr") else { return Ok(None) };
    let mut delay = script::expression(&code.text, code.span)?;
    if let ExprKind::Binary(op @ BinaryOp::Add, _, right) = &mut delay.kind
        && let ExprKind::Text(unit) = &right.kind
    {
        right.kind = ExprKind::Int(milliseconds(&Name::new(format!("1{unit}"), right.span))?);
        *op = BinaryOp::Multiply;
    }
    Ok(Some(delay))
}

fn milliseconds(written: &Name) -> Result<i64, Diagnostic> {
    let lowered = written.text.trim().to_ascii_lowercase();
    let scaled = UNITS.iter().find_map(|(unit, factor)| {
        Some(lowered.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * factor)
    });
    let valid = scaled.filter(|ms| (0.0..=f64::from(u32::MAX)).contains(ms));
    valid.map(|ms| ms.round() as i64).ok_or_else(|| {
        let message = format!("`{}` is no delay", excerpt(&written.text));
        Diagnostic::error(written.span, message)
            .help("write one like `500ms` or `1.5s`, up to 49 days")
    })
}

impl Reader<'_> {
    pub(super) fn raise(&mut self, node: Node) -> Option<Statement> {
        let event = self.required(node, "event")?;
        Some(self.raised(node, event, None))
    }

    fn raised(&mut self, node: Node, event: Name, delay: Option<Expr>) -> Statement {
        self.events.add_raised(&event);
        let kind = StatementKind::Raise { event, delay: delay.map(Box::new) };
        Statement { kind, span: self.xml.span(node) }
    }

    /// What the chart sends to itself at once and never listens for is meant for its host.
    pub(super) fn send(&mut self, node: Node) -> Option<Statement> {
        let (xml, span) = (self.xml, self.xml.span(node));
        let Some(event) = self.attempt(text(xml, node, "event"))? else {
            self.unsupported(node, "a `<send>` with no event");
            return None;
        };
        let delay = self.attempt(delay(xml, node))?;
        let has_data = xml.attribute(node, "namelist").is_some()
            || node.children().any(|child| matches!(tag(child), Some("param" | "content")));
        if has_data {
            self.warn(node, "the data that this event carries is left out");
        }
        let to_itself = is_to_itself(xml, node);
        let output = match event {
            Text::Whole(event) if to_itself && delay.is_some() => {
                self.warn_of_restart(node);
                return Some(self.raised(node, event, delay));
            }
            Text::Whole(event) if is_to_internal_queue(xml, node) => {
                return Some(self.raised(node, event, None));
            }
            Text::Whole(event) if to_itself && self.events.is_heard(&event.text) => {
                if !self.timers.immediate.insert(event.text.clone()) {
                    self.warn_of_restart(node);
                }
                return Some(self.raised(node, event, Some(Expr { kind: ExprKind::Int(0), span })));
            }
            Text::Whole(event) => event,
            Text::Start(start)
                if start.text.is_empty() || to_itself && self.events.may_hear(&start.text) =>
            {
                self.unsupported(node, "an event whose name is computed");
                return None;
            }
            Text::Start(start) => {
                let name = start.text.trim_end_matches('.');
                let shown = excerpt(name);
                self.warn(
                    node,
                    format!("this event's name is computed; its output is just `{shown}`"),
                );
                Name::new(name, start.span)
            }
        };
        if delay.is_some() {
            self.unsupported(node, "a delayed `<send>` to another target");
        }
        Some(Statement { kind: StatementKind::Emit { output, args: Vec::new() }, span })
    }

    fn warn_of_restart(&mut self, send: Node) {
        let is_cancelled =
            send_id(self.xml, send).is_some_and(|id| self.timers.cancelled.contains(&id.text));
        if !is_cancelled && !std::mem::replace(&mut self.timers.has_warned, true) {
            self.warn(send, "an event that is sent again before it has arrived arrives only once");
        }
    }

    pub(super) fn cancel(&mut self, node: Node) -> Vec<Statement> {
        let Some(id) = cancelled_id(self.xml, node).or_else(|| self.required(node, "sendid"))
        else {
            return Vec::new();
        };
        let Some(events) = self.timers.events.get(&id.text).cloned() else {
            if self.xml.attribute(node, "sendid").is_some() {
                self.warn(node, "the chart sets no timer with this id, so nothing is cancelled");
            } else {
                self.unsupported(node, "a `<cancel>` whose id is computed");
            }
            return Vec::new();
        };
        let span = self.xml.span(node);
        events
            .into_iter()
            .map(|event| Statement { kind: StatementKind::Cancel { event }, span })
            .collect()
    }
}
