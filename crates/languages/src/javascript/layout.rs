//! How projects of JavaScript are laid out.

use std::fs;
use std::path::Path;

use super::package::{MANIFEST, Package, workspace_of};
use crate::{Layout, ToolCache};

pub(super) const LAYOUT: Layout = Layout {
    project_markers: &[MANIFEST],
    made_name_parts: &[".d.", ".min.", ".config."],
    installed: &["node_modules"],
    inherits_installed: true,
    // The packages of a workspace are links.
    pointers: &["*", "@*/*", ".bin/*"],
    library_caches: &[".cache", ".tmp", ".vite", ".vite-temp", ".vitest"],
    tool_caches: &[ToolCache { variable: "npm_config_cache", usually: ".npm", inside: "" }],
    is_test: |name| TEST_FOLDERS.contains(&name.split('.').next().unwrap_or_default()),
    is_extra,
    workspace_of,
    ..Layout::PLAIN
};

const TEST_FOLDERS: &[&str] =
    &["__tests__", "__test__", "__mocks__", "__fixtures__", "__snapshots__"];
/// At the top of a package, folders of tests, of samples, or of what a tool has made.
const TOP_FOLDERS: &[&str] = &[
    "bench",
    "benchmark",
    "benchmarks",
    "coverage",
    "cypress",
    "demo",
    "dist",
    "docs",
    "e2e",
    "example",
    "examples",
    "fixtures",
    "perf",
    "playground",
    "spec",
    "specs",
    "stories",
    "storybook-static",
    "test-d",
];
/// They hold sources, unless the package has those in `src` and builds into them.
const MAYBE_BUILT: &[&str] = &["lib", "build", "cjs", "esm", "es", "umd", "out", "types"];
/// Between the dots of a file's name.
const NAME_PARTS: &[&str] =
    &["bench", "conf", "cy", "e2e", "e2e-spec", "spec-d", "stories", "story", "test-d"];
const STEMS: &[&str] = &[
    "Gruntfile",
    "Gulpfile",
    "gulpfile",
    "jest.setup",
    "jest-setup",
    "setupTests",
    "setup-tests",
    "vitest.setup",
    "vitest-setup",
    "vitest.workspace",
];

fn is_extra(file: &Path, top: &Path) -> bool {
    let stem = &*file.file_stem().unwrap_or_default().to_string_lossy();
    STEMS.contains(&stem)
        || stem.split('.').skip(1).any(|part| NAME_PARTS.contains(&part))
        || is_compiled(file)
        || file.ancestors().skip(1).take_while(|folder| *folder != top).any(is_extra_folder)
}

fn is_extra_folder(folder: &Path) -> bool {
    let name = &*folder.file_name().unwrap_or_default().to_string_lossy();
    let package = || folder.parent().and_then(Package::at);
    TOP_FOLDERS.contains(&name) && package().is_some()
        || MAYBE_BUILT.contains(&name) && package().is_some_and(|it| builds_into(&it, name))
}

/// Its source, or a map to that, lies beside it.
fn is_compiled(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    extension.ends_with("js")
        && (file.with_added_extension("map").is_file()
            || file.with_extension(extension.replace("js", "ts")).is_file())
}

fn builds_into(package: &Package, folder: &str) -> bool {
    let entries = fs::read_dir(&package.folder).into_iter().flatten().flatten();
    let settings = entries.filter(|it| it.file_name().to_string_lossy().starts_with("tsconfig"));
    let mut texts = Vec::from_iter(settings.filter_map(|it| fs::read_to_string(it.path()).ok()));
    texts.extend(package.scripts().map(|(_, text)| text.to_owned()));
    let names_it = |text: &String| {
        let words = Vec::from_iter(
            text.split([' ', '"', ':', '=', ',', '\n', '\t']).filter(|it| !it.is_empty()),
        );
        words.windows(2).any(|pair| {
            ["outDir", "--outDir", "--out-dir", "--outdir", "-d"].contains(&pair[0])
                && pair[1].trim_start_matches("./").split('/').next() == Some(folder)
        })
    };
    package.folder.join("src").is_dir() && texts.iter().any(names_it)
}
