//! What the operators know of JavaScript and TypeScript.

use std::path::Path;

use sneakpath_connect::is_page;
use sneakpath_mutate::SourceFile;
use sneakpath_mutate::dialect::{
    Dialect, Edit, Feature, Library, Outline, Sort, Spelling, Type, Variable,
};
use sneakpath_mutate::syntax::{Grammar, Mark, Node, Role, SyntaxError};

use super::{html, library};

/// What the grammars of JavaScript and TypeScript refuse, either or both.
const GAPS: &[(&str, &str)] = &[
    (r#"\bfrom\s*['"][^'"\n]*['"]\s*((?:with|assert)\s*\{[^{}]*\})"#, " "),
    (r"\bimport\s+(defer|source)\s+[*\w]", " "),
    (r"\bimport(\.defer|\.source)\(", " "),
    (r"\b(accessor)[ \t]+[#\w]", " "),
    (r"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b", " "),
    // In the text or an attribute of JSX.
    (r"(&)", "_"),
    (r"\bexport +(type) +\*", " "),
    // The variance of a type's parameter.
    (r"[<,]\s*(in +out|in|out) +[A-Z]", " "),
    // A type of another module.
    (r"\b(import\([^()]*\))\s*[.>]", "_"),
];

pub(super) static JAVASCRIPT_GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    gaps: GAPS,
    regroup: Some(end_before_comments),
    ..Grammar::bare("JavaScript", || tree_sitter_javascript::LANGUAGE.into())
};

pub(super) static TYPESCRIPT_GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    gaps: GAPS,
    regroup: Some(|node, text| {
        tighten(node, text);
        declare(node, text);
        end_before_comments(node, text);
    }),
    ..Grammar::bare("TypeScript", || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into())
};

/// It has JSX, and so no casts of the form `<T>x`.
static TSX_GRAMMAR: Grammar =
    Grammar { tables: || tree_sitter_typescript::LANGUAGE_TSX.into(), ..TYPESCRIPT_GRAMMAR };

fn roles(role: Role) -> &'static str {
    match role {
        Role::Class => {
            "class class_declaration abstract_class_declaration interface_declaration \
             enum_declaration"
        }
        Role::Function => "function_declaration method_definition generator_function_declaration",
        Role::Lambda => "arrow_function function_expression generator_function",
        Role::Block => "statement_block",
        Role::If => "if_statement",
        Role::Loop => "while_statement do_statement for_statement for_in_statement",
        Role::Switch => "switch_statement",
        Role::Case => "switch_case switch_default",
        Role::Try => "try_statement",
        Role::Handler => "catch_clause",
        Role::Return => "return_statement",
        Role::Throw => "throw_statement",
        Role::Break => "break_statement",
        Role::Continue => "continue_statement",
        Role::Effect => "expression_statement",
        Role::Assignment => "assignment_expression augmented_assignment_expression",
        Role::Update => "update_expression",
        Role::Call => "call_expression",
        Role::Impure => "new_expression await_expression yield_expression",
        Role::Arguments => "arguments",
        Role::Binary => "binary_expression",
        Role::Unary => "unary_expression",
        Role::Choice => "ternary_expression",
        Role::Cast => "as_expression",
        Role::Brackets => "parenthesized_expression",
        Role::Index => "subscript_expression",
        Role::Member => "member_expression",
        Role::Name => "identifier",
        Role::Number => "number",
        Role::Truth => "true false",
        Role::Text => "string template_string",
        Role::Other => "",
    }
}

