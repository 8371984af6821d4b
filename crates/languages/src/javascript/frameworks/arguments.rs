//! The arguments that each runner gets: the project's own, and ours for one run.

use std::path::{Path, PathBuf};

use super::shell::{Word, fits};
use super::tool::Tool;

/// The options of Node that may have their value in the next word.
const NODE_VALUED: &[&str] = &[
    "-r",
    "--require",
    "--import",
    "--loader",
    "--experimental-loader",
    "-C",
    "--conditions",
    "--env-file*",
    "--disable-warning",
    "--tsconfig",
    "--test-concurrency",
    "--test-coverage-*",
    "--test-global-setup",
    "--*test-isolation",
    "--test-name-pattern",
    "--test-reporter*",
    "--test-shard",
    "--test-skip-pattern",
    "--test-timeout",
    "--experimental-config-file",
    "--experimental-default-type",
    "--unhandled-rejections",
    "--watch-path",
];
const MOCHA_VALUED: &[&str] = &[
    "-r",
    "--require",
    "-R",
    "--reporter",
    "-O",
    "--reporter-option*",
    "-t",
    "--timeout*",
    "-u",
    "--ui",
    "-g",
    "--grep",
    "-f",
    "--fgrep",
    "-s",
    "--slow",
    "--file",
    "--ignore",
    "--exclude",
    "--extension",
    "--config",
    "--package",
    "--opts",
    "--retries",
    "--global*",
    "-j",
    "--jobs",
    "-n",
    "--node-option",
    "--compilers",
    "--watch-*",
    "--spec",
    "--*loader",
    "--import",
    "--project",
    "--conditions",
    "--env-file*",
];
/// Of Jest's, only those that we take out matter.
const JEST_VALUED: &[&str] = &["-w", "--maxWorkers", "--max-workers", "--filter"];
const IN_BAND: &[&str] = &["-i", "--runInBand", "--run-in-band"];
/// Vitest has more options that take a value than these, which take none.
const VITEST_SWITCHES: &[&str] = &[
    "--run",
    "-w",
    "--watch",
    "--no-*",
    "--coverage",
    "--*.enabled",
    "--typecheck",
    "--globals",
    "--dom",
    "--ui",
    "--silent",
    "--passWithNoTests",
    "--allowOnly",
    "--isolate",
    "-u",
    "--update",
];

/// What a run is to find out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Tests,
    /// Only whether the runner's compiler takes the code.
    Types,
}

/// What one run asks of a runner.
#[derive(Clone, Copy)]
pub(super) struct Wishes<'a> {
    pub goal: Goal,
    /// Where the runner starts.
    pub folder: &'a Path,
    pub hooks: &'a Path,
    /// A folder that outlasts the run.
    pub cache: &'a Path,
    /// The user's choice of files or folders. No other file is even loaded.
    pub named: Option<&'a [PathBuf]>,
    /// The files to run, if not all of those.
    pub units: Option<&'a [PathBuf]>,
    /// Fits the names of the tests to run, if not all.
    pub pattern: Option<&'a str>,
    pub is_woven: bool,
    /// The process serves later runs too, so its hooks choose the files and the tests.
    pub is_warm: bool,
    pub may_stop_early: bool,
    pub has_several_files: bool,
}

impl Wishes<'_> {
    pub fn wanted(&self) -> Option<&[PathBuf]> {
        self.units.or(self.named)
    }
}

/// A runner's arguments.
struct Arguments {
    /// Each with its value, if that is a word of its own.
    options: Vec<Vec<Word>>,
    /// Files, patterns or filters.
    operands: Vec<Word>,
}

/// In place of the project's own.
pub(super) fn arguments_for(tool: Tool, own: &[Word], wishes: &Wishes<'_>) -> Vec<Word> {
    let own = if tool == Tool::Jest { without_reporters(own) } else { own.to_vec() };
    let mut arguments = Arguments::of(tool, &own);
    match tool {
        Tool::NodeTest => arguments.suit_node(wishes),
        Tool::Jest => arguments.suit_jest(wishes, forces_exit(&own, wishes)),
        Tool::Vitest => arguments.suit_vitest(wishes),
        Tool::Mocha => arguments.suit_mocha(wishes),
    }
    arguments.options.into_iter().flatten().chain(arguments.operands).collect()
}

/// Whether Jest's own arguments choose tests by their names.
pub(super) fn has_name_filter(own: &[Word]) -> bool {
    Arguments::of(Tool::Jest, own).has_any(&["-t", "--testNamePattern", "--test-name-pattern"])
}

