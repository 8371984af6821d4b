//! Writes assertions as Go's own tests do: an `if` that says what it got and what it wants.

use sneakpath_connect::calls::{Datum, Raised};
use sneakpath_emit::pinned::Lines;
use sneakpath_emit::{Result, commas};

use super::literals::{Context, bytes_literal};
use super::notes::{Handle, Kind};
use super::{GoPrinter, refusal};
use crate::go::driver::glue::quoted;

/// A longer value is put in a variable, and not written twice.
const LONGEST_REPEATED: usize = 24;
/// The caller sends only so many bytes of one.
const LONGEST_MESSAGE: usize = 400;
/// The first and the last line of the function that holds a call that should panic.
pub(super) const PANIC_SCOPE: [&str; 2] = ["func() {", "}()"];

/// How one value is checked.
struct Comparison {
    /// The condition for a failure.
    fails: String,
    verb: &'static str,
    /// What a message says is wanted.
    wanted: String,
}

/// What gives the values that are checked.
pub(super) struct Subject<'a> {
    pub code: &'a str,
    pub label: &'a str,
    pub is_variable: bool,
    pub has_error: bool,
}

impl GoPrinter {
    /// Each value comes with its type. There are no lines if nothing can be said of any.
    pub(super) fn verify(
        &mut self,
        subject: &Subject<'_>,
        values: &[(&String, &Datum)],
    ) -> Result<Lines> {
        let &Subject { code, label, has_error, .. } = subject;
        if let ([(of, value)], false) = (values, has_error) {
            return self.verify_one(subject, of, value);
        }
        let (mut names, mut checks) = (Vec::new(), Vec::new());
        for (place, (of, value)) in values.iter().enumerate() {
            let is_last = place > 0 && place + 1 == values.len();
            let has_ok = values.len() == 2 && values[1].0 == "bool";
            let name = if is_last && *of == "bool" {
                "ok".to_owned()
            } else if has_ok || values.len() == 1 {
                "got".to_owned()
            } else {
                format!("got{}", place + 1)
            };
            let check = self.compare(&name, of, value, None)?;
            names.push(if check.is_some() { name.clone() } else { "_".to_owned() });
            checks.extend(check.map(|it| (name, it)));
        }
        if has_error {
            names.push("err".to_owned());
            let check =
                Comparison { fails: "err != nil".to_owned(), verb: "%v", wanted: "nil".to_owned() };
            checks.push(("err".to_owned(), check));
        }
        let mut conditions = Vec::from_iter(checks.iter().map(|(_, it)| it.fails.as_str()));
        conditions.rotate_right(usize::from(has_error));
        let head = format!("{} := {code}; {}", commas(names), conditions.join(" || "));
        Ok(if checks.is_empty() {
            Lines::new()
        } else {
            block(&head, &complaint(label, &checks, ""))
        })
    }

    fn verify_one(&mut self, subject: &Subject<'_>, of: &str, value: &Datum) -> Result<Lines> {
        let &Subject { code, label, is_variable, .. } = subject;
        if let (Kind::Bool, Datum::Bool(truth)) = (self.form(of).kind, value) {
            let head = format!("{}{code}", if *truth { "!" } else { "" });
            return Ok(block(&head, &error(&format!("{label} = {}, want {truth}", !truth))));
        }
        let got = if is_variable { code } else { "got" };
        let Some(mut check) = self.compare(got, of, value, None)? else { return Ok(Lines::new()) };
        let mut declared = Vec::from_iter((!is_variable).then(|| ("got", code.to_owned())));
        let is_long = check.wanted.len() > LONGEST_REPEATED || check.fails.starts_with("!reflect");
        let mut further = "";
        if is_long
            && let Some(named) = self.compare(got, of, value, Some("want"))?
            && named.wanted == "want"
        {
            declared.push(("want", in_head(self.literal(of, value, Context::Alone, &[])?)));
            (check, further) = (Comparison { wanted: named.verb.to_owned(), ..named }, ", want");
        }
        let (names, codes): (Vec<_>, Vec<_>) = declared.into_iter().unzip();
        let start = if names.is_empty() {
            String::new()
        } else {
            format!("{} := {}; ", names.join(", "), commas(codes))
        };
        let head = format!("{start}{}", check.fails);
        Ok(block(&head, &complaint(label, &[(got.to_owned(), check)], further)))
    }

