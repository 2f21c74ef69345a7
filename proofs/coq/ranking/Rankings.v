(* The lists of rankings, labellings and pairs of items: what they hold, and sums over them. *)
From mathcomp Require Import all_ssreflect all_algebra zify.
From Calibrex Require Import Paper Sanity.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.

Lemma mem_words (T : eqType) (letters : seq T) n w :
  (w \in words letters n) = (size w == n) && all (mem letters) w.
Proof.
elim: n w => [|n IH] w /=; first by case: w.
apply/allpairsP/idP => [[[a v] /= [a_in v_in ->]] | ]; first by rewrite /= eqSS a_in -IH.
case: w => //= a v /and3P [size_v a_in all_v].
by exists (a, v); rewrite /= IH -eqSS size_v.
Qed.

Lemma words_uniq (T : eqType) (letters : seq T) n : uniq letters -> uniq (words letters n).
Proof.
move=> distinct; elim: n => //= n IH.
by apply: allpairs_uniq => // -[a v] [b w] _ _ [-> ->].
Qed.

Lemma mem_items r p : (p \in items r) = (p < r).
Proof. by rewrite mem_iota. Qed.

Lemma mem_item_pairs r p q : ((p, q) \in item_pairs r) = (q <= p < r).
Proof.
apply/allpairsPdep/andP => [[p' [q' []]] | [qp pr]].
  by rewrite mem_items mem_iota => ? ? [-> ->].
by exists p, q; rewrite mem_items mem_iota.
Qed.

Lemma item_pairs_uniq r : uniq (item_pairs r).
Proof.
apply: allpairs_uniq_dep => [|p _|]; rewrite ?iota_uniq //.
by move=> [p q] [p' q'] _ _ /= [-> ->].
Qed.

Lemma size_item_pairs r : size (item_pairs r) = r * (r + 1) %/ 2.
Proof.
suff <- : size (item_pairs r) * 2 = r * (r + 1) by rewrite mulnK.
rewrite size_allpairs_dep /items; elim: r => // r IH.
by rewrite -[in LHS](addn1 r) iotaD map_cat sumn_cat mulnDl IH /= size_iota; lia.
Qed.

Lemma mem_labellings r y : (y \in labellings r) = (true \in y) && (size y == r).
Proof.
rewrite mem_filter mem_words.
by rewrite (_ : all _ y) ?andbT //; apply/allP => -[].
Qed.

Lemma mem_rankings r sigma : (sigma \in rankings r) = perm_eq sigma (positions r).
Proof.
rewrite mem_filter andb_idr // => same.
rewrite mem_words (perm_size same) size_iota eqxx (perm_all _ same).
exact/allP.
Qed.

Lemma rankings_uniq r : uniq (rankings r).
Proof. exact/filter_uniq/words_uniq/iota_uniq. Qed.

