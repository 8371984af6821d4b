//! A file's tree, indexed: parents, functions, variables and types.

use std::collections::{HashMap, HashSet};

use super::table::{self, Role, Table, name_of, role};
use super::types::Type;
use super::variables::Variables;
use crate::syntax::{Grammar, Node, Source, marks_test};

pub(crate) struct Outline<'a> {
    pub(super) table: Table,
    /// Every node, each after those in it.
    pub(super) nodes: Vec<Node<'a>>,
    parents: HashMap<usize, (Node<'a>, &'a str)>,
    inert: HashSet<usize>,
    impure: HashSet<usize>,
    branch_points: HashMap<usize, usize>,
    pub(super) variables: Variables<'a>,
    pub(super) classes: HashMap<&'a str, Node<'a>>,
    /// By the function's name. Functions that share a name and disagree give an unknown type.
    pub(super) results: HashMap<&'a str, Type<'a>>,
    pub(super) types: HashMap<usize, Type<'a>>,
}

impl<'a> Outline<'a> {
    pub fn of(grammar: Grammar, source: &'a Source) -> Self {
        let mut outline = Self {
            table: Table::of(grammar),
            nodes: Vec::new(),
            parents: HashMap::new(),
            inert: HashSet::new(),
            impure: HashSet::new(),
            branch_points: HashMap::new(),
            variables: Variables::default(),
            classes: HashMap::new(),
            results: HashMap::new(),
            types: HashMap::new(),
        };
        outline.link(source.root());
        outline.variables = Variables::of(&outline);
        outline.survey();
        outline.infer();
        outline
    }

    fn link(&mut self, root: Node<'a>) {
        let mut waiting = vec![root];
        while let Some(parent) = waiting.pop() {
            self.nodes.push(parent);
            let mut is_test = false;
            for (field, node) in parent.children_with_fields() {
                self.parents.insert(node.id(), (parent, field));
                if is_test || self.is_inert(parent) || self.table.is_inert(parent, field, node) {
                    self.inert.insert(node.id());
                }
                is_test = node.kind() == "attribute_item" && (is_test || marks_test(node.text()));
                waiting.push(node);
            }
        }
        self.nodes.reverse();
    }

    fn survey(&mut self) {
        for &node in &self.nodes {
            match role(node) {
                Role::Class => _ = self.classes.insert(name_of(node), node),
                Role::Function => {
                    let result = self.result_of(node);
                    let known = self.results.entry(name_of(node)).or_insert(result);
                    if *known != result {
                        *known = Type::default();
                    }
                }
                Role::If | Role::Loop | Role::Choice | Role::Case | Role::Handler => {
                    if let Some(function) = self.function_of(node) {
                        *self.branch_points.entry(function.id()).or_default() += 1;
                    }
                }
                _ => {}
            }
        }
        for &node in &self.nodes {
            let is_impure = match role(node) {
                Role::Assignment | Role::Update | Role::Call | Role::Impure => true,
                Role::Return | Role::Break | Role::Continue => true,
                Role::Unary => table::operator(node) == "delete",
                // A property runs code.
                Role::Member if self.table.is_dynamic() => table::reference(node)
                    .is_some_and(|(_, name)| self.results.contains_key(name.text())),
                _ => false,
            };
            if is_impure || !self.is_pure(node) {
                self.impure.insert(node.id());
                self.impure.extend(self.parent(node).map(Node::id));
            }
        }
    }

    pub(super) fn grammar(&self) -> Grammar {
        self.table.grammar
    }

    pub fn parent(&self, node: Node) -> Option<Node<'a>> {
        self.parents.get(&node.id()).map(|&(parent, _)| parent)
    }

    /// The field of its parent that holds it, or `""`.
    pub(super) fn field_of(&self, node: Node) -> &'a str {
        self.parents.get(&node.id()).map_or("", |&(_, field)| field)
    }

    /// From its parent outwards.
    pub fn ancestors(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(node), |&inner| self.parent(inner))
    }

    /// Its ancestors below the nearest function or lambda.
    pub(super) fn surroundings(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        self.ancestors(node).take_while(|&outer| !is_body_owner(outer))
    }

    /// Whether it is no behaviour to mutate, such as an import, a type or a test.
    pub fn is_inert(&self, node: Node) -> bool {
        self.inert.contains(&node.id())
    }

    pub fn is_pure(&self, node: Node) -> bool {
        !self.impure.contains(&node.id())
    }

    /// A guess from the declarations and literals of this file alone.
    pub fn type_of(&self, node: Node) -> Type<'a> {
        self.types.get(&node.id()).copied().unwrap_or_default()
    }

    /// The nearest named function around it.
    pub fn function_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|&outer| self.is_named_function(outer))
    }

    /// The nearest function or lambda around it.
    pub(super) fn owner_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|&outer| is_body_owner(outer))
    }

    pub(super) fn class_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|&outer| role(outer) == Role::Class)
    }

    fn is_named_function(&self, node: Node) -> bool {
        role(node) == Role::Function || role(node) == Role::Lambda && !self.label(node).is_empty()
    }

    /// In JavaScript a lambda takes the name that it is declared under.
    fn label(&self, node: Node<'a>) -> &'a str {
        match (role(node), self.parent(node)) {
            (Role::Class | Role::Function, _) => name_of(node),
            (Role::Lambda, Some(holder))
                if self.table.is_script() && self.field_of(node) == "value" =>
            {
                let name = ["name", "property", "key"].iter().find_map(|each| holder.field(each));
                name.map_or("", Node::text)
            }
            _ => "",
        }
    }

    /// Such as `Atm.withdraw`, and the branch points of that function.
    pub(super) fn place_of(&self, node: Node<'a>) -> (String, usize) {
        let outwards = || std::iter::once(node).chain(self.ancestors(node));
        let mut names: Vec<_> = outwards().map(|outer| self.label(outer)).collect();
        names.retain(|name| !name.is_empty());
        names.reverse();
        let function = outwards().find(|&outer| self.is_named_function(outer));
        let points = function.and_then(|function| self.branch_points.get(&function.id()));
        (names.join("."), points.copied().unwrap_or(0))
    }

    /// Whether a build may leave it out, and take another of its name.
    pub(super) fn is_conditional(&self, declaration: Node) -> bool {
        let siblings = self.parent(declaration).map(Node::children).unwrap_or_default();
        let before = siblings.iter().take_while(|&&it| it != declaration).last();
        before.is_some_and(|it| it.kind() == "attribute_item")
            || self.ancestors(declaration).any(|outer| outer.kind().starts_with("preproc_"))
    }

    /// Whether Java has no `this` there.
    pub(super) fn is_static_context(&self, node: Node) -> bool {
        self.ancestors(node).any(|outer| match outer.kind() {
            "static_initializer" | "explicit_constructor_invocation" | "enum_constant" => true,
            "method_declaration" | "field_declaration" => table::has_modifier(outer, "static"),
            _ => false,
        })
    }
}

pub(super) fn is_body_owner(node: Node) -> bool {
    matches!(role(node), Role::Function | Role::Lambda)
}
