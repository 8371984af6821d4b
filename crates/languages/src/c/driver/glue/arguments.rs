//! Statements that make arguments from JSON.

use sneakpath_connect::driver::{Kind, Role, Shape};

use super::place::{Place, present};
use super::{Glue, Use, literal};
use crate::c::driver::module::{Call, Slot};
use crate::generated::Misfit;

impl Glue<'_> {
    /// Converts JSON values into variables, and gives their names.
    pub(super) fn arguments(
        &mut self,
        call: &Call<'_>,
        values: Vec<String>,
        shapes: &[Shape],
        body: &mut Vec<String>,
    ) -> Result<Vec<String>, Misfit> {
        let mut arguments = Vec::new();
        for (index, (slot, value)) in call.slots.iter().zip(values).enumerate() {
            let (name, shape) = (self.fresh_name(), shapes.get(index).cloned().unwrap_or_default());
            arguments.push(name.clone());
            let plain = match slot {
                Slot::Plain(ty) => Some(ty),
                Slot::Object if shape.kind == Kind::Handle => self.module.object.as_ref(),
                _ => None,
            };
            if let Some(ty) = plain {
                let place = Place::new(&name, ty);
                // It is more likely to be an array, which the function would read beyond its end.
                if ty.kind() == Kind::Other && !ty.is_opaque() && !shape.is_optional {
                    return Err(
                        place.misfit(&shape, "pass it by value, or an array with its count")
                    );
                }
                body.push(format!("{} {name} = {{0}};", ty.variable()));
                body.push(self.assignment(&place, &value, &shape)?);
            } else if let Slot::Array(item) = slot {
                let count = format!("{name}_count");
                body.push(format!("void *{name}; long long {count} = 0;"));
                body.push(self.assignment(&Place::list(&name, item, &count), &value, &shape)?);
                arguments.push(count);
            } else {
                let object = self.other_object(value, shape, body)?;
                body.push(format!("void *{name} = {object};"));
                self.temporaries.push(name);
            }
        }
        Ok(arguments)
    }

    fn other_object(
        &mut self,
        value: String,
        shape: Shape,
        body: &mut Vec<String>,
    ) -> Result<String, Misfit> {
        let takes_array =
            |it: &&Call<'_>| it.role != Role::Method && matches!(it.slots[..], [Slot::Array(_)]);
        let maker = self.module.calls.iter().find(takes_array).ok_or_else(|| {
            Misfit("takes another object, but no function makes one from an array".to_owned())
        })?;
        let items = self.arguments(maker, vec![value], &[shape], body)?;
        Ok(self.construct(maker, items, body))
    }

    /// The place starts as zeros.
    fn assignment(&mut self, place: &Place, value: &str, shape: &Shape) -> Result<String, Misfit> {
        let (Place { code, ty, .. }, declarations) = (place, self.module.declarations);
        if shape.is_optional {
            let (marker, absent) = place.absence(shape)?;
            let mut assignment = self.assignment(place, value, &present(shape))?;
            assignment.extend(place.flag.as_ref().map(|flag| format!(" {flag} = 1;")));
            return Ok(format!(
                "if (sneakpath_is_null({value})) {marker} = {absent}; else {{ {assignment} }}"
            ));
        }
        if let Some(count) = &place.count {
            return self.list_assignment(place, count, value, shape);
        }
        match shape.kind {
            Kind::Handle if self.needs_token(ty) => {
                Ok(format!("sneakpath_take_handle(&{code}, sizeof {code}, {value});"))
            }
            _ if ty.is_pointer() && ty.kind() != Kind::Text => {
                let (name, item) = (self.fresh_name(), place.item_type(shape)?);
                let assignment =
                    self.assignment(&Place::new(format!("(*{name})"), &item), value, shape)?;
                Ok(format!(
                    "{} *{name} = sneakpath_room(sizeof *{name}); {assignment} {code} = (void *){name};",
                    item.variable()
                ))
            }
            Kind::Collection | Kind::Map => {
                self.assignment(&place.wrapped_list(declarations, shape)?, value, shape)
            }
            Kind::Record => {
                let mut assignments = Vec::new();
                for (field, (name, own)) in
                    place.fields(declarations, shape)?.iter().zip(&shape.fields)
                {
                    let value = format!("sneakpath_field({value}, {})", literal(name));
                    assignments.push(self.assignment(field, &value, own)?);
                }
                Ok(assignments.join(" "))
            }
            _ => self.scalar_assignment(place, value, shape),
        }
    }

    fn list_assignment(
        &mut self,
        place: &Place,
        count: &str,
        value: &str,
        shape: &Shape,
    ) -> Result<String, Misfit> {
        let (code, item) = (&place.code, place.item_type(shape)?);
        let length = format!("sneakpath_count({value})");
        let (items, room) = if place.ty.is_pointer() {
            let name = self.fresh_name();
            let room = format!(
                "{} *{name} = sneakpath_room({length} * sizeof *{name}); {code} = (void *){name};",
                item.variable()
            );
            (name, room)
        } else {
            (
                code.clone(),
                format!("sneakpath_must_hold({length}, sizeof {code} / sizeof {code}[0]);"),
            )
        };
        let each = self.for_each(&length, |glue, at| {
            let item = Place::new(format!("{items}[{at}]"), &item);
            if shape.kind != Kind::Map {
                return glue.assignment(
                    &item,
                    &format!("sneakpath_item({value}, {at})"),
                    shape.item(),
                );
            }
            let [key, entry] = item.entry(glue.module.declarations, shape)?;
            let is_text = u8::from(matches!(shape.key().kind, Kind::Text | Kind::Enum));
            let key = glue.assignment(
                &key,
                &format!("sneakpath_key({value}, {at}, {is_text})"),
                shape.key(),
            )?;
            Ok(key
                + &glue.assignment(
                    &entry,
                    &format!("sneakpath_entry({value}, {at})"),
                    shape.item(),
                )?)
        })?;
        Ok(format!("{room} {count} = {length}; {each}"))
    }

    fn scalar_assignment(
        &mut self,
        place: &Place,
        value: &str,
        shape: &Shape,
    ) -> Result<String, Misfit> {
        let Place { code, ty, .. } = place;
        let text =
            if shape.kind == Kind::Handle { "sneakpath_handle_text" } else { "sneakpath_text" };
        Ok(match ty.kind() {
            Kind::Other => return Err(place.misfit(shape, "use a number, an enum or a text")),
            Kind::Text if ty.is_pointer() => format!("{code} = {text}({value});"),
            Kind::Text => format!("sneakpath_copy_text({code}, sizeof {code}, {text}({value}));"),
            Kind::Real => format!("{code} = sneakpath_real({value});"),
            _ => match self.enumerators(ty, Use::Value(shape)) {
                Some(names) => format!("{code} = sneakpath_enum({value}, {names});"),
                None => format!(
                    "{code} = sneakpath_int({value}); sneakpath_must_fit({code}, {value}, {});",
                    literal(&ty.name())
                ),
            },
        })
    }
}
