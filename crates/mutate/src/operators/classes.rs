//! MuJava's changes to the members of a class.

use std::collections::{HashMap, HashSet};

use super::draft::Drafts;
use crate::change::{CodeOperator, Level};
use crate::dialect::{Edit, Feature, Outline, Sort, Variable};
use crate::syntax::{Mark, Node, Role};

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
                match node.role() {
                    Role::Class => {
                        classes.parents.insert(node.name(), superclass_of(node));
                        classes.first_effects.insert(node.name(), first_effect(outline, node));
                    }
                    Role::Member => _ = classes.qualified.insert(node.text()),
                    Role::Function => {
                        let Some(class) = holder_of(outline, node).map(Node::name) else {
                            continue;
                        };
                        classes.methods.entry((class, node.name())).or_default().push(node);
                        if let Some(signature) = accessor_signature(node) {
                            classes
                                .accessors
                                .entry((class, signature))
                                .or_default()
                                .push(node.name());
                        }
                    }
                    _ => {}
                }
            }
        }
        classes
    }

    /// The nearest method that `method` overrides.
    fn overridden(&self, class: &'a str, method: Node<'a>, can_overload: bool) -> Option<Node<'a>> {
        let line = std::iter::successors(Some(class), |class| self.parents.get(class).copied());
        let namesakes = line
            .skip(1)
            .take(MAX_GENERATIONS)
            .filter_map(|it| self.methods.get(&(it, method.name())));
        namesakes
            .flatten()
            .copied()
            .find(|&it| !can_overload || parameter_types(it) == parameter_types(method))
    }
}

