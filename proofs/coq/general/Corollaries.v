(* What Theorem 3 says of the level, and of consistent settings. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper Vectors Projector Extended Excess Theorem3 Supremum.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(* Remark 6 with the same v for all pairs. *)
Lemma common_v_bound (R : realFieldType) k m d (L : 'M[R]_(k, m)) (F : 'M_(k, d)) P predict eps v :
  projector F P -> picks_maximum predict -> (1 < k)%N \/ 0 < eps -> 0 <= v ->
  H_at_least L F predict eps (min_pairs (fun i j => pair_bound L P eps i j v)).
Proof.
by move=> projP picks proper v_ge0; case: (remark6_holds L projP picks proper (fun _ _ _ => v_ge0)).
Qed.

Section Level.
Variables (R : realFieldType) (k m d : nat) (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) (P : 'M[R]_k).
Variable predict : 'cV[R]_k -> 'I_k.
Hypotheses (projP : projector F P) (picks : picks_maximum predict).

(* If every numerator is positive, so is the least of the finitely many fractions. *)
Lemma H_positive eps v : 0 < eps -> 0 <= v -> (forall i j, i != j -> xi L P i j v < eps * v) ->
  exists2 c, 0 < c & H_at_least L F predict eps (Fin c).
Proof.
move=> eps_gt0 v_ge0 small.
have low := common_v_bound (L := L) projP picks (or_intror eps_gt0) v_ge0.
suff [c c_gt0 /(lower_bound_le low)] :
  exists2 c, 0 < c & Fin c <=e min_pairs (fun i j => pair_bound L P eps i j v) by exists c.
elim/min_pairs_ind: (min_pairs _) => [|i j /small]; first by exists 1.
rewrite -subr_gt0 /pair_bound /ext_div => margin; rewrite max_r ?(ltW margin) //.
have numerator := exprn_gt0 2 margin; rewrite (gt_eqF numerator).
case: ifP => [nonzero | _]; last by exists 1.
eexists; last exact: ext_le_refl.
by rewrite divr_gt0 // lt_def nonzero mulr_ge0 ?ler0n ?sqnorm_ge0.
Qed.

Lemma H_zero_le bound :
  (forall eps, bound < eps -> exists2 c, 0 < c & H_at_least L F predict eps (Fin c)) ->
  forall eps, is_H L F predict eps (Fin 0) -> eps <= bound.
Proof.
move=> positive eps [_ greatest]; have [// | /positive [c c_gt0 /greatest]] := leP eps bound.
by rewrite /= leNgt c_gt0.
Qed.

End Level.

Theorem remark4_holds : remark4.
Proof.
move=> R k m d L F P predict v projP picks v_gt0 bound.
suff positive eps : bound < eps -> exists2 c, 0 < c & H_at_least L F predict eps (Fin c).
  by split=> // eta [/(H_zero_le positive)].
move=> beyond; apply: (H_positive projP picks _ (ltW v_gt0)) => [|i j neq_ij].
  exact: le_lt_trans (max0_ge0 _ _) beyond.
rewrite -ltr_pdivr_mulr //; apply: le_lt_trans beyond.
apply: le_trans (max0_ge _ (i := i) isT).
exact: (max0_ge (C := fun j => i != j) (fun j => xi L P i j v / v)).
Qed.

Section Consistent.
Variables (R : realFieldType) (k m d : nat) (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) (P : 'M[R]_k).
Hypotheses (projP : projector F P) (within : span_within L F).

Lemma consistent_xi i j v : xi L P i j v = `|v - 1| * maxnorm (L^T *m Delta i j).
Proof.
have PL : P *m L = L by have /span_withinP [G ->] := within; apply: projector_fixes.
by rewrite xiE -(projector_sym projP) -trmx_mul PL -maxnormZ scalerBl scale1r.
Qed.

Lemma consistent_xi1 i j : xi L P i j 1 = 0.
Proof. by rewrite consistent_xi subrr normr0 mul0r. Qed.

Lemma consistent_pair_bound eps i j : 0 <= eps ->
  pair_bound L P eps i j 1 = ext_div (eps ^+ 2) ((2 * k)%:R * sqnorm (P *m Delta i j)).
Proof. by move=> eps_ge0; rewrite /pair_bound consistent_xi1 subr0 mulr1 max_r. Qed.

End Consistent.

Theorem theorem7_holds : theorem7.
Proof.
move=> R k m d L F P predict eps projP picks within eps_ge0 proper /=.
rewrite -(eq_min_pairs (fun i j _ => consistent_pair_bound projP within i j eps_ge0)).
by split=> //; apply: common_v_bound projP picks proper ler01.
Qed.

Theorem remark5_holds : remark5.
Proof.
move=> R k m d L F P i j projP within reach.
split=> [v | eps /andP [eps_ge0 le_reach] | eps]; first exact: (consistent_xi projP).
  apply: (is_sup_attained ler01) => v _; apply: pair_bound_mono.
  rewrite (consistent_xi1 projP within) (consistent_xi projP within) subr0.
  rewrite ler_subl_addl -ler_subl_addr -mulrBr mulrC.
  by rewrite (le_trans (ler_wpmul2r eps_ge0 (ler_norm _))) // ler_wpmul2l.
exact: pair_sup_infinite.
Qed.

Theorem remark5_level_holds : remark5_level.
Proof.
move=> R k m d L F predict picks within m_gt0; have [P projP] := has_projector F.
split; first exact: (H_at_zero L projP).
apply: H_zero_le => eps eps_gt0; apply: (H_positive projP picks eps_gt0 ler01) => i j _.
by rewrite (consistent_xi1 projP within) mulr1.
Qed.
