//! Go has no hook for files, processes or the clock. So a call of the caller is put before each of
//! the user's statements that names a way to them. Another keeps collections small.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use sneakpath_mutate::syntax::{Node, Source};

use super::scope::specifications;
use crate::go::driver::glue::{DRIVER, quoted};
use crate::go::scopes::{listed, names_in};

const SYSTEM_CALLS: &str = "Chmod Chown Exec Exit ForkExec Kill Mkdir Open RawSyscall* Reboot Rename \
    Rmdir Socket Syscall* Tgkill Unlink";
/// Names by their package. A star stands for any ending.
type Table = &'static [(&'static str, &'static str)];

pub(super) const FORBIDDEN: Table = &[
    ("crypto/tls", "Dial* Listen"),
    ("database/sql", "Open*"),
    ("fmt", "Scan Scanf Scanln"),
    ("golang.org/x/sys/unix", SYSTEM_CALLS),
    ("io/ioutil", "TempDir TempFile WriteFile"),
    ("log", "Fatal*"),
    ("net", "Dial* Listen* Lookup* Resolve*"),
    ("net/http", "DefaultClient Get Head ListenAndServe* NewRequest* Post PostForm"),
    ("net/smtp", "Dial SendMail"),
    (
        "os",
        "Chdir Chmod Chown Chtimes Clearenv CopyFS Create* Exit FindProcess Lchown Link Mkdir* NewFile \
        Remove* Rename Setenv StartProcess Symlink Truncate Unsetenv WriteFile",
    ),
    ("os/exec", "Command*"),
    ("os/signal", "Ignore Notify*"),
    ("syscall", SYSTEM_CALLS),
];
/// What these find is otherwise on another machine, where the code may go on to do harm.
pub(super) const LOOKS: Table = &[
    ("io/ioutil", "ReadDir ReadFile"),
    (
        "os",
        "DirFS Environ Executable ExpandEnv Getenv Getwd Hostname LookupEnv Lstat Open* ReadDir \
        ReadFile Readlink Stat User*",
    ),
    ("os/exec", "LookPath"),
    ("os/user", "Current Lookup*"),
    ("path/filepath", "Abs EvalSymlinks Glob Walk WalkDir"),
];
const CLOCK: Table = &[
    ("context", "WithDeadline* WithTimeout*"),
    ("time", "After* NewTicker NewTimer Now Since Sleep Tick Until"),
];

#[derive(Clone, PartialEq, Eq)]
enum Guard {
    Forbid(String),
    UseClock,
}

/// What some code does that the caller must allow for.
#[derive(Clone, Copy, Default)]
pub(super) struct Habits {
    /// It uses the clock or may block, which takes a virtual clock.
    pub waits: bool,
    /// It may depend on the order of a map or of goroutines.
    pub is_unordered: bool,
}

impl Habits {
    pub fn add(&mut self, files: &[(PathBuf, Source)]) {
        let (mut has_map, mut has_loop) = (false, false);
        for (_, source) in files {
            let imports = imports_of(source);
            has_loop |= imports.contains_key("maps");
            for node in source.root().descendants() {
                match node.kind() {
                    "map_type" => has_map = true,
                    "range_clause" => has_loop = true,
                    "go_statement" | "select_statement" => {
                        (self.waits, self.is_unordered) = (true, true)
                    }
                    "channel_type" => self.waits = true,
                    "selector_expression" => {
                        self.waits |= node.field_text("field") == "Wait"
                            || guard_of(node, &imports) == Some(Guard::UseClock);
                    }
                    _ => {}
                }
            }
        }
        self.is_unordered |= has_map && has_loop;
    }
}

