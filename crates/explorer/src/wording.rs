//! Scripts and results as text for people, in no particular language.

use sneakpath_connect::calls::{COLLECTION, Callback, Catalogue, Datum, Step, Usage};
use sneakpath_emit::commas;

/// One for each call or wait, as in `a = Stack(2)` and `a.push(1)`.
pub fn calls_in_words(catalogue: &Catalogue, script: &[Step]) -> Vec<String> {
    let used = Vec::from_iter(script.iter().filter(|it| it.call().is_some()).flat_map(Step::needs));
    let named = Vec::from_iter((0..script.len()).filter(|it| used.contains(it)));
    let name = |step: usize| match named.iter().position(|&it| it == step).unwrap_or_default() {
        number @ ..26 => char::from(b'a' + number as u8).to_string(),
        number => format!("v{number}"),
    };
    let said = script.iter().enumerate().filter_map(|(place, step)| {
        let call = match step {
            Step::Inspect(_) => return None,
            Step::Wait(time) => return Some(format!("wait({time}ms)")),
            Step::Call(call) => call,
        };
        let callable = &catalogue.callables[call.callable];
        let given = call.arguments.iter().zip(&callable.inputs).enumerate();
        let given = given.filter(|(_, (it, _))| **it != Datum::Omitted()).enumerate();
        let arguments =
            commas(given.map(|(shown, (place, (value, input)))| match shown == place {
                true => said(value, &name),
                false => format!("{}={}", input.name, said(value, &name)),
            }));
        let head =
            call.receiver.map_or(callable.title(), |it| format!("{}.{}", name(it), callable.name));
        let text = match callable.usage {
            _ if callable.owner == COLLECTION && !arguments.is_empty() => {
                format!("{}[{arguments}]", call.receiver.map(name).unwrap_or_default())
            }
            Usage::Getter => head,
            Usage::Setter => format!("{head} = {arguments}"),
            _ => format!("{head}({arguments})"),
        };
        Some(if named.contains(&place) { format!("{} = {text}", name(place)) } else { text })
    });
    said.collect()
}

pub fn datum_in_words(value: &Datum) -> String {
    said(value, &|_| "an earlier result".to_owned())
}

fn said(value: &Datum, name: &dyn Fn(usize) -> String) -> String {
    let all = |items: &[Datum]| commas(items.iter().map(|it| said(it, name)));
    match value {
        Datum::Void() | Datum::Omitted() => "nothing".to_owned(),
        Datum::Null => "null".to_owned(),
        Datum::Earlier(step) => name(*step),
        Datum::Bool(truth) => truth.to_string(),
        Datum::Int(whole) => whole.to_string(),
        Datum::Real(real) => format!("{:?}", real.get()),
        Datum::Text(text) => format!("{text:?}"),
        Datum::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
        Datum::List(items) => format!("[{}]", all(items)),
        Datum::Tuple(items) => format!("({})", all(items)),
        Datum::Set(items) => format!("{{{}}}", all(items)),
        Datum::Map(entries) => {
            let entry = |(key, it): &(_, _)| format!("{}: {}", said(key, name), said(it, name));
            format!("{{{}}}", commas(entries.iter().map(entry)))
        }
        Datum::Record(fields) => {
            let field =
                |(key, it): &(String, _)| format!("{}: {}", key.escape_debug(), said(it, name));
            format!("{{{}}}", commas(fields.iter().map(field)))
        }
        Datum::Member(_, member) => member.clone(),
        Datum::Typed(_, inner) => said(inner, name),
        Datum::Callback(Callback::Gives(it)) => format!("() => {}", said(it, name)),
        Datum::Callback(Callback::Echoes) => "x => x".to_owned(),
        Datum::Callback(Callback::Throws) => "() => throw".to_owned(),
        Datum::Object(object) => match (&object.text, object.same_as) {
            (Some(text), _) => format!("{}({text:?})", object.class),
            (None, Some(_)) => format!("the same {}", object.class),
            (None, None) => match &object.digest {
                Some(digest) => format!("a large {} with the hash {digest}", object.class),
                None => format!("a {}", object.class),
            },
        },
        Datum::Raised(raised) if raised.message.is_empty() => format!("throws {}", raised.class),
        Datum::Raised(raised) => format!("throws {}({:?})", raised.class, raised.message),
    }
}
