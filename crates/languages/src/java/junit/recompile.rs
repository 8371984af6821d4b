//! Compiles a change by `javac` alone, where that gives the very bytes that the build tool does.
//!
//! So no setting of the build has to be understood. A build that does more, as with an annotation
//! processor, gives other bytes, and goes on compiling each change itself.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, remove_tree};
use walkdir::{DirEntry, WalkDir};

use super::edits::Stale;
use super::fork::Fork;
use super::javac::Javac;
use crate::java::driver::{RUNTIME_FILE, package_of};

/// The version of the class files of Java 0, if there were one.
const FIRST_VERSION: u8 = 44;

/// The bytes of each class file, by its path in a folder.
type Classes = BTreeMap<PathBuf, Vec<u8>>;

/// Its steps are in an order in which each comes after those that it needs.
#[derive(Serialize, Deserialize)]
pub(super) struct Recompiler(Vec<Step>);

/// The sources of one folder of classes.
#[derive(Serialize, Deserialize)]
struct Step {
    output: PathBuf,
    sources: Vec<PathBuf>,
    class_path: Vec<PathBuf>,
    flags: Vec<String>,
}

impl Recompiler {
    /// The build tool must have just compiled the sources as they are.
    pub fn that_matches(forks: &[Fork], javac: &mut Javac, job: &Job) -> Option<Self> {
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
                    steps.push(Step::that_gives(
                        &classes, output, class_path, &sources, javac, job,
                    )?);
                }
            }
        }
        Some(Self(steps))
    }

    pub fn compile(&self, stale: &Stale, javac: &mut Javac, job: &Job) -> Result<(), BuildError> {
        self.0.iter().try_for_each(|step| step.update(stale, javac, job))
    }
}

impl Step {
    fn that_gives(
        classes: &Classes,
        output: &Path,
        class_path: Vec<PathBuf>,
        sources: &HashMap<PathBuf, Vec<PathBuf>>,
        javac: &mut Javac,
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
        for flags in likely_flags(classes)? {
            step.flags = flags;
            if step
                .compile(&step.sources, &step.class_path, javac, job)
                .is_ok_and(|it| it == *classes)
            {
                return Some(step);
            }
        }
        None
    }

    fn update(&self, stale: &Stale, javac: &mut Javac, job: &Job) -> Result<(), BuildError> {
        let mut files = Vec::from_iter(self.sources.iter().filter(|it| stale.holds(it)).cloned());
        if files.is_empty() {
            return Ok(());
        }
        let above = files.iter().flat_map(|file| file.ancestors().skip(1));
        let roots = IndexSet::<_>::from_iter(above.filter(|it| it.starts_with(&job.root)));
        let runtime = roots.iter().map(|root| root.join(RUNTIME_FILE)).find(|it| it.is_file());
        files.extend(runtime);
        // No mutant takes away a class that other code names, so old ones may stay.
        let class_path = [std::slice::from_ref(&self.output), &self.class_path].concat();
        for (class, bytes) in self.compile(&files, &class_path, javac, job)? {
            let file = self.output.join(class);
            let folder = fs::create_dir_all(file.parent().unwrap_or(&self.output));
            folder
                .and_then(|()| fs::write(&file, bytes))
                .map_err(BuildError::file("write", &file))?;
        }
        Ok(())
    }

    /// Into a folder of its own, since `javac` would heed a module's description in the real one.
    fn compile(
        &self,
        files: &[PathBuf],
        class_path: &[PathBuf],
        javac: &mut Javac,
        job: &Job,
    ) -> Result<Classes, BuildError> {
        let folder = job.builds.scratch().join("classes");
        let emptied = remove_tree(&folder).and_then(|()| fs::create_dir(&folder));
        emptied.map_err(BuildError::file("make", &folder))?;
        javac.compile_into(&folder, &self.flags, class_path, files, job)?;
        Ok(classes_in(&folder))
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

/// As a path such as `org/shop/Cart`.
pub(super) fn class_of(source: &Path) -> PathBuf {
    let package = package_of(&fs::read(source).unwrap_or_default());
    PathBuf::from_iter(package.split_terminator('.')).join(source.file_stem().unwrap_or_default())
}

fn sources_by_class(root: &Path) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut sources = HashMap::<_, Vec<_>>::new();
    for file in files_below(root, "java") {
        sources.entry(class_of(&file)).or_default().push(file);
    }
    sources
}
