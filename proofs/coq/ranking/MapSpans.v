(* The spans of L_mAP, F_mAP and F_sort. The columns of F_sort are among those of F_mAP, so
   projections on them are shorter. *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Calibrex Require Import Paper Projector Tables Rankings MapRelations MapRank.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Lemma sort_within_map R r : span_within (sort_scores R r) (map_scores R r).
Proof. exact/span_within_submx/spans_tableP/scores_span_item. Qed.

(* With two items, the one other column is the constant 1/2, a third of the sum of the two. *)
Lemma map_within_sort_of_two R : span_within (map_scores R 2) (sort_scores R 2).
Proof.
have item p : p \in items 2 -> spans (sort_scores R 2) (item_score R ^~ p) by apply: spans_column.
apply/span_within_submx/spans_tableP => -[p q]; rewrite mem_item_pairs => bounds.
have [<- | [-> ->]] : p = q \/ p = 1%N /\ q = 0%N by lia.
  by apply: spans_eq (item p _) _ => [|sigma _]; rewrite ?pair_score_diagonal // mem_items; lia.
apply: spans_eq (spansZ 3%:R^-1 (spansD (item 0%N isT) (item 1%N isT))) _ => sigma.
by rewrite !inE => /orP [] /eqP ->; rewrite /pair_score /item_score /position /maxn /=; field.
Qed.

Theorem map_spans_holds : map_spans.
Proof.
move=> R r r_ge2 /=; split.
- exact/span_within_submx/loss_within_scores/ltnW.
- exact/span_within_submx/scores_within_loss.
- by rewrite rank_map_scores // size_item_pairs; nia.
- exact: sort_within_map.
split=> [/span_within_submx /mxrankS | ->]; last exact: map_within_sort_of_two.
rewrite !mxrank_tr rank_map_scores // => /leq_trans /(_ (rank_leq_col _)).
by rewrite size_iota; nia.
Qed.

Theorem map_spans_exception_holds : map_spans_exception.
Proof.
move=> R /span_withinP [G]; rewrite loss_of_one_item mul0mx => /matrixP /(_ ord0 ord0) /eqP.
by rewrite !mxE /pair_score divr1 oner_eq0.
Qed.

Theorem sort_projection_shorter_holds : sort_projection_shorter.
Proof.
move=> R r P_sort P_map i j sort_proj map_proj.
exact: nested_sqnorm_le sort_proj map_proj (@sort_within_map R r) _.
Qed.
