//! What could be a variable: a field, a view of one, or what observers and probes show.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use sneakpath_connect::calls::Datum;

use super::fields::{Path, leaves, name_of};
use super::recorder::Moment;
use super::{Clocks, Move, Subject, Trace};
use crate::class::value::{Kind, Val};

/// With more, the texts of a field are put together, and have no end.
const MAX_TEXTS: usize = 30;
/// What the use of a variable costs beyond that of a field.
const DERIVED: u32 = 6;
const OBSERVED: u32 = 35;

/// Where a variable's values come from.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    Probe(usize),
    Field(Path),
    /// Of a map's keys.
    Order(Path),
    Sorted(Path),
    Timer(Path),
    Observer(usize),
}

/// One value for each moment of all the traces.
pub type Column = Vec<Option<Val>>;

impl Origin {
    pub fn name(&self, subject: &Subject, count: usize) -> String {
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

    pub fn surcharge(&self, kind: Kind) -> u32 {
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

pub fn columns_of(
    subject: &Subject,
    clocks: &Clocks,
    traces: &[Trace],
) -> IndexMap<Origin, Column> {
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
pub fn tidied(column: &mut Column) -> Option<Kind> {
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
    let texts = values().flat_map(|it| it.members().chain([it]).chain(it.held()));
    if FxHashSet::from_iter(texts.filter(|it| matches!(it, Val::Text(_)))).len() > MAX_TEXTS {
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
