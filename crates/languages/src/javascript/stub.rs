//! Prints the stub of a class in JavaScript.

use sneakpath_emit::codegen::{Access, Class, ClassPrinter, Method, SourceText, Ty};
use sneakpath_emit::{Spelling, commas};

use super::spelling::SPELLING;

pub(super) struct JavaScriptStub;

impl ClassPrinter for JavaScriptStub {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "then Error Map Set"
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        for own in &class.enumerations {
            let labels = own.members.iter().map(|(_, it)| SPELLING.string_literal(it));
            source.line(format!(
                "/** @typedef {{{}}} {} */\n",
                Vec::from_iter(labels).join(" | "),
                own.name
            ));
        }
        for own in &class.records {
            source.line(format!("/**\n * @typedef {{object}} {}", own.name));
            for (field, ty) in &own.fields {
                source.line(format!(" * @property {{{}}} {field}", type_name(ty)));
            }
            source.line(" */\n");
        }
        for exception in &class.exceptions {
            source.line(format!("export class {exception} extends Error {{}}\n"));
        }
        source.line(format!("export class {} {{", class.name));
        for Method { name, access, parameters, returns, .. } in &class.methods {
            let tags =
                parameters.iter().map(|(name, ty)| format!("@param {{{}}} {name}", type_name(ty)));
            let returns = returns.as_ref().map_or_else(|| "void".to_owned(), type_name);
            let tags: Vec<_> = tags.chain([format!("@returns {{{returns}}}")]).collect();
            source.line(match &tags[..] {
                [only] => format!("  /** {only} */"),
                _ => format!("  /**\n   * {}\n   */", tags.join("\n   * ")),
            });
            let keyword = if *access == Access::Getter { "get " } else { "" };
            let parameters = commas(parameters.iter().map(|(name, _)| name.clone()));
            source.line(format!("  {keyword}{name}({parameters}) {{"));
            source.line("    throw new Error(\"not implemented\");\n  }\n");
        }
        source.gap(0);
        source.line("}");
    }
}

fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "boolean".to_owned(),
        Ty::Int | Ty::Real => "number".to_owned(),
        Ty::Text => "string".to_owned(),
        Ty::Enum(name) | Ty::Record(name) => name.clone(),
        Ty::Optional(inner) => format!("{} | null", type_name(inner)),
        Ty::Map(key, value) => format!("Map<{}, {}>", type_name(key), type_name(value)),
        Ty::List(element) if matches!(**element, Ty::Optional(_)) => {
            format!("({})[]", type_name(element))
        }
        Ty::List(element) => format!("{}[]", type_name(element)),
        Ty::Set(element) => format!("Set<{}>", type_name(element)),
    }
}
