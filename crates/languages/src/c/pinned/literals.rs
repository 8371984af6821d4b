//! Data as C writes it, and the assertions that compare it.

use sneakpath_connect::calls::Datum;
use sneakpath_emit::pinned::Lines;
use sneakpath_emit::{EmitError, Result, commas};

use crate::c::caller::data::{Data, Form, member};
use crate::c::spelling::SPELLING;

/// Makes the code for the result of an earlier step.
pub(super) type Earlier<'a> = &'a dyn Fn(usize) -> String;

pub(super) fn unfit(data: &Data) -> EmitError {
    EmitError::Inexpressible(format!("a value does not fit the type `{}`", data.name))
}

/// An initialiser, which for a struct is no expression.
pub(super) fn literal(data: &Data, value: &Datum, earlier: Earlier<'_>) -> Result<String> {
    Ok(match (&data.form, value) {
        (_, Datum::Earlier(step)) => earlier(*step),
        (_, Datum::Null) => "NULL".to_owned(),
        (_, Datum::Bool(truth)) => truth.to_string(),
        (Form::Float, Datum::Real(real)) => real_literal(real.get() as f32, "f"),
        (_, Datum::Real(real)) => real_literal(real.get(), ""),
        // C reads a minus as an operator, and no type holds the number after this one.
        (_, Datum::Int(i64::MIN)) => format!("({} - 1)", i64::MIN + 1),
        (_, Datum::Int(whole)) => whole.to_string(),
        (Form::Int(..), Datum::Typed(_, digits)) => match &**digits {
            Datum::Text(digits) => format!("{}u", digits.parse::<u64>().map_err(|_| unfit(data))?),
            _ => return Err(unfit(data)),
        },
        (Form::Letter, Datum::Text(text)) => match text.as_str() {
            "'" => r"'\''".to_owned(),
            "\"" => "'\"'".to_owned(),
            "\0" => r"'\0'".to_owned(),
            _ => SPELLING.string_literal(text).replace('"', "'"),
        },
        (Form::Text | Form::Chars, Datum::Text(text)) => SPELLING.string_literal(text),
        (Form::Text | Form::Chars, Datum::Bytes(bytes)) => {
            format!("\"{}\"", String::from_iter(bytes.iter().map(|it| format!("\\{it:03o}"))))
        }
        (Form::Enum(all), Datum::Member(_, name)) => {
            all.iter().find(|it| member(it, all) == *name).ok_or_else(|| unfit(data))?.clone()
        }
        (Form::Record(_), Datum::Record(_)) => {
            let given = fields(data, value)?.into_iter().filter(|(.., value)| !is_zero(value));
            let given = given
                .map(|(name, data, it)| Ok(format!(".{name} = {}", literal(data, it, earlier)?)));
            braces(given.collect::<Result<_>>()?)
        }
        _ => return Err(unfit(data)),
    })
}

/// What is left out is zero.
pub(super) fn braces(items: Vec<String>) -> String {
    if items.is_empty() { "{0}".to_owned() } else { format!("{{{}}}", commas(items)) }
}

/// Those of an array.
pub(super) fn items(value: &Datum) -> Option<Vec<Datum>> {
    match value {
        Datum::List(items) => Some(items.clone()),
        Datum::Bytes(bytes) => Some(bytes.iter().map(|&it| Datum::Int(it.into())).collect()),
        _ => None,
    }
}

/// `code` is used more than once only for a struct, or a pointer to one.
pub(super) fn assertions(code: &str, data: &Data, expected: &Datum) -> Result<Lines> {
    let of_fields = |record: &Data, access: &str| {
        let each = fields(record, expected)?.into_iter();
        let each =
            each.map(|(name, data, it)| assertions(&format!("{code}{access}{name}"), data, it));
        Ok::<_, EmitError>(each.collect::<Result<Vec<_>>>()?.concat())
    };
    let written = || known(data, expected);
    Ok(vec![match (&data.form, expected) {
        (Form::Void, _) => format!("{code};"),
        (_, Datum::Null) => format!("EXPECT({code} == NULL);"),
        (Form::Text | Form::Pointer(_), Datum::Object(_)) => format!("EXPECT({code} != NULL);"),
        (Form::Pointer(record), _) => {
            return Ok(
                [vec![format!("EXPECT({code} != NULL);")], of_fields(record, "->")?].concat()
            );
        }
        (Form::Record(_), _) => return of_fields(data, "."),
        (_, Datum::Bool(truth)) => format!("EXPECT({}{code});", if *truth { "" } else { "!" }),
        (_, Datum::Real(real)) if real.get().is_nan() => format!("EXPECT(isnan({code}));"),
        (_, Datum::Real(real)) if real.get().is_finite() => {
            format!("EXPECT_REAL({code}, {});", written()?)
        }
        (Form::Text | Form::Chars, _) => format!("EXPECT_TEXT({code}, {});", written()?),
        (_, Datum::Int(_)) => format!("EXPECT_INT({code}, {});", written()?),
        _ => format!("EXPECT({code} == {});", written()?),
    }])
}

pub(super) fn item_assertions(array: &str, item: &Data, expected: &[Datum]) -> Result<Lines> {
    let is_whole = |it: &Datum| matches!(it, Datum::Int(_) | Datum::Bool(_) | Datum::Member(..));
    if expected.len() > 1 && expected.iter().all(is_whole) {
        let all = expected.iter().map(|it| known(item, it)).collect::<Result<Vec<_>>>()?;
        return Ok(vec![format!("EXPECT_INTS({array}, {});", commas(all))]);
    }
    let each =
        expected.iter().enumerate().map(|(at, it)| assertions(&format!("{array}[{at}]"), item, it));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

/// The literal of a value that owes nothing to earlier steps.
fn known(data: &Data, value: &Datum) -> Result<String> {
    match value {
        Datum::Earlier(_) => Err(unfit(data)),
        _ => literal(data, value, &|_| String::new()),
    }
}

fn fields<'a>(data: &'a Data, value: &'a Datum) -> Result<Vec<(&'a str, &'a Data, &'a Datum)>> {
    let (Form::Record(fields), Datum::Record(values)) = (&data.form, value) else {
        return Err(unfit(data));
    };
    let typed = |(name, value): &'a (String, Datum)| {
        let field = fields.iter().find(|(own, _)| own == name).ok_or_else(|| unfit(data))?;
        Ok((name.as_str(), &field.1, value))
    };
    values.iter().map(typed).collect()
}

/// What a value is whose bytes are all zero.
pub(super) fn zero(data: &Data) -> Datum {
    match &data.form {
        Form::Float | Form::Double => 0.0.into(),
        Form::Text => Datum::Null,
        Form::Chars => Datum::Text(String::new()),
        Form::Record(fields) => {
            Datum::Record(fields.iter().map(|(name, it)| (name.clone(), zero(it))).collect())
        }
        _ => Datum::Int(0),
    }
}

fn is_zero(value: &Datum) -> bool {
    matches!(value, Datum::Int(0) | Datum::Bool(false) | Datum::Null) || *value == 0.0.into()
}

fn real_literal<T: Copy + Into<f64> + std::fmt::Debug>(real: T, suffix: &str) -> String {
    match real.into() {
        f64::INFINITY => "INFINITY".to_owned(),
        f64::NEG_INFINITY => "-INFINITY".to_owned(),
        wide if wide.is_nan() => "NAN".to_owned(),
        _ => format!("{real:?}{suffix}"),
    }
}
