//! What `harden` with no model and `compare` share: a file of tests, and the effort of a search.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sneakpath_connect::Settings;
use sneakpath_connect::calls::Catalogue;
use sneakpath_emit::pinned::{self, Pin, Printer, Setting};
use sneakpath_explorer::Budget;
use sneakpath_languages::Language;

use crate::error::Result;
use crate::files::output::Kind;
use crate::files::{self, output};
use crate::project::flag_values::Amount;

/// What the user has asked for, or else the usual steps within the usual time.
pub(super) fn budget(asked: Option<Amount>, steps: Option<u64>, time: Duration) -> Budget {
    match asked {
        None => Budget::new(steps, Some(time), false),
        Some(Amount::Steps(steps)) => Budget::new(Some(steps as u64), None, true),
        Some(Amount::Time(time)) => Budget::new(None, Some(time), true),
    }
}

pub(super) struct PinnedFile<'a> {
    /// As the user named it.
    pub path: &'a Path,
    pub absolute: PathBuf,
    language: &'static Language,
    /// That which writes it.
    command: &'static str,
    catalogue: &'a Catalogue,
    root: &'a Path,
    settings: &'a Settings,
}

impl<'a> PinnedFile<'a> {
    /// It is an error if the language can put no tests there.
    pub fn new(
        path: &'a Path,
        (language, command): (&'static Language, &'static str),
        (catalogue, root): (&'a Catalogue, &'a Path),
        settings: &'a Settings,
    ) -> Result<Self> {
        let absolute = files::resolved(path);
        let file = Self { path, absolute, language, command, catalogue, root, settings };
        file.with_printer(|_| Ok(()))?;
        Ok(file)
    }

    pub fn can_hold(&self, pin: &Pin) -> bool {
        let statements =
            self.with_printer(|printer| pinned::statements(printer, self.catalogue, pin));
        statements.inspect_err(|why| tracing::debug!("a test cannot be written: {why:?}")).is_ok()
    }

    /// The words that the tests are named by.
    pub fn names(&self, pins: &[Pin]) -> Vec<String> {
        pinned::names(self.catalogue, pins)
    }

    /// With its seal.
    pub fn text(&self, header: &[&str], pins: &[Pin]) -> Result<String> {
        let header = Vec::from_iter(header.iter().map(|&it| it.to_owned()));
        let text =
            self.with_printer(|printer| pinned::file(printer, self.catalogue, &header, pins))?;
        Ok(self.kind().sealed(&text))
    }

    pub fn write(&self, text: &str) -> Result<()> {
        files::make_folder(files::folder_of(&self.absolute))?;
        output::write_text(self.path, self.kind(), text)
    }

    fn kind(&self) -> Kind<'static> {
        Kind::Pinned(self.language, self.command)
    }

    fn with_printer<T>(
        &self,
        print: impl FnOnce(&mut dyn Printer) -> sneakpath_emit::Result<T>,
    ) -> Result<T> {
        let Self { catalogue, root, settings, absolute: ref file, .. } = *self;
        let way_to =
            &|place: &Path| files::way(files::folder_of(file), place).display().to_string();
        let mut printer =
            (self.language.pin_printer)(&Setting { catalogue, root, file, settings, way_to })?;
        Ok(print(&mut *printer)?)
    }
}