fn marks(mark: Mark) -> &'static str {
    match mark {
        Mark::Inert => {
            "import_statement decorator type_annotation type_arguments type_parameters \
             type_alias_declaration ambient_declaration enum_assignment interface_declaration"
        }
        Mark::Statement => "with_statement",
        Mark::Invocation => "new_expression",
        Mark::Pattern => "regex",
        Mark::Decorator => "decorator",
        Mark::Await => "await_expression",
        Mark::NoCondition => "empty_statement",
        Mark::ReadsAll => "jsx_expression",
        Mark::ReadsValue => "pair",
        Mark::NoDefault => "undefined",
        Mark::Shorthand => "shorthand_property_identifier",
        Mark::Declarator => "variable_declarator",
        Mark::Scope => "class_body",
        Mark::Heritage => "class_heritage",
        Mark::Field => "field_definition public_field_definition",
        _ => "",
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum ScriptDialect {
    JavaScript,
    TypeScript,
    Tsx,
}

/// Whether a file is TypeScript.
pub(super) fn is_typed(file: &SourceFile) -> bool {
    !std::ptr::eq(file.dialect.grammar(), &JAVASCRIPT_GRAMMAR)
}

impl Dialect for ScriptDialect {
    fn grammar(&self) -> &'static Grammar {
        match self {
            Self::JavaScript => &JAVASCRIPT_GRAMMAR,
            Self::TypeScript => &TYPESCRIPT_GRAMMAR,
            Self::Tsx => &TSX_GRAMMAR,
        }
    }

    fn spelling(&self) -> &'static Spelling {
        &Spelling { equality: ["===", "!=="], untyped: &["any", "unknown"], ..Spelling::USUAL }
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn features(&self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::JavaScript => {
                &[DynamicTypes, CoercesToNumber, NamedLambdas, OptionalSemicolons, AnyValueFits]
            }
            _ => &[DynamicTypes, CoercesToNumber, NamedLambdas, OptionalSemicolons],
        }
    }

    fn is_inert(&self, parent: Node<'_>, field: &str, node: Node<'_>) -> bool {
        let is_fixed = match (parent.kind(), field) {
            (_, "source" | "pattern" | "property") | ("string", _) => true,
            ("pair", "key") | ("switch_case", "value") => true,
            ("as_expression" | "satisfies_expression", _) => {
                node.range().start > parent.range().start
            }
            _ => false,
        };
        let is_scaffolding = match node.role() {
            Role::If => node.field_text("condition").contains("require.main =="),
            Role::Call => matches!(node.field_text("function"), "require" | "import"),
            _ => false,
        };
        is_fixed || is_scaffolding
    }

    fn is_dull<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> bool {
        library::is_dull(outline, node)
    }

    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
        let parent = outline.parent(node)?;
        match node.kind() {
            "variable_declarator" => Some(Variable {
                is_final: parent.has_modifier("const"),
                ..Variable::at(outline, node)
            }),
            "field_definition" | "public_field_definition" => Some(Variable {
                name: node.field("property").or(node.field("name"))?.text(),
                is_member: true,
                is_final: node.has_modifier("readonly"),
                is_static: node.has_modifier("static"),
                ..Variable::at(outline, node)
            }),
            "required_parameter" => Variable::parameter(outline, node),
            "assignment_expression" => Variable::assigned(outline, node, |_| false),
            "identifier" if parent.kind() != "required_parameter" => {
                let bound = Variable::bound(outline, node)?;
                let value = parent.field("right").filter(|_| parent.kind() == "assignment_pattern");
                Some(Variable { is_final: parent.has_modifier("const"), value, ..bound })
            }
            _ => None,
        }
    }

    fn sort_of(&self, name: &str) -> Sort {
        let is_union = *self != Self::JavaScript && name.contains('|');
        match name {
            "number" => Sort::Real,
            _ if is_union => Sort::Unknown,
            _ => Sort::Other,
        }
    }

    fn default_of(&self, found: Type<'_>, _: bool) -> Option<String> {
        let text = match found.sort {
            Sort::Integer | Sort::Real => "0",
            Sort::Text => "\"\"",
            _ if *self == Self::JavaScript => "null",
            _ => return None,
        };
        Some(text.to_owned())
    }

    fn allows<'a>(&self, _: &Outline<'a>, edit: Edit<'a>) -> bool {
        match edit {
            Edit::DeleteStatement(node) => !node.text().starts_with("super("),
            Edit::ToggleStatic { .. } => *self == Self::JavaScript,
            _ => true,
        }
    }

    fn code_in(&self, path: &Path, text: &str) -> Result<String, SyntaxError> {
        if is_page(path) { html::scripts_alone(text.to_owned()) } else { Ok(text.to_owned()) }
    }

    fn type_of<'a>(&self, node: Node<'a>) -> Type<'a> {
        match node.kind() {
            "new_expression" => Type::named(self, node.field_text("constructor")),
            "array" | "object" | "jsx_element" | "jsx_self_closing_element" => Sort::Other.into(),
            _ => Type::default(),
        }
    }

    /// A `BigInt` mixes with no other number.
    fn type_of_suffix<'a>(&self, suffix: &'a str) -> Option<Type<'a>> {
        (suffix == "n").then(Type::default)
    }
}

/// A statement may take in the comments after it, which would then hide what is added at its end.
fn end_before_comments(node: Node<'_>, text: &mut String) {
    if !["_statement", "_declaration", "_block"].iter().any(|end| node.kind().ends_with(end)) {
        return;
    }
    let ends = node.last_child().into_iter().chain(node.tokens().pop()).map(|it| it.range().end);
    let rest = ends.max().unwrap_or(node.range().end)..node.range().end;
    if text[rest.clone()].trim_start().starts_with('/') {
        let blank = text[rest.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        text.replace_range(rest, &String::from_iter(blank));
    }
}

/// The grammar of TypeScript binds `!` and `<T>` last: `(a > b)!` for `a > b!`, and
/// `(await f)<T>(x)` for `await f<T>(x)`.
fn tighten(node: Node<'_>, text: &mut String) {
    let Some(operand) = node.children().first().copied().filter(|&it| is_loose(it)) else { return };
    if let ("call_expression", Some(types)) = (node.kind(), node.field("type_arguments")) {
        text.replace_range(types.range(), &" ".repeat(types.range().len()));
    } else if node.kind() == "non_null_expression" {
        // It becomes a part of the operand's last token, since it may end a statement.
        let (last, end) = (operand.range().end, node.range().end);
        match text[..last].chars().next_back() {
            Some(closer @ (')' | ']' | '"' | '\'' | '`')) => {
                text.replace_range(
                    last - 1..end,
                    &format!("{:gap$}{closer}", "", gap = end - last),
                );
            }
            _ => text.replace_range(last..end, &"_".repeat(end - last)),
        }
    }
}

/// The grammar of TypeScript takes `using a = b` for an assignment, which could be put in a block.
fn declare(node: Node<'_>, text: &mut String) {
    if node.kind() == "await_expression" && node.children().first().is_some_and(|&it| uses(it)) {
        text.replace_range(node.tokens()[0].range(), "     ");
    } else if uses(node) {
        text.replace_range(node.tokens()[0].range(), "const");
    }
}

fn uses(node: Node<'_>) -> bool {
    node.kind() == "assignment_expression" && node.operator() == "using"
}

fn is_loose(operand: Node<'_>) -> bool {
    matches!(
        operand.kind(),
        "arrow_function"
            | "assignment_expression"
            | "augmented_assignment_expression"
            | "await_expression"
            | "binary_expression"
            | "ternary_expression"
            | "unary_expression"
            | "update_expression"
            | "yield_expression"
    )
}
