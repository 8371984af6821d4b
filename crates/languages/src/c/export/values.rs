//! The model's values in a module's own structs, arrays and pointers.

use sneakpath_connect::{Kind, Shape};
use sneakpath_emit::commas;
use sneakpath_emit::export::Datum;
use sneakpath_model::Value;

use super::{enumerator_among, scalar};
use crate::c::driver::glue::place::{Place, present};
use crate::c::driver::module::{Declared, Slot};
use crate::c::driver::types::Type;
use crate::c::spelling::SPELLING;
use crate::generated::Misfit;

impl Declared {
    /// The one or two arguments for a slot.
    pub(super) fn argument(
        &self,
        slot: &Slot,
        shape: &Shape,
        datum: &Datum,
    ) -> Result<String, Misfit> {
        match slot {
            Slot::Plain(ty) => self.literal(ty, shape, datum),
            Slot::Array(item) => {
                Ok(format!("{}, {}", self.array(item, shape, datum)?, length(datum)))
            }
            Slot::Object => Ok(format!("POINTER_OF({})", handle_in(datum)?)),
        }
    }

    fn literal(&self, ty: &Type, shape: &Shape, datum: &Datum) -> Result<String, Misfit> {
        let parts = self.initialisers(&Place::new("", ty), shape, datum)?;
        Ok(match &parts[..] {
            [(designator, value)] if designator.is_empty() => value.clone(),
            _ => format!("({}){}", ty.name(), braced(parts)),
        })
    }

    fn array(&self, item: &Type, shape: &Shape, datum: &Datum) -> Result<String, Misfit> {
        if length(datum) == 0 {
            return Ok("NULL".to_owned());
        }
        Ok(format!("({}[]){}", item.name(), braced(self.items("", item, shape, datum)?)))
    }

    fn items(
        &self,
        array: &str,
        item: &Type,
        shape: &Shape,
        datum: &Datum,
    ) -> Result<Vec<(String, String)>, Misfit> {
        let mut all = Vec::new();
        for at in 0..length(datum) {
            let place = Place::new(format!("{array}[{at}]"), item);
            for (place, shape, part) in self.entry(&place, shape, datum, at)? {
                all.extend(self.initialisers(&place, shape, part)?);
            }
        }
        Ok(all)
    }

