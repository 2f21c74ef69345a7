//! Theorem 3's bound, the calibration function H and the level, for the quadratic surrogate.
//!
//! Each is an extreme over pairs of a better prediction i and a chosen one j. A certificate bounds
//! every pair, and shows one that reaches the value. For a pair, a = Lᵀ(e_j − e_i). For weights
//! λ ≥ 0, u = Σ λ_c (e_j − e_c) and b = LᵀPu. Scores f that pick j have u·f ≥ 0, so that
//! ‖Pu‖ ‖f + PLq‖ ≥ Pu·(f + PLq) ≥ b·q.

use super::matrix::{Matrix, Sparse};
use super::prelude::*;
use super::span::Span;
use super::{family, orbits};

/// A number, or `None` for +∞.
type Value = Option<BigRational>;

fn spell(value: &Value) -> String {
    value.as_ref().map_or("inf".into(), BigRational::to_string)
}

fn read_value(reader: &mut Reader, name: &str, work: &Work) -> Checked<Value> {
    (!reader.accept("inf")).then(|| reader.non_negative(name, work)).transpose()
}

fn is_below(a: &Value, b: &Value, work: &Work) -> Checked<bool> {
    match (a, b) {
        (Some(a), Some(b)) => work.less(a, b),
        _ => Ok(a.is_some() && b.is_none()),
    }
}

/// Reads L and F, and spells them.
fn matrices(reader: &mut Reader, work: &Work) -> Checked<(Matrix, Matrix, String)> {
    let (loss, l) = family::read(reader, work)?;
    let (scores, f) = family::read(reader, work)?;
    ensure!(
        loss.rows == scores.rows && loss.rows >= 1 && loss.cols >= 1,
        Malformed: "the shapes of the matrices do not fit"
    );
    Ok((loss, scores, format!("{l}, {f}")))
}

#[derive(Clone, Copy)]
struct Conventions {
    first_wins: bool,
    baseline_is_all: bool,
}

impl Conventions {
    fn read(reader: &mut Reader) -> Checked<(Self, String)> {
        reader.expect("ties")?;
        let ties = reader.one_of(&["first", "worst"])?;
        reader.expect("baseline")?;
        let baseline = reader.one_of(&["all", "scores"])?;
        let conventions = Self { first_wins: ties == "first", baseline_is_all: baseline == "all" };
        Ok((conventions, format!("ties=\"{ties}\", baseline=\"{baseline}\"")))
    }
}

struct Setting<'a> {
    loss: Matrix,
    span: Span,
    /// W, with PL = BW.
    projected: Matrix,
    conventions: Conventions,
    work: &'a Work<'a>,
}

/// e_j − e_i.
fn difference(i: usize, j: usize) -> [(usize, BigInt); 2] {
    [(j, BigInt::one()), (i, -BigInt::one())]
}

impl<'a> Setting<'a> {
    fn read(
        reader: &mut Reader,
        loss: Matrix,
        scores: &Matrix,
        conventions: Conventions,
        work: &'a Work,
    ) -> Checked<Self> {
        let span = Span::read(reader, scores, work)?;
        Ok(Self { projected: span.coordinates(&loss, work)?, loss, span, conventions, work })
    }

    fn pair(&self, reader: &mut Reader) -> Checked<(usize, usize)> {
        let (i, j) = (reader.index(self.loss.rows)?, reader.index(self.loss.rows)?);
        ensure!(i != j, "a pair needs two different predictions");
        Ok((i, j))
    }

    /// Reads weights λ, and returns u.
    fn rivals(&self, reader: &mut Reader, j: usize) -> Checked<Vec<(usize, BigInt)>> {
        let weights = reader.list(|r| Ok((r.index(self.loss.rows)?, r.integer(self.work)?)))?;
        ensure!(weights.iter().all(|(_, weight)| weight.is_positive()), "a weight is not positive");
        let total = weights.iter().map(|(_, weight)| weight).sum();
        Ok(weights.into_iter().map(|(c, weight)| (c, -weight)).chain([(j, total)]).collect())
    }

    fn a(&self, i: usize, j: usize) -> Checked<Matrix> {
        self.loss.combine(&difference(i, j), self.work)
    }

    fn b(&self, u: &Sparse) -> Checked<Matrix> {
        self.span.basis.combine(u, self.work)?.times(&self.projected, self.work)
    }

    fn normaliser(&self) -> BigRational {
        BigInt::from(2 * self.loss.rows).into()
    }

    /// t₊² / (2k‖Pu‖²), with 0/0 = 0 and x/0 = +∞.
    fn quotient(&self, t: &BigRational, u: &Sparse) -> Checked<Value> {
        if !t.is_positive() {
            return Ok(Some(BigRational::zero()));
        }
        let divisor = self.work.mul(&self.normaliser(), &self.span.norm_sq(u, self.work)?)?;
        (!divisor.is_zero())
            .then(|| self.work.mul(&self.work.mul(t, t)?, &divisor.recip()))
            .transpose()
    }

