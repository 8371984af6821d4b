//! What the operators know of C.

use sneakpath_mutate::dialect::{
    Dialect, Edit, Feature, Library, Numeral, Outline, Sort, Spelling, Type, Variable,
};
use sneakpath_mutate::syntax::{Grammar, Mark, Node, Role};

use super::library;

pub(super) static GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    // Macros can hide the syntax.
    tolerates_errors: true,
    gaps: &[
        // These become the names of types.
        (r"\b(auto)\s+\w+\s*=", "t"),
        (r"\b((?:_*typeof\w*|_BitInt|_Atomic)\s*\((?:[^()\n]|\([^()\n]*\))*\))\s*\**\s*\w", "t"),
        (r"\bva_arg\s*\([^,()]*,([^()\n]*)\)", "t"),
        (r"\b\d+([uU]?(?:wb|WB))\b", "u"),
    ],
    ..Grammar::bare("C", || tree_sitter_c::LANGUAGE.into())
};

fn roles(role: Role) -> &'static str {
    match role {
        Role::Function => "function_definition",
        Role::Block => "compound_statement",
        Role::If => "if_statement",
        Role::Loop => "while_statement do_statement for_statement",
        Role::Switch => "switch_statement",
        Role::Case => "case_statement",
        Role::Return => "return_statement",
        Role::Break => "break_statement",
        Role::Continue => "continue_statement",
        Role::Effect => "expression_statement",
        Role::Assignment => "assignment_expression",
        Role::Update => "update_expression",
        Role::Call => "call_expression",
        Role::Arguments => "argument_list",
        Role::Binary => "binary_expression",
        Role::Unary => "unary_expression",
        Role::Choice => "conditional_expression",
        Role::Cast => "cast_expression",
        Role::Brackets => "parenthesized_expression",
        Role::Index => "subscript_expression",
        Role::Member => "field_expression",
        Role::Name => "identifier",
        Role::Number => "number_literal",
        Role::Truth => "true false",
        Role::Text => "string_literal concatenated_string",
        Role::Class
        | Role::Lambda
        | Role::Try
        | Role::Handler
        | Role::Throw
        | Role::Impure
        | Role::Other => "",
    }
}

fn marks(mark: Mark) -> &'static str {
    match mark {
        Mark::Inert => {
            "attribute_specifier type_definition enum_specifier struct_specifier union_specifier \
             sizeof_expression preproc_include preproc_function_def preproc_call \
             subscript_designator gnu_asm_expression function_declarator"
        }
        Mark::Conditional => "preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else",
        Mark::MacroBody => "preproc_arg",
        Mark::NoDefault => "initializer_list",
        Mark::Declarator => "init_declarator",
        Mark::Definition => "preproc_def",
        Mark::Struct => "struct_specifier",
        Mark::Modifier => "type_qualifier storage_class_specifier",
        _ => "",
    }
}

#[derive(Debug)]
pub(super) struct CDialect;

impl Dialect for CDialect {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn spelling(&self) -> &'static Spelling {
        // `true` and `false` need a header.
        &Spelling { truths: ["0", "1"], null: "NULL", ..Spelling::USUAL }
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn features(&self) -> &'static [Feature] {
        &[Feature::ObjectArithmetic, Feature::Pointers, Feature::OctalAfterZero]
    }

    fn is_inert(&self, parent: Node<'_>, field: &str, node: Node<'_>) -> bool {
        match (parent.kind(), field) {
            ("array_declarator", "size") | ("field_expression", "field") => true,
            ("case_statement" | "linkage_specification", "value") => true,
            ("preproc_if" | "preproc_elif", "condition") | ("concatenated_string", _) => true,
            ("preproc_if", "") if parent.field_text("condition") == "0" => true,
            _ => {
                node.role() == Role::Call
                    && matches!(node.field_text("function"), "require" | "import")
            }
        }
    }

    fn is_dull<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> bool {
        library::is_dull(outline, node)
    }

    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
        let constant =
            |declared| Variable { declared, is_final: true, ..Variable::at(outline, node) };
        match node.kind() {
            "enumerator" => Some(constant(Sort::Integer.into())),
            "preproc_def" => {
                let numeral = Numeral::read(self, node.field_text("value").trim())?;
                Some(constant(numeral.type_in(self)))
            }
            _ if outline.field_of(node) == "declarator" => declared_by(outline, node),
            _ => None,
        }
    }

    fn sort_of(&self, name: &str) -> Sort {
        let bits = name.strip_prefix('u').unwrap_or(name).strip_prefix("int");
        let is_sized = matches!(
            bits.and_then(|bits| bits.strip_suffix("_t")),
            Some("8" | "16" | "32" | "64" | "128" | "size" | "ptr" | "max")
        );
        let is_integer = |word| {
            matches!(word, "unsigned" | "signed" | "long" | "short" | "int" | "char" | "size_t")
        };
        if is_sized || name.split_whitespace().all(is_integer) {
            Sort::Integer
        } else if name == "_Bool" {
            Sort::Boolean
        } else if name == "long double" {
            Sort::Real
        } else if name.ends_with('*') || name.starts_with("struct") {
            Sort::Other
        } else {
            // A header may define it as anything.
            Sort::Unknown
        }
    }

    fn default_of(&self, found: Type<'_>, _: bool) -> Option<String> {
        let is_pointer = found == Sort::Other.into();
        (found.is_number() || is_pointer).then(|| "0".to_owned())
    }

    fn allows<'a>(&self, outline: &Outline<'a>, edit: Edit<'a>) -> bool {
        match edit {
            Edit::DeleteStatement(node) => {
                !outline.gives_result(node)
                    && node.descendants().all(|it| it.kind() != "labeled_statement")
            }
            Edit::Arithmetic { new, left, right, .. } => {
                // A pointer takes only an offset, after it.
                let sorts = [left, right].map(|operand| outline.type_of(operand).sort);
                sorts[1] != Sort::Other && (new != "%" || !sorts.contains(&Sort::Real))
            }
            _ => true,
        }
    }

    fn type_of<'a>(&self, node: Node<'a>) -> Type<'a> {
        if node.kind() == "null" { Sort::Other.into() } else { Type::default() }
    }
}

/// The variable of one declarator, unless it is the parameter of a mere prototype.
fn declared_by<'a>(outline: &Outline<'a>, declarator: Node<'a>) -> Option<Variable<'a>> {
    let parent = outline.parent(declarator).filter(|it| it.kind().ends_with("declaration"))?;
    let plain = Variable::at(outline, declarator);
    let is_parameter = parent.kind() == "parameter_declaration";
    if is_parameter && plain.owner.is_none() {
        return None;
    }
    let bare = declarator.field("declarator").filter(|_| plain.value.is_some());
    let declared = match bare.unwrap_or(declarator).kind().ends_with("identifier") {
        true => outline.type_named(parent.field_text("type")),
        false => Sort::Other.into(),
    };
    Some(Variable {
        declared,
        is_member: parent.kind() == "field_declaration",
        is_final: parent.has_modifier("const"),
        is_static: parent.has_modifier("static") || parent.has_modifier("extern"),
        is_blank: plain.value.is_none() && plain.owner.is_some() && !is_parameter,
        ..plain
    })
}
