//! The functions and types that a C file declares, read after the preprocessor has run.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use sneakpath_mutate::syntax::{Node, Source};
use sneakpath_process::BuildError;

use super::definition::Definition;
use super::preprocessed::Preprocessed;
use super::status::Hit;
use super::types::{Base, FUNCTION, Field, Type};
use crate::c::dialect::GRAMMAR;

/// A variable that is declared so has no one place in the file.
const ELSEWHERE: [&str; 4] = ["extern", "_Thread_local", "thread_local", "__thread"];

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
    /// Such as `atm_pin(int code)`.
    pub signature: String,
    /// When its last parameter gets a value, if its body tells.
    pub hit: Option<Hit>,
    pub is_static: bool,
    pub definition: Option<Definition>,
}

#[derive(Default)]
pub(crate) struct Declarations {
    pub functions: IndexMap<String, Function>,
    pub has_mutable_statics: bool,
    /// Those that are defined outside functions, can change, and are shared by all threads.
    pub variables: Vec<Field>,
    /// The source and its headers, but not the system's, as the preprocessor names them.
    pub files: Vec<String>,
    /// Typedefs by name, and enums as `enum tag`.
    types: HashMap<String, Type>,
    /// By what [`Base::Record`] holds.
    structs: HashMap<String, Vec<Field>>,
    /// Unions, and structs with bit-fields or unnamed members.
    irregular: HashSet<String>,
}

/// What a declarator adds to the type before it.
#[derive(Default)]
struct Declarator<'a> {
    name: &'a str,
    pointers: usize,
    arrays: usize,
    parameters: Option<Node<'a>>,
    points_to_function: bool,
    /// Whether the variable is a pointer that can change.
    is_mutable_pointer: Option<bool>,
}

