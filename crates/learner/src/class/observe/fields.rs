//! Takes what an object holds apart, into values that could each be a variable.

use sneakpath_connect::calls::Datum;
use sneakpath_emit::words;

/// The names of the fields that lead to a value.
pub type Path = Vec<String>;

/// A collection of records becomes one collection for each of their fields.
pub fn leaves(fields: &Datum) -> Vec<(Path, Datum)> {
    let mut all = Vec::new();
    if let Datum::Record(_) = fields.bare() {
        add_leaves(fields, &mut Vec::new(), &mut all);
    }
    all
}

fn add_leaves(value: &Datum, path: &mut Path, all: &mut Vec<(Path, Datum)>) {
    let mut within = |name: &str, part: &Datum| {
        path.push(name.to_owned());
        add_leaves(part, path, all);
        path.pop();
    };
    let column = |name: &str, row: &Datum| {
        columns(row).into_iter().find(|it| it.0 == name).map_or(Datum::Null, |it| it.1.clone())
    };
    let names = |row: &Datum| Vec::from_iter(columns(row).into_iter().map(|it| it.0));
    match value.bare() {
        Datum::Record(_) | Datum::Tuple(_) => {
            parts(value).into_iter().for_each(|(name, it)| within(&name, it))
        }
        Datum::List(rows) if rows.first().is_some_and(|it| !columns(it).is_empty()) => {
            let mut sorted = rows.clone();
            sorted.sort();
            for name in names(&rows[0]) {
                let [own, in_order] = [rows, &sorted]
                    .map(|it| Datum::List(it.iter().map(|it| column(&name, it)).collect()));
                within(&name, &own);
                // A heap is easier to tell of in the order in which it is emptied.
                within(&format!("sorted {name}"), &in_order);
            }
        }
        Datum::Map(rows) if rows.first().is_some_and(|it| !columns(&it.1).is_empty()) => {
            for name in names(&rows[0].1) {
                within(
                    &name,
                    &Datum::Map(
                        rows.iter().map(|(key, it)| (key.clone(), column(&name, it))).collect(),
                    ),
                );
            }
        }
        leaf => all.push((path.clone(), leaf.clone())),
    }
}

/// A caller may show a tuple as a list.
fn columns(row: &Datum) -> Vec<(String, &Datum)> {
    match row.bare() {
        Datum::List(items) => numbered(items),
        _ => parts(row),
    }
}

fn numbered(items: &[Datum]) -> Vec<(String, &Datum)> {
    (1..).map(|it| format!("{it}")).zip(items).collect()
}

fn parts(row: &Datum) -> Vec<(String, &Datum)> {
    match row.bare() {
        Datum::Record(fields) => fields.iter().map(|(name, it)| (name.clone(), it)).collect(),
        Datum::Tuple(items) => numbered(items),
        _ => Vec::new(),
    }
}

/// The last names of the path, in small letters. Python puts the class before a private one.
pub fn name_of(path: &[String], count: usize) -> String {
    let is_vague = |it: &String| {
        it.ends_with(|it: char| it.is_ascii_digit()) && it.len() < 9 && path.len() > 1
            || it == "name"
    };
    let count = if path.last().is_some_and(is_vague) { count.max(2) } else { count };
    let last = path[path.len().saturating_sub(count)..].iter();
    let own = last.map(|it| it.rsplit("__").find(|it| !it.is_empty()).unwrap_or(it));
    snake_case(&Vec::from_iter(own).join("_"))
}

pub fn snake_case(name: &str) -> String {
    words(name).join("_").to_lowercase()
}