    /// Reads the symmetries, the predictions that do not count, and a bound for each pair.
    fn every_pair(
        &self,
        reader: &mut Reader,
        bound: impl Fn(&mut Reader, usize, usize) -> Checked<()>,
    ) -> Checked<()> {
        let mut symmetries = Vec::new();
        while reader.accept("symmetry") {
            symmetries.push(orbits::symmetry(reader, &self.loss, &self.span, self.work)?);
        }
        let mut counts = vec![true; self.loss.rows];
        while self.conventions.first_wins && reader.accept("never") {
            // Scores that picked j would have u·f > 0, yet u is orthogonal to all scores.
            let j = reader.index(self.loss.rows)?;
            let u = self.rivals(reader, j)?;
            ensure!(u.iter().any(|&(c, _)| c < j), "no rival of {j} comes before it");
            let moments = self.span.basis.combine(&u, self.work)?;
            ensure!(moments.is_zero(), "the scores of {j} are no average of its rivals'");
            counts[j] = false;
        }
        let mut listed = BTreeMap::<_, Vec<_>>::new();
        while reader.accept("pair") {
            let (i, j) = self.pair(reader)?;
            bound(reader, i, j)?;
            listed.entry(j).or_default().push(i);
        }
        // A misspelt word ends these lists too, and must not be taken for a lack of evidence.
        reader.expect_next(&["pair", "end"])?;
        let better = Vec::from_iter(counts.iter().map(|&c| c || self.conventions.baseline_is_all));
        orbits::cover(&listed, &symmetries, &better, &counts, self.work)
    }

    /// Reads θ, and returns the scores Bθ as a row.
    fn scores(&self, reader: &mut Reader) -> Checked<Matrix> {
        let theta = Matrix::read(reader, self.span.basis.cols, 1, self.work)?;
        Ok(self.span.basis.times(&theta, self.work)?.transpose())
    }

    /// Reads scores whose first maximum is at this prediction.
    fn winner(&self, reader: &mut Reader, c: usize) -> Checked<()> {
        reader.expect("picked")?;
        let scores = self.scores(reader)?;
        let f = scores.row(0);
        let is_first = f[..c].iter().all(|x| *x < f[c]) && f.iter().all(|x| *x <= f[c]);
        ensure!(is_first, "the scores do not pick {c}");
        Ok(())
    }

    /// Reads a point in the closure of those that choose j, and returns its a·q and its δφ.
    fn worst_case(&self, reader: &mut Reader) -> Checked<(BigRational, BigRational)> {
        let work = self.work;
        reader.expect("worst")?;
        let (i, j) = self.pair(reader)?;
        let q = Matrix::read(reader, 1, self.loss.cols, work)?;
        let is_distribution = !q.row(0).iter().any(BigInt::is_negative) && q.mass(work)?.is_one();
        ensure!(is_distribution, "q is not a distribution");
        let f = self.scores(reader)?;
        ensure!(f.row(0).iter().all(|x| *x <= f.row(0)[j]), "the score of {j} is not maximal");
        if self.conventions.first_wins {
            self.winner(reader, j)?;
            if !self.conventions.baseline_is_all {
                self.winner(reader, i)?;
            }
        }
        let mean = self.span.basis.times(&self.projected.times(&q.transpose(), work)?, work)?;
        let residual = f.plus(&BigRational::one(), &mean.transpose(), work)?;
        let excess = work.mul(&residual.dot(&residual, work)?, &self.normaliser().recip())?;
        Ok((self.a(i, j)?.dot(&q, work)?, excess))
    }
}

fn require_at_least(
    bound: &Value,
    value: &Value,
    (i, j): (usize, usize),
    work: &Work,
) -> Checked<()> {
    ensure!(
        !is_below(bound, value, work)?,
        "the bound for ({i}, {j}) is {}, below the claimed {}",
        spell(bound),
        spell(value)
    );
    Ok(())
}

/// Reads `= value`. At ε = 0 that is all, since the value is 0 there.
fn claimed(reader: &mut Reader, eps: &BigRational, work: &Work) -> Checked<Value> {
    reader.expect("=")?;
    let value = read_value(reader, "the value", work)?;
    ensure!(!eps.is_zero() || value.as_ref().is_some_and(Zero::is_zero), "the value at 0 is 0");
    Ok(value)
}

