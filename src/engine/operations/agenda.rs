//! The cases of an operation that get the full audit.

use std::collections::HashMap;

use crate::Result;
use crate::audit::{Candidate, Counts, Report, SavedFloats, Screen, Sifting, Tally};

/// Why a case gets it.
enum Purpose {
    /// Its verdict is that of so many cases, which are all the same.
    Verdict(usize),
    /// It has been counted, and may be the worst.
    Rank(Candidate),
}

pub(super) struct Agenda {
    cases: usize,
    /// The numbers of a few cases, in order, if a screen has settled the others.
    few: Option<Vec<(usize, Purpose)>>,
    pub(super) settled: Counts,
}

impl Agenda {
    pub(super) fn of_all(cases: usize) -> Self {
        Self { cases, few: None, settled: Counts::default() }
    }

    /// For real arrays of one length.
    pub(super) fn screened(screen: &Screen, x: &SavedFloats, got: &SavedFloats) -> Result<Self> {
        let mut sifting = Sifting::default();
        sifting.sift(screen, 0, x.real_parts(), got.real_parts())?;
        let mut alike = HashMap::new();
        for case in &sifting.unsettled {
            alike.entry([case.x, case.got].map(f64::to_bits)).or_insert((case.number, 0)).1 += 1;
        }
        let unsettled = alike.into_values().map(|(first, count)| (first, Purpose::Verdict(count)));
        let candidates = sifting.worst.into_candidates().into_iter();
        let candidates = candidates.map(|one| (one.case.number, Purpose::Rank(one)));
        let mut few = Vec::from_iter(unsettled.chain(candidates));
        few.sort_unstable_by_key(|(number, _)| *number);
        let settled = Counts { passed: sifting.passed, failed: sifting.failed, undecided: 0 };
        Ok(Self { cases: few.len(), few: Some(few), settled })
    }

    pub(super) fn len(&self) -> usize {
        self.cases
    }

    /// The number of the case at this place.
    pub(super) fn case(&self, at: usize) -> usize {
        self.few.as_ref().map_or(at, |few| few[at].0)
    }

    /// What the report on the case at this place adds to the tally.
    pub(super) fn tally(&self, at: usize, report: Report) -> Result<Tally> {
        let count = match self.few.as_ref().map(|few| &few[at].1) {
            None => 1,
            Some(Purpose::Verdict(count)) => *count,
            Some(Purpose::Rank(candidate)) => candidate.confirm(report.verdict()).map(|()| 0)?,
        };
        Ok(Tally::of(self.case(at), count, report))
    }
}
