//! Many values of one function through a [`Screen`]. Those that it settles are counted, and only
//! the few that may be the worst need the full audit.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::screen::{Bounds, Screen};
use crate::audit::verdict::Verdict;
use crate::error::require;
use crate::{Result, control};

/// Where more cases than this are too close to rank, the full audit ranks only the likeliest.
const LONGEST_SHORTLIST: usize = 1024;
const CASES_PER_JOB: usize = 1 << 13;

#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub(crate) number: usize,
    pub(crate) x: f64,
    pub(crate) got: f64,
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) case: Case,
    verdict: Verdict,
    bounds: Bounds,
}

impl Candidate {
    /// At its lower bound or its upper one. Floats that are not negative have the order of their bits.
    #[inline]
    fn rank(&self, end: usize, counts_verdict: bool) -> impl Ord + use<> {
        let fails = counts_verdict && self.verdict == Verdict::Fail;
        (fails, self.bounds[end].to_bits(), Reverse(self.case.number))
    }

    /// Holds the screen to the verdict of the full audit.
    pub(crate) fn confirm(&self, verdict: Verdict) -> Result<()> {
        let Case { x, got, .. } = self.case;
        // An audit that was stopped has no verdict.
        control::poll()?;
        require!(verdict == self.verdict, Bug: "two audits differ on the result {got:e} at {x:e}");
        Ok(())
    }
}

/// The cases that may rank highest. The order in which they come does not matter.
#[derive(Default)]
pub(crate) struct Shortlist<const COUNTS_VERDICT: bool> {
    /// The one with the highest lower bound.
    surest: Option<Candidate>,
    others: Vec<Candidate>,
}

impl<const COUNTS_VERDICT: bool> Shortlist<COUNTS_VERDICT> {
    #[inline]
    fn offer(&mut self, mut candidate: Candidate) {
        let surest = self.surest.get_or_insert(candidate);
        let reached = surest.rank(0, COUNTS_VERDICT);
        if candidate.rank(1, COUNTS_VERDICT) <= reached
            || candidate.case.number == surest.case.number
        {
            return;
        }
        if candidate.rank(0, COUNTS_VERDICT) > reached {
            std::mem::swap(surest, &mut candidate);
        }
        self.others.push(candidate);
        if self.others.len() == 2 * LONGEST_SHORTLIST + 1 {
            self.shorten(LONGEST_SHORTLIST + 1);
        }
    }

    fn shorten(&mut self, length: usize) {
        let reached = self.surest.map(|surest| surest.rank(0, COUNTS_VERDICT));
        self.others.retain(|other| Some(other.rank(1, COUNTS_VERDICT)) > reached);
        self.others.sort_unstable_by_key(|other| Reverse(other.rank(1, COUNTS_VERDICT)));
        self.others.dedup_by_key(|other| other.case.number);
        self.others.truncate(length);
    }

    fn add(&mut self, other: Self) {
        other.surest.into_iter().chain(other.others).for_each(|candidate| self.offer(candidate));
    }

    pub(crate) fn into_candidates(mut self) -> Vec<Candidate> {
        self.shorten(LONGEST_SHORTLIST);
        self.others.extend(self.surest);
        self.others
    }
}

#[derive(Default)]
pub(crate) struct Sifting {
    pub(crate) passed: usize,
    pub(crate) failed: usize,
    /// By the verdict, and then the share of what is allowed.
    pub(crate) worst: Shortlist<true>,
    /// By ULPs.
    pub(crate) least_accurate: Shortlist<false>,
    /// In order. They are not counted.
    pub(crate) unsettled: Vec<Case>,
}

impl Sifting {
    /// Takes in more cases, which are numbered from `first`.
    pub(crate) fn sift(
        &mut self,
        screen: &Screen,
        first: usize,
        x: &[f64],
        got: &[f64],
    ) -> Result<()> {
        assert_eq!(x.len(), got.len());
        let jobs = x.par_chunks(CASES_PER_JOB).zip(got.par_chunks(CASES_PER_JOB)).enumerate();
        let parts = jobs.map(|(job, (x, got))| {
            control::poll()?;
            let mut part = Self::default();
            part.worst.surest = self.worst.surest;
            part.least_accurate.surest = self.least_accurate.surest;
            for ((&x, &got), number) in x.iter().zip(got).zip(first + job * CASES_PER_JOB..) {
                part.take(screen, Case { number, x, got });
            }
            Ok(part)
        });
        for part in parts.collect::<Result<Vec<_>>>()? {
            self.passed += part.passed;
            self.failed += part.failed;
            self.worst.add(part.worst);
            self.least_accurate.add(part.least_accurate);
            self.unsettled.extend(part.unsettled);
        }
        Ok(())
    }

    #[inline]
    fn take(&mut self, screen: &Screen, case: Case) {
        let Some(screened) = screen.judge(case.x, case.got) else {
            return self.unsettled.push(case);
        };
        let verdict = screened.verdict;
        *(if verdict == Verdict::Pass { &mut self.passed } else { &mut self.failed }) += 1;
        self.worst.offer(Candidate { case, verdict, bounds: screened.excess });
        self.least_accurate.offer(Candidate { case, verdict, bounds: screened.ulps });
    }
}
