//! A tree-sitter grammar, and what its kinds of node mean.

use tree_sitter::Language as Tables;

use super::{Mark, Node, Role};

/// How to parse a language.
///
/// Nodes are asked for the fields that most grammars have: `name`, `type`, `return_type`, `body`,
/// `parameters`, `condition`, `alternative`, `left`, `right`, `value`, `function` and `declarator`.
#[derive(Debug)]
pub struct Grammar {
    /// For messages.
    pub name: &'static str,
    /// From the grammar's crate.
    pub tables: fn() -> Tables,
    /// The kinds of node that have a role, with spaces between them. Each kind has at most one.
    pub roles: fn(Role) -> &'static str,
    /// The kinds of node that have a mark, with spaces between them.
    pub marks: fn(Mark) -> &'static str,
    /// Whether what cannot be parsed stays in the tree, as where macros hide the syntax. Otherwise
    /// the statement or member around it becomes [`UNREAD`](super::UNREAD).
    pub tolerates_errors: bool,
    /// Valid code that the grammar refuses. Each is a regular expression with one group, and what to
    /// put for each byte of that group to make the grammar take it.
    pub gaps: &'static [(&'static str, &'static str)],
    /// The shortest statements and members, without their `;` or `,`. One of them is parsed in the
    /// place of what the grammar cannot read. Each starts with a name, which is stretched to fit.
    pub stand_ins: &'static [&'static str],
    /// For valid code that the grammar groups wrongly. It gets each node, and edits the whole text
    /// into one of the same length that is read rightly.
    pub regroup: Option<fn(Node<'_>, &mut String)>,
}

impl Grammar {
    /// One that only parses: it gives no roles or marks, and needs no fixes.
    pub const fn bare(name: &'static str, tables: fn() -> Tables) -> Self {
        Self {
            name,
            tables,
            roles: |_| "",
            marks: |_| "",
            tolerates_errors: false,
            gaps: &[],
            stand_ins: &["x"],
            regroup: None,
        }
    }

    /// The kinds in `roles` and `marks` that the parser never gives, which may be misspelt.
    pub fn unknown_kinds(&self) -> Vec<&'static str> {
        let tables = (self.tables)();
        let roles = Role::ALL.iter().map(|&role| (self.roles)(role));
        let marks = Mark::ALL.iter().map(|&mark| (self.marks)(mark));
        let kinds = roles.chain(marks).flat_map(str::split_whitespace);
        kinds.filter(|kind| id_of(&tables, kind).is_none()).collect()
    }
}

/// The role of each kind, and a bit for each of its marks, by the kind's number.
pub(super) struct KindTable(Vec<(Role, u32)>);

const _: () = assert!(Mark::ALL.len() <= u32::BITS as usize);

impl KindTable {
    pub fn of(grammar: &Grammar, tables: &Tables) -> Self {
        let mut table = vec![(Role::Other, 0); tables.node_kind_count()];
        let ids = |kinds: &'static str| kinds.split_whitespace().filter_map(|it| id_of(tables, it));
        for &role in Role::ALL {
            ids((grammar.roles)(role)).for_each(|id| table[id].0 = role);
        }
        for &mark in Mark::ALL {
            ids((grammar.marks)(mark)).for_each(|id| table[id].1 |= 1 << mark as u32);
        }
        Self(table)
    }

    pub fn role(&self, kind: u16) -> Role {
        self.0.get(usize::from(kind)).map_or(Role::Other, |&(role, _)| role)
    }

    pub fn has(&self, kind: u16, mark: Mark) -> bool {
        self.0.get(usize::from(kind)).is_some_and(|&(_, marks)| marks & (1 << mark as u32) != 0)
    }
}

fn id_of(tables: &Tables, kind: &str) -> Option<usize> {
    Some(usize::from(tables.id_for_node_kind(kind, true))).filter(|&id| id != 0)
}
