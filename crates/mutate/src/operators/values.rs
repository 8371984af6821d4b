//! Changes to literals, to the variables that are read, and to whole values.

use super::draft::Drafts;
use super::outline::Outline;
use super::table::{self, Role, is_number, operator, role};
use super::types::{Numeral, Sort, Type, Value};
use super::variables::Variable;
use crate::change::{CodeOperator, Level};
use crate::syntax::{Grammar, Node};

/// How many other variables, or other constants, are tried in one place.
const MAX_STAND_INS: usize = 3;

/// How many literals on each side are looked at for them.
const MAX_NEIGHBOURS: usize = 16;

/// The numeric literals of a file, each with where it starts.
pub(super) fn constants(outline: &Outline) -> Vec<(usize, Value)> {
    let literals = outline.nodes.iter().filter(|&&node| is_whole_number(outline, node));
    let read = |node: &Node| {
        Some((node.range().start, Numeral::read(outline.grammar(), node.text())?.value))
    };
    literals.filter_map(read).collect()
}

fn is_whole_number(outline: &Outline, node: Node) -> bool {
    is_number(node) && !outline.is_inert(node) && !outline.parent(node).is_some_and(is_number)
}

impl<'a> Drafts<'a> {
    pub fn change_value(&mut self, node: Node<'a>, constants: &[(usize, Value)]) {
        match role(node) {
            _ if is_whole_number(self.outline, node) => return self.change_number(node, constants),
            Role::Truth => return self.change_truth(node),
            Role::Text if !node.text().contains("${") => return self.change_text(node),
            Role::Name | Role::Member if self.outline.is_read(node) => self.change_variable(node),
            _ if node.kind() == "preproc_arg" => return self.change_define(node, constants),
            _ => {}
        }
        if let Some(text) =
            self.outline.destination_of(node).and_then(|it| self.default_for(node, it))
        {
            self.replace(CodeOperator::Evr, node, text);
        }
    }

    fn change_truth(&mut self, node: Node<'a>) {
        let holder = self.outline.ancestors(node).find(|&outer| role(outer) != Role::Brackets);
        if self.grammar == Grammar::Java && holder.is_some_and(|it| role(it) == Role::Loop) {
            return;
        }
        let other = match node.text() {
            "true" => "false",
            "false" => "true",
            text => self.outline.table.truth(!text.eq_ignore_ascii_case("true")),
        };
        self.replace(CodeOperator::Lvr, node, other.to_owned());
    }

    fn change_text(&mut self, node: Node<'a>) {
        let Some(quote) = node.text().find(['"', '\'', '`']) else { return };
        let (prefix, quoted) = node.text().split_at(quote);
        let is_empty = matches!(quoted, "\"\"" | "''" | "``" | "\"\"\"\"\"\"" | "''''''");
        // The length of Rust's byte string is part of its type, and a tag needs its template.
        let is_fixed = self.grammar == Grammar::Rust && prefix.starts_with('b')
            || self.outline.field_of(node) == "arguments";
        if !is_empty && !is_fixed {
            let prefix = prefix.replace(['r', 'R', 'f', 'F', '#'], "");
            let prefix = if prefix.len() > 2 { "" } else { &prefix };
            self.replace(CodeOperator::Lvr, node, format!("{prefix}\"\""));
        }
    }

    fn change_number(&mut self, node: Node<'a>, constants: &[(usize, Value)]) {
        let Some(numeral) = Numeral::read(self.grammar, node.text()) else { return };
        for (name, value) in other_numbers(numeral.value, node.range().start, constants) {
            if self.takes(node, numeral, value) {
                let text = numeral.spell(value);
                let text = if value.is_negative() { self.signed(node, text) } else { text };
                self.replace(name, node, text);
            }
        }
    }

    fn change_define(&mut self, node: Node<'a>, constants: &[(usize, Value)]) {
        let body = node.text().split("//").next().unwrap_or_default().trim();
        let Some(numeral) = Numeral::read(self.grammar, body.trim_matches(['(', ')'])) else {
            return;
        };
        for (name, value) in other_numbers(numeral.value, node.range().start, constants) {
            let text = numeral.spell(value);
            let text = if value.is_negative() { format!("({text})") } else { text };
            if let Some(change) = self.add(name, node, Level::Class, text) {
                change.range.end =
                    change.range.start + node.text().find(body).unwrap_or(0) + body.len();
            }
        }
    }

