//! The code that nobody wants a test for: logging, messages, assertions, types and hints.

mod messages;

use std::collections::HashSet;

use self::messages::{binding, is_text};
use super::logging::is_logging;
use crate::dialect::{Outline, is_listed};
use crate::syntax::{Call, Mark, Node, Role};

/// A literal under such a name is for people, or bears only on speed.
const DULL_NAMES: &str = "help description usage epilog metavar doc version stacklevel encoding \
    initialcapacity defaultcapacity bufsize buffersize chunksize";

pub(super) struct Noise<'a> {
    outline: &'a Outline<'a>,
    /// Each stands for all that is in it.
    nodes: HashSet<usize>,
    /// The arguments that are only shown to people.
    shown: HashSet<usize>,
}

/// Whether it makes an error or a warning.
pub(super) fn is_complaint<'a>(outline: &Outline<'a>, call: &Call<'a>) -> bool {
    let is_named_so = |name: &str| {
        let name = name.to_lowercase();
        ["error", "errorf", "exception", "warning"].iter().any(|end| name.ends_with(end))
            && !["has", "is", "get"].iter().any(|start| name.starts_with(start))
    };
    let is_inherited = call.path.starts_with("super")
        && outline.class_of(call.node).is_some_and(|class| is_named_so(class.name()));
    is_named_so(call.last_name())
        || is_inherited
        || call.is_among(outline.dialect.library().complaints)
        || outline.user_of(call.node).is_some_and(|it| it.role() == Role::Throw)
}

/// Whether it is named as a function that complains if its first arguments are wrong.
fn is_check(call: &Call<'_>) -> bool {
    let name = call.last_name().trim_start_matches('_');
    let end = name.char_indices().skip(1).find(|(_, sign)| !sign.is_lowercase());
    let first = name[..end.map_or(name.len(), |it| it.0)].to_lowercase();
    is_listed(&first, "assert check ensure expect fail non not require validate verify")
}

/// Whether it locks or flushes something other than a lock or a stream, such as an account.
fn is_of_the_domain(call: &Call<'_>) -> bool {
    let receiver = call.receiver.map(|it| it.text().to_lowercase()).unwrap_or_default();
    let signs = "lock mu sem cond latch out err stream writer file buf sink";
    is_listed(&call.last_name().to_lowercase(), "lock unlock acquire release flush")
        && receiver.len() > 1
        && !signs.split(' ').any(|sign| receiver.contains(sign))
}

/// Of gettext's arguments: the context, which untranslated tests do not see, and the singular, which
/// a caller has often ruled out.
fn unseen_in_translation<'a>(call: &Call<'a>) -> Option<impl Iterator<Item = Node<'a>>> {
    let count = match call.last_name().trim_start_matches('_') {
        "ngettext" | "pgettext" | "P_" => 1,
        "npgettext" => 2,
        _ => return None,
    };
    Some(call.arguments.clone().into_iter().take(count))
}

/// Whether all that it makes is shown to a programmer.
fn describes(outline: &Outline<'_>, function: Node<'_>) -> bool {
    let (name, library) = (function.name(), outline.dialect.library());
    let is_of_error = outline
        .class_of(function)
        .is_some_and(|class| ["Error", "Exception"].iter().any(|it| class.name().ends_with(it)));
    is_listed(name, library.debug_texts)
        || is_of_error
            && (name.to_lowercase().ends_with("message") || is_listed(name, library.texts))
}

/// Whether a text labels a field in what an object says of itself, as `"[size: "` does.
fn is_caption(outline: &Outline<'_>, text: Node<'_>) -> bool {
    outline.owner_of(text).is_some_and(|it| is_listed(it.name(), outline.dialect.library().texts))
        && text.text().contains([' ', '='])
}

/// As `{ a: true, b: true, c: true }` is, of which mostly only the keys are read.
fn is_set_of_keys(outline: &Outline<'_>, node: Node<'_>) -> bool {
    let is_member = |entry: &Node<'_>| {
        entry.field("key").is_some() && entry.field_text("value") == outline.spelling.truth(true)
    };
    node.last_child().is_some_and(|last| is_member(&last))
        && matches!(&node.children()[..], all @ [_, _, _, ..] if all.iter().all(is_member))
}

fn is_prose(node: Node<'_>) -> bool {
    let is_word = |word: &&str| word.matches(char::is_alphabetic).count() > 1;
    let mut texts = node.descendants().filter(|it| it.role() == Role::Text);
    is_text(node) && texts.any(|text| text.text().split(' ').filter(is_word).count() > 1)
}

