//! Makes the object that a test starts with.

use sneakpath_connect::{Kind, Member, Role, Shape, letters};
use sneakpath_model::Value;

use super::class::{ClassUnderTest, keywords_of, simple_name};
use super::printer::{Argument, Printer};
use crate::{EmitError, Result};

/// An expression that makes it as a reset does.
pub(super) fn new_object(subject: &ClassUnderTest, printer: &dyn Printer) -> Result<String> {
    let make = |member: Option<&Member>, values: &[(&Value, &Shape)], keywords: &[_]| {
        let object = printer.construct(member, &Argument::typed(member, values, keywords))?;
        Ok(member.map_or(object.clone(), |member| printer.result(&object, member)))
    };
    let (reset, values) =
        (subject.reset(), Vec::from_iter(subject.arguments.iter().map(|(a, b)| (a, b))));
    if subject.keywords.is_empty() {
        return make(reset, &values, &reset.map_or(Vec::new(), |it| keywords_of(it, values.len())));
    }
    if printer.takes_keywords() {
        return make(reset, &values, &subject.keywords);
    }

    let keywords = Vec::from_iter(subject.keywords.iter().flatten());
    let is_maker =
        |it: &&Member| it.role == Role::Constructor || it.name == simple_name(&subject.maker);
    let mut makers = subject.binding.makers.iter().filter(is_maker);
    for maker in makers.clone() {
        let place = |name: &String| keywords.iter().position(|it| letters(it) == letters(name));
        let names = printer.parameter_names(maker);
        let in_order = Vec::from_iter(names.iter().filter_map(place).map(|at| values[at]));
        if in_order.len() == values.len() && maker.parameters.len() == values.len() {
            return make(Some(maker), &in_order, &[]);
        }
    }
    // The keywords may be the fields of the only parameter.
    let maker = makers.find(|it| matches!(&it.parameters[..], [only] if only.kind == Kind::Any));
    let maker = maker.ok_or_else(|| {
        let why = "`arguments` by name cannot be exported, since the names of the constructor's \
                   parameters are not known: write them as a list";
        EmitError::Inexpressible(why.to_owned())
    })?;
    let fields = keywords.into_iter().cloned().zip(values.iter().map(|(it, _)| (*it).clone()));
    make(Some(maker), &[(&Value::object(fields.collect()), &Shape::plain(Kind::Record))], &[])
}
