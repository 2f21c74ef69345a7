(* The two forms of the mAP loss in Eq. 15 agree.

   Both count each pair of relevant items once, with 1 over the later of its two positions. The
   first form finds the pair at its later item, the second at its item of larger number. *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Calibrex Require Import Paper Rankings.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Forms.
Variable R : realFieldType.

(* For a symmetric h, it does not matter which way round each pair is taken. *)
Lemma pair_sum_by_key s (key : nat -> nat) (h : nat -> nat -> R) :
  commutative h -> {in s &, injective key} ->
  pair_sum s h = \sum_(p <- s) \sum_(q <- s | (key q <= key p)%N) h p q.
Proof.
move=> hC; suff twice k : {in s &, injective k} ->
    (\sum_(p <- s) \sum_(q <- s | (k q <= k p)%N) h p q) *+ 2 =
    \sum_(p <- s) \sum_(q <- s) h p q *+ (p == q).+1.
  by move=> key_inj; apply: (@pmulrnI _ 2) => //=; rewrite (twice id) ?twice.
move=> k_inj; under eq_bigr do rewrite big_mkcond.
rewrite mulr2n [X in _ + X]exchange_big -big_split; apply: eq_big_seq => p p_in /=.
rewrite -big_split; apply: eq_big_seq => q q_in /=.
by rewrite -(inj_in_eq k_inj) // (hC q); case: ltngtP; rewrite ?addr0 ?add0r.
Qed.

(* The items at the first n positions. *)
Lemma sum_top r sigma n (f : nat -> R) : sigma \in rankings r -> (n <= r)%N ->
  \sum_(k <- positions n) f (index k sigma) = \sum_(q <- items r | (position sigma q <= n)%N) f q.
Proof.
move=> ranks nr; rewrite /positions -(filter_iota_ltn 1 nr) big_filter big_mkcond /=.
rewrite -(sum_positions _ ranks) [RHS]big_mkcond; apply: eq_big_seq => q; rewrite mem_items => qr.
by rewrite (item_at_position ranks).
Qed.

End Forms.

Theorem eq15_holds : eq15.
Proof.
move=> R r sigma y ranks _; congr (1 - _).
rewrite sum_item_pairs (@pair_sum_by_key _ _ (position sigma)); first last.
- by apply: (can_in_inj (g := index^~ sigma)) => p; rewrite mem_items; apply: item_at_position.
- by move=> p q; rewrite /pair_score maxnC /= (mulrC (relevance R y p)).
rewrite [in RHS]big_mkcond mulr_sumr; apply: eq_big_seq => p; rewrite mem_items => pr /=.
have /andP [_ within] := position_bounds ranks pr.
rewrite (sum_top _ ranks within) -mulrb -[X in _ = _ * X]mulr_natr -/(relevance R y p).
rewrite mulr_sumr mulr_suml mulr_sumr; apply: eq_bigr => q above.
by rewrite /pair_score /= (maxn_idPl above); ring.
Qed.