    /// Whether the compiler would take `value` in the place of a literal.
    fn takes(&self, node: Node<'a>, numeral: Numeral<'a>, value: Value) -> bool {
        let Value::Whole(whole) = value else { return true };
        let own = numeral.type_in(self.grammar);
        let expected = if own.name.is_empty() { self.outline.expected_of(node) } else { own };
        let is_divisor = self.outline.field_of(node) == "right"
            && self.outline.parent(node).is_some_and(|it| operator(it).starts_with(['/', '%']));
        match (self.grammar, expected.name) {
            (Grammar::Rust, _) if whole == 0 => !is_divisor,
            (Grammar::Rust, _)
                if whole < 0
                    && !numeral.value.is_negative()
                    && !expected.is_signed(self.grammar) =>
            {
                false
            }
            (Grammar::Rust | Grammar::Java, "i8" | "byte") => i8::try_from(whole).is_ok(),
            (Grammar::Rust | Grammar::Java, "i16" | "short") => i16::try_from(whole).is_ok(),
            (Grammar::Rust | Grammar::Java, "u16" | "char") => u16::try_from(whole).is_ok(),
            (Grammar::Rust, "u8") => u8::try_from(whole).is_ok(),
            (Grammar::Rust, "u32") => u32::try_from(whole).is_ok(),
            (Grammar::Rust, "i32") => i32::try_from(whole).is_ok(),
            (Grammar::Java, _) if numeral.suffix.is_empty() => i32::try_from(whole).is_ok(),
            (Grammar::Java, _) => i64::try_from(whole).is_ok(),
            _ => true,
        }
    }

    fn change_variable(&mut self, node: Node<'a>) {
        let Some(variable) = self.outline.variable(node) else { return };
        let (found, text) = (self.outline.type_of(node), node.text());
        self.swap_variable(node, variable);
        if !found.is_number() {
            return;
        }
        let has_steps = !matches!(self.grammar, Grammar::Python | Grammar::Rust);
        let is_fixed = variable.is_final || self.grammar == Grammar::Java && variable.is_captured;
        if has_steps && !is_fixed {
            let is_dead = self.is_last_use(node, variable);
            for (before, after) in [("++", ""), ("--", ""), ("", "++"), ("", "--")] {
                let text = self.signed(node, format!("{before}{text}{after}"));
                if let Some(change) = self.replace(CodeOperator::Aois, node, text) {
                    change.is_pure = false;
                    change.equivalence = (is_dead && before.is_empty())
                        .then_some("the local variable is never read after it is stepped");
                }
            }
        }
        if found.is_narrow(self.grammar)
            && self.outline.parent(node).map(role) != Some(Role::Binary)
        {
            return;
        }
        let is_negated = self.outline.parent(node).is_some_and(|it| role(it) == Role::Unary);
        if found.is_signed(self.grammar) && !is_negated {
            let is_zero = variable.is_final
                && found.sort == Sort::Integer
                && !self.outline.table.is_dynamic()
                && role(node) == Role::Name
                && variable.value.is_some_and(|value| value.text() == "0")
                && !self.outline.is_conditional(variable.declaration);
            if let Some(change) =
                self.replace(CodeOperator::Aoiu, node, self.signed(node, format!("-{text}")))
            {
                change.equivalence = is_zero.then_some("the constant is 0, and so is its negative");
            }
        }
        if found.sort == Sort::Integer || self.outline.table.is_script() {
            let text = format!("{}{text}", self.outline.table.complement());
            self.replace(CodeOperator::Loi, node, self.signed(node, text));
        }
        let one =
            if found.sort == Sort::Real && self.grammar == Grammar::Rust { "1.0" } else { "1" };
        for sign in ["+", "-"] {
            self.replace(CodeOperator::Twd, node, self.loose(node, format!("{text} {sign} {one}")));
        }
    }

    /// Whether it is a local's only use in a `return`, after which nothing can see it.
    fn is_last_use(&self, node: Node<'a>, variable: Variable<'a>) -> bool {
        let around: Vec<_> = self.outline.surroundings(node).collect();
        let Some(&exit) = around.iter().find(|&&outer| role(outer) == Role::Return) else {
            return false;
        };
        // In C a pointer may be another name for it, and JavaScript's `++` converts.
        let is_exact = match self.grammar {
            Grammar::C => exit.descendants().skip(1).all(|inner| {
                matches!(
                    role(inner),
                    Role::Name | Role::Number | Role::Binary | Role::Unary | Role::Brackets
                )
            }),
            _ => variable.declared.is_number(),
        };
        is_exact
            && role(node) == Role::Name
            && variable.owner.is_some()
            && !variable.is_static
            && !variable.is_captured
            && around.iter().all(|&outer| !matches!(role(outer), Role::Try))
            && exit.descendants().filter(|inner| inner.text() == variable.name).count() == 1
    }

