//! What each grammar calls things, and how each language spells them.

use crate::syntax::{Grammar, Node};

/// What a node is, whatever its language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Class,
    Function,
    Lambda,
    Block,
    If,
    Loop,
    Switch,
    Case,
    Try,
    Handler,
    Return,
    Throw,
    Break,
    Continue,
    /// An expression that stands as a statement.
    Effect,
    Assignment,
    /// `++` or `--`.
    Update,
    Call,
    /// Any other expression that may have a side effect.
    Impure,
    Arguments,
    Binary,
    Unary,
    Choice,
    Cast,
    Brackets,
    Index,
    Member,
    Name,
    Number,
    Truth,
    Text,
    Other,
}

pub(super) fn role(node: Node) -> Role {
    match node.kind() {
        "class" | "class_declaration" | "class_definition" | "impl_item" | "trait_item" => {
            Role::Class
        }
        "abstract_class_declaration" | "interface_declaration" => Role::Class,
        "enum_declaration" | "record_declaration" => Role::Class,
        "function_definition" | "function_item" | "function_declaration" => Role::Function,
        "method_declaration" | "method_definition" | "constructor_declaration" => Role::Function,
        "compact_constructor_declaration" | "generator_function_declaration" => Role::Function,
        "lambda" | "lambda_expression" | "closure_expression" | "arrow_function" => Role::Lambda,
        "function_expression" | "generator_function" => Role::Lambda,
        "block" | "compound_statement" | "statement_block" | "constructor_body" => Role::Block,
        "if_statement" | "if_expression" | "elif_clause" => Role::If,
        "while_statement" | "do_statement" | "for_statement" | "for_in_statement" => Role::Loop,
        "enhanced_for_statement" | "while_expression" | "for_expression" => Role::Loop,
        "loop_expression" => Role::Loop,
        "switch_statement" | "switch_expression" | "match_expression" => Role::Switch,
        "match_statement" => Role::Switch,
        "switch_block_statement_group" | "switch_rule" | "switch_case" => Role::Case,
        "switch_default" | "case_statement" | "case_clause" | "match_arm" => Role::Case,
        "try_statement" | "try_with_resources_statement" => Role::Try,
        "catch_clause" | "except_clause" => Role::Handler,
        "return_statement" | "return_expression" => Role::Return,
        "throw_statement" | "raise_statement" => Role::Throw,
        "break_statement" | "break_expression" => Role::Break,
        "continue_statement" | "continue_expression" => Role::Continue,
        "expression_statement" => Role::Effect,
        "assignment" | "assignment_expression" | "compound_assignment_expr" => Role::Assignment,
        "augmented_assignment" | "augmented_assignment_expression" => Role::Assignment,
        "update_expression" => Role::Update,
        "call" | "call_expression" | "method_invocation" => Role::Call,
        "object_creation_expression" | "new_expression" | "macro_invocation" => Role::Impure,
        "await" | "await_expression" | "yield" | "yield_expression" => Role::Impure,
        "named_expression" | "try_expression" => Role::Impure,
        "argument_list" | "arguments" => Role::Arguments,
        "binary_expression" | "binary_operator" => Role::Binary,
        "boolean_operator" | "comparison_operator" => Role::Binary,
        "unary_expression" | "unary_operator" | "not_operator" => Role::Unary,
        "ternary_expression" | "conditional_expression" => Role::Choice,
        "cast_expression" | "type_cast_expression" | "as_expression" => Role::Cast,
        "parenthesized_expression" => Role::Brackets,
        "array_access" | "subscript" | "subscript_expression" | "index_expression" => Role::Index,
        "field_access" | "field_expression" | "member_expression" | "attribute" => Role::Member,
        "identifier" => Role::Name,
        "integer" | "float" | "number" | "number_literal" | "float_literal" => Role::Number,
        "true" | "false" | "boolean_literal" => Role::Truth,
        "string" | "string_literal" | "raw_string_literal" => Role::Text,
        kind if kind.ends_with("integer_literal") || kind.ends_with("point_literal") => {
            Role::Number
        }
        "concatenated_string" | "template_string" => Role::Text,
        _ => Role::Other,
    }
}