    /// `variable` holds the expected value, and is used where the check needs all of that.
    fn compare(
        &mut self,
        got: &str,
        of: &str,
        value: &Datum,
        variable: Option<&str>,
    ) -> Result<Option<Comparison>> {
        let form = self.form(of);
        let verb = match form.kind {
            Kind::Text | Kind::Bytes => "%q",
            Kind::Function => "%p",
            Kind::Record | Kind::Pointer => "%+v",
            _ => "%v",
        };
        let made = |fails: String, wanted: &str| {
            Ok(Some(Comparison { fails, verb, wanted: wanted.to_owned() }))
        };
        let is_collection = matches!(form.kind, Kind::Bytes | Kind::List | Kind::Set | Kind::Map);
        match value {
            Datum::Null => return made(format!("{got} != nil"), "nil"),
            Datum::Object(object) => {
                return match (&object.text, form.kind) {
                    (Some(text), _) if !form.shown.is_empty() => {
                        let shown = self.names.code(&form.shown)?.replace("$r", got);
                        made(format!("{shown} != {}", quoted(text)), text)
                    }
                    (_, Kind::List | Kind::Set | Kind::Map) => {
                        made(format!("len({got}) == 0"), "some items")
                    }
                    (_, Kind::Text | Kind::Bytes | Kind::Record) => {
                        Err(refusal("a value is too large to write"))
                    }
                    _ if form.may_be_nil => made(format!("{got} == nil"), "a value"),
                    _ => Ok(None),
                };
            }
            Datum::Bytes(bytes) if form.kind == Kind::Bytes => {
                let wanted = bytes_literal(bytes);
                return made(format!("string({got}) != {wanted}"), &wanted);
            }
            _ if is_collection && value.parts().is_empty() => {
                return made(format!("len({got}) != 0"), "none");
            }
            Datum::Bool(truth) if of == "bool" => {
                return made(format!("{}{got}", if *truth { "!" } else { "" }), &truth.to_string());
            }
            Datum::Real(real) if form.kind == Kind::Real && real.get().is_nan() => {
                return made(format!("!math.IsNaN({})", as_float(got, of)), "NaN");
            }
            _ if form.kind == Kind::Pointer && !matches!(value, Datum::Record(_)) => {
                let Some(inner) = self.compare(&format!("*{got}"), &form.item, value, None)? else {
                    return Ok(None);
                };
                return made(
                    format!("{got} == nil || {}", inner.fails),
                    &format!("a pointer to {}", inner.wanted),
                );
            }
            _ => {}
        }
        let mut has_nan = false;
        value.visit(&mut |it| has_nan |= matches!(it, Datum::Real(real) if real.get().is_nan()));
        if has_nan {
            return Err(refusal("NaN within other data equals nothing"));
        }
        let wanted = match variable {
            Some(variable) => variable.to_owned(),
            None => self.literal(of, value, Context::Assigned, &[])?,
        };
        let fails = match value.bare() {
            Datum::Real(real) if form.kind == Kind::Real && real.get().is_normal() => {
                format!("!(math.Abs({}-1) < 1e-9)", as_float(&format!("{got}/{wanted}"), of))
            }
            Datum::Bool(_)
            | Datum::Int(_)
            | Datum::Real(_)
            | Datum::Text(_)
            | Datum::Member(..) => {
                format!("{got} != {wanted}")
            }
            _ if form.kind == Kind::Text => format!("{got} != {wanted}"),
            _ => format!("!reflect.DeepEqual({got}, {wanted})"),
        };
        made(fails, &wanted)
    }

