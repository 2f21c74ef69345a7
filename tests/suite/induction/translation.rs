//! The translation of a claim about every n means what the evaluator means.
//!
//! The first values of a claim are evaluated, and later ones are judged by its translation. So each
//! fault here lies past the first values.

use fastrand::Rng;
use serde_json::Value as Json;

use crate::language::verify;

const FUNCTIONS: &str = "
    fn first(a, b) = a
    fn total(n) = sum(i for i in 1..=n)
    fn below(n) = [i for i in 0..n]
    fn weighted(i, n) = sum(i * j for j in 1..=n)
    fn holds(n) = all(k != 49 for k in 0..n)
";

fn findings(claims: impl IntoIterator<Item = String>) -> Vec<Json> {
    let claims = claims.into_iter().enumerate();
    let text: String = claims.map(|(at, clauses)| format!("claim c{at} {clauses}\n")).collect();
    let mut report = verify(format!("{FUNCTIONS}{text}"), &["--json", "--no-floats"]).json();
    std::mem::take(report["claims"].as_array_mut().unwrap())
}

#[test]
fn an_error_at_one_value_is_not_lost() {
    let claims = [
        "let unused = 1 / (n - 50) check n > 0",
        "let unused = [1 / (i - 50) for i in 0..=n] check n > 0",
        "let unused = 1 / (n - 50) for k in [] check false",
        "let unused = 1 / (n - 50) where n != 50 check n > 0",
        "let unused = 1 / (n - 50) > 0 check n > 0",
        "check first(n, 1 / (n - 50)) == n",
        "check [n, 1 / (n - 50)][0] == n",
        "check len([1 / (i - 50) for i in 1..=n]) == n",
        "check sum(let unused = 1 / (i - 50) in 1 for i in 1..=n) == n",
        "check sum(1 for i in 1..=n if i > 0 or 1 / 0 > 0 let _ = log(50 - i)) == n",
        "check 0 * (1 / (n - 50)) == 0",
        "check (1 / (n - 50))^0 == 1",
        "check (n - 50)^-2 >= 0",
        "check 0^(49 - n) >= 0",
        "check 1 / (n - 50) > 7 or n > 0",
        "check n < 0 or 1 / (n - 50) > 7 or n > 0",
        "check not (1 / (n - 50) > 7 and n < 0)",
        "check not (7 < 1 / (n - 50) < 0)",
        "check [1 / (n - 50), 0] != [7, 1]",
        "check any([n > 0, 1 / (n - 50) > 0])",
        "check if n < 50 then true else first(true, 1 / (n - 50))",
        "where 1 / (n - 50) < 7 check n > 0",
        "for k in 0..(if n == 50 then 1/2 else 1) check k >= 0",
        "check sum(0 for i in 0..(if n == 50 then 1/2 else 1)) == 0",
        "check factorial(49 - n) > 0",
        "check binomial(3, 49 - n) >= 0",
        "check mean(n..50) > 0",
        "check (49 - n)^(1/3) >= 0",
    ];
    let found = findings(claims.map(|clauses| format!("for n in 1..inf {clauses}")));
    for (clauses, claim) in claims.iter().zip(found) {
        let notes = claim["error"]["notes"].to_string();
        assert!(claim["verdict"] == "error" && notes.contains("n = 50"), "{clauses}: {claim}");
    }
}

#[test]
fn names_and_ranges_keep_their_meaning() {
    let claims = [
        "check n < 50 or sum(n for n in 1..=n) == n * n",
        "let m = n let n = 1 check m < 50 or m == n",
        "check n < 50 or sum(weighted(j, n) for j in 1..=n) == n * sum(j^2 for j in 1..=n)",
        "let xs = below(n) check n < 50 or sum(a * b for a in xs, b in xs) == n * norm_sq(xs)",
        "let i = n check n < 50 or sum(total(i) for _ in 1..=n) == sum(total(k) for k in 1..=n)",
        "let α = n for alpha in 0..n check α < 50 or α == alpha",
        "check sum(1 for i in n..50) > 0",
        "check product(0 for i in n..=49) == 0",
        "check count(i >= 49 for i in 0..n) == 0",
        "check sum(i for i in 0..n + 1 if i >= 50) == 0",
        "check (n - 50)^0 == 1 and 0^abs(n - 50) == 0",
        "check 2^(49 - n) >= 1",
        "check binomial(k = n, n = 49) > 0",
        "check holds(n)",
        "check (n < 50) == (n > 0)",
    ];
    let found = findings(claims.map(|clauses| format!("for n in 1..inf {clauses}")));
    for (clauses, claim) in claims.iter().zip(found) {
        assert_eq!(claim["counterexample"]["case"]["n"], "50", "{clauses}: {claim}");
    }
}

