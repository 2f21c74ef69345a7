//! Reads LaTeX back, as the claim language, so that it can be compared with what it should say.

use calibrex::engine::Value;
use itertools::Itertools;

use super::eval;

fn expression(latex: &str) -> String {
    let words = [
        (r"\frac{", "("),
        ("}{", "/"),
        (r"\sqrt{", "sqrt("),
        (r"\times 10^{", "* 10^("),
        ("}", ")"),
        (r"\left", ""),
        (r"\right", ""),
        (r"+\infty", "inf"),
        (r"\infty", "inf"),
        (r"\,i", " * complex(0, 1)"),
        (r"\le", "<="),
        (r"\ ", " "),
    ];
    let with_products = (0..10).fold(latex.to_owned(), |text, digit| {
        text.replace(&format!(r"{digit}\sqrt"), &format!(r"{digit} * \sqrt"))
    });
    words.iter().fold(with_products, |text, (old, new)| text.replace(old, new))
}

/// A number, or a list of them.
#[track_caller]
pub(super) fn value(latex: &str) -> Value {
    eval(&expression(latex))
}

/// The cells of the first environment with this name.
#[track_caller]
pub(super) fn cells<'a>(latex: &'a str, name: &str) -> Vec<Vec<&'a str>> {
    let body = latex.split_once(&format!(r"\begin{{{name}}}")).expect(latex).1;
    let lines = body.lines().skip(1).take_while(|line| !line.starts_with(r"\end"));
    let rows = lines.filter(|line| !line.ends_with("rule") && *line != r"\hline");
    rows.map(|row| row.split(r" \\").next().unwrap().split(" & ").collect()).collect()
}

/// The value at ε of the first `cases`, exactly one of which must apply.
#[track_caller]
pub(super) fn cases_at(latex: &str, eps: &str) -> Value {
    let with_eps = |text: &str| {
        let text = expression(text).replace(r"\varepsilon", "@");
        // A coefficient stands before the variable with no sign between them.
        let words = text.split(' ').map(String::from).coalesce(|before, word| {
            match word.starts_with('@') && before.ends_with(|c: char| c == ')' || c.is_numeric()) {
                true => Ok(format!("{before} * {word}")),
                false => Err((before, word)),
            }
        });
        words.format(" ").to_string().replace('@', &format!("({eps})"))
    };
    let holds = |row: &Vec<&str>| {
        let condition = row[1].strip_prefix(r"\text{if } ").unwrap().replace(" = ", " == ");
        let sides = match condition.split_once(r"\varepsilon").unwrap() {
            ("", right) => vec![format!(r"\varepsilon{right}")],
            (left, right) => vec![format!(r"{left}\varepsilon"), format!(r"\varepsilon{right}")],
        };
        sides.iter().all(|side| eval(&with_eps(side)).to_bool().unwrap())
    };
    let rows = cells(latex, "cases").into_iter().filter(holds).collect_vec();
    assert_eq!(rows.len(), 1, "at {eps} in {latex}");
    eval(&with_eps(rows[0][0]))
}
