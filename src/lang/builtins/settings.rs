//! The settings that were used last. Claims ask many questions of one setting in a row, and a
//! setting keeps what those share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::calibration::{Baseline, Setting, Surrogate, Ties};
use crate::loss::Loss;
use crate::{Matrix, Result};

const MOST_SETTINGS: usize = 64;
/// In the matrices of all but the newest.
const MOST_ENTRIES: usize = 4_000_000;

/// Newest first.
#[derive(Default)]
pub(crate) struct RecentSettings(Mutex<Vec<Setting>>);

impl RecentSettings {
    fn lock(&self) -> MutexGuard<'_, Vec<Setting>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets them all.
    pub(crate) fn clear(&self) {
        self.lock().clear();
    }

    pub(super) fn get(
        &self,
        loss: &Loss,
        scores: &Matrix,
        (ties, baseline, surrogate): (Ties, Baseline, Surrogate),
    ) -> Result<Setting> {
        let same_matrices = |known: &Setting| {
            known.loss().offered_symmetries().len() == loss.offered_symmetries().len()
                && known.loss().matrix() == loss.matrix()
                && known.scores() == scores
        };
        let same_conventions = |known: &Setting| {
            (known.ties(), known.baseline(), known.surrogate()) == (ties, baseline, &surrogate)
        };
        let related = {
            let mut recent = self.lock();
            let same =
                recent.iter().position(|known| same_conventions(known) && same_matrices(known));
            if let Some(at) = same {
                recent[..=at].rotate_right(1);
                return Ok(recent[0].clone());
            }
            recent.iter().find(|known| same_matrices(known)).cloned()
        };
        let setting = related.map_or_else(|| Setting::new(loss, scores), Ok)?;
        let setting = setting.with_ties(ties).with_baseline(baseline).with_surrogate(surrogate);
        let mut recent = self.lock();
        let mut entries = 0;
        recent.truncate(MOST_SETTINGS - 1);
        recent.retain(|known| {
            entries += known.loss().rows() * (known.loss().cols() + known.scores().cols());
            entries <= MOST_ENTRIES
        });
        recent.insert(0, setting.clone());
        Ok(setting)
    }
}
