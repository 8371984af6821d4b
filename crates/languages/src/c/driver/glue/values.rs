//! Statements that hand a value of C to the runtime, part by part.

use sneakpath_connect::driver::{Kind, Shape};

use super::place::{Place, present};
use super::{Glue, Use, literal};
use crate::c::driver::types::Type;
use crate::generated::Misfit;

impl Glue<'_> {
    pub(super) fn giving(&mut self, place: &Place, shape: &Shape) -> Result<String, Misfit> {
        let (Place { code, ty, .. }, declarations) = (place, self.module.declarations);
        if shape.is_optional {
            let (marker, absent) = place.absence(shape)?;
            let giving = self.giving(place, &present(shape))?;
            return Ok(format!(
                "if ({marker} == {absent}) sneakpath_give_null(); else {{ {giving} }}"
            ));
        }
        if let Some(count) = &place.count {
            return self.list_giving(place, count, |glue, item| glue.item_giving(item, shape));
        }
        let unless_null =
            |giving: String| format!("if ({code}) {{ {giving} }} else sneakpath_give_text(0);");
        match shape.kind {
            Kind::Handle if self.needs_token(ty) && ty.is_pointer() => {
                self.has_pointer_handles = true;
                Ok(unless_null(format!("sneakpath_give_handle(&{code}, sizeof {code});")))
            }
            Kind::Handle if self.needs_token(ty) => {
                let name = self.fresh_name();
                Ok(format!(
                    "{} *{name} = sneakpath_room(sizeof *{name}); {} sneakpath_give_handle({name}, sizeof *{name});",
                    ty.name(),
                    self.copy_without_padding(&format!("(*{name})"), code, ty)
                ))
            }
            _ if ty.is_pointer() && ty.kind() != Kind::Text => {
                let item = Place::new(format!("(*{code})"), &place.item_type(shape)?);
                self.giving(&item, shape).map(unless_null)
            }
            Kind::Collection | Kind::Map => {
                self.giving(&place.wrapped_list(declarations, shape)?, shape)
            }
            Kind::Record => {
                let mut fields = String::new();
                for (field, (name, own)) in
                    place.fields(declarations, shape)?.iter().zip(&shape.fields)
                {
                    let giving = self.giving(field, own)?;
                    fields += &format!("sneakpath_give_name({}); {giving} ", literal(name));
                }
                Ok(format!("sneakpath_open_record(); {fields}sneakpath_close_record();"))
            }
            _ => self.scalar_giving(ty, code, Use::Value(shape)),
        }
    }

    pub(super) fn list_giving(
        &mut self,
        list: &Place,
        count: &str,
        giving: impl FnOnce(&mut Self, &Place) -> Result<String, Misfit>,
    ) -> Result<String, Misfit> {
        let (code, item) = (&list.code, list.item_type(&Shape::default())?);
        let each = self.for_each(count, |glue, at| {
            giving(glue, &Place::new(format!("{code}[{at}]"), &item))
        })?;
        let capacity = match list.ty.is_pointer() {
            true => "SNEAKPATH_CAPACITY".to_owned(),
            false => format!("sizeof {code} / sizeof {code}[0]"),
        };
        Ok(format!(
            "if (sneakpath_open_list({count}, {capacity})) {{ {each} sneakpath_close_list(); }}"
        ))
    }

    fn item_giving(&mut self, item: &Place, whole: &Shape) -> Result<String, Misfit> {
        if whole.kind != Kind::Map {
            return self.giving(item, whole.item());
        }
        let [key, value] = item.entry(self.module.declarations, whole)?;
        let (key, value) = (self.giving(&key, whole.key())?, self.giving(&value, whole.item())?);
        Ok(format!("sneakpath_open_list(2, 2); {key} {value} sneakpath_close_list();"))
    }

    pub(super) fn scalar_giving(
        &mut self,
        ty: &Type,
        value: &str,
        result: Use<'_>,
    ) -> Result<String, Misfit> {
        if ty.kind() == Kind::Other {
            return Err(Misfit(format!(
                "returns `{}`, which does not fit the model's type",
                ty.name()
            )));
        }
        if let Some(names) = self.enumerators(ty, result) {
            return Ok(format!("sneakpath_give_enum({value}, {names});"));
        }
        Ok(match (ty.kind(), result) {
            (Kind::Text, _) => format!("sneakpath_give_text({value});"),
            (Kind::Real, _) => format!("sneakpath_give_real({value});"),
            (Kind::Bool, _) | (_, Use::Value(Shape { kind: Kind::Bool, .. })) => {
                format!("sneakpath_give_bool({value} != 0);")
            }
            _ => format!("sneakpath_give_int({value});"),
        })
    }

    /// Into zeroed memory, so that equal handles have equal bytes.
    fn copy_without_padding(&self, to: &str, from: &str, ty: &Type) -> String {
        let fields = self.module.declarations.fields(ty);
        if !fields.is_empty() {
            let copy = |name: &str, ty| {
                self.copy_without_padding(&format!("{to}.{name}"), &format!("{from}.{name}"), ty)
            };
            fields.iter().map(|field| copy(&field.name, &field.ty)).collect()
        } else if ty.arrays == 0 {
            format!("{to} = {from};")
        } else if ty.kind() == Kind::Text {
            format!("__builtin_strncpy({to}, {from}, sizeof {to});")
        } else {
            format!("__builtin_memcpy({to}, {from}, sizeof {to});")
        }
    }
}
