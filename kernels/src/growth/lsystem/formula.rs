//! The arithmetic in a parametric rule.

/// Deeper formulas are refused, so that reading one and working it out cannot run out of stack.
const MAX_PARTS: usize = 200;

/// Each operator, and how tightly it binds. A comparison is 1 or 0.
const OPERATORS: [(&str, u8); 16] = [
    ("||", 1),
    ("|", 1),
    ("&&", 2),
    ("&", 2),
    ("<=", 3),
    (">=", 3),
    ("==", 3),
    ("!=", 3),
    ("<", 3),
    (">", 3),
    ("=", 3),
    ("+", 4),
    ("-", 4),
    ("*", 5),
    ("/", 5),
    ("^", 7),
];
const NEGATION: u8 = 6;

#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    Number(f64),
    /// One of the numbers of the symbol that is being rewritten.
    Given(usize),
    Operation(&'static str, Box<[Formula; 2]>),
}

/// What a formula may name: the symbol's own numbers, and then the constants.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub given: &'a [&'a str],
    pub constants: &'a [(String, f64)],
}

impl Formula {
    /// `text` has no spaces in it.
    pub fn read(mut text: &str, names: Names) -> Result<Self, String> {
        if text.matches(|symbol: char| symbol.is_ascii_punctuation()).count() > MAX_PARTS {
            return Err(format!("a formula is past the limit of {MAX_PARTS} parts"));
        }
        let formula = operations(&mut text, names, 0)?;
        if text.is_empty() { Ok(formula) } else { Err(format!("expected an operator at `{text}`")) }
    }

    pub fn value(&self, given: &[f64]) -> f64 {
        let (operator, [a, b]) = match self {
            Self::Number(number) => return *number,
            Self::Given(index) => return given[*index],
            Self::Operation(operator, operands) => {
                (operator, operands.each_ref().map(|operand| operand.value(given)))
            }
        };
        match *operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "^" => libm::pow(a, b),
            "<" => f64::from(a < b),
            ">" => f64::from(a > b),
            "<=" => f64::from(a <= b),
            ">=" => f64::from(a >= b),
            "!=" => f64::from(a != b),
            "=" | "==" => f64::from(a == b),
            "&" | "&&" => f64::from(a != 0.0 && b != 0.0),
            _ => f64::from(a != 0.0 || b != 0.0),
        }
    }
}

/// Reads for as long as the operators bind at least so tightly.
fn operations(text: &mut &str, names: Names, least: u8) -> Result<Formula, String> {
    let mut left = operand(text, names)?;
    while let Some(&(operator, binds)) = OPERATORS
        .iter()
        .find(|(operator, _)| text.starts_with(operator))
        .filter(|(_, binds)| *binds >= least)
    {
        *text = &text[operator.len()..];
        let right = operations(text, names, binds + u8::from(operator != "^"))?;
        left = Formula::Operation(operator, Box::new([left, right]));
    }
    Ok(left)
}

fn operand(text: &mut &str, names: Names) -> Result<Formula, String> {
    if let Some(rest) = text.strip_prefix('-') {
        *text = rest;
        return Ok(Formula::Operation(
            "-",
            Box::new([Formula::Number(0.0), operations(text, names, NEGATION)?]),
        ));
    }
    if let Some(rest) = text.strip_prefix('(') {
        *text = rest;
        let inner = operations(text, names, 0)?;
        *text = text.strip_prefix(')').ok_or("a `(` is not closed")?;
        return Ok(inner);
    }
    let mut before = ' ';
    let is_number = text.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    let ends = |symbol: char| {
        let follows_e = matches!(std::mem::replace(&mut before, symbol), 'e' | 'E');
        let is_exponent_sign = is_number && follows_e && "+-".contains(symbol);
        !(symbol.is_alphanumeric() || "._".contains(symbol) || is_exponent_sign)
    };
    let word;
    (word, *text) = text.split_at(text.find(ends).unwrap_or(text.len()));
    let given = names.given.iter().position(|name| *name == word).map(Formula::Given);
    let constant = names.constants.iter().find(|(name, _)| name == word).map(|&(_, value)| value);
    let number = word.parse().ok().filter(|number: &f64| number.is_finite());
    given.or(constant.or(number).map(Formula::Number)).ok_or_else(|| match word {
        "" => "a number or a name is missing".into(),
        _ => format!("`{word}` is not a number, one of the symbol's own, or in `params`"),
    })
}
