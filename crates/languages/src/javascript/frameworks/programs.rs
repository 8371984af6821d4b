//! What the programs in a test script are for, by their names.

use super::shell::{Word, fits, is_redirection};

/// They judge the style, the coverage or the package, or do nothing that a test could notice.
const NO_TESTS: &[&str] = &[
    "attw",
    "aud",
    "auto-changelog",
    "biome",
    "bundlesize",
    "check-dts",
    "codecov",
    "commitlint",
    "coveralls",
    "cspell",
    "depcheck",
    "dependency-check",
    "dprint",
    "eclint",
    "editorconfig-checker",
    "es-check",
    "eslint",
    "evalmd",
    "exit",
    "gts",
    "husky",
    "installed-check",
    "jscs",
    "jshint",
    "knip",
    "lockfile-lint",
    "ls-engines",
    "ls-lint",
    "madge",
    "markdownlint",
    "markdownlint-cli2",
    "neostandard",
    "open",
    "oxfmt",
    "oxlint",
    "prettier",
    "publint",
    "remark",
    "semistandard",
    "size-limit",
    "snazzy",
    "sort-package-json",
    "standard",
    "stylelint",
    "template-oss-check",
    "true",
    "ts-standard",
    "tslint",
    "type-coverage",
    "xo",
];
/// The same for a script's name. One such as `format`, `size` or `audit` may well be that of tests.
const LINT_SCRIPTS: &[&str] = &["*lint", "prettier", "standard", "spell", "spellcheck"];
/// They matter only where they write a file.
const PRINTERS: &[&str] = &["cat", "echo", "printf"];
const TYPE_CHECKERS: &[&str] = &["flow", "svelte-check", "tsd", "tstyche", "vue-tsc"];
const BUILDERS: &[&str] = &[
    "babel",
    "bunchee",
    "copyfiles",
    "cp",
    "cpy",
    "del",
    "del-cli",
    "esbuild",
    "ln",
    "microbundle",
    "mkdir",
    "mkdirp",
    "mv",
    "pkgroll",
    "premove",
    "rimraf",
    "rm",
    "rolldown",
    "rollup",
    "shx",
    "swc",
    "touch",
    "tsc",
    "tsdown",
    "tshy",
    "tsup",
    "unbuild",
    "vite",
    "webpack",
];
const BUILD_SCRIPTS: &[&str] = &[
    "build*",
    "prebuild",
    "postbuild",
    "compile",
    "clean",
    "bundle",
    "generate",
    "codegen",
    "prepare",
];
const TEST_RUNNERS: &[&str] = &[
    "ava",
    "borp",
    "cucumber-js",
    "jasmine",
    "jest",
    "karma",
    "lab",
    "mocha",
    "qunit",
    "tap",
    "tape",
    "uvu",
    "vitest",
    "zora",
];
/// They run the command that follows their own options.
const WRAPPERS: &[&str] =
    &["dotenv", "dotenvx", "env", "env-cmd", "node", "time", "tsx", "xvfb-run"];
pub(super) const COVERAGE_TOOLS: &[&str] = &["c8", "nyc", "istanbul"];
/// Their options that take no value.
const COVERAGE_SWITCHES: &[&str] = &[
    "--100",
    "-a",
    "--all",
    "--cache",
    "--check-coverage",
    "--clean",
    "--exclude-after-remap",
    "--experimental-monocart",
    "--no-*",
    "--per-file",
    "-s",
    "--silent",
    "--skip-full",
    "--source-map",
    "--allowExternal",
];

/// What a command does that starts no runner which we know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Nothing,
    Build,
    CheckTypes,
    Test,
    Unknown,
}

