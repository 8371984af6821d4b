//! What the operators know of Python.

use sneakpath_mutate::dialect::{
    Dialect, Edit, Feature, Library, Outline, Sort, Spelling, Type, Variable,
};
use sneakpath_mutate::syntax::{Grammar, Mark, Node, Role};

use super::library;

static GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    gaps: &[
        // A fill in a format, as in `f"{title:=^10}"`.
        (r":(=)[<>^]", "*"),
        // The default of a type's parameter.
        (r"\b(?:def|class|type)\s+\w+\s*\[[^=]*(=)", ","),
    ],
    regroup: Some(unalias),
    ..Grammar::bare("Python", || tree_sitter_python::LANGUAGE.into())
};

fn roles(role: Role) -> &'static str {
    match role {
        Role::Class => "class_definition",
        Role::Function => "function_definition",
        Role::Lambda => "lambda",
        Role::Block => "block",
        Role::If => "if_statement elif_clause",
        Role::Loop => "while_statement for_statement",
        Role::Switch => "match_statement",
        Role::Case => "case_clause",
        Role::Try => "try_statement",
        Role::Handler => "except_clause",
        Role::Return => "return_statement",
        Role::Throw => "raise_statement",
        Role::Break => "break_statement",
        Role::Continue => "continue_statement",
        Role::Effect => "expression_statement",
        Role::Assignment => "assignment augmented_assignment",
        Role::Call => "call",
        Role::Impure => "await yield named_expression",
        Role::Arguments => "argument_list",
        Role::Binary => "binary_operator boolean_operator comparison_operator",
        Role::Unary => "unary_operator not_operator",
        Role::Choice => "conditional_expression",
        Role::Brackets => "parenthesized_expression",
        Role::Index => "subscript",
        Role::Member => "attribute",
        Role::Name => "identifier",
        Role::Number => "integer float",
        Role::Truth => "true false",
        Role::Text => "string concatenated_string",
        Role::Update | Role::Cast | Role::Other => "",
    }
}

fn marks(mark: Mark) -> &'static str {
    match mark {
        Mark::Inert => {
            "import_statement import_from_statement future_import_statement decorator type \
             type_alias_statement case_pattern"
        }
        Mark::Statement => "delete_statement with_statement",
        Mark::Assertion => "assert_statement",
        Mark::Decorator => "decorator",
        Mark::Clause => "elif_clause",
        Mark::Comparison => "comparison_operator",
        Mark::Await => "await",
        Mark::Loose => "not_operator",
        Mark::Filter => "if_clause",
        Mark::ReadsAll => "slice",
        Mark::ReadsValue => "keyword_argument pair",
        Mark::Heritage => "argument_list",
        Mark::Decorated => "decorated_definition",
        _ => "",
    }
}

#[derive(Debug)]
pub(super) struct PythonDialect;

impl Dialect for PythonDialect {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn spelling(&self) -> &'static Spelling {
        &Spelling {
            truths: ["False", "True"],
            null: "None",
            untyped: &["Any", "any"],
            not: "not ",
            arithmetic: &["+", "-", "*", "/", "//", "%"],
            empty_statement: "pass",
            empty_member: "pass",
            constructor: Some("__init__"),
            inherited_methods: &["__eq__", "__str__", "__repr__", "__hash__"],
            ..Spelling::USUAL
        }
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn features(&self) -> &'static [Feature] {
        &[
            Feature::DynamicTypes,
            Feature::AnyValueFits,
            Feature::DecoratorsAreValues,
            Feature::DivisionChangesType,
            Feature::FunctionScope,
            Feature::AssignmentIsStatement,
            Feature::ConditionInMiddle,
            Feature::ComparisonsRankAlike,
        ]
    }

    fn is_inert(&self, parent: Node<'_>, field: &str, node: Node<'_>) -> bool {
        let is_scaffolding = match node.kind() {
            "if_statement" => {
                let test = node.field_text("condition");
                let is_main = test.contains("__name__") && test.contains("__main__");
                is_main || test.ends_with("TYPE_CHECKING")
            }
            "assignment" => node.field_text("left").ends_with("__"),
            "expression_statement" => {
                matches!(node.children()[..], [only] if only.kind() == "ellipsis")
            }
            _ => false,
        };
        is_scaffolding || parent.role() == Role::Text || (parent.kind(), field) == ("pair", "key")
    }

    fn is_dull<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> bool {
        library::is_dull(outline, node)
    }

    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
        match node.kind() {
            "default_parameter" | "typed_default_parameter" | "typed_parameter" => {
                Variable::parameter(outline, node)
            }
            "assignment" => Variable::assigned(outline, node, |name| {
                !outline.owner_of(node).is_some_and(|function| is_outer_name(function, name))
            }),
            "identifier" => Variable::bound(outline, node),
            _ => None,
        }
    }

    fn sort_of(&self, name: &str) -> Sort {
        match name {
            "int" => Sort::Integer,
            "None" => Sort::Nothing,
            _ if name.contains('|') => Sort::Unknown,
            _ => Sort::Other,
        }
    }

    fn default_of(&self, found: Type<'_>, _: bool) -> Option<String> {
        let text = match found.sort {
            Sort::Integer | Sort::Real => "0",
            Sort::Text => "\"\"",
            _ => "None",
        };
        Some(text.to_owned())
    }

    fn allows<'a>(&self, outline: &Outline<'a>, edit: Edit<'a>) -> bool {
        let Edit::DeleteStatement(node) = edit else { return true };
        // A local's first assignment is its declaration.
        let declared = node.children().first().and_then(|&it| outline.declared_at(it));
        declared.is_none_or(|variable| variable.is_member)
    }

    fn type_of<'a>(&self, node: Node<'a>) -> Type<'a> {
        match node.kind() {
            "list" | "tuple" | "dictionary" | "set" | "list_comprehension" => Sort::Other.into(),
            _ => Type::default(),
        }
    }

    fn element_of<'a>(&self, collection: Type<'a>) -> Option<&'a str> {
        collection.argument_after("list[")
    }
}

/// The grammar takes `type(a).b = c` for an alias.
fn unalias(node: Node<'_>, text: &mut String) {
    let rest = node.text().strip_prefix("type").filter(|_| node.kind() == "type_alias_statement");
    if rest.is_some_and(|rest| rest.trim_start().starts_with(['(', '['])) {
        text.replace_range(node.range().start..=node.range().start, "_");
    }
}

/// Whether a function says that the name is an outer one.
fn is_outer_name(function: Node<'_>, name: &str) -> bool {
    let statements = function.field("body").map(Node::children).unwrap_or_default().into_iter();
    let said =
        statements.filter(|it| matches!(it.kind(), "global_statement" | "nonlocal_statement"));
    said.flat_map(Node::children).any(|each| each.text() == name)
}
