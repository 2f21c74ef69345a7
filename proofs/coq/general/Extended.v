(* The order on numbers with +oo: minima, infima, suprema and quotients. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper Sanity.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Extended.
Variable R : realFieldType.
Implicit Types (a b c : extended R) (x y z : R).

Lemma ext_le_refl a : a <=e a.
Proof. by case: a => /=. Qed.

Lemma ext_le_Infty a : a <=e Infty.
Proof. by case: a. Qed.

Lemma ext_le_trans b a c : a <=e b -> b <=e c -> a <=e c.
Proof. by case: a b c => [x|] [y|] [z|] //=; apply: le_trans. Qed.

Lemma ext_le_anti a b : a <=e b -> b <=e a -> a = b.
Proof. by case: a b => [x|] [y|] //= le_xy le_yx; congr Fin; apply/le_anti/andP. Qed.

Lemma ext_min_le a b c : (ext_min a b <=e c) = (a <=e c) || (b <=e c).
Proof.
case: c => [z|]; last by rewrite !ext_le_Infty.
case: a b => [x|] [y|]; rewrite /ext_min /= ?orbF //.
by rewrite -le_minl; case: (leP x y).
Qed.

Lemma big_ext_min_le (I : finType) (C : pred I) (g : I -> extended R) i :
  C i -> \big[@ext_min R/Infty]_(i | C i) g i <=e g i.
Proof.
move=> Ci; elim: (index_enum _) (mem_index_enum i) => // j s IH.
rewrite inE big_cons => /orP [/eqP <- | /IH le_rest]; first by rewrite Ci ext_min_le ext_le_refl.
by case: ifP => // _; rewrite ext_min_le le_rest orbT.
Qed.

Section Pairs.
Variable k : nat.
Implicit Types g h : 'I_k -> 'I_k -> extended R.

Lemma min_pairs_le g i j : i != j -> min_pairs g <=e g i j.
Proof.
move=> neq_ij; apply: ext_le_trans (big_ext_min_le (C := fun j => i != j) (g i) neq_ij).
exact: (big_ext_min_le (C := xpredT) (fun i => \big[@ext_min R/Infty]_(j | i != j) g i j)).
Qed.

(* The minimum is +oo or one of the values. *)
Lemma min_pairs_ind (Q : extended R -> Prop) g :
  Q Infty -> (forall i j, i != j -> Q (g i j)) -> Q (min_pairs g).
Proof.
have Qmin a b : Q a -> Q b -> Q (ext_min a b) by rewrite /ext_min; case: ifP.
by move=> Qtop Qg; apply: big_ind => // i _; apply: big_ind => // j; apply: Qg.
Qed.

Lemma le_min_pairs b g : (forall i j, i != j -> b <=e g i j) -> b <=e min_pairs g.
Proof. exact: (min_pairs_ind (Q := fun a => b <=e a) (ext_le_Infty b)). Qed.

Lemma eq_min_pairs g h : (forall i j, i != j -> g i j = h i j) -> min_pairs g = min_pairs h.
Proof. by move=> same; apply: eq_bigr => i _; apply: eq_bigr => j; apply: same. Qed.

End Pairs.

Lemma lower_bound_le S a b : lower_bound S b -> a <=e b -> lower_bound S a.
Proof. by move=> low le_ab x /low; apply: ext_le_trans. Qed.

Lemma is_inf_unique S a b : is_inf S a -> is_inf S b -> a = b.
Proof.
by case=> low_a top_a [low_b top_b]; apply: ext_le_anti; [apply: top_b | apply: top_a].
Qed.

Lemma is_inf_attained (S : R -> Prop) x : S x -> lower_bound S (Fin x) -> is_inf S (Fin x).
Proof. by move=> Sx low; split=> // b; apply. Qed.

Lemma is_inf_empty (S : R -> Prop) : (forall x, ~ S x) -> is_inf S Infty.
Proof. by move=> empty; split=> [x /empty | b _] //; apply: ext_le_Infty. Qed.

Lemma is_sup_unique g a b : is_sup g a -> is_sup g b -> a = b.
Proof.
by case=> up_a least_a [up_b least_b]; apply: ext_le_anti; [apply: least_a | apply: least_b].
Qed.

Lemma is_sup_attained (g : R -> extended R) w :
  0 <= w -> (forall v, 0 <= v -> g v <=e g w) -> is_sup g (g w).
Proof. by move=> w_ge0 up; split=> // b; apply. Qed.

Lemma ext_divE x y : y != 0 -> ext_div x y = Fin (x / y).
Proof. by rewrite /ext_div => ->. Qed.

(* The convention on x/0 is the one that makes cross-multiplication right. *)
Lemma ext_div_le x y z : 0 <= x -> 0 <= y -> 0 <= z -> (ext_div x y <=e Fin z) = (x <= y * z).
Proof.
move=> x_ge0 y_ge0 z_ge0; rewrite /ext_div; have [-> | y_neq0] /= := eqVneq y 0.
  by rewrite mul0r eq_le x_ge0 andbT; case: ifP.
by rewrite ler_pdivr_mulr 1?mulrC // lt_def y_neq0.
Qed.

Lemma ext_div_mono x x' y : 0 <= x -> x <= x' -> 0 <= y -> ext_div x y <=e ext_div x' y.
Proof.
move=> x_ge0 le_xx' y_ge0; rewrite /ext_div; case: ifP => _ /=.
  by rewrite ler_wpmul2r ?invr_ge0.
have [x'0 | _] := eqVneq x' 0; last exact: ext_le_Infty.
by rewrite eq_le x_ge0 -{1}x'0 le_xx' /=.
Qed.

(* (x)_+^2 does not decrease. *)
Lemma truncated_square_mono x y : x <= y -> Num.max 0 x ^+ 2 <= Num.max 0 y ^+ 2.
Proof.
move=> le_xy; have [_ | x_gt0] := leP x 0; first by rewrite expr0n sqr_ge0.
by rewrite !expr2 ler_pmul ?(ltW x_gt0) // le_maxr le_xy orbT.
Qed.

End Extended.

Theorem H_at_least_meaning_holds : H_at_least_meaning.
Proof.
move=> R k m d L F predict eps h b [low greatest].
by split; [apply: greatest | apply: lower_bound_le].
Qed.