/// `scripts` are the names of those that have led to the command.
pub(super) fn purpose_of(words: &[Word], scripts: &[&str]) -> Purpose {
    let is_in_build_script = scripts.iter().any(|name| is_build_script(name));
    let is_for_types =
        scripts.last().is_some_and(|name| name.contains("type")) && !is_in_build_script;
    let program = words.first().map_or("", Word::program);
    let has = |names: &[&str]| words.iter().any(|word| names.contains(&word.program()));
    // A word may be a group in brackets, or a command in quotes.
    let mut parts = words.iter().flat_map(|word| word.value.split([' ', '(', ')', ';', '&', '|']));
    let has_runner = has(TEST_RUNNERS) || parts.any(|part| TEST_RUNNERS.contains(&part));
    let mentions_tests =
        || words.iter().any(|it| ["test", "spec"].iter().any(|part| it.text.contains(part)));
    let verb = words.get(1).map_or("", |word| word.value.as_str());
    match program {
        _ if PRINTERS.contains(&program) && words.iter().any(is_redirection) => Purpose::Build,
        _ if PRINTERS.contains(&program) || NO_TESTS.contains(&program) => Purpose::Nothing,
        _ if has(&["coveralls", "codecov"]) && !has_runner => Purpose::Nothing,
        "npm" | "pnpm" | "yarn" if ["audit", "install", "ci", "i"].contains(&verb) => {
            Purpose::Nothing
        }
        "tsc" | "tsgo" if is_for_types || has(&["--noEmit"]) => Purpose::CheckTypes,
        _ if TYPE_CHECKERS.contains(&program) => Purpose::CheckTypes,
        _ if BUILDERS.contains(&program) => Purpose::Build,
        _ if has_runner || mentions_tests() => Purpose::Test,
        _ if scripts.iter().any(|name| is_lint_script(name)) => Purpose::Nothing,
        _ => Purpose::Unknown,
    }
}

fn has_part(script: &str, patterns: &[&str]) -> bool {
    script.split([':', '-', '_', '.']).any(|part| patterns.iter().any(|it| fits(it, part)))
}

/// Such as `lint:js` or `test:eslint`, but not `test:lint-rules` or `test-and-lint`.
fn is_lint_script(name: &str) -> bool {
    let name = name.strip_prefix("test").map_or(name, |it| it.trim_start_matches([':', '-', '_']));
    let first = name.split(':').next().unwrap_or_default();
    first.chars().all(char::is_alphabetic) && first != "nolint" && has_part(first, LINT_SCRIPTS)
}

/// Whether the names of the scripts that have led to a command say that it precedes the tests.
pub(super) fn is_preparing(scripts: &[&str]) -> bool {
    scripts.iter().any(|name| is_build_script(name))
        || scripts.last().is_some_and(|name| name.starts_with("pretest"))
}

/// A name such as `test:build` is that of tests, and `build:test` that of a build.
fn is_build_script(name: &str) -> bool {
    has_part(name.split(':').next().unwrap_or_default(), BUILD_SCRIPTS) && !name.starts_with("test")
}

pub(super) fn is_wrapper(word: &Word) -> bool {
    WRAPPERS.contains(&word.program())
}

/// Splits the arguments of a coverage tool into its own and the command that it measures.
pub(super) fn split_coverage(
    arguments: &[Word],
    is_program: impl Fn(&Word) -> bool,
) -> (&[Word], &[Word]) {
    let is_value = |at: usize| {
        let option = at.checked_sub(1).map_or("", |before| &arguments[before].value);
        option.starts_with('-')
            && option != "--"
            && !option.contains('=')
            && !COVERAGE_SWITCHES.iter().any(|switch| fits(switch, option))
    };
    let starts = |&at: &usize| {
        let word = &arguments[at];
        let is_own =
            word.value.starts_with('-') || ["cover", "true", "false"].contains(&&*word.value);
        is_program(word) || TEST_RUNNERS.contains(&word.program()) || !is_own && !is_value(at)
    };
    let (own, command) =
        arguments.split_at((0..arguments.len()).find(starts).unwrap_or(arguments.len()));
    let only_reports = ["report", "check-coverage", "merge"];
    (
        own,
        if command.first().is_some_and(|it| only_reports.contains(&&*it.value)) {
            &[]
        } else {
            command
        },
    )
}
