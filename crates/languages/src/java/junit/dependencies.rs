//! Asks a build tool what a project's code is compiled against, without compiling it.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildCache, BuildError};

use super::build_tool::{Build, wants_download};
use crate::java::driver::{Options, Sources};

/// Jars, and the source roots of all modules. Those include generated sources.
#[derive(Default)]
pub(crate) struct Dependencies(Vec<PathBuf>);

impl Dependencies {
    /// Of the module that has this file or folder. There are none without a build tool.
    pub fn of(
        place: &Path,
        root: &Path,
        options: &Options,
        builds: &BuildCache,
    ) -> Result<Self, BuildError> {
        let Some(mut build) = Build::around(place, root, options)? else {
            return Ok(Self::default());
        };
        let (top, key) = (build.top.clone(), build.description());
        let folder = builds.cached_for_user("java-dependencies", &[&key], |folder| {
            let paths = ask(&mut build, builds)?;
            // Each copy of the project is in another place.
            let inner = paths.iter().map(|it| it.strip_prefix(&top).unwrap_or(it).display());
            let (file, lines) = (folder.join("paths"), inner.map(|it| format!("{it}\n")));
            fs::write(&file, String::from_iter(lines)).map_err(BuildError::file("write", &file))
        })?;
        let file = folder.join("paths");
        let text = fs::read_to_string(&file).map_err(BuildError::file("read", &file))?;
        let paths = Vec::from_iter(text.lines().map(|line| top.join(line)));
        // Generated sources are only in the copy that was asked.
        if paths.iter().all(|it| it.exists()) { Ok(paths) } else { ask(&mut build, builds) }
            .map(Self)
    }

    pub fn add_to(self, sources: &mut Sources) {
        for path in self.0 {
            let list = if path.is_dir() { &mut sources.roots } else { &mut sources.class_path };
            if !list.contains(&path) {
                list.push(path);
            }
        }
    }
}

fn ask(build: &mut Build, builds: &BuildCache) -> Result<Vec<PathBuf>, BuildError> {
    let mut paths = match builds.run(&build.tool.paths_invocation(build, builds)?) {
        Ok(output) => build.tool.paths_in(&output),
        Err(BuildError::Failed { output, .. }) if build.is_offline && wants_download(&output) => {
            build.is_offline = false;
            return ask(build, builds);
        }
        Err(BuildError::Failed { tool, output }) => {
            let told = output.lines().skip_while(|it| !it.contains("FAILURE"));
            let told = Vec::from_iter(told.take_while(|it| !it.contains("[Help")));
            let output = if told.is_empty() { output.clone() } else { told.join("\n") };
            return Err(BuildError::Failed { tool, output });
        }
        Err(error) => return Err(error),
    };
    let has_sources = |root: &Path| {
        let mut files = walkdir::WalkDir::new(root).into_iter().flatten();
        files.any(|it| it.path().extension().is_some_and(|it| it == "java"))
    };
    let is_jar = |path: &Path| path.is_file() && path.extension().is_some_and(|it| it == "jar");
    paths.retain(|it| is_jar(it) || has_sources(it));
    Ok(paths)
}
