//! The sort of one type. What is not understood is [`NEVER`], so no value is made for it.

use sneakpath_connect::calls::{Datum, Input, Sort};
use sneakpath_mutate::syntax::{Node, Source};

use super::Types;
use crate::javascript::caller::Traits;
use crate::javascript::caller::sorts::{self, NEVER, defined, dictionary, options, union};
use crate::javascript::dialect::TYPESCRIPT_GRAMMAR;
use crate::javascript::driver::declarations::has_keyword;

/// Of the types that one reading looks at. Recursive ones would have no end.
const MAX_NODES: usize = 1500;
/// Of the texts that stand for a template.
const MAX_SAMPLES: usize = 12;

pub(in crate::javascript::caller) struct Reading<'a> {
    pub(super) types: &'a Types<'a>,
    /// What the type variables stand for. The innermost come last.
    pub(super) variables: Vec<(String, Sort)>,
    /// The names that are being looked into.
    pub(super) open: Vec<String>,
    nodes: usize,
    pub traits: Traits,
}

impl<'a> Reading<'a> {
    pub fn new(types: &'a Types<'a>, variables: &[(String, Sort)]) -> Self {
        let (variables, traits) = (variables.to_vec(), Traits::default());
        Self { types, variables, open: Vec::new(), nodes: 0, traits }
    }

    /// JSDoc's types are TypeScript's, but for a few older spellings.
    pub fn documented(&mut self, text: &str) -> Sort {
        let lines = text.lines().map(|line| line.trim().trim_start_matches("* "));
        let text = Vec::from_iter(lines).join(" ").replace(".<", "<").replace('*', "any");
        let text = text.replace('!', "");
        let text = text.trim_start_matches("...").trim_end_matches('=');
        let text = if text.starts_with("function") { "Function" } else { text };
        let Ok(source) = Source::parse(&TYPESCRIPT_GRAMMAR, format!("type T = {text};")) else {
            return NEVER;
        };
        let alias = source.root().child("type_alias_declaration").filter(|it| !it.has_error());
        self.optional(alias.and_then(|it| it.field("value"))).unwrap_or(NEVER)
    }

    pub fn optional(&mut self, node: Option<Node<'_>>) -> Option<Sort> {
        node.map(|node| self.sort(node))
    }

    pub fn sort(&mut self, node: Node<'_>) -> Sort {
        self.nodes += 1;
        let children = node.children();
        match (node.kind(), &children[..]) {
            _ if self.nodes > MAX_NODES => NEVER,
            ("predefined_type" | "type_identifier" | "identifier", _) => self.named(node, &[]),
            ("nested_type_identifier", _) => self.qualified(node),
            ("generic_type", [name, arguments]) => {
                let name = name.field("name").unwrap_or(*name);
                let arguments = self.all(&arguments.children());
                self.named(name, &arguments)
            }
            ("union_type", _) => union(self.all(&children)),
            ("intersection_type", _) => {
                self.all(&children).into_iter().reduce(both).unwrap_or(NEVER)
            }
            ("conditional_type", [_, _, one, other]) => {
                self.traits.needs_cast = true;
                union(self.all(&[*one, *other]))
            }
            ("flow_maybe_type", [inner]) => union([self.sort(*inner), Sort::Null]),
            ("array_type", [item]) => {
                let item = self.sort(*item);
                self.list(item)
            }
            ("tuple_type", _) => {
                let is_needed = |it: &Node<'_>| !it.kind().starts_with("optional_");
                let needed = children.iter().copied().filter(is_needed);
                let sorts =
                    self.all(&Vec::from_iter(needed.map(|it| it.field("type").unwrap_or(it))));
                if sorts.contains(&NEVER) { NEVER } else { Sort::Tuple(sorts) }
            }
            ("object_type" | "interface_body", _) => self.members(&children),
            ("function_type" | "method_signature" | "call_signature", _) => self.callback(node),
            ("template_literal_type", _) => self.template(node),
            ("type_query", [name]) => {
                self.types.constants.get(name.text()).map_or(NEVER, |it| constant(*it))
            }
            ("index_type_query", [inner]) => keys_of(&self.sort(*inner)),
            ("lookup_type", [whole, key]) => looked_up(self.sort(*whole), &self.sort(*key)),
            ("literal_type", [inner]) => constant(*inner),
            ("type_predicate" | "type_predicate_annotation", _) => Sort::Bool,
            ("asserts" | "asserts_annotation", _) => Sort::Void,
            (
                "type_annotation" | "parenthesized_type" | "readonly_type" | "constraint"
                | "default_type",
                [inner],
            ) => self.sort(*inner),
            _ => NEVER,
        }
    }

