//! Turns traces into rows over variables: the fields, and what observers and probes show.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use sneakpath_connect::calls::Datum;
use sneakpath_connect::letters;
use sneakpath_model::split_arguments;

use super::domains::PLAIN_TEXTS;
use super::fields::{Path, leaves, name_of};
use super::recorder::Moment;
use super::{Clocks, Move, Subject, Trace};
use crate::class::term::State;
use crate::class::value::{Kind, Val};

/// A collection that grows past it is taken to have no bound. No caller shows much more.
const LARGEST: usize = 15;
/// With more, an input's texts are data and no outputs.
const MAX_OUTPUTS: usize = 40;
/// What the use of a variable costs beyond that of a field.
const DERIVED: u32 = 6;
const OBSERVED: u32 = 35;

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Throws(Rc<str>),
    Emits(Vec<(Rc<str>, Vec<Val>)>),
    Returns(Val),
    /// It returns what a model has no type for.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Row {
    pub before: State,
    pub arguments: Vec<Val>,
    pub outcome: Outcome,
    pub after: State,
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

/// Where a variable's values come from.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Origin {
    Probe(usize),
    Field(Path),
    /// Of a map's keys.
    Order(Path),
    Sorted(Path),
    Timer(Path),
    Observer(usize),
}

/// One value for each moment of all the traces.
type Column = Vec<Option<Val>>;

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
        whole
            .flat_map(|it| {
                it.items()
                    .into_iter()
                    .flatten()
                    .chain(it.entries().into_iter().flatten().map(|it| &it.1))
            })
            .any(|it| it == value)
    };
    let parameter = subject.inputs.iter().zip(rows).find_map(|(input, rows)| {
        let growing = Vec::from_iter(rows.iter().filter(|it| size(&it.after) > size(&it.before)));
        let place = (0..input.parameters.len())
            .find(|&place| growing.iter().all(|it| holds(it, &it.arguments[place])))?;
        (!growing.is_empty()).then(|| name_of(&[input.parameters[place].name.clone()], 1))
    })?;
    Some(format!("{}{parameter}_values", if old.contains("sorted") { "sorted_" } else { "" }))
}

impl Origin {
    fn name(&self, subject: &Subject, count: usize) -> String {
        match self {
            Self::Probe(_) => ["items", "elements", "contents"][count - 1].to_owned(),
            Self::Field(path) => name_of(path, count),
            Self::Order(path) => {
                format!("{}_order", name_of(path, count)).replace("order_order", "order")
            }
            Self::Sorted(path) => format!("sorted_{}", name_of(path, count)),
            Self::Timer(path) => format!(
                "{}_timer",
                name_of(path, count).trim_end_matches("_at").trim_end_matches("_time")
            ),
            Self::Observer(place) => {
                format!("{}{}", subject.observers[*place].name, "_value".repeat(count - 1))
            }
        }
    }

    fn surcharge(&self, kind: Kind) -> u32 {
        match self {
            Self::Probe(_) if kind == Kind::Map => OBSERVED,
            Self::Probe(_) | Self::Timer(_) => 0,
            Self::Field(path) => path.len() as u32 + 2 * u32::from(kind == Kind::List),
            Self::Order(_) | Self::Sorted(_) => DERIVED,
            Self::Observer(_) if kind.is_collection() => 2,
            Self::Observer(_) => OBSERVED,
        }
    }
}

fn columns_of(subject: &Subject, clocks: &Clocks, traces: &[Trace]) -> IndexMap<Origin, Column> {
    let count = traces.iter().map(|it| it.moments.len()).sum();
    let (mut columns, mut emptied, mut at) = (IndexMap::<Origin, Column>::new(), Vec::new(), 0);
    for Trace { moves, moments } in traces {
        let (mut now, mut stamps) = (0, Stamps::new());
        for (sent, moment) in moves.iter().zip(moments) {
            now += if let Move::Wait(time) = sent { *time as i64 } else { 0 };
            let mut values = shown(subject, moment);
            for (path, leaf) in leaves(&moment.fields) {
                if matches!(leaf, Datum::List(_) | Datum::Map(_)) && leaf.parts().is_empty() {
                    emptied.push((at, path.clone(), Val::of(&leaf)));
                }
                match clocks.fields.get(&path) {
                    Some(times) => values.extend(times.iter().max().map(|&it| {
                        (
                            Origin::Timer(path.clone()),
                            timer(&mut stamps, (&path, &leaf), now, it as i64),
                        )
                    })),
                    None => values.extend(views(path, &leaf)),
                }
            }
            for (origin, value) in values {
                columns.entry(origin).or_insert_with(|| vec![None; count])[at] = value;
            }
            at += 1;
        }
    }
    // An empty collection does not show what fields its records would have.
    for (origin, column) in &mut columns {
        let (Origin::Field(own) | Origin::Timer(own) | Origin::Order(own)) = origin else {
            continue;
        };
        for (at, _, empty) in
            emptied.iter().filter(|it| own.len() > it.1.len() && own.starts_with(&it.1))
        {
            column[*at] = if matches!(origin, Origin::Order(_)) {
                Some(Val::List([].into()))
            } else {
                empty.clone()
            };
        }
    }
    columns.sort_by_key(|origin, _| match origin {
        Origin::Probe(_) => (1, 0),
        Origin::Field(path) | Origin::Timer(path) => (0, path.len()),
        _ => (2, 0),
    });
    columns
}

