//! Where the parser first gets stuck.
//!
//! The tree does not tell: an `ERROR` node starts wherever recovery found it cheapest, which may be
//! the top of the file. The parser's log does.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use tree_sitter::{LogType, ParseOptions, ParseState, Parser, Point};

use super::{Node, Source};

/// Logging is slow, so it starts only so many bytes before the first `ERROR` node.
const RUN_UP: usize = 2000;

#[derive(Default)]
struct Log {
    reached: Point,
    is_stuck: bool,
}

/// The offset of the first token that the grammar cannot take. `None` if it takes them all.
pub(super) fn first(source: &Source) -> Option<usize> {
    let earliest = first_error(source.root())?.range().start;
    let text = &source.text;
    let logged = |from| logged_from(source, from).filter(|&reached| reached >= from);
    let reached = logged(earliest.saturating_sub(RUN_UP)).unwrap_or(earliest);
    Some(text.len() - text.get(reached..).map_or(0, |rest| rest.trim_start().len()))
}

fn first_error(root: Node<'_>) -> Option<Node<'_>> {
    let (mut node, mut cursor) = (root.node.has_error().then_some(root.node)?, root.node.walk());
    while !node.is_error()
        && let Some(inner) = node.children(&mut cursor).find(tree_sitter::Node::has_error)
    {
        node = inner;
    }
    Some(Node { node, ..root })
}

/// The end of the last token that was taken.
fn logged_from(source: &Source, from: usize) -> Option<usize> {
    let (mut parser, text) = (Parser::new(), source.text.as_bytes());
    parser.set_language(&source.tree.language()).ok()?;
    // A parser that was stopped goes on from there when it is called again.
    let parse_until = |parser: &mut Parser, is_far_enough: &dyn Fn(usize) -> bool| {
        let mut check = |state: &ParseState| match is_far_enough(state.current_byte_offset()) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let options = ParseOptions::new().progress_callback(&mut check);
        let mut read = |at: usize, _| text.get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options));
    };
    if from > 0 {
        let stopped_at = std::cell::Cell::new(usize::MAX);
        parse_until(&mut parser, &|offset| {
            stopped_at.set(offset);
            offset >= from
        });
        if !(from..from + RUN_UP).contains(&stopped_at.get()) {
            parser.reset();
        }
    }
    let log = Arc::new(Mutex::new(Log::default()));
    let (writer, read) = (log.clone(), || log.lock().unwrap_or_else(PoisonError::into_inner));
    parser.set_logger(Some(Box::new(move |kind, line| {
        if kind == LogType::Parse {
            writer.lock().unwrap_or_else(PoisonError::into_inner).note(line);
        }
    })));
    parse_until(&mut parser, &|_| read().is_stuck);
    let Log { reached, is_stuck } = *read();
    let lines = source.text.split_inclusive('\n').take(reached.row);
    is_stuck.then(|| lines.map(str::len).sum::<usize>() + reached.column)
}

impl Log {
    /// The parser tries several readings at once, and resumes a failed one when none is left.
    fn note(&mut self, line: &str) {
        let position = || {
            let (_, place) = line.strip_prefix("process version")?.split_once("row:")?;
            let (row, column) = place.split_once(", col:")?;
            Some(Point::new(row.parse().ok()?, column.parse().ok()?))
        };
        self.is_stuck |= line.starts_with("resume version");
        if let Some(position) = position().filter(|_| !self.is_stuck) {
            self.reached = self.reached.max(position);
        }
    }
}
