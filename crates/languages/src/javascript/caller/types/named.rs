//! Types that are known by a name: the project's, the language's, and type variables.

use sneakpath_connect::calls::{Datum, Input, Sort};
use sneakpath_mutate::syntax::Node;

use super::reading::{Reading, both, constant, is_key, keyed, text_of};
use crate::javascript::caller::members::outwards;
use crate::javascript::caller::sorts::{self, NEVER, defined, dictionary, options, union};
use crate::javascript::driver::doc_comment::{DocComment, ParameterTag};

/// How often a recursive type may hold itself.
const MAX_NESTING: usize = 2;

impl Reading<'_> {
    pub(super) fn named(&mut self, mention: Node<'_>, arguments: &[Sort]) -> Sort {
        let name = mention.text();
        if let Some((_, sort)) = self.variables.iter().rev().find(|(own, _)| own == name) {
            return sort.clone();
        }
        let types = self.types;
        let (declaration, comment) = (types.declaration_of(mention), types.documented.get(name));
        if declaration.is_none() && comment.is_none() {
            return self.standard(name, arguments);
        }
        if self.open.iter().filter(|it| *it == name).count() >= MAX_NESTING {
            return NEVER;
        }
        self.open.push(name.to_owned());
        let sort = match (declaration, comment) {
            _ if types.is_class(name) => sorts::object(name),
            (Some(declaration), _) => self.declared(declaration, arguments),
            (None, comment) => comment.map_or(NEVER, |it| self.defined_by(*it)),
        };
        self.open.pop();
        union([sort].into_iter().chain(types.implementers.get(name).cloned().map(Sort::Object)))
    }

    /// A member of an enum, or a type in a namespace.
    pub(super) fn qualified(&mut self, node: Node<'_>) -> Sort {
        let (Some(holder), Some(name)) = (node.field("module"), node.field("name")) else {
            return NEVER;
        };
        if self.types.declaration_of(holder).is_none_or(|it| it.kind() != "enum_declaration") {
            return self.named(name, &[]);
        }
        let member = Datum::Member(holder.text().to_owned(), name.text().to_owned());
        if sorts::fits(&member, &self.named(holder, &[])) {
            Sort::Among(vec![member])
        } else {
            NEVER
        }
    }

    fn declared(&mut self, declaration: Node<'_>, arguments: &[Sort]) -> Sort {
        if declaration.kind() == "enum_declaration" {
            return self.enumeration(declaration);
        }
        let outer = self.variables.len();
        let variables =
            declaration.field("type_parameters").map(Node::children).unwrap_or_default();
        for (place, variable) in variables.into_iter().enumerate() {
            let given = arguments.get(place).cloned();
            let sort = given.or_else(|| self.optional(variable.field("value")));
            self.variables
                .push((variable.field_text("name").to_owned(), sort.unwrap_or(Sort::Any)));
        }
        let bases =
            declaration.child("extends_type_clause").map(Node::children).unwrap_or_default();
        let own = declaration.field("value").or(declaration.field("body"));
        let parts = self.all(&Vec::from_iter(bases.into_iter().chain(own)));
        self.variables.truncate(outer);
        parts.into_iter().reduce(both).unwrap_or(NEVER)
    }

    /// Where a test cannot import it, its values must do.
    fn enumeration(&mut self, declaration: Node<'_>) -> Sort {
        let name = declaration.field_text("name");
        let members = declaration.field("body").map(Node::children).unwrap_or_default();
        let exports = |statement: Node<'_>| {
            statement.kind() == "export_statement"
                && statement.descendants().any(|it| it == declaration || is_export_of(it, name))
        };
        let root = outwards(declaration).last();
        if root.is_some_and(|root| root.children().into_iter().any(exports)) {
            let member = |it: Node<'_>| {
                let own = it.field("name").unwrap_or(it).text().trim_matches(['"', '\'']);
                Datum::Member(name.to_owned(), own.to_owned())
            };
            return Sort::Among(members.into_iter().map(member).collect());
        }
        self.traits.needs_cast = true;
        let value = |(place, member): (i64, Node<'_>)| {
            member.field("value").map_or(Sort::Among(vec![Datum::Int(place)]), constant)
        };
        union((0..).zip(members).map(value))
    }

    fn defined_by(&mut self, comment: DocComment<'_>) -> Sort {
        let Some(type_name) = comment.type_after("@typedef") else {
            let result = comment.returns().map(|it| self.documented(it));
            return match comment.has("@callback") {
                true => Sort::Callback(result.filter(|it| *it != NEVER).unwrap_or_default().into()),
                false => self.properties(comment, ""),
            };
        };
        match self.properties(comment, "") {
            none if none == NEVER => self.documented(type_name),
            record => record,
        }
    }

    /// The record that tags such as `@param {number} options.size` or `@property` describe.
    pub fn properties(&mut self, comment: DocComment<'_>, holder: &str) -> Sort {
        let field = |(name, tag): (&str, ParameterTag<'_>)| {
            let (sort, has_void) = defined(self.documented(tag.type_name));
            // Few comments mark which options may be left out.
            let is_optional = tag.is_optional || has_void || holder.contains("opt");
            sorts::field(name, if sort == NEVER { Sort::Any } else { sort }, is_optional)
        };
        let fields = Vec::from_iter(comment.properties(holder).into_iter().map(field));
        if fields.is_empty() { NEVER } else { Sort::Record(fields) }
    }

    fn standard(&mut self, name: &str, arguments: &[Sort]) -> Sort {
        let argument = |place: usize| arguments.get(place).cloned().unwrap_or_default();
        match name {
            "any" | "unknown" | "mixed" => Sort::Any,
            "void" | "undefined" => Sort::Void,
            "null" => Sort::Null,
            "boolean" | "Boolean" | "bool" => Sort::Bool,
            "number" | "Number" | "float" => sorts::number(),
            "int" | "integer" | "Integer" => sorts::WHOLE,
            "string" | "String" | "PropertyKey" => Sort::Text,
            "bigint" | "BigInt" => {
                self.traits.has_bigints = true;
                sorts::WHOLE
            }
            "Uint8Array" | "Buffer" => {
                self.traits.has_buffers |= name == "Buffer";
                Sort::Bytes
            }
            "Date" | "Error" | "RegExp" | "URL" => sorts::object(name),
            "Function" => Sort::Callback(Sort::Any.into()),
            "object" | "Object" if arguments.is_empty() => dictionary(Sort::Any),
            "Record" | "Object" | "object" => keyed(argument(0), argument(1)),
            "Array" | "array" | "ReadonlyArray" | "Iterable" | "ArrayLike" => {
                self.list(argument(0))
            }
            _ if arguments.contains(&NEVER) => NEVER,
            "Set" | "ReadonlySet" => Sort::Set(argument(0).into()),
            "Map" | "ReadonlyMap" => {
                self.traits.has_maps = true;
                Sort::Map(argument(0).into(), argument(1).into())
            }
            // Both a result and what a callback gives are awaited.
            "Promise" | "PromiseLike" | "Awaited" | "Readonly" | "NoInfer" => argument(0),
            _ => utility(name, argument(0), &argument(1)),
        }
    }
}

