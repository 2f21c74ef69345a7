//! The excess of a named hinge as Σ weight · slack, for scores that are free on each of some blocks.
//!
//! For each q, some best scores that pick j are given by integer potentials in a bounded region. In
//! each case below the floor is the dual of the least risk, so its largest value is that risk.
//!
//! **Weston–Watkins.** With v = L(c,y) + f_c − f_y, take flows 0 ≤ α(c,y) ≤ q_y that balance at each
//! block. Then Σ α (f_c − f_y) = 0, so risk − Σ αL = Σ (q_y − α) v₊ + α (−v)₊.
//!
//! **Crammer–Singer.** With t_y ≥ f_c + L(c,y), the risk is the least Σ q_y (t_y − f_y). Take flows
//! α ≥ 0 with Σ_c α(c,y) = q_y that balance likewise. Then risk − Σ αL = Σ α (t_y − f_c − L(c,y)).
//!
//! For both, every kink and every condition is on a difference. So a least risk is attained where
//! the f and t are multiples of the loss's common divisor, and those multiples are the potentials.
//!
//! **Lee–Lin–Wahba.** With u = 1 + f and r = Lq, the risk is r·u₊ and Σu = k. Scaling u₊ down to
//! that sum keeps the order and does not raise the risk, so u ≥ 0. The vertices of those that are
//! largest at j are u = kx/Σx, for potentials x of zeros and ones. Take any λ that is at most each
//! block's mean r̄. Then risk − kλ = Σ (r̄_c − λ) u_c.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};

use super::region::{Cap, Region};
use crate::calibration::problem::Problem;
use crate::calibration::surrogate::Surrogate;
use crate::linalg::dot;
use crate::loss::{Permutation, Symmetry};
use crate::number::integer;
use crate::{Limit, Matrix, Rational, Result};

const SIDE: Limit = Limit::new("the predictions or labels of a named hinge, by branching", 128);
const WESTON_WATKINS: Limit = Limit::new("the labels of weston_watkins, by branching", 32);
const STEPS: Limit =
    Limit::new("a loss's largest entry over the entries' common divisor, by branching", 1000);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Hinge {
    CrammerSinger,
    WestonWatkins,
    LeeLinWahba,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    /// q_y.
    Mass(usize),
    /// α(c,y).
    Flow(usize, usize),
    /// q_y − α(c,y).
    Spare(usize, usize),
    /// λ.
    Least,
    /// r̄_c − λ.
    Regret(usize),
}

/// A linear function of weights, as `(index, coefficient)`.
pub(super) type Form = Vec<(usize, Rational)>;

/// (x[`plus`] − x[`minus`] + `offset`)₊.
#[derive(Clone, Copy, Default)]
pub(super) struct Slack {
    pub(super) plus: usize,
    pub(super) minus: usize,
    pub(super) offset: i64,
}

impl Slack {
    #[inline]
    pub(super) fn at(self, difference: i64) -> i64 {
        (difference + self.offset).max(0)
    }
}

/// A quantity that must not be negative.
pub(super) struct Weight {
    name: Name,
    pub(super) slack: Slack,
    /// What it equals, unless it is a variable. It names only variables.
    pub(super) definition: Option<Form>,
}

/// What a symmetry does to a model.
pub(super) struct Action {
    pub(super) weights: Permutation,
    pub(super) potentials: Permutation,
}

pub(in crate::calibration::polyhedral) struct Model {
    hinge: Hinge,
    pub(super) loss: Matrix,
    /// For each prediction, the first that always has the same score.
    block_of: Vec<usize>,
    /// What the potentials count.
    unit: Rational,
    /// The loss in those units, by rows. Lee–Lin–Wahba has no use for it.
    margins: Vec<i64>,
    /// The first are the q_y.
    pub(super) weights: Vec<Weight>,
    index: HashMap<Name, usize>,
    /// Each is 0.
    pub(super) equations: Vec<Form>,
    /// A lower bound on the least risk.
    pub(super) floor: Form,
}

/// For each row of the scores the first that equals it, if they span all that is constant on those.
fn blocks(problem: &Problem) -> Option<Vec<usize>> {
    let basis = &problem.geometry().basis;
    let mut firsts = HashMap::new();
    let first = |row| *firsts.entry(basis.row(row)).or_insert(row);
    let block_of = (0..basis.rows()).map(first).collect();
    (firsts.len() == basis.cols()).then_some(block_of)
}

/// The common divisor of a loss's entries, and the entries over it.
fn in_units(loss: &Matrix) -> Result<(Rational, Vec<i64>)> {
    let numerators = (0..loss.rows()).flat_map(|row| loss.numerators().row(row)).collect_vec();
    let divisor = integer::try_gcd(&numerators)?.max(integer::ONE);
    let steps = |entry| {
        let steps = i64::try_from(&integer::div_exact(entry, &divisor)).unwrap_or(i64::MAX);
        STEPS.check(steps).map(|()| steps)
    };
    let margins = numerators.iter().map(steps).try_collect()?;
    Ok((Rational::ratio(divisor, loss.denominator().clone()), margins))
}

