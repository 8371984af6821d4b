//! Changes to the operators of an expression.

use super::draft::{Drafts, tight};
use crate::change::{CodeOperator, Level};
use crate::dialect::{Edit, Feature, Sort};
use crate::syntax::{Mark, Node, Role};

const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];

/// Those of its kind, which may include it.
fn other_bit_operators(old: &str) -> &'static [&'static str] {
    match old {
        "&" | "|" | "^" => &["&", "|", "^"],
        "<<" | ">>" | ">>>" => &["<<", ">>"],
        _ => &[],
    }
}

impl<'a> Drafts<'a> {
    pub fn change_expression(&mut self, node: Node<'a>) {
        match node.role() {
            Role::Binary if node.is_comparison() => self.change_comparison(node),
            Role::Binary if node.is_logical() => self.change_connective(node),
            Role::Binary => {
                self.change_arithmetic(node);
                self.change_bits(node);
            }
            Role::Assignment => self.change_shortcut(node),
            Role::Unary => self.delete_unary(node),
            Role::Update => {
                if let [token] = node.tokens()[..] {
                    let other = if token.text() == "++" { "--" } else { "++" };
                    self.replace(
                        CodeOperator::Aors,
                        node,
                        self.spliced(node, token.range(), other),
                    );
                }
            }
            _ => {}
        }
        if self.outline.is_condition(node) {
            self.change_condition(node);
        }
    }

    /// The arithmetic operators that the operands would take instead of `old`.
    fn other_arithmetic(&self, old: &'a str, left: Node<'a>, right: Node<'a>) -> Vec<&'static str> {
        let all = self.outline.spelling.arithmetic;
        let sorts = [left, right].map(|operand| self.outline.type_of(operand).sort);
        let fits = |new: &'static str| {
            let suits_objects = self.outline.has(Feature::ObjectArithmetic)
                && matches!((old, new), ("+", "-") | ("-", "+"));
            !sorts.contains(&Sort::Text)
                && (suits_objects || !sorts.contains(&Sort::Other))
                && self.outline.allows(Edit::Arithmetic { old, new, left, right })
        };
        all.iter().copied().filter(|&new| all.contains(&old) && new != old && fits(new)).collect()
    }

    fn change_arithmetic(&mut self, node: Node<'a>) {
        let [left, right] = node.children()[..] else { return };
        let old = node.operator();
        let found = self.outline.type_of(left);
        let (is_number, is_integer) = (found.is_number(), found.sort == Sort::Integer);
        for new in self.other_arithmetic(old, left, right) {
            let equivalence = match ([old, new], right.text()) {
                (["*", "/"] | ["/", "*"], "1")
                    if is_number && !self.outline.has(Feature::DivisionChangesType) =>
                {
                    Some("multiplying and dividing by 1 give the same")
                }
                (["+", "-"] | ["-", "+"], "0")
                    if is_integer && !self.outline.has(Feature::DynamicTypes) =>
                {
                    Some("adding and subtracting 0 give the same")
                }
                _ => None,
            };
            for name in [CodeOperator::Aor, CodeOperator::Aorb] {
                if let Some(change) = self.replace(name, node, self.with_operator(node, new)) {
                    change.equivalence = equivalence;
                }
            }
        }
    }

    fn change_bits(&mut self, node: Node<'a>) {
        let (old, is_binary) = (node.operator(), node.children().len() == 2);
        for &new in other_bit_operators(old).iter().filter(|&&new| new != old && is_binary) {
            self.replace(CodeOperator::Bit, node, self.with_operator(node, new));
        }
    }

    /// A binary expression with another operator, and with the same grouping.
    pub fn with_operator(&self, node: Node, new: &str) -> String {
        let operands = node.children();
        if !other_bit_operators(new).is_empty() {
            return self
                .loose(node, format!("{} {new} {}", tight(operands[0]), tight(operands[1])));
        }
        let (old_rank, rank) = (self.rank(node.operator()), self.rank(new));
        let side = |operand: Node, is_left: bool| {
            let inner = self.rank(operand.operator());
            let is_misread = is_left && self.outline.dialect.is_misread_before(operand, new);
            let holds = match operand.role() {
                _ if is_misread => false,
                _ if rank <= old_rank => true,
                Role::Binary => inner > rank || inner == rank && is_left && rank > Some(3),
                _ => !operand.is(Mark::Loose),
            };
            if holds { operand.text().to_owned() } else { tight(operand) }
        };
        let text = format!("{} {new} {}", side(operands[0], true), side(operands[1], false));
        let outer = self.outline.parent(node).filter(|&parent| parent.role() == Role::Binary);
        let holds = rank >= old_rank
            || outer.is_none_or(|outer| {
                let outer_rank = self.rank(outer.operator());
                let is_left = outer.range().start == node.range().start;
                outer_rank.is_some() && (rank > outer_rank || rank == outer_rank && is_left)
            });
        if holds { text } else { format!("({text})") }
    }

