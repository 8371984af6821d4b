//! Takes apart the text of a type. The compiler has the last word, so a wrong guess only fails a build.

/// The names in a type, a path or a signature.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(ends_word).filter(|word| !word.is_empty())
}

fn ends_word(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// `Vec` for `&mut std::vec::Vec<u8>`.
pub(crate) fn head(ty: &str) -> &str {
    words(ty.split('<').next().unwrap_or_default()).last().unwrap_or_default()
}

/// `T` for `&'a mut T`.
pub(crate) fn referent(ty: &str) -> &str {
    let ty = ty.trim_start_matches('&');
    let ty = ty.split_once(' ').filter(|_| ty.starts_with('\'')).map_or(ty, |(_, rest)| rest);
    ty.trim_start_matches("mut ")
}

pub(crate) fn is_integer(ty: &str) -> bool {
    let is_width = |width: &str| width == "size" || width.parse::<u8>().is_ok();
    ty.strip_prefix(['i', 'u']).is_some_and(is_width)
}

/// The types in the outermost brackets: `K` and `V` for `Map<'a, K, V>` or `(K, V)`, and `T` for `&[T]`
/// or `impl Iterator<Item = T>`.
pub(crate) fn inner_types(ty: &str) -> Vec<&str> {
    let (mut parts, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, letter) in ty.char_indices() {
        let (opens, closes) = ("<([".contains(letter), ">)]".contains(letter));
        let closes = closes && !ty[..at].ends_with('-');
        if depth == 1 && (closes || letter == ',') {
            parts.push(&ty[start..at]);
        }
        depth += i32::from(opens) - i32::from(closes);
        if depth == 1 && (opens || letter == ',') {
            start = at + 1;
        }
    }
    let parts = parts.into_iter().map(|part| match part.split_once('=') {
        Some((name, meant)) if name.trim() == "Item" => meant.trim(),
        _ => part.trim(),
    });
    parts.filter(|part| !part.is_empty() && !part.starts_with('\'')).collect()
}

/// Splits at the marks that are in no brackets.
pub(crate) fn split_outside(text: &str, mark: char) -> Vec<&str> {
    let (mut depth, mut previous) = (0, ' ');
    let parts = text.split(|letter| {
        let closes = ">)]".contains(letter) && previous != '-';
        depth += i32::from("<([".contains(letter)) - i32::from(closes);
        previous = letter;
        depth == 0 && letter == mark
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// With each name replaced that has a meaning.
pub(crate) fn substituted<'a>(ty: &str, meaning: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut text = String::new();
    for piece in ty.split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        text += meaning(word).unwrap_or(word);
        text += &piece[word.len()..];
    }
    text
}
