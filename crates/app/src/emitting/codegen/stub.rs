//! A class that has every method of a model, and implements none.

use sneakpath_model::Model;

use super::class::{Access, Class, Line, Method, Ty};
use super::lower::Lowering;
use super::page::{Page, joined};
use super::{Generated, java, python};
use crate::emitting::spelling::{Case, Language, comment, identifier, string_literal};

/// For C, the name of the class is the prefix of its functions.
pub fn stub(model: &Model, language: Language) -> Generated {
    let mut lowering = Lowering::new(model, language, &model.name);
    declare_methods(&mut lowering);
    let Lowering { mut class, names, .. } = lowering;
    class.header.push(format!("An implementation of the model {}, to be filled in.", model.name));
    if !model.outputs.is_empty() {
        class.header.push("An input with no result of its own returns its outputs.".to_owned());
    }
    if language == Language::C {
        class.name = identifier(language, &class.name, Case::Snake);
    }
    let mut page = Page::default();
    class.header.iter().for_each(|line| page.line(comment(language, line)));
    page.gap(1);
    match language {
        Language::Python => page.text = python::print(&class),
        Language::Java => page.text = java::print(&class),
        Language::JavaScript => javascript(&class, &mut page),
        Language::C => c(&class, &mut page),
        Language::Rust => rust(&class, &mut page),
    }
    page.gap(0);
    Generated { class: class.name, text: page.text, methods: names.mapped }
}

fn declare_methods(lowering: &mut Lowering<'_>) {
    let model = lowering.model;
    let names = lowering.names.inputs.iter().chain(&lowering.names.wait).cloned();
    for (input, name) in model.sendable().zip(Vec::from_iter(names)) {
        let parameters = lowering.begin_method(Some(input));
        let declared = model[input].returns.as_ref().map(|ty| lowering.public_ty(ty));
        // C gives its outputs as one text, with a line for each.
        let is_c = lowering.names.language == Language::C;
        let outputs = lowering.result_type(input).map(|list| if is_c { Ty::Text } else { list });
        let body = vec![Line::Unimplemented];
        lowering.add(name, Access::Public, parameters, declared.or(outputs), body);
    }
    let types = model.observers.iter().map(|observer| lowering.public_ty(&observer.ty));
    let mut getters: Vec<_> = lowering.names.observers.iter().cloned().zip(types).collect();
    let is_parallel = model.states.iter().any(|it| it.kind == sneakpath_model::StateKind::Parallel);
    let ty =
        if is_parallel && lowering.names.language != Language::C { Ty::texts() } else { Ty::Text };
    getters
        .extend(lowering.names.state.clone().filter(|_| model.observes_state()).map(|it| (it, ty)));
    for (name, ty) in getters {
        lowering.add(name, Access::Getter, Vec::new(), Some(ty), vec![Line::Unimplemented]);
    }
}

fn javascript(class: &Class, page: &mut Page) {
    fn type_name(ty: &Ty) -> String {
        match ty {
            Ty::Bool => "boolean".to_owned(),
            Ty::Int | Ty::Real => "number".to_owned(),
            Ty::Text => "string".to_owned(),
            Ty::Enum(name) => name.clone(),
            Ty::List(element) => format!("{}[]", type_name(element)),
            Ty::Set(element) => format!("Set<{}>", type_name(element)),
        }
    }
    for own in &class.enumerations {
        let labels = own.members.iter().map(|(_, it)| string_literal(Language::JavaScript, it));
        page.line(format!(
            "/** @typedef {{{}}} {} */\n",
            Vec::from_iter(labels).join(" | "),
            own.name
        ));
    }
    for exception in &class.exceptions {
        page.line(format!("export class {exception} extends Error {{}}\n"));
    }
    page.line(format!("export class {} {{", class.name));
    for Method { name, access, parameters, returns, .. } in &class.methods {
        let tags =
            parameters.iter().map(|(name, ty)| format!("@param {{{}}} {name}", type_name(ty)));
        let returns = returns.as_ref().map_or_else(|| "void".to_owned(), type_name);
        let tags: Vec<_> = tags.chain([format!("@returns {{{returns}}}")]).collect();
        page.line(match &tags[..] {
            [only] => format!("  /** {only} */"),
            _ => format!("  /**\n   * {}\n   */", tags.join("\n   * ")),
        });
        let keyword = if *access == Access::Getter { "get " } else { "" };
        let parameters = joined(parameters.iter().map(|(name, _)| name.clone()));
        page.line(format!("  {keyword}{name}({parameters}) {{"));
        page.line("    throw new Error(\"not implemented\");\n  }\n");
    }
    page.gap(0);
    page.line("}");
}

fn c(class: &Class, page: &mut Page) {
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
    let prefix = &class.name;
    page.line("#include <stdbool.h>\n#include <stddef.h>\n");
    for own in &class.enumerations {
        let family = identifier(Language::C, &own.name, Case::Upper);
        let members = joined(own.members.iter().map(|(member, _)| format!("{family}_{member}")));
        page.line(format!("typedef enum {{ {members} }} {};\n", own.name));
    }
    page.line("static const char *last_error;\n");
    page.line("// The exception that the last input ended in, or NULL.");
    page.line(format!("const char *{prefix}_error(void) {{\n    return last_error;\n}}\n"));
    page.line(format!("void {prefix}_reset(void) {{\n    last_error = NULL;\n}}\n"));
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
        let list = joined(typed.iter().map(|(ty, name)| format!("{ty}{name}")));
        let list = if list.is_empty() { "void" } else { &list };
        page.line(format!("{result}{prefix}_{name}({list}) {{"));
        typed.iter().for_each(|(_, name)| page.line(format!("    (void){name};")));
        if *access == Access::Public {
            page.line("    last_error = \"not implemented\";");
        }
        if let Some(ty) = returns {
            page.line(if *ty == Ty::Text { "    return NULL;" } else { "    return 0;" });
        }
        page.line("}\n");
    }
}

fn rust(class: &Class, page: &mut Page) {
    fn type_name(ty: &Ty) -> String {
        match ty {
            Ty::Bool => "bool".to_owned(),
            Ty::Int => "i64".to_owned(),
            Ty::Real => "f64".to_owned(),
            Ty::Text => "String".to_owned(),
            Ty::Enum(name) => name.clone(),
            Ty::List(element) | Ty::Set(element) => format!("Vec<{}>", type_name(element)),
        }
    }
    let mut declare = |name: &str, variants: Vec<String>| {
        page.line("#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]");
        page.line(format!("pub enum {name} {{\n    {},\n}}\n", variants.join(",\n    ")));
    };
    for own in &class.enumerations {
        let variants =
            own.members.iter().map(|(_, it)| identifier(Language::Rust, it, Case::Pascal));
        declare(&own.name, variants.collect());
    }
    if !class.exceptions.is_empty() {
        declare("Error", class.exceptions.clone());
    }
    page.line(format!("#[derive(Default)]\npub struct {0} {{}}\n", class.name));
    page.line(format!("#[allow(unused_variables)]\nimpl {} {{", class.name));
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
        page.line(format!("    pub fn {name}({receiver}{}){result} {{", String::from_iter(typed)));
        page.line("        unimplemented!()\n    }\n");
    }
    page.gap(0);
    page.line("}");
}
