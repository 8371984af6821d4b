//! Edits a text that a grammar refuses or misreads into one of the same length that it reads rightly.
//!
//! Faults are mended in order. A known gap of the grammar is filled, and the code there stays open
//! to mutation. Any other fault costs the smallest construct around it, for which a stand-in is put.

use std::ops::Range;

use regex::Regex;

use super::{Grammar, Mark, Node, Role, Source, SyntaxError, constructs, fault};
use crate::change::{covers, overlap};

/// Each try parses the whole text. A file gets as many as make up these bytes, within these bounds.
const BUDGET: usize = 64 << 20;
const TRIES: (usize, usize) = (8, 4000);
/// How far from the line of a fault a gap's pattern may start or end.
const REACH: usize = 400;
/// Regrouping may bring to light what else is misread.
const MAX_REGROUPINGS: usize = 4;

/// A text, and the first fault that is left in it.
struct Reading {
    source: Source,
    fault: Option<usize>,
}

struct Repair<'a> {
    grammar: &'a Grammar,
    gaps: Vec<(Regex, &'static str)>,
    /// The constructs that have stand-ins, in order.
    holes: Vec<Range<usize>>,
    tries_left: usize,
}

/// The tree of the mended text.
pub(super) fn mended(grammar: &Grammar, mut source: Source) -> Result<Source, SyntaxError> {
    let mut holes = Vec::new();
    if source.root().has_error() {
        let mut repair = Repair::new(grammar, source.text.len());
        source = match grammar.tolerates_errors {
            true => repair.fill_everywhere(source)?,
            false => repair.mend(source)?,
        };
        holes = repair.holes;
    }
    for regroup in grammar.regroup.iter().cycle().take(MAX_REGROUPINGS) {
        let mut text = source.text.clone();
        source.root().descendants().for_each(|node| regroup(node, &mut text));
        if text == source.text {
            break;
        }
        source = Source::parse(grammar, text)?;
    }
    let unread = holes.iter().filter_map(|hole| stand_in_at(&source, hole));
    source.unread = unread.map(|node| (node.range().start, node.id())).collect();
    Ok(source)
}

impl<'a> Repair<'a> {
    fn new(grammar: &'a Grammar, length: usize) -> Self {
        let compiled = |pattern| Regex::new(pattern).expect("the patterns are valid");
        let gaps = grammar.gaps.iter().map(|&(pattern, filler)| (compiled(pattern), filler));
        let tries_left = (BUDGET / length.max(1)).clamp(TRIES.0, TRIES.1);
        Self { grammar, gaps: gaps.collect(), holes: Vec::new(), tries_left }
    }

    /// Where faults may stay, no one of them says where to look.
    fn fill_everywhere(&self, source: Source) -> Result<Source, SyntaxError> {
        let mut text = source.text.clone();
        for (pattern, filler) in &self.gaps {
            let parts = pattern.captures_iter(&text).filter_map(|it| Some(it.get(1)?.range()));
            text = filled(&text, &Vec::from_iter(parts), filler);
        }
        if text == source.text { Ok(source) } else { Source::parse(self.grammar, text) }
    }

    fn mend(&mut self, source: Source) -> Result<Source, SyntaxError> {
        let language = self.grammar.name;
        let mut reading = Reading { fault: fault::first(&source), source };
        let mut first_lost = None;
        loop {
            let Reading { source, fault } = &reading;
            if let Some(better) = fault.and_then(|fault| self.fill_gap(source, fault)) {
                reading = better;
                continue;
            }
            // While faults were left, what a stand-in had become could not always be seen.
            let misfit = || self.holes.iter().find(|hole| stand_in_at(source, hole).is_none());
            let Some(offset) = fault.or_else(|| Some(misfit()?.start)) else { break };
            first_lost.get_or_insert(offset);
            let better = self.pass_over(source, offset);
            reading = better.ok_or(SyntaxError::Invalid { offset, language })?;
        }
        let is_lost = |part: &Node| self.holes.iter().any(|hole| covers(hole, &part.range()));
        match first_lost.filter(|_| reading.source.root().children().iter().all(is_lost)) {
            Some(offset) => Err(SyntaxError::Invalid { offset, language }),
            None => Ok(reading.source),
        }
    }