    pub(super) fn verify_failure(
        &mut self,
        handle: &Handle,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        let is_altered = raised.message.len() >= LONGEST_MESSAGE
            || raised.message.contains(char::REPLACEMENT_CHARACTER);
        if checks_message && is_altered {
            return Err(refusal("the message is too long to expect, or is no UTF-8"));
        }
        let (label, message) = (handle.label(), quoted(&raised.message));
        let (way, name) = raised.handle.split_once(' ').unwrap_or((raised.handle.as_str(), ""));
        let name = if name.contains('`') { self.names.code(name)? } else { name.to_owned() };
        if way == "panic" {
            return Ok(panic_check(
                &label,
                &statement(handle, call),
                &name,
                checks_message.then_some(&*message),
            ));
        }
        let (mut fails, mut wanted) = match way {
            "is" => (format!("!errors.Is(err, {name})"), name),
            "as" => (format!("!errors.As(err, new({name}))"), format!("a {name}")),
            _ => ("err == nil".to_owned(), "an error".to_owned()),
        };
        if checks_message {
            fails += &format!(" || err.Error() != {message}");
            wanted = message;
        }
        let head =
            format!("{}err := {call}; {fails}", "_, ".repeat(handle.signature.results.len()));
        let check = Comparison { fails, verb: "%v", wanted };
        Ok(block(&head, &complaint(&format!("{label} error"), &[("err".to_owned(), check)], "")))
    }
}

/// A panic of the runtime must not pass for the one that the code means.
fn panic_check(label: &str, statement: &str, of: &str, message: Option<&str>) -> Lines {
    let missed = error(&format!("{label} did not panic as it should"));
    let check = match message {
        Some(message) => block(
            &format!("got, want := fmt.Sprint(recover()), {message}; got != want"),
            &format!(
                "t.Errorf({}, got, want)",
                quoted(&format!("{label} panicked with %q, want %q"))
            ),
        ),
        None if of == "string" => block("_, ok := recover().(string); !ok", &missed),
        None => {
            ["switch recover().(type) {", "case nil, runtime.Error:", &format!("\t{missed}"), "}"]
                .map(str::to_owned)
                .into()
        }
    };
    let body = [
        vec!["defer func() {".to_owned()],
        indented(&check),
        vec!["}()".to_owned(), statement.to_owned()],
    ];
    [vec![PANIC_SCOPE[0].to_owned()], indented(&body.concat()), vec![PANIC_SCOPE[1].to_owned()]]
        .concat()
}

/// Code whose results are not used.
pub(super) fn statement(handle: &Handle, code: &str) -> String {
    // `go vet` wants the text of these used.
    let is_text = ["String", "Error"].iter().any(|it| handle.name.ends_with(it))
        && handle.signature.inputs.is_empty();
    match handle.signature.results.len() {
        1 if !handle.signature.has_error && (is_text || !handle.is_call()) => format!("_ = {code}"),
        _ => code.to_owned(),
    }
}

/// `further` are the arguments after the values. With any, what is wanted is a verb.
fn complaint(label: &str, checks: &[(String, Comparison)], further: &str) -> String {
    let wanted = commas(checks.iter().map(|(_, it)| it.wanted.clone()));
    let wanted = if further.is_empty() { wanted.replace('%', "%%") } else { wanted };
    let format = format!(
        "{label} = {}, want {wanted}",
        commas(checks.iter().map(|(_, it)| it.verb.to_owned()))
    );
    format!(
        "t.Errorf({}, {}{further})",
        readable(&format),
        commas(checks.iter().map(|(name, _)| name.clone()))
    )
}

pub(super) fn error(message: &str) -> String {
    format!("t.Error({})", quoted(message))
}

/// A raw string, where that saves escapes. The text is Go code, and so has only visible characters.
fn readable(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains('`') {
        format!("`{text}`")
    } else {
        quoted(text)
    }
}

/// In the head of an `if`, the brace of a named type's literal would start the block.
fn in_head(literal: String) -> String {
    let is_plain =
        !literal.ends_with('}') || literal.starts_with('[') || literal.starts_with("map[");
    if is_plain { literal } else { format!("({literal})") }
}

fn as_float(code: &str, of: &str) -> String {
    if of == "float64" { code.to_owned() } else { format!("float64({code})") }
}

pub(super) fn block(head: &str, statement: &str) -> Lines {
    vec![format!("if {head} {{"), format!("\t{statement}"), "}".to_owned()]
}

pub(super) fn indented(lines: &[String]) -> Lines {
    lines.iter().map(|line| format!("\t{line}")).collect()
}
