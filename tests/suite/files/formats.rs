//! Matrix Market, JSON and `.npy`.

use calibrex::io::Axis;
use calibrex::{Error, Rational};

use super::{assert_reads, assert_refused, assert_warns, options, read, read_with};

fn market(kind: &str, body: &str) -> String {
    format!("%%MatrixMarket matrix {kind}\n% A comment.\n{}\n", body.replace(';', "\n"))
}

#[test]
fn matrix_market_has_every_storage_and_symmetry() {
    for (kind, body, expected) in [
        ("array real general", "2 3;1;2;3;4;5;6E-1", "1 3 5; 2 4 .6"),
        ("array integer symmetric", "2 2;1;2;3", "1 2; 2 3"),
        ("array real skew-symmetric", "3 3;1;-2;3", "0 -1 2; 1 0 -3; -2 3 0"),
        ("coordinate real general", "2 3 2;1 3 0.1;2 1 7", "0 0 .1; 7 0 0"),
        ("Coordinate Pattern Symmetric", "2 2 2;2 1;2 2", "0 1; 1 1"),
    ] {
        assert_reads(read(market(kind, body)), expected);
        assert_reads(read(format!("% Above the banner.\n{}", market(kind, body))), expected);
    }
}

#[test]
fn matrix_market_faults_name_their_place() {
    for (kind, body, message) in [
        ("array real general", "2 1;1", "after 1 of its 2"),
        ("array real general", "1 1;1;2", "line 5, column 1: more than"),
        ("array real general", "1 1;1,234", "line 4, column 1"),
        ("array real symmetric", "2 3", "2×3"),
        ("array complex general", "1 1;1 0", "`real`"),
        ("coordinate real general", "2 2 1;1 3 5", "line 4, column 2: the index 3"),
        ("coordinate real general", "2 2 1;0 1 5", "the index 0"),
        (
            "coordinate real symmetric",
            "2 2 2;2 1 5;1 2 6",
            "line 5: the entry (1, 2) is given twice",
        ),
        ("coordinate real general", "2 2 1;1 1 nan", "line 4, column 3"),
        ("coordinate real general", "4000000000 4000000000 0", "the limit on the entries"),
    ] {
        assert_refused(read(market(kind, body)), &[message]);
    }
}

#[test]
fn a_misspelt_banner_never_gives_a_table_of_indices() {
    for start in ["%", "%%%", "%% ", "# ", ""] {
        let text =
            format!("{start}MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5\n2 1 7\n");
        assert_reads(read(text), "0 5; 7 0");
    }
    assert_refused(
        read("Saved: %%MatrixMarket matrix array real general\n1 1\n5\n"),
        &["first line"],
    );
    assert_reads(read("% MatrixMarket data, as CSV\n5,6\n"), "5 6");
}

#[test]
fn a_skew_matrix_may_list_zeros_on_its_diagonal() {
    let skew = |body| read(market("coordinate real skew-symmetric", body));
    assert_reads(skew("2 2 2;1 1 0;2 1 -2"), "0 2; -2 0");
    assert_refused(skew("2 2 1;1 1 3"), &["line 4", "diagonal"]);
}

