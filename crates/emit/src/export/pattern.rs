//! Outputs with arguments, as the patterns that the templates' helpers read.
//!
//! The helpers split a pattern and an output into words, at brackets and commas. `_` is any word,
//! `...` any rest, `1.5~0.1` a real with its tolerance, `'text'` exactly that text and `Todo#1` a
//! handle. Other words may be spelt as any language would.
//!
//! Where the model's outputs [have parts](have_parts), words also end at `:` and `=`. Then `none` is
//! any language's word for it, and a word with `?` after it may be left out, as the names of a
//! record and its fields may.

use sneakpath_model::{Model, Seen, Type, Value, applied};

use super::datum::Datum;
use super::script::Expected;

/// Whether an output has an optional value, a record or a map.
pub(super) fn have_parts(model: &Model) -> bool {
    let mut parameters = model.outputs.iter().flat_map(|output| &output.parameters);
    parameters.any(|it| it.ty.holds(|ty| ty.is_composite() && ty.collection().is_none()))
}

/// With a gap, if it cannot check all that the model predicts.
pub(super) fn pattern(
    name: &str,
    values: &[Seen<'_>],
    has_parts: bool,
) -> (String, Option<String>) {
    let (mut arguments, mut gap) = (Vec::new(), None);
    for (index, seen) in values.iter().enumerate() {
        let is_last = index + 1 == values.len();
        let argument = match (Expected::of(*seen), seen.ty.optional().unwrap_or(seen.ty)) {
            (Some(expected), _) => word(&expected.datum, has_parts),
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

fn word(datum: &Datum, has_parts: bool) -> String {
    let word = |part| word(part, has_parts);
    match datum {
        Datum::Plain(Value::Null) => "none".to_owned(),
        Datum::Plain(Value::Text(text)) => {
            let ends_word = |it| "()[]{},".contains(it) || has_parts && ":=".contains(it);
            let pieces = text.split(ends_word).map(str::trim).filter(|piece| !piece.is_empty());
            joined(pieces.map(|piece| format!("'{piece}'")))
        }
        Datum::Plain(value) => value.to_string(),
        Datum::Near(real, tolerance) => format!("{real:?}~{tolerance:?}"),
        Datum::Member { name, .. } | Datum::Handle(name) => name.clone(),
        Datum::List(items) | Datum::Set(items) => format!("[{}]", joined(items.iter().map(word))),
        Datum::Map(entries) => {
            let entries = entries.iter().map(|(key, it)| format!("{}:{}", word(key), word(it)));
            format!("{{{}}}", joined(entries))
        }
        Datum::Record { name, fields } => {
            let fields = fields.iter().map(|(field, it)| format!("{field}?:{}", word(it)));
            format!("{name}?({})", joined(fields))
        }
    }
}

fn joined(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(words).join(",")
}
