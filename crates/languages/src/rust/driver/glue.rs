//! Writes the `main.rs` that calls each bound member, using the runtime in `embedded/driver`.

use std::collections::{BTreeSet, HashSet};

use sneakpath_connect::driver::{Binding, Kind, Member, Role, Shape};

use super::items::{Function, head, words};
use super::tested_type::{Access, TestedType};
use crate::generated::position;

struct Glue<'a> {
    tested: &'a TestedType<'a>,
    /// The members that are called.
    used: Vec<&'a Access>,
}

pub(super) fn write(
    tested: &TestedType<'_>,
    binding: &Binding,
    reset: Option<&Member>,
    isolates: bool,
    runtime: &str,
) -> String {
    let mut glue = Glue { tested, used: Vec::new() };
    let (mut inputs, mut observers, mut checks) = (String::new(), String::new(), String::new());
    for input in &binding.inputs {
        let signature = &input.signature;
        let returns_value = signature.returns.is_some();
        inputs += &glue.entry(&signature.name, &input.member, &signature.parameters, returns_value);
    }
    for (name, _, member) in &binding.observers {
        observers += &glue.entry(name, member, &[], true);
    }
    for (name, member) in &binding.checks {
        checks += &glue.entry(name, member, &[], true);
    }
    let singles =
        [("reset", reset), ("wait", binding.wait.as_ref()), ("state", binding.state.as_ref())];
    let singles = singles.map(|(name, member)| match member {
        Some(member) => format!("{name}: Some({}),\n", glue.entry(name, member, &[], false)),
        None => format!("{name}: None,\n"),
    });
    let own_conversions = glue.own_conversions(binding);
    let traits = glue.used.iter().filter_map(|access| access.function.of_trait.as_ref());
    let traits: BTreeSet<_> = traits.filter_map(|name| tested.items.trait_path(name)).collect();
    format!(
        "#[macro_use]\nmod sneakpath;\n{runtime}\n\n\
         mod calls {{\nuse crate::sneakpath::*;\n{imports}\ntype Subject = {class};\n\n\
         {own_conversions}{enums}\npub fn program() -> Program<Subject> {{ Program {{\n\
         inputs: vec![\n{inputs}],\nobservers: vec![\n{observers}],\nchecks: vec![\n{checks}],\n\
         {singles}isolates: {isolates},\n\
         before_test: crate::mutation::next,\nafter_copy: crate::mutation::report,\n}} }}\n}}\n\n\
         fn main() {{\n    sneakpath::serve(calls::program());\n}}\n",
        imports = String::from_iter(traits.iter().map(|path| format!("use {path} as _;\n"))),
        class = binding.class,
        enums = glue.enum_conversions(),
        singles = singles.concat(),
    )
}

impl<'a> Glue<'a> {
    fn entry(
        &mut self,
        name: &str,
        member: &Member,
        shapes: &[Shape],
        returns_value: bool,
    ) -> String {
        let function = &self.tested.accesses[position(member)].function;
        let call = self.call(member, "existing(object)?", shapes);
        let is_chained = words(&function.returns).any(|word| self.tested.is_own(word));
        let body = if member.constructs() {
            format!("let made = {}; *object = Some(made); Ok(Json::Null)", made(&call))
        } else if is_chained && !returns_value && self.tested.ty.variants.is_none() {
            format!("unwrapped!({call}); Ok(Json::Null)")
        } else {
            format!("Ok(result!({call}))")
        };
        format!(
            "Member {{ name: {name:?}, returns_value: {returns_value}, \
             call: |object, arguments| {{\n    {body}\n}} }},\n"
        )
    }

    fn call(&mut self, member: &Member, object: &str, shapes: &[Shape]) -> String {
        let access @ Access { function, callee } = &self.tested.accesses[position(member)];
        self.used.push(access);
        if member.role == Role::Field {
            return format!("&{object}{callee}");
        }
        let argument = |(index, ty): (usize, &String)| {
            let (lent, owned) =
                owned_type(ty, function, &shapes.get(index).cloned().unwrap_or_default());
            let value = match shapes.get(index).and_then(|shape| shape.enumeration.as_ref()) {
                Some((_, members)) if member.parameters[index].kind == Kind::Int => format!(
                    "&{members:?}.iter().position(|it| *it == arguments[{index}].text())\
                     .map_or(Json::Null, |at| Json::Int(at as i128))"
                ),
                _ => format!("&arguments[{index}]"),
            };
            format!("{lent}argument::<{owned}>({:?}, {value})?", member.name)
        };
        let mut arguments: Vec<_> = function.parameters.iter().enumerate().map(argument).collect();
        // A path never mistakes the method for one of the same name that a reference has.
        let is_path = !callee.starts_with('.');
        if is_path && function.receiver.is_some() {
            arguments.insert(0, object.to_owned());
        }
        let call =
            format!("{}{callee}({})", if is_path { "" } else { object }, arguments.join(", "));
        if function.is_async { format!("block_on({call})") } else { call }
    }

