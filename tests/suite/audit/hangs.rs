//! Code under test that never returns, and slow code that does.

use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use calibrex::assert_audit;
use calibrex::audit::{self, Generator, Matrices, Report, Scalars, Search, Verdict};

const BRIEF: Duration = Duration::from_millis(300);

/// Power iteration, which waits for a vector to settle. Under a nilpotent matrix the vector
/// vanishes, becomes NaN, and never does.
fn largest_eigenvalue(a: &[Vec<f64>]) -> Report {
    let mut x = [1.0, 1.0];
    loop {
        let image = [0, 1].map(|row| a[row][0] * x[0] + a[row][1] * x[1]);
        let size = image[0].hypot(image[1]);
        let next = image.map(|entry| entry / size);
        if next == x {
            return audit::compare(size, 0);
        }
        x = next;
        // A thread that is left behind should not take a core from the other tests.
        thread::sleep(Duration::from_millis(100));
    }
}

/// The one small matrix that the tests need. With so brief a patience, a loaded machine could make
/// any other input look like a hang.
struct Nilpotent;

impl Generator for Nilpotent {
    type Input = Vec<Vec<f64>>;

    fn small(&self) -> Vec<Self::Input> {
        let mut small = Matrices::square(2..=2).small();
        small.retain(|a| *a == [[0.0, 0.0], [1.0, 0.0]]);
        small
    }

    fn hard(&self, _: u64) -> Self::Input {
        unreachable!("the search ends at the hang")
    }

    fn simpler(&self, _: &Self::Input) -> Vec<Self::Input> {
        unreachable!("a hang is not shrunk")
    }
}

#[test]
fn a_nilpotent_chain_is_among_the_inputs() {
    let chain = vec![vec![0.0, 0.0, 0.0], vec![1.0, 0.0, 0.0], vec![0.0, 1.0, 0.0]];
    assert!(Matrices::<f64>::square(1..=6).small().contains(&chain));
    let wide = Matrices::<f64>::square(5..=5).with_wide_range();
    let is_chain = |a: Vec<Vec<f64>>| a.concat().iter().sum::<f64>() == 4.0 && a[4][3] == 1.0;
    assert!((0..100).any(|seed| is_chain(wide.hard(seed))));
}

#[test]
fn a_detached_search_returns_the_input_that_hangs() {
    let search = Search::new(Nilpotent).with_patience(BRIEF);
    let outcome = search.run_detached(|a| largest_eigenvalue(a));
    assert_eq!(outcome.verdict(), Verdict::Fail);
    assert_eq!(outcome.counterexample().unwrap(), &[[0.0, 0.0], [1.0, 0.0]]);
    assert!(outcome.to_string().contains("it gave no answer in 300ms"), "{outcome}");
}

#[test]
fn a_detached_search_is_otherwise_the_same_search() {
    let search = Search::new(Scalars::<f32>::new()).with_patience(None);
    let root = |&x: &f32| audit::compare((x * x).sqrt(), x.abs());
    assert_eq!(search.run_detached(root).to_string(), search.run(root).to_string());
    let panicking = search.run_detached(|&x| audit::compare([x][x as usize], x));
    assert!(panicking.to_string().contains("it panicked: index out of bounds"));
}

#[test]
fn a_hang_ends_the_process_with_its_input() {
    const IN_CHILD: &str = "CALIBREX_TEST_HANG";
    if env::var_os(IN_CHILD).is_some() {
        _ = Search::new(Nilpotent).with_patience(BRIEF).run(|a| largest_eigenvalue(a));
        return;
    }
    let child = Command::new(env::current_exe().unwrap())
        .args(["--exact", "audit::hangs::a_hang_ends_the_process_with_its_input"])
        .env(IN_CHILD, "1")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&child.stderr);
    assert_eq!(child.status.code(), Some(1), "{text}");
    assert!(text.contains("search: failed\n  input      [[0.0, 0.0], [1.0, 0.0]]"), "{text}");
    assert!(text.contains("it gave no answer in 300ms"), "{text}");
}

#[test]
fn without_patience_slow_code_is_waited_for() {
    let search = Search::new(Scalars::<f64>::new().within(1.0..=1.0)).with_patience(BRIEF);
    assert_audit!(search.with_patience(None).run_detached(|&x| {
        thread::sleep(2 * BRIEF);
        audit::compare(x, x)
    }));
}
