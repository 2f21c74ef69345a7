//! Every cell of a table is read as an entry or a name, or a message says that it was left out.

use calibrex::io::{Delimiter, Loaded, Options, Table};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use super::{assert_reads, assert_refused, assert_warns, matrix, options, read, read_with};
use crate::support::seeded;

#[test]
fn an_empty_row_never_vanishes_in_silence() {
    let skip_empty = options(|o| o.skip_empty = true);
    for (text, line, rest) in [
        ("x,y\n0,1\n,\n2,0\n", "line 3", "0 1; 2 0"),
        ("x\ty\n\t\n0\t1\n2\t0\n", "line 2", "0 1; 2 0"),
        ("score\n0.9\n\"\"\n0.25\n", "line 3", ".9; .25"),
        ("0.9\n0.25\n\"\"\n", "line 3", ".9; .25"),
    ] {
        assert_refused(read(text), &[line, "`skip_empty`"]);
        assert_reads(read_with(text, &skip_empty), rest);
    }
    assert_warns(read("x,y\n0,1\n2,0\n,\n"), "line 4 was skipped as empty");
    assert_warns(read("x y\n0 1\n2 0\n \n"), "line 4 was skipped as empty");
    assert_reads(read("x,\n0.9,\n0.25,\n,\n"), ".9; .25");
    assert_warns(read("0.9\n\n0.25\n"), "above line 3");
    // A row of NaN would have kept its name, so this is a spacer.
    assert_reads(read(",x,y\na,0,1\n,,\nb,2,0\n"), "0 1; 2 0");
}

#[test]
fn an_empty_column_never_vanishes_in_silence() {
    for text in ["x,y,z\n5,1,\n3,4,\n", "x y z\n5 1 \n3 4 \n", "x,y,z\n5,1\n3,4\n"] {
        assert_refused(read(text), &["line 1, column 3", "\"z\" has no entries", "`skip` to 1"]);
        assert_reads(read_with(text, &options(|o| o.skip = 1)), "5 1; 3 4");
    }
    assert_refused(read("x\ty\n5\t\n3\t\n"), &["\"y\" has no entries"]);
    assert_refused(read("x,y,z\n5,1,\n3,4,\n7,8,9\n"), &["line 2, column 3", "empty"]);
    assert_warns(read("5,1,\n3,4,\n"), "column 3 is empty");
    assert_eq!(read(",a,\nx,5,1\n").unwrap().value.column_names().unwrap(), ["a", ""]);
}

#[test]
fn a_name_that_starts_like_a_comment_needs_the_option() {
    for name in ["% off", "# of days", "#2", "%"] {
        let text = format!(",x,y\nkeep,0,1\n{name},2,3\ndrop,4,0\n");
        assert_refused(read(&text), &["line 3", "`comments`"]);
        assert_reads(read_with(&text, &options(|o| o.comments = Some(false))), "0 1; 2 3; 4 0");
        assert_reads(read_with(&text, &options(|o| o.comments = Some(true))), "0 1; 4 0");
    }
    assert_refused(read("#,x,y\n7,0,1\n4,2,3\n"), &["line 1", "`comments`"]);
    assert_warns(read("5,6\n# 1,2\n7,8\n"), "line 2 was skipped as a comment");
    assert_warns(read("% right,% wrong\n5,6\n"), "line 1 was skipped as a comment");
    let octave = "# name: A\n# rows: 2\n# columns: 2\n 5 6\n 7 8\n\n\n";
    assert_eq!(read(octave).unwrap().warnings, [""; 0]);
}

