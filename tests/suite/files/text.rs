//! Matrices in delimited text.

use calibrex::Error;
use calibrex::io::{Decimal, Delimiter, load};
use itertools::Itertools;
use proptest::prelude::*;

use super::{assert_reads, assert_refused, assert_warns, matrix, options, read, read_with};
use crate::support::{q, seeded};

const EXPECTED: &str = "0 1/10 5/2; 3 0 -1/4";

#[test]
fn every_way_of_saving_gives_the_same_matrix() {
    for text in [
        "0,0.1,2.5\n3,0,-0.25",
        "\u{feff}0,0.1,2.5\r\n3,0,-0.25\r\n\r\n",
        "0,0.1,2.5\r3,0,-0.25\r",
        "0, 1/10, 5/2,\n\n3, 0, −1/4,\n,,,\n",
        "0\t0.1\t2.5\t\n3\t0\t-0.25\t\n",
        "0,\t0.1,\t2.5\n3,\t0,\t-0.25\n",
        "0;0,1;2,5\n3;0;-0,25\n",
        "sep=;\n0;0,1;2,5\n3;0;-0,25\n",
        "\"0\", \"0,1\", \"2,5\"\n\"3\", \"0\", \"-0,25\"\n",
        "# saved, by numpy\n0.0e+00 1.0e-01 2.5e+00\n3.0e+00 0.0e+00 -2.5e-01 # last\n",
        "% MATLAB\n   0   .1   2.5D+00\n   3.   +0   -25E-2\n",
        "Costs, in euros\n\n0,0.1,2.5\n3,0,-0.25\n",
        "```csv\n0|0.1|2.5\n3|0|-0.25\n```\n",
    ] {
        let table = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).value;
        assert_eq!(*table.matrix(), matrix(EXPECTED), "{text:?}");
        assert_eq!((table.row_names(), table.column_names()), (None, None), "{text:?}");
    }
}

#[test]
fn names_are_found_in_every_layout() {
    for text in [
        ",a,b,c\nx,0,0.1,2.5\ny,3,0,-0.25\n",
        "decision;a ;b ;c \nx;0;0,1;2,5\ny;3;0;-0,25\n",
        "\"a\" \"b\" \"c\"\n\"x\" 0 0.1 2.5\n\"y\" 3 0 -0.25\n",
        "Costs,,,\n,,,\n,a,b,c\nx,0,0.1,2.5\ny,3,0,-0.25\n",
        "Exported,2024-01-01\nRows,2\n\n,a,b,c\nx,0,0.1,2.5\ny,3,0,-0.25\n",
    ] {
        let table = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).value;
        assert_eq!(*table.matrix(), matrix(EXPECTED), "{text:?}");
        assert_eq!(table.row_names().unwrap(), ["x", "y"], "{text:?}");
        assert_eq!(table.column_names().unwrap(), ["a", "b", "c"], "{text:?}");
    }
    assert_reads(read(",0,1,2\n0,0,0.1,2.5\n1,3,0,-0.25\n"), EXPECTED);
    assert_reads(read("class,3,7\n3,0,1\n7,2,0\n"), "0 1; 2 0");
    let table = read(",\"a, \"\"b\"\"\",\"c\nd\"\nx,1,2\n").unwrap().value;
    assert_eq!(table.column_names().unwrap(), ["a, \"b\"", "c\nd"]);
}

#[test]
fn other_encodings_keep_their_names() {
    let units = || "\u{feff}\tcafé\nx\t0.5\n".encode_utf16();
    for bytes in [
        units().flat_map(u16::to_le_bytes).collect_vec(),
        units().flat_map(u16::to_be_bytes).collect_vec(),
        units().skip(1).flat_map(u16::to_le_bytes).collect_vec(),
        b",caf\xe9\nx,0.5\n".to_vec(),
    ] {
        let table = read(bytes).unwrap().value;
        assert_eq!(table.column_names().unwrap(), ["café"]);
        assert_eq!(*table.matrix(), matrix("1/2"));
    }
}

#[test]
fn a_header_of_numbers_needs_the_option() {
    let text = "0,1,2\n0.1,0.2,0.3\n";
    assert_refused(read(text), &["line 1", "`header`"]);
    assert_reads(read_with(text, &options(|o| o.header = Some(true))), ".1 .2 .3");
    assert_reads(read_with(text, &options(|o| o.header = Some(false))), "0 1 2; .1 .2 .3");
    assert_refused(read("1,2\n0,5\n5,0\n"), &["`header`"]);
    assert_reads(read("1,2\n3,4\n5,6\n"), "1 2; 3 4; 5 6");

    let ordinal = read("0,1,2\n1,0,1\n2,1,0\n").unwrap();
    assert_eq!(ordinal.value.matrix().rows(), 3);
    assert!(ordinal.warnings[0].contains("`header`"));
}

