//! Checks a value with `assert_eq!`, or with a pattern where its type cannot be compared.

use sneakpath_connect::calls::Datum;
use sneakpath_emit::{Result, commas};

use super::literals::{Literals, bytes, items, misfit, real, variant};
use crate::rust::caller::ty::{Literal, Ty, tuple};
use crate::rust::spelling::SPELLING;

/// A real with more digits is likely to be rounded, and is compared with a tolerance.
const LONGEST_EXACT: usize = 8;
const TOLERANCE_DIGITS: f64 = 9.0;
/// What is nearer to zero has the tolerance of this.
const SMALLEST_SIZE: f64 = 0.001;

/// `operand` is `code` in a form that a method may follow. It is not moved.
pub(super) fn of(ty: &Ty, code: &str, operand: &str, expected: &Datum) -> Result<String> {
    let holds = |condition: String| format!("assert!({condition});");
    let equals = |code: &str, value: String| format!("assert_eq!({code}, {value});");
    let is_exact = ty.is_comparable() && is_exact(expected);
    let plain = Literals::default();
    let is_empty = items(ty, expected).is_ok_and(|items| items.is_empty());
    Ok(match (ty, ty.referent(), expected.bare()) {
        (Ty::Bool, _, Datum::Bool(true)) => holds(code.to_owned()),
        (Ty::Bool, _, Datum::Bool(false)) => holds(format!("!{operand}")),
        (_, Ty::Option(_), Datum::Null) if !is_exact => holds(format!("{operand}.is_none()")),
        (Ty::Option(inner), ..) if inner.is_void() => holds(format!("{operand}.is_some()")),
        (_, Ty::Str | Ty::Text(_), Datum::Text(text)) if depth(ty) <= 1 => {
            let lending = if *ty == Ty::Str { "&" } else { "" };
            equals(&format!("{lending}{code}"), SPELLING.string_literal(text))
        }
        (Ty::Option(inner), _, Datum::Text(text)) if matches!(**inner, Ty::Text(_)) => {
            let text = SPELLING.string_literal(text);
            equals(&format!("{operand}.as_deref()"), format!("Some({text})"))
        }
        (_, Ty::Displayed(_), _) => {
            equals(&format!("{operand}.to_string()"), text_of(ty, expected)?)
        }
        (_, Ty::Slice(_) | Ty::List(..) | Ty::Set(..) | Ty::Map(..), _) if is_empty => {
            holds(format!("{operand}.is_empty()"))
        }
        (Ty::Real(_), ..) if !is_exact => holds(nearness(ty, operand, expected)?),
        (_, Ty::Slice(item) | Ty::List(_, item), _) if is_sliced(ty.referent()) => {
            let items = items(ty, expected)?;
            let whole =
                if matches!(ty, Ty::List(..)) { code.to_owned() } else { format!("{operand}[..]") };
            match bytes(item, &items) {
                _ if !is_exact => {
                    holds(matching(&Ty::Slice(item.clone()), &format!("{operand}[..]"), expected)?)
                }
                Some(bytes) => equals(&format!("&{operand}[..]"), bytes),
                None => equals(&whole, format!("[{}]", compared_items(item, &items)?)),
            }
        }
        _ if is_exact => equals(code, plain.of(ty, expected)?),
        _ => holds(matching(ty, code, expected)?),
    })
}

fn depth(ty: &Ty) -> usize {
    if let Ty::Ref(inner) | Ty::Mut(inner) = ty { 1 + depth(inner) } else { 0 }
}

fn is_sliced(ty: &Ty) -> bool {
    matches!(ty, Ty::Slice(_)) || matches!(ty, Ty::List(path, _) if path == "Vec")
}

/// Items of two types can be compared, so the left side does not tell the type of an empty one.
fn compared_items(ty: &Ty, items: &[Datum]) -> Result<String> {
    let shows_type = matches!(ty.referent(), Ty::Slice(_) | Ty::List(..))
        && items.first().is_some_and(|first| first.parts().is_empty());
    let ty = if matches!(ty, Ty::Text(_)) { &Ty::Str } else { ty };
    Literals { shows_type, ..Literals::default() }.all(ty, items)
}

fn reals(value: &Datum) -> Vec<f64> {
    let mut reals = Vec::new();
    value.visit(&mut |part| {
        if let Datum::Real(real) = part {
            reals.push(real.get());
        }
    });
    reals
}

