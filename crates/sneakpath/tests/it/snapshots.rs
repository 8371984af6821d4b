//! What the commands print and write, held to the files in `snapshots/recorded`.
//!
//! `models` needs nothing but the binary; `programs` runs Python, Java, Node, C and Rust.
//! To accept a change, run with `INSTA_UPDATE=always` and read the `git diff`. Of a long output a
//! snapshot keeps the head and a hash, and each run leaves the whole in `target/tmp/snapshots`.

/// One test for each example, and one that no example is forgotten. An example may have attributes.
macro_rules! for_each_example {
    ($record:ident: $($(#[$mark:meta])* $name:ident)*; except $($other:ident)*) => {
        mod example {
            $(#[test]
            $(#[$mark])*
            fn $name() {
                super::$record(stringify!($name));
            })*

            #[test]
            fn none_is_forgotten() {
                let mut names = [$(stringify!($name),)* $(stringify!($other),)*];
                names.sort_unstable();
                assert_eq!(crate::examples::examples(), names);
            }
        }
    };
}

mod models;
mod programs;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::sandbox::{BINARY, Run, Sandbox};

const HEAD_LINES: usize = 150;
const HEAD_BYTES: usize = 7000;

static MOMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(Z| UTC)").unwrap());
static LONG_FRACTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\d+\.\d{12,}(e-?\d+)?").unwrap());

/// Commands that ran in one sandbox, with what each printed.
struct Transcript {
    sandbox: Sandbox,
    variable: (&'static str, OsString),
    head_lines: usize,
    rounds: bool,
    abridged: String,
    whole: String,
}

impl Transcript {
    fn new(sandbox: Sandbox, variable: (&'static str, OsString)) -> Self {
        let (abridged, whole) = Default::default();
        Self { sandbox, variable, head_lines: HEAD_LINES, rounds: false, abridged, whole }
    }

    /// Keeps only so many lines of each output from here on.
    fn head(&mut self, lines: usize) -> &mut Self {
        self.head_lines = lines;
        self
    }

    /// Keeps ten digits of long fractions, since the last of a logarithm differ between C libraries.
    fn rounding(&mut self) -> &mut Self {
        self.rounds = true;
        self
    }

    /// The status is asserted, so that an update cannot record a broken command unnoticed.
    #[track_caller]
    fn run(&mut self, args: &str, status: i32) -> &mut Self {
        let mut command = self.sandbox.command(BINARY);
        command.args(["--jobs", "2"]).args(shlex::split(args).unwrap());
        command.env(self.variable.0, &self.variable.1);
        let run = Run::from(command.output().unwrap());
        assert_eq!(run.status, Some(status), "{args}\n{}\n{}", run.stdout, run.stderr);
        let is_json = args.contains("--json") && !run.stdout.is_empty();
        let stdout = if is_json { pretty(&run.stdout) } else { run.stdout };
        self.line(&format!("\n$ sneakpath {args}\nstatus {status}"));
        self.section("stdout", &stdout);
        self.section("stderr", &run.stderr);
        self
    }

    /// Runs a command for the terminal, and then for JSON.
    #[track_caller]
    fn both(&mut self, args: &str, status: i32) -> &mut Self {
        self.run(args, status).run(&format!("{args} --json"), status)
    }

    #[track_caller]
    fn file(&mut self, name: &str) -> &mut Self {
        let text = self.sandbox.read(name);
        assert!(!text.is_empty(), "{name} is empty");
        self.section(&format!("file {name}"), &text);
        self
    }

    /// Every file under a folder.
    fn files(&mut self, folder: &str) -> &mut Self {
        let root = self.sandbox.path("");
        for entry in walkdir::WalkDir::new(root.join(folder)).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                self.file(path.strip_prefix(&root).unwrap().to_str().unwrap());
            }
        }
        self
    }

    fn line(&mut self, text: &str) {
        self.abridged += &format!("{text}\n");
        self.whole += &format!("{text}\n");
    }

    fn section(&mut self, title: &str, text: &str) {
        if !text.is_empty() {
            let text = self.redact(text);
            self.line(&format!("--- {title}"));
            self.abridged += &abridge(&text, self.head_lines);
            self.whole += &text;
            if !text.ends_with('\n') {
                self.line("\n[no line break at the end]");
            }
        }
    }

    fn redact(&self, text: &str) -> String {
        let folder = self.sandbox.path("");
        let version = concat!(r#""version":""#, env!("CARGO_PKG_VERSION"), '"');
        let mut text =
            MOMENT.replace_all(text, "[time]").replace(version, r#""version":"[version]""#);
        for path in [folder.canonicalize().unwrap(), folder] {
            text = text.replace(path.to_str().unwrap().trim_end_matches('/'), "[folder]");
        }
        if self.rounds {
            let round = |it: &Captures| format!("{:.9e}", it[0].parse::<f64>().unwrap());
            text = LONG_FRACTION.replace_all(&text, round).into_owned();
        }
        text
    }

    #[track_caller]
    fn matches(&self, name: &str) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshots");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{name}.txt")), &self.whole).unwrap();
        insta::with_settings!({
            snapshot_path => "snapshots/recorded",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!(name, self.abridged.trim_start()) });
    }
}

#[track_caller]
fn pretty(json: &str) -> String {
    format!("{:#}\n", serde_json::from_str::<Value>(json).unwrap())
}

fn abridge(text: &str, lines: usize) -> String {
    let head: String = text.split_inclusive('\n').take(lines).collect();
    let head = &head[..head.floor_char_boundary(HEAD_BYTES)];
    if head == text {
        return text.to_owned();
    }
    let (bytes, hash) = (text.len(), blake3::hash(text.as_bytes()));
    format!("{}\n[cut: {bytes} bytes in all, blake3 {hash}]\n", head.trim_end())
}
