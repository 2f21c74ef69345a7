(* The harmonic number H1. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Harmonic.
Variable R : realFieldType.

Lemma H1_0 : H1 R 0 = 0.
Proof. exact: big_nil. Qed.

Lemma H1_S r : H1 R r.+1 = H1 R r + 1 / r.+1%:R.
Proof. by rewrite /H1 /positions -[in LHS](addn1 r) iotaD big_cat big_seq1. Qed.

Lemma H1_gt0 r : (0 < r)%N -> 0 < H1 R r.
Proof.
case: r => // r _; rewrite H1_S ltr_paddl //; last by rewrite div1r invr_gt0 ltr0Sn.
by apply: sumr_ge0 => i _; rewrite div1r invr_ge0 ler0n.
Qed.

Lemma H1_lt r : (2 <= r)%N -> H1 R r < r%:R.
Proof.
case: r => // r r_gt0; rewrite H1_S [X in _ < X]mulrSr ler_lt_add //.
  elim: r {r_gt0} => [|r IH]; first by rewrite H1_0.
  by rewrite H1_S [X in _ <= X]mulrSr ler_add // div1r invf_le1 ?ltr0Sn ?ler1n.
by rewrite div1r invf_lt1 ?ltr0Sn ?ltr1n.
Qed.

End Harmonic.