(* The rankings are MathComp's permutations of 1 ... r, in another order. *)
Lemma rankings_permutations r : perm_eq (rankings r) (permutations (positions r)).
Proof.
apply: uniq_perm; rewrite ?rankings_uniq ?permutations_uniq // => sigma.
by rewrite mem_rankings mem_permutations.
Qed.

Lemma size_rankings r : size (rankings r) = r`!.
Proof.
by rewrite (perm_size (rankings_permutations r)) size_permutations ?iota_uniq ?size_iota.
Qed.

Lemma size_ranking r sigma : sigma \in rankings r -> size sigma = r.
Proof. by rewrite mem_rankings => /perm_size ->; rewrite size_iota. Qed.

Lemma positions_of_items r sigma : sigma \in rankings r -> map (position sigma) (items r) = sigma.
Proof. by move=> /size_ranking <-; apply: mkseq_nth. Qed.

Lemma position_bounds r sigma p : sigma \in rankings r -> p < r -> 0 < position sigma p <= r.
Proof.
move=> ranks pr; have : position sigma p \in sigma by rewrite mem_nth ?(size_ranking ranks).
by move: ranks; rewrite mem_rankings => /perm_mem ->; rewrite mem_iota.
Qed.

Lemma item_at_position r sigma p :
  sigma \in rankings r -> p < r -> index (position sigma p) sigma = p.
Proof.
move=> ranks pr; rewrite index_uniq ?(size_ranking ranks) //.
by move: ranks; rewrite mem_rankings => /perm_uniq ->; apply: iota_uniq.
Qed.

(* An order lists all the items, from the first position to the last. *)
Definition is_order r (order : seq nat) : bool := perm_eq order (items r).
Definition ranking_of r (order : seq nat) : seq nat := [seq (index p order).+1 | p <- items r].

Lemma order_uniq r order : is_order r order -> uniq order.
Proof. by move=> /perm_uniq ->; apply: iota_uniq. Qed.

Lemma size_order r order : is_order r order -> size order = r.
Proof. by move=> /perm_size ->; apply: size_iota. Qed.

Lemma position_ranking_of r order p : p < r -> position (ranking_of r order) p = (index p order).+1.
Proof. by move=> pr; rewrite /position (nth_map 0) ?size_iota // nth_iota. Qed.

Lemma ranking_of_order r order : is_order r order -> ranking_of r order \in rankings r.
Proof.
move=> ordered; rewrite mem_rankings perm_sym.
suff -> : positions r = [seq (index p order).+1 | p <- order] by apply: perm_map.
apply: (@eq_from_nth _ 0) => [|i]; rewrite size_iota ?size_map -(size_order ordered) // => small.
by rewrite nth_iota // (nth_map 0) // index_uniq ?(order_uniq ordered).
Qed.

Lemma order_of_ranking r sigma :
  sigma \in rankings r -> exists2 order, is_order r order & sigma = ranking_of r order.
Proof.
move=> ranks; have := ranks; rewrite mem_rankings perm_sym => /(perm_iotaP 0) [order].
rewrite (size_ranking ranks) => ordered sorted; exists order => //.
rewrite -[LHS](positions_of_items ranks); apply/eq_in_map => p.
rewrite -(perm_mem ordered) => p_in; have small := p_in; rewrite -index_mem in small.
have := congr1 (nth 0 ^~ (index p order)) sorted.
by rewrite /= (nth_map 0) // nth_index // nth_iota // -(size_order ordered).
Qed.

(* Any distinct items can come first. *)
Lemma extend_order r top : uniq top -> all (gtn r) top -> exists rest, is_order r (top ++ rest).
Proof.
move=> distinct /allP small; exists [seq p <- items r | p \notin top].
apply: uniq_perm => [||p]; rewrite ?iota_uniq //.
  rewrite cat_uniq distinct filter_uniq ?iota_uniq // andbT /=.
  by apply/hasPn => p; rewrite mem_filter => /andP [].
rewrite mem_cat mem_filter; case p_top: (p \in top) => //=.
by rewrite mem_items; apply/esym/small.
Qed.

Local Open Scope ring_scope.

Section Sums.
Variable V : zmodType.

Lemma sum_const (T : Type) (s : seq T) (x : V) : \sum_(a <- s) x = x *+ size s.
Proof. by rewrite big_const_seq count_predT iter_addr_0. Qed.

Lemma sum_rcons (T : Type) (s : seq T) a (f : T -> V) :
  \sum_(b <- rcons s a) f b = \sum_(b <- s) f b + f a.
Proof. by rewrite -cats1 big_cat big_seq1. Qed.

(* A ranking fills each position once. *)
Lemma sum_positions r sigma (f : nat -> V) :
  sigma \in rankings r -> \sum_(p <- items r) f (position sigma p) = \sum_(i <- positions r) f i.
Proof.
move=> ranks; rewrite -(big_map (position sigma) xpredT f) positions_of_items //.
by apply: perm_big; rewrite -mem_rankings.
Qed.

(* Renaming the items permutes the rankings. *)
Lemma sum_renamed r order (f : seq nat -> V) : is_order r order ->
  \sum_(sigma <- rankings r) f (map (position sigma) order) = \sum_(sigma <- rankings r) f sigma.
Proof.
move=> ordered; pose rename sigma := map (position sigma) order.
rewrite -(big_map rename xpredT f); apply: perm_big.
have distinct : uniq (map rename (rankings r)).
  rewrite map_inj_in_uniq ?rankings_uniq // => pi omega pi_ranks omega_ranks /eq_in_map same.
  rewrite -(positions_of_items pi_ranks) -(positions_of_items omega_ranks).
  by apply/eq_in_map => p; rewrite -(perm_mem ordered); apply: same.
have inside : {subset map rename (rankings r) <= rankings r}.
  move=> _ /mapP [sigma ranks ->]; rewrite mem_rankings (permPl (perm_map _ ordered)).
  by rewrite positions_of_items // -mem_rankings.
apply: uniq_perm; rewrite ?rankings_uniq //.
by case: (uniq_min_size distinct inside); rewrite ?size_map.
Qed.

(* The sum of h over the pairs q <= p of members of s. *)
Definition pair_sum (s : seq nat) (h : nat -> nat -> V) : V :=
  \sum_(p <- s) \sum_(q <- s | (q <= p)%N) h p q.

Lemma sum_item_pairs r (h : nat * nat -> V) :
  \sum_(pq <- item_pairs r) h pq = pair_sum (items r) (fun p q => h (p, q)).
Proof.
rewrite big_allpairs_dep; apply: eq_big_seq => p; rewrite mem_items => pr.
by rewrite -[RHS]big_filter (filter_iota_leq 0 pr).
Qed.

Lemma perm_pair_sum s t h : perm_eq s t -> pair_sum s h = pair_sum t h.
Proof.
by move=> st; rewrite /pair_sum (perm_big _ st); apply: eq_bigr => p _; apply: perm_big.
Qed.

Lemma eq_pair_sum s h h' : {in s &, h =2 h'} -> pair_sum s h = pair_sum s h'.
Proof.
move=> same; apply: eq_big_seq => p p_in; rewrite big_seq_cond [RHS]big_seq_cond.
by apply: eq_bigr => q /andP [q_in _]; apply: same.
Qed.

Lemma pair_sum_nil h : pair_sum [::] h = 0.
Proof. exact: big_nil. Qed.

(* A new member brings one pair with itself, and one with each of the others. *)
Lemma pair_sum_rcons s p h : commutative h -> p \notin s ->
  pair_sum (rcons s p) h = pair_sum s h + (\sum_(q <- s) h p q + h p p).
Proof.
move=> hC p_new; rewrite /pair_sum sum_rcons.
under eq_bigr do rewrite big_mkcond sum_rcons -big_mkcond.
rewrite big_split [X in _ + X = _]big_mkcond sum_rcons leqnn /= -addrA; congr (_ + _).
rewrite addrA -big_split; congr (_ + _); apply: eq_big_seq => q q_in /=.
by case: ltngtP p_new => [||->]; rewrite ?q_in ?addr0 ?add0r.
Qed.

End Sums.

Section Scores.
Variable R : realFieldType.

Lemma pair_score_diagonal sigma p : pair_score R sigma (p, p) = item_score R sigma p.
Proof. by rewrite /pair_score maxnn. Qed.

Lemma sum_item_scores r sigma :
  sigma \in rankings r -> \sum_(p <- items r) item_score R sigma p = H1 R r.
Proof. exact: (sum_positions (fun i => 1 / i%:R)). Qed.

Lemma sum_squared_item_scores r sigma :
  sigma \in rankings r -> \sum_(p <- items r) item_score R sigma p ^+ 2 = H2 R r.
Proof. exact: (sum_positions (fun i => (1 / i%:R) ^+ 2)). Qed.

End Scores.

Theorem rankings_meaning_holds : rankings_meaning.
Proof. by split; [apply: mem_rankings | apply: rankings_uniq | apply: size_rankings]. Qed.

Theorem labellings_meaning_holds : labellings_meaning.
Proof. by split; [apply: mem_labellings | apply/filter_uniq/words_uniq]. Qed.