#[test]
fn a_column_that_counts_needs_the_option() {
    // The second has a header as R writes it, or else a title.
    for text in ["id,a,b\n1,5,6\n2,7,8\n", "V1 V2\n1 5 6\n2 7 8\n"] {
        assert_refused(read(text), &["line 2, column 1", "`row_names`"]);
        assert_reads(read_with(text, &options(|o| o.row_names = Some(true))), "5 6; 7 8");
        assert_reads(read_with(text, &options(|o| o.row_names = Some(false))), "1 5 6; 2 7 8");
    }
}

#[test]
fn a_mark_that_may_group_thousands_needs_the_option() {
    let text = "1,234;5\n6;7\n";
    assert_refused(read(text), &["line 1, column 1", "1234 or 1.234", "`decimal`"]);
    assert_reads(read_with(text, &options(|o| o.decimal = Some(Decimal::Point))), "1234 5; 6 7");
    assert_reads(read_with(text, &options(|o| o.decimal = Some(Decimal::Comma))), "1.234 5; 6 7");
    assert_refused(read("1.234;5\n6;7\n"), &["`decimal`"]);
    assert_refused(read("1.234\t0,5\n"), &["`decimal`"]);
    assert_reads(read("1,234;0,5\n"), "1.234 .5");
    assert_reads(read("1.234,5;0,5\n"), "1234.5 .5");
    assert_reads(read("1\u{a0}234,5;0,5\n"), "1234.5 .5");
    assert_reads(read("1.234,5\n"), "1.234 5");
    assert_refused(read_with("0.5;1\n", &options(|o| o.decimal = Some(Decimal::Comma))), &["0.5"]);

    assert_refused(read("1,234\n"), &["`delimiter`"]);
    assert_refused(read("0,5\n0,05\n"), &["line 2", "`delimiter`"]);
    let column = options(|o| o.delimiter = Some(Delimiter::Space));
    assert_reads(read_with("0,5\n0,05\n", &column), ".5; .05");
}

#[test]
fn faults_name_their_place() {
    for (text, place, cause) in [
        ("1,2\n3,NaN\n", "line 2, column 2", "not a finite number"),
        ("nan,nan\n3,4\n", "line 1, column 1", "not a finite number"),
        ("1,2\n\n-inf,4\n", "line 3, column 1", "not a finite number"),
        ("1,2,3\n4,5\n6,7,8\n", "line 2, column 3", "has 2 fields"),
        ("x,1\ny,1,2,3\nz,4,5,6\n", "line 1, column 3", "has 2 fields"),
        ("1,,3\n4,5,6\n", "line 1, column 2", "empty"),
        (",0.2\n0.3,0.4\n", "line 1, column 1", "empty"),
        ("1,2,x\n4,5,6\n", "line 1, column 3", "`header`"),
        ("l,2\n4,5\n7,8\n", "line 1, column 1", "not a number"),
        ("1,2\n#DIV/0!,4\n", "line 2, column 1", "not a number"),
        ("a,1,2\n#b,3,4\n", "line 2", "comment or a row"),
        ("1,2/0\n", "line 1, column 2", "division by zero"),
        ("1,2\n3,\"4\n", "line 2, column 2", "never closed"),
        ("0.5;1\n0,5;1\n", "line 2, column 1", "decimal comma"),
        (",a,b\nx,1,2\nTotal,1,2\n", "line 3, column 1", "totals"),
        (",a,b\n,kg,kg\nx,1,2\n", "line 2", "`skip`"),
        ("a,b\n", "line 1", "no rows"),
        (" \n", "", "empty"),
        ("PK\x03\x04", "", "save it as CSV"),
    ] {
        assert_refused(read(text), &[place, cause]);
    }
    assert_refused(load("no/such.csv", &Default::default()), &["no/such.csv", "cannot be read"]);
    let negative = read("# costs\n,a,b\nx,0,1\ny,-2,0\n").unwrap().value;
    assert_refused(negative.into_loss(), &["line 4, column 2", "negative"]);
    assert!(matches!(read("1e999999999"), Err(Error::Limit(_))));
}

