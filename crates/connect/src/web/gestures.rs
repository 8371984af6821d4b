//! A gesture, as the mouse and key events that a user would cause.

use serde::Deserialize;
use serde_json::json;

use super::connection::CallError;
use super::devtools::{DispatchMouseEvent, InsertText, MouseButton, MouseEvent};
use super::keys::Key;
use super::tab::Tab;
use super::{Gesture, Locator};

/// Of a longer text, the start is pasted.
const MAX_KEYS: usize = 8;
/// Menus within menus, each of which opens on hover.
const MAX_HOVERS: usize = 3;

/// What came of trying a gesture.
pub(super) enum Attempt {
    /// With a warning, if another widget stood in.
    Made(Option<String>),
    Impossible(String),
}

/// What `prepare` in driver.js gives.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Prepared {
    missing: Option<String>,
    warning: Option<String>,
    /// The point is that of the element which reveals the widget.
    needs_hover: bool,
    is_done: bool,
    x: f64,
    y: f64,
}

/// With `must_hit`, a click that misses its widget is kept from the page.
pub(super) fn make(
    tab: &mut Tab,
    origin: &str,
    gesture: &Gesture,
    must_hit: bool,
) -> Result<Attempt, CallError> {
    let (verb, widget, text) = gesture.parts();
    let prepared = match widget {
        Some(widget) => prepare(tab, verb, widget, text, must_hit)?,
        None => Prepared::default(),
    };
    if let Some(why) = prepared.missing {
        return Ok(Attempt::Impossible(why));
    }
    let point = (prepared.x, prepared.y);
    match gesture {
        _ if prepared.is_done => {}
        Gesture::Click(_) | Gesture::Check(_) | Gesture::Uncheck(_) => click(tab, point, 1)?,
        Gesture::DoubleClick(_) => click(tab, point, 2)?,
        Gesture::Hover(_) => hover(tab, point)?,
        Gesture::Type(..) if !text.is_empty() => type_text(tab, text)?,
        Gesture::Type(..) => press(tab, "Delete")?,
        Gesture::Press(..) => press(tab, text)?,
        Gesture::Select(..) => {}
        Gesture::GoTo(_) if !text.starts_with('/') => {
            return Ok(Attempt::Impossible("a path starts with `/`".to_owned()));
        }
        Gesture::GoTo(_) => drop(tab.navigate(&format!("{origin}{text}"))?),
    }
    Ok(Attempt::Made(prepared.warning))
}

fn prepare(
    tab: &mut Tab,
    verb: &str,
    widget: &Locator,
    text: &str,
    must_hit: bool,
) -> Result<Prepared, CallError> {
    let Locator { role, name, nth } = widget;
    let locator = match role.as_str() {
        "css" => json!({ "css": name, "nth": nth }),
        _ => json!({ "role": role, "name": name, "nth": nth }),
    };
    let call = format!("sneakpathDriver.prepare(...{})", json!([verb, locator, text, must_hit]));
    for _ in 0..=MAX_HOVERS {
        let prepared: Prepared = serde_json::from_value(tab.evaluate(&call)?)?;
        if !prepared.needs_hover || prepared.missing.is_some() {
            return Ok(prepared);
        }
        hover(tab, (prepared.x, prepared.y))?;
    }
    Ok(Prepared { missing: Some("it does not show on hover".to_owned()), ..Prepared::default() })
}

fn move_to(tab: &mut Tab, (x, y): (f64, f64)) -> Result<u64, CallError> {
    let (r#type, button) = (MouseEvent::Moved, MouseButton::None);
    tab.tell(DispatchMouseEvent { r#type, x, y, button, click_count: 0 })
}

fn hover(tab: &mut Tab, point: (f64, f64)) -> Result<(), CallError> {
    let call = move_to(tab, point)?;
    tab.answers(&[call]).map(drop)
}

fn click(tab: &mut Tab, (x, y): (f64, f64), times: u32) -> Result<(), CallError> {
    let mut calls = vec![move_to(tab, (x, y))?];
    for click_count in 1..=times {
        for r#type in [MouseEvent::Pressed, MouseEvent::Released] {
            let button = MouseButton::Left;
            calls.push(tab.tell(DispatchMouseEvent { r#type, x, y, button, click_count })?);
        }
    }
    // Else what comes to lie under the pointer would be hovered over at some later frame.
    calls.push(move_to(tab, (-1.0, -1.0))?);
    tab.answers(&calls).map(drop)
}

fn press(tab: &mut Tab, key: &str) -> Result<(), CallError> {
    let key = key.parse::<Key>().map_err(|error| CallError::Refused(error.to_string()))?;
    strike(tab, [key])
}

fn type_text(tab: &mut Tab, text: &str) -> Result<(), CallError> {
    let typed = text.char_indices().rev().take_while(|(_, letter)| matches!(letter, ' '..='~'));
    let (pasted, typed) = text.split_at(typed.take(MAX_KEYS).last().map_or(text.len(), |it| it.0));
    if !pasted.is_empty() {
        tab.ask(InsertText { text: pasted })?;
    }
    strike(tab, typed.chars().map(Key::of_letter))
}

fn strike(tab: &mut Tab, keys: impl IntoIterator<Item = Key>) -> Result<(), CallError> {
    let mut calls = Vec::new();
    for key in keys {
        for event in key.events() {
            calls.push(tab.tell(event)?);
        }
    }
    tab.answers(&calls).map(drop)
}