fn is_exact(value: &Datum) -> bool {
    reals(value).iter().all(|real| !real.is_nan() && format!("{real:?}").len() <= LONGEST_EXACT)
}

fn nearness(ty: &Ty, operand: &str, expected: &Datum) -> Result<String> {
    let number = real(expected.bare()).ok_or_else(|| misfit(ty))?;
    let literal = |real: f64| Literals::default().of(ty, &real.into());
    let power = number.abs().max(SMALLEST_SIZE).log10().floor() - TOLERANCE_DIGITS;
    let sign = if number < 0.0 { '+' } else { '-' };
    Ok(match number {
        _ if number.is_nan() => format!("{operand}.is_nan()"),
        _ if is_exact(expected) => format!("{operand} == {}", literal(number)?),
        _ => format!("({operand} {sign} {}).abs() < 1e{power}", literal(number.abs())?),
    })
}

fn text_of(ty: &Ty, value: &Datum) -> Result<String> {
    let text = value.object().and_then(|it| it.text.as_deref()).ok_or_else(|| misfit(ty))?;
    Ok(SPELLING.string_literal(text))
}

fn matching(ty: &Ty, code: &str, expected: &Datum) -> Result<String> {
    let mut guards = Guards(Vec::new());
    let pattern = guards.pattern(ty, expected)?;
    let guard =
        if guards.0.is_empty() { String::new() } else { format!(" if {}", guards.0.join(" && ")) };
    Ok(format!("matches!({code}, {pattern}{guard})"))
}

/// The conditions on the parts that no pattern can say.
struct Guards(Vec<String>);

impl Guards {
    /// Each reference is written out, which all editions read alike.
    fn pattern(&mut self, ty: &Ty, value: &Datum) -> Result<String> {
        let plain = Literals::default();
        // No variable of a test has `_` before a digit.
        let name = format!("part_{}", self.0.len() + 1);
        let guard = match (ty, value.bare()) {
            (_, Datum::Record(fields)) if fields.is_empty() => return Ok("_".to_owned()),
            (Ty::Bool | Ty::Int(_) | Ty::Char, _) | (Ty::Option(_), Datum::Null) => {
                return plain.of(ty, value);
            }
            _ if ty.is_str() => return plain.of(ty, value),
            (Ty::Ref(inner), _) => return Ok(format!("&{}", self.pattern(inner, value)?)),
            (Ty::Mut(inner), _) => return Ok(format!("&mut {}", self.pattern(inner, value)?)),
            (Ty::Option(inner), _) => return Ok(format!("Some({})", self.pattern(inner, value)?)),
            (Ty::Tuple(types), _) => return self.each(types.iter(), &items(ty, value)?).map(tuple),
            (Ty::Slice(item) | Ty::Array(item, _), _) => {
                let parts = self.each(std::iter::repeat(&**item), &items(ty, value)?)?;
                return Ok(format!("[{}]", commas(parts)));
            }
            (Ty::Enum(it), _) => {
                let (variant, fields) = variant(it, value).ok_or_else(|| misfit(ty))?;
                return self.fields(variant, fields, None);
            }
            (Ty::Record(it), _) => return self.fields(it, &items(ty, value)?, Some("..")),
            (Ty::Real(_), _) => nearness(ty, &name, value)?,
            (Ty::Text(_), _) => format!("{name} == {}", plain.of(&Ty::Str, value)?),
            (Ty::Displayed(_), _) => format!("{name}.to_string() == {}", text_of(ty, value)?),
            (Ty::List(_, item), _) if is_sliced(ty) => {
                matching(&Ty::Slice(item.clone()), &format!("{name}[..]"), value)?
            }
            (Ty::Pointer(_, inner), _) => matching(inner, &format!("**{name}"), value)?,
            _ if reals(value).iter().any(|real| real.is_nan()) => return Err(misfit(ty)),
            _ => format!("*{name} == {}", Literals { shows_type: true, ..plain }.of(ty, value)?),
        };
        self.0.push(guard);
        Ok(if matches!(ty, Ty::Real(_)) { name } else { format!("ref {name}") })
    }

    fn each<'t>(
        &mut self,
        types: impl Iterator<Item = &'t Ty>,
        parts: &[Datum],
    ) -> Result<Vec<String>> {
        types.zip(parts).map(|(ty, part)| self.pattern(ty, part)).collect()
    }

    fn fields(&mut self, of: &Literal, fields: &[Datum], rest: Option<&str>) -> Result<String> {
        Ok(of.with(self.each(of.types(), fields)?, rest))
    }
}
