//! All built-in functions, by group and by name.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::record::{Builtin, Entry};
use super::{
    calibration, families, files, formats, formulas, hinges, linalg, lists, margins, metric,
    numbers, random, real, sorting, spectrum, trees,
};

/// Tables with one heading are listed together.
pub(super) const GROUPS: [(&str, &[&[Builtin]]); 13] = [
    ("Losses, scores and closed forms", &[families::TABLE, sorting::TABLE]),
    ("Trees", &[trees::TABLE]),
    ("Calibration", &[calibration::TABLE, hinges::TABLE, margins::TABLE]),
    ("Linear algebra", &[linalg::TABLE, spectrum::TABLE]),
    ("Metrics", &[metric::TABLE]),
    ("Files", &[files::TABLE]),
    ("Numbers", &[numbers::TABLE]),
    ("Real functions, entry by entry", &[real::TABLE]),
    ("Formats and complex numbers, entry by entry", &[formats::TABLE]),
    ("Learning, and gradients", &[formulas::LEARNING]),
    ("Statistics", &[formulas::STATISTICS]),
    ("Lists", &[lists::TABLE]),
    ("Seeded random values", &[random::TABLE]),
];

static BY_NAME: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
    let mut by_name = HashMap::new();
    for entry in entries() {
        let name = entry.name();
        assert!(by_name.insert(name, entry).is_none(), "{name} is built in twice");
    }
    by_name
});

/// In the order of the manual.
pub(crate) fn entries() -> impl Iterator<Item = Entry> {
    GROUPS.iter().flat_map(|(_, tables)| tables.iter().copied().flatten()).map(Entry::new)
}

pub(crate) fn find(name: &str) -> Option<&'static Entry> {
    BY_NAME.get(name)
}

/// Whether it is one of the elementary, special, learning or statistics functions.
pub(crate) fn is_real_function(name: &str) -> bool {
    let tables = [real::TABLE, formulas::LEARNING, formulas::STATISTICS];
    tables.into_iter().flatten().any(|builtin| Entry::new(builtin).name() == name)
}

pub(crate) fn names<'a>() -> impl Iterator<Item = &'a str> {
    entries().map(|entry| -> &'a str { entry.name() })
}
