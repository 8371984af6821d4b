//! Where the parts of a model's value are in C's structs and arrays.

use sneakpath_connect::driver::{Kind, Shape, letters};

use crate::c::driver::declarations::Declarations;
use crate::c::driver::naming::{ending, last_word};
use crate::c::driver::types::{Field, Type};
use crate::generated::{Misfit, is_field_name};

/// What a field that counts an array's items is called, alone or joined to the array's name.
const COUNTS: [&str; 6] = ["count", "len", "length", "size", "num", "n"];

/// An lvalue, with those beside it that belong to the same value.
#[derive(Clone)]
pub(crate) struct Place {
    pub code: String,
    pub ty: Type,
    /// The number of its items, if it is a list.
    pub count: Option<String>,
    /// A field such as `has_weight`.
    pub flag: Option<String>,
}

impl Place {
    pub fn new(code: impl Into<String>, ty: &Type) -> Self {
        Self { code: code.into(), ty: ty.clone(), count: None, flag: None }
    }

    pub fn list(code: &str, item: &Type, count: &str) -> Self {
        Self { count: Some(count.to_owned()), ..Self::new(code, &item.pointer()) }
    }

    pub fn misfit(&self, shape: &Shape, advice: &str) -> Misfit {
        let what = match shape.kind {
            _ if shape.is_optional => "a value that may be `none`".to_owned(),
            Kind::Record => format!("the record `{}`", shape.name),
            Kind::Map => "a map".to_owned(),
            Kind::Collection => "a list or a set".to_owned(),
            _ => "a single value".to_owned(),
        };
        Misfit(format!("has `{}` where the model has {what}: {advice}", self.ty.name()))
    }

    /// The type that it points to.
    pub fn item_type(&self, shape: &Shape) -> Result<Type, Misfit> {
        self.ty.item().ok_or_else(|| self.misfit(shape, "only a handle can be a `void *`"))
    }

    /// What holds a certain value for `none`, and that value.
    pub fn absence(&self, shape: &Shape) -> Result<(String, String), Misfit> {
        let Self { code, ty, .. } = self;
        let members = shape.enumeration.as_ref().map_or(&[][..], |(_, members)| members);
        let is_none = |it: &&String| last_word(it) == "none" && ending(it, members).is_none();
        Ok(match (&self.flag, ty.kind(), ty.enumerators().iter().find(is_none)) {
            (Some(flag), ..) => (flag.clone(), "0".to_owned()),
            _ if ty.is_pointer() => (code.clone(), "0".to_owned()),
            (_, Kind::Text, _) => (format!("{code}[0]"), "0".to_owned()),
            (_, Kind::Enum, Some(none)) => (code.clone(), none.clone()),
            (_, Kind::Int, _) => (code.clone(), format!("({})-1", ty.name())),
            _ => {
                let advice =
                    "use a pointer, a result like `bool get(..., T *out)`, or a field `has_NAME`";
                return Err(self.misfit(shape, advice));
            }
        })
    }

    /// One for each field of the record.
    pub fn fields(&self, declarations: &Declarations, shape: &Shape) -> Result<Vec<Self>, Misfit> {
        let all = declarations.fields(&self.ty);
        if all.is_empty() {
            return Err(self.misfit(shape, "use a struct that the file or a header of it defines"));
        }
        let place = |(name, own): &(String, Shape)| {
            let field = all.iter().find(|it| is_field_name(&it.name, name, own));
            let field =
                field.ok_or_else(|| self.misfit(shape, &format!("it has no field `{name}`")))?;
            Ok(self.member(all, field, own))
        };
        shape.fields.iter().map(place).collect()
    }

    /// The key and the value, of one struct in the array that stands for a map.
    pub fn entry(&self, declarations: &Declarations, map: &Shape) -> Result<[Self; 2], Misfit> {
        let all = declarations.fields(&self.ty);
        let named = |name: &str| all.iter().find(|it| letters(&it.name) == name);
        let (key, value) = match (named("key"), named("value"), all) {
            (Some(key), Some(value), _) => (key, value),
            (Some(key), _, [value, last]) if last.name == key.name => (key, value),
            (_, _, [key, value]) => (key, value),
            _ => return Err(self.misfit(map, MAP_ADVICE)),
        };
        Ok([self.member(all, key, map.key()), self.member(all, value, map.item())])
    }

    /// The array of a struct such as `{ int items[4]; size_t count; }`.
    pub fn wrapped_list(&self, declarations: &Declarations, shape: &Shape) -> Result<Self, Misfit> {
        let all = declarations.fields(&self.ty);
        let mut lists = all.iter().filter(|it| it.ty.pointers > 0 && it.ty.kind() != Kind::Text);
        let only = lists.next().filter(|_| lists.next().is_none());
        let list = only.map(|field| self.member(all, field, shape)).filter(|it| it.count.is_some());
        let advice = "use a pointer and a count, or a struct of an array and its `count`";
        list.ok_or_else(|| {
            self.misfit(shape, if shape.kind == Kind::Map { MAP_ADVICE } else { advice })
        })
    }

    fn member(&self, all: &[Field], field: &Field, shape: &Shape) -> Self {
        let code = |field: &Field| format!("{}.{}", self.code, field.name);
        let sibling = |name: String| {
            let is_scalar = |it: &&Field| matches!(it.ty.kind(), Kind::Int | Kind::Bool);
            all.iter().filter(is_scalar).find(|it| letters(&it.name) == name).map(code)
        };
        let own = letters(&field.name);
        let joined = [own.as_str(), own.trim_end_matches('s')].into_iter().flat_map(|own| {
            COUNTS
                .into_iter()
                .flat_map(move |word| [format!("{own}{word}"), format!("{word}{own}")])
        });
        let is_list = matches!(shape.kind, Kind::Collection | Kind::Map) && field.ty.pointers > 0;
        Self {
            count: joined.chain(COUNTS.map(str::to_owned)).find_map(sibling).filter(|_| is_list),
            flag: sibling(format!("has{own}")),
            ..Self::new(code(field), &field.ty)
        }
    }
}

const MAP_ADVICE: &str = "C has no maps, so use an array of structs with a `key` and a `value`. \
    An observer that has no function is not compared";

/// Of the value where there is one.
pub(crate) fn present(shape: &Shape) -> Shape {
    Shape { is_optional: false, ..shape.clone() }
}
