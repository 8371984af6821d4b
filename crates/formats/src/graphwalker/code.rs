//! Parses guards and actions, and keeps the variables of different diagrams apart.

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{Expr, ExprKind, Name, Statement, StatementKind};

use super::Diagram;
use crate::script;
use crate::script::Slot;

/// Words that two scripts can share without affecting each other.
const COMMON_WORDS: [&str; 12] = [
    "var",
    "let",
    "const",
    "if",
    "else",
    "true",
    "false",
    "null",
    "undefined",
    "global",
    "Math",
    "length",
];

pub(super) struct Code {
    /// The words of every guard and of every action that can be read.
    needed: FxHashSet<String>,
    /// The names that several diagrams use, each for a variable of its own.
    contested: FxHashSet<String>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Code {
    pub fn new(diagrams: &[Diagram]) -> Self {
        let mut users: FxHashMap<&str, FxHashSet<usize>> = FxHashMap::default();
        for (index, diagram) in diagrams.iter().enumerate() {
            let elements = diagram.vertices.iter().chain(diagram.edges.iter().map(|e| &e.element));
            let elements = elements.filter(|element| !element.blocked);
            let actions =
                elements.clone().flat_map(|element| &element.actions).chain(&diagram.actions);
            let guards = elements.filter_map(|element| element.guard.as_ref());
            for code in guards.chain(actions.filter(|action| parse(action).is_ok())) {
                words(code).for_each(|word| _ = users.entry(word).or_default().insert(index));
            }
        }
        let contested = users.iter().filter(|(_, users)| users.len() > 1);
        Self {
            contested: contested.map(|(word, _)| word.to_string()).collect(),
            needed: users.into_keys().map(str::to_owned).collect(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn guard(&mut self, code: &Name, diagram: &str) -> Option<Expr> {
        let parsed = script::condition(&code.text, code.span);
        let mut guard = parsed.map_err(|error| self.errors.push(error)).ok()?;
        self.localise(Slot::Condition(&mut guard), diagram);
        Some(guard)
    }

    /// An action that cannot be read is left out if no guard can depend on it.
    pub fn actions(&mut self, actions: &[Name], diagram: &str) -> Vec<Statement> {
        let mut block = Vec::new();
        for action in actions {
            match parse(action) {
                Ok(statements) => block.extend(statements),
                Err(error) if words(action).any(|word| self.needed.contains(word)) => {
                    self.errors.push(error);
                }
                Err(error) => {
                    let message = "this action is left out, since no guard depends on it";
                    self.warnings
                        .push(Diagnostic::warning(error.span, message).note(error.message));
                }
            }
        }
        self.drop_calls(&mut block);
        script::visit_block(&mut block, &mut |slot| self.localise(slot, diagram));
        block
    }

    fn drop_calls(&mut self, block: &mut Vec<Statement>) {
        block.retain_mut(|statement| {
            if let StatementKind::If { then, otherwise, .. } = &mut statement.kind {
                self.drop_calls(then);
                self.drop_calls(otherwise);
            }
            let is_call = matches!(statement.kind, StatementKind::Emit { .. });
            if is_call {
                let message = "this call is left out, and taken to change no variable";
                self.warnings.push(Diagnostic::warning(statement.span, message));
            }
            !is_call
        });
    }

    fn localise(&self, mut slot: Slot, diagram: &str) {
        let rename = |name: &mut String| {
            if name.split('.').next().is_some_and(|first| self.contested.contains(first)) {
                *name = format!("{diagram}.{name}");
            }
        };
        if let Slot::Assign { target, .. } = &mut slot {
            rename(&mut target.text);
        }
        slot.each_part(&mut |part| {
            if let ExprKind::Name(name) = &mut part.kind {
                rename(name);
            }
        });
    }
}

fn parse(action: &Name) -> Result<Vec<Statement>, Diagnostic> {
    let mut block = script::statements(&action.text, action.span)?;
    let mut unknown = None;
    script::visit_block(&mut block, &mut |slot| {
        if matches!(slot, Slot::Assign { .. }) {
            slot.each_part(&mut |part| {
                unknown = unknown.take().or_else(|| script::unknown_call(part))
            });
        }
    });
    unknown.map_or(Ok(block), Err)
}

fn words(code: &Name) -> impl Iterator<Item = &str> {
    let words = code.text.split(|c: char| !unicode_ident::is_xid_continue(c) && c != '$');
    words.filter(|word| {
        word.starts_with(|c: char| !c.is_ascii_digit()) && !COMMON_WORDS.contains(word)
    })
}
