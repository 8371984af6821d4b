//! Commands that only run scripts, of this package or of others: `npm run`, `pnpm -r` and the like.

use std::path::Path;

use globset::GlobBuilder;

use super::shell::{self, Word, fits};
use crate::javascript::package::{Package, json_in, texts};

const FOLDER_OPTIONS: &[&str] = &["--prefix", "-C", "--dir", "--cwd"];
const FILTER_OPTIONS: &[&str] =
    &["--workspace", "--filter", "-F", "--scope", "--include", "--projects", "-p"];
const EXCLUDING_OPTIONS: &[&str] = &["--exclude", "--ignore"];
const OTHER_VALUED_OPTIONS: &[&str] = &[
    "--concurrency",
    "--workspace-concurrency",
    "--loglevel",
    "--reporter",
    "--jobs",
    "-j",
    "--output-logs",
];
/// Words that stand before the name of a script.
const VERBS: &[&str] = &["run", "run-script", "run-many", "recursive", "workspaces", "foreach"];

/// A script to run.
pub(super) struct Call {
    pub package: Package,
    pub script: String,
    pub arguments: Vec<Word>,
}

impl Call {
    pub fn new(package: &Package, script: &str, arguments: &[Word]) -> Self {
        Self { package: package.clone(), script: script.into(), arguments: arguments.to_vec() }
    }
}

/// What the options of such a command say.
#[derive(Default)]
struct Request<'a> {
    scripts: Vec<&'a str>,
    arguments: &'a [Word],
    folder: &'a str,
    is_for_members: bool,
    included: Vec<&'a str>,
    excluded: Vec<&'a str>,
}

/// `None` unless the command, in this folder, is one that runs scripts which are there.
pub(super) fn calls_of(words: &[Word], folder: &Path) -> Option<Vec<Call>> {
    let (program, words) = words.split_first().map(|(first, rest)| (first.program(), rest))?;
    let request = match program {
        "npm" | "pnpm" | "yarn" | "lerna" | "turbo" | "nx" => Request::of(program, words),
        "run-s" | "run-p" | "npm-run-all" => {
            return tasks_of(words, &Package::around(folder).next()?);
        }
        "node" if words.first()?.value == "--run" => Request::of("npm", &words[1..]),
        _ => return None,
    };
    let here = folder.join(request.folder).canonicalize().ok()?;
    let own = Package::around(&here).next()?;
    let packages = if request.is_for_members { request.chosen(&own)? } else { vec![own.clone()] };
    let mut calls = Vec::new();
    for pattern in &request.scripts {
        for needed in if program == "turbo" { turbo_needs(&own, pattern) } else { Vec::new() } {
            calls.extend(own.members().iter().flat_map(|member| calls_in(member, &needed, &[])));
        }
        calls.extend(packages.iter().flat_map(|it| calls_in(it, pattern, request.arguments)));
    }
    let is_optional = words.iter().any(|word| word.value == "--if-present");
    (is_optional || !calls.is_empty()).then_some(calls)
}

/// For the arguments of npm-run-all. `None` unless every task is understood and names a script.
fn tasks_of(words: &[Word], package: &Package) -> Option<Vec<Call>> {
    let mut calls = Vec::new();
    // What follows `--` only fills placeholders.
    let mut words = words.iter().map(|word| word.value.as_str()).take_while(|&word| word != "--");
    while let Some(word) = words.next() {
        match word {
            "--max-parallel" | "--npm-path" => _ = words.next(),
            _ if word.starts_with('-') => {}
            task => calls.extend(calls_of_task(task, package)?),
        }
    }
    Some(calls)
}

/// A task is a pattern, perhaps with `--` and arguments. Only `**` matches across a `:`.
fn calls_of_task(task: &str, package: &Package) -> Option<Vec<Call>> {
    let words = shell::words(task);
    let (pattern, arguments) = match &words[..] {
        [pattern] => (pattern, &[][..]),
        [pattern, dashes, rest @ ..] if dashes.value == "--" => (pattern, rest),
        _ => return None,
    };
    if arguments.iter().any(|word| word.text.contains('{')) {
        return None;
    }
    let as_path = |name: &str| name.replace(':', "/");
    let glob = GlobBuilder::new(&as_path(&pattern.value)).literal_separator(true).build().ok()?;
    let glob = glob.compile_matcher();
    let names = package.scripts().map(|(name, _)| name).filter(|it| glob.is_match(as_path(it)));
    let calls = Vec::from_iter(names.map(|name| Call::new(package, name, arguments)));
    (!calls.is_empty()).then_some(calls)
}

