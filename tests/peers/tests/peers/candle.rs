//! candle 0.11.1 on the CPU: losses, activations, and the gradients that its autograd gives.

use calibrex::audit::{Scalars, Tolerance, Vectors, search, stable};
use calibrex::formula::{self, Traced, derivative, gradient};
use candle_core::{Device, Result, Tensor, Var, WithDType};
use candle_nn::{loss, ops};
use half::f16;

use crate::{assert_finds, assert_sound};

fn scalars() -> Scalars<f32> {
    Scalars::new()
}

fn vectors() -> Vectors<f32> {
    Vectors::new(2..=6)
}

fn tensor<T: WithDType>(x: &[T]) -> Tensor {
    Tensor::new(x, &Device::Cpu).unwrap()
}

fn forward<T: WithDType>(x: &[T], function: impl Fn(&Tensor) -> Result<Tensor>) -> Vec<T> {
    function(&tensor(x)).unwrap().flatten_all().unwrap().to_vec1().unwrap()
}

fn backward(x: &[f32], function: impl Fn(&Tensor) -> Result<Tensor>) -> Vec<f32> {
    let x = Var::new(x, &Device::Cpu).unwrap();
    function(&x).unwrap().backward().unwrap().get(&x).unwrap().to_vec1().unwrap()
}

fn cross_entropy(label: usize) -> impl Fn(&Tensor) -> Result<Tensor> {
    move |logits| loss::cross_entropy(&logits.unsqueeze(0)?, &tensor(&[label as u32]))
}

fn mean_loss(x: &[Traced], y: &[Traced], loss: fn(Traced) -> Traced) -> Traced {
    formula::mean(&Vec::from_iter(x.iter().zip(y).map(|(x, y)| loss(x - y))))
}

fn mish(x: Traced) -> Traced {
    x * x.softplus().tanh()
}

#[test]
fn the_regression_losses_are_stable() {
    let mse = |x: &[Traced], y: &[Traced]| mean_loss(x, y, |error| error * error);
    assert_sound(search(vectors().pairs(), |p @ (x, y)| {
        stable(p, forward(x, |x| loss::mse(x, &tensor(y)))[0], |(x, y)| mse(x, y))
    }));
    assert_sound(search(vectors().pairs(), |p @ (x, y)| {
        stable(p, backward(x, |x| loss::mse(x, &tensor(y))), |(x, y)| gradient(|x| mse(x, y), x))
    }));
    let huber =
        |error: Traced| if error.abs() <= 1.0 { error * error / 2.0 } else { error.abs() - 0.5 };
    assert_sound(search(vectors().pairs(), |p @ (x, y)| {
        let got = forward(x, |x| loss::huber(x, &tensor(y), 1.0))[0];
        stable(p, got, |(x, y)| mean_loss(x, y, huber))
    }));
}

#[test]
fn the_binary_cross_entropy_is_infinite_on_a_confident_logit() {
    let inputs = || (scalars(), scalars().within(0.0..=1.0));
    let loss = |y: f32| move |x: &Tensor| loss::binary_cross_entropy_with_logit(x, &tensor(&[y]));
    let reference = |x: Traced, y: Traced| y * (-x).softplus() + (1.0 - y) * x.softplus();
    let is_saturated = |&(x, _): &(f32, f32)| x.abs() > 16.0;
    assert_finds(
        inputs(),
        |p @ &(x, y)| stable(p, forward(&[x], loss(y))[0], |(x, y)| reference(x, y)),
        is_saturated,
        (17.0, 0.0),
    );
    assert_finds(
        inputs(),
        |p @ &(x, y)| {
            stable(p, backward(&[x], loss(y))[0], |(x, y)| derivative(|x| reference(x, y), x))
        },
        is_saturated,
        (17.0, 0.0),
    );
}

#[test]
fn the_cross_entropy_loses_only_a_tiny_loss() {
    let audit = |(x, label): &(Vec<f32>, usize)| {
        stable(x, forward(x, cross_entropy(*label))[0], |x| formula::cross_entropy(x, *label))
    };
    let is_tiny = |(x, label): &(Vec<f32>, usize)| forward(x, cross_entropy(*label))[0] < 1e-5;
    assert_finds(vectors().with_label(), audit, is_tiny, (vec![0.0, -17.0], 0));
    let tolerance = Tolerance::ulps(8).or(Tolerance::absolute(1e-6));
    assert_sound(search(vectors().with_label(), |input| audit(input).within(tolerance.clone())));
}