#[test]
fn integer_labels_need_the_option() {
    for (text, without) in [
        ("0\n1\n0\n1\n", "1; 0; 1"),
        ("action,1,2,3\nwait,5,1,2\nact,3,4,7\n", "5 1 2; 3 4 7"),
        ("dose,1,2\nwait,5,1\nact,3,4\n", "5 1; 3 4"),
        ("8,4\na,5,1\nb,3,4\n", "5 1; 3 4"),
        ("class,30,7\nwait,5,1\nact,3,4\n", "5 1; 3 4"),
    ] {
        assert_refused(read(text), &["line 1", "`header`"]);
        assert_reads(read_with(text, &options(|o| o.header = Some(true))), without);
    }
    for text in [
        "year,x,y\n2019,5,1\n2020,3,4\n",
        "season,x,y\n2019,5,1\n2020,3,4\n",
        "user_id,x,y\n71,5,1\n8,3,4\n",
        "x,y\n71,5,1\n8,3,4\n",
    ] {
        assert_refused(read(text), &["line 2, column 1", "`row_names`"]);
        assert_reads(read_with(text, &options(|o| o.row_names = Some(true))), "5 1; 3 4");
    }
    assert_warns(read("dose,10,20,50\nwait,5,1,2\n"), "`header`");
    assert_warns(read("1,2,3\n0.5,0.25,0.1\n"), "`header`");
    assert_warns(read("x,y\nNone,1\nnull,2\n0.5,3\n"), "`row_names`");
    for plain in ["a,1,2\nb,3,4\n", "x,y\n1,2\n3,4\n5,6\n", "1 2 3\n4 5 6\n7 8 10\n", "0.0\n1.0\n"]
    {
        assert_eq!(read(plain).unwrap().warnings, [""; 0], "{plain:?}");
    }
}

#[test]
fn decimal_commas_in_one_column_need_the_option() {
    for (text, column) in [
        ("score\n486,4\n1369,7\n", "486.4; 1369.7"),
        ("mean score\n486,4\n-1,5\n", "486.4; -1.5"),
        ("score\n486\n0,5\n", "486; .5"),
        ("486\n12\n0,5\n", "486; 12; .5"),
    ] {
        assert_refused(read(text), &["`delimiter`", "\"semicolon\""]);
        let one_column = options(|o| o.delimiter = Some(Delimiter::Semicolon));
        assert_reads(read_with(text, &one_column), column);
    }
    let two_columns = options(|o| o.delimiter = Some(Delimiter::Comma));
    assert_reads(read_with("score\n486,4\n1369,7\n", &two_columns), "486 4; 1369 7");
    assert_reads(read("Loss\n0,2\n3,0\n"), "0 2; 3 0");
}

#[test]
fn a_stated_header_never_takes_the_first_row() {
    let header = options(|o| o.header = Some(true));
    assert_reads(read_with("mean score\n0.9\n0.25\n", &header), ".9; .25");
    assert_refused(read_with("Costs\n5;6;7\n8;9;1\n", &header), &["line 1"]);
}

#[test]
fn percentages_are_entries_unless_only_a_margin_has_them() {
    assert_reads(read(",a,b\r\na,0%,50%\r\nb,25%,0%\r\n"), "0 1/2; 1/4 0");
    assert_reads(read("0 %;12,5\u{a0}%\n-1e1%;1\n"), "0 1/8; -1/10 1");
    assert_reads(read("10%\n20%\n"), ".1; .2");
    assert_reads(read("10%,20%\n30%,0\n"), ".1 .2; .3 0");
    assert_refused(read("1,1/3%\n"), &["not a number"]);
    for text in ["5%,95%\n7,2\n3,4\n", ",x,y\n25%,7,2\n50%,3,4\n", "q,x,y\nmin,7,2\n50%,3,4\n"] {
        assert_reads(read(text), "7 2; 3 4");
    }
    assert_reads(read(",0,1\nmin,7,2\n50%,3,4\n"), "7 2; 3 4");
}

