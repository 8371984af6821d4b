//! The arguments of a call.

use sneakpath_connect::{Kind, Member};
use sneakpath_emit::export::{Argument, Printer};
use sneakpath_emit::{Result, commas};
use sneakpath_model::Value;

use super::{ProgramPrinter, enumerator, misfit, refusal, scalar, unknown_form};
use crate::c::driver::module::{Signature, Slot};

impl ProgramPrinter<'_> {
    pub(super) fn arguments(
        &self,
        member: Option<&Member>,
        arguments: &[Argument<'_>],
    ) -> Result<Vec<String>> {
        let argument = |(index, argument): (usize, &Argument<'_>)| {
            if let Some(member) = member
                && let Some((declared, Signature { slots, .. })) = self.typed(member)
                && let Some(slot) = slots.get(index)
                && (argument.has_parts() || matches!(slot, Slot::Plain(ty) if ty.is_opaque()))
            {
                let datum = argument.datum();
                return declared
                    .argument(slot, argument.shape, &datum)
                    .map_err(|it| misfit(member, it));
            }
            if argument.has_parts() {
                return Err(unknown_form());
            }
            let known = member.map(|member| &member.handle["parameter_enumerators"][index]);
            let scalar = |value: &Value| match known.and_then(|known| enumerator(known, value)) {
                Some(enumerator) => enumerator.to_owned(),
                None => argument.ordinal().map_or_else(|| scalar(value), |at| at.to_string()),
            };
            let Value::List(values) = argument.value else { return Ok(scalar(argument.value)) };
            if Some(argument.type_name) == self.facts["object"].as_str() {
                let collector = self.subject.collector().filter(|_| !self.is_made_in_place());
                let collector = collector.ok_or_else(|| refusal("an object as an argument"))?;
                let arguments =
                    Argument::typed(Some(collector), &[(argument.value, argument.shape)], &[]);
                return self.construct(Some(collector), &arguments);
            }
            let item =
                argument.type_name.strip_suffix("[]").unwrap_or(match argument.shape.element {
                    Kind::Real => "double",
                    Kind::Text | Kind::Enum => "const char *",
                    _ => "int",
                });
            Ok(match values.len() {
                0 => "NULL, 0".to_owned(),
                count => format!("({item}[]){{{}}}, {count}", commas(values.iter().map(scalar))),
            })
        };
        arguments.iter().enumerate().map(argument).collect()
    }
}
