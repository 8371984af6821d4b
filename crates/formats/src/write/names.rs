//! Names that a format can hold, and that stay distinct.

use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Names {
    taken: FxHashSet<String>,
    clashes: usize,
}

impl Names {
    /// The names in order. One that needs no change keeps its spelling.
    pub fn respell<'a>(
        &mut self,
        names: impl Iterator<Item = &'a str>,
        spell: impl Fn(&str) -> String,
    ) -> Vec<String> {
        let keep = |name| {
            let wish = spell(name);
            (wish == name && self.taken.insert(wish.clone()), wish)
        };
        let wishes: Vec<_> = names.map(keep).collect();
        wishes.into_iter().map(|(kept, wish)| if kept { wish } else { self.fresh(&wish) }).collect()
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while !self.taken.insert(name.clone()) {
            self.clashes += 1;
            name = format!("{wish}_{}", self.clashes + 1);
        }
        name
    }
}

/// Letters, digits and `_`, and none of the keywords in any letter case.
pub(crate) fn word(name: &str, keywords: &str) -> String {
    let word = name.replace(|c: char| !c.is_alphanumeric(), "_");
    let is_keyword = keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(&word));
    if is_keyword { word + "_" } else { word }
}
