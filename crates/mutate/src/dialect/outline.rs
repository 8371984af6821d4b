//! A file's tree, indexed: parents, functions, variables and types.

use std::collections::{HashMap, HashSet};

use super::variables::Variables;
use super::{Dialect, Edit, Feature, Spelling, Type};
use crate::syntax::{Call, Mark, Node, Role, Source};

/// What is known of the nodes of one file.
pub struct Outline<'a> {
    pub(crate) dialect: &'static dyn Dialect,
    pub(crate) spelling: &'static Spelling,
    /// Every node, each after those in it.
    pub(crate) nodes: Vec<Node<'a>>,
    parents: HashMap<usize, (Node<'a>, &'a str)>,
    previous: HashMap<usize, Node<'a>>,
    /// By their text, in the order of the file.
    names: HashMap<&'a str, Vec<Node<'a>>>,
    inert: HashSet<usize>,
    impure: HashSet<usize>,
    branch_points: HashMap<usize, usize>,
    pub(crate) variables: Variables<'a>,
    pub(super) classes: HashMap<&'a str, Node<'a>>,
    /// By the function's name. Functions that share a name and disagree give an unknown type.
    pub(super) results: HashMap<&'a str, Type<'a>>,
    pub(super) types: HashMap<usize, Type<'a>>,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(dialect: &'static dyn Dialect, source: &'a Source) -> Self {
        let mut outline = Self {
            dialect,
            spelling: dialect.spelling(),
            nodes: Vec::new(),
            parents: HashMap::new(),
            previous: HashMap::new(),
            names: HashMap::new(),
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
            let (mut is_test, mut previous) = (false, None);
            for (field, node) in parent.children_with_fields() {
                self.parents.insert(node.id(), (parent, field));
                self.previous.extend(previous.replace(node).map(|before| (node.id(), before)));
                if is_test || self.is_inert(parent) || self.is_fixed(parent, field, node) {
                    self.inert.insert(node.id());
                }
                is_test = node.is(Mark::Attribute) && (is_test || self.dialect.marks_test(node));
                waiting.push(node);
            }
        }
        self.nodes.reverse();
        for &node in &self.nodes {
            if node.role() == Role::Name || node.kind().ends_with("identifier") {
                self.names.entry(node.text()).or_default().push(node);
            }
        }
    }

    fn is_fixed(&self, parent: Node, field: &str, node: Node) -> bool {
        // A string that stands alone is documentation, or a directive.
        let is_remark = node.role() == Role::Effect
            && matches!(node.children()[..], [only] if only.role() == Role::Text);
        is_remark
            || matches!(field, "name" | "type" | "return_type")
            || node.is(Mark::Inert)
            || node.kind() == "ERROR"
            || self.dialect.is_inert(parent, field, node)
    }

    fn survey(&mut self) {
        for &node in &self.nodes {
            match node.role() {
                Role::Class => _ = self.classes.insert(node.name(), node),
                Role::Function => {
                    let result = self.result_of(node);
                    let known = self.results.entry(node.name()).or_insert(result);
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
            let is_impure = match node.role() {
                Role::Assignment | Role::Update | Role::Call | Role::Impure => true,
                Role::Return | Role::Break | Role::Continue => true,
                Role::Unary => node.operator() == "delete",
                // A property runs code.
                Role::Member if self.has(Feature::DynamicTypes) => {
                    node.reference().is_some_and(|(_, name)| self.results.contains_key(name.text()))
                }
                _ => false,
            };
            if is_impure || !self.is_pure(node) {
                self.impure.insert(node.id());
                self.impure.extend(self.parent(node).map(Node::id));
            }
        }
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.dialect.features().contains(&feature)
    }

    /// Whether any value may be put anywhere, and a null fails as soon as it is used.
    pub(crate) fn fails_fast(&self) -> bool {
        self.has(Feature::AnyValueFits) && !self.has(Feature::CoercesToNumber)
    }

    /// The whole file.
    pub fn root(&self) -> Node<'a> {
        self.nodes[self.nodes.len() - 1]
    }

    /// Whether the file has a function or method of that name.
    pub(crate) fn declares(&self, function: &str) -> bool {
        self.results.contains_key(function)
    }

    /// The call of a method on its value.
    pub fn next_in_chain(&self, node: Node<'a>) -> Option<Call<'a>> {
        let mut calls = self.ancestors(node).take(3).filter_map(Call::of);
        calls.find(|call| call.receiver == Some(node))
    }

    /// The child of its parent just before it.
    pub fn before(&self, node: Node) -> Option<Node<'a>> {
        self.previous.get(&node.id()).copied()
    }

    pub(crate) fn allows(&self, edit: Edit<'a>) -> bool {
        self.dialect.allows(self, edit)
    }

    /// The type of that name in this file's language.
    pub fn type_named(&self, name: &'a str) -> Type<'a> {
        Type::named(self.dialect, name)
    }

    /// Each place in `outer` where a name is written, whatever it means there.
    pub fn mentions(&self, name: &str, outer: Node) -> &[Node<'a>] {
        let all = self.names.get(name).map_or(&[][..], Vec::as_slice);
        let count_before = |offset| all.partition_point(|it| it.range().start < offset);
        &all[count_before(outer.range().start)..count_before(outer.range().end)]
    }

    /// As [`Node::parent`], but at once.
    pub fn parent(&self, node: Node) -> Option<Node<'a>> {
        self.parents.get(&node.id()).map(|&(parent, _)| parent)
    }

    /// The field of its parent that holds it, or `""`.
    pub fn field_of(&self, node: Node) -> &'a str {
        self.parents.get(&node.id()).map_or("", |&(_, field)| field)
    }

    /// From its parent outwards.
    pub fn ancestors(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(node), |&inner| self.parent(inner))
    }

    /// Its nearest ancestor that is more than brackets.
    pub fn user_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|outer| outer.role() != Role::Brackets)
    }

    /// Its ancestors below the nearest function or lambda.
    pub fn surroundings(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        self.ancestors(node).take_while(|&outer| !outer.is_function_or_lambda())
    }

    /// Whether it is no behaviour to mutate, such as an import, a type or a test.
    pub fn is_inert(&self, node: Node) -> bool {
        self.inert.contains(&node.id())
    }

    pub(crate) fn is_pure(&self, node: Node) -> bool {
        !self.impure.contains(&node.id())
    }

    /// A guess from the declarations and literals of this file alone.
    pub fn type_of(&self, node: Node) -> Type<'a> {
        self.types.get(&node.id()).copied().unwrap_or_default()
    }

    /// The nearest named function around it.
    fn function_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|&outer| self.is_named_function(outer))
    }

    /// The nearest function or lambda around it.
    pub fn owner_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|&outer| outer.is_function_or_lambda())
    }

    /// The nearest class around it.
    pub fn class_of(&self, node: Node) -> Option<Node<'a>> {
        self.ancestors(node).find(|&outer| outer.role() == Role::Class)
    }

    pub(crate) fn is_named_function(&self, node: Node) -> bool {
        node.role() == Role::Function || node.role() == Role::Lambda && !self.label(node).is_empty()
    }

    pub(crate) fn label(&self, node: Node<'a>) -> &'a str {
        match (node.role(), self.parent(node)) {
            (Role::Class | Role::Function, _) => node.name(),
            (Role::Lambda, Some(holder))
                if self.has(Feature::NamedLambdas) && self.field_of(node) == "value" =>
            {
                let name = ["name", "property", "key"].iter().find_map(|each| holder.field(each));
                name.map_or("", Node::text)
            }
            _ => "",
        }
    }

    /// Such as `Atm.withdraw`, and the branch points of that function.
    pub(crate) fn place_of(&self, node: Node<'a>) -> (String, usize) {
        let outwards = || std::iter::once(node).chain(self.ancestors(node));
        let mut names: Vec<_> = outwards().map(|outer| self.label(outer)).collect();
        names.extend(outwards().find_map(|outer| self.dialect.receiver_of(outer)));
        names.retain(|name| !name.is_empty());
        names.reverse();
        let function = outwards().find(|&outer| self.is_named_function(outer));
        let points = function.and_then(|function| self.branch_points.get(&function.id()));
        (names.join("."), points.copied().unwrap_or(0))
    }

    /// Whether a build may leave it out, and take another of its name.
    pub(crate) fn is_conditional(&self, declaration: Node) -> bool {
        self.before(declaration).is_some_and(|it| it.is(Mark::Attribute))
            || self.ancestors(declaration).any(|outer| outer.is(Mark::Conditional))
    }

    /// Whether there is no `this` there.
    pub(crate) fn is_static_context(&self, node: Node) -> bool {
        self.ancestors(node).any(|outer| self.dialect.lacks_instance(outer))
    }

    /// Whether a condition declares a variable, which the code after it needs.
    pub(crate) fn binds_names(&self, condition: Node) -> bool {
        condition.descendants().any(|part| self.dialect.binds_name(part))
    }
}