    /// The item of a collection that is `at` this place in it, or the key and the value of a map's.
    fn entry<'v>(
        &self,
        place: &Place,
        shape: &'v Shape,
        datum: &'v Datum,
        at: usize,
    ) -> Result<Vec<(Place, &'v Shape, &'v Datum)>, Misfit> {
        let Datum::Map(entries) = datum else {
            return Ok(vec![(place.clone(), shape.item(), datum.parts()[at])]);
        };
        let [key, value] = place.entry(&self.declarations, shape)?;
        Ok(vec![(key, shape.key(), &entries[at].0), (value, shape.item(), &entries[at].1)])
    }

    /// Each with its designator. The code of the place is that of the whole.
    fn initialisers(
        &self,
        place: &Place,
        shape: &Shape,
        datum: &Datum,
    ) -> Result<Vec<(String, String)>, Misfit> {
        let Place { code, ty, .. } = place;
        let whole = |value: String| vec![(code.clone(), value)];
        if *datum == Datum::Plain(Value::Null) {
            return Ok(vec![absence(place, shape)?]);
        }
        let mut all = match (datum, &place.count) {
            (_, Some(count)) => {
                let item = place.item_type(shape)?;
                let mut all = match ty.is_pointer() {
                    true => whole(self.array(&item, shape, datum)?),
                    false => self.items(code, &item, shape, datum)?,
                };
                all.push((count.clone(), length(datum).to_string()));
                all
            }
            (Datum::Handle(name), _) => whole(self.handle_value(ty, &SPELLING.method_name(name))?),
            _ if ty.is_pointer() && ty.kind() != Kind::Text => {
                let item = place.item_type(shape)?;
                let held = self.literal(&item, &present(shape), datum)?;
                let is_literal = held.starts_with(&format!("({}){{", item.name()));
                whole(if is_literal {
                    format!("&{held}")
                } else {
                    format!("&({}){{{held}}}", item.name())
                })
            }
            (Datum::List(_) | Datum::Set(_) | Datum::Map(_), _) => {
                self.initialisers(&place.wrapped_list(&self.declarations, shape)?, shape, datum)?
            }
            (Datum::Record { .. }, _) => {
                let places = place.fields(&self.declarations, shape)?;
                let fields = places.iter().zip(&shape.fields).zip(datum.parts());
                let all =
                    fields.map(|((place, (_, shape)), part)| self.initialisers(place, shape, part));
                all.collect::<Result<Vec<_>, _>>()?.concat()
            }
            _ => whole(constant(ty, shape, datum)),
        };
        all.extend(
            place.flag.clone().filter(|_| shape.is_optional).map(|flag| (flag, "1".to_owned())),
        );
        Ok(all)
    }

    fn handle_value(&self, ty: &Type, variable: &str) -> Result<String, Misfit> {
        Ok(match ty.kind() {
            _ if ty.arrays > 0 => return Err(Misfit("takes a handle in an array".to_owned())),
            Kind::Text => format!("{variable}->value"),
            Kind::Other if ty.pointers == 0 => format!("*({} *){variable}->value", ty.name()),
            Kind::Other if self.is_lent(ty) => format!("(void *){variable}->value"),
            Kind::Other if ty.is_opaque() => format!("POINTER_OF({variable})"),
            Kind::Other => format!("&({}){{NUMBER_OF({variable})}}", ty.base_name),
            _ => format!("NUMBER_OF({variable})"),
        })
    }

    /// Whether it points to a struct that some function gives as a whole.
    fn is_lent(&self, ty: &Type) -> bool {
        ty.is_opaque() && self.struct_handles.contains(&ty.base)
    }

    /// Conditions that hold, each once those before it do, exactly if the value is at the place.
    pub(super) fn conditions(
        &self,
        place: &Place,
        shape: &Shape,
        datum: &Datum,
    ) -> Result<Vec<String>, Misfit> {
        let Place { code, ty, .. } = place;
        let mut all = Vec::new();
        if shape.is_optional {
            let (marker, absent) = absence(place, shape)?;
            if *datum == Datum::Plain(Value::Null) {
                return Ok(vec![format!("{marker} == {absent}")]);
            }
            all.push(format!("{marker} != {absent}"));
        } else if ty.is_pointer() && place.count.is_none() {
            all.push(format!("{code} != NULL"));
        }
        let shape = &present(shape);
        match (datum, &place.count) {
            (_, Some(count)) => {
                all.push(format!("{count} == {}", length(datum)));
                all.extend(self.conditions_of_items(place, shape, datum)?);
            }
            (Datum::Handle(name), _) if ty.kind() != Kind::Other || ty.is_opaque() => {
                all.push(self.is_handle(place, &SPELLING.method_name(name)));
            }
            _ if ty.is_pointer() && ty.kind() != Kind::Text => {
                let item = Place::new(format!("(*{code})"), &place.item_type(shape)?);
                all.extend(self.conditions(&item, shape, datum)?);
            }
            (Datum::List(_) | Datum::Set(_) | Datum::Map(_), _) => {
                let list = place.wrapped_list(&self.declarations, shape)?;
                all.extend(self.conditions(&list, shape, datum)?);
            }
            (Datum::Record { .. }, _) => {
                let places = place.fields(&self.declarations, shape)?;
                for ((place, (_, shape)), part) in
                    places.iter().zip(&shape.fields).zip(datum.parts())
                {
                    all.extend(self.conditions(place, shape, part)?);
                }
            }
            (Datum::Near(real, off), _) => {
                all.push(format!("{code} - {real:?} <= {off:?} && {real:?} - {code} <= {off:?}"));
            }
            (Datum::Plain(Value::Bool(value)), _) => {
                all.push(format!("{code} {} 0", if *value { "!=" } else { "==" }));
            }
            (Datum::Member { name, .. }, _) if ty.kind() == Kind::Text => {
                all.push(format!("expect_is_named({code}, {})", SPELLING.string_literal(name)));
            }
            _ if ty.kind() == Kind::Text => {
                all.push(format!("strcmp({code}, {}) == 0", constant(ty, shape, datum)));
            }
            _ => all.push(format!("{code} == {}", constant(ty, shape, datum))),
        }
        Ok(all)
    }

    /// An item of a set or a map may be at any place.
    fn conditions_of_items(
        &self,
        list: &Place,
        shape: &Shape,
        datum: &Datum,
    ) -> Result<Vec<String>, Misfit> {
        let item = list.item_type(shape)?;
        let is_at = |wanted: usize, at: usize| {
            let place = Place::new(format!("{}[{at}]", list.code), &item);
            let parts = self.entry(&place, shape, datum, wanted)?;
            let all = parts.iter().map(|(place, shape, part)| self.conditions(place, shape, part));
            Ok::<_, Misfit>(all.collect::<Result<Vec<_>, _>>()?.concat())
        };
        let mut all = Vec::new();
        for wanted in 0..length(datum) {
            if matches!(datum, Datum::List(_)) || length(datum) == 1 {
                all.extend(is_at(wanted, wanted)?);
                continue;
            }
            let ways =
                (0..length(datum)).map(|at| Ok(format!("({})", is_at(wanted, at)?.join(" && "))));
            all.push(format!("({})", ways.collect::<Result<Vec<_>, Misfit>>()?.join(" || ")));
        }
        Ok(all)
    }

    fn is_handle(&self, Place { code, ty, .. }: &Place, variable: &str) -> String {
        match ty.kind() {
            Kind::Text => format!("expect_is_text({variable}, {code})"),
            Kind::Other if ty.pointers == 0 || self.is_lent(ty) => {
                let (whole, ty) = match ty.item() {
                    Some(item) => (format!("(*{code})"), item),
                    None => (code.clone(), ty.clone()),
                };
                // Padding is no part of a struct's value.
                let fields = self.declarations.fields(&ty);
                let are_scalars = fields
                    .iter()
                    .all(|it| it.ty.is_pointer() || it.ty.pointers == 0 && !it.ty.is_opaque());
                let parts =
                    commas(fields.iter().map(|it| format!("(long long){whole}.{}", it.name)));
                let key =
                    if are_scalars { format!("((long long[]){{{parts}}})") } else { whole.clone() };
                format!("IS_STRUCT({variable}, {whole}, {key})")
            }
            Kind::Other => format!("expect_is_pointer({variable}, {code})"),
            _ => format!("expect_is_number({variable}, (long long){code})"),
        }
    }
}

