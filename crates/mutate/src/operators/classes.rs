//! MuJava's changes to the members of a class.

use std::collections::{HashMap, HashSet};

use super::draft::Drafts;
use super::outline::Outline;
use super::table::{self, Role, has_modifier, name_of, role};
use super::types::Sort;
use super::variables::Variable;
use crate::change::{CodeOperator, Level};
use crate::syntax::{Grammar, Node};

/// How many other accessors are tried in one call.
const MAX_ACCESSORS: usize = 8;

/// How many superclasses are searched, since broken code may inherit in a circle.
const MAX_GENERATIONS: usize = 32;

/// The classes of all mutated files, by their names.
#[derive(Default)]
pub(super) struct Classes<'a> {
    parents: HashMap<&'a str, &'a str>,
    methods: HashMap<(&'a str, &'a str), Vec<Node<'a>>>,
    /// By class and signature.
    accessors: HashMap<(&'a str, String), Vec<&'a str>>,
    /// Each `Class.member`.
    qualified: HashSet<&'a str>,
    /// Where the first initialiser of a class starts that might assign a later field.
    first_effects: HashMap<&'a str, usize>,
}

impl<'a> Classes<'a> {
    pub fn of(outlines: &[Outline<'a>]) -> Self {
        let mut classes = Self::default();
        for outline in outlines {
            for &node in &outline.nodes {
                match role(node) {
                    Role::Class => {
                        classes.parents.insert(name_of(node), superclass_of(node));
                        classes.first_effects.insert(name_of(node), first_effect(outline, node));
                    }
                    Role::Member => _ = classes.qualified.insert(node.text()),
                    Role::Function => {
                        let Some(class) = holder_of(outline, node).map(name_of) else { continue };
                        classes.methods.entry((class, name_of(node))).or_default().push(node);
                        if let Some(signature) = accessor_signature(node) {
                            classes
                                .accessors
                                .entry((class, signature))
                                .or_default()
                                .push(name_of(node));
                        }
                    }
                    _ => {}
                }
            }
        }
        classes
    }

    /// The nearest method that `method` overrides.
    fn overridden(&self, class: &'a str, method: Node<'a>) -> Option<Node<'a>> {
        let line = std::iter::successors(Some(class), |class| self.parents.get(class).copied());
        let namesakes = line
            .skip(1)
            .take(MAX_GENERATIONS)
            .filter_map(|it| self.methods.get(&(it, name_of(method))));
        let can_overload = method.kind() == "method_declaration";
        namesakes
            .flatten()
            .copied()
            .find(|&it| !can_overload || parameter_types(it) == parameter_types(method))
    }
}

impl<'a> Drafts<'a> {
    pub fn change_member(&mut self, node: Node<'a>, classes: &Classes<'a>) {
        match role(node) {
            Role::Function => self.delete_method(node, classes),
            Role::Call => self.swap_accessor(node, classes),
            _ => {
                if let Some(field) =
                    self.outline.variables.declared_at(node).filter(|it| it.is_member)
                {
                    self.change_field(field, classes);
                }
            }
        }
    }

    fn delete_method(&mut self, method: Node<'a>, classes: &Classes<'a>) {
        let (Some(class), Some(body)) = (holder_of(self.outline, method), method.field("body"))
        else {
            return;
        };
        let name = name_of(method);
        let is_constructor = method.kind() == "constructor_declaration"
            || matches!(name, "constructor" | "__init__");
        let operator = if is_constructor {
            let is_only =
                classes.methods.get(&(name_of(class), name)).is_some_and(|all| all.len() == 1);
            let is_needed = body.descendants().any(|inner| {
                inner.kind() == "explicit_constructor_invocation" && !inner.text().ends_with("();")
                    || role(inner) == Role::Assignment
                        && inner
                            .field("left")
                            .and_then(|it| self.outline.variable(it))
                            .is_some_and(|it| it.is_blank && it.is_member)
            });
            if !is_only || is_needed || !parameter_types(method).is_empty() {
                return;
            }
            CodeOperator::Jdc
        } else {
            let calls_super = [format!("super.{name}("), format!("super().{name}(")];
            let has_fallback = match classes.overridden(name_of(class), method) {
                Some(inherited) => inherited.field("body").is_some(),
                None => {
                    calls_super.iter().any(|call| body.text().contains(call))
                        || matches!(name, "toString" | "hashCode" | "equals")
                            && self.grammar == Grammar::Java
                        || matches!(name, "__eq__" | "__str__" | "__repr__" | "__hash__")
                }
            };
            if !has_fallback || has_modifier(method, "static") {
                return;
            }
            CodeOperator::Iod
        };
        let whole = self.outline.parent(method).filter(|it| it.kind() == "decorated_definition");
        let nothing = if self.grammar == Grammar::Python { "pass" } else { "" };
        self.add(operator, whole.unwrap_or(method), Level::Class, nothing.to_owned());
    }

