//! Averaged SGD in `f64` on the quadratic surrogate for mAP with sort scores, watched in exact
//! arithmetic: each gradient is audited, and each average is checked against Eq. 9 of Struminsky
//! et al. (2018). The steps that it needed are then set beside the guarantee of Eq. 10.
//!
//! There is one input, so its feature is 1 (R = 1) and the label's probabilities sum to Q_max = 1.
//!
//! Run it with `cargo run --example averaged_sgd --no-default-features`.

use std::error::Error;

use calibrex::audit::{self, Tolerance};
use calibrex::calibration::{Curve, Setting};
use calibrex::linalg::norm_sq;
use calibrex::loss::{map_loss, sort_scores};
use calibrex::{Matrix, Rational};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ITEMS: usize = 4;
const RUNS: u64 = 10;
const STEPS: usize = 100;
const STEP_SIZE: f64 = 0.5;

fn exactly(floats: &[f64]) -> calibrex::Result<Vec<Rational>> {
    floats.iter().map(|&float| float.try_into()).collect()
}

fn floats(matrix: &Matrix) -> Vec<Vec<f64>> {
    (0..matrix.rows()).map(|row| matrix.row(row).iter().map(Rational::to_f64).collect()).collect()
}

/// The code under audit: Fᵀ(Fθ + L(:, y)) / k, the gradient of Eq. 11.
fn gradient(loss: &[Vec<f64>], scores: &[Vec<f64>], theta: &[f64], label: usize) -> Vec<f64> {
    let mut gradient = vec![0.0; theta.len()];
    for (losses, row) in loss.iter().zip(scores) {
        let residual =
            row.iter().zip(theta).map(|(f, theta)| f * theta).sum::<f64>() + losses[label];
        for (entry, f) in gradient.iter_mut().zip(row) {
            *entry += f * residual / loss.len() as f64;
        }
    }
    gradient
}

/// The learning problem, exactly.
struct Problem {
    setting: Setting,
    calibration: Curve,
    /// Each label as often as its probability is large.
    urn: Vec<usize>,
    /// Lq, the risk of each ranking, and its projection PLq.
    risks: Vec<Rational>,
    projected_risks: Vec<Rational>,
}

impl Problem {
    /// Label y has the binary number y + 1 as its relevant items. The last item is the likeliest.
    fn new() -> Result<Self> {
        let setting = Setting::new(map_loss(ITEMS)?, &sort_scores(ITEMS)?)?;
        let weights: Vec<usize> = (1_usize..1 << ITEMS)
            .map(|bits| if bits.is_power_of_two() { 32 / bits } else { 1 })
            .collect();
        let urn: Vec<usize> =
            weights.iter().enumerate().flat_map(|(label, &weight)| vec![label; weight]).collect();
        let q: Vec<_> = weights
            .iter()
            .map(|&weight| Rational::from(weight) / Rational::from(urn.len()))
            .collect();
        let risks = setting.loss().apply(&q)?;
        let projected_risks = setting.scores().project(&risks)?;
        Ok(Self { calibration: setting.curve()?, setting, urn, risks, projected_risks })
    }

    fn per_ranking(&self) -> Rational {
        Rational::new(1, self.risks.len() as i64)
    }

    /// Fθ + `offset`.
    fn shifted_scores(&self, theta: &[f64], offset: &[Rational]) -> Result<Vec<Rational>> {
        let scores = self.setting.scores().apply(&exactly(theta)?)?;
        Ok(scores.iter().zip(offset).map(|(score, offset)| score + offset).collect())
    }

    fn audit_gradient(&self, theta: &[f64], label: usize, got: &[f64]) -> Result<()> {
        let residual = self.shifted_scores(theta, &self.setting.loss().column(label))?;
        let exact =
            self.setting.scores().transpose().scale(&self.per_ranking()).apply(&residual)?;
        // The terms are about 1 and may cancel, so their sum is right only in absolute terms.
        let report = audit::compare(got, exact).within(Tolerance::absolute(1e-15));
        Ok(report.with_input("theta", theta).with_input("label", label).check()?)
    }

    /// The excess task risk δℓ, after checking Eq. 9: H(δℓ) ≤ δφ.
    fn checked_excess(&self, theta: &[f64]) -> Result<Rational> {
        let scores = self.setting.scores().apply(&exactly(theta)?)?;
        let chosen =
            (0..scores.len()).rev().max_by_key(|&ranking| &scores[ranking]).ok_or("no ranking")?;
        let task = &self.risks[chosen] - self.risks.iter().min().ok_or("no ranking")?;
        let distance = norm_sq(&self.shifted_scores(theta, &self.projected_risks)?);
        let surrogate = distance * self.per_ranking() / Rational::from(2);
        if self.calibration.at(&task)? > surrogate.into() {
            return Err(format!("Eq. 9 fails at θ = {theta:?}").into());
        }
        Ok(task)
    }

    /// The excess task risk of the average of the iterates, after each step.
    fn run(&self, seed: u64) -> Result<Vec<Rational>> {
        let (loss, scores) = (floats(self.setting.loss()), floats(self.setting.scores()));
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut theta, mut average, mut excesses) = ([0.0; ITEMS], [0.0; ITEMS], Vec::new());
        for step in 1..=STEPS {
            let label = self.urn[rng.usize(..self.urn.len())];
            let gradient = gradient(&loss, &scores, &theta, label);
            self.audit_gradient(&theta, label, &gradient)?;
            for item in 0..ITEMS {
                theta[item] -= STEP_SIZE * gradient[item];
                average[item] += (theta[item] - average[item]) / step as f64;
            }
            excesses.push(self.checked_excess(&average)?);
        }
        Ok(excesses)
    }
}

pub(crate) fn main() -> Result<()> {
    let problem = Problem::new()?;
    let runs = (0..RUNS).map(|seed| problem.run(seed)).collect::<Result<Vec<_>>>()?;
    println!(
        "In {RUNS} runs of {STEPS} steps, each gradient was right to 1e-15 and Eq. 9 held exactly."
    );
    println!(
        "Eq. 10 promises nothing up to the level, {}.\n",
        problem.calibration.level().to_decimal(3)
    );

    let mean_excess =
        |step: usize| runs.iter().map(|run| &run[step]).sum::<Rational>() / Rational::from(RUNS);
    println!("{:<6} {:<34} steps by Eq. 10", "ε", "steps until the mean δℓ stays ≤ ε");
    for eps in [50, 20, 10, 5].map(|inverse| Rational::new(1, inverse)) {
        let needed =
            match (0..STEPS).rfind(|&step| mean_excess(step) > eps).map_or(1, |last| last + 2) {
                steps if steps > STEPS => format!("more than {STEPS}"),
                steps => steps.to_string(),
            };
        let promised = problem.setting.sample_complexity(&eps, &Rational::ONE, &Rational::ONE)?;
        let promised = promised.finite().map_or(Ok("inf".into()), |steps| steps.to_decimal(3))?;
        println!("{eps:<6} {needed:<34} {promised}");
    }
    Ok(())
}
