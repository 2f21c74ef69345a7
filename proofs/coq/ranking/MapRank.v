(* L_mAP has the span of F_mAP, and so its rank, which MapRelations.v finds.

   Each column of L_mAP is 1 minus a combination of those of F_mAP, and 1 is such a combination, as
   the 1/sigma(p) add up to H1. Conversely, the losses 1 - 1/sigma(p) of the labellings with one
   relevant item add up to r - H1, which is not 0 for r >= 2. That gives 1, then each 1/sigma(p),
   and the labellings with two relevant items give each 1/max(sigma(p), sigma(q)). *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Calibrex Require Import Paper Tables Rankings Harmonic MapRelations.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Span.
Variables (R : realFieldType) (r : nat).

Lemma scores_span_item p : p \in items r -> spans (map_scores R r) (item_score R ^~ p).
Proof.
move=> item; have pp : (p, p) \in item_pairs r by rewrite mem_item_pairs leqnn -mem_items.
by apply: spans_eq (spans_column _ _ pp) _ => sigma _; apply: pair_score_diagonal.
Qed.

Lemma loss_within_scores : (0 < r)%N -> ((map_loss R r)^T <= (map_scores R r)^T)%MS.
Proof.
move=> r_gt0; apply/spans_tableP => y _; apply: spansB.
  apply: spans_eq (spansZ (H1 R r)^-1 (spans_sum scores_span_item)) _ => sigma ranks.
  by rewrite sum_item_scores // mulVf // gt_eqF ?H1_gt0.
apply: spans_sum => pq pair; apply: spans_eq (spansZ _ (spans_column _ _ pair)) _ => sigma _.
exact: mulrC.
Qed.

(* The labelling whose relevant items are those of s. *)
Definition marking (s : seq nat) : seq bool := [seq p \in s | p <- items r].

Section Marking.
Variable s : seq nat.
Hypotheses (distinct : uniq s) (small : all (gtn r) s).

Lemma sum_marking (f : nat -> R) :
  \sum_(p <- items r) relevance R (marking s) p * f p = \sum_(p <- s) f p.
Proof.
have same : perm_eq s [seq p <- items r | p \in s].
  apply: uniq_perm; rewrite ?filter_uniq ?iota_uniq // => p.
  by rewrite mem_filter mem_items andb_idr // => /(allP small).
rewrite (perm_big _ same) big_filter [RHS]big_mkcond; apply: eq_big_seq => p.
rewrite mem_items => pr; rewrite /relevance (nth_map 0%N) ?size_iota // nth_iota //.
by rewrite mulr_natl mulrb.
Qed.

Lemma loss_marking sigma : ranking_loss R r sigma (marking s) =
  1 - pair_sum s (fun p q => pair_score R sigma (p, q)) / (size s)%:R.
Proof.
rewrite /ranking_loss; have -> : relevant_count R r (marking s) = (size s)%:R.
  by rewrite -sum_const -sum_marking; apply: eq_bigr => p _; rewrite mulr1.
congr (1 - _); rewrite sum_item_pairs /pair_sum -sum_marking mulr_suml; apply: eq_bigr => p _.
rewrite big_mkcond [in RHS]big_mkcond -sum_marking mulr_sumr mulr_suml /=; apply: eq_bigr => q _.
by move: (size s)%:R^-1 => share; case: ifP => _; ring.
Qed.

(* Its column, in terms of the pairs within s. *)
Lemma loss_spans_marking : s != [::] -> spans (map_loss R r)
  (fun sigma => 1 - pair_sum s (fun p q => pair_score R sigma (p, q)) / (size s)%:R).
Proof.
move=> nonempty; suff labels : marking s \in labellings r.
  by apply: spans_eq (spans_column _ _ labels) _ => sigma _; apply: loss_marking.
rewrite mem_labellings size_map size_iota eqxx andbT; apply/mapP.
by case: (s) nonempty small => // p t _ /andP [pr _]; exists p; rewrite ?mem_items ?mem_head.
Qed.

End Marking.

Lemma loss_spans_single p :
  p \in items r -> spans (map_loss R r) (fun sigma => 1 - item_score R sigma p).
Proof.
rewrite mem_items => pr; apply: spans_eq (@loss_spans_marking [:: p] _ _ _) _; rewrite /= ?pr //.
by move=> sigma _; rewrite /pair_sum !big_cons !big_nil leqnn !addr0 divr1 pair_score_diagonal.
Qed.

Lemma loss_spans_double p q : (q < p < r)%N -> spans (map_loss R r) (fun sigma =>
  1 - (item_score R sigma p + item_score R sigma q + pair_score R sigma (p, q)) / 2%:R).
Proof.
move=> /andP [qp pr].
apply: spans_eq (@loss_spans_marking [:: p; q] _ _ _) _; rewrite /= ?inE //; try lia.
move=> sigma _; rewrite /pair_sum !big_cons !big_nil !leqnn (ltnW qp) leqNgt qp /=.
by rewrite !pair_score_diagonal; field.
Qed.

Lemma scores_within_loss : (2 <= r)%N -> ((map_scores R r)^T <= (map_loss R r)^T)%MS.
Proof.
move=> r_ge2; have one : spans (map_loss R r) (fun=> 1).
  apply: spans_eq (spansZ (r%:R - H1 R r)^-1 (spans_sum loss_spans_single)) _ => sigma ranks.
  by rewrite sumrB sum_item_scores // sum_const size_iota mulVf // subr_eq0 gt_eqF ?H1_lt.
have item p : (p < r)%N -> spans (map_loss R r) (item_score R ^~ p).
  rewrite -mem_items => /loss_spans_single single.
  by apply: spans_eq (spansB one single) _ => sigma _; apply: subKr.
apply/spans_tableP => -[p q]; rewrite mem_item_pairs leq_eqVlt => /andP [/orP [/eqP -> | qp] pr].
  by apply: spans_eq (item p pr) _ => sigma _; rewrite pair_score_diagonal.
have /loss_spans_double double : (q < p < r)%N by rewrite qp.
have both := spansD (item p pr) (item q (ltn_trans qp pr)).
apply: spans_eq (spansB (spansZ 2%:R (spansB one double)) both) _ => sigma _.
by move: (pair_score R sigma (p, q)) => score; field.
Qed.

End Span.

(* With one item the rank is 0, as the formula says, though the spans differ. *)
Lemma loss_of_one_item R : map_loss R 1 = 0.
Proof.
apply/matrixP => i j; rewrite !mxE.
move: (tnth _ i) (tnth _ j) (mem_tnth_in_tuple i) (mem_tnth_in_tuple j) => sigma y.
rewrite !inE => /eqP -> /eqP ->.
by rewrite /ranking_loss /relevant_count !big_seq1 /pair_score /relevance /= !divr1 !mulr1 subrr.
Qed.

Theorem map_loss_rank_holds : map_loss_rank.
Proof.
move=> R r; rewrite leq_eqVlt => /orP [/eqP <- | r_ge2]; first by rewrite loss_of_one_item mxrank0.
rewrite -(rank_map_scores R r_ge2) -[LHS]mxrank_tr -[RHS]mxrank_tr; apply: eqmx_rank.
by rewrite scores_within_loss // loss_within_scores // ltnW.
Qed.
