//! Lists the functions, methods and fields of a file, as declared.mjs takes them.

use std::collections::HashSet;

use serde::Serialize;
use sneakpath_connect::calls::Sort;
use sneakpath_mutate::syntax::Node;

use super::files::File;
use super::parameters::Parameter;
use super::results::{Manner, Product};
use super::sorts::{self, NEVER, defined};
use super::types::{Reading, Types};
use super::usage::Uses;
use crate::javascript::driver::declarations::{class_of, has_keyword};
use crate::javascript::driver::doc_comment::DocComment;

const FUNCTIONS: &[&str] = &[
    "abstract_method_signature",
    "arrow_function",
    "function_declaration",
    "function_expression",
    "function_signature",
    "function_type",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
    "method_signature",
];
/// A factory may return a function that is a factory, and so on, so often.
const MAX_FACTORIES: usize = 3;

#[derive(Default, Serialize)]
pub(super) struct Member {
    name: String,
    owner: String,
    file: String,
    role: &'static str,
    parameters: Vec<Parameter>,
    returns: Sort,
    is_static: bool,
    is_private: bool,
    is_signature: bool,
    emits: Vec<String>,
    manner: Manner,
}

pub(super) struct Reader<'a> {
    pub(super) file: &'a File,
    pub(super) types: &'a Types<'a>,
    pub(super) uses: Uses<'a>,
    members: Vec<Member>,
    /// The ids of the nodes of the products that have been listed.
    products: HashSet<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a File, types: &'a Types<'a>) -> Self {
        let uses = Uses::in_file(file.source.root());
        Self { file, types, uses, members: Vec::new(), products: HashSet::new() }
    }

    /// Those that no function holds come first, since the caller takes the first of a name.
    pub fn members(mut self) -> Vec<Member> {
        let all = self.file.source.root().descendants();
        let mut declared = Vec::from_iter(all.filter_map(declaration));
        declared.sort_by_cached_key(|(site, _)| enclosing(*site, is_function).is_some());
        for (site, value) in declared {
            if let Some((owner, is_static)) = owner_of(site) {
                let member = Member { owner: owner.to_owned(), is_static, ..Member::default() };
                self.add(Member { name: name_of(site).to_owned(), ..member }, site, value, 0);
            }
        }
        self.members
    }

    /// `site` is where it is named, and `value` what it holds.
    fn add(&mut self, mut member: Member, site: Node<'a>, value: Node<'a>, factories: usize) {
        let comment = self.comment_on(site).or_else(|| self.comment_on(value)).unwrap_or_default();
        let access = site.child("accessibility_modifier").map_or("public", Node::text);
        member.file = self.file.path.to_string_lossy().into_owned();
        member.is_private = access != "public"
            || ["@private", "@protected", "@internal"].iter().any(|tag| comment.has(tag));
        let mut variables = Vec::new();
        let mut scopes = Vec::from_iter(outwards(value));
        scopes.retain(|it| it.field("type_parameters").is_some());
        let written = scopes.iter().rev().map(|it| self.types.bind_variables(*it, &mut variables));
        let type_arguments = written.last().unwrap_or_default();
        if !is_function(value) {
            let declared = Reading::new(self.types, &variables).optional(site.field("type"));
            let made = Some(value.field_text("constructor")).filter(|it| self.types.is_class(it));
            let sort = declared.map(|it| defined(it).0).or(made.map(sorts::object));
            let returns = sort.filter(|it| *it != NEVER).unwrap_or_default();
            return self.members.push(Member { role: "getter", returns, ..member });
        }
        member.role = match () {
            () if has_keyword(value, "get") => "getter",
            () if has_keyword(value, "set") => "setter",
            () => "function",
        };
        member.is_signature = value.field("body").is_none();
        member.emits = value.descendants().filter_map(emitted_event).collect();
        member.parameters = self.parameters(value, comment, &variables);
        (member.returns, member.manner) = self.result(value, comment, &variables);
        if member.name == "constructor" {
            member.manner.type_arguments = type_arguments;
        }
        let stem = self.file.path.file_stem().unwrap_or_default().to_string_lossy();
        let own = [value.field_text("name"), &*member.name, &*member.owner, &*stem];
        let own = own.into_iter().find(|it| !["", "default"].contains(it)).unwrap_or_default();
        let product = self.product(value, own).filter(|_| factories < MAX_FACTORIES);
        if let Some(product) = &product {
            member.manner.is_sure |=
                value.field("return_type").is_none_or(|it| !it.text().contains('|'));
            member.returns = sorts::object(&product.name);
        }
        self.members.push(member);
        if let Some(product) = product.filter(|it| self.products.insert(it.node.id())) {
            self.add_product(&product, factories + 1);
        }
    }

    fn add_product(&mut self, Product { name: owner, node }: &Product<'a>, factories: usize) {
        let member = |name: &str| Member {
            name: name.to_owned(),
            owner: owner.clone(),
            ..Member::default()
        };
        if is_function(*node) {
            return self.add(member(""), *node, *node, factories);
        }
        for (site, value) in self.parts_of(*node) {
            if !name_of(site).is_empty() {
                self.add(member(name_of(site)), site, value, factories);
            }
        }
    }

    fn comment_on(&self, node: Node<'a>) -> Option<DocComment<'a>> {
        let is_wrapper = |it: &Node<'_>| {
            [
                "export_statement",
                "lexical_declaration",
                "variable_declaration",
                "ambient_declaration",
            ]
            .contains(&it.kind())
        };
        let statement =
            std::iter::successors(Some(node), |it| it.parent().filter(is_wrapper)).last()?;
        let root = outwards(node).last()?;
        let before = root.text().get(..statement.range().start - root.range().start)?;
        before.trim_end().ends_with("*/").then(|| DocComment::at_end_of(before))
    }
}

