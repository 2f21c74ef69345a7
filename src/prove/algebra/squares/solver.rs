//! Seeks positive definite blocks in a subspace, by a primal-dual interior-point method.
//!
//! It minimises θ such that X − θI is in the subspace, X is semidefinite and has the trace of I.
//! If θ becomes negative, X − θI is the answer. If θ tends to 0, the subspace only touches the
//! cone, and the range of the dual matrix Z tends to a space on which every solution vanishes.
//!
//! The steps are Mehrotra's, in the scaling of Nesterov and Todd. The constraints are themselves
//! rescaled and kept orthonormal, so a step is a projection. Unlike the usual normal equations,
//! that works until the gap is near the precision of the floats.

use itertools::{Itertools, izip};

use super::dense::{Square, length, orthonormalise, reject, triangle_len};
use super::float::{Float, add_multiple};
use crate::poly::Work;

const ITERATIONS: usize = 80;
/// A search needs about this many iterations, and is not started if it cannot pay for them.
const USUAL_ITERATIONS: usize = 10;
/// The part of the way to the boundary that a step may go.
const REACH: f64 = 0.93;
/// Z shows its range best on the central path, so it is read after this many steps towards it.
const CENTRINGS: usize = 2;

pub(super) type Blocks<T> = Vec<Square<T>>;

pub(super) enum Outcome<T> {
    /// `blocks` + `margin` · I is in the subspace, and the blocks are positive definite.
    Interior { blocks: Blocks<T>, margin: f64 },
    /// The dual matrix near the end, and at the end, when the gap is `progress` times as large.
    Boundary { early: Blocks<T>, late: Blocks<T>, progress: f64 },
    /// The wanted blocks are zero in every solution.
    Empty,
}

/// One block, in coordinates in which X and Z are the same diagonal matrix Λ.
struct Scaled<T> {
    values: Vec<T>,
    /// X = RᵀΛR.
    primal: Square<T>,
    /// Z = SᵀΛS.
    dual: Square<T>,
}

impl<T: Float> Scaled<T> {
    fn unscaled(&self, basis: &Square<T>) -> Square<T> {
        basis.transpose().times(&basis.clone().scale_rows(self.values.iter().copied()))
    }
}

struct Solver<T> {
    blocks: Vec<Scaled<T>>,
    /// An orthonormal basis of the directions in which Z may move. X moves at right angles to them.
    rows: Vec<Vec<T>>,
}

fn pack<T: Float>(blocks: &[Square<T>]) -> Vec<T> {
    let mut packed = Vec::with_capacity(blocks.iter().map(|it| triangle_len(it.size)).sum());
    blocks.iter().for_each(|block| block.pack(&mut packed));
    packed
}

fn unpack<T: Float>(sizes: impl Iterator<Item = usize>, mut packed: &[T]) -> Blocks<T> {
    let next = |size| {
        let (own, rest) = packed.split_at(triangle_len(size));
        packed = rest;
        Square::unpack(size, own)
    };
    sizes.map(next).collect()
}

/// The steps of one iteration, if a search with these blocks and so many rows can be paid for.
pub(super) fn iteration_steps<T: Float>(
    sizes: &[usize],
    rows: usize,
    work: &Work,
) -> Option<usize> {
    let of_block =
        |&size: &usize| (2 * rows + 100) * (size + 4).pow(3) + rows * rows * triangle_len(size);
    let steps = 1 + sizes.iter().map(of_block).sum::<usize>() / T::PRODUCTS_PER_STEP;
    ((steps * USUAL_ITERATIONS) as u64 <= work.left()).then_some(steps)
}

/// The subspace is orthogonal to the `rows`, which are packed and orthonormal. A solution is of use
/// only if one of the `wanted` blocks, which have size 1, is positive.
pub(super) fn solve<T: Float>(
    sizes: &[usize],
    rows: &[Vec<T>],
    wanted: &[usize],
    work: &Work,
) -> Option<Outcome<T>> {
    let steps = iteration_steps::<T>(sizes, rows.len(), work)?;
    let identity = sizes.iter().map(|&size| Square::identity(size)).collect_vec();
    let mut objective = pack(&identity);
    reject(&mut objective, rows);
    let objective = pack(&identity).into_iter().zip(objective).map(|(a, b)| a - b).collect_vec();
    let norm = length(&objective);
    if norm.rough() < 1e3 * T::EPSILON {
        return Some(Outcome::Interior { blocks: identity, margin: 1.0 });
    }
    let objective_blocks = unpack(sizes.iter().copied(), &objective);
    let mut solver = Solver::new(&identity, rows, &objective_blocks, (norm + norm).inverse())?;

    let last_gap = 1e4 * T::EPSILON;
    let early_gap = if last_gap > 1e-20 { 1e3 * last_gap } else { 1e5 * last_gap };
    let order = sizes.iter().sum::<usize>() as f64;
    let mut early: Option<(f64, Blocks<T>)> = None;
    let mut centrings = 0;
    for _ in 0..ITERATIONS {
        work.spend(steps)?;
        let gap = solver.gap();
        let primal = solver.blocks.iter().map(|it| it.unscaled(&it.primal)).collect_vec();
        let products = primal.iter().zip(&objective_blocks).map(|(x, c)| x.dot(c));
        let theta = (products.fold(T::default(), |a, b| a + b) / (norm * norm)).rough();
        let lowest = theta - 2.0 * order * gap / norm.rough();
        if theta < -last_gap && lowest > 3.0 * theta {
            return Some(Outcome::Interior { blocks: primal, margin: -theta });
        }
        let vanishes = |&block: &usize| gap < 1e-7 && primal[block][(0, 0)].rough() < 1e3 * gap;
        if lowest > 10.0 * last_gap || wanted.iter().all(vanishes) {
            return Some(Outcome::Empty);
        }
        let goal = if early.is_some() { last_gap } else { early_gap };
        if gap < 2.0 * goal && centrings == CENTRINGS {
            if early.is_some() {
                break;
            }
            (early, centrings) = (Some((gap, solver.dual())), 0);
            continue;
        }
        centrings += usize::from(gap < 2.0 * goal);
        if solver.step(goal.min(gap)).is_none() {
            break;
        }
    }
    let (gap, early) = early?;
    Some(Outcome::Boundary { early, late: solver.dual(), progress: solver.gap() / gap })
}

