//! A study's sentences, tables and plots.

use maud::{Markup, html};

use super::{plot, widgets};
use crate::document::{Block, Section};

pub fn blocks(section: &Section) -> Markup {
    let are_plots =
        |one: &Block, next: &Block| matches!((one, next), (Block::Plot(_), Block::Plot(_)));
    html! {
        @for run in section.blocks.chunk_by(are_plots) {
            @if let Block::Plot(_) = run[0] {
                div.plots { @for each in run { (block(each)) } }
            } @else { (block(&run[0])) }
        }
    }
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Sentence(text) => html! { p { (text) } },
        Block::Caveat(text) => widgets::note(text),
        Block::Table(rows) => match rows.split_first() {
            Some((heading, rows)) => widgets::table(
                heading,
                rows.iter().map(|row| row.iter().map(widgets::text).collect()),
            ),
            None => html! {},
        },
        Block::Plot(plot) => plot::figure(plot),
    }
}
