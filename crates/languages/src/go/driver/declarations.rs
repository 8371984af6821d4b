//! What a package declares at its top level.

use std::path::{Path, PathBuf};

use sneakpath_mutate::syntax::{Node, Source};

use crate::go::scopes::{listed, names_in};

#[derive(Default)]
pub(in crate::go) struct Declarations {
    pub types: Vec<DeclaredType>,
    pub functions: Vec<Function>,
    /// Each with the name of its receiver's type.
    pub methods: Vec<(String, String)>,
    /// Those that have a type. Another may be too large for any.
    pub constants: Vec<String>,
    pub variables: Vec<String>,
    /// The types of those constants.
    pub enumerations: Vec<String>,
}

pub(in crate::go) struct DeclaredType {
    pub name: String,
    pub parameters: Vec<TypeParameter>,
    pub is_interface: bool,
    pub file: PathBuf,
}

#[derive(PartialEq, Eq)]
pub(in crate::go) struct TypeParameter {
    pub name: String,
    pub constraint: String,
}

pub(in crate::go) struct Function {
    pub name: String,
    pub type_parameters: Vec<TypeParameter>,
    /// Their names. One that has none is empty.
    pub parameters: Vec<String>,
    /// The type of the first.
    pub result: Option<TypeUse>,
}

/// A type as it is written, as in `*Cache[K, V]`.
pub(in crate::go) struct TypeUse {
    pub text: String,
    pub name: String,
    pub arguments: Vec<String>,
}

pub(in crate::go) fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl Declarations {
    /// Adds those of a file.
    pub fn add(&mut self, file: &Path, source: &Source) {
        for node in source.root().children() {
            match node.kind() {
                "type_declaration" => {
                    self.types.extend(node.children().into_iter().map(|spec| DeclaredType {
                        name: spec.field_text("name").to_owned(),
                        parameters: type_parameters(spec),
                        is_interface:
                            spec.field("type").is_some_and(|it| it.kind() == "interface_type"),
                        file: file.into(),
                    }));
                }
                "function_declaration" => self.functions.push(Function::of(node)),
                "method_declaration" => self.add_method(node),
                "const_declaration" => self.add_constants(node),
                "var_declaration" => {
                    let specs = node.child("var_spec_list").unwrap_or(node).children();
                    self.variables.extend(specs.into_iter().flat_map(usable_names));
                }
                _ => {}
            }
        }
    }

    fn add_method(&mut self, method: Node<'_>) {
        let receiver = listed(method, "receiver").first().and_then(|it| it.field("type"));
        let name = method.field_text("name");
        if let Some(receiver) = receiver.filter(|_| name != "_") {
            self.methods.push((TypeUse::of(receiver).name, name.to_owned()));
        }
    }

    /// A specification with no value repeats the one before it.
    fn add_constants(&mut self, declaration: Node<'_>) {
        let mut type_name = "";
        for spec in declaration.children() {
            if let Some(value) = listed(spec, "value").first() {
                let converted = value.field_text("function");
                type_name = spec.field("type").map_or(converted, Node::text);
            }
            if !type_name.is_empty() {
                self.constants.extend(usable_names(spec));
                self.enumerations.push(type_name.to_owned());
            }
        }
    }

    pub fn type_named(&self, name: &str) -> Option<&DeclaredType> {
        self.types.iter().find(|declared| declared.name == name)
    }

    pub fn function_named(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.type_named(name).is_some()
            || self.function_named(name).is_some()
            || self.variables.iter().chain(&self.constants).any(|it| it == name)
    }
}

impl Function {
    fn of(node: Node<'_>) -> Self {
        let names = |parameter| match &names_in(parameter)[..] {
            [] => vec![String::new()],
            names => names.iter().map(|name| name.text().to_owned()).collect(),
        };
        let result = node.field("result").and_then(|result| match result.kind() {
            "parameter_list" => result.children().first()?.field("type"),
            _ => Some(result),
        });
        Self {
            name: node.field_text("name").to_owned(),
            type_parameters: type_parameters(node),
            parameters: listed(node, "parameters").into_iter().flat_map(names).collect(),
            result: result.map(TypeUse::of),
        }
    }
}

impl TypeUse {
    pub fn of(whole: Node<'_>) -> Self {
        let mut node = whole;
        while let ("pointer_type" | "parenthesized_type", Some(inner)) =
            (node.kind(), node.last_child())
        {
            node = inner;
        }
        let name = node.field("type").filter(|_| node.kind() == "generic_type").unwrap_or(node);
        let arguments = listed(node, "type_arguments").into_iter().map(|it| it.text().to_owned());
        Self {
            text: whole.text().to_owned(),
            name: name.text().to_owned(),
            arguments: arguments.collect(),
        }
    }
}

pub(in crate::go) fn usable_names(spec: Node<'_>) -> impl Iterator<Item = String> {
    names_in(spec).into_iter().map(|name| name.text().to_owned()).filter(|name| name != "_")
}

pub(in crate::go) fn type_parameters(declaration: Node<'_>) -> Vec<TypeParameter> {
    let groups = listed(declaration, "type_parameters").into_iter();
    let parameters = groups.flat_map(|group| {
        names_in(group).into_iter().map(move |name| TypeParameter {
            name: name.text().to_owned(),
            constraint: group.field_text("type").to_owned(),
        })
    });
    parameters.collect()
}