    fn change_field(&mut self, field: Variable<'a>, classes: &Classes<'a>) {
        let (declarator, outline) = (field.declaration, self.outline);
        let declaration = match (declarator.kind(), outline.parent(declarator)) {
            ("variable_declarator", Some(parent)) if parent.kind() == "field_declaration" => parent,
            ("field_definition" | "public_field_definition", _) => declarator,
            _ => return,
        };
        if let Some(value) = field.value.filter(|_| !field.is_final) {
            let head = &declarator.text()[..value.range().start - declarator.range().start];
            let head = head.trim_end().trim_end_matches('=').trim_end();
            let text = self.spliced(declaration, declarator.range(), head);
            let class = outline.class_of(declaration).map_or("", name_of);
            let is_untouched =
                classes.first_effects.get(class).is_some_and(|&at| at >= declaration.range().start);
            let is_default = self.grammar == Grammar::Java
                && is_untouched
                && match field.declared.sort {
                    Sort::Integer | Sort::Real => {
                        matches!(value.text(), "0" | "0L" | "0.0" | "0f" | "0.0f")
                    }
                    Sort::Boolean => value.text() == "false",
                    _ => value.text() == "null",
                };
            if let Some(change) = self.add(CodeOperator::Jid, declaration, Level::Class, text) {
                change.equivalence = is_default.then_some("the initial value is Java's default");
            }
        }
        let is_java = self.grammar == Grammar::Java;
        if self.grammar == Grammar::TypeScript || declaration.fields("declarator").len() > 1 {
            return;
        }
        let class = outline.class_of(declaration);
        let (operator, text) = if let Some(word) = table::modifier(declaration, "static") {
            let qualified = format!("{}.{}", class.map_or("", name_of), field.name);
            let is_record = class.is_some_and(|it| it.kind() == "record_declaration");
            if is_java
                && (field.has_static_use || is_record || classes.qualified.contains(&*qualified))
            {
                return;
            }
            let rest = &declaration.text()[word.range().end - declaration.range().start..];
            let end = declaration.range().end - rest.trim_start().len();
            (CodeOperator::Jsd, self.spliced(declaration, word.range().start..end, ""))
        } else {
            if is_java && (field.is_blank || self.needs_instance(declaration, class)) {
                return;
            }
            let at = declaration.field("type").unwrap_or(declaration).range().start;
            (CodeOperator::Jsi, self.spliced(declaration, at..at, "static "))
        };
        let is_constant = is_java
            && field.is_final
            && (field.declared.is_number()
                || matches!(field.declared.sort, Sort::Boolean | Sort::Text))
            && field.value.is_some_and(|it| {
                table::is_number(it) || matches!(role(it), Role::Truth | Role::Text)
            });
        if let Some(change) = self.add(operator, declaration, Level::Class, text) {
            change.equivalence = is_constant.then_some("the field is a constant, static or not");
        }
    }

    /// Whether a field's type or initial value could not be static.
    fn needs_instance(&self, declaration: Node<'a>, class: Option<Node<'a>>) -> bool {
        let generics = class.and_then(|class| class.field("type_parameters"));
        declaration.descendants().any(|inner| match inner.kind() {
            "this" => true,
            "method_invocation" => inner.field("object").is_none(),
            "type_identifier" => {
                generics.is_some_and(|all| all.descendants().any(|it| it.text() == inner.text()))
            }
            _ => {
                !self.outline.is_inert(inner)
                    && self.outline.variable(inner).is_some_and(|it| !it.is_static)
            }
        })
    }

    fn swap_accessor(&mut self, call: Node<'a>, classes: &Classes<'a>) {
        let Some((object, name)) = table::reference(call) else { return };
        let class = match object {
            Some(object) => self.outline.class_name_of(object),
            None if self.grammar == Grammar::Java => {
                self.outline.class_of(call).map_or("", name_of)
            }
            None => return,
        };
        let Some(&[method]) = classes.methods.get(&(class, name.text())).map(Vec::as_slice) else {
            return;
        };
        let others = accessor_signature(method).and_then(|it| classes.accessors.get(&(class, it)));
        for other in
            others.into_iter().flatten().filter(|&&it| it != name.text()).take(MAX_ACCESSORS)
        {
            self.add(
                CodeOperator::Eam,
                call,
                Level::Class,
                self.spliced(call, name.range(), other),
            );
        }
    }
}

/// The class that a function is a method of.
fn holder_of<'a>(outline: &Outline<'a>, function: Node<'a>) -> Option<Node<'a>> {
    let mut outwards = outline.ancestors(function).filter(|it| it.kind() != "decorated_definition");
    outwards.nth(1).filter(|&class| role(class) == Role::Class)
}

/// A superclass's constructor runs first of all, and may call an override that assigns a field.
fn first_effect(outline: &Outline, class: Node) -> usize {
    if !superclass_of(class).is_empty() {
        return 0;
    }
    let members = class.field("body").map(Node::children).unwrap_or_default();
    let mut initialisers =
        members.into_iter().filter(|&it| !matches!(role(it), Role::Function | Role::Class));
    initialisers.find(|&it| !outline.is_pure(it)).map_or(usize::MAX, |it| it.range().start)
}

fn superclass_of<'a>(class: Node<'a>) -> &'a str {
    let clause =
        class.field("superclass").or(class.field("superclasses")).or(class.child("class_heritage"));
    let name =
        clause.and_then(|it| it.descendants().find(|inner| inner.kind().ends_with("identifier")));
    name.map_or("", Node::text)
}

/// Empty texts where no type is declared. `self` is left out.
fn parameter_types<'a>(method: Node<'a>) -> Vec<&'a str> {
    let parameters = method.field("parameters").map(Node::children).unwrap_or_default();
    let others =
        parameters.into_iter().filter(|&it| !table::is_self(it) && it.kind() != "self_parameter");
    others.map(|parameter| parameter.field_text("type")).collect()
}

/// What two accessors must share for one to stand for the other.
fn accessor_signature(method: Node) -> Option<String> {
    let is_named = |prefix: &&str| {
        let rest = name_of(method).strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_'))
    };
    let prefix = ["get", "set", "is"].into_iter().find(is_named)?;
    let result = method.field("type").or(method.field("return_type")).map_or("", Node::text);
    let modifiers = ["static", "private"].map(|word| has_modifier(method, word));
    Some(format!("{prefix} {result} {modifiers:?} {:?}", parameter_types(method)))
}
