//! The type that holds some values.

use std::collections::BTreeSet;

use crate::class::value::{Kind, Val};

/// What the numbers in a type are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ranges {
    Open,
    /// From 0, or less, to the largest that was seen.
    Seen,
    Timer,
}

/// A collection has at least that much room. `None` if no one type holds them all.
pub fn type_of(values: &[&Val], ranges: Ranges, room: usize) -> Option<String> {
    let members = Vec::from_iter(values.iter().flat_map(|it| it.members()));
    let capacity =
        values.iter().filter_map(|it| it.size()).max().unwrap_or_default().max(room).max(1);
    let of_members = |ranges| {
        if members.is_empty() { Some("int".to_owned()) } else { type_of(&members, ranges, room) }
    };
    let numbers = || values.iter().filter_map(|it| it.int());
    let plain = match Kind::of_all(values.iter().copied())? {
        Kind::Bool => "bool".to_owned(),
        Kind::Int => match ranges {
            Ranges::Open => "int".to_owned(),
            Ranges::Timer => "timer".to_owned(),
            Ranges::Seen => format!("{}..{}", numbers().min()?.min(0), numbers().max()?),
        },
        Kind::Text => {
            let texts =
                BTreeSet::from_iter(values.iter().copied().filter(|it| **it != Val::Missing));
            Val::Set(texts.into_iter().cloned().collect()).to_string()
        }
        Kind::List => format!("list({}, {capacity})", of_members(ranges)?),
        Kind::Set => format!("set({}, {capacity})", of_members(ranges)?),
        Kind::Map => {
            let held = Vec::from_iter(
                values.iter().filter_map(|it| it.entries()).flatten().map(|it| &it.1),
            );
            let keys = of_members(if room == 0 { Ranges::Seen } else { Ranges::Open })?;
            format!("map({keys}, {}, {capacity})", type_of(&held, ranges, room)?)
        }
    };
    Some(if values.contains(&&Val::Missing) { plain + "?" } else { plain })
}
