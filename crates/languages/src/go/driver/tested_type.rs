//! Which type is tested, and which functions may make it.

use std::path::Path;

use sneakpath_connect::driver::{Job, letters};
use sneakpath_model::closest;

use super::declarations::{Declarations, DeclaredType, Function, is_exported};

/// What a type parameter becomes if the target gives it no argument.
pub(in crate::go) const USUAL_ARGUMENT: &str = "int";

/// All texts are as code in the type's package would write them.
pub(super) struct TestedType {
    /// With its type arguments.
    pub name: String,
    /// The type of the object: mostly a pointer to it.
    pub object: String,
    /// The function that the target names, if it names no type.
    pub maker: Option<String>,
    pub functions: Vec<Instance>,
    /// The methods that are not exported, each with its method expression.
    pub unexported: Vec<(String, String)>,
}

/// A function, with any type arguments.
pub(super) struct Instance {
    pub name: String,
    pub code: String,
    pub parameters: Vec<String>,
}

/// Why there is none.
#[derive(Debug, thiserror::Error)]
pub(super) enum NoType {
    #[error("it declares no type with methods; name a function that makes the object")]
    None,
    #[error("it declares several types ({}): name one after a colon", .0.join(", "))]
    Several(Vec<String>),
    #[error("its package has no type or function `{name}`{hint}")]
    Unknown { name: String, hint: String },
    #[error("`{0}` returns no object")]
    NoResult(String),
    #[error("`{name}` takes {wanted} type arguments, and not {given}")]
    TypeArguments { name: String, wanted: usize, given: usize },
}

impl TestedType {
    /// Of a package that is not the user's `own`, only what it exports can be named.
    pub fn find(declared: &Declarations, job: &Job<'_>, is_own: bool) -> Result<Self, NoType> {
        let is_visible = |name: &str| is_own || is_exported(name);
        let named = match &job.code.name {
            Some(name) => name.as_str(),
            None => &only_type(declared, &job.file, is_visible)?.name,
        };
        let (name, given) = split_arguments(named);
        let mut found = if let Some(own) = declared.type_named(name) {
            Self::of_type(declared, own, &arguments_for(name, own.parameters.len(), given)?)
        } else if let Some(function) = declared.function_named(name) {
            let arguments = arguments_for(name, function.type_parameters.len(), given)?;
            Self::of_function(declared, function, &arguments)?
        } else {
            let known =
                declared.types.iter().map(|it| it.name.as_str()).filter(|it| is_visible(it));
            let hint = closest(name, known).map(|close| format!(" (did you mean `{close}`?)"));
            return Err(NoType::Unknown { name: name.to_owned(), hint: hint.unwrap_or_default() });
        };
        found.functions.retain(|function| is_visible(&function.name));
        found.unexported.extend(methods_on_paths(declared, job));
        found.unexported.retain(|_| is_own);
        Ok(found)
    }

    fn of_type(declared: &Declarations, own: &DeclaredType, arguments: &[String]) -> Self {
        let name = instantiated(&own.name, arguments);
        let hidden =
            declared.methods.iter().filter(|(owner, it)| *owner == own.name && !is_exported(it));
        Self {
            object: if own.is_interface { name.clone() } else { format!("*{name}") },
            maker: None,
            functions: declared
                .functions
                .iter()
                .filter_map(|it| maker(it, own, arguments))
                .collect(),
            unexported: hidden.map(|(_, it)| (it.clone(), format!("(*{name}).{it}"))).collect(),
            name,
        }
    }

    fn of_function(
        declared: &Declarations,
        function: &Function,
        arguments: &[String],
    ) -> Result<Self, NoType> {
        let result =
            function.result.as_ref().ok_or_else(|| NoType::NoResult(function.name.clone()))?;
        let filled = |text: &String| {
            let place = function.type_parameters.iter().position(|it| it.name == *text);
            place.map_or(text, |place| &arguments[place]).clone()
        };
        let mut found = match declared.type_named(&result.name) {
            Some(own) => {
                Self::of_type(declared, own, &Vec::from_iter(result.arguments.iter().map(filled)))
            }
            None => Self {
                name: result.text.trim_start_matches('*').to_owned(),
                object: result.text.clone(),
                maker: None,
                functions: Vec::new(),
                unexported: Vec::new(),
            },
        };
        found.maker = Some(function.name.clone());
        found.functions.retain(|it| it.name != function.name);
        found.functions.push(Instance::of(function, arguments));
        Ok(found)
    }
}

