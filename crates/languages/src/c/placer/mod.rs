//! Probes and switches for C, in the GNU dialect that GCC and Clang take under any `-std`.

mod probes;
mod sites;
mod switches;

use sneakpath_mutate::placer::{Instrumenter, Placer, Sizes};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

const RUNTIME: &str = include_str!("../embedded/runtime/sneakpath_mutation.h");
const RUNTIME_NAME: &str = "sneakpath_mutation.h";
/// The driver defines this macro while it reads the declarations.
const UNLESS_OUTLINE: &str = "\n#ifndef SNEAKPATH_OUTLINE\n";

#[derive(Debug)]
pub(super) struct CPlacer;

impl Placer for CPlacer {
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError> {
        let source = file.parse()?;
        enclose(file, instrumenter)?;
        let macros = sites::Macros::of(source.root());
        probes::place(source.root(), &macros, instrumenter);
        for site in sites::of(source.root(), &macros, changes) {
            switches::place(&site, instrumenter);
        }
        Ok(())
    }

    fn is_compiled(&self) -> bool {
        true
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        Sizes { probes, changes }: Sizes,
    ) -> Result<(), BuildError> {
        let text = format!(
            "#define SNEAKPATH_PROBES {probes}\n#define SNEAKPATH_CHANGES {changes}\n{RUNTIME}"
        );
        files.iter().try_for_each(|file| copy.write(&file.path.with_file_name(RUNTIME_NAME), &text))
    }
}

/// Makes the file include itself as a system header, in which no flag turns a warning into an error.
fn enclose(file: &SourceFile, instrumenter: &mut Instrumenter) -> Result<(), BuildError> {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    if name.contains(['"', '\n', '\r']) {
        let why = format!("C cannot include {name:?}, so it cannot be mutated");
        return Err(BuildError::Unfit(why));
    }
    let hash = blake3::hash(file.path.as_os_str().as_encoded_bytes()).to_hex();
    let guard = format!("SNEAKPATH_INSIDE_{}", &hash[..12]);
    let head = format!(
        "#ifndef {guard}\n#define {guard}\n#include \"{name}\"\n#undef {guard}\n#else\n\
         {UNLESS_OUTLINE}#pragma GCC system_header\n#include \"{RUNTIME_NAME}\"\n#endif\n"
    );
    let start = file.text.len() - file.text.trim_start_matches('\u{feff}').len();
    instrumenter.wrap(start..start, vec![head.into()], Vec::new());
    let end = file.text.len();
    instrumenter.wrap(end..end, vec!["\n\n#endif\n".into()], Vec::new());
    Ok(())
}

/// Whether nothing below `node`, which is the `field` of `parent`, may be left until run time.
fn is_constant(parent: Node<'_>, field: &str, node: Node<'_>) -> bool {
    let is_static = |child: &Node<'_>| {
        child.kind() == "storage_class_specifier" && !matches!(child.text(), "register" | "auto")
            || child.text() == "constexpr"
    };
    match (parent.kind(), field, node.kind()) {
        ("case_statement", "value", _)
        | ("array_declarator", "size", _)
        | ("initializer_pair", "designator", _)
        | ("preproc_if" | "preproc_elif", "condition", _)
        | (_, "type", _) => true,
        (.., "declaration") => node.children().iter().any(is_static),
        (.., "call_expression") => {
            node.field_text("function").to_lowercase().ends_with("static_assert")
        }
        (.., kind) => {
            kind.ends_with("_specifier")
                || matches!(kind, "type_definition" | "attribute_declaration" | "parameter_list")
        }
    }
}

/// The condition of a branch or a loop.
fn is_condition(parent: Node<'_>, field: &str) -> bool {
    field == "condition"
        && match parent.kind() {
            // In `a ?: b` its value counts too.
            "conditional_expression" => parent.field("consequence").is_some(),
            kind => {
                matches!(
                    kind,
                    "if_statement" | "while_statement" | "do_statement" | "for_statement"
                )
            }
        }
}

/// Whether a statement may mean something else than it seems to, or depends on what stands directly
/// before it: a pragma, or a macro such as `FOR_EACH(item)`, which reads as a faulty statement.
fn is_bound(previous: Option<Node<'_>>, node: Node<'_>) -> bool {
    let is_faulty = |node: Node<'_>| {
        let ends_in_block = node.kind() != "ERROR" && node.text().ends_with('}');
        node.has_error() && !ends_in_block && !node.text().ends_with("#endif")
    };
    is_faulty(node) || previous.is_some_and(|it| is_faulty(it) || it.kind() == "preproc_call")
}

/// OpenMP takes a loop or an atomic statement only in certain forms.
fn is_openmp(previous: Option<Node<'_>>) -> bool {
    previous.is_some_and(|it| it.kind() == "preproc_call" && it.text().contains("omp "))
}