    /// An argument of the tested type is made from a collection, and a result is read as one.
    fn own_conversions(&mut self, binding: &Binding) -> String {
        let tested = self.tested;
        let is_own =
            |ty: &String| tested.ty.variants.is_none() && words(ty).any(|it| tested.is_own(it));
        let takes_own = self.used.iter().any(|it| it.function.parameters.iter().any(is_own));
        let gives_own = self
            .used
            .iter()
            .any(|it| it.function.receiver.is_some() && is_own(&it.function.returns));
        let maker = tested.class.members.iter().find(|member| {
            let generics = &tested.accesses[position(member)].function.generics;
            member.constructs()
                && matches!(&member.parameters[..], [only] if !is_own(&only.type_name)
                    && (only.kind == Kind::Collection || generics.contains(&only.type_name)))
        });
        let contents = binding.observers.iter().find(|(_, shape, member)| {
            shape.kind == Kind::Collection
                && tested.accesses[position(member)].function.receiver == Some("&self")
        });
        let mut text = String::new();
        if let Some(maker) = maker.filter(|_| takes_own) {
            let shape = Shape { kind: Kind::Collection, ..Shape::default() };
            text += &format!(
                "impl FromJson for Subject {{ fn from_json(value: &Json) -> Option<Self> {{\n    \
                 let arguments = std::slice::from_ref(value);\n    \
                 (|| Ok::<_, Trouble>(*{}))().ok()\n}} }}\n",
                made(&self.call(maker, "", &[shape]))
            );
        }
        if let Some((_, _, observer)) = contents.filter(|_| gives_own) {
            text += &format!(
                "impl ToJson for Subject {{ fn to_json(&self) -> Json {{\n    \
                 (|| Ok::<_, Trouble>(result!({})))().unwrap_or(Json::Null)\n}} }}\n",
                self.call(observer, "self", &[])
            );
        }
        text
    }

    /// For the public enums that the calls can meet, so that they need no derived traits.
    fn enum_conversions(&self) -> String {
        let items = self.tested.items;
        let functions = self.used.iter().map(|access| &access.function);
        let types = functions.flat_map(|it| it.parameters.iter().chain([&it.returns]));
        let aliases = items.types.iter().filter_map(|ty| ty.meaning.as_ref());
        let met: HashSet<_> = types.chain(aliases).flat_map(|ty| words(ty)).collect();
        let (mut text, mut done) = (String::new(), HashSet::new());
        for ty in items.types.iter().filter(|ty| met.contains(ty.item.name.as_str())) {
            let (Some(variants), Some(path)) = (&ty.variants, items.path_of(&ty.item)) else {
                continue;
            };
            if !ty.generics.is_empty() || !done.insert(path.clone()) {
                continue;
            }
            let (mut reads, mut writes) = (String::new(), String::new());
            for (name, fields) in variants {
                if fields.is_empty() {
                    reads += &format!(
                        "    if same_letters(value.text(), {name:?}) {{ return Some(Self::{name} {{}}); }}\n"
                    );
                }
                let numbered = || fields.iter().enumerate();
                let pattern =
                    String::from_iter(numbered().map(|(at, it)| format!("{it}: field_{at}, ")));
                let values =
                    String::from_iter(numbered().map(|(at, _)| format!("single!(field_{at}), ")));
                writes += &format!(
                    "    Self::{name} {{ {pattern}.. }} => Json::Variant({name:?}, vec![{values}]),\n"
                );
            }
            text += &format!(
                "impl FromJson for {path} {{ fn from_json(value: &Json) -> Option<Self> {{\n\
                 {reads}    None\n}} }}\n\
                 impl ToJson for {path} {{ fn to_json(&self) -> Json {{ match self {{\n\
                 {writes}    _ => Json::Text((&&Probe::of(self)).debugged()),\n}} }} }}\n"
            );
        }
        text
    }
}

/// The boxed object that a constructor gives, through any `Result`, `Option` or `Box`.
fn made(call: &str) -> String {
    format!(
        "Box::<Subject>::from(unwrapped!({call}).ok_or_else(|| Trouble::Exception {{ \
         text: \"the constructor returned None\".into(), bases: Vec::new() }})?)"
    )
}

/// How an argument is lent, and the type to make. That is `_` wherever the compiler can tell.
fn owned_type(ty: &str, function: &Function, shape: &Shape) -> (&'static str, &'static str) {
    let plain = match shape.kind {
        Kind::Bool => "bool",
        Kind::Real => "f64",
        Kind::Text | Kind::Enum => "String",
        _ => "i64",
    };
    let is_free = |word: &str| function.generics.iter().any(|name| name == word);
    let inner = ty.trim_start_matches('&').trim_start_matches("mut ");
    let is_open = inner.starts_with("impl ") || is_free(inner);
    let owned = match head(ty) {
        _ if inner.contains('[') && !inner.contains(';') && ty.starts_with('&') => "Vec<_>",
        // A `&str` is made as such, so that it may be `'static`.
        "str" if ty.starts_with('&') => return ("", "&str"),
        _ if is_open && shape.kind == Kind::Collection => "Vec<_>",
        _ if is_open => plain,
        _ => "_",
    };
    let lent = match ty.strip_prefix('&') {
        Some(rest) if words(rest).any(|word| word == "mut") => "&mut ",
        Some(_) => "&",
        None => "",
    };
    (lent, owned)
}
