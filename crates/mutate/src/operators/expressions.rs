//! Changes to the operators of an expression.

use super::draft::{Drafts, tight};
use super::table::{self, Role, operator, role, unbracketed};
use super::types::Sort;
use crate::change::{CodeOperator, Level};
use crate::syntax::{Grammar, Node, binds_names};

const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];

impl<'a> Drafts<'a> {
    pub fn change_expression(&mut self, node: Node<'a>) {
        match role(node) {
            Role::Binary if table::is_comparison(node) => self.change_comparison(node),
            Role::Binary if table::is_logical(node) => self.change_connective(node),
            Role::Binary => self.change_arithmetic(node),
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
    fn other_arithmetic(&self, old: &str, left: Node, right: Node) -> Vec<&'static str> {
        let all = self.outline.table.arithmetic();
        let sorts = [left, right].map(|operand| self.outline.type_of(operand).sort);
        let is_zero = right.text() == "0" && self.grammar == Grammar::Rust;
        let fits = |new: &str| match self.grammar {
            _ if sorts.contains(&Sort::Text) => false,
            Grammar::C | Grammar::Rust if sorts.contains(&Sort::Other) => {
                let is_offset = sorts[0] == Sort::Other && sorts[1] != Sort::Other;
                matches!((old, new), ("+", "-") | ("-", "+"))
                    && (is_offset || self.grammar == Grammar::Rust)
            }
            _ if sorts.contains(&Sort::Other) => false,
            // Two values of unknown types may well be strings.
            Grammar::Java if old == "+" && sorts == [Sort::Unknown; 2] => false,
            Grammar::C if new == "%" => !sorts.contains(&Sort::Real),
            _ => !(is_zero && matches!(new, "/" | "%")),
        };
        all.iter().copied().filter(|&new| all.contains(&old) && new != old && fits(new)).collect()
    }

    fn change_arithmetic(&mut self, node: Node<'a>) {
        let [left, right] = node.children()[..] else { return };
        let old = operator(node);
        let found = self.outline.type_of(left);
        let (is_number, is_integer) = (found.is_number(), found.sort == Sort::Integer);
        for new in self.other_arithmetic(old, left, right) {
            let equivalence = match ([old, new], right.text()) {
                (["*", "/"] | ["/", "*"], "1") if is_number && self.grammar != Grammar::Python => {
                    Some("multiplying and dividing by 1 give the same")
                }
                (["+", "-"] | ["-", "+"], "0")
                    if is_integer && !self.outline.table.is_dynamic() =>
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

    /// A binary expression with another operator, and with the same grouping.
    fn with_operator(&self, node: Node, new: &str) -> String {
        let (table, operands) = (&self.outline.table, node.children());
        let (old_rank, rank) = (table.rank(operator(node)), table.rank(new));
        let side = |operand: Node, is_left: bool| {
            let inner = table.rank(operator(operand));
            // Rust would read `a as u8 < b` as the start of type arguments.
            let is_misread = new == "<"
                && is_left
                && self.grammar == Grammar::Rust
                && operand.text().contains(" as ");
            let holds = match role(operand) {
                _ if is_misread => false,
                _ if rank <= old_rank => true,
                Role::Binary => inner > rank || inner == rank && is_left && rank > Some(3),
                _ => !matches!(operand.kind(), "not_operator" | "instanceof_expression"),
            };
            if holds { operand.text().to_owned() } else { tight(operand) }
        };
        let text = format!("{} {new} {}", side(operands[0], true), side(operands[1], false));
        let outer = self.outline.parent(node).filter(|&parent| role(parent) == Role::Binary);
        let holds = rank >= old_rank
            || outer.is_none_or(|outer| {
                let outer_rank = table.rank(operator(outer));
                let is_left = outer.range().start == node.range().start;
                outer_rank.is_some() && (rank > outer_rank || rank == outer_rank && is_left)
            });
        if holds { text } else { format!("({text})") }
    }

    fn change_shortcut(&mut self, node: Node<'a>) {
        let (&[left, right], &[token]) = (&node.children()[..], &node.tokens()[..]) else { return };
        let old = token.text().trim_end_matches('=');
        let others = match old {
            "&" | "|" | "^" => vec!["&", "|", "^"],
            "<<" | ">>" | ">>>" => vec!["<<", ">>"],
            _ => self.other_arithmetic(old, left, right),
        };
        for new in others {
            let text = self.spliced(node, token.range(), &format!("{new}="));
            // Python's assignments are no expressions.
            match self.outline.parent(node).filter(|_| self.grammar == Grammar::Python) {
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
                _ => self.outline.table.equality().to_vec(),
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
        // A constant condition makes Java's loop, or what follows it, unreachable.
        let holder = self.outline.ancestors(node).find(|&outer| role(outer) != Role::Brackets);
        if self.grammar != Grammar::Java || holder.is_none_or(|it| role(it) != Role::Loop) {
            self.replace(name, node, self.outline.table.truth(value).to_owned());
        }
    }

    fn change_connective(&mut self, node: Node<'a>) {
        let [left, right] = node.children()[..] else { return };
        if binds_names(node) {
            return;
        }
        let (other, is_or) = match operator(node) {
            "&&" => ("||", false),
            "and" => ("or", false),
            "||" => ("&&", true),
            _ => ("and", true),
        };
        self.replace(CodeOperator::Cor, node, self.with_operator(node, other));
        self.replace(CodeOperator::Cor, node, left.text().to_owned());
        self.replace(CodeOperator::Cor, node, right.text().to_owned());
        let is_boolean = |it| self.outline.type_of(it).sort == Sort::Boolean;
        let are_booleans = matches!(self.grammar, Grammar::Java | Grammar::Rust)
            || is_boolean(left) && is_boolean(right);
        if is_boolean(node) || self.outline.is_condition(node) {
            self.fix_truth(CodeOperator::Cor, node, is_or);
        }
        if are_booleans {
            let equality = self.outline.table.equality()[usize::from(is_or)];
            let text = format!("{} {equality} {}", tight(left), tight(right));
            self.replace(CodeOperator::Cor, node, text);
        }
    }

    fn change_condition(&mut self, node: Node<'a>) {
        let is_wrapper = matches!(role(node), Role::Brackets | Role::Effect)
            || matches!(node.kind(), "empty_statement" | "let_chain");
        if is_wrapper || matches!(role(node), Role::Truth | Role::Number) || binds_names(node) {
            return;
        }
        if !table::is_negation(node) {
            let text = format!("{}{}", self.outline.table.not(), tight(node));
            self.replace(CodeOperator::Coi, node, text);
        }
        // An operand's constants are among the changes to its connective.
        let holder = self.outline.ancestors(node).find(|&outer| role(outer) != Role::Brackets);
        if !table::is_comparison(node)
            && !table::is_logical(node)
            && !holder.is_some_and(table::is_logical)
        {
            self.fix_truth(CodeOperator::Cor, node, true);
            self.fix_truth(CodeOperator::Cor, node, false);
        }
    }

    fn delete_unary(&mut self, node: Node<'a>) {
        let [operand] = node.children()[..] else { return };
        let name = match operator(node) {
            "-" | "+" if role(unbracketed(operand)) != Role::Number => CodeOperator::Aodu,
            "!" | "not" if !binds_names(operand) => CodeOperator::Cod,
            _ => return,
        };
        self.replace(name, node, operand.text().to_owned());
    }
}
