//! Follows a message back from where it is shown, through names and the file's own functions.

use super::Noise;
use crate::operators::lean::signatures::Signatures;
use crate::operators::lean::sole;
use crate::syntax::{Call, Mark, Node, Role};

/// How many functions may pass a message on.
const LONGEST_RELAY: usize = 5;

impl<'a> Noise<'a> {
    pub(super) fn note_shown(&mut self, argument: Node<'a>) {
        self.shown.insert(argument.id());
        self.nodes.extend(is_text(argument).then_some(argument.id()));
    }

    /// Through the file's own functions, as where `nonNull(value, name)` only complains of the name.
    pub(super) fn follow_messages(&mut self, calls: &[Call<'a>]) {
        let signatures = Signatures::of(self.outline);
        for _ in 0..LONGEST_RELAY {
            // Callers act on a code.
            let shown = signatures.places_where(|name, node| {
                !name.to_lowercase().ends_with("code") && self.is_only_shown(name, node)
            });
            let known = self.shown.len();
            shown
                .defaults()
                .chain(calls.iter().flat_map(|it| shown.arguments(it)))
                .for_each(|value| self.note_shown(value));
            if self.shown.len() == known {
                return;
            }
        }
    }

    pub(super) fn is_only_shown(&self, name: &str, place: Node<'a>) -> bool {
        let outline = self.outline;
        let is_bound = |mention: Node<'a>| {
            let mut bindings = outline.ancestors(mention).take(3).filter_map(binding);
            outline.surroundings(mention).any(|it| outline.field_of(it) == "parameters")
                || bindings.any(|it| it.0 == name && mention.range().end <= it.1.range().start)
        };
        // As in `message = prefix + message`.
        let is_kept = |mention: Node<'a>| {
            outline.surroundings(mention).filter_map(binding).any(|(bound, _)| bound == name)
        };
        let mentions = outline.mentions(name, outline.owner_of(place).unwrap_or(outline.root()));
        let mut uses = mentions.iter().copied().filter(|&it| !is_bound(it));
        let is_complained_of = |it: Node<'a>| {
            self.covers(it)
                || outline.surroundings(it).chain([it]).any(|it| self.shown.contains(&it.id()))
        };
        uses.clone().any(is_complained_of) && uses.all(|it| is_complained_of(it) || is_kept(it))
    }
}

/// The name and the value of an assignment, a declaration, a named argument or an entry.
pub(super) fn binding(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let marks = [Mark::Declarator, Mark::Definition, Mark::ReadsValue];
    if node.role() != Role::Assignment && !marks.into_iter().any(|mark| node.is(mark)) {
        return None;
    }
    let name = ["left", "key", "pattern"].iter().find_map(|field| node.field(field));
    Some((name.map_or(node.name(), Node::text), sole(node.field("right").or(node.field("value"))?)))
}

/// Whether it is a string, or is put together from one.
pub(super) fn is_text(node: Node<'_>) -> bool {
    match node.role() {
        Role::Text => true,
        Role::Binary if node.is_comparison() => false,
        Role::Binary | Role::Choice | Role::Brackets => node.children().into_iter().any(is_text),
        Role::Call => Call::of(node).is_some_and(|call| {
            let is_format =
                call.path.to_lowercase().contains("format") || call.path.contains("printf");
            call.receiver
                .into_iter()
                .chain(call.arguments.first().copied().filter(|_| is_format))
                .any(is_text)
                || call.path == "String.from"
        }),
        Role::Lambda => node.field("body").is_some_and(is_text),
        _ => node.is(Mark::ReadsValue) && node.field("value").is_some_and(is_text),
    }
}
