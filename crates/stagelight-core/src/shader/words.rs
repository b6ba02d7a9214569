//! Renaming in linked text, where each declaration's name is unique and there are no comments.

/// Calls `replacement` with each identifier and the text after it.
pub(super) fn replace_words(text: &str, mut replacement: impl FnMut(&str, &str) -> Option<String>) -> String {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut replaced, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(is_part) {
        let (before, from) = rest.split_at(start);
        let (word, after) = from.split_at(from.find(|letter| !is_part(letter)).unwrap_or(from.len()));
        replaced += before;
        replaced += replacement(word, after).as_deref().unwrap_or(word);
        rest = after;
    }
    replaced + rest
}
