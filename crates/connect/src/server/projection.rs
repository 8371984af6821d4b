//! Placeholders that lead into a value, such as `{/items/*[done=false]/id}` or `{entry/owner}`.
//!
//! A path is a JSON pointer (RFC 6901) with a few more steps. A field of the same name comes first.

use serde_json::Value as Json;
use sneakpath_model::Value;

/// Gives the value of a plain name. The empty name stands for the reply, as JSON.
pub(crate) trait Find: Fn(&str) -> Option<Value> {}

impl<F: Fn(&str) -> Option<Value>> Find for F {}

/// The plain name that a placeholder starts with.
pub(super) fn root(name: &str) -> &str {
    name.split('/').next().unwrap_or(name).trim_end_matches('?')
}

/// All plain names that a placeholder needs: its root, and each `$name` of its filters.
pub(super) fn needed_names(name: &str) -> impl Iterator<Item = &str> {
    let filters = name.split('/').skip(1).filter_map(|step| step.strip_prefix('*'));
    let wanted = filters.flat_map(|it| it.split_inclusive(']')).filter_map(condition);
    [root(name)].into_iter().chain(wanted.filter_map(|(_, it)| it.strip_prefix('$')))
}

/// Whether a placeholder stands for a JSON reply, or for a part of one.
pub(super) fn names_json(name: &str) -> bool {
    matches!(root(name), "" | "json")
}

/// A part of a reply that is null or missing has no value, unless its name ends in `?`.
pub(super) fn look_up(name: &str, find: &impl Find) -> Option<Value> {
    match name.strip_suffix('?') {
        Some(name) => look_up_optional(name, find),
        None => follow(name, find).filter(|value| *value != Value::Null || !names_json(name)),
    }
}

/// A missing part is null. The value that it should be a part of must be there.
pub(super) fn look_up_optional(name: &str, find: &impl Find) -> Option<Value> {
    let name = name.trim_end_matches('?');
    follow(name, find).or_else(|| find(root(name)).map(|_| Value::Null))
}

fn follow(name: &str, find: &impl Find) -> Option<Value> {
    let Some((root, path)) = name.split_once('/') else { return find(name) };
    let whole = match find(root)? {
        // A captured text may hold JSON.
        Value::Text(text) if !names_json(root) && path != "#" => parse_json(&text)?,
        whole => whole,
    };
    let steps = Vec::from_iter(path.split('/'));
    walk(&whole, &steps, find).or_else(|| match steps.split_last()? {
        (&"#", steps) => size(&walk(&whole, steps, find)?),
        _ => None,
    })
}

fn walk(value: &Value, steps: &[&str], find: &impl Find) -> Option<Value> {
    let Some((&step, rest)) = steps.split_first() else { return Some(value.clone()) };
    if let Some(child) = child(value, step) {
        return walk(child, rest, find);
    }
    if let Some(names) = step.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
        let pick = |name: &str| if name == "." { Some(value) } else { child(value, name) };
        let picked = names.split(',').map(|name| pick(name.trim()).cloned());
        let picked = picked.map(|it| it.unwrap_or(Value::Null));
        return walk(&Value::List(picked.collect()), rest, find);
    }
    // `#` counts the whole projection, not each item.
    let conditions =
        conditions(step.strip_prefix('*').filter(|_| rest.last() != Some(&"#"))?, find)?;
    let fits = |item: &&Value| {
        let holds = |name| child(item, name).unwrap_or(&Value::Null).to_string();
        conditions.iter().all(|(name, wanted)| holds(name) == *wanted)
    };
    let items: Vec<_> = match value {
        Value::List(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => return None,
    };
    let projected = items.into_iter().filter(fits).map(|item| walk(item, rest, find));
    Some(Value::List(projected.map(|it| it.unwrap_or(Value::Null)).collect()))
}

/// The fields and texts of `[done=false][owner=$user]`.
fn conditions<'a>(text: &'a str, find: &impl Find) -> Option<Vec<(&'a str, String)>> {
    let filled = |(name, wanted): (&'a str, &str)| {
        let wanted = match wanted {
            "null" | "none" => Value::Null.to_string(),
            _ if wanted.starts_with('$') => find(&wanted[1..])?.to_string(),
            _ => wanted.to_owned(),
        };
        Some((name, wanted))
    };
    text.split_inclusive(']').map(|it| filled(condition(it)?)).collect()
}

fn condition(text: &str) -> Option<(&str, &str)> {
    let (name, wanted) = text.strip_prefix('[')?.strip_suffix(']')?.split_once('=')?;
    Some((name.trim(), wanted.trim()))
}

fn child<'v>(value: &'v Value, step: &str) -> Option<&'v Value> {
    match value {
        Value::Object(fields) => fields.get(&step.replace("~1", "/").replace("~0", "~")),
        Value::List(items) => items.get(step.parse::<usize>().ok()?),
        _ => None,
    }
}

fn size(value: &Value) -> Option<Value> {
    let size = match value {
        Value::List(items) => items.len(),
        Value::Object(fields) => fields.len(),
        Value::Null => return None,
        single => single.to_string().len(),
    };
    size.try_into().ok().map(Value::Int)
}

pub(crate) fn parse_json(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().as_ref().map(from_json)
}

pub(super) fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        // As a real, an id above 2^63 would lose digits.
        Json::Number(number) if number.is_u64() && !number.is_i64() => {
            Value::Text(number.to_string())
        }
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| Value::Real(number.as_f64().unwrap_or(f64::NAN)), Value::Int),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::List(items.iter().map(from_json).collect()),
        Json::Object(fields) => {
            Value::object(fields.iter().map(|(name, it)| (name.clone(), from_json(it))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_picks_filters_and_counts_the_items_of_a_list() {
        let body = r#"{"all": [{"id": 1, "by": "Ann", "due": 5}, {"id": 2, "by": "Bob"}], "*": 7}"#;
        let find = |name: &str| match name {
            "" => parse_json(body),
            _ => Some(Value::Text("Bob".to_owned())),
        };
        for (path, wanted) in [
            ("/all/*/id", "[1, 2]"),
            ("/all/*/due", "[5, null]"),
            ("/all/*[by=$user]/id", "[2]"),
            ("/all/*[by=Ann][due=null]/#", "0"),
            ("/all/*/(id,by)", r#"[[1, "Ann"], [2, "Bob"]]"#),
            ("/all/#", "2"),
            ("/all/1/due?", "null"),
            ("/all/1/due", ""),
            ("/*", "7"),
            ("user/#", "3"),
        ] {
            assert_eq!(look_up(path, &find), parse_json(wanted), "{path}");
        }
    }
}
