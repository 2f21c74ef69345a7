//! Determinants, linear systems, least squares and projection.

use super::echelon::Echelon;
use super::modular::{self, Factorization};
use super::regular::{self, known_regular};
use super::{IntMatrix, Matrix, bareiss};
use crate::control::poll_after;
use crate::error::require;
use crate::number::{Integer, integer};
use crate::{Error, Rational, Result, limits};

impl IntMatrix {
    /// `self`⁻¹ · `rhs`, or `None` if this square matrix is singular.
    pub(crate) fn solve_square(&self, rhs: &Self) -> Result<Option<Matrix>> {
        regular::solve(self, rhs, &|factors| {
            Ok(Echelon::by_residues(self, factors.pivot_rows(), factors.prime())?.is_some())
        })
    }

    /// The determinant from its residues, over primes whose product passes Hadamard's bound.
    /// `None` if there are too few primes.
    pub(super) fn determinant_by_residues(&self) -> Result<Option<Integer>> {
        let mut bound_bits = 0;
        for row in (0..self.rows()).map(|row| self.row(row)) {
            poll_after(self.cols() as u64 * (self.bits() + 16))?;
            bound_bits += integer::bits(&integer::dot(&row, &row)).div_ceil(2);
        }
        let mut value = integer::ZERO;
        let mut modulus = integer::ONE;
        let mut primes = modular::primes();
        while integer::bits(&modulus) <= bound_bits + 2 {
            let Some(prime) = primes.next() else { return Ok(None) };
            let residue = Factorization::new(self, 0..self.rows(), prime)?.determinant(self.rows());
            let digit = prime.multiply(
                residue - prime.reduce_big(&value),
                prime.inverse(prime.reduce_big(&modulus)),
            );
            integer::add_product(&mut value, &modulus, &digit.into());
            modulus *= Integer::from(prime.0);
        }
        Ok(Some(if &value << 1_u32 > modulus { value - modulus } else { value }))
    }
}

impl Matrix {
    pub(super) fn check_elimination(&self) -> Result<()> {
        let shorter = self.rows().min(self.cols());
        limits::ELIMINATION_SIDE.check(shorter)?;
        limits::PRODUCT_STEPS.check_product([self.rows(), self.cols(), shorter])
    }

    fn check_rhs(&self, rhs: &Self) -> Result<()> {
        require!(
            self.rows() == rhs.rows(),
            Shape: "a {} matrix needs a right-hand side of length {}, not {}", self.shape(), self.rows(), rhs.rows()
        );
        Ok(())
    }

    /// Rows and columns that are bases of the row and column spaces.
    pub(crate) fn bases(&self) -> Result<(Vec<usize>, Vec<usize>)> {
        self.check_elimination()?;
        self.numerators().bases()
    }

    /// A basis of the column space, as the rows of an integer matrix with short entries.
    pub(crate) fn column_basis(&self) -> Result<IntMatrix> {
        Ok(self.numerators().select_cols(&self.bases()?.1).transpose().primitive_rows()?.0)
    }

    /// The dimension of the column space.
    ///
    /// ```
    /// let m = calibrex::Matrix::from_rows([[1, 2, 3], [4, 5, 6], [7, 8, 9]])?;
    /// assert_eq!(m.rank()?, 2);
    /// assert_eq!(m.nullspace()?.column(0), [1, -2, 1].map(Into::into));
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn rank(&self) -> Result<usize> {
        Ok(self.bases()?.0.len())
    }

    /// A matrix whose columns are the basis of {x : Ax = 0} that the reduced row echelon form
    /// gives: each has a 1 at one free column, and 0 at the others.
    pub fn nullspace(&self) -> Result<Self> {
        self.check_elimination()?;
        limits::MATRIX_ENTRIES
            .check_product([self.cols(), self.cols().saturating_sub(self.rows())])?;
        let Echelon { pivot_cols, free_cols, dependence, .. } = Echelon::new(self.numerators())?;
        let entry = |row, col: usize| match pivot_cols.binary_search(&row) {
            Ok(pivot) => -dependence.numerators().get(pivot, col),
            Err(_) if free_cols[col] == row => dependence.denominator().clone(),
            Err(_) => integer::ZERO,
        };
        let numerators = IntMatrix::try_from_fn(self.cols(), free_cols.len(), entry)?;
        Self::try_from_integers(numerators, dependence.denominator().clone())
    }

    /// The determinant of a square matrix.
    pub fn det(&self) -> Result<Rational> {
        require!(self.rows() == self.cols(), Shape: "a determinant needs a square matrix, not {}", self.shape());
        self.check_elimination()?;
        let (primitive, divisors) = self.numerators().primitive_rows()?;
        limits::NUMBER_BITS.check_product([self.rows(), primitive.bits() as usize])?;
        let by_residues = if primitive.suits_elimination() {
            None
        } else {
            primitive.determinant_by_residues()?
        };
        let value = by_residues.map_or_else(|| bareiss::determinant(&primitive), Ok)?;
        let scales = divisors
            .into_iter()
            .map(|divisor| Rational::ratio(divisor, self.denominator().clone()));
        Ok(Rational::integer(value) * Rational::try_product(scales)?)
    }