impl Model {
    /// Under argmax. `None` if the method is not for this surrogate, loss or span of scores.
    pub(in crate::calibration::polyhedral) fn new(
        named: &Surrogate,
        problem: &Problem,
    ) -> Result<Option<Self>> {
        let loss = problem.loss().matrix();
        let (k, m) = (loss.rows(), loss.cols());
        let hinge = match named {
            Surrogate::CrammerSinger if k == m => Hinge::CrammerSinger,
            Surrogate::WestonWatkins if k == m => Hinge::WestonWatkins,
            Surrogate::LeeLinWahba => Hinge::LeeLinWahba,
            _ => return Ok(None),
        };
        if hinge == Hinge::WestonWatkins {
            WESTON_WATKINS.check(m)?;
        }
        SIDE.check(k.max(m))?;
        let Some(block_of) = blocks(problem) else { return Ok(None) };
        let (unit, margins) = match hinge {
            Hinge::LeeLinWahba => (Rational::ONE, Vec::new()),
            _ if loss.entries().unique().nth(m).is_some() => return Ok(None),
            _ => in_units(loss)?,
        };
        let mut model = Self {
            hinge,
            loss: loss.clone(),
            block_of,
            unit,
            margins,
            weights: Vec::new(),
            index: HashMap::new(),
            equations: Vec::new(),
            floor: Vec::new(),
        };
        for y in 0..m {
            model.add(Name::Mass(y), Slack::default(), None);
        }
        match hinge {
            Hinge::LeeLinWahba => model.add_regrets(),
            _ => model.add_flows(),
        }
        Ok(Some(model))
    }

    fn add(&mut self, name: Name, slack: Slack, definition: Option<Form>) -> usize {
        self.index.insert(name, self.weights.len());
        self.weights.push(Weight { name, slack, definition });
        self.weights.len() - 1
    }

    fn add_flows(&mut self) {
        let k = self.loss.rows();
        let mut balances = vec![Form::new(); k];
        let mut totals = (0..k).map(|y| vec![(y, -Rational::ONE)]).collect_vec();
        for (c, y) in iproduct!(0..k, 0..k) {
            let margin = self.margins[c * k + y];
            let flow = if self.hinge == Hinge::CrammerSinger {
                self.add(Name::Flow(c, y), Slack { plus: k + y, minus: c, offset: -margin }, None)
            } else if c != y {
                let flow =
                    self.add(Name::Flow(c, y), Slack { plus: y, minus: c, offset: -margin }, None);
                let spare = Some(vec![(y, Rational::ONE), (flow, -Rational::ONE)]);
                self.add(Name::Spare(c, y), Slack { plus: c, minus: y, offset: margin }, spare);
                flow
            } else {
                continue;
            };
            totals[y].push((flow, Rational::ONE));
            balances[self.block_of[c]].push((flow, Rational::ONE));
            balances[self.block_of[y]].push((flow, -Rational::ONE));
            self.floor.push((flow, self.loss.get(c, y)));
        }
        if self.hinge == Hinge::CrammerSinger {
            self.equations = totals;
        }
        self.equations.extend(balances);
    }

    fn add_regrets(&mut self) {
        let k = self.loss.rows();
        let least = self.add(Name::Least, Slack::default(), None);
        self.floor.push((least, k.into()));
        for (_, block) in (0..k).into_group_map_by(|&c| self.block_of[c]).into_iter().sorted() {
            let total = |y| block.iter().map(|&c| self.loss.get(c, y)).sum::<Rational>();
            let means = (0..self.loss.cols()).map(|y| (y, total(y) / Rational::from(block.len())));
            let regret = means.chain([(least, -Rational::ONE)]).collect_vec();
            for c in block {
                let slack = Slack { plus: c, minus: k, offset: 0 };
                self.add(Name::Regret(c), slack, Some(regret.clone()));
            }
        }
    }

    /// The number of potentials. One for each prediction comes first.
    pub(super) fn potentials(&self) -> usize {
        match self.hinge {
            Hinge::CrammerSinger => 2 * self.loss.rows(),
            Hinge::WestonWatkins => self.loss.rows(),
            Hinge::LeeLinWahba => self.loss.rows() + 1,
        }
    }

    /// The potential that stands for 0, if the slacks are divided by the sum of the others.
    pub(super) fn ground(&self) -> Option<usize> {
        (self.hinge == Hinge::LeeLinWahba).then_some(self.loss.rows())
    }