fn declarator(mut next: Option<Node<'_>>) -> Declarator<'_> {
    let mut found = Declarator::default();
    while let Some(node) = next {
        next = node.field("declarator");
        match node.kind().trim_start_matches("abstract_") {
            kind @ ("pointer_declarator" | "array_declarator") => {
                found.pointers += 1;
                found.arrays = if node.field("size").is_some() { found.arrays + 1 } else { 0 };
                found.points_to_function |= found.parameters.take().is_some();
                if kind == "pointer_declarator" {
                    found.is_mutable_pointer = Some(!has_word(node, "const"));
                }
            }
            "function_declarator" => found.parameters = node.field("parameters"),
            "parenthesized_declarator" | "attributed_declarator" => {
                next = node.children().first().copied();
            }
            "init_declarator" => {}
            _ => found.name = node.text(),
        }
    }
    found
}

pub(super) fn has_word(node: Node<'_>, word: &str) -> bool {
    node.children().iter().any(|child| child.text() == word)
}

impl Declarations {
    pub fn read(preprocessed: &str) -> Result<Self, BuildError> {
        let Preprocessed { text, origins } = Preprocessed::read(preprocessed);
        let source = Source::parse(&GRAMMAR, text).map_err(BuildError::unreadable)?;
        let mut found = Self { files: origins.files(), ..Self::default() };
        for item in source.root().children() {
            found.read_item(item, origins.file_at(item.range().end - 1));
            let locals = item.field("body").into_iter().flat_map(Node::descendants);
            let mut locals = locals.filter(|node| node.kind() == "declaration");
            found.has_mutable_statics |= locals.any(|it| has_word(it, "static") && is_mutable(it));
        }
        Ok(found)
    }

    /// None, unless it is a struct that the file defines.
    pub fn fields(&self, ty: &Type) -> &[Field] {
        match (&ty.base, ty.pointers) {
            (Base::Record(name), 0) => self.structs.get(name).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// Whether it is a struct whose [`fields`](Self::fields) are all of it, each with its own address.
    pub fn is_regular(&self, ty: &Type) -> bool {
        let is_regular = matches!(&ty.base, Base::Record(name) if !self.irregular.contains(name));
        is_regular && !self.fields(ty).is_empty()
    }

    /// The names of its functions, types and enumerators.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let enumerators = self.types.values().flat_map(Type::enumerators);
        self.functions.keys().chain(self.types.keys()).chain(enumerators)
    }

    fn read_fields(&mut self, body: Node<'_>) -> Vec<Field> {
        let mut fields = Vec::new();
        for declaration in body.children() {
            let Some(base) = self.base_of(declaration) else { continue };
            for node in declaration.fields("declarator") {
                let found = declarator(Some(node));
                fields.push(Field { name: spelled_out(found.name), ty: declared(&base, &found) });
            }
        }
        fields
    }

    fn read_item(&mut self, item: Node<'_>, file: &str) {
        if item.kind().ends_with("_specifier") {
            self.specifier(item);
        }
        let Some(base) = self.base_of(item) else { return };
        self.has_mutable_statics |= item.kind() == "declaration" && is_mutable(item);
        for node in item.fields("declarator") {
            let found = declarator(Some(node));
            let (name, mut ty) = (spelled_out(found.name), declared(&base, &found));
            if item.kind() == "type_definition" {
                if ty.pointers == 0 {
                    ty.base_name.clone_from(&name);
                }
                if found.parameters.is_some() {
                    ty.base = Base::Record(FUNCTION.to_owned());
                }
                self.types.insert(name, ty);
            } else if let Some(list) = found.parameters {
                let parameter = |node: Node<'_>| {
                    let ty = declared(&self.base_of(node)?, &declarator(node.field("declarator")));
                    Some(Type { arrays: 0, ..ty })
                };
                let parameters = list.children().into_iter().filter_map(parameter);
                let parameters = Vec::from_iter(parameters.filter(|ty| !ty.is_void()));
                let signature = format!("{name}{}", list.words().replace("_Bool", "bool"));
                let hit = self.hit_of(item, list).or_else(|| self.known_hit(&name));
                let earlier = self.functions.get(&name);
                let is_static = has_word(item, "static") || earlier.is_some_and(|it| it.is_static);
                let named = list.children().into_iter();
                let named = named.map(|it| (it, declarator(it.field("declarator")).name));
                let named = Vec::from_iter(named.filter(|(it, _)| it.text() != "void"));
                let definition = Definition::read(item, file, &named, &self.functions)
                    .or_else(|| earlier?.definition.clone());
                self.functions.insert(
                    name.clone(),
                    Function {
                        name,
                        parameters,
                        result: ty,
                        signature,
                        hit,
                        is_static,
                        definition,
                    },
                );
            } else if is_mutable(item)
                && !item.has_error()
                && !ELSEWHERE.iter().any(|word| has_word(item, word))
            {
                self.variables.push(Field { name, ty });
            }
        }
    }

    fn hit_of(&self, definition: Node<'_>, parameters: Node<'_>) -> Option<Hit> {
        let all = parameters.children().into_iter().map(|it| declarator(it.field("declarator")));
        let out = all.rev().take(2).find(|it| it.pointers > 0)?;
        Hit::read(definition.field("body")?, out.name, &|name| self.known_hit(name))
    }

    fn known_hit(&self, function: &str) -> Option<Hit> {
        self.functions.get(function)?.hit.clone()
    }

    /// Whether the body of a function may tell what is not known of its status.
    pub fn lacks_hits(&self) -> bool {
        self.functions.values().any(|it| {
            let has_status = matches!(it.result.base, Base::Int | Base::Enum(_));
            let has_out = it.parameters.iter().any(|it| it.pointers > 0 && !it.is_const);
            has_status && has_out && it.hit.is_none()
        })
    }

    /// For the functions that another file defines.
    pub fn learn_hits(&mut self, other: &Self) {
        for (name, function) in &mut self.functions {
            function.hit = function.hit.take().or_else(|| other.known_hit(name));
        }
    }

    fn base_of(&mut self, declaration: Node<'_>) -> Option<Type> {
        let specifier = declaration.field("type")?;
        let mut base = self.specifier(specifier);
        // In `long const`, the grammar makes the qualifier a part of the type.
        let is_const = has_word(declaration, "const") || has_word(specifier, "const");
        base.is_const |= base.pointers == 0 && is_const;
        Some(base)
    }

    fn specifier(&mut self, node: Node<'_>) -> Type {
        let (tag, body) = (node.field_text("name"), node.field("body"));
        let keyword = node.kind().trim_end_matches("_specifier");
        let is_tagged = matches!(keyword, "enum" | "struct" | "union");
        let base_name = if is_tagged { format!("{keyword} {tag}") } else { unqualified(node) };
        if let Some(known) = self.types.get(&spelled_out(&base_name)).filter(|_| body.is_none()) {
            return known.clone();
        }
        let base = match (keyword, base_name.as_str()) {
            ("enum", _) => {
                let enumerators = body.into_iter().flat_map(Node::children);
                let names = enumerators.filter_map(|each| each.field("name"));
                Base::Enum(names.map(|name| spelled_out(name.text())).collect())
            }
            _ if is_tagged => Base::Record(if tag.is_empty() { node.words() } else { tag.into() }),
            (_, "void") => Base::Void,
            (_, "_Bool" | "bool") => Base::Bool,
            (_, "char") => Base::Char,
            (_, "float" | "double" | "long double" | "float_t" | "double_t") => Base::Real,
            (_, "FILE" | "va_list") => Base::Record(base_name.clone()),
            // The system's other typedefs that a model's values can stand for are all integers.
            _ => Base::Int,
        };
        if let (Base::Record(name), Some(body)) = (&base, body) {
            let fields = self.read_fields(body);
            self.structs.insert(name.clone(), fields);
            let is_odd = |it: Node<'_>| {
                it.field("declarator").is_none() || it.child("bitfield_clause").is_some()
            };
            if keyword == "union" || body.has_error() || body.children().into_iter().any(is_odd) {
                self.irregular.insert(name.clone());
            }
        }
        let underlying = base_name.clone();
        let ty = Type { base, base_name, underlying, pointers: 0, arrays: 0, is_const: false };
        if keyword == "enum" && !tag.is_empty() {
            self.types.insert(ty.base_name.clone(), ty.clone());
        }
        ty
    }
}