    /// `self`⁻¹ · `rhs`, or `None` if this square matrix is singular.
    pub(crate) fn solve_square(&self, rhs: &Self) -> Result<Option<Self>> {
        // One denominator for the whole matrix can be far longer than any one row needs.
        let (primitive, divisors) = self.numerators().primitive_rows()?;
        let scaled = rhs.numerators().divide_rows(&divisors)?;
        let scale =
            Rational::ratio(self.denominator().clone(), rhs.denominator() * scaled.denominator());
        primitive.solve_square(scaled.numerators())?.map(|x| x.try_scale(&scale)).transpose()
    }

    /// The X of least norm with AX = B, or [`Error::NoSolution`].
    pub fn solve_matrix(&self, rhs: &Self) -> Result<Self> {
        let nearest = self.lstsq_matrix(rhs)?;
        let is_onto = self.rank()? == self.rows();
        if is_onto || self.times(&nearest)? == *rhs { Ok(nearest) } else { Err(Error::NoSolution) }
    }

    /// The x of least norm with Ax = b, or [`Error::NoSolution`].
    ///
    /// ```
    /// use calibrex::{Matrix, Rational};
    ///
    /// let a = Matrix::from_rows([[2, 1], [1, 3]])?;
    /// assert_eq!(a.solve(&[1.into(), 1.into()])?, [Rational::new(2, 5), Rational::new(1, 5)]);
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn solve(&self, rhs: &[Rational]) -> Result<Vec<Rational>> {
        self.solve_matrix(&Self::from_column(rhs)?)?.try_column(0)
    }

    /// A⁺B: for each column b of B, the x of least norm among those that minimise ‖Ax − b‖.
    pub fn lstsq_matrix(&self, rhs: &Self) -> Result<Self> {
        self.check_rhs(rhs)?;
        // With bases C of the columns and R of the rows, A⁺ = Rᵀ(CᵀARᵀ)⁻¹Cᵀ. A basis that is
        // square cancels, and is left out.
        let (rows, cols) = self.bases()?;
        let (mut system, mut rhs) = (self.clone(), rhs.clone());
        if rows.len() < self.rows() {
            let columns =
                if cols.len() == self.cols() { self.clone() } else { self.select_cols(&cols) };
            [system, rhs] = columns.transposed_times([&system, &rhs])?;
        }
        let solve = |system: &Self| known_regular(system.solve_square(&rhs)?);
        if cols.len() == self.cols() {
            return solve(&system);
        }
        let row_basis =
            Self::from(self.numerators().select_rows(&rows).primitive_rows()?.0.transpose());
        row_basis.times(&solve(&system.times(&row_basis)?)?)
    }

    /// The x of least norm among those that minimise ‖Ax − b‖.
    ///
    /// ```
    /// use calibrex::{Matrix, Rational};
    ///
    /// let a = Matrix::from_rows([[1, 1], [1, 1]])?;
    /// assert_eq!(a.lstsq(&[1.into(), 2.into()])?, [Rational::new(3, 4), Rational::new(3, 4)]);
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn lstsq(&self, rhs: &[Rational]) -> Result<Vec<Rational>> {
        self.lstsq_matrix(&Self::from_column(rhs)?)?.try_column(0)
    }

    /// The Moore–Penrose pseudo-inverse A⁺.
    pub fn pinv(&self) -> Result<Self> {
        if self.rows() > self.cols() {
            return Ok(self.transpose().pinv()?.transpose());
        }
        self.lstsq_matrix(&Self::identity(self.rows())?)
    }

    /// The orthogonal projector on the column span. It is `rows × rows`: prefer
    /// [`project`](Self::project) for a tall matrix.
    ///
    /// ```
    /// let ones = calibrex::Matrix::from_rows([[1, 2], [1, 2]])?;
    /// assert_eq!(ones.projector()?.to_string(), "[[1/2, 1/2], [1/2, 1/2]]");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn projector(&self) -> Result<Self> {
        limits::MATRIX_ENTRIES.check_product([self.rows(), self.rows()])?;
        let basis = Self::from(self.column_basis()?).transpose();
        basis.times(&basis.pinv()?)
    }

    /// The orthogonal projection of each column of `points` on the column span.
    pub fn project_matrix(&self, points: &Self) -> Result<Self> {
        self.check_rhs(points)?;
        let basis = Self::from(self.column_basis()?).transpose();
        basis.times(&basis.lstsq_matrix(points)?)
    }

    /// The orthogonal projection of `point` on the column span, without forming the projector.
    pub fn project(&self, point: &[Rational]) -> Result<Vec<Rational>> {
        self.project_matrix(&Self::from_column(point)?)?.try_column(0)
    }
}
