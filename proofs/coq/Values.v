(* Prints the values of Paper.v's definitions at small sizes, as a claim for `calibrex verify`.
   MathComp's rationals are unary, so the numbers are kept small. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper Evaluation.
Local Open Scope ring_scope.

Notation Q := [realFieldType of rat].

(* Fractions and lists, printed as calibrex reads them. *)
Inductive fraction := Fraction of nat & nat | Negative of fraction.
Notation "n / d" := (Fraction n d) (only printing).
Notation "- x" := (Negative x) (only printing).
Notation "[ x , .. , y ]" := (cons x .. (cons y nil) ..) (only printing).
Set Printing Depth 1000000.

Definition number (x : rat) :=
  let size := Fraction `|numq x| `|denq x| in if x < 0 then Negative size else size.
Definition matrix m n (M : 'M[Q]_(m, n)) := map (map number) (entries M).
Arguments matrix {m n}.

Ltac value_of term :=
  let proof := constr:(ltac:(eexists; unfold matrix; evaluate; reflexivity) : {v | term = v}) in
  eval hnf in (proj1_sig proof).

Ltac each list action :=
  lazymatch list with ?first :: ?rest => action first; each rest action | [::] => idtac end.

Ltac zero_one k :=
  let L := value_of (matrix (zero_one_loss Q k)) in idtac "check zero_one_loss(" k ") ==" L.

Ltac ranking r :=
  let L := value_of (matrix (map_loss Q r)) in idtac "check map_loss(" r ") ==" L;
  let F := value_of (matrix (map_scores Q r)) in idtac "check map_scores(" r ") ==" F;
  let S := value_of (matrix (sort_scores Q r)) in idtac "check sort_scores(" r ") ==" S;
  let CB := value_of [:: number (gram_C Q r); number (gram_B Q r)] in
  idtac "check sort_gram(" r ") ==" CB.

(* A tree at each of the depths s0, and Eq. 14 at each pair (s0, eps) of points. *)
Ltac tree d alpha depths points :=
  let a := value_of (map number alpha) in
  let L := value_of (matrix (@tree_loss Q d alpha)) in idtac "check tree_loss(" d "," a ") ==" L;
  each depths ltac:(fun s0 =>
    let F := value_of (matrix (tree_scores Q d s0)) in idtac "check tree_scores(" d "," s0 ") ==" F;
    let b := value_of (tree_blocks d s0) in idtac "check tree_blocks(" d "," s0 ") ==" b;
    let eta := value_of (number (@tree_max_distance Q d alpha s0)) in
    idtac "check tree_max_distance(" d "," a "," s0 ") ==" eta;
    let mean := value_of (number (@tree_mean_distance Q d alpha s0)) in
    idtac "check tree_mean_distance(" d "," a "," s0 ") ==" mean);
  each points ltac:(fun point => lazymatch point with (?s0, ?eps) =>
    let e := value_of (number eps) in
    let bound := value_of (number (@tree_bound Q d alpha s0 eps)) in
    idtac "check tree_bound(" d "," a "," s0 "," e ") ==" bound end).

Local Open Scope nat_scope.
Notation "n // d" := (n%:R / d%:R : rat)%R (at level 40, only parsing).

Goal True.
idtac "claim coq_definitions".
each [:: 1; 2; 3; 4] zero_one.
each [:: 1; 2; 3; 4] ranking.
tree [:: 3] [:: 1 // 1] [:: 0; 1] [:: (1, 1 // 2)].
(* Eq. 14 before its step, at it and past it. *)
tree [:: 2; 3] [:: 2 // 3; 1 // 3] [:: 0; 1; 2] [:: (1, 1 // 4); (1, 1 // 3); (1, 1 // 2)].
(* Uneven branching, and weights that do not sum to 1. *)
tree [:: 3; 2; 2] [:: 1 // 1; 4 // 1; 2 // 1] [:: 0; 1; 2; 3]
     [:: (1, 7 // 1); (2, 3 // 1); (3, 1 // 1)].
(* A weight of 0, and a depth with one child. *)
tree [:: 2; 2; 3] [:: 1 // 2; 0 // 1; 1 // 2] [:: 0; 1; 2; 3] [:: (1, 1 // 1); (2, 1 // 1)].
tree [:: 2; 1; 2] [:: 1 // 2; 1 // 3; 1 // 6] [:: 0; 1; 2; 3] [:: (2, 1 // 2)].
Abort.
