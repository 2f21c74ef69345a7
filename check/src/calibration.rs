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

fn spell(value: &Value) -> String {
    value.as_ref().map_or("inf".into(), Number::to_string)
}

fn is_below(a: &Value, b: &Value, work: &Work) -> Checked<bool> {
    let (Some(a), Some(b)) = (a, b) else { return Ok(a.is_some()) };
    work.less(a, b)
}

/// The arguments of a statement, and their spelling.
pub(super) struct Question {
    loss: Matrix,
    scores: Matrix,
    pub(super) eps: Option<Number>,
    pub(super) first_wins: bool,
    pub(super) baseline_is_all: bool,
    pub(super) text: String,
}

pub(super) fn question(kind: &str, reader: &mut Reader, work: &Work) -> Checked<Question> {
    let (loss, l) = family::read(reader, work)?;
    let (scores, f) = family::read(reader, work)?;
    let fits = loss.rows == scores.rows && loss.rows >= 1 && loss.cols >= 1;
    ensure!(fits, Malformed: "the shapes of the matrices do not fit");
    let has_eps = kind == "calibration" || kind == "lower_bound";
    let eps = has_eps.then(|| reader.non_negative("epsilon", work)).transpose()?;
    let mut text = eps.iter().fold(format!("{l}, {f}"), |text, eps| format!("{text}, {eps}"));
    // Theorem 3 is about all pairs.
    let (mut ties, mut baseline) = ("worst", "all");
    if kind != "lower_bound" {
        ties = reader.expect("ties")?.one_of(&["first", "worst"])?;
        baseline = reader.expect("baseline")?.one_of(&["all", "scores"])?;
        text += &format!(", ties=\"{ties}\", baseline=\"{baseline}\"");
    }
    let (first_wins, baseline_is_all) = (ties == "first", baseline == "all");
    Ok(Question { loss, scores, eps, first_wins, baseline_is_all, text })
}

/// A distribution q with its gap a·q, and scores f in the closure of those that choose j.
pub(super) struct Case {
    pub(super) pair: Pair,
    pub(super) gap: Number,
    pub(super) q: Matrix,
    pub(super) f: Matrix,
}

pub(super) struct Setting<'a> {
    pub(super) question: &'a Question,
    pub(super) loss: &'a Matrix,
    /// That of F, with L projected on it.
    pub(super) span: Span,
    pub(super) work: &'a Work<'a>,
}

/// The row vector e_j − e_i times the matrix.
fn difference(matrix: &Matrix, (i, j): Pair, work: &Work) -> Checked<Matrix> {
    matrix.combine(&[(j, BigInt::one()), (i, -BigInt::one())], work)
}

impl<'a> Setting<'a> {
    pub(super) fn read(reader: &mut Reader, asked: &'a Question, work: &'a Work) -> Checked<Self> {
        let span = Span::read(reader, &asked.scores, &asked.loss, work)?;
        Ok(Self { question: asked, loss: &asked.loss, span, work })
    }

    pub(super) fn pair(&self, reader: &mut Reader) -> Checked<Pair> {
        let (i, j) = (reader.index(self.loss.rows)?, reader.index(self.loss.rows)?);
        ensure!(i != j, "a pair needs two different predictions");
        Ok((i, j))
    }

    /// Reads weights λ. Returns the moments Bᵀu, and whether some rival comes before j.
    pub(super) fn rivals(&self, reader: &mut Reader, j: usize) -> Checked<(Matrix, bool)> {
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
        difference(self.loss, pair, self.work)
    }

