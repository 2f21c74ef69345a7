//! Theorem 3's bound, the calibration function H and the level, for the quadratic surrogate.
//!
//! Each is an extreme over pairs of a better prediction i and a chosen one j. A certificate bounds
//! every pair, and shows one that reaches the value. For a pair, a = Lᵀ(e_j − e_i). For weights
//! λ ≥ 0, u = Σ λ_c (e_j − e_c) and b = LᵀPu. Scores f that pick j have u·f ≥ 0, so that
//! ‖Pu‖ ‖f + PLq‖ ≥ Pu·(f + PLq) ≥ b·q.

use super::span::Span;
use super::*;

/// A number, or `None` for +∞.
type Value = Option<Number>;
/// (i, j).
pub(super) type Pair = (usize, usize);
/// Reads a bound for a pair.
type Bound<'a> = &'a dyn Fn(&mut Reader, Pair) -> Checked<()>;

fn spell(value: &Value) -> String {
    value.as_ref().map_or("inf".into(), Number::to_string)
}

fn read_value(reader: &mut Reader, name: &str, work: &Work) -> Checked<Value> {
    (!reader.accept("inf")).then(|| reader.non_negative(name, work)).transpose()
}

fn is_below(a: &Value, b: &Value, work: &Work) -> Checked<bool> {
    let (Some(a), Some(b)) = (a, b) else { return Ok(a.is_some()) };
    work.less(a, b)
}

/// Reads L and F, and spells them.
pub(super) fn matrices(reader: &mut Reader, work: &Work) -> Checked<([Matrix; 2], String)> {
    let (loss, l) = family::read(reader, work)?;
    let (scores, f) = family::read(reader, work)?;
    let fits = loss.rows == scores.rows && loss.rows >= 1 && loss.cols >= 1;
    ensure!(fits, Malformed: "the shapes of the matrices do not fit");
    Ok(([loss, scores], format!("{l}, {f}")))
}

pub(super) struct Conventions {
    first_wins: bool,
    baseline_is_all: bool,
}

pub(super) fn conventions(reader: &mut Reader) -> Checked<(Conventions, String)> {
    let ties = reader.expect("ties")?.one_of(&["first", "worst"])?;
    let baseline = reader.expect("baseline")?.one_of(&["all", "scores"])?;
    let rules = Conventions { first_wins: ties == "first", baseline_is_all: baseline == "all" };
    Ok((rules, format!("ties=\"{ties}\", baseline=\"{baseline}\"")))
}

/// A distribution q with its gap a·q, and scores f in the closure of those that choose j.
pub(super) struct Case {
    pub(super) pair: Pair,
    pub(super) gap: Number,
    pub(super) q: Matrix,
    pub(super) f: Matrix,
}

pub(super) struct Setting<'a> {
    pub(super) loss: Matrix,
    pub(super) span: Span,
    /// W, with PL = BW.
    projected: Matrix,
    rules: Conventions,
    pub(super) work: &'a Work<'a>,
}

/// The row vector e_j − e_i times the matrix.
fn difference(matrix: &Matrix, (i, j): Pair, work: &Work) -> Checked<Matrix> {
    matrix.combine(&[(j, BigInt::one()), (i, -BigInt::one())], work)
}

impl<'a> Setting<'a> {
    pub(super) fn read(
        reader: &mut Reader,
        [loss, scores]: [Matrix; 2],
        rules: Conventions,
        work: &'a Work,
    ) -> Checked<Self> {
        let span = Span::read(reader, &scores, work)?;
        Ok(Self { projected: span.coordinates(&loss, work)?, loss, span, rules, work })
    }

    fn pair(&self, reader: &mut Reader) -> Checked<Pair> {
        let (i, j) = (reader.index(self.loss.rows)?, reader.index(self.loss.rows)?);
        ensure!(i != j, "a pair needs two different predictions");
        Ok((i, j))
    }

