//! Follows a parameter through the variables, fields and functions of its file, and notes its uses.

use std::cell::Cell;
use std::collections::HashMap;

use sneakpath_connect::calls::Sort;
use sneakpath_mutate::syntax::Node;

use super::evidence::{Evidence, is_among};
use super::members::{enclosing, is_function, parameters_of};
use super::sorts::{self, dictionary, number};

/// Through so many variables, fields or calls in a row.
const MAX_HOPS: usize = 4;
/// For one parameter.
const MAX_USES: usize = 400;
const TAKE_TEXTS: &str = "parseInt parseFloat Number.parseInt Number.parseFloat JSON.parse RegExp \
    encodeURIComponent decodeURIComponent encodeURI decodeURI";
const TAKE_OBJECTS: &str = "Object.keys Object.values Object.entries";
const TEST_NUMBERS: &str = "Number.isInteger Number.isSafeInteger Number.isFinite Number.isNaN \
    isFinite isNaN";
const VISIT_ITEMS: &str =
    "every filter find findIndex flatMap forEach map reduce reduceRight some sort";
const CALL_FUNCTIONS: &str = "apply bind call";
const KEEP_THE_TYPE: &str = "concat filter reverse slice sort toSorted";

pub(super) struct Uses<'a> {
    /// Where each name, and each field such as `this.size`, is mentioned.
    mentions: HashMap<&'a str, Vec<Node<'a>>>,
    /// By how they are called: `parse` or `this.parse`.
    functions: HashMap<String, Node<'a>>,
    root: Node<'a>,
    followed: Cell<usize>,
}

impl<'a> Uses<'a> {
    pub fn in_file(root: Node<'a>) -> Self {
        let (mut mentions, mut functions) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for node in root.descendants() {
            let name = || node.field_text("name");
            match node.kind() {
                "member_expression" if node.field_text("object") != "this" => {}
                "identifier" | "shorthand_property_identifier" | "member_expression" => {
                    mentions.entry(node.text()).or_default().push(node);
                }
                "function_declaration" => functions.extend([(name().to_owned(), node)]),
                "method_definition" => functions.extend([(format!("this.{}", name()), node)]),
                "variable_declarator" | "assignment_expression" => {
                    let value = node.field("value").or(node.field("right"));
                    let method = node.field_text("left").split_once(".prototype.");
                    let name = method.map_or(name().to_owned(), |(_, it)| format!("this.{it}"));
                    functions.extend(value.filter(|it| is_function(*it)).map(|it| (name, it)));
                }
                _ => {}
            }
        }
        Self { mentions, functions, root, followed: Cell::new(0) }
    }

