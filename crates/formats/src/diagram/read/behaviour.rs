//! The guards and actions of labels, as expressions and statements.

use sneakpath_model::Span;
use sneakpath_model::draft::{Name, Statement, StatementKind};

use super::alphabet::Alphabet;
use super::assumptions::Assumptions;
use super::code::{self, Code};
use super::guard::{Conditions, Formula, GuardReader};
use super::label::{Label, after_word, call, is_identifier, split};

pub(super) struct Behaviour {
    pub code: Code,
    pub alphabet: Alphabet,
    pub assumptions: Assumptions,
    conditions: Conditions,
}

impl Behaviour {
    pub fn new<'l>(
        labels: impl Iterator<Item = &'l Label> + Clone,
        assumptions: Assumptions,
    ) -> Self {
        let code = Code::survey(labels.clone());
        let (mut alphabet, mut conditions) = (Alphabet::default(), Conditions::default());
        labels.flat_map(Label::events).for_each(|event| alphabet.names.reserve(event));
        code.variables.iter().for_each(|variable| conditions.names.reserve(variable));
        Self { code, alphabet, assumptions, conditions }
    }

    pub fn guard(&mut self, label: &Label) -> Option<Formula> {
        let (span, text) = (label.span, label.guard.replace('`', ""));
        let (conditions, assumptions) = (&mut self.conditions, &mut self.assumptions);
        let code = &|text: &str| self.code.guard(text, span);
        let mut reader = GuardReader { conditions, assumptions, code, span };
        (!text.is_empty() && !label.is_otherwise()).then(|| reader.read(&text))
    }

    pub fn condition(&mut self, text: &str, span: Span) -> Formula {
        let (conditions, assumptions) = (&mut self.conditions, &mut self.assumptions);
        GuardReader { conditions, assumptions, code: &|_| None, span }.condition(text)
    }

    pub fn actions(&mut self, label: &Label) -> Vec<Statement> {
        if let Some(first) = label.actions.first().filter(|_| label.has_doubtful_slash) {
            let message = "`{}` follows a slash, so it is taken for an action, and not for prose";
            self.assumptions.add(label.span, message, first);
        }
        label.actions.iter().flat_map(|action| self.action(action, label.span)).collect()
    }

    /// An entry or exit action, where no step is at hand that could set a condition.
    pub fn state_actions(&mut self, label: &Label) -> Vec<Statement> {
        if label.guard.is_empty() {
            return self.actions(label);
        }
        let Some(condition) = self.code.guard(&label.guard, label.span) else {
            let message = "the model cannot work out `{}`, so the action under it is left out";
            self.assumptions.add(label.span, message, &label.guard);
            return Vec::new();
        };
        let (condition, then) = (Box::new(condition), self.actions(label));
        let kind = StatementKind::If { condition, then, otherwise: Vec::new() };
        vec![Statement { kind, span: label.span }]
    }

    fn action(&mut self, text: &str, span: Span) -> Vec<Statement> {
        if text == "defer" {
            self.assumptions.add(span, "events are not deferred: this one is ignored instead", "");
            return Vec::new();
        }
        if let Some(event) = after_word(text, "raise").filter(|event| is_identifier(event)) {
            let kind = StatementKind::Raise { event: Name::new(event, span), delay: None };
            return vec![Statement { kind, span }];
        }
        let output =
            after_word(text, "emit").filter(|rest| !rest.is_empty() && !rest.starts_with('('));
        let output = output.unwrap_or(text).trim_matches(['^', '`']).trim();
        if let Some((name, arguments)) = call(output).filter(|it| !self.code.has_arguments(it.0)) {
            // `light(RED)` and `light(GREEN)` are two outputs.
            let arguments = split(arguments, &[',']);
            let is_constant =
                |it: &&str| it.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
            if !arguments.is_empty() && arguments.iter().all(is_constant) {
                return vec![self.alphabet.emit(&format!("{name}({})", arguments.join(",")), span)];
            }
            return vec![self.emit_without_arguments(name, !arguments.is_empty(), span)];
        }
        if let Some(mut block) = code::parse(text, span)
            && self.code.can_run(&mut block)
        {
            self.settle_outputs(&mut block);
            return block;
        }
        if output.contains('=') {
            let message = "the diagram does not show all that `{}` depends on, so it is an output";
            self.assumptions.add(span, message, output);
        }
        vec![self.alphabet.emit(if output.is_empty() { text } else { output }, span)]
    }

    fn settle_outputs(&mut self, block: &mut [Statement]) {
        for statement in block {
            match &mut statement.kind {
                StatementKind::If { then, otherwise, .. } => {
                    self.settle_outputs(then);
                    self.settle_outputs(otherwise);
                }
                StatementKind::Emit { output, args } if !self.code.has_arguments(&output.text) => {
                    let (name, had_any) = (output.text.clone(), !args.is_empty());
                    *statement = self.emit_without_arguments(&name, had_any, statement.span);
                }
                _ => {}
            }
        }
    }

    fn emit_without_arguments(&mut self, name: &str, had_any: bool, span: Span) -> Statement {
        if had_any {
            let message =
                "the model cannot work out the arguments of `{}`, so this output has none";
            self.assumptions.add(span, message, name);
        }
        self.alphabet.emit(name, span)
    }
}