impl<'a> Drafts<'a> {
    pub fn change_member(&mut self, node: Node<'a>, classes: &Classes<'a>) {
        match node.role() {
            Role::Function => self.delete_method(node, classes),
            Role::Call => self.swap_accessor(node, classes),
            _ => {
                if let Some(field) = self.outline.declared_at(node).filter(|it| it.is_member) {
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
        let name = method.name();
        let spelling = self.outline.spelling;
        let is_constructor = method.is(Mark::Constructor)
            || name == "constructor"
            || spelling.constructor == Some(name);
        let operator = if is_constructor {
            let is_only =
                classes.methods.get(&(class.name(), name)).is_some_and(|all| all.len() == 1);
            let is_needed = body.descendants().any(|inner| {
                inner.is(Mark::ConstructorCall) && !inner.text().ends_with("();")
                    || inner.role() == Role::Assignment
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
            let can_overload = self.outline.has(Feature::Overloading);
            let has_fallback = match classes.overridden(class.name(), method, can_overload) {
                Some(inherited) => inherited.field("body").is_some(),
                None => {
                    calls_super.iter().any(|call| body.text().contains(call))
                        || spelling.inherited_methods.contains(&name)
                }
            };
            if !has_fallback || method.has_modifier("static") {
                return;
            }
            CodeOperator::Iod
        };
        let whole = self.outline.parent(method).filter(|it| it.is(Mark::Decorated));
        self.add(operator, whole.unwrap_or(method), Level::Class, spelling.empty_member.to_owned());
    }

    fn change_field(&mut self, field: Variable<'a>, classes: &Classes<'a>) {
        let (declarator, outline) = (field.declaration, self.outline);
        let whole = match outline.field_of(declarator) {
            "declarator" => outline.parent(declarator),
            _ => Some(declarator),
        };
        let Some(declaration) = whole.filter(|it| it.is(Mark::Field)) else { return };
        let class = outline.class_of(declaration).map_or("", Node::name);
        if let Some(value) = field.value.filter(|_| !field.is_final) {
            let head = &declarator.text()[..value.range().start - declarator.range().start];
            let head = head.trim_end().trim_end_matches('=').trim_end();
            let text = self.spliced(declaration, declarator.range(), head);
            let is_untouched =
                classes.first_effects.get(class).is_some_and(|&at| at >= declaration.range().start);
            if let Some(change) = self.add(CodeOperator::Jid, declaration, Level::Class, text) {
                change.equivalence =
                    outline.dialect.why_value_is_implied(field).filter(|_| is_untouched);
            }
        }
        let is_named_by_class = classes.qualified.contains(&*format!("{class}.{}", field.name));
        let field = Variable { has_static_use: field.has_static_use || is_named_by_class, ..field };
        if declaration.fields("declarator").len() <= 1
            && outline.allows(Edit::ToggleStatic { field, declaration })
        {
            self.toggle_static(field, declaration);
        }
    }

    fn toggle_static(&mut self, field: Variable<'a>, declaration: Node<'a>) {
        let (operator, text) = if let Some(word) = declaration.modifier("static") {
            let rest = &declaration.text()[word.range().end - declaration.range().start..];
            let end = declaration.range().end - rest.trim_start().len();
            (CodeOperator::Jsd, self.spliced(declaration, word.range().start..end, ""))
        } else {
            let at = declaration.field("type").unwrap_or(declaration).range().start;
            (CodeOperator::Jsi, self.spliced(declaration, at..at, "static "))
        };
        let is_constant = field.is_final
            && (field.declared.is_number()
                || matches!(field.declared.sort, Sort::Boolean | Sort::Text))
            && field
                .value
                .is_some_and(|it| it.is_number() || matches!(it.role(), Role::Truth | Role::Text));
        if let Some(change) = self.add(operator, declaration, Level::Class, text) {
            change.equivalence = is_constant.then_some("the field is a constant, static or not");
        }
    }

    fn swap_accessor(&mut self, call: Node<'a>, classes: &Classes<'a>) {
        let Some((object, name)) = call.reference() else { return };
        let class = match object {
            Some(object) => self.outline.class_name_of(object),
            None if self.outline.has(Feature::ImplicitThis) => {
                self.outline.class_of(call).map_or("", Node::name)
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
    let mut outwards = outline.ancestors(function).filter(|it| !it.is(Mark::Decorated));
    outwards.nth(1).filter(|&class| class.role() == Role::Class)
}

/// A superclass's constructor runs first of all, and may call an override that assigns a field.
fn first_effect(outline: &Outline, class: Node) -> usize {
    if !superclass_of(class).is_empty() {
        return 0;
    }
    let members = class.field("body").map(Node::children).unwrap_or_default();
    let mut initialisers =
        members.into_iter().filter(|&it| !matches!(it.role(), Role::Function | Role::Class));
    initialisers.find(|&it| !outline.is_pure(it)).map_or(usize::MAX, |it| it.range().start)
}

fn superclass_of<'a>(class: Node<'a>) -> &'a str {
    let clause = class.children().into_iter().find(|it| it.is(Mark::Heritage));
    let name =
        clause.and_then(|it| it.descendants().find(|inner| inner.kind().ends_with("identifier")));
    name.map_or("", Node::text)
}

/// Empty texts where no type is declared. `self` is left out.
fn parameter_types<'a>(method: Node<'a>) -> Vec<&'a str> {
    let parameters = method.field("parameters").map(Node::children).unwrap_or_default();
    let others = parameters.into_iter().filter(|&it| !it.is_self() && !it.is(Mark::Receiver));
    others.map(|parameter| parameter.field_text("type")).collect()
}

/// What two accessors must share for one to stand for the other.
fn accessor_signature(method: Node) -> Option<String> {
    let is_named = |prefix: &&str| {
        let rest = method.name().strip_prefix(prefix);
        rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_'))
    };
    let prefix = ["get", "set", "is"].into_iter().find(is_named)?;
    let result = method.field("type").or(method.field("return_type")).map_or("", Node::text);
    let modifiers = ["static", "private"].map(|word| method.has_modifier(word));
    Some(format!("{prefix} {result} {modifiers:?} {:?}", parameter_types(method)))
}
