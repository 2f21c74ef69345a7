//! The layouts in which hierarchies are published.

use calibrex::Result;
use calibrex::io::{Delimiter, Layout, Loaded, Options, load_tree};
use calibrex::loss::{Tree, tree_loss};
use itertools::Itertools;
use proptest::prelude::*;

use super::{assert_refused, assert_warns, matrix, options, with_file};
use crate::support::{calibrex_in, q, seeded};

fn read_with(text: &str, options: &Options) -> Result<Loaded<Tree>> {
    with_file(text, |path| load_tree(path, options))
}

fn read(text: &str) -> Result<Loaded<Tree>> {
    read_with(text, &Options::default())
}

fn read_as(layout: Layout, text: &str) -> Result<Loaded<Tree>> {
    read_with(text, &options(|o| o.layout = Some(layout)))
}

#[track_caller]
fn assert_pets(result: Result<Loaded<Tree>>) {
    let tree = result.unwrap().value;
    assert_eq!((tree.leaf_names(), tree.depth()), (vec!["cat", "dog", "red oak"], 2));
    assert_eq!(*tree_loss(&tree).unwrap(), matrix("0 2 4; 2 0 4; 4 4 0"));
}

#[test]
fn every_layout_gives_the_same_tree() {
    for (layout, text) in [
        (Layout::Edges, "all,pet\nall,tree\npet,cat\npet,dog\ntree,red oak\n"),
        (Layout::Children, "all\tpet\ttree\npet\tcat\tdog\ntree\tred oak\n"),
        (Layout::Children, "parent,children\npet,cat,dog\ncat\ntree,red oak,\nall,pet,tree\n"),
        (Layout::ParentIndex, "pet -1\ntree -1\ncat 0\ndog 0\nred oak 1\n"),
        (Layout::ParentIndex, "name,parent\ncat,4\ndog,4\nred oak,5\nall,-1\npet,3\ntree,3\n"),
        (Layout::Paths, "pet,cat\npet,dog\ntree,red oak\n"),
        (Layout::Paths, "coarse_label;fine_label\npet;cat\npet;dog\ntree;red oak\npet;cat\n"),
        (Layout::Paths, "Labels,\nfamily,species\npet,cat\npet,dog\ntree,red oak\n"),
        (Layout::Paths, "Labels\n\n,l1,l2\n0,pet,cat\n1,pet,dog\n2,tree,red oak\n"),
    ] {
        assert_pets(read_as(layout, text));
    }
}

#[test]
fn a_layout_is_told_if_no_other_fits() {
    assert_pets(read("all\tpet\ttree\npet\tcat\tdog\ntree\tred oak\n"));
    assert_pets(read("pet -1\ntree -1\ncat 0\ndog 0\nred oak 1\n"));
    let chain = read("Tree\nparent_id,id,dist\na,b,2\nb,c,0.5\n").unwrap().value;
    assert_eq!(chain.distance("a", "c").unwrap(), q("2.5"));
    assert_warns(read("life,pet,cat\nlife,pet,dog\nlife,tree,oak\n"), "layout=\"paths\"");
    for (text, layouts) in [
        ("a b c\nb d e\n", "\"children\" or \"paths\""),
        ("0 -1\n1 0\n2 0\n", "\"edges\" or \"parent_index\""),
        ("pet,cat\npet,dog\ntree,oak\n", "\"paths\""),
        ("0 1 2\n1 3 4\n2 5 6\n", "\"children\""),
    ] {
        assert_refused(read(text), &["`layout`", layouts]);
    }
}

#[test]
fn a_name_may_recur_under_different_parents() {
    let tree = read_as(Layout::Paths, "a,x,other\nb,x,other\nb,x,b\nc\n").unwrap().value;
    assert_eq!(tree.leaf_names(), ["other (line 1)", "other (line 2)", "b", "c"]);
    assert_eq!(*tree_loss(&tree).unwrap(), matrix("0 6 6 4; 6 0 2 4; 6 2 0 4; 4 4 4 0"));
}

#[test]
fn paths_account_for_every_line_and_column() {
    assert_warns(read_as(Layout::Paths, "a\na,b\na,c\n"), "line 1 was skipped as part of another");
    assert_warns(read_as(Layout::Paths, "upper,lower\na,b\na,c\n"), "`header`");
    assert_warns(read_as(Layout::Paths, "family,species,note\na,b,x\na,c,y\n"), "\"note\"");
    assert_warns(read_as(Layout::Paths, "cat,pet\ndog,pet\n"), "top rank");
    let numbered = "id,family,species\n1,pet,cat\n2,pet,dog\n3,tree,red oak\n";
    assert_refused(read_as(Layout::Paths, numbered), &["`row_names`"]);
    let mut stated = options(|o| o.layout = Some(Layout::Paths));
    stated.row_names = Some(true);
    assert_pets(read_with(numbered, &stated));
    stated.row_names = None;
    for (mark, delimiter) in [("/", Delimiter::Slash), (" > ", Delimiter::Arrow)] {
        let text = "pet|cat\npet|dog\ntree|red oak\n".replace('|', mark);
        assert_refused(read_as(Layout::Paths, &text), &["`delimiter`"]);
        stated.delimiter = Some(delimiter);
        assert_pets(read_with(&text, &stated));
    }
}

