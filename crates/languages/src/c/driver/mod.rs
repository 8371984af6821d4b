//! Builds the C driver: the user's file, generated calls into it, and a runtime.

pub(super) mod compiler;
pub(super) mod declarations;
pub(super) mod definition;
pub(super) mod glue;
pub(super) mod module;
pub(super) mod naming;
mod preprocessed;
pub(crate) mod status;
pub(super) mod types;

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use sneakpath_connect::driver::{Binding, Built, Driver, Job, bind};
use sneakpath_connect::{Code, LanguageTable};
use sneakpath_process::{BuildError, Invocation, Words};

use self::compiler::Compiler;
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
        "channel.c",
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
        let compiler = Compiler::new(job.folder, options, job.builds)?;
        let mut declarations = compiler.declarations(&job.file)?;
        for source in &options.sources {
            // What is no C, or is faulty, is left to the compiler.
            if declarations.lacks_hits()
                && let Ok(other) = compiler.declarations(source)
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
            compiler.check(&job.file)?;
            Err(problem)
        })?;
        let members = module.class.members.iter();
        let starts =
            members.filter(|it| module.calls[position(it)].function.name == module.start.name);
        let reset = reset_member(&Vec::from_iter(starts), job.settings.arguments.len(), &binding)?;
        let may_have_statics = declarations.has_mutable_statics || !options.sources.is_empty();
        let isolates = options.isolate.unwrap_or(module.object.is_some() && may_have_statics);
        let calls = glue::write(&module, &binding, reset, isolates)?;

        let unit = compiler::including(&job.file, "sneakpath_calls.h")?;
        write_files(
            scratch,
            &[HEADER, ("sneakpath_calls.h", &calls.text), ("sneakpath.c", &unit)],
        )?;
        let executable = scratch.join("subject");
        job.builds.run(
            &compiler
                .with_flags()
                .args(calls.has_pointer_handles.then_some("-Dfree=sneakpath_free"))
                .args(["-Dmain=sneakpath_unused_main", "-o"])
                .args([&executable, &scratch.join("sneakpath.c")])
                .args(compiler.other_sources(&[&job.file]))
                .arg(compiler.runtime(RUNTIME, "main.c", &[])?)
                .args(compiler.libraries()),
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
