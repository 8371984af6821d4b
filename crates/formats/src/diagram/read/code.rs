//! Tells real code from names and prose. Code counts only over variables whose every change the
//! diagram shows.

use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{Expr, ExprKind, Statement, StatementKind};
use sneakpath_model::{BinaryOp, Span};

use super::label::{Label, after_word, is_word_char};
use crate::script;
use crate::script::{Slot, visit_block};

#[derive(Default)]
pub(super) struct Code {
    pub variables: FxHashSet<String>,
    /// The outputs whose arguments the model can always work out.
    outputs: FxHashSet<String>,
}

/// What one action reads and writes.
#[derive(Default)]
struct Flow {
    /// Each with the number that it is set to, if it is one.
    writes: Vec<(String, Option<i64>)>,
    reads: Vec<String>,
    is_opaque: bool,
}

/// The action as statements, if it is spelt as code.
pub(super) fn parse(action: &str, span: Span) -> Option<Vec<Statement>> {
    let text = after_word(action, "emit").filter(|rest| rest.starts_with(is_word_char));
    script::statements(&text.unwrap_or(action).replace(":=", "="), span).ok()
}

impl Code {
    pub fn survey<'l>(labels: impl Iterator<Item = &'l Label>) -> Self {
        let (mut flows, mut blocks) = (Vec::new(), Vec::new());
        for (action, span) in
            labels.flat_map(|it| it.actions.iter().map(|action| (action, it.span)))
        {
            let mut block = parse(action, span);
            flows.push(block.as_deref_mut().map_or_else(|| Flow::of_prose(action), Flow::of));
            blocks.extend(block);
        }
        let mut code = Self { variables: variables(&flows), outputs: FxHashSet::default() };
        let mut arities = FxHashMap::default();
        for block in &mut blocks {
            visit_block(block, &mut |slot| {
                if let Slot::Emit { output, args } = slot {
                    let arity = args.iter().all(|arg| code.knows(arg)).then_some(args.len());
                    arities
                        .entry(output.text.clone())
                        .or_insert(arity)
                        .take_if(|it| Some(*it) != arity);
                }
            });
        }
        let has_arguments = |(name, arity): (_, Option<usize>)| (arity? > 0).then_some(name);
        code.outputs = arities.into_iter().filter_map(has_arguments).collect();
        code
    }

    fn knows(&self, expr: &Expr) -> bool {
        let mut reads = Vec::new();
        collect_reads(expr, &mut reads) && reads.iter().all(|name| self.variables.contains(name))
    }

    pub fn guard(&self, text: &str, span: Span) -> Option<Expr> {
        let parse = |text: &str| script::expression(text, span).ok();
        let expr = parse(text).or_else(|| parse(&text.replace('=', "==")))?;
        self.knows(&expr).then_some(expr)
    }

    pub fn can_run(&self, block: &mut [Statement]) -> bool {
        let Flow { writes, reads, is_opaque } = Flow::of(block);
        let mut names = writes.iter().map(|(name, _)| name).chain(&reads);
        !is_opaque && names.all(|name| self.variables.contains(name))
    }

    pub fn has_arguments(&self, output: &str) -> bool {
        self.outputs.contains(output)
    }
}

/// What is assigned, less all that depends on anything unknown.
fn variables(flows: &[Flow]) -> FxHashSet<String> {
    let mut constants: FxHashMap<&str, Option<i64>> = FxHashMap::default();
    let mut users: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, flow) in flows.iter().enumerate() {
        for (name, number) in &flow.writes {
            constants.entry(name).or_insert(*number).take_if(|known| Some(*known) != *number);
        }
        let names = flow.writes.iter().map(|(name, _)| name).chain(&flow.reads);
        names.for_each(|name| users.entry(name).or_default().push(index));
    }
    // A number that is only ever reset, such as a timer, is counted up by something else.
    let varying = constants.into_iter().filter(|(_, number)| *number != Some(0));
    let mut known: FxHashSet<_> = varying.map(|(name, _)| name).collect();
    let unknown = users.iter().filter(|(name, _)| !known.contains(*name));
    let mut spoilt: Vec<_> = unknown.flat_map(|(_, flows)| flows.iter().copied()).collect();
    spoilt.extend((0..flows.len()).filter(|&index| flows[index].is_opaque));
    let mut seen = FxHashSet::default();
    while let Some(index) = spoilt.pop() {
        for (name, _) in flows[index].writes.iter().filter(|_| !seen.contains(&index)) {
            if known.remove(name.as_str()) {
                spoilt.extend(&users[name.as_str()]);
            }
        }
        seen.insert(index);
    }
    known.into_iter().map(str::to_owned).collect()
}

impl Flow {
    fn of(block: &mut [Statement]) -> Self {
        let mut flow = Self::default();
        visit_block(block, &mut |slot| match slot {
            Slot::Assign { target, operator, value } => {
                let number = match (operator, &value.kind) {
                    (None, ExprKind::Int(number)) => Some(*number),
                    _ => None,
                };
                flow.writes.push((target.text.clone(), number));
                flow.is_opaque |= !collect_reads(value, &mut flow.reads);
            }
            Slot::Condition(condition) => {
                flow.is_opaque |= !collect_reads(condition, &mut flow.reads)
            }
            _ => {}
        });
        flow
    }

    /// Text that cannot be parsed may still assign the name before its `=`.
    fn of_prose(action: &str) -> Self {
        let before = action.split_once('=').map(|(before, _)| before);
        let name =
            before.and_then(|text| text.rsplit(|c| !is_word_char(c)).find(|it| !it.is_empty()));
        let writes = name.map(|name| (name.to_owned(), None)).into_iter().collect();
        Self { writes, reads: Vec::new(), is_opaque: true }
    }
}

/// Returns whether the model could evaluate the expression, given the names that it reads.
fn collect_reads(expr: &Expr, reads: &mut Vec<String>) -> bool {
    let is_text = |side: &Expr| matches!(side.kind, ExprKind::Text(_));
    match &expr.kind {
        ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Real(_) | ExprKind::Text(_) => true,
        ExprKind::Name(name) => {
            reads.push(name.clone());
            true
        }
        ExprKind::Unary(_, operand) => collect_reads(operand, reads),
        ExprKind::Binary(operator, left, right) => {
            let takes_text = matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual);
            (takes_text || !(is_text(left) || is_text(right)))
                && collect_reads(left, reads)
                && collect_reads(right, reads)
        }
        ExprKind::Conditional(parts) => parts.iter().all(|part| collect_reads(part, reads)),
        ExprKind::Call(name, args) => {
            matches!((name.text.as_str(), args.len()), ("min" | "max", 2..) | ("abs", 1))
                && args.iter().all(|arg| collect_reads(arg, reads))
        }
        _ => false,
    }
}

pub(super) fn assigns(block: &[Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::If { then, otherwise, .. } => assigns(then) || assigns(otherwise),
        kind => matches!(kind, StatementKind::Assign { .. }),
    })
}

/// Whether the expression reads one of the variables.
pub(super) fn reads_any(expr: &Expr, variables: &FxHashSet<String>) -> bool {
    let mut reads = Vec::new();
    collect_reads(expr, &mut reads);
    reads.iter().any(|name| variables.contains(name))
}
