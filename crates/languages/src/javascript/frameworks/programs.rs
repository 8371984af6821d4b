//! What the programs in a test script are for, by their names.

use super::shell::{Word, fits};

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
    "echo",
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
/// The same for the parts of a script's name.
const NO_TEST_SCRIPTS: &[&str] = &[
    "*lint", "lint*", "format", "fmt", "prettier", "standard", "style", "spell*", "size", "audit",
];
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
    "karma",
    "lab",
    "qunit",
    "tap",
    "tape",
    "uvu",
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
    let mentions_tests =
        || words.iter().any(|it| ["test", "spec"].iter().any(|part| it.text.contains(part)));
    match program {
        _ if NO_TESTS.contains(&program)
            || has(&["coveralls", "codecov"]) && !has(TEST_RUNNERS) =>
        {
            Purpose::Nothing
        }

        "npm" | "pnpm" | "yarn" if has(&["audit", "install", "ci", "i"]) => Purpose::Nothing,
        "tsc" | "tsgo" if is_for_types || has(&["--noEmit"]) => Purpose::CheckTypes,
        _ if TYPE_CHECKERS.contains(&program) => Purpose::CheckTypes,
        _ if is_in_build_script || BUILDERS.contains(&program) => Purpose::Build,
        _ if has(TEST_RUNNERS) || mentions_tests() => Purpose::Test,
        _ => Purpose::Unknown,
    }
}

fn has_part(script: &str, patterns: &[&str]) -> bool {
    script.split([':', '-', '_', '.']).any(|part| patterns.iter().any(|it| fits(it, part)))
}

pub(super) fn is_lint_script(name: &str) -> bool {
    has_part(name, NO_TEST_SCRIPTS) && !name.contains("no-lint")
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