impl<'a> Noise<'a> {
    pub fn of(outline: &'a Outline<'a>) -> Self {
        let mut noise = Self { outline, nodes: HashSet::new(), shown: HashSet::new() };
        let calls = Vec::from_iter(outline.nodes.iter().filter_map(|&node| Call::of(node)));
        calls.iter().for_each(|call| noise.note_call(call));
        noise.follow_messages(&calls);
        // The second round finds the parts that a message is made of.
        for &node in outline.nodes.iter().chain(&outline.nodes) {
            if noise.is_dull(node) || noise.holds_only_noise(node) {
                noise.nodes.insert(node.id());
            }
        }
        noise
    }

    pub fn covers(&self, node: Node<'a>) -> bool {
        self.has(node) || self.outline.ancestors(node).any(|outer| self.has(outer))
    }

    fn has(&self, node: Node<'a>) -> bool {
        self.nodes.contains(&node.id())
    }

    fn note_call(&mut self, call: &Call<'a>) {
        let (outline, library) = (self.outline, self.outline.dialect.library());
        let is_for_effect = outline
            .parent(call.node)
            .is_some_and(|it| matches!(it.role(), Role::Effect | Role::Block | Role::Case));
        let ids = call.arguments.iter().map(|it| it.id());
        let is_unseen = call.is_among(library.unseen) && !is_of_the_domain(call);
        if is_logging(call, is_for_effect) || is_unseen && is_for_effect {
            self.nodes.insert(call.node.id());
        } else if call.is_among(library.hints) || is_unseen {
            self.nodes.extend(ids);
        } else if is_complaint(outline, call) {
            call.arguments.iter().for_each(|&argument| self.note_shown(argument));
        } else if let Some(unseen) = unseen_in_translation(call) {
            self.nodes.extend(unseen.map(|it| it.id()));
        } else if is_check(call) {
            // As in `checkPositive(size, "size")`.
            if let [value, label] = call.arguments[..]
                && label.role() == Role::Text
                && label.text().trim_matches(['"', '\'']) == value.text()
            {
                self.nodes.insert(label.id());
            }
            // What follows a message fills it in.
            let message = call.arguments.iter().skip(1).skip_while(|&&it| !is_prose(it));
            self.nodes.extend(message.map(|it| it.id()));
        }
    }

    fn is_dull(&self, node: Node<'a>) -> bool {
        let outline = self.outline;
        let is_thrown = || outline.parent(node).is_some_and(|it| it.role() == Role::Throw);
        node.is(Mark::Assertion)
            || node.role() == Role::Function
                && (is_listed(node.name(), outline.dialect.library().hashers)
                    || describes(outline, node))
            || node.role() == Role::Text && (is_thrown() || is_caption(outline, node))
            || is_set_of_keys(outline, node)
            || self.names_dull_value(node)
            || outline.dialect.is_dull(outline, node)
    }

    /// Whether it gives a name to a dull literal, or to a text that is only ever a message.
    fn names_dull_value(&self, node: Node<'a>) -> bool {
        let Some((name, value)) = binding(node) else { return false };
        let is_literal = value.descendants().all(|it| it.role() != Role::Name);
        let may_be_message =
            is_text(value) || ["msg", "message"].iter().any(|it| name.to_lowercase().ends_with(it));
        let is_step =
            node.role() == Role::Assignment && !matches!(node.operator(), "=" | ":=" | "");
        is_literal && !is_step && is_listed(&name.to_lowercase().replace('_', ""), DULL_NAMES)
            || !node.is(Mark::ReadsValue) && may_be_message && self.is_only_shown(name, node)
    }

    /// Whether a statement is there only for the noise in it, as the guard of logging is.
    fn holds_only_noise(&self, node: Node<'a>) -> bool {
        let parts = node.children_with_fields();
        let is_all = |fields: &[&str]| {
            let mut own = parts.iter().filter(|(field, _)| !fields.contains(field)).peekable();
            own.peek().is_some() && own.all(|&(_, part)| self.has(part))
        };
        match node.role() {
            Role::Effect | Role::Block => is_all(&[]),
            Role::If => {
                let test = node.field("condition").map(Node::unbracketed);
                let asks_logger = test.and_then(Call::of).is_some_and(|it| is_logging(&it, false));
                // As in `if not save(order, 3): log(...)`.
                let may_act =
                    test.into_iter().flat_map(Node::descendants).filter_map(Call::of).any(|call| {
                        call.arguments.len() > 1
                            && !call.is_among(self.outline.dialect.library().conversions)
                    });
                is_all(&["condition"]) && !may_act
                    || asks_logger && node.field("alternative").is_none()
            }
            Role::Loop => node.field("body").is_some_and(|body| self.has(body)),
            _ if self.outline.field_of(node) == "alternative" => {
                node.role() == Role::Other && is_all(&[])
            }
            _ => node.is(Mark::Statement) && node.role() == Role::Other && is_all(&[]),
        }
    }
}
