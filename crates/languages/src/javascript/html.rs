//! The scripts inside an HTML file.

use sneakpath_mutate::syntax::{Grammar, Node, Source, SyntaxError};

static HTML: Grammar = Grammar::bare("HTML", || tree_sitter_html::LANGUAGE.into());

/// Stands on the tag that ends a script, so that no comment or statement runs on into the next.
/// A semicolon would become part of the last statement.
const BOUNDARY: &str = "\n{}";

/// The page with all but its scripts blanked, so that each keeps its place.
pub(super) fn scripts_alone(page: String) -> Result<String, SyntaxError> {
    let (length, mut code) = (page.len(), String::new());
    let page = Source::parse(&HTML, page)?;
    let scripts = page.root().descendants().filter(|node| node.kind() == "script_element");
    for script in scripts.filter(|&it| is_run(it)).filter_map(|it| it.child("raw_text")) {
        code += &" ".repeat(script.range().start.saturating_sub(code.len()));
        code += script.text();
        if code.len() + BOUNDARY.len() <= length {
            code += BOUNDARY;
        }
    }
    Ok(code)
}

/// Babel runs those of its types, which may hold JSX. Other types mark data and templates, and a
/// browser passes over the text beside a `src`.
fn is_run(script: Node<'_>) -> bool {
    let attribute = |wanted: &str| {
        let mut attributes = script.child("start_tag")?.children().into_iter();
        attributes.find(|it| {
            it.child("attribute_name").is_some_and(|name| name.text().eq_ignore_ascii_case(wanted))
        })
    };
    let value = attribute("type")
        .and_then(|it| it.descendants().find(|part| part.kind() == "attribute_value"));
    let kind = value.map_or("", Node::text).trim().to_ascii_lowercase();
    let is_code = matches!(kind.as_str(), "" | "module" | "text/babel" | "text/jsx")
        || kind.ends_with("/javascript")
        || kind.ends_with("/ecmascript");
    is_code && attribute("src").is_none()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_scripts_that_run_are_kept_and_each_in_its_place() {
        let page = "<p>é a + b</p><!-- <script>gone()</script> -->\
            <SCRIPT Type='Module'>one() // end</SCRIPT><script src=x.js>gone()</script>\
            <script type=\"text/template\"><b>gone()</b></script><script>two()</script>";
        let code = super::scripts_alone(page.to_owned()).unwrap();
        assert_eq!(Vec::from_iter(code.split_whitespace()).join(" "), "one() // end {} two() {}");
        assert_eq!(code.find("two()"), page.find("two()"));
    }
}