    /// The function that a call names in this way.
    pub fn function(&self, callee: &str) -> Option<Node<'a>> {
        self.functions.get(callee).copied()
    }

    pub fn of_parameter(&self, parameter: Node<'a>, function: Node<'a>) -> Evidence {
        let mut evidence = Evidence::default();
        self.followed.set(0);
        self.bound_to(parameter, function, &mut evidence, 0);
        evidence
    }

    /// The value goes to a parameter, a variable, a field or a pattern.
    fn bound_to(&self, target: Node<'a>, scope: Node<'a>, value: &mut Evidence, hops: usize) {
        let inner = ["pattern", "left"].into_iter().find_map(|it| target.field(it));
        match (target.kind(), inner) {
            _ if hops > MAX_HOPS => {}
            (_, Some(inner)) => {
                if let Some(default) = target.field("value").or(target.field("right")) {
                    value.is_optional = true;
                    value.needed.extend(self.sort_of(default));
                }
                self.bound_to(inner, scope, value, hops);
            }
            ("object_pattern", _) => {
                for part in target.children().into_iter().filter(|it| it.kind() != "rest_pattern") {
                    let name = part.field("key").or(part.field("left")).unwrap_or(part).text();
                    let own = part.field("value").unwrap_or(part);
                    self.bound_to(own, scope, value.property(name), hops);
                }
            }
            ("array_pattern", _) => value.needed.push(sorts::list(Sort::Any)),
            ("rest_pattern", _) => {
                target.children().into_iter().for_each(|it| self.bound_to(it, scope, value, hops));
            }
            _ => self.named(target, scope, value, hops),
        }
    }

    fn named(&self, name: Node<'a>, scope: Node<'a>, value: &mut Evidence, hops: usize) {
        let is_field = name.kind() == "member_expression";
        let class = || enclosing(name, |it| it.kind() == "class_body").unwrap_or(self.root);
        let mut range =
            if is_field { class().range() } else { name.range().end..scope.range().end };
        // A check of a field is none of the argument.
        let (tested, is_guarded) = (value.tested.len(), value.is_guarded);
        for &mention in self.mentions.get(name.text()).into_iter().flatten() {
            if !range.contains(&mention.range().start) || is_hidden(mention, scope) && !is_field {
                continue;
            }
            match mention.parent().filter(|it| !is_field && replaces(*it, mention, scope)) {
                Some(assignment) => range.end = assignment.range().end,
                None => self.follow(mention, value, hops),
            }
        }
        if is_field {
            value.tested.truncate(tested);
            value.is_guarded = is_guarded;
        }
    }

    /// `node` is an expression that has the value.
    fn follow(&self, node: Node<'a>, value: &mut Evidence, hops: usize) {
        self.followed.set(self.followed.get() + 1);
        let Some(parent) = node.parent().filter(|_| self.followed.get() < MAX_USES) else { return };
        let is = |field: &str| parent.field(field) == Some(node);
        let pass_to = |field: &str, value: &mut Evidence| {
            let scope = enclosing(parent, is_function).unwrap_or(self.root);
            parent
                .field(field)
                .into_iter()
                .for_each(|it| self.bound_to(it, scope, value, hops + 1));
        };
        match parent.kind() {
            "parenthesized_expression" | "await_expression" => self.follow(parent, value, hops),
            "variable_declarator" if is("value") => pass_to("name", value),
            "assignment_expression" if is("right") => pass_to("left", value),
            "member_expression" if is_among(parent.field_text("property"), CALL_FUNCTIONS) => {
                value.result.get_or_insert_default();
            }
            "member_expression" if is("object") => {
                value.is_optional |= parent.child("optional_chain").is_some();
                let name = parent.field_text("property");
                let place = usize::from(name.starts_with("reduce"));
                if let Some(visitor) = visitor_of(parent).filter(|_| is_among(name, VISIT_ITEMS)) {
                    self.passed_to(visitor, place, value.item(), hops);
                }
                let call = parent.parent().filter(|it| it.field("function") == Some(parent));
                if let Some(call) = call.filter(|_| is_among(name, KEEP_THE_TYPE)) {
                    self.follow(call, value, hops + 1);
                }
                if !parent.parent().is_some_and(|it| is_assigned(it, parent)) {
                    self.follow(parent, value.property(name), hops);
                }
            }
            "subscript_expression" if is("object") => {
                let index = parent.field_text("index");
                let is_place = index.len() == 1 && index != "k"
                    || index.contains(|it: char| it.is_ascii_digit() || it == '+' || it == '-')
                    || is_among(index, "index idx mid pos lo hi");
                *(if is_place { &mut value.is_sequence } else { &mut value.is_keyed }) = true;
                self.follow(parent, value.item(), hops);
            }
            "subscript_expression" => value.likely.extend([sorts::WHOLE, Sort::Text]),
            "call_expression" if is("function") => {
                self.follow(parent, value.result.get_or_insert_default(), hops);
            }
            "arguments" => self.argument(node, parent, value, hops),
            "for_in_statement" if is("right") && parent.field_text("operator") == "in" => {
                value.is_keyed = true;
            }
            "for_in_statement" if is("right") => {
                value.is_sequence = true;
                pass_to("left", value.item());
            }
            "spread_element" => match parent.parent().filter(|it| it.kind() == "object") {
                Some(object) => self.follow(object, value, hops),
                None => {
                    value.is_sequence = true;
                    let copy = parent.parent().filter(|it| it.kind() == "array");
                    copy.into_iter().for_each(|it| self.follow(it, value, hops + 1));
                }
            },
            "binary_expression"
            | "augmented_assignment_expression"
            | "unary_expression"
            | "update_expression" => self.operand(node, parent, value, hops),
            "ternary_expression" if !is("condition") => self.follow(parent, value, hops),
            "ternary_expression" | "if_statement" => note_truth_test(value),
            "switch_statement" => {
                let cases = parent.field("body").map(Node::children).unwrap_or_default();
                value.needed.extend(cases.iter().filter_map(|it| self.sort_of(it.field("value")?)));
            }
            "template_substitution" => value.likely.push(Sort::Text),
            _ => {}
        }
    }

    fn operand(&self, node: Node<'a>, whole: Node<'a>, value: &mut Evidence, hops: usize) {
        let is_first = whole.field("right") != Some(node);
        let other = whole.field(if is_first { "right" } else { "left" });
        let (known, other) = (other.and_then(|it| self.sort_of(it)), other.map_or("", Node::text));
        match whole.field_text("operator") {
            "typeof" => {
                let name = whole.parent().and_then(|it| it.child("string"));
                let name = name.map_or("", |it| it.text().trim_matches(['"', '\'']));
                value.is_optional |= name == "undefined";
                value.is_guarded |= name != "undefined";
                value.tested.extend(sort_named(name));
            }
            "instanceof" if is_first => {
                value.tested.push(sort_named(other).unwrap_or_else(|| sorts::object(other)));
            }
            "in" if !is_first => value.is_keyed = true,
            "!" | "&&" => note_truth_test(value),
            "||" | "??" | "||=" | "??=" => {
                value.is_optional |= is_first;
                value.needed.extend(known.filter(|_| is_first));
                self.follow(whole, value, hops);
            }
            "==" | "!=" | "===" | "!==" => match other {
                "undefined" | "void 0" => value.is_optional = true,
                "null" => value.tested.push(Sort::Null),
                _ => value.likely.extend(known),
            },
            "+" | "+=" if !whole.kind().starts_with("unary") => match known {
                Some(Sort::Text) => value.likely.push(Sort::Text),
                Some(_) => value.needed.push(number()),
                None if whole.field_text("operator") == "+=" && other.starts_with("this.") => {
                    value.needed.push(number());
                }
                None => value.likely.push(sorts::WHOLE),
            },
            "<" | "<=" | ">" | ">=" if known == Some(Sort::Text) => value.needed.push(Sort::Text),
            "in" | "instanceof" | "delete" | "void" | "&&=" => {}
            _ => value.needed.push(number()),
        }
    }

    fn argument(&self, node: Node<'a>, list: Node<'a>, value: &mut Evidence, hops: usize) {
        let Some(call) = list.parent() else { return };
        let callee = call.field("function").or(call.field("constructor")).map_or("", Node::text);
        let place = list.children().iter().position(|it| *it == node).unwrap_or(0);
        match callee {
            "Array.isArray" => value.tested.push(sorts::list(Sort::Any)),
            "Object.assign" => self.follow(call, value, hops),
            "Array.from" | "Set" if place == 0 => value.is_sequence = true,
            "setTimeout" | "setInterval" if place == 0 => value.result = Some(Box::default()),
            "setTimeout" | "setInterval" | "Array" => value.needed.push(sorts::WHOLE),
            _ if callee.starts_with("Math.") => value.needed.push(number()),
            _ if is_among(callee, TEST_NUMBERS) => value.tested.push(number()),
            _ if is_among(callee, TAKE_OBJECTS) => value.is_keyed = true,
            _ if place == 0 && is_among(callee, TAKE_TEXTS) => value.needed.push(Sort::Text),
            _ if callee.ends_with(".test") || callee.ends_with(".exec") => {
                value.needed.push(Sort::Text);
            }
            _ => self
                .function(callee)
                .into_iter()
                .for_each(|it| self.passed_to(it, place, value, hops)),
        }
    }

    fn passed_to(&self, function: Node<'a>, place: usize, value: &mut Evidence, hops: usize) {
        if let Some(&parameter) = parameters_of(function).get(place) {
            self.bound_to(parameter, function, value, hops + 1);
        }
    }

    /// Of a literal, or of a constant that holds one.
    fn sort_of(&self, node: Node<'a>) -> Option<Sort> {
        Some(match node.kind() {
            "number" => number(),
            "unary_expression" if node.text().starts_with('-') => number(),
            "string" | "template_string" => Sort::Text,
            "true" | "false" => Sort::Bool,
            "array" => sorts::list(Sort::Any),
            "object" => dictionary(Sort::Any),
            "identifier" if node.text() == "Infinity" => number(),
            "identifier" => {
                let declarator = self.mentions.get(node.text())?.first()?.parent()?;
                let held = declarator.field("value").filter(|it| it.kind() != "identifier")?;
                return self.sort_of(held).filter(|_| declarator.kind() == "variable_declarator");
            }
            _ if is_function(node) => Sort::Callback(Sort::Any.into()),
            _ => return None,
        })
    }
}

