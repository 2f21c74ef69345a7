"""Made from the engine's table by `python/tests/test_stubs.py`. Do not edit."""

from typing import Any, overload

from ._numbers import Real

def zero_one_loss(k: object) -> Any:
    r"""zero_one_loss(k)

    The 0-1 loss on k classes.

        zero_one_loss(3) == 1 - identity(3)
    """

def hamming_loss(T: object) -> Any:
    r"""hamming_loss(T)

    The share of differing bits between vectors of T bits.

        hamming_loss(2)[0] == [0, 1/2, 1/2, 1]
    """

def hamming_scores(T: object) -> Any:
    r"""hamming_scores(T)

    Scores that are affine in the bits: the columns are 1 and each bit.

        hamming_scores(1) == [[1, 0], [1, 1]]
    """

def map_loss(r: object) -> Any:
    r"""map_loss(r)

    One minus average precision, on r items (Eq. 15). The rows are `permutations(r)`, and the columns `bit_vectors(r)` without the first.

        map_loss(2) == [[1/2, 0, 0], [0, 1/2, 0]]
    """

def map_scores(r: object) -> Any:
    r"""map_scores(r)

    F_mAP(σ, pq) = 1/max(σ(p), σ(q)) for q ≤ p.

        map_scores(2)[0] == [1, 1/2, 1/2]
    """

def sort_scores(r: object) -> Any:
    r"""sort_scores(r)

    F_sort(σ, p) = 1/σ(p).

        sort_scores(3)[1] == [1, 1/3, 1/2]
    """

def sort_gram(r: object) -> Any:
    r"""sort_gram(r)

    The entries of F_sortᵀF_sort on and off its diagonal, in closed form (Lemma 11).

        sort_gram(2) == [5/4, 1]
    """

def sort_cross(y: object) -> Any:
    r"""sort_cross(y)

    F_sortᵀL(:, y) for the mAP loss and a bit vector y, in closed form (Lemma 12).

        sort_cross([0, 1]) == map_loss(2)[.., 0] * sort_scores(2)
    """

def ordinal_loss(k: object) -> Any:
    r"""ordinal_loss(k)

    The absolute difference between two of the grades 0…k − 1.

        ordinal_loss(3)[0] == [0, 1, 2]
    """

def ordinal_scores(k: object) -> Any:
    r"""ordinal_scores(k)

    F(t, s) = 1 where t ≥ s: a constant, and a column for each threshold.

        ordinal_scores(3)[1] == [1, 1, 0]
    """

def abstain_loss(k: object, cost: object) -> Any:
    r"""abstain_loss(k, cost)

    The 0-1 loss on k classes, with a last row for abstaining at a fixed cost.

        abstain_loss(2, 1/3) == [[0, 1], [1, 0], [1/3, 1/3]]
    """

def abstain_scores(k: object, cost: object) -> Any:
    r"""abstain_scores(k, cost)

    The negated columns of the abstain loss: one parameter for each class.

        abstain_scores(2, 1/3) == -abstain_loss(2, 1/3)
    """

def precision_loss(r: object, k: object) -> Any:
    r"""precision_loss(r, k)

    One minus precision at k, on r items. The rows are `permutations(r)`, and the columns `bit_vectors(r)`.

        precision_loss(2, 1) == [[1, 1, 0, 0], [1, 0, 1, 0]]
    """

def precision_scores(r: object, k: object) -> Any:
    r"""precision_scores(r, k)

    F(σ, p) = 1 where σ(p) ≤ k.

        precision_scores(3, 2)[1] == [1, 0, 1]
    """

def pairwise_loss(r: object) -> Any:
    r"""pairwise_loss(r)

    Pairwise disagreement on r items. The rows are `permutations(r)`, and the columns the pairs (a, b), a ≠ b, which cost 1 if a comes after b.

        pairwise_loss(3)[0] == [0, 0, 1, 0, 1, 1]
    """

def pairwise_scores(r: object) -> Any:
    r"""pairwise_scores(r)

    A constant, and for each a < b a column that is 1 where σ(a) < σ(b).

        pairwise_scores(3)[1] == [1, 1, 1, 0]
    """

def f1_loss(s: object) -> Any:
    r"""f1_loss(s)

    One minus the F-measure between two of `bit_vectors(s)`. Two empty sets cost 0.

        f1_loss(2)[1] == [1, 0, 1, 1/3]
    """

def f1_scores(s: object) -> Any:
    r"""f1_scores(s)

    A column for the empty set, and one for each tag and size: 1 on the sets of that size with that tag.

        f1_scores(2)[3] == [0, 0, 1, 0, 1]
    """

def jaccard_loss(s: object) -> Any:
    r"""jaccard_loss(s)

    One minus the intersection over the union of two of `bit_vectors(s)`. Two empty sets cost 0. Only free scores, `identity(2^s)`, span it.

        jaccard_loss(2)[1] == [1, 0, 1, 1/2]
    """

def sort_xi_entry(pi: object, omega: object, y: object, v: object) -> Any:
    r"""sort_xi_entry(pi, omega, y, v)

    Entry y of Lᵀ(vI − P)Δ for the mAP loss with sort scores, where Δ = e_π − e_ω, [without listing the rankings](families.md#rankings-too-large-to-list).

        sort_xi_entry([1, 3, 2], [1, 2, 3], [1, 1, 0], 1) == 7/104
    """

def sort_max_xi(r: object, v: object) -> Any:
    r"""sort_max_xi(r, v)

    The largest such entry on r items: a record with its `value`, and the `pi`, `omega` and `y` that attain it.

        sort_max_xi(3, 1).value == max_xi(map_loss(3), sort_scores(3), 1)
    """

