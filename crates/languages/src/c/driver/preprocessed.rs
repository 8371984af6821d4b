//! The project's own part of what the preprocessor writes.

use std::collections::HashSet;

use indexmap::IndexSet;

/// Without directives and system headers, which are large, and full of each compiler's extensions.
#[derive(Default)]
pub(super) struct Preprocessed {
    pub text: String,
    pub origins: Origins,
}

/// Where each run of lines starts in the text, and the file that it is from.
#[derive(Default)]
pub(super) struct Origins(Vec<(usize, String)>);

impl Preprocessed {
    pub fn read(output: &str) -> Self {
        let (mut kept, mut system_headers, mut is_kept) = (Self::default(), HashSet::new(), true);
        for line in output.lines() {
            if !line.starts_with('#') {
                kept.text.extend(is_kept.then_some([line, "\n"]).into_iter().flatten());
            } else if let Some((file, flags)) = line_marker(line) {
                // Flag 1 enters a file. Flag 3 alone also marks the expansion of a system's macro.
                if flags.starts_with(" 1 3") {
                    system_headers.insert(file);
                }
                is_kept = !system_headers.contains(file);
                if is_kept && !file.starts_with('<') {
                    kept.origins.0.push((kept.text.len(), unescaped(file)));
                }
            }
        }
        kept
    }
}

impl Origins {
    pub fn file_at(&self, offset: usize) -> &str {
        let started = &self.0[..self.0.partition_point(|(start, _)| *start <= offset)];
        started.last().map_or("", |(_, file)| file)
    }

    pub fn files(&self) -> Vec<String> {
        IndexSet::<_>::from_iter(self.0.iter().map(|(_, file)| file)).into_iter().cloned().collect()
    }
}

/// Reads `# 12 "file" flags`.
fn line_marker(line: &str) -> Option<(&str, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    number.parse::<u32>().ok().and(rest.rsplit_once('"'))
}

/// Clang writes the bytes beyond ASCII in octal.
fn unescaped(file: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), file);
    while let Some((plain, after)) = rest.split_once('\\') {
        let octal = after.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.extend(plain.bytes().chain([octal.unwrap_or(b'\\')]));
        rest = octal.map_or(after.strip_prefix('\\').unwrap_or(after), |_| &after[3..]);
    }
    String::from_utf8_lossy(&[&bytes, rest.as_bytes()].concat()).into_owned()
}
