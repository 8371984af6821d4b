//! Calls, with the casts and type arguments that make `javac` choose what the caller has called.

use sneakpath_connect::calls::Datum;
use sneakpath_emit::{EmitError, Result, commas, mentions};

use super::handle::{Cast, Form, Handle, Method, Parameter};
use super::literals::parameter_names;
use super::{JunitPrinter, indented};

impl JunitPrinter {
    pub(super) fn write_argument(
        &mut self,
        parameter: &Parameter,
        value: &Datum,
        earlier: &[String],
    ) -> Result<String> {
        let Parameter { declared, cast, lambda } = parameter;
        let held = if let Datum::Earlier(step) = value {
            self.types.get(&earlier[*step]).cloned()
        } else {
            None
        };
        let name = held.as_ref().map(|it| it.standard());
        let is_list = name == Some("ArrayList");
        let (is_explicit, has_lambdas) = (*cast != Cast::Never, self.project.has_lambdas);
        let mut literals = self.literals(Some(earlier), is_explicit);
        let (code, is_function) = match (value, lambda.first()) {
            (Datum::Callback(way), Some(method)) => (literals.lambda(method, way)?, true),
            (_, Some(_)) if is_list => (literals.write(declared, value)? + "::add", true),
            (_, None) if name == Some("Optional") => {
                (literals.write(&declared.part(0), value)?, false)
            }
            _ => (literals.write(declared, value)?, false),
        };
        if is_function && !has_lambdas {
            return Err(EmitError::Inexpressible("the project's Java has no lambdas".to_owned()));
        }
        let is_exact = match value.bare() {
            Datum::Earlier(_) => held.as_ref() == Some(declared),
            Datum::Member(..) => true,
            _ => {
                declared.is_primitive()
                    || declared.standard() == "String"
                    || declared.dimensions > 0
            }
        };
        let needs_cast = match cast {
            // An array of variable arguments could also be one null among them.
            _ if code == "null" => is_explicit || declared.dimensions > 0,
            Cast::Never => false,
            Cast::Untyped => is_function,
            Cast::Always => !is_exact,
        };
        Ok(match (needs_cast, code.starts_with('-')) {
            (false, _) => code,
            (true, false) => format!("({}) {code}", self.scope.write(declared)?),
            (true, true) => format!("({}) ({code})", self.scope.write(declared)?),
        })
    }

    pub(super) fn write_call(
        &mut self,
        name: &str,
        handle: &Handle,
        receiver: &str,
        mut arguments: Vec<String>,
    ) -> Result<String> {
        if let Some(package) = &handle.package {
            self.scope.require_package(package, name)?;
        }
        let target = match handle.form {
            Form::New | Form::Stub => self.scope.write(&handle.home)?,
            Form::Static | Form::StaticField => self.scope.write(&handle.home.raw())?,
            Form::OfConstant if !arguments.is_empty() => arguments.remove(0),
            _ => receiver.to_owned(),
        };
        let is_vague = |it: &String| {
            mentions(it, "null")
                || ["->", "::", "<>()", "mapOf", "empty", "{}"].iter().any(|sign| it.contains(sign))
        };
        let is_inferred =
            handle.is_inferred && self.project.has_lambdas && !arguments.iter().any(is_vague);
        let witness = self.scope.arguments(if is_inferred { &[] } else { &handle.witness })?;
        if handle.form == Form::Stub {
            return self.stub(&target, &handle.methods, arguments);
        }
        spread(handle, &mut arguments);
        let list = commas(arguments);
        let call = match handle.form {
            Form::New | Form::Stub => format!("new {target}({list})"),
            Form::Static | Form::Method | Form::OfConstant => {
                format!("{target}.{witness}{name}({list})")
            }
            Form::StaticField | Form::Field | Form::Length => format!("{target}.{name}"),
            Form::Assign => format!("{target}.{name} = {list}"),
            Form::Index => format!("{target}[{list}]"),
            Form::Contents => target,
            Form::Serialized => format!("serialized({target})"),
        };
        Ok(call + &handle.suffix)
    }

    fn stub(&mut self, class: &str, methods: &[Method], results: Vec<String>) -> Result<String> {
        let (mut lines, mut results) = (Vec::new(), results.into_iter());
        for Method { name, inputs, result } in methods {
            let types = inputs.iter().map(|it| self.scope.write(it)).collect::<Result<Vec<_>>>()?;
            let list = types
                .iter()
                .zip(parameter_names(types.len()))
                .map(|(it, name)| format!("{it} {name}"));
            let given = if result.name == "void" { None } else { results.next() };
            let body = given.map_or("{}".to_owned(), |it| format!("{{ return {it}; }}"));
            lines.push(format!(
                "@Override public {} {name}({}) {body}",
                self.scope.write(result)?,
                commas(list)
            ));
        }
        Ok(format!("new {class}() {{\n{}\n}}", indented(lines).join("\n")))
    }
}

/// Takes variable arguments out of their array, where none of them could be mistaken for it.
fn spread(handle: &Handle, arguments: &mut Vec<String>) {
    let last = arguments.last().filter(|it| handle.spreads && it.starts_with("new "));
    let items = last.and_then(|it| it.split_once("[] {")?.1.strip_suffix('}'));
    let is_plain = |it: &&str| !mentions(it, "null") && !it.contains('{');
    let is_of_objects = handle.parameters.last().is_some_and(|it| it.declared.name == "Object");
    // A variable may hold an array.
    let could_be_array = |it: &&str| is_of_objects && it.starts_with(char::is_alphabetic);
    if let Some(items) = items.filter(is_plain).filter(|it| !could_be_array(it)).map(str::to_owned)
    {
        arguments.pop();
        arguments.extend(Some(items).filter(|it| !it.is_empty()));
    }
}
