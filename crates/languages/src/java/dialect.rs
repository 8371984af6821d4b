//! What the operators know of Java.

use sneakpath_mutate::dialect::{
    Dialect, Edit, Feature, Library, Outline, Sort, Spelling, Type, Variable, is_listed,
};
use sneakpath_mutate::syntax::{Grammar, Mark, Node, Role};

use super::library;

static GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    gaps: &[
        // The record pattern `Shape.Circle(var r)`.
        (r"\b((?:\w+\.)+[A-Z]\w*)(?:<[^()]*>)?\(", "_"),
        // The later patterns of `case Dot _, Line _`.
        (r"\bcase\s[^;:]*?[_)]\s*(,\s*[\w.]+[^;:]*?[_)])\s*(?:->|:|when\b)", " "),
        (r"(?:\bcase|[(,])\s*(final)\s+\w", " "),
        (r"\bimport\s+(module)\s+\w", " "),
        (r"(@[\w.]+)\s*\.\.\.", " "),
    ],
    stand_ins: &["x", "x x"],
    ..Grammar::bare("Java", || tree_sitter_java::LANGUAGE.into())
};

fn roles(role: Role) -> &'static str {
    match role {
        Role::Class => {
            "class_declaration interface_declaration enum_declaration record_declaration"
        }
        Role::Function => {
            "method_declaration constructor_declaration compact_constructor_declaration"
        }
        Role::Lambda => "lambda_expression",
        Role::Block => "block constructor_body",
        Role::If => "if_statement",
        Role::Loop => "while_statement do_statement for_statement enhanced_for_statement",
        Role::Switch => "switch_expression",
        Role::Case => "switch_block_statement_group switch_rule",
        Role::Try => "try_statement try_with_resources_statement",
        Role::Handler => "catch_clause",
        Role::Return => "return_statement",
        Role::Throw => "throw_statement",
        Role::Break => "break_statement",
        Role::Continue => "continue_statement",
        Role::Effect => "expression_statement",
        Role::Assignment => "assignment_expression",
        Role::Update => "update_expression",
        Role::Call => "method_invocation",
        Role::Impure => "object_creation_expression",
        Role::Arguments => "argument_list",
        Role::Binary => "binary_expression",
        Role::Unary => "unary_expression",
        Role::Choice => "ternary_expression",
        Role::Cast => "cast_expression",
        Role::Brackets => "parenthesized_expression",
        Role::Index => "array_access",
        Role::Member => "field_access",
        Role::Name => "identifier",
        Role::Number => {
            "binary_integer_literal decimal_floating_point_literal decimal_integer_literal \
             hex_floating_point_literal hex_integer_literal octal_integer_literal"
        }
        Role::Truth => "true false",
        Role::Text => "string_literal",
        Role::Other => "",
    }
}

fn marks(mark: Mark) -> &'static str {
    match mark {
        Mark::Inert => {
            "import_declaration package_declaration module_declaration annotation \
             marker_annotation annotation_type_declaration type_arguments type_parameters \
             switch_label"
        }
        Mark::Assertion => "assert_statement",
        Mark::Invocation => "object_creation_expression",
        Mark::Decorator => "annotation marker_annotation",
        Mark::NeedsBlock => "switch_rule",
        Mark::Loose => "instanceof_expression",
        Mark::ReadsAll => "dimensions_expr",
        Mark::NoDefault => "array_initializer",
        Mark::Declarator => "variable_declarator",
        Mark::Scope => "class_body",
        Mark::Modifiers => "modifiers",
        Mark::Heritage => "superclass",
        Mark::Field => "field_declaration",
        Mark::Constructor => "constructor_declaration",
        Mark::ConstructorCall => "explicit_constructor_invocation",
        _ => "",
    }
}

#[derive(Debug)]
pub(super) struct JavaDialect;