    /// Reads weights λ. Returns the moments Bᵀu, and whether some rival comes before j.
    fn rivals(&self, reader: &mut Reader, j: usize) -> Checked<(Matrix, bool)> {
        let mut u = reader.list(|r| Ok((r.index(self.loss.rows)?, -r.integer(self.work)?)))?;
        ensure!(u.iter().all(|(_, entry)| entry.is_negative()), "a weight is not positive");
        u.push((j, u.iter().map(|(_, entry)| -entry).sum()));
        Ok((self.span.basis.combine(&u, self.work)?, u.iter().any(|&(c, _)| c < j)))
    }

    /// Reads a factor s and weights λ, and returns the moments for the weights sλ.
    pub(super) fn moments(&self, reader: &mut Reader, j: usize) -> Checked<Matrix> {
        let (numerator, denominator) = reader.non_negative("s", self.work)?.into_raw();
        let factor = Matrix::from_fn((1, 1), denominator, |_, _| numerator.clone());
        factor.times(&self.rivals(reader, j)?.0, self.work)
    }

    pub(super) fn a(&self, pair: Pair) -> Checked<Matrix> {
        difference(&self.loss, pair, self.work)
    }

    pub(super) fn b(&self, moments: &Matrix) -> Checked<Matrix> {
        moments.times(&self.projected, self.work)
    }

    /// t = vε + min (b − va). Where a·q ≥ ε, b·q ≥ vε + (b − va)·q ≥ t.
    pub(super) fn t(&self, pair: Pair, b: &Matrix, v: &Number, eps: &Number) -> Checked<Number> {
        let spare = b.plus(&-v, &self.a(pair)?, self.work)?;
        self.work.horner(&[&-spare.largest(|x| -x, self.work)?, v], eps)
    }

    /// x / 2k.
    pub(super) fn normalised(&self, x: &Number) -> Checked<Number> {
        self.work.mul(x, &Number::new_raw(1.into(), (2 * self.loss.rows).into()))
    }

    /// t₊² / (2k‖Pu‖²), with 0/0 = 0 and x/0 = +∞.
    fn quotient(&self, t: &Number, moments: &Matrix) -> Checked<Value> {
        if !t.is_positive() {
            return Ok(Some(Number::zero()));
        }
        let square = self.normalised(&self.work.mul(t, t)?)?;
        let divisor = self.span.norm_sq(moments, self.work)?;
        (!divisor.is_zero()).then(|| self.work.mul(&square, &divisor.recip())).transpose()
    }

    /// Reads the symmetries, the predictions that do not count, and a bound for each pair.
    pub(super) fn every_pair(&self, reader: &mut Reader, bound: Bound) -> Checked<()> {
        let mut symmetries = Vec::new();
        while reader.accept("symmetry") {
            symmetries.push(orbits::symmetry(reader, self)?);
        }
        let mut counts = vec![true; self.loss.rows];
        while self.rules.first_wins && reader.accept("never") {
            // Scores that picked j would have u·f > 0, yet u is orthogonal to all scores.
            let j = reader.index(self.loss.rows)?;
            let (moments, has_earlier_rival) = self.rivals(reader, j)?;
            ensure!(has_earlier_rival, "no rival of {j} comes before it");
            ensure!(moments.is_zero(), "the scores of {j} are no average of its rivals'");
            counts[j] = false;
        }
        let mut listed = BTreeMap::<_, Vec<_>>::new();
        while reader.accept("pair") {
            let (i, j) = self.pair(reader)?;
            bound(reader, (i, j))?;
            listed.entry(j).or_default().push(i);
        }
        // A misspelt word ends these lists too, and must not be taken for a lack of evidence.
        reader.expect_next(&["pair", "end"])?;
        let better = Vec::from_iter(counts.iter().map(|&c| c || self.rules.baseline_is_all));
        orbits::cover(&listed, &symmetries, [&better, &counts], self.work)
    }

