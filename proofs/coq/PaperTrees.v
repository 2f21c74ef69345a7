(* The definitions and the final statements about trees, in the manner of Paper.v. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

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
Definition branches_at s0 : Prop := (s0 < size d -> 2 <= children s0)%N.
End Shape.

Section Weights.
Variables (R : realFieldType) (d : seq nat) (alpha : seq R).

(* The edges from depth s to depth s + 1 have length alpha_s / 2. The paper's normalisation, that
   the weights sum to 1, is not needed. *)
Definition is_tree : Prop :=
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
Definition eq14_applies s0 : Prop :=
  [/\ is_tree, (1 <= s0 <= size d)%N, branches_at d s0 &
      0 < tree_max_distance s0 / 2%:R + alpha`_s0.-1].
End Weights.

(* The scores are those that are constant on each block. *)
Definition tree_scores_meaning : Prop := forall (R : realFieldType) d s0 (f : 'cV[R]_(leaves d)),
  all (fun n => 0 < n)%N d -> (s0 <= size d)%N ->
  in_span (tree_scores R d s0) f <-> forall i j, j \in block s0 i -> f j 0 = f i 0.

(* The closed forms are the number of blocks, and the largest and the average distance from a
   leaf i to the leaves of its block, itself included. *)
Definition tree_block_count : Prop := forall d s0,
  all (fun n => 0 < n)%N d -> (s0 <= size d)%N ->
  #|[set block s0 i | i : 'I_(leaves d)]| = tree_blocks d s0.

Definition tree_largest_distance : Prop := forall (R : realFieldType) d (alpha : seq R) s0 i,
  is_tree d alpha -> (s0 <= size d)%N -> branches_at d s0 ->
  \big[Num.max/0]_(j in block s0 i) tree_loss d alpha i j = tree_max_distance d alpha s0.

Definition tree_average_distance : Prop := forall (R : realFieldType) d (alpha : seq R) s0 i,
  is_tree d alpha -> (s0 <= size d)%N ->
  (\sum_(j in block s0 i) tree_loss d alpha i j) / #|block s0 i|%:R = tree_mean_distance d alpha s0.

(* The denominator of Eq. 12. *)
Definition tree_projected_differences : Prop := forall (R : realFieldType) d s0 P i j,
  all (fun n => 0 < n)%N d -> (s0 <= size d)%N -> projector (tree_scores R d s0) P ->
  (2 * leaves d)%:R * sqnorm (P *m Delta i j)
  = if j \in block s0 i then 0 else (4 * tree_blocks d s0)%:R.

(* The v that leads to Eq. 14, for leaves of different blocks at distance rho. As rho >= eta
   for them, 0 < rho says that the divisor is not 0. *)
Definition tree_best_v : Prop := forall (R : realFieldType) d (alpha : seq R) s0 P i j,
  is_tree d alpha -> (s0 <= size d)%N -> projector (tree_scores R d s0) P ->
  let rho := tree_loss d alpha i j in
  let eta := tree_max_distance d alpha s0 in
  let v := (rho - tree_mean_distance d alpha s0) / (rho - eta / 2%:R) in
  j \notin block s0 i -> 0 < rho -> xi (tree_loss d alpha) P i j v = v * eta / 2%:R.

(* The two remarks after Eq. 14. *)
Definition tree_mean_at_least_half : Prop := forall (R : realFieldType) d (alpha : seq R) s0,
  is_tree d alpha -> branches_at d s0 ->
  tree_max_distance d alpha s0 / 2%:R <= tree_mean_distance d alpha s0.

Definition tree_coefficient_at_most : Prop := forall (R : realFieldType) d (alpha : seq R) s0,
  eq14_applies d alpha s0 -> tree_coefficient d alpha s0 <= 1 / (4 * tree_blocks d s0)%:R.

(* Eq. 14 is at most the right side of Eq. 12, and it is a lower bound on H. *)
Definition eq14_below_eq12 : Prop := forall (R : realFieldType) d (alpha : seq R) s0 P eps b,
  eq14_applies d alpha s0 -> projector (tree_scores R d s0) P ->
  is_eq12 (tree_loss d alpha) P eps b -> Fin (tree_bound d alpha s0 eps) <=e b.

Definition eq14 : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict eps,
  eq14_applies d alpha s0 -> picks_maximum predict ->
  H_at_least (tree_loss d alpha) (tree_scores R d s0) predict eps (Fin (tree_bound d alpha s0 eps)).

(* A bound from v = 1 that also covers what Eq. 14 leaves out. Where Eq. 14 has 0/0, eta is 0 and
   this gives eps^2 / 4b. *)
Definition tree_eq13 : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict eps,
  is_tree d alpha -> (s0 <= size d)%N -> picks_maximum predict ->
  H_at_least (tree_loss d alpha) (tree_scores R d s0) predict eps
    (Fin (Num.max 0 (eps - tree_max_distance d alpha s0) ^+ 2 / (4 * tree_blocks d s0)%:R)).

(* The level is exactly eta_s0, however ties are broken; s0 = 0 and s0 = D are included. *)
Definition tree_level : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict,
  is_tree d alpha -> (s0 <= size d)%N -> branches_at d s0 -> picks_maximum predict ->
  is_level (tree_loss d alpha) (tree_scores R d s0) predict (tree_max_distance d alpha s0).

(* None of this is vacuous: H is finite up to the largest loss, and Eq. 14 has positive values. *)
Definition tree_feasible : Prop := forall (R : realFieldType) d (alpha : seq R) s0 predict eps,
  is_tree d alpha -> branches_at d 0 -> picks_maximum predict ->
  eps <= tree_max_distance d alpha 0 ->
  exists x, feasible_excess (tree_loss d alpha) (tree_scores R d s0) predict eps x.

Definition example_eq14 : Prop :=
  let d := [:: 2; 3]%N in
  let alpha : seq rat := [:: 1 / 2%:R; 1 / 2%:R] in
  eq14_applies d alpha 1 /\ tree_bound d alpha 1 1 = 1 / 18%:R.
