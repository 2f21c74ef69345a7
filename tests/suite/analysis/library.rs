//! Reports without the command.

use std::time::Duration;

use calibrex::analysis::{OmissionReason, Request, analyze, figures};
use calibrex::loss::{Tree, map_loss, map_scores, zero_one_loss};
use calibrex::{Control, Error, Stop};

use super::report;
use crate::support::{calibrex, q};

#[test]
fn the_library_gives_what_the_command_prints() {
    let source = "tree_loss([2, 2], [1/2, 1/2])";
    let tree = Tree::regular(&[2, 2], &[q("1/2"), q("1/2")]).unwrap();
    let mut request = Request::for_tree(tree).unwrap().with_depth(1).unwrap();
    request.loss_source = source.into();
    let analysis = analyze(&request).unwrap();
    assert_eq!(analysis.surrogates[0].level, Some(q("1/2")));

    let flags = ["--loss", source, "--depth", "1"];
    assert_eq!(serde_json::to_value(&analysis).unwrap(), report(&flags));
    assert_eq!(format!("{analysis}\n"), calibrex(&[&["analyze"], &flags[..]].concat()).out);
}

#[test]
fn a_bad_request_is_an_error() {
    let spoilers: [fn(&mut Request); 4] = [
        |request| request.eps = vec![q("1"), q("0")],
        |request| request.radius = q("-1"),
        |request| request.q_max = q("0"),
        |request| request.surrogates.clear(),
    ];
    for spoil in spoilers {
        let mut request = Request::new(zero_one_loss(2).unwrap());
        spoil(&mut request);
        assert!(matches!(analyze(&request), Err(Error::Invalid(_))), "{request:?}");
    }
    assert!(figures(2).is_err() && figures(usize::MAX).is_err());
}

#[test]
fn a_deadline_leaves_parts_out_and_a_cancellation_ends_the_report() {
    let request = Request::new(map_loss(4).unwrap()).with_scores(map_scores(4).unwrap()).unwrap();

    // The level is the first part to report progress, and here outlasts its time by doing so.
    let time = Duration::from_secs(2);
    let slow =
        Control::new().with_timeout(time).with_progress(move |_, _| std::thread::sleep(time));
    let analysis = slow.run(|| analyze(&request)).unwrap();
    assert_eq!((analysis.loss.rows, &analysis.surrogates[0].level), (24, &None));
    let mut essential = analysis.left_out.iter().filter(|part| part.is_essential);
    assert_eq!(essential.next().map(|part| &part.reason), Some(&OmissionReason::OutOfTime));

    let control = Control::new();
    let switch = control.clone();
    let cancelled = control.with_progress(move |_, _| switch.cancel()).run(|| analyze(&request));
    assert_eq!(cancelled.err(), Some(Error::Stopped(Stop::Cancelled)));
}

#[test]
fn the_manual_shows_the_report_as_it_is() {
    let run = calibrex(&["analyze", "--loss", "examples/data/animals.nwk", "--depth", "2"]);
    let page = include_str!("../../../docs/analyze.md");
    assert!(page.contains(&format!("```text\n{}```", run.out)), "{}", run.out);
}