#[test]
fn a_json_key_never_hides_the_others() {
    let columns = options(|o| o.keys = Some(Axis::Columns));
    for text in [
        r#"{"value": {"0": 1, "1": 2}, "cost": {"0": 3, "1": 4}}"#,
        r#"{"value": [1, 2], "size": [3, 4]}"#,
        r#"{"data": [1, 2], "target": [3, 4]}"#,
    ] {
        assert_refused(read(text), &["`keys`"]);
        assert_reads(read_with(text, &columns), "1 3; 2 4");
    }
    assert_reads(read(r#"{"value": 3, "cost": 4}"#), "3; 4");
    assert_reads(read(r#"{"v": 1, "dim": [2, 3], "data": [1, 2, 3, 4, 5, 6]}"#), "1 2 3; 4 5 6");
    assert_refused(read(r#"{"v": 1, "dim": [2, 3], "data": [1, 2]}"#), &["do not fit"]);
    assert_refused(read(r#"{"shape": [2, 2], "data": [1, 2, 3, 4]}"#), &["array of rows"]);
    assert_warns(read(r#"{"title": "costs", "data": [[1, 2]]}"#), "left out: \"title\"");
}

#[test]
fn a_json_index_is_no_column_of_entries() {
    let records = r#"[{"index": 0, "a": 5, "b": 7}, {"index": 1, "a": 6, "b": 8}]"#;
    let described = format!(r#"{{"schema": {{"primaryKey": ["index"]}}, "data": {records}}}"#);
    assert_eq!(read(&described).unwrap().value.row_names().unwrap(), ["0", "1"]);
    assert_reads(read(described), "5 7; 6 8");
    assert_refused(read(records), &["`row_names`"]);
    assert_reads(read_with(records, &options(|o| o.row_names = Some(true))), "5 7; 6 8");
    assert_reads(read_with(records, &options(|o| o.row_names = Some(false))), "0 5 7; 1 6 8");
}

#[test]
fn json_keeps_every_digit() {
    assert_reads(
        read("[[0.1, \"1/3\"], [1e400, 0.10000000000000000001]]"),
        "1/10 1/3; 1e400 0.10000000000000000001",
    );
    assert_reads(read("[1, 2]"), "1; 2");
    assert_reads(read("{\"value\": \"2/3\"}"), "2/3");
}

#[test]
fn json_from_pandas_keeps_its_names() {
    let split = r#"{"columns": ["b", "a"], "index": [7, "NaN"], "data": [[1, 2], [3, 4]]}"#;
    let by_columns = r#"{"b": {"7": 1, "NaN": 3}, "a": {"NaN": 4, "7": 2}}"#;
    let columns = options(|o| o.keys = Some(Axis::Columns));
    for loaded in [read(split), read_with(by_columns, &columns)] {
        let table = &loaded.as_ref().unwrap().value;
        assert_eq!(table.row_names().unwrap(), ["7", "NaN"]);
        assert_eq!(table.column_names().unwrap(), ["b", "a"]);
        assert_reads(loaded, "1 2; 3 4");
    }
    assert_refused(read(by_columns), &["`keys`"]);
    assert_reads(read_with(by_columns, &options(|o| o.keys = Some(Axis::Rows))), "1 3; 2 4");
    assert_reads(read(r#"[{"b": 1, "a": 2}, {"a": 4, "b": 3}]"#), "1 2; 3 4");
    assert_reads(read(r#"{"a": {"a": 0, "b": 1}, "b": {"a": 1, "b": 0}}"#), "0 1; 1 0");
}

#[test]
fn json_faults_name_their_place() {
    for (text, message) in [
        ("[[1, 2],\n [3, NaN]]", "line 2, column 6: \"NaN\" is not a finite"),
        ("[[1, 2],\n [3]]", "line 2, column 2: 1 entries"),
        ("[[1, null]]", "line 1, column 6"),
        ("[[[1]]]", "not a number"),
        ("[[1], 2]", "expected an array"),
        ("[[1]] [[2]]", "not valid JSON"),
        ("[]", "no entries"),
        (r#"[{"a": 1, "b": 2, "a": 3}]"#, "same key twice"),
        (r#"[{"a": 1}, {"b": 2}]"#, "\"a\" is missing"),
        (r#"{"index": ["x"], "data": [[1], [2]]}"#, "expected 2 names"),
    ] {
        assert_refused(read(text), &[message]);
    }
    assert_refused(read("[".repeat(100_000) + &"]".repeat(100_000)), &["not a number"]);
}

fn npy(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn npy_gives_the_exact_floats() {
    let entry = |bytes: Vec<u8>| read(bytes).unwrap().value.matrix().get(0, 0);
    let (double, single) = (Rational::try_from(0.1).unwrap(), Rational::try_from(0.1_f32).unwrap());
    assert_eq!(entry(npy("<f8", "False", "(1, 1)", &0.1_f64.to_le_bytes())), double);
    assert_eq!(entry(npy(">f8", "False", "(1,)", &0.1_f64.to_be_bytes())), double);
    assert_eq!(entry(npy("<f4", "False", "()", &0.1_f32.to_le_bytes())), single);
    let halves = [0x3c00_u16, 0xb555, 0x7bff, 1].map(u16::to_le_bytes).concat();
    assert_reads(read(npy("<f2", "False", "(4,)", &halves)), "1; -1365/4096; 65504; 1/16777216");
    assert_reads(read(npy("|i1", "False", "(2, 3)", &[1, 2, 3, 4, 5, 255])), "1 2 3; 4 5 -1");
    assert_reads(read(npy("|u1", "True", "(2, 3)", &[1, 2, 3, 4, 5, 255])), "1 3 5; 2 4 255");
    assert_reads(
        read(npy("<i8", "False", "(1,)", &i64::MIN.to_le_bytes())),
        "-9223372036854775808",
    );
    assert_reads(read(npy("|b1", "False", "(1, 2)", &[1, 0])), "1 0");
    assert_reads(read(npy("|b1", "False", "(3,)", &[0, 2, 255])), "0; 1; 1");
    assert_reads(read(npy("|u1", "False", "(1L, 2L)", &[7, 8])), "7 8");
}

#[test]
fn npy_faults_are_named() {
    let with_nan = [1.0, f64::NAN].map(f64::to_le_bytes).concat();
    assert_refused(read(npy("<f8", "False", "(1, 2)", &with_nan)), &["row 1, column 2", "NaN"]);
    assert_refused(read(npy("<f8", "False", "(1, 3)", &with_nan)), &["promises 24 bytes"]);
    assert_refused(read(npy("<c16", "False", "(1,)", &with_nan)), &["<c16"]);
    assert_refused(read(npy("<f8", "False", "(1, 1, 2)", &with_nan)), &["3 axes"]);
    let huge = npy("<f8", "False", "(9999999999999, 9999999999999)", &[]);
    assert!(matches!(read(huge), Err(Error::Limit(_))));
    let whole = npy("<f8", "False", "(1,)", &with_nan[..8]);
    assert!((6..whole.len()).all(|length| read(&whole[..length]).is_err()));
}
