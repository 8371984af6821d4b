//! Writes the C that describes types and functions to the runtime, as `sneakpath_tables.h` has it.

use std::collections::HashMap;

use serde_json::Value;
use sneakpath_emit::commas;

use super::data::{Data, Form, enum_name, member};
use super::listing::{Listed, Listing};
use super::parameters::byte;
use super::signature::{Callee, Giving, Passing};
use super::units::Unit;
use crate::c::driver::declarations::Declarations;
use crate::c::driver::types::{Base, Type};
use crate::c::spelling::SPELLING;

/// The user's warning flags are not meant for this.
const HEAD: &str = "#pragma GCC system_header\n#include \"sneakpath_tables.h\"\n\
                    static const sneakpath_type sneakpath_unknown = {SNEAKPATH_UNKNOWN};\n";
const UNKNOWN: &str = "&sneakpath_unknown";

struct Tables<'a> {
    declarations: &'a Declarations,
    text: String,
    names_made: usize,
    /// The addresses of the types that are described, so that a struct may point to itself.
    described: HashMap<(Base, String, usize), String>,
}

/// A file of its own, which joins the tables of all units.
pub(super) fn index(listing: &Listing<'_>, catalogue: &Value, isolates: bool) -> String {
    let each =
        |text: fn(usize) -> String| String::from_iter((0..listing.callables.len()).map(text));
    format!(
        "#include \"sneakpath_tables.h\"\n{}\
         const sneakpath_function *const sneakpath_functions[] = {{{}0}};\n\
         const char sneakpath_catalogue[] = {};\nconst int sneakpath_isolates = {};\n",
        each(|place| format!("extern const sneakpath_function sneakpath_function_{place};\n")),
        each(|place| format!("&sneakpath_function_{place}, ")),
        SPELLING.string_literal(&catalogue.to_string()),
        u8::from(isolates)
    )
}

/// A header, which follows the unit's own file.
pub(super) fn of_unit(listing: &Listing<'_>, unit: &Unit) -> String {
    let (declarations, text) = (&unit.declarations, HEAD.to_owned());
    let mut tables = Tables { declarations, text, names_made: 0, described: HashMap::new() };
    let own = listing.callables.iter().enumerate().filter(|(_, it)| it.unit.file == unit.file);
    own.for_each(|(place, listed)| tables.function(place, listed));
    tables.text
}

/// An expression of the type, which is never evaluated.
fn sample(ty: &str) -> String {
    format!("(*(__typeof__({ty}) *)0)")
}

fn text_or_null(text: Option<&String>) -> String {
    text.map_or("0".to_owned(), |it| SPELLING.string_literal(it))
}

fn place_or_none(place: Option<usize>) -> String {
    place.map_or("-1".to_owned(), |it| it.to_string())
}

