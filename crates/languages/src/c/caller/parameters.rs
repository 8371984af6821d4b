//! Decides what each parameter is: C writes an array, a result and an object all as pointers.

use serde_json::{Value, json};

use super::classes::{Classes, Public};
use super::data::{Data, Form, is_count, is_length, or_null, stem};
use super::signature::{Parameter, Passing, TEXT_ROOM};
use crate::c::driver::definition::{self, Reach};
use crate::c::driver::types::{Base, FUNCTION, Type};

/// The runtime has room for so many.
const MOST_PARAMETERS: usize = 16;
/// A search seldom makes longer lists.
const HIGHEST_INDEX: i64 = 12;
const INDEX_WORDS: &str = "at begin end first from hi high i idx index j l last left lo low mid \
    middle off offset pos position r right start stop to";
const OUTPUT_WORDS: [&str; 7] = ["buf", "buffer", "out", "output", "dst", "dest", "result"];

/// How a function is given the object that it belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Own {
    None,
    /// As its first parameter.
    Receiver,
    /// The parameter at this place is where it puts a new one, or a pointer to that.
    Fresh(usize),
}

#[derive(Default)]
pub(super) struct Parameters {
    pub all: Vec<Parameter>,
    /// As the catalogue has them.
    pub inputs: Vec<Value>,
    /// Whether only the arguments keep the function within its arrays, and no rule says how.
    pub trusts_arguments: bool,
}

/// The error says why it cannot be called.
pub(super) fn of(
    public: Public<'_>,
    own: Own,
    classes: &Classes<'_>,
) -> Result<Parameters, String> {
    let (types, named) = (&public.function.parameters, &public.definition.parameters);
    if public.definition.has_odd_parameters || types.len() != named.len() {
        return Err("it takes `...`, an array of arrays, or parameters in the old style".to_owned());
    }
    if types.len() > MOST_PARAMETERS {
        return Err(format!("it has more than {MOST_PARAMETERS} parameters"));
    }
    let may_count = |place: usize| {
        let is_named = |it: &definition::Parameter| {
            is_count(&it.name) || types[place].underlying == "size_t" && !is_index(&it.name)
        };
        named.get(place).is_some_and(is_named) && types[place].range().is_some()
    };
    let passing = |(place, ty): (usize, &Type)| match own {
        Own::Fresh(fresh) if fresh == place => Ok(Passing::Fresh),
        _ => passing(public, place, may_count(place + 1), classes).ok_or_else(|| refusal(ty)),
    };
    let mut passings = types.iter().enumerate().map(passing).collect::<Result<Vec<_>, _>>()?;
    for place in (0..types.len()).filter(|&place| may_count(place)) {
        let counted = counted_before(place, &passings, named).or_else(|| {
            let is_next = matches!(passings.get(place + 1), Some(Passing::Items { .. }));
            (is_next && is_count(&named[place].name) && !may_count(place + 2)).then_some(place + 1)
        });
        if let Some(counted) = counted {
            passings[place] = Passing::Length(counted);
        }
    }
    let has_unsized = pair_unsized(&mut passings);
    let has_free_integer =
        passings.iter().any(|it| matches!(it, Passing::Copy(Data { form: Form::Int(..), .. })));
    let has_memory = passings.iter().zip(named).any(|(passing, named)| match passing {
        Passing::Copy(data) => data.form == Form::Text,
        Passing::One(_) | Passing::Object { .. } => named.reach == Reach::Many,
        other => matches!(other, Passing::Items { .. }),
    });
    let has_buffer = passings.iter().any(is_buffer);
    let trusts_arguments = has_unsized || has_free_integer && (has_memory || has_buffer);

    let mut found = Parameters { trusts_arguments, ..Parameters::default() };
    for (place, (passing, named)) in passings.into_iter().zip(named).enumerate() {
        let most = match &named.name {
            name if trusts_arguments && is_index(name) => Some(HIGHEST_INDEX),
            name if has_buffer && is_count(name) => i64::try_from(TEXT_ROOM).ok(),
            _ => None,
        };
        let sort =
            sort(&passing, most, named.is_tested).filter(|_| place > 0 || own != Own::Receiver);
        found.all.push(Parameter { passing, input: sort.as_ref().map(|_| found.inputs.len()) });
        found.inputs.extend(sort.map(|sort| json!({"name": named.name, "sort": sort})));
    }
    Ok(found)
}

