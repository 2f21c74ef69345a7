//! Small random programs, most of them degenerate, against a search over active sets.

use calibrex::linalg::dot;
use calibrex::optimize::{Constraints, Domain, LinearProgram, Outcome, QuadraticProgram, Relation};
use calibrex::{Extended, Matrix, Rational};
use fastrand::Rng;
use itertools::Itertools;

type Row = (Vec<Rational>, Relation, Rational);

#[derive(Debug)]
struct Program {
    form: Matrix,
    cost: Vec<Rational>,
    domains: Vec<Domain>,
    rows: Vec<Row>,
}

fn small(rng: &mut Rng) -> Rational {
    if rng.u8(..3) == 0 { Rational::ZERO } else { Rational::new(rng.i64(-2..=2), rng.i64(1..=3)) }
}

impl Program {
    fn random(rng: &mut Rng, rank: usize) -> Self {
        let size = rng.usize(0..=3);
        let vector = |rng: &mut Rng| (0..size).map(|_| small(rng)).collect_vec();
        let relations = [Relation::AtMost, Relation::AtLeast, Relation::AtMost, Relation::Equal];
        let mut rows: Vec<Row> = (0..rng.usize(0..=4))
            .map(|_| (vector(rng), rng.choice(relations).unwrap(), small(rng)))
            .collect();
        if rng.bool() {
            rows.extend(rows.first().cloned());
        }
        let root = Matrix::from_fn(size, rank, |_, _| small(rng)).unwrap();
        let domain = |_| rng.choice([Domain::Free, Domain::NonNegative]).unwrap();
        let domains = (0..size).map(domain).collect();
        Self { form: root.times(&root.transpose()).unwrap(), cost: vector(rng), domains, rows }
    }

    fn constraints(&self) -> Constraints {
        let mut constraints = Constraints::new(self.domains.clone());
        for (coefficients, relation, bound) in &self.rows {
            constraints.add(coefficients, *relation, bound).unwrap();
        }
        constraints
    }

    fn rows_with_domains(&self) -> Vec<Row> {
        let axes = Matrix::identity(self.cost.len()).unwrap();
        let restricted = self.domains.iter().positions(|&domain| domain == Domain::NonNegative);
        let signs = restricted.map(|x| (axes.row(x), Relation::AtLeast, Rational::ZERO));
        self.rows.iter().cloned().chain(signs).collect()
    }

    fn is_feasible(&self, x: &[Rational]) -> bool {
        self.rows_with_domains().iter().all(|(a, relation, b)| match relation {
            Relation::AtMost => dot(a, x).unwrap() <= *b,
            Relation::Equal => dot(a, x).unwrap() == *b,
            Relation::AtLeast => dot(a, x).unwrap() >= *b,
        })
    }

    fn objective(&self, x: &[Rational]) -> Rational {
        dot(&self.form.apply(x).unwrap(), x).unwrap() / Rational::from(2)
            + dot(&self.cost, x).unwrap()
    }

    /// The least objective at a feasible point that is stationary on some face. It is the
    /// minimum if there is one, as a minimal face of the optimal set is such a point.
    fn best_stationary_value(&self) -> Extended {
        let (size, rows) = (self.cost.len(), self.rows_with_domains());
        let values = rows.iter().powerset().filter(|set| set.len() <= size).filter_map(|active| {
            let side = size + active.len();
            let system = Matrix::from_fn(side, side, |i, j| match (i < size, j < size) {
                (true, true) => self.form.get(i, j),
                (false, false) => Rational::ZERO,
                _ => active[i.max(j) - size].0[i.min(j)].clone(),
            });
            let rhs = self.cost.iter().map(|c| -c).chain(active.iter().map(|row| row.2.clone()));
            let x = &system.unwrap().solve(&rhs.collect_vec()).ok()?[..size];
            self.is_feasible(x).then(|| self.objective(x))
        });
        values.min().map_or(Extended::Infinity, Extended::Finite)
    }

