//! Which of a crate's callables are under test.

use std::fs;
use std::path::Path;

use sneakpath_connect::Code;

use super::entry::Entry;
use crate::rust::MANIFEST;
use crate::rust::driver::items::{File, Items};
use crate::rust::driver::type_text::head;

/// Leaves those that the sources stand for, and as helpers those that make or show objects.
pub(super) fn narrow(entries: &mut Vec<Entry>, sources: &[Code], items: &Items) {
    let mut is_tested = vec![false; entries.len()];
    for source in sources {
        let stands_for = chooser(source, entries, items);
        is_tested.iter_mut().zip(&*entries).for_each(|(flag, it)| *flag |= stands_for(it));
    }
    entries.iter_mut().zip(is_tested).for_each(|(it, is_tested)| it.is_helper = !is_tested);
    entries.retain(|it| !it.is_helper || it.can_help());
}

fn chooser<'a>(
    source: &'a Code,
    entries: &[Entry],
    items: &'a Items,
) -> Box<dyn Fn(&Entry) -> bool + 'a> {
    if let Some(name) = source.name.as_deref().map(head) {
        return Box::new(move |it| it.owner == name || it.owner.is_empty() && it.name == name);
    }
    let Some(path) = source.file().filter(|it| !it.ends_with(MANIFEST)) else {
        return Box::new(|_| true);
    };
    let Some(file) = file_of(items, path) else { return Box::new(|_| false) };
    let is_here = move |entry: &Entry| {
        entry.file == file.path
            || items
                .type_near(&entry.owner, &entry.file)
                .is_some_and(|it| it.item.file == file.path)
    };
    // What only the crate itself can call is tested through the rest of it.
    let serves_others = file.text.contains("pub(") || !entries.iter().any(is_here);
    Box::new(move |it| serves_others || is_here(it))
}

/// `None` if it is no part of the library.
pub(super) fn file_of<'a>(items: &'a Items, path: &Path) -> Option<&'a File> {
    let real = fs::canonicalize(path).ok()?;
    items.files.iter().find(|it| fs::canonicalize(&it.path).is_ok_and(|it| it == real))
}