    pub(super) fn all(&mut self, nodes: &[Node<'_>]) -> Vec<Sort> {
        nodes.iter().map(|it| self.sort(*it)).collect()
    }

    /// Within a recursive type, the empty list is where a value ends.
    pub(super) fn list(&self, item: Sort) -> Sort {
        match defined(item).0 {
            item if item != NEVER => sorts::list(item),
            _ if self.open.is_empty() => NEVER,
            _ => Sort::Tuple(Vec::new()),
        }
    }

    fn members(&mut self, members: &[Node<'_>]) -> Sort {
        let mut fields = Vec::<Input>::new();
        for &member in members {
            let name = member.field_text("name").trim_matches(['"', '\'']);
            let sort = match member.kind() {
                "call_signature" if members.len() == 1 => return self.callback(member),
                "index_signature" if members.len() == 1 => return self.mapped(member),
                "property_signature" => self.optional(member.field("type")).unwrap_or(Sort::Any),
                "method_signature" => self.callback(member),
                "index_signature" => continue,
                _ => NEVER,
            };
            let (sort, is_optional) = (defined(sort).0, has_keyword(member, "?"));
            match sort == NEVER || name.starts_with('[') {
                true if is_optional => {}
                true => return NEVER,
                false if fields.iter().any(|it| it.name == name) => {}
                false => fields.push(sorts::field(name, sort, is_optional)),
            }
        }
        Sort::Record(fields)
    }

    /// `{ [key: K]: V }` and `{ [key in K]: V }`.
    fn mapped(&mut self, signature: Node<'_>) -> Sort {
        let keys = signature.child("mapped_type_clause").and_then(|it| it.field("type"));
        let keys = self.optional(keys.or(signature.field("index_type"))).unwrap_or(NEVER);
        let value = self.optional(signature.field("type").and_then(Node::last_child));
        keyed(keys, value.unwrap_or(NEVER))
    }

    fn callback(&mut self, function: Node<'_>) -> Sort {
        let declared = function.field("return_type");
        let written = declared.map_or("any", |it| it.text().trim_start_matches([':', ' ']));
        let first =
            function.field("parameters").and_then(|it| it.children().first()?.field("type"));
        let first = first.and_then(Node::last_child).map(Node::text);
        let takes_echo = first.is_some_and(|it| ["any", "unknown", "void", it].contains(&written));
        let result = self.optional(declared).unwrap_or(Sort::Any);
        let has_predicate = declared.is_some_and(|it| it.kind().starts_with("type_predicate"));
        self.traits.refuses_echo |= !takes_echo;
        self.traits.has_async_callbacks |=
            written.starts_with("Promise<") && !written.contains('|');
        match defined(result) {
            _ if has_predicate => NEVER,
            (result, _) if result != NEVER => Sort::Callback(result.into()),
            (_, true) => Sort::Callback(Sort::Void.into()),
            (_, false) => NEVER,
        }
    }

    /// A few of its texts, spread over all that there are.
    fn template(&mut self, node: Node<'_>) -> Sort {
        let mut texts = vec![String::new()];
        for part in node.children() {
            let sort = self.optional(part.last_child().filter(|_| part.kind() == "template_type"));
            let ends = sort.map_or_else(|| vec![part.text().to_owned()], samples);
            let all =
                texts.iter().flat_map(|start| ends.iter().map(move |it| format!("{start}{it}")));
            let all = Vec::from_iter(all);
            let step = all.len().div_ceil(MAX_SAMPLES).max(1);
            texts = all.into_iter().step_by(step).collect();
        }
        if texts.is_empty() {
            NEVER
        } else {
            Sort::Among(texts.into_iter().map(Datum::Text).collect())
        }
    }
}

fn samples(sort: Sort) -> Vec<String> {
    let of = |sort| match sort {
        Sort::Int(..) => vec!["2".to_owned()],
        Sort::Text => vec!["a".to_owned()],
        Sort::Among(values) => values.iter().filter_map(text_of).collect(),
        _ => Vec::new(),
    };
    options(sort).into_iter().flat_map(of).collect()
}

pub(super) fn text_of(value: &Datum) -> Option<String> {
    match value {
        Datum::Text(text) => Some(text.clone()),
        Datum::Int(whole) => Some(whole.to_string()),
        _ => None,
    }
}

/// An object with these keys, as `Record<K, V>` is.
pub(super) fn keyed(keys: Sort, value: Sort) -> Sort {
    match (keys, defined(value).0) {
        (keys, value) if keys == NEVER || value == NEVER => NEVER,
        (Sort::Among(keys), value) => {
            let field = |key| Some(sorts::field(&text_of(key)?, value.clone(), false));
            keys.iter().map(field).collect::<Option<_>>().map_or(NEVER, Sort::Record)
        }
        (keys, value) if keys == sorts::number() => Sort::Map(sorts::WHOLE.into(), value.into()),
        (_, value) => dictionary(value),
    }
}

/// The type of a value that is written out, with `as const`.
pub(super) fn constant(node: Node<'_>) -> Sort {
    let among = |value| Sort::Among(vec![value]);
    match (node.kind(), node.text()) {
        ("null", _) => Sort::Null,
        ("undefined", _) => Sort::Void,
        ("true" | "false", text) => among(Datum::Bool(text == "true")),
        ("string", text) if !text.contains('\\') => {
            among(Datum::Text(text.get(1..text.len() - 1).unwrap_or_default().to_owned()))
        }
        ("number" | "unary_expression", text) => match (text.parse(), text.parse::<f64>()) {
            (Ok(whole), _) => among(Datum::Int(whole)),
            (_, real) => real.map_or(NEVER, |it| among(it.into())),
        },
        ("as_expression" | "satisfies_expression", _) => {
            node.children().first().map_or(NEVER, |it| constant(*it))
        }
        ("array", _) => Sort::Tuple(node.children().into_iter().map(constant).collect()),
        ("object", _) => {
            let field = |pair: Node<'_>| {
                let name = pair.field("key")?.text().trim_matches(['"', '\'']);
                Some(sorts::field(name, constant(pair.field("value")?), false))
            };
            Sort::Record(node.children().into_iter().filter_map(field).collect())
        }
        _ => NEVER,
    }
}

fn keys_of(sort: &Sort) -> Sort {
    match sort {
        Sort::Record(fields) if !fields.is_empty() => {
            Sort::Among(fields.iter().map(|it| Datum::Text(it.name.clone())).collect())
        }
        Sort::Map(keys, _) => (**keys).clone(),
        _ => NEVER,
    }
}

fn looked_up(whole: Sort, key: &Sort) -> Sort {
    match whole {
        Sort::List(item) | Sort::Map(_, item) => *item,
        Sort::Tuple(items) if *key == sorts::number() => union(items),
        Sort::Record(fields) => {
            union(fields.into_iter().filter(|it| is_key(key, it)).map(|it| it.sort))
        }
        _ => NEVER,
    }
}

pub(super) fn is_key(keys: &Sort, field: &Input) -> bool {
    sorts::fits(&Datum::Text(field.name.clone()), keys)
}

/// An intersection. Of two fields of one name, the later counts, as in an interface that extends.
pub(super) fn both(one: Sort, other: Sort) -> Sort {
    match (one, other) {
        (Sort::OneOf(options), other) | (other, Sort::OneOf(options)) => {
            union(options.into_iter().map(|it| both(it, other.clone())))
        }
        (Sort::Record(mut fields), Sort::Record(more)) => {
            fields.retain(|it| !more.iter().any(|later| later.name == it.name));
            Sort::Record([fields, more].concat())
        }
        (Sort::Any, only) | (only, Sort::Any) => only,
        (Sort::Record(none), only) | (only, Sort::Record(none)) if none.is_empty() => only,
        _ => NEVER,
    }
}
