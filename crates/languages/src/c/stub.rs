//! Prints the stub of a class in C.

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
        source.line("static const char *last_error;\n");
        source.line("// The exception that the last input ended in, or NULL.");
        source.line(format!("const char *{prefix}_error(void) {{\n    return last_error;\n}}\n"));
        source.line(format!("void {prefix}_reset(void) {{\n    last_error = NULL;\n}}\n"));
        for Method { name, access, parameters, returns, .. } in &class.methods {
            let mut typed = Vec::new();
            for (name, ty) in parameters {
                if ty.is_collection() {
                    let items = match type_name(ty) {
                        texts if texts.ends_with('*') => format!("{texts}const *"),
                        element => format!("const {element}*"),
                    };
                    typed.push((items, name.clone()));
                    typed.push(("size_t ".to_owned(), format!("{name}_count")));
                } else {
                    typed.push((type_name(ty), name.clone()));
                }
            }
            let result = match returns {
                Some(ty) if ty.is_collection() => {
                    typed.push((format!("{}*", type_name(ty)), "result_items".to_owned()));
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
                source.line(if *ty == Ty::Text { "    return NULL;" } else { "    return 0;" });
            }
            source.line("}\n");
        }
    }
}

/// With the space before a name. For a collection, the type of its elements.
fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool ".to_owned(),
        Ty::Int => "long long ".to_owned(),
        Ty::Real => "double ".to_owned(),
        Ty::Text => "const char *".to_owned(),
        Ty::Enum(name) => format!("{name} "),
        Ty::List(element) | Ty::Set(element) => type_name(element),
    }
}
