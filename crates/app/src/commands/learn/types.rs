//! The narrowest type of a model that holds the values which were sent or seen.

use std::sync::Arc;

use indexmap::IndexSet;
use sneakpath_model::{Collection, Field, Record, Type, Value};

/// The most that a list of a model can hold.
const MAX_CAPACITY: usize = 4096;

/// `None` if they are of different kinds. A record gets that `name`.
pub fn type_of(values: &[&Value], name: &str) -> Option<Type> {
    let present = Vec::from_iter(values.iter().copied().filter(|it| **it != Value::Null));
    let ty = match present.first() {
        None | Some(Value::Bool(_)) => Type::Bool,
        Some(Value::Text(_)) => Type::Text(
            IndexSet::<_>::from_iter(present.iter().map(ToString::to_string)).into_iter().collect(),
        ),
        Some(Value::List(_)) => list_of(&present, name)?,
        Some(Value::Object(first)) if !first.is_empty() => record_of(&present, first.keys(), name)?,
        Some(_) => number_of(&present)?,
    };
    let is_alike = |value: &&Value| match (value, present[0]) {
        (Value::Int(_) | Value::Real(_), Value::Int(_) | Value::Real(_)) => true,
        (one, other) => std::mem::discriminant(*one) == std::mem::discriminant(other),
    };
    let ty = if present.len() < values.len() { Type::Optional(Arc::new(ty)) } else { ty };
    (present.iter().all(is_alike) && values.iter().all(|it| ty.encode(it).is_some())).then_some(ty)
}

fn number_of(values: &[&Value]) -> Option<Type> {
    let whole = values.iter().map(|it| if let Value::Int(it) = it { Some(*it) } else { None });
    Some(match whole.collect::<Option<Vec<_>>>() {
        Some(all) => Type::Range { min: *all.iter().min()?, max: *all.iter().max()? },
        None => Type::real(),
    })
}

fn list_of(values: &[&Value], name: &str) -> Option<Type> {
    let lists =
        values.iter().filter_map(|it| if let Value::List(it) = it { Some(it) } else { None });
    let capacity = lists.clone().map(Vec::len).max()?.max(1);
    let element = type_of(&Vec::from_iter(lists.flatten()), name)?;
    (capacity <= MAX_CAPACITY && !element.is_real())
        .then(|| Type::Collection(Arc::new(Collection { is_set: false, element, capacity })))
}

fn record_of<'a>(
    values: &[&Value],
    names: impl ExactSizeIterator<Item = &'a String>,
    name: &str,
) -> Option<Type> {
    let size = names.len();
    let field = |field: &String| {
        let parts = values.iter().map(|value| match value {
            Value::Object(fields) if fields.len() == size => fields.get(field),
            _ => None,
        });
        let ty = type_of(&parts.collect::<Option<Vec<_>>>()?, &format!("{name}_{field}"))?;
        Some(Field { name: field.clone(), ty })
    };
    let fields = names.map(field).collect::<Option<_>>()?;
    Some(Type::Record(Arc::new(Record { name: name.to_owned(), fields })))
}

/// A value of the type, as a model spells it.
pub fn literal(ty: &Type, value: &Value) -> String {
    ty.encode(value).map_or_else(|| "_".to_owned(), |items| ty.show(&items))
}

/// How many values it has, if that is quick to say.
pub fn size(ty: &Type) -> Option<u64> {
    match ty {
        Type::Bool => Some(2),
        Type::Range { min, max } => max.abs_diff(*min).checked_add(1),
        Type::Text(texts) => Some(texts.len() as u64),
        Type::Optional(inner) => size(inner)?.checked_add(1),
        _ => None,
    }
}

/// The records in it, the inner first.
pub fn records_in(ty: &Type) -> Vec<&Record> {
    let inner = ty.part_types().into_iter().flat_map(records_in);
    inner.chain(if let Type::Record(own) = ty { Some(&**own) } else { None }).collect()
}
