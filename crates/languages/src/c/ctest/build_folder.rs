//! Where CMake builds a copy. It is inside the copy, since tests write their files there: so those
//! are put back before each run, and a path such as `../data` leads where it does for the user.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, Invocation, remove_tree};

use super::CACHE;
use super::user_build::UserBuild;

const USUAL_NAME: &str = "build";
/// For a project that has a folder of the usual name for something else.
const OTHER_NAME: &str = "sneakpath-build";
const WARNINGS_AS_ERRORS: [&str; 3] = ["-Werror", "-pedantic-errors", "diagnostic error"];

pub(super) struct BuildFolder {
    project: PathBuf,
    path: PathBuf,
    /// The one to build, if the generator has several.
    configuration: Option<String>,
    /// What has the build tool go on after an error, and so tell all errors at once.
    keep_going: &'static [&'static str],
    /// Those to build besides the usual ones.
    targets: Vec<String>,
}

impl BuildFolder {
    pub fn configure(project: &Path, job: &Job) -> Result<Self, BuildError> {
        let users = UserBuild::of(project);
        let path = make_room(project, users.as_ref())?;
        // The answer to this query lists the targets.
        let query = path.join(".cmake/api/v1/query");
        fs::create_dir_all(&query)
            .and_then(|()| fs::write(query.join("codemodel-v2"), ""))
            .map_err(BuildError::file("write in", &path))?;
        let cmake = Invocation::new(project, "cmake")
            .args(users.iter().flat_map(|users| users.options(project, &path)))
            .args(["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "--no-warn-unused-cli"])
            .args([Path::new("-S"), project, Path::new("-B"), &path]);
        job.builds.run(&cmake)?;

        let made = UserBuild::read(path.clone());
        let value = |name| made.as_ref().and_then(|made| made.value(name)).unwrap_or_default();
        let (generator, kinds) = (value("CMAKE_GENERATOR"), value("CMAKE_CONFIGURATION_TYPES"));
        let configuration = kinds.split(';').next().filter(|_| generator.contains("Multi-Config"));
        let keep_going: &[&str] = match generator {
            "Unix Makefiles" => &["--", "-k"],
            _ if generator.starts_with("Ninja") => &["--", "-k", "0"],
            _ => &[],
        };
        let (project, configuration) = (project.into(), configuration.map(str::to_owned));
        Ok(Self { project, path, configuration, keep_going, targets: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn command(&self) -> String {
        let folder = self.path.strip_prefix(&self.project).unwrap_or(&self.path).display();
        format!("cmake -B {folder} && cmake --build {folder} && ctest --test-dir {folder}")
    }

    pub fn ctest_options(&self) -> Vec<String> {
        self.configuration.iter().flat_map(|name| ["-C".to_owned(), name.clone()]).collect()
    }

    pub fn make(&self, job: &Job) -> Result<(), BuildError> {
        let cmake = Invocation::new(&self.path, "cmake")
            .args(["--build", "."])
            .args(self.configuration.iter().flat_map(|name| ["--config", name]))
            .args(["--target", "all"])
            .args(&self.targets)
            .args(self.keep_going);
        job.builds.run(&cmake).map(drop)
    }

    /// From now on, also builds the programs of tests that the usual build leaves out. Tells whether
    /// there are more of those than before.
    pub fn add_test_programs(&mut self) -> bool {
        let files = walkdir::WalkDir::new(&self.path).into_iter().flatten();
        let scripts = files.filter(|file| file.file_name() == "CTestTestfile.cmake");
        let scripts =
            String::from_iter(scripts.filter_map(|it| fs::read_to_string(it.path()).ok()));
        let replies = fs::read_dir(self.path.join(".cmake/api/v1/reply")).into_iter().flatten();
        let program = |file: fs::DirEntry| {
            let target: serde_json::Value =
                serde_json::from_slice(&fs::read(file.path()).ok()?).ok()?;
            let is_tested = scripts.contains(&format!("{}\"", target["nameOnDisk"].as_str()?));
            (is_tested && target["type"] == "EXECUTABLE")
                .then_some(target["name"].as_str()?.to_owned())
        };
        let mut targets = Vec::from_iter(replies.flatten().filter_map(program));
        targets.sort();
        targets.dedup();
        let before = std::mem::replace(&mut self.targets, targets);
        self.targets != before
    }

    pub fn has_warnings_as_errors(&self, sources: &[PathBuf]) -> bool {
        let commands = self.path.join("compile_commands.json");
        sources.iter().chain([&commands]).any(|file| match fs::read_to_string(file) {
            Ok(text) => WARNINGS_AS_ERRORS.iter().any(|sign| text.contains(sign)),
            Err(_) => true,
        })
    }
}

/// The copy of the user's build folder names the user's files, so it makes way for a new one.
fn make_room(project: &Path, users: Option<&UserBuild>) -> Result<PathBuf, BuildError> {
    let remove = |path: &Path| remove_tree(path).map_err(BuildError::file("remove", path));
    remove(&project.join(CACHE))?;
    let inside = users.map(|it| &it.folder).filter(|it| it.starts_with(project) && *it != project);
    let usual = inside.cloned().unwrap_or_else(|| project.join(USUAL_NAME));
    let is_free = usual.join(CACHE).exists() || usual.symlink_metadata().is_err();
    // Through a link, it could be the user's own folder.
    let is_in_copy =
        usual.ancestors().skip(1).take_while(|it| *it != project).all(|it| !it.is_symlink());
    let path = if is_free && is_in_copy { usual } else { project.join(OTHER_NAME) };
    remove(&path).map(|()| path)
}
