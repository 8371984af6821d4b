//! A call, whichever way its language writes it.

use super::{Mark, Node, Role};

/// Of a function, a method, a constructor or a macro.
pub struct Call<'a> {
    pub node: Node<'a>,
    /// What stands before the dot.
    pub receiver: Option<Node<'a>>,
    /// The last name of what is called.
    pub name: Node<'a>,
    /// The names that lead to it, with dots between them: `a.b.c` for `a::b(1)->c<T>(2)`.
    pub path: String,
    /// None for a macro, whose arguments are only tokens.
    pub arguments: Vec<Node<'a>>,
}

impl<'a> Call<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        if node.role() != Role::Call && !node.is(Mark::Invocation) {
            return None;
        }
        let fields = ["function", "macro", "constructor", "name", "type"];
        let whole = fields.iter().find_map(|field| node.field(field))?;
        // Type arguments make a node around it.
        let callee = match whole.field("type_arguments").filter(|_| whole.role() != Role::Call) {
            Some(_) => whole.field("function").unwrap_or(whole),
            None => whole,
        };
        let (receiver, name) = match callee.role() {
            Role::Member => callee.reference()?,
            _ => (node.field("object"), callee.field("name").unwrap_or(callee)),
        };
        let start = receiver.unwrap_or(callee).range().start - node.range().start;
        let end = callee.range().end - node.range().start;
        let arguments = match node.field("arguments") {
            Some(list) if list.role() == Role::Arguments => list.children(),
            only => Vec::from_iter(only),
        };
        Some(Self { node, receiver, name, path: dotted(node.text().get(start..end)?), arguments })
    }

    /// Whether it is among some words. `.trim` is any method of that name, `abs` a function that is
    /// called by that name alone, and `Math.abs` the end of a path.
    pub fn is_among(&self, words: &str) -> bool {
        words.split_whitespace().any(|word| match self.path.strip_suffix(word) {
            Some(_) if word.starts_with('.') => self.receiver.is_some(),
            Some(rest) => rest.is_empty() || rest.ends_with('.') && word.contains('.'),
            None => false,
        })
    }

    /// The last name of its path.
    pub fn last_name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

fn dotted(callee: &str) -> String {
    let (mut path, mut brackets, mut angles) = (String::new(), 0, 0);
    for sign in callee.replace("->", ".").chars() {
        match sign {
            '(' | '[' | '{' => brackets += 1,
            ')' | ']' | '}' => brackets -= 1,
            _ if brackets > 0 => {}
            '<' => angles += 1,
            '>' => angles -= 1,
            _ if angles > 0 => {}
            '.' | ':' if !path.ends_with('.') => path.push('.'),
            _ if sign.is_alphanumeric() || matches!(sign, '_' | '$') => path.push(sign),
            _ => {}
        }
    }
    path
}
