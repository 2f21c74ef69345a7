(* The term xi_ij(v) of Theorem 3, for the tree loss with block scores. *)
From mathcomp Require Import all_ssreflect all_algebra ring.
From Calibrex Require Import Paper Vectors Projector TreeBlocks TreeDistances TreeScores.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Lemma distance_in_range (R : realFieldType) (x y top : R) :
  0 <= x <= top -> 0 <= y <= top -> `|x - y| <= top.
Proof.
move=> /andP [x_ge0 x_le] /andP [y_ge0 y_le].
by rewrite ler_norml -{1}[- top]sub0r -{2}[top]subr0 !ler_sub.
Qed.

Lemma distance_to_middle (R : realFieldType) (x top : R) :
  0 <= x <= top -> `|x - top / 2%:R| <= top / 2%:R.
Proof. by rewrite ler_distl subrr -splitr. Qed.

Section Xi.
Variables (R : realFieldType) (d : seq nat) (alpha : seq R) (s0 : nat) (P : 'M[R]_(leaves d)).
Hypotheses (tree : is_tree d alpha) (s0D : (s0 <= size d)%N).
Hypothesis projP : projector (tree_scores R d s0) P.
Local Notation L := (tree_loss d alpha).
Local Notation eta := (tree_max_distance d alpha s0).
Local Notation rhobar := (tree_mean_distance d alpha s0).
Implicit Types i j y : 'I_(leaves d).

Let d_gt0 := children_gt0 tree.
Let eta_ge0 := max_distance_ge0 tree s0.

Let near_range i y : y \in block s0 i -> 0 <= L i y <= eta.
Proof. by move=> near; rewrite tree_loss_ge0 // within_block. Qed.

Let mean_range : 0 <= rhobar <= eta.
Proof. by rewrite mean_ge0 // mean_le_max. Qed.

(* Averaging over a block changes only the distances within it. *)
Lemma projected_loss i y : (P *m L) i y = if y \in block s0 i then rhobar else L i y.
Proof.
have [near|far] := boolP (y \in _); last first.
  by apply: (tree_projector_constant d_gt0 s0D projP) => j near; apply: seen_from_outside far.
rewrite (tree_projector_mul d_gt0 s0D projP) -(same_block near) -(card_block d_gt0 y s0D).
by under eq_bigr do rewrite tree_loss_sym; apply: mean_in_block.
Qed.

(* xi_ij(v) is the largest absolute value of this over the labels y. *)
Let gap i j v y := v * (L i y - L j y) - ((P *m L) i y - (P *m L) j y).

Let gapE i j v y : (L^T *m (v%:M - P) *m Delta i j) y 0 = gap i j v y.
Proof.
rewrite mulmxBr -!colE mulmxBr mul_mx_scalar -{1 2}(projector_sym projP) -trmx_mul /gap.
by move: (P *m L) L => A B; rewrite !mxE; ring.
Qed.

Let gap_swap i j v y : gap j i v y = - gap i j v y.
Proof. by rewrite /gap; ring. Qed.

Let gap_near i j v y : j \notin block s0 i -> y \in block s0 i ->
  gap i j v y = v * (L i y - L i j) - (rhobar - L i j).
Proof.
move=> far near; rewrite /gap !projected_loss near block_sym (same_block near) (negbTE far).
by rewrite (tree_loss_sym _ j y) (seen_from_outside alpha s0D near far).
Qed.

Lemma xi_within i j : j \in block s0 i -> xi L P i j 1 <= eta.
Proof.
move=> near; apply: maxnorm_le => // y; rewrite gapE /gap !projected_loss (same_block near) mul1r.
case: ifP => [near_y|_]; last by rewrite subrr normr0.
by rewrite subrr subr0 distance_in_range ?near_range ?(same_block near).
Qed.

Lemma xi_within_ge i j v : j \in block s0 i -> v * L i j <= xi L P i j v.
Proof.
move=> near; apply: le_trans (maxnorm_ge _ j).
by rewrite gapE /gap !projected_loss near block_refl tree_loss_diag subrr !subr0 ler_norm.
Qed.

(* Across blocks there are two kinds of label: in one of the two blocks, at a distance x from its
   leaf, or in neither. *)
Lemma xi_across i j v bound : j \notin block s0 i ->
  (forall x, 0 <= x <= eta -> `|v * (x - L i j) - (rhobar - L i j)| <= bound) ->
  `|v - 1| * (L i j - eta) <= bound -> xi L P i j v <= bound.
Proof.
move=> far inside outside; have far' : i \notin block s0 j by rewrite block_sym.
apply: maxnorm_le => [|y]; first exact: le_trans (inside _ mean_range).
rewrite gapE; have [near_i|far_i] := boolP (y \in block s0 i).
  by rewrite gap_near // inside ?near_range.
have [near_j|far_j] := boolP (y \in block s0 j).
  by rewrite gap_swap normrN gap_near // (tree_loss_sym _ j i) inside ?near_range.
rewrite /gap !projected_loss (negbTE far_i) (negbTE far_j) -[X in _ * _ - X]mul1r -mulrBl normrM.
apply: le_trans outside; rewrite ler_wpmul2l // ler_norml ler_oppl opprB.
rewrite !ler_subl_addr !(addrAC _ (- eta)) !ler_subr_addr {1}(tree_loss_sym _ i j).
by rewrite !three_blocks.
Qed.

Lemma xi_at_one i j : xi L P i j 1 <= eta.
Proof.
have [|far] := boolP (j \in block s0 i); first exact: xi_within.
apply: xi_across => // [x range|]; last by rewrite subrr normr0 mul0r.
by rewrite mul1r opprB subrKA distance_in_range.
Qed.

Section BestV.
Variables i j : 'I_(leaves d).
Hypotheses (far : j \notin block s0 i) (apart : 0 < L i j).
Let v := (L i j - rhobar) / (L i j - eta / 2%:R).
Let eta_le : eta <= L i j := across_blocks_ge tree s0D far.

Lemma best_v_divisor_gt0 : 0 < L i j - eta / 2%:R.
Proof.
by rewrite subr_gt0 ltr_pdivr_mulr ?ltr0n // mulr_natr mulr2n -[eta]add0r ltr_le_add.
Qed.
Let divisor_gt0 := best_v_divisor_gt0.

Lemma best_v_ge0 : 0 <= v.
Proof. by rewrite divr_ge0 ?(ltW divisor_gt0) // subr_ge0 (le_trans (mean_le_max tree s0)). Qed.

(* This v centres the distances within a block on eta / 2. *)
Let centred x : v * (x - L i j) - (rhobar - L i j) = v * (x - eta / 2%:R).
Proof.
have -> : rhobar - L i j = - (v * (L i j - eta / 2%:R)) by rewrite divfK ?gt_eqF // opprB.
by rewrite opprK -mulrDr subrKA.
Qed.

Lemma xi_at_best_v : xi L P i j v = v * eta / 2%:R.
Proof.
have v_ge0 := best_v_ge0; rewrite -mulrA; apply/le_anti/andP; split; last first.
  apply: le_trans (maxnorm_ge _ i); rewrite gapE gap_near ?block_refl // centred tree_loss_diag.
  by rewrite sub0r mulrN normrN ler_norm.
apply: xi_across => // [x range|].
  by rewrite centred normrM ger0_norm // ler_wpmul2l // distance_to_middle.
have -> : v - 1 = (eta / 2%:R - rhobar) / (L i j - eta / 2%:R).
  by apply: (canRL (mulfK (lt0r_neq0 divisor_gt0))); rewrite mulrBl divfK ?gt_eqF //; ring.
rewrite normrM normfV (gtr0_norm divisor_gt0) mulrAC [X in _ <= X]mulrAC.
rewrite ler_pmul2r ?invr_gt0 // mulrC distrC.
by rewrite ler_pmul ?subr_ge0 ?distance_to_middle // ler_sub ?mean_le_max.
Qed.

(* No other v has a larger margin: the label i rules out those above it, and the label farthest
   from i in its block those below. *)
Lemma best_v_margin eps w : branches_at d s0 -> 0 <= eps <= L i j ->
  eps * w - xi L P i j w <= v * (eps - eta / 2%:R).
Proof.
move=> branches /andP [eps_ge0 reachable].
have vE : rhobar = L i j - v * (L i j - eta / 2%:R) by rewrite divfK ?gt_eqF // subKr.
have xi_ge y : `|gap i j w y| <= xi L P i j w by rewrite -gapE maxnorm_ge.
rewrite ler_subl_addl -ler_subl_addr; have [above | /ltW below] := leP v w.
  have /ler_normlP [+ _] := xi_ge i; apply: le_trans.
  rewrite gap_near ?block_refl // tree_loss_diag vE -subr_ge0.
  have : 0 <= (w - v) * (L i j - eps) by rewrite mulr_ge0 ?subr_ge0.
  by congr (0 <= _); move: v (L i j) => x rho; field.
have [y near farthest] := farthest_in_block tree i s0D branches.
have /ler_normlP [_] := xi_ge y; apply: le_trans; rewrite gap_near // farthest vE -subr_ge0.
have : 0 <= (v - w) * (eps + (L i j - eta)).
  by apply: mulr_ge0; rewrite ?subr_ge0 // addr_ge0 ?subr_ge0.
by congr (0 <= _); move: v (L i j) => x rho; field.
Qed.
End BestV.
End Xi.

Theorem tree_xi_holds : tree_xi.
Proof.
move=> R d alpha s0 P i j tree s0D projP /= far apart.
split; [| exact: best_v_ge0 | exact: xi_at_best_v].
by rewrite -subr_gt0 best_v_divisor_gt0.
Qed.