fn unqualified(specifier: Node<'_>) -> String {
    let words = specifier.text().split_whitespace();
    Vec::from_iter(words.filter(|word| !matches!(*word, "const" | "volatile"))).join(" ")
}

/// GCC's preprocessor spells the `é` of a name as `\U000000e9`.
fn spelled_out(name: &str) -> String {
    let mut parts = name.split("\\U");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |name, part| {
        let (digits, rest) = part.split_at_checked(8).unwrap_or((part, ""));
        let letter = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        format!("{name}{}{rest}", letter.unwrap_or(char::REPLACEMENT_CHARACTER))
    })
}

fn declared(base: &Type, declarator: &Declarator<'_>) -> Type {
    let has_pointer = declarator.arrays < declarator.pointers;
    let arrays = declarator.arrays + if has_pointer { 0 } else { base.arrays };
    let mut ty = Type { pointers: base.pointers + declarator.pointers, arrays, ..base.clone() };
    if declarator.points_to_function {
        ty.base = Base::Record(FUNCTION.to_owned());
    }
    ty
}

fn is_mutable(declaration: Node<'_>) -> bool {
    declaration.fields("declarator").into_iter().map(|node| declarator(Some(node))).any(|found| {
        let is_mutable = found.is_mutable_pointer.unwrap_or(!has_word(declaration, "const"));
        found.parameters.is_none() && is_mutable
    })
}
