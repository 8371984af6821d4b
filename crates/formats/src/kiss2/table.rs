//! A KISS2 file as written: commands, and one row for each transition.

use sneakpath_model::{Diagnostic, Span};

use crate::diagram::read::Line;
use crate::diagram::read::assumptions::Assumptions;
use crate::syntax::text::{excerpt, is_blank, prefix_len};

const MAX_BITS: usize = 4_096;

#[derive(Default)]
pub(super) struct Table<'t> {
    pub name: Option<&'t str>,
    pub inputs: Signals<'t>,
    pub outputs: Signals<'t>,
    pub reset: Option<Line<'t>>,
    pub rows: Vec<Row<'t>>,
}

#[derive(Default)]
pub(super) struct Signals<'t> {
    pub count: Option<usize>,
    pub labels: Vec<Line<'t>>,
}

pub(super) struct Row<'t> {
    /// One of `0`, `1` and `-` for each bit.
    pub inputs: String,
    /// `None` is any state.
    pub from: Option<Line<'t>>,
    pub to: Option<Line<'t>>,
    pub outputs: String,
    pub span: Span,
}

pub(super) fn lines(file: u32, text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = Line::all(file, text).map(|line| line.part(0..prefix_len(line.text, |c| c != '#')));
    lines.filter(|line| !line.text.is_empty())
}

fn words(mut line: Line) -> Vec<Line> {
    let mut words = Vec::new();
    while !line.text.is_empty() {
        let len = prefix_len(line.text, |c| !is_blank(c));
        words.push(line.part(0..len));
        line = line.skip(len);
    }
    words
}

pub(super) fn parse<'t>(
    file: u32,
    text: &'t str,
    assumptions: &mut Assumptions,
) -> Result<Table<'t>, Diagnostic> {
    let mut table = Table::default();
    let (mut rows, mut row_count) = (Vec::new(), None);
    for line in lines(file, text) {
        let words = words(line);
        match words[0].text.to_ascii_lowercase().as_str() {
            ".i" => table.inputs.count = Some(number(line, &words)?),
            ".o" => table.outputs.count = Some(number(line, &words)?),
            ".p" => row_count = Some((number(line, &words)?, line.span)),
            ".r" => table.reset = words.get(1).copied(),
            ".ilb" | ".inputs" => table.inputs.labels.extend(&words[1..]),
            ".ob" | ".outputs" => table.outputs.labels.extend(&words[1..]),
            ".model" => table.name = words.get(1).map(|name| name.text),
            ".e" | ".end" | ".end_kiss" => break,
            ".s" | ".start_kiss" | ".kiss" | ".code" | ".type" | ".latch_order" => {}
            command if command.starts_with('.') => {
                assumptions.add(line.span, "the command `{}` is passed over", words[0].text);
            }
            _ => rows.push(line),
        }
    }
    table.rows = rows.into_iter().map(|line| table.row(line)).collect::<Result<_, _>>()?;
    if let Some((_, span)) = row_count.filter(|&(count, _)| count != table.rows.len()) {
        let rows = table.rows.len().to_string();
        assumptions.add(span, "the table has {} rows, not this many: is it cut short?", &rows);
    }
    Ok(table)
}

fn number(line: Line, words: &[Line]) -> Result<usize, Diagnostic> {
    let number = words.get(1).and_then(|word| word.text.parse().ok());
    number
        .ok_or_else(|| Diagnostic::error(line.span, format!("`{}` needs a number", words[0].text)))
}

impl<'t> Table<'t> {
    fn row(&mut self, line: Line<'t>) -> Result<Row<'t>, Diagnostic> {
        let mut words = words(line);
        let nothing = line.part(0..0);
        if self.inputs.count == Some(0) {
            words.insert(0, nothing);
        }
        if self.outputs.count == Some(0) {
            words.push(nothing);
        }
        let &[inputs, from, to, outputs] = &words[..] else {
            let message = "a row has four fields: inputs, state, next state and outputs";
            return Err(Diagnostic::error(line.span, message));
        };
        let state = |name: Line<'t>| {
            let is_any = matches!(name.text, "*" | "-") || name.text.eq_ignore_ascii_case("ANY");
            (!is_any).then_some(name)
        };
        Ok(Row {
            inputs: self.inputs.cube(inputs, "inputs")?,
            from: state(from),
            to: state(to),
            outputs: self.outputs.cube(outputs, "outputs")?,
            span: line.span,
        })
    }
}

impl Signals<'_> {
    fn cube(&mut self, word: Line, side: &str) -> Result<String, Diagnostic> {
        let refusal = |message| Err(Diagnostic::error(word.span, message));
        let cube = word.text.replace(['x', 'X', '2', '*', '~'], "-");
        if !cube.bytes().all(|bit| b"01-".contains(&bit)) {
            return refusal(format!("`{}` is not made of `0`, `1` and `-`", excerpt(word.text)));
        }
        match *self.count.get_or_insert(cube.len()) {
            count if count > MAX_BITS => {
                refusal(format!("a machine has at most {MAX_BITS} {side}"))
            }
            count if count == cube.len() => Ok(cube),
            count => {
                refusal(format!("the machine has {count} {side}, and this gives {}", cube.len()))
            }
        }
    }
}
