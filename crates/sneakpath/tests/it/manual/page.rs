//! The fenced blocks of the manual's pages.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

pub struct Block {
    /// The file and the line of its opening fence.
    pub place: String,
    pub language: String,
    /// The other words after the fence.
    pub marks: Vec<String>,
    /// The shell line of a `<!-- given: ... -->` above it, which stands for the reader's own work.
    pub given: String,
    pub text: String,
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

impl Page {
    pub fn all() -> Vec<Self> {
        let entries = |folder| fs::read_dir(root().join(folder)).unwrap().map(Result::unwrap);
        let paths = ["", "docs", "docs/drivers"].into_iter().flat_map(entries).map(|it| it.path());
        let mut paths = Vec::from_iter(paths.filter(|it| it.extension() == Some("md".as_ref())));
        paths.sort();
        let read = |path| Self { text: fs::read_to_string(&path).unwrap(), path };
        paths.into_iter().map(read).collect()
    }

    pub fn blocks(&self) -> Vec<Block> {
        let (mut lines, mut blocks, mut given) = ((1..).zip(self.text.lines()), Vec::new(), "");
        while let Some((number, line)) = lines.next() {
            if let Some(comment) = line.strip_prefix("<!-- given: ") {
                given = comment.trim_end_matches("-->");
            } else if let Some(words) = line.trim().strip_prefix("```") {
                let body = lines.by_ref().map(|(_, line)| line).take_while(|it| it.trim() != "```");
                let mut words = words.split(' ').map(str::to_owned);
                blocks.push(Block {
                    place: format!("{}:{number}", self.path.display()),
                    language: words.next().unwrap(),
                    marks: words.collect(),
                    given: std::mem::take(&mut given).to_owned(),
                    text: body.flat_map(|line| [line, "\n"]).collect(),
                });
            }
        }
        blocks
    }
}
