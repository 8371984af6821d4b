//! What the operators know of Rust.

use sneakpath_mutate::dialect::{
    Dialect, Edit, Feature, Library, Outline, Sort, Spelling, Type, Variable,
};
use sneakpath_mutate::syntax::{Grammar, Mark, Node, Role};

use super::library;

pub(super) static GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    gaps: &[
        // The items of an `unsafe extern` block.
        (r"\b(safe)\s+(?:fn|static)\b", " "),
        (r"\b(unsafe)\s+static\b", " "),
        (r"\b(for\s*<[^<>]*>)\s*(?:move\s*)?\|", " "),
        // A bound on the unit type.
        (r"(\(\))\s*:", "_"),
        // On a field of a pattern, or on a closure's parameter.
        (r"[{,|]\s*(#\[[^\[\]]*\])", " "),
        // Among the tokens of a macro.
        (r"([~$])", " "),
        (r"\b(str)!", "_"),
    ],
    // A statement, an item, an arm and a field.
    stand_ins: &["x", "x!{}", "x=>x", "x:x"],
    ..Grammar::bare("Rust", || tree_sitter_rust::LANGUAGE.into())
};

fn roles(role: Role) -> &'static str {
    match role {
        Role::Class => "impl_item trait_item",
        Role::Function => "function_item",
        Role::Lambda => "closure_expression",
        Role::Block => "block",
        Role::If => "if_expression",
        Role::Loop => "while_expression for_expression loop_expression",
        Role::Switch => "match_expression",
        Role::Case => "match_arm",
        Role::Return => "return_expression",
        Role::Break => "break_expression",
        Role::Continue => "continue_expression",
        Role::Effect => "expression_statement",
        Role::Assignment => "assignment_expression compound_assignment_expr",
        Role::Call => "call_expression",
        Role::Impure => "macro_invocation await_expression yield_expression try_expression",
        Role::Arguments => "arguments",
        Role::Binary => "binary_expression",
        Role::Unary => "unary_expression",
        Role::Cast => "type_cast_expression",
        Role::Brackets => "parenthesized_expression",
        Role::Index => "index_expression",
        Role::Member => "field_expression",
        Role::Name => "identifier",
        Role::Number => "float_literal integer_literal",
        Role::Truth => "boolean_literal",
        Role::Text => "string_literal raw_string_literal",
        Role::Try | Role::Handler | Role::Throw | Role::Update | Role::Choice | Role::Other => "",
    }
}

fn marks(mark: Mark) -> &'static str {
    match mark {
        Mark::Inert => {
            "use_declaration attribute_item inner_attribute_item type_arguments type_parameters \
             type_item enum_item struct_item token_tree macro_definition extern_modifier"
        }
        Mark::Attribute => "attribute_item",
        Mark::Invocation => "macro_invocation",
        Mark::Definition => "static_item",
        Mark::Await => "await_expression",
        Mark::NoCondition => "empty_statement let_chain",
        Mark::ReadsAll => "range_expression",
        Mark::ReadsValue => "field_initializer match_arm",
        Mark::Declarator => "let_declaration const_item",
        Mark::Scope => "mod_item",
        Mark::Struct => "struct_item",
        Mark::Modifier => "mutable_specifier",
        Mark::Receiver => "self_parameter",
        _ => "",
    }
}

#[derive(Debug)]
pub(super) struct RustDialect;