/// Whether Jest would end whatever the tests have left open. It does so to its workers, but by
/// default not to its own process.
pub(super) fn forces_exit(own: &[Word], wishes: &Wishes<'_>) -> bool {
    let arguments = Arguments::of(Tool::Jest, own);
    arguments.has("--forceExit") || wishes.has_several_files && !arguments.has_any(IN_BAND)
}

/// Jest's `--reporters` takes all words up to the next option or `--`.
fn without_reporters(words: &[Word]) -> Vec<Word> {
    let (mut words, mut is_reporter) = (words.to_vec(), false);
    words.retain(|word| {
        if word.value.starts_with('-') {
            is_reporter = word.value.split('=').next() == Some("--reporters");
        }
        !is_reporter
    });
    words
}

fn name_of(option: &[Word]) -> &str {
    option[0].value.split('=').next().unwrap_or_default()
}

fn is_among(patterns: &[&str], option: &str) -> bool {
    patterns.iter().any(|pattern| fits(pattern, option))
}

impl Arguments {
    fn of(tool: Tool, words: &[Word]) -> Self {
        let takes = |option: &str, next: &str| match tool {
            _ if option.contains('=') || next.starts_with('-') => false,
            Tool::NodeTest => is_among(NODE_VALUED, option),
            _ if next == "true" || next == "false" => true,
            // It is Mocha's `--parallel`, and the `--project` of ts-mocha.
            Tool::Mocha if option == "-p" => next.ends_with(".json"),
            Tool::Mocha => is_among(MOCHA_VALUED, option),
            Tool::Jest if ["-b", "--bail"].contains(&option) => next.parse::<u32>().is_ok(),
            Tool::Jest => is_among(JEST_VALUED, option),
            Tool::Vitest => !is_among(VITEST_SWITCHES, option),
        };
        let (mut options, mut operands) = (Vec::new(), Vec::new());
        let mut words = words.iter().filter(|word| word.value != "--").cloned().peekable();
        while let Some(word) = words.next() {
            // Some options of Jest take all words up to the next option, so each keeps its place.
            if word.value.starts_with('-') || tool == Tool::Jest {
                let value = words.next_if(|next| takes(&word.value, &next.value));
                options.push(Vec::from_iter([word].into_iter().chain(value)));
            } else {
                operands.push(word);
            }
        }
        Self { options, operands }
    }

    fn remove(&mut self, patterns: &[&str]) {
        self.options.retain(|option| !is_among(patterns, name_of(option)));
    }

    fn has(&self, option: &str) -> bool {
        self.has_any(&[option])
    }

    fn has_any(&self, patterns: &[&str]) -> bool {
        self.options.iter().any(|option| is_among(patterns, name_of(option)))
    }

    fn add(&mut self, options: &[&str]) {
        self.options.extend(options.iter().map(|option| vec![Word::literal(*option)]));
    }

    fn add_path(&mut self, option: &str, path: &Path) {
        self.add(&[&format!("{option}={}", path.display())]);
    }

    /// As paths from the runner's folder.
    fn choose(&mut self, paths: &[PathBuf], folder: &Path) {
        let word = |path: &PathBuf| {
            let inner = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            let start = if inner.starts_with('-') || inner.is_empty() { "./" } else { "" };
            let end = if path.is_dir() && !inner.is_empty() { "/" } else { "" };
            Word::literal(format!("{start}{inner}{end}"))
        };
        self.operands = paths.iter().map(word).collect();
    }

    fn suit_node(&mut self, wishes: &Wishes<'_>) {
        self.remove(&["--test-reporter*", "--test-concurrency", "--*test-coverage*", "--watch*"]);
        // Only then do the events tell which file a test belongs to.
        self.add(&["--test-concurrency=1"]);
        self.add_path("--test-reporter", &wishes.hooks.join("node_reporter.cjs"));
        self.add(&["--test-reporter-destination=stdout"]);
        if wishes.is_woven {
            self.add_path("--require", &wishes.hooks.join("node_marks.cjs"));
        }
        // One file needs no second process, unless that has a part in running it.
        let needs_parent = ["--test-timeout", "--test-global-setup", "--*test-isolation"];
        if wishes.is_woven && matches!(wishes.units, Some([_])) && !self.has_any(&needs_parent) {
            self.remove(&["--test"]);
        }
        if let Some(files) = wishes.wanted() {
            self.remove(&["--test-shard"]);
            self.choose(files, wishes.folder);
        }
    }