impl Dialect for JavaDialect {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn spelling(&self) -> &'static Spelling {
        &Spelling {
            untyped: &["var"],
            narrow_types: &["byte", "short", "char"],
            inherited_methods: &["toString", "hashCode", "equals"],
            ..Spelling::USUAL
        }
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn features(&self) -> &'static [Feature] {
        &[
            Feature::BooleanConnectives,
            Feature::OctalAfterZero,
            Feature::ImplicitThis,
            Feature::Overloading,
            Feature::InitializerBlocks,
        ]
    }

    fn is_inert(&self, _: Node<'_>, field: &str, node: Node<'_>) -> bool {
        field == "pattern"
            || node.kind() == "field_declaration" && node.text().contains("serialVersionUID")
    }

    fn is_dull<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> bool {
        library::is_dull(outline, node)
    }

    /// PIT's, from whatever package.
    fn skipped_by<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Node<'a>> {
        let is_marker = node.is(Mark::Decorator)
            && matches!(annotation_name(node), "DoNotMutate" | "Generated" | "CoverageIgnore");
        outline.ancestors(node).nth(1).filter(|_| is_marker)
    }

    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
        let parent = outline.parent(node)?;
        let outer_type = || outline.type_named(parent.field_text("type"));
        let mut variable = match node.kind() {
            "variable_declarator" => {
                let is_constant = parent.kind() == "constant_declaration";
                let is_member = is_constant || parent.kind() == "field_declaration";
                let is_final = is_constant || parent.has_modifier("final");
                Variable {
                    declared: outer_type(),
                    is_member,
                    is_final,
                    is_static: is_constant || parent.has_modifier("static"),
                    is_blank: node.field("value").is_none() && (is_final || !is_member),
                    ..Variable::at(outline, node)
                }
            }
            "formal_parameter" => {
                let is_member = outline.parent(parent)?.kind() == "record_declaration";
                let is_final = is_member || node.has_modifier("final");
                Variable { is_member, is_final, ..Variable::at(outline, node) }
            }
            "identifier" if parent.kind() == "enhanced_for_statement" => Variable {
                declared: outer_type(),
                is_final: parent.has_modifier("final"),
                ..Variable::bound(outline, node)?
            },
            "identifier" => Variable::bound(outline, node)?,
            _ => return None,
        };
        if node.field("dimensions").is_some() {
            variable.declared = Sort::Other.into();
        }
        Some(variable)
    }

    fn sort_of(&self, name: &str) -> Sort {
        match name {
            "byte" | "short" | "char" | "int" | "long" => Sort::Integer,
            // A box computes as its content does, but takes no other kind of number.
            "Integer" | "Long" | "Double" | "Float" | "Boolean" => Sort::Unknown,
            _ => Sort::Other,
        }
    }

    fn default_of(&self, found: Type<'_>, is_declared: bool) -> Option<String> {
        is_declared.then(|| if found.is_number() { "0" } else { "null" }.to_owned())
    }

    fn allows<'a>(&self, outline: &Outline<'a>, edit: Edit<'a>) -> bool {
        match edit {
            Edit::DeleteStatement(node) => {
                !is_needed(outline, node) && !outline.assigns_blank(node)
            }
            Edit::SwapJump(node) => !ends_endless_loop(outline, node, node),
            // A constant condition makes a loop, or what follows it, unreachable.
            Edit::FixTruth(node) => outline.user_of(node).is_none_or(|it| it.role() != Role::Loop),
            // Two values of unknown types may well be strings.
            Edit::Arithmetic { old: "+", left, right, .. } => {
                [left, right].iter().any(|&it| outline.type_of(it).sort != Sort::Unknown)
            }
            Edit::Integer { old, new, expected, .. } => match expected.name {
                "byte" => i8::try_from(new).is_ok(),
                "short" => i16::try_from(new).is_ok(),
                "char" => u16::try_from(new).is_ok(),
                _ if old.suffix.is_empty() => i32::try_from(new).is_ok(),
                _ => i64::try_from(new).is_ok(),
            },
            // With one argument it is a matcher's, which is no string.
            Edit::DropCall(node) if node.field_text("name") == "replaceAll" => {
                node.field("arguments").is_some_and(|it| it.children().len() == 2)
            }
            Edit::Undecorate(node) => is_listed(annotation_name(node), library::GUARDS),
            // What a lambda or an inner class uses must be effectively final.
            Edit::Step(variable) => !variable.is_captured,
            Edit::ToggleStatic { field, declaration } if field.is_static => {
                let class = outline.class_of(declaration);
                !field.has_static_use && class.is_none_or(|it| it.kind() != "record_declaration")
            }
            Edit::ToggleStatic { field, declaration } => {
                !field.is_blank && !needs_instance(outline, declaration)
            }
            _ => true,
        }
    }

    fn binds_name(&self, part: Node<'_>) -> bool {
        part.kind() == "instanceof_expression"
            && part.field("name").or(part.field("pattern")).is_some()
    }

    fn lacks_instance(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "static_initializer" | "explicit_constructor_invocation" | "enum_constant" => true,
            "method_declaration" | "field_declaration" => node.has_modifier("static"),
            _ => false,
        }
    }

    fn type_of<'a>(&self, node: Node<'a>) -> Type<'a> {
        match node.kind() {
            "instanceof_expression" => Sort::Boolean.into(),
            "character_literal" => Type::named(self, "char"),
            "object_creation_expression" => Type::named(self, node.field_text("type")),
            "null_literal" => Sort::Other.into(),
            _ => Type::default(),
        }
    }

    fn type_of_suffix<'a>(&self, suffix: &'a str) -> Option<Type<'a>> {
        matches!(suffix, "l" | "L").then(|| Type::named(self, "long"))
    }

    fn why_value_is_implied(&self, field: Variable<'_>) -> Option<&'static str> {
        let value = field.value?.text();
        let is_default = match field.declared.sort {
            Sort::Integer | Sort::Real => matches!(value, "0" | "0L" | "0.0" | "0f" | "0.0f"),
            Sort::Boolean => value == "false",
            _ => value == "null",
        };
        is_default.then_some("the initial value is Java's default")
    }
}

