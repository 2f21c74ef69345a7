//! A report says so where its figures could mislead, and loses no file in silence.

use serde_json::{Value, json};

use super::{Folder, report};
use crate::support::calibrex;

const TREES: [(&str, &str); 2] =
    [("ab.nwk", "((a:1,b:2,c:5):1,(d:1,e:1):9);"), ("ba.nwk", "((b:2,a:1,c:5):1,(d:1,e:1):9);")];

fn level_and_order(of: &Value) -> Value {
    json!([of["level"], of["depends_on_order"], of["level_in_any_order"]])
}

#[test]
fn not_consistent_means_with_argmax() {
    let run = calibrex(&["analyze", "--loss", "map_loss(3)", "--scores", "sort_scores(3)"]);
    assert!(run.out.contains("is not consistent with argmax"), "{}", run.out);
}

#[test]
fn a_level_that_depends_on_the_order_of_the_lines_comes_with_one_that_does_not() {
    let folder = Folder::with(&TREES);
    let run = |flags: &str| folder.run(&format!("analyze --depth 1 --loss {flags}"));
    let worst = &run("ab.nwk --json --ties worst").json()["surrogates"][0];
    assert_eq!(worst["depends_on_order"], false);
    let in_any_order = worst["level"].as_str().unwrap();

    for (file, level) in [("ab.nwk", "6"), ("ba.nwk", "7")] {
        let report = run(&format!("{file} --json")).json();
        for part in [&report["surrogates"][0], &report["trade_off"][0]] {
            assert_eq!(level_and_order(part), json!([level, true, in_any_order]));
        }
        assert_eq!(level_and_order(&report["trade_off"][1]), json!(["0", null, null]));

        let text = run(&format!("{file} --csv t.csv")).out;
        assert!(text.contains("The level depends on the order"), "{text}");
        assert!(text.contains(&format!("in any order is η = {in_any_order}")), "{text}");
        assert!(text.contains("At depth 1, the level depends"), "{text}");
        let line = format!("\nlevel_in_any_order,quadratic,,,,{in_any_order},");
        assert!(folder.read("t.csv").contains(&line));
    }
}

#[test]
fn a_level_that_holds_in_every_order_has_no_caveat() {
    let flags = ["--loss", "tree_loss([2, 3], [1/2, 1/2])", "--depth", "1"];
    assert_eq!(level_and_order(&report(&flags)["surrogates"][0]), json!(["1/2", false, "1/2"]));
    assert!(!calibrex(&[&["analyze"], &flags[..]].concat()).out.contains("order"));
}

#[test]
fn rewards_get_a_warning_and_losses_do_not() {
    let folder = Folder::with(&[
        ("similar.csv", ",a,b,c\na,1.0,0.5,0.25\nb,0.5,1.0,0.4\nc,0.25,0.4,1.0\n"),
        ("shuffled.csv", ",a,b,c\nb,0,9,0\nc,0,0,9\na,9,0,0\nabstain,4,4,4\n"),
        ("headed.csv", "a,b\n5,1\n2,7\n"),
        ("prefixed.csv", ",true_a,true_b\npred_A,5,1\npred_B,1,5\n"),
        ("reversed.csv", ",a,b\nb,1,0\na,0,1\n"),
        ("actions.csv", ",rain,sun\ngo,2,0\nstay,0,1\n"),
    ]);
    let rewards = [
        "similar.csv",
        "shuffled.csv",
        "headed.csv",
        "prefixed.csv",
        "identity(3)",
        "[[9,1,1],[1,9,5],[1,1,4]]",
    ];
    let losses = ["reversed.csv", "actions.csv", "zero_one_loss(3)", "[[1,1],[1,1]]", "[[1],[0]]"];
    for (inputs, is_reward) in [(&rewards[..], true), (&losses[..], false)] {
        for loss in inputs {
            let run = folder.run(&format!("analyze --json --loss {loss}"));
            assert_eq!(
                (run.status, run.err.contains("rewards")),
                (0, is_reward),
                "{loss}: {run:?}"
            );
            assert_eq!(run.json()["warnings"][0].is_string(), is_reward);
        }
    }
}

#[test]
fn no_output_replaces_another_or_an_input() {
    let folder = Folder::with(&[("l.csv", "0,2\n3,0\n"), TREES[0]]);
    let root = folder.0.path();
    let mut cases = vec![
        ("l.csv --plot f --csv f".to_owned(), "same file"),
        ("l.csv --plot f.svg --csv ./new/../f.svg".into(), "same file"),
        (format!("l.csv --plot new/f.svg --csv {}/new/f.svg", root.display()), "same file"),
        ("l.csv --csv new/../l.csv".into(), "overwritten"),
        ("load(\"l.csv\") --csv l.csv".into(), "overwritten"),
        ("identity(2) --scores 2*load(\"./l.csv\") --csv l.csv".into(), "overwritten"),
        ("tree_loss(load_tree(\"ab.nwk\")) --csv ab.nwk".into(), "overwritten"),
    ];
    #[cfg(unix)]
    for (target, link, flags, message) in [
        (".", "here", "--plot f.svg --csv here/f.svg", "same file"),
        ("f.csv", "dangling", "--plot dangling --csv f.csv", "same file"),
        ("l.csv", "alias", "--csv alias", "overwritten"),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        cases.push((format!("l.csv {flags}"), message));
    }
    let files = || root.read_dir().unwrap().count();
    let before = files();
    for (flags, message) in cases {
        let run = folder.run(&format!("analyze --loss {flags}"));
        assert!(run.status == 2 && run.err.contains(message), "{flags}: {run:?}");
        assert_eq!((files(), folder.read("l.csv").as_str()), (before, "0,2\n3,0\n"));
    }
    assert_eq!(folder.run("analyze --loss l.csv --plot new/f --csv f").status, 0);
}
