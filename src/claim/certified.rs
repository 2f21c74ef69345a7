//! Certificates of the values that a claim computes.

use std::collections::HashSet;

use super::builtins::{Call, setting};
use crate::Result;
use crate::certificate::{self, Certificate};

/// A claim may make a million calls, and a certificate costs more than its value.
const CALLS: usize = 100;

#[derive(Default)]
pub(super) struct Certified {
    /// In order, without repeats.
    pub(super) texts: Vec<String>,
    seen: HashSet<String>,
    calls: usize,
}

impl Certified {
    /// Certifies a call that has succeeded, if its function has certificates.
    pub(super) fn add(&mut self, name: &str, call: &Call) {
        let certify: fn(&Call) -> Result<Certificate> = match name {
            "rank" => |call| certificate::rank(&call.get("A")?),
            "lower_bound" => |call| match call.optional("v")? {
                Some(v) => certificate::lower_bound_at(&setting(call)?, &call.get("eps")?, &v),
                None => certificate::lower_bound(&setting(call)?, &call.get("eps")?),
            },
            "calibration" => |call| certificate::calibration(&setting(call)?, &call.get("eps")?),
            "level" => |call| certificate::level(&setting(call)?),
            _ => return,
        };
        self.calls += 1;
        if self.calls > CALLS {
            return call.warn(format!("only the first {CALLS} values of a claim get certificates"));
        }
        match certify(call) {
            Ok(found) if self.seen.insert(found.text().into()) => {
                self.texts.push(found.text().into())
            }
            Ok(_) => {}
            Err(error) => call.warn(format!("a value of `{name}` has no certificate: {error}")),
        }
    }
}