pub(super) fn calibration(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (loss, scores, names) = matrices(reader, work)?;
    let eps = reader.non_negative("epsilon", work)?;
    let (conventions, named) = Conventions::read(reader)?;
    let value = claimed(reader, &eps, work)?;
    let statement = format!("calibration({names}, {eps}, {named}) = {}", spell(&value));
    if eps.is_zero() {
        return Ok(statement);
    }
    let setting = Setting::read(reader, loss, &scores, conventions, work)?;
    if let Some(value) = &value {
        let (gap, excess) = setting.worst_case(reader)?;
        ensure!(!work.less(&gap, &eps)?, "the worst case has the gap {gap}, below epsilon");
        ensure!(same(&excess, value), "the worst case has the excess {excess}, not {value}");
    }
    setting.every_pair(reader, |reader, i, j| {
        // Where a·q ≥ ε, b·q ≥ vε + (b − va)·q ≥ t.
        let (v, u) = (reader.non_negative("v", work)?, setting.rivals(reader, j)?);
        let shortfall = setting.b(&u)?.plus(&-&v, &setting.a(i, j)?, work)?.max(|x| -x, work)?;
        let t = work.add(&work.mul(&v, &eps)?, &-shortfall)?;
        require_at_least(&setting.quotient(&t, &u)?, &value, (i, j), work)
    })?;
    Ok(statement)
}

pub(super) fn level(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (loss, scores, names) = matrices(reader, work)?;
    let (conventions, named) = Conventions::read(reader)?;
    reader.expect("=")?;
    let level = reader.non_negative("the value", work)?;
    let setting = Setting::read(reader, loss, &scores, conventions, work)?;
    if !level.is_zero() {
        let (gap, excess) = setting.worst_case(reader)?;
        ensure!(excess.is_zero(), "the worst case has the excess {excess}, not 0");
        ensure!(same(&gap, &level), "the worst case has the gap {gap}, not {level}");
    }
    setting.every_pair(reader, |reader, i, j| {
        // Where δφ = 0, b·q ≤ 0, and so a·q ≤ (a − sb)·q.
        let (s, u) = (reader.non_negative("s", work)?, setting.rivals(reader, j)?);
        let most = setting.a(i, j)?.plus(&-s, &setting.b(&u)?, work)?.max(BigInt::clone, work)?;
        ensure!(
            !work.less(&level, &most)?,
            "the bound for ({i}, {j}) is {most}, above the claimed {level}"
        );
        Ok(())
    })?;
    Ok(format!("level({names}, {named}) = {level}"))
}

/// min over pairs of sup over v ≥ 0 of (εv − ‖va − b‖∞)₊² / (2k‖Pu‖²), with u = e_j − e_i.
pub(super) fn lower_bound(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (loss, scores, names) = matrices(reader, work)?;
    let eps = reader.non_negative("epsilon", work)?;
    let fixed = reader.accept("v").then(|| reader.non_negative("v", work)).transpose()?;
    let value = claimed(reader, &eps, work)?;
    let named = fixed.as_ref().map_or(String::new(), |v| format!(", v={v}"));
    let statement = format!("lower_bound({names}, {eps}{named}) = {}", spell(&value));
    if eps.is_zero() {
        return Ok(statement);
    }
    let all_pairs = Conventions { first_wins: false, baseline_is_all: true };
    let setting = Setting::read(reader, loss, &scores, all_pairs, work)?;
    let term = |i: usize, j: usize, v: &BigRational| {
        let u = difference(i, j);
        let xi = setting.b(&u)?.plus(&-v, &setting.a(i, j)?, work)?.max(BigInt::abs, work)?;
        setting.quotient(&work.add(&work.mul(v, &eps)?, &-xi)?, &u)
    };
    if value.is_some() {
        reader.expect("least")?;
        let (i, j) = setting.pair(reader)?;
        let most = if let Some(v) = &fixed {
            term(i, j, v)?
        } else {
            // With ‖z‖₁ ≤ 1 and z·a ≥ ε, every v ≥ 0 has εv − ‖va − b‖∞ ≤ z·b.
            let (z, u) = (Matrix::read(reader, 1, setting.loss.cols, work)?, difference(i, j));
            ensure!(!work.less(&BigRational::one(), &z.mass(work)?)?, "z has a mass above 1");
            ensure!(
                !work.less(&z.dot(&setting.a(i, j)?, work)?, &eps)?,
                "z has a gap below epsilon"
            );
            setting.quotient(&z.dot(&setting.b(&u)?, work)?, &u)?
        };
        ensure!(
            !is_below(&value, &most, work)?,
            "the least term may be {}, above the claim",
            spell(&most)
        );
    }
    setting.every_pair(reader, |reader, i, j| {
        let v = if fixed.is_some() { fixed.clone() } else { read_value(reader, "v", work)? };
        let Some(v) = v else {
            let reach = setting.a(i, j)?.max(BigInt::abs, work)?;
            ensure!(work.less(&reach, &eps)?, "the term of ({i}, {j}) does not grow without end");
            return Ok(());
        };
        require_at_least(&term(i, j, &v)?, &value, (i, j), work)
    })?;
    Ok(statement)
}
