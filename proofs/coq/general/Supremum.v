(* The supremum over v in Eq. 12 exists in every ordered field: it is +oo or is attained. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Sanity Vectors Extended.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Lines.
Variables (R : realFieldType) (T : finType) (slope offset : T -> R).
Let line t v := slope t * v + offset t.
Let crossing s t := (offset s - offset t) / (slope t - slope s).

Let line_gap s t v : slope s < slope t ->
  line t v - line s v = (slope t - slope s) * (v - crossing s t).
Proof. by move=> steeper; rewrite /line /crossing; field; rewrite subr_eq0 gt_eqF. Qed.

(* The upper envelope of finitely many lines, not all falling, has a least value on v >= 0.
   It is taken at the first w where no falling line is above all the others. *)
Lemma envelope_minimum t0 : 0 <= slope t0 ->
  exists2 w, 0 <= w & forall v s, 0 <= v -> exists t, line s w <= line t v.
Proof.
move=> rising0; pose first s := [arg min_(t < t0 | (0 <= slope t)%R) crossing s t]%O.
pose leaves s := crossing s (first s); pose w := \big[Num.max/0]_(s | slope s < 0) leaves s.
have below_rising s : exists2 t, 0 <= slope t & line s w <= line t w.
  have [|falling] := leP 0 (slope s); first by exists s.
  have rising : 0 <= slope (first s) by rewrite /first; case: arg_minP.
  have steeper := lt_le_trans falling rising.
  exists (first s); rewrite // -subr_ge0 line_gap // pmulr_rge0 ?subr_gt0 // subr_ge0.
  exact: (max0_ge (C := fun s => slope s < 0) leaves).
exists w => [|v s v_ge0]; first exact: max0_ge0.
have [t rising le_st] := below_rising s; have [le_wv | lt_vw] := leP w v.
  by exists t; rewrite (le_trans le_st) // ler_add2r ler_wpmul2l.
have [w0 | [s' falling]] := max0_attained (fun s => slope s < 0) leaves.
  by move: lt_vw; rewrite /w w0 ltNge v_ge0.
rewrite -/w => wE; have steeper := lt_le_trans falling rising.
exists s'; apply: le_trans le_st (@le_trans _ _ (line s' w) _ _ _ _).
  rewrite -subr_le0 line_gap // pmulr_rle0 ?subr_gt0 // subr_le0 wE /leaves /first.
  by case: arg_minP => // t' _; apply.
by rewrite ler_add2r ler_wnmul2l ?ltW.
Qed.

End Lines.

(* The max norm is the largest of finitely many linear forms: 0 and each entry with each sign. *)
Section Forms.
Variables (R : realFieldType) (m : nat).
Implicit Types (t : option ('I_m * bool)) (a b u : 'cV[R]_m).

Definition signed_entry t u := if t is Some (y, sign) then (-1) ^+ sign * u y 0 else 0.

Lemma signed_entry_le t u : signed_entry t u <= maxnorm u.
Proof.
case: t => [[y sign]|] /=; last exact: maxnorm_ge0.
by rewrite (le_trans (ler_norm _)) // normrMsign maxnorm_ge.
Qed.

Lemma maxnorm_attained u : exists t, maxnorm u = signed_entry t u.
Proof.
have [zero | [y _ attained]] := max0_attained xpredT (fun y => `|u y 0|); first by exists None.
by exists (Some (y, u y 0 < 0)); rewrite /= -normrEsign.
Qed.

Lemma margin_maximum a b eps : eps <= maxnorm a ->
  exists2 w, 0 <= w &
    forall v, 0 <= v -> eps * v - maxnorm (v *: a - b) <= eps * w - maxnorm (w *: a - b).
Proof.
pose slope t := signed_entry t a - eps; pose offset t := - signed_entry t b.
have lineE t v : slope t * v + offset t = signed_entry t (v *: a - b) - eps * v.
  rewrite /slope /offset; case: t => [[y sign]|] /=; last by ring.
  by rewrite !mxE; move: (_ ^+ sign) (a y 0) (b y 0) => s a_y b_y; ring.
have [t0 ->] := maxnorm_attained a; rewrite -subr_ge0.
case/(@envelope_minimum _ _ slope offset) => w w_ge0 least; exists w => // v v_ge0.
have [s ->] := maxnorm_attained (w *: a - b); have [t] := least v s v_ge0.
rewrite !lineE => le_st; rewrite -ler_opp2 !opprB (le_trans le_st) //.
by rewrite ler_add2r signed_entry_le.
Qed.

End Forms.

Section PairSupremum.
Variables (R : realFieldType) (k m : nat) (L : 'M[R]_(k, m)) (P : 'M[R]_k) (i j : 'I_k).

Lemma xiE v : xi L P i j v = maxnorm (v *: (L^T *m Delta i j) - L^T *m P *m Delta i j).
Proof. by rewrite /xi (mulmxBr _ v%:M) mulmxBl mul_mx_scalar scalemxAl. Qed.

Let denominator := (2 * k)%:R * sqnorm (P *m Delta i j).
Let denominator_ge0 : 0 <= denominator.
Proof. by rewrite mulr_ge0 ?ler0n ?sqnorm_ge0. Qed.

Lemma pair_bound_mono eps v w : eps * v - xi L P i j v <= eps * w - xi L P i j w ->
  pair_bound L P eps i j v <=e pair_bound L P eps i j w.
Proof. by move=> /truncated_square_mono le_vw; apply: ext_div_mono; rewrite ?sqr_ge0. Qed.

Lemma margin_unbounded eps c : maxnorm (L^T *m Delta i j) < eps -> 0 <= c ->
  exists2 v, 0 <= v & c <= eps * v - xi L P i j v.
Proof.
set reach := maxnorm _; rewrite -subr_gt0 => beyond c_ge0.
pose v := (c + maxnorm (L^T *m P *m Delta i j)) / (eps - reach).
have v_ge0 : 0 <= v by rewrite divr_ge0 ?(ltW beyond) // addr_ge0 ?maxnorm_ge0.
exists v; rewrite // xiE ler_subr_addl -ler_subr_addr (le_trans (maxnormB _ _)) //.
rewrite maxnormZ ger0_norm // -/reach le_eqVlt; apply/predU1l.
by rewrite /v; field; rewrite gt_eqF.
Qed.

(* No q makes i worse than j by more than |L^T Delta|, and the bound knows it. *)
Lemma pair_sup_infinite eps :
  maxnorm (L^T *m Delta i j) < eps -> is_sup (pair_bound L P eps i j) Infty.
Proof.
move=> beyond; split=> [v _ | [x|] // up]; first exact: ext_le_Infty.
pose c := denominator * `|x| + 1.
have c_ge1 : 1 <= c by rewrite ler_addr mulr_ge0.
have c_ge0 : 0 <= c := le_trans ler01 c_ge1.
have [v /up le_x /truncated_square_mono large] := margin_unbounded beyond c_ge0.
have := ext_le_trans (c := Fin `|x|) le_x (ler_norm x).
rewrite ext_div_le ?sqr_ge0 // => /(le_trans large); rewrite max_r // -/denominator.
by move/(le_trans (ler_eexpr (isT : (0 < 2)%N) c_ge1)); rewrite ger_addl ler10.
Qed.

Lemma pair_sup_attained eps : eps <= maxnorm (L^T *m Delta i j) ->
  exists2 w, 0 <= w & is_sup (pair_bound L P eps i j) (pair_bound L P eps i j w).
Proof.
case/(margin_maximum (L^T *m P *m Delta i j)) => w w_ge0 best; exists w => //.
by apply: is_sup_attained => // v v_ge0; apply: pair_bound_mono; rewrite !xiE best.
Qed.

Lemma pair_sup_exists eps : exists s, is_sup (pair_bound L P eps i j) s.
Proof.
have [/pair_sup_attained [w _ sup] | /pair_sup_infinite sup] :=
  leP eps (maxnorm (L^T *m Delta i j)); by eexists; apply: sup.
Qed.

End PairSupremum.

Lemma eq12_ge0 (R : realFieldType) k m (L : 'M[R]_(k, m)) P eps b :
  is_eq12 L P eps b -> Fin 0 <=e b.
Proof.
case=> s sups ->; apply: le_min_pairs => i j /sups [upper _]; apply: ext_le_trans (upper _ ler01).
rewrite /pair_bound /ext_div; case: ifP => _; last by case: ifP => /=.
by rewrite /= divr_ge0 ?sqr_ge0 // mulr_ge0 ?ler0n ?sqnorm_ge0.
Qed.

Lemma eq12_le_pair (R : realFieldType) k m (L : 'M[R]_(k, m)) P eps b c i j :
  is_eq12 L P eps b -> i != j -> (forall v, 0 <= v -> pair_bound L P eps i j v <=e c) -> b <=e c.
Proof.
by case=> s sups -> neq_ij /(sups i j neq_ij).2; apply/ext_le_trans/min_pairs_le.
Qed.

Theorem eq12_exists_holds : eq12_exists.
Proof.
move=> R k m L P eps.
have [s sups] := fin_all_exists (fun i => fin_all_exists (fun j => pair_sup_exists L P i j eps)).
exists (min_pairs s); split=> [|_ [s' sups' ->]]; first by exists s.
by apply: eq_min_pairs => i j /sups'; apply: is_sup_unique.
Qed.