    /// `None` unless the parser now gets beyond that offset.
    fn read_beyond(&mut self, text: String, offset: usize) -> Option<Reading> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        let source = Source::parse(self.grammar, text).ok()?;
        let fault = fault::first(&source);
        fault.is_none_or(|fault| fault > offset).then_some(Reading { source, fault })
    }

    /// Each gap is tried at the fault itself, and then all along its line.
    fn fill_gap(&mut self, source: &Source, fault: usize) -> Option<Reading> {
        let (text, mut tries) = (&source.text, Vec::new());
        let line = text[..fault].rfind('\n').map_or(0, |at| at + 1)..line_end(text, fault) + 1;
        let start = text.floor_char_boundary(line.start.saturating_sub(REACH));
        let near = &text[..text.floor_char_boundary(line.end + REACH)];
        for place in [fault.saturating_sub(1)..fault + 1, line] {
            for (pattern, filler) in &self.gaps {
                let next =
                    |from| pattern.captures_at(near, from)?.get(1).zip(pattern.find_at(near, from));
                let all = std::iter::successors(next(start), |(part, _)| next(part.end()));
                let here = all.filter(|(_, whole)| overlap(&whole.range(), &place));
                let parts = Vec::from_iter(here.map(|(part, _)| part.range()));
                if !parts.is_empty() && !tries.contains(&(parts.clone(), *filler)) {
                    tries.push((parts, *filler));
                }
            }
        }
        tries
            .iter()
            .find_map(|(parts, filler)| self.read_beyond(filled(text, parts, filler), fault))
    }

    fn pass_over(&mut self, source: &Source, fault: usize) -> Option<Reading> {
        for hole in constructs::around(source, fault) {
            if !self.holes.iter().any(|old| covers(old, &hole))
                && let Some(reading) = self.read_without(&source.text, &hole, fault)
            {
                self.holes.retain(|old| !overlap(old, &hole));
                self.holes.insert(self.holes.partition_point(|it| it.end <= hole.start), hole);
                return Some(reading);
            }
        }
        None
    }

    /// With the stand-in that takes the parser furthest.
    fn read_without(&mut self, text: &str, hole: &Range<usize>, fault: usize) -> Option<Reading> {
        // A fault in the rest of the line may mean that the construct was cut short.
        let (mut beyond, mut best) = (line_end(text, hole.end).max(fault), None);
        for stand_in in stand_ins(self.grammar, &text[hole.clone()]) {
            let text = [&text[..hole.start], &stand_in, &text[hole.end..]].concat();
            let Some(reading) = self.read_beyond(text, beyond) else { continue };
            let Some(node) = stand_in_at(&reading.source, hole) else { continue };
            let is_in_doubt =
                node.has_error() || node.parent().is_some_and(|it| it.node.is_error());
            match reading.fault {
                Some(fault) if fault <= next_token(&reading.source, hole.end) => {}
                Some(fault) if is_in_doubt => (beyond, best) = (fault, Some(reading)),
                _ => return Some(reading),
            }
        }
        best
    }
}

fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |more| offset + more)
}

/// Where the first one after an offset starts that is no comment.
fn next_token(source: &Source, mut offset: usize) -> usize {
    loop {
        offset = source.text.len() - source.text[offset..].trim_start().len();
        match source.tree.root_node().named_descendant_for_byte_range(offset, offset + 1) {
            Some(node) if node.kind().ends_with("comment") && node.end_byte() > offset => {
                offset = node.end_byte();
            }
            _ => return offset,
        }
    }
}

fn filled(text: &str, parts: &[Range<usize>], filler: &str) -> String {
    let mut text = text.to_owned();
    for part in parts {
        text.replace_range(part.clone(), &filler.repeat(part.len()));
    }
    text
}

/// Texts of the construct's length, which end as it does.
fn stand_ins(grammar: &Grammar, construct: &str) -> Vec<String> {
    let ends: &[&str] = match construct.chars().next_back() {
        Some(';') => &[";"],
        Some(',') => &[","],
        Some('}') => &["", ";"],
        _ => &[""],
    };
    let forms =
        ends.iter().flat_map(|end| grammar.stand_ins.iter().map(move |it| [it, *end].concat()));
    let stretched =
        |form: String| Some("x".repeat(construct.len().checked_sub(form.len())?) + &form);
    forms.filter_map(stretched).collect()
}

/// The node that a stand-in has become, if that is a whole statement or member.
fn stand_in_at<'a>(source: &'a Source, hole: &Range<usize>) -> Option<Node<'a>> {
    let core =
        hole.start..hole.start + source.text[hole.clone()].trim_end_matches([';', ',']).len();
    let root = source.root();
    let mut node =
        Node { node: root.node.named_descendant_for_byte_range(core.start, core.end)?, source };
    let is_list = |it: Node| it.role() == Role::Block || it.kind().ends_with("statement_list");
    let is_own = |it: &Node| covers(hole, &it.range()) && *it != root && !is_list(*it);
    while let Some(outer) = node.parent().filter(is_own) {
        node = outer;
    }
    let parent = node.parent()?;
    let is_in_list = parent == root
        || is_list(parent)
        || parent.node.is_error()
        || matches!(parent.operator(), "{" | ";") && parent.text().starts_with(parent.operator());
    let is_statement = node.role() == Role::Effect && !parent.is(Mark::NeedsBlock);
    (covers(hole, &node.range()) && (is_in_list || is_statement)).then_some(node)
}
