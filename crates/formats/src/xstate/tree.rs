//! The state nodes of a machine, and the ways in which a target names one.

use rustc_hash::FxHashMap;
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{Name, StateKind};

use crate::diagram::read::alphabet::Names;
use crate::syntax::json::{Json, JsonKind};
use crate::syntax::text::excerpt;

pub(super) const ROOT: usize = 0;

/// In bytes. A key is copied into the names of all states below it.
pub(super) const MAX_KEY: usize = 1_000;
const MAX_TARGET: usize = 10_000;

pub(super) struct Node<'j> {
    pub key: &'j str,
    /// The key, or the path if other states have that key too.
    pub name: Name,
    pub kind: StateKind,
    pub parent: usize,
    pub children: Vec<usize>,
    pub json: &'j Json,
}

/// The nodes are in document order.
pub(super) struct Tree<'j> {
    pub nodes: Vec<Node<'j>>,
    by_id: FxHashMap<&'j str, usize>,
    by_key: FxHashMap<(usize, &'j str), usize>,
}

pub(super) fn text(json: &Json) -> Option<&str> {
    match &json.kind {
        JsonKind::Text(text) => Some(text),
        _ => None,
    }
}

pub(super) fn members(json: Option<&Json>) -> Result<&[(Name, Json)], Diagnostic> {
    match json {
        None => Ok(&[]),
        Some(Json { kind: JsonKind::Object(members), .. }) => Ok(members),
        Some(other) => Err(other.expected("an object")),
    }
}

impl<'j> Tree<'j> {
    pub fn new(root: &'j Json) -> Result<Self, Diagnostic> {
        let mut tree =
            Self { nodes: Vec::new(), by_id: Default::default(), by_key: Default::default() };
        let id = root.get("id").or_else(|| root.get("key"));
        let key = id.and_then(text).unwrap_or("(machine)");
        tree.by_id.insert(key, ROOT);
        tree.add(key, Name::new(key, id.unwrap_or(root).span), ROOT, root)?;
        tree.make_names_unique();
        Ok(tree)
    }

    fn add(
        &mut self,
        key: &'j str,
        name: Name,
        parent: usize,
        json: &'j Json,
    ) -> Result<(), Diagnostic> {
        if key.len() > MAX_KEY {
            return Err(Diagnostic::error(name.span, format!("a name is at most {MAX_KEY} bytes")));
        }
        members(Some(json))?;
        let node = self.nodes.len();
        self.nodes.push(Node { key, name, kind: kind(json)?, parent, children: Vec::new(), json });
        self.by_id.extend(json.get("id").and_then(text).map(|id| (id, node)));
        for (key, child) in members(json.get("states"))? {
            let next = self.nodes.len();
            if self.by_key.insert((node, &key.text), next).is_some() {
                let message = format!("there are two states `{}` here", excerpt(&key.text));
                return Err(Diagnostic::error(key.span, message));
            }
            self.nodes[node].children.push(next);
            self.add(&key.text, key.clone(), node, child)?;
        }
        Ok(())
    }

    fn make_names_unique(&mut self) {
        let mut uses: FxHashMap<_, usize> = FxHashMap::default();
        self.nodes[1..].iter().for_each(|node| *uses.entry(node.key).or_default() += 1);
        let mut names = Names::default();
        for node in (1..self.nodes.len()).chain([ROOT]) {
            let Node { key, parent, .. } = self.nodes[node];
            let outer = &self.nodes[parent].name.text;
            let is_plain = parent == ROOT || uses[key] == 1 || outer.len() > MAX_KEY;
            let wish = if is_plain { key.to_owned() } else { format!("{outer}.{key}") };
            self.nodes[node].name.text = names.fresh(&wish);
        }
    }

    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != ROOT).then(|| self.nodes[node].parent))
    }

    /// `#id.path`, `.child` or `sibling.path`, as seen from a node.
    pub fn target(&self, from: usize, json: &Json) -> Result<usize, Diagnostic> {
        let path = text(json).ok_or_else(|| json.expected("the name of a state"))?;
        let found = match path.strip_prefix('.') {
            Some(path) => self.below(from, path),
            None => self.below(self.nodes[from].parent, path),
        };
        found.ok_or_else(|| self.unknown(self.nodes[from].parent, path, json))
    }

    pub fn unknown(&self, scope: usize, path: &str, json: &Json) -> Diagnostic {
        let keys = self.nodes[scope].children.iter().map(|&child| self.nodes[child].key);
        Diagnostic::error(json.span, format!("there is no state `{}` here", excerpt(path)))
            .suggest(path, keys)
    }

    /// A path down from a node, or from an id. Keys may hold dots themselves.
    pub fn below(&self, mut node: usize, path: &str) -> Option<usize> {
        if path.len() > MAX_TARGET {
            return None;
        }
        let path = path.replace("\\.", ".");
        let mut rest = Some(path.as_str());
        if let Some(path) = path.strip_prefix('#') {
            (node, rest) = longest_prefix(path, |id| self.by_id.get(id).copied())?;
        }
        while let Some(path) = rest {
            (node, rest) = longest_prefix(path, |key| self.by_key.get(&(node, key)).copied())?;
        }
        Some(node)
    }
}

/// The node that the most of the dotted path stands for, and the rest of the path.
fn longest_prefix(
    path: &str,
    find: impl Fn(&str) -> Option<usize>,
) -> Option<(usize, Option<&str>)> {
    let ends = std::iter::once(path.len()).chain(path.rmatch_indices('.').map(|(at, _)| at));
    let mut ends = ends.filter(|&end| end <= MAX_KEY);
    ends.find_map(|end| Some((find(&path[..end])?, path.get(end + 1..))))
}

fn kind(json: &Json) -> Result<StateKind, Diagnostic> {
    let is_set = |key| json.get(key).is_some_and(|it| !matches!(it.kind, JsonKind::Bool(false)));
    let history = match json.get("history").and_then(text) {
        Some("deep") => StateKind::DeepHistory,
        _ => StateKind::ShallowHistory,
    };
    let has_children = !members(json.get("states"))?.is_empty();
    Ok(match json.get("type") {
        None if is_set("history") && !has_children => history,
        None if is_set("parallel") => StateKind::Parallel,
        None => StateKind::Plain,
        Some(kind) => match text(kind) {
            Some("atomic" | "compound") => StateKind::Plain,
            Some("parallel") if !has_children => StateKind::Plain,
            Some("parallel") => StateKind::Parallel,
            Some("final") => StateKind::Final,
            Some("history") => history,
            _ => {
                return Err(kind.expected("`atomic`, `compound`, `parallel`, `final` or `history`"));
            }
        },
    })
}
