//! The lines of code for which there is no tree.

/// That of the line which holds the offset.
pub(super) fn indentation_at(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit(['\n', '\u{feff}']).next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The starts of the later lines that can be indented, since no string runs on into them.
pub(super) fn starts_outside_strings(code: &str) -> Vec<usize> {
    let (bytes, mut starts, mut at) = (code.as_bytes(), Vec::new(), 0);
    let mut closer: Option<&[u8]> = None;
    while let Some(rest @ [sign, ..]) = bytes.get(at..) {
        at += match (closer, sign) {
            (Some(_), b'\\') => 2 + usize::from(rest[1..].starts_with(b"\r\n")),
            (Some(quotes), _) if rest.starts_with(quotes) => {
                closer = None;
                quotes.len()
            }
            // Only the field of an f-string can take a short string into the next line.
            (None | Some([_]), b'\n') => {
                closer = None;
                starts.push(at + 1);
                1
            }
            (None, b'#') => rest.iter().take_while(|&&it| it != b'\n').count(),
            (None, b'"' | b'\'') => {
                let length = if rest.starts_with(&[*sign; 3]) { 3 } else { 1 };
                closer = Some(&rest[..length]);
                length
            }
            _ => 1,
        };
    }
    starts
}