/// Syntax with no behaviour of its own, or that must stay as it is.
const INERT_KINDS: &str = "ERROR import_declaration import_statement import_from_statement \
    future_import_statement package_declaration module_declaration use_declaration annotation \
    marker_annotation annotation_type_declaration decorator attribute_item inner_attribute_item \
    attribute_specifier type type_annotation type_arguments type_parameters type_definition \
    type_item type_alias_declaration type_alias_statement ambient_declaration enum_specifier \
    struct_specifier union_specifier enum_item struct_item enum_assignment switch_label \
    case_pattern token_tree macro_definition extern_modifier sizeof_expression preproc_include \
    preproc_function_def preproc_call subscript_designator gnu_asm_expression function_declarator";

pub(super) struct Table {
    pub grammar: Grammar,
    inert: std::collections::HashSet<&'static str>,
}

impl Table {
    pub fn of(grammar: Grammar) -> Self {
        Self { grammar, inert: INERT_KINDS.split(' ').collect() }
    }

    pub fn is_script(&self) -> bool {
        matches!(self.grammar, Grammar::JavaScript | Grammar::TypeScript)
    }

    /// Whether types are only checked as the program runs.
    pub fn is_dynamic(&self) -> bool {
        self.is_script() || self.grammar == Grammar::Python
    }

    /// Whether no operator applies to `node`, nor to anything in it.
    pub fn is_inert(&self, parent: Node, field: &str, node: Node) -> bool {
        let is_fixed = match (parent.kind(), field) {
            (_, "type" | "return_type" | "source") | ("pair", "key") => true,
            ("match_pattern", "condition") | ("match_arm", "pattern") => false,
            (_, "pattern") | ("match_pattern", _) | ("array_declarator", "size") => true,
            ("case_statement" | "switch_case", "value") | ("array_expression", "length") => true,
            ("preproc_if" | "preproc_elif", "condition") => true,
            ("preproc_if", "") => parent.field_text("condition") == "0",
            ("field_expression", "field") | (_, "name" | "property") => true,
            ("linkage_specification", "value") => true,
            ("string" | "concatenated_string", _) => true,
            ("as_expression" | "satisfies_expression", _) => {
                node.range().start > parent.range().start
            }
            _ => false,
        };
        let is_scaffolding = match node.kind() {
            "if_statement" => {
                let test = node.field_text("condition");
                let is_main = test.contains("__name__") && test.contains("__main__");
                is_main || test.ends_with("TYPE_CHECKING") || test.contains("require.main ==")
            }
            "assignment" => node.field_text("left").ends_with("__"),
            "call_expression" => matches!(node.field_text("function"), "require" | "import"),
            "field_declaration" => node.text().contains("serialVersionUID"),
            "interface_declaration" => self.is_script(),
            // A docstring, a directive, or Python's `...`.
            "expression_statement" => matches!(
                node.children()[..],
                [only] if role(only) == Role::Text || only.kind() == "ellipsis"
            ),
            _ => false,
        };
        is_fixed || is_scaffolding || self.inert.contains(node.kind())
    }