/// Without its package.
fn annotation_name(annotation: Node<'_>) -> &str {
    annotation.field_text("name").rsplit('.').next().unwrap_or_default()
}

/// Whether a condition declares a variable, which the code after it needs.
pub(super) fn binds_names(condition: Node<'_>) -> bool {
    condition.descendants().any(|part| JavaDialect.binds_name(part))
}

/// Whether the compiler's checks of the flow would fail without a statement.
fn is_needed<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let Some(parent) = outline.parent(node) else { return true };
    let is_last = || parent.last_child() == Some(node);
    let is_value = parent.role() == Role::Case
        && outline
            .ancestors(node)
            .find(|it| it.role() == Role::Switch)
            .is_some_and(|it| !outline.is_statement_place(it))
        && is_last();
    // A checked exception may only be caught where something throws it.
    let is_only_thrower = outline.field_of(parent) == "body"
        && outline.parent(parent).is_some_and(|outer| {
            outer.role() == Role::Try && outer.child("catch_clause").is_some()
        })
        && is_last()
        && parent.children().len() == 1;
    let guards_names = outline.surroundings(node).take(2).chain([node]).any(|outer| {
        outer.field("condition").is_some_and(binds_names)
            && node
                .descendants()
                .any(|it| matches!(it.role(), Role::Return | Role::Throw | Role::Continue))
    });
    is_value
        || is_only_thrower
        || guards_names
        || outline.gives_result(node)
        || node.descendants().any(|inner| ends_endless_loop(outline, inner, node))
}

/// Whether `jump` breaks out of a `while (true)` around `part`.
fn ends_endless_loop(outline: &Outline<'_>, jump: Node<'_>, part: Node<'_>) -> bool {
    let is_endless = |target: Node<'_>| match target.field("condition") {
        Some(condition) => condition.unbracketed().text() == "true",
        None => target.kind() == "for_statement",
    };
    jump.role() == Role::Break
        && outline
            .surroundings(jump)
            .find(|outer| matches!(outer.role(), Role::Loop | Role::Switch))
            .is_some_and(|it| is_endless(it) && it.range().start < part.range().start)
}

/// Whether a field's type or initial value could not be static.
fn needs_instance<'a>(outline: &Outline<'a>, declaration: Node<'a>) -> bool {
    let generics = outline.class_of(declaration).and_then(|class| class.field("type_parameters"));
    declaration.descendants().any(|inner| match inner.kind() {
        "this" => true,
        "method_invocation" => inner.field("object").is_none(),
        "type_identifier" => {
            generics.is_some_and(|all| all.descendants().any(|it| it.text() == inner.text()))
        }
        _ => !outline.is_inert(inner) && outline.variable(inner).is_some_and(|it| !it.is_static),
    })
}
