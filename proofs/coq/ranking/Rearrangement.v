(* The rearrangement inequality: a sum of products is least when large terms meet small ones. *)
From mathcomp Require Import all_ssreflect all_algebra ring zify.
Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Rearrangement.
Variables (R : realFieldType) (n : nat) (a b : nat -> R).
Hypothesis a_falls : forall i, (0 < i < n)%N -> a i.+1 <= a i.
Hypothesis b_rises : forall i j, (0 < i)%N -> (i <= j <= n)%N -> b i <= b j.

(* The price of a i: with it taken off, a j is the cheapest partner of b j. *)
Let price i := \sum_(k < i) (a k.+1 - a k) * b k.
Let cost i j := a i * b j - price i.

Let cost_step i j : cost i.+1 j = cost i j + (a i - a i.+1) * (b i - b j).
Proof. by rewrite /cost /price big_ord_recr /=; ring. Qed.

Let cheapest i j : (0 < i <= n)%N -> (0 < j <= n)%N -> cost j j <= cost i j.
Proof.
move=> i_in j_in; have [below | above] := leqP i j.
  have [gap] : exists gap, (i + gap)%N = j by exists (j - i)%N; lia.
  elim: gap i i_in {below} => [|gap IH] i i_in reach; first by rewrite -reach addn0.
  apply: le_trans (IH i.+1 _ _) _; try lia.
  by rewrite cost_step ger_addl mulr_ge0_le0 // ?subr_ge0 ?subr_le0 ?a_falls ?b_rises //; lia.
elim: i i_in {above}(ltnW above) => // i IH i_in; rewrite leq_eqVlt => /orP [/eqP <- // | above].
apply: le_trans (IH _ _) _; try lia.
by rewrite cost_step ler_addl mulr_ge0 // subr_ge0 ?a_falls ?b_rises //; lia.
Qed.

(* Any other matching costs at least as much, since the prices add up to the same. *)
Lemma rearrangement (T : eqType) (s : seq T) (f g : T -> nat) :
  perm_eq (map f s) (iota 1 n) -> perm_eq (map g s) (iota 1 n) ->
  \sum_(i <- iota 1 n) a i * b i <= \sum_(x <- s) a (f x) * b (g x).
Proof.
move=> f_perm g_perm; rewrite -(ler_add2r (- \sum_(i <- iota 1 n) price i)).
rewrite -[in X in X <= _]sumrB (perm_big _ (_ : perm_eq _ (map g s))) 1?perm_sym //=.
rewrite -(perm_big _ f_perm) /= !big_map -sumrB !big_seq; apply: ler_sum => x x_in.
have := map_f f x_in; have := map_f g x_in.
rewrite (perm_mem f_perm) (perm_mem g_perm) !mem_iota => g_in f_in.
exact: cheapest.
Qed.

End Rearrangement.
