(* The shape of a tree: ancestors, and the sizes and the number of its blocks. *)
From mathcomp Require Import all_ssreflect zify.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.

(* Of the numbers below b * w, exactly w have each quotient by w. *)
Lemma count_quotient b w c : c < b -> \sum_(0 <= i < b * w | i %/ w == c) 1 = w.
Proof.
move=> c_lt_b; have [->|w_gt0] := posnP w; first by rewrite muln0 big_geq.
have run_fits : c.+1 * w <= b * w by rewrite leq_mul2r c_lt_b orbT.
transitivity (\sum_(c * w <= i < c.+1 * w) 1); last by rewrite sum_nat_const_nat; lia.
rewrite (big_nat_widen _ _ _ _ _ run_fits) [RHS](big_nat_widenl _ 0) //.
by apply: eq_bigl => i; rewrite eqn_leq -ltnS ltn_divLR // leq_divRL.
Qed.

Section Blocks.
Variable d : seq nat.
Hypothesis d_gt0 : all (fun n => 0 < n) d.
Local Notation D := (size d).
Implicit Types i j : 'I_(leaves d).

Lemma descendants_gt0 s t : t <= D -> 0 < \prod_(s <= u < t) children d u.
Proof.
move=> tD; rewrite big_nat prodn_cond_gt0 // => u /andP [_ ut].
exact: (all_nthP 0 d_gt0) (leq_trans ut tD).
Qed.

Lemma leaves_below_gt0 s : 0 < leaves_below d s.
Proof. exact: descendants_gt0. Qed.

Lemma tree_blocks_gt0 s : s <= D -> 0 < tree_blocks d s.
Proof. exact: descendants_gt0. Qed.

Lemma leaves_below_split s t : s <= t -> t <= D ->
  leaves_below d s = \prod_(s <= u < t) children d u * leaves_below d t.
Proof. exact: big_cat_nat. Qed.

Lemma leaves_split s : s <= D -> leaves d = tree_blocks d s * leaves_below d s.
Proof. exact: leaves_below_split. Qed.

Lemma ancestor_lt s i : s <= D -> ancestor d s i < tree_blocks d s.
Proof. by move=> sD; rewrite ltn_divLR ?leaves_below_gt0 // -leaves_split. Qed.

(* Leaves with a common ancestor share all the ancestors above it. *)
Lemma same_ancestor_above s t (x y : nat) : s <= t -> t <= D ->
  ancestor d t x = ancestor d t y -> ancestor d s x = ancestor d s y.
Proof.
by move=> st tD; rewrite /ancestor (leaves_below_split st tD) mulnC !divnMA => ->.
Qed.

Lemma in_block s i j : (j \in block s i) = (ancestor d s j == ancestor d s i).
Proof. by rewrite inE. Qed.

Lemma block_refl s i : i \in block s i.
Proof. by rewrite in_block. Qed.

Lemma block_sym s i j : (j \in block s i) = (i \in block s j).
Proof. by rewrite !in_block eq_sym. Qed.

Lemma same_block s i j : j \in block s i -> block s j = block s i.
Proof. by rewrite in_block /block => /eqP ->. Qed.

Lemma block_subset s t i : s <= t -> t <= D -> block t i \subset block s i.
Proof.
move=> st tD; apply/subsetP => j; rewrite !in_block => /eqP same.
exact/eqP/(same_ancestor_above st tD).
Qed.

Lemma card_below s c : s <= D -> c < tree_blocks d s ->
  #|[set j : 'I_(leaves d) | ancestor d s j == c]| = leaves_below d s.
Proof.
move=> sD c_lt; rewrite -[RHS](count_quotient _ c_lt) -leaves_split // big_mkord.
by rewrite sum1dep_card.
Qed.

Lemma card_block s i : s <= D -> #|block s i| = leaves_below d s.
Proof. by move=> sD; rewrite card_below ?ancestor_lt. Qed.

(* The blocks partition the leaves into sets of one size, which gives their number. *)
Lemma card_blocks s : s <= D -> #|[set block s i | i : 'I_(leaves d)]| = tree_blocks d s.
Proof.
move=> sD; set blocks := [set _ | _ : _].
have parts : partition blocks [set: 'I_(leaves d)].
  rewrite (_ : blocks = preim_partition (fun i => ancestor d s i) setT) ?preim_partitionP //.
  apply/setP => B; apply/imsetP/imsetP => -[i _ ->]; exists i => //;
    by apply/setP => j; rewrite !inE eq_sym.
have sizes : {in blocks, forall B : {set _}, #|B| = leaves_below d s}.
  by move=> _ /imsetP [i _ ->]; apply: card_block.
apply/eqP; rewrite -(eqn_pmul2r (leaves_below_gt0 s)) -leaves_split //.
by rewrite -(card_uniform_partition sizes parts) cardsT card_ord.
Qed.

(* Below a node with two children or more, each leaf has another under a different child. *)
Lemma exists_parted s i : s < D -> 2 <= children d s ->
  exists2 j, j \in block s i & j \notin block s.+1 i.
Proof.
move=> sD two; apply/subsetPn/negP => /subset_leq_card.
rewrite !card_block ?(ltnW sD) // (leaves_below_split (leqnSn s) sD) big_nat1.
by have := leaves_below_gt0 s.+1; nia.
Qed.
End Blocks.
