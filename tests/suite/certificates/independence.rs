//! The checker shares no code with what it checks.

use super::files_in;

#[test]
fn the_checker_uses_only_itself_the_standard_library_and_num() {
    let allowed = ["std", "super", "num_bigint", "num_integer", "num_rational", "num_traits"];
    let files = files_in("src/check", "rs");
    let own = Vec::from_iter(files.iter().map(|path| path.file_stem().unwrap().to_str().unwrap()));
    for path in &files {
        let source = std::fs::read_to_string(path).unwrap();
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = String::from_iter(code.map(|line| line.replace("$crate::check::", "") + "\n"));
        let above = if path.ends_with("mod.rs") { "super::" } else { "super::super" };
        let banned = [
            "crate::",
            "calibrex::",
            above,
            "f32",
            "f64",
            "unsafe",
            "include!",
            "#[path",
            "debug_assert",
        ];
        for word in banned {
            assert!(!code.contains(word), "{path:?} has {word}");
        }
        // Whatever starts a path in lower case is a crate, a module or a primitive type.
        let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        for (first, rest) in code.split(|c| !is_in_path(c)).filter_map(|path| path.split_once("::"))
        {
            let is_generic_call = rest.is_empty() && code.contains(&format!("{first}::<"));
            let is_known =
                [&allowed[..], &own, &["fmt", "usize", "u8", "u64"]].concat().contains(&first);
            assert!(
                is_known || is_generic_call || !first.starts_with(char::is_lowercase),
                "{path:?} uses {first}"
            );
        }
    }
}