/// Writes random expressions. Its few names hide one another often.
struct Writer {
    random: Rng,
    names: Vec<&'static str>,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    /// Fills in `N` with a number, `T` with a truth value, `L` with a list and `S` with a small
    /// integer. `@` binds a name, which is in scope within the next braces.
    fn fill(&mut self, template: &str, depth: usize) -> String {
        let bound = self.pick(&["i", "j", "n"]);
        let mut text = String::new();
        for letter in template.chars() {
            match letter {
                'N' => text += &self.number(depth),
                'T' => text += &self.truth(depth),
                'L' => text += &self.list(depth),
                'S' => text += &self.small(),
                '@' => text += bound,
                '{' => self.names.push(bound),
                '}' => _ = self.names.pop(),
                _ => text.push(letter),
            }
        }
        text
    }

    fn small(&mut self) -> String {
        let name = self.names[self.random.usize(..self.names.len())];
        self.pick(&["_", "_", "(_ + 1)", "(_ - 2)", "(4 - _)", "0", "2"]).replace('_', name)
    }

    fn one_of(&mut self, templates: &str, depth: usize) -> String {
        let templates: Vec<_> = templates.split(';').map(str::trim).collect();
        let template = templates[self.random.usize(..templates.len())];
        self.fill(template, depth.saturating_sub(1))
    }

    fn number(&mut self, depth: usize) -> String {
        let templates = "(N + N); (N - N); (N * N); (N / N); (-N); (N^2); (S^S); (N^-1); abs(N); \
            max(N, N); min([N, N]); factorial(S); binomial(S, S); indicator(T); sum(L); sum(L); \
            product(L); len(L); mean(L); (if T then N else N); first(N, N); [N, N][1]; total(S); \
            (let @ = S in {N}); (let _ = N in N); (let _ = L in N); count({T} for @ in S..S)";
        if depth == 0 { self.small() } else { self.one_of(templates, depth) }
    }

    fn list(&mut self, depth: usize) -> String {
        let templates = "(S..S); (S..=S); [N, N]; below(S); [{N} for @ in S..=S]; \
            [{N} for @ in S..S if {T}]; [{N} for @ in 0..2 if {T}]; [x + N for x in L]";
        self.one_of(if depth == 0 { "(0..S)" } else { templates }, depth)
    }

    fn truth(&mut self, depth: usize) -> String {
        let templates = "(N < N); (N >= N); (N != N); (N <= N <= N); (not T); (T and T); (T or T); \
            (T or T or T); (T == T); (if T then T else T); all({T} for @ in S..S); \
            any({T} for @ in 0..=S); ([N, N] != [N, N]); first(T, N)";
        self.one_of(if depth == 0 { "(S <= S); (S != S)" } else { templates }, depth)
    }
}

#[test]
fn random_claims_end_as_they_do_when_their_cases_are_listed() {
    let mut writer = Writer { random: Rng::with_seed(2018), names: vec!["n"] };
    let templates = "check T; check N != 7; check T or N != 1; let _ = N check T; where T check T; \
        for @ in 0..S {check T}; let xs = L check T or sum(xs) > len(xs)";
    let bodies: Vec<_> = (0..600).map(|at| writer.one_of(templates, 2 + at % 3)).collect();
    // Both end at n = 7, if not before.
    let over = |range: &str| {
        findings(bodies.iter().map(|body| format!("for n in {range} check n != 7 {body}")))
    };
    let ending = |claim: &Json| {
        let place = claim["error"]["notes"].as_array().and_then(|notes| notes.last());
        (claim["verdict"].clone(), claim["counterexample"]["case"].clone(), place.cloned())
    };
    let (listed, endless) = (over("2..=7"), over("-20..inf where n >= 2"));
    for ((body, listed), endless) in bodies.iter().zip(&listed).zip(&endless) {
        assert_eq!(ending(endless), ending(listed), "{body}: {endless}");
    }
    for verdict in ["refuted", "error"] {
        assert!(listed.iter().filter(|claim| claim["verdict"] == verdict).count() > 50);
    }
}