impl Instance {
    fn of(function: &Function, arguments: &[String]) -> Self {
        Self {
            name: function.name.clone(),
            code: instantiated(&function.name, arguments),
            parameters: function.parameters.clone(),
        }
    }
}

/// The function, if it may make the type. The running driver knows better, and drops the others.
fn maker(function: &Function, own: &DeclaredType, arguments: &[String]) -> Option<Instance> {
    let (result, name) = (function.result.as_ref()?, letters(&function.name));
    if function.type_parameters.is_empty() {
        return (result.name == own.name || name.starts_with("new"))
            .then(|| Instance::of(function, &[]));
    }
    // One with constraints of its own might not compile with these arguments.
    let is_usual = name == "new" || name == format!("new{}", letters(&own.name));
    let filled = function.type_parameters.iter().map(|parameter| {
        let place = result.arguments.iter().position(|it| *it == parameter.name)?;
        let fits = is_usual || own.parameters.get(place)?.constraint == parameter.constraint;
        arguments.get(place).filter(|_| fits).cloned()
    });
    let filled = filled.collect::<Option<Vec<_>>>().filter(|_| result.name == own.name)?;
    Some(Instance::of(function, &filled))
}

/// The unexported methods, of any type, that a path under `[methods]` may lead to.
fn methods_on_paths(declared: &Declarations, job: &Job<'_>) -> Vec<(String, String)> {
    let paths = || job.settings.methods.values().filter(|path| path.contains('.'));
    let wanted = declared.methods.iter().filter(|(owner, name)| {
        !is_exported(name)
            && paths().any(|path| path.split('.').any(|part| part == name))
            && declared.type_named(owner).is_some_and(|it| it.parameters.is_empty())
    });
    wanted.map(|(owner, name)| (name.clone(), format!("(*{owner}).{name}"))).collect()
}

/// The one type with methods that is no enumeration or error. Of several, that of the target's file
/// wins, and then the file's namesake.
fn only_type<'a>(
    declared: &'a Declarations,
    file: &Path,
    is_visible: impl Fn(&str) -> bool,
) -> Result<&'a DeclaredType, NoType> {
    let is_candidate = |it: &&DeclaredType| {
        let methods = declared.methods.iter().filter(|(owner, _)| *owner == it.name);
        let methods = Vec::from_iter(methods.map(|(_, name)| name.as_str()));
        is_visible(&it.name)
            && !methods.is_empty()
            && !methods.contains(&"Error")
            && !declared.enumerations.contains(&it.name)
    };
    let mut candidates = Vec::from_iter(declared.types.iter().filter(is_candidate));
    let stem = letters(&file.file_stem().unwrap_or_default().to_string_lossy());
    let preferences: [&dyn Fn(&DeclaredType) -> bool; 3] =
        [&|it| it.file.file_name() == file.file_name(), &|it| letters(&it.name) == stem, &|it| {
            is_exported(&it.name)
        }];
    for is_preferred in preferences {
        if candidates.iter().any(|it| is_preferred(it)) {
            candidates.retain(|it| is_preferred(it));
        }
    }
    match candidates[..] {
        [] => Err(NoType::None),
        [only] => Ok(only),
        _ => Err(NoType::Several(candidates.iter().map(|it| it.name.clone()).collect())),
    }
}

/// `Cache` and the two arguments, of `Cache[int, Pair[int, int]]`.
pub(in crate::go) fn split_arguments(named: &str) -> (&str, Vec<String>) {
    let Some((name, list)) = named.strip_suffix(']').and_then(|it| it.split_once('[')) else {
        return (named, Vec::new());
    };
    let mut depth = 0;
    let parts = list.split(|letter| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == ',' && depth == 0
    });
    (name.trim(), parts.map(|part| part.trim().to_owned()).collect())
}

fn arguments_for(name: &str, wanted: usize, given: Vec<String>) -> Result<Vec<String>, NoType> {
    match given.len() {
        0 => Ok(vec![USUAL_ARGUMENT.to_owned(); wanted]),
        count if count == wanted => Ok(given),
        given => Err(NoType::TypeArguments { name: name.to_owned(), wanted, given }),
    }
}

pub(in crate::go) fn instantiated(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}[{}]", arguments.join(",")) }
}
