//! Outputs with arguments, as the patterns that the templates' helpers read.
//!
//! The helpers split a pattern and an output into words, at brackets and commas. `_` is any word,
//! `...` any rest, `1.5~0.1` a real with its tolerance, `'text'` exactly that text and `Todo#1` a
//! handle. Other words may be spelt as any language would.
//!
//! Where the model's outputs [have parts](have_parts), the helpers follow the brackets instead, as
//! the engine does. `[1,2]` is a list, `set[1,2]` a set, `{1:2}` a map, `Point(x:1)` a record and
//! `none` any language's word for it. A text that would be taken for such marks is in double quotes,
//! and then the model's own spelling of the whole output follows after `<or>`.

use sneakpath_model::{Model, Seen, Type, Value, applied};

use super::datum::Datum;
use super::script::Expected;

/// Whether an output has an optional value, a record, a map or a set.
pub(super) fn have_parts(model: &Model) -> bool {
    let has_parts = |ty: &Type| ty.is_composite() && ty.collection().is_none_or(|own| own.is_set);
    let mut parameters = model.outputs.iter().flat_map(|output| &output.parameters);
    parameters.any(|it| it.ty.holds(has_parts))
}

/// With a gap, if it cannot check all that the model predicts.
pub(super) fn of_words(name: &str, values: &[Seen<'_>]) -> (String, Option<String>) {
    let (mut arguments, mut gap) = (Vec::new(), None);
    for (index, seen) in values.iter().enumerate() {
        let is_last = index + 1 == values.len();
        let argument = match (Expected::of(*seen), seen.ty) {
            (Some(expected), _) => spelt(&expected.datum, words_of_text),
            (None, Type::Text(_)) if is_last => "...".to_owned(),
            (None, ty) if !ty.is_composite() => "_".to_owned(),
            (None, _) => {
                gap = (!is_last)
                    .then(|| format!("the arguments of `{name}` after an unpredicted collection"));
                arguments.push(Value::Text("...".to_owned()));
                break;
            }
        };
        arguments.push(Value::Text(argument));
    }
    (applied(name, &arguments), gap)
}

pub(super) fn of_parts(name: &str, values: &[Seen<'_>]) -> String {
    let data = Vec::from_iter(values.iter().map(|it| Expected::of(*it).map(|it| it.datum)));
    let argument = |datum: &Option<Datum>| {
        Value::Text(datum.as_ref().map_or_else(|| "_".to_owned(), |it| spelt(it, whole_text)))
    };
    let pattern = applied(name, &Vec::from_iter(data.iter().map(argument)));
    let mut parts = data.iter().flatten().flat_map(Datum::walk);
    if parts.any(|it| matches!(it, Datum::Plain(Value::Text(text)) if is_ambiguous(text))) {
        let own = applied(name, &Vec::from_iter(values.iter().map(|it| it.value())));
        return format!("{pattern} <or> {}", own.trim());
    }
    pattern
}

fn is_ambiguous(text: &str) -> bool {
    text.is_empty() || text != text.trim() || text.contains(|it| "()[]{},:='\"".contains(it))
}

fn whole_text(text: &str) -> String {
    let quote = if is_ambiguous(text) && !text.contains('"') { '"' } else { '\'' };
    format!("{quote}{text}{quote}")
}

fn words_of_text(text: &str) -> String {
    let pieces = text.split(|it| "()[]{},".contains(it)).map(str::trim);
    joined(pieces.filter(|piece| !piece.is_empty()).map(|piece| format!("'{piece}'")))
}

fn spelt(datum: &Datum, of_text: fn(&str) -> String) -> String {
    let part = |part| spelt(part, of_text);
    match datum {
        Datum::Plain(Value::Null) => "none".to_owned(),
        Datum::Plain(Value::Text(text)) => of_text(text),
        Datum::Plain(value) => value.to_string(),
        Datum::Near(real, tolerance) => format!("{real:?}~{tolerance:?}"),
        Datum::Member { name, .. } | Datum::Handle(name) => name.clone(),
        Datum::List(items) => format!("[{}]", joined(items.iter().map(part))),
        Datum::Set(items) => format!("set[{}]", joined(items.iter().map(part))),
        Datum::Map(entries) => {
            let entries = entries.iter().map(|(key, it)| format!("{}:{}", part(key), part(it)));
            format!("{{{}}}", joined(entries))
        }
        Datum::Record { name, fields } => {
            let fields = fields.iter().map(|(field, it)| format!("{field}:{}", part(it)));
            format!("{name}({})", joined(fields))
        }
    }
}

fn joined(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(words).join(",")
}
