(* The definitions and the final statements, to be held against Struminsky, Lacoste-Julien and
   Osokin (2018), whose numbers of equations, theorems and remarks are used here.

   A statement is a definition of type Prop without parameters. Each statement [name] is proved
   in another file as [name_holds]. Numbers lie in any ordered field R, such as the reals.

   Notation: 'I_k is {0, ..., k-1}; 'M_(k, m) holds the k-by-m matrices and 'cV_k the columns,
   whose entry c is [u c 0]; [A *m B] is the product, [A^T] the transpose, [v%:M] is v times the
   identity, [delta_mx i 0] is the basis vector e_i, and [x ^+ 2] is a square. [n%:R] is the
   natural number n in R, where true counts as 1. [exists2 x, A & B] and [[/\ A, B & C]] say "and".
   [\big[op/z]_(i | C) e] combines z and the values of e at each i that meets C, by op. *)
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

(* P is the orthogonal projector on the span of F's columns: see [projector_meaning]. *)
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
   see [H_at_least_meaning]. *)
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

(** * The definitions mean what they should, and what they describe exists *)

Definition projector_meaning : Prop := forall (R : realFieldType) k d (F : 'M[R]_(k, d)) P,
  projector F P <->
  forall u, in_span F (P *m u) /\ forall f, in_span F f -> dot f (u - P *m u) = 0.

Definition projector_exists : Prop := forall (R : realFieldType) k d (F : 'M[R]_(k, d)),
  exists! P, projector F P.

Definition first_maximum_exists : Prop := forall (R : realFieldType) k, (0 < k)%N ->
  exists predict : 'cV[R]_k -> 'I_k, picks_first_maximum predict.

(* Eq. 6 in closed form. *)
Definition surrogate_excess_formula : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P f q x,
  projector F P -> in_span F f -> in_simplex q ->
  is_surrogate_excess L F f q x <-> x = sqnorm (f + P *m L *m q) / (2 * k)%:R.

Definition task_excess_formula : Prop :=
  forall (R : realFieldType) k m (L : 'M[R]_(k, m)) predict f q x,
  picks_maximum predict ->
  is_task_excess L predict f q x <->
  x = \big[Num.max/0]_c ((L *m q) (predict f) 0 - (L *m q) c 0).

Definition H_at_least_meaning : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) predict eps h b,
  is_H L F predict eps h -> (H_at_least L F predict eps b <-> b <=e h).

Definition eq12_exists : Prop := forall (R : realFieldType) k m (L : 'M[R]_(k, m)) P eps,
  exists! b, is_eq12 L P eps b.

(** * Theorem 3 and its corollaries *)

(* The third hypothesis is not in the paper: see [theorem3_exception]. *)
Definition theorem3 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps b,
  projector F P -> picks_maximum predict -> (1 < k)%N \/ 0 < eps ->
  is_eq12 L P eps b ->
  H_at_least L F predict eps b /\ forall h, is_H L F predict eps h -> b <=e h.

(* Any v >= 0 gives a bound, and each pair may have its own. Eq. 13 is the case v = 1. *)
Definition remark6 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps v,
  projector F P -> picks_maximum predict -> (1 < k)%N \/ 0 < eps ->
  (forall i j, i != j -> 0 <= v i j) ->
  H_at_least L F predict eps (min_pairs (fun i j => pair_bound L P eps i j (v i j))).

(* Theorem 7 of Osokin, Bach and Lacoste-Julien (2017), as quoted in Section 3.1. *)
Definition theorem7 : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps,
  projector F P -> picks_maximum predict -> span_within L F -> 0 < eps ->
  H_at_least L F predict eps
    (min_pairs (fun i j => ext_div (eps ^+ 2) ((2 * k)%:R * sqnorm (P *m Delta i j)))).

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

Definition remark5_level : Prop :=
  forall (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) predict,
  picks_maximum predict -> span_within L F -> (0 < m)%N -> is_level L F predict 0.

(** * Examples *)

(* The 0-1 loss. With free scores Theorem 3 is exact: on two classes, H(eps) = eps^2 / 8.
   With the zero score alone the level is 1. *)
Definition example_zero_one : Prop :=
  forall (R : realFieldType) k predict, (1 < k)%N -> picks_maximum predict ->
  let L : 'M[R]_k := \matrix_(i, j) (i != j)%:R in
  [/\ forall eps, 0 <= eps <= 1 -> is_H L 1%:M predict eps (Fin (eps ^+ 2 / (4 * k)%:R)),
      forall eps, 1 < eps -> is_H L 1%:M predict eps Infty
    & is_level L (0 : 'cV_k) predict 1].

(* Remark 5 is false as printed. For L = (1, 1, 0)^T, F = P = diag(1, 1, 0) and eps = 1,
   Eq. 12 gives 1/6 and Eq. 13 gives 1/12. *)
Definition remark5_counterexample : Prop := forall R : realFieldType,
  let L : 'cV[R]_3 := \col_i (i < 2)%N%:R in
  let F := diag_mx L^T in
  [/\ projector F F, span_within L F, is_eq12 L F 1 (Fin (1 / 6%:R))
    & min_pairs (fun i j => pair_bound L F 1 i j 1) = Fin (1 / 12%:R)].

(* Theorem 3 fails for a single prediction at eps = 0. *)
Definition theorem3_exception : Prop :=
  forall (R : realFieldType) m d (L : 'M[R]_(1, m)) (F : 'M_(1, d)) P predict, (0 < m)%N ->
  is_H L F predict 0 (Fin 0) /\ is_eq12 L P 0 Infty.