pub(super) fn is_function(node: Node<'_>) -> bool {
    FUNCTIONS.contains(&node.kind())
}

/// Itself, and then those around it up to its file.
pub(super) fn outwards(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |it| it.parent())
}

/// The nearest such node around this one.
pub(super) fn enclosing<'a>(node: Node<'a>, is_it: impl Fn(Node<'a>) -> bool) -> Option<Node<'a>> {
    outwards(node).skip(1).find(|it| is_it(*it))
}

pub(super) fn parameters_of(function: Node<'_>) -> Vec<Node<'_>> {
    let listed = function.field("parameters").map(Node::children);
    let mut all = listed.unwrap_or_else(|| function.fields("parameter"));
    all.retain(|it| it.field_text("pattern") != "this");
    all
}

fn emitted_event(call: Node<'_>) -> Option<String> {
    let arguments =
        call.field("arguments").filter(|_| call.field_text("function").ends_with(".emit"))?;
    let name = arguments.children().into_iter().next().filter(|it| it.kind() == "string")?;
    Some(name.text().trim_matches(['"', '\'']).to_owned())
}

/// Where something is named, and what it holds.
fn declaration(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let typed = || node.field("type")?.last_child().filter(|it| is_function(*it));
    let mut held = node.field("value").or(node.field("right"));
    while let Some(inner) = held.filter(|it| it.kind() == "assignment_expression") {
        held = inner.field("right");
    }
    let function = || typed().or(held.filter(|it| is_function(*it)));
    let value = match node.kind() {
        "public_field_definition" => function().or(held).unwrap_or(node),
        "assignment_expression" if node.field_text("left").starts_with("this.") => held?,
        "variable_declarator" | "assignment_expression" | "pair" | "export_statement" => {
            function()?
        }
        "required_parameter" | "optional_parameter" => {
            let is_field =
                node.child("accessibility_modifier").is_some() || has_keyword(node, "readonly");
            is_field.then_some(node)?
        }
        _ => Some(node).filter(|it| is_function(*it) && it.field("name").is_some())?,
    };
    Some((node, value))
}

/// Empty if it is computed.
fn name_of(site: Node<'_>) -> &str {
    let name = ["name", "key", "pattern", "left"].into_iter().find_map(|field| site.field(field));
    let name = name.unwrap_or(site);
    match (name.field("property").unwrap_or(name), name.text()) {
        (_, "module.exports") => "default",
        _ if site.kind() == "export_statement" => "default",
        (name, _) if name.kind() == "string" => name.text().trim_matches(['"', '\'']),
        (name, _) if name.kind().ends_with("identifier") => name.text(),
        _ => "",
    }
}

/// Its class or other holder, and whether it belongs to that itself. Nothing for what no test calls.
fn owner_of(site: Node<'_>) -> Option<(&str, bool)> {
    let parent = site.parent().filter(|_| !name_of(site).is_empty())?;
    if let Some(class) = class_of(site) {
        return Some((class, has_keyword(site, "static")));
    }
    let holder = match parent.kind() {
        "interface_body" | "object_type" => return None,
        "formal_parameters" => return Some((class_of(parent.parent()?)?, false)),
        "object" => match parent.parent()? {
            list if list.kind() == "arguments" => {
                let is_mixed_in = !list.parent()?.field_text("function").contains("define");
                list.children().first().filter(|_| is_mixed_in)?.text()
            }
            place => place.field("left").or(place.field("name")).map_or("", Node::text),
        },
        _ => site.field("left").map_or("", |it| it.field_text("object")),
    };
    match holder {
        "this" => {
            let method = enclosing(site, |it| is_function(it) && it.kind() != "arrow_function")?;
            let site =
                if method.kind() == "function_expression" { method.parent()? } else { method };
            match owner_of(site)? {
                ("", _) => Some((name_of(site), false)),
                owner => Some(owner),
            }
        }
        "" | "exports" | "module" | "module.exports" => Some(("", false)),
        _ => Some(holder.strip_suffix(".prototype").map_or((holder, true), |it| (it, false))),
    }
}
