//! Resolves the steps of scenarios.

use super::expr::Scope;
use super::{Checked, Checker};
use crate::draft::{self, Name};
use crate::model::id::InputId;
use crate::model::{Pattern, Scenario};
use crate::types::Args;

/// The most steps of a pattern, with its counted repeats written out.
const MAX_STEPS: usize = 10_000;

fn steps_in(pattern: &Pattern) -> usize {
    match pattern {
        Pattern::Step(..) | Pattern::Any => 1,
        Pattern::Sequence(parts) | Pattern::Choice(parts) => {
            parts.iter().map(steps_in).fold(0, usize::saturating_add).max(1)
        }
        Pattern::Repeat { pattern, min, max } => {
            steps_in(pattern).saturating_mul(max.unwrap_or(*min).max(1) as usize)
        }
    }
}

impl Checker {
    pub(super) fn scenario(&mut self, written: &draft::Scenario) -> Checked<()> {
        let Name { text: name, span } = written.name.clone();
        if let Some(first) = self.model.scenarios.iter().find(|first| first.name == name) {
            return self.declared_twice(&written.name, first.span);
        }
        let pattern = self.pattern(&written.pattern, &written.name)?;
        if steps_in(&pattern) > MAX_STEPS {
            return self.refuse(span, format!("the scenario has more than {MAX_STEPS} steps"));
        }
        self.model.scenarios.push(Scenario { name, pattern, span });
        Ok(())
    }

    fn pattern(&mut self, written: &draft::Pattern, scenario: &Name) -> Checked<Pattern> {
        let mut all = |parts: &[draft::Pattern]| {
            parts.iter().map(|part| self.pattern(part, scenario)).collect::<Checked<_>>()
        };
        Ok(match written {
            draft::Pattern::Any => Pattern::Any,
            draft::Pattern::Sequence(parts) => Pattern::Sequence(all(parts)?),
            draft::Pattern::Choice(parts) => Pattern::Choice(all(parts)?),
            draft::Pattern::Repeat { min, max: Some(max), .. } if max < min => {
                return self
                    .refuse(scenario.span, format!("a repeat from {min} to {max} times is empty"));
            }
            draft::Pattern::Repeat { pattern, min, max } => Pattern::Repeat {
                pattern: Box::new(self.pattern(pattern, scenario)?),
                min: *min,
                max: *max,
            },
            draft::Pattern::Wait(ms) => match self.model.wait {
                Some(wait) => Pattern::Step(
                    wait,
                    Some(self.constant_args(wait, std::slice::from_ref(ms), scenario)?),
                ),
                None => {
                    return self
                        .refuse(ms.span, "the model has no time, so a scenario cannot wait");
                }
            },
            draft::Pattern::Input(name, args) => {
                let input = self.event(name)?;
                if self.model.signal(input).is_some() {
                    return self.refuse(
                        name.span,
                        format!("only the model raises `{}`, so a test cannot send it", name.text),
                    );
                }
                Pattern::Step(
                    input,
                    args.as_ref().map(|args| self.constant_args(input, args, name)).transpose()?,
                )
            }
        })
    }

    fn constant_args(
        &mut self,
        input: InputId,
        args: &[draft::Expr],
        place: &Name,
    ) -> Checked<Args> {
        let parameters = self.model[input].parameters.clone();
        let mut values = Vec::new();
        for (index, arg) in args.iter().enumerate() {
            let expr = match parameters.get(index) {
                Some(parameter) => self.expr_of(&parameter.ty, arg, Scope::Constants)?,
                None => self.expr(arg, Scope::Constants)?,
            };
            values.push(expr.ty.decode(&self.evaluate(&expr)?));
        }
        self.model
            .stimulus_with(input, &values)
            .map(|stimulus| stimulus.args)
            .or_else(|problem| self.refuse(place.span, problem.to_string()))
    }
}
