(* Statements which show that the definitions of Paper.v mean what they should, and that its
   hypotheses can be met. They are proved and checked in the same way as those of Paper.v. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

(** * Any loss *)

Definition projector_meaning : Prop := forall (R : realFieldType) k d (F : 'M[R]_(k, d)) P,
  projector F P <->
  forall u, in_span F (P *m u) /\ forall f, in_span F f -> dot f (u - P *m u) = 0.

Definition projector_exists : Prop := forall (R : realFieldType) k d (F : 'M[R]_(k, d)),
  exists! P, projector F P.

Definition first_maximum_exists : Prop := forall (R : realFieldType) k, (0 < k)%N ->
  exists predict : 'cV[R]_k -> 'I_k, picks_first_maximum predict.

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

(* A level need not be 0: with the zero score alone, that of the 0-1 loss is 1. *)
Definition example_level : Prop :=
  forall (R : realFieldType) k predict, (1 < k)%N -> picks_maximum predict ->
  is_level (zero_one_loss R k) (0 : 'cV_k) predict 1.

(** * Trees *)

(* The scores are those that are constant on each block. *)
Definition tree_scores_meaning : Prop := forall (R : realFieldType) d s0 (f : 'cV[R]_(leaves d)),
  all (fun n => 0 < n)%N d -> (s0 <= size d)%N ->
  in_span (tree_scores R d s0) f <-> forall i j, j \in block s0 i -> f j 0 = f i 0.

(* H is finite up to the largest loss, so its lower bounds say something. *)
Definition tree_feasible : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict eps,
  is_tree d alpha -> (s0 <= size d)%N -> branches_at d 0 -> picks_maximum predict ->
  eps <= tree_max_distance d alpha 0 ->
  exists x, feasible_excess (tree_loss d alpha) (tree_scores R d s0) predict eps x.

(* Eq. 14 applies to all the trees that the paper considers. *)
Definition eq14_applies_to_paper : Prop := forall (R : realFieldType) d (alpha : seq R) s0,
  size alpha = size d -> all (fun n => 2 <= n)%N d -> all (fun a => 0 < a) alpha ->
  (1 <= s0 <= size d)%N -> eq14_applies d alpha s0.

(* Eq. 14 has positive values. *)
Definition example_eq14 : Prop :=
  let d := [:: 2; 3]%N in
  let alpha : seq rat := [:: 1 / 2%:R; 1 / 2%:R] in
  eq14_applies d alpha 1 /\ tree_bound d alpha 1 1 = 1 / 18%:R.

(** * Ranking *)

(* The rows are the r! permutations, each once. *)
Definition rankings_meaning : Prop := forall r,
  [/\ forall sigma, (sigma \in rankings r) = perm_eq sigma (iota 1 r),
      uniq (rankings r) & size (rankings r) = r`!].

(* The columns are the vectors of r bits other than 0, each once. *)
Definition labellings_meaning : Prop := forall r,
  (forall y, (y \in labellings r) = (true \in y) && (size y == r)) /\ uniq (labellings r).