impl<T: Float> Solver<T> {
    /// Starts at X = I and Z = I + `weight` · `objective`, which is feasible and nearly central.
    fn new(
        identity: &[Square<T>],
        rows: &[Vec<T>],
        objective: &[Square<T>],
        weight: T,
    ) -> Option<Self> {
        // θ takes up one row, and the trace adds one.
        let trace = pack(identity);
        let overlaps = rows.iter().map(|row| T::dot(row, &trace)).collect_vec();
        let pivot = overlaps.iter().position_max_by(|a, b| a.size().total_cmp(&b.size()))?;
        let mut own_rows = rows.to_vec();
        for (row, &overlap) in own_rows.iter_mut().zip(&overlaps) {
            add_multiple(row, -overlap / overlaps[pivot], &rows[pivot]);
        }
        own_rows[pivot] = trace;
        let block = |one: &Square<T>| Scaled {
            values: vec![T::from(1.0); one.size],
            primal: one.clone(),
            dual: one.clone(),
        };
        let mut solver = Self { blocks: identity.iter().map(block).collect(), rows: own_rows };
        solver.rescale(identity, &solver.moved(weight, objective))?;
        Some(solver)
    }

    fn sizes(&self) -> impl Iterator<Item = usize> {
        self.blocks.iter().map(|block| block.values.len())
    }

    /// The mean eigenvalue of XZ.
    fn gap(&self) -> f64 {
        let squares = self.blocks.iter().map(|block| T::dot(&block.values, &block.values).rough());
        squares.sum::<f64>() / self.sizes().sum::<usize>() as f64
    }

    fn dual(&self) -> Blocks<T> {
        self.blocks.iter().map(|block| block.unscaled(&block.dual)).collect()
    }

    fn moved(&self, length: T, direction: &[Square<T>]) -> Blocks<T> {
        let blocks = self.blocks.iter().zip(direction);
        blocks.map(|(block, step)| Square::diagonal(&block.values).plus(length, step)).collect()
    }

    /// A step towards a smaller gap, but not below `least`.
    fn step(&mut self, least: f64) -> Option<()> {
        let gap = self.gap();
        let nothing = self.sizes().map(Square::zero).collect_vec();
        let [primal, dual] = if gap < 2.0 * least {
            self.direction(least, &nothing)
        } else {
            let [primal, dual] = self.direction(0.0, &nothing);
            let left = 1.0 - self.reach(&primal).min(self.reach(&dual));
            let second_order = primal.iter().zip(&dual).map(|(x, z)| x.times(z)).collect_vec();
            self.direction((gap * (left * left).max(0.01)).max(least), &second_order)
        };
        let [primal, dual] = [primal, dual].map(|it| self.moved(self.reach(&it).into(), &it));
        self.rescale(&primal, &dual)
    }

    /// Newton's step for X and Z towards XZ + `second_order` = `gap` · I.
    fn direction(&self, gap: f64, second_order: &[Square<T>]) -> [Blocks<T>; 2] {
        let sum = |(block, extra): (&Scaled<T>, &Square<T>)| {
            let values = &block.values;
            Square::from_fn(values.len(), |i, j| {
                let own = if i == j { T::from(gap) / values[i] - values[i] } else { T::default() };
                own - (extra[(i, j)] + extra[(j, i)]) / (values[i] + values[j])
            })
        };
        let sum = pack(&self.blocks.iter().zip(second_order).map(sum).collect_vec());
        let mut primal = sum.clone();
        reject(&mut primal, &self.rows);
        let dual = sum.iter().zip(&primal).map(|(&a, &b)| a - b).collect_vec();
        [primal, dual].map(|packed| unpack(self.sizes(), &packed))
    }

