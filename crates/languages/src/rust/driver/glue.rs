//! Writes the `main.rs` that calls each bound member, using the runtime in `embedded/driver`.

use std::collections::BTreeSet;

use sneakpath_connect::driver::{Binding, Kind, Member, Role, Shape};
use sneakpath_process::BuildError;

use super::conversions::Conversions;
use super::tested_type::{Access, TestedType};
use super::type_text::words;
use crate::generated::position;

/// What the model makes of a result.
#[derive(Clone, Copy)]
enum Use<'a> {
    /// Outputs or states.
    Texts,
    Value(&'a Shape),
    Observer(&'a Shape),
}

struct Glue<'a> {
    tested: &'a TestedType<'a>,
    /// The members that are called.
    used: Vec<&'a Access>,
    conversions: Conversions<'a>,
}

pub(super) fn write(
    tested: &TestedType<'_>,
    binding: &Binding,
    reset: Option<&Member>,
    isolates: bool,
    runtime: &str,
) -> Result<String, BuildError> {
    let mut glue = Glue { tested, used: Vec::new(), conversions: Conversions::new(tested) };
    let (mut inputs, mut observers, mut checks) = (String::new(), String::new(), String::new());
    for input in &binding.inputs {
        let signature = &input.signature;
        let result = signature.returns.as_ref().map_or(Use::Texts, Use::Value);
        inputs += &glue.entry(&signature.name, &input.member, &signature.parameters, result)?;
    }
    for (name, shape, member) in &binding.observers {
        observers += &glue.entry(name, member, &[], Use::Observer(shape))?;
    }
    for (name, member) in &binding.checks {
        checks += &glue.entry(name, member, &[], Use::Value(&Shape::default()))?;
    }
    let mut singles = String::new();
    for (name, member) in
        [("reset", reset), ("wait", binding.wait.as_ref()), ("state", binding.state.as_ref())]
    {
        singles += &match member {
            Some(member) => {
                format!("{name}: Some({}),\n", glue.entry(name, member, &[], Use::Texts)?)
            }
            None => format!("{name}: None,\n"),
        };
    }
    let own_conversions = glue.own_conversions(binding)?;
    let traits = glue.used.iter().filter_map(|access| access.function.of_trait.as_ref());
    let traits: BTreeSet<_> = traits.filter_map(|name| tested.items.trait_path(name)).collect();
    Ok(format!(
        "#[macro_use]\nmod sneakpath;\n{runtime}\n\n\
         mod calls {{\nuse crate::sneakpath::*;\n{imports}\ntype Subject = {class};\n\n\
         {own_conversions}{conversions}\npub fn program() -> Program<Subject> {{ Program {{\n\
         inputs: vec![\n{inputs}],\nobservers: vec![\n{observers}],\nchecks: vec![\n{checks}],\n\
         {singles}isolates: {isolates},\n\
         before_test: crate::mutation::next,\nafter_copy: crate::mutation::report,\n}} }}\n}}\n\n\
         fn main() {{\n    sneakpath::serve(calls::program());\n}}\n",
        imports = String::from_iter(traits.iter().map(|path| format!("use {path} as _;\n"))),
        class = binding.class,
        conversions = glue.conversions.implementations(),
    ))
}

impl<'a> Glue<'a> {
    fn entry(
        &mut self,
        name: &str,
        member: &Member,
        shapes: &[Shape],
        result: Use<'_>,
    ) -> Result<String, BuildError> {
        let returns = &self.tested.accesses[position(member)].function.returns;
        let call = self.call(member, "existing(object)?", shapes)?;
        let is_chained = words(returns).any(|word| self.tested.is_own(word))
            && self.tested.ty.variants.is_none();
        let mut read = |shape: &Shape| {
            self.conversions.result(returns, shape, &call).map_err(|why| why.of(member))
        };
        let body = match result {
            _ if member.constructs() => {
                format!("let made = {}; *object = Some(made); Ok(Json::Null)", made(&call))
            }
            Use::Texts if is_chained => format!("unwrapped!({call}); Ok(Json::Null)"),
            Use::Texts => format!("Ok({})", read(&Shape::default())?),
            Use::Observer(shape) if !shape.is_optional => format!("Ok(required({}))", read(shape)?),
            Use::Value(shape) | Use::Observer(shape) => format!("Ok({})", read(shape)?),
        };
        Ok(format!(
            "Member {{ name: {name:?}, returns_value: {}, \
             call: |object, arguments| {{\n    {body}\n}} }},\n",
            !matches!(result, Use::Texts)
        ))
    }

    fn call(
        &mut self,
        member: &Member,
        object: &str,
        shapes: &[Shape],
    ) -> Result<String, BuildError> {
        let access @ Access { function, callee } = &self.tested.accesses[position(member)];
        self.used.push(access);
        if member.role == Role::Field {
            return Ok(format!("&{object}{callee}"));
        }
        let mut arguments = Vec::new();
        for (index, ty) in function.parameters.iter().enumerate() {
            let shape = shapes.get(index).cloned().unwrap_or_default();
            let value = format!("&arguments[{index}]");
            let argument = self.conversions.argument(&member.name, function, ty, &shape, &value);
            arguments.push(argument.map_err(|why| why.of(member))?);
        }
        // A path never mistakes the method for one of the same name that a reference has.
        let is_path = !callee.starts_with('.');
        if is_path && function.receiver.is_some() {
            arguments.insert(0, object.to_owned());
        }
        let call =
            format!("{}{callee}({})", if is_path { "" } else { object }, arguments.join(", "));
        Ok(if function.is_async { format!("block_on({call})") } else { call })
    }

    /// An argument of the tested type is made from a collection, and a result is read as one.
    fn own_conversions(&mut self, binding: &Binding) -> Result<String, BuildError> {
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
                made(&self.call(maker, "", &[shape])?)
            );
        }
        if let Some((_, _, observer)) = contents.filter(|_| gives_own) {
            text += &format!(
                "impl ToJson for Subject {{ fn to_json(&self) -> Json {{\n    \
                 (|| Ok::<_, Trouble>(result!({})))().unwrap_or(Json::Null)\n}} }}\n",
                self.call(observer, "self", &[])?
            );
        }
        Ok(text)
    }
}

/// The boxed object that a constructor gives, through any `Result`, `Option` or `Box`.
fn made(call: &str) -> String {
    format!("Box::<Subject>::from(constructed(unwrapped!({call}))?)")
}
