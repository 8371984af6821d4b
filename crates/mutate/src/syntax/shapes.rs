//! The parts of common constructs, which all grammars shape alike.

use super::{Mark, Node, Role};

impl<'a> Node<'a> {
    /// The first operator of a unary, binary or assigning expression.
    pub fn operator(self) -> &'a str {
        self.tokens().first().map_or("", |token| token.kind())
    }

    pub(crate) fn is_logical(self) -> bool {
        self.role() == Role::Binary && matches!(self.operator(), "&&" | "||" | "and" | "or")
    }

    pub(crate) fn is_negation(self) -> bool {
        self.role() == Role::Unary && matches!(self.operator(), "!" | "not")
    }

    pub(crate) fn is_comparison(self) -> bool {
        self.role() == Role::Binary
            && (self.is(Mark::Comparison)
                || matches!(self.operator(), "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">="))
    }

    /// A negative number is one literal.
    pub(crate) fn is_number(self) -> bool {
        match self.role() {
            Role::Unary => {
                self.operator() == "-"
                    && matches!(self.children()[..], [only] if only.role() == Role::Number)
            }
            other => other == Role::Number,
        }
    }

    pub(crate) fn is_literal(self) -> bool {
        self.is_number() || matches!(self.role(), Role::Truth | Role::Text)
    }

    pub(crate) fn is_self(self) -> bool {
        matches!(self.text(), "this" | "self")
    }

    pub(crate) fn is_function_or_lambda(self) -> bool {
        matches!(self.role(), Role::Function | Role::Lambda)
    }

    /// What is inside all its brackets.
    pub fn unbracketed(mut self) -> Self {
        while let (Role::Brackets, [inner]) = (self.role(), &self.children()[..]) {
            self = *inner;
        }
        self
    }

    /// The object, if any, and the name that a call or a member access refers to.
    pub(crate) fn reference(self) -> Option<(Option<Self>, Self)> {
        match (self.role(), self.field("function")) {
            (Role::Call, Some(callee)) if callee.role() != Role::Call => callee.reference(),
            (Role::Call, None) => Some((self.field("object"), self.field("name")?)),
            (Role::Member, _) => Some((self.children().first().copied(), self.children().pop()?)),
            (Role::Name, _) => Some((None, self)),
            _ => None,
        }
    }

    /// Whether a declaration has a modifier, such as `static`.
    pub fn has_modifier(self, word: &str) -> bool {
        self.modifier(word).is_some()
    }

    pub(crate) fn modifier(self, word: &str) -> Option<Self> {
        let children = self.children();
        let holder = children.iter().copied().find(|it| it.is(Mark::Modifiers)).unwrap_or(self);
        let named = children.into_iter().filter(|it| it.is(Mark::Modifier));
        holder.tokens().into_iter().chain(named).find(|each| each.text() == word)
    }

    /// The name that it declares. A block of methods for a type has the name of that type.
    pub fn name(mut self) -> &'a str {
        if self.role() == Role::Class && self.field("name").is_none() {
            return self.field_text("type").split('<').next().unwrap_or_default();
        }
        while let Some(inner) = self.field("declarator") {
            self = inner;
        }
        if self.kind().ends_with("identifier") { self.text() } else { self.field_text("name") }
    }
}
