//! The variables that a file declares, and which one a name means.

use std::collections::HashMap;

use super::{Feature, Outline, Variable};
use crate::syntax::{Mark, Node, Role};

/// How far back a scope is searched for a stand-in, which keeps the time linear.
const MAX_NEIGHBOURS: usize = 16;

#[derive(Default)]
pub(crate) struct Variables<'a> {
    pub all: Vec<Variable<'a>>,
    by_name: HashMap<(usize, &'a str), Vec<usize>>,
    by_declaration: HashMap<usize, usize>,
    by_scope: HashMap<usize, Vec<usize>>,
    /// By the name of the class and their own. Under the class `""` are those of all classes.
    members: HashMap<(&'a str, &'a str), Vec<usize>>,
    by_class: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Variables<'a> {
    pub fn of(outline: &Outline<'a>) -> Self {
        let mut variables = Self::default();
        for &node in &outline.nodes {
            if let Some(variable) = outline.dialect.variable(outline, node) {
                let owner = variable.owner.filter(|_| !variable.is_member);
                variables.add(outline, Variable { owner, found: variable.declared, ..variable });
            }
        }
        for &node in &outline.nodes {
            let is_use = (is_name(node) || node.role() == Role::Member) && !outline.is_inert(node);
            if let Some(index) = is_use.then(|| variables.find(outline, node)).flatten() {
                let variable = &mut variables.all[index];
                variable.is_captured |=
                    variable.owner.is_some() && variable.owner != outline.owner_of(node);
                variable.has_static_use |= variable.is_member
                    && (outline.is_static_context(node)
                        || outline.class_of(node) != outline.class_of(variable.declaration));
            }
        }
        variables
    }

    fn add(&mut self, outline: &Outline<'a>, variable: Variable<'a>) {
        let (index, Variable { name, declaration, .. }) = (self.all.len(), variable);
        let has_function_scope = outline.has(Feature::FunctionScope);
        if variable.is_member {
            let holder = outline
                .ancestors(declaration)
                .find(|&outer| outer.role() == Role::Class || outer.is(Mark::Struct));
            let class = holder.map_or("", Node::name);
            if outline.has(Feature::DynamicTypes) && self.members.contains_key(&(class, name)) {
                return;
            }
            self.members.entry((class, name)).or_default().push(index);
            self.members.entry(("", name)).or_default().push(index);
            self.by_class.entry(class).or_default().push(index);
        }
        if !variable.is_member || outline.has(Feature::ImplicitThis) {
            let is_scope = |&outer: &Node| match outer.role() {
                Role::Function | Role::Lambda | Role::Class => true,
                Role::Block | Role::Loop | Role::Handler | Role::Case | Role::If => {
                    !has_function_scope
                }
                _ => outline.parent(outer).is_none() || outer.is(Mark::Scope),
            };
            let scope = outline.ancestors(declaration).find(is_scope).map_or(0, Node::id);
            if has_function_scope && self.by_name.contains_key(&(scope, name)) {
                return;
            }
            self.by_name.entry((scope, name)).or_default().push(index);
            self.by_scope.entry(scope).or_default().push(index);
        }
        self.by_declaration.insert(declaration.id(), index);
        self.all.push(variable);
    }

    pub fn declared_at(&self, declaration: Node) -> Option<Variable<'a>> {
        self.by_declaration.get(&declaration.id()).map(|&index| self.all[index])
    }

    /// How many of them are declared before `node`.
    fn count_before(&self, indices: &[usize], node: Node) -> usize {
        indices
            .partition_point(|&each| self.all[each].declaration.range().end <= node.range().start)
    }

    /// What a name or a member access means.
    pub fn find(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<usize> {
        if is_name(node) {
            return outline.ancestors(node).find_map(|scope| {
                let namesakes = self.by_name.get(&(scope.id(), node.text()))?;
                let hoisted = Some(namesakes[0]).filter(|&first| self.all[first].owner.is_none());
                namesakes[..self.count_before(namesakes, node)].last().copied().or(hoisted)
            });
        }
        let (object, name) = node.reference().filter(|_| node.role() == Role::Member)?;
        let class = outline.class_name_of(object?);
        let own = self.members.get(&(class, name.text())).filter(|_| !class.is_empty());
        if let Some(own) = own {
            return own.first().copied();
        }
        // Structs have few namesakes outside the file, so the name alone will do.
        let has_structs = !(outline.dialect.grammar().marks)(Mark::Struct).is_empty();
        let namesakes = self.members.get(&("", name.text())).filter(|_| has_structs)?;
        let agrees = |&each: &usize| self.all[each].declared == self.all[namesakes[0]].declared;
        namesakes.iter().take(MAX_NEIGHBOURS).all(agrees).then_some(namesakes[0])
    }

    /// Variables that could be named where `node` is, the nearest first.
    pub fn around(&self, outline: &Outline<'a>, node: Node<'a>) -> Vec<Variable<'a>> {
        let mut found = Vec::<Variable>::new();
        if let Some((Some(object), _)) = node.reference() {
            let class = outline.class_name_of(object);
            let members = self.by_class.get(class).filter(|_| !class.is_empty());
            let members = members.into_iter().flatten().take(MAX_NEIGHBOURS);
            return members.map(|&each| self.all[each]).collect();
        }
        for scope in outline.ancestors(node) {
            let indices = self.by_scope.get(&scope.id()).map_or(&[][..], Vec::as_slice);
            let earlier = indices[..self.count_before(indices, node)].iter().rev();
            for variable in earlier.take(MAX_NEIGHBOURS).map(|&each| self.all[each]) {
                if found.iter().all(|nearer| nearer.name != variable.name) {
                    found.push(variable);
                }
            }
        }
        found
    }
}

fn is_name(node: Node) -> bool {
    node.role() == Role::Name || node.is(Mark::Shorthand)
}