fn views(path: Path, leaf: &Datum) -> Vec<(Origin, Option<Val>)> {
    let list = |items: Option<Vec<Val>>| items.map(|it| Val::List(it.into()));
    match leaf {
        Datum::Map(entries) => {
            let keys = list(entries.iter().map(|it| Val::of(&it.0)).collect());
            vec![(Origin::Field(path.clone()), Val::of(leaf)), (Origin::Order(path), keys)]
        }
        Datum::List(items) if path.len() == 1 => {
            let mut sorted: Option<Vec<_>> = items.iter().map(Val::of).collect();
            sorted.iter_mut().for_each(|it| it.sort());
            vec![(Origin::Field(path.clone()), Val::of(leaf)), (Origin::Sorted(path), list(sorted))]
        }
        _ => vec![(Origin::Field(path), Val::of(leaf))],
    }
}

/// By the field and the key in it, its last value and when it got that.
type Stamps = IndexMap<(Path, Option<Datum>), (Datum, i64)>;

fn timer(stamps: &mut Stamps, (path, leaf): (&Path, &Datum), now: i64, length: i64) -> Option<Val> {
    if let Datum::Map(entries) = leaf {
        stamps.retain(|(own, key), _| {
            own != path || entries.iter().any(|it| Some(&it.0) == key.as_ref())
        });
    }
    let mut left = |key: Option<&Datum>, value: &Datum| {
        let is_unset = matches!(Val::of(value), Some(Val::Missing | Val::Int(0)));
        let (old, since) =
            stamps.entry((path.clone(), key.cloned())).or_insert((value.clone(), now));
        if old != value {
            (*old, *since) = (value.clone(), now);
        }
        Val::Int(if is_unset { 0 } else { (length - (now - *since)).max(0) })
    };
    match leaf {
        Datum::Map(entries) => Some(Val::map(
            entries
                .iter()
                .map(|(key, it)| Some((Val::of(key)?, left(Some(key), it))))
                .collect::<Option<_>>()?,
        )),
        Datum::List(_) | Datum::Set(_) => None,
        _ => Some(left(None, leaf)),
    }
}

/// A probe shows a set if it says yes or no, a map if it takes a key, and else a list.
fn shown(subject: &Subject, moment: &Moment) -> Vec<(Origin, Option<Val>)> {
    let observed = moment
        .observed
        .iter()
        .enumerate()
        .map(|(place, it)| (Origin::Observer(place), Val::of(it)));
    let probed =
        moment.probed.iter().enumerate().filter(|it| !it.1.is_empty()).map(|(place, results)| {
            let parameter = &subject.inputs[subject.probes[place]].parameters[0];
            let keys = parameter
                .domain
                .values()
                .into_iter()
                .filter(|it| it.int().is_none_or(|it| it >= 0));
            let entries =
                keys.zip(results.iter().map(|it| Val::of(it).filter(|it| *it != Val::Missing)));
            let view = match results[0].bare() {
                Datum::Bool(_) => Val::set(
                    entries.filter(|it| it.1 == Some(Val::Bool(true))).map(|it| it.0).collect(),
                ),
                _ if parameter.is_stored => {
                    Val::map(entries.filter_map(|(key, it)| Some((key, it?))).collect())
                }
                _ => Val::List(entries.map_while(|it| it.1).collect()),
            };
            (Origin::Probe(place), Some(view))
        });
    probed.chain(observed).collect()
}

