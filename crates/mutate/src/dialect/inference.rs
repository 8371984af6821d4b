//! The types of expressions, from the declarations and literals of one file.

use super::{Feature, Numeral, Outline, Sort, Type, Variable};
use crate::syntax::{Mark, Node, Role};

impl<'a> Outline<'a> {
    /// Twice, since a use may come before what tells its type.
    pub(super) fn infer(&mut self) {
        for _ in 0..2 {
            for index in 0..self.nodes.len() {
                let node = self.nodes[index];
                let found = self.dialect.infer(self, node).unwrap_or_else(|| self.inferred(node));
                if found.is_known() {
                    self.types.insert(node.id(), found);
                }
                self.learn_from_use(node);
            }
        }
    }

    /// A variable of no declared type is a number if it is used as one.
    fn learn_from_use(&mut self, node: Node<'a>) {
        let is_operation = matches!(node.role(), Role::Binary | Role::Assignment);
        let (true, &[left, right]) = (is_operation, &node.children()[..]) else { return };
        for (operand, other) in [(left, right), (right, left)] {
            let Some(index) = self.variables.find(self, operand) else { continue };
            let (variable, other) = (self.variables.all[index], self.type_of(other));
            let tells =
                matches!(node.operator(), "+" | "-" | "/" | "+=" | "-=" | "<" | "<=" | ">" | ">=");
            let known = self.type_of_variable(variable);
            let is_open = match self.has(Feature::ExactNumberTypes) {
                true => known == Sort::Integer.into(),
                false => self.has(Feature::DynamicTypes) && !known.is_known(),
            };
            if tells && is_open && other.is_number() {
                self.variables.all[index].found = other;
            } else if is_open
                && self.has(Feature::CoercesToNumber)
                && matches!(node.operator(), "-" | "*" | "/" | "%")
            {
                self.variables.all[index].found = Sort::Real.into();
            }
        }
    }

