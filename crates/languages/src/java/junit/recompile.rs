//! Compiles a plain edit by `javac` alone, where that gives the very bytes that the build tool does.
//!
//! So no setting of the build has to be understood. A build that does more, as with an annotation
//! processor, gives other bytes, and goes on compiling each edit itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, remove_tree};
use walkdir::{DirEntry, WalkDir};

use super::fork::Fork;
use crate::java::driver::{Options, Tools, package_of};

/// The version of the class files of Java 0, if there were one.
const FIRST_VERSION: u8 = 44;

/// The bytes of each class file, by its path in a folder.
type Classes = BTreeMap<PathBuf, Vec<u8>>;

/// Its steps are in an order in which each comes after those that it needs.
pub(super) struct Recompiler(Vec<Step>);

/// The sources of one folder of classes.
struct Step {
    output: PathBuf,
    sources: Vec<PathBuf>,
    class_path: Vec<PathBuf>,
    flags: Vec<String>,
}

impl Recompiler {
    /// The build tool must have just compiled the sources as they are.
    pub fn that_matches(forks: &[Fork], job: &Job) -> Option<Self> {
        let (sources, mut steps) = (sources_by_class(&job.root), Vec::<Step>::new());
        for class_path in forks.iter().map(|fork| &fork.jvm.class_path) {
            // A folder of classes comes before those that it needs.
            for (place, output) in class_path.iter().enumerate().rev() {
                if !output.starts_with(&job.root) || steps.iter().any(|it| it.output == *output) {
                    continue;
                }
                // A jar of the build's own would have to be packed again.
                (!output.is_file()).then_some(())?;
                let classes = classes_in(output);
                if !classes.is_empty() {
                    let others = class_path
                        .iter()
                        .enumerate()
                        .filter(|(other, entry)| *other > place || !entry.starts_with(&job.root));
                    let class_path = others.map(|(_, entry)| entry.clone()).collect();
                    steps.push(Step::that_gives(&classes, output, class_path, &sources, job)?);
                }
            }
        }
        Some(Self(steps))
    }

    /// All is compiled again, since a constant is copied into each class that reads it.
    pub fn compile(&self, job: &Job) -> Result<(), BuildError> {
        for step in &self.0 {
            for file in class_files(&step.output) {
                fs::remove_file(&file).map_err(BuildError::file("remove", &file))?;
            }
            step.compile_into(&step.output, job)?;
        }
        Ok(())
    }
}

impl Step {
    fn that_gives(
        classes: &Classes,
        output: &Path,
        class_path: Vec<PathBuf>,
        sources: &HashMap<PathBuf, Vec<PathBuf>>,
        job: &Job,
    ) -> Option<Self> {
        let closeness = |source: &&PathBuf| {
            let shared = source.iter().zip(output).take_while(|(one, other)| one == other).count();
            let is_for_tests = |path: &Path| {
                path.iter().skip(shared).take(3).any(|it| it == "test" || it == "test-classes")
            };
            (shared, is_for_tests(source) == is_for_tests(output))
        };
        let source_of =
            |class: &PathBuf| sources.get(&class.with_extension(""))?.iter().max_by_key(closeness);
        let sources = BTreeSet::from_iter(classes.keys().filter_map(source_of).cloned());
        // What the build made of other sources may have to change with them.
        let is_made = |source: &PathBuf| {
            source.iter().any(|it| it.as_encoded_bytes().starts_with(b"generated"))
        };
        (!sources.iter().any(is_made)).then_some(())?;

        let (output, sources) = (output.to_owned(), sources.into_iter().collect());
        let mut step = Self { output, sources, class_path, flags: Vec::new() };
        let trial = job.builds.scratch().join("trial");
        for flags in likely_flags(classes)? {
            step.flags = flags;
            remove_tree(&trial).and_then(|()| fs::create_dir(&trial)).ok()?;
            if step.compile_into(&trial, job).is_ok() && classes_in(&trial) == *classes {
                return Some(step);
            }
        }
        None
    }

    fn compile_into(&self, folder: &Path, job: &Job) -> Result<(), BuildError> {
        let options = job.settings.languages.get::<Options>();
        let tools = Tools::find(&job.folder, &options, &job.builds)?;
        tools.compile_into(folder, &self.flags, &self.class_path, &self.sources)
    }
}

/// The strictest first, lest an edit compile here that the build would refuse.
fn likely_flags(classes: &Classes) -> Option<IndexSet<Vec<String>>> {
    let release = classes.values().next()?.get(7)?.checked_sub(FIRST_VERSION)?;
    let any_has =
        |name: &str| classes.values().any(|it| memchr::memmem::find(it, name.as_bytes()).is_some());
    let levels = [format!("--release {release}"), format!("-source {release} -target {release}")];
    let debug = if any_has("LocalVariableTable") { "-g" } else { "" };
    // Records and enums have that attribute with no flag too.
    let names = [if any_has("MethodParameters") { "-parameters" } else { "" }, ""];
    let lines =
        names.iter().flat_map(|names| levels.iter().map(move |it| format!("{it} {debug} {names}")));
    Some(lines.map(|line| line.split_whitespace().map(str::to_owned).collect()).collect())
}

fn files_below(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = WalkDir::new(folder).into_iter().flatten().map(DirEntry::into_path);
    files.filter(|file| file.extension().is_some_and(|own| own == extension)).collect()
}

/// Tests run on the class path here, so a module's description plays no part. Maven makes a class
/// for each description of a package.
fn class_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_below(folder, "class");
    files.retain(|file| {
        !file.ends_with("module-info.class") && !file.ends_with("package-info.class")
    });
    files
}

fn classes_in(folder: &Path) -> Classes {
    let read =
        |file: PathBuf| Some((file.strip_prefix(folder).ok()?.to_owned(), fs::read(&file).ok()?));
    class_files(folder).into_iter().filter_map(read).collect()
}

/// By a path such as `org/shop/Cart`.
fn sources_by_class(root: &Path) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut sources = HashMap::<_, Vec<_>>::new();
    for file in files_below(root, "java") {
        let package = package_of(&fs::read(&file).unwrap_or_default());
        let class = PathBuf::from_iter(package.split_terminator('.'))
            .join(file.file_stem().unwrap_or_default());
        sources.entry(class).or_default().push(file);
    }
    sources
}
