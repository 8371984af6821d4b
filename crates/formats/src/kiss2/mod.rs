//! State tables in KISS2, the format of logic synthesis tools.

mod table;

use indexmap::IndexMap;
use sneakpath_model::draft::{
    Draft, Expr, ExprKind, Name, Parameter, Priority, Signature, State, Statement, StatementKind,
    Transition, Type,
};
use sneakpath_model::{BinaryOp, Diagnostic, Span};

use self::table::{Row, Signals, Table};
use crate::diagram::read::MAX_TRANSITIONS;
use crate::diagram::read::alphabet::Names;
use crate::diagram::read::assumptions::Assumptions;
use crate::diagram::read::guard::Formula;
use crate::syntax::text::excerpt;

const INPUT: &str = "step";
const OUTPUT: &str = "out";

/// With more input bits than this, their combinations are too many to try in every state.
const MAX_PARAMETERS: usize = 10;

/// A row is compared with this many earlier rows of its state.
const MAX_COMPARED: usize = 256;

/// The most bits in all rows together, once those for any state are written out.
const MAX_CELLS: usize = 20_000_000;

pub(super) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let mut assumptions = Assumptions::default();
    let table = table::parse(file, text, &mut assumptions);
    table.and_then(|table| interpret(&table, assumptions)).map_err(|error| vec![error])
}

pub(super) fn recognises(text: &str) -> bool {
    let mut commands = table::lines(0, text).take_while(|line| line.text.starts_with('.'));
    commands.any(|line| line.starts_with_any(&[".i", ".start_kiss"]))
}

/// The states in the order of their first mention, each with its rows.
type States<'a> = IndexMap<&'a str, (Span, Vec<&'a Row<'a>>)>;

fn interpret(table: &Table, mut assumptions: Assumptions) -> Result<Draft, Diagnostic> {
    let states = rows_by_state(table, &mut assumptions)?;
    let initial = initial(table, &states, &mut assumptions)?;
    let span = table.rows[0].span;
    let bits = parameters(&table.inputs, "i", span);
    let is_wide = bits.len() > MAX_PARAMETERS;
    if is_wide {
        let message =
            "the machine has {} input bits, so each pattern of them is an input of its own";
        assumptions.add(span, message, &bits.len().to_string());
    }
    let mut draft = Draft {
        name: table.name.map(str::to_owned),
        initial: initial.into(),
        priority: Priority::FirstWins,
        ..Draft::default()
    };
    let mut patterns = IndexMap::new();
    for (name, (span, rows)) in &states {
        let source = Name::new(*name, *span);
        for (index, row) in rows.iter().enumerate() {
            let Some(to) = row.to else { continue };
            if rows[..index].iter().take(MAX_COMPARED).any(|earlier| contradicts(earlier, row)) {
                let message = "in `{}`, this row overlaps an earlier one and disagrees with it: \
                    where both apply, the earlier one holds";
                assumptions.add(row.span, message, name);
            }
            let input = Name::new(if is_wide { &row.inputs } else { INPUT }, row.span);
            let target = Name::new(to.text, to.span);
            let mut transition = Transition::new(source.clone(), target, input, row.span);
            if is_wide {
                patterns.entry(&row.inputs).or_insert(row.span);
            } else {
                transition.guard = Formula::into_guard(guard(row, &bits));
            }
            transition.action.extend(emit(row));
            draft.transitions.push(transition);
        }
        draft.states.push(State::new(source));
    }
    let signature =
        |name, parameters| Signature { parameters, ..Signature::plain(Name::new(name, span)) };
    draft.inputs = match is_wide {
        true => patterns
            .into_iter()
            .map(|(text, span)| Signature::plain(Name::new(text, span)))
            .collect(),
        false => vec![signature(INPUT, bits)],
    };
    let outputs = parameters(&table.outputs, "o", span);
    draft.outputs.extend((!outputs.is_empty()).then(|| signature(OUTPUT, outputs)));
    draft.warnings = assumptions.into_warnings();
    Ok(draft)
}

