//! What a function's definition tells of how to call it, beyond its types.

use indexmap::IndexMap;
use sneakpath_mutate::syntax::Node;

use super::declarations::{Function, has_word};
use super::status::{bare, number, returned};

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    /// As the preprocessor names it.
    pub file: String,
    pub is_inline: bool,
    pub parameters: Vec<Parameter>,
    /// Whether the parameters end in `...`, are in the old style, or have an array of arrays.
    pub has_odd_parameters: bool,
    /// Whether it neither assigns nor calls.
    pub only_reads: bool,
    /// The constant that its last statement returns.
    pub last_result: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub reach: Reach,
    /// As in `key[16]`.
    pub length: Option<usize>,
    /// Whether the body has a case for a null pointer or a zero, other than an assertion.
    pub is_tested: bool,
}

/// How many items the body may use through a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    One,
    Unknown,
    Many,
}

/// A node that uses a name, and the one in which that stands.
struct Use<'a> {
    name: &'a str,
    place: usize,
    user: Node<'a>,
    outer: Node<'a>,
}

impl Definition {
    /// `None` for a mere declaration. `known` has the functions before it.
    pub fn read(
        item: Node<'_>,
        file: &str,
        parameters: &[(Node<'_>, &str)],
        known: &IndexMap<String, Function>,
    ) -> Option<Self> {
        let body = item.field("body")?;
        let uses = uses_in(body);
        let parameter = |&(node, name): &(Node<'_>, &str)| {
            let own = || uses.iter().filter(|it| it.name == name);
            let array = node.descendants().find(|it| it.kind() == "array_declarator");
            let reaches = own().map(|it| it.reach(known)).chain(array.map(|_| Reach::Many));
            Parameter {
                name: name.to_owned(),
                reach: reaches.max().unwrap_or(Reach::One),
                length: array.and_then(|it| number(it.field("size")?)?.try_into().ok()),
                is_tested: own().any(|it| it.is_test() && !it.is_assertion())
                    && !own().any(|it| it.is_test() && it.is_assertion()),
            }
        };
        let is_odd = |(node, _): &(Node<'_>, &str)| {
            node.kind() != "parameter_declaration"
                || node.text().matches('[').count() > 1
                || node.text().contains(")[")
        };
        let acts = |it: Node<'_>| {
            matches!(it.kind(), "assignment_expression" | "update_expression" | "call_expression")
        };
        let is_constant = |it: &Node<'_>| {
            let is_enumerator =
                it.kind() == "identifier" && !it.text().contains(char::is_lowercase);
            is_enumerator || number(*it).is_some()
        };
        Some(Self {
            file: file.to_owned(),
            is_inline: has_word(item, "inline") && !has_word(item, "extern"),
            parameters: parameters.iter().map(parameter).collect(),
            has_odd_parameters: parameters.iter().any(is_odd),
            only_reads: !body.descendants().any(acts),
            last_result: body.last_child().and_then(returned).filter(is_constant).map(Node::words),
        })
    }
}

fn uses_in(body: Node<'_>) -> Vec<Use<'_>> {
    let (mut uses, mut waiting) = (Vec::new(), vec![(body, body)]);
    while let Some((user, outer)) = waiting.pop() {
        for (place, child) in user.children().into_iter().map(Node::unbracketed).enumerate() {
            match child.kind() {
                "identifier" => uses.push(Use { name: child.text(), place, user, outer }),
                _ => waiting.push((child, user)),
            }
        }
    }
    uses
}

impl Use<'_> {
    fn reach(&self, known: &IndexMap<String, Function>) -> Reach {
        match (self.user.kind(), self.user.field_text("operator")) {
            ("pointer_expression", "*") | ("field_expression", _) => Reach::One,
            ("subscript_expression" | "update_expression", _) | (_, "+" | "-" | "+=") => {
                Reach::Many
            }
            ("argument_list", _) => {
                let callee = known.get(self.outer.field_text("function"));
                let own = callee.and_then(|it| it.definition.as_ref()?.parameters.get(self.place));
                own.map_or(Reach::Unknown, |it| it.reach)
            }
            ("sizeof_expression", _) => Reach::One,
            _ if self.is_test() => Reach::One,
            _ => Reach::Unknown,
        }
    }

    fn is_test(&self) -> bool {
        match (self.user.kind(), self.user.field_text("operator")) {
            ("if_statement" | "conditional_expression", _) => self.place == 0,
            (_, "==" | "!=") => self.user.children().iter().any(|&it| number(bare(it)) == Some(0)),
            (_, operator) => matches!(operator, "!" | "&&" | "||"),
        }
    }

    /// `assert` has become a choice by now, with a call such as `__assert_fail` in it.
    fn is_assertion(&self) -> bool {
        let mut around = std::iter::successors(Some(self.user), |it| it.parent());
        let choice = around.find(|it| it.field("condition").is_some());
        let arms = choice.into_iter().flat_map(|it| it.children().into_iter().skip(1));
        arms.map(Node::text).any(|it| it.contains("__assert") && it.matches(';').count() <= 1)
    }
}
