//! Compiles code that has no model, and starts the JVM that calls it.

mod neighbours;

use std::fs;
use std::path::Path;

use serde::Serialize;
use sneakpath_connect::calls::{Caller, Job};
use sneakpath_connect::{Code, Origin};
use sneakpath_process::{BuildError, Environment, Invocation};

use self::neighbours::Neighbours;
use super::driver::{DRIVER, Options, Sources, Tools, needs_agent, search_path};
use super::junit::{Dependencies, types_in};

/// They belong to the driver's package, and use its classes.
pub(super) const CALLER: &[(&str, &str)] = &embedded!(
    "../embedded/driver/calls",
    [
        "Blames.java",
        "Caller.java",
        "Disorder.java",
        "Guard.java",
        "Helpers.java",
        "Hooks.java",
        "Inputs.java",
        "JavaType.java",
        "Lambda.java",
        "Listing.java",
        "ManualClock.java",
        "ManualScheduler.java",
        "Offers.java",
        "Operation.java",
        "Outputs.java",
        "Overloads.java",
        "Owner.java",
        "Scripts.java",
        "Serialized.java",
        "Sorts.java",
        "StandIn.java",
        "Standard.java"
    ]
);

const FLAGS: [&str; 6] = [
    // A made-up capacity should fail at once.
    "-Xmx128m",
    // Blame is read from a stack trace.
    "-XX:-OmitStackTraceInFastThrow",
    // `Disorder.java` changes two constants that these read.
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$Set12*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$SetN$*::*",
    "-XX:CompileCommand=exclude,java.util.ImmutableCollections$MapN$*::*",
];

#[derive(Debug)]
pub(super) struct JavaCaller;

/// What `Caller.java` is told. Classes have their full names.
#[derive(Serialize)]
struct Plan {
    subjects: Vec<Subject>,
    /// Classes that may stand for the abstract ones that the subjects name.
    relatives: Vec<String>,
    has_threads: bool,
}

#[derive(Serialize)]
struct Subject {
    class: String,
    /// Of another class or a static method, which is called in its place.
    name: Option<String>,
}

impl Caller for JavaCaller {
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let tools = Tools::find(job.folder, options, job.builds)?;
        let subjects = job.sources.iter().map(subjects_of).collect::<Result<Vec<_>, _>>()?;
        let mut sources = sources_of(job, options)?;
        let neighbours = Neighbours::below(&sources.roots);
        let is_unknown = neighbours.import_a_library() || sources.files.is_empty();
        let mut unresolved = None;
        if is_unknown && !sources.has_jars() && !job.sources.iter().all(is_of_jdk) {
            let place = sources.files.first().map_or(job.folder, |it| it);
            match Dependencies::of(place, job.root, options, job.builds) {
                Ok(found) => found.add_to(&mut sources),
                // These files may need none of them.
                Err(error) => unresolved = Some(error),
            }
        }
        let mut relatives = neighbours.relatives_of(&sources.files);
        let mut compile = || loop {
            let mut all = sources.clone();
            all.files.extend(relatives.iter().map(|it| it.file.clone()));
            let compiled = tools.compile(&all);
            let Err(BuildError::Failed { output, .. }) = &compiled else { return compiled };
            let count = relatives.len();
            relatives.retain(|it| !output.contains(&format!("{}:", it.file.display())));
            if relatives.len() == count {
                return compiled;
            }
        };
        let own = [DRIVER, CALLER].concat();
        let (caller, classes) = std::thread::scope(|scope| {
            let caller = scope.spawn(|| tools.compile_own("java-caller", &own, &[], &[]));
            let classes = compile();
            (caller.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), classes)
        });
        let (caller, classes) = (caller?, classes.map_err(|it| unresolved.unwrap_or(it))?);
        let (folders, jars) = sources.folders_and_jars(classes);
        let plan = Plan {
            subjects: subjects.into_iter().flatten().collect(),
            relatives: relatives.into_iter().map(|it| it.class.clone()).collect(),
            // Only the agent reaches a library's reads of the clock.
            has_threads: needs_agent(&folders, true) || sources.files.is_empty(),
        };
        Ok((tools.java_with(&FLAGS).args(tools.thread_options(&caller)?))
            .arg("-cp")
            .arg(search_path([&caller].into_iter().chain(&jars))?)
            .arg("sneakpath.driver.Caller")
            .arg(serde_json::to_string(&plan).expect("a plan has only texts as keys"))
            .args(folders))
    }

    fn disturbance(&self) -> Environment {
        vec![("SNEAKPATH_DISTURBED", "1".into())]
    }
}

fn is_of_jdk(code: &Code) -> bool {
    code.library().is_some_and(|class| class.starts_with("java."))
}

fn sources_of(job: &Job<'_>, options: &Options) -> Result<Sources, BuildError> {
    let mut each = job.sources.iter().map(|code| match &code.origin {
        Origin::File(file) => Sources::around(file, job.folder, options),
        Origin::Library(class) => Sources::of_library(class, job.folder, options),
    });
    let none = || Err(BuildError::Settings("no Java code is named".to_owned()));
    let first = each.next().unwrap_or_else(none)?;
    each.try_fold(first, |all, sources| Ok(all.joined(sources?)))
}

fn subjects_of(code: &Code) -> Result<Vec<Subject>, BuildError> {
    let mut classes = match &code.origin {
        Origin::File(file) => declared_in(file)?,
        Origin::Library(class) => vec![class.clone()],
    };
    classes.truncate(if code.name.is_some() { 1 } else { usize::MAX });
    Ok(classes.into_iter().map(|class| Subject { class, name: code.name.clone() }).collect())
}

/// The one that is named after the file comes first.
fn declared_in(file: &Path) -> Result<Vec<String>, BuildError> {
    let bytes = fs::read(file).map_err(BuildError::file("read", file))?;
    let mut classes = types_in(file, &bytes, &["class", "record", "enum", "interface"]);
    classes.sort_by_key(|it| it.rsplit('.').next() != file.file_stem().and_then(|it| it.to_str()));
    Ok(classes)
}