def sort_optimum(Y: object, weights: object) -> Any:
    r"""sort_optimum(Y, weights)

    The θ with F_sort θ = −PLq for the mAP loss. The distribution q is on the bit vectors in Y, in proportion to the weights.

        sort_scores(2) * sort_optimum([[0, 1]], [1]) == -map_loss(2)[.., 0]
    """

def sort_regret(Y: object, weights: object, better: object, chosen: object) -> Any:
    r"""sort_regret(Y, weights, better, chosen)

    The expected mAP loss of the ranking `chosen` minus that of `better`. It is an error unless `chosen` sorts `sort_optimum(Y, weights)` in decreasing order, so it is a lower bound on the level.

        sort_regret([[1, 1, 0], [0, 0, 1]], [52, 31], [1, 2, 3], [1, 3, 2]) == 7/166
    """

def sort_block_case(r: object, sizes: object) -> Any:
    r"""sort_block_case(r, sizes)

    Such a bound on r items, from disjoint labels of these sizes whose optimal scores tie: a record with its `value`, and the `Y`, `q`, `better` and `chosen` that give it.

        sort_block_case(3, [2, 1]).value == level(map_loss(3), sort_scores(3))
    """

def regular_tree(d: object, alpha: object) -> Any:
    r"""regular_tree(d, alpha)

    The tree in which a node at depth s has `d[s]` children, by edges of length `alpha[s]/2`.

        tree_loss(regular_tree([2], [1])) == zero_one_loss(2)
    """

@overload
def tree_loss(d: object, alpha: object) -> Any:
    r"""tree_loss(d, alpha)
    tree_loss(tree)

    The length of the path between each two leaves, of `regular_tree(d, alpha)` or of any tree. In a proof, `alpha` may hold variables.

        tree_loss([2, 2], [2/3, 1/3])[0] == [0, 1/3, 1, 1]
    """

@overload
def tree_loss(tree: object) -> Any:
    r"""tree_loss(d, alpha)
    tree_loss(tree)

    The length of the path between each two leaves, of `regular_tree(d, alpha)` or of any tree. In a proof, `alpha` may hold variables.

        tree_loss([2, 2], [2/3, 1/3])[0] == [0, 1/3, 1, 1]
    """

@overload
def tree_scores(d: object, s0: object) -> Any:
    r"""tree_scores(d, s0)
    tree_scores(tree, depth)

    Scores that are constant on blocks. A block is the leaves under one node of that depth.

        tree_scores([2, 2], 1) == [[1, 0], [1, 0], [0, 1], [0, 1]]
    """

@overload
def tree_scores(tree: object, depth: object) -> Any:
    r"""tree_scores(d, s0)
    tree_scores(tree, depth)

    Scores that are constant on blocks. A block is the leaves under one node of that depth.

        tree_scores([2, 2], 1) == [[1, 0], [1, 0], [0, 1], [0, 1]]
    """

def tree_level(tree: object, depth: object, *, ties: object = None, baseline: object = None) -> Any:
    r"""tree_level(tree, depth, ties=…, baseline=…)

    The `level` of the quadratic surrogate for `tree_loss(tree)` and `tree_scores(tree, depth)`. It lists neither, so it is quick on thousands of leaves.

        tree_level(regular_tree([2, 2], [2/3, 1/3]), 1) == 1/3
    """

def tree_blocks(d: object, s0: object) -> Any:
    r"""tree_blocks(d, s0)

    The number of blocks, b. Here and below, `d` may hold any numbers from 1, whole or not. In a proof, `d` may hold variables.

        tree_blocks([2, 3, 2], 2) == 6
    """

def tree_max_distance(d: object, alpha: object, s0: object) -> Any:
    r"""tree_max_distance(d, alpha, s0)

    η in closed form: the largest distance within a block, if no level has one child. In a proof, `d`, `alpha` may hold variables.

        tree_max_distance([2, 2], [2/3, 1/3], 1) == 1/3
    """

def tree_mean_distance(d: object, alpha: object, s0: object) -> Any:
    r"""tree_mean_distance(d, alpha, s0)

    ρ̄ in closed form: the mean distance from a leaf to those of its block, itself included. In a proof, `d`, `alpha` may hold variables.

        tree_mean_distance([2, 2], [2/3, 1/3], 1) == 1/6
    """

def tree_bound(d: object, alpha: object, s0: object, eps: object) -> Any:
    r"""tree_bound(d, alpha, s0, eps)

    Eq. 14: a lower bound on H(ε) for a tree loss with block scores. In a proof, `d`, `alpha`, `eps` may hold variables.

        tree_bound([3, 2, 3], [1/5, 3/10, 1/2], 2, 9/10) == 8281/653400
    """

def xi(L: object, F: object, i: object, j: object, v: object) -> Any:
    r"""xi(L, F, i, j, v)

    ξ_ij(v) = ‖Lᵀ(vI − P)Δ_ij‖∞, where P projects on the span of F. In a proof, `L`, `v` may hold variables.

        xi(zero_one_loss(3), identity(3), 0, 1, 3) == 2
    """

def max_xi(L: object, F: object, v: object) -> Any:
    r"""max_xi(L, F, v)

    The largest ξ_ij(v) over all pairs. In a proof, `L`, `v` may hold variables.

        max_xi(map_loss(3), sort_scores(3), 1) >= level(map_loss(3), sort_scores(3))
    """