    /// C has its booleans only with a header.
    pub fn truth(&self, value: bool) -> &'static str {
        let spellings = match self.grammar {
            Grammar::C => ["0", "1"],
            Grammar::Python => ["False", "True"],
            _ => ["false", "true"],
        };
        spellings[usize::from(value)]
    }

    pub fn not(&self) -> &'static str {
        if self.grammar == Grammar::Python { "not " } else { "!" }
    }

    pub fn complement(&self) -> &'static str {
        if self.grammar == Grammar::Rust { "!" } else { "~" }
    }

    pub fn arithmetic(&self) -> &'static [&'static str] {
        match self.grammar {
            Grammar::Python => &["+", "-", "*", "/", "//", "%"],
            _ => &["+", "-", "*", "/", "%"],
        }
    }

    /// Equal, and not equal.
    pub fn equality(&self) -> [&'static str; 2] {
        if self.is_script() { ["===", "!=="] } else { ["==", "!="] }
    }

    pub fn empty_statement(&self) -> &'static str {
        match self.grammar {
            Grammar::Python => "pass",
            Grammar::Rust => "{}",
            _ => ";",
        }
    }

    /// How tightly a binary operator binds. The languages disagree on those that have no rank.
    pub fn rank(&self, operator: &str) -> Option<u8> {
        let has_one_level = matches!(self.grammar, Grammar::Python | Grammar::Rust);
        Some(match operator {
            "||" | "or" => 0,
            "&&" | "and" => 1,
            "==" | "!=" | "===" | "!==" if !has_one_level => 2,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "is" | "is not" | "in" | "not in" => 3,
            "+" | "-" => 4,
            "*" | "/" | "//" | "%" => 5,
            _ => return None,
        })
    }
}

/// The first operator of a unary, binary or assigning expression.
pub(super) fn operator<'a>(node: Node<'a>) -> &'a str {
    node.tokens().first().map_or("", |token| token.kind())
}

pub(super) fn is_logical(node: Node) -> bool {
    role(node) == Role::Binary && matches!(operator(node), "&&" | "||" | "and" | "or")
}

pub(super) fn is_negation(node: Node) -> bool {
    role(node) == Role::Unary && matches!(operator(node), "!" | "not")
}

pub(super) fn is_comparison(node: Node) -> bool {
    role(node) == Role::Binary
        && (node.kind() == "comparison_operator"
            || matches!(operator(node), "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">="))
}

/// A negative number is one literal.
pub(super) fn is_number(node: Node) -> bool {
    match role(node) {
        Role::Unary => {
            operator(node) == "-"
                && matches!(node.children()[..], [only] if role(only) == Role::Number)
        }
        other => other == Role::Number,
    }
}

pub(super) fn unbracketed(mut node: Node) -> Node {
    while let (Role::Brackets, [inner]) = (role(node), &node.children()[..]) {
        node = *inner;
    }
    node
}

/// The object, if any, and the name that a call or a member access refers to.
pub(super) fn reference(node: Node) -> Option<(Option<Node>, Node)> {
    match (role(node), node.field("function")) {
        (Role::Call, Some(callee)) if role(callee) != Role::Call => reference(callee),
        (Role::Call, None) => Some((node.field("object"), node.field("name")?)),
        (Role::Member, _) => Some((node.children().first().copied(), node.children().pop()?)),
        (Role::Name, _) => Some((None, node)),
        _ => None,
    }
}

pub(super) fn is_self(node: Node) -> bool {
    matches!(node.text(), "this" | "self")
}

/// Whether a declaration has a modifier, such as `static`.
pub(super) fn has_modifier(declaration: Node, word: &str) -> bool {
    modifier(declaration, word).is_some()
}

pub(super) fn modifier<'a>(declaration: Node<'a>, word: &str) -> Option<Node<'a>> {
    let holder = declaration.child("modifiers").unwrap_or(declaration);
    let named = declaration.children().into_iter().filter(|child| {
        matches!(child.kind(), "type_qualifier" | "storage_class_specifier" | "mutable_specifier")
    });
    holder.tokens().into_iter().chain(named).find(|each| each.text() == word)
}

/// The name of a function or class, or of what a C declarator declares.
pub(super) fn name_of<'a>(mut node: Node<'a>) -> &'a str {
    if node.kind() == "impl_item" {
        return node.field_text("type").split('<').next().unwrap_or_default();
    }
    while let Some(inner) = node.field("declarator") {
        node = inner;
    }
    if node.kind().ends_with("identifier") { node.text() } else { node.field_text("name") }
}
