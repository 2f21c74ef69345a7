(* Theorem 3. Cauchy-Schwarz takes the place of the paper's dual quadratic program. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper Vectors Projector Extended Excess.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma another_ordinal k (i : 'I_k) : (1 < k)%N -> exists j, i != j.
Proof.
move=> k_gt1; have /card_gt0P [j] : (0 < #|predC1 i|)%N by rewrite cardC1 card_ord ltn_predRL.
by rewrite inE eq_sym; exists j.
Qed.

Section Theorem3.
Variables (R : realFieldType) (k m d : nat) (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) (P : 'M[R]_k).
Hypothesis projP : projector F P.

Lemma xi_ge_mean i j v q : in_simplex q ->
  v * dot (Delta i j) (L *m q) - dot (Delta i j) (P *m L *m q) <= xi L P i j v.
Proof.
move=> simplex_q; apply: le_trans (dot_le_maxnorm _ simplex_q).
rewrite [X in _ <= X]dot_mulmx trmx_mul trmxK linearB /= tr_scalar_mx (projector_sym projP).
by rewrite -!mulmxA mulmxBl mul_scalar_mx dotBr dotZr.
Qed.

(* If i is scored at least as high as j but is worse by eps, then f is far from the best scores
   in the direction of P Delta. *)
Lemma margin_le_dot f q i j eps v : in_span F f -> in_simplex q -> 0 <= v ->
  f j 0 <= f i 0 -> eps <= (L *m q) i 0 - (L *m q) j 0 ->
  eps * v - xi L P i j v <= dot (P *m Delta i j) (f + P *m L *m q).
Proof.
move=> span_f simplex_q v_ge0 higher worse.
rewrite dot_mulmx (projector_sym projP) mulmxDr (projector_id projP span_f).
rewrite !mulmxA (projector_idem projP) dotDr.
apply: ler_paddl; first by rewrite dotC dot_Delta subr_ge0.
rewrite ler_subl_addl -ler_subl_addr; apply: le_trans (xi_ge_mean _ _ _ simplex_q).
by rewrite ler_add2r mulrC ler_wpmul2l // dotC dot_Delta.
Qed.

Lemma pair_bound_le_excess f q i j eps v :
  eps * v - xi L P i j v <= `|dot (P *m Delta i j) (f + P *m L *m q)| ->
  pair_bound L P eps i j v <=e Fin (quadratic_excess L P f q).
Proof.
move=> margin; have k2_neq0 : (2 * k)%:R != 0 :> R.
  by rewrite pnatr_eq0 muln_eq0 /= -lt0n (leq_ltn_trans _ (ltn_ord i)).
rewrite ext_div_le ?sqr_ge0 ?quadratic_excess_ge0 ?mulr_ge0 ?ler0n ?sqnorm_ge0 //.
rewrite (mulrC _%:R) mulrACA divff // mulr1.
apply: le_trans (truncated_square_mono margin) _.
by rewrite max_r // real_normK ?num_real // cauchy_schwarz.
Qed.

(* The pointwise form: at each feasible point, one pair's bound holds for every v at once. *)
Lemma feasible_pair predict eps x : picks_maximum predict -> (1 < k)%N \/ 0 < eps ->
  feasible_excess L F predict eps x ->
  exists i j, i != j /\ forall v, 0 <= v -> pair_bound L P eps i j v <=e Fin x.
Proof.
move=> picks proper /(feasible_excessP _ projP picks) [f [q [j [span_f simplex_q worse ->]]]].
exists (predict f); have [eps_gt0 | eps_le0] := ltP 0 eps.
  exists j; split=> [|v v_ge0]; first by apply: contraTneq worse => ->; rewrite subrr -ltNge.
  by apply/pair_bound_le_excess/(le_trans _ (ler_norm _))/margin_le_dot.
(* For eps <= 0 every numerator is 0, so any other prediction will do. *)
have [|other differs] := another_ordinal (predict f).
  by case: proper; rewrite // ltNge eps_le0.
exists other; split=> // v v_ge0.
apply/pair_bound_le_excess/(le_trans _ (normr_ge0 _)).
by rewrite subr_le0 (le_trans _ (maxnorm_ge0 _)) // mulr_le0_ge0.
Qed.

End Theorem3.

Theorem theorem3_holds : theorem3.
Proof.
move=> R k m d L F P predict eps b projP picks proper [s sups ->].
suff low : H_at_least L F predict eps (min_pairs s) by split=> // h [_]; apply.
move=> x /(feasible_pair projP picks proper) [i [j [neq_ij le_x]]].
by apply: ext_le_trans (min_pairs_le s neq_ij) _; apply: (sups i j neq_ij).2.
Qed.

Theorem remark6_holds : remark6.
Proof.
move=> R k m d L F P predict eps v projP picks proper v_ge0; split=> [x | _ [s sups ->]].
  move=> /(feasible_pair projP picks proper) [i [j [neq_ij le_x]]].
  exact: ext_le_trans (min_pairs_le _ neq_ij) (le_x _ (v_ge0 i j neq_ij)).
apply: le_min_pairs => i j neq_ij.
exact: ext_le_trans (min_pairs_le _ neq_ij) ((sups i j neq_ij).1 _ (v_ge0 i j neq_ij)).
Qed.
