//! How an earlier suite is recognised. It is read line by line, since it may be of any size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::kind::{Kind, Standing};
use super::recipe::Recipe;
use super::seal::JsonCheck;
use super::suite_outline::is_own_name;

/// Enough for the two lines that say how it was made.
const HEAD_BYTES: u64 = 1 << 16;

pub(super) fn standing_of(file: &Path, kind: Kind<'_>) -> io::Result<Standing> {
    let head = lines(File::open(file)?.take(HEAD_BYTES)).nth(1).transpose()?;
    let earlier = if kind == Kind::RemadeSuite { Kind::Suite } else { kind };
    if head.and_then(|line| recipe_in(&line)).is_none_or(|recipe| recipe.kind() != earlier) {
        return Ok(Standing::Foreign);
    }
    let (mut seal, mut has_layout, mut has_own_test) = (JsonCheck::default(), true, false);
    for (index, line) in lines(File::open(file)?).enumerate() {
        let line = line?;
        seal.add_line(&line);
        has_layout &= index < 2 || is_laid_out(&line);
        has_own_test |= test_name_in(&line).is_some_and(is_own_name);
    }
    Ok(match seal.is_intact {
        Some(true) => Standing::Replaceable,
        None if has_layout && has_own_test && kind != Kind::RemadeSuite => Standing::HoldsOwnTest,
        None if has_layout => Standing::Replaceable,
        _ => Standing::Edited,
    })
}

fn lines(file: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let text = |line: Vec<u8>| String::from_utf8_lossy(&line).replace('\r', "");
    BufReader::new(file).split(b'\n').map(move |line| line.map(text))
}

fn recipe_in(line: &str) -> Option<Recipe> {
    serde_json::from_str(line.strip_prefix(" \"made_by\":")?.strip_suffix(',')?).ok()
}

/// With any field that was added behind it.
fn test_name_in(line: &str) -> Option<&str> {
    line.strip_prefix("  {\"name\":\"")?.strip_suffix("\",\"steps\":[")
}

/// Whether a line is as the first release wrote them, with every expectation.
fn is_laid_out(line: &str) -> bool {
    let line = line.strip_suffix(',').unwrap_or(line);
    let step = line.strip_prefix("    {\"").unwrap_or_default();
    [" \"tests\":[", "  ]}", "]}"].contains(&line)
        || test_name_in(line).is_some()
        || step.starts_with("instance\":2,")
        || step.contains(",\"outputs\":[") && step.contains("],\"state\":[")
}