    pub(super) fn b(&self, moments: &Matrix) -> Checked<Matrix> {
        moments.times(&self.span.projected, self.work)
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

    /// Reads θ, and returns the scores Bθ as a row.
    pub(super) fn scores(&self, reader: &mut Reader) -> Checked<Matrix> {
        let theta = Matrix::read(reader, (self.span.basis.cols, 1), self.work)?;
        Ok(self.span.basis.times(&theta, self.work)?.transpose())
    }

    pub(super) fn case(&self, reader: &mut Reader) -> Checked<Case> {
        let work = self.work;
        let (i, j) = self.pair(reader.expect("worst")?)?;
        let q = Matrix::read(reader, (1, self.loss.cols), work)?;
        let is_distribution = !q.row(0).iter().any(BigInt::is_negative) && q.mass(work)?.is_one();
        ensure!(is_distribution, "q is not a distribution");
        let f = self.scores(reader)?;
        ensure!(f.row(0).iter().all(|x| *x <= f.row(0)[j]), "the score of {j} is not maximal");
        // Where the first maximum wins, other scores must show that j can be chosen, and perhaps i.
        let shown: &[_] = if self.question.baseline_is_all { &[j] } else { &[j, i] };
        for &c in shown.iter().filter(|_| self.question.first_wins) {
            let picked = self.scores(reader.expect("picked")?)?;
            let (scores, best) = (picked.row(0), &picked.row(0)[c]);
            let is_first = scores.iter().all(|x| x <= best) && !scores[..c].contains(best);
            ensure!(is_first, "the scores do not pick {c}");
        }
        Ok(Case { pair: (i, j), gap: self.a((i, j))?.dot(&q, work)?, q, f })
    }

    /// δφ = ‖f + PLq‖² / 2k.
    pub(super) fn excess(&self, q: &Matrix, f: &Matrix) -> Checked<Number> {
        let Self { span, work, .. } = self;
        let mean = span.basis.times(&span.projected.times(&q.transpose(), work)?, work)?;
        let residual = f.plus(&Number::one(), &mean.transpose(), work)?;
        self.normalised(&residual.dot(&residual, work)?)
    }
}

fn require_at_least(bound: &Value, value: &Value, pair: Pair, work: &Work) -> Checked<()> {
    let holds = !is_below(bound, value, work)?;
    let [bound, value] = [bound, value].map(spell);
    verify!(holds, "the bound for {pair:?} is {bound}, below the claimed {value}")
}

/// Checks a `calibration`, a `level` or a `lower_bound`.
pub(super) fn statement(kind: &str, reader: &mut Reader, work: &Work) -> Checked<String> {
    let question = question(kind, reader, work)?;
    let fixes_v = kind == "lower_bound" && reader.accept("v");
    let v = fixes_v.then(|| reader.non_negative("v", work)).transpose()?;
    reader.expect("=")?;
    let is_finite = kind == "level" || !reader.accept("inf");
    let value = is_finite.then(|| reader.non_negative("the value", work)).transpose()?;
    let setting = |reader: &mut Reader| Setting::read(reader, &question, work);
    match &question.eps {
        Some(eps) if eps.is_zero() => verify!(spell(&value) == "0", "the value at 0 is 0"),
        Some(eps) if kind == "calibration" => calibration(&setting(reader)?, reader, eps, &value),
        Some(_) => lower_bound(&setting(reader)?, reader, &v, &value),
        None => level(&setting(reader)?, reader, &value.clone().unwrap_or_default()),
    }?;
    let named = v.map_or(String::new(), |v| format!(", v={v}"));
    Ok(format!("{kind}({}{named}) = {}", question.text, spell(&value)))
}

fn calibration(setting: &Setting, reader: &mut Reader, eps: &Number, value: &Value) -> Checked<()> {
    let work = setting.work;
    if let Some(value) = value {
        let Case { gap, q, f, .. } = setting.case(reader)?;
        let excess = setting.excess(&q, &f)?;
        ensure!(!work.less(&gap, eps)?, "the worst case has the gap {gap}, below epsilon");
        ensure!(same(&excess, value), "the worst case has the excess {excess}, not {value}");
    }
    orbits::every_pair(reader, setting, &|reader, pair| {
        let (v, (moments, _)) = (reader.non_negative("v", work)?, setting.rivals(reader, pair.1)?);
        let t = setting.t(pair, &setting.b(&moments)?, &v, eps)?;
        require_at_least(&setting.quotient(&t, &moments)?, value, pair, work)
    })
}

fn level(setting: &Setting, reader: &mut Reader, level: &Number) -> Checked<()> {
    let work = setting.work;
    if !level.is_zero() {
        let Case { gap, q, f, .. } = setting.case(reader)?;
        let excess = setting.excess(&q, &f)?;
        ensure!(excess.is_zero(), "the worst case has the excess {excess}, not 0");
        ensure!(same(&gap, level), "the worst case has the gap {gap}, not {level}");
    }
    orbits::every_pair(reader, setting, &|reader, pair| {
        // Where δφ = 0, b·q ≤ 0, and so a·q ≤ (a − sb)·q.
        let b = setting.b(&setting.moments(reader, pair.1)?)?;
        let most = setting.a(pair)?.minus(&b, work)?.largest(BigInt::clone, work)?;
        let holds = !work.less(level, &most)?;
        verify!(holds, "the bound for {pair:?} is {most}, above the claimed {level}")
    })
}

/// min over pairs of sup over v ≥ 0 of (εv − ‖va − b‖∞)₊² / (2k‖Pu‖²), with u = e_j − e_i.
fn lower_bound(setting: &Setting, reader: &mut Reader, v: &Value, value: &Value) -> Checked<()> {
    let (work, eps) = (setting.work, &setting.question.eps.clone().unwrap_or_default());
    let term = |pair: Pair, v: &Number| {
        let moments = difference(&setting.span.basis, pair, work)?;
        let spare = setting.b(&moments)?.plus(&-v, &setting.a(pair)?, work)?;
        setting.quotient(&work.horner(&[&-spare.largest(BigInt::abs, work)?, v], eps)?, &moments)
    };
    if value.is_some() {
        let pair = setting.pair(reader.expect("least")?)?;
        let most = if let Some(v) = v {
            term(pair, v)?
        } else {
            // With ‖z‖₁ ≤ 1 and z·a ≥ ε, every v ≥ 0 has εv − ‖va − b‖∞ ≤ z·b.
            let z = Matrix::read(reader, (1, setting.loss.cols), work)?;
            ensure!(!work.less(&Number::one(), &z.mass(work)?)?, "z has a mass above 1");
            let gap = z.dot(&setting.a(pair)?, work)?;
            ensure!(!work.less(&gap, eps)?, "z has a gap below epsilon");
            let moments = difference(&setting.span.basis, pair, work)?;
            setting.quotient(&z.dot(&setting.b(&moments)?, work)?, &moments)?
        };
        let holds = !is_below(value, &most, work)?;
        ensure!(holds, "the least term may be {}, above the claim", spell(&most));
    }
    orbits::every_pair(reader, setting, &|reader, pair| {
        if v.is_none() && reader.accept("inf") {
            let reach = setting.a(pair)?.largest(BigInt::abs, work)?;
            let grows = work.less(&reach, eps)?;
            return verify!(grows, "the term of {pair:?} does not grow without end");
        }
        let v = v.clone().map_or_else(|| reader.non_negative("v", work), Ok)?;
        require_at_least(&term(pair, &v)?, value, pair, work)
    })
}
