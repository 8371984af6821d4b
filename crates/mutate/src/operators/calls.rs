//! Changes to calls, to their arguments, and to decorators.

use super::draft::{Drafts, tight};
use crate::change::{CodeOperator, Level};
use crate::dialect::{Edit, Feature, Sort};
use crate::syntax::{Call, Mark, Node, Role};

impl<'a> Drafts<'a> {
    pub fn change_call(&mut self, node: Node<'a>) {
        let Some(call) = Call::of(node) else { return };
        self.swap_pair(&call);
        self.drop_call(&call);
        self.change_arguments(&call);
    }

    /// The whole decorator goes. It is inert, so nothing in it changes.
    pub fn delete_decorator(&mut self, node: Node<'a>) {
        let is_in_code = self.outline.parent(node).is_some_and(|it| !self.outline.is_inert(it));
        if !node.is(Mark::Decorator) || !is_in_code || !self.outline.allows(Edit::Undecorate(node))
        {
            return;
        }
        let is_value = self.outline.has(Feature::DecoratorsAreValues);
        let level = if is_value { Level::Expression } else { Level::Class };
        if let Some(change) = self.add(CodeOperator::Decorator, node, level, String::new()) {
            change.is_pure = false;
        }
    }

    fn swap_pair(&mut self, call: &Call<'a>) {
        let (outline, old) = (self.outline, call.name.text());
        let library = outline.dialect.library();
        let opposite = |pairs: &'static str| {
            pairs.split_whitespace().find_map(|pair| {
                let (first, other) = pair.split_once('/')?;
                let (path, one) = first.split_at(first.rfind('.').map_or(0, |dot| dot + 1));
                let new = [(one, other), (other, one)].into_iter().find(|it| it.0 == old)?.1;
                call.is_among(&format!("{path}{old}")).then_some(new)
            })
        };
        let is_mentioned = |new: &&str| !outline.mentions(new, outline.root()).is_empty();
        let new = opposite(library.pairs).or(opposite(library.imported_pairs).filter(is_mentioned));
        let Some(new) = new else { return };
        // A namesake of the file's own may have no opposite, and its opposite may be the caller.
        let is_caller = outline.owner_of(call.node).is_some_and(|it| it.name() == new);
        if outline.declares(old) == outline.declares(new) && !is_caller {
            let text = self.spliced(call.node, call.name.range(), new);
            self.replace(CodeOperator::Pair, call.node, text);
        }
    }

    /// A call gives way to what it works on.
    fn drop_call(&mut self, call: &Call<'a>) {
        let Some(kept) = self.subject_of(call).filter(|_| !self.is_for_effect(call.node)) else {
            return;
        };
        if is_plain(kept) && self.outline.allows(Edit::DropCall(call.node)) {
            let is_loose = self.outline.parent(call.node).is_some_and(|outer| {
                matches!(outer.role(), Role::Arguments | Role::Return | Role::Assignment)
            });
            let text = match kept.text() {
                // In Python, only the call's brackets may have held its lines together.
                text if text.contains('\n') => format!("({text})"),
                text if is_loose => text.to_owned(),
                _ => tight(kept),
            };
            self.replace(CodeOperator::Call, call.node, text);
        }
    }

    /// The receiver or argument that could stand for a call.
    pub(super) fn subject_of(&self, call: &Call<'a>) -> Option<Node<'a>> {
        let (outline, library) = (self.outline, self.outline.dialect.library());
        let is_unchecked = outline.has(Feature::AnyValueFits);
        let object = call.receiver.filter(|it| !it.is_self() && !it.text().starts_with("super"));
        let is_namespace = |it: Node<'a>| {
            it.role() == Role::Name
                && outline.variable(it).is_none()
                && (is_unchecked || it.text().starts_with(char::is_uppercase))
        };
        let is_own = outline.declares(call.name.text());
        if call.node.role() != Role::Call {
            return None;
        }
        if call.is_among(library.adjusters) && !is_own {
            let is_method = library.adjusters.split_whitespace().any(|word| {
                word.strip_prefix('.') == Some(call.name.text()) && call.receiver.is_some()
            });
            return match is_method {
                true => object.filter(|&it| is_unchecked || !is_namespace(it)),
                false => call.arguments.first().copied(),
            };
        }
        let is_step = self.outline.next_in_chain(call.node).is_some()
            && (is_unchecked || call.is_among(library.steps) && !is_own);
        match (object.filter(|&it| !is_namespace(it)), &call.arguments[..]) {
            (Some(object), _) => is_step.then_some(object),
            (None, &[only]) => {
                let (given, taken) = (outline.type_of(call.node), outline.type_of(only));
                let is_alike = is_own && given == taken && given.sort != Sort::Other;
                (is_unchecked || is_alike && !given.name.is_empty()).then_some(only)
            }
            (None, _) => None,
        }
    }

    /// Whether nothing uses its value.
    pub(super) fn is_for_effect(&self, node: Node<'a>) -> bool {
        let user = self.outline.ancestors(node).find(|it| !it.is(Mark::Await));
        user.is_some_and(|it| it.role() == Role::Effect || it.is(Mark::Statement))
    }

    fn change_arguments(&mut self, call: &Call<'a>) {
        let (outline, arguments) = (self.outline, &call.arguments);
        let is_unchecked = outline.has(Feature::AnyValueFits);
        for (place, &argument) in arguments.iter().enumerate() {
            let is_optional =
                argument.is(Mark::ReadsValue) || place > 0 && place + 1 == arguments.len();
            if is_unchecked && is_optional {
                let gone = match (place.checked_sub(1), arguments.get(1)) {
                    (Some(before), _) => arguments[before].range().end..argument.range().end,
                    (None, Some(next)) => argument.range().start..next.range().start,
                    (None, None) => argument.range().start..call.node.range().end - 1,
                };
                self.replace(CodeOperator::Argument, call.node, self.spliced(call.node, gone, ""));
            }
            let is_listed = outline.parent(argument).is_some_and(|it| it.role() == Role::Arguments);
            if is_unchecked && is_listed && is_plain(argument) && !argument.is_literal() {
                self.replace(CodeOperator::Argument, argument, outline.spelling.null.to_owned());
            }
        }
        for pair in arguments.windows(2) {
            let [one, other] = [pair[0], pair[1]];
            let are_variables = pair.iter().all(|&it| outline.variable(it).is_some());
            let found = outline.type_of(one);
            let are_alike = found == outline.type_of(other) && !found.name.is_empty();
            if are_variables && (are_alike || is_unchecked) {
                let between = one.range().end..other.range().start;
                let swapped = [other.text(), &self.text[between], one.text()].concat();
                let text = self.spliced(call.node, one.range().start..other.range().end, &swapped);
                self.replace(CodeOperator::Argument, call.node, text);
            }
        }
    }
}

/// Whether an argument is one value, with no name.
fn is_plain(argument: Node<'_>) -> bool {
    !argument.is(Mark::ReadsValue) && !argument.text().starts_with(['*', '.'])
        || argument.role() == Role::Unary
}