    /// Checks the outcome, and returns its kind.
    fn confirm(&self, outcome: &Outcome) -> usize {
        match outcome {
            Outcome::Optimal { value, point, .. } => {
                assert!(self.is_feasible(point) && self.objective(point) == *value, "{self:?}");
                assert_eq!(outcome.value(), self.best_stationary_value(), "{self:?}");
                0
            }
            Outcome::Infeasible { multipliers } => {
                assert_eq!(self.best_stationary_value(), Extended::Infinity, "{self:?}");
                let bounds = self.rows.iter().map(|row| row.2.clone()).collect_vec();
                assert!(dot(&bounds, multipliers).unwrap().is_positive(), "{self:?}");
                1
            }
            Outcome::Unbounded { point, ray } => {
                let far = Rational::from(1_000_000_000);
                let x = point.iter().zip(ray).map(|(x, d)| x + d * &far).collect_vec();
                assert!(self.is_feasible(point) && self.is_feasible(&x), "{self:?}");
                assert!(self.objective(&x) < Rational::from(-1000), "{self:?}");
                2
            }
        }
    }

    fn solve_quadratic(&self) -> Outcome {
        QuadraticProgram::new(&self.form, &self.cost, self.constraints()).unwrap().solve().unwrap()
    }
}

#[test]
fn linear_programs_match_brute_force_and_the_quadratic_solver() {
    let (mut rng, mut kinds) = (Rng::with_seed(1947), [0; 3]);
    for _ in 0..1500 {
        let program = Program::random(&mut rng, 0);
        let outcome =
            LinearProgram::new(&program.cost, program.constraints()).unwrap().solve().unwrap();
        kinds[program.confirm(&outcome)] += 1;
        assert_eq!(outcome.value(), program.solve_quadratic().value(), "{program:?}");
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

#[test]
fn quadratic_programs_match_brute_force() {
    let (mut rng, mut kinds) = (Rng::with_seed(1965), [0; 3]);
    for case in 0..1500 {
        let program = Program::random(&mut rng, 1 + case % 3);
        kinds[program.confirm(&program.solve_quadratic())] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 20), "{kinds:?}");
}

#[test]
fn a_form_is_accepted_just_when_its_principal_minors_are_non_negative() {
    let (mut rng, mut accepted) = (Rng::with_seed(1852), 0);
    for _ in 0..1000 {
        let size = rng.usize(1..=4);
        let root = Matrix::from_fn(size, 2, |_, _| small(&mut rng)).unwrap();
        let (square, nudge) = (root.times(&root.transpose()).unwrap(), small(&mut rng));
        let place = [rng.usize(..size), rng.usize(..size)];
        let entry = |i, j| {
            square.get(i, j) + &nudge * Rational::from(u8::from([i, j] == place || [j, i] == place))
        };
        let convex = (0..size).powerset().all(|set| {
            let minor = Matrix::from_fn(set.len(), set.len(), |i, j| entry(set[i], set[j]));
            !minor.unwrap().det().unwrap().is_negative()
        });
        let form = Matrix::from_fn(size, size, entry).unwrap();
        let program =
            QuadraticProgram::new(&form, vec![0; size], Constraints::new(vec![Domain::Free; size]));
        assert_eq!(program.is_ok(), convex, "{form}");
        accepted += usize::from(convex);
    }
    assert!((200..800).contains(&accepted), "{accepted}");
}

#[test]
fn both_solvers_agree_on_larger_programs_with_long_entries() {
    let mut rng = Rng::with_seed(1967);
    for bits in [1, 8, 31, 62] {
        let mut entry = || Rational::from(rng.i64(-(1 << bits)..=1 << bits));
        let mut constraints = Constraints::new([Domain::NonNegative; 12]);
        for _ in 0..10 {
            constraints.add((0..12).map(|_| entry()), Relation::AtMost, 0).unwrap();
        }
        constraints.add([1; 12], Relation::AtMost, 1).unwrap();
        let cost = (0..12).map(|_| entry()).collect_vec();
        let flat = Matrix::from_fn(12, 12, |_, _| Rational::ZERO).unwrap();
        let quadratic = QuadraticProgram::new(&flat, &cost, constraints.clone()).unwrap();
        let linear = LinearProgram::new(&cost, constraints).unwrap();
        assert_eq!(linear.solve().unwrap().value(), quadratic.solve().unwrap().value());
    }
}