    /// Reads θ, and returns the scores Bθ as a row.
    pub(super) fn scores(&self, reader: &mut Reader) -> Checked<Matrix> {
        let theta = Matrix::read(reader, (self.span.basis.cols, 1), self.work)?;
        Ok(self.span.basis.times(&theta, self.work)?.transpose())
    }

    /// Reads scores whose first maximum is at this prediction.
    fn winner(&self, reader: &mut Reader, c: usize) -> Checked<()> {
        let scores = self.scores(reader.expect("picked")?)?;
        let f = scores.row(0);
        let is_first = f[..c].iter().all(|x| *x < f[c]) && f.iter().all(|x| *x <= f[c]);
        verify!(is_first, "the scores do not pick {c}")
    }

    pub(super) fn case(&self, reader: &mut Reader) -> Checked<Case> {
        let work = self.work;
        let (i, j) = self.pair(reader.expect("worst")?)?;
        let q = Matrix::read(reader, (1, self.loss.cols), work)?;
        let is_distribution = !q.row(0).iter().any(BigInt::is_negative) && q.mass(work)?.is_one();
        ensure!(is_distribution, "q is not a distribution");
        let f = self.scores(reader)?;
        ensure!(f.row(0).iter().all(|x| *x <= f.row(0)[j]), "the score of {j} is not maximal");
        if self.rules.first_wins {
            self.winner(reader, j)?;
            if !self.rules.baseline_is_all {
                self.winner(reader, i)?;
            }
        }
        Ok(Case { pair: (i, j), gap: self.a((i, j))?.dot(&q, work)?, q, f })
    }

    /// δφ = ‖f + PLq‖² / 2k.
    pub(super) fn excess(&self, q: &Matrix, f: &Matrix) -> Checked<Number> {
        let work = self.work;
        let mean = self.span.basis.times(&self.projected.times(&q.transpose(), work)?, work)?;
        let residual = f.plus(&Number::one(), &mean.transpose(), work)?;
        self.normalised(&residual.dot(&residual, work)?)
    }
}

fn require_at_least(bound: &Value, value: &Value, pair: Pair, work: &Work) -> Checked<()> {
    let holds = !is_below(bound, value, work)?;
    let [bound, value] = [bound, value].map(spell);
    verify!(holds, "the bound for {pair:?} is {bound}, below the claimed {value}")
}

/// Reads `= value`. At ε = 0 that is all, since the value is 0 there.
fn claimed(reader: &mut Reader, eps: &Number, work: &Work) -> Checked<Value> {
    let value = read_value(reader.expect("=")?, "the value", work)?;
    ensure!(!eps.is_zero() || value.as_ref().is_some_and(Zero::is_zero), "the value at 0 is 0");
    Ok(value)
}

pub(super) fn calibration(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (matrices, names) = matrices(reader, work)?;
    let eps = reader.non_negative("epsilon", work)?;
    let (rules, named) = conventions(reader)?;
    let value = claimed(reader, &eps, work)?;
    let statement = format!("calibration({names}, {eps}, {named}) = {}", spell(&value));
    if eps.is_zero() {
        return Ok(statement);
    }
    let setting = Setting::read(reader, matrices, rules, work)?;
    if let Some(value) = &value {
        let Case { gap, q, f, .. } = setting.case(reader)?;
        let excess = setting.excess(&q, &f)?;
        ensure!(!work.less(&gap, &eps)?, "the worst case has the gap {gap}, below epsilon");
        ensure!(same(&excess, value), "the worst case has the excess {excess}, not {value}");
    }
    setting.every_pair(reader, &|reader, pair| {
        let (v, (moments, _)) = (reader.non_negative("v", work)?, setting.rivals(reader, pair.1)?);
        let t = setting.t(pair, &setting.b(&moments)?, &v, &eps)?;
        require_at_least(&setting.quotient(&t, &moments)?, &value, pair, work)
    })?;
    Ok(statement)
}