    fn suit_jest(&mut self, wishes: &Wishes<'_>, forces_exit: bool) {
        self.remove(&["--coverage", "--no-coverage", "--collectCoverage", "--collect-coverage"]);
        self.remove(&["-b", "--bail", "--watch", "--watchAll", "--watchman", "--no-watchman"]);
        self.add(&["--coverage=false", "--watchAll=false", "--watchman=false"]);
        self.add(&[if wishes.may_stop_early && !wishes.is_warm { "--bail=1" } else { "--bail=0" }]);
        if !self.has("--cacheDirectory") {
            self.add_path("--cacheDirectory", &wishes.cache.join("jest"));
        }
        // Each mutant has to meet the same order.
        if !self.has("--seed") && Tool::Jest.version_in(wishes.folder) >= Some((29, 2)) {
            self.add(&["--seed=1"]);
        }
        if wishes.is_woven {
            self.remove(IN_BAND);
            self.remove(&["-w", "--maxWorkers", "--max-workers", "--forceExit"]);
            self.add(&["--runInBand"]);
            if forces_exit && !wishes.is_warm {
                self.add(&["--forceExit"]);
            }
        }
        if wishes.is_warm || wishes.wanted().is_some() {
            let filter = if wishes.is_warm { "jest_server.cjs" } else { "jest_filter.cjs" };
            self.remove(&["--filter", "--shard"]);
            self.add_path("--filter", &wishes.hooks.join(filter));
        }
        if let Some(pattern) = wishes.pattern.filter(|_| !wishes.is_warm) {
            self.add(&[&format!("--testNamePattern={pattern}")]);
        }
        self.add_path("--reporters", &wishes.hooks.join("jest_reporter.cjs"));
    }

    fn suit_vitest(&mut self, wishes: &Wishes<'_>) {
        if self.operands.first().is_some_and(|it| ["run", "watch", "dev"].contains(&&*it.value)) {
            self.operands.remove(0);
        }
        self.options.insert(0, vec![Word::literal("run")]);
        self.remove(&["--run", "-w", "--watch", "--ui", "--bail", "--coverage*", "--no-coverage"]);
        self.remove(&["--reporter", "--outputFile*"]);
        self.add(&["--coverage.enabled=false"]);
        if !wishes.is_warm {
            // In older versions it is a reporter that fails the run for an error outside the tests.
            self.add(&["--reporter=dot"]);
        }
        self.add_path("--reporter", &wishes.hooks.join("vitest_reporter.mjs"));
        self.add(&[if wishes.may_stop_early { "--bail=1" } else { "--bail=0" }]);
        if wishes.is_woven {
            self.remove(&["--typecheck*", "--*ileParallelism", "--*file-parallelism"]);
            let is_old = Tool::Vitest.version_in(wishes.folder).is_some_and(|it| it < (1, 1));
            self.add(&[if is_old { "--single-thread" } else { "--no-file-parallelism" }]);
        }
        if let Some(paths) = if wishes.is_warm { wishes.named } else { wishes.wanted() } {
            self.remove(&["--shard"]);
            self.choose(paths, wishes.folder);
        }
    }

    fn suit_mocha(&mut self, wishes: &Wishes<'_>) {
        self.remove(&["-R", "--reporter", "-b", "--bail", "--no-bail", "-w", "--watch"]);
        self.add_path("--reporter", &wishes.hooks.join("mocha_reporter.cjs"));
        self.add(&[if wishes.may_stop_early { "--bail" } else { "--no-bail" }]);
        if wishes.is_warm {
            let server = wishes.hooks.join("mocha_server.cjs");
            self.options.insert(0, vec![Word::literal(format!("--require={}", server.display()))]);
        }
        if wishes.is_woven || wishes.named.is_some() {
            self.remove(&["-j", "--jobs"]);
            self.add(&["--jobs=1"]);
        }
        // It loads what it always does, and its reporter chooses among that.
        if let Some(paths) = wishes.named {
            // A file that the script names may set the others up. Its own tests are left out.
            let mut kept = self.operands.clone();
            kept.retain(|word| wishes.folder.join(&word.value).is_file());
            self.choose(paths, wishes.folder);
            self.operands.splice(..0, kept);
            if paths.iter().any(|path| path.is_dir()) && !self.has("--recursive") {
                self.add(&["--recursive"]);
            }
        }
    }
}