/// Gives its kind, if all its values have one and hold only plain items. A list that is always
/// ascending becomes a set.
fn tidied(column: &mut Column) -> Option<Kind> {
    let values = || column.iter().flatten();
    let kind = Kind::of_all(values())?;
    let is_plain = |items: Vec<&Val>| {
        !items.contains(&&Val::Missing) && Kind::of_all(items).is_some_and(|it| !it.is_collection())
    };
    let entries = values().filter_map(Val::entries).flatten();
    if kind.is_collection() && !is_plain(values().flat_map(Val::members).collect())
        || kind == Kind::Map
            && !is_plain(entries.map(|it| &it.1).filter(|it| **it != Val::Missing).collect())
    {
        return None;
    }
    let lists = || values().filter_map(Val::items);
    if kind == Kind::List
        && lists().all(|it| it.is_sorted_by(|one, two| one < two))
        && lists().any(|it| it.len() > 1)
    {
        column
            .iter_mut()
            .flatten()
            .for_each(|it| *it = it.items().map_or(Val::Missing, |it| Val::Set(it.into())));
        return Some(Kind::Set);
    }
    Some(kind)
}

/// `None` unless a driver would read the result as outputs.
pub fn outputs_in(result: &Datum) -> Option<Vec<(Rc<str>, Vec<Val>)>> {
    let output = |it: &Val| {
        let Val::Text(text) = it else { return None };
        let applied = text.strip_suffix(')').and_then(|it| it.split_once('('));
        let number = |it: sneakpath_model::Value| it.to_string().parse().ok().map(Val::Int);
        let numbers = applied.and_then(|(name, rest)| {
            Some((
                name.into(),
                split_arguments(rest).into_iter().map(number).collect::<Option<_>>()?,
            ))
        });
        (!PLAIN_TEXTS.contains(&&**text) && !text.trim().is_empty())
            .then(|| numbers.unwrap_or((text.clone(), Vec::new())))
    };
    match Val::of(result)? {
        Val::Missing => Some(Vec::new()),
        Val::List(items) => items.iter().map(output).collect(),
        other => Some(vec![output(&other)?]),
    }
}

fn rows_of(
    subject: &Subject,
    traces: &[Trace],
    states: &[State],
    variables: &[Variable],
) -> Vec<IndexSet<Row>> {
    let steps = || traces.iter().flat_map(|it| it.moves.iter().zip(&it.moments));
    let mut outputs = vec![Some(IndexSet::new()); subject.inputs.len()];
    for (sent, Moment { result, .. }) in steps().filter(|it| it.1.result.raised().is_none()) {
        let Move::Send(input, _) = sent else { continue };
        outputs[*input] =
            outputs[*input].take().zip(outputs_in(result)).and_then(|(mut known, own)| {
                known.extend(own.into_iter().map(|it| it.0));
                (known.len() <= MAX_OUTPUTS).then_some(known)
            });
    }
    let outcome = |result: &Datum, has_outputs: bool| match result.raised() {
        Some(raised) => Outcome::Throws(raised.class.as_str().into()),
        None if has_outputs => Outcome::Emits(outputs_in(result).unwrap_or_default()),
        None => Val::of(result).map_or(Outcome::Unknown, Outcome::Returns),
    };
    let is_whole = |state: &State| {
        variables
            .iter()
            .zip(state.iter())
            .all(|(own, it)| !own.is_unbounded || it.as_ref().and_then(Val::size) < Some(LARGEST))
    };
    let nothing = State::from(vec![None; variables.len()]);
    let mut rows = vec![IndexSet::new(); subject.inputs.len() + subject.observers.len()];
    for (at, (sent, moment)) in steps().enumerate().filter(|it| is_whole(&states[it.0])) {
        let mut add = |table: usize, before: &State, arguments: &[Val], outcome| {
            let after = if moment.is_last() { before } else { &states[at] }.clone();
            rows[table].insert(Row {
                before: before.clone(),
                arguments: arguments.to_vec(),
                outcome,
                after,
            });
        };
        match sent {
            Move::Make(values) if subject.is_made_by_an_input() => {
                add(0, &nothing, values, Outcome::Emits(Vec::new()))
            }
            Move::Send(input, values) if is_whole(&states[at - 1]) => add(
                *input,
                &states[at - 1],
                values,
                outcome(&moment.result, outputs[*input].is_some()),
            ),
            _ => {}
        }
        for (table, result) in (subject.inputs.len()..).zip(&moment.observed) {
            add(table, &states[at], &[], outcome(result, false));
        }
    }
    rows
}
