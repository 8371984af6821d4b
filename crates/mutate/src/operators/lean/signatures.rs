//! Which argument of a call meets which parameter, for the functions of one file.

use std::collections::HashMap;

use crate::dialect::{Outline, is_listed};
use crate::syntax::{Call, Mark, Node, Role};

#[derive(Clone, Copy)]
struct Parameter<'a> {
    name: &'a str,
    node: Node<'a>,
    default: Option<Node<'a>>,
}

/// For each name, the parameters of each function that has it, without `self`.
pub(super) struct Signatures<'a>(HashMap<&'a str, Vec<Vec<Parameter<'a>>>>);

/// Some parameters, by the name of their functions and their place.
pub(super) struct Places<'a>(HashMap<(&'a str, usize), Vec<Parameter<'a>>>);

impl<'a> Signatures<'a> {
    pub fn of(outline: &Outline<'a>) -> Self {
        let parameter = |node: Node<'a>| {
            let variable = node.descendants().find_map(|it| outline.declared_at(it));
            Parameter {
                name: variable.map_or("", |it| it.name),
                node,
                default: variable.and_then(|it| it.value),
            }
        };
        let mut all = HashMap::<_, Vec<_>>::new();
        for function in outline.nodes.iter().filter(|it| it.role() == Role::Function) {
            let own = function.field("parameters").map(Node::children).unwrap_or_default();
            let implied = outline.dialect.library().class_parameters;
            let own = own
                .into_iter()
                .filter(|it| !it.text().ends_with("self") && !is_listed(it.text(), implied));
            all.entry(function.name()).or_default().push(own.map(parameter).collect());
        }
        Self(all)
    }

    /// Those at which it holds for the name and the node of each namesake's parameter.
    pub fn places_where(&self, holds: impl Fn(&str, Node<'a>) -> bool) -> Places<'a> {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (&function, namesakes) in &self.0 {
            for (place, &parameter) in namesakes.iter().flat_map(|it| it.iter().enumerate()) {
                places.entry((function, place)).or_default().push(parameter);
            }
        }
        places.retain(|_, all| all.iter().all(|it| holds(it.name, it.node)));
        Places(places)
    }
}

impl<'a> Places<'a> {
    pub fn defaults(&self) -> impl Iterator<Item = Node<'a>> {
        self.0.values().flatten().filter_map(|it| it.default)
    }

    /// Those that go to these places. Another object's method may only share the name.
    pub fn arguments(&self, call: &Call<'a>) -> Vec<Node<'a>> {
        let is_own = call.receiver.is_none_or(Node::is_self);
        let unnamed = call.arguments.iter().take_while(|it| is_own && !it.is(Mark::ReadsValue));
        let is_chosen = |(place, _): &(usize, _)| self.0.contains_key(&(call.name.text(), *place));
        unnamed.copied().enumerate().filter(is_chosen).map(|it| it.1).collect()
    }
}