    /// How much of a step stays well inside the cone.
    fn reach(&self, direction: &[Square<T>]) -> f64 {
        let mut length = 1.0;
        for (block, step) in self.blocks.iter().zip(direction) {
            let (start, step) = (Square::diagonal(&block.values).rough(), step.rough());
            while length > 1e-4 && start.plus(length / REACH, &step).cholesky().is_none() {
                length *= if length > 0.7 { 0.96 } else { 0.8 };
            }
        }
        length
    }

    /// Moves to this X and Z, and changes coordinates so that they are equal and diagonal again.
    fn rescale(&mut self, primal: &[Square<T>], dual: &[Square<T>]) -> Option<()> {
        let mut changes = Vec::new();
        let mut blocks = Vec::new();
        for (block, x, z) in izip!(&self.blocks, primal, dual) {
            // With X = LLᵀ, Z = MMᵀ and MᵀL = UΛVᵀ, the change is Λ^(−1/2) VᵀLᵀ.
            let factor = x.cholesky()?;
            let right = z.cholesky()?.transpose().times(&factor).with_orthogonal_rows();
            let values = (0..x.size).map(|row| length(right.row(row))).collect_vec();
            let shrink = values.iter().map(|&value| (value * value.sqrt()).inverse());
            let change = right.scale_rows(shrink).times(&factor.transpose());
            let contrary = change.times(z).scale_rows(values.iter().map(|value| value.inverse()));
            let (primal, dual) = (change.times(&block.primal), contrary.times(&block.dual));
            blocks.push(Scaled { values, primal, dual });
            changes.push((change.transpose(), change));
        }
        self.blocks = blocks;
        for row in &mut self.rows {
            let old = unpack(primal.iter().map(|block| block.size), row);
            row.clear();
            for (block, (transpose, change)) in old.iter().zip(&changes) {
                change.times(block).times(transpose).pack(row);
            }
        }
        orthonormalise(&mut self.rows);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::dense::span;
    use super::super::float::Double;
    use super::*;

    /// Solves Σ ⟨Aᵢ, Xᵢ⟩ = 0 for each list of blocks A. The last block is wanted.
    fn outcome<T: Float>(conditions: &[Blocks<f64>]) -> Outcome<T> {
        let sizes = conditions[0].iter().map(|block| block.size).collect_vec();
        let exact = |it: &Square<f64>| Square::from_fn(it.size, |i, j| T::from(it[(i, j)]));
        let packed = conditions.iter().map(|it| pack(&it.iter().map(exact).collect_vec()));
        solve(&sizes, &span(packed.collect()).1, &[sizes.len() - 1], &Work::new(1 << 24)).unwrap()
    }

    /// ⟨A, X⟩ = bound · trace X, where A = tridiag(−1, 2, −1) has the eigenvalues 2 − 2 cos(kπ/6).
    /// The wanted block is the trace.
    fn rayleigh(bound: f64) -> [Blocks<f64>; 2] {
        let entry = |i: usize, j| [2.0 - bound, -1.0, 0.0][i.abs_diff(j).min(2)];
        [
            vec![Square::from_fn(5, entry), Square::zero(1)],
            vec![Square::identity(5), Square::diagonal(&[-1.0])],
        ]
    }

    #[test]
    fn the_least_eigenvalue_parts_the_solvable_from_the_empty() {
        let least = 2.0 - 3_f64.sqrt();
        assert!(matches!(outcome::<f64>(&rayleigh(least - 1e-8)), Outcome::Empty));
        assert!(matches!(outcome::<Double>(&rayleigh(least - 1e-14)), Outcome::Empty));
        assert!(matches!(outcome::<Double>(&rayleigh(least + 1e-14)), Outcome::Interior { .. }));

        let conditions = rayleigh(least + 1e-8);
        let Outcome::Interior { blocks, margin } = outcome::<f64>(&conditions) else {
            panic!("no solution was found");
        };
        assert!(margin > 0.0 && blocks.iter().all(|block| block.cholesky().is_some()));
        let solution = blocks.iter().map(|it| it.plus(margin, &Square::identity(it.size)));
        let solution = pack(&solution.collect_vec());
        assert!(conditions.iter().all(|it| f64::dot(&pack(it), &solution).abs() < 1e-13));
    }

    #[test]
    fn the_dual_matrix_shows_the_zero_of_a_polynomial() {
        // (x − 3)²(x² + 1) as a sum of squares in 1, x, x²: each square vanishes at 3.
        let coefficients = [9.0, -6.0, 10.0, -6.0, 1.0].into_iter().enumerate();
        let condition = |(power, value): (usize, f64)| {
            vec![Square::from_fn(3, |i, j| f64::from(i + j == power)), Square::diagonal(&[-value])]
        };
        let Outcome::Boundary { late, .. } =
            outcome::<Double>(&coefficients.map(condition).collect_vec())
        else {
            panic!("the solutions are not on the boundary");
        };
        for (col, power) in [(1, 3.0), (2, 9.0)] {
            assert!((late[0][(0, col)] / late[0][(0, 0)] - power.into()).size() < 1e-18);
        }
    }
}
