//! The checker shares no code with what it checks.

use super::{files_in, root};

#[test]
fn the_checker_uses_only_itself_the_standard_library_and_num() {
    let allowed = ["std", "super", "num_bigint", "num_integer", "num_rational", "num_traits"];
    let files = files_in("check/src", "rs");
    let own = Vec::from_iter(files.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()));
    for path in &files {
        let source = std::fs::read_to_string(path).unwrap();
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = String::from_iter(code.map(|line| line.replace("$crate::", "super::") + "\n"));
        let banned = ["calibrex::", "f32", "f64", "unsafe", "include!", "#[path", "debug_assert"];
        for word in banned {
            assert!(!code.contains(word), "{path:?} has {word}");
        }
        // Whatever starts a path in lower case is a crate, a module or a primitive type.
        let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        for (first, rest) in code.split(|c| !is_in_path(c)).filter_map(|path| path.split_once("::"))
        {
            let is_generic_call = rest.is_empty() && code.contains(&format!("{first}::<"));
            let is_known =
                [&allowed[..], &own, &["fmt", "io", "char", "usize", "u8", "u32", "u64"]]
                    .concat()
                    .contains(&first);
            assert!(
                is_known || is_generic_call || !first.starts_with(char::is_lowercase),
                "{path:?} uses {first}"
            );
        }
    }
}

#[test]
fn the_checker_depends_on_num_alone() {
    let manifest = std::fs::read_to_string(root().join("check/Cargo.toml")).unwrap();
    let tables = manifest.split("\n[").filter(|table| table.contains("dependencies"));
    let lines = tables.flat_map(|table| table.lines().skip(1));
    let names = Vec::from_iter(lines.filter_map(|line| line.split_whitespace().next()));
    assert_eq!(names, ["num-bigint", "num-integer", "num-rational", "num-traits"]);
}

#[test]
fn the_checker_is_short_enough_to_be_read() {
    let sources = files_in("check/src", "rs").into_iter().map(std::fs::read_to_string);
    let lines: usize = sources.map(|source| source.unwrap().lines().count()).sum();
    assert!(lines < 3700, "{lines} lines");
}