#[test]
fn the_gradient_of_the_cross_entropy_is_stable() {
    assert_sound(search(vectors().with_label(), |(x, label)| {
        let got = backward(x, cross_entropy(*label));
        stable(x, got, |x| gradient(|x| formula::cross_entropy(x, *label), x))
    }));
}

#[test]
fn log_softmax_and_the_plain_activations_are_stable() {
    assert_sound(search(vectors(), |x| {
        stable(x, forward(x, |x| ops::log_softmax(x, 0)), formula::log_softmax)
    }));
    assert_sound(search(scalars(), |&x| {
        stable(&x, forward(&[x], ops::sigmoid)[0], Traced::sigmoid)
    }));
    assert_sound(search(scalars(), |&x| stable(&x, forward(&[x], Tensor::tanh)[0], Traced::tanh)));
}

#[test]
fn log_sum_exp_is_nan_at_infinity() {
    assert_finds(
        vectors().with_infinities(),
        |x| stable(x, forward(x, |x| x.log_sum_exp(0))[0], formula::logsumexp),
        |x| x.iter().any(|x| x.is_infinite()),
        vec![f32::NEG_INFINITY; 2],
    );
}

#[test]
fn the_gradients_of_mish_and_silu_break_on_a_large_input() {
    assert_finds(
        scalars(),
        |&x| stable(&x, backward(&[x], ops::mish)[0], |x| derivative(mish, x)),
        |&x| x > 88.0,
        90.0,
    );
    assert_finds(
        scalars(),
        |&x| stable(&x, backward(&[x], ops::silu)[0], |x| derivative(|x| x * x.sigmoid(), x)),
        // Below −88, e⁻ˣ overflows, and the gradient is 0 although an `f32` can hold it.
        |&x| !(-88.0..=1e6).contains(&x),
        1e8,
    );
}

#[test]
fn elu_cancels_beside_zero() {
    let elu = |x: Traced| if x >= 0.0 { x } else { x.exp_m1() };
    let audit = |&x: &f32| stable(&x, forward(&[x], |x| x.elu(1.0))[0], elu);
    assert_finds(scalars(), audit, |x| (-1e-4..0.0).contains(x), -4e-8);
}

/// The formula that burn's `softplus` had, on candle's tensors.
#[test]
fn the_plain_softplus_overflows() {
    let softplus = |x: &Tensor| (x.exp()? + 1.0)?.log();
    let audit = |&x: &f32| stable(&x, forward(&[x], softplus)[0], Traced::softplus);
    assert_finds(scalars(), audit, |&x| x > 88.0, 95.0);
}

#[test]
fn layer_norm_has_the_textbook_variance() {
    const EPSILON: f32 = 1e-5;
    let layer_norm = |x: &Tensor| ops::layer_norm(x, &x.ones_like()?, &x.zeros_like()?, EPSILON);
    let reference = |x: &[Traced]| {
        let mean = formula::mean(x);
        let deviation = (formula::variance(x, 0) + f64::from(EPSILON)).sqrt();
        Vec::from_iter(x.iter().map(|x| (x - mean) / deviation))
    };
    assert_finds(
        vectors().within(-1e6..=1e6),
        |x| stable(x, forward(x, layer_norm), reference),
        |x| x.iter().all(|entry| (entry / x[0] - 1.0).abs() < 0.01),
        vec![854.0, 854.0, 853.62],
    );
    assert_sound(search(vectors(), |x| {
        stable(x, forward(x, |x| x.var(0))[0], |x| formula::variance(x, 1))
    }));
}

#[test]
fn a_sum_in_f16_stalls() {
    assert_finds(
        Vectors::<f16>::new(1..=4096),
        |x| stable(x, forward(x, Tensor::sum_all)[0], |x| x.iter().sum::<Traced>()),
        |x| x.len() > 30,
        vec![f16::ONE; 3001],
    );
}