/// A pattern is a name, one with `*`, or pnpm's `/^build:.*/`.
fn calls_in(package: &Package, pattern: &str, arguments: &[Word]) -> Vec<Call> {
    let pattern = match pattern.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
        Some(expression) => {
            let text = expression.replace(".*", "*").replace(".+", "*");
            let text = text.strip_prefix('^').map_or_else(|| format!("*{text}"), str::to_owned);
            text.strip_suffix('$').map_or_else(|| format!("{text}*"), str::to_owned)
        }
        None => pattern.to_owned(),
    };
    let names = package.scripts().map(|(name, _)| name).filter(|name| fits(&pattern, name));
    names.map(|name| Call::new(package, name, arguments)).collect()
}

/// The tasks that Turborepo runs before this one.
fn turbo_needs(top: &Package, task: &str) -> Vec<String> {
    let settings = json_in(&top.folder.join("turbo.json"));
    let tasks = settings.get("tasks").unwrap_or(&settings["pipeline"]);
    let needs = texts(&tasks[task]["dependsOn"]);
    let mut needs = Vec::from_iter(needs.iter().map(|it| it.trim_start_matches('^').to_owned()));
    needs.retain(|need| need != task);
    needs.dedup();
    needs
}

impl<'a> Request<'a> {
    fn of(program: &str, mut words: &'a [Word]) -> Self {
        let is_for_members = ["lerna", "turbo", "nx"].contains(&program);
        let mut request = Self { is_for_members, ..Self::default() };
        while let Some((word, rest)) = words.split_first() {
            words = rest;
            let (option, attached) = match word.value.split_once('=') {
                Some((option, value)) => (option, Some(value)),
                None => (word.value.as_str(), None),
            };
            let mut value =
                || attached.or_else(|| Some(&words.split_off_first()?.value)).unwrap_or_default();
            match (program, option) {
                (_, "--") => break,
                ("npm", "-w") | ("yarn", "workspace") => request.included.push(value()),
                ("yarn", "-p") => {}
                ("nx", "-t" | "--target" | "--targets") => {
                    request.scripts.extend(value().split(','))
                }
                (
                    _,
                    "-r" | "--recursive" | "recursive" | "-ws" | "--ws" | "--workspaces"
                    | "workspaces",
                ) => {
                    request.is_for_members = true;
                }
                _ if FOLDER_OPTIONS.contains(&option) => request.folder = value(),
                _ if FILTER_OPTIONS.contains(&option) => match value() {
                    filter if filter.starts_with('!') => request.excluded.push(&filter[1..]),
                    filter => request.included.push(filter),
                },
                _ if EXCLUDING_OPTIONS.contains(&option) => request.excluded.push(value()),
                _ if OTHER_VALUED_OPTIONS.contains(&option) => _ = value(),
                _ if option.starts_with('-') || VERBS.contains(&option) => {}
                ("npm" | "pnpm", "t") => request.scripts.push("test"),
                _ if is_for_members || request.scripts.is_empty() => {
                    request.scripts.push(&word.value);
                    // These pass on all that follows the script's name, and npm what is no option.
                    let has_operand = words.first().is_some_and(|it| !it.value.starts_with('-'));
                    if ["pnpm", "yarn"].contains(&program) || program == "npm" && has_operand {
                        words =
                            &words[usize::from(words.first().is_some_and(|it| it.value == "--"))..];
                        break;
                    }
                }
                _ => {}
            }
        }
        request.is_for_members |= !request.included.is_empty() || !request.excluded.is_empty();
        Self { arguments: words, ..request }
    }

    /// `None` if a filter is of a kind that we do not know.
    fn chosen(&self, own: &Package) -> Option<Vec<Package>> {
        let mut workspaces = Package::around(&own.folder).map(|top| (top.members(), top));
        let (mut members, top) = workspaces.find(|(members, _)| !members.is_empty())?;
        let is_named = |member: &Package, filter: &str| {
            let inner = member.folder.strip_prefix(&top.folder).unwrap_or(&member.folder);
            let path = filter.trim_matches(['{', '}']).trim_start_matches("./");
            let short = member.name().rsplit('/').next().unwrap_or_default();
            [member.name(), short, &inner.to_string_lossy()].iter().any(|name| fits(path, name))
                || inner.starts_with(path)
        };
        if !self.included.iter().all(|filter| members.iter().any(|it| is_named(it, filter))) {
            return None;
        }
        members.retain(|member| {
            let is_in = |filters: &[&str]| filters.iter().any(|filter| is_named(member, filter));
            (self.included.is_empty() || is_in(&self.included)) && !is_in(&self.excluded)
        });
        Some(members)
    }
}
