//! The code that has changed since a git revision.

mod git;
mod patch;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use git::{GitError, Repository};
use patch::Hunk;
use sneakpath_engine::Progress;
use sneakpath_languages::LANGUAGES;
use sneakpath_mutate::{Mutants, SourceFile};

use crate::error::{Error, Result};
use crate::files;

/// The source files with a line that is new or edited, by their real paths.
pub struct Changes(HashMap<PathBuf, Edit>);

enum Edit {
    /// Git does not track the file.
    Whole,
    Hunks(Vec<Hunk>),
}

impl Changes {
    /// `sources` are real paths below the project's `root`.
    pub fn since(
        revision: &str,
        sources: &[PathBuf],
        root: &Path,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let mut by_repository = BTreeMap::<_, Vec<_>>::new();
        for file in sources {
            let repository = Repository(files::repository_of(file).unwrap_or(root));
            by_repository.entry(repository).or_default().push(file);
        }
        let (extensions, mut edits) = (&extensions(sources), HashMap::new());
        let refusal = |why: GitError| Error::Input(format!("cannot use --since {revision}: {why}"));
        for (repository, sources) in by_repository {
            let base = repository.base(revision.trim(), root, progress).map_err(refusal)?;
            let tracked = repository.tracked(extensions).map_err(refusal)?;
            let mut patch = repository.diff(&base, extensions).map_err(refusal)?;
            for file in sources {
                let path = file.strip_prefix(repository.0).unwrap_or(file).to_string_lossy();
                let hunks = patch.remove(&*path).unwrap_or_default();
                if !tracked.contains(&*path) {
                    edits.insert(file.clone(), Edit::Whole);
                } else if hunks.iter().any(|hunk| !hunk.added.is_empty()) {
                    edits.insert(file.clone(), Edit::Hunks(hunks));
                }
            }
        }
        Ok(Self(edits))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn touch(&self, file: &Path) -> bool {
        self.0.contains_key(&files::resolved(file))
    }

    /// Keeps the mutants that touch a line whose code has changed.
    pub fn keep_in(&self, mutants: &mut Mutants) {
        let of_file = |file: &SourceFile| match self.0.get(&mutants.original.root.join(&file.path))
        {
            None => Vec::new(),
            Some(Edit::Whole) => Vec::from_iter(Some(0..file.text.len())),
            Some(Edit::Hunks(hunks)) => changed_code(file, hunks),
        };
        let changed = Vec::from_iter(mutants.files.iter().map(of_file));
        mutants.list.retain(|mutant| {
            let change = &mutants.changes[mutant.changes[0]];
            let lines = &changed[change.file];
            let next = lines.get(lines.partition_point(|line| line.end <= change.range.start));
            next.is_some_and(|line| line.start < change.range.end)
        });
    }
}

/// Those of the sources, and all that a source may have had before it was renamed.
fn extensions(sources: &[PathBuf]) -> BTreeSet<String> {
    let kinds = LANGUAGES.iter().flat_map(|language| language.file_kinds);
    let known = kinds.flat_map(|kind| kind.extensions).map(|&it| it.to_owned());
    let used = sources.iter().filter_map(|file| Some(file.extension()?.to_str()?.to_owned()));
    known.chain(used).collect()
}

/// The bytes of each added line, in order, unless only its comments are new.
fn changed_code(file: &SourceFile, hunks: &[Hunk]) -> Vec<Range<usize>> {
    let lines = Vec::from_iter(file.text.split('\n'));
    let (mut old_lines, mut removed, mut done) = (Vec::new(), Vec::new(), 0);
    for hunk in hunks {
        old_lines.extend(lines.get(done..hunk.added.start).unwrap_or_default());
        removed.push(old_lines.len()..old_lines.len() + hunk.removed.len());
        old_lines.extend(hunk.removed.iter().map(String::as_str));
        done = hunk.added.end;
    }
    old_lines.extend(lines.get(done..).unwrap_or_default());
    let old = code_by_line(&SourceFile { text: old_lines.join("\n"), ..file.clone() });
    let new = code_by_line(file);

    let mut starts = vec![0];
    starts.extend(file.text.match_indices('\n').map(|(at, _)| at + 1).chain([file.text.len()]));
    let mut changed = Vec::new();
    for (Hunk { added, .. }, removed) in hunks.iter().zip(removed) {
        let with_code = |code: &[String], lines: Range<usize>| {
            Vec::from_iter(lines.filter(|&line| code.get(line).is_some_and(|it| !it.is_empty())))
        };
        let (mut before, mut after) = (with_code(&old, removed), with_code(&new, added.clone()));
        while before.last().zip(after.last()).is_some_and(|(&one, &other)| old[one] == new[other]) {
            before.pop();
            after.pop();
        }
        let same = before.iter().zip(&after).take_while(|&(&one, &other)| old[one] == new[other]);
        changed.extend(after[same.count()..].iter().map(|&line| starts[line]..starts[line + 1]));
    }
    changed
}

/// Each line without its comments, and without the space at its end.
fn code_by_line(file: &SourceFile) -> Vec<String> {
    let (mut code, mut done) = (String::new(), 0);
    for comment in file.parse().map(|source| source.comments()).unwrap_or_default() {
        code += file.text.get(done..comment.start).unwrap_or_default();
        done = comment.end;
        code.extend(file.text.get(comment).unwrap_or_default().matches('\n'));
    }
    code += file.text.get(done..).unwrap_or_default();
    code.split('\n').map(|line| line.trim_end().to_owned()).collect()
}
