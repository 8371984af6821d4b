//! Code for statements.

use std::ops::ControlFlow::{Break, Continue};

use smallvec::smallvec;

use super::super::fault::Place;
use super::super::frame::Frame;
use super::super::layout::{DUE, STOPPED};
use super::super::observation::Sight;
use super::super::spread::Spread;
use super::{Block, Command, expression, items, run_block};
use crate::code::expr::{Expr, Op};
use crate::code::statement::{Statement, StatementKind};
use crate::model::Model;
use crate::model::id::{LocalId, OutputId, VariableId};
use crate::source::Span;
use crate::types::{Type, UNPREDICTED};

pub fn block(model: &Model, statements: &[Statement]) -> Block {
    statements.iter().map(|each| statement(model, each)).collect()
}

/// A statement after which the next one runs.
fn simple(run: impl Fn(&mut Frame<'_>) + Send + Sync + 'static) -> Command {
    Box::new(move |frame| {
        run(frame);
        Continue(())
    })
}

pub(super) fn statement(
    model: &Model,
    Statement { kind, exprs, blocks, span }: &Statement,
) -> Command {
    let span = *span;
    match *kind {
        StatementKind::Assign(variable) => assignment(model, variable, &exprs[0], span),
        StatementKind::Let(local) | StatementKind::SetLocal(local) => {
            let value = items(model, &exprs[0]);
            simple(move |frame| *frame.local(local) = value(frame))
        }
        StatementKind::Emit(output) => emission(model, output, exprs),
        StatementKind::If => {
            let (condition, branches) =
                (expression(model, &exprs[0]), [0, 1].map(|at| block(model, &blocks[at])));
            Box::new(move |frame| run_block(&branches[usize::from(condition(frame) == 0)], frame))
        }
        StatementKind::For(local) => repetition(model, local, exprs, block(model, &blocks[0])),
        StatementKind::Choose(local) => choice(model, local, exprs, span),
        StatementKind::Raise(event) => {
            simple(move |frame| frame.effects.scratch.queue.push_back(event))
        }
        StatementKind::Schedule(timer) => {
            let delay = expression(model, &exprs[0]);
            let longest = exprs.get(1).map(|end| expression(model, end));
            simple(move |frame| {
                let (layout, least) = (&frame.machine.model.program.layout, delay(frame));
                if layout.zone.is_empty() {
                    frame.config[layout.timer(timer)] = least.max(0).saturating_add(DUE);
                } else {
                    let latest =
                        least.saturating_add(std::mem::take(&mut frame.effects.scratch.jitter));
                    let most = longest.as_ref().map_or(latest, |end| end(frame));
                    frame.start_timer(timer, least, most, span);
                }
            })
        }
        StatementKind::Cancel(timer) => simple(move |frame| {
            frame.config[frame.machine.model.program.layout.timer(timer)] = STOPPED
        }),
        StatementKind::Return => {
            let value = (exprs[0].op != Op::Wildcard).then(|| items(model, &exprs[0]));
            Box::new(move |frame| {
                frame.effects.scratch.returned = value.as_ref().map(|value| (value(frame), span));
                Break(())
            })
        }
        StatementKind::Throw(exception) => Box::new(move |frame| {
            frame.effects.scratch.thrown.get_or_insert(exception);
            Break(())
        }),
    }
}

fn assignment(model: &Model, variable: VariableId, value: &Expr, span: Span) -> Command {
    let (slot, ty, place) =
        (model[variable].slot, model[variable].ty.clone(), Place::Variable(variable));
    if matches!(ty, Type::Bool | Type::Range { .. } | Type::Int | Type::Enum(_)) {
        let (code, (min, max)) = (expression(model, value), ty.bounds());
        return simple(move |frame| {
            let value = code(frame);
            if !(min..=max).contains(&value) {
                frame.admit(&[value], &ty, place, span);
            }
            frame.config[slot] = value;
        });
    }
    let code = items(model, value);
    simple(move |frame| {
        let value = code(frame);
        frame.admit(&value, &ty, place, span);
        // After a fault, the value means nothing.
        let is_too_long = ty.collection().is_some() && value.len() >= ty.width();
        frame.effects.overflowed |= is_too_long && frame.is_mutant() && frame.fault.is_none();
        frame.config[slot..]
            .iter_mut()
            .zip(ty.slots(&value))
            .for_each(|(slot, value)| *slot = value);
    })
}

/// Code that appends a value to the observation.
pub fn shown(model: &Model, value: &Expr, ty: &Type, place: Place) -> Command {
    let (ty, span) = (ty.clone(), value.span);
    if value.op == Op::Wildcard {
        return simple(move |frame| {
            frame.effects.observation.extend(std::iter::repeat_n(UNPREDICTED, ty.width()))
        });
    }
    let code = items(model, value);
    simple(move |frame| {
        let value = code(frame);
        frame.admit(&value, &ty, place, span);
        frame.effects.observation.extend(ty.slots(&value));
    })
}

fn emission(model: &Model, output: OutputId, args: &[Expr]) -> Command {
    let typed = args.iter().zip(&model[output].parameters).enumerate();
    let args: Block = typed
        .map(|(at, (arg, parameter))| shown(model, arg, &parameter.ty, Place::Argument(output, at)))
        .collect();
    let header = Sight::Output(output).header();
    Box::new(move |frame| {
        frame.effects.observation.push(header);
        run_block(&args, frame)
    })
}

fn choice(model: &Model, local: LocalId, among: &[Expr], span: Span) -> Command {
    if let [first, last] = among {
        let ends = [first, last].map(|end| expression(model, end));
        let spread = Spread::of(model, local);
        return simple(move |frame| {
            let (first, last) = (ends[0](frame), ends[1](frame));
            let chosen = frame.choose_number(first, last, &spread, span);
            *frame.local(local) = smallvec![chosen.unwrap_or(first)];
        });
    }
    let (whole, ty, own) = (items(model, &among[0]), among[0].ty.clone(), model[local].ty.clone());
    simple(move |frame| {
        let whole = whole(frame);
        let at = frame.choose(0, ty.elements(&whole).count() as i64 - 1, span);
        let member = at.and_then(|at| ty.elements(&whole).nth(at as usize));
        *frame.local(local) = member.map_or_else(|| own.plainest_items(), Into::into);
    })
}

pub(super) fn repetition(model: &Model, local: LocalId, over: &[Expr], body: Block) -> Command {
    if let [whole] = over
        && whole.ty.is_nested()
    {
        let (ty, whole) = (whole.ty.clone(), items(model, whole));
        return Box::new(move |frame| {
            let whole = whole(frame);
            for element in ty.elements(&whole) {
                if !frame.spend() {
                    break;
                }
                *frame.local(local) = element.into();
                run_block(&body, frame)?;
            }
            Continue(())
        });
    }
    let (over, is_range): (Vec<_>, _) =
        (over.iter().map(|each| items(model, each)).collect(), over.len() == 2);
    Box::new(move |frame| {
        let first = over[0](frame);
        let (from, to) =
            if is_range { (first[0], over[1](frame)[0]) } else { (0, first.len() as i64 - 1) };
        for at in from..=to {
            if !frame.spend() {
                break;
            }
            *frame.local(local) = smallvec![if is_range { at } else { first[at as usize] }];
            run_block(&body, frame)?;
        }
        Continue(())
    })
}
