//! Makes functions of `construct`, and of the expressions under `[methods]`.

use sneakpath_connect::driver::{Job, Kind, Shape, is_expression};
use sneakpath_process::BuildError;

use super::declarations::Declarations;
use super::glue::DRIVER;
use super::tested_type::TestedType;
use crate::go::SPELLING;
use crate::target::is_identifier;

/// The packages that an expression or a type argument may name, beside those that the target imports.
pub(crate) const USUAL_IMPORTS: &str = "bytes cmp context errors fmt io maps math math/big os slices \
    sort strconv strings sync time";
/// What the compiler says of a call that has no result, where one is wanted.
const NO_RESULT: &str = "used as value";

pub(super) struct Expression {
    /// The model's name for it. `construct` has none.
    pub name: Option<String>,
    /// That of its function.
    pub identifier: String,
    /// What the compiler's messages, and those of panics, give as its file.
    place: String,
    parameters: Vec<String>,
    text: String,
    /// Only the compiler knows that it does not.
    has_result: bool,
}

impl Expression {
    pub fn all(job: &Job<'_>, declared: &Declarations, tested: &TestedType) -> Vec<Self> {
        let emit = format!("emit {DRIVER}.Emit");
        let mapped = job.settings.methods.iter().filter(|(_, text)| is_expression(text));
        let mapped = mapped.enumerate().map(|(index, (name, text))| {
            let given = [format!("it {}", tested.object), emit.clone()];
            Self {
                name: Some(name.clone()),
                identifier: format!("_sneakpathExpression{index}"),
                place: match is_identifier(name) {
                    true => format!("methods.{name}"),
                    false => format!("methods.{index}"),
                },
                parameters: given.into_iter().chain(parameters_of(name, job, declared)).collect(),
                text: text.clone(),
                has_result: true,
            }
        });
        let construct = job.settings.construct.iter().map(|text| Self {
            name: None,
            identifier: "_sneakpathConstruct".to_owned(),
            place: "construct".to_owned(),
            parameters: vec![emit.clone()],
            text: text.clone(),
            has_result: true,
        });
        mapped.chain(construct).collect()
    }

    pub fn function(&self) -> String {
        let Self { identifier, place, text, .. } = self;
        let code = format!("\n//line {place}:1\n{}", text.trim());
        let body = match self.has_result {
            true => format!("return {DRIVER}.Values({code},\n)"),
            false => format!("{code}\nreturn nil"),
        };
        format!(
            "\nfunc {identifier}({}) []interface{{}} {{\n{body}\n}}\n",
            self.parameters.join(", ")
        )
    }
}

/// Notes the expressions that the compiler found to have no result, and tells whether there were any.
pub(super) fn learn_from(error: &BuildError, expressions: &mut [Expression]) -> bool {
    let BuildError::Failed { output, .. } = error else { return false };
    let mut has_learnt = false;
    for expression in expressions.iter_mut().filter(|it| it.has_result && it.name.is_some()) {
        let place = format!("{}:", expression.place);
        if output.lines().any(|it| it.contains(&place) && it.contains(NO_RESULT)) {
            (expression.has_result, has_learnt) = (false, true);
        }
    }
    has_learnt
}

fn parameters_of(name: &str, job: &Job<'_>, declared: &Declarations) -> Vec<String> {
    let Some(input) = job.interface.inputs.iter().find(|input| input.name == name) else {
        return Vec::from_iter((name == "wait").then(|| "ms int".to_owned()));
    };
    let parameters = input.parameter_names.iter().zip(&input.parameters);
    let namesake = |name: &str| {
        declared.type_named(name).filter(|it| it.parameters.is_empty()).map(|_| name.to_owned())
    };
    parameters
        .map(|(name, shape)| format!("{} {}", variable(name), type_of(shape, &namesake)))
        .collect()
}

/// One that Go cannot spell, or that would hide `it` or `emit`, gets a `_` after its letters.
pub(crate) fn variable(name: &str) -> String {
    let letters = String::from_iter(name.chars().filter(|&it| it.is_alphanumeric() || it == '_'));
    let is_free = letters == name && !SPELLING.is_keyword(name) && !["it", "emit"].contains(&name);
    match is_identifier(&letters) {
        true if is_free => letters,
        true => letters + "_",
        false => format!("_{letters}"),
    }
}

/// An enumeration or a record has the package's type of the same name, if `declared` gives one.
pub(crate) fn type_of(shape: &Shape, declared: &dyn Fn(&str) -> Option<String>) -> String {
    let part = |part: &Option<Box<Shape>>| {
        part.as_ref().map_or_else(String::new, |it| type_of(it, declared))
    };
    let name = shape.enumeration.as_ref().map_or(&shape.name, |(name, _)| name);
    let namesake = declared(name);
    let plain = match shape.kind {
        Kind::Enum | Kind::Record if namesake.is_some() => namesake.unwrap_or_default(),
        Kind::Bool => "bool".to_owned(),
        Kind::Int => "int".to_owned(),
        Kind::Real => "float64".to_owned(),
        Kind::Text | Kind::Enum => "string".to_owned(),
        Kind::Collection => format!("[]{}", part(&shape.item)),
        Kind::Map => format!("map[{}]{}", part(&shape.key), part(&shape.item)),
        Kind::Record => {
            let fields = shape
                .fields
                .iter()
                .map(|(name, it)| format!("{} {}", variable(name), type_of(it, declared)));
            format!("struct{{ {} }}", Vec::from_iter(fields).join("; "))
        }
        Kind::Handle | Kind::Any | Kind::Other => return "interface{}".to_owned(),
    };
    if shape.is_optional { format!("*{plain}") } else { plain }
}
