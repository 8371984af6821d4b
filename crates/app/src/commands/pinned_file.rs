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
    absolute: PathBuf,
    language: &'static Language,
    catalogue: &'a Catalogue,
    root: &'a Path,
    settings: &'a Settings,
}

impl<'a> PinnedFile<'a> {
    /// It is an error if the language can put no tests there.
    pub fn new(
        path: &'a Path,
        language: &'static Language,
        (catalogue, root): (&'a Catalogue, &'a Path),
        settings: &'a Settings,
    ) -> Result<Self> {
        let absolute = files::resolved(path);
        let file = Self { path, absolute, language, catalogue, root, settings };
        file.with_printer(|_| Ok(()))?;
        Ok(file)
    }

    pub fn can_hold(&self, pin: &Pin) -> bool {
        let statements =
            self.with_printer(|printer| pinned::statements(printer, self.catalogue, pin));
        statements.inspect_err(|why| tracing::debug!("a test cannot be written: {why:?}")).is_ok()
    }

    /// Gives the tests' names, and the file's length in characters.
    pub fn write(
        &self,
        command: &'static str,
        header: &[&str],
        pins: &[Pin],
    ) -> Result<(Vec<String>, usize)> {
        let (header, names) = (
            Vec::from_iter(header.iter().map(|&it| it.to_owned())),
            pinned::names(self.catalogue, pins),
        );
        let text =
            self.with_printer(|printer| pinned::file(printer, self.catalogue, &header, pins))?;
        let kind = Kind::Pinned(self.language, command);
        let text = kind.sealed(&text);
        files::make_folder(files::folder_of(&self.absolute))?;
        output::write_text(self.path, kind, &text).map(|()| (names, text.chars().count()))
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
