//! What the drivers share that are generated for one binding and then compiled.

use std::fs;
use std::path::Path;

use sneakpath_connect::driver::binding::Binding;
use sneakpath_connect::driver::member::{Kind, Member};
use sneakpath_model::counted;

/// The first candidate that takes so many arguments. None is needed if an input makes the object.
pub(crate) fn reset_member<'a>(
    candidates: &[&'a Member],
    arguments: usize,
    binding: &Binding,
) -> Result<Option<&'a Member>, String> {
    let kinds = vec![Kind::Any; arguments];
    let fitting = candidates.iter().copied().find(|member| member.fit(&kinds).is_some());
    let is_made_later = binding.inputs.iter().any(|input| input.member.constructs());
    if fitting.is_some() || (arguments == 0 && is_made_later) {
        return Ok(fitting);
    }
    let class = &binding.class;
    Err(match candidates.first() {
        None => {
            format!("`{class}` has no public `new` or `Default`; name a function that makes one")
        }
        Some(member) => format!(
            "`{}` cannot take {}; give its own as `arguments = [...]` in sneakpath.toml",
            member.signature,
            counted(arguments, "argument")
        ),
    })
}

/// Where a member stands in the list that its driver made.
pub(crate) fn position(member: &Member) -> usize {
    member.handle["position"].as_u64().expect("the driver listed this member") as usize
}

pub(crate) fn write_files(folder: &Path, files: &[(&str, &str)]) -> Result<(), String> {
    files.iter().try_for_each(|(name, text)| {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&file, text))
            .map_err(|error| format!("cannot write {}: {error}", file.display()))
    })
}
