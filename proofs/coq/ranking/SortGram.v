(* The Gram matrix of the sort scores, and its eigenvalues.

   Renaming the items shows that it has one value on its diagonal and one elsewhere. Every row of
   F_sort holds 1, 1/2, ..., 1/r, which gives its trace and the sum of its entries, and so both. *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Calibrex Require Import Paper Tables Rankings.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(* The matrix a I + b J, where J is all ones. *)
Section TwoValued.
Variables (R : realFieldType) (n : nat) (a b : R).

Lemma mul_two_valued (v : 'rV_n) j :
  (v *m (a%:M + const_mx b : 'M_n)) 0 j = a * v 0 j + b * \sum_i v 0 i.
Proof.
rewrite mulmxDr mul_mx_scalar !mxE mulr_sumr; congr (_ + _).
by apply: eq_bigr => i _; rewrite mxE mulrC.
Qed.

(* Its eigenvectors are those that add up to 0, and the constants. *)
Lemma eigenvalue_two_valued x : (2 <= n)%N ->
  eigenvalue (a%:M + const_mx b : 'M_n) x <-> x = a \/ x = a + b * n%:R.
Proof.
move=> n_ge2; split=> [/eigenvalueP [v /rowP eigen nonzero] | value].
  have entry j : x * v 0 j = a * v 0 j + b * \sum_i v 0 i by rewrite -mul_two_valued eigen mxE.
  have [sum0 | sum_neq0] := eqVneq (\sum_i v 0 i) 0; [left | right].
    have [j vj] := rV0Pn _ nonzero.
    by apply: (mulIf vj); rewrite entry sum0 mulr0 addr0.
  apply: (mulIf sum_neq0); rewrite mulr_sumr (eq_bigr _ (fun j _ => entry j)) big_split /=.
  by rewrite -mulr_sumr sumr_const card_ord mulrDl mulrAC mulr_natr.
pose i0 := Ordinal (ltnW n_ge2); pose i1 := Ordinal n_ge2.
apply/eigenvalueP; case: value => ->.
  exists (delta_mx 0 i0 - delta_mx 0 i1).
    by rewrite mulmxDr mul_mx_scalar mulmxBl -!rowE !row_const subrr addr0.
  by apply/rV0Pn; exists i0; rewrite !mxE /= subr0 oner_eq0.
exists (const_mx 1); last by apply/rV0Pn; exists i0; rewrite mxE oner_eq0.
apply/rowP => j; rewrite mul_two_valued; under eq_bigr do rewrite mxE.
by rewrite !mxE sumr_const card_ord !mulr1.
Qed.

End TwoValued.

Section Gram.
Variables (R : realFieldType) (r : nat).
Local Notation C := (gram_C R r).
Local Notation B := (gram_B R r).

(* The product of columns p and q of F_sort. *)
Definition gram (p q : nat) : R :=
  \sum_(sigma <- rankings r) item_score R sigma p * item_score R sigma q.

Lemma same_gram_diagonal p : (p < r)%N -> gram p p = gram 0 0.
Proof.
move=> pr; have [||rest ordered] := @extend_order r [:: p]; rewrite /= ?pr //.
by rewrite [RHS]/gram -[RHS](sum_renamed _ ordered).
Qed.

Lemma same_gram_elsewhere p q : (p < r)%N -> (q < r)%N -> p != q -> gram p q = gram 0 1.
Proof.
move=> pr qr pq; have [||rest ordered] := @extend_order r [:: p; q]; rewrite /= ?inE ?pq ?pr ?qr //.
by rewrite [RHS]/gram -[RHS](sum_renamed _ ordered).
Qed.

Lemma gram_trace : gram 0 0 * r%:R = H2 R r * r`!%:R.
Proof.
rewrite !mulr_natr -size_rankings -[r in LHS](size_iota 0) -!sum_const.
transitivity (\sum_(p <- items r) gram p p).
  by apply: eq_big_seq => p; rewrite mem_items => /same_gram_diagonal.
by rewrite exchange_big; apply: eq_big_seq => sigma /(sum_squared_item_scores R).
Qed.

Lemma gram_row_sum p : (p < r)%N ->
  \sum_(q <- items r) gram p q = gram 0 0 + gram 0 1 * (r - 1)%:R.
Proof.
move=> pr; have item : p \in items r by rewrite mem_items.
rewrite (big_rem _ item) /= same_gram_diagonal //; congr (_ + _).
rewrite mulr_natr subn1 -[r in r.-1](size_iota 0) -(size_rem item) -sum_const.
apply: eq_big_seq => q; rewrite rem_filter ?iota_uniq // mem_filter mem_items => /andP [qp qr].
by apply: same_gram_elsewhere; rewrite 1?eq_sym.
Qed.

Lemma gram_total : (gram 0 0 + gram 0 1 * (r - 1)%:R) * r%:R = H1 R r ^+ 2 * r`!%:R.
Proof.
transitivity (\sum_(p <- items r) \sum_(q <- items r) gram p q).
  rewrite [LHS]mulr_natr -[r in _ *+ r = _](size_iota 0) -sum_const.
  by apply: eq_big_seq => p; rewrite mem_items => /gram_row_sum.
under eq_bigr do rewrite exchange_big.
rewrite exchange_big mulr_natr -size_rankings -sum_const; apply: eq_big_seq => sigma ranks.
by rewrite -(sum_item_scores R ranks) expr2 big_distrlr.
Qed.

Lemma natr_fact n : (0 < n)%N -> n`!%:R = (n - 1)`!%:R * n%:R :> R.
Proof. by case: n => // n _; rewrite subn1 factS natrM mulrC. Qed.

Lemma gram_diagonal : (0 < r)%N -> gram 0 0 = C.
Proof.
move=> r_gt0; apply: (@mulIf _ r%:R); first by rewrite pnatr_eq0 -lt0n.
by rewrite gram_trace natr_fact // mulrCA mulrA.
Qed.

Lemma gram_elsewhere : (2 <= r)%N -> gram 0 1 = B.
Proof.
move=> r_ge2; have r_gt0 := ltnW r_ge2.
apply: (@mulIf _ (r - 1)%:R); first by rewrite pnatr_eq0; lia.
apply: (addrI (gram 0 0)); apply: (@mulIf _ r%:R); first by rewrite pnatr_eq0 -lt0n.
rewrite gram_total gram_diagonal // /gram_C /gram_B natr_fact // natr_fact ?subn_gt0 // -subnDA.
by move: (r - 2)`!%:R (r - 1)%:R r%:R => f m n; ring.
Qed.

Lemma gram_entry p q : ((sort_scores R r)^T *m sort_scores R r) p q = if p == q then C else B.
Proof.
have name i : tnth (in_tuple (items r)) i = i.
  by rewrite (tnth_nth 0%N) nth_iota // -[X in (_ < X)%N](size_iota 0).
have small (i : 'I_(size (items r))) : (i < r)%N by rewrite -[X in (_ < X)%N](size_iota 0).
rewrite trmx_table mulmx_table mxE !name -/(gram p q) -val_eqE /=.
have pr := small p; have qr := small q; case: eqVneq => [<- | pq].
  by rewrite same_gram_diagonal // gram_diagonal //; apply: leq_ltn_trans pr.
by rewrite same_gram_elsewhere // gram_elsewhere //; move: (p : nat) (q : nat) pr qr pq; lia.
Qed.

Lemma gram_matrix : (sort_scores R r)^T *m sort_scores R r = (C - B)%:M + const_mx B.
Proof.
by apply/matrixP => p q; rewrite gram_entry !mxE; case: eqP; rewrite ?subrK ?add0r.
Qed.

Hypothesis r_ge2 : (2 <= r)%N.

(* A sum over the rankings is positive if its term at the identity is, and no term is negative. *)
Lemma sum_rankings_gt0 (g : R -> R -> R) :
  (forall x y, 0 <= x -> 0 <= y -> 0 <= g x y) -> 0 < g (1 / 1) (1 / 2%:R) ->
  0 < \sum_(sigma <- rankings r) g (item_score R sigma 0) (item_score R sigma 1).
Proof.
move=> g_ge0 g_gt0; have identity : positions r \in rankings r by rewrite mem_rankings.
rewrite (big_rem _ identity) /= ltr_paddr //; last by case: (r) r_ge2 => [|[|n]].
by apply: sumr_ge0 => sigma _; apply: g_ge0; rewrite divr_ge0 ?ler01 ?ler0n.
Qed.

Lemma gram_B_gt0 : 0 < B.
Proof.
rewrite -gram_elsewhere //; apply: (sum_rankings_gt0 (@mulr_ge0 _)).
by rewrite divr1 !mul1r invr_gt0 ltr0Sn.
Qed.

(* 2 (C - B) is the sum of the squares (1/sigma(0) - 1/sigma(1))^2. *)
Lemma gram_gap_gt0 : 0 < C - B.
Proof.
rewrite -(pmulrn_lgt0 _ (isT : (0 < 2)%N)) -gram_diagonal ?(ltnW r_ge2) // -gram_elsewhere //.
rewrite mulr2n -{2}(same_gram_diagonal r_ge2) -!sumrB -big_split /=.
apply: (@sum_rankings_gt0 (fun x y => x * x - x * y + (y * y - x * y))) => [x y _ _|].
  by rewrite (_ : _ + _ = (x - y) ^+ 2) ?sqr_ge0 //; ring.
by rewrite (_ : _ + _ = 4%:R^-1) ?invr_gt0 ?ltr0Sn //; field.
Qed.

Lemma natr_fact_pred : (r - 1)`!%:R = (r - 2)`!%:R * (r%:R - 1) :> R.
Proof. by rewrite natr_fact ?subn_gt0 // -subnDA natrB // ltnW. Qed.

Lemma gram_gap : C - B = (r - 2)`!%:R * (r%:R * H2 R r - H1 R r ^+ 2).
Proof. by rewrite /gram_C /gram_B natr_fact_pred; move: (r - 2)`!%:R => f; ring. Qed.

(* The factors of C - B, by which later formulas divide. *)
Lemma gram_gap_factors : ((r - 2)`!%:R != 0 :> R) && (r%:R * H2 R r - H1 R r ^+ 2 != 0).
Proof. by rewrite -negb_or -mulf_eq0 -gram_gap gt_eqF ?gram_gap_gt0. Qed.

End Gram.

Theorem sort_gram_holds : sort_gram.
Proof. exact: gram_entry. Qed.

Theorem sort_condition_number_holds : sort_condition_number.
Proof.
move=> R r r_ge2 small large; have largeE : large = small + gram_B R r * r%:R.
  by rewrite /large /small; ring.
split.
- move=> x; rewrite gram_matrix largeE -[r in r%:R](size_iota 0).
  by apply: eigenvalue_two_valued; rewrite size_iota.
- by rewrite gram_gap_gt0 // largeE ltr_addl mulr_gt0 ?gram_B_gt0 // ltr0n ltnW.
- rewrite /small gram_gap // /large /gram_C /gram_B natr_fact_pred //.
  by move: (r - 2)`!%:R (gram_gap_factors R r_ge2) => f /andP [? ?]; field; apply/andP.
Qed.
