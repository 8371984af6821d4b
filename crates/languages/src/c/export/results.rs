//! Finds a call's result, returned or written to an out-parameter, and compares it part by part.

use sneakpath_connect::{Kind, Shape};
use sneakpath_emit::export::{Datum, Expected};
use sneakpath_model::Value;

use crate::c::driver::glue::place::{Place, present};
use crate::c::driver::module::{Declared, Out, Signature};
use crate::c::driver::naming::is_success;
use crate::c::driver::status::Hit;
use crate::c::driver::types::Type;
use crate::generated::Misfit;

impl Signature {
    /// The enumerator that says that all is well, if it returns a status.
    pub(super) fn success(&self) -> Option<&String> {
        self.result.enumerators().iter().find(|it| is_success(it) && self.result.pointers == 0)
    }

    /// Whether its result is more than the macros for scalars and their lists can compare.
    pub(super) fn needs_conditions(&self, expected: &Expected) -> bool {
        let is_list = expected.shape.kind == Kind::Collection;
        expected.has_parts()
            || match &self.out {
                Some(Out::One(_)) => true,
                Some(Out::Many(_)) => {
                    is_list && expected.shape.is_set && expected.shape.element != Kind::Int
                }
                None => is_list || self.result.kind() == Kind::Other,
            }
    }
}

impl Declared {
    /// A block that makes the call, in which `got` is what it writes to.
    pub(super) fn comparison(
        &self,
        call: &str,
        signature: &Signature,
        Expected { shape, datum, .. }: &Expected,
    ) -> Result<String, Misfit> {
        let is_none = *datum == Datum::Plain(Value::Null);
        let (start, conditions) = match &signature.out {
            None => {
                let conditions =
                    self.conditions(&Place::new("got", &signature.result), shape, datum)?;
                (format!("{} got = {call};", signature.result.name()), conditions)
            }
            Some(Out::Many(item)) if item.base_name == "char" && item.pointers == 0 => {
                let text = Place::new("expect_buffer", &Type { arrays: 1, ..item.pointer() });
                (
                    "expect_buffer[0] = 0;".to_owned(),
                    self.written(call, signature, &text, shape, datum)?,
                )
            }
            Some(Out::Many(item)) => {
                let list = Place::list("got", item, "count");
                let conditions = match is_none {
                    true => vec!["count < 0".to_owned()],
                    false => self.conditions(&list, &present(shape), datum)?,
                };
                (
                    format!("{} got[1024]; long long count = (long long){call};", item.name()),
                    conditions,
                )
            }
            Some(Out::One(item)) => {
                let conditions =
                    self.written(call, signature, &Place::new("got", item), shape, datum)?;
                (format!("{} got = {{0}};", item.name()), conditions)
            }
        };
        let checks = String::from_iter(conditions.iter().map(|it| format!(" EXPECT({it});")));
        Ok(format!("{{ {start}{checks} }}"))
    }

    /// For a function whose status says whether it has put a value at `out`.
    fn written(
        &self,
        call: &str,
        signature: &Signature,
        out: &Place,
        shape: &Shape,
        datum: &Datum,
    ) -> Result<Vec<String>, Misfit> {
        let status = &signature.result;
        let is_there = match signature.success() {
            Some(success) => format!("{call} == {success}"),
            None if status.is_void() => {
                return Ok(
                    [vec![format!("({call}, 1)")], self.conditions(out, shape, datum)?].concat()
                );
            }
            None if status.kind() == Kind::Bool || status.is_pointer() => call.to_owned(),
            // The driver has refused a function that may miss, and does not show how.
            None => signature.hit.as_ref().unwrap_or(&Hit::NotNegative).test(call),
        };
        if *datum != Datum::Plain(Value::Null) {
            return Ok([vec![is_there], self.conditions(out, &present(shape), datum)?].concat());
        }
        let is_null = if out.ty.is_pointer() { " || got == NULL" } else { "" };
        Ok(vec![format!("!({is_there}){is_null}")])
    }
}
