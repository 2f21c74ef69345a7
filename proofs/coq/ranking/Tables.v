(* Matrices whose rows and columns are named by the members of two lists. *)
From mathcomp Require Import all_ssreflect all_algebra.
From Calibrex Require Import Paper.
Set Implicit Arguments.
Unset Strict Implicit.
Import GRing.Theory.
Local Open Scope ring_scope.

Section Tables.
Variable R : realFieldType.
Implicit Types A B C : eqType.

Lemma mem_tnth_in_tuple A (s : seq A) i : tnth (in_tuple s) i \in s.
Proof. exact: (mem_tnth i (in_tuple s)). Qed.

Lemma trmx_table A B (rows : seq A) (cols : seq B) (f : A -> B -> R) :
  (table rows cols f)^T = table cols rows (fun b a => f a b).
Proof. by apply/matrixP => i j; rewrite !mxE. Qed.

Lemma mulmx_table A B C (rows : seq A) (inner : seq B) (cols : seq C) (f : A -> B -> R) g :
  table rows inner f *m table inner cols g =
  table rows cols (fun a c => \sum_(b <- inner) f a b * g b c).
Proof.
apply/matrixP => i j; rewrite !mxE [RHS]big_tnth.
by apply: eq_bigr => k _; rewrite !mxE.
Qed.

(* The row vector of the values of f on s. *)
Definition values A (s : seq A) (f : A -> R) := \row_i f (tnth (in_tuple s) i).

Lemma valuesP A (s : seq A) f g : values s f = values s g <-> {in s, f =1 g}.
Proof.
split=> [/rowP fg a | fg]; last by apply/rowP => i; rewrite !mxE fg ?mem_tnth_in_tuple.
by case/(tnthP (in_tuple s)) => i ->; move: (fg i); rewrite !mxE.
Qed.

Lemma values0 A (s : seq A) : values s (fun=> 0) = 0.
Proof. by apply/rowP => i; rewrite !mxE. Qed.

Lemma valuesD A (s : seq A) f g : values s (fun a => f a + g a) = values s f + values s g.
Proof. by apply/rowP => i; rewrite !mxE. Qed.

Lemma valuesZ A (s : seq A) x f : values s (fun a => x * f a) = x *: values s f.
Proof. by apply/rowP => i; rewrite !mxE. Qed.

Lemma values_onto A (s : seq A) (u : 'rV[R]_(size s)) : uniq s -> exists f, u = values s f.
Proof.
move=> /(tuple_uniqP (in_tuple s)) tnth_inj.
exists (fun a => \sum_(j | tnth (in_tuple s) j == a) u 0 j).
by apply/rowP => i; rewrite mxE (big_pred1 i) // => j; rewrite /= (inj_eq tnth_inj).
Qed.

Lemma values_mul_table A B (rows : seq A) (cols : seq B) c f :
  values rows c *m table rows cols f = values cols (fun b => \sum_(a <- rows) c a * f a b).
Proof.
apply/rowP => j; rewrite !mxE [RHS]big_tnth.
by apply: eq_bigr => k _; rewrite !mxE.
Qed.

Section Span.
Variables (A : eqType) (rows : seq A) (n : nat) (M : 'M[R]_(size rows, n)).

(* f, as a function of the row, is a combination of the columns of M. *)
Definition spans (f : A -> R) : bool := (values rows f <= M^T)%MS.

Lemma spans_eq f g : spans f -> {in rows, f =1 g} -> spans g.
Proof. by rewrite /spans => Mf /valuesP <-. Qed.

Lemma spansD f g : spans f -> spans g -> spans (fun a => f a + g a).
Proof. by rewrite /spans valuesD; apply: addmx_sub. Qed.

Lemma spansZ x f : spans f -> spans (fun a => x * f a).
Proof. by rewrite /spans valuesZ; apply: scalemx_sub. Qed.

Lemma spansB f g : spans f -> spans g -> spans (fun a => f a - g a).
Proof.
by move=> Mf Mg; apply: spans_eq (spansD Mf (spansZ (-1) Mg)) _ => a _; rewrite mulN1r.
Qed.

Lemma spans_sum B (s : seq B) (f : B -> A -> R) :
  {in s, forall b, spans (f b)} -> spans (fun a => \sum_(b <- s) f b a).
Proof.
move=> Mf; rewrite /spans (_ : values _ _ = \sum_(b <- s) values rows (f b)).
  by rewrite big_seq; apply: summx_sub.
by apply/rowP => i; rewrite mxE summxE; apply: eq_bigr => b _; rewrite mxE.
Qed.

Lemma spans_tableP B (cols : seq B) f :
  reflect {in cols, forall b, spans (f^~ b)} ((table rows cols f)^T <= M^T)%MS.
Proof.
have column j : row j (table rows cols f)^T = values rows (f^~ (tnth (in_tuple cols) j)).
  by apply/rowP => i; rewrite !mxE.
apply: (iffP row_subP) => [Mf b | Mf j]; last by rewrite column; apply/Mf/mem_tnth_in_tuple.
by case/(tnthP (in_tuple cols)) => j ->; rewrite /spans -column.
Qed.

End Span.

Lemma spans_column A B (rows : seq A) (cols : seq B) f b :
  b \in cols -> spans (table rows cols f) (f^~ b).
Proof. by move: b; apply/spans_tableP. Qed.

End Tables.
