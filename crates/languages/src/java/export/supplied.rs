//! What the tests give a class in the driver's place: a clock, a place for outputs, and expressions.

use sneakpath_connect::Member;
use sneakpath_emit::export::{ClassUnderTest, Expression, Purpose};
use sneakpath_emit::{EmitError, Result, commas};

use crate::java::driver::expressions::{imports, java_type, parameter_name};

const CLOCKS: [&str; 3] = ["Clock", "InstantSource", "LongSupplier"];
const SCHEDULER: &str = "ScheduledExecutorService";
const OUTLET: &str = "Consumer";
const USUAL_PACKAGES: [&str; 6] =
    ["math", "time", "util", "util.concurrent", "util.function", "util.stream"];

/// The simple type of each parameter, and its name if that was kept.
pub(super) fn parameters(member: &Member) -> impl Iterator<Item = (&str, &str)> {
    let list = member.signature.split_once('(').filter(|_| member.constructs());
    let each = list.map_or("", |(_, list)| list.trim_end_matches(')')).split(", ");
    each.filter(|it| !it.is_empty()).map(|it| it.split_once(' ').unwrap_or((it, "")))
}

pub(super) fn is_supplied(type_name: &str) -> bool {
    CLOCKS.contains(&type_name) || [SCHEDULER, OUTLET].contains(&type_name)
}

/// A constructor's arguments: the model's, with those that are supplied in their places.
pub(super) fn among(member: &Member, given: Vec<String>) -> Result<Vec<String>> {
    let (mut given, mut all) = (given.into_iter(), Vec::new());
    for (type_name, name) in parameters(member) {
        all.extend(match type_name {
            SCHEDULER => return Err(no_scheduler(&member.signature)),
            OUTLET => Some("emitted::add".to_owned()),
            "LongSupplier" if name.to_lowercase().contains("nano") => {
                Some("clock::nanos".to_owned())
            }
            "LongSupplier" => Some("clock::millis".to_owned()),
            _ if CLOCKS.contains(&type_name) => Some("clock".to_owned()),
            _ => given.next(),
        });
    }
    Ok(all.into_iter().chain(given).collect())
}

fn no_scheduler(user: &str) -> EmitError {
    EmitError::Inexpressible(format!(
        "`{user}` cannot be exported: only the driver has a scheduler on virtual time; name a \
         static method that makes the object in place of the class"
    ))
}

fn takes(subject: &ClassUnderTest, types: &[&str]) -> bool {
    let makers =
        subject.reset().into_iter().chain(subject.binding.inputs.iter().map(|it| &it.member));
    makers.flat_map(parameters).any(|(type_name, _)| types.contains(&type_name))
}

pub(super) fn has_clock(subject: &ClassUnderTest) -> bool {
    takes(subject, &CLOCKS) || subject.expressions_mention("clock")
}

pub(super) fn has_outlet(subject: &ClassUnderTest) -> bool {
    takes(subject, &[OUTLET]) || subject.expressions_mention("emit")
}

pub(super) fn check(subject: &ClassUnderTest) -> Result<()> {
    if subject.expressions_mention("scheduler") {
        return Err(no_scheduler("scheduler"));
    }
    if subject.needs_clock && !has_clock(subject) && !takes(subject, &[SCHEDULER]) {
        return Err(subject.no_clock(
            "takes no `Clock` or `LongSupplier`, and only the driver can put the JDK's own time on \
             a virtual clock",
        ));
    }
    Ok(())
}

/// Those that expressions may rely on.
pub(super) fn imports_for(subject: &ClassUnderTest) -> String {
    if subject.expressions.is_empty() {
        return String::new();
    }
    let usual = USUAL_PACKAGES.iter().map(|package| format!("import java.{package}.*;\n"));
    usual.chain(subject.library.as_deref().map(|library| imports(library) + "\n")).collect()
}

/// A method for each expression. `object` is the field that holds the object under test.
pub(super) fn methods(subject: &ClassUnderTest, class: &str, object: &str) -> String {
    let construct = subject.expressions.iter().find(|it| it.purpose == Purpose::Object);
    let it = match construct {
        Some(construct) => format!("like(() -> {}, this.{object})", construct.text.trim()),
        None => format!("this.{object}"),
    };
    let method = |Expression { function, text, parameters, purpose }: &Expression| {
        let text = text.trim();
        if *purpose == Purpose::Object {
            return format!(
                "\n    private {class} {function}() throws Exception {{\n        return {text};\n    }}\n"
            );
        }
        let list = commas(parameters.iter().map(|(name, shape)| {
            format!("{} {}", java_type(shape, shape.is_optional), parameter_name(name))
        }));
        format!(
            "\n    private Object {function}({list}) throws Exception {{\n        var it = {it};\n        \
             return resultOf(() -> {text});\n    }}\n"
        )
    };
    subject.expressions.iter().map(method).collect()
}
