//! Builds the C driver: the user's file, generated calls into it, and a runtime.

pub(super) mod declarations;
pub(super) mod glue;
pub(super) mod module;
pub(super) mod naming;
pub(crate) mod status;
pub(super) mod types;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use sneakpath_connect::driver::{Binding, Built, Driver, Job, bind};
use sneakpath_connect::{Code, LanguageTable};
use sneakpath_process::{BuildError, Invocation, Words};

use self::declarations::Declarations;
use self::module::{Call, Declared, Module};
use crate::generated::{nothing_to_test, position, reset_member};
use crate::launch::write_files;

const HEADER: (&str, &str) =
    ("sneakpath_glue.h", include_str!("../embedded/driver/sneakpath_glue.h"));
const RUNTIME: &[(&str, &str)] = &embedded!(
    "../embedded/driver",
    [
        "sneakpath_glue.h",
        "runtime.h",
        "json.c",
        "arguments.c",
        "results.c",
        "handles.c",
        "subject.c",
        "mutants.c",
        "main.c"
    ]
);

/// The `[c]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub compiler: Option<Words>,
    pub sources: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub flags: Words,
    pub libraries: Words,
    pub isolate: Option<bool>,
}

impl LanguageTable for Options {
    fn inputs(&self) -> Vec<PathBuf> {
        [&self.sources[..], &self.include].concat()
    }
}

#[derive(Debug)]
pub(super) struct CDriver;

impl Driver for CDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let (options, scratch) = (&job.settings.languages.get::<Options>(), job.builds.scratch());
        let words = compiler_words(options);
        let compiler = Invocation::of_words(job.folder, &words)?;
        let includes = options.include.iter().flat_map(|folder| [Path::new("-I"), folder]);
        let with_flags = compiler.clone().args(includes).args(&options.flags.0);

        let mut declarations = read_declarations(job, &with_flags, &job.file)?;
        for source in &options.sources {
            // What is no C, or is faulty, is left to the compiler.
            if declarations.lacks_hits()
                && let Ok(other) = read_declarations(job, &with_flags, source)
            {
                declarations.learn_hits(&other);
            }
        }
        let (module, binding) = Module::find(
            &declarations,
            job.code.name.as_deref(),
            &job.settings.methods,
            job.interface,
        )
        .map_err(|why| nothing_to_test(job, why))
        .and_then(|module| {
            let binding = bind(&module.class, job.interface, &job.settings.methods)?;
            Ok((module, binding))
        })
        // A mistake in the source can hide functions, and the compiler explains it better.
        .or_else(|problem| {
            job.builds.run(&with_flags.clone().arg("-fsyntax-only").arg(&job.file))?;
            Err(problem)
        })?;
        let members = module.class.members.iter();
        let starts =
            members.filter(|it| module.calls[position(it)].function.name == module.start.name);
        let reset = reset_member(&Vec::from_iter(starts), job.settings.arguments.len(), &binding)?;
        let may_have_statics = declarations.has_mutable_statics || !options.sources.is_empty();
        let isolates = options.isolate.unwrap_or(module.object.is_some() && may_have_statics);
        let calls = glue::write(&module, &binding, reset, isolates)?;

        let path = job.file.to_str().filter(|path| !path.contains(['"', '\n', '\r']));
        let path = path.ok_or_else(|| {
            let why = "C cannot include a file with a quote or a line end in its path";
            BuildError::Settings(why.to_owned())
        })?;
        let unit = format!("#include \"{path}\"\n#include \"sneakpath_calls.h\"\n");
        write_files(
            scratch,
            &[HEADER, ("sneakpath_calls.h", &calls.text), ("sneakpath.c", &unit)],
        )?;
        let is_target = |source: &Path| {
            fs::canonicalize(job.folder.join(source)).ok() == fs::canonicalize(&job.file).ok()
        };
        let libraries = options.libraries.0.iter().map(|library| {
            let is_name = !library.starts_with('-') && !job.folder.join(library).is_file();
            if is_name { format!("-l{library}") } else { library.clone() }
        });
        let executable = scratch.join("subject");
        job.builds.run(
            &with_flags
                .args(calls.has_pointer_handles.then_some("-Dfree=sneakpath_free"))
                .args(["-Dmain=sneakpath_unused_main", "-o"])
                .args([&executable, &scratch.join("sneakpath.c")])
                .args(options.sources.iter().filter(|source| !is_target(source)))
                .arg(runtime_object(job, compiler, &words)?)
                .args(libraries)
                .arg("-lm"),
        )?;
        let signatures = module.calls.iter().map(Call::signature).collect();
        let declared = Declared { declarations, signatures, struct_handles: calls.struct_handles };
        let binding = Binding { declared: Some(Arc::new(declared)), ..binding };
        Ok(Built { invocation: Invocation::new(job.folder, executable), binding: Some(binding) })
    }

    fn prefix(&self, code: &Code) -> Option<String> {
        let stem = code.file()?.file_stem().map(|it| it.to_string_lossy().into_owned());
        code.name.clone().or(stem)
    }
}

fn compiler_words(options: &Options) -> Vec<String> {
    let configured = options.compiler.as_ref().map(|words| words.0.clone());
    let inherited = || shlex::split(&std::env::var("CC").ok()?).filter(|words| !words.is_empty());
    configured.or_else(inherited).unwrap_or_else(|| vec!["cc".to_owned()])
}

/// The macro hides from the preprocessor all that mutation has woven in.
fn read_declarations(
    job: &Job<'_>,
    compiler: &Invocation,
    file: &Path,
) -> Result<Declarations, BuildError> {
    let output = job.builds.scratch().join("subject.i");
    job.builds.run(
        &compiler.clone().args(["-E", "-DSNEAKPATH_OUTLINE", "-o"]).args([output.as_path(), file]),
    )?;
    let text = fs::read(&output).map_err(|source| BuildError::System {
        problem: "the preprocessor wrote nothing".to_owned(),
        source,
    })?;
    Declarations::read(&String::from_utf8_lossy(&text))
}

/// Of the user's flags, only those that choose the machine apply to it.
fn runtime_object(
    job: &Job<'_>,
    compiler: Invocation,
    words: &[String],
) -> Result<PathBuf, BuildError> {
    let options = job.settings.languages.get::<Options>();
    let machine = options.flags.0.iter().filter(|flag| flag.starts_with("-m"));
    let key = RUNTIME.iter().map(|(_, text)| text.as_bytes());
    let key = key.chain(words.iter().chain(machine.clone()).map(String::as_bytes));
    let folder = job.builds.cached("c", &Vec::from_iter(key), |folder| {
        write_files(folder, RUNTIME)?;
        let compiler = compiler.args(machine).args(["-std=c11", "-fPIC", "-c", "-o"]);
        job.builds.run(&compiler.args(["runtime.o", "main.c"].map(|it| folder.join(it)))).map(drop)
    })?;
    Ok(folder.join("runtime.o"))
}
