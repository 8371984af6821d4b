//! Writes the states and the transitions of a model.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use sneakpath_model::quoted;

use super::{Names, WIDTH, Writer, actions};
use crate::class::infer::{Rule, Transition};
use crate::class::term::{Op, Term};
use crate::class::value::{Kind, Val};

impl Writer<'_> {
    /// Whether inputs that no transition takes can all be ignored.
    fn ignores_all(&self) -> bool {
        self.chart.bounded.is_empty() && !self.explanation.context.subject.is_made_by_an_input()
    }

    /// Those that some state passes over.
    fn ignored(&self) -> Vec<usize> {
        let first = usize::from(self.explanation.context.subject.is_made_by_an_input());
        let takes = |input: usize, state: usize| {
            let own = self
                .chart
                .transitions
                .iter()
                .filter(|it| it.input == input && it.source.is_none_or(|it| it == state));
            own.flat_map(|it| &it.rules).any(|it| it.guard.is_none())
        };
        let open = self
            .inputs()
            .map(|it| it.0)
            .filter(|it| *it >= first && !self.chart.bounded.contains(it));
        open.filter(|&input| !(first..self.states.len()).all(|it| takes(input, it))).collect()
    }

    pub(super) fn settings(&self) -> Vec<String> {
        let (first, ignored) =
            (usize::from(self.explanation.context.subject.is_made_by_an_input()), self.ignored());
        let may_overlap = self
            .chart
            .transitions
            .iter()
            .any(|it| it.rules.iter().filter(|it| it.guard.is_some()).count() > 1);
        let has_fallback = !ignored.is_empty() && !self.ignores_all();
        let mut lines = vec![format!("initial {}", quoted(&self.states[0]))];
        lines.extend(
            (!ignored.is_empty() && self.ignores_all()).then(|| "otherwise ignore".to_owned()),
        );
        lines.extend(may_overlap.then(|| "priority first".to_owned()));
        if has_fallback
            || self.chart.transitions.iter().any(|it| it.source.is_none())
                && self.states.len() > first + 1
        {
            let inner = Vec::from_iter(self.states[first..].iter().map(|it| quoted(it))).join(", ");
            lines.push(format!("\nstate {} {{ state {inner} }}", self.parent));
        }
        lines
    }

    pub(super) fn transitions(&self) -> Vec<String> {
        let (mut lines, subject) = (Vec::new(), self.explanation.context.subject);
        let only = (self.states.len() == usize::from(subject.is_made_by_an_input()) + 1)
            .then(|| self.states.len() - 1);
        let sources = BTreeSet::from_iter(
            self.chart.transitions.iter().map(|it| it.source.or(only).unwrap_or(usize::MAX)),
        );
        for source in sources {
            lines.extend((!lines.is_empty()).then(String::new));
            for transition in self
                .chart
                .transitions
                .iter()
                .filter(|it| it.source.or(only).unwrap_or(usize::MAX) == source)
            {
                lines.extend(transition.rules.iter().map(|it| {
                    self.line(transition, it, self.states.get(source).unwrap_or(&self.parent))
                }));
            }
        }
        if !self.ignores_all() && !self.ignored().is_empty() {
            let names = Vec::from_iter(
                self.ignored().into_iter().map(|it| quoted(&subject.inputs[it].name)),
            )
            .join(", ");
            lines.push(format!("\n# Elsewhere, these do nothing.\n{} : {names}", self.parent));
        }
        lines
    }

    fn line(&self, transition: &Transition, rule: &Rule, source: &str) -> String {
        let context = self.explanation.context;
        let input = &context.subject.inputs[transition.input];
        let names = Names::of(context, Some(input));
        let target = rule
            .target
            .filter(|&it| Some(it) != transition.source)
            .map(|it| format!(" -> {}", quoted(&self.states[it])));
        let guard = match &rule.guard {
            Some(guard) => format!(" [{}]", names.code(guard)),
            None if transition.rules.len() > 1 => " [else]".to_owned(),
            None => String::new(),
        };
        let head = format!(
            "{}{} : {}{guard}",
            quoted(source),
            target.unwrap_or_default(),
            quoted(&input.name)
        );
        let mut rule = rule.clone();
        if context.subject.is_constructor(transition.input) {
            let is_start = |(variable, term): &(usize, Term)| {
                !term.has_arguments()
                    && term.value(&context.evidence.start, &[]) == context.evidence.start[*variable]
            };
            rule.assignments.retain(|it| !is_start(it));
        }
        let statements =
            actions::statements(&rule, &names, &|it| self.without_flags(it, transition.source));
        match statements.join("; ") {
            action if action.is_empty() => head,
            action if head.len() + action.len() < WIDTH => format!("{head} / {action}"),
            _ => format!("{head} / {{\n  {}\n}}", statements.join("\n  ")),
        }
    }

    /// A flag that the states replace has its value in that state, or is told by `active`.
    pub(super) fn without_flags(&self, term: &Term, state: Option<usize>) -> Term {
        let modes = &self.chart.modes;
        term.replaced(&|part| {
            if !matches!(part, Term::Variable(flag) if modes.replaces(*flag)) {
                return None;
            }
            let mut by_value = IndexMap::<_, Vec<_>>::new();
            for own in (0..modes.count).filter(|&it| state.is_none_or(|state| state == it)) {
                let active = Term::Code(format!("active({})", quoted(&self.states[own])).into());
                modes
                    .value(part, own)
                    .into_iter()
                    .for_each(|it| by_value.entry(it.clone()).or_default().push(active.clone()));
            }
            if by_value.len() > 1
                && Kind::of_all(by_value.keys()) == Some(Kind::Bool)
                && !by_value.contains_key(&Val::Missing)
            {
                return Op::Or.between(by_value.swap_remove(&Val::Bool(true))?);
            }
            let last = Term::Value(by_value.pop()?.0);
            by_value.into_iter().try_rfold(last, |rest, (value, states)| {
                Some(Op::Choice.of([&Op::Or.between(states)?, &Term::Value(value), &rest]))
            })
        })
    }
}
