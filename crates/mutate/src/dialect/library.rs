//! What the operators know of a language's standard library.

/// Lists of names with spaces between them, as [`Call::is_among`](crate::syntax::Call::is_among)
/// reads them.
#[derive(Debug)]
pub struct Library {
    /// Opposites that take and give the same types, such as `Math.min/max`.
    pub pairs: &'static str,
    /// The same, for those that a file has to import or define. It must mention both.
    pub imported_pairs: &'static str,
    /// They give a value of the type of their receiver, or else of their first argument.
    pub adjusters: &'static str,
    /// Methods that can go from the middle of a chain.
    pub steps: &'static str,
    /// Most code works as well with their argument, or fails at once.
    pub conversions: &'static str,
    /// Their first string is a regular expression.
    pub pattern_takers: &'static str,
    /// The anchors that matching implies, and the methods with which it does not.
    pub implied_anchors: (&'static str, &'static str),
    /// Their strings are messages for people. So are those of any call that is named as an error is.
    pub complaints: &'static str,
    /// Their arguments only bear on speed or memory.
    pub hints: &'static str,
    /// No ordinary test can see what they do, as with locks, memory and types.
    pub unseen: &'static str,
    /// Decorators whose loss no test could see, or every test would.
    pub plain_decorators: &'static str,
    /// The methods that give a hash, for which nearly any value is right.
    pub hashers: &'static str,
    /// The methods with which an object describes itself to programmers alone.
    pub debug_texts: &'static str,
    /// The methods that give an object's usual text.
    pub texts: &'static str,
    /// The names of a singleton's one instance.
    pub singletons: &'static str,
    /// The parameters that a call of a method gives no argument for, beside its receiver.
    pub class_parameters: &'static str,
}

impl Library {
    pub const EMPTY: Self = Self {
        pairs: "",
        imported_pairs: "",
        adjusters: "",
        steps: "",
        conversions: "",
        pattern_takers: "",
        implied_anchors: ("", ""),
        complaints: "",
        hints: "",
        unseen: "",
        plain_decorators: "",
        hashers: "",
        debug_texts: "",
        texts: "",
        singletons: "",
        class_parameters: "",
    };
}

/// Whether a word is one of a list's.
pub fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|each| each == word)
}