/// The new text of each file of a package that needs guards. No line moves.
pub(super) fn guarded<'a>(
    files: &'a [(PathBuf, Source)],
    driver: &str,
) -> Vec<(&'a PathBuf, String)> {
    let aliases =
        HashMap::<_, _>::from_iter(files.iter().flat_map(|(_, source)| aliases_in(source)));
    let texts = files.iter().filter_map(|(file, source)| {
        let (root, imports) = (source.root(), imports_of(source));
        let mut insertions = BTreeMap::<usize, String>::new();
        for node in root.descendants() {
            for size in sizes_in(node, &imports) {
                *insertions.entry(size.range().start).or_default() +=
                    &format!("{DRIVER}.Sized({DRIVER}.Whole(");
                *insertions.entry(size.range().end).or_default() += "))";
            }
            let guard = match node.kind() {
                "selector_expression" => guard_of(node, &imports),
                "identifier" => aliases.get(node.text()).cloned(),
                _ => None,
            };
            if let Some((guard, statement)) =
                guard.and_then(|it| Some((it, statement_around(node)?)))
            {
                *insertions.entry(statement.range().start).or_default() += &match guard {
                    Guard::Forbid(what) => format!("{DRIVER}.Forbid({}); ", quoted(&what)),
                    Guard::UseClock => format!("{DRIVER}.UseClock(); "),
                };
            }
        }
        insertions.first_key_value()?;
        let import = format!("; import {DRIVER} {}", quoted(driver));
        insertions.insert(root.child("package_clause")?.range().end, import);
        // The tree starts after any blank lines.
        let mut text = "\n".repeat(root.range().start) + root.text();
        for (place, code) in insertions.iter().rev() {
            text.insert_str(*place, code);
        }
        Some((file, text))
    });
    texts.collect()
}

/// The arguments of a call that say how much it allocates, but for literals.
fn sizes_in<'a>(call: Node<'a>, imports: &HashMap<&str, &str>) -> Vec<Node<'a>> {
    let Some(function) = call.field("function") else { return Vec::new() };
    let arguments = listed(call, "arguments");
    // A package may have a `make` of its own, but that takes no type.
    let makes = function.text() == "make"
        && arguments.first().is_some_and(|it| it.kind().ends_with("_type"));
    let repeats = function.field_text("field") == "Repeat"
        && matches!(
            imports.get(function.field_text("operand")),
            Some(&("strings" | "bytes" | "slices"))
        );
    arguments
        .into_iter()
        .skip(1)
        .filter(|it| (makes || repeats) && it.descendants().any(|it| it.kind() == "identifier"))
        .collect()
}

/// The paths of a file's imports, by the names that it has for them.
fn imports_of(source: &Source) -> HashMap<&str, &str> {
    let declarations =
        source.root().children().into_iter().filter(|it| it.kind() == "import_declaration");
    let imports = declarations.flat_map(Node::descendants).filter(|it| it.kind() == "import_spec");
    let named = imports.map(|import| {
        let path = import.field_text("path").trim_matches(['"', '`']);
        (import.field("name").map_or(path.rsplit('/').next().unwrap_or(path), Node::text), path)
    });
    named.collect()
}

fn guard_of(selector: Node<'_>, imports: &HashMap<&str, &str>) -> Option<Guard> {
    let (path, name) =
        (*imports.get(selector.field_text("operand"))?, selector.field_text("field"));
    if is_in(FORBIDDEN, path, name) || is_in(LOOKS, path, name) {
        return Some(Guard::Forbid(format!("{path}.{name}")));
    }
    is_in(CLOCK, path, name).then_some(Guard::UseClock)
}

pub(super) fn is_in(table: Table, package: &str, name: &str) -> bool {
    let matches = |pattern: &str| {
        pattern.strip_suffix('*').map_or(pattern == name, |it| name.starts_with(it))
    };
    table.iter().any(|(own, names)| *own == package && names.split_whitespace().any(matches))
}

/// The package's variables that are another name for such a function, as in `var now = time.Now`.
fn aliases_in(source: &Source) -> Vec<(&str, Guard)> {
    let imports = imports_of(source);
    let specifications = source.root().children().into_iter().flat_map(specifications);
    let pairs = specifications.flat_map(|it| names_in(it).into_iter().zip(listed(it, "value")));
    pairs.filter_map(|(name, value)| Some((name.text(), guard_of(value, &imports)?))).collect()
}

fn statement_around(mut node: Node<'_>) -> Option<Node<'_>> {
    loop {
        let parent = node.parent()?;
        if parent.kind() == "statement_list" {
            return Some(node);
        }
        node = parent;
    }
}
