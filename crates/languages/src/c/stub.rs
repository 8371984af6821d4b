//! Prints the stub of a class in C.

use indexmap::IndexSet;
use sneakpath_emit::codegen::{Access, Class, ClassPrinter, Method, SourceText, Ty};
use sneakpath_emit::{Case, Spelling, commas};

use super::spelling::SPELLING;

pub(super) struct CStub;

impl ClassPrinter for CStub {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "reset error last_error result_items result_capacity size_t"
    }

    /// One text, with a line for each.
    fn several_texts(&self) -> Ty {
        Ty::Text
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        let prefix = &class.name;
        source.line("#include <stdbool.h>\n#include <stddef.h>\n");
        for own in &class.enumerations {
            let family = SPELLING.identifier(&own.name, Case::Upper);
            let members =
                commas(own.members.iter().map(|(member, _)| format!("{family}_{member}")));
            source.line(format!("typedef enum {{ {members} }} {};\n", own.name));
        }
        let mut structs = Structs { class, lines: IndexSet::new() };
        class.types().for_each(|ty| structs.declare_parts(ty));
        structs.lines.iter().for_each(|line| source.line(line));
        source.line("static const char *last_error;\n");
        source.line("// The exception that the last input ended in, or NULL.");
        source.line(format!("const char *{prefix}_error(void) {{\n    return last_error;\n}}\n"));
        source.line(format!("void {prefix}_reset(void) {{\n    last_error = NULL;\n}}\n"));
        for Method { name, access, parameters, returns, .. } in &class.methods {
            let mut typed = Vec::new();
            for (name, ty) in parameters {
                if let Some(item) = item_name(ty) {
                    typed.push((pointer_to(&item), name.clone()));
                    typed.push(("size_t ".to_owned(), format!("{name}_count")));
                } else {
                    typed.push((type_name(ty), name.clone()));
                }
            }
            let result = match returns {
                Some(ty) if let Some(item) = item_name(ty) => {
                    typed.push((format!("{item}*"), "result_items".to_owned()));
                    typed.push(("size_t ".to_owned(), "result_capacity".to_owned()));
                    "size_t ".to_owned()
                }
                other => other.as_ref().map_or_else(|| "void ".to_owned(), type_name),
            };
            let list = commas(typed.iter().map(|(ty, name)| format!("{ty}{name}")));
            let list = if list.is_empty() { "void" } else { &list };
            source.line(format!("{result}{prefix}_{name}({list}) {{"));
            typed.iter().for_each(|(_, name)| source.line(format!("    (void){name};")));
            if *access == Access::Public {
                source.line("    last_error = \"not implemented\";");
            }
            if let Some(ty) = returns {
                source.line(match ty {
                    Ty::Text | Ty::Optional(_) => "    return NULL;".to_owned(),
                    Ty::Record(name) => format!("    return ({name}){{0}};"),
                    _ => "    return 0;".to_owned(),
                });
            }
            source.line("}\n");
        }
    }
}

/// With the space before a name.
fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool ".to_owned(),
        Ty::Int => "long long ".to_owned(),
        Ty::Real => "double ".to_owned(),
        Ty::Text => "const char *".to_owned(),
        Ty::Optional(inner) if **inner == Ty::Text => type_name(inner),
        Ty::Optional(inner) => pointer_to(&type_name(inner)),
        _ => format!("{} ", title(ty)),
    }
}

fn pointer_to(item: &str) -> String {
    if item.ends_with('*') { format!("{item}const *") } else { format!("const {item}*") }
}

/// The same for the items of a list or a set, or the entries of a map.
fn item_name(ty: &Ty) -> Option<String> {
    match ty {
        Ty::List(item) | Ty::Set(item) => Some(type_name(item)),
        Ty::Map(..) => Some(format!("{}Entry ", title(ty))),
        _ => None,
    }
}

/// The type as a part of the name of a struct.
fn title(ty: &Ty) -> String {
    match ty {
        Ty::Bool | Ty::Int | Ty::Real | Ty::Text => format!("{ty:?}"),
        Ty::Enum(name) | Ty::Record(name) => name.clone(),
        Ty::Optional(inner) => format!("Optional{}", title(inner)),
        Ty::List(item) | Ty::Set(item) => format!("{}List", title(item)),
        Ty::Map(key, value) => format!("{}To{}", title(key), title(value)),
    }
}

/// Declares the structs that types need, each once and after those that it holds.
struct Structs<'a> {
    class: &'a Class,
    lines: IndexSet<String>,
}

impl Structs<'_> {
    fn declare(&mut self, name: &str, fields: &str) {
        self.lines.insert(format!("typedef struct {{ {fields} }} {};\n", name.trim_end()));
    }

    /// For a parameter or a result, where a collection is a pointer and a count.
    fn declare_parts(&mut self, ty: &Ty) {
        match ty {
            Ty::List(part) | Ty::Set(part) | Ty::Optional(part) => self.declare_whole(part),
            Ty::Map(key, value) => {
                [key, value].into_iter().for_each(|part| self.declare_whole(part));
                let fields = format!("{}key; {}value;", type_name(key), type_name(value));
                self.declare(&format!("{}Entry", title(ty)), &fields);
            }
            Ty::Record(name) => {
                let records = self.class.records.iter().filter(|it| it.name == *name);
                let fields = records.flat_map(|it| &it.fields).map(|(field, ty)| {
                    self.declare_whole(ty);
                    format!("{}{field};", type_name(ty))
                });
                let fields = Vec::from_iter(fields).join(" ");
                self.declare(name, &fields);
            }
            _ => {}
        }
    }

    fn declare_whole(&mut self, ty: &Ty) {
        self.declare_parts(ty);
        if let Some(item) = item_name(ty) {
            self.declare(&title(ty), &format!("{}items; size_t count;", pointer_to(&item)));
        }
    }
}
