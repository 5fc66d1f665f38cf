//! Traced numbers and vectors, and how they mix with plain ones.

use orbium_kernels::Size;
use orbium_kernels::rules::{Boundary, Expr, Model, World};
use rhai::Dynamic;

use crate::script::declare::{Items, Mismatch, Object, arg};
use crate::script::problem::{Failure, Outcome};

/// A number that is not known until the rule runs.
#[derive(Clone, Copy)]
pub struct Traced(Expr);

/// Two or three components, each traced or plain.
#[derive(Clone)]
pub struct Vector(Vec<Part>);

#[derive(Clone, Copy)]
enum Part {
    Plain(f32),
    Traced(Expr),
}

/// A number, a condition or a vector, traced or plain.
#[derive(Clone)]
pub struct Operand(Vec<Part>);

arg!(Operand, "a number or a vector", [i64, f64, bool, Traced, Vector], |value| {
    let parts = match value.try_cast_result::<Traced>().map_err(Dynamic::try_cast_result::<Vector>)
    {
        Ok(Traced(expr)) => vec![Part::Traced(expr)],
        Err(Ok(Vector(parts))) => parts,
        Err(Err(plain)) => vec![Part::Plain(
            plain
                .as_bool()
                .map(f32::from)
                .or_else(|_| f64::take(plain).map(|number| number as f32))?,
        )],
    };
    Ok(Operand(parts).current()?)
});

/// These two split [`Operand`], so that arithmetic on plain numbers alone stays Rhai's own.
pub struct Symbolic(pub Operand);
arg!(Symbolic, Operand::expects(), [Traced, Vector], |value| Operand::take(value).map(Symbolic));
pub struct Plain(pub Operand);
arg!(Plain, Operand::expects(), [i64, f64, bool], |value| Operand::take(value).map(Plain));

impl Operand {
    pub fn current(self) -> Outcome<Self> {
        if self.0.iter().any(|part| matches!(part, Part::Traced(expr) if !expr.is_current())) {
            let hint = "a rule keeps values in its channels: return them from it, and read them with `.field(name)`";
            return Err(Failure::new(
                "this traced value belongs to a rule that is already recorded",
            )
            .hint(hint.to_owned()));
        }
        Model::check_draft()?;
        Ok(self)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A rule must be being recorded.
    pub fn exprs(&self) -> Vec<Expr> {
        self.0
            .iter()
            .map(|part| match *part {
                Part::Plain(number) => number.into(),
                Part::Traced(expr) => expr,
            })
            .collect()
    }

    /// So many components. One number stands for all of them.
    pub fn spread(&self, len: usize) -> Outcome<Vec<Expr>> {
        match self.exprs() {
            all if all.len() == len => Ok(all),
            all if all.len() == 1 => Ok(vec![all[0]; len]),
            all => {
                Err(Failure::new(format!("expected {}, but found {}", kind(len), kind(all.len()))))
            }
        }
    }

    pub fn part(&self, index: usize) -> Self {
        Self(vec![self.0[index]])
    }

    pub fn scalar(&self) -> Outcome<Expr> {
        Ok(self.spread(1)?[0])
    }

    pub fn numbers(&self) -> Option<Vec<f32>> {
        self.0
            .iter()
            .map(|part| if let Part::Plain(number) = part { Some(*number) } else { None })
            .collect()
    }
}

/// A script's value for one to three components. One that is already known comes out plain.
pub fn value(exprs: &[Expr]) -> Dynamic {
    match exprs
        .iter()
        .map(|&expr| expr.known().map_or(Part::Traced(expr), Part::Plain))
        .collect::<Vec<_>>()[..]
    {
        [Part::Plain(number)] => f64::from(number).into(),
        [Part::Traced(expr)] => Dynamic::from(Traced(expr)),
        ref parts => Dynamic::from(Vector(parts.into())),
    }
}

/// Works on the rule that is being recorded. Outside one, every operand is plain, and a scratch
/// graph folds them to the number that a rule would get.
pub fn compute(body: impl FnOnce() -> Outcome<Vec<Expr>>) -> Outcome<Dynamic> {
    if Model::is_recording() {
        return Ok(value(&body()?));
    }
    let mut result = Dynamic::UNIT;
    Model::record(World { size: Size::row(1), count: 0, boundary: Boundary::Wrap }, |_| {
        body().map(|exprs| result = value(&exprs))
    })?;
    Ok(result)
}

/// Applies a function to each component, with any lone numbers spread to match.
pub fn each<const N: usize>(
    operands: [Operand; N],
    function: impl Fn([Expr; N]) -> Expr,
) -> Outcome<Dynamic> {
    compute(|| {
        let len = operands.iter().map(Operand::len).max().unwrap_or(1);
        let spread =
            operands.iter().map(|operand| operand.spread(len)).collect::<Outcome<Vec<_>>>()?;
        Ok((0..len)
            .map(|part| function(std::array::from_fn(|operand| spread[operand][part])))
            .collect())
    })
}

pub fn kind(len: usize) -> String {
    if len == 1 { "a number".into() } else { format!("a vec{len}") }
}

/// Numbers from a number, a vector, or arrays of them nested to any depth, with the length at each.
pub struct Numbers {
    pub values: Vec<f32>,
    pub shape: Vec<usize>,
    /// Whether the last length is a vector's.
    pub of_vectors: bool,
}

arg!(
    Numbers,
    "finite numbers: one, a vector, or arrays of one shape",
    [i64, f64, bool, Vector, rhai::Array],
    |value| {
        if !value.is_array() && !Items::types().contains(&value.type_id()) {
            let values = Operand::take(value.clone())?
                .numbers()
                .filter(|all| all.iter().all(|number| number.is_finite()))
                .ok_or_else(|| Mismatch::of(&value))?;
            return Ok(Numbers {
                shape: if values.len() > 1 { vec![values.len()] } else { Vec::new() },
                of_vectors: values.len() > 1,
                values,
            });
        }
        let items = Vec::<Numbers>::take(value)?;
        match items.first().filter(|first| items.iter().all(|item| item.shape == first.shape)) {
            Some(first) => Ok(Numbers {
                shape: [&[items.len()], &first.shape[..]].concat(),
                of_vectors: first.of_vectors,
                values: items.iter().flat_map(|item| &item.values).copied().collect(),
            }),
            None => Err(Mismatch::Found("is empty or ragged".into())),
        }
    }
);

impl Numbers {
    pub fn three(self, option: &str) -> Outcome<[f32; 3]> {
        self.values.try_into().map_err(|_| Failure::about(option, "must be three numbers"))
    }
}

impl Object for Traced {
    const NAME: &'static str = "Traced";

    fn describe(&self) -> String {
        "(traced)".into()
    }
}

impl Object for Vector {
    const NAME: &'static str = "Vector";

    fn describe(&self) -> String {
        let part = |part: &Part| {
            if let Part::Plain(number) = part { format!("{number:?}") } else { "(traced)".into() }
        };
        format!("vec{}({})", self.0.len(), self.0.iter().map(part).collect::<Vec<_>>().join(", "))
    }
}
