(* Eq. 14 and the level of the tree loss with block scores, from Theorem 3. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Sanity Vectors Projector Extended Excess Supremum Theorem3.
From Calibrex Require Import Corollaries TreeBlocks TreeDistances TreeScores TreeXi.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Bounds.
Variables (R : realFieldType) (d : seq nat) (alpha : seq R) (s0 : nat).
Hypotheses (tree : is_tree d alpha) (s0D : (s0 <= size d)%N).
Local Notation L := (tree_loss d alpha).
Local Notation F := (tree_scores R d s0).
Local Notation eta := (tree_max_distance d alpha s0).
Local Notation rhobar := (tree_mean_distance d alpha s0).
Local Notation four_b := ((4 * tree_blocks d s0)%:R : R).
Implicit Types i j : 'I_(leaves d).

Let d_gt0 := children_gt0 tree.
Let eta_ge0 := max_distance_ge0 tree s0.

Lemma four_b_gt0 : 0 < four_b.
Proof. by rewrite ltr0n muln_gt0 tree_blocks_gt0. Qed.

Section Projector.
Variable P : 'M[R]_(leaves d).
Hypothesis projP : projector F P.

(* Past eta, a pair within a block has an infinite term, so only the other pairs count. *)
Lemma eq12_from_margins eps margin b : eta < eps -> 0 <= margin ->
  (forall i j, j \notin block s0 i -> exists2 v, 0 <= v & margin <= eps * v - xi L P i j v) ->
  is_eq12 L P eps b -> Fin (margin ^+ 2 / four_b) <=e b.
Proof.
move=> past margin_ge0 margins [s sups ->]; apply: le_min_pairs => i j /sups [upper _].
have denominator := projected_difference d_gt0 s0D projP i j.
case: ifPn denominator => [_|/margins [v v_ge0 le_margin]] denominator.
  have positive : 0 < eps * 1 - xi L P i j 1.
    by rewrite mulr1 subr_gt0 (le_lt_trans (xi_at_one tree s0D projP i j)).
  apply: ext_le_trans (upper _ ler01).
  by rewrite /pair_bound denominator /ext_div eqxx sqrf_eq0 max_r ?ltW // gt_eqF.
apply: ext_le_trans (upper _ v_ge0).
rewrite /pair_bound denominator ext_divE ?lt0r_neq0 ?four_b_gt0 //=.
by rewrite ler_wpmul2r ?invr_ge0 ?ler0n // -{1}(max_r margin_ge0) truncated_square_mono.
Qed.

(* The labels of a block all have the same best scores, and whatever these predict is at least
   eta from one of those labels. *)
Lemma H_at_level predict : branches_at d s0 -> picks_maximum predict ->
  is_H L F predict eta (Fin 0).
Proof.
move=> branches picks; pose y0 : 'I_(leaves d) := Ordinal (leaves_below_gt0 d_gt0 0).
pose i := predict (best_scores L P (delta_mx y0 0)).
have [y near far] : exists2 y, y \in block s0 y0 & eta <= L i y.
  have [/same_block <-|outside] := boolP (i \in block s0 y0).
    by have [y near <-] := farthest_in_block tree i s0D branches; exists y.
  by exists y0; rewrite ?block_refl // across_blocks_ge // block_sym.
have same : best_scores L P (delta_mx y 0) = best_scores L P (delta_mx y0 0).
  congr (- _); apply/colP => c; rewrite -!colE ![col _ _ _ _]mxE !(projected_loss tree s0D projP).
  rewrite !(block_sym _ c) (same_block near); case: ifPn => // outside.
  by rewrite !(tree_loss_sym _ c) (seen_from_outside alpha s0D near outside).
apply: (H_zero projP picks (j := y) (vertex_in_simplex _ y)).
by rewrite same -colE ![col _ _ _ _]mxE tree_loss_diag subr0.
Qed.
End Projector.

(* Theorem 3 turns a bound on Eq. 12 into a bound on H. *)
Lemma H_from_eq12 predict eps c : picks_maximum predict -> eta < eps ->
  (forall P b, projector F P -> is_eq12 L P eps b -> c <=e b) -> H_at_least L F predict eps c.
Proof.
move=> picks past below; have [P projP] := has_projector F.
have [b [eq12 _]] := eq12_exists_holds L P eps.
have [bound _] := theorem3_holds projP picks (or_intror (le_lt_trans eta_ge0 past)) eq12.
exact: lower_bound_le bound (below _ _ projP eq12).
Qed.

Lemma H_from_v_one predict eps : picks_maximum predict -> eta < eps ->
  H_at_least L F predict eps (Fin ((eps - eta) ^+ 2 / four_b)).
Proof.
move=> picks past; apply: H_from_eq12 => // P b projP.
apply: eq12_from_margins => // [|i j _]; first by rewrite subr_ge0 ltW.
by exists 1; rewrite ?ler01 // mulr1 ler_sub // (xi_at_one tree s0D projP).
Qed.

Section Eq14.
Local Notation a := alpha`_s0.-1.
Hypotheses (branches : branches_at d s0) (divisor_gt0 : 0 < eta / 2%:R + a).

(* The best v of the nearest pairs across blocks, which are eta + a apart. *)
Let slope := (eta - rhobar + a) / (eta / 2%:R + a).

Let coefficientE : tree_coefficient d alpha s0 = slope ^+ 2 / four_b.
Proof. by rewrite expr_div_n. Qed.

Let slope_ge0 : 0 <= slope.
Proof.
by rewrite divr_ge0 ?(ltW divisor_gt0) // addr_ge0 ?(weight_ge0 tree) // subr_ge0 mean_le_max.
Qed.

Let half_eta : eta - eta / 2%:R = eta / 2%:R.
Proof. by rewrite {1}[eta]splitr addrK. Qed.

(* The best v is 1 - (rhobar - eta/2) / (rho - eta/2), which grows with the distance rho. *)
Let slope_le rho : eta + a <= rho -> slope <= (rho - rhobar) / (rho - eta / 2%:R).
Proof.
move=> far; have wider : eta / 2%:R + a <= rho - eta / 2%:R.
  by rewrite -{1}half_eta addrAC ler_add2r.
rewrite ler_pdivl_mulr ?(lt_le_trans divisor_gt0) // mulrAC ler_pdivr_mulr // -subr_ge0.
have -> : (rho - rhobar) * (eta / 2%:R + a) - (eta - rhobar + a) * (rho - eta / 2%:R)
          = (rhobar - eta / 2%:R) * (rho - (eta + a)) by move: a => x; field.
by rewrite mulr_ge0 ?subr_ge0 ?half_max_le_mean.
Qed.

Lemma coefficient_le : tree_coefficient d alpha s0 <= 1 / four_b.
Proof.
rewrite coefficientE ler_wpmul2r ?invr_ge0 ?ler0n // exprn_ile1 //.
by rewrite ler_pdivr_mulr // mul1r ler_add2r -half_eta ler_sub ?half_max_le_mean.
Qed.

Lemma tree_bound_le_eq12 P eps b : projector F P -> is_eq12 L P eps b ->
  Fin (tree_bound d alpha s0 eps) <=e b.
Proof.
move=> projP; rewrite /tree_bound; case: ifP => [past|_]; last exact: eq12_ge0.
have half_ge0 : 0 <= eta / 2%:R by rewrite divr_ge0 ?ler0n.
have half_le : eta / 2%:R <= eta by rewrite -subr_ge0 half_eta.
have excess_ge0 : 0 <= eps - eta / 2%:R by rewrite subr_ge0 (le_trans half_le) ?ltW.
rewrite coefficientE mulrAC -exprMn; apply: eq12_from_margins => // [|i j far].
  exact: mulr_ge0.
have distance := across_blocks tree s0D far.
have apart : 0 < L i j by rewrite (lt_le_trans divisor_gt0) // (le_trans _ distance) ?ler_add2r.
have := slope_le distance; have := xi_at_best_v tree s0D projP far apart.
move: (_ / (L i j - _)) => v xi_v le_v; exists v; first exact: le_trans le_v.
by rewrite xi_v (mulrC eps) -[v * eta / _]mulrA -mulrBr ler_wpmul2r.
Qed.

(* Up to eta, Eq. 12 has the term 0 at two leaves that are eta apart. Beyond, its term at two
   leaves of neighbouring blocks is Eq. 14. *)
Lemma eq12_le_tree_bound P eps b : projector F P -> is_eq12 L P eps b -> (0 < s0)%N ->
  branches_at d s0.-1 -> eps <= tree_max_distance d alpha s0.-1 ->
  b <=e Fin (tree_bound d alpha s0 eps).
Proof.
move=> projP eq12 s0_gt0 neighbours; have inner : (s0.-1 < size d)%N by rewrite prednK.
pose i : 'I_(leaves d) := Ordinal (leaves_below_gt0 d_gt0 0).
have [j near] := exists_parted d_gt0 i inner (neighbours inner); rewrite prednK // => far.
have differ s y : y \notin block s i -> i != y by apply: contraNneq => <-; apply: block_refl.
have nearE : tree_max_distance d alpha s0.-1 = eta + a.
  by rewrite {1}/tree_max_distance big_ltn // prednK // addrC.
have rhoE : L i j = eta + a.
  by apply/le_anti; rewrite across_blocks // -nearE within_block // ltnW.
rewrite nearE -rhoE /tree_bound => reachable; case: ltP => [past | before]; last first.
  have [y differs wide] : exists2 y, i != y & forall v, 0 <= v -> v * eta <= xi L P i y v.
    have [y inside farthest] := farthest_in_block tree i s0D branches.
    have [same | differs] := eqVneq i y.
      exists j => [|v _]; first exact: differ far.
      by rewrite -farthest same tree_loss_diag mulr0 maxnorm_ge0.
    by exists y => // v _; rewrite -farthest (xi_within_ge tree s0D projP).
  apply: (eq12_le_pair eq12 differs) => v v_ge0; rewrite /pair_bound max_l; last first.
    by rewrite subr_le0 (le_trans _ (wide v v_ge0)) // mulrC ler_wpmul2l.
  by rewrite expr0n ext_div_le ?mulr0 // mulr_ge0 ?ler0n ?sqnorm_ge0.
have apart : 0 < L i j by rewrite (lt_le_trans (le_lt_trans eta_ge0 past)).
have range : 0 <= eps <= L i j by rewrite reachable (le_trans eta_ge0) ?ltW.
apply: (eq12_le_pair eq12 (differ _ _ far)) => v _.
rewrite /pair_bound (projected_difference d_gt0 s0D projP) (negbTE far).
rewrite ext_divE ?lt0r_neq0 ?four_b_gt0 // coefficientE [_ / four_b * _]mulrAC -exprMn /=.
rewrite ler_wpmul2r ?invr_ge0 ?ler0n //.
have := best_v_margin tree s0D projP far apart v branches range.
rewrite rhoE !(addrAC eta a) half_eta => /truncated_square_mono /le_trans; apply.
by rewrite -/slope; case: (leP 0 (slope * _)); rewrite // expr0n sqr_ge0.
Qed.
End Eq14.
End Bounds.

Theorem tree_mean_at_least_half_holds : tree_mean_at_least_half.
Proof.
move=> R d alpha s0 tree _ branches; split; first exact: half_max_le_mean.
by case=> _ _ _; apply: coefficient_le.
Qed.

Theorem eq14_applies_to_paper_holds : eq14_applies_to_paper.
Proof.
move=> R d alpha s0 sizes branching positive range; have /andP [s0_gt0 s0D] := range.
have tree : is_tree d alpha.
  by split=> //; [apply: sub_all branching => n /ltnW | apply: sub_all positive => a /ltW].
split=> //; first exact: (all_nthP 0%N branching).
rewrite ltr_paddl ?divr_ge0 ?ler0n ?(max_distance_ge0 tree) //.
by apply: (all_nthP 0 positive); rewrite sizes prednK.
Qed.

Theorem eq14_and_eq12_holds : eq14_and_eq12.
Proof.
move=> R d alpha s0 P eps b [tree /andP [s0_gt0 s0D] branches divisor_gt0] projP eq12.
have below := tree_bound_le_eq12 tree s0D branches divisor_gt0 projP eq12.
split=> // neighbours reachable; apply: ext_le_anti below _.
by apply: (eq12_le_tree_bound _ _ _ projP).
Qed.

Theorem eq14_holds : eq14.
Proof.
move=> R d alpha s0 predict eps applies picks; have [tree _ _ _] := applies.
have [past|before] := boolP (tree_max_distance d alpha s0 < eps).
  by apply: (H_from_eq12 tree picks past) => P b projP /(eq14_and_eq12_holds applies projP) [].
have [P projP] := has_projector (tree_scores R d s0).
by rewrite /tree_bound (negbTE before); apply: (H_at_least0 projP picks).
Qed.

Theorem tree_simple_bound_holds : tree_simple_bound.
Proof.
move=> R d alpha s0 predict eps tree s0D picks.
have [_|] := leP (eps - tree_max_distance d alpha s0) 0; last first.
  by rewrite subr_gt0; apply: H_from_v_one.
have [P projP] := has_projector (tree_scores R d s0).
by rewrite expr0n mul0r; apply: (H_at_least0 projP picks).
Qed.

Theorem tree_level_holds : tree_level.
Proof.
move=> R d alpha s0 predict tree s0D branches picks.
have [P projP] := has_projector (tree_scores R d s0).
split; first exact: (H_at_level tree s0D projP).
apply: H_zero_le => eps past; eexists; last exact: (H_from_v_one tree s0D picks past).
by rewrite divr_gt0 ?(four_b_gt0 tree) // exprn_gt0 // subr_gt0.
Qed.

(* Whatever zero scores predict, the label may be the leaf that is farthest from it. *)
Theorem tree_feasible_holds : tree_feasible.
Proof.
move=> R d alpha s0 predict eps tree _ branches picks reachable.
have [P projP] := has_projector (tree_scores R d s0).
have [y _ farthest] := farthest_in_block tree (predict 0) (leq0n _) branches.
eexists; apply/(feasible_excessP _ projP picks); exists 0, (delta_mx y 0), y; split=> //.
- by exists 0; rewrite mulmx0.
- exact: vertex_in_simplex.
- by rewrite -colE ![col _ _ _ _]mxE tree_loss_diag subr0 farthest.
Qed.
