//! The text on arrows and in states: `event [guard] / actions`.

use sneakpath_model::{
    ActionId, Expr, Guard, InputId, SignalKind, Statement, StatementKind, Transition, show_ms,
};

use super::{Dialect, Writer};
use crate::syntax::markup::is_printable;

fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Whether a line in a state that starts so is taken neither for prose nor for an entry or exit.
pub(super) fn is_plain_event(trigger: &str) -> bool {
    let event = trigger.split(" [").next().unwrap_or(trigger);
    let letters = event.to_ascii_lowercase().replace('_', "");
    is_word(event) && !matches!(letters.trim_start_matches("on"), "entry" | "enter" | "do" | "exit")
}

/// An event's name, without what gives a label its structure. No escape hides that from a reader.
pub(super) fn event_name(name: &str) -> String {
    let is_list = !name.contains('(') && name.split([',', '|']).all(|it| !it.trim().contains(' '));
    let is_balanced = name.matches('(').count() == name.matches(')').count();
    let is_structure = |c| match c {
        '/' | '^' | '[' | ']' | '{' | '}' | ';' | '"' | '`' => true,
        ',' | '|' => is_list,
        '(' | ')' => !is_balanced,
        _ => !is_printable(c),
    };
    name.replace(is_structure, "_")
}

/// An output's name, which must not be taken for an assignment either.
pub(super) fn output_name(name: &str) -> String {
    event_name(name).replace('=', "_").replace("++", "__")
}

impl Dialect {
    /// Keeps a text from being markup, an arrow, a comment or a call of the preprocessor.
    pub(super) fn escaped(&self, text: &str) -> String {
        let mut escaped = String::with_capacity(text.len());
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            let is_markup = match (character, characters.peek().copied().unwrap_or(' ')) {
                ('<' | '&' | '#' | '%', next) if !matches!(next, ' ' | '=' | '&') => true,
                ('*' | '-' | '/' | '[' | '_', next) if next == character => true,
                ('-', '>') | ('/', '\'') | ('\'', '/') => true,
                _ => self.always_escaped.contains(character) || !is_printable(character),
            };
            if is_markup { escaped += &(self.escape)(character) } else { escaped.push(character) }
        }
        escaped
    }
}

impl Writer<'_> {
    /// Nothing, if no label can say that.
    pub(super) fn trigger(&mut self, transition: &Transition, event: InputId) -> Option<String> {
        let model = self.model;
        let guard = match &transition.guard {
            // A bare arrow is an input, or a completion.
            Guard::Always if model.eventless == Some(event) => " [true]".to_owned(),
            Guard::Always => String::new(),
            Guard::When(condition) => format!(" [{}]", self.code(condition)),
            Guard::Else => " [else]".to_owned(),
        };
        let event = match model.signal(event) {
            None | Some(SignalKind::Event) => self.events[event.index()].clone(),
            Some(SignalKind::Timeout(timer)) => {
                let delay = &model[model[timer].arm?].statements[0].exprs[0];
                let ms = model.constant_value(delay).filter(|&ms| ms > 0);
                if ms.is_none() {
                    self.losses
                        .add(transition.span, "in a diagram, this delay is only an input's name");
                }
                let keyword = if model[timer].periodic { "every" } else { "after" };
                format!("{keyword}({})", ms.map_or_else(|| self.code(delay), show_ms))
            }
            _ if transition.targets.is_empty() => return None,
            Some(SignalKind::Done(state)) => (state == transition.source).then(String::new)?,
            Some(_) => (!self.finishes(transition.source)).then(String::new)?,
        };
        Some(format!("{event}{guard}"))
    }

    fn code(&mut self, expr: &Expr) -> String {
        self.script.expr(expr).unwrap_or_else(|| {
            self.losses.add(expr.span, "in a diagram, this expression is only text");
            self.model.show_expr(expr)
        })
    }

    pub(super) fn actions(&mut self, action: Option<ActionId>) -> Vec<String> {
        let model = self.model;
        action.map_or_else(Vec::new, |action| self.block(&model[action].statements, false))
    }

    /// Inside an `if`, all must be code.
    fn block(&mut self, statements: &[Statement], is_inner: bool) -> Vec<String> {
        let mut shown = Vec::new();
        for statement in statements {
            match self.statement(statement, is_inner) {
                Some(text) => shown.push(text),
                None => self
                    .losses
                    .add(statement.span, "a diagram cannot hold this statement, so it is left out"),
            }
        }
        shown
    }

    fn statement(&mut self, statement: &Statement, is_inner: bool) -> Option<String> {
        let Statement { kind, exprs, blocks, .. } = statement;
        Some(match *kind {
            StatementKind::Assign(_) | StatementKind::Let(_) | StatementKind::SetLocal(_) => {
                let value = self.code(&exprs[0]);
                format!("{} = {value}", self.script.target(statement)?)
            }
            StatementKind::Emit(output) => {
                let args: Vec<_> = exprs.iter().map(|arg| self.code(arg)).collect();
                let name = &self.outputs[output.index()];
                match args.is_empty() && !is_inner {
                    true => name.clone(),
                    false => is_word(name).then(|| format!("{name}({})", args.join(", ")))?,
                }
            }
            StatementKind::If => {
                let mut text = format!("if ({})", self.code(&exprs[0]));
                text += &format!(" {{ {} }}", self.block(&blocks[0], true).join("; "));
                if let Some(otherwise) = blocks.get(1).filter(|it| !it.is_empty()) {
                    text += &format!(" else {{ {} }}", self.block(otherwise, true).join("; "));
                }
                text
            }
            StatementKind::Raise(event) if !is_inner => {
                format!("raise {}", Some(&self.events[event.index()]).filter(|it| is_word(it))?)
            }
            _ => return None,
        })
    }

    /// What follows an arrow or a state, with its colon.
    pub(super) fn label(&self, trigger: &str, actions: &[String]) -> String {
        // Mermaid has to escape a semicolon, but commas also occur in prose.
        let is_code = |action: &String| is_word(action) || action.contains(" = ");
        let label = match actions.join(if actions.iter().all(is_code) { ", " } else { "; " }) {
            none if none.is_empty() => trigger.to_owned(),
            actions => format!("{trigger} / {actions}"),
        };
        if label.is_empty() { label } else { format!(" : {}", self.dialect.escaped(label.trim())) }
    }
}
