//! A study's sentences, tables and plots.

use maud::{Markup, html};

use super::symbols::Key;
use super::{plot, widgets};
use crate::document::{Block, Section};
use crate::runs::record::StudyRecord;

/// Of the chapter for a section.
pub fn id(section: usize) -> String {
    format!("finding-{}", section + 1)
}

/// Each result leads to the chapter of its title.
pub fn lead(study: &StudyRecord) -> Markup {
    let key = Key::default();
    html! {
        @if !study.results.is_empty() {
            section #result {
                h2 { "Result" }
                @for result in &study.results {
                    @let chapter = study.sections.iter().position(|it| it.title == result.title);
                    h3 { a href=[chapter.map(|it| format!("#{}", id(it)))] { (result.title) } }
                    (blocks(result, &key))
                }
            }
        }
        p.quiet { "The " a href="#key" { "key" } " explains MS and the other symbols." }
    }
}

pub fn blocks(section: &Section, key: &Key) -> Markup {
    let are_plots =
        |one: &Block, next: &Block| matches!((one, next), (Block::Plot(_), Block::Plot(_)));
    html! {
        @for run in section.blocks.chunk_by(are_plots) {
            @if let Block::Plot(_) = run[0] {
                div.plots { @for each in run { (block(each, key)) } }
            } @else { (block(&run[0], key)) }
        }
    }
}

fn block(block: &Block, key: &Key) -> Markup {
    match block {
        Block::Sentence(text) => html! { p { (text) } },
        Block::Caveat(text) => widgets::note(text),
        Block::Table(rows) => match rows.split_first() {
            Some((heading, rows)) => widgets::table(
                heading.iter().map(|name| key.explained(name)),
                rows.iter().map(|row| row.iter().map(widgets::text).collect()),
            ),
            None => html! {},
        },
        Block::Plot(plot) => plot::figure(plot),
    }
}