#[test]
fn tables_from_r_keep_their_names() {
    for (text, rows, columns) in [
        ("\"V1\" \"V2\"\n\"1\" 0.5 1\n\"2\" 3 7\n", ["1", "2"], ["V1", "V2"]),
        ("\"8\" \"4\"\n\"9\" 0.5 1\n\"5\" 3 7\n", ["9", "5"], ["8", "4"]),
        ("\"\",\"V1\",\"V2\"\n\"1\",0.5,1\n\"2\",3,7\n", ["1", "2"], ["V1", "V2"]),
        ("\"x\" \"5\\\" y\"\n\"b c\" 0.5 1\n\"d\\\"e\" 3 7\n", ["b c", "d\"e"], ["x", "5\" y"]),
        ("\"x\",\"y\"\n\"c:\\\",0.5,1\n\"d\\\"e\",3,7\n", ["c:\\", "d\"e"], ["x", "y"]),
    ] {
        let table = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).value;
        assert_eq!(*table.matrix(), matrix(".5 1; 3 7"), "{text:?}");
        assert_eq!(table.row_names().unwrap(), rows);
        assert_eq!(table.column_names().unwrap(), columns);
    }
    assert_reads(read("\"x\"\n\"1\" 0.5\n\"2\" 3\n"), ".5; 3");
}

#[test]
fn a_header_may_start_with_a_bracket() {
    for header in ["[0-1),[1-2)", "[kg],[m]", "\"[0, 1)\",\"[1, 2)\"", "{a},{b}", "(0-1],(1-2]"] {
        assert_reads(read(format!("{header}\n5,1\n3,4\n")), "5 1; 3 4");
    }
    assert_refused(read("[1,\n2,\n3,\n"), &["not valid JSON"]);
}

/// A table as a program would save it. An entry of `""` is a NaN.
#[derive(Debug)]
struct Saved {
    entries: Vec<Vec<&'static str>>,
    header: Option<Vec<&'static str>>,
    row_names: Option<Vec<&'static str>>,
    /// `None` leaves the corner out, as R does.
    corner: Option<&'static str>,
    delimiter: &'static str,
}

impl Saved {
    fn lines(&self) -> Vec<Vec<&'static str>> {
        let corner = self.corner.filter(|_| self.row_names.is_some());
        let header = self.header.iter().map(|names| corner.iter().chain(names).copied().collect());
        let rows = self.entries.iter().enumerate().map(|(row, entries)| {
            self.row_names.iter().map(|names| &names[row]).chain(entries).copied().collect()
        });
        header.chain(rows).collect()
    }

    fn text(&self) -> String {
        let write = |line: &Vec<&str>| match line[..] {
            [""] => "\"\"\n".into(),
            _ => line.join(self.delimiter) + "\n",
        };
        self.lines().iter().map(write).collect()
    }

    fn is_complete(&self) -> bool {
        !self.entries.iter().flatten().contains(&"")
    }

    fn is_read_as(&self, table: &Table) -> bool {
        let same = |ours: &Option<Vec<&str>>, theirs: Option<&[String]>| {
            ours.as_ref().map(|names| names.join("\n")) == theirs.map(|names| names.join("\n"))
        };
        self.is_complete()
            && *table.matrix() == matrix(&self.entries.iter().map(|row| row.join(" ")).join(";"))
            && same(&self.header, table.column_names())
            && same(&self.row_names, table.row_names())
    }

    /// The options that a user would give, who knows what the file holds.
    fn follow(&self, message: &str, options: &mut Options) {
        if message.contains("`header`") || message.contains("as a title") {
            options.header = Some(self.header.is_some());
        }
        if message.contains("`row_names`") {
            options.row_names = Some(self.row_names.is_some());
        }
        if message.contains("`comments`") {
            options.comments = Some(false);
        }
        if message.contains("`delimiter`") {
            options.delimiter = self.delimiter.parse().ok();
        }
    }
}

const WORDS: [&str; 8] = ["a", "b c", "% off", "# days", "[0-1)", "(none)", "x1", "id"];

