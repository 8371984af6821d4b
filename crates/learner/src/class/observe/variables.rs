//! Chooses and names the variables of some traces.

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::letters;

use super::columns::{Column, Origin, columns_of, tidied};
use super::fields::name_of;
use super::rows::rows_of;
use super::{Clocks, Row, Subject, Trace};
use crate::class::term::State;
use crate::class::value::{Kind, Val};

/// A collection that grows past it is taken to have no bound. No caller shows much more.
pub const LARGEST: usize = 15;

#[derive(Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub surcharge: u32,
    /// Of a timer or a map of timers: the times at which something happens, counted from its start.
    pub times: Vec<i64>,
    pub is_unbounded: bool,
    /// The collections whose size it always is.
    pub counts: Vec<usize>,
}

/// All that was seen.
pub struct Evidence {
    pub variables: Vec<Variable>,
    /// The numbers in fields that never change.
    pub constants: IndexMap<String, i64>,
    /// By the input, and then by the observer.
    pub rows: Vec<IndexSet<Row>>,
    /// Of the first object.
    pub start: State,
}

impl Evidence {
    pub fn of(subject: &Subject, clocks: &Clocks, traces: &[Trace]) -> Self {
        let (mut variables, mut columns, mut constants) =
            (Vec::<Variable>::new(), Vec::<Column>::new(), IndexMap::new());
        for (origin, mut column) in columns_of(subject, clocks, traces) {
            let name = |count| origin.name(subject, count);
            let is_free =
                |it: &String| !it.is_empty() && variables.iter().all(|other| other.name != *it);
            let is_a_parameter = |name: &String| {
                subject
                    .inputs
                    .iter()
                    .flat_map(|it| &it.parameters)
                    .any(|it| letters(&it.name) == letters(name))
            };
            let Some(kind) = tidied(&mut column) else { continue };
            let values = || column.iter().flatten();
            if values().all(|it| Some(it) == values().next()) {
                constants.extend(
                    values().next().and_then(Val::int).map(|it| (name(1).to_uppercase(), it)),
                );
            } else if !columns.contains(&column)
                && let Some(name) = (1..4).map(name).filter(is_free).min_by_key(is_a_parameter)
            {
                let sizes = || values().filter_map(Val::size);
                let is_unbounded = sizes().min() <= Some(1) && sizes().max() >= Some(LARGEST);
                let times = if let Origin::Timer(path) = &origin {
                    clocks.fields[path].iter().map(|&it| it as i64).collect()
                } else {
                    Vec::new()
                };
                variables.push(Variable {
                    name,
                    kind,
                    surcharge: origin.surcharge(kind),
                    times,
                    is_unbounded,
                    counts: Vec::new(),
                });
                columns.push(column);
            }
        }
        for (variable, own) in variables.iter_mut().zip(&columns) {
            let is_size = |(count, whole): (&Option<Val>, &Option<Val>)| {
                *count == whole.as_ref().and_then(Val::size).map(|it| Val::Int(it as i64))
            };
            variable
                .counts
                .extend((0..columns.len()).filter(|&it| own.iter().zip(&columns[it]).all(is_size)));
        }
        let count = traces.iter().map(|it| it.moments.len()).sum();
        let states = Vec::from_iter(
            (0..count).map(|at| State::from_iter(columns.iter().map(|it| it[at].clone()))),
        );
        let rows = rows_of(subject, traces, &states, &variables);
        for place in 0..variables.len() {
            let name = name_by_contents(subject, &rows, place, &variables[place].name);
            if let Some(name) = name.filter(|name| variables.iter().all(|it| it.name != *name)) {
                variables[place].name = name;
            }
        }
        Self { start: states.first().cloned().unwrap_or_default(), variables, constants, rows }
    }
}

/// A part of some tuples has only a number, so it is named for the argument that goes into it.
fn name_by_contents(
    subject: &Subject,
    rows: &[IndexSet<Row>],
    variable: usize,
    old: &str,
) -> Option<String> {
    old.rsplit('_').next()?.parse::<usize>().ok()?;
    let size = |state: &State| state[variable].as_ref().and_then(Val::size);
    let holds = |row: &Row, value: &Val| {
        let whole = row.after[variable].iter();
        whole.flat_map(|it| it.items().into_iter().flatten().chain(it.held())).any(|it| it == value)
    };
    let parameter = subject.inputs.iter().zip(rows).find_map(|(input, rows)| {
        let growing = Vec::from_iter(rows.iter().filter(|it| size(&it.after) > size(&it.before)));
        let place = (0..input.parameters.len())
            .find(|&place| growing.iter().all(|it| holds(it, &it.arguments[place])))?;
        (!growing.is_empty()).then(|| name_of(&[input.parameters[place].name.clone()], 1))
    })?;
    Some(format!("{}{parameter}_values", if old.contains("sorted") { "sorted_" } else { "" }))
}
