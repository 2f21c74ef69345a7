//! Inverses, ranks and projectors of matrices of symbols. `proofs/symbolic` has the identities.

use super::verdicts::assert_verdicts;
use crate::language::judge;

#[test]
fn a_determinant_is_shown_not_to_vanish() {
    assert_verdicts(
        0,
        "proved",
        &[
            "forall X[4, 3], l > 0 check det(transpose(X) * X + l * identity(3)) > 0",
            "forall X[3, 3], l > 0 check det(-transpose(X) * X - l * identity(3)) < 0",
            "forall X[2, 3], w[2] >= 0, d[3] > 0 check rank(transpose(X) * diag(w) * X + diag(d)) == 3",
            "forall X[3, 3], s > 0 check det(transpose(X) * X / s + identity(3)) > 0",
            "forall t let A = [[exp(t), 1], [-1, exp(-t)]] check A^-2 * A * A == identity(2)",
            "forall A[2, 2], B[2, 2] where det(A * B) != 0 check (A * B)^-1 == B^-1 * A^-1",
        ],
    );
}

#[test]
fn a_rank_that_varies_splits_the_claim() {
    assert_verdicts(
        0,
        "proved",
        &[
            "forall x check rank([[x, 1], [1, x]]) == (if x^2 == 1 then 1 else 2)",
            "forall x check pinv([[x]]) == [[if x == 0 then 0 else 1 / x]]",
            "forall x let A = [[x, 1], [1, x]] check A * pinv(A) * A == A",
            "forall u[2] let A = [u, 2 * u] check pinv(A) * A * pinv(A) == pinv(A)",
            "forall x check solve([[x, 0], [0, 1]], [0, 1]) == [0, 1]",
            "forall u[2], x[2] let F = hcat(u) check dot(u, x - project(F, x)) == 0",
        ],
    );
}

#[test]
fn false_identities_are_refuted() {
    assert_verdicts(
        1,
        "refuted",
        &[
            "forall X[3, 2], l > 0 let T = transpose(X) \
             check (T * X + l * identity(2))^-1 * T == T * (X * T + 2 * l * identity(3))^-1",
            "forall A[2, 2], B[2, 2] where det(A * B) != 0 check (A * B)^-1 == A^-1 * B^-1",
            "forall U[2, 2], V[2, 2] let I = identity(2) where det(I + U * V) != 0 \
             check (I + U * V)^-1 * U == (I + V * U)^-1 * U",
            "forall A[2, 2], B[2, 1], C[1, 2], d where det(A) != 0 let S = d + C * solve(A, B) \
             check det([[A[0, 0], A[0, 1], B[0, 0]], [A[1, 0], A[1, 1], B[1, 0]], [C[0, 0], C[0, 1], d]]) == det(A) * det(S)",
            "forall X[3, 2], y[3] where rank(X) == 2 check X * lstsq(X, y) == y",
            "forall X[2, 2], l >= 0 check det(transpose(X) * X + l * identity(2)) > 0",
            // Each of these fails only where the matrix is singular.
            "forall x check rank([[x - 1/12345, 0], [0, 1]]) == 2",
            "forall A[2, 2] check projector(A) == identity(2)",
            "forall X[3, 2] check trace(projector(X)) == 2",
            "forall A[2, 2] check pinv(A) * A == identity(2)",
        ],
    );
}

/// The error of a claim that has one, whole.
fn error_of(clauses: &str) -> String {
    let (status, claim) = judge(clauses);
    assert_eq!(status, 2, "{clauses}: {claim}");
    claim.to_string()
}

#[test]
fn a_matrix_that_can_be_singular_has_no_inverse() {
    for (clauses, reason) in [
        ("forall A[2, 2] check A * inverse(A) == identity(2)", "singular"),
        ("forall x check [[x, 1], [1, x]]^-1 * 0 == [[0, 0], [0, 0]]", "singular"),
        (
            "forall X[2, 2], l >= 0 check rows((transpose(X) * X + l * identity(2))^-1) == 2",
            "singular",
        ),
        ("forall a, b check [[a]] * solve([[a]], [b]) == [b]", "no solution"),
    ] {
        assert!(error_of(clauses).contains(reason), "{clauses}");
    }
}

#[test]
fn wrong_shapes_and_large_sizes_are_refused() {
    for (clauses, reason) in [
        ("forall A[2, 3] check rows(inverse(A)) == 2", "a square matrix"),
        ("forall x > 0 check solve([[x]], [1, 2]) == [1]", "a right-hand side of length 1"),
        ("forall x > 0 check rows(inverse(x * identity(9))) == 9", "the order of an inverse"),
        ("forall A[8, 8] check rank(A) <= 8", "the terms of a minor"),
        ("forall u[33] check rank([u]) <= 1", "the longer side"),
    ] {
        assert!(error_of(clauses).contains(reason), "{clauses}");
    }
}