fn rows_by_state<'a>(
    table: &'a Table,
    assumptions: &mut Assumptions,
) -> Result<States<'a>, Diagnostic> {
    let mut states = States::new();
    for state in table.rows.iter().flat_map(|row| [row.from, row.to]).flatten() {
        states.entry(state.text).or_insert((state.span, Vec::new()));
    }
    let (mut transitions, mut cells) = (0, 0);
    for row in &table.rows {
        if row.to.is_none() {
            let message = "this row leaves the next state open, so no test takes it";
            assumptions.add(row.span, message, "");
            continue;
        }
        let only = row.from.and_then(|state| states.get_index_of(state.text));
        let sources = only.map_or(0..states.len(), |index| index..index + 1);
        transitions += sources.len();
        cells += sources.len() * (row.inputs.len() + row.outputs.len());
        if transitions > MAX_TRANSITIONS || cells > MAX_CELLS {
            let message = format!(
                "the table has more than {MAX_TRANSITIONS} transitions or {MAX_CELLS} bits"
            );
            return Err(Diagnostic::error(row.span, message));
        }
        sources.for_each(|index| states[index].1.push(row));
    }
    Ok(states)
}

fn initial(
    table: &Table,
    states: &States,
    assumptions: &mut Assumptions,
) -> Result<Name, Diagnostic> {
    let Some((first, (span, _))) = states.first() else {
        return Err(Diagnostic::error(Span::default(), "the table has no states"));
    };
    let Some(reset) = table.reset else {
        assumptions.add(*span, "there is no `.r`, so the first state, `{}`, is initial", first);
        return Ok(Name::new(*first, *span));
    };
    if !states.contains_key(reset.text) {
        let message = format!("no row names the reset state `{}`", excerpt(reset.text));
        return Err(
            Diagnostic::error(reset.span, message).suggest(reset.text, states.keys().copied())
        );
    }
    Ok(Name::new(reset.text, reset.span))
}

/// One `0..1` for each signal, under its label if it has one.
fn parameters(signals: &Signals, prefix: &str, span: Span) -> Vec<Parameter> {
    let mut names = Names::default();
    let bound = |value| Box::new(Expr { kind: ExprKind::Int(value), span });
    let parameter = |index: usize| {
        let label = signals.labels.get(index);
        let name = label.map_or_else(|| format!("{prefix}{index}"), |label| label.text.to_owned());
        Parameter { name: Name::new(names.fresh(&name), span), ty: Type::Range(bound(0), bound(1)) }
    };
    (0..signals.count.unwrap_or(0)).map(parameter).collect()
}

fn value(bit: u8, span: Span) -> Expr {
    let kind = if bit == b'-' { ExprKind::Wildcard } else { ExprKind::Int(i64::from(bit == b'1')) };
    Expr { kind, span }
}

fn guard(row: &Row, bits: &[Parameter]) -> Option<Formula> {
    let span = row.span;
    let tests =
        row.inputs.bytes().zip(bits).filter(|&(bit, _)| bit != b'-').map(|(bit, signal)| {
            let name = Expr { kind: ExprKind::Name(signal.name.text.clone()), span };
            let kind =
                ExprKind::Binary(BinaryOp::Equal, Box::new(name), Box::new(value(bit, span)));
            Formula::from(Expr { kind, span })
        });
    Formula::join(BinaryOp::And, tests.collect())
}

fn emit(row: &Row) -> Option<Statement> {
    let args = row.outputs.bytes().map(|bit| value(bit, row.span)).collect();
    let kind = StatementKind::Emit { output: Name::new(OUTPUT, row.span), args };
    (!row.outputs.is_empty()).then_some(Statement { kind, span: row.span })
}

fn contradicts(a: &Row, b: &Row) -> bool {
    let meet =
        |a: &str, b: &str| a.bytes().zip(b.bytes()).all(|(a, b)| a == b || a == b'-' || b == b'-');
    let same_target = a.to.map(|state| state.text) == b.to.map(|state| state.text);
    meet(&a.inputs, &b.inputs) && !(same_target && meet(&a.outputs, &b.outputs))
}
