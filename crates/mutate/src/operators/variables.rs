//! The variables that a file declares, and which one a name means.

use std::collections::HashMap;

use super::outline::{Outline, is_body_owner};
use super::table::{self, Role, has_modifier, name_of, role};
use super::types::{Numeral, Sort, Type};
use crate::syntax::{Grammar, Node};

/// How far back a scope is searched for a stand-in, which keeps the time linear.
const MAX_NEIGHBOURS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub declaration: Node<'a>,
    /// The function or lambda that it is local to.
    pub owner: Option<Node<'a>>,
    pub declared: Type<'a>,
    /// Declared, or else inferred.
    pub found: Type<'a>,
    pub value: Option<Node<'a>>,
    pub is_member: bool,
    pub is_final: bool,
    pub is_static: bool,
    /// Whether a statement has to assign it before it is read.
    pub is_blank: bool,
    /// Whether an inner function uses it.
    pub is_captured: bool,
    /// Whether a member is used where there is no instance of its class.
    pub has_static_use: bool,
}

#[derive(Default)]
pub(super) struct Variables<'a> {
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
            if let Some(variable) = declared_by(outline, node) {
                variables.add(outline, variable);
            }
        }
        for &node in &outline.nodes {
            let is_use = (is_name(node) || role(node) == Role::Member) && !outline.is_inert(node);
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
        let is_python = outline.grammar() == Grammar::Python;
        if variable.is_member {
            let holder = outline.ancestors(declaration).find(|&outer| {
                role(outer) == Role::Class
                    || matches!(outer.kind(), "struct_item" | "struct_specifier")
            });
            let class = holder.map_or("", name_of);
            if outline.table.is_dynamic() && self.members.contains_key(&(class, name)) {
                return;
            }
            self.members.entry((class, name)).or_default().push(index);
            self.members.entry(("", name)).or_default().push(index);
            self.by_class.entry(class).or_default().push(index);
        }
        if !variable.is_member || outline.grammar() == Grammar::Java {
            let is_scope = |&outer: &Node| match role(outer) {
                Role::Function | Role::Lambda | Role::Class => true,
                Role::Block | Role::Loop | Role::Handler | Role::Case | Role::If => !is_python,
                _ => {
                    outline.parent(outer).is_none()
                        || matches!(outer.kind(), "class_body" | "mod_item")
                }
            };
            let scope = outline.ancestors(declaration).find(is_scope).map_or(0, Node::id);
            if is_python && self.by_name.contains_key(&(scope, name)) {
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
        let (object, name) = table::reference(node).filter(|_| role(node) == Role::Member)?;
        let class = outline.class_name_of(object?);
        let own = self.members.get(&(class, name.text())).filter(|_| !class.is_empty());
        if let Some(own) = own {
            return own.first().copied();
        }
        // Structs have few namesakes outside the file, so the name alone will do.
        let has_structs = matches!(outline.grammar(), Grammar::C | Grammar::Rust);
        let namesakes = self.members.get(&("", name.text())).filter(|_| has_structs)?;
        let agrees = |&each: &usize| self.all[each].declared == self.all[namesakes[0]].declared;
        namesakes.iter().take(MAX_NEIGHBOURS).all(agrees).then_some(namesakes[0])
    }

    /// Variables that could be named where `node` is, the nearest first.
    pub fn around(&self, outline: &Outline<'a>, node: Node<'a>) -> Vec<Variable<'a>> {
        let mut found = Vec::<Variable>::new();
        if let Some((Some(object), _)) = table::reference(node) {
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

/// Also the `n` of JavaScript's `{ n }`, which no other text can stand for.
fn is_name(node: Node) -> bool {
    role(node) == Role::Name || node.kind() == "shorthand_property_identifier"
}

/// Whether a function of Python says that the name is an outer one.
fn is_outer_name(function: Node, name: &str) -> bool {
    let statements = function.field("body").map(Node::children).unwrap_or_default().into_iter();
    let said =
        statements.filter(|it| matches!(it.kind(), "global_statement" | "nonlocal_statement"));
    said.flat_map(Node::children).any(|each| each.text() == name)
}

/// The variable that `node` declares, if it declares one.
fn declared_by<'a>(outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
    let (grammar, parent, field) =
        (outline.grammar(), outline.parent(node)?, outline.field_of(node));
    let type_in = |holder: Node<'a>| Type::named(grammar, holder.field_text("type"));
    let mut variable = Variable {
        name: name_of(node),
        declaration: node,
        owner: outline.owner_of(node),
        declared: type_in(node),
        found: Type::default(),
        value: node.field("value"),
        is_member: false,
        is_final: false,
        is_static: false,
        is_blank: false,
        is_captured: false,
        has_static_use: false,
    };
    match (grammar, node.kind()) {
        (Grammar::C, "enumerator") => {
            (variable.declared, variable.is_final) = (Sort::Integer.into(), true);
        }
        (Grammar::C, "preproc_def") => {
            let numeral = Numeral::read(grammar, node.field_text("value").trim())?;
            (variable.declared, variable.is_final) = (numeral.type_in(grammar), true);
        }
        (Grammar::C, _) if field == "declarator" && parent.kind().ends_with("declaration") => {
            let bare = node.field("declarator").filter(|_| variable.value.is_some());
            let is_plain = bare.unwrap_or(node).kind().ends_with("identifier");
            let is_parameter = parent.kind() == "parameter_declaration";
            if is_parameter && variable.owner.is_none() {
                return None;
            }
            variable.declared = match type_in(parent) {
                plain if is_plain => plain,
                _ => Sort::Other.into(),
            };
            variable.is_member = parent.kind() == "field_declaration";
            variable.is_final = has_modifier(parent, "const");
            variable.is_static = has_modifier(parent, "static") || has_modifier(parent, "extern");
            variable.is_blank =
                variable.value.is_none() && variable.owner.is_some() && !is_parameter;
        }
        (Grammar::C, _) => return None,
        (Grammar::Java, "variable_declarator") => {
            let is_constant = parent.kind() == "constant_declaration";
            variable.declared = type_in(parent);
            variable.is_member = is_constant || parent.kind() == "field_declaration";
            variable.is_final = is_constant || has_modifier(parent, "final");
            variable.is_static = is_constant || has_modifier(parent, "static");
            variable.is_blank =
                variable.value.is_none() && (variable.is_final || !variable.is_member);
        }
        (Grammar::Java, "formal_parameter") => {
            variable.is_member = outline.parent(parent)?.kind() == "record_declaration";
            variable.is_final = variable.is_member || has_modifier(node, "final");
        }
        (Grammar::Rust, "field_declaration") => variable.is_member = true,
        (Grammar::Rust, "const_item" | "static_item") => {
            variable.is_final = node.child("mutable_specifier").is_none();
        }
        (Grammar::Rust, "let_declaration" | "parameter") => {
            variable.name = node.field("pattern").filter(|&it| role(it) == Role::Name)?.text();
            variable.is_blank = variable.value.is_none() && node.kind() == "let_declaration";
        }
        (_, "variable_declarator") => variable.is_final = has_modifier(parent, "const"),
        (_, "field_definition" | "public_field_definition") => {
            variable.name = node.field("property").map_or(variable.name, Node::text);
            (variable.is_member, variable.is_final) = (true, has_modifier(node, "readonly"));
            variable.is_static = has_modifier(node, "static");
        }
        (
            _,
            "required_parameter"
            | "default_parameter"
            | "typed_default_parameter"
            | "typed_parameter",
        ) => {
            // Those of a function's type have no value anywhere.
            outline.parent(parent).filter(|&owner| is_body_owner(owner))?;
            let mut children = node.children().into_iter();
            variable.name = children.find(|&child| role(child) == Role::Name)?.text();
        }
        (_, "assignment" | "assignment_expression") if outline.table.is_dynamic() => {
            let (object, name) = table::reference(node.field("left")?)?;
            let is_own = || !variable.owner.is_some_and(|it| is_outer_name(it, name.text()));
            if !object.map_or_else(|| grammar == Grammar::Python && is_own(), table::is_self) {
                return None;
            }
            (variable.name, variable.value) = (name.text(), node.field("right"));
            variable.is_member =
                object.is_some() || variable.owner.is_none() && outline.class_of(node).is_some();
        }
        (_, "identifier") if binds(outline, node) => {
            if parent.kind() == "enhanced_for_statement" {
                (variable.declared, variable.is_final) =
                    (type_in(parent), has_modifier(parent, "final"));
            }
            variable.is_final |= has_modifier(parent, "const");
            variable.value =
                parent.field("right").filter(|_| parent.kind() == "assignment_pattern");
        }
        _ => return None,
    }
    if node.field("dimensions").is_some() {
        variable.declared = Sort::Other.into();
    }
    if variable.is_member {
        variable.owner = None;
    }
    variable.found = variable.declared;
    Some(variable)
}

/// Whether a bare name is a parameter, a loop's variable or a part of a pattern.
fn binds<'a>(outline: &Outline<'a>, name: Node<'a>) -> bool {
    let Some(parent) = outline.parent(name) else { return false };
    match (parent.kind(), outline.field_of(name)) {
        ("let_declaration" | "parameter" | "required_parameter", _) | (_, "type" | "right") => {
            false
        }
        (_, "parameter" | "parameters" | "pattern") => true,
        (_, "left" | "name") if role(parent) == Role::Loop => true,
        (kind, field) => {
            kind.ends_with("parameters") && outline.parent(parent).is_some_and(is_body_owner)
                || kind.ends_with("_pattern") && field != "condition"
        }
    }
}
