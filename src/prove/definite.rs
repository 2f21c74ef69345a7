//! The sign of the determinant of a definite matrix, such as XᵀX + λI.
//!
//! The determinant has a high degree, but the form vᵀAv is a short sum of squares. At the cofactors
//! of the last row, the form is the determinant times the leading minor before it. So the sign of
//! the form gives those of the leading minors, one after another. A need not be symmetric.

use itertools::iproduct;

use super::algebra::Effort;
use super::derivation::Step;
use super::explorer::Explorer;
use super::region::{Ground, Region, condition};
use crate::number::{Field, Relation};
use crate::poly::{Minors, RationalFunction};
use crate::{Result, control};

impl Explorer {
    /// Learns the sign of the determinant, if the matrix is readily seen to be definite. Or else
    /// that it is not 0, if it divides what is known not to be, as in Woodbury's identity.
    pub(crate) fn study_determinant(&mut self, minors: &mut Minors) -> Result<()> {
        let determinant = minors.determinant()?;
        if minors.matrix.rows >= 2 && !determinant.variables().is_empty() {
            let region = self.for_one_proof();
            let is_definite = region.signs_of_leading_minors(minors).is_some();
            if let Some(polynomial) = determinant.as_polynomial().filter(|_| !is_definite) {
                region.as_factor_of_nonzero(polynomial);
            }
        }
        control::poll()
    }
}

impl Region {
    fn strict_sign(&self, value: &RationalFunction) -> Option<Relation> {
        self.known_sign(value).filter(|sign| matches!(sign, Relation::Greater | Relation::Less))
    }

    fn signs_of_leading_minors(&mut self, minors: &mut Minors) -> Option<()> {
        let sign = self.evident_sign(minors.matrix.get(0, 0))?;
        for order in 2..=minors.matrix.rows {
            let [before, minor] = [order - 1, order].map(|order| minors.leading(order).ok());
            let (before, minor) = (before?.normalised(), minor?.normalised());
            if self.strict_sign(&minor).is_some() {
                continue;
            }
            let sign_before = self.strict_sign(&before)?;
            let product = condition(&(&before * &minor), sign)?;
            self.use_form(minors, order, sign_before, sign)?;
            self.signs.learn(&product);
            let own = if sign == sign_before { Relation::Greater } else { Relation::Less };
            self.by_pattern(&[before, minor], |u| {
                vec![(u[0].clone(), sign_before), (&u[0] * &u[1], sign), (u[1].clone(), own)]
            })?;
        }
        Some(())
    }

    /// Proves the sign of the form of a leading block, for every v whose last entry has the sign
    /// `of_last`, and has the checker apply that to the cofactors of the block's last row.
    fn use_form(
        &mut self,
        minors: &mut Minors,
        order: usize,
        of_last: Relation,
        sign: Relation,
    ) -> Option<()> {
        minors.matrix.entries().iter().try_for_each(|entry| self.admit(entry))?;
        let mut general = self.scope();
        let v = (0..order).map(|at| general.declare(&format!("direction[[{at}]]")).ok());
        let v: Vec<_> = v.collect::<Option<_>>()?;
        general.learn(&condition(&v[order - 1], of_last)?, Ground::Assumed);
        let terms =
            iproduct!(0..order, 0..order).map(|(a, b)| minors.matrix.get(a, b) * &v[a] * &v[b]);
        let goal = condition(&RationalFunction::total(terms).normalised(), sign)?;
        general.by_algebra(&goal, Effort::Brief)?;
        let (Step::Use(lemma, mut values), _) = general.steps.pop()? else { return None };

        values.truncate(self.symbols.len());
        for col in 0..order {
            let cofactor = minors.cofactor(order, order - 1, col).ok()?.normalised();
            self.admit(&cofactor)?;
            values.push(cofactor);
        }
        self.record(Step::Use(lemma, values));
        Some(())
    }
}
