//! A library's files cannot be given guards. So the packages of Go's own through which it reaches
//! files, processes and the network are built with a call of the caller in each such function.

use std::fs;

use sneakpath_process::BuildError;

use super::guards::{FORBIDDEN, LOOKS, is_in};
use crate::go::driver::GLUE_FILE;
use crate::go::driver::glue::quoted;
use crate::go::driver::module::{Module, Package};

/// The variable that each of them gets, and that the main package sets.
pub(super) const GATE: &str = "SneakpathGate";

/// Gives the paths of the packages that have got gates. All that imports them is compiled anew, once
/// for each user, so code that the guards alone can watch gets none.
pub(super) fn add(module: &mut Module<'_>, all: &[Package]) -> Result<Vec<String>, BuildError> {
    let is_needed = all.iter().any(|it| it.is_public_library() || it.import_path == "net");
    // `go` lets nothing replace the files of a toolchain that it has downloaded itself.
    let has_gates = |it: &&Package| {
        ["os", "net"].contains(&&*it.import_path)
            && !it.dir.to_string_lossy().contains("golang.org/toolchain@")
    };
    let mut paths = Vec::new();
    for package in all.iter().filter(has_gates).filter(|_| is_needed) {
        let Package { name, dir, import_path, .. } = package;
        for file in package.files() {
            let text = fs::read_to_string(&file).map_err(BuildError::file("read", &file))?;
            let lines = text.split_inclusive('\n');
            let new = String::from_iter(lines.map(|it| gated(name, it).unwrap_or(it.to_owned())));
            if new != text {
                module.add(file, &new)?;
            }
        }
        let text = format!("package {name}\n\nvar {GATE} = func(what string, stops bool) {{}}\n");
        module.add(dir.join(GLUE_FILE), &text)?;
        paths.push(import_path.clone());
    }
    Ok(paths)
}

/// The line with a gate, if it starts a function that needs one.
fn gated(package: &str, line: &str) -> Option<String> {
    let (name, _) = line.strip_prefix("func ")?.split_once('(')?;
    let head = line.trim_end().strip_suffix(" {")?;
    // The network is used by goroutines that others wait for, so those have to go on, and fail.
    let stops = match package {
        "net" => (name == "socket").then_some(false),
        _ if is_in(LOOKS, package, name) => Some(false),
        _ => is_in(FORBIDDEN, package, name).then_some(true),
    }?;
    Some(format!("{head} {{ {GATE}({}, {stops})\n", quoted(&format!("{package}.{name}"))))
}
