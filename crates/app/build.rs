//! Lists the files of the examples, which `init` carries inside the binary.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const BUILD_PRODUCTS: [&str; 4] = ["target", "node_modules", "__pycache__", "Cargo.lock"];

fn main() -> io::Result<()> {
    let root = Path::new("../../examples").canonicalize()?;
    println!("cargo::rerun-if-changed={}", root.display());
    let mut files = Vec::new();
    collect(&root, &mut files)?;
    files.sort();
    let entries = files.iter().filter_map(|file| {
        let (name, path) = (file.strip_prefix(&root).ok()?.to_str()?, file.to_str()?);
        Some(format!("({name:?}, include_bytes!({path:?})),\n"))
    });
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(folder.join("examples.rs"), format!("&[\n{}]", String::from_iter(entries)))
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_built = [".class", ".o", ".pyc", "~"].iter().any(|ending| name.ends_with(ending));
        if name.starts_with('.') || is_built || BUILD_PRODUCTS.contains(&name.as_str()) {
            continue;
        }
        match entry.file_type()? {
            kind if kind.is_dir() => collect(&entry.path(), files)?,
            kind if kind.is_file() => files.push(entry.path()),
            _ => {}
        }
    }
    Ok(())
}
