//! What the operators know of Go.

mod connectives;
mod constants;
mod library;
mod termination;
mod types;
mod uses;
mod variables;

use sneakpath_mutate::dialect::{
    Dialect, Edit, Feature, Library, Outline, Sort, Spelling, Type, Variable,
};
use sneakpath_mutate::syntax::{Grammar, Mark, Node, Role};

use self::termination::Fate;

pub(super) static GRAMMAR: Grammar = Grammar {
    roles,
    marks,
    // Since Go 1.26 `new` takes a value too, and the grammar wants a type there.
    gaps: &[(r"\bne(w)\(", "_")],
    ..Grammar::bare("Go", || tree_sitter_go::LANGUAGE.into())
};

fn roles(role: Role) -> &'static str {
    match role {
        Role::Function => "function_declaration method_declaration",
        Role::Lambda => "func_literal",
        Role::Block => "block statement_list",
        Role::If => "if_statement",
        Role::Loop => "for_statement",
        Role::Switch => "expression_switch_statement type_switch_statement select_statement",
        Role::Case => "expression_case type_case communication_case default_case",
        Role::Return => "return_statement",
        Role::Break => "break_statement",
        Role::Continue => "continue_statement",
        Role::Effect => "expression_statement",
        Role::Assignment => "assignment_statement",
        Role::Update => "inc_statement dec_statement",
        Role::Call => "call_expression",
        Role::Arguments => "argument_list",
        Role::Binary => "binary_expression",
        Role::Unary => "unary_expression",
        Role::Brackets => "parenthesized_expression",
        Role::Index => "index_expression slice_expression",
        Role::Member => "selector_expression",
        Role::Name => "identifier label_name",
        Role::Number => "int_literal float_literal",
        Role::Truth => "true false",
        Role::Text => "interpreted_string_literal raw_string_literal",
        _ => "",
    }
}

fn marks(mark: Mark) -> &'static str {
    match mark {
        Mark::Inert => {
            "package_clause import_declaration type_declaration type_arguments type_parameter_list \
             parameter_list array_type struct_type label_name"
        }
        Mark::Statement => {
            "assignment_statement inc_statement dec_statement send_statement go_statement \
             defer_statement goto_statement fallthrough_statement"
        }
        // The condition of a plain `for` is in no field.
        Mark::Filter => "for_statement",
        Mark::NoCondition => "block for_clause range_clause",
        Mark::ReadsAll => "expression_list literal_element",
        Mark::ReadsValue => "send_statement",
        Mark::NoDefault => "expression_list",
        Mark::Definition => "short_var_declaration var_spec const_spec",
        Mark::Scope => "expression_switch_statement type_switch_statement",
        Mark::Struct => "type_spec",
        _ => "",
    }
}

#[derive(Debug)]
pub(super) struct GoDialect;

impl Dialect for GoDialect {
    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn spelling(&self) -> &'static Spelling {
        &Spelling { null: "nil", complement: "^", empty_statement: "{}", ..Spelling::USUAL }
    }

    fn library(&self) -> &'static Library {
        &library::LIBRARY
    }

    fn features(&self) -> &'static [Feature] {
        &[Feature::BooleanConnectives, Feature::OctalAfterZero, Feature::ComparisonsRankAlike]
    }

    fn is_inert(&self, parent: Node<'_>, field: &str, node: Node<'_>) -> bool {
        match field {
            "result" | "alias" | "field" => true,
            "left" => !matches!(parent.role(), Role::Binary | Role::Assignment),
            // It may be the name of a field.
            "key" => matches!(node.children()[..], [only] if only.role() == Role::Name),
            _ => false,
        }
    }

    fn is_dull<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> bool {
        library::is_dull(outline, node)
    }

    fn variable<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Variable<'a>> {
        variables::declared_by(outline, node)
    }

    fn sort_of(&self, name: &str) -> Sort {
        types::sort_of(name)
    }

    fn default_of(&self, found: Type<'_>, is_declared: bool) -> Option<String> {
        // With no declaration, the value has to keep the type.
        Some(match (found.sort, found.name) {
            (Sort::Integer | Sort::Real, _) if is_declared => "0".to_owned(),
            (Sort::Text, name) if is_declared || matches!(name, "" | "string") => "\"\"".to_owned(),
            (Sort::Other, _) if is_declared => "nil".to_owned(),
            (Sort::Integer, "int") => "0".to_owned(),
            (Sort::Real, "float64") => "0.0".to_owned(),
            (Sort::Integer | Sort::Real, name) if !name.is_empty() => format!("{name}(0)"),
            _ => return None,
        })
    }

    fn allows<'a>(&self, outline: &Outline<'a>, edit: Edit<'a>) -> bool {
        match edit {
            Edit::DeleteStatement(node) => {
                let holder = outline.parent(node).map_or("", Node::kind);
                let is_jumped_in = matches!(node.role(), Role::Loop | Role::Switch);
                (holder == "statement_list" || holder == "labeled_statement" && !is_jumped_in)
                    && termination::holds(outline, node, Fate::Deleted)
            }
            Edit::SwapJump(node) => {
                node.role() == Role::Break || termination::holds(outline, node, Fate::Breaks)
            }
            Edit::Arithmetic { old, new, left, right } => {
                [left, right].iter().all(|&it| types::has_operator(outline, it, old, new))
                    && !(matches!(new, "/" | "%") && constants::is_zero(outline, right))
            }
            Edit::Integer { literal, new, .. } => constants::fits(outline, literal, new),
            Edit::Step(_) | Edit::ToggleStatic { .. } => false,
            _ => true,
        }
    }

    fn takes<'a>(&self, outline: &Outline<'a>, node: Node<'a>, replacement: &str) -> bool {
        // `a<-b` would send on a channel.
        let joins_arrow = replacement.starts_with('-')
            && outline.parent(node).is_some_and(|outer| {
                outer.text()[..node.range().start - outer.range().start].ends_with('<')
            });
        !joins_arrow
            && !uses::is_assigned(outline, node)
            && constants::takes(outline, node, replacement)
            && connectives::stay_sensible(outline, node, replacement)
            && uses::all_remain(outline, node, replacement)
    }

    fn infer<'a>(&self, outline: &Outline<'a>, node: Node<'a>) -> Option<Type<'a>> {
        types::of(outline, node)
    }

    fn destination_in_list<'a>(&self, outline: &Outline<'a>, value: Node<'a>) -> Option<Type<'a>> {
        types::destination_of(outline, value)
    }

    fn receiver_of<'a>(&self, function: Node<'a>) -> Option<&'a str> {
        let receiver = *function.field("receiver")?.children().first()?;
        Some(types::base_of(receiver.field_text("type")))
    }
}

/// The whole file that a node is in.
fn file_of<'a>(outline: &Outline<'a>, node: Node<'a>) -> Node<'a> {
    outline.ancestors(node).last().unwrap_or(node)
}
