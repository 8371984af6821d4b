//! Writes a chart as the text of a model.

mod actions;
mod names;
mod states;
mod transitions;
mod types;

use indexmap::{IndexMap, IndexSet};
use sneakpath_model::quoted;

pub use self::names::Names;
use self::types::{Ranges, type_of};
use super::infer::{Account, CAPACITY, Chart, Explanation, Rule};
use super::observe::{Input, Outcome};
use super::term::{Op, Term};
use super::value::Val;

const RANK: &str = "fn count_up_to(values: list(int, 16), limit: int): int {
  let count = 0
  for value in values { if value <= limit { count += 1 } }
  return count
}";
/// A longer transition has its action on a line of its own.
const WIDTH: usize = 100;
/// Larger numbers in a collection were not sent, but computed, and may have no end.
const SMALL: u64 = 15;

pub struct Writer<'a> {
    explanation: &'a Explanation<'a>,
    chart: &'a Chart,
    states: Vec<String>,
    /// The state around all those of an object.
    parent: String,
}

impl<'a> Writer<'a> {
    pub fn new(explanation: &'a Explanation<'a>, chart: &'a Chart) -> Self {
        let states = states::names(explanation.context, &chart.modes);
        let parent = ["Any", "AnyState"]
            .into_iter()
            .find(|it| !states.iter().any(|own| own == it))
            .unwrap_or("Whole");
        Self { explanation, chart, states, parent: parent.to_owned() }
    }

    /// With `is_tight`, each number's range is the one that was seen.
    pub fn text(&self, is_tight: bool) -> String {
        let context = self.explanation.context;
        let (transitions, observers) = (self.transitions(), self.observers());
        let terms = self.terms();
        let constants = terms.iter().flat_map(Term::parts).filter_map(|it| match it {
            Term::Constant(name, value) => Some(format!("const {} = {value}", quoted(name))),
            _ => None,
        });
        let ranks =
            terms.iter().flat_map(Term::parts).any(|it| matches!(it, Term::Call(Op::Rank, _)));
        let sections = [
            vec![format!("machine {}", quoted(&context.subject.name))],
            Vec::from_iter(IndexSet::<_>::from_iter(constants)),
            self.chart.variables.iter().map(|&it| self.variable(it, is_tight)).collect(),
            self.signals(),
            observers,
            Vec::from_iter(ranks.then(|| RANK.to_owned())),
            self.settings(),
            transitions,
        ];
        let sections =
            sections.into_iter().filter(|it| !it.is_empty()).map(|it| it.join("\n") + "\n");
        Vec::from_iter(sections).join("\n")
    }

    fn inputs(&self) -> impl Iterator<Item = (usize, &Input)> {
        let all = self.explanation.context.subject.inputs.iter().enumerate();
        all.filter(|it| self.explanation.accounts.contains_key(&it.0))
    }

    fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.chart.transitions.iter().flat_map(|it| &it.rules)
    }

    fn terms(&self) -> Vec<Term> {
        let observed =
            self.explanation.accounts.range(self.explanation.context.subject.inputs.len()..);
        let of_rules = self.rules().flat_map(|it| {
            let emitted = it.emits.iter().flat_map(|it| it.condition.iter().chain(&it.arguments));
            it.guard
                .iter()
                .chain(&it.result)
                .chain(it.assignments.iter().map(|it| &it.1))
                .chain(emitted)
        });
        of_rules.chain(observed.flat_map(|it| &it.1.result)).cloned().collect()
    }

    fn variable(&self, place: usize, is_tight: bool) -> String {
        let evidence = self.explanation.context.evidence;
        let (own, rows) = (&evidence.variables[place], evidence.rows.iter().flatten());
        let fits = |it: &&Val| !own.is_unbounded || it.size() <= Some(CAPACITY);
        let seen = IndexSet::<_>::from_iter(
            evidence.start[place].iter().chain(rows.flat_map(|it| &it.after[place])).filter(fits),
        );
        let assigned = self.rules().flat_map(|it| &it.assignments).filter(|it| it.0 == place);
        let computes = |it: &&Term| matches!(it, Term::Call(Op::Add | Op::Sub | Op::Mul, both) if matches!(both[0], Term::Call(Op::At, _)));
        let held = seen.iter().flat_map(|it| it.members().chain(it.held()));
        let is_small = held.filter_map(Val::int).all(|it| it.abs_diff(0) <= SMALL);
        let is_closed = own.kind.is_collection()
            && is_small
            && !assigned.flat_map(|it| it.1.parts()).any(|it| computes(&it));
        let ranges = match () {
            () if !own.times.is_empty() => Ranges::Timer,
            () if is_tight || is_closed => Ranges::Seen,
            () => Ranges::Open,
        };
        let values = Vec::from_iter(seen.iter().copied());
        let (name, type_name) =
            (quoted(&own.name), type_of(&values, ranges, 0).unwrap_or_default());
        format!(
            "var {name}: {type_name} = {}",
            evidence.start[place]
                .as_ref()
                .or(values.iter().copied().min())
                .unwrap_or(&Val::Missing)
        )
    }

    /// `None` if it returns nothing.
    fn result_type(&self, table: usize) -> Option<String> {
        let outcomes =
            || self.explanation.context.evidence.rows[table].iter().map(|it| &it.outcome);
        let values =
            Vec::from_iter(outcomes().filter_map(|it| {
                if let Outcome::Returns(value) = it { Some(value) } else { None }
            }));
        let returns = !values.is_empty() || outcomes().any(|it| *it == Outcome::Unknown);
        returns.then(|| {
            type_of(&values, Ranges::Open, 16)
                .filter(|it| {
                    self.explanation.accounts[&table].result.is_some() || !it.contains('"')
                })
                .unwrap_or("int".to_owned())
        })
    }

    fn signals(&self) -> Vec<String> {
        let (mut plain, mut lines) = (Vec::new(), Vec::new());
        for (table, input) in self.inputs() {
            let names = Names::of(self.explanation.context, Some(input));
            let typed = names
                .parameters
                .iter()
                .zip(&input.parameters)
                .map(|(name, it)| format!("{}: {}", quoted(name), it.domain.type_name()));
            let parameters = Some(Vec::from_iter(typed).join(", "))
                .filter(|it| !it.is_empty())
                .map(|it| format!("({it})"));
            match (parameters, self.result_type(table).map(|it| format!(": {it}"))) {
                (None, None) => plain.push(quoted(&input.name).into_owned()),
                (parameters, result) => lines.push(format!(
                    "input {}{}{}",
                    quoted(&input.name),
                    parameters.unwrap_or_default(),
                    result.unwrap_or_default()
                )),
            }
        }
        let outputs = IndexMap::<_, _>::from_iter(
            self.rules().flat_map(|it| &it.emits).map(|it| (&it.name, it.arguments.len())),
        );
        let outputs = outputs.into_iter().map(|(name, count)| match count {
            0 => quoted(name).into_owned(),
            1 => format!("{}(value: int)", quoted(name)),
            _ => format!(
                "{}({})",
                quoted(name),
                Vec::from_iter((1..=count).map(|it| format!("value{it}: int"))).join(", ")
            ),
        });
        [listed("input", plain), lines, listed("output", outputs.collect())].concat()
    }

    fn observers(&self) -> Vec<String> {
        let (context, accounts) = (self.explanation.context, &self.explanation.accounts);
        let names = Names::of(context, None);
        let observer = |(&table, account): (&usize, &Account<'_>)| {
            let (term, type_name) =
                (self.without_flags(account.result.as_ref()?, None), self.result_type(table)?);
            Some(format!(
                "observer {}: {type_name} = {}",
                quoted(&account.table.input.name),
                names.code(&term)
            ))
        };
        accounts.range(context.subject.inputs.len()..).filter_map(observer).collect()
    }
}

fn listed(keyword: &str, names: Vec<String>) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for name in names {
        match lines.last_mut().filter(|it| it.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(", {name}"),
            None => lines.push(format!("{keyword} {name}")),
        }
    }
    lines
}
