//! Tells a project's own C from its tests, examples, fuzzers and the libraries that it bundles.
//! No tool lays C projects out, so this goes by custom.

use std::fs;
use std::path::Path;

use super::ctest::{CACHE, LISTS};

const FOLDERS: &[&str] = &[
    "3rdparty",
    "bench",
    "benchmark",
    "benchmarks",
    "cmake",
    "cmakefiles",
    "demo",
    "demos",
    "deps",
    "doc",
    "example",
    "examples",
    "extern",
    "external",
    "fuzz",
    "fuzzer",
    "fuzzers",
    "fuzzing",
    "samples",
    "subprojects",
    "t",
    "testing",
    "testsuite",
    "third-party",
    "third_party",
    "thirdparty",
    "unittest",
    "unittests",
];
/// The stems of the files of test libraries.
const TEST_LIBRARIES: &[&str] = &[
    "acutest",
    "cmocka",
    "ctest",
    "cunit",
    "cutest",
    "fff",
    "greatest",
    "minctest",
    "minunit",
    "munit",
    "tinytest",
    "unity",
    "unity_fixture",
    "unity_internals",
    "utest",
];
/// Headers of test libraries whose names a project may well give to its own files.
const INSTALLED_HEADERS: &[&str] = &["<check.h>", "<criterion/", "<CUnit/", "<tap.h>"];
/// In the name of a file that has a `main`.
const PROGRAM_WORDS: &[&str] = &["bench", "demo", "example", "fuzz", "sample", "test"];

/// For a file that was found in the folder `top`.
pub(super) fn is_extra(file: &Path, top: &Path) -> bool {
    let lowered = |name: Option<&std::ffi::OsStr>| {
        name.unwrap_or_default().display().to_string().to_lowercase()
    };
    let is_apart = |folder: &Path| {
        FOLDERS.contains(&&*lowered(folder.file_name()))
            || folder.join(CACHE).exists() && !folder.join(LISTS).exists()
    };
    let stem = lowered(file.file_stem());
    if file.ancestors().skip(1).take_while(|it| *it != top).any(is_apart)
        || TEST_LIBRARIES.contains(&&*stem)
    {
        return true;
    }
    let text = fs::read_to_string(file).unwrap_or_default();
    let has_main = text.lines().any(starts_main);
    // A library may hold its own tests, under an `#ifdef`.
    text.lines().any(includes_test_library) && !file.with_extension("h").exists()
        || text.contains("LLVMFuzzerTestOneInput")
        || has_main && PROGRAM_WORDS.iter().any(|word| stem.contains(word))
        || has_main && ["check", "checks", "t"].contains(&&*stem)
}

/// Whether the folder has C of the project's own, near its top.
pub(super) fn has_sources(folder: &Path) -> bool {
    let files = walkdir::WalkDir::new(folder).max_depth(4).into_iter();
    let is_visible = |it: &walkdir::DirEntry| {
        it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = files.filter_entry(is_visible).flatten();
    files.any(|it| super::C.kind_of(it.path()).is_some() && !is_extra(it.path(), folder))
}

fn starts_main(line: &str) -> bool {
    let head = line.split_once('(').unwrap_or_default().0;
    let words = Vec::from_iter(head.split_whitespace());
    matches!(words[..], ["main"] | ["int" | "void", .., "main"])
}

fn includes_test_library(line: &str) -> bool {
    let Some(header) = line.strip_prefix("#include").map(str::trim_start) else { return false };
    let path = header.split(['"', '<', '>']).nth(1).unwrap_or_default();
    let stem = Path::new(path).file_stem().unwrap_or_default().display().to_string();
    TEST_LIBRARIES.contains(&&*stem.to_lowercase())
        || INSTALLED_HEADERS.iter().any(|it| header.starts_with(it))
}
