//! Prints the stub of a class in Rust.

use sneakpath_emit::codegen::{Access, Class, ClassPrinter, Method, SourceText, Ty};
use sneakpath_emit::{Case, Spelling};

use super::spelling::SPELLING;

pub(super) struct RustStub;

impl ClassPrinter for RustStub {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "new BTreeMap Default Error Vec String Option Result"
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        if class.types().any(|ty| class.holds(ty, &|part| matches!(part, Ty::Map(..)))) {
            source.line("use std::collections::BTreeMap;\n");
        }
        let mut declare = |name: &str, variants: Vec<String>| {
            source.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]");
            source.line(format!("pub enum {name} {{\n    {},\n}}\n", variants.join(",\n    ")));
        };
        for own in &class.enumerations {
            let variants = own.members.iter().map(|(_, it)| SPELLING.identifier(it, Case::Pascal));
            declare(&own.name, variants.collect());
        }
        if !class.exceptions.is_empty() {
            declare("Error", class.exceptions.clone());
        }
        for own in &class.records {
            let has_reals = own.fields.iter().any(|(_, ty)| class.holds(ty, &|it| *it == Ty::Real));
            let order = if has_reals { "" } else { ", Eq, PartialOrd, Ord" };
            source.line(format!("#[derive(Clone, Debug, PartialEq{order})]"));
            source.line(format!("pub struct {} {{", own.name));
            for (field, ty) in &own.fields {
                source.line(format!("    pub {field}: {},", type_name(ty)));
            }
            source.line("}\n");
        }
        source.line(format!("#[derive(Default)]\npub struct {0} {{}}\n", class.name));
        source.line(format!("#[allow(unused_variables)]\nimpl {} {{", class.name));
        for Method { name, access, parameters, returns, .. } in &class.methods {
            let is_input = *access == Access::Public;
            let receiver = if is_input { "&mut self" } else { "&self" };
            let typed = parameters.iter().map(|(name, ty)| format!(", {name}: {}", type_name(ty)));
            let result = match returns.as_ref().map(type_name) {
                value if is_input && !class.exceptions.is_empty() => {
                    format!(" -> Result<{}, Error>", value.as_deref().unwrap_or("()"))
                }
                value => value.map(|value| format!(" -> {value}")).unwrap_or_default(),
            };
            source.line(format!(
                "    pub fn {name}({receiver}{}){result} {{",
                String::from_iter(typed)
            ));
            source.line("        unimplemented!()\n    }\n");
        }
        source.gap(0);
        source.line("}");
    }
}

fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".to_owned(),
        Ty::Int => "i64".to_owned(),
        Ty::Real => "f64".to_owned(),
        Ty::Text => "String".to_owned(),
        Ty::Enum(name) | Ty::Record(name) => name.clone(),
        Ty::Optional(inner) => format!("Option<{}>", type_name(inner)),
        Ty::Map(key, value) => format!("BTreeMap<{}, {}>", type_name(key), type_name(value)),
        Ty::List(element) | Ty::Set(element) => format!("Vec<{}>", type_name(element)),
    }
}
