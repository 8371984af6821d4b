//! An operator, a literal and a whole value each get one other.

use super::conditions::is_ordering;
use super::shortcuts::is_length;
use super::{Lean, content_of, sole, unbracketed};
use crate::change::{Change, CodeOperator};
use crate::dialect::{Feature, Numeral, Sort, Value, is_listed};
use crate::syntax::{Call, Node, Role};

pub(super) fn other_operator(old: &str) -> Option<&'static str> {
    Some(match old {
        "+" => "-",
        "-" => "+",
        "*" | "%" => "/",
        "/" | "//" => "*",
        "&" => "|",
        "|" | "^" => "&",
        "<<" => ">>",
        ">>" | ">>>" => "<<",
        _ => return None,
    })
}

/// Most code takes 2 for 1 where that is a flag or a sign, and 0 for neither.
fn other_number(old: Value) -> Value {
    if old.is(1) { old.scaled(0, 0) } else { old.scaled(1, 1) }
}

impl<'a> Lean<'_, 'a> {
    pub(super) fn tests_operator(&self, node: Node<'a>, change: &Change) -> bool {
        let [_, right] = node.children()[..] else { return true };
        let Some(new) = other_operator(node.operator()) else { return false };
        let is_neutral = self.fold(right, None).is_some_and(|value| match node.operator() {
            "+" | "-" | "<<" | ">>" => value == 0.0,
            "*" | "/" | "//" => value.abs() == 1.0,
            _ => false,
        });
        change.replacement == self.drafts.with_operator(node, new)
            && !is_neutral
            && self.alters_constant(node)
    }

    pub(super) fn tests_literal(&self, node: Node<'a>, change: &Change) -> bool {
        let user = self.outline.user_of(node);
        if user.is_some_and(|it| it.role() == Role::Loop) || self.is_overwritten(node) {
            return false;
        }
        if node.role() == Role::Text {
            return !self.offers(node, &[CodeOperator::Regex]);
        }
        if node.role() == Role::Truth {
            return true;
        }
        let [Some(old), Some(new)] = [node.text(), &change.replacement].map(|text| self.read(text))
        else {
            return false;
        };
        // A change to the operator shows as much.
        let is_repeat = user.is_some_and(|user| {
            is_ordering(user)
                || user.is_comparison() && (old.is(0) || old.is(-1))
                || old.is(1)
                    && matches!(user.operator(), "+" | "-")
                    && self.offers(user, &[CodeOperator::Aor])
        });
        new == other_number(old)
            && !is_repeat
            && !self.is_tuning(node)
            && self.alters_constant(node)
    }

    /// Whether it is a parameter's default that was picked for being round, as in `size=1024`.
    fn is_tuning(&self, number: Node<'a>) -> bool {
        let outline = self.outline;
        let is_round = |it: u64| it >= 64 && (it.is_power_of_two() || it.is_multiple_of(1000));
        number.text().replace('_', "").parse().is_ok_and(is_round)
            && outline.surroundings(number).any(|it| outline.field_of(it) == "parameters")
    }

    /// What is returned, and what is assigned where the statement has to stay.
    pub(super) fn tests_value(&self, node: Node<'a>, change: &Change) -> bool {
        use CodeOperator::{Aor, Bit, Cor, Ror, Std};
        let outline = self.outline;
        let Some(holder) = outline.ancestors(node).find(|&it| sole(it) != node) else {
            return false;
        };
        if outline.owner_of(node).is_none() || self.drives_loop(holder) || self.is_overwritten(node)
        {
            return false;
        }
        // Its loss shows only whether a test chains calls.
        if node.is_self() || is_listed(node.text(), outline.dialect.library().singletons) {
            return false;
        }
        if outline.fails_fast() {
            return true;
        }
        let is_null = change.replacement == outline.spelling.null;
        if holder.role() == Role::Block
            || outline.ancestors(node).take(2).any(|it| it.role() == Role::Return)
        {
            // The function that it passes the work to has such a mutant too.
            let delegates = Call::of(node)
                .is_some_and(|call| call.receiver.is_none() && outline.declares(call.name.text()));
            return !(self.offers(node.unbracketed(), &[Aor, Bit, Cor, Ror])
                || delegates && is_null);
        }
        let statement = outline.parent(holder).filter(|it| it.role() == Role::Effect);
        if self.offers(statement.unwrap_or(holder), &[Std]) {
            return self.is_in_constructor(node);
        }
        // Of a declaration, a null would only make the next line fail.
        node.role() == Role::Call
            && !is_length(node)
            && !is_null
            && outline.type_of(node).sort != Sort::Other
    }

    /// Whether it is a local's first value, which is replaced before anything reads it.
    fn is_overwritten(&self, value: Node<'a>) -> bool {
        let outline = self.outline;
        let declared = outline.ancestors(value).take(2).find_map(|it| outline.declared_at(it));
        let Some(variable) = declared.filter(|it| it.value == Some(value)) else { return false };
        let block = outline.surroundings(value).find(|it| it.role() == Role::Block);
        let Some(block) = block.filter(|_| variable.owner.is_some() && !variable.is_static) else {
            return false;
        };
        let mentions = outline.mentions(variable.name, block);
        let mut later = mentions.iter().filter(|it| it.range().start > value.range().start);
        let Some(&next) = later.next() else { return false };
        let assignment = outline.ancestors(next).find(|&it| it.range() != next.range());
        assignment.is_some_and(|it| {
            let mut between = outline.ancestors(it).take_while(|&outer| outer != block);
            let is_certain = between.all(|outer| {
                content_of(outer) == it
                    || outer.field("initializer") == Some(it) && outer.role() == Role::Loop
            });
            it.role() == Role::Assignment
                && it.operator() == "="
                && it.range().start == next.range().start
                && outline.mentions(variable.name, it).len() == 1
                && is_certain
        })
    }

    fn read(&self, text: &str) -> Option<Value> {
        let text = text.split("//").next().unwrap_or_default().trim();
        Some(Numeral::read(self.outline.dialect, unbracketed(text))?.value)
    }

    /// The whole of a calculation with literals alone that the node is, or is in.
    pub(super) fn constant_around(&self, node: Node<'a>) -> Option<Node<'a>> {
        let outwards = std::iter::once(node).chain(self.outline.ancestors(node));
        outwards.take_while(|&it| self.fold(it, None).is_some()).last()
    }

    /// Whether its change shows in the constant around it, if there is one.
    fn alters_constant(&self, node: Node<'a>) -> bool {
        self.constant_around(node).is_none_or(|it| self.fold(it, None) != self.fold(it, Some(node)))
    }

    /// The value of such a calculation, with the other operator or number at `changed`.
    pub(super) fn fold(&self, node: Node<'a>, changed: Option<Node<'a>>) -> Option<f64> {
        let (node, is_changed) = (node.unbracketed(), changed == Some(node.unbracketed()));
        if node.is_number() {
            let old = self.read(node.text())?;
            return Some(match if is_changed { other_number(old) } else { old } {
                Value::Whole(whole) => whole as f64,
                Value::Real(real) => real,
            });
        }
        let operands = (node.role() == Role::Binary).then(|| node.children())?;
        let [left, right] = &operands[..] else { return None };
        let (right, left) = (self.fold(*right, changed)?, self.fold(*left, changed)?);
        let truncates = self.outline.type_of(node).sort == Sort::Integer
            && !self.outline.has(Feature::DynamicTypes);
        Some(match if is_changed { other_operator(node.operator())? } else { node.operator() } {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            "/" if truncates => (left / right).trunc(),
            "/" => left / right,
            "//" => (left / right).floor(),
            "**" => left.powf(right),
            "<<" => left * right.exp2(),
            ">>" => (left / right.exp2()).floor(),
            "&" => (left as i128 & right as i128) as f64,
            "|" => (left as i128 | right as i128) as f64,
            _ => return None,
        })
    }
}