#[test]
fn skipped_lines_are_reported_or_asked_for() {
    assert!(read("My loss\n5,6\n").unwrap().warnings[0].contains("line 1 was skipped"));
    let text = "7\n5,6\n8,9\n";
    assert_refused(read(text), &["line 1"]);
    assert_reads(read_with(text, &options(|o| o.skip = 1)), "5 6; 8 9");
}

#[test]
fn rounded_fractions_are_noticed_and_snapped_only_on_request() {
    let text = "0.333333,1\n0.142857,0.428571\n1,3\n";
    let loaded = read(text).unwrap();
    assert_eq!(loaded.value.matrix().rank().unwrap(), 2);
    assert!(loaded.warnings[0].contains("the rank is 2, but 1"), "{:?}", loaded.warnings);
    assert!(loaded.warnings[0].contains("`snap` to 1e-6"), "{:?}", loaded.warnings);
    assert_reads(read_with(text, &options(|o| o.snap = Some(q("1e-6")))), "1/3 1; 1/7 3/7; 1 3");
    for innocent in ["0.333333,1\n1,0.333333\n", "1e-9,0\n0,2e-9\n", "0.48213,0.9177\n0.3,0.57\n"] {
        assert_eq!(read(innocent).unwrap().warnings, [""; 0]);
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_text_causes_a_panic(text in "([0-2a,;. \t\n\"#é()\\[\\]{}:'/-]|NaN|parent|\n){0,24}") {
        super::with_file(&text, |path| {
            if let Ok(loaded) = load(path, &Default::default()) {
                let table = loaded.value;
                assert!(table.row_names().is_none_or(|names| names.len() == table.matrix().rows()));
                assert!(table.column_names().is_none_or(|names| names.len() == table.matrix().cols()));
            }
            if let Ok(loaded) = calibrex::io::load_tree(path, &Default::default()) {
                assert!(loaded.value.leaf_names().iter().all_unique());
            }
        });
    }

    #[test]
    fn a_table_of_numbers_is_read_whole_or_refused(
        width in 1..4_usize,
        entries in prop::collection::vec(prop::sample::select(&["0", "1", "2", "3", "0.5", "-1/3"]), 12),
        height in 1..5_usize,
        delimiter in prop::sample::select(&[",", ";", "\t", "  "]),
    ) {
        let rows = || entries.chunks(width).take(height);
        let text = rows().map(|row| row.join(delimiter)).join("\n");
        let expected = rows().map(|row| row.join(" ")).join(";");
        match read(&text) {
            Ok(loaded) => prop_assert_eq!(loaded.value.matrix(), &matrix(&expected)),
            Err(error) => prop_assert!(error.to_string().contains("set the option"), "{error}"),
        }
        let plain = options(|o| (o.header, o.row_names) = (Some(false), Some(false)));
        assert_reads(read_with(&text, &plain), &expected);
    }
}

#[test]
fn a_margin_that_may_be_read_either_way_is_never_read_in_silence() {
    for first in ["$1.50", "1 234", "1_000", "(1)", "<0.1", "5 kg"] {
        assert_warns(read(format!("a,b\n{first},2\n{first}0,4\n")), "may be entries");
    }
    for first in ["1.0-100", "********", "None", "0x1p-3", "(1+0j)", "np.float64(9.0)"] {
        assert_warns(read(format!("{first}\n1\n2\n")), "may be entries");
    }
    assert_warns(read("act,0.1,0.5\nu,0,1.5\nv,2,0.0\n"), "may be a header");
    assert_warns(read("\"1\",2\n\"3\",4\n"), "may be entries");
    assert_warns(read("\"7\",\"5\"\n0,1\n3,2\n"), "may be entries");
    assert_warns(read(",a,b,All\nx,1,2,3\ny,4,5,9\nAll,5,7,12\n"), "looks like totals");
    assert_warns(read("a,b,Total\n1,2,3\n7,5,12\n"), "looks like totals");
    assert_refused(read("pred,30,10,20\na,0,3,1\nb,2,0,1\n"), &["`header`"]);

    let two_levels = ",,a,b\nx,1,0,1.5\ny,2,2,0.0\n";
    assert_refused(read(two_levels), &["line 1, column 2", "`row_names`"]);
    assert_reads(read_with(two_levels, &options(|it| it.row_names = Some(true))), "1 0 3/2; 2 2 0");
    assert!(read("day,x\n2020-01-01,2\n2020-01-02,4\n").unwrap().warnings.is_empty());
}
