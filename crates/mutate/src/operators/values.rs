//! Changes to literals, to the variables that are read, and to whole values.

use super::draft::Drafts;
use crate::change::{CodeOperator, Level};
use crate::dialect::{Edit, Feature, Numeral, Outline, Sort, Type, Value, Variable};
use crate::syntax::{Mark, Node, Role};

/// How many other variables, or other constants, are tried in one place.
const MAX_STAND_INS: usize = 3;

/// How many literals on each side are looked at for them.
const MAX_NEIGHBOURS: usize = 16;

/// The numeric literals of a file, each with where it starts.
pub(super) fn constants(outline: &Outline) -> Vec<(usize, Value)> {
    let literals = outline.nodes.iter().filter(|&&node| is_whole_number(outline, node));
    let read = |node: &Node| {
        Some((node.range().start, Numeral::read(outline.dialect, node.text())?.value))
    };
    literals.filter_map(read).collect()
}

fn is_whole_number(outline: &Outline, node: Node) -> bool {
    node.is_number()
        && !outline.is_inert(node)
        && !outline.parent(node).is_some_and(Node::is_number)
}

impl<'a> Drafts<'a> {
    pub fn change_value(&mut self, node: Node<'a>, constants: &[(usize, Value)]) {
        match node.role() {
            _ if is_whole_number(self.outline, node) => return self.change_number(node, constants),
            Role::Truth => return self.change_truth(node),
            Role::Text if !node.text().contains("${") => return self.change_text(node),
            Role::Name | Role::Member if self.outline.is_read(node) => self.change_variable(node),
            _ if node.is(Mark::MacroBody) => return self.change_macro(node, constants),
            _ => {}
        }
        if let Some(text) =
            self.outline.destination_of(node).and_then(|it| self.default_for(node, it))
        {
            self.replace(CodeOperator::Evr, node, text);
        }
    }

    fn change_truth(&mut self, node: Node<'a>) {
        if !self.outline.allows(Edit::FixTruth(node)) {
            return;
        }
        let other = match node.text() {
            "true" => "false",
            "false" => "true",
            text => self.outline.spelling.truth(!text.eq_ignore_ascii_case("true")),
        };
        self.replace(CodeOperator::Lvr, node, other.to_owned());
    }

    fn change_text(&mut self, node: Node<'a>) {
        let Some(quote) = node.text().find(['"', '\'', '`']) else { return };
        let (prefix, quoted) = node.text().split_at(quote);
        let is_empty = matches!(quoted, "\"\"" | "''" | "``" | "\"\"\"\"\"\"" | "''''''");
        // A tag needs its template.
        let is_tagged = self.outline.field_of(node) == "arguments";
        if !is_empty && !is_tagged && self.outline.allows(Edit::EmptyText { prefix }) {
            let prefix = prefix.replace(['r', 'R', 'f', 'F', '#'], "");
            let prefix = if prefix.len() > 2 { "" } else { &prefix };
            self.replace(CodeOperator::Lvr, node, format!("{prefix}\"\""));
        }
    }

    fn change_number(&mut self, node: Node<'a>, constants: &[(usize, Value)]) {
        let Some(numeral) = Numeral::read(self.outline.dialect, node.text()) else { return };
        for (name, value) in other_numbers(numeral.value, node.range().start, constants) {
            if self.takes(node, numeral, value) {
                let text = numeral.spell(value);
                let text = if value.is_negative() { self.signed(node, text) } else { text };
                self.replace(name, node, text);
            }
        }
    }

