//! Guards and actions. A machine's JSON has only their names, and none of their code.

use sneakpath_model::draft::{Expr, ExprKind, Name, Statement, StatementKind};
use sneakpath_model::{BinaryOp, Diagnostic};

use super::tree::{MAX_KEY, ROOT, members, text};
use super::{Builder, items};
use crate::diagram::read::guard::{Formula, GuardReader};
use crate::diagram::read::label::milliseconds;
use crate::syntax::json::{Json, JsonKind};

const MAX_NESTING: usize = 16;

/// How Stately exports a function that has no name.
const INLINE: &str = "inline:";

/// A text, or the `type` of an object.
pub(super) fn type_name(json: &Json) -> Option<&str> {
    let named = || ["type", "name"].into_iter().find_map(|key| text(json.get(key)?));
    text(json).or_else(named)
}

/// A member of the object or of its `params`.
fn setting<'j>(json: &'j Json, key: &str) -> Option<&'j Json> {
    json.get(key).or_else(|| json.get("params")?.get(key))
}

impl Builder<'_> {
    pub(super) fn guard(
        &mut self,
        node: usize,
        transition: &Json,
    ) -> Result<Option<Formula>, Diagnostic> {
        let mut parts = Vec::new();
        if let Some(guard) = transition.get("guard").or_else(|| transition.get("cond")) {
            parts.push(self.formula(node, guard, 0)?);
        }
        if let Some(value) = transition.get("in") {
            // Version 4 starts such a path at the grandparent.
            let scope = self.tree.lineage(node).nth(2).unwrap_or(ROOT);
            parts.push(self.is_in(scope, value).or_else(|_| self.is_in(ROOT, value))?);
        }
        Ok(Formula::join(BinaryOp::And, parts))
    }

    fn formula(&mut self, node: usize, guard: &Json, depth: usize) -> Result<Formula, Diagnostic> {
        let refusal = |message: String| Diagnostic::error(guard.span, message);
        if depth > MAX_NESTING {
            return Err(refusal(format!("guards are nested more than {MAX_NESTING} deep")));
        }
        let name = type_name(guard).ok_or_else(|| guard.expected("a guard with a name"))?;
        if name.len() > MAX_KEY {
            return Err(refusal(format!("a name is at most {MAX_KEY} bytes")));
        }
        let keys = ["guards", "children", "guard", "stateValue", "state", "params"];
        let operands = keys.into_iter().find_map(|key| setting(guard, key));
        let operator = match (name.trim_start_matches("xstate."), operands) {
            ("stateIn", Some(value)) => return self.is_in(ROOT, value),
            ("and" | "not", Some(_)) => BinaryOp::And,
            ("or", Some(_)) => BinaryOp::Or,
            _ => return Ok(self.condition(node, name, guard)),
        };
        let parts = items(operands).iter().map(|operand| self.formula(node, operand, depth + 1));
        let joined = Formula::join(operator, parts.collect::<Result<_, _>>()?);
        let joined = joined.ok_or_else(|| refusal(format!("this `{name}` has no guards")))?;
        Ok(if name.ends_with("not") { joined.negated() } else { joined })
    }

    fn condition(&mut self, node: usize, name: &str, guard: &Json) -> Formula {
        let (conditions, assumptions) = (&mut self.conditions, &mut self.assumptions);
        let mut reader = GuardReader { conditions, assumptions, code: &|_| None, span: guard.span };
        if name.starts_with(INLINE) {
            // Different functions are exported under one such name.
            return reader.condition(
                &self.inline_guards.fresh(&format!("{}_guard", self.tree.nodes[node].key)),
            );
        }
        match guard.get("params").map(|params| &self.text[params.span.range()]) {
            Some(params) if params.contains(char::is_alphanumeric) => {
                let params = params.split_whitespace().collect::<String>();
                reader.condition(&format!("{name}({params})"))
            }
            _ => reader.read(name),
        }
    }

    /// Whether the machine matches a state value: a path, or an object of them.
    fn is_in(&self, scope: usize, value: &Json) -> Result<Formula, Diagnostic> {
        let find = |path| {
            self.tree.below(scope, path).ok_or_else(|| self.tree.unknown(scope, path, value))
        };
        if let Some(path) = text(value) {
            return Ok(Formula::active(self.name(find(path)?, value.span), value.span));
        }
        let parts =
            members(Some(value))?.iter().map(|(key, inner)| self.is_in(find(&key.text)?, inner));
        let joined = Formula::join(BinaryOp::And, parts.collect::<Result<_, _>>()?);
        Ok(joined.unwrap_or_else(|| Formula::active(self.name(scope, value.span), value.span)))
    }

    pub(super) fn actions(&mut self, actions: Option<&Json>) -> Result<Vec<Statement>, Diagnostic> {
        let mut statements = Vec::new();
        // A function becomes `null` in JSON.
        for action in items(actions) {
            let name = match action.kind {
                JsonKind::Null => INLINE,
                _ => type_name(action).ok_or_else(|| action.expected("an action with a name"))?,
            };
            statements.extend(self.action(name, action));
        }
        Ok(statements)
    }

    fn action(&mut self, name: &str, action: &Json) -> Option<Statement> {
        let span = action.span;
        let event = setting(action, "event").and_then(type_name);
        let delay = setting(action, "delay").map(|delay| match &delay.kind {
            JsonKind::Number(ms) => milliseconds(ms),
            _ => self.delay(text(delay)?),
        });
        let (event, delay) = match (name, event, delay) {
            ("xstate.log", ..) => return None,
            ("xstate.raise" | "raise", Some(event), None | Some(Some(_))) => {
                (event, delay.flatten())
            }
            ("xstate.send", Some(event), None | Some(Some(_))) if action.get("to").is_none() => {
                (event, delay.unwrap_or(Some(0)))
            }
            (
                ""
                | "xstate.assign"
                | "xstate.raise"
                | "xstate.cancel"
                | "xstate.choose"
                | "xstate.pure"
                | "xstate.enqueueActions",
                ..,
            ) => {
                self.assumptions.add(
                    span,
                    "the file does not say all that `{}` does, so it is left out",
                    name,
                );
                return None;
            }
            _ if name.starts_with(INLINE) => {
                self.assumptions.add(span, "this action has no name, so it is no output", "");
                return None;
            }
            _ => return Some(self.alphabet.emit(name, span)),
        };
        let delay = delay.map(|ms| Box::new(Expr { kind: ExprKind::Int(ms), span }));
        Some(Statement {
            kind: StatementKind::Raise { event: Name::new(event, span), delay },
            span,
        })
    }

    /// In milliseconds: a number, or a name that the machine's `delays` defines.
    pub(super) fn delay(&self, key: &str) -> Option<i64> {
        milliseconds(key).or_else(|| self.delays.get(key).copied())
    }
}
