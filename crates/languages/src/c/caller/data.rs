//! The C types that are plain data: a test can write any value of them, and compare it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::c::driver::declarations::Declarations;
use crate::c::driver::naming::model_name;
use crate::c::driver::types::{Base, Type};

const LENGTH_WORDS: [&str; 5] = ["len", "length", "size", "sz", "bytes"];
const COUNT_WORDS: [&str; 6] = ["count", "cnt", "num", "nmemb", "capacity", "cap"];

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct Data {
    /// How C writes the type.
    pub name: String,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Form {
    Void,
    Bool,
    Letter,
    Int(i64, i64),
    Float,
    Double,
    /// Its enumerators.
    Enum(Vec<String>),
    /// A pointer to a text.
    Text,
    /// An array that holds a text.
    Chars,
    Record(Vec<(String, Data)>),
    /// Only of a result: a pointer to one record.
    Pointer(Box<Data>),
}

impl Data {
    pub fn of(ty: &Type, declarations: &Declarations) -> Option<Self> {
        let form = match (&ty.base, ty.pointers) {
            (Base::Void, 0) => Form::Void,
            (Base::Bool, 0) => Form::Bool,
            (Base::Char, 0) => Form::Letter,
            (Base::Char, 1) if ty.arrays == 1 => Form::Chars,
            (Base::Char, 1) => Form::Text,
            (Base::Int, 0) => ty.range().map(|(least, most)| Form::Int(least, most))?,
            (Base::Real, 0) if ty.underlying == "float" => Form::Float,
            (Base::Real, 0) => Form::Double,
            (Base::Enum(names), 0) if !names.is_empty() => Form::Enum(names.clone()),
            (Base::Record(_), 0) => Form::Record(fields(ty, declarations)?),
            _ => return None,
        };
        Some(Self { name: ty.name().replace("_Bool", "bool"), form })
    }

    pub fn sort(&self) -> Value {
        match &self.form {
            Form::Void => json!("void"),
            Form::Bool => json!("bool"),
            Form::Letter => json!("letter"),
            Form::Int(least, most) => json!({"int": [least, most]}),
            Form::Float | Form::Double => json!("real"),
            Form::Enum(all) => {
                let member =
                    |it: &String| json!({"member": [enum_name(&self.name), member(it, all)]});
                json!({"among": Vec::from_iter(all.iter().map(member))})
            }
            Form::Text | Form::Chars => json!("text"),
            Form::Record(fields) => {
                let field =
                    |(name, data): &(String, Self)| json!({"name": name, "sort": data.sort()});
                json!({"record": Vec::from_iter(fields.iter().map(field))})
            }
            Form::Pointer(record) => or_null(&record.sort()),
        }
    }
}

pub(super) fn or_null(sort: &Value) -> Value {
    json!({"one_of": [sort, "null"]})
}

pub(super) fn enum_name(ty: &str) -> &str {
    ty.trim_start_matches("enum ")
}

/// Without the prefix that all share, as another language would have it.
pub(crate) fn member(enumerator: &str, all: &[String]) -> String {
    model_name(enumerator, all, &[]).to_uppercase()
}

/// Whether the name is one for the length of a text.
pub(super) fn is_length(name: &str) -> bool {
    let name = stem(name);
    !name.contains("max") && LENGTH_WORDS.iter().any(|word| name.ends_with(word))
}

/// Whether the name is one for a number of items.
pub(super) fn is_count(name: &str) -> bool {
    let stem = stem(name);
    matches!(&*stem, "n" | "m" | "na" | "nb" | "nitems" | "nelems" | "argc" | "max")
        || ["n_", "num", "nr_"].iter().any(|word| stem.starts_with(word) && stem != "number")
        || ["len_", "size_", "count_", "max_"].iter().any(|word| stem.starts_with(word))
        || [&LENGTH_WORDS[..], &COUNT_WORDS].concat().iter().any(|word| stem.ends_with(word))
}

/// In small letters, and without a number at its end.
pub(super) fn stem(name: &str) -> String {
    name.trim_end_matches(|it: char| it.is_numeric() || it == '_').to_lowercase()
}

/// A count beside a text must agree with it, and a text that may be written must be no literal.
fn fields(ty: &Type, declarations: &Declarations) -> Option<Vec<(String, Data)>> {
    let all = declarations.fields(ty);
    let has_count = all.iter().any(|it| it.ty.range().is_some() && is_count(&it.name));
    let is_free = |ty: &Type| ty.pointers == 0 || !has_count && (ty.is_const || ty.arrays > 0);
    if !declarations.is_regular(ty) || !all.iter().all(|it| is_free(&it.ty)) {
        return None;
    }
    all.iter().map(|it| Some((it.name.clone(), Data::of(&it.ty, declarations)?))).collect()
}
