//! Reading stops when it is told to.

use calibrex::io::{Options, load, load_tree};
use calibrex::{Control, Error, Result, Stop};

use super::with_file;

/// What a reader itself returns under a control that is cancelled as it starts.
fn cancelled<T: Send>(read: impl FnOnce() -> Result<T> + Send) -> Option<Error> {
    let control = Control::new();
    let mut error = None;
    let _ = control.run(|| {
        control.cancel();
        error = read().err();
        Ok(())
    });
    error
}

#[test]
fn a_stop_is_not_taken_for_a_fault_of_the_file() {
    let stopped = Some(Error::Stopped(Stop::Cancelled));
    let plain = Options::default();
    assert_eq!(with_file("5,6\n", |path| cancelled(|| load(path, &plain))), stopped);
    assert_eq!(with_file("r a\nr b\n", |path| cancelled(|| load_tree(path, &plain))), stopped);
}
