//! Code for statements that also marks what it executes, and which way it goes.

use std::ops::ControlFlow::Continue;
use std::ops::RangeFrom;

use super::super::effects::{Mark, Way};
use super::super::frame::Frame;
use super::statement::{repetition, statement};
use super::{Block, Command, expression, run_block};
use crate::code::statement::{Statement, StatementKind};
use crate::model::Model;
use crate::model::id::StatementId;

pub fn traced_actions(model: &Model) -> Vec<Block> {
    let mut ids = 0..;
    model.actions.iter().map(|action| block(model, &action.statements, &mut ids)).collect()
}

fn block(model: &Model, statements: &[Statement], ids: &mut RangeFrom<usize>) -> Block {
    let mut commands = Vec::new();
    for written in statements {
        let id = StatementId::new(ids.next().expect("the range has no end"));
        commands.extend([leave(Mark::Executed(id)), command(model, written, id, ids)]);
    }
    commands.into()
}

fn leave(mark: Mark) -> Command {
    Box::new(move |frame| {
        frame.effects.marks.push(mark);
        Continue(())
    })
}

fn command(
    model: &Model,
    written: &Statement,
    id: StatementId,
    ids: &mut RangeFrom<usize>,
) -> Command {
    let mut branch = |at: usize, way| -> Block {
        let body = block(model, &written.blocks[at], ids);
        std::iter::once(leave(Mark::Went(id, way))).chain(body).collect()
    };
    match written.kind {
        StatementKind::If => {
            let condition = expression(model, &written.exprs[0]);
            let branches = [branch(0, Way::Then), branch(1, Way::Else)];
            Box::new(move |frame| run_block(&branches[usize::from(condition(frame) == 0)], frame))
        }
        StatementKind::For(local) => {
            let run = repetition(model, local, &written.exprs, branch(0, Way::Round));
            Box::new(move |frame: &mut Frame<'_>| {
                let first = frame.effects.marks.len();
                let flow = run(frame);
                let marks = &mut frame.effects.marks;
                let rounds = marks[first..].iter().filter(|&&it| it == Mark::Went(id, Way::Round));
                let rounds = rounds.take(2).count() as u8;
                marks.push(Mark::Went(id, Way::Looped { rounds, early: flow.is_break() }));
                flow
            })
        }
        _ => statement(model, written),
    }
}
