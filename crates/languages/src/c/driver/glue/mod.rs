//! Writes the C that calls each bound function. `sneakpath_glue.h` declares what it uses.

mod arguments;
mod enumerators;
pub(crate) mod place;
mod results;
mod values;

use sneakpath_connect::driver::{Binding, Kind, Member, Shape};
use sneakpath_process::BuildError;

use super::module::{Call, Module};
use super::types::{Base, Type};
use crate::generated::{Misfit, position};

const NO_MEMBER: &str = "{0, 0, 0, 0}";

/// What the model makes of a result.
#[derive(Clone, Copy)]
enum Use<'a> {
    Nothing,
    Outputs,
    States(&'a [String]),
    Value(&'a Shape),
}

struct Glue<'a> {
    module: &'a Module<'a>,
    binding: &'a Binding,
    /// The structs that are given out by value as handles. A pointer to one only lends it.
    struct_handles: Vec<&'a Base>,
    has_pointer_handles: bool,
    text: String,
    names_made: usize,
    /// The objects made as arguments in the function that is being written.
    temporaries: Vec<String>,
}

pub(super) struct Calls {
    pub struct_handles: Vec<Base>,
    pub text: String,
    pub has_pointer_handles: bool,
}

pub(super) fn write(
    module: &Module<'_>,
    binding: &Binding,
    reset: Option<&Member>,
    isolates: bool,
) -> Result<Calls, BuildError> {
    let givers = binding.inputs.iter().filter(|input| {
        input.signature.returns.as_ref().is_some_and(|shape| shape.element == Kind::Handle)
    });
    let handles = givers.map(|input| module.calls[position(&input.member)].given());
    let mut glue = Glue {
        module,
        binding,
        struct_handles: handles.filter(|ty| ty.pointers == 0).map(|ty| &ty.base).collect(),
        has_pointer_handles: false,
        // The user's warning flags are not meant for this.
        text: "#pragma GCC system_header\n#include \"sneakpath_glue.h\"\n".to_owned(),
        names_made: 0,
        temporaries: Vec::new(),
    };
    let states = module.interface.states.as_deref().unwrap_or_default();
    let (release, error) = (glue.release(), glue.error());
    let (mut inputs, mut observers, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for input in &binding.inputs {
        let signature = &input.signature;
        let result = signature.returns.as_ref().map_or(Use::Outputs, Use::Value);
        inputs.push(glue.entry(&signature.name, &input.member, &signature.parameters, result)?);
    }
    for (name, shape, member) in &binding.observers {
        observers.push(glue.entry(name, member, &[], Use::Value(shape))?);
    }
    for (name, member) in &binding.checks {
        checks.push(glue.entry(name, member, &[], Use::Value(&Shape::default()))?);
    }
    let mut fields = [inputs, observers, checks]
        .map(|entries| glue.table("sneakpath_member", &entries, NO_MEMBER))
        .to_vec();
    for (name, member, result) in [
        (module.start.name.as_str(), reset, Use::Nothing),
        ("wait", binding.wait.as_ref(), Use::Outputs),
        ("state", binding.state.as_ref(), Use::States(states)),
    ] {
        let entry = member.map(|member| glue.entry(name, member, &[], result)).transpose()?;
        fields.push(entry.unwrap_or_else(|| NO_MEMBER.to_owned()));
    }
    let error_needs_object = module.error.is_some_and(|error| module.takes_object(error));
    fields.extend([release, error].map(str::to_owned));
    fields.extend([error_needs_object, isolates].map(|flag| u8::from(flag).to_string()));
    let fields = fields.join(",\n    ");
    glue.text += &format!("const sneakpath_program sneakpath_subject = {{\n    {fields}\n}};\n");
    let struct_handles = glue.struct_handles.into_iter().cloned().collect();
    Ok(Calls { struct_handles, text: glue.text, has_pointer_handles: glue.has_pointer_handles })
}

impl Glue<'_> {
    fn fresh_name(&mut self) -> String {
        self.names_made += 1;
        format!("sneakpath_{}", self.names_made)
    }

    fn table(&mut self, ty: &str, entries: &[String], end: &str) -> String {
        let name = self.fresh_name();
        let entries: String = entries.iter().map(|entry| format!("    {entry},\n")).collect();
        self.text += &format!("static const {ty} {name}[] = {{\n{entries}    {end}\n}};\n");
        name
    }

    fn release(&mut self) -> &'static str {
        let mut body = String::new();
        body.extend(self.module.release.map(|it| format!("{}(sneakpath_self); ", it.name)));
        body.extend(
            self.module.is_made_in_place.then_some("sneakpath_deallocate(sneakpath_self);"),
        );
        self.text += &format!("static void sneakpath_release(void *sneakpath_self) {{ {body} }}\n");
        "sneakpath_release"
    }

    fn error(&mut self) -> &'static str {
        let Some(error) = self.module.error else { return "0" };
        let object = if self.module.takes_object(error) { "sneakpath_self" } else { "" };
        self.text += &format!(
            "static const char *sneakpath_error(void *sneakpath_self) {{ return {}({object}); }}\n",
            error.name
        );
        "sneakpath_error"
    }

    /// Defines a function that calls the member, and gives its row of a table.
    fn entry(
        &mut self,
        name: &str,
        member: &Member,
        shapes: &[Shape],
        result: Use<'_>,
    ) -> Result<String, BuildError> {
        let call = &self.module.calls[position(member)];
        let values = (0..call.slots.len()).map(|at| format!("sneakpath_item(sneakpath_all, {at})"));
        let mut body = Vec::new();
        let arguments = self.arguments(call, values.collect(), shapes, &mut body);
        let arguments = arguments.map_err(|why| why.of(member))?;
        if member.constructs() {
            let object = self.construct(call, arguments, &mut body);
            body.push(format!("sneakpath_give_object({object});"));
        } else {
            let giving = self.result(call, "sneakpath_self", arguments, result);
            body.push(giving.map_err(|why| why.of(member))?);
        }
        body.extend(
            self.temporaries.drain(..).map(|it| format!("if ({it}) sneakpath_release({it});")),
        );
        let function = self.fresh_name();
        self.text += &format!(
            "static void {function}(void *sneakpath_self, const sneakpath_json *sneakpath_all) \
             {{\n    {}\n}}\n",
            body.join("\n    ")
        );
        let needs_object = u8::from(call.takes_object && !member.constructs());
        let returns_value = u8::from(matches!(result, Use::Value(_)));
        Ok(format!("{{{}, {function}, {needs_object}, {returns_value}}}", literal(name)))
    }

    /// Gives the variable that holds the new object.
    fn construct(
        &mut self,
        call: &Call<'_>,
        mut arguments: Vec<String>,
        body: &mut Vec<String>,
    ) -> String {
        let (name, function) = (self.fresh_name(), &call.function.name);
        if let Some(object) = self.module.object.as_ref().filter(|_| call.takes_object) {
            body.push(format!("void *{name} = sneakpath_allocate(sizeof({}));", object.base_name));
            arguments.insert(0, name.clone());
            body.push(format!("{function}({});", arguments.join(", ")));
        } else {
            body.push(format!("void *{name} = (void *){function}({});", arguments.join(", ")));
        }
        name
    }

    /// Runs the statement that `body` gives for the loop's variable.
    fn for_each(
        &mut self,
        count: &str,
        body: impl FnOnce(&mut Self, &str) -> Result<String, Misfit>,
    ) -> Result<String, Misfit> {
        let at = self.fresh_name();
        let body = body(self, &at)?;
        Ok(format!("{{ long long {at}; for ({at} = 0; {at} < {count}; {at}++) {{ {body} }} }}"))
    }

    /// Whether a handle of this type is the pointer or the struct itself, and so needs a token.
    fn needs_token(&self, ty: &Type) -> bool {
        let is_lent = ty.pointers > 0 && self.struct_handles.contains(&&ty.base);
        ty.is_opaque() && !is_lent
    }
}

/// Octal escapes have a fixed length, and leave no trigraph.
fn literal(text: &str) -> String {
    let byte = |byte: u8| match byte {
        b' ' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(byte).collect::<String>())
}