pub(super) fn level(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (matrices, names) = matrices(reader, work)?;
    let (rules, named) = conventions(reader)?;
    let level = reader.expect("=")?.non_negative("the value", work)?;
    let setting = Setting::read(reader, matrices, rules, work)?;
    if !level.is_zero() {
        let Case { gap, q, f, .. } = setting.case(reader)?;
        let excess = setting.excess(&q, &f)?;
        ensure!(excess.is_zero(), "the worst case has the excess {excess}, not 0");
        ensure!(same(&gap, &level), "the worst case has the gap {gap}, not {level}");
    }
    setting.every_pair(reader, &|reader, pair| {
        // Where δφ = 0, b·q ≤ 0, and so a·q ≤ (a − sb)·q.
        let b = setting.b(&setting.moments(reader, pair.1)?)?;
        let most = setting.a(pair)?.minus(&b, work)?.largest(BigInt::clone, work)?;
        let holds = !work.less(&level, &most)?;
        verify!(holds, "the bound for {pair:?} is {most}, above the claimed {level}")
    })?;
    Ok(format!("level({names}, {named}) = {level}"))
}

/// min over pairs of sup over v ≥ 0 of (εv − ‖va − b‖∞)₊² / (2k‖Pu‖²), with u = e_j − e_i.
pub(super) fn lower_bound(reader: &mut Reader, work: &Work) -> Checked<String> {
    let (matrices, names) = matrices(reader, work)?;
    let eps = reader.non_negative("epsilon", work)?;
    let fixed = reader.accept("v").then(|| reader.non_negative("v", work)).transpose()?;
    let value = claimed(reader, &eps, work)?;
    let named = fixed.as_ref().map_or(String::new(), |v| format!(", v={v}"));
    let statement = format!("lower_bound({names}, {eps}{named}) = {}", spell(&value));
    if eps.is_zero() {
        return Ok(statement);
    }
    let all_pairs = Conventions { first_wins: false, baseline_is_all: true };
    let setting = Setting::read(reader, matrices, all_pairs, work)?;
    let term = |pair: Pair, v: &Number| {
        let moments = difference(&setting.span.basis, pair, work)?;
        let spare = setting.b(&moments)?.plus(&-v, &setting.a(pair)?, work)?;
        setting.quotient(&work.horner(&[&-spare.largest(BigInt::abs, work)?, v], &eps)?, &moments)
    };
    if value.is_some() {
        let pair = setting.pair(reader.expect("least")?)?;
        let most = if let Some(v) = &fixed {
            term(pair, v)?
        } else {
            // With ‖z‖₁ ≤ 1 and z·a ≥ ε, every v ≥ 0 has εv − ‖va − b‖∞ ≤ z·b.
            let z = Matrix::read(reader, (1, setting.loss.cols), work)?;
            ensure!(!work.less(&Number::one(), &z.mass(work)?)?, "z has a mass above 1");
            let gap = z.dot(&setting.a(pair)?, work)?;
            ensure!(!work.less(&gap, &eps)?, "z has a gap below epsilon");
            let moments = difference(&setting.span.basis, pair, work)?;
            setting.quotient(&z.dot(&setting.b(&moments)?, work)?, &moments)?
        };
        let holds = !is_below(&value, &most, work)?;
        ensure!(holds, "the least term may be {}, above the claim", spell(&most));
    }
    setting.every_pair(reader, &|reader, pair| {
        let v = if fixed.is_some() { fixed.clone() } else { read_value(reader, "v", work)? };
        let Some(v) = v else {
            let reach = setting.a(pair)?.largest(BigInt::abs, work)?;
            ensure!(work.less(&reach, &eps)?, "the term of {pair:?} does not grow without end");
            return Ok(());
        };
        require_at_least(&term(pair, &v)?, &value, pair, work)
    })?;
    Ok(statement)
}
