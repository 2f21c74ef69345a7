(* The definitions and the final statements, to be held against Struminsky, Lacoste-Julien and
   Osokin (2018), whose numbers of equations, theorems and remarks are used here.

   A statement is a definition of type Prop without parameters. Each statement [name] is proved
   in another file as [name_holds]. Numbers lie in any ordered field R, such as the reals.

   Matrices   'I_k is {0, ..., k-1}. 'M_(k, m) holds the k-by-m matrices, and 'cV_k the columns,
              whose entry c is [u c 0]. [A *m B] is the product, [A^T] the transpose, [v%:M] is v
              times the identity, and [delta_mx i 0] the basis vector e_i.
   Numbers    [n%:R] is the natural number n in R, where true counts as 1. [x ^+ 2] is a square.
              On natural numbers, marked by %N, [n.+1] is n + 1, [n.-1] is n - 1, [n`!] is the
              factorial, and [%/] divides and rounds down.
   Lists      [iota a n] is a, ..., a + n - 1. [alpha`_s] and [nth 0 alpha s] are entry s, from 0.
   Logic      [exists2 x, A & B] and [[/\ A, B & C]] say "and". [#|S|] is the size of a set.
              [\big[op/z]_(i | C) e] combines z and the values of e at each i that meets C, by op.

   In Coq x / 0 is 0, a natural difference is never below 0, and a list has 0 past its end. The
   hypotheses keep each statement clear of these. Theorem 3 has its own x / 0, in [ext_div]. *)
From mathcomp Require Import all_ssreflect all_algebra.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

(** * Numbers with +oo, infima and suprema *)

Inductive extended (R : realFieldType) := Fin of R | Infty.
Arguments Infty {R}.

Definition ext_le R (a b : extended R) : bool :=
  match a, b with _, Infty => true | Infty, Fin _ => false | Fin x, Fin y => x <= y end.
Infix "<=e" := ext_le (at level 70).

Section Basics.
Variable R : realFieldType.

Definition ext_min (a b : extended R) := if a <=e b then a else b.

(* The convention of Theorem 3: 0/0 = 0, and x/0 = +oo for any other x. *)
Definition ext_div (x y : R) := if y != 0 then Fin (x / y) else if x == 0 then Fin 0 else Infty.

(* The infimum is the greatest lower bound. That of the empty set is +oo. *)
Definition lower_bound (S : R -> Prop) b := forall x, S x -> b <=e Fin x.
Definition is_inf S h := lower_bound S h /\ forall b, lower_bound S b -> b <=e h.

(* s is the least upper bound of g(v) over v >= 0. *)
Definition is_sup (g : R -> extended R) s :=
  (forall v, 0 <= v -> g v <=e s) /\ forall b, (forall v, 0 <= v -> g v <=e b) -> s <=e b.

(* The least g(i, j) over i <> j. *)
Definition min_pairs k (g : 'I_k -> 'I_k -> extended R) :=
  \big[ext_min/Infty]_i \big[ext_min/Infty]_(j | i != j) g i j.

(** * Vectors *)

Definition dot n (u v : 'cV[R]_n) := \sum_c u c 0 * v c 0.
Definition sqnorm n (u : 'cV[R]_n) := dot u u.
Definition maxnorm n (u : 'cV[R]_n) := \big[Num.max/0]_c `|u c 0|.

(* e_i - e_j *)
Definition Delta k (i j : 'I_k) : 'cV[R]_k := delta_mx i 0 - delta_mx j 0.

Definition in_simplex m (q : 'cV[R]_m) := (forall y, 0 <= q y 0) /\ \sum_y q y 0 = 1.
Definition in_span k d (F : 'M[R]_(k, d)) (f : 'cV[R]_k) := exists theta, f = F *m theta.
Definition span_within k m d (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) :=
  forall f, in_span L f -> in_span F f.

(* P is the orthogonal projector on the span of F's columns: see Sanity.v. *)
Definition projector k d (F : 'M[R]_(k, d)) (P : 'M[R]_k) :=
  [/\ P^T = P, P *m F = F & exists G, P = F *m G].

(* Eq. 1. The paper gives ties to the first maximal score; the theorems allow any. *)
Definition picks_maximum k (predict : 'cV[R]_k -> 'I_k) :=
  forall (f : 'cV[R]_k) c, f c 0 <= f (predict f) 0.
Definition picks_first_maximum k (predict : 'cV[R]_k -> 'I_k) :=
  picks_maximum predict /\
  forall (f : 'cV[R]_k) (c : 'I_k), (c < predict f)%N -> f c 0 < f (predict f) 0.

End Basics.
Arguments Delta {R k}.

(** * The calibration function of the quadratic surrogate *)

Section Calibration.
Variables (R : realFieldType) (k m d : nat).
Variables (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) (P : 'M[R]_k) (predict : 'cV[R]_k -> 'I_k).
Implicit Types (f : 'cV[R]_k) (q : 'cV[R]_m).

(* Eq. 11 *)
Definition surrogate f y := sqnorm (f + col y L) / (2 * k)%:R.

(* Eq. 4 *)
Definition surrogate_risk f q := \sum_y q y 0 * surrogate f y.
Definition task_risk f q := \sum_y q y 0 * L (predict f) y.

(* Eq. 6: x is the excess. The first infimum is over span F, the second over all scores. *)
Definition is_surrogate_excess f q x := exists2 best,
  is_inf (fun r => exists2 g, in_span F g & r = surrogate_risk g q) (Fin best) &
  x = surrogate_risk f q - best.
Definition is_task_excess f q x := exists2 best,
  is_inf (fun r => exists g, r = task_risk g q) (Fin best) &
  x = task_risk f q - best.

(* Definition 1: x is the surrogate excess at a feasible point, and H(eps) = h. *)
Definition feasible_excess eps x := exists f q t,
  [/\ in_span F f, in_simplex q, is_task_excess f q t, eps <= t & is_surrogate_excess f q x].
Definition is_H eps h := is_inf (feasible_excess eps) h.

(* H(eps) >= b. In an ordered field a set need not have an infimum, so this is said without one:
   b is below every feasible excess. *)
Definition H_at_least eps b := lower_bound (feasible_excess eps) b.

(* The level, as introduced before Definition 2: the largest eps with H(eps) = 0. *)
Definition is_level eta := is_H eta (Fin 0) /\ forall eps, is_H eps (Fin 0) -> eps <= eta.

(* Eq. 12: xi, the fraction for one pair and one v, and "b is the right-hand side". *)
Definition xi i j (v : R) := maxnorm (L^T *m (v%:M - P) *m Delta i j).
Definition pair_bound eps i j v :=
  ext_div (Num.max 0 (eps * v - xi i j v) ^+ 2) ((2 * k)%:R * sqnorm (P *m Delta i j)).
Definition is_eq12 eps b := exists2 s,
  forall i j, i != j -> is_sup (pair_bound eps i j) (s i j) & b = min_pairs s.

End Calibration.

(** * Theorem 3 and its corollaries *)

(* The excess surrogate risk of Eq. 6 in closed form. *)
Definition surrogate_excess_formula : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P f q x,
  (0 < k)%N -> projector F P -> in_span F f -> in_simplex q ->
  is_surrogate_excess L F f q x <-> x = sqnorm (f + P *m L *m q) / (2 * k)%:R.

(* The third hypothesis is not in the paper: see [theorem3_exception]. *)
Definition theorem3 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps b,
  projector F P -> picks_maximum predict -> (1 < k)%N \/ 0 < eps ->
  is_eq12 L P eps b ->
  H_at_least L F predict eps b /\ forall h, is_H L F predict eps h -> b <=e h.

(* With a single prediction there is no pair, so Eq. 12 is +oo. But H(0) = 0. *)
Definition theorem3_exception : Prop :=
  forall (R : realFieldType) m d (L : 'M[R]_(1, m)) (F : 'M_(1, d)) P predict, (0 < m)%N ->
  is_H L F predict 0 (Fin 0) /\ is_eq12 L P 0 Infty.

(* Any v >= 0 gives a bound, at most Eq. 12, and each pair may have its own. Eq. 13 is v = 1. *)
Definition remark6 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps v,
  projector F P -> picks_maximum predict -> (1 < k)%N \/ 0 < eps ->
  (forall i j, i != j -> 0 <= v i j) ->
  let bound := min_pairs (fun i j => pair_bound L P eps i j (v i j)) in
  H_at_least L F predict eps bound /\ forall b, is_eq12 L P eps b -> bound <=e b.

(* Theorem 7 of Osokin, Bach and Lacoste-Julien (2017), as quoted in Section 3.1. It is Eq. 13. *)
Definition theorem7 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps,
  projector F P -> picks_maximum predict -> span_within L F -> 0 <= eps -> (1 < k)%N \/ 0 < eps ->
  let bound := min_pairs (fun i j => ext_div (eps ^+ 2) ((2 * k)%:R * sqnorm (P *m Delta i j))) in
  H_at_least L F predict eps bound /\ min_pairs (fun i j => pair_bound L P eps i j 1) = bound.

(* For any v > 0, H is positive beyond the largest xi_ij(v) / v, which thus bounds the level. *)
Definition remark4 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict v,
  projector F P -> picks_maximum predict -> 0 < v ->
  let bound := \big[Num.max/0]_i \big[Num.max/0]_(j | i != j) (xi L P i j v / v) in
  (forall eps, bound < eps -> exists2 c, 0 < c & H_at_least L F predict eps (Fin c)) /\
  (forall eta, is_level L F predict eta -> eta <= bound).

(* Remark 5 says that v = 1 is best when span L lies in span F. That needs eps <= reach:
   beyond it, the supremum is +oo. *)
Definition remark5 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P i j,
  projector F P -> span_within L F ->
  let reach := maxnorm (L^T *m Delta i j) in
  [/\ forall v, xi L P i j v = `|v - 1| * reach,
      forall eps, 0 <= eps <= reach -> is_sup (pair_bound L P eps i j) (pair_bound L P eps i j 1)
    & forall eps, reach < eps -> is_sup (pair_bound L P eps i j) Infty].

(* Remark 5 is false as printed. For L = (1, 1, 0)^T, F = P = diag(1, 1, 0) and eps = 1,
   Eq. 12 gives 1/6 and Eq. 13 gives 1/12. *)
Definition remark5_counterexample : Prop := forall R : realFieldType,
  let L : 'cV[R]_3 := \col_i (i < 2)%N%:R in
  let F := diag_mx L^T in
  [/\ projector F F, span_within L F, is_eq12 L F 1 (Fin (1 / 6%:R))
    & min_pairs (fun i j => pair_bound L F 1 i j 1) = Fin (1 / 12%:R)].

(* If span L lies in span F, the level is 0. *)
Definition remark5_level : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) predict,
  picks_maximum predict -> span_within L F -> (0 < m)%N -> is_level L F predict 0.

Definition zero_one_loss (R : realFieldType) k : 'M[R]_k := \matrix_(i, j) (i != j :> nat)%:R.

(* H itself, for the 0-1 loss with free scores (Osokin et al. 2017). *)
Definition zero_one_calibration : Prop :=
  forall (R : realFieldType) k predict eps, (1 < k)%N -> picks_maximum predict -> 0 <= eps ->
  is_H (zero_one_loss R k) 1%:M predict eps
    (if eps <= 1 then Fin (eps ^+ 2 / (4 * k)%:R) else Infty).

(** * The tree loss with block scores (Section 5.1) *)

(* A tree of depth D = size d, whose nodes at depth s have d_s children. The nodes of each depth
   are numbered from 0, from left to right; those of depth D are the leaves. *)
Section Shape.
Variable d : seq nat.
Definition children s : nat := nth 0%N d s.
Definition leaves_below s : nat := \prod_(s <= t < size d) children t.
Definition leaves : nat := leaves_below 0.
Definition ancestor s (leaf : nat) : nat := leaf %/ leaves_below s.

(* B(i): the leaves that have the same ancestor at depth s0 as leaf i. *)
Definition block s0 (i : 'I_leaves) := [set j : 'I_leaves | ancestor s0 j == ancestor s0 i].

(* The closed form b_s0. *)
Definition tree_blocks s0 : nat := \prod_(0 <= s < s0) children s.

(* The nodes of depth s0, unless they are leaves, have two children or more. Other depths
   may have one. *)
Definition branches_at s0 := (s0 < size d -> 2 <= children s0)%N.
End Shape.

Section Weights.
Variables (R : realFieldType) (d : seq nat) (alpha : seq R).

(* The edges from depth s to depth s + 1 have length alpha_s / 2. The paper's normalisation, that
   the weights sum to 1, is not needed. *)
Definition is_tree :=
  [/\ size alpha = size d, all (fun n => 0 < n)%N d & all (fun a => 0 <= a) alpha].

(* The path between two leaves has two such edges if their ancestors at depth s + 1 differ. *)
Definition path_length (i j : nat) : R :=
  \sum_(0 <= s < size d | ancestor d s.+1 i != ancestor d s.+1 j) alpha`_s.
Definition tree_loss : 'M[R]_(leaves d) := \matrix_(i, j) path_length i j.

(* One column for each node c of depth s0: the sum of the e_i over the leaves i below it. *)
Definition is_below s0 (i c : nat) : R := (ancestor d s0 i == c)%:R.
Definition tree_scores s0 : 'M[R]_(leaves d, tree_blocks d s0) := \matrix_(i, c) is_below s0 i c.

(* The closed forms eta_s0 and rhobar_s0. *)
Definition tree_max_distance s0 : R := \sum_(s0 <= s < size d) alpha`_s.
Definition tree_mean_distance s0 : R :=
  \sum_(s0 <= s < size d)
    let n := (\prod_(s0 <= t < s.+1) children d t)%N%:R in alpha`_s * ((n - 1) / n).

(* The right side of Eq. 14, and the coefficient of eps^2 in it. Where eps > eta, the positive
   part of eps - eta/2 is that number itself. *)
Definition tree_coefficient s0 : R :=
  let eta := tree_max_distance s0 in
  (eta - tree_mean_distance s0 + alpha`_s0.-1) ^+ 2 / (eta / 2%:R + alpha`_s0.-1) ^+ 2
    / (4 * tree_blocks d s0)%:R.
Definition tree_bound s0 (eps : R) : R :=
  let eta := tree_max_distance s0 in
  if eta < eps then tree_coefficient s0 * (eps - eta / 2%:R) ^+ 2 else 0.

(* Eq. 14 needs a weight alpha_(s0-1), and a denominator that is not 0. *)
Definition eq14_applies s0 :=
  [/\ is_tree, (1 <= s0 <= size d)%N, branches_at d s0 &
      0 < tree_max_distance s0 / 2%:R + alpha`_s0.-1].
End Weights.

(* The closed forms are the number of blocks, and the average and the largest distance from a
   leaf i to the leaves of its block, itself included. *)
Definition tree_closed_forms : Prop := forall (R : realFieldType) d (alpha : seq R) s0 i,
  is_tree d alpha -> (s0 <= size d)%N ->
  let L := tree_loss d alpha in
  [/\ #|[set block s0 j | j : 'I_(leaves d)]| = tree_blocks d s0,
      (\sum_(j in block s0 i) L i j) / #|block s0 i|%:R = tree_mean_distance d alpha s0
    & branches_at d s0 -> \big[Num.max/0]_(j in block s0 i) L i j = tree_max_distance d alpha s0].

(* The denominator of Eq. 12. *)
Definition tree_projected_differences : Prop := forall (R : realFieldType) d s0 P i j,
  all (fun n => 0 < n)%N d -> (s0 <= size d)%N -> projector (tree_scores R d s0) P ->
  (2 * leaves d)%:R * sqnorm (P *m Delta i j)
  = if j \in block s0 i then 0 else (4 * tree_blocks d s0)%:R.

(* The v that leads to Eq. 14, and its xi, for leaves of different blocks at distance rho. *)
Definition tree_xi : Prop := forall (R : realFieldType) d (alpha : seq R) s0 P i j,
  is_tree d alpha -> (s0 <= size d)%N -> projector (tree_scores R d s0) P ->
  let rho := tree_loss d alpha i j in
  let eta := tree_max_distance d alpha s0 in
  let v := (rho - tree_mean_distance d alpha s0) / (rho - eta / 2%:R) in
  j \notin block s0 i -> 0 < rho ->
  [/\ eta / 2%:R < rho, 0 <= v & xi (tree_loss d alpha) P i j v = v * eta / 2%:R].

(* The two remarks after Eq. 14. *)
Definition tree_mean_at_least_half : Prop := forall (R : realFieldType) d (alpha : seq R) s0,
  is_tree d alpha -> (s0 <= size d)%N -> branches_at d s0 ->
  tree_max_distance d alpha s0 / 2%:R <= tree_mean_distance d alpha s0 /\
  (eq14_applies d alpha s0 -> tree_coefficient d alpha s0 <= 1 / (4 * tree_blocks d s0)%:R).

(* Eq. 14 is at most Eq. 12. They are equal up to the distance between neighbouring blocks. *)
Definition eq14_and_eq12 : Prop := forall (R : realFieldType) d (alpha : seq R) s0 P eps b,
  eq14_applies d alpha s0 -> projector (tree_scores R d s0) P ->
  is_eq12 (tree_loss d alpha) P eps b ->
  let bound := Fin (tree_bound d alpha s0 eps) in
  bound <=e b /\ (branches_at d s0.-1 -> eps <= tree_max_distance d alpha s0.-1 -> bound = b).

(* Eq. 14 is a lower bound on H. *)
Definition eq14 : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict eps,
  eq14_applies d alpha s0 -> picks_maximum predict ->
  H_at_least (tree_loss d alpha) (tree_scores R d s0) predict eps (Fin (tree_bound d alpha s0 eps)).

(* A bound for every tree. Where Eq. 14 has 0/0, eta is 0 and this gives eps^2 / 4b. *)
Definition tree_simple_bound : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict eps,
  is_tree d alpha -> (s0 <= size d)%N -> picks_maximum predict ->
  H_at_least (tree_loss d alpha) (tree_scores R d s0) predict eps
    (Fin (Num.max 0 (eps - tree_max_distance d alpha s0) ^+ 2 / (4 * tree_blocks d s0)%:R)).

(* The level is exactly eta_s0, however ties are broken; s0 = 0 and s0 = D are included. *)
Definition tree_level : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict,
  is_tree d alpha -> (s0 <= size d)%N -> branches_at d s0 -> picks_maximum predict ->
  is_level (tree_loss d alpha) (tree_scores R d s0) predict (tree_max_distance d alpha s0).

(** * Ranking r items with the mAP loss (Section 5.2) *)

(* The words of length n, in lexicographic order. *)
Fixpoint words (T : Type) (letters : seq T) (n : nat) : seq (seq T) :=
  if n is n'.+1 then [seq a :: w | a <- letters, w <- words letters n'] else [:: [::]].

(* Items are numbered 0 ... r-1, and positions 1 ... r. *)
Definition items (r : nat) : seq nat := iota 0 r.
Definition positions (r : nat) : seq nat := iota 1 r.

(* The pairs (p, q) of items with q <= p. *)
Definition item_pairs (r : nat) : seq (nat * nat) := [seq (p, q) | p <- items r, q <- iota 0 p.+1].

(* A ranking sigma lists the position of each item: it is a permutation of 1 ... r. *)
Definition rankings (r : nat) : seq (seq nat) :=
  [seq sigma <- words (positions r) r | perm_eq sigma (positions r)].
Definition position (sigma : seq nat) (p : nat) : nat := nth 0%N sigma p.

(* A labelling y marks the relevant items. At y = 0 the loss is 0/0, so that y is left out. *)
Definition labellings (r : nat) : seq (seq bool) :=
  [seq y <- words [:: false; true] r | true \in y].

Section Ranking.
Variable R : realFieldType.

(* The matrix with a row for each a in rows, a column for each b in cols, and the entries f a b. *)
Definition table (A B : Type) (rows : seq A) (cols : seq B) (f : A -> B -> R) :=
  \matrix_(i, j) f (tnth (in_tuple rows) i) (tnth (in_tuple cols) j).

(* y_p, and |y|. *)
Definition relevance (y : seq bool) (p : nat) : R := (nth false y p)%:R.
Definition relevant_count (r : nat) (y : seq bool) : R := \sum_(p <- items r) relevance y p.

(* 1 / sigma(p), and 1 / max(sigma(p), sigma(q)). *)
Definition item_score (sigma : seq nat) (p : nat) : R := 1 / (position sigma p)%:R.
Definition pair_score (sigma : seq nat) (pq : nat * nat) : R :=
  1 / (maxn (position sigma pq.1) (position sigma pq.2))%:R.

(* Eq. 15, in its second form: see [eq15]. *)
Definition ranking_loss (r : nat) (sigma : seq nat) (y : seq bool) : R :=
  1 - \sum_(pq <- item_pairs r)
        pair_score sigma pq * (relevance y pq.1 * relevance y pq.2 / relevant_count r y).

(* L_mAP, F_mAP and F_sort. *)
Definition map_loss (r : nat) := table (rankings r) (labellings r) (ranking_loss r).
Definition map_scores (r : nat) := table (rankings r) (item_pairs r) pair_score.
Definition sort_scores (r : nat) := table (rankings r) (items r) item_score.

(* The harmonic numbers of orders 1 and 2. *)
Definition H1 (r : nat) : R := \sum_(i <- positions r) 1 / i%:R.
Definition H2 (r : nat) : R := \sum_(i <- positions r) (1 / i%:R) ^+ 2.

(* The diagonal entry C of F_sort^T F_sort, and its other entry B. *)
Definition gram_C (r : nat) : R := (r - 1)`!%:R * H2 r.
Definition gram_B (r : nat) : R := (r - 2)`!%:R * (H1 r ^+ 2 - H2 r).

End Ranking.

(* The first form of Eq. 15 gives the same loss. [index k sigma] is the item at position k. *)
Definition eq15 : Prop := forall (R : realFieldType) r sigma y,
  sigma \in rankings r -> y \in labellings r ->
  ranking_loss R r sigma y =
  1 - 1 / relevant_count R r y * \sum_(p <- items r | nth false y p)
        1 / (position sigma p)%:R *
        \sum_(k <- positions (position sigma p)) relevance R y (index k sigma).

(* span L_mAP = span F_mAP, whose columns are dependent. span F_sort lies within it, and is all of
   it only for two items. *)
Definition map_spans : Prop := forall (R : realFieldType) r, (2 <= r)%N ->
  let L := map_loss R r in let F := map_scores R r in let S := sort_scores R r in
  [/\ span_within L F, span_within F L, (\rank F < size (item_pairs r))%N,
      span_within S F & span_within F S <-> r = 2%N].

(* The paper does not ask for r >= 2. With one item, L_mAP = 0 and F_mAP = 1. *)
Definition map_spans_exception : Prop := forall R : realFieldType,
  ~ span_within (map_scores R 1) (map_loss R 1).

(* The rank of L_mAP is r(r+1)/2 - 1. Footnote 8 places it between r(r+1)/2 - 2 and r(r+1)/2. *)
Definition map_loss_rank : Prop := forall (R : realFieldType) r, (1 <= r)%N ->
  \rank (map_loss R r) = ((r * (r + 1)) %/ 2 - 1)%N.

(* |P_sort Delta|^2 <= |P_mAP Delta|^2, for every pair of rankings. *)
Definition sort_projection_shorter : Prop := forall (R : realFieldType) r P_sort P_map i j,
  projector (sort_scores R r) P_sort -> projector (map_scores R r) P_map ->
  sqnorm (P_sort *m Delta i j) <= sqnorm (P_map *m Delta i j).

(* Lemma 11: F_sort^T F_sort has C on its diagonal and B elsewhere. The exact forms from here on
   are derived: the paper's main text does not print them. *)
Definition sort_gram : Prop := forall (R : realFieldType) r p q,
  ((sort_scores R r)^T *m sort_scores R r) p q = if p == q then gram_C R r else gram_B R r.

(* It has two distinct eigenvalues. Their ratio is the square of the condition number of F_sort. *)
Definition sort_condition_number : Prop := forall (R : realFieldType) r, (2 <= r)%N ->
  let small := gram_C R r - gram_B R r in
  let large := gram_C R r + (r%:R - 1) * gram_B R r in
  [/\ forall x, eigenvalue ((sort_scores R r)^T *m sort_scores R r) x <-> x = small \/ x = large,
      0 < small < large
    & large / small = (r%:R - 1) * H1 R r ^+ 2 / (r%:R * H2 R r - H1 R r ^+ 2)].

(* Lemma 13 says that 2 r! |P_sort Delta|^2 is O(r). Here are its value and its largest value. *)
Definition sort_projection : Prop := forall (R : realFieldType) r P, (2 <= r)%N ->
  let F := sort_scores R r in projector F P ->
  let length i j := (2 * r`!)%:R * sqnorm (P *m Delta i j) in
  let longest := 4%:R * r%:R * (r%:R - 1) * (H2 R r - 2%:R * H1 R r / (r%:R + 1))
                 / (r%:R * H2 R r - H1 R r ^+ 2) in
  [/\ forall i j,
        sqnorm (P *m Delta i j) = (\sum_p (F i p - F j p) ^+ 2) / (gram_C R r - gram_B R r),
      forall i j, length i j <= longest
    & exists i j, length i j = longest].