    fn change_macro(&mut self, node: Node<'a>, constants: &[(usize, Value)]) {
        let body = node.text().split("//").next().unwrap_or_default().trim();
        let Some(numeral) = Numeral::read(self.outline.dialect, body.trim_matches(['(', ')']))
        else {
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
    fn takes(&self, literal: Node<'a>, old: Numeral<'a>, value: Value) -> bool {
        let Value::Whole(new) = value else { return true };
        let own = old.type_in(self.outline.dialect);
        let expected = if own.name.is_empty() { self.outline.expected_of(literal) } else { own };
        self.outline.allows(Edit::Integer { literal, old, new, expected })
    }

    fn change_variable(&mut self, node: Node<'a>) {
        let Some(variable) = self.outline.variable(node) else { return };
        let (found, text) = (self.outline.type_of(node), node.text());
        self.swap_variable(node, variable);
        if !found.is_number() {
            return;
        }
        let has_steps = !(self.outline.dialect.grammar().roles)(Role::Update).is_empty();
        if has_steps && !variable.is_final && self.outline.allows(Edit::Step(variable)) {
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
        if found.is_narrow(self.outline.dialect)
            && self.outline.parent(node).map(Node::role) != Some(Role::Binary)
        {
            return;
        }
        let is_negated = self.outline.parent(node).is_some_and(|it| it.role() == Role::Unary);
        if !is_negated && self.outline.allows(Edit::Negate(found)) {
            let is_zero = variable.is_final
                && found.sort == Sort::Integer
                && !self.outline.has(Feature::DynamicTypes)
                && node.role() == Role::Name
                && variable.value.is_some_and(|value| value.text() == "0")
                && !self.outline.is_conditional(variable.declaration);
            if let Some(change) =
                self.replace(CodeOperator::Aoiu, node, self.signed(node, format!("-{text}")))
            {
                change.equivalence = is_zero.then_some("the constant is 0, and so is its negative");
            }
        }
        if found.sort == Sort::Integer || self.outline.has(Feature::CoercesToNumber) {
            let text = format!("{}{text}", self.outline.spelling.complement);
            self.replace(CodeOperator::Loi, node, self.signed(node, text));
        }
        let needs_real = found.sort == Sort::Real && self.outline.has(Feature::ExactNumberTypes);
        let one = if needs_real { "1.0" } else { "1" };
        for sign in ["+", "-"] {
            self.replace(CodeOperator::Twd, node, self.loose(node, format!("{text} {sign} {one}")));
        }
    }

    /// Whether it is a local's only use in a `return`, after which nothing can see it.
    fn is_last_use(&self, node: Node<'a>, variable: Variable<'a>) -> bool {
        let around: Vec<_> = self.outline.surroundings(node).collect();
        let Some(&exit) = around.iter().find(|&&outer| outer.role() == Role::Return) else {
            return false;
        };
        // A pointer may be another name for it, and `++` may convert what is no number.
        let is_exact = match self.outline.has(Feature::Pointers) {
            true => exit.descendants().skip(1).all(|inner| {
                matches!(
                    inner.role(),
                    Role::Name | Role::Number | Role::Binary | Role::Unary | Role::Brackets
                )
            }),
            false => variable.declared.is_number(),
        };
        is_exact
            && node.role() == Role::Name
            && variable.owner.is_some()
            && !variable.is_static
            && !variable.is_captured
            && around.iter().all(|&outer| !matches!(outer.role(), Role::Try))
            && exit.descendants().filter(|inner| inner.text() == variable.name).count() == 1
    }

    fn swap_variable(&mut self, node: Node<'a>, old: Variable<'a>) {
        let outline = self.outline;
        let found = outline.type_of_variable(old);
        let is_plain = found.is_number() || matches!(found.sort, Sort::Boolean | Sort::Text);
        let is_swappable = is_plain && outline.allows(Edit::SwapVariable(found));
        let Some((_, name)) = node.reference() else { return };
        if !self.wants(CodeOperator::Vvr) || !is_swappable {
            return;
        }
        let owner = outline.owner_of(node);
        let is_static = outline.is_static_context(node);
        let fits = |new: &Variable<'a>| {
            let other = outline.type_of_variable(*new);
            let is_alike = match outline.has(Feature::DynamicTypes) {
                true => other.sort == found.sort || other.is_number() && found.is_number(),
                false => other == found,
            };
            let is_in_reach = match node.role() {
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
        let is_special = node.is(Mark::NoDefault)
            || matches!(node.role(), Role::Lambda | Role::Class | Role::Assignment)
            || node.text() == self.outline.dialect.spelling().null;
        let found = destination.or(self.outline.type_of(node));
        match found.sort {
            _ if is_special => None,
            Sort::Nothing => None,
            Sort::Boolean => Some(self.outline.spelling.truth(false).to_owned()),
            _ => self.outline.dialect.default_of(found, destination.is_known()),
        }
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
