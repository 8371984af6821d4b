//! The user's compiler, with what the `[c]` table says.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildCache, BuildError, Invocation};

use super::Options;
use super::declarations::Declarations;
use crate::c::spelling::inclusion;
use crate::launch::write_files;

pub(crate) struct Compiler<'a> {
    folder: &'a Path,
    options: &'a Options,
    builds: &'a BuildCache,
    words: Vec<String>,
    bare: Invocation,
}

impl<'a> Compiler<'a> {
    pub fn new(
        folder: &'a Path,
        options: &'a Options,
        builds: &'a BuildCache,
    ) -> Result<Self, BuildError> {
        let configured = options.compiler.as_ref().map(|words| words.0.clone());
        let inherited = || shlex::split(&std::env::var("CC").ok()?).filter(|it| !it.is_empty());
        let words = configured.or_else(inherited).unwrap_or_else(|| vec!["cc".to_owned()]);
        Ok(Self { bare: Invocation::of_words(folder, &words)?, folder, options, builds, words })
    }

    pub fn with_flags(&self) -> Invocation {
        let includes = self.options.include.iter().flat_map(|folder| [Path::new("-I"), folder]);
        self.bare.clone().args(includes).args(&self.options.flags.0)
    }

    /// The macro hides from the preprocessor all that mutation has woven in.
    pub fn declarations(&self, file: &Path) -> Result<Declarations, BuildError> {
        let output = self.builds.scratch().join("subject.i");
        let preprocessor = self.with_flags().args(["-E", "-DSNEAKPATH_OUTLINE", "-o"]);
        self.builds.run(&preprocessor.args([output.as_path(), file]))?;
        let text = fs::read(&output).map_err(|source| BuildError::System {
            problem: "the preprocessor wrote nothing".to_owned(),
            source,
        })?;
        Declarations::read(&String::from_utf8_lossy(&text))
    }

    /// Fails with the compiler's words if the file has a mistake.
    pub fn check(&self, file: &Path) -> Result<(), BuildError> {
        self.builds.run(&self.with_flags().arg("-fsyntax-only").arg(file)).map(drop)
    }

    /// Those of the table that are not compiled already.
    pub fn other_sources(&self, compiled: &[&Path]) -> Vec<&'a Path> {
        let real = |file: &Path| fs::canonicalize(self.folder.join(file)).ok();
        let sources = self.options.sources.iter().map(PathBuf::as_path);
        sources.filter(|source| compiled.iter().all(|it| real(it) != real(source))).collect()
    }

    /// The last words of the command that links.
    pub fn libraries(&self) -> Vec<String> {
        let named = self.options.libraries.0.iter().map(|library| {
            let is_name = !library.starts_with('-') && !self.folder.join(library).is_file();
            if is_name { format!("-l{library}") } else { library.clone() }
        });
        named.chain(["-lm".to_owned()]).collect()
    }

    /// The object file of embedded code. Of the user's flags, only those that choose the machine apply.
    pub fn runtime(
        &self,
        files: &[(&str, &str)],
        main: &str,
        flags: &[&str],
    ) -> Result<PathBuf, BuildError> {
        let machine = self.options.flags.0.iter().filter(|flag| flag.starts_with("-m"));
        let key = files.iter().map(|(_, text)| text.as_bytes());
        let key = key.chain(self.words.iter().chain(machine.clone()).map(String::as_bytes));
        let folder = self.builds.cached("c", &Vec::from_iter(key), |folder| {
            write_files(folder, files)?;
            let compiler = self.bare.clone().args(machine).args(flags);
            let compiler = compiler.args(["-std=c11", "-fPIC", "-c", "-o"]);
            self.builds.run(&compiler.args(["runtime.o", main].map(|it| folder.join(it)))).map(drop)
        })?;
        Ok(folder.join("runtime.o"))
    }
}

/// A unit of the user's file, and then a generated header.
pub(crate) fn including(file: &Path, header: &str) -> Result<String, BuildError> {
    let line = file.to_str().and_then(|path| inclusion(path, &[], "")).ok_or_else(|| {
        let why = "C cannot include a file with a quote or a line end in its path";
        BuildError::Settings(why.to_owned())
    })?;
    Ok(format!("{line}#include \"{header}\"\n"))
}
