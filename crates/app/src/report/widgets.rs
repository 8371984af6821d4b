//! The small parts that the chapters share.

use maud::{Markup, Render, html};
use sneakpath_engine::Share;
use sneakpath_model::grouped;

use crate::messages;

pub fn percent(share: Share) -> String {
    messages::percent(share).map_or_else(|| "–".to_owned(), |it| it.replace("100.0", "100"))
}

/// A share as a percentage, its raw counts and a bar.
pub fn meter(share: Share) -> Markup {
    html! {
        @if let Some(width) = share.percent() {
            span.meter {
                b { (percent(share)) } " "
                small { (grouped(share.killed)) "/" (grouped(share.of)) }
                span.bar { span style=(format!("width:{width:.1}%")) {} }
            }
        } @else { "–" }
    }
}

pub fn note(text: &str) -> Markup {
    html! { p.note { (text) } }
}

/// A headline figure that leads to more.
pub fn tile(address: &str, label: &str, figure: Markup, remark: &str) -> Markup {
    html! { a.tile href=(address) { span { (label) } strong { (figure) } small { (remark) } } }
}

/// A chapter with some choices made, as `assets/address.mjs` reads it.
pub fn address(chapter: &str, choices: &[(&str, &str)]) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let mut address = format!("#{chapter}");
    for (index, (name, value)) in choices.iter().enumerate() {
        address.extend([if index == 0 { "?" } else { "&" }, name, "="]);
        address.extend(value.bytes().map(escape));
    }
    address
}

/// The first cell of a row is its heading. A wide table scrolls by itself, also by keyboard.
pub fn table(
    heading: impl IntoIterator<Item = impl Render>,
    rows: impl IntoIterator<Item = Vec<Markup>>,
) -> Markup {
    html! {
        div.scroll tabindex="0" {
            table {
                thead { tr { @for name in heading { th scope="col" { (name) } } } }
                tbody {
                    @for row in rows {
                        tr {
                            @for (index, cell) in row.into_iter().enumerate() {
                                @if index == 0 { th scope="row" { (cell) } } @else { td { (cell) } }
                            }
                        }
                    }
                }
            }
        }
    }
}

pub fn text(text: impl AsRef<str>) -> Markup {
    html! { (text.as_ref()) }
}

pub fn count(count: usize) -> Markup {
    text(grouped(count))
}

/// The first items of a list that may be very long, and how many more there are.
pub fn capped(items: impl ExactSizeIterator<Item = Markup>) -> Markup {
    const SHOWN: usize = 200;
    let more = items.len().saturating_sub(SHOWN);
    html! {
        ul.plain {
            @for item in items.take(SHOWN) { li { (item) } }
            @if more > 0 { li.quiet { "and " (grouped(more)) " more" } }
        }
    }
}