    /// How tightly a binary operator binds. The languages disagree on those that have no rank.
    fn rank(&self, operator: &str) -> Option<u8> {
        Some(match operator {
            "||" | "or" => 0,
            "&&" | "and" => 1,
            "==" | "!=" | "===" | "!==" if !self.outline.has(Feature::ComparisonsRankAlike) => 2,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "is" | "is not" | "in" | "not in" => 3,
            "+" | "-" => 4,
            "*" | "/" | "//" | "%" => 5,
            _ => return None,
        })
    }

    fn change_shortcut(&mut self, node: Node<'a>) {
        let (&[left, right], &[token]) = (&node.children()[..], &node.tokens()[..]) else { return };
        let old = token.text().trim_end_matches('=');
        let others = match other_bit_operators(old) {
            [] => self.other_arithmetic(old, left, right),
            others => others.to_vec(),
        };
        for new in others {
            let text = self.spliced(node, token.range(), &format!("{new}="));
            let is_statement = self.outline.has(Feature::AssignmentIsStatement);
            match self.outline.parent(node).filter(|_| is_statement) {
                Some(statement) => self.add(CodeOperator::Asrs, statement, Level::Statement, text),
                None => self.replace(CodeOperator::Asrs, node, text),
            };
        }
    }

    fn change_comparison(&mut self, node: Node<'a>) {
        let operands = node.children();
        for (token, pair) in node.tokens().into_iter().zip(operands.windows(2)) {
            let types = [pair[0], pair[1]].map(|operand| self.outline.type_of(operand));
            let are_numbers = types.iter().any(|it| it.is_number())
                && types.iter().all(|it| it.is_number() || it.sort == Sort::Unknown);
            let old = token.kind();
            let mut others = match old {
                "==" => vec!["!="],
                "!=" => vec!["=="],
                "===" => vec!["!=="],
                "!==" => vec!["==="],
                "is" => vec!["is not"],
                "is not" => vec!["is"],
                "in" => vec!["not in"],
                "not in" => vec!["in"],
                _ => self.outline.spelling.equality.to_vec(),
            };
            if ORDERINGS.contains(&old) || are_numbers && old.ends_with('=') {
                others.extend(ORDERINGS.iter().filter(|&&new| new != old));
            }
            for new in others {
                let text = match operands.len() {
                    2 => self.with_operator(node, new),
                    _ => self.spliced(node, token.range(), new),
                };
                self.replace(CodeOperator::Ror, node, text);
            }
        }
        self.fix_truth(CodeOperator::Ror, node, true);
        self.fix_truth(CodeOperator::Ror, node, false);
    }

    fn fix_truth(&mut self, name: CodeOperator, node: Node<'a>, value: bool) {
        if self.outline.allows(Edit::FixTruth(node)) {
            self.replace(name, node, self.outline.spelling.truth(value).to_owned());
        }
    }

    fn change_connective(&mut self, node: Node<'a>) {
        let [left, right] = node.children()[..] else { return };
        if self.outline.binds_names(node) {
            return;
        }
        let (other, is_or) = match node.operator() {
            "&&" => ("||", false),
            "and" => ("or", false),
            "||" => ("&&", true),
            _ => ("and", true),
        };
        self.replace(CodeOperator::Cor, node, self.with_operator(node, other));
        self.replace(CodeOperator::Cor, node, left.text().to_owned());
        self.replace(CodeOperator::Cor, node, right.text().to_owned());
        let is_boolean = |it| self.outline.type_of(it).sort == Sort::Boolean;
        let are_booleans =
            self.outline.has(Feature::BooleanConnectives) || is_boolean(left) && is_boolean(right);
        if is_boolean(node) || self.outline.is_condition(node) {
            self.fix_truth(CodeOperator::Cor, node, is_or);
        }
        if are_booleans {
            let equality = self.outline.spelling.equality[usize::from(is_or)];
            let text = format!("{} {equality} {}", tight(left), tight(right));
            self.replace(CodeOperator::Cor, node, text);
        }
    }

    fn change_condition(&mut self, node: Node<'a>) {
        let is_wrapper =
            matches!(node.role(), Role::Brackets | Role::Effect) || node.is(Mark::NoCondition);
        if is_wrapper
            || matches!(node.role(), Role::Truth | Role::Number)
            || self.outline.binds_names(node)
        {
            return;
        }
        if !node.is_negation() {
            let text = format!("{}{}", self.outline.spelling.not, tight(node));
            self.replace(CodeOperator::Coi, node, text);
        }
        // An operand's constants are among the changes to its connective.
        let holder = self.outline.user_of(node);
        if !node.is_comparison() && !node.is_logical() && !holder.is_some_and(Node::is_logical) {
            self.fix_truth(CodeOperator::Cor, node, true);
            self.fix_truth(CodeOperator::Cor, node, false);
        }
    }

    fn delete_unary(&mut self, node: Node<'a>) {
        let [operand] = node.children()[..] else { return };
        let name = match node.operator() {
            "-" | "+" if operand.unbracketed().role() != Role::Number => CodeOperator::Aodu,
            "!" | "not" if !self.outline.binds_names(operand) => CodeOperator::Cod,
            sign if sign == self.outline.spelling.complement && sign != "!" => CodeOperator::Bit,
            _ => return,
        };
        self.replace(name, node, operand.text().to_owned());
    }
}
