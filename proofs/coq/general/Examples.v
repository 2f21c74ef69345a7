(* Examples: the hypotheses can be met, and those that the paper lacks are needed. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Sanity Vectors Projector Extended Excess.
From Calibrex Require Import Theorem3 Supremum Corollaries.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section ZeroOne.
Variables (R : realFieldType) (k : nat) (predict : 'cV[R]_k -> 'I_k).
Hypotheses (k_gt1 : (1 < k)%N) (picks : picks_maximum predict).
Local Notation L := (zero_one_loss R k).

Lemma zero_one_risk q : in_simplex q -> L *m q = const_mx 1 - q.
Proof.
case=> _ q_sum; apply/colP => c.
rewrite !mxE -[in RHS]q_sum [LHS](bigD1 c) // [in RHS](bigD1 c) //=.
rewrite mxE eqxx mul0r add0r addrAC subrr add0r; apply: eq_bigr => y neq_yc.
by rewrite mxE val_eqE eq_sym neq_yc mul1r.
Qed.

Lemma zero_one_gap q i j : in_simplex q -> (L *m q) i 0 - (L *m q) j 0 = q j 0 - q i 0.
Proof. by move=> /zero_one_risk ->; rewrite !mxE opprB addrC subrKA. Qed.

Lemma zero_one_feasible d (F : 'M_(k, d)) eps x : feasible_excess L F predict eps x -> eps <= 1.
Proof.
have [P projP] := has_projector F.
case/(feasible_excessP _ projP picks) => f [q [j [_ simplex_q gap _]]].
rewrite (le_trans gap) // zero_one_gap //; case: simplex_q => q_ge0 <-.
by rewrite (bigD1 j) //= ler_add2l (@le_trans _ _ 0) ?oppr_le0 ?sumr_ge0.
Qed.

Lemma zero_one_infeasible d (F : 'M_(k, d)) eps : 1 < eps -> is_H L F predict eps Infty.
Proof. by move=> beyond; apply: is_inf_empty => x /zero_one_feasible; rewrite leNgt beyond. Qed.

Let free : projector (1%:M : 'M[R]_k) 1%:M.
Proof. by split; rewrite ?trmx1 ?mul1mx //; exists 1%:M; rewrite mul1mx. Qed.

Let free_span (f : 'cV[R]_k) : in_span 1%:M f.
Proof. by exists f; rewrite mul1mx. Qed.

Let k_neq0 : k%:R != 0 :> R.
Proof. by rewrite pnatr_eq0 -lt0n ltnW. Qed.

Lemma zero_one_lower eps : 0 <= eps -> H_at_least L 1%:M predict eps (Fin (eps ^+ 2 / (4 * k)%:R)).
Proof.
move=> eps_ge0.
apply: lower_bound_le (common_v_bound free picks (or_introl k_gt1) ler01) _.
apply: le_min_pairs => i j neq_ij; rewrite (consistent_pair_bound free) // mul1mx sqnorm_Delta //.
rewrite -natrM mulnAC ext_divE ?ext_le_refl // pnatr_eq0 -lt0n muln_gt0.
exact: ltnW.
Qed.

(* Scores that tie two classes, and the rule's choice between them. *)
Let tie (i j : 'I_k) : 'cV[R]_k := 2%:R^-1 *: (delta_mx i 0 + delta_mx j 0) - const_mx 1.

Let tie_exists : exists i j, i != j /\ predict (tie i j) = i.
Proof.
pose a := Ordinal (ltnW k_gt1); pose b := Ordinal k_gt1.
have [picks_a | not_a] := eqVneq (predict (tie a b)) a; first by exists a, b.
have [picks_b | not_b] := eqVneq (predict (tie a b)) b.
  by exists b, a; rewrite /tie (addrC (delta_mx b 0)).
have := picks (tie a b) a; rewrite !mxE (negbTE not_a) (negbTE not_b) /= ler_add2r.
by rewrite ler_pmul2l ?invr_gt0 ?ltr0n // ler_add2r ler10.
Qed.

(* The bound is attained when q favours, by eps, the one of the two that is not picked. *)
Lemma zero_one_attained eps : 0 <= eps <= 1 ->
  feasible_excess L 1%:M predict eps (eps ^+ 2 / (4 * k)%:R).
Proof.
case/andP => eps_ge0 eps_le1; have [i [j [neq_ij picks_i]]] := tie_exists.
pose q : 'cV[R]_k := ((1 - eps) / 2%:R) *: delta_mx i 0 + ((1 + eps) / 2%:R) *: delta_mx j 0.
have simplex_q : in_simplex q.
  split=> [y|].
    by rewrite !mxE addr_ge0 // !mulr_ge0 ?invr_ge0 ?ler0n ?subr_ge0 ?addr_ge0.
  under eq_bigr do rewrite mxE [(_ *: delta_mx i 0) _ _]mxE [(_ *: delta_mx j 0) _ _]mxE.
  by rewrite big_split /= -!mulr_sumr !(vertex_in_simplex _ _).2; field.
apply/(feasible_excessP _ free picks); exists (tie i j), q, j; split=> //.
  rewrite picks_i zero_one_gap // !mxE !eqxx (eq_sym j) (negbTE neq_ij) /= le_eqVlt.
  by apply/predU1l; field.
rewrite /quadratic_excess mul1mx zero_one_risk //.
have -> : tie i j + (const_mx 1 - q) = (eps / 2%:R) *: Delta i j.
  by apply/colP => c; rewrite !mxE; field.
by rewrite sqnormZ sqnorm_Delta // !natrM; field.
Qed.

Lemma zero_score_level : is_level L (0 : 'cV_k) predict 1.
Proof.
split=> [|eps zero]; last first.
  by have [// | /(zero_one_infeasible (0 : 'cV_k)) /(is_inf_unique zero)] := leP eps 1.
have projP : projector (0 : 'cV[R]_k) 0.
  by split; rewrite ?trmx0 ?mul0mx //; exists 0; rewrite mul0mx.
have [j differs] := another_ordinal (predict 0) k_gt1.
apply: (H_zero projP picks (j := j) (vertex_in_simplex R j)).
rewrite /best_scores !mul0mx oppr0 -colE !mxE !val_eqE differs eqxx.
by rewrite subr0.
Qed.

End ZeroOne.

Theorem zero_one_calibration_holds : zero_one_calibration.
Proof.
move=> R k predict eps k_gt1 picks eps_ge0.
case: leP => [eps_le1|]; last exact: zero_one_infeasible.
by apply: is_inf_attained; [apply: zero_one_attained; rewrite ?eps_ge0 | apply: zero_one_lower].
Qed.

Theorem example_level_holds : example_level.
Proof. exact: zero_score_level. Qed.

Section Remark5.
Variable R : realFieldType.
Let L : 'cV[R]_3 := \col_i (i < 2)%N%:R.
Let F := diag_mx L^T.

Let projF : projector F F.
Proof.
split; [exact: tr_diag_mx | | by exists 1%:M; rewrite mulmx1].
by rewrite mulmx_diag; congr diag_mx; apply/rowP => c; rewrite !mxE -natrM mulnb andbb.
Qed.

Let within : span_within L F.
Proof.
apply/span_withinP; exists L; rewrite mul_diag_mx.
by apply/colP => c; rewrite !mxE -natrM mulnb andbb.
Qed.

(* The pair {0, 1} has the largest denominator, but equal losses: Eq. 12 drops it. *)
Let same_loss (i j : 'I_3) := (i < 2)%N == (j < 2)%N.

Let reachE i j : maxnorm (L^T *m Delta i j) = (~~ same_loss i j)%:R.
Proof.
rewrite /maxnorm big_ord_recl big_ord0 max_l // -dot_mx dot_Delta !mxE /same_loss.
by case: (i < 2)%N (j < 2)%N => [] [] /=; rewrite ?subrr ?subr0 ?sub0r ?normrN ?normr0 ?normr1.
Qed.

Let boundE i j : i != j ->
  pair_bound L F 1 i j 1 = Fin (1 / (if same_loss i j then 12 else 6)%N%:R).
Proof.
move=> neq_ij; rewrite (consistent_pair_bound projF within) ?ler01 // expr1n.
rewrite (sqnorm_projector projF) dot_Delta mul_diag_mx !mxE !eqxx (eq_sym j) (negbTE neq_ij) /=.
rewrite subr0 sub0r mulrN opprK !mulr1 -natrD -natrM.
by case: i j neq_ij => [[|[|[|//]]] ?] [[|[|[|//]]] ?] // _; rewrite ext_divE // pnatr_eq0.
Qed.

Lemma remark5_eq13 : min_pairs (fun i j => pair_bound L F 1 i j 1) = Fin (1 / 12%:R).
Proof.
rewrite (eq_min_pairs boundE); apply: ext_le_anti; first exact: (@min_pairs_le _ 3 _ 0 1).
apply: le_min_pairs => i j _; case: ifP => _ //=.
by rewrite !mul1r lef_pinv ?posrE ?ltr0n // ler_nat.
Qed.

Lemma remark5_eq12 : is_eq12 L F 1 (Fin (1 / 6%:R)).
Proof.
exists (fun i j => if same_loss i j then Infty else Fin (1 / 6%:R)) => [i j neq_ij|].
  have [_] := remark5_holds i j projF within; rewrite reachE; have := boundE neq_ij.
  case: ifP => _ /= => [_ _ | <- best _]; first by apply; rewrite ltr01.
  by apply: best; rewrite ler01 lexx.
apply: ext_le_anti; last exact: (@min_pairs_le _ 3 _ ord0 ord_max).
by apply: le_min_pairs => i j _; case: ifP => /=.
Qed.

Lemma remark5_setting : projector F F /\ span_within L F.
Proof. by []. Qed.

End Remark5.

Theorem remark5_counterexample_holds : remark5_counterexample.
Proof.
move=> R; have [projF within] := remark5_setting R.
by split=> //; [apply: remark5_eq12 | apply: remark5_eq13].
Qed.

Theorem theorem3_exception_holds : theorem3_exception.
Proof.
move=> R m d L F P predict m_gt0; split.
  have [Q projQ] := has_projector F; apply: (H_at_zero L projQ) => // f c.
  by rewrite (ord1 c) (ord1 (predict f)).
exists (fun _ _ => Infty) => [i j|]; first by rewrite !ord1.
by elim/min_pairs_ind: (min_pairs _).
Qed.
