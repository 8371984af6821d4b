//! Builds and asks the sorts that stand for JavaScript's types.

use sneakpath_connect::calls::{Callback, Datum, Input, Sort};

const LARGEST_EXACT: i64 = (1 << 53) - 1;

pub(super) const WHOLE: Sort = Sort::Int(-LARGEST_EXACT, LARGEST_EXACT);
/// It has no value. It also stands for a type that is not understood.
pub(super) const NEVER: Sort = Sort::OneOf(Vec::new());

pub(super) fn number() -> Sort {
    Sort::OneOf(vec![WHOLE, Sort::Real])
}

pub(super) fn list(item: Sort) -> Sort {
    Sort::List(item.into())
}

pub(super) fn dictionary(value: Sort) -> Sort {
    Sort::Map(Sort::Text.into(), value.into())
}

pub(super) fn object(class: &str) -> Sort {
    Sort::Object(vec![class.to_owned()])
}

pub(super) fn field(name: &str, sort: Sort, is_optional: bool) -> Input {
    Input { name: name.to_owned(), sort, is_optional, ..Input::default() }
}

/// The members of a union, or else the sort itself.
pub(super) fn options(sort: Sort) -> Vec<Sort> {
    if let Sort::OneOf(options) = sort { options } else { vec![sort] }
}

/// It is flat, and has all its literals in one place.
pub(super) fn union(sorts: impl IntoIterator<Item = Sort>) -> Sort {
    let mut all = Vec::new();
    for sort in sorts.into_iter().flat_map(options) {
        match (sort, all.iter().position(|it| matches!(it, Sort::Among(_)))) {
            (Sort::Any, _) => return Sort::Any,
            (Sort::Among(more), Some(place)) => {
                let Sort::Among(values) = &mut all[place] else { continue };
                let new = Vec::from_iter(more.into_iter().filter(|it| !values.contains(it)));
                values.extend(new);
            }
            (sort, _) if !all.contains(&sort) => all.push(sort),
            _ => {}
        }
    }
    if all.len() == 1 { all.remove(0) } else { Sort::OneOf(all) }
}

/// Without `undefined`, and whether that was a part of it.
pub(super) fn defined(sort: Sort) -> (Sort, bool) {
    let options = options(sort);
    let has_void = options.contains(&Sort::Void);
    (union(options.into_iter().filter(|it| *it != Sort::Void)), has_void)
}

/// Whether a type checker would take the value. An earlier result is trusted.
pub(in crate::javascript) fn fits(value: &Datum, sort: &Sort) -> bool {
    match (value.bare(), sort) {
        (_, Sort::Any) | (Datum::Earlier(_), _) => true,
        (_, Sort::OneOf(options)) => options.iter().any(|it| fits(value, it)),
        (value, Sort::Among(values)) => values.contains(value),
        (Datum::Null, Sort::Null)
        | (Datum::Void(), Sort::Void)
        | (Datum::Bool(_), Sort::Bool)
        | (Datum::Int(_), Sort::Int(..) | Sort::Real)
        | (Datum::Real(_), Sort::Real)
        | (Datum::Text(_), Sort::Text)
        | (Datum::Bytes(_), Sort::Bytes) => true,
        (Datum::List(items), Sort::List(item)) | (Datum::Set(items), Sort::Set(item)) => {
            items.iter().all(|it| fits(it, item))
        }
        (Datum::Tuple(items) | Datum::List(items), Sort::Tuple(sorts)) => {
            items.len() == sorts.len() && items.iter().zip(sorts).all(|(it, sort)| fits(it, sort))
        }
        (Datum::Map(entries), Sort::Map(keys, values)) => {
            entries.iter().all(|(key, it)| fits(key, keys) && fits(it, values))
        }
        (Datum::Record(given), Sort::Record(fields)) => {
            let given = Vec::from_iter(given.iter().filter(|it| it.1 != Datum::Omitted()));
            let is_met = |field: &Input| match given.iter().find(|it| it.0 == field.name) {
                Some((_, value)) => fits(value, &field.sort),
                None => field.is_optional,
            };
            fields.iter().all(is_met)
                && given.iter().all(|it| fields.iter().any(|field| field.name == it.0))
        }
        (Datum::Callback(Callback::Gives(value)), Sort::Callback(result)) => {
            **result == Sort::Void || fits(value, result)
        }
        (Datum::Callback(_), Sort::Callback(_)) => true,
        _ => false,
    }
}
