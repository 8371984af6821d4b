//! The inputs of a function: by their types, by its comment, or else by how it uses them.

use serde::{Deserialize, Serialize};
use sneakpath_connect::calls::{Datum, Input, Sort};
use sneakpath_mutate::syntax::Node;

use super::members::{Reader, parameters_of};
use super::sorts::{self, NEVER, defined, dictionary, fits, union};
use super::types::Reading;
use crate::javascript::driver::doc_comment::DocComment;

/// So many inputs stand for `...rest`.
const REST_INPUTS: usize = 3;

/// What the caller and the printer must know of a parameter, beyond its sort.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::javascript) struct Traits {
    /// Whether no type vouches for all its values.
    pub is_guessed: bool,
    /// Values of another type, for the code's own check of it.
    pub wrong_values: Vec<Datum>,
    /// Whether a type checker may refuse even the values of its sort.
    pub needs_cast: bool,
    /// Whether a call that leaves it out must say `undefined`.
    pub is_required: bool,
    pub is_rest: bool,
    /// Whether a map is a `Map`, and no plain object.
    pub has_maps: bool,
    pub has_bigints: bool,
    pub has_buffers: bool,
    pub has_async_callbacks: bool,
    /// Whether a function that gives its argument is not of the type of its callbacks.
    pub refuses_echo: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Parameter {
    input: Input,
    traits: Traits,
}

impl<'a> Reader<'a> {
    pub(super) fn parameters(
        &self,
        function: Node<'a>,
        comment: DocComment<'a>,
        variables: &[(String, Sort)],
    ) -> Vec<Parameter> {
        let mut all = Vec::new();
        for (place, node) in parameters_of(function).into_iter().enumerate() {
            let parameter = self.parameter(node, place, function, comment, variables);
            match parameter.traits.is_rest {
                true => all.extend(spread(parameter)),
                false => all.push(parameter),
            }
        }
        if all.is_empty() && function.field_text("body").contains("arguments[") {
            let traits = Traits { is_guessed: true, is_rest: true, ..Traits::default() };
            all.extend(spread(Parameter { input: sorts::field("value", Sort::Any, true), traits }));
        }
        all
    }

    fn parameter(
        &self,
        node: Node<'a>,
        place: usize,
        function: Node<'a>,
        comment: DocComment<'a>,
        variables: &[(String, Sort)],
    ) -> Parameter {
        let pattern = node.field("pattern").unwrap_or(node);
        let is_rest = pattern.kind() == "rest_pattern";
        let name = match pattern.kind() {
            "object_pattern" => comment.parameter_name(place).unwrap_or("options"),
            "array_pattern" => comment.parameter_name(place).unwrap_or("items"),
            _ => pattern.text().trim_start_matches("..."),
        };
        let (tag, is_typed) = (comment.parameter(name), self.file.is_typed());
        let mut reading = Reading::new(self.types, variables);
        let annotated = reading.optional(node.field("type"));
        let has_annotation = annotated.is_some();
        let declared = annotated.or_else(|| match reading.properties(comment, name) {
            none if none == NEVER => {
                tag.as_ref().map(|tag| match reading.documented(tag.type_name) {
                    item if is_rest && !matches!(item, Sort::List(_)) => sorts::list(item),
                    sort => sort,
                })
            }
            record => Some(record),
        });
        let (declared, has_void) = defined(declared.unwrap_or(NEVER));
        let is_marked = node.kind() == "optional_parameter"
            || node.field("value").is_some()
            || tag.is_some_and(|tag| tag.is_optional || tag.type_name.ends_with('='));
        let mut traits =
            Traits { is_rest, is_required: is_typed && !is_marked && !is_rest, ..reading.traits };

        let evidence = self.uses.of_parameter(node, function);
        let guessed = evidence.input(name, self.types);
        let is_vague =
            [Sort::Any, dictionary(Sort::Any), sorts::list(Sort::Any)].contains(&declared);
        let is_guessed =
            declared == NEVER || is_vague && !has_annotation && guessed.sort != Sort::Any;
        let is_optional = is_marked || has_void || !is_typed && is_guessed && guessed.is_optional;
        let mut input = match declared {
            _ if is_guessed => Input { is_optional, ..guessed },
            Sort::Any => {
                Input { sort: Sort::Any, is_optional, hints: hints_of(guessed), ..Input::default() }
            }
            declared => sorts::field(name, declared, is_optional),
        };
        name.clone_into(&mut input.name);
        let has_plain_default =
            matches!(input.sort, Sort::Text | Sort::Bool) || input.sort == sorts::number();
        traits.needs_cast |= is_typed && is_guessed && (has_annotation || !has_plain_default);
        traits.is_guessed = is_guessed || is_vague;
        let checks_type = evidence.is_guarded || evidence.tested.iter().any(|it| *it != Sort::Null);
        if !is_rest && (checks_type || !evidence.tested.is_empty()) {
            let others = [Datum::Null, Datum::Int(1), Datum::Text("a".to_owned())].into_iter();
            let mut others = others.take(if checks_type { 3 } else { 1 });
            traits.wrong_values = others.find(|it| !fits(it, &input.sort)).into_iter().collect();
        }
        for value in traits.wrong_values.clone() {
            let sort = if value == Datum::Null { Sort::Null } else { Sort::Among(vec![value]) };
            input.sort = union([input.sort, sort]);
        }
        Parameter { input, traits }
    }
}

fn hints_of(guessed: Input) -> Vec<Sort> {
    if guessed.sort == Sort::Any { guessed.hints } else { sorts::options(guessed.sort) }
}

fn spread(Parameter { input, traits }: Parameter) -> impl Iterator<Item = Parameter> {
    let item = sorts::options(input.sort).into_iter().find_map(|sort| match sort {
        Sort::List(item) => Some(*item),
        _ => None,
    });
    (1..=REST_INPUTS).map(move |number| {
        let name = if number == 1 { input.name.clone() } else { format!("{}{number}", input.name) };
        let input = sorts::field(&name, item.clone().unwrap_or_default(), true);
        Parameter { input, traits: traits.clone() }
    })
}