fn passing(
    public: Public<'_>,
    place: usize,
    has_count: bool,
    classes: &Classes<'_>,
) -> Option<Passing> {
    let (ty, named) = (&public.function.parameters[place], &public.definition.parameters[place]);
    let data = |ty: &Type| {
        Data::of(ty, &public.unit.declarations).filter(|_| !ty.base_name.ends_with(' '))
    };
    if let Some(class) = classes.of(ty) {
        return Some(Passing::Object { owner: class.owner.clone(), is_copied: ty.pointers == 0 });
    }
    let item = match (&ty.base, ty.pointers) {
        (Base::Char, 1) if !ty.is_const => {
            return Some(Passing::One(Data {
                name: format!("char[{TEXT_ROOM}]"),
                form: Form::Chars,
            }));
        }
        (Base::Char, 1) | (_, 0) => return data(ty).map(Passing::Copy),
        (Base::Void, 1) if has_count => data(&byte(ty))?,
        _ => data(&ty.item()?)?,
    };
    let is_array = match named.reach {
        Reach::Unknown => has_count || !matches!(item.form, Form::Record(_) | Form::Text),
        reach => reach == Reach::Many || ty.base == Base::Void,
    };
    if !is_array {
        return Some(Passing::One(item));
    }
    // A test would pass literals, which must not be written.
    (item.form != Form::Text || ty.is_const).then(|| Passing::Items {
        are_bytes: item.form == Form::Int(0, 255),
        item,
        least: named.length.unwrap_or(0),
        partner: None,
    })
}

/// What a `void *` with a length points to.
pub(super) fn byte(pointer: &Type) -> Type {
    let name = "unsigned char".to_owned();
    Type {
        base: Base::Int,
        base_name: name.clone(),
        underlying: name,
        pointers: 0,
        ..pointer.clone()
    }
}

fn refusal(ty: &Type) -> String {
    match &ty.base {
        Base::Record(name) if name == FUNCTION => "it takes a pointer to a function".to_owned(),
        _ => format!("nothing makes its argument of the type `{}`", ty.name().trim_end()),
    }
}

fn is_index(name: &str) -> bool {
    let stem = stem(name);
    stem.split('_').any(|word| INDEX_WORDS.split(' ').any(|it| it == word))
}

fn is_buffer(passing: &Passing) -> bool {
    matches!(passing, Passing::One(Data { form: Form::Chars, .. }))
}

/// The parameter whose length this one is. In `(a, b, count)` that is the first.
fn counted_before(
    count: usize,
    passings: &[Passing],
    named: &[definition::Parameter],
) -> Option<usize> {
    let is_text =
        |it: &Passing| is_buffer(it) || matches!(it, Passing::Copy(Data { form: Form::Text, .. }));
    let before = || passings[..count].iter().rev();
    let arrays = before().take_while(|it| matches!(it, Passing::Items { .. })).count();
    if arrays > 0 {
        return Some(count - arrays);
    }
    let text =
        count.checked_sub(1).filter(|_| before().take_while(|it| is_text(it)).count() == 1)?;
    // Beside room for a result, it is the capacity.
    let is_output = is_buffer(&passings[text])
        && (OUTPUT_WORDS.iter().any(|word| stem(&named[text].name).ends_with(word))
            || !named[count].name.contains("len"));
    (is_length(&named[count].name) && !is_output).then_some(text)
}

/// An array with no length of its own is made as long as the one before it. Tells if there is any.
fn pair_unsized(passings: &mut [Passing]) -> bool {
    let counted = passings.iter().filter_map(|it| match it {
        Passing::Length(of) => Some(*of),
        _ => None,
    });
    let (counted, mut last, mut has_any) = (Vec::from_iter(counted), None, false);
    for (place, passing) in passings.iter_mut().enumerate() {
        let Passing::Items { partner, least, .. } = passing else { continue };
        if !counted.contains(&place) && *least == 0 {
            (*partner, has_any) = (last, true);
        }
        last = Some(place);
    }
    has_any
}

/// `None` unless it is an input. `most` bounds an integer that must lie within an array.
fn sort(passing: &Passing, most: Option<i64>, may_be_null: bool) -> Option<Value> {
    let (sort, is_pointer) = match (passing, most) {
        (Passing::Length(_) | Passing::Fresh, _) => return None,
        (Passing::Copy(Data { form: Form::Int(_, own), .. }), Some(most)) => {
            (json!({"int": [0, most.min(*own)]}), false)
        }
        (Passing::Copy(data), _) => (data.sort(), data.form == Form::Text),
        (Passing::One(Data { form: Form::Text, name }), _) => {
            (json!(if name.starts_with("const") { "text" } else { "null" }), false)
        }
        (Passing::One(data), _) => (data.sort(), true),
        (Passing::Items { are_bytes: true, .. }, _) => (json!("bytes"), true),
        (Passing::Items { item, .. }, _) => (json!({"list": item.sort()}), true),
        (Passing::Object { owner, is_copied }, _) => (json!({"object": [owner]}), !is_copied),
    };
    Some(if is_pointer && may_be_null { or_null(&sort) } else { sort })
}