fn saved_table(
    entries: &'static [&'static str],
    names: &'static [&'static str],
) -> impl Strategy<Value = Saved> {
    let names =
        move |count| prop::option::of(prop::sample::subsequence(names, count).prop_shuffle());
    (1..5_usize, 1..5_usize).prop_flat_map(move |(rows, cols)| {
        let entries = prop::collection::vec(prop::collection::vec(select(entries), cols), rows);
        let corner = prop::option::of(select(&["", "name", "case"][..]));
        (entries, names(cols), names(rows), corner, select(&[",", ";", "\t"][..])).prop_map(
            |(entries, header, row_names, corner, delimiter)| Saved {
                entries,
                header,
                row_names,
                corner,
                delimiter,
            },
        )
    })
}

fn count_cells(Loaded { value: table, .. }: &Loaded<Table>) -> usize {
    let names = table.row_names().into_iter().chain(table.column_names()).flatten();
    table.matrix().rows() * table.matrix().cols() + names.filter(|name| !name.is_empty()).count()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_table_with_words_for_names_is_read_rightly_once_the_advice_is_followed(
        saved in saved_table(&["0", "1", "2", "3", "17", "2019", "0.5", "-1/3"], &WORDS),
    ) {
        let mut options = Options::default();
        for _ in 0..5 {
            let message = match read_with(saved.text(), &options) {
                Ok(loaded) if saved.is_read_as(&loaded.value) => return Ok(()),
                Ok(loaded) => loaded.warnings.join("\n"),
                Err(error) => error.to_string(),
            };
            // A header that starts like a comment may be skipped as one, at no cost in entries.
            if saved.text().trim_start().starts_with(['#', '%']) && saved.header.is_some() {
                options.comments.get_or_insert(false);
            }
            saved.follow(&message, &mut options);
        }
        prop_assert!(false, "{:?} with {options:?}: {:?}", saved.text(), read_with(saved.text(), &options));
    }

    #[test]
    fn no_cell_is_lost_in_silence(
        saved in saved_table(&["0", "1", "5", "0.5", "25%", "", ""], &["a", "b c", "% off", "0", "1", "2", "7", "5%"]),
    ) {
        let lines = saved.lines();
        let is_remark = saved.header.is_some() && lines[0] == ["% off"];
        let Ok(loaded) = read(saved.text()) else { return Ok(()) };
        if loaded.warnings.is_empty() && !is_remark {
            // Only the corner is neither an entry nor a name.
            let cells = lines.iter().flatten().filter(|cell| !cell.is_empty()).count();
            let table = &loaded.value;
            let has_corner = table.row_names().is_some() && table.column_names().is_some();
            let lost = cells.checked_sub(count_cells(&loaded));
            prop_assert!(lost.is_some_and(|lost| lost <= usize::from(has_corner)), "{:?}: {table:?}", saved.text());
        }
    }

    #[test]
    fn a_table_with_a_nan_is_never_read_in_silence(
        saved in saved_table(&["0.0", "1.5", "0.25", "", ""], &["a", "b c", "x1", "y", "z"]),
    ) {
        if let (false, Ok(loaded)) = (saved.is_complete(), read(saved.text())) {
            prop_assert!(!loaded.warnings.is_empty(), "{:?}: {:?}", saved.text(), loaded.value);
        }
    }

    #[test]
    fn the_options_settle_any_names(
        saved in saved_table(&["0", "1", "2", "0.5"], &["a", "% off", "0", "1", "2", "2019", "5%"]),
    ) {
        let stated = options(|o| {
            o.header = Some(saved.header.is_some());
            o.row_names = Some(saved.row_names.is_some());
            o.comments = Some(false);
            o.delimiter = saved.delimiter.parse().ok();
        });
        let loaded = read_with(saved.text(), &stated);
        prop_assert!(loaded.as_ref().is_ok_and(|loaded| saved.is_read_as(&loaded.value)), "{:?}: {loaded:?}", saved.text());
    }
}
