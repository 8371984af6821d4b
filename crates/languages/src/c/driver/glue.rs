//! Writes the C that calls each bound function. `sneakpath_glue.h` declares what it uses.

use sneakpath_connect::driver::{Binding, Kind, Member, Role, Shape, letters};
use sneakpath_process::BuildError;

use super::declarations::{Base, Type};
use super::module::{Call, Module, Slot};
use crate::generated::position;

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
    text: String,
    names_made: usize,
    /// The objects made as arguments in the function that is being written.
    temporaries: Vec<String>,
}

pub(super) fn write(
    module: &Module<'_>,
    binding: &Binding,
    reset: Option<&Member>,
    states: &[String],
    isolates: bool,
) -> Result<String, BuildError> {
    // The user's warning flags are not meant for this.
    let text = "#pragma GCC system_header\n#include \"sneakpath_glue.h\"\n".to_owned();
    let mut glue = Glue { module, binding, text, names_made: 0, temporaries: Vec::new() };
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
    Ok(format!("{}const sneakpath_program sneakpath_subject = {{\n    {fields}\n}};\n", glue.text))
}

impl<'a> Glue<'a> {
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
        let arguments = self.arguments(call, values.collect(), shapes, &mut body)?;
        if member.constructs() {
            let object = self.construct(call, arguments, &mut body);
            body.push(format!("sneakpath_give_object({object});"));
        } else {
            self.give(call, "sneakpath_self", arguments, result, &mut body)?;
        }
        body.extend(
            self.temporaries.drain(..).map(|it| format!("if ({it}) sneakpath_release({it});")),
        );
        let function = self.fresh_name();
        self.text += &format!(
            "static void {function}(void *sneakpath_self, const sneakpath_json *sneakpath_all) \
             {{\n    long long sneakpath_at;\n    {}\n}}\n",
            body.join("\n    ")
        );
        let needs_object = u8::from(call.takes_object && !member.constructs());
        let returns_value = u8::from(matches!(result, Use::Value(_)));
        Ok(format!("{{{}, {function}, {needs_object}, {returns_value}}}", literal(name)))
    }

    /// Converts JSON values into variables, and gives their names.
    fn arguments(
        &mut self,
        call: &Call<'_>,
        values: Vec<String>,
        shapes: &[Shape],
        body: &mut Vec<String>,
    ) -> Result<Vec<String>, BuildError> {
        let mut arguments = Vec::new();
        for (index, (slot, value)) in call.slots.iter().zip(values).enumerate() {
            let (name, shape) = (self.fresh_name(), shapes.get(index).cloned().unwrap_or_default());
            arguments.push(name.clone());
            match slot {
                Slot::Plain(ty) => {
                    let assignment = self.assignment(&name, ty, &value, &shape);
                    body.push(format!("{} {name}; {assignment}", variable_type(ty)));
                }
                Slot::Array(ty) => {
                    let (count, item) = (format!("sneakpath_count({value})"), variable_type(ty));
                    let value = format!("sneakpath_item({value}, sneakpath_at)");
                    let each =
                        self.assignment(&format!("{name}[sneakpath_at]"), ty, &value, &shape);
                    body.push(format!(
                        "void *{name}_room = sneakpath_room({count} * sizeof({item}));"
                    ));
                    body.push(format!("{item} *{name} = {name}_room;"));
                    body.push(for_each(&count, &each));
                    arguments.splice(arguments.len() - 1.., [format!("{name}_room"), count]);
                }
                Slot::Object => {
                    let takes_array = |it: &&Call<'_>| {
                        it.role != Role::Method && matches!(it.slots[..], [Slot::Array(_)])
                    };
                    let maker = self.module.calls.iter().find(takes_array).ok_or_else(|| {
                        let function = &call.function.name;
                        BuildError::Unfit(format!("`{function}` takes another object, but no function makes one from an array"))
                    })?;
                    let items = self.arguments(maker, vec![value], &[shape], body)?;
                    let object = self.construct(maker, items, body);
                    body.push(format!("void *{name} = {object};"));
                    self.temporaries.push(name);
                }
            }
        }
        Ok(arguments)
    }

    fn assignment(&mut self, place: &str, ty: &Type, value: &str, shape: &Shape) -> String {
        if let Some(names) = self.enumerators(ty, Use::Value(shape)) {
            return format!("{place} = sneakpath_enum({value}, {names});");
        }
        match ty.kind() {
            Kind::Text => format!("{place} = sneakpath_text({value});"),
            Kind::Real => format!("{place} = sneakpath_real({value});"),
            _ => format!(
                "{place} = sneakpath_int({value}); sneakpath_must_fit({place}, {value}, {});",
                literal(&ty.name())
            ),
        }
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

    /// Makes the call, and hands over its result.
    fn give(
        &mut self,
        call: &Call<'_>,
        object: &str,
        arguments: Vec<String>,
        result: Use<'_>,
        body: &mut Vec<String>,
    ) -> Result<(), BuildError> {
        let (name, ty) = (self.fresh_name(), &call.function.result);
        let mut all = Vec::from_iter(call.takes_object.then(|| object.to_owned()));
        all.extend(arguments);
        if let Some(item) = call.out.as_ref().map(variable_type) {
            body.push(format!("{item} *{name} = sneakpath_out(sizeof({item}));"));
            all.extend([format!("(void *){name}"), "SNEAKPATH_CAPACITY".to_owned()]);
        }
        let made = format!("{}({})", call.function.name, all.join(", "));
        match (&call.out, result) {
            (Some(item), _) if item.base == Base::Char && item.pointers == 0 => {
                body.push(format!("{made}; sneakpath_give_text({name});"));
            }
            (Some(item), _) => {
                let each = self.giving(item, &format!("{name}[sneakpath_at]"), result);
                body.push(format!("long long {name}_count = sneakpath_give_list({made});"));
                body.push(for_each(&format!("{name}_count"), &each));
            }
            (None, Use::Nothing) => body.push(format!("{made};")),
            (None, Use::Value(_)) if self.module.is_own(ty) => {
                body.push(format!("void *{name} = (void *){made};"));
                body.push(format!("if (!{name}) sneakpath_give_text(0); else {{"));
                self.give(self.contents(call)?, &name, Vec::new(), result, body)?;
                if !ty.is_const {
                    let older = self.temporaries.iter().map(String::as_str).chain([object]);
                    let is_new: Vec<_> = older.map(|old| format!("{name} != {old}")).collect();
                    body.push(format!("if ({}) sneakpath_release({name});", is_new.join(" && ")));
                }
                body.push("}".to_owned());
            }
            (None, _) if ty.is_void() || self.module.is_own(ty) => body.push(format!("{made};")),
            (None, _) if ty.kind() == Kind::Other => {
                let (function, ty) = (&call.function.name, ty.name());
                return Err(BuildError::Unfit(format!(
                    "`{function}` returns `{ty}`, which no model can compare"
                )));
            }
            (None, _) => body.push(self.giving(ty, &made, result)),
        }
        Ok(())
    }

    /// The observer through which a returned object is read.
    fn contents(&self, returning: &Call<'_>) -> Result<&'a Call<'a>, BuildError> {
        let observers = self.binding.observers.iter();
        let mut calls = observers.map(|(_, _, member)| &self.module.calls[position(member)]);
        calls.find(|call| call.out.is_some() && call.takes_object).ok_or_else(|| {
            let function = &returning.function.name;
            BuildError::Unfit(format!(
                "`{function}` returns an object, but no observer lists what one holds"
            ))
        })
    }

    fn giving(&mut self, ty: &Type, value: &str, result: Use<'_>) -> String {
        if let Some(names) = self.enumerators(ty, result) {
            return format!("sneakpath_give_enum({value}, {names});");
        }
        match (ty.kind(), result) {
            (Kind::Text, _) => format!("sneakpath_give_text({value});"),
            (Kind::Real, _) => format!("sneakpath_give_real({value});"),
            (Kind::Bool, _) | (_, Use::Value(Shape { element: Kind::Bool, .. })) => {
                format!("sneakpath_give_bool({value} != 0);")
            }
            _ => format!("sneakpath_give_int({value});"),
        }
    }

    /// The table that names the values of this type, if they have names in the model.
    fn enumerators(&mut self, ty: &Type, result: Use<'_>) -> Option<String> {
        let known = match result {
            Use::States(states) => states,
            Use::Value(Shape { element: Kind::Int | Kind::Bool, .. }) => return None,
            Use::Value(Shape { enumeration: Some((_, members)), .. }) => members,
            _ => &[],
        };
        let row = |name: &str, value: &str| format!("{{{}, {value}}}", literal(name));
        let rows: Vec<_> = match &ty.base {
            Base::Enum(all) => {
                let named = |enumerator: &String| match model_name(enumerator, all, known) {
                    name if name == "none" && matches!(result, Use::Outputs) => row("", enumerator),
                    name => row(&name, enumerator),
                };
                all.iter().map(named).collect()
            }
            _ if ty.kind() == Kind::Int && matches!(result, Use::Value(_)) && !known.is_empty() => {
                known.iter().enumerate().map(|(at, name)| row(name, &at.to_string())).collect()
            }
            _ => return None,
        };
        Some(self.table("sneakpath_enumerator", &rows, "{0, 0}"))
    }
}

/// `LIGHT_DARK_RED` is the longest known name that it ends with. Failing that, it is `dark_red`,
/// if all enumerators start with `LIGHT_`.
fn model_name(enumerator: &str, all: &[String], known: &[String]) -> String {
    let cuts = || [0].into_iter().chain(enumerator.match_indices('_').map(|(at, _)| at + 1));
    let ending = |at: usize| known.iter().find(|name| letters(name) == letters(&enumerator[at..]));
    cuts().find_map(ending).cloned().unwrap_or_else(|| {
        let is_shared = |&at: &usize| all.iter().all(|other| other.starts_with(&enumerator[..at]));
        enumerator[cuts().take_while(is_shared).last().unwrap_or(0)..].to_lowercase()
    })
}

fn variable_type(ty: &Type) -> String {
    if ty.kind() == Kind::Text { "char *".to_owned() } else { ty.name() }
}

fn for_each(count: &str, body: &str) -> String {
    format!("for (sneakpath_at = 0; sneakpath_at < {count}; sneakpath_at++) {{ {body} }}")
}

/// Octal escapes have a fixed length, and leave no trigraph.
fn literal(text: &str) -> String {
    let byte = |byte: u8| match byte {
        b' ' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(byte).collect::<String>())
}
