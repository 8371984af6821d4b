//! Calls, their arguments, and the variables that hold their results.

use sneakpath_connect::calls::{Callable, Datum};
use sneakpath_emit::pinned::Lines;
use sneakpath_emit::{Result, commas};

use super::literals::{braces, items, literal, unfit};
use super::{ProgramPrinter, parameter, refusal, signature};
use crate::c::caller::data::{Data, Form};
use crate::c::caller::signature::{Callee, Giving, Passing, Signature};

pub(super) fn declaration(ty: &str, name: &str) -> String {
    format!("{ty}{}{name}", if ty.ends_with('*') { "" } else { " " })
}

/// What stands for the new object in a call, until a variable takes its place.
fn nameless(ty: &str, is_pointer: bool) -> String {
    if is_pointer { format!("&({ty} *){{NULL}}") } else { format!("&({ty}){{0}}") }
}

/// A call, with the check of its status if it is a constructor that has one.
pub(super) fn statement(giving: &Giving, call: &str) -> String {
    giving.success().map_or(format!("{call};"), |success| format!("EXPECT({call}{success});"))
}

impl ProgramPrinter<'_> {
    pub(super) fn write_argument(
        &mut self,
        callable: &Callable,
        input: usize,
        value: &Datum,
        earlier: &[String],
    ) -> Result<String> {
        let (place, passing) = parameter(callable, input)?;
        let mut length = if let Datum::Text(text) = value { text.len() } else { 0 };
        let written =
            |data: &Data, it: &Datum| literal(data, it, &|step| self.safe(&earlier[step]));
        let code = match (&passing, value) {
            (Passing::Copy(_) | Passing::Object { .. }, Datum::Earlier(step)) => {
                earlier[*step].clone()
            }
            (Passing::Copy(data) | Passing::One(data), Datum::Record(_)) => {
                let sign = if matches!(passing, Passing::One(_)) { "&" } else { "" };
                format!("{sign}({}){}", data.name, written(data, value)?)
            }
            (Passing::Copy(data), _) => written(data, value)?,
            (Passing::One(data), _) if *value != Datum::Null || data.form == Form::Text => {
                let sign = if data.form == Form::Chars { "" } else { "&" };
                format!("{sign}({}){{{}}}", data.name, written(data, value)?)
            }
            (_, Datum::Null) => "NULL".to_owned(),
            (Passing::Items { item, least, partner, .. }, _) => {
                let all = items(value).ok_or_else(|| unfit(item))?;
                let other = partner.and_then(|it| self.lengths.get(&it)).unwrap_or(&0);
                length = all.len().max(*least).max(*other);
                // C has no empty array.
                let size = if length.max(1) > all.len() {
                    length.max(1).to_string()
                } else {
                    String::new()
                };
                let all = all.iter().map(|it| written(item, it)).collect::<Result<_>>()?;
                format!("({}[{size}]){}", item.name, braces(all))
            }
            _ => return Err(refusal("an object can only be an earlier result")),
        };
        self.lengths.insert(place, length);
        Ok(code)
    }

    pub(super) fn write_call(
        &self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let Signature { callee, parameters, giving, .. } = signature(callable)?;
        let all = parameters.iter().map(|it| match (&it.passing, &giving) {
            (Passing::Length(of), _) => self.lengths.get(of).map(usize::to_string),
            (Passing::Fresh, Giving::Fresh { ty, is_pointer, .. }) => {
                Some(nameless(ty, *is_pointer))
            }
            (passing, _) => {
                let code = it.input.map_or(receiver, |input| arguments.get(input)?.as_deref())?;
                Some(self.passed(passing, code))
            }
        });
        let all =
            commas(all.collect::<Option<Vec<_>>>().ok_or_else(|| refusal("C has no defaults"))?);
        Ok(match callee {
            Callee::Function(name) => format!("{name}({all})"),
            Callee::Field(name) => {
                all.strip_prefix('&').map_or(format!("{all}->{name}"), |it| format!("{it}.{name}"))
            }
            Callee::Nothing => all,
        })
    }

    /// Code that is no variable stays as it is, here and in the next.
    pub(super) fn address(&self, code: &str) -> String {
        match self.is_address.get(code) {
            Some(true) => self.safe(code),
            Some(false) => format!("&{}", self.safe(code)),
            None => code.to_owned(),
        }
    }

    fn variable(&self, code: &str) -> String {
        if self.is_address.contains_key(code) { self.safe(code) } else { code.to_owned() }
    }

    fn passed(&self, passing: &Passing, code: &str) -> String {
        match passing {
            Passing::Copy(Data { form: Form::Int(..), .. }) => self.variable(code),
            Passing::Copy(_) => code.to_owned(),
            Passing::Object { is_copied: true, .. } => {
                let address = self.address(code);
                address.strip_prefix('&').map_or(format!("*{address}"), str::to_owned)
            }
            _ => self.address(code),
        }
    }

    pub(super) fn bind_result(
        &mut self,
        name: &str,
        callable: &Callable,
        call: &str,
    ) -> Result<Lines> {
        let (Signature { callee, giving, release, .. }, own) =
            (signature(callable)?, self.safe(name));
        let is_pointer =
            matches!(giving, Giving::Pointer { .. } | Giving::Fresh { is_pointer: true, .. });
        self.is_address.insert(name.to_owned(), is_pointer);
        let lines = match &giving {
            Giving::Data(data) => vec![format!("{} = {call};", declaration(&data.name, &own))],
            Giving::Pointer { ty, is_const: true } => {
                vec![format!("{ty} *{own} = ({ty} *){call};")]
            }
            Giving::Pointer { ty, .. } => vec![format!("{ty} *{own} = {call};")],
            Giving::Struct { ty } => vec![format!("{ty} {own} = {call};")],
            Giving::Fresh { ty, .. } => {
                let start = statement(
                    &giving,
                    &call.replacen(&nameless(ty, is_pointer), &format!("&{own}"), 1),
                );
                let start = Some(start).filter(|_| !matches!(callee, Callee::Nothing));
                let empty = if is_pointer {
                    format!("{ty} *{own} = NULL;")
                } else {
                    format!("{ty} {own} = {{0}};")
                };
                [empty].into_iter().chain(start).collect()
            }
            Giving::Statics { .. } => vec![statement(&giving, call)],
        };
        if let Some(release) = release {
            self.releases.insert(lines[0].clone(), format!("{release}({});", self.address(name)));
        }
        Ok(lines)
    }

    /// `code` is the compound literal that [`Self::write_argument`] gave.
    pub(super) fn bind_argument(&mut self, name: &str, code: &str, value: &Datum) -> Result<Lines> {
        let parts =
            code.trim_start_matches('&').strip_prefix('(').and_then(|it| it.split_once(')'));
        let (ty, whole) =
            parts.ok_or_else(|| refusal("only what a pointer leads to can change"))?;
        let (ty, length) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
        let value = match value {
            Datum::List(_) | Datum::Bytes(_) | Datum::Record(_) => whole,
            _ => whole.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(whole),
        };
        self.is_address.insert(name.to_owned(), !length.is_empty());
        Ok(vec![format!("{}{length} = {value};", declaration(ty, &self.safe(name)))])
    }
}