fn absence(place: &Place, shape: &Shape) -> Result<(String, String), Misfit> {
    let (marker, absent) = place.absence(shape)?;
    let is_null = place.ty.is_pointer() && place.flag.is_none();
    Ok((marker, if is_null { "NULL".to_owned() } else { absent }))
}

/// A boolean, a number, a text or a member of an enumeration.
fn constant(ty: &Type, shape: &Shape, datum: &Datum) -> String {
    let value = match datum {
        Datum::Member { name, .. } => &Value::Text(name.clone()),
        Datum::Near(real, _) => &Value::Real(*real),
        Datum::Plain(value) => value,
        _ => &Value::Null,
    };
    let mut members = shape.enumeration.iter().flat_map(|(_, members)| members);
    let ordinal =
        members.position(|it| *it == value.to_string()).filter(|_| ty.kind() == Kind::Int);
    let named = enumerator_among(ty.enumerators().iter().map(String::as_str), value);
    named.map(str::to_owned).or(ordinal.map(|at| at.to_string())).unwrap_or_else(|| scalar(value))
}

fn handle_in(datum: &Datum) -> Result<String, Misfit> {
    let name = datum.handles().next().map(|name| SPELLING.method_name(name));
    name.ok_or_else(|| Misfit("takes another object, with items that have parts".to_owned()))
}

fn length(datum: &Datum) -> usize {
    if let Datum::Map(entries) = datum { entries.len() } else { datum.parts().len() }
}

fn braced(parts: Vec<(String, String)>) -> String {
    format!("{{{}}}", commas(parts.into_iter().map(|(at, value)| format!("{at} = {value}"))))
}