    /// Potentials of scores that pick a prediction, among which are best ones for each q.
    pub(super) fn picking(&self, chosen: usize) -> Region {
        let k = self.loss.rows();
        let cap = |plus: usize, minus: usize, most: i64| Cap { plus, minus, most };
        let largest = self.margins.iter().copied().max().unwrap_or(0);
        let mut caps = Vec::new();
        for (c, &first) in self.block_of.iter().enumerate() {
            caps.extend([cap(c, chosen, 0), cap(c, first, 0), cap(first, c, 0)]);
        }
        let spread = match self.hinge {
            // Narrowing a wider step between sorted scores to the largest margin raises no term.
            Hinge::WestonWatkins => (k as i64 - 1) * largest,
            // Raising a score to that far below the chosen one changes no t.
            Hinge::CrammerSinger => {
                caps.extend(
                    (0..k).flat_map(|c| [cap(chosen, c, largest), cap(k + c, chosen, largest)]),
                );
                let above = |(c, y): (usize, usize)| cap(c, k + y, -self.margins[c * k + y]);
                caps.extend(iproduct!(0..k, 0..k).map(above));
                2 * largest
            }
            Hinge::LeeLinWahba => {
                caps.extend((0..k).map(|c| cap(k, c, -i64::from(c == chosen))));
                1
            }
        };
        let region = Region::new(self.potentials(), spread).within(caps);
        region.expect("equal scores pick every prediction")
    }

    /// The least factor of the slacks, where `most` bounds the differences of the potentials.
    pub(super) fn factor(&self, most: impl Fn(usize, usize) -> i64) -> Rational {
        match self.ground() {
            Some(k) => Rational::new(k as i64, (0..k).map(|c| most(c, k)).sum()),
            None => self.unit.clone(),
        }
    }

    pub(super) fn scores(&self, x: &[i64]) -> Vec<Rational> {
        let factor = self.factor(|a, b| x[a] - x[b]);
        let score = |own: &i64| match self.ground() {
            Some(ground) => &factor * Rational::from(own - x[ground]) - Rational::ONE,
            None => &factor * Rational::from(own - x[0]),
        };
        x[..self.loss.rows()].iter().map(score).collect()
    }

    /// The risk straight from the hinge's formula, if it admits the scores.
    pub(super) fn risk(&self, f: &[Rational], q: &[Rational]) -> Result<Option<Rational>> {
        let predictions = || 0..self.loss.rows();
        let violation = |c: usize, y: usize| self.loss.get(c, y) + &f[c] - &f[y];
        let on_label = |y| match self.hinge {
            Hinge::CrammerSinger => {
                predictions().map(|c| violation(c, y)).max().unwrap_or_default()
            }
            Hinge::WestonWatkins => {
                predictions().filter(|&c| c != y).map(|c| violation(c, y).positive_part()).sum()
            }
            Hinge::LeeLinWahba => predictions()
                .map(|c| self.loss.get(c, y) * (&f[c] + Rational::ONE).positive_part())
                .sum(),
        };
        let is_admitted = predictions().all(|c| f[c] == f[self.block_of[c]])
            && (self.hinge != Hinge::LeeLinWahba || f.iter().sum::<Rational>().is_zero());
        is_admitted.then(|| dot(&(0..q.len()).map(on_label).collect_vec(), q)).transpose()
    }

    /// Whether a symmetry of the loss is one of the hinge and the blocks, too.
    pub(super) fn is_preserved_by(&self, symmetry: &Symmetry) -> bool {
        let block = |c| self.block_of[symmetry.predictions.image(c)];
        (self.hinge == Hinge::LeeLinWahba || symmetry.predictions == symmetry.labels)
            && self.block_of.iter().enumerate().all(|(c, &first)| block(c) == block(first))
    }

    /// For a symmetry that [preserves](Self::is_preserved_by) it.
    pub(super) fn action(&self, Symmetry { predictions, labels }: &Symmetry) -> Action {
        let k = self.loss.rows();
        let rows = (0..k).map(|c| predictions.image(c)).collect_vec();
        let cols = (0..self.loss.cols()).map(|y| labels.image(y)).collect_vec();
        let image = |(own, weight): (usize, &Weight)| {
            let renamed = match weight.name {
                Name::Mass(y) => Name::Mass(cols[y]),
                Name::Flow(c, y) => Name::Flow(rows[c], cols[y]),
                Name::Spare(c, y) => Name::Spare(rows[c], cols[y]),
                Name::Least => Name::Least,
                Name::Regret(c) => Name::Regret(rows[c]),
            };
            if renamed == weight.name { own } else { self.index[&renamed] }
        };
        let maxima = cols.iter().map(|y| k + y).filter(|_| self.hinge == Hinge::CrammerSinger);
        Action {
            weights: Permutation::from_images(self.weights.iter().enumerate().map(image)),
            potentials: Permutation::from_images(rows.iter().copied().chain(maxima)),
        }
    }
}
