(* The two excess risks of Eq. 6 in closed form, and the feasible points of Definition 1. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Sanity Vectors Projector Extended.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section SurrogateExcess.
Variables (R : realFieldType) (k m d : nat) (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) (P : 'M[R]_k).
Hypothesis projP : projector F P.

Definition quadratic_excess f q := sqnorm (f + P *m L *m q) / (2 * k)%:R.
Definition best_scores (q : 'cV[R]_m) := - (P *m L *m q).

Lemma quadratic_excess_ge0 f q : 0 <= quadratic_excess f q.
Proof. by rewrite divr_ge0 ?sqnorm_ge0 ?ler0n. Qed.

Lemma best_scores_in_span q : in_span F (best_scores q).
Proof. by rewrite /best_scores -mulmxA -mulmxN; apply: projector_in_span. Qed.

Lemma best_scores_excess q : quadratic_excess (best_scores q) q = 0.
Proof. by rewrite /quadratic_excess addNr sqnorm0 mul0r. Qed.

Lemma surrogate_riskE f q : in_simplex q ->
  surrogate_risk L f q =
  (sqnorm f + dot f (L *m q) *+ 2 + \sum_y q y 0 * sqnorm (col y L)) / (2 * k)%:R.
Proof.
case=> _ q_sum; rewrite /surrogate_risk; under eq_bigr do rewrite mulrA.
rewrite -mulr_suml; congr (_ / _); under eq_bigr do rewrite sqnormD mulrDr mulrDr mulrnAr.
rewrite big_split big_split /= -mulr_suml q_sum mul1r sumrMnl; congr (_ + _ *+ 2 + _).
rewrite [RHS]dotC dot_mulmx; apply: eq_bigr => y _.
by rewrite dotC colE dot_mulmx dotC dot_delta.
Qed.

(* Completing the square: within the span, only the projection of L q matters. *)
Lemma surrogate_risk_split f q : in_span F f -> in_simplex q ->
  surrogate_risk L f q = quadratic_excess f q + surrogate_risk L (best_scores q) q.
Proof.
move=> span_f simplex_q; rewrite !surrogate_riskE // -mulrDl; congr (_ / _).
rewrite /best_scores -mulmxA sqnormD sqnormN (dot_projector projP _ span_f).
by rewrite (dotC (- _)) dotNr (dotC (L *m q)) -(sqnorm_projector projP); ring.
Qed.

Lemma surrogate_excessP f q x : in_span F f -> in_simplex q ->
  is_surrogate_excess L F f q x <-> x = quadratic_excess f q.
Proof.
move=> span_f simplex_q; set best := surrogate_risk L (best_scores q) q.
have inf : is_inf (fun r => exists2 g, in_span F g & r = surrogate_risk L g q) (Fin best).
  apply: is_inf_attained; first by exists (best_scores q) => //; apply: best_scores_in_span.
  move=> _ [g span_g ->] /=.
  by rewrite (surrogate_risk_split span_g) // ler_addr quadratic_excess_ge0.
have -> : quadratic_excess f q = surrogate_risk L f q - best.
  by rewrite (surrogate_risk_split span_f) // addrK.
by split=> [[_ /(is_inf_unique inf) [<-]] | ->] //; exists best.
Qed.

End SurrogateExcess.

Section TaskExcess.
Variables (R : realFieldType) (k m : nat) (L : 'M[R]_(k, m)) (predict : 'cV[R]_k -> 'I_k).
Hypothesis picks : picks_maximum predict.

Definition regret (q : 'cV[R]_m) i := \big[Num.max/0]_c ((L *m q) i 0 - (L *m q) c 0).

Lemma regret_ge q i j : (L *m q) i 0 - (L *m q) j 0 <= regret q i.
Proof. exact: (max0_ge (fun c => (L *m q) i 0 - (L *m q) c 0)). Qed.

Lemma regret_attained q i : exists j, regret q i = (L *m q) i 0 - (L *m q) j 0.
Proof.
have [zero | [j _ attained]] := max0_attained xpredT (fun c => (L *m q) i 0 - (L *m q) c 0).
  by exists i; rewrite subrr.
by exists j.
Qed.

Lemma task_riskE f q : task_risk L predict f q = (L *m q) (predict f) 0.
Proof. by rewrite mxE; apply: eq_bigr => y _; rewrite mulrC. Qed.

(* Free scores can make any prediction. *)
Lemma predict_delta c : predict (delta_mx c 0) = c.
Proof.
by have := picks (delta_mx c 0) c; rewrite !mxE !eqxx ler_nat andbT; case: eqP.
Qed.

Lemma task_excessP f q x : is_task_excess L predict f q x <-> x = regret q (predict f).
Proof.
have [j regretE] := regret_attained q (predict f).
have inf : is_inf (fun r => exists g, r = task_risk L predict g q) (Fin ((L *m q) j 0)).
  apply: is_inf_attained; first by exists (delta_mx j 0); rewrite task_riskE predict_delta.
  move=> _ [g ->] /=; have := regret_ge q (predict f) (predict g).
  by rewrite regretE ler_add2l ler_opp2 task_riskE.
rewrite regretE -task_riskE.
by split=> [[_ /(is_inf_unique inf) [<-]] | ->] //; exists ((L *m q) j 0).
Qed.

End TaskExcess.

Section Feasible.
Variables (R : realFieldType) (k m d : nat) (L : 'M[R]_(k, m)) (F : 'M[R]_(k, d)) (P : 'M[R]_k).
Variable predict : 'cV[R]_k -> 'I_k.
Hypotheses (projP : projector F P) (picks : picks_maximum predict).

(* Definition 1 without its inner infima. *)
Lemma feasible_excessP eps x :
  feasible_excess L F predict eps x <->
  exists f q j, [/\ in_span F f, in_simplex q, eps <= (L *m q) (predict f) 0 - (L *m q) j 0
                  & x = quadratic_excess L P f q].
Proof.
split=> [[f [q [t [span_f simplex_q]]]] | [f [q [j [span_f simplex_q gap ->]]]]].
  move=> /(task_excessP _ picks) -> gap /(surrogate_excessP _ projP _ span_f simplex_q) ->.
  by have [j regretE] := regret_attained L q (predict f); exists f, q, j; rewrite -regretE.
exists f, q, (regret L q (predict f)); split=> //.
- exact/(task_excessP _ picks).
- exact: le_trans gap (regret_ge _ _ _ _).
- exact/(surrogate_excessP _ projP).
Qed.

Lemma H_at_least0 eps : H_at_least L F predict eps (Fin 0).
Proof. by move=> x /feasible_excessP [f [q [j [_ _ _ ->]]]]; apply: quadratic_excess_ge0. Qed.

(* H vanishes up to the task excess of the best scores. *)
Lemma H_zero eps q j : in_simplex q ->
  eps <= (L *m q) (predict (best_scores L P q)) 0 - (L *m q) j 0 -> is_H L F predict eps (Fin 0).
Proof.
move=> simplex_q gap; apply: is_inf_attained; last exact: H_at_least0.
apply/feasible_excessP; exists (best_scores L P q), q, j; rewrite best_scores_excess.
by split=> //; apply: best_scores_in_span.
Qed.

Lemma H_at_zero : (0 < m)%N -> is_H L F predict 0 (Fin 0).
Proof.
move=> m_gt0; pose q : 'cV[R]_m := delta_mx (Ordinal m_gt0) 0.
apply: (@H_zero _ q (predict (best_scores L P q))); first exact: vertex_in_simplex.
by rewrite subrr.
Qed.

End Feasible.

Theorem surrogate_excess_formula_holds : surrogate_excess_formula.
Proof. by move=> R k m d L F P f q x _ projP; apply: surrogate_excessP. Qed.

Theorem task_excess_formula_holds : task_excess_formula.
Proof. by move=> R k m L predict f q x picks; apply: task_excessP. Qed.

Theorem first_maximum_exists_holds : first_maximum_exists.
Proof.
move=> R k k_gt0; pose top (f : 'cV[R]_k) := [arg max_(c > Ordinal k_gt0) f c 0%R]%O.
have le_top (f : 'cV[R]_k) c : f c 0 <= f (top f) 0.
  by rewrite /top; case: arg_maxP => // c' _; apply.
exists (fun f => [arg min_(c < top f | f (top f) 0 <= f c 0) (c : nat)]).
split=> f c; case: arg_minnP => // first maximal least; first exact: le_trans maximal.
by rewrite ltnNge ltNge; apply: contra => /(le_trans maximal) /least.
Qed.
