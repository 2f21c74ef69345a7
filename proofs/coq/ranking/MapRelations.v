(* The columns of F_mAP satisfy exactly one linear relation, so its rank is r(r+1)/2 - 1.

   Take a combination of the columns with coefficients c(p, q) = c(q, p), and read a ranking from
   the top. The item p at position k adds (c(p, p) + the c(p, s) of the items s above it) / k.
   So if the combination is constant, swapping the first two items shows that all c(p, p) equal one
   number a, and swapping the second and third shows that all other c(p, q) equal one number b.
   Every ranking then gives a H1 + b (r - H1), which is 0 along exactly one line of (a, b). *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
From Calibrex Require Import Paper Tables Rankings Harmonic.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Relations.
Variable R : realFieldType.
Implicit Types (c : nat -> nat -> R) (order top rest : seq nat).

(* A combination of the columns of F_mAP, at the row sigma. *)
Definition combination r c sigma : R :=
  \sum_(pq <- item_pairs r) c pq.1 pq.2 * pair_score R sigma pq.

(* The same, for items listed from the top. It also makes sense for the first few items alone. *)
Definition total c order : R :=
  pair_sum order (fun p q => c p q / (maxn (index p order) (index q order)).+1%:R).

Lemma combination_total r c order :
  is_order r order -> combination r c (ranking_of r order) = total c order.
Proof.
move=> ordered; rewrite /combination sum_item_pairs /total (perm_pair_sum _ ordered).
apply: eq_pair_sum => p q; rewrite !mem_items => pr qr.
by rewrite /pair_score !position_ranking_of // maxnSS div1r.
Qed.

(* What p adds when it comes next after the items of top, times its position. *)
Definition gain c top p : R := \sum_(s <- top) c p s + c p p.

Lemma total_rcons c top p : commutative c -> uniq (rcons top p) ->
  total c (rcons top p) = total c top + gain c top p / (size top).+1%:R.
Proof.
rewrite rcons_uniq => cC /andP [p_new _].
have old q : q \in top -> index q (rcons top p) = index q top by rewrite -cats1 index_cat => ->.
have new : index p (rcons top p) = size top.
  by rewrite -cats1 index_cat (negPf p_new) index_head addn0.
rewrite /total pair_sum_rcons //; last by move=> s t; rewrite cC maxnC.
congr (_ + _); first by apply: eq_pair_sum => s t /old -> /old ->.
rewrite new maxnn mulrDl mulr_suml; congr (_ + _); apply: eq_big_seq => s /old ->.
by rewrite (maxn_idPl (index_size _ _)).
Qed.

(* Rearranging the first items does not change what the later ones add. *)
Lemma total_cat c top top' rest : commutative c -> perm_eq top top' -> uniq (top ++ rest) ->
  total c (top ++ rest) - total c (top' ++ rest) = total c top - total c top'.
Proof.
move=> cC same; elim/last_ind: rest => [|rest p IH] distinct; first by rewrite !cats0.
have same_cat s : perm_eq (top ++ s) (top' ++ s) by rewrite perm_cat2r.
have distinct' := distinct; rewrite (perm_uniq (same_cat _)) in distinct'.
rewrite -!rcons_cat in distinct distinct' *.
rewrite !total_rcons // /gain (perm_big _ (same_cat _)) (perm_size (same_cat _)) -IH /=; first ring.
by move: distinct; rewrite rcons_uniq => /andP [].
Qed.

(* Coefficients that are a on the diagonal and b elsewhere give a constant. *)
Definition two_valued (a b : R) (p q : nat) : R := if p == q then a else b.

Lemma total_two_valued a b order : uniq order ->
  total (two_valued a b) order = a * H1 R (size order) + b * ((size order)%:R - H1 R (size order)).
Proof.
elim/last_ind: order => [|top p IH] distinct; first by rewrite /total pair_sum_nil H1_0 /=; ring.
have := distinct; rewrite rcons_uniq => /andP [p_new top_distinct].
rewrite total_rcons //; last by move=> s t; rewrite /two_valued eq_sym.
have -> : gain (two_valued a b) top p = b * (size top)%:R + a.
  rewrite /gain /two_valued eqxx mulr_natr -sum_const; congr (_ + _).
  by apply: eq_big_seq => s s_in; case: eqP p_new => // ->; rewrite s_in.
rewrite IH // size_rcons H1_S; field.
by rewrite -mulrS pnatr_eq0.
Qed.

Lemma combination_two_valued r a b sigma : sigma \in rankings r ->
  combination r (two_valued a b) sigma = a * H1 R r + b * (r%:R - H1 R r).
Proof.
case/order_of_ranking => order ordered ->.
by rewrite combination_total // total_two_valued ?(size_order ordered) ?(order_uniq ordered).
Qed.

(* Conversely, only they do. *)
Section Constant.
Variables (r : nat) (c : nat -> nat -> R) (value : R).
Hypothesis cC : commutative c.
Hypothesis constant : {in rankings r, forall sigma, combination r c sigma = value}.

(* Swapping neighbours p and q at positions k and k + 1 changes the combination by
   (gain p - gain q) (1/k - 1/(k+1)). *)
Lemma same_gain top p q : uniq (top ++ [:: p; q]) -> all (gtn r) (top ++ [:: p; q]) ->
  gain c top p = gain c top q.
Proof.
move=> distinct small; have [rest ordered] := extend_order distinct small.
have swap : perm_eq (top ++ [:: p; q]) (top ++ [:: q; p]).
  by rewrite perm_cat2l (perm_catC [:: p] [:: q]).
have ordered' : is_order r ((top ++ [:: q; p]) ++ rest).
  by apply: perm_trans ordered; rewrite perm_cat2r perm_sym.
have two s t : uniq (top ++ [:: s; t]) -> total c (top ++ [:: s; t]) =
    total c top + gain c top s / (size top).+1%:R + (gain c top t + c s t) / (size top).+2%:R.
  rewrite -cat_rcons cats1 => both; have := both; rewrite rcons_uniq => /andP [_ one].
  by rewrite !total_rcons // size_rcons /gain sum_rcons (cC t s) [_ + c s t + _]addrAC.
have := total_cat cC swap (order_uniq ordered).
rewrite -(combination_total c ordered) -(combination_total c ordered').
rewrite !constant ?ranking_of_order // subrr !two -?(perm_uniq swap) // (cC q p) => change.
apply/eqP; rewrite -subr_eq0; apply/eqP.
rewrite -[RHS](mul0r ((size top).+1%:R * (size top).+2%:R)) change; field.
by rewrite -mulrS -natrD !pnatr_eq0.
Qed.

Lemma same_diagonal p q : (p < r)%N -> (q < r)%N -> c p p = c q q.
Proof.
move=> pr qr; have [-> // | pq] := eqVneq p q.
have := @same_gain [::] p q; rewrite /gain !big_nil !add0r /= inE pq pr qr.
by apply.
Qed.

Lemma same_off_diagonal s p q : (s < r)%N -> (p < r)%N -> (q < r)%N -> s != p -> s != q ->
  c p s = c q s.
Proof.
move=> sr pr qr sp sq; have [-> // | pq] := eqVneq p q.
have := @same_gain [:: s] p q; rewrite /gain !big_seq1 (same_diagonal pr qr).
by rewrite /= !inE negb_or sp sq pq sr pr qr => /(_ isT isT) /addIr.
Qed.

(* Any two pairs of distinct items are linked by pairs that share an item. *)
Lemma constant_two_valued p q : (q <= p < r)%N -> c p q = two_valued (c 0%N 0%N) (c 1%N 0%N) p q.
Proof.
move=> bounds; rewrite /two_valued; case: eqP => [<- | pq]; first by apply: same_diagonal; lia.
have -> : c p q = c p 0%N by rewrite !(cC p); apply: same_off_diagonal; lia.
by apply: same_off_diagonal; lia.
Qed.

End Constant.

(* The one relation: r - H1 times the sum of the columns (p, p) is H1 times that of the others. *)
Definition relation r :=
  values (item_pairs r) (fun pq => two_valued (r%:R - H1 R r) (- H1 R r) pq.1 pq.2).

Lemma relationP r c :
  values (item_pairs r) (fun pq => c pq.1 pq.2) *m (map_scores R r)^T = 0 <->
  {in rankings r, forall sigma, combination r c sigma = 0}.
Proof. by rewrite trmx_table values_mul_table -values0; apply: valuesP. Qed.

Lemma symmetric_coefficients r (u : 'rV[R]_(size (item_pairs r))) :
  exists2 c, commutative c & u = values (item_pairs r) (fun pq => c pq.1 pq.2).
Proof.
have [f ->] := values_onto u (item_pairs_uniq r).
exists (fun p q => f (maxn p q, minn p q)) => [p q|]; first by rewrite maxnC minnC.
apply/valuesP => -[p q]; rewrite mem_item_pairs => /andP [qp _] /=.
by rewrite (maxn_idPl qp) (minn_idPr qp).
Qed.

(* Every relation among the columns is a multiple of that one. *)
Lemma kernel_is_relation r : (0 < r)%N -> (kermx (map_scores R r)^T == relation r)%MS.
Proof.
move=> r_gt0; have H1_neq0 : H1 R r != 0 by rewrite gt_eqF ?H1_gt0.
apply/andP; split; last first.
  by apply/sub_kermxP/relationP => sigma /combination_two_valued ->; ring.
apply/rV_subP => u /sub_kermxP; have [c cC ->] := symmetric_coefficients u.
move=> /relationP zero; have c_is := constant_two_valued cC zero.
set a := c 0%N 0%N in c_is; set b := c 1%N 0%N in c_is.
have balance : a * H1 R r + b * (r%:R - H1 R r) = 0.
  have ranks : positions r \in rankings r by rewrite mem_rankings.
  rewrite -(combination_two_valued a b ranks) -(zero _ ranks).
  by apply: eq_big_seq => -[p q]; rewrite mem_item_pairs => /c_is ->.
apply/sub_rVP; exists (- b / H1 R r); rewrite -valuesZ; apply/valuesP => -[p q].
rewrite mem_item_pairs => /c_is /= ->; rewrite /two_valued; case: eqP => _; last by field.
by rewrite -[LHS]subr0 -(mul0r (H1 R r)^-1) -balance; field.
Qed.

Lemma rank_map_scores r : (2 <= r)%N -> \rank (map_scores R r) = ((r * (r + 1)) %/ 2 - 1)%N.
Proof.
move=> r_ge2; have nonzero : relation r != 0.
  apply/eqP; rewrite -values0 => /valuesP /(_ (0, 0)%N).
  by rewrite mem_item_pairs => /(_ (ltnW r_ge2)) /eqP; rewrite subr_eq0 gt_eqF ?H1_lt.
have := eqmx_rank (kernel_is_relation (ltnW r_ge2)).
rewrite rank_rV nonzero mxrank_ker mxrank_tr -size_item_pairs /= => <-.
by rewrite subKn ?rank_leq_col.
Qed.

End Relations.
