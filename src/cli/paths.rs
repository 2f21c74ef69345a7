//! Keeps a command from writing over its own inputs and outputs.

use std::path::{Component, Path, PathBuf};

use crate::Result;
use crate::error::require;

/// Links can form a loop.
const MOST_LINKS: usize = 40;

/// One spelling for all paths to a file, even if neither it nor its folder exists yet.
fn resolved(path: &Path, links_left: &mut usize) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir {
            whole.pop();
            continue;
        }
        let next = whole.join(part);
        whole = match (next.canonicalize(), next.read_link()) {
            (Ok(existing), _) => existing,
            (_, Ok(target)) if *links_left > 0 => {
                *links_left -= 1;
                resolved(&whole.join(target), links_left)
            }
            _ => next,
        };
    }
    whole
}

/// What a file name or an expression may read: the text itself, and whatever it has in quotes.
pub(super) fn named_in(text: &str) -> impl Iterator<Item = &Path> {
    [text].into_iter().chain(text.split('"').skip(1)).map(Path::new)
}

/// Refuses an output that is also an input, or another output. Each comes with its flag.
pub(super) fn require_distinct<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = (&'a str, &'a Path)>,
) -> Result<()> {
    let inputs = Vec::from_iter(inputs.into_iter().filter_map(|path| path.canonicalize().ok()));
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for (flag, path) in outputs {
        // A terminal or a pipe takes one text after another.
        if path.exists() && !path.is_file() {
            continue;
        }
        let file = resolved(path, &mut { MOST_LINKS });
        let shown = path.display();
        require!(!inputs.contains(&file), "{shown} is an input, and would be overwritten");
        for (other, written) in &taken {
            require!(
                *written != file,
                "{other} and {flag} name the same file, {shown}: give each its own"
            );
        }
        taken.push((flag, file));
    }
    Ok(())
}