    fn swap_variable(&mut self, node: Node<'a>, old: Variable<'a>) {
        let outline = self.outline;
        let found = outline.type_of_variable(old);
        let is_plain = found.is_number() || found.sort == Sort::Boolean;
        let is_swappable = is_plain || self.grammar != Grammar::Rust && found.sort == Sort::Text;
        let Some((_, name)) = table::reference(node) else { return };
        if !self.wants(CodeOperator::Vvr) || !is_swappable {
            return;
        }
        let owner = outline.owner_of(node);
        let is_static = outline.is_static_context(node);
        let fits = |new: &Variable<'a>| {
            let other = outline.type_of_variable(*new);
            let is_alike = match outline.table.is_dynamic() {
                true => other.sort == found.sort || other.is_number() && found.is_number(),
                false => other == found,
            };
            let is_in_reach = match role(node) {
                Role::Member => new.is_static == old.is_static,
                _ if new.is_member => new.is_static || !is_static,
                _ => new.owner.is_none() || new.owner == owner,
            };
            // Outside a function the value may have to be constant.
            let is_ready = !new.is_blank && (owner.is_some() || new.is_final == old.is_final);
            new.name != old.name && is_alike && is_in_reach && is_ready
        };
        let others = outline.variables.around(outline, node).into_iter().filter(fits);
        for new in others.take(MAX_STAND_INS) {
            self.replace(CodeOperator::Vvr, node, self.spliced(node, name.range(), new.name));
        }
    }

    /// The default value of what is assigned or returned. Literals have their own operator.
    fn default_for(&self, node: Node<'a>, destination: Type<'a>) -> Option<String> {
        let is_special =
            matches!(node.kind(), "initializer_list" | "array_initializer" | "undefined")
                || matches!(role(node), Role::Lambda | Role::Class | Role::Assignment)
                || matches!(node.text(), "NULL" | "null" | "None");
        let found = destination.or(self.outline.type_of(node));
        let is_declared = destination.is_known();
        let text = match (self.grammar, found.sort) {
            _ if is_special => return None,
            (_, Sort::Nothing) => return None,
            (_, Sort::Boolean) => self.outline.table.truth(false),
            (Grammar::Rust, Sort::Integer) if !is_declared => {
                return Some(format!("0{}", found.name));
            }
            (Grammar::Rust, Sort::Real) if !is_declared => {
                return Some(format!("0.0{}", found.name));
            }
            (Grammar::Rust, Sort::Real) => "0.0",
            (Grammar::Java, _) if !is_declared => return None,
            (_, Sort::Integer | Sort::Real) => "0",
            (Grammar::Rust, _) => match found.name.split('<').next() {
                Some("&str" | "&'static str") => "\"\"",
                Some("String") => "String::new()",
                Some("Option") if is_declared => "None",
                Some("Vec") if is_declared => "Vec::new()",
                _ => return None,
            },
            (Grammar::C, _) if found == Sort::Other.into() => "0",
            (Grammar::C, _) => return None,
            (Grammar::Java, _) => "null",
            (_, Sort::Text) => "\"\"",
            (Grammar::Python, _) => "None",
            (Grammar::JavaScript, _) => "null",
            (Grammar::TypeScript, _) => return None,
        };
        Some(text.to_owned())
    }
}

fn other_numbers(
    old: Value,
    start: usize,
    constants: &[(usize, Value)],
) -> Vec<(CodeOperator, Value)> {
    let literal = if old.is(0) { [(0, 1), (0, -1)] } else { [(0, 0), (-1, 0)] };
    let literal = literal.map(|(factor, step)| (CodeOperator::Lvr, old.scaled(factor, step)));
    let twiddled = [1, -1].map(|step| (CodeOperator::Twd, old.scaled(1, step)));
    // By their order and not their distance, so that layout and comments do not matter.
    let (before, after) = constants.split_at(constants.partition_point(|&(at, _)| at < start));
    let nearest =
        (0..MAX_NEIGHBOURS).flat_map(|far| [before.iter().rev().nth(far), after.get(far)]);
    let mut others = Vec::new();
    for &(_, new) in nearest.flatten() {
        let is_alike = std::mem::discriminant(&new) == std::mem::discriminant(&old);
        if is_alike && new != old && !others.contains(&(CodeOperator::Ccr, new)) {
            others.push((CodeOperator::Ccr, new));
        }
    }
    others.truncate(MAX_STAND_INS);
    others.extend(literal.into_iter().chain(twiddled).filter(|&(_, new)| new != old));
    others
}
