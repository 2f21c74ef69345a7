//! Newick and lists of edges.

use calibrex::Result;
use calibrex::io::{Loaded, Options, ParentColumn, load_tree};
use calibrex::loss::{Tree, tree_loss};

use super::{assert_refused, matrix, options, with_file};
use crate::support::q;

fn read_with(text: &str, options: &Options) -> Result<Loaded<Tree>> {
    with_file(text, |path| load_tree(path, options))
}

fn read(text: &str) -> Result<Loaded<Tree>> {
    read_with(text, &Options::default())
}

#[test]
fn every_way_of_writing_gives_the_same_loss() {
    for text in [
        "((cat:0.5,dog:1)pet:2,((oak:1/4):1):1)all;",
        "\u{feff}[&R] (\r\n ('cat' : 5e-1 [x], \"dog\"):2,\r\n ((oak:.25))\r\n):7",
        "all pet 2\npet cat 0.5\npet dog\nall plant\nplant tree\ntree oak 1/4\n",
        "Labels\n\nParent;Child;Length\nall;pet;2\npet;cat;0,5\npet;dog;1\nall;oak;2,25\n",
        "cat\tpet\t0.5\ndog\tpet\t1\npet\tall\t2\noak\tall\t2.25\ndog\tpet\t1\n",
        "id,parent_id,weight\nall,,\npet,all,2\ncat,pet,0.5\ndog,pet,1\noak,all,2.25\n",
        ",parent,child,length\n0,all,pet,2\n1,pet,cat,0.5\n2,pet,dog,1\n3,all,oak,2.25\n",
    ] {
        let tree = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")).value;
        assert_eq!(tree.leaf_names(), ["cat", "dog", "oak"], "{text:?}");
        let expected = matrix("0 1.5 4.75; 1.5 0 5.25; 4.75 5.25 0");
        assert_eq!(*tree_loss(&tree).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn newick_names_may_be_quoted_spaced_or_missing() {
    let tree = read("('it''s (a), b',red fox,,snow_owl);").unwrap().value;
    assert_eq!(tree.leaf_names(), ["it's (a), b", "red fox", "leaf 2", "snow_owl"]);
}

#[test]
fn a_deep_tree_needs_no_stack() {
    let text = format!("({}a{},b);", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(read(&text).unwrap().value.distance("a", "b").unwrap(), q("100002"));
}

#[test]
fn a_chain_needs_the_option() {
    let text = "a b\nb c\n";
    assert_refused(read(text), &["`parent`"]);
    for (column, leaf) in [(ParentColumn::First, "c"), (ParentColumn::Second, "a")] {
        let tree = read_with(text, &options(|o| o.parent = Some(column))).unwrap().value;
        assert_eq!(tree.leaf_names(), [leaf]);
    }
}

#[test]
fn what_was_assumed_is_reported() {
    assert!(read("a r\nb r\n").unwrap().warnings[0].contains("second column"));
    assert!(read("(a:2,b);").unwrap().warnings[0].contains("1 of the 2 edges"));
    assert_eq!(read("r a\nr b\n").unwrap().warnings, [""; 0]);
}

#[test]
fn faults_name_their_place() {
    for (text, place, cause) in [
        ("(a,\n(b,c);", "line 2, column 6", "expected `,` or `)`"),
        ("Title\n(a,b);", "line 2, column 1", "`skip`"),
        ("(a,b));", "line 1, column 6", "expected `;`"),
        ("(a,b);\n(c,d);", "line 2, column 1", "one tree"),
        ("(a,b:-1);", "line 1, column 6", "negative"),
        ("(a:NaN,b);", "line 1, column 4", "not a finite number"),
        ("(a,(b,a));", "line 1, column 7", "a second leaf"),
        ("(a,'b);", "line 1, column 4", "never closed"),
        ("r a\nr b\nc d\nd c\n", "line 3", "cycle"),
        ("r a\nr b\nc c\n", "line 3", "cycle"),
        ("r a\nr b\nr c\na c\n", "line 4, column 2", "already below \"r\", on line 3"),
        ("r a\nr b\ns c\n", "\"s\" (line 3)", "no parent"),
        ("upper lower\nr a\nr b\n", "line 1", "`header`"),
        ("r a 1\nr b -1\n", "line 2, column 3", "negative"),
        ("r a 1\nr b far\n", "line 2, column 3", "not a number"),
        ("r,a\nr,b\nr,\n", "line 3, column 2", "child is missing"),
        ("r a\nr b 1 2\n", "line 2, column 4", "expected only"),
    ] {
        assert_refused(read(text), &[place, cause]);
    }
}