impl Dialect for RustDialect {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn spelling(&self) -> &'static Spelling {
        &Spelling {
            null: "None",
            untyped: &["_"],
            complement: "!",
            empty_statement: "{}",
            length_type: "usize",
            ..Spelling::USUAL
        }
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn features(&self) -> &'static [Feature] {
        &[
            Feature::ExactNumberTypes,
            Feature::BooleanConnectives,
            Feature::ObjectArithmetic,
            Feature::BlocksHaveValues,
            Feature::ComparisonsRankAlike,
        ]
    }

    fn is_inert(&self, parent: Node<'_>, field: &str, node: Node<'_>) -> bool {
        match (parent.kind(), field) {
            // The pattern of an arm holds its guard.
            ("match_arm", "pattern") => false,
            ("match_pattern", _) if field != "condition" => true,
            (_, "pattern") | ("array_expression", "length") | ("field_expression", "field") => true,
            _ => {
                node.role() == Role::Call
                    && matches!(node.field_text("function"), "require" | "import")
            }
        }
    }

    fn is_dull<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> bool {
        library::is_dull(outline, node)
    }

    /// As cargo-mutants has it, whatever the condition of a `cfg_attr`.
    fn skipped_by<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Node<'a>> {
        let is_marker = node.kind().ends_with("attribute_item")
            && String::from_iter(node.text().split_whitespace()).contains("mutants::skip");
        let parent = outline.parent(node).filter(|_| is_marker)?;
        if !node.is(Mark::Attribute) || parent.is(Mark::ReadsValue) {
            return Some(parent);
        }
        let mut later = parent.children().into_iter().skip_while(|&it| it != node);
        later.find(|it| !it.is(Mark::Attribute))
    }

    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
        let plain = || Variable::at(outline, node);
        match node.kind() {
            "field_declaration" => Some(Variable { is_member: true, ..plain() }),
            "const_item" | "static_item" => {
                Some(Variable { is_final: node.child("mutable_specifier").is_none(), ..plain() })
            }
            "let_declaration" | "parameter" => Some(Variable {
                name: node.field("pattern").filter(|it| it.role() == Role::Name)?.text(),
                is_blank: node.kind() == "let_declaration" && node.field("value").is_none(),
                ..plain()
            }),
            "identifier"
                if !matches!(outline.parent(node)?.kind(), "let_declaration" | "parameter") =>
            {
                Variable::bound(outline, node)
            }
            _ => None,
        }
    }

    fn sort_of(&self, name: &str) -> Sort {
        match name.strip_prefix(['i', 'u']) {
            Some("8" | "16" | "32" | "64" | "128" | "size" | "ptr" | "max") => Sort::Integer,
            _ if matches!(name, "&str" | "&'static str") => Sort::Text,
            _ if name == "()" => Sort::Nothing,
            _ => Sort::Other,
        }
    }

    fn default_of(&self, found: Type<'_>, is_declared: bool) -> Option<String> {
        // With no declaration, the literal has to keep the type.
        let suffix = if is_declared { "" } else { found.name };
        Some(match (found.sort, found.name.split('<').next()?) {
            (Sort::Integer, _) => format!("0{suffix}"),
            (Sort::Real, _) => format!("0.0{suffix}"),
            (_, "&str" | "&'static str") => "\"\"".to_owned(),
            (_, "String") => "String::new()".to_owned(),
            (_, "Option") if is_declared => "None".to_owned(),
            (_, "Vec") if is_declared => "Vec::new()".to_owned(),
            _ => return None,
        })
    }

    fn allows<'a>(&self, outline: &Outline<'a>, edit: Edit<'a>) -> bool {
        match edit {
            Edit::DeleteStatement(node) => {
                !decides_type(outline, node) && !outline.assigns_blank(node)
            }
            Edit::Arithmetic { new: "/" | "%", right, .. } => right.text() != "0",
            Edit::Integer { literal, new: 0, .. } => !is_divisor(outline, literal),
            Edit::Integer { old, new, expected, .. } => {
                (new > 0 || old.value.is_negative() || is_signed(expected)) && holds(expected, new)
            }
            Edit::DropCall(node) => library::can_drop(outline, node),
            // The length of a byte string is part of its type.
            Edit::EmptyText { prefix } => !prefix.starts_with('b'),
            Edit::Negate(found) => is_signed(found),
            // The other string may have been moved, or be needed later.
            Edit::SwapVariable(found) => found.sort != Sort::Text,
            _ => true,
        }
    }

    fn marks_test(&self, attribute: Node<'_>) -> bool {
        let text = String::from_iter(attribute.text().split_whitespace());
        ["#[test]", "#[cfg(test)]"].contains(&text.as_str())
            || text.starts_with("#[cfg(all(test,")
            || text.ends_with("::test]")
    }

    fn binds_name(&self, part: Node<'_>) -> bool {
        part.kind() == "let_condition"
    }

    fn type_of_suffix<'a>(&self, suffix: &'a str) -> Option<Type<'a>> {
        (!suffix.is_empty()).then(|| Type::named(self, suffix))
    }

    fn element_of<'a>(&self, collection: Type<'a>) -> Option<&'a str> {
        collection.argument_after("Vec<").or_else(|| collection.argument_after("["))
    }

    /// In `a as u8 < b`, type arguments would start.
    fn is_misread_before(&self, operand: Node<'_>, operator: &str) -> bool {
        operator == "<" && operand.text().contains(" as ")
    }
}

/// Whether the compiler is sure to take a minus sign before it.
fn is_signed(found: Type<'_>) -> bool {
    found.sort == Sort::Real || found.name.starts_with('i')
}

fn holds(integer: Type<'_>, value: i128) -> bool {
    match integer.name {
        "i8" => i8::try_from(value).is_ok(),
        "i16" => i16::try_from(value).is_ok(),
        "i32" => i32::try_from(value).is_ok(),
        "u8" => u8::try_from(value).is_ok(),
        "u16" => u16::try_from(value).is_ok(),
        "u32" => u32::try_from(value).is_ok(),
        _ => true,
    }
}

fn is_divisor(outline: &Outline<'_>, node: Node<'_>) -> bool {
    outline.field_of(node) == "right"
        && outline.parent(node).is_some_and(|it| it.operator().starts_with(['/', '%']))
}

/// Whether a statement is the last of its block, and gives that a type other than `()`.
fn decides_type<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let mut outwards = outline.ancestors(node);
    let (Some(&inner), Some(block), Some(holder)) =
        (node.children().first(), outwards.next(), outwards.next())
    else {
        return true;
    };
    let is_unit = |it: Node<'a>| match it.role() {
        Role::If => it.field("alternative").is_none(),
        Role::Function => outline.result_of(it).sort == Sort::Nothing,
        other => other == Role::Loop,
    };
    let diverges = matches!(inner.role(), Role::Return | Role::Break | Role::Continue)
        || matches!(
            inner.field_text("macro"),
            "panic" | "unreachable" | "todo" | "unimplemented" | "bail"
        );
    let is_value =
        !node.text().ends_with(';') && (!is_unit(inner) || inner.kind() == "loop_expression");
    (diverges || is_value) && block.last_child() == Some(node) && !is_unit(holder)
}
