//! The numbers and texts that stand in the source.

use std::rc::Rc;

use regex_syntax::hir::Hir;
use rustc_hash::FxHashMap;
use sneakpath_connect::calls::Datum;
use sneakpath_mutate::SourceFile;
use sneakpath_mutate::dialect::{Numeral, Value};
use sneakpath_mutate::syntax::{Mark, Node, Role};

use super::patterns;

/// A longer text is a message.
const LONGEST_TEXT: usize = 30;
const MAX_OF_A_KIND: usize = 300;
/// On each side of a place.
const NEIGHBOURS: usize = 2;

/// Values to draw from, each once.
#[derive(Clone, Default)]
pub struct Pool {
    pub wholes: Vec<i64>,
    pub reals: Vec<f64>,
    pub texts: Vec<String>,
    pub patterns: Vec<Rc<Hir>>,
}

#[derive(Default)]
pub struct Literals {
    pub all: Pool,
    by_function: FxHashMap<String, Pool>,
    /// For each file, in the order of its text, with their offsets.
    by_place: Vec<Vec<(usize, Datum)>>,
}

fn add<T: PartialEq>(values: &mut Vec<T>, value: T) {
    if values.len() < MAX_OF_A_KIND && !values.contains(&value) {
        values.push(value);
    }
}

impl Pool {
    /// A text comes last even if it was known.
    pub fn add_as_latest(&mut self, value: &Datum) {
        self.texts.retain(|it| !matches!(value, Datum::Text(text) if text == it));
        self.add(value);
    }

    /// With all that is in it, and the sizes of its collections.
    pub fn add(&mut self, value: &Datum) {
        value.visit(&mut |it| match it {
            Datum::Int(whole) => add(&mut self.wholes, *whole),
            Datum::Real(real) if real.get().is_finite() => {
                add(&mut self.reals, real.get());
                add(&mut self.wholes, real.get() as i64);
            }
            Datum::Text(text) if text.len() <= LONGEST_TEXT => add(&mut self.texts, text.clone()),
            Datum::List(items) | Datum::Set(items) => add(&mut self.wholes, items.len() as i64),
            _ => {}
        });
    }
}

impl Literals {
    pub fn add_file(&mut self, file: &SourceFile) {
        let number = self.by_place.len();
        self.by_place.push(Vec::new());
        let Ok(source) = file.parse() else { return };
        let (comments, mut waiting) = (source.comments(), vec![(source.root(), "")]);
        while let Some((node, function)) = waiting.pop() {
            if comments.binary_search_by_key(&node.range().start, |it| it.start).is_ok()
                && node.role() == Role::Text
            {
                continue;
            }
            let function = if node.role() == Role::Function { node.name() } else { function };
            waiting.extend(node.children().into_iter().rev().map(|it| (it, function)));
            let (value, pattern) = read(node, file);
            let pattern = pattern.map(Rc::new);
            self.by_place[number].extend(value.clone().map(|it| (node.range().start, it)));
            if value.is_some() || pattern.is_some() {
                for pool in [&mut self.all, self.by_function.entry(function.into()).or_default()] {
                    value.iter().for_each(|it| pool.add(it));
                    pool.patterns.extend(pattern.clone());
                }
            }
        }
        for comment in comments.iter().filter_map(|it| file.text.get(it.clone())) {
            quoted(comment).for_each(|it| self.all.add(&Datum::Text(it.to_owned())));
        }
    }

    pub fn near(&self, file: usize, offset: usize) -> Pool {
        let (all, mut pool) = (&self.by_place[file], Pool::default());
        let next = all.partition_point(|it| it.0 < offset);
        let near = next.saturating_sub(NEIGHBOURS)..all.len().min(next + NEIGHBOURS);
        all[near].iter().for_each(|it| pool.add(&it.1));
        pool
    }

    /// `function` may have its class before it. One with none of its own gets them all.
    pub fn of(&self, function: &str) -> &Pool {
        let name = function.rsplit(['.', ':']).next().unwrap_or(function);
        self.by_function.get(name).unwrap_or(&self.all)
    }
}

/// Documentation shows by example what a function takes.
fn quoted(comment: &str) -> impl Iterator<Item = &str> {
    let of_line = |line| {
        ['"', '\''].into_iter().flat_map(move |quote| {
            let parts = Vec::from_iter(str::split(line, quote));
            let is_paired = parts.len() % 2 == 1;
            parts.into_iter().skip(1).step_by(2).filter(move |_| is_paired)
        })
    };
    comment.lines().flat_map(of_line)
}

fn read(node: Node<'_>, file: &SourceFile) -> (Option<Datum>, Option<Hir>) {
    let text = node.text();
    if node.is(Mark::Pattern) {
        let body = text.get(1..text.rfind('/').unwrap_or_default());
        return (None, body.and_then(|it| regex_syntax::parse(&it.replace("\\/", "/")).ok()));
    }
    match node.role() {
        Role::Number => {
            let number = Numeral::read(file.dialect, text).and_then(|it| match it.value {
                Value::Whole(whole) => whole.try_into().ok().map(Datum::Int),
                Value::Real(real) => Some(real.into()),
            });
            (number, None)
        }
        Role::Text => {
            let quotes = ['"', '\'', '`'];
            let (prefix, rest) = text.split_at(text.find(quotes).unwrap_or_default());
            let quote = rest.chars().next().unwrap_or('"');
            let inner = rest.trim_end_matches('#').trim_matches(quote);
            let is_raw = prefix.contains(['r', 'R']) || quote == '`';
            let plain = if is_raw { inner.to_owned() } else { unescaped(inner) };
            let pattern = patterns::read(&plain);
            ((pattern.is_none() || plain.len() < 3).then_some(Datum::Text(plain)), pattern)
        }
        _ => (None, None),
    }
}

/// Only the escapes that all languages share. Any other is merely a less useful text.
fn unescaped(text: &str) -> String {
    let escapes = [("\\n", "\n"), ("\\t", "\t"), ("\\r", "\r"), ("\\\"", "\""), ("\\'", "'")];
    let part = |it: &str| escapes.iter().fold(it.to_owned(), |it, (old, new)| it.replace(old, new));
    Vec::from_iter(text.split("\\\\").map(part)).join("\\")
}
