(* Evaluating the definitions of the tree loss, its scores and its closed forms. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper PaperTrees Tables.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

Lemma entries_by_index (R : realFieldType) m n (f : nat -> nat -> R) :
  entries (\matrix_(i < m, j < n) f i j) = [seq [seq f i j | j <- iota 0 n] | i <- iota 0 m].
Proof.
rewrite -!val_enum_ord -map_comp; apply: eq_map => i /=.
by rewrite -map_comp; apply: eq_map => j; rewrite /= mxE.
Qed.

(* MathComp locks its matrices and big operators against computation. This rewrites the goal
   into an equal one without them, which vm_compute can evaluate. *)
Ltac unlock_trees :=
  rewrite /tree_loss /tree_scores ?entries_by_index /tree_bound /tree_coefficient;
  rewrite /tree_max_distance /tree_mean_distance /path_length /is_below;
  rewrite /tree_blocks /ancestor /leaves /leaves_below ?BigOp.bigopE.

Theorem example_eq14_holds : example_eq14.
Proof. by split; [split=> // | apply/eqP]; unlock_trees; vm_compute. Qed.

Example small_tree_loss :
  entries (tree_loss [:: 2; 2]%N [:: 2%:R; 1 : rat])
  == [seq [seq n%:R | n <- row]
     | row <- [:: [:: 0; 1; 3; 3]; [:: 1; 0; 3; 3]; [:: 3; 3; 0; 1]; [:: 3; 3; 1; 0]]%N].
Proof. by unlock_trees; vm_compute. Qed.
