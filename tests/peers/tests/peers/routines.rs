//! The stable routines of faer and nalgebra behind one interface, each with its audit.

use calibrex::audit::{self, Report};
use faer::linalg::solvers::{DenseSolveCore, Solve, SolveLstsq};

/// A matrix by rows. A vector is one row, and a number is one entry.
pub(crate) type Rows<T> = Vec<Vec<T>>;

pub(crate) struct Inputs<T> {
    pub(crate) square: Rows<T>,
    pub(crate) symmetric: Rows<T>,
    /// As many rows as the others, and half the columns.
    pub(crate) tall: Rows<T>,
    /// One column.
    pub(crate) b: Rows<T>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Routine {
    Solve,
    Lstsq,
    Inverse,
    Pinv,
    Projector,
    Det,
    Cond,
    SingularValues,
    Eigenvalues,
    Qr,
    Svd,
    Eigen,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Library {
    Faer,
    Nalgebra,
}

impl Routine {
    pub(crate) const ALL: [Self; 12] = [
        Self::Solve,
        Self::Lstsq,
        Self::Inverse,
        Self::Pinv,
        Self::Projector,
        Self::Det,
        Self::Cond,
        Self::SingularValues,
        Self::Eigenvalues,
        Self::Qr,
        Self::Svd,
        Self::Eigen,
    ];

    /// Audits the parts of a result, which are in the order of the audit's arguments.
    pub(crate) fn audit<T: Number>(self, inputs: &Inputs<T>, parts: &[Rows<T>]) -> Report {
        let Inputs { square, symmetric, tall, b } = inputs;
        match self {
            Self::Solve => audit::solve(square, b, &parts[0]),
            Self::Lstsq => audit::lstsq(tall, b, &parts[0]),
            Self::Inverse => audit::pinv(square, &parts[0]),
            Self::Pinv => audit::pinv(tall, &parts[0]),
            Self::Projector => audit::projector(tall, &parts[0]),
            Self::Det => audit::det(square, parts[0][0][0]),
            Self::Cond => audit::cond(square, parts[0][0][0]),
            Self::SingularValues => audit::singular_values(square, &parts[0][0]),
            Self::Eigenvalues => audit::eigenvalues(symmetric, &parts[0][0]),
            Self::Qr => audit::qr(square, &parts[0], &parts[1]),
            Self::Svd => audit::svd(square, &parts[0], &parts[1][0], &parts[2]),
            Self::Eigen => audit::symmetric_eigen(symmetric, &parts[0][0], &parts[1]),
        }
    }
}

/// `f32` or `f64`.
pub(crate) trait Number: audit::Float + audit::Array<Entry = Self> {
    fn from_f64(value: f64) -> Self;

    fn run(library: Library, routine: Routine, inputs: &Inputs<Self>) -> Vec<Rows<Self>>;
}

macro_rules! rows {
    ($matrix:expr) => {{
        let matrix = &$matrix;
        (0..matrix.nrows()).map(|i| (0..matrix.ncols()).map(|j| matrix[(i, j)]).collect()).collect()
    }};
}

macro_rules! run_faer {
    ($routine:expr, $inputs:expr) => {{
        let [square, symmetric, tall, b] =
            $inputs.map(|rows| faer::Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]));
        let lower = faer::Side::Lower;
        match $routine {
            Routine::Solve => vec![rows!(square.partial_piv_lu().solve(&b))],
            Routine::Lstsq => vec![rows!(tall.qr().solve_lstsq(&b))],
            Routine::Inverse => vec![rows!(square.partial_piv_lu().inverse())],
            Routine::Pinv => vec![rows!(tall.thin_svd().unwrap().pseudoinverse())],
            Routine::Projector => {
                let q = tall.qr().compute_thin_Q();
                vec![rows!(&q * q.transpose())]
            }
            Routine::Det => vec![vec![vec![square.determinant()]]],
            Routine::Cond => {
                let values = square.singular_values().unwrap();
                vec![vec![vec![values[0] / values[values.len() - 1]]]]
            }
            Routine::SingularValues => vec![vec![square.singular_values().unwrap()]],
            Routine::Eigenvalues => vec![vec![symmetric.self_adjoint_eigenvalues(lower).unwrap()]],
            Routine::Qr => {
                let qr = square.qr();
                vec![rows!(qr.compute_thin_Q()), rows!(qr.thin_R())]
            }
            Routine::Svd => {
                let svd = square.svd().unwrap();
                let values = svd.S().column_vector().iter().copied().collect();
                vec![rows!(svd.U()), vec![values], rows!(svd.V().transpose())]
            }
            Routine::Eigen => {
                let eigen = symmetric.self_adjoint_eigen(lower).unwrap();
                vec![vec![eigen.S().column_vector().iter().copied().collect()], rows!(eigen.U())]
            }
        }
    }};
}

macro_rules! run_nalgebra {
    ($routine:expr, $inputs:expr) => {{
        let [square, symmetric, tall, b] = $inputs
            .map(|rows| nalgebra::DMatrix::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]));
        match $routine {
            Routine::Solve => vec![rows!(square.lu().solve(&b).unwrap())],
            Routine::Lstsq => {
                let (q, r) = tall.qr().unpack();
                vec![rows!(r.solve_upper_triangular(&(q.transpose() * b)).unwrap())]
            }
            Routine::Inverse => vec![rows!(square.lu().try_inverse().unwrap())],
            Routine::Pinv => vec![rows!(tall.pseudo_inverse(0.0).unwrap())],
            Routine::Projector => {
                let q = tall.qr().q();
                vec![rows!(&q * q.transpose())]
            }
            Routine::Det => vec![vec![vec![square.lu().determinant()]]],
            Routine::Cond => {
                let values = square.singular_values();
                vec![vec![vec![values.max() / values.min()]]]
            }
            Routine::SingularValues => vec![rows!(square.singular_values().transpose())],
            Routine::Eigenvalues => vec![rows!(symmetric.symmetric_eigenvalues().transpose())],
            Routine::Qr => {
                let (q, r) = square.qr().unpack();
                vec![rows!(q), rows!(r)]
            }
            Routine::Svd => {
                let svd = square.svd(true, true);
                let values = rows!(svd.singular_values.transpose());
                vec![rows!(svd.u.unwrap()), values, rows!(svd.v_t.unwrap())]
            }
            Routine::Eigen => {
                let eigen = symmetric.symmetric_eigen();
                vec![rows!(eigen.eigenvalues.transpose()), rows!(eigen.eigenvectors)]
            }
        }
    }};
}

/// Macros, because the two libraries have no trait of numbers in common.
macro_rules! numbers {
    ($($float:ty),+) => {$(
        impl Number for $float {
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            fn run(library: Library, routine: Routine, inputs: &Inputs<Self>) -> Vec<Rows<Self>> {
                let inputs = [&inputs.square, &inputs.symmetric, &inputs.tall, &inputs.b];
                match library {
                    Library::Faer => run_faer!(routine, inputs),
                    Library::Nalgebra => run_nalgebra!(routine, inputs),
                }
            }
        }
    )+};
}
numbers!(f32, f64);