impl Tables<'_> {
    fn fresh_name(&mut self) -> String {
        self.names_made += 1;
        format!("sneakpath_table_{}", self.names_made)
    }

    /// It ends with a row of zeros.
    fn table(&mut self, ty: &str, rows: &[String]) -> String {
        let name = self.fresh_name();
        let rows = String::from_iter(rows.iter().map(|row| format!("    {{{row}}},\n")));
        self.text += &format!("static const {ty} {name}[] = {{\n{rows}    {{0}}\n}};\n");
        name
    }

    fn function(&mut self, place: usize, listed: &Listed<'_>) {
        let signature = &listed.signature;
        let result = match &listed.result {
            Some(ty) => self.described(ty, &sample(&ty.name())),
            None => self.statics(),
        };
        let rows = (0..listed.types.len()).map(|place| self.parameter(listed, place, &result));
        let rows = Vec::from_iter(rows);
        let parameters = self.table("sneakpath_parameter", &rows);
        let call = self.fresh_name();
        self.text += &format!(
            "static int {call}(void *sneakpath_result, void **sneakpath_all) {{\n    {}\n}}\n",
            body(listed)
        );
        let release = signature.release.as_ref().map_or("0".to_owned(), |function| {
            let name = self.fresh_name();
            self.text += &format!(
                "static void {name}(void *sneakpath_it) {{ {function}(sneakpath_it); }}\n"
            );
            name
        });
        let giving = match signature.giving {
            Giving::Data(_) => "DATA",
            Giving::Pointer { .. } => "POINTER",
            Giving::Struct { .. } => "STRUCT",
            Giving::Fresh { is_pointer: true, .. } => "FRESH_POINTER",
            Giving::Fresh { .. } => "FRESH",
            Giving::Statics { .. } => "STATICS",
        };
        self.text += &format!(
            "const sneakpath_function sneakpath_function_{place} = {{{call}, {parameters}, \
             SNEAKPATH_GIVES_{giving}, {result}, {}, {}, {release}, {}}};\n",
            text_or_null(listed.made.as_ref()),
            text_or_null(listed.receiver.as_ref()),
            u8::from(listed.trusts_arguments)
        );
    }

    fn parameter(&mut self, listed: &Listed<'_>, place: usize, result: &str) -> String {
        let (parameter, ty) = (&listed.signature.parameters[place], &listed.types[place]);
        let item = ty.item().unwrap_or_else(|| byte(ty));
        let mut described = |ty: &Type| self.described(ty, &sample(&ty.name()));
        let (mut partner, mut least, mut owner) = (None, 0, None);
        let (passing, described) = match &parameter.passing {
            Passing::Copy(_) => ("COPY", described(ty)),
            Passing::One(Data { form: Form::Chars, name }) => {
                ("ONE", self.described(&Type { arrays: 1, ..ty.clone() }, &sample(name)))
            }
            Passing::One(_) => ("ONE", described(&item)),
            Passing::Items { are_bytes, least: own, partner: other, .. } => {
                (partner, least) = (*other, *own);
                (if *are_bytes { "BYTES" } else { "ITEMS" }, described(&item))
            }
            Passing::Length(of) => {
                partner = Some(*of);
                ("LENGTH", described(ty))
            }
            Passing::Object { owner: own, is_copied } => {
                owner = Some(own);
                (if *is_copied { "OBJECT_COPY" } else { "OBJECT" }, UNKNOWN.to_owned())
            }
            Passing::Fresh if item.pointers > 0 => ("FRESH", described(&item)),
            Passing::Fresh => ("FRESH", result.to_owned()),
        };
        format!(
            "SNEAKPATH_{passing}, {described}, {}, {}, {least}, {}, {}",
            place_or_none(parameter.input),
            place_or_none(partner),
            u8::from(ty.is_const && ty.pointers == 1),
            text_or_null(owner)
        )
    }

    /// The address of the description of the type, which the expression has.
    fn described(&mut self, ty: &Type, it: &str) -> String {
        let key = (ty.base.clone(), ty.base_name.clone(), ty.pointers);
        if let Some(known) = self.described.get(&key).filter(|_| ty.arrays == 0) {
            return known.clone();
        }
        let name = self.fresh_name();
        if ty.arrays == 0 {
            self.described.insert(key, format!("&{name}"));
        }
        self.text += &format!("static const sneakpath_type {name};\n");
        let fields = self.fields_of_description(ty, it);
        self.text += &format!("static const sneakpath_type {name} = {{SNEAKPATH_{fields}}};\n");
        format!("&{name}")
    }

    fn fields_of_description(&mut self, ty: &Type, it: &str) -> String {
        let number = |kind: &str| format!("{kind}, sizeof({it}), (__typeof__({it}))-1 < 0");
        let declarations = self.declarations;
        match &ty.base {
            _ if ty.pointers > 0 => {
                let item = ty.item().map(|item| self.described(&item, &format!("(*{it})")));
                let (kind, whole) =
                    if ty.arrays > 0 { ("ARRAY", it) } else { ("POINTER", "void *") };
                format!("{kind}, sizeof({whole}), 0, {}", item.as_deref().unwrap_or(UNKNOWN))
            }
            Base::Void => "VOID".to_owned(),
            Base::Bool => number("BOOL"),
            Base::Char => number("LETTER"),
            Base::Real => number("REAL"),
            Base::Int if ty.range().is_some() => number("INTEGER"),
            Base::Enum(all) => {
                let row =
                    |it: &String| format!("{}, {it}", SPELLING.string_literal(&member(it, all)));
                let parts = self.table("sneakpath_part", &Vec::from_iter(all.iter().map(row)));
                let name = SPELLING.string_literal(enum_name(&ty.base_name));
                format!("{}, 0, {parts}, {name}", number("ENUM"))
            }
            Base::Record(_) if declarations.is_regular(ty) => {
                let rows = Vec::from_iter(declarations.fields(ty).iter().map(|field| {
                    let name = &field.name;
                    let part = self.part(&field.ty, &format!("({it}.{name})"));
                    format!("\"{name}\", __builtin_offsetof(__typeof__({it}), {name}), {part}")
                }));
                format!("STRUCT, sizeof({it}), 0, 0, {}", self.table("sneakpath_part", &rows))
            }
            _ if declarations.fields(ty).is_empty() => "UNKNOWN".to_owned(),
            _ => format!("UNKNOWN, sizeof({it})"),
        }
    }

    /// An array with no length was read as a pointer, and only the compiler can tell.
    fn part(&mut self, ty: &Type, it: &str) -> String {
        let described = self.described(ty, it);
        if !ty.is_pointer() {
            return described;
        }
        let is_pointer =
            format!("__builtin_types_compatible_p(__typeof__({it}), __typeof__(&*{it}))");
        format!("{is_pointer} ? {described} : {UNKNOWN}")
    }

    /// The file's variables, as the fields of one struct.
    fn statics(&mut self) -> String {
        let variables = &self.declarations.variables;
        let rows = Vec::from_iter(
            variables
                .iter()
                .map(|it| format!("\"{0}\", 0, {1}, &{0}", it.name, self.part(&it.ty, &it.name))),
        );
        let (parts, name) = (self.table("sneakpath_part", &rows), self.fresh_name());
        self.text += &format!(
            "static const sneakpath_type {name} = {{SNEAKPATH_STRUCT, 0, 0, 0, {parts}}};\n"
        );
        format!("&{name}")
    }
}

/// The statements that make the call.
fn body(listed: &Listed<'_>) -> String {
    let argument = |(place, ty): (usize, &Type)| {
        let ty = if ty.pointers > 0 { "void *" } else { &ty.base_name };
        format!("*({ty} *)sneakpath_all[{place}]")
    };
    let call = match &listed.signature.callee {
        Callee::Function(name) => {
            format!("{name}({})", commas(listed.types.iter().enumerate().map(argument)))
        }
        Callee::Field(name) => format!("(*({}*)sneakpath_all[0])->{name}", listed.types[0].name()),
        Callee::Nothing => return "return 1;".to_owned(),
    };
    match &listed.signature.giving {
        giving @ (Giving::Fresh { .. }
        | Giving::Statics { .. }
        | Giving::Data(Data { form: Form::Void, .. })) => match giving.success() {
            Some(success) => format!("return {call}{success};"),
            None => format!("{call}; return 1;"),
        },
        _ => format!(
            "__typeof__({call}) sneakpath_got = {call};\n    \
             __builtin_memcpy(sneakpath_result, &sneakpath_got, sizeof sneakpath_got);\n    \
             return 1;"
        ),
    }
}
