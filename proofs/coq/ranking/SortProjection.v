(* |P_sort Delta|^2 in closed form, and its largest value.

   The entries of u = F_sort^T Delta add up to 0, so u is an eigenvector of the Gram matrix, with
   the eigenvalue C - B, and P_sort Delta = F_sort u / (C - B). By the rearrangement inequality,
   |u| is largest for a ranking and its reverse. *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Calibrex Require Import Paper Vectors Projector.
From Calibrex Require Import Tables Rankings SortGram Rearrangement.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Projection.
Variables (R : realFieldType) (r : nat).
Local Notation F := (sort_scores R r).
Local Notation gap := (gram_C R r - gram_B R r).

(* The squared distance between two rows of F_sort. *)
Definition score_distance (pi omega : seq nat) : R :=
  \sum_(p <- items r) (item_score R pi p - item_score R omega p) ^+ 2.

Lemma sqnorm_sort_projection P i j : (2 <= r)%N -> projector F P ->
  let ranking := nth [::] (rankings r) in
  sqnorm (P *m Delta i j) = score_distance (ranking (nat_of_ord i)) (ranking (nat_of_ord j)) / gap.
Proof.
move=> r_ge2 projP /=; set pi := nth _ _ i; set omega := nth _ _ j.
pose u := F^T *m Delta i j.
have uE p : u p 0 = let item := tnth (in_tuple (items r)) p in
    item_score R pi item - item_score R omega item.
  by rewrite /u mulmxBr -!colE !mxE !(tnth_nth [::]).
have sum0 : \sum_p u p 0 = 0.
  rewrite (eq_bigr _ (fun p _ => uE p)) sumrB -!(big_tnth _ _ _ xpredT).
  by rewrite !sum_item_scores ?mem_nth ?subrr.
have eigen : F^T *m F *m u = gap *: u.
  rewrite gram_matrix mulmxDl mul_scalar_mx -[RHS]addr0; congr (_ + _); apply/colP => p.
  by rewrite !mxE; under eq_bigr do rewrite mxE; rewrite -mulr_sumr sum0 mulr0.
have projection : P *m Delta i j = F *m (gap^-1 *: u).
  apply: (projection_eq projP); first by eexists.
  by rewrite mulmxA -scalemxAr eigen scalerK // gt_eqF ?gram_gap_gt0.
rewrite (sqnorm_projector projP) projection dot_mulmx -/u dotC dotZr mulrC; congr (_ * _).
by rewrite /score_distance [RHS]big_tnth; apply: eq_bigr => p _; rewrite uE.
Qed.

Lemma score_distanceE pi omega : pi \in rankings r -> omega \in rankings r ->
  score_distance pi omega =
  (H2 R r - \sum_(p <- items r) item_score R pi p * item_score R omega p) *+ 2.
Proof.
move=> pi_ranks omega_ranks; rewrite /score_distance; under eq_bigr do rewrite sqrrB.
by rewrite big_split sumrB /= sumrMnl !sum_squared_item_scores // mulrnBl addrAC.
Qed.

(* The reverse ranking puts position i at r + 1 - i. *)
Definition reverse (sigma : seq nat) : seq nat := map (subn r.+1) sigma.

Lemma reverse_positions : perm_eq (reverse (positions r)) (positions r).
Proof.
suff -> : reverse (positions r) = rev (positions r) by rewrite perm_rev.
apply: (@eq_from_nth _ 0%N) => [|i]; rewrite size_map ?size_rev // size_iota => ir.
by rewrite (nth_map 0%N) ?nth_rev ?size_iota // !nth_iota //; lia.
Qed.

Lemma reverse_ranking sigma : sigma \in rankings r -> reverse sigma \in rankings r.
Proof.
by rewrite !mem_rankings => ranks; apply: perm_trans (perm_map _ ranks) reverse_positions.
Qed.

Lemma position_reverse sigma p : sigma \in rankings r -> (p < r)%N ->
  position (reverse sigma) p = (r.+1 - position sigma p)%N.
Proof. by move=> ranks pr; rewrite /position (nth_map 0%N) ?(size_ranking ranks). Qed.

(* Partial fractions: 1/(i (r+1-i)) = (1/i + 1/(r+1-i)) / (r+1). *)
Lemma sum_opposite :
  \sum_(i <- positions r) 1 / i%:R * (1 / (r.+1 - i)%:R) = 2%:R * H1 R r / (r%:R + 1).
Proof.
rewrite mulr_natl mulr2n {2}/H1 -[X in _ + X](perm_big _ reverse_positions) big_map.
rewrite -big_split mulr_suml /=; apply: eq_big_seq => i; rewrite mem_iota => bounds.
have -> : r%:R + 1 = i%:R + (r.+1 - i)%:R :> R by rewrite -mulrSr -natrD subnKC //; lia.
have : (r.+1 - i != 0)%N by lia.
by move: (r.+1 - i)%N => j j_neq0; field; rewrite -natrD !pnatr_eq0; lia.
Qed.

(* The squared distance between a ranking and its reverse, which no other pair exceeds. *)
Definition farthest : R := (H2 R r - 2%:R * H1 R r / (r%:R + 1)) *+ 2.

Lemma score_distance_reverse sigma :
  sigma \in rankings r -> score_distance sigma (reverse sigma) = farthest.
Proof.
move=> ranks; rewrite score_distanceE ?reverse_ranking // /farthest -sum_opposite.
rewrite -(sum_positions _ ranks); congr ((_ - _) *+ 2); apply: eq_big_seq => p.
by rewrite mem_items /item_score => /position_reverse ->.
Qed.

Lemma score_distance_le pi omega :
  pi \in rankings r -> omega \in rankings r -> score_distance pi omega <= farthest.
Proof.
move=> pi_ranks omega_ranks; rewrite score_distanceE // ler_pmuln2r // ler_add2l ler_opp2.
have falls i j : (0 < i <= j)%N -> 1 / j%:R <= 1 / i%:R :> R.
  by move=> bounds; rewrite !div1r lef_pinv ?ler_nat ?posrE ?ltr0n; lia.
have permutes sigma : sigma \in rankings r -> perm_eq (map (position sigma) (items r)) (iota 1 r).
  by move=> ranks; rewrite positions_of_items // -mem_rankings.
rewrite -sum_opposite; apply: le_trans (rearrangement _ _ (permutes _ pi_ranks)
  (permutes _ (reverse_ranking omega_ranks))) _.
- by move=> i bounds; apply: falls; lia.
- by move=> i j i_gt0 bounds; apply: falls; lia.
rewrite !big_seq; apply: ler_sum => p; rewrite mem_items => pr.
by rewrite position_reverse // subKn //; have := position_bounds omega_ranks pr; lia.
Qed.

End Projection.

Theorem sort_projection_holds : sort_projection.
Proof.
move=> R r P r_ge2 F projP length longest.
have -> : longest = (2 * r`!)%:R * (farthest R r / (gram_C R r - gram_B R r)).
  rewrite natrM natr_fact ?(ltnW r_ge2) // natr_fact_pred // gram_gap // /longest /farthest.
  move: (r - 2)`!%:R (gram_gap_factors R r_ge2) => f /andP [f_neq0 gap_neq0].
  by field; rewrite f_neq0 gap_neq0 -mulrSr pnatr_eq0.
split=> [i j | i j |].
- rewrite sqnorm_sort_projection // /score_distance big_tnth; congr (_ / _).
  by apply: eq_bigr => p _; rewrite !mxE !(tnth_nth [::]).
- rewrite /length sqnorm_sort_projection // ler_wpmul2l ?ler0n //.
  by rewrite ler_pmul2r ?invr_gt0 ?gram_gap_gt0 // score_distance_le ?mem_nth.
have identity : positions r \in rankings r by rewrite mem_rankings.
have row_of sigma : sigma \in rankings r ->
    exists i : 'I_(size (rankings r)), nth [::] (rankings r) i = sigma.
  by case/(nthP [::]) => i small <-; exists (Ordinal small).
have [i defi] := row_of _ identity; have [j defj] := row_of _ (reverse_ranking identity).
by exists i, j; rewrite /length sqnorm_sort_projection // defi defj score_distance_reverse.
Qed.
