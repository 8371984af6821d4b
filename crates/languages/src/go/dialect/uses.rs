//! Go refuses a local variable, an import or a label that is never used.

use std::collections::HashSet;

use sneakpath_mutate::covers;
use sneakpath_mutate::dialect::Outline;
use sneakpath_mutate::syntax::{Node, Role};

use super::file_of;
use crate::go::scopes::has_token;

/// Whether it stands on the left of an assignment or a declaration.
pub(super) fn is_assigned<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let list = outline.parent(node).filter(|it| it.kind() == "expression_list");
    list.is_some_and(|list| matches!(outline.field_of(list), "left" | "alias"))
}

/// Whether all that `node` uses is still used when the text stands for it.
pub(super) fn all_remain<'a>(outline: &Outline<'a>, node: Node<'a>, replacement: &str) -> bool {
    let words = replacement.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '.'));
    let kept = HashSet::<&str>::from_iter(words.filter_map(|path| path.split('.').next()));
    let is_name = |it: &Node<'a>| it.role() == Role::Name || it.kind() == "package_identifier";
    let mut lost = node.descendants().filter(|it| is_name(it) && !kept.contains(it.text()));
    lost.all(|name| can_spare(outline, name, node))
}

/// Whether what a name means can do without its uses in `removed`.
fn can_spare<'a>(outline: &Outline<'a>, name: Node<'a>, removed: Node<'a>) -> bool {
    let is_removed = |it: Node<'a>| covers(&removed.range(), &it.range());
    let others =
        |scope| outline.mentions(name.text(), scope).iter().copied().filter(|&it| !is_removed(it));
    if name.kind() == "label_name" {
        let Some(owner) = outline.owner_of(name) else { return true };
        let (labels, jumps): (Vec<_>, Vec<_>) = others(owner)
            .filter(|&it| it.kind() == "label_name" && outline.owner_of(it) == Some(owner))
            .partition(|&it| outline.field_of(it) == "label");
        return labels.is_empty() == jumps.is_empty();
    }
    if is_package(outline, name) {
        let file = file_of(outline, name);
        return others(file).any(|it| is_package(outline, it)) || !is_imported(file, name.text());
    }
    let Some(variable) = outline.variable(name).filter(|_| is_use(outline, name)) else {
        return true;
    };
    let declaration = variable.declaration;
    let is_exempt = variable.is_final || declaration.kind().ends_with("parameter_declaration");
    let Some(owner) = variable.owner.filter(|_| !is_exempt && !is_removed(declaration)) else {
        return true;
    };
    let is_same = |it| outline.variable(it).is_some_and(|it| it.declaration == declaration);
    others(owner).any(|it| is_use(outline, it) && is_same(it))
}

/// An assignment is none, unless it reads the variable too, as `+=` does.
fn is_use<'a>(outline: &Outline<'a>, name: Node<'a>) -> bool {
    let mut outwards = outline.ancestors(name);
    let (Some(parent), Some(outer)) = (outwards.next(), outwards.next()) else { return false };
    match outline.field_of(parent) {
        _ if name.kind() != "identifier" || outline.field_of(name) == "name" => false,
        _ if is_assigned(outline, name) => !has_token(outer, "=") && !has_token(outer, ":="),
        // In a struct it would be a field.
        "key" => outwards.nth(1).is_some_and(|it| it.field_text("type").starts_with("map[")),
        _ => true,
    }
}

/// Whether it qualifies another name, and is no variable of this file.
fn is_package<'a>(outline: &Outline<'a>, name: Node<'a>) -> bool {
    match outline.field_of(name) {
        "package" => true,
        "operand" => {
            outline.parent(name).is_some_and(|it| it.role() == Role::Member)
                && outline.variable(name).is_none()
        }
        _ => false,
    }
}

/// A package's name is mostly a part of its path, as in `go-humanize` or `yaml.v3`.
fn is_imported(file: Node<'_>, name: &str) -> bool {
    let declarations = file.children().into_iter().filter(|it| it.kind() == "import_declaration");
    let mut imports =
        declarations.flat_map(Node::descendants).filter(|it| it.kind() == "import_spec");
    imports.any(|import| match import.field("name") {
        Some(alias) => alias.text() == name,
        None => import.text().trim_matches(['"', '`']).rsplit('/').take(2).any(|part| {
            part.split(['-', '.']).any(|word| word == name) || part.replace('-', "") == name
        }),
    })
}
