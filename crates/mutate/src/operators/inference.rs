//! The types of expressions, from the declarations and literals of one file.

use super::outline::Outline;
use super::table::{self, Role, name_of, operator, role};
use super::types::{Numeral, Sort, Type};
use super::variables::Variable;
use crate::syntax::{Grammar, Node};

impl<'a> Outline<'a> {
    /// Twice, since a use may come before what tells its type.
    pub(super) fn infer(&mut self) {
        for _ in 0..2 {
            for index in 0..self.nodes.len() {
                let node = self.nodes[index];
                let found = self.inferred(node);
                if found.is_known() {
                    self.types.insert(node.id(), found);
                }
                self.learn_from_use(node);
            }
        }
    }

    /// A variable of no declared type is a number if it is used as one.
    fn learn_from_use(&mut self, node: Node<'a>) {
        let is_operation = matches!(role(node), Role::Binary | Role::Assignment);
        let (true, &[left, right]) = (is_operation, &node.children()[..]) else { return };
        for (operand, other) in [(left, right), (right, left)] {
            let Some(index) = self.variables.find(self, operand) else { continue };
            let (variable, other) = (self.variables.all[index], self.type_of(other));
            let tells =
                matches!(operator(node), "+" | "-" | "/" | "+=" | "-=" | "<" | "<=" | ">" | ">=");
            let is_open = match self.grammar() {
                Grammar::Rust => self.type_of_variable(variable) == Sort::Integer.into(),
                _ => self.table.is_dynamic() && !self.type_of_variable(variable).is_known(),
            };
            if tells && is_open && other.is_number() {
                self.variables.all[index].found = other;
            } else if is_open
                && self.table.is_script()
                && matches!(operator(node), "-" | "*" | "/" | "%")
            {
                self.variables.all[index].found = Sort::Real.into();
            }
        }
    }

