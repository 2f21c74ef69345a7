(* Distances in a tree: within a block, between blocks, and their largest and mean values. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Vectors TreeBlocks.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Distances.
Variables (R : realFieldType) (d : seq nat) (alpha : seq R).
Hypothesis tree : is_tree d alpha.
Local Notation D := (size d).
Local Notation L := (tree_loss d alpha).
Local Notation eta := (tree_max_distance d alpha).
Local Notation rhobar := (tree_mean_distance d alpha).
Implicit Types i j y : 'I_(leaves d).

Lemma children_gt0 : all (fun n => 0 < n)%N d.
Proof. by case: tree. Qed.
Let d_gt0 := children_gt0.

Lemma weight_ge0 s : 0 <= alpha`_s.
Proof.
have [_ _ /(all_nthP 0) ge0] := tree.
by have [/ge0|/(nth_default 0) ->] := ltnP s (size alpha).
Qed.

(* The next two lemmas write L and eta as sums over all levels, to compare them term by term. *)
Lemma tree_lossE i j : L i j = \sum_(s < D) alpha`_s *+ (j \notin block s.+1 i).
Proof.
rewrite mxE /path_length big_mkord big_mkcond.
by apply: eq_bigr => s _; rewrite in_block eq_sym mulrb.
Qed.

Lemma max_distanceE s0 : eta s0 = \sum_(s < D) alpha`_s *+ (s0 <= s)%N.
Proof.
rewrite /tree_max_distance big_geq_mkord big_mkcond.
by apply: eq_bigr => s _; rewrite mulrb.
Qed.

Let ler_weight s m n : (m <= n)%N -> alpha`_s *+ m <= alpha`_s *+ n.
Proof. exact/ler_wpmuln2l/weight_ge0. Qed.

Lemma max_distance_ge0 s0 : 0 <= eta s0.
Proof. by apply: sumr_ge0 => s _; apply: weight_ge0. Qed.

Lemma tree_loss_ge0 i j : 0 <= L i j.
Proof. by rewrite mxE; apply: sumr_ge0 => s _; apply: weight_ge0. Qed.

Lemma tree_loss_sym i j : L i j = L j i.
Proof. by rewrite !tree_lossE; apply: eq_bigr => s _; rewrite block_sym. Qed.

Lemma tree_loss_diag i : L i i = 0.
Proof. by rewrite tree_lossE big1 // => s _; rewrite block_refl. Qed.

Let together_above s0 (s : nat) i j : (s0 <= D)%N -> (s < s0)%N ->
  j \in block s0 i -> j \in block s.+1 i.
Proof. by move=> s0D above; apply/subsetP/block_subset. Qed.

Let parted_below s0 (s : 'I_D) i j : (s0 <= s.+1)%N -> j \notin block s0 i -> j \notin block s.+1 i.
Proof. by move=> below; apply/contra/subsetP/block_subset. Qed.

Lemma within_block s0 i j : (s0 <= D)%N -> j \in block s0 i -> L i j <= eta s0.
Proof.
move=> s0D near; rewrite tree_lossE max_distanceE; apply: ler_sum => s _; apply: ler_weight.
by have [_|above] := leqP s0 s; rewrite ?leq_b1 // (together_above s0D above near).
Qed.

(* Leaves that have parted by depth s0 + 1 are at least eta_s0 apart. *)
Lemma parted_leaves s0 i j : j \notin block s0.+1 i -> eta s0 <= L i j.
Proof.
move=> far; rewrite tree_lossE max_distanceE; apply: ler_sum => s _; apply: ler_weight.
by have [below|//] := leqP s0 s; rewrite (parted_below _ far).
Qed.

Lemma different_blocks_gt0 s0 i j : j \notin block s0 i -> (0 < s0)%N.
Proof. by case: s0 => //; rewrite in_block /ancestor !divn_small ?ltn_ord. Qed.

Lemma across_blocks s0 i j : (s0 <= D)%N -> j \notin block s0 i -> eta s0 + alpha`_s0.-1 <= L i j.
Proof.
case: s0 => [_ /different_blocks_gt0 //|s0 s0D /parted_leaves].
by rewrite {1}/tree_max_distance big_ltn // addrC.
Qed.

Lemma across_blocks_ge s0 i j : (s0 <= D)%N -> j \notin block s0 i -> eta s0 <= L i j.
Proof.
by move=> s0D /(across_blocks s0D); apply: le_trans; rewrite ler_addl weight_ge0.
Qed.

(* From outside, all the leaves of a block are equally far. *)
Lemma seen_from_outside s0 i j y : (s0 <= D)%N ->
  j \in block s0 i -> y \notin block s0 i -> L j y = L i y.
Proof.
move=> s0D near far_i; have far_j : y \notin block s0 j by rewrite (same_block near).
rewrite !tree_lossE; apply: eq_bigr => s _; have [/leqW below|above] := leqP s0 s.
  by rewrite (parted_below below far_i) (parted_below below far_j).
by rewrite (same_block (together_above s0D above near)).
Qed.

(* The triangle inequality gains eta for leaves of three different blocks. *)
Lemma three_blocks s0 i j y : j \notin block s0 i -> y \notin block s0 j ->
  L i y + eta s0 <= L i j + L j y.
Proof.
move=> far_ij far_jy; rewrite !tree_lossE max_distanceE -!big_split; apply: ler_sum => s _.
rewrite /= -!mulrnDr; apply: ler_weight; have [/leqW below|_] := leqP s0 s.
  by rewrite (parted_below below far_ij) (parted_below below far_jy) leq_add2r leq_b1.
have [/same_block ->|_] := boolP (j \in block s.+1 i); first by rewrite addn0.
by rewrite addn0 (leq_trans (leq_b1 _)).
Qed.

Lemma farthest_in_block s0 i : (s0 <= D)%N -> branches_at d s0 ->
  exists2 j, j \in block s0 i & L i j = eta s0.
Proof.
move=> s0D branches; have [inner|last] := ltnP s0 D; last first.
  by exists i; rewrite ?block_refl // tree_loss_diag /tree_max_distance big_geq.
have [j near parted] := exists_parted d_gt0 i inner (branches inner).
by exists j => //; apply/le_anti; rewrite within_block // parted_leaves.
Qed.

(* Level s adds its weight once for each leaf of the block that has parted from i by then. *)
Lemma sum_in_block s0 i : (s0 <= D)%N ->
  \sum_(j in block s0 i) L i j = rhobar s0 * (leaves_below d s0)%:R.
Proof.
move=> s0D; under eq_bigr do rewrite tree_lossE.
rewrite exchange_big /tree_mean_distance big_geq_mkord mulr_suml [RHS]big_mkcond /=.
apply: eq_bigr => s _; have [/leqW below|above] := leqP s0 s; last first.
  by rewrite big1 // => j /(together_above s0D above) ->.
have nested := block_subset i below (ltn_ord s).
have -> : \sum_(j in block s0 i) alpha`_s *+ (j \notin block s.+1 i)
          = alpha`_s *+ #|block s0 i :\: block s.+1 i|.
  under eq_bigr do rewrite mulrb.
  by rewrite -big_mkcondr -sumr_const; apply: eq_bigl => j; rewrite in_setD andbC.
rewrite cardsDS // -[LHS]mulr_natr natrB ?subset_leq_card // !card_block //.
have := descendants_gt0 d_gt0 s0 (ltn_ord s).
rewrite (leaves_below_split below (ltn_ord s)) natrM.
by move: (\prod_(_ <= _ < _) _)%N alpha`_s => n a n_gt0; field; rewrite pnatr_eq0 -lt0n.
Qed.

Lemma mean_in_block s0 i : (s0 <= D)%N ->
  (\sum_(j in block s0 i) L i j) / #|block s0 i|%:R = rhobar s0.
Proof.
by move=> s0D; rewrite sum_in_block // card_block // mulfK // pnatr_eq0 -lt0n leaves_below_gt0.
Qed.

Lemma mean_ge0 s0 : 0 <= rhobar s0.
Proof.
rewrite /tree_mean_distance big_nat; apply: sumr_ge0 => s /andP [_ sD] /=.
by rewrite mulr_ge0 ?weight_ge0 // divr_ge0 ?ler0n // subr_ge0 ler1n descendants_gt0.
Qed.

Lemma mean_le_max s0 : rhobar s0 <= eta s0.
Proof.
apply: ler_sum_nat => s /andP [_ sD] /=; rewrite ler_pimulr ?weight_ge0 //.
by rewrite ler_pdivr_mulr ?ltr0n ?descendants_gt0 // mul1r ger_addl lerN10.
Qed.

(* At every level of a block that branches at its top, half of the leaves or more have parted. *)
Lemma half_max_le_mean s0 : branches_at d s0 -> eta s0 / 2%:R <= rhobar s0.
Proof.
move=> branches; rewrite mulr_suml; apply: ler_sum_nat => s /andP [s0s sD] /=.
rewrite ler_wpmul2l ?weight_ge0 //; set n := (\prod_(_ <= _ < _) _)%N.
have two : (2 <= n)%N.
  rewrite /n big_ltn // -[2%N]muln1 leq_mul ?descendants_gt0 //.
  exact/branches/(leq_ltn_trans s0s).
rewrite -subr_ge0; have -> : (n%:R - 1) / n%:R - 2%:R^-1 = (n%:R - 2%:R) / (2%:R * n%:R) :> R.
  by field; rewrite pnatr_eq0 -lt0n ltnW.
by rewrite divr_ge0 ?mulr_ge0 ?ler0n // subr_ge0 ler_nat.
Qed.
End Distances.

Theorem tree_closed_forms_holds : tree_closed_forms.
Proof.
move=> R d alpha s0 i tree s0D /=; split=> [||branches].
- exact: card_blocks (children_gt0 tree) _ s0D.
- exact: mean_in_block.
have [j near farthest] := farthest_in_block tree i s0D branches.
apply/le_anti; rewrite -{2}farthest max0_ge // andbT.
by apply: max0_le => [|y]; [apply: max_distance_ge0 tree _ | apply: within_block].
Qed.
