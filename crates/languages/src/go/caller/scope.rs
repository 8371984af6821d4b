//! Which declarations of a package are under test.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use sneakpath_connect::Code;
use sneakpath_mutate::syntax::{Node, Source};

use crate::go::driver::declarations::{TypeUse, is_exported, usable_names};
use crate::go::driver::module::Package;
use crate::go::driver::tested_type::split_arguments;
use crate::go::modules::MANIFEST;
use crate::go::scopes::listed;

/// What the user named.
pub(super) struct Wanted {
    /// A folder, an import path, or a folder and `...`.
    pub pattern: PathBuf,
    /// The name of the one file, if it is not the whole package.
    pub file: Option<OsString>,
    /// Of a type or a function, with any type arguments.
    pub name: Option<(String, Vec<String>)>,
}

/// Something at the top level of a file.
pub(super) struct Item<'a> {
    pub node: Node<'a>,
    pub name: String,
    /// The type of a method's receiver.
    pub owner: Option<String>,
    pub is_tested: bool,
    file: &'a OsStr,
}

impl Wanted {
    pub fn new(code: &Code, pattern: PathBuf) -> Self {
        let file = code.file().and_then(Path::file_name).filter(|it| *it != MANIFEST);
        let name = code.name.as_deref().map(split_arguments);
        Self {
            pattern,
            file: file.map(OsString::from),
            name: name.map(|(name, arguments)| (name.to_owned(), arguments)),
        }
    }

    pub fn is_in(&self, package: &Package) -> bool {
        let is_below = |top: &Path| self.pattern.ends_with("...") && package.dir.starts_with(top);
        self.pattern == package.dir
            || self.pattern == Path::new(&package.import_path)
            || self.pattern.parent().is_some_and(is_below) && package.is_own()
    }

    fn covers(&self, item: &Item<'_>) -> bool {
        let Some((name, _)) = &self.name else {
            return self.file.as_deref().is_none_or(|file| file == item.file);
        };
        let makes = item.name.starts_with("New") && result_of(item.node).as_ref() == Some(name);
        item.owner.as_ref().unwrap_or(&item.name) == name || makes && item.owner.is_none()
    }
}

impl Item<'_> {
    fn is_private(&self) -> bool {
        !is_exported(&self.name)
    }
}

/// All of a package's. What is private in a wanted file is tested through all that leads to it.
pub(super) fn items_of<'a>(files: &'a [(PathBuf, Source)], wanted: &[&Wanted]) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for (file, source) in files {
        for node in source.root().children().into_iter().flat_map(specifications) {
            let receiver = listed(node, "receiver").first().and_then(|it| it.field("type"));
            items.extend(usable_names(node).map(|name| Item {
                owner: receiver.map(|it| TypeUse::of(it).name),
                file: file.file_name().unwrap_or_default(),
                is_tested: false,
                node,
                name,
            }));
        }
    }
    for item in &mut items {
        item.is_tested = wanted.iter().any(|it| it.covers(item));
    }
    if wanted.iter().any(|it| it.name.is_none()) {
        follow_private_names(&mut items);
    }
    items
}

fn follow_private_names(items: &mut [Item<'_>]) {
    let mentioned = |item: &Item<'_>| {
        let names = item.node.descendants().filter(|it| it.kind().ends_with("identifier"));
        HashSet::<_>::from_iter(names.map(|it| it.text().to_owned()))
    };
    let mentions = Vec::from_iter(
        items.iter().map(|it| if it.is_tested { HashSet::new() } else { mentioned(it) }),
    );
    loop {
        let tested = items.iter().filter(|it| it.is_tested);
        let names = tested.flat_map(|it| {
            let owner = it.owner.clone().filter(|owner| !is_exported(owner));
            owner.into_iter().chain(it.is_private().then(|| it.name.clone()))
        });
        let private = HashSet::from_iter(names.filter(|name| name != "init" && name != "main"));
        let mut has_grown = false;
        for (item, mentions) in items.iter_mut().zip(&mentions) {
            if !item.is_tested && !mentions.is_disjoint(&private) {
                (item.is_tested, has_grown) = (true, true);
            }
        }
        if !has_grown {
            return;
        }
    }
}

/// The nodes of a declaration that each give names.
pub(super) fn specifications(declaration: Node<'_>) -> Vec<Node<'_>> {
    match declaration.kind() {
        "function_declaration" | "method_declaration" => vec![declaration],
        "type_declaration" | "const_declaration" | "var_declaration" => {
            declaration.child("var_spec_list").unwrap_or(declaration).children()
        }
        _ => Vec::new(),
    }
}

/// The name of the type of a function's first result.
fn result_of(function: Node<'_>) -> Option<String> {
    let result = function.field("result")?;
    let first = match result.kind() {
        "parameter_list" => result.children().first()?.field("type")?,
        _ => result,
    };
    Some(TypeUse::of(first).name)
}