fn is_export_of(node: Node<'_>, name: &str) -> bool {
    node.kind() == "export_specifier" && node.text() == name
}

/// TypeScript's types that change another.
fn utility(name: &str, subject: Sort, other: &Sort) -> Sort {
    let change = |sort| match (name, sort) {
        ("Partial" | "Required", Sort::Record(fields)) => {
            let is_optional = name == "Partial";
            Sort::Record(fields.into_iter().map(|it| Input { is_optional, ..it }).collect())
        }
        ("Partial", map @ Sort::Map(..)) => map,
        ("Pick" | "Omit", Sort::Record(mut fields)) => {
            fields.retain(|it| is_key(other, it) == (name == "Pick"));
            Sort::Record(fields)
        }
        ("NonNullable", sort) if !matches!(sort, Sort::Null | Sort::Void) => sort,
        ("Exclude" | "Extract", Sort::Among(mut values)) => {
            values.retain(|it| sorts::fits(it, other) == (name == "Extract"));
            if values.is_empty() { NEVER } else { Sort::Among(values) }
        }
        ("Exclude", sort) if !options(other.clone()).contains(&sort) => sort,
        ("Uppercase" | "Lowercase", Sort::Among(values)) => {
            let recase = if name == "Uppercase" { str::to_uppercase } else { str::to_lowercase };
            Sort::Among(
                values.iter().filter_map(text_of).map(|it| Datum::Text(recase(&it))).collect(),
            )
        }
        _ => NEVER,
    };
    union(options(subject).into_iter().map(change))
}