#[test]
fn faults_name_their_place() {
    for (layout, text, place, cause) in [
        (Layout::Children, "r a b\na c b\n", "line 2, column 3", "already below \"r\""),
        (Layout::Children, "r a b\ns c d\n", "\"s\" (line 2)", "no parent"),
        (Layout::Children, "r a b\nc\n", "line 2", "no parent and no child"),
        (Layout::Children, "r,a,,b\n", "line 1, column 3", "missing"),
        (Layout::ParentIndex, "a -1\nb 2\n", "line 2, column 2", "from 0 to 1"),
        (Layout::ParentIndex, "a -1\nb x\n", "line 2, column 2", "\"x\""),
        (Layout::ParentIndex, "a -1\nb 0 0\n", "line 2", "expected a name"),
        (Layout::ParentIndex, "a -1\nb 2\nc 1\n", "", "cycle"),
        (Layout::ParentIndex, "a 0\nb 0\n", "", "marks the top"),
        (Layout::Paths, "a,b,c\na,,d\n", "line 2, column 2", "missing"),
    ] {
        assert_refused(read_as(layout, text), &[place, cause]);
    }
}

#[test]
fn only_a_column_of_lengths_gives_lengths() {
    let distance = |result: Result<Loaded<Tree>>| result.unwrap().value.distance("a", "b").unwrap();
    let table = |name: &str| format!("parent,child,{name}\nall,a,120\nall,b,30\n");
    assert_refused(read(&table("count")), &["line 1, column 3", "`lengths`"]);
    assert_eq!(
        distance(read_with(&table("count"), &options(|o| o.lengths = Some(true)))),
        q("150")
    );
    let without = read_with(&table("count"), &options(|o| o.lengths = Some(false)));
    assert_warns(without.clone(), "column 3 (\"count\") was left out");
    assert_eq!(distance(without), q("2"));
    assert_eq!(distance(read(&table("branch_len"))), q("150"));
    assert_warns(read("parent,child,note\nall,a,old\nall,b,new\n"), "(\"note\") was left out");
    assert_refused(read("all,% off\nall,b\n% off,a\n"), &["line 3", "`comments`"]);
}

#[test]
fn newick_comments_may_hold_brackets() {
    for comment in [r"[x\[y\]]", r"[x\]y]", "[x[y]z]", "[x[y]", r"[c:\]"] {
        let tree = read(&format!("(a:1{comment},b[z]:2);")).unwrap().value;
        assert_eq!(tree.distance("a", "b").unwrap(), q("3"), "{comment}");
    }
}

#[test]
fn the_command_and_the_language_take_a_layout() {
    let folder = tempfile::tempdir().unwrap();
    let run = |text: &str, arguments: &[&str]| {
        std::fs::write(folder.path().join("f"), text).unwrap();
        calibrex_in(folder.path(), arguments)
    };
    let indexed = "a -1\nb -1\nc 0\nd 0\n";
    assert!(run(indexed, &["analyze", "--loss", "f"]).err.contains("`layout`"));
    for (text, flags, labels) in [
        (indexed, &["--layout", "parent_index"][..], 3),
        ("top p q r\np a b\nq c\n", &[], 4),
        ("parent,child,count\nall,a,120\nall,b,30\n", &["--lengths", "false"], 2),
        ("(blank),a,b\na,0,1\nb,1,0\n", &[], 2),
    ] {
        let report = run(text, &[&["analyze", "--json", "--loss", "f"], flags].concat());
        assert_eq!(report.json()["loss"]["columns"], labels, "{text}");
    }
    let loss = run("a,x\nb,x\n", &["eval", r#"tree_loss(load_tree("f", layout="paths"))[0][1]"#]);
    assert_eq!(loss.out.trim(), "4");
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Node 0 is the root, and each later node hangs below an earlier one.
    #[test]
    fn any_tree_survives_every_layout(
        choices in prop::collection::vec(any::<prop::sample::Index>(), 1..12),
        delimiter in prop::sample::select(&[",", "\t", " "]),
    ) {
        let count = choices.len() + 1;
        let parent = |&node: &usize| (node > 0).then(|| choices[node - 1].index(node));
        let children = |node| (0..count).filter(move |child| parent(child) == Some(node));
        let lineage = |node| std::iter::successors(Some(node), parent).collect_vec();
        let line = |nodes: Vec<usize>| nodes.iter().map(|node| format!("n{node}")).join(delimiter);
        let (inner, leaves): (Vec<_>, Vec<_>) = (0..count).partition(|&n| children(n).count() > 0);
        let index = |node| parent(&node).map_or(-1, |above| above as i64);
        for (layout, text) in [
            (Layout::Children, inner.iter().map(|&n| line([n].into_iter().chain(children(n)).collect())).join("\n")),
            (Layout::ParentIndex, (0..count).map(|n| format!("n{n}{delimiter}{}", index(n))).join("\n")),
            (Layout::Paths, leaves.iter().map(|&n| line(lineage(n).into_iter().rev().collect())).join("\n")),
        ] {
            let told = read(&text);
            if let Err(error) = &told {
                prop_assert!(error.to_string().contains("set the option"), "{text:?}: {error}");
            }
            for tree in told.into_iter().chain([read_as(layout, &text).unwrap()]) {
                prop_assert_eq!(tree.value.leaf_names().len(), leaves.len(), "{:?}", text);
                for [a, b] in leaves.iter().copied().array_combinations() {
                    let steps = |from, to| lineage(from).iter().filter(|n| !lineage(to).contains(n)).count();
                    let distance = tree.value.distance(&format!("n{a}"), &format!("n{b}")).unwrap();
                    prop_assert_eq!(distance, q(&(steps(a, b) + steps(b, a)).to_string()));
                }
            }
        }
    }
}

#[test]
fn a_doubtful_header_and_joined_ranks_are_named() {
    assert_warns(
        read_as(Layout::Paths, "people,family\nanimal,dog\nanimal,cat\n"),
        "may be a lineage",
    );
    for (text, mark) in
        [("A > B > C\nA > B > D\nA > E\n", "\">\""), ("a/b/c\na/b/d\na/e\n", "\"/\"")]
    {
        assert_refused(read(text), &[mark, "`layout` to \"paths\""]);
    }
}