    /// The variable that `node` declares.
    pub fn declared_at(&self, node: Node) -> Option<Variable<'a>> {
        self.variables.declared_at(node)
    }

    /// The variable that a name or a member access means.
    pub fn variable(&self, node: Node<'a>) -> Option<Variable<'a>> {
        self.variables.find(self, node).map(|index| self.variables.all[index])
    }

    /// As it is declared, or else as its value has it.
    pub fn type_of_variable(&self, variable: Variable<'a>) -> Type<'a> {
        variable.found.or(variable.value.map(|value| self.type_of(value)).unwrap_or_default())
    }

    /// The class of the object that an expression gives, or that it names. It may be empty.
    pub(crate) fn class_name_of(&self, object: Node<'a>) -> &'a str {
        match self.type_of(object).class() {
            _ if object.is_self() => self.class_of(object).map_or("", Node::name),
            "" if object.role() == Role::Name => object.text(),
            class => class,
        }
    }

    /// The type that a function or lambda returns.
    pub fn result_of(&self, function: Node<'a>) -> Type<'a> {
        let declared = function.field("return_type").or(function.field("type"));
        let is_pointer = function.field("declarator").is_some_and(|it| it.text().starts_with('*'));
        match declared {
            _ if is_pointer => Sort::Other.into(),
            Some(declared) => self.type_named(declared.text()),
            None if self.has(Feature::DynamicTypes) || function.role() == Role::Lambda => {
                Type::default()
            }
            None => Sort::Nothing.into(),
        }
    }

    fn inferred(&self, node: Node<'a>) -> Type<'a> {
        let dialect = self.dialect;
        let child =
            |at: usize| node.children().get(at).map(|&it| self.type_of(it)).unwrap_or_default();
        match node.role() {
            Role::Number => Numeral::read(dialect, node.text())
                .map(|it| it.type_in(dialect))
                .unwrap_or_default(),
            Role::Truth => Sort::Boolean.into(),
            Role::Text => Sort::Text.into(),
            Role::Update | Role::Assignment if !self.has(Feature::BlocksHaveValues) => child(0),
            Role::Brackets => child(0),
            Role::Cast => self.type_named(node.field_text("type")),
            Role::Index => self.type_named(dialect.element_of(child(0)).unwrap_or_default()),
            Role::Choice => {
                let first = usize::from(!self.has(Feature::ConditionInMiddle));
                Some(child(first)).filter(|it| it.sort == child(2).sort).unwrap_or_default()
            }
            Role::Unary => match node.operator() {
                "!" if self.spelling.complement == "!" => child(0),
                "!" | "not" => Sort::Boolean.into(),
                "-" | "+" | "~" => child(0).joined(Sort::Integer.into(), dialect),
                _ => Type::default(),
            },
            Role::Binary if node.is_comparison() => Sort::Boolean.into(),
            Role::Binary if node.is_logical() => {
                let are_booleans = child(0).sort == Sort::Boolean && child(1).sort == Sort::Boolean;
                let is_boolean = are_booleans || !self.has(Feature::DynamicTypes);
                if is_boolean { Sort::Boolean.into() } else { Type::default() }
            }
            Role::Binary => match (node.operator(), child(0).joined(child(1), dialect)) {
                ("in" | "instanceof", _) => Sort::Boolean.into(),
                ("/", found) if found.is_number() && self.has(Feature::DynamicTypes) => {
                    Sort::Real.into()
                }
                ("<<" | ">>" | ">>>", _) => child(0).joined(Sort::Integer.into(), dialect),
                (_, found) => found,
            },
            Role::Name | Role::Member => match self.variable(node) {
                Some(variable) => self.type_of_variable(variable),
                None if node.text().ends_with(".length") => self.length(),
                None => Type::default(),
            },
            Role::Call => self.returned_by(node).unwrap_or_default(),
            _ => dialect.type_of(node),
        }
    }

    fn length(&self) -> Type<'a> {
        Type { sort: Sort::Integer, name: self.spelling.length_type }
    }

    fn returned_by(&self, call: Node<'a>) -> Option<Type<'a>> {
        let (object, name) = call.reference()?;
        let is_own = object.is_none_or(|it| self.classes.contains_key(self.class_name_of(it)));
        if let Some(&result) = self.results.get(name.text()).filter(|_| is_own) {
            return Some(result);
        }
        Some(match name.text() {
            "len" | "size" | "length" | "indexOf" | "compareTo" | "strlen" => self.length(),
            "equals" | "isEmpty" | "is_empty" | "contains" | "startsWith" | "isinstance" => {
                Sort::Boolean.into()
            }
            "toString" | "to_string" | "str" | "substring" => self.type_named("String"),
            class if self.classes.contains_key(class) => self.type_named(class),
            _ => return None,
        })
    }

    /// The type that a value must have where it stands, if it is assigned or returned.
    pub(crate) fn destination_of(&self, node: Node<'a>) -> Option<Type<'a>> {
        if let Some(listed) = self.dialect.destination_in_list(self, node) {
            return Some(listed);
        }
        let (parent, field) = (self.parent(node)?, self.field_of(node));
        let is_tail = self.has(Feature::BlocksHaveValues)
            && self.parent(parent).is_some_and(|outer| outer.role() == Role::Function)
            && parent.role() == Role::Block
            && parent.text()[node.range().end - parent.range().start..].trim_start() == "}"
            && !node.text().ends_with([';', '}']);
        if parent.role() == Role::Return || is_tail {
            return Some(self.result_of(self.owner_of(node)?));
        }
        match field {
            "right" if parent.role() == Role::Assignment && parent.operator().len() == 1 => {
                let declared = self.type_named(parent.field_text("type"));
                Some(declared.or(self.type_of(parent.field("left")?)))
            }
            "value" if parent.is(Mark::Declarator) => {
                Some(self.declared_at(parent).map(|it| it.declared).unwrap_or_default())
            }
            _ => None,
        }
    }

    /// The type that the code around a literal gives it.
    pub(crate) fn expected_of(&self, node: Node<'a>) -> Type<'a> {
        let operation =
            self.parent(node).filter(|&it| matches!(it.role(), Role::Binary | Role::Assignment));
        let operands = operation
            .filter(|&it| !it.operator().starts_with("<<") && !it.operator().starts_with(">>"));
        let other = operands.and_then(|it| it.children().into_iter().find(|&each| each != node));
        self.destination_of(node).or(other.map(|it| self.type_of(it))).unwrap_or_default()
    }

    /// Whether only its truth matters.
    pub(crate) fn is_condition(&self, node: Node<'a>) -> bool {
        let Some(parent) = self.parent(node) else { return false };
        match parent.role() {
            Role::Brackets => self.is_condition(parent),
            Role::Effect => self.field_of(parent) == "condition",
            Role::Switch => false,
            Role::Choice if self.has(Feature::ConditionInMiddle) => {
                parent.children().get(1) == Some(&node)
            }
            Role::Binary if parent.is_logical() => {
                self.type_of(parent).sort == Sort::Boolean || self.is_condition(parent)
            }
            _ => self.field_of(node) == "condition" || parent.is(Mark::Filter),
        }
    }

    /// Whether a variable there is only read, and any expression could stand in its place.
    pub(crate) fn is_read(&self, node: Node<'a>) -> bool {
        let Some(parent) = self.parent(node) else { return false };
        let field = self.field_of(node);
        match parent.role() {
            Role::Brackets => self.is_read(parent) || self.is_condition(parent),
            Role::Binary | Role::Arguments | Role::Choice | Role::Cast => true,
            Role::Unary => matches!(parent.operator(), "-" | "+" | "~" | "!" | "not"),
            Role::Assignment => field == "right",
            Role::Block => self.has(Feature::BlocksHaveValues),
            Role::Lambda => field == "body",
            Role::Index => node.range().start > parent.range().start,
            _ => {
                parent.is(Mark::ReadsAll)
                    || parent.is(Mark::ReadsValue) && field == "value"
                    || self.destination_of(node).is_some()
                    || self.is_condition(node)
            }
        }
    }
}
