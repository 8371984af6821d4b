//! Probes and switches for C, in the GNU dialect that GCC and Clang take under any `-std`.

mod optional;
mod probes;
mod sites;
mod switches;

use std::path::Path;
use std::{env, fs};

use sneakpath_mutate::placer::{Instrumenter, OptionalPart, Placer, Sizes};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

const RUNTIME: &str = include_str!("../embedded/runtime/sneakpath_mutation.h");
const RUNTIME_NAME: &str = "sneakpath_mutation.h";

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
        // A file without functions may be included in the middle of anything, as a table is.
        let has_functions =
            source.root().descendants().any(|it| it.kind() == "function_definition");
        if !has_functions || is_only_for_cplusplus(&file.text) {
            return Ok(());
        }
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
        let control = copy.control().into_os_string().into_encoded_bytes();
        let control = String::from_iter(control.iter().map(|byte| format!("\\{byte:03o}")));
        let text = format!(
            "#define SNEAKPATH_PROBES {probes}\n#define SNEAKPATH_CHANGES {changes}\n\
             #define SNEAKPATH_FOLDER \"{control}\"\n{RUNTIME}"
        );
        offer_everywhere(copy, &text)?;
        files.iter().try_for_each(|file| copy.write(&file.path.with_file_name(RUNTIME_NAME), &text))
    }

    fn optional_parts(&self, file: &SourceFile) -> Vec<OptionalPart> {
        optional::parts(&file.text)
    }
}

/// A build may copy a header elsewhere, and so away from the runtime beside it.
fn offer_everywhere(copy: &ProjectCopy, runtime: &str) -> Result<(), BuildError> {
    let folder = copy.outermost().join("include");
    fs::create_dir_all(&folder)
        .and_then(|()| fs::write(folder.join(RUNTIME_NAME), runtime))
        .map_err(BuildError::file("write in", &folder))?;
    let usual = copy.variable("CPATH").unwrap_or_default();
    let others = env::split_paths(&usual).filter(|it| *it != folder && it != Path::new(""));
    if let Ok(path) = env::join_paths(others.chain([folder.clone()])) {
        copy.export("CPATH", path);
    }
    Ok(())
}

/// A header's name does not tell. Its mutants get no switches, and so are built alone.
fn is_only_for_cplusplus(text: &str) -> bool {
    let starts = ["namespace ", "template <", "template<", "public:"];
    !text.contains("__cplusplus")
        && text.lines().any(|line| starts.iter().any(|it| line.trim_start().starts_with(it)))
}

/// Makes the file include itself as a system header, in which no flag turns a warning into an error.
/// The outer pass is none, so `-MMD` still lists a header. Under the macro that the driver defines
/// while it reads the declarations, the file is as it was.
fn enclose(file: &SourceFile, instrumenter: &mut Instrumenter) -> Result<(), BuildError> {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    if name.contains(['"', '\n', '\r']) {
        let why = format!("C cannot include {name:?}, so it cannot be mutated");
        return Err(BuildError::Unfit(why));
    }
    let hash = blake3::hash(file.path.as_os_str().as_encoded_bytes()).to_hex();
    let guard = format!("SNEAKPATH_INSIDE_{}", &hash[..12]);
    let head = format!(
        "#ifndef SNEAKPATH_OUTLINE\n\
         #ifndef {guard}\n#define {guard}\n#include \"{name}\"\n#undef {guard}\n#else\n\
         #pragma GCC system_header\n#include \"{RUNTIME_NAME}\"\n"
    );
    let start = file.text.len() - file.text.trim_start_matches('\u{feff}').len();
    instrumenter.wrap(start..start, vec![head.into()], Vec::new());
    let end = file.text.len();
    let tail = format!("\n\n#endif\n#else\n{}\n\n#endif\n", &file.text[start..]);
    instrumenter.wrap(end..end, vec![tail.into()], Vec::new());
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
