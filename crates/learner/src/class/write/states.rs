//! Names each state for what is so in it and in few others.

use sneakpath_emit::words;

use super::Names;
use crate::class::infer::{Context, Modes};
use crate::class::term::{Op, Term};
use crate::class::value::Val;

pub fn names(context: Context<'_>, modes: &Modes) -> Vec<String> {
    let spelling = Names::of(context, None);
    let is_unbuilt = context.subject.is_made_by_an_input();
    // Each with whether it says that something is so, and not that it is not.
    let facts = |state: usize| {
        Vec::from_iter(
            modes.tests.iter().filter_map(|it| fact(it, modes.value(it, state)?, &spelling)),
        )
    };
    let all = Vec::from_iter((0..modes.count).map(facts));
    let mut taken = Vec::new();
    for (state, own) in all.iter().enumerate() {
        let words =
            modes.tests.iter().filter_map(|it| modes.value(it, state)).filter_map(|it| {
                if let Val::Text(text) = it { Some(capitalised(text)) } else { None }
            });
        let (words, mut own) = (Vec::from_iter(words), own.clone());
        let is_word = |fact: &(String, bool)| words.contains(&fact.0);
        own.sort_by_key(|fact| {
            (!is_word(fact), !fact.1, all.iter().filter(|it| it.contains(fact)).count())
        });
        let is_plain = own.first().is_none_or(|it| !it.1);
        let usual = match () {
            () if is_unbuilt && state == 0 => Some("Unbuilt"),
            () if own.is_empty() => Some("Ready"),
            () => (is_plain && state == usize::from(is_unbuilt)).then_some("Idle"),
        };
        let longer =
            (1..=own.len()).map(|count| String::from_iter(own[..count].iter().map(|it| &*it.0)));
        let numbered = (2..).map(|it| format!("State{it}"));
        let mut choices = usual.map(str::to_owned).into_iter().chain(longer).chain(numbered);
        taken.extend(choices.find(|it| it.starts_with(char::is_alphabetic) && !taken.contains(it)));
    }
    taken
}

fn fact(test: &Term, value: &Val, spelling: &Names<'_>) -> Option<(String, bool)> {
    let name = |term: &Term| capitalised(spelling.code(term).trim_start_matches("is_"));
    let holds = match value {
        Val::Text(text) => return Some((capitalised(text), true)),
        Val::Missing => return Some((format!("No{}", name(test)), false)),
        other => *other == Val::Bool(true),
    };
    let is_zero = |it: &Term| matches!(it, Term::Value(Val::Int(0) | Val::Missing));
    let (yes, no, is_yes_telling) = match test {
        Term::Call(_, both) if matches!(both[0], Term::Call(Op::Len, _)) && is_zero(&both[1]) => {
            ("Empty".to_owned(), "Filled".to_owned(), true)
        }
        Term::Call(Op::Eq | Op::Ge, both)
            if both.iter().any(|it| matches!(it, Term::Call(Op::Len, _))) =>
        {
            ("Full".to_owned(), "NotFull".to_owned(), true)
        }
        Term::Call(Op::Eq | Op::Le, both) if is_zero(&both[1]) => {
            // A count that runs out is news, and so is a value that is there.
            let own = name(&both[0]);
            let runs_out = ["Left", "Remaining"].iter().any(|it| own.contains(it));
            (format!("No{own}"), own, runs_out)
        }
        Term::Call(op, both) => {
            let (yes, no) = match op {
                Op::Le => ("UpTo", "Over"),
                Op::Ge => ("At", "Under"),
                _ => ("At", "NotAt"),
            };
            let [left, right] = [0, 1].map(|it| name(&both[it]));
            (format!("{left}{yes}{right}"), format!("{left}{no}{right}"), true)
        }
        flag => (name(flag), format!("Not{}", name(flag)), true),
    };
    Some(if holds { (yes, is_yes_telling) } else { (no, !is_yes_telling) })
}

fn capitalised(text: &str) -> String {
    let word = |word: String| {
        word.chars()
            .enumerate()
            .flat_map(|(at, it)| {
                if at == 0 {
                    Vec::from_iter(it.to_uppercase())
                } else {
                    Vec::from_iter(it.to_lowercase())
                }
            })
            .collect::<String>()
    };
    words(text).into_iter().map(word).collect()
}
