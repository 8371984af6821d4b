//! Expected values that have parts, and how the crate's types show theirs.

use std::collections::BTreeMap;

use sneakpath_connect::{Kind, Shape};
use sneakpath_emit::export::Datum;
use sneakpath_emit::{Case, commas};
use sneakpath_model::Value;

use super::types::Types;
use crate::generated::is_field_name;
use crate::rust::driver::items::Type;
use crate::rust::spelling::SPELLING;

/// The body of `Shown::shown` for each type, by its path.
type Bodies = BTreeMap<String, String>;

/// For the helper `assert_value`.
pub(super) fn described(datum: &Datum) -> String {
    let all = || commas(datum.parts().into_iter().map(described));
    match datum {
        Datum::Plain(Value::Null) => "Seen::None".to_owned(),
        Datum::Plain(Value::Int(int)) if i32::try_from(*int).is_err() => format!("{int}_i64"),
        Datum::Plain(value) => SPELLING.literal(value),
        Datum::Near(real, tolerance) => format!("Seen::Near({real:?}, {tolerance:?})"),
        Datum::Member { name, .. } => format!("Seen::Member({})", SPELLING.string_literal(name)),
        Datum::Handle(name) => SPELLING.method_name(name),
        Datum::List(_) => format!("list![{}]", all()),
        Datum::Set(_) => format!("set![{}]", all()),
        Datum::Map(entries) => {
            let pair =
                |(key, it): &(Datum, Datum)| format!("({}, {})", described(key), described(it));
            format!("set![{}]", commas(entries.iter().map(pair)))
        }
        Datum::Record { fields, .. } => {
            let field = |(name, it): &(String, Datum)| {
                format!("{}: {}", SPELLING.method_name(name), described(it))
            };
            format!("record! {{ {} }}", commas(fields.iter().map(field)))
        }
    }
}

fn of_enum<'v>(variants: impl Iterator<Item = &'v String>) -> String {
    let arms = variants.map(|name| format!("Self::{name} {{ .. }} => {name:?}"));
    format!("Seen::Member(match self {{ {} }})", commas(arms))
}

impl Types<'_> {
    /// Of `Shown`, for the types in results that have these types and shapes.
    pub fn implementations<'r>(
        &self,
        results: impl Iterator<Item = (&'r str, &'r Shape)>,
    ) -> String {
        let (mut bodies, mut others) = (Bodies::new(), Bodies::new());
        for (ty, shape) in results.filter(|(ty, shape)| self.needs_showing(ty, shape)) {
            self.show(ty, shape, &mut bodies, &mut others);
        }
        // What is a record somewhere is no handle.
        others.extend(bodies);
        String::from_iter(others.iter().map(|(path, body)| {
            format!(
                "\nimpl Shown for {path} {{\n    fn shown(&self) -> Seen {{\n        {body}\n    }}\n}}\n"
            )
        }))
    }

    fn show(&self, ty: &str, shape: &Shape, bodies: &mut Bodies, handles: &mut Bodies) {
        let ty = &self.resolved(ty);
        let all = self.all_in(ty);
        for own in &all {
            let path = self.with_arguments(own, ty);
            if let Some(variants) = &own.variants {
                bodies.insert(path, of_enum(variants.iter().map(|(name, _)| name)));
            } else if self.transparent(own).is_some() {
                bodies.entry(path).or_insert("self.0.shown()".to_owned());
            } else if shape.kind == Kind::Handle && !own.item.name.contains("Iter") {
                let is_shared = ty.contains(&format!("c<{}>", own.item.name));
                handles
                    .insert(path, if is_shared { "Seen::Opaque" } else { "kept(self)" }.to_owned());
            }
        }
        if let Some((name, members)) =
            shape.enumeration.as_ref().filter(|_| self.subject.is_guessed())
        {
            let names =
                Vec::from_iter(members.iter().map(|it| SPELLING.identifier(it, Case::Pascal)));
            bodies.insert(self.usual_path(name), of_enum(names.iter()));
        }
        if shape.kind != Kind::Record {
            let parts = shape.key.iter().chain(&shape.item);
            return parts.for_each(|part| self.show(ty, part, bodies, handles));
        }
        let readable = all.iter().filter_map(|own| Some((*own, self.readings(own, shape)?)));
        let (path, readings) = match readable.max_by_key(|(own, _)| own.item.name == shape.name) {
            Some((own, readings)) => (Some(self.with_arguments(own, ty)), readings),
            // It is a tuple, or a struct that convention has named.
            None => {
                let names = shape.fields.iter().map(|(name, _)| SPELLING.method_name(name));
                let path = self.subject.is_guessed().then(|| self.usual_path(&shape.name));
                (path, names.map(|name| (name, ty.clone())).collect())
            }
        };
        let fields = commas(readings.iter().map(|(field, _)| format!("self.{field}")));
        bodies.extend(path.map(|path| (path, format!("list![{fields}]"))));
        for ((_, ty), (_, field)) in readings.iter().zip(&shape.fields) {
            self.show(ty, field, bodies, handles);
        }
    }

    /// For each field of the record, what follows `self.` to read it, and the type of that.
    fn readings(&self, own: &Type, record: &Shape) -> Option<Vec<(String, String)>> {
        let reading = |(at, (name, shape)): (usize, &(String, Shape))| {
            let is_numbered =
                |it: &str| it == at.to_string() && own.fields.len() == record.fields.len();
            let mut public = own.fields.iter().filter(|it| it.is_public);
            let field =
                public.find(|it| is_field_name(&it.name, name, shape) || is_numbered(&it.name));
            let getter = self.functions_of(own).into_iter().find(|it| {
                it.receiver == Some("&self")
                    && it.parameters.is_empty()
                    && is_field_name(it.item.name.trim_start_matches("get_"), name, shape)
            });
            let getter = getter.map(|it| (format!("{}()", it.item.name), it.returns.clone()));
            field.map(|it| (it.name.clone(), it.ty.clone())).or(getter)
        };
        record.fields.iter().enumerate().map(reading).collect()
    }

    /// Its path, with a lifetime if `ty` gives it one.
    fn with_arguments(&self, own: &Type, ty: &str) -> String {
        let has_lifetime = ty.contains(&format!("{}<'", own.item.name));
        format!("{}{}", self.path(own), if has_lifetime { "<'_>" } else { "" })
    }
}