def lower_bound(L: object, F: object, eps: object, *, v: object = None) -> Any:
    r"""lower_bound(L, F, eps, v=…)

    Theorem 3's lower bound on H(ε): Eq. 12, with the best v for each pair, or with the v given. `v=1` is Eq. 13. In a proof, `L`, `eps`, `v` may hold variables. It has a certificate.

        lower_bound(map_loss(4), map_scores(4), 3/4, v=1) == 69/5728
    """

def deciding_pair(L: object, F: object, eps: object, *, v: object = None) -> Any:
    r"""deciding_pair(L, F, eps, v=…)

    What decides `lower_bound`: a record with its `value`, the pair `i` and `j`, `v`, and the `weight` of ε².

        deciding_pair(zero_one_loss(2), identity(2), 1/2).weight == 1/8
    """

def calibration(L: object, F: object, eps: object, *, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""calibration(L, F, eps, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)

    The calibration function H(ε). `ties` is `"first"` (the default) or `"worst"`. `baseline` is `"all"` (the default) or `"scores"`. `surrogate` is a name such as `"quadratic"` (the default) or `"cross_entropy"`, or a function `phi(f, y)`. `link` is `"argmax"` (the default), `"bayes"` or a function of f. `margin` and `given` restrict the distributions. See [surrogates](surrogates.md). In a proof, `eps` may hold variables. It has a certificate.

        calibration(zero_one_loss(3), identity(3), 1/2) == 1/48
    """

def level(L: object, F: object, *, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""level(L, F, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)

    The level η: the largest ε with H(ε) = 0. It has a certificate.

        level(map_loss(3), sort_scores(3)) == 7/166
    """

@overload
def worst_case(L: object, F: object, eps: object, *, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""worst_case(L, F, eps, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)
    worst_case(L, F, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)

    What attains H(ε), or the level if there is no `eps`: a record with the `value`, the better prediction `i`, the chosen one `j`, the distribution `q` and the scores `f`. For a smooth surrogate it is a case that comes close.

        sum(worst_case(map_loss(3), sort_scores(3), 1/4).q) == 1
    """

@overload
def worst_case(L: object, F: object, *, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""worst_case(L, F, eps, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)
    worst_case(L, F, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)

    What attains H(ε), or the level if there is no `eps`: a record with the `value`, the better prediction `i`, the chosen one `j`, the distribution `q` and the scores `f`. For a smooth surrogate it is a case that comes close.

        sum(worst_case(map_loss(3), sort_scores(3), 1/4).q) == 1
    """

def curve(L: object, F: object, *, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""curve(L, F, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)

    All of H, as exact quadratic pieces. For a smooth surrogate it has none, and only `at` and `envelope` read it. It has a certificate.

        at(curve(map_loss(3), sort_scores(3)), 1) == inf
    """

def bound_curve(L: object, F: object) -> Any:
    r"""bound_curve(L, F)

    All of Eq. 12, as exact quadratic pieces.

        at(bound_curve(zero_one_loss(2), identity(2)), 1) == 1/8
    """

def at(curve: object, eps: object) -> Any:
    r"""at(curve, eps)

    The value of a curve. In a proof, `eps` may hold variables.

        at(curve(zero_one_loss(2), identity(2)), 1/2) == 1/32
    """

def breakpoints(curve: object) -> Any:
    r"""breakpoints(curve)

    0, and the end of each piece. The curve is infinite past the last.

        breakpoints(curve(zero_one_loss(2), identity(2))) == [0, 1]
    """

def pieces(curve: object) -> Any:
    r"""pieces(curve)

    A record for each piece: it is c₀ + c₁ε + c₂ε² on (`start`, `end`], with `coefficients` c.

        pieces(curve(zero_one_loss(2), identity(2)))[0].coefficients == [0, 0, 1/8]
    """

@overload
def envelope(L: object, F: object, eps: object, *, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""envelope(L, F, eps, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)
    envelope(curve, eps)

    The convex envelope of H, or of any curve, at ε.

        envelope(zero_one_loss(2), identity(2), 1/2) == 1/32
    """

@overload
def envelope(curve: object, eps: object) -> Any:
    r"""envelope(L, F, eps, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)
    envelope(curve, eps)

    The convex envelope of H, or of any curve, at ε.

        envelope(zero_one_loss(2), identity(2), 1/2) == 1/32
    """

def regret_constant(L: object, F: object, *, power: object = None, ties: object = None, baseline: object = None, surrogate: object = None, link: object = None, margin: object = None, given: object = None) -> Any:
    r"""regret_constant(L, F, power=…, ties=…, baseline=…, surrogate=…, link=…, margin=…, given=…)

    The least c with regret^`power` ≤ c · excess for all scores and distributions, or `inf`. `power` is 1 by default.

        regret_constant(zero_one_loss(3), identity(3), power=2) == 12
    """

def sample_complexity(L: object, F: object, eps: object, *, radius: object = None, q_max: object = None, ties: object = None, baseline: object = None) -> Any:
    r"""sample_complexity(L, F, eps, radius=…, q_max=…, ties=…, baseline=…)

    N* of Eq. 10, with the convex envelope of H. `radius` is R and `q_max` is Q_max; both are 1 by default.

        sample_complexity(zero_one_loss(4), identity(4), 1) == 36864
    """

def hinge_risk(L: object, f: object, q: object, surrogate: object) -> Any:
    r"""hinge_risk(L, f, q, surrogate)

    The risk of the scores f on the distribution q. The surrogate is `"crammer_singer"`, `"weston_watkins"`, `"lee_lin_wahba"` or a piecewise linear function `phi(f, y)`.

        hinge_risk(zero_one_loss(2), [1, 0], [3/4, 1/4], "crammer_singer") == 1/2
    """

def hinge_optimal_risk(L: object, F: object, q: object, surrogate: object) -> Any:
    r"""hinge_optimal_risk(L, F, q, surrogate)

    The least risk on q, over the scores in the span of F.

        hinge_optimal_risk(zero_one_loss(2), identity(2), [3/4, 1/4], "weston_watkins") == 1/2
    """

def hinge_optimal_scores(L: object, F: object, q: object, surrogate: object) -> Any:
    r"""hinge_optimal_scores(L, F, q, surrogate)

    Scores in the span of F with the least risk on q. There may be others.

        hinge_optimal_scores(zero_one_loss(2), identity(2), [3/4, 1/4], "lee_lin_wahba") == [1, -1]
    """

def hinge_optimal_margin(L: object, F: object, q: object, i: object, j: object, surrogate: object) -> Any:
    r"""hinge_optimal_margin(L, F, q, i, j, surrogate)

    The infimum of `f[i] - f[j]` over all scores with the least risk on q.

        hinge_optimal_margin(zero_one_loss(2), identity(2), [1/2, 1/2], 0, 1, "crammer_singer") == -1
    """

def embedded_loss(F: object, labels: object, surrogate: object) -> Any:
    r"""embedded_loss(F, labels, surrogate)

    The loss that a piecewise linear surrogate [embeds](polyhedral.md#the-embedded-loss), with its rows in lexicographic order. `labels` is their number, and a named hinge is then the one for the 0-1 loss; or it is the loss that the hinge is for.

        embedded_loss(identity(2), 2, "crammer_singer") == 2 * zero_one_loss(2)
    """

def has_consistent_link(L: object, F: object, surrogate: object) -> Any:
    r"""has_consistent_link(L, F, surrogate)

    Whether any link makes a piecewise linear surrogate consistent.

        not has_consistent_link(zero_one_loss(3), identity(3), "crammer_singer")
    """

def consistent_link(L: object, F: object, surrogate: object) -> Any:
    r"""consistent_link(L, F, surrogate)

    A record that says whether such a link `exists`. If so, it has the `scores`, `losses` and `predictions` of the embedded points, and the `ratios` that [define the link](polyhedral.md#whether-any-link-is-consistent). If not, it has scores `f` that are optimal on some `distributions` with no best prediction in common. Where a formula jumps, scores may be only the limit of such scores.

        consistent_link(zero_one_loss(2), identity(2), "lee_lin_wahba").predictions == [0, 1]
    """

def calibration_dimension(L: object) -> Any:
    r"""calibration_dimension(L)

    A record with a `lower` and an `upper` bound on the fewest scores of a consistent convex surrogate. The distribution `q` and the `prediction` give the first, and the `construction` the second.

        calibration_dimension(zero_one_loss(4)).lower == 3
    """

def psi(m: object, theta: object, *, envelope: object = None) -> Any:
    r"""psi(m, theta, envelope=…)

    The transform ψ̃ of the [margin loss](margin-losses.md) `m(a)`: the least excess risk of a score with the wrong sign, where the regret is |θ| ≤ 1. With `envelope=true` it is ψ, the convex envelope of that.

        psi(erfc, 1/2) == 1/2
    """

def is_calibrated(m: object) -> Any:
    r"""is_calibrated(m)

    Whether ψ̃(θ) > 0 for every θ > 0. It is undecided without a proof, or a θ where ψ̃ is 0.

        is_calibrated(erfc) and not is_calibrated(exp)
    """

def identity(k: object) -> Any:
    r"""identity(k)

    The k×k identity matrix. As scores, it leaves every score free.

        identity(2) == [[1, 0], [0, 1]]
    """

def delta(k: object, i: object, j: object) -> Any:
    r"""delta(k, i, j)

    Δ_ij = e_i − e_j, of length k.

        delta(3, 2, 0) == [-1, 0, 1]
    """

def rows(A: object) -> Any:
    r"""rows(A)

    The number of rows.

        rows(map_loss(3)) == 6
    """

def cols(A: object) -> Any:
    r"""cols(A)

    The number of columns.

        cols(map_loss(3)) == 7
    """

def transpose(A: object) -> Any:
    r"""transpose(A)

    The transpose.

        transpose([[1, 2]]) == [[1], [2]]
    """

def hcat(A: object, *more: object) -> Any:
    r"""hcat(A, …)

    Matrices side by side. A vector counts as a column.

        hcat(identity(2), [3, 4]) == [[1, 0, 3], [0, 1, 4]]
    """

def diag(x: object) -> Any:
    r"""diag(x)

    The diagonal matrix with these entries.

        diag([1, 2]) == [[1, 0], [0, 2]]
    """

def trace(A: object) -> Any:
    r"""trace(A)

    The sum of the diagonal of a square matrix.

        trace([[1, 2], [3, 4]]) == 5
    """

def rank(A: object) -> Any:
    r"""rank(A)

    The rank. In a proof, `A` may hold variables. It has a certificate.

        rank([[1, 2], [2, 4]]) == 1
    """

def det(A: object) -> Any:
    r"""det(A)

    The determinant. In a proof, `A` may hold variables.

        det([[1, 2], [3, 4]]) == -2
    """

def inverse(A: object) -> Any:
    r"""inverse(A)

    The inverse of a square matrix, and an error if it is singular. It is the same as `A^-1`.

        inverse([[1, 1], [0, 2]]) == [[1, -1/2], [0, 1/2]]
    """

def solve(A: object, b: object) -> Any:
    r"""solve(A, b)

    The x of least norm with Ax = b, and an error if there is none. b may be a matrix. In a proof, `A`, `b` may hold variables.

        solve([[1, 1]], [2]) == [1, 1]
    """

def lstsq(A: object, b: object) -> Any:
    r"""lstsq(A, b)

    The x of least norm among those that minimise ‖Ax − b‖. b may be a matrix. In a proof, `A`, `b` may hold variables.

        lstsq([[1], [1]], [1, 2]) == [3/2]
    """

def pinv(A: object) -> Any:
    r"""pinv(A)

    The Moore–Penrose pseudo-inverse. In a proof, `A` may hold variables.

        pinv([[1, 1]]) == [[1/2], [1/2]]
    """

def nullspace(A: object) -> Any:
    r"""nullspace(A)

    A matrix whose columns are a basis of the x with Ax = 0.

        nullspace([[1, 2]]) == [[-2], [1]]
    """

def projector(F: object) -> Any:
    r"""projector(F)

    The orthogonal projector on the column span. In a proof, `F` may hold variables. It has a certificate.

        projector([[1], [1]]) == [[1/2, 1/2], [1/2, 1/2]]
    """

def project(F: object, x: object) -> Any:
    r"""project(F, x)

    The orthogonal projection of a vector, or of each column of a matrix, on the column span. It never forms the projector. In a proof, `F`, `x` may hold variables. It has a certificate.

        project([[1], [1]], [1, 0]) == [1/2, 1/2]
    """

def dot(x: object, y: object) -> Any:
    r"""dot(x, y)

    The inner product. It conjugates nothing: for complex vectors, write `dot(conj(x), y)`.

        dot([1, 2], [3, 4]) == 11
    """

def norm_sq(x: object) -> Any:
    r"""norm_sq(x)

    The sum of the squared magnitudes of the entries of a vector or a matrix.

        norm_sq([3, 4]) == 25
    """

def norm(x: object) -> Any:
    r"""norm(x)

    The square root of that: the length of a vector, or the Frobenius norm of a matrix.

        norm([3, 4]) == 5
    """

def norm_inf(x: object) -> Any:
    r"""norm_inf(x)

    The largest magnitude in a vector, or 0 if it is empty.

        norm_inf([3, -4]) == 4
    """

def singular_values(A: object) -> Any:
    r"""singular_values(A)

    The singular values, largest first. One whose square is rational is exact; the others are refined as far as a comparison needs.

        singular_values([[1, 1], [1, -1], [0, 0]]) == [sqrt(2), sqrt(2)]
    """

def eigenvalues(A: object) -> Any:
    r"""eigenvalues(A)

    The eigenvalues of a symmetric matrix, largest first, each as often as it occurs.

        eigenvalues(zero_one_loss(3)) == [2, -1, -1]
    """

def cond(A: object) -> Any:
    r"""cond(A)

    The largest singular value over the smallest: `inf` unless A has full rank.

        cond(sort_scores(3))^2 == 121/13
    """

def average_precision(y: object, scores: object, *, k: object = None, ties: object = None, denominator: object = None, undefined: object = None) -> Any:
    r"""average_precision(y, scores, k=…, ties=…, denominator=…, undefined=…)

    The mean, over the items with y = 1, of the precision down to each one's score. [Metrics](metrics.md) has the conventions.

        average_precision([1, 0], [0.5, 0.5], ties="mean") == 3/4
    """

def auc(y: object, scores: object, *, ties: object = None, undefined: object = None) -> Any:
    r"""auc(y, scores, ties=…, undefined=…)

    The area under the ROC curve. By default a tied pair counts as half.

        auc([0, 1, 1], [0.5, 0.9, 0.5]) == 3/4
    """

def precision_at(y: object, scores: object, k: object, *, ties: object = None) -> Any:
    r"""precision_at(y, scores, k, ties=…)

    The share of items with y = 1 among the first k and, by default, any that tie with the last of them.

        precision_at([1, 0, 1], [3, 2, 1], 2) == 1/2
    """

def ndcg(gains: object, scores: object, *, k: object = None, ties: object = None, gain: object = None, undefined: object = None) -> Any:
    r"""ndcg(gains, scores, k=…, ties=…, gain=…, undefined=…)

    Σ gain / log₂(position + 1), over its largest value in any order.

        ndcg([0, 0, 1], [3, 2, 1]) == 1/2
    """

def load(path: object, *, header: object = None, row_names: object = None, delimiter: object = None, decimal: object = None, skip: object = None, keys: object = None, snap: object = None, comments: object = None, skip_empty: object = None, dtype: object = None) -> Any:
    r"""load(path, header=…, row_names=…, delimiter=…, decimal=…, skip=…, keys=…, snap=…, comments=…, skip_empty=…, dtype=…)

    The matrix in a CSV, TSV, text, Matrix Market, JSON or .npy file, exactly, with its names. The options settle an ambiguous file; `snap=1e-6` reads 0.333333 as 1/3, and `dtype="bf16"` reads floats of that format. Entries may be complex, and more than two axes give nested lists.

        load("examples/data/triage.csv")[1] == [1/10, 0, 2/5, 4/5]
    """

def load_tree(path: object, *, parent: object = None, header: object = None, delimiter: object = None, decimal: object = None, skip: object = None, layout: object = None, lengths: object = None, row_names: object = None, comments: object = None) -> Any:
    r"""load_tree(path, parent=…, header=…, delimiter=…, decimal=…, skip=…, layout=…, lengths=…, row_names=…, comments=…)

    The tree in a Newick file, or in text whose `layout` is "edges", "children", "parent_index" or "paths". An edge with no length has length 1, and leaves come in the order of first appearance.

        tree_loss(load_tree("examples/data/animals.nwk"))[0][1] == 1/10
    """

def abs(x: object) -> Any:
    r"""abs(x)

    The magnitude, entry by entry.

        abs([-1, 2]) == [1, 2]
    """

def floor(x: object) -> Any:
    r"""floor(x)

    The largest integer that is not above x, entry by entry.

        floor(-1/2) == -1
    """

def ceil(x: object) -> Any:
    r"""ceil(x)

    The smallest integer that is not below x, entry by entry.

        ceil(sqrt(2)) == 2
    """

def mod(x: object, m: object) -> Any:
    r"""mod(x, m)

    `x % m`: the remainder, with the sign of m.

        mod(-1, 3) == 2
    """

def sqrt(x: object) -> Any:
    r"""sqrt(x)

    The square root, entry by entry.

        sqrt(8) == 2 * sqrt(2)
    """

def numerator(x: object) -> Any:
    r"""numerator(x)

    The numerator in lowest terms. It carries the sign.

        numerator(-2/4) == -1
    """

def denominator(x: object) -> Any:
    r"""denominator(x)

    The denominator in lowest terms.

        denominator(0.75) == 4
    """

def factorial(n: object) -> Any:
    r"""factorial(n)

    n!

        factorial(5) == 120
    """

def binomial(n: object, k: object) -> Any:
    r"""binomial(n, k)

    The number of ways to choose k of n things.

        binomial(5, 2) == 10
    """

def min(x: object, *more: object) -> Any:
    r"""min(x, …)

    The least of several numbers, or of the entries of one list or matrix.

        min(2, 1/2, 1) == 1/2
    """

def max(x: object, *more: object) -> Any:
    r"""max(x, …)

    The largest of several numbers, or of the entries of one list or matrix.

        max(i * (4 - i) for i in 0..5) == 4
    """

def indicator(condition: object) -> Any:
    r"""indicator(condition)

    1 if the condition holds, and 0 if not.

        indicator(2 > 1) == 1
    """

@overload
def bounds(x: object, digits: object) -> Any:
    r"""bounds(x, digits)
    bounds(x)

    Proved bounds on x: a record with `lower` and `upper`, which are decimals of so many significant digits, 6 by default. Where that many cannot be proved, they are further apart.

        bounds(pi, 3).lower == 3.14 and bounds(pi, 3).upper == 3.15
    """

@overload
def bounds(x: object) -> Any:
    r"""bounds(x, digits)
    bounds(x)

    Proved bounds on x: a record with `lower` and `upper`, which are decimals of so many significant digits, 6 by default. Where that many cannot be proved, they are further apart.

        bounds(pi, 3).lower == 3.14 and bounds(pi, 3).upper == 3.15
    """

pi: Real
r"""pi

The number π.

    3.14159 < pi < 3.1416
"""

def exp(x: object) -> Any:
    r"""exp(x)

    eˣ.

        exp(0) == 1 and 2.718 < exp(1) < 2.719
    """

def expm1(x: object) -> Any:
    r"""expm1(x)

    eˣ − 1.

        expm1(1e-300) > 1e-300
    """

def log(x: object) -> Any:
    r"""log(x)

    The natural logarithm, for x > 0.

        log(exp(3)) == 3
    """

def log1p(x: object) -> Any:
    r"""log1p(x)

    log(1 + x), for x > −1.

        log1p(1) == log(2)
    """

def log2(x: object) -> Any:
    r"""log2(x)

    The logarithm to base 2, for x > 0.

        log2(1/8) == -3
    """

def sin(x: object) -> Any:
    r"""sin(x)

    The sine of an angle in radians.

        sin(pi / 6) == 1/2
    """

def cos(x: object) -> Any:
    r"""cos(x)

    The cosine.

        cos(pi) == -1
    """

def tan(x: object) -> Any:
    r"""tan(x)

    The tangent.

        tan(pi / 3) == sqrt(3)
    """

def asin(x: object) -> Any:
    r"""asin(x)

    The angle from −π/2 to π/2 whose sine is x.

        asin(1) == pi / 2
    """

def acos(x: object) -> Any:
    r"""acos(x)

    The angle from 0 to π whose cosine is x.

        acos(1/2) == pi / 3
    """

def atan(x: object) -> Any:
    r"""atan(x)

    The angle between −π/2 and π/2 whose tangent is x.

        4 * atan(1) == pi
    """

def sinh(x: object) -> Any:
    r"""sinh(x)

    The hyperbolic sine.

        1.175 < sinh(1) < 1.176
    """

def cosh(x: object) -> Any:
    r"""cosh(x)

    The hyperbolic cosine.

        cosh(0) == 1
    """

def tanh(x: object) -> Any:
    r"""tanh(x)

    The hyperbolic tangent.

        tanh(1e300) < 1
    """

def sigmoid(x: object) -> Any:
    r"""sigmoid(x)

    1/(1 + e⁻ˣ).

        sigmoid(0) == 1/2
    """

def softplus(x: object) -> Any:
    r"""softplus(x)

    log(1 + eˣ).

        softplus(0) == log(2)
    """

def erf(x: object) -> Any:
    r"""erf(x)

    The error function, (2/√π) ∫₀ˣ exp(−t²) dt.

        0.5204 < erf(1/2) < 0.5205
    """

def erfc(x: object) -> Any:
    r"""erfc(x)

    1 − erf(x).

        0 < erfc(26) < 1e-295
    """

def normal_cdf(x: object) -> Any:
    r"""normal_cdf(x)

    The probability that a standard normal variable is below x.

        normal_cdf(2) + normal_cdf(-2) == 1
    """

def gamma(x: object) -> Any:
    r"""gamma(x)

    Γ(x), for any x but 0, −1, −2, …

        gamma(5) == 24
    """

def log_gamma(x: object) -> Any:
    r"""log_gamma(x)

    The logarithm of the magnitude of Γ(x).

        log_gamma(3) == log(2)
    """

def gamma_inc(a: object, x: object) -> Any:
    r"""gamma_inc(a, x)

    The regularised lower incomplete gamma function, for a > 0 and x ≥ 0.

        0.5939 < gamma_inc(2, 2) < 0.594
    """

def beta_inc(a: object, b: object, x: object) -> Any:
    r"""beta_inc(a, b, x)

    The regularised incomplete beta function, for a > 0, b > 0 and 0 ≤ x ≤ 1.

        beta_inc(2, 3, 1/2) == 11/16
    """

def f64(x: object) -> Any:
    r"""f64(x)

    The exact value of the nearest double.

        f64(0.1) == 3602879701896397 / 2^55
    """

def f32(x: object) -> Any:
    r"""f32(x)

    The exact value of the nearest single.

        f32(0.1) == 13421773 / 2^27
    """

def f16(x: object) -> Any:
    r"""f16(x)

    The exact value of the nearest half-precision float.

        f16([3001, 65520]) == [3000, inf]
    """

def bf16(x: object) -> Any:
    r"""bf16(x)

    The exact value of the nearest bfloat16.

        bf16(3001) == 3008
    """

def complex(re: object, im: object) -> Any:
    r"""complex(re, im)

    The number re + i·im. One of the two may be a number where the other is a list.

        complex(0, 1)^2 == -1
    """

def real(x: object) -> Any:
    r"""real(x)

    The real part.

        real(complex(1, 2)) == 1
    """

def imag(x: object) -> Any:
    r"""imag(x)

    The imaginary part.

        imag(complex(1, 2)) == 2
    """

def conj(x: object) -> Any:
    r"""conj(x)

    The complex conjugate.

        conj(complex(1, 2)) == complex(1, -2)
    """

def logsumexp(x: object) -> Any:
    r"""logsumexp(x)

    log Σ exp(xᵢ). An entry may be `-inf`. In a proof, `x` may hold variables.

        logsumexp([-inf, 0, 0]) == log(2)
    """

def softmax(x: object) -> Any:
    r"""softmax(x)

    exp(xᵢ) / Σ exp(xⱼ). In a proof, `x` may hold variables.

        softmax([0, log(3)]) == [1/4, 3/4]
    """

def log_softmax(x: object) -> Any:
    r"""log_softmax(x)

    x − logsumexp(x). In a proof, `x` may hold variables.

        log_softmax([5, 5])[0] == -log(2)
    """

def sparsemax(x: object) -> Any:
    r"""sparsemax(x)

    The probability vector nearest to x. In a proof, `x` may hold variables.

        sparsemax([1, 1/2, -1]) == [3/4, 1/4, 0]
    """

def cross_entropy(logits: object, label: object) -> Any:
    r"""cross_entropy(logits, label)

    logsumexp(logits) − logits[label]. In a proof, `logits` may hold variables.

        cross_entropy([0, 0, 0], 2) == log(3)
    """

def entropy(p: object) -> Any:
    r"""entropy(p)

    −Σ pᵢ log pᵢ, with 0·log 0 = 0. It does not scale p to sum to 1. In a proof, `p` may hold variables.

        entropy([1/2, 1/2, 0]) == log(2)
    """

def kl(p: object, q: object) -> Any:
    r"""kl(p, q)

    Σ pᵢ log(pᵢ/qᵢ), with 0·log 0 = 0. It is `inf` if some qᵢ is 0 where pᵢ is not. In a proof, `p`, `q` may hold variables.

        kl([1, 0], [1/2, 1/2]) == log(2)
    """

def gradient(f: object, x: object, *more: object) -> Any:
    r"""gradient(f, x, …)

    The gradient of the function named f at x, which is a number, a vector or a matrix. Further arguments go to f, and are held fixed. At a kink it is an error.

        gradient(logsumexp, [0, log(3)]) == [1/4, 3/4]
    """

def mean(x: object) -> Any:
    r"""mean(x)

    The mean of a vector. In a proof, `x` may hold variables.

        mean([1, 2, 6]) == 3
    """

@overload
def variance(x: object, *, ddof: object = None) -> Any:
    r"""variance(x, ddof=…)
    variance(x, ddof)

    Σ (xᵢ − mean)² / (n − ddof). `ddof` is 0 by default, as in `numpy.var`. In a proof, `x` may hold variables.

        variance([1, 2, 6], ddof=1) == 7
    """

@overload
def variance(x: object, ddof: object) -> Any:
    r"""variance(x, ddof=…)
    variance(x, ddof)

    Σ (xᵢ − mean)² / (n − ddof). `ddof` is 0 by default, as in `numpy.var`. In a proof, `x` may hold variables.

        variance([1, 2, 6], ddof=1) == 7
    """

@overload
def covariance(x: object, y: object, *, ddof: object = None) -> Any:
    r"""covariance(x, y, ddof=…)
    covariance(x, y, ddof)

    Σ (xᵢ − mean x)(yᵢ − mean y) / (n − ddof). `ddof` is 1 by default, as in `numpy.cov`. In a proof, `x`, `y` may hold variables.

        covariance([1, 2, 6], [1, 0, 2]) == 2
    """

@overload
def covariance(x: object, y: object, ddof: object) -> Any:
    r"""covariance(x, y, ddof=…)
    covariance(x, y, ddof)

    Σ (xᵢ − mean x)(yᵢ − mean y) / (n − ddof). `ddof` is 1 by default, as in `numpy.cov`. In a proof, `x`, `y` may hold variables.

        covariance([1, 2, 6], [1, 0, 2]) == 2
    """

def correlation(x: object, y: object) -> Any:
    r"""correlation(x, y)

    Pearson's correlation. It is an error if a vector is constant.

        correlation([1, 2, 3], [1, 0, 2]) == 1/2
    """

def quantile(x: object, p: object) -> Any:
    r"""quantile(x, p)

    The quantile at p from 0 to 1, by linear interpolation, as in `numpy.quantile`. In a proof, `x`, `p` may hold variables.

        quantile([4, 1, 2, 8], 1/2) == 3
    """

def len(list: object) -> Any:
    r"""len(list)

    The number of items. A matrix is the list of its rows.

        len(2..=5) == 4
    """

def sum(list: object) -> Any:
    r"""sum(list)

    The sum of numbers, vectors or matrices, or 0 if there are none.

        sum(1/i for i in 1..=3) == 11/6
    """

def product(list: object) -> Any:
    r"""product(list)

    The product of numbers or matrices, or 1 if there are none.

        product([2, 3, 4]) == 24
    """

def all(list: object) -> Any:
    r"""all(list)

    Whether every item is true. A generator stops at the first that is not.

        all(n^2 >= n for n in 0..10)
    """

def any(list: object) -> Any:
    r"""any(list)

    Whether some item is true. A generator stops at the first that is.

        any(n^2 == 49 for n in 0..10)
    """

def count(list: object) -> Any:
    r"""count(list)

    The number of items that are true.

        count(n % 2 == 0 for n in 0..5) == 3
    """

def map(f: object, list: object) -> Any:
    r"""map(f, list)

    The value of the function f at each item. f is the name of your own function or of a built-in one.

        map(sum, [[1, 2], [3, 4]]) == [3, 7]
    """

def argmax(x: object) -> Any:
    r"""argmax(x)

    The index of the first largest entry.

        argmax([1, 3, 3]) == 1
    """

def argmin(x: object) -> Any:
    r"""argmin(x)

    The index of the first least entry.

        argmin([2, 1, 1]) == 1
    """

def argsort(x: object) -> Any:
    r"""argsort(x)

    The indices in order of increasing entry. Equal entries keep their order.

        argsort([2, 1, 2]) == [1, 0, 2]
    """

def sort(x: object) -> Any:
    r"""sort(x)

    The entries in increasing order.

        sort([2, 1, 2]) == [1, 2, 2]
    """

def reverse(list: object) -> Any:
    r"""reverse(list)

    The items from last to first.

        reverse(1..=3) == [3, 2, 1]
    """

def concat(list: object, *more: object) -> Any:
    r"""concat(list, …)

    Lists one after another. It stacks matrices.

        concat([1], [2, 3]) == [1, 2, 3]
    """

def index_of(list: object, item: object) -> Any:
    r"""index_of(list, item)

    The index of the first item that is equal, and an error if none is.

        index_of(permutations(3), [2, 1, 3]) == 2
    """

def zip(list: object, *more: object) -> Any:
    r"""zip(list, …)

    The lists of the first items, of the second items, and so on. The lengths must agree.

        zip([1, 2], [3, 4]) == [[1, 3], [2, 4]]
    """

def permutations(r: object) -> Any:
    r"""permutations(r)

    The orders of 1, …, r, lexicographically. Given a list, the orders of its items.

        permutations(2) == [[1, 2], [2, 1]]
    """

def bit_vectors(n: object) -> Any:
    r"""bit_vectors(n)

    The vectors of n zeros and ones, lexicographically.

        bit_vectors(2) == [[0, 0], [0, 1], [1, 0], [1, 1]]
    """

def tuples(list: object, n: object) -> Any:
    r"""tuples(list, n)

    The lists of n items from the list, with repeats, lexicographically.

        tuples([2, 3], 2) == [[2, 2], [2, 3], [3, 2], [3, 3]]
    """

def cartesian(list: object, *more: object) -> Any:
    r"""cartesian(list, …)

    The lists with one item from each list, lexicographically.

        cartesian(0..2, [5]) == [[0, 5], [1, 5]]
    """

def random_vector(n: object, seed: object, *, low: object = None, high: object = None) -> Any:
    r"""random_vector(n, seed, low=…, high=…)

    n integers from `low` to `high`, which are −9 and 9 by default. A seed gives the same values in every version.

        all(0 <= x <= 1 for x in random_vector(5, 1, low=0, high=1))
    """

def random_matrix(rows: object, cols: object, seed: object, *, low: object = None, high: object = None) -> Any:
    r"""random_matrix(rows, cols, seed, low=…, high=…)

    A matrix of such integers. Use `low=0` for a loss.

        rank(random_matrix(3, 4, 1)) == 3
    """

def random_distribution(n: object, seed: object) -> Any:
    r"""random_distribution(n, seed)

    n probabilities, in proportion to integers from 0 to 9.

        sum(random_distribution(4, 1)) == 1
    """
