//! What the drivers share that are generated for one binding and then compiled.

use std::fmt::Display;

use sneakpath_connect::driver::{Binding, Job, Kind, Member, Shape, letters};
use sneakpath_model::counted;
use sneakpath_process::BuildError;

/// Why a function's type cannot stand for the model's, in words that follow the function's name.
pub(crate) struct Misfit(pub String);

impl Misfit {
    pub fn of(self, member: &Member) -> BuildError {
        BuildError::Unfit(format!("`{}` {}", member.signature, self.0))
    }
}

/// Whether the code's name means a record's field: `done` may be `is_done`, and a timer `left` may be
/// `left_ms`.
pub(crate) fn is_field_name(own: &str, field: &str, shape: &Shape) -> bool {
    let (own, field) = (letters(own.trim_start_matches("r#")), letters(field));
    own == field
        || (shape.kind == Kind::Bool && own.strip_prefix("is") == Some(&field))
        || (shape.is_timer && own.strip_suffix("ms") == Some(&field))
}

/// The first candidate that takes so many arguments. None is needed if an input makes the object.
pub(crate) fn reset_member<'a>(
    candidates: &[&'a Member],
    arguments: usize,
    binding: &Binding,
) -> Result<Option<&'a Member>, BuildError> {
    let kinds = vec![Kind::Any; arguments];
    let fitting = candidates.iter().copied().find(|member| member.fit(&kinds).is_some());
    let is_made_later = binding.inputs.iter().any(|input| input.member.constructs());
    if fitting.is_some() || (arguments == 0 && is_made_later) {
        return Ok(fitting);
    }
    let class = &binding.class;
    Err(BuildError::Unfit(match candidates.first() {
        None => {
            format!("`{class}` has no public `new` or `Default`; name a function that makes one")
        }
        Some(member) => format!(
            "`{}` cannot take {}; give its own as `arguments = [...]` in sneakpath.toml",
            member.signature,
            counted(arguments, "argument")
        ),
    }))
}

/// For code in which no object to test was found.
pub(crate) fn nothing_to_test(job: &Job<'_>, why: impl Display) -> BuildError {
    BuildError::Unfit(format!("{}: {why}", job.code.origin))
}

/// Where a member stands in the list that its driver made.
pub(crate) fn position(member: &Member) -> usize {
    member.handle["position"].as_u64().expect("the driver listed this member") as usize
}