fn note_truth_test(value: &mut Evidence) {
    value.is_optional = true;
    value.likely.push(Sort::Bool);
}

/// By `typeof` or `instanceof`.
fn sort_named(name: &str) -> Option<Sort> {
    Some(match name {
        "string" => Sort::Text,
        "number" => number(),
        "boolean" => Sort::Bool,
        "function" | "Function" => Sort::Callback(Sort::Any.into()),
        "object" | "Object" => dictionary(Sort::Any),
        "Array" => sorts::list(Sort::Any),
        "Set" => Sort::Set(Sort::Any.into()),
        "Uint8Array" => Sort::Bytes,
        _ => return None,
    })
}

fn is_assigned(assignment: Node<'_>, target: Node<'_>) -> bool {
    assignment.kind() == "assignment_expression" && assignment.field("left") == Some(target)
}

/// Whether the name holds something else from here on, and not just a default.
fn replaces(assignment: Node<'_>, name: Node<'_>, function: Node<'_>) -> bool {
    let block = assignment.parent().and_then(Node::parent);
    is_assigned(assignment, name)
        && block == function.field("body")
        && !["||", "?", "...", "assign("].iter().any(|it| assignment.text().contains(it))
}

/// By a parameter of an inner function.
fn is_hidden(mention: Node<'_>, scope: Node<'_>) -> bool {
    let takes_it = |function: Node<'_>| {
        let names = parameters_of(function).into_iter().map(|it| it.field("pattern").unwrap_or(it));
        names.map(Node::text).any(|it| it == mention.text())
    };
    enclosing(mention, |it| it == scope || is_function(it) && takes_it(it)) != Some(scope)
}

/// The function in `items.map((item) => ...)`.
fn visitor_of(method: Node<'_>) -> Option<Node<'_>> {
    method.parent()?.field("arguments")?.children().first().copied().filter(|it| is_function(*it))
}
