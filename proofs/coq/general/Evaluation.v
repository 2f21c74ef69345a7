(* Evaluating the definitions of Paper.v on given numbers. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper Sanity.
Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

Section Entries.
Variable R : realFieldType.

(* The entries of a matrix, row by row. *)
Definition entries m n (M : 'M[R]_(m, n)) : seq (seq R) :=
  [seq [seq M i j | j <- enum 'I_n] | i <- enum 'I_m].

Lemma entries_table (A B : Type) (rows : seq A) (cols : seq B) f :
  entries (table rows cols f) = [seq [seq f a b | b <- cols] | a <- rows].
Proof.
rewrite -[rows in RHS](map_tnth_enum (in_tuple rows)) -map_comp; apply: eq_map => i /=.
rewrite -[cols in RHS](map_tnth_enum (in_tuple cols)) -map_comp; apply: eq_map => j /=.
by rewrite mxE.
Qed.

Lemma entries_by_index m n (f : nat -> nat -> R) :
  entries (\matrix_(i < m, j < n) f i j) = [seq [seq f i j | j <- iota 0 n] | i <- iota 0 m].
Proof.
rewrite -!val_enum_ord -map_comp; apply: eq_map => i /=.
by rewrite -map_comp; apply: eq_map => j; rewrite /= mxE.
Qed.

End Entries.

(* MathComp locks its matrices and big operators against computation, so the goal is first
   rewritten into an equal one without them. *)
Ltac evaluate :=
  cbv beta delta [zero_one_loss tree_loss tree_scores map_loss map_scores sort_scores];
  lazymatch goal with
  | |- context [table] => rewrite entries_table
  | |- context [is_below] => rewrite (entries_by_index _ _ (is_below _ _ _))
  | |- context [path_length] => rewrite (entries_by_index _ _ (path_length _ _))
  | |- context [entries] => rewrite (entries_by_index _ _ (fun i j => (i != j)%:R))
  | _ => idtac
  end;
  cbv beta delta [ranking_loss relevant_count gram_C gram_B H1 H2 tree_bound tree_coefficient
                  tree_max_distance tree_mean_distance path_length is_below tree_blocks ancestor
                  leaves leaves_below];
  try rewrite -> BigOp.bigopE; vm_compute.

Theorem example_eq14_holds : example_eq14.
Proof. by split; [split=> // | apply/eqP]; evaluate. Qed.
