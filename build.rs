//! Embeds every claim file under proofs/, so that `calibrex verify` works in any folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Adds the claim files under `folder`, which users know as `name`, in a fixed order.
fn collect(folder: &Path, name: &str, entries: &mut String) -> io::Result<()> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.sort_by_key(|path| (path.is_dir(), path.clone()));
    for path in paths {
        let name = format!("{name}/{}", path.file_name().unwrap_or_default().display());
        if path.is_dir() {
            collect(&path, &name, entries)?;
        } else if path.extension().is_some_and(|extension| extension == "claim") {
            let place = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?})");
            entries.push_str(&format!("({name:?}, include_bytes!({place})),\n"));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=proofs");
    let mut entries = String::new();
    collect(Path::new("proofs"), "proofs", &mut entries)?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("proofs.rs"), format!("&[\n{entries}]\n"))
}
