//! A computation that is stopped half way gives no answer, and spoils no later one.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use calibrex::calibration::{Setting, Surrogate};
use calibrex::loss::{map_loss, sort_scores, zero_one_loss};
use calibrex::{Control, Error, Matrix, Result, Stop, certificate};

use crate::support::q;

fn quadratic() -> Setting {
    Setting::new(map_loss(4).unwrap(), &sort_scores(4).unwrap()).unwrap()
}

fn hinge() -> Setting {
    let setting = Setting::new(zero_one_loss(3).unwrap(), &Matrix::identity(3).unwrap());
    setting.unwrap().with_surrogate(Surrogate::WestonWatkins)
}

/// Runs `question` under a control that is cancelled at the report numbered `last`, and counts the
/// reports.
fn cancelled_at(
    last: usize,
    question: impl FnOnce() -> Result<String> + Send,
) -> (Result<String>, usize) {
    let control = Control::new();
    let reports = Arc::new(AtomicUsize::new(0));
    let (switch, counter) = (control.clone(), reports.clone());
    let control = control.with_progress(move |_, _| {
        if counter.fetch_add(1, Ordering::Relaxed) + 1 == last {
            switch.cancel();
        }
    });
    (control.run(question), reports.load(Ordering::Relaxed))
}

#[test]
fn each_question_stops_at_once_and_can_be_asked_again() {
    type Question = fn(&Setting) -> Result<String>;
    let questions: [(fn() -> Setting, Question); 7] = [
        (quadratic, |s| Ok(s.level()?.value.to_string())),
        (quadratic, |s| Ok(s.calibration(&q("1/4"))?.value.to_string())),
        (quadratic, |s| Ok(s.curve()?.to_string())),
        (quadratic, |s| Ok(s.lower_bound(&q("1/2"))?.value.to_string())),
        (quadratic, |s| Ok(s.bound_curve()?.to_string())),
        (quadratic, |s| Ok(certificate::level(s)?.text().into())),
        (hinge, |s| Ok(s.curve()?.to_string())),
    ];
    for (fresh, question) in questions {
        let (answer, reports) = cancelled_at(0, || question(&fresh()));
        assert!(answer.is_ok() && reports > 0);
        for last in [1, reports.div_ceil(2), reports] {
            let setting = fresh();
            let stopped = cancelled_at(last, || question(&setting));
            assert_eq!(stopped, (Err(Error::Stopped(Stop::Cancelled)), last));
            assert_eq!(question(&setting), answer);
        }
    }
}

#[test]
fn a_listener_may_unwind_and_leaves_the_setting_sound() {
    for fresh in [quadratic, hinge] {
        let setting = fresh();
        let watched = setting.clone().with_progress(|_, _| panic::resume_unwind(Box::new(7_u8)));
        let payload = panic::catch_unwind(AssertUnwindSafe(|| watched.curve())).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&7_u8));
        assert_eq!(setting.curve(), fresh().curve());
    }
}
