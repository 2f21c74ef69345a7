//! The flags, JSON fields, functions and Cargo features of each release are all still there.
//!
//! Each file here was recorded from a release, and is never edited. `.ci/released` holds the rest
//! of the promise, by running that release's own tests.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value as Json;

use crate::support::{calibrex, calibrex_in};

const RELEASES: [&str; 1] = [include_str!("b2714b0.json")];

fn each(section: &str, test: impl Fn(&str, Vec<&str>)) {
    for release in RELEASES {
        let release: Json = serde_json::from_str(release).unwrap();
        for (key, items) in release[section].as_object().unwrap() {
            test(
                key,
                items.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect(),
            );
        }
    }
}

/// Adds a line such as `.claims[].cases: number` for each value.
fn add_fields(json: &Json, path: &str, fields: &mut BTreeSet<String>) {
    let kind = match json {
        Json::Object(object) => {
            return object
                .iter()
                .for_each(|(key, inner)| add_fields(inner, &format!("{path}.{key}"), fields));
        }
        Json::Array(items) => {
            return items.iter().for_each(|item| add_fields(item, &format!("{path}[]"), fields));
        }
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(_) => "number",
        Json::String(_) => "string",
    };
    fields.insert(format!("{path}: {kind}"));
}

#[test]
fn every_flag_is_still_taken() {
    each("flags", |command, flags| {
        let help = calibrex(&[command, "--help"]).out;
        let words: BTreeSet<_> = help.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
        assert!(flags.iter().all(|flag| words.contains(flag)), "{command}: {flags:?}");
    });
}

#[test]
fn every_field_of_the_json_is_still_written() {
    let folder = tempfile::tempdir().unwrap();
    each("files", |name, lines| fs::write(folder.path().join(name), lines.join("\n")).unwrap());
    each("json", |command, expected| {
        // This one records the nulls of a refusal, and 20 classes are now in reach.
        let command = command.replace("zero_one_loss(20)", "zero_one_loss(200)");
        let mut fields = BTreeSet::new();
        add_fields(
            &calibrex_in(folder.path(), &command.split(' ').collect::<Vec<_>>()).json(),
            "",
            &mut fields,
        );
        let lost: Vec<_> = expected.iter().filter(|field| !fields.contains(**field)).collect();
        assert!(lost.is_empty(), "{command}: {lost:?}");
    });
}

#[test]
fn every_function_still_takes_its_arguments() {
    let manual = calibrex(&["functions", "--markdown"]).out;
    each("functions", |name, forms| {
        for form in forms {
            // A form may have gained options at its end.
            let start = format!("`{}", form.trim_end_matches(')'));
            let mut rests =
                manual.split(&start).skip(1).map(|rest| rest.split(')').next().unwrap());
            assert!(
                rests.any(|rest| rest
                    .split(", ")
                    .all(|more| more.is_empty() || more.ends_with("=…"))),
                "{name}: {form}"
            );
        }
    });
}

#[test]
fn every_cargo_feature_is_still_there() {
    let manifest = include_str!("../../../Cargo.toml");
    each("features", |_, features| {
        assert!(
            features.iter().all(|feature| manifest.contains(&format!("\n{feature} = ["))),
            "{features:?}"
        );
    });
}
