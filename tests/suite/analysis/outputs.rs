//! The CSV and SVG files.

use super::Folder;
use crate::support::q;

/// The hollow dots, which mark the limits that a function does not attain.
fn hollow_dots(svg: &str) -> usize {
    svg.lines().filter(|line| line.starts_with("<circle") && line.contains("#FFFFFF")).count()
}

#[test]
fn the_table_lists_the_curve_exactly() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("analyze --loss zero_one_loss(4) --eps 1/3 --csv new/t.csv").status, 0);
    let table = folder.read("new/t.csv");
    let lines: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(lines[0], ["quantity", "surrogate", "depth", "eps", "name", "exact", "decimal"]);
    let curve: Vec<_> = lines.iter().filter(|line| line[0] == "calibration").collect();
    assert_eq!(curve.len(), 102);
    for line in curve {
        assert_eq!(q(line[5]), q(line[3]).square() / q("16"));
        assert!((q(line[6]) - q(line[5])).abs() < q("1e-17"));
    }
}

#[test]
fn names_stay_text() {
    let loss = ",\"=1+1,x\",sun\n@go,2,0\n\u{1b}[31m,0,1\n";
    let folder = Folder::with(&[("<b>&\u{1}.csv", loss)]);
    let run =
        folder.run("analyze --loss <b>&\u{1}.csv --scores [[1],[1]] --csv t.csv --plot p.svg");
    assert!(run.status == 0 && run.out.contains("over \\u{1b}[31m"), "{run:?}");
    let (table, svg) = (folder.read("t.csv"), folder.read("p.svg"));
    assert!(table.contains(",\"'=1+1,x\",") && table.contains(",'@go,"), "{table}");
    assert!(svg.contains("&lt;b&gt;&amp; .csv") && !svg.contains("<b>") && !svg.contains('\u{1}'));
}

#[test]
fn jumps_and_the_infinite_part_are_drawn() {
    let folder = Folder::with(&[]);
    // H and the bound each step to infinity; with block scores each also jumps at the level.
    for (flags, limits) in [("zero_one_loss(3)", 2), ("tree_loss([2,2],[1/2,1/2]) --depth 1", 4)] {
        assert_eq!(folder.run(&format!("analyze --plot p.svg --loss {flags}")).status, 0);
        let svg = folder.read("p.svg");
        assert!(svg.contains('∞') && hollow_dots(&svg) == limits, "{flags}: {}", hollow_dots(&svg));
    }
}

#[test]
fn degenerate_settings_are_drawn_or_refused() {
    let folder = Folder::with(&[]);
    for loss in ["[[0]]", "[[1,2],[1,2]]", "[[0,1e30],[1e30,0]]", "[[0,1e-30],[1e-30,0]]"] {
        let run = folder.run(&format!("analyze --loss {loss} --plot p.svg --csv t.csv"));
        assert!(run.status == 0 && folder.read("p.svg").trim_end().ends_with("</svg>"), "{run:?}");
    }
    let run = folder.run("analyze --loss [[0,1e400],[1,0]] --plot p.svg");
    assert!(run.status == 2 && run.err.contains("too large or too small to draw"), "{run:?}");
}

#[test]
fn the_figures_show_the_exact_levels() {
    let folder = Folder::with(&[]);
    let run = folder.run("figures out --items 3");
    assert_eq!((run.status, run.out.lines().count()), (0, 4), "{run:?}");
    assert!(folder.read("out/figure-1a.svg").contains("The level is 0,"));
    assert!(folder.read("out/figure-1b.svg").contains("7/166"));
    let levels = folder.read("out/figure-1c.svg");
    for value in ["17593/258024", "17593/136368"] {
        assert!(levels.contains(&format!("\n{}\n", q(value).to_decimal(3))), "{value}");
    }
    for at_a_thousand in ["\n0.253\n", "\n0.853\n", "\n1000\n"] {
        assert!(levels.contains(at_a_thousand), "{at_a_thousand}");
    }
    assert!(levels.contains("The lower bound equals the level"));
    assert!(folder.read("out/tree-trade-off.svg").contains("depth 4: 81 blocks"));
}
