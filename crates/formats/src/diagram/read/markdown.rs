//! Diagrams in the fenced blocks of a Markdown file.

use super::syntax::Line;
use crate::syntax::text::prefix_len;

/// The lines of each block in one of the languages.
pub(crate) fn blocks<'t>(
    mut lines: impl Iterator<Item = Line<'t>>,
    languages: &[&str],
) -> Vec<Vec<Line<'t>>> {
    let mut blocks = Vec::new();
    while let Some(line) = lines.next() {
        let quoted = line.text.starts_with('>');
        let line = if quoted { unquote(line) } else { line };
        let Some((fence, language)) = opening(line.text) else { continue };
        let is_wanted = languages.iter().any(|known| language.eq_ignore_ascii_case(known));
        // Colons also fence admonitions, which hold further Markdown.
        if fence.starts_with(':') && !is_wanted {
            continue;
        }
        let closes = |text: &str| text.starts_with(fence) && text.trim_matches(is_fence).is_empty();
        let body = lines.by_ref().map(|line| if quoted { unquote(line) } else { line });
        let body = body.take_while(|line| !closes(line.text)).filter(|line| !line.text.is_empty());
        let body = body.collect();
        if is_wanted {
            blocks.push(body);
        }
    }
    blocks
}

fn is_fence(c: char) -> bool {
    matches!(c, '`' | '~' | ':')
}

fn unquote(line: Line) -> Line {
    line.skip(prefix_len(line.text, |c| c == '>' || c == ' '))
}

/// The fence and the language, if the line opens a block.
fn opening(text: &str) -> Option<(&str, &str)> {
    let mark = text.chars().next().filter(|&c| is_fence(c))?;
    let (fence, info) = text.split_at(prefix_len(text, |c| c == mark));
    let info = info.trim_start_matches([' ', '\t', '{', '.']);
    let language = &info[..prefix_len(info, char::is_alphanumeric)];
    (fence.len() >= 3 && !info.contains('`')).then_some((fence, language))
}
