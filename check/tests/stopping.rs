//! A caller can stop a check in the middle of any long step.

use std::cell::Cell;

use calibrex_check::{Fault, check_until};

/// How often the checker asks whether to stop, if it is told to at the question `last`.
fn questions(certificate: &str, last: usize) -> (usize, Option<Fault>) {
    let asked = Cell::new(0);
    let verdict = check_until(certificate, || asked.replace(asked.get() + 1) + 1 >= last);
    (asked.get(), verdict.err().map(|rejection| rejection.fault))
}

#[test]
fn one_long_product_is_interrupted() {
    // Modulo 2, the 0-1 loss of an even size is its own inverse.
    let size = 100;
    let indices = String::from_iter((0..size).map(|index| format!("{index} ")));
    let inverse = (0..size * size).map(|at| if at / size == at % size { "0 " } else { "1 " });
    let certificate = format!(
        "calibrex-certificate 1 rank zero_one_loss {size} = {size} basis ({indices})
        coordinates over 1 rows ({indices}) modulo 2 inverse over 1 {} end",
        String::from_iter(inverse)
    );
    let (asked, fault) = questions(&certificate, usize::MAX);
    assert!(asked > 40 && fault.is_none(), "{asked} questions, {fault:?}");
    for last in [1, asked / 2, asked] {
        assert_eq!(questions(&certificate, last), (last, Some(Fault::Stopped)));
    }
}
