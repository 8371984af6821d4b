//! Statements that call a function, and find its result: returned, or written to an out-parameter.

use sneakpath_connect::driver::{Kind, Shape};

use super::place::{Place, present};
use super::{Glue, Use};
use crate::c::driver::module::{Call, Out};
use crate::c::driver::naming::is_success;
use crate::c::driver::status::Hit;
use crate::c::driver::types::{Base, Type};
use crate::generated::{Misfit, position};

const UNCLEAR_STATUS: &str = "does not show which status means that it has a value: return a \
    constant right after writing the value, or return a `bool` or an enum with an `OK`";

impl Glue<'_> {
    /// Makes the call, and hands over its result.
    pub(super) fn result(
        &mut self,
        call: &Call<'_>,
        object: &str,
        arguments: Vec<String>,
        result: Use<'_>,
    ) -> Result<String, Misfit> {
        let (name, ty) = (self.fresh_name(), &call.function.result);
        let mut all = Vec::from_iter(call.takes_object.then(|| object.to_owned()));
        all.extend(arguments);
        let declaration = match &call.out {
            Some(Out::Many(item)) => {
                all.extend([format!("(void *){name}"), "SNEAKPATH_CAPACITY".to_owned()]);
                format!("{} *{name} = sneakpath_out(sizeof *{name});", item.variable())
            }
            Some(Out::One(item)) => {
                all.push(format!("(void *)&{name}"));
                format!("{} {name} = {{0}};", item.variable())
            }
            None => String::new(),
        };
        let made = format!("{}({})", call.function.name, all.join(", "));
        let giving = match (&call.out, result) {
            (Some(Out::Many(item)), _) if item.base == Base::Char && item.pointers == 0 => {
                match result {
                    Use::Value(shape) if shape.is_optional || ty.kind() == Kind::Enum => {
                        self.if_hit(call, &made, &Place::new(&name, &item.pointer()), shape)?
                    }
                    _ => format!("{made}; sneakpath_give_text({name});"),
                }
            }
            (Some(Out::Many(item)), _) => self.listing(&made, &name, item, result)?,
            (Some(Out::One(item)), Use::Value(shape)) => {
                self.if_hit(call, &made, &Place::new(&name, item), shape)?
            }
            (Some(Out::One(_)), _) => {
                return Err(Misfit(
                    "has a last parameter that the model gives no value".to_owned(),
                ));
            }
            (None, Use::Value(shape)) if self.module.is_own(ty) && shape.kind != Kind::Handle => {
                self.contents(&made, &name, object, ty, shape)?
            }
            (None, Use::Value(shape)) if !ty.is_void() => {
                let giving = self.giving(&Place::new(&name, ty), shape)?;
                format!("{} {name} = {made}; {giving}", ty.name())
            }
            (None, Use::Nothing) => format!("{made};"),
            (None, _) if ty.is_void() || self.module.is_own(ty) => format!("{made};"),
            (None, Use::Outputs) if ty.kind() == Kind::Enum => format!(
                "long long {name} = {made}; if (!sneakpath_throws({name}, {})) {}",
                self.exceptions(ty, false),
                self.scalar_giving(ty, &name, result)?
            ),
            (None, _) => self.scalar_giving(ty, &made, result)?,
        };
        Ok(declaration + &giving)
    }

    /// For a function whose status says whether there is a value at `out`.
    fn if_hit(
        &mut self,
        call: &Call<'_>,
        made: &str,
        out: &Place,
        shape: &Shape,
    ) -> Result<String, Misfit> {
        let status = &call.function.result;
        if status.is_void() {
            return Ok(format!("{made}; {}", self.giving(out, shape)?));
        }
        let may_be_null = shape.is_optional && out.ty.is_pointer();
        let giving = self.giving(out, &Shape { is_optional: may_be_null, ..present(shape) })?;
        let mut absent = absent(shape).to_owned();
        let name = self.fresh_name();
        if status.kind() == Kind::Enum {
            let exceptions = self.exceptions(status, !shape.is_optional);
            absent = format!("if (!sneakpath_throws({name}, {exceptions})) {absent}");
        }
        let test = match status.enumerators().iter().find(|it| is_success(it)) {
            Some(success) if status.pointers == 0 => format!("{name} == {success}"),
            _ if status.kind() == Kind::Bool || status.is_pointer() => name.clone(),
            _ if matches!(status.kind(), Kind::Int | Kind::Enum) => match &call.function.hit {
                Some(hit) => hit.test(&name),
                // The model knows of no miss, so only an error can take the value's place.
                None if !shape.is_optional && status.kind() == Kind::Int => {
                    Hit::NotNegative.test(&name)
                }
                None => return Err(Misfit(UNCLEAR_STATUS.to_owned())),
            },
            _ => return Err(Misfit(format!("returns `{}`, which is no status", status.name()))),
        };
        Ok(format!(
            "long long {name} = (long long){made}; if ({test}) {{ {giving} }} else {absent}"
        ))
    }

    /// For a function that returns how many items it wrote.
    fn listing(
        &mut self,
        made: &str,
        name: &str,
        item: &Type,
        result: Use<'_>,
    ) -> Result<String, Misfit> {
        let count = format!("{name}_count");
        let list = Place::list(name, item, &count);
        let giving = match result {
            Use::Value(shape) if shape.is_optional => {
                let giving = self.giving(&list, &present(shape))?;
                format!("if ({count} < 0) sneakpath_give_null(); else {{ {giving} }}")
            }
            Use::Value(shape) => self.giving(&list, shape)?,
            _ => self.list_giving(&list, &count, |glue, it| {
                glue.scalar_giving(&it.ty, &it.code, result)
            })?,
        };
        Ok(format!("long long {count} = {made}; {giving}"))
    }

    /// A returned object is read through the first observer that lists items, and then freed.
    fn contents(
        &mut self,
        made: &str,
        name: &str,
        object: &str,
        ty: &Type,
        shape: &Shape,
    ) -> Result<String, Misfit> {
        let module = self.module;
        let mut observers =
            self.binding.observers.iter().map(|(.., it)| &module.calls[position(it)]);
        let lister =
            observers.find(|call| call.listed().is_some() && call.takes_object).ok_or_else(
                || Misfit("returns an object, but no observer lists what one holds".to_owned()),
            )?;
        let mut giving = self.result(lister, name, Vec::new(), Use::Value(&present(shape)))?;
        if !ty.is_const {
            let older = self.temporaries.iter().map(String::as_str).chain([object]);
            let is_new = Vec::from_iter(older.map(|old| format!("{name} != {old}"))).join(" && ");
            giving += &format!(" if ({is_new}) sneakpath_release({name});");
        }
        Ok(format!(
            "void *{name} = (void *){made}; if ({name}) {{ {giving} }} else {}",
            absent(shape)
        ))
    }
}

/// A null where the model has no `none` would read as a value that is not reported.
fn absent(shape: &Shape) -> &'static str {
    if shape.is_optional { "sneakpath_give_null();" } else { "sneakpath_give_text(0);" }
}
