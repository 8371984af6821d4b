//! Prints the stub of a class in Go.

use sneakpath_emit::codegen::{Access, Class, ClassPrinter, Method, SourceText, Ty};
use sneakpath_emit::{Case, EmitError, Result, Spelling, commas};
use sneakpath_model::Model;

use super::{SPELLING, package_name};

pub(super) struct GoStub;

impl ClassPrinter for GoStub {
    fn spelling(&self) -> &'static Spelling {
        &SPELLING
    }

    fn predefined(&self) -> &'static str {
        "New"
    }

    fn check(&self, _: &Model, class: &Class) -> Result<()> {
        if class.has_containers_in_keys() {
            let why = "the keys of a map hold a collection, which Go cannot compare";
            return Err(EmitError::Inexpressible(why.to_owned()));
        }
        Ok(())
    }

    fn print(&self, class: &Class, source: &mut SourceText) {
        let name = &class.name;
        source.gap(1);
        source.line(format!("package {}\n", package_name(name)));
        if !class.exceptions.is_empty() {
            source.line("import \"errors\"\n");
        }
        for exception in &class.exceptions {
            let message = SPELLING.identifier(exception, Case::Snake).replace('_', " ");
            source.line(format!("var Err{exception} = errors.New(\"{}\")\n", message.trim()));
        }
        for own in &class.enumerations {
            source.line(format!("type {} int\n\nconst (", own.name));
            for (index, (_, member)) in own.members.iter().enumerate() {
                let first =
                    if index == 0 { format!(" {} = iota", own.name) } else { String::new() };
                let member = SPELLING.identifier(member, Case::Pascal);
                source.line(format!("\t{}{member}{first}", own.name));
            }
            source.line(")\n");
        }
        for own in &class.records {
            let width =
                own.fields.iter().map(|(field, _)| field.chars().count()).max().unwrap_or(0);
            source.line(format!("type {} struct {{", own.name));
            for (field, ty) in &own.fields {
                source.line(format!("\t{field:width$} {}", type_name(ty)));
            }
            source.line("}\n");
        }
        source.line(format!("type {name} struct{{}}\n"));
        source.line(format!("func New() *{name} {{\n\treturn &{name}{{}}\n}}\n"));
        for method in &class.methods {
            source.line(format!(
                "{} {{\n\tpanic(\"not implemented\")\n}}\n",
                signature(class, method)
            ));
        }
        source.gap(0);
    }
}

fn signature(class: &Class, Method { name, access, parameters, returns, .. }: &Method) -> String {
    let names =
        Vec::from_iter(parameters.iter().map(|(it, _)| SPELLING.identifier(it, Case::Camel)));
    let receiver = if names.iter().any(|it| it == "it") { "_" } else { "it" };
    let typed = commas(
        names.iter().zip(parameters).map(|(name, (_, ty))| format!("{name} {}", type_name(ty))),
    );
    let can_fail = *access == Access::Public && !class.exceptions.is_empty();
    let results = match (returns.as_ref().map(type_name), can_fail) {
        (Some(value), true) => format!(" ({value}, error)"),
        (Some(value), false) => format!(" {value}"),
        (None, true) => " error".to_owned(),
        (None, false) => String::new(),
    };
    format!("func ({receiver} *{}) {name}({typed}){results}", class.name)
}

fn type_name(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".to_owned(),
        Ty::Int => "int".to_owned(),
        Ty::Real => "float64".to_owned(),
        Ty::Text => "string".to_owned(),
        Ty::Enum(name) | Ty::Record(name) => name.clone(),
        // A slice or a map can be nil itself.
        Ty::Optional(inner) if inner.is_container() => type_name(inner),
        Ty::Optional(inner) => format!("*{}", type_name(inner)),
        Ty::Map(key, value) => format!("map[{}]{}", type_name(key), type_name(value)),
        Ty::List(element) | Ty::Set(element) => format!("[]{}", type_name(element)),
    }
}
