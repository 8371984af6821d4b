//! What a language gives to the rest of Sneakpath.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use sneakpath_connect::calls::Caller;
use sneakpath_connect::driver::Driver;
use sneakpath_connect::{Code, LanguageTable, Settings};
use sneakpath_emit::Spelling;
use sneakpath_emit::codegen::ClassPrinter;
use sneakpath_emit::export::Exporter;
use sneakpath_emit::pinned::MakePrinter;
use sneakpath_mutate::{Dialect, Framework, Placer, SourceFile};
use toml::de::{Error, ValueDeserializer};

use crate::{LANGUAGES, Layout};

/// One row of [`LANGUAGES`].
pub struct Language {
    /// As people write it.
    pub name: &'static str,
    /// As flags and JSON write it.
    pub key: &'static str,
    /// What else a flag takes for it.
    pub aliases: &'static [&'static str],
    /// The kinds of its source files. The usual one comes first.
    pub file_kinds: &'static [FileKind],
    /// How `--impl` names its code, as in `FILE.py:Class`.
    pub target_forms: &'static [&'static str],
    pub layout: Layout,
    pub options: OptionsTable,
    /// It also says which names can be libraries of this language.
    pub driver: &'static dyn Driver,
    pub placer: &'static dyn Placer,
    /// Those that can run its users' own tests.
    pub frameworks: &'static [&'static dyn Framework],
    pub spelling: &'static Spelling,
    /// The frameworks that tests can be exported for. The usual one comes first.
    pub exporters: &'static [Exporter],
    /// For `init`'s stubs and, if it prints the bodies of methods too, for `codegen`.
    pub class_printer: &'static dyn ClassPrinter,
    /// For code that has no model.
    pub caller: &'static dyn Caller,
    /// For the tests that are found for such code.
    pub pin_printer: MakePrinter,
}

/// Source files that share a grammar.
pub struct FileKind {
    pub name: &'static str,
    /// In lower case. The usual one comes first.
    pub extensions: &'static [&'static str],
    /// Whether the scripts in an HTML page are of this kind.
    pub is_in_pages: bool,
    pub dialect: &'static dyn Dialect,
}

/// A language's table in `sneakpath.toml`.
pub struct OptionsTable {
    pub key: &'static str,
    parse: fn(ValueDeserializer<'_>) -> Result<Arc<dyn LanguageTable>, Error>,
}

impl OptionsTable {
    pub(crate) const fn of<T: LanguageTable + DeserializeOwned>(key: &'static str) -> Self {
        Self { key, parse: |table| Ok(Arc::new(T::deserialize(table)?)) }
    }

    pub fn read(&self, table: ValueDeserializer<'_>, settings: &mut Settings) -> Result<(), Error> {
        settings.languages.set(self.key, (self.parse)(table)?);
        Ok(())
    }
}

impl Language {
    /// That of a source file or of a package's manifest, by its name.
    pub fn of(file: &Path) -> Option<&'static Self> {
        let has = |it: &&Self| it.kind_of(file).is_some() || it.layout.is_manifest(file);
        LANGUAGES.iter().copied().find(has)
    }

    /// The one whose driver runs the code.
    pub fn of_code(code: &Code) -> &'static Self {
        let found = LANGUAGES.iter().find(|language| language.name == code.language);
        found.expect("only a language's row makes a target of code")
    }

    /// That of a file with code to mutate, which may be a page.
    pub fn of_source(file: &Path) -> Option<(&'static Self, &'static FileKind)> {
        let is_page = sneakpath_connect::is_page(file);
        LANGUAGES.iter().find_map(|&language| {
            let in_page = language.file_kinds.iter().find(|kind| is_page && kind.is_in_pages);
            Some((language, in_page.or(language.kind_of(file))?))
        })
    }

    /// The one that an exporter writes in.
    pub fn of_exporter(exporter: &Exporter) -> &'static Self {
        let has = |language: &&Self| language.exporters.contains(exporter);
        LANGUAGES.iter().copied().find(has).expect("every exporter is in a language's row")
    }

    /// The usual one of its source files.
    pub fn extension(&self) -> &'static str {
        self.file_kinds[0].extensions[0]
    }

    /// `None` unless it is a source file of this language.
    pub fn kind_of(&self, file: &Path) -> Option<&'static FileKind> {
        let extension = file.extension()?;
        let has =
            |kind: &&FileKind| kind.extensions.iter().any(|it| extension.eq_ignore_ascii_case(it));
        self.file_kinds.iter().find(has)
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Language {}

/// Those of all languages, in the order in which help and messages list them.
pub fn exporters() -> Vec<&'static Exporter> {
    let mut all = Vec::from_iter(LANGUAGES.iter().flat_map(|language| language.exporters));
    all.sort_by_key(|exporter| exporter.rank);
    all
}

/// Those of all languages, in the order in which they may claim a user's tests.
pub fn frameworks() -> impl Iterator<Item = &'static dyn Framework> {
    LANGUAGES.iter().flat_map(|language| language.frameworks).copied()
}

/// `None` unless [`Language::of_source`] knows the path.
pub fn source_file(path: PathBuf, text: String) -> Option<SourceFile> {
    let (language, kind) = Language::of_source(&path)?;
    Some(SourceFile { path, text, dialect: kind.dialect, placer: language.placer })
}