    pub(super) fn variable(&self, node: Node<'a>) -> Option<Variable<'a>> {
        self.variables.find(self, node).map(|index| self.variables.all[index])
    }

    pub(super) fn type_of_variable(&self, variable: Variable<'a>) -> Type<'a> {
        variable.found.or(variable.value.map(|value| self.type_of(value)).unwrap_or_default())
    }

    /// The class of the object that an expression gives, or that it names. It may be empty.
    pub(super) fn class_name_of(&self, object: Node<'a>) -> &'a str {
        match self.type_of(object).class() {
            _ if table::is_self(object) => self.class_of(object).map_or("", name_of),
            "" if role(object) == Role::Name => object.text(),
            class => class,
        }
    }

    pub(super) fn result_of(&self, function: Node<'a>) -> Type<'a> {
        let declared = function.field("return_type").or(function.field("type"));
        let is_pointer = function.field("declarator").is_some_and(|it| it.text().starts_with('*'));
        match declared {
            _ if is_pointer => Sort::Other.into(),
            Some(declared) => Type::named(self.grammar(), declared.text()),
            None if self.table.is_dynamic() || role(function) == Role::Lambda => Type::default(),
            None => Sort::Nothing.into(),
        }
    }

    fn inferred(&self, node: Node<'a>) -> Type<'a> {
        let grammar = self.grammar();
        let child =
            |at: usize| node.children().get(at).map(|&it| self.type_of(it)).unwrap_or_default();
        match role(node) {
            Role::Number => Numeral::read(grammar, node.text())
                .map(|it| it.type_in(grammar))
                .unwrap_or_default(),
            Role::Truth => Sort::Boolean.into(),
            Role::Text => Sort::Text.into(),
            Role::Brackets | Role::Update | Role::Assignment if grammar != Grammar::Rust => {
                child(0)
            }
            Role::Brackets => child(0),
            Role::Cast => Type::named(grammar, node.field_text("type")),
            Role::Index => child(0).element(grammar),
            Role::Choice => {
                let first = usize::from(grammar != Grammar::Python);
                Some(child(first)).filter(|it| it.sort == child(2).sort).unwrap_or_default()
            }
            Role::Unary => match operator(node) {
                "!" if grammar == Grammar::Rust => child(0),
                "!" | "not" => Sort::Boolean.into(),
                "-" | "+" | "~" => child(0).joined(Sort::Integer.into(), grammar),
                _ => Type::default(),
            },
            Role::Binary if table::is_comparison(node) => Sort::Boolean.into(),
            Role::Binary if table::is_logical(node) => {
                let are_booleans = child(0).sort == Sort::Boolean && child(1).sort == Sort::Boolean;
                let is_boolean = are_booleans || !self.table.is_dynamic();
                if is_boolean { Sort::Boolean.into() } else { Type::default() }
            }
            Role::Binary => match (operator(node), child(0).joined(child(1), grammar)) {
                ("in" | "instanceof", _) => Sort::Boolean.into(),
                ("/", found) if found.is_number() && self.table.is_dynamic() => Sort::Real.into(),
                ("<<" | ">>" | ">>>", _) => child(0).joined(Sort::Integer.into(), grammar),
                (_, found) => found,
            },
            Role::Name | Role::Member => match self.variable(node) {
                Some(variable) => self.type_of_variable(variable),
                None if node.text().ends_with(".length") => self.length(),
                None => Type::default(),
            },
            Role::Call => self.returned_by(node).unwrap_or_default(),
            _ => match node.kind() {
                "instanceof_expression" => Sort::Boolean.into(),
                "character_literal" => Type::named(grammar, "char"),
                "object_creation_expression" => Type::named(grammar, node.field_text("type")),
                "new_expression" => Type::named(grammar, node.field_text("constructor")),
                "null" if grammar == Grammar::C => Sort::Other.into(),
                "null_literal" | "list" | "tuple" | "dictionary" | "set" | "array" | "object"
                | "list_comprehension" => Sort::Other.into(),
                _ => Type::default(),
            },
        }
    }

    fn length(&self) -> Type<'a> {
        let name = if self.grammar() == Grammar::Rust { "usize" } else { "int" };
        Type { sort: Sort::Integer, name }
    }

    fn returned_by(&self, call: Node<'a>) -> Option<Type<'a>> {
        let (object, name) = table::reference(call)?;
        let is_own = object.is_none_or(|it| self.classes.contains_key(self.class_name_of(it)));
        if let Some(&result) = self.results.get(name.text()).filter(|_| is_own) {
            return Some(result);
        }
        Some(match name.text() {
            "len" | "size" | "length" | "indexOf" | "compareTo" | "strlen" => self.length(),
            "equals" | "isEmpty" | "is_empty" | "contains" | "startsWith" | "isinstance" => {
                Sort::Boolean.into()
            }
            "toString" | "to_string" | "str" | "substring" => Type::named(self.grammar(), "String"),
            class if self.classes.contains_key(class) => Type::named(self.grammar(), class),
            _ => return None,
        })
    }

    /// The type that a value must have where it stands, if it is assigned or returned.
    pub(super) fn destination_of(&self, node: Node<'a>) -> Option<Type<'a>> {
        let (parent, field) = (self.parent(node)?, self.field_of(node));
        let is_tail = self.grammar() == Grammar::Rust
            && self.parent(parent).is_some_and(|outer| role(outer) == Role::Function)
            && parent.kind() == "block"
            && parent.text()[node.range().end - parent.range().start..].trim_start() == "}"
            && !node.text().ends_with([';', '}']);
        if role(parent) == Role::Return || is_tail {
            return Some(self.result_of(self.owner_of(node)?));
        }
        match (parent.kind(), field) {
            (_, "right") if role(parent) == Role::Assignment && operator(parent).len() == 1 => {
                let declared = Type::named(self.grammar(), parent.field_text("type"));
                Some(declared.or(self.type_of(parent.field("left")?)))
            }
            (
                "variable_declarator" | "init_declarator" | "let_declaration" | "const_item",
                "value",
            ) => Some(self.variables.declared_at(parent).map(|it| it.declared).unwrap_or_default()),
            _ => None,
        }
    }

    /// The type that the code around a literal gives it.
    pub(super) fn expected_of(&self, node: Node<'a>) -> Type<'a> {
        let operation =
            self.parent(node).filter(|&it| matches!(role(it), Role::Binary | Role::Assignment));
        let operands = operation
            .filter(|&it| !operator(it).starts_with("<<") && !operator(it).starts_with(">>"));
        let other = operands.and_then(|it| it.children().into_iter().find(|&each| each != node));
        self.destination_of(node).or(other.map(|it| self.type_of(it))).unwrap_or_default()
    }

    /// Whether only its truth matters.
    pub(super) fn is_condition(&self, node: Node<'a>) -> bool {
        let Some(parent) = self.parent(node) else { return false };
        match role(parent) {
            Role::Brackets => self.is_condition(parent),
            Role::Effect => self.field_of(parent) == "condition",
            Role::Switch => false,
            Role::Choice if self.grammar() == Grammar::Python => {
                parent.children().get(1) == Some(&node)
            }
            Role::Binary if table::is_logical(parent) => {
                self.type_of(parent).sort == Sort::Boolean || self.is_condition(parent)
            }
            _ => self.field_of(node) == "condition" || parent.kind() == "if_clause",
        }
    }

    /// Whether a variable there is only read, and any expression could stand in its place.
    pub(super) fn is_read(&self, node: Node<'a>) -> bool {
        let Some(parent) = self.parent(node) else { return false };
        let field = self.field_of(node);
        match role(parent) {
            Role::Brackets => self.is_read(parent) || self.is_condition(parent),
            Role::Binary | Role::Arguments | Role::Choice | Role::Cast => true,
            Role::Unary => matches!(operator(parent), "-" | "+" | "~" | "!" | "not"),
            Role::Assignment => field == "right",
            Role::Block => self.grammar() == Grammar::Rust,
            Role::Lambda => field == "body",
            Role::Index => node.range().start > parent.range().start,
            _ => {
                let holder = (parent.kind(), field);
                matches!(
                    holder,
                    ("keyword_argument" | "field_initializer" | "pair" | "match_arm", "value")
                ) || matches!(holder.0, "range_expression" | "dimensions_expr" | "slice")
                    || self.destination_of(node).is_some()
                    || self.is_condition(node)
            }
        }
    }
}
