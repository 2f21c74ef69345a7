//! The direction of imports, which `docs/development.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;

/// A module may use only those before it.
const MODULES: &[&str] = &[
    "text",
    "limits",
    "error",
    "pulse",
    "control",
    "number",
    "linalg",
    "poly",
    "optimize",
    "spectrum",
    "loss",
    "metric",
    "formula",
    "polyhedral",
    "calibration",
    "certificate",
    "prove",
    "io",
    "audit",
    "float",
    "typeset",
    "plot",
    "analysis",
    "lang",
    "report",
    "engine",
    "claim",
    "cli",
];
const LANGUAGE: &[&str] =
    &["limits", "syntax", "value", "arithmetic", "builtins", "eval", "translate", "verify"];

/// Such as `["lang", "syntax", "ast"]`. The crate's root is empty.
type ModulePath = Vec<String>;

#[derive(Default)]
struct File {
    /// Each path that it names, from the crate's root.
    imports: Vec<ModulePath>,
    /// The same for its `pub use` items.
    exports: Vec<ModulePath>,
    code: String,
}

/// The paths in `a::{b, c::{d, e as f}}`.
fn expand(tree: &str) -> Vec<Vec<&str>> {
    let words = |text| {
        str::split(text, "::").filter_map(|word| word.split_whitespace().next()).collect_vec()
    };
    let Some((prefix, rest)) = tree.split_once('{') else { return vec![words(tree)] };
    let mut depth = 0;
    let branches = rest.trim_end()[..rest.trim_end().len() - 1].split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let tails = branches.filter(|branch| !branch.trim().is_empty()).flat_map(expand);
    tails.map(|tail| [words(prefix), tail].concat()).collect()
}

fn read(module: &ModulePath, text: &str) -> File {
    let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).join("\n");
    let absolute = |words: Vec<&str>| {
        let mut path = module.clone();
        for word in words {
            match word {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(word.to_owned()),
            }
        }
        path
    };
    let mut file = File::default();
    for statement in code.split(';') {
        let is_use = |at: usize| statement[..at].chars().last().is_none_or(char::is_whitespace);
        if let Some((at, _)) = statement.match_indices("use ").find(|&(at, _)| {
            let before = statement[..at].lines().last().unwrap_or("").trim();
            is_use(at)
                && (before.is_empty()
                    || before.starts_with("pub")
                    || statement[..at].ends_with('\n'))
        }) {
            let is_export = !statement[..at].ends_with('\n')
                && statement[..at].lines().last().is_some_and(|before| before.contains("pub"));
            let paths = expand(&statement[at + 4..]).into_iter().map(absolute);
            if is_export { &mut file.exports } else { &mut file.imports }.extend(paths);
            continue;
        }
        let paths = statement.split(|c: char| !c.is_alphanumeric() && !"_:$".contains(c));
        let inline =
            paths.filter(|path| path.starts_with("crate::") || path.starts_with("super::"));
        file.imports.extend(inline.flat_map(expand).map(absolute));
    }
    File { code, ..file }
}

fn read_all(folder: &Path, module: &ModulePath, files: &mut BTreeMap<ModulePath, File>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[stem.to_owned()]].concat();
        match stem {
            _ if path.is_dir() => read_all(&path, &inner, files),
            "main" | "tests" => {}
            _ => {
                let own = if ["mod", "lib"].contains(&stem) { module } else { &inner };
                let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
                files.insert(own.clone(), read(own, &text));
            }
        }
    }
}

/// The file that defines what a path names, through any re-exports. `None` for another crate's.
fn definer(path: &[String], files: &BTreeMap<ModulePath, File>) -> Option<ModulePath> {
    let depth = (0..=path.len()).rfind(|&depth| files.contains_key(&path[..depth]))?;
    let (module, Some(name)) = (&path[..depth], path.get(depth)) else {
        return Some(path.to_vec());
    };
    let file = &files[module];
    let defines = |file: &File| {
        let kinds = ["struct", "enum", "trait", "type", "fn", "const", "static", "macro_rules!"];
        let words = file.code.split(|c: char| !c.is_alphanumeric() && !"_!".contains(c));
        words
            .filter(|word| !word.is_empty())
            .tuple_windows()
            .any(|(kind, word)| word == name && kinds.contains(&kind))
    };
    if defines(file) {
        return Some(module.to_vec());
    }
    file.exports.iter().chain(&file.imports).filter(|other| *other != path).find_map(|other| {
        let (last, from) = other.split_last()?;
        let is_source = last == name || (last == "*" && files.get(from).is_some_and(defines));
        is_source.then(|| definer(&[from, &path[depth..]].concat(), files))?
    })
}

/// For each file of the crate, the other files that it imports from.
fn imports() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let mut files = BTreeMap::new();
    read_all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut files);
    let of_file = |(module, file): (&ModulePath, &File)| {
        let used = file.imports.iter().filter_map(|path| definer(path, &files));
        (module.clone(), used.filter(|other| other != module).collect())
    };
    files.iter().map(of_file).collect()
}

#[test]
fn imports_are_traced_to_the_files_that_define_them() {
    let imports = imports();
    let path = |text: &str| text.split("::").map(str::to_owned).collect_vec();
    let used = &imports[&path("lang::eval::loops")];
    for file in ["lang::syntax::ast", "lang::eval::evaluator", "number::rational", "lang::limits"] {
        assert!(used.contains(&path(file)), "{file} is not in {used:?}");
    }
}

#[test]
fn modules_use_only_those_before_them() {
    let rank = |path: &ModulePath| {
        let find = |order: &[&str], name: &String| {
            order
                .iter()
                .position(|known| known == name)
                .unwrap_or_else(|| panic!("{name} has no place in the order"))
        };
        let inner = path.get(1).filter(|_| path[0] == "lang").map(|name| find(LANGUAGE, name));
        Some((find(MODULES, path.first()?), inner))
    };
    let imports = imports();
    let pairs = imports.iter().flat_map(|(file, used)| used.iter().map(move |other| (file, other)));
    let upward = pairs
        .filter(|(file, other)| rank(file).is_some() && rank(other) > rank(file))
        .collect_vec();
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    let reachable = |start: &ModulePath| {
        let mut seen = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(file) = pending.pop() {
            pending.extend(imports[file].iter().filter(|&other| seen.insert(other.clone())));
        }
        seen
    };
    let pairs = imports.iter().flat_map(|(file, used)| used.iter().map(move |other| (file, other)));
    let circular = pairs.filter(|(file, other)| reachable(other).contains(*file));
    let lines =
        circular.map(|(file, other)| format!("{} imports {}", file.join("::"), other.join("::")));
    let lines = lines.collect_vec();
    assert!(lines.is_empty(), "{}", lines.join("\n"));
}
