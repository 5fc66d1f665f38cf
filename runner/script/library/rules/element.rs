//! The `c` that a rule's closure is given, and the neighbour beside it.

use std::sync::Arc;

use indexmap::IndexMap;
use orbium_kernels::Size;
use orbium_kernels::rules::vector::length;
use orbium_kernels::rules::{Domain, Expr, Reduction, Table};
use rhai::{Dynamic, Map};

use super::functions::direction;
use super::traced::{Numbers, Operand, value};
use crate::diagnostic::suggest;
use crate::script::declare::{Api, Arg, Object};
use crate::script::problem::{Failure, Outcome};

/// Names on `c` or a neighbour that no channel or parameter may take.
pub const RESERVED: [&str; 14] = [
    "x",
    "y",
    "z",
    "position",
    "id",
    "step",
    "time",
    "dt",
    "size",
    "radius",
    "near",
    "offset",
    "distance",
    "direction",
];

/// What the closures of one rule can see.
#[derive(Clone)]
pub struct Scope {
    pub size: Size,
    /// By domain: each name, and its channel or its vector's channels.
    pub channels: [IndexMap<String, Vec<usize>>; 2],
    pub parameters: IndexMap<String, Indexed>,
    /// The results of `pair`.
    pub near: Option<Map>,
    /// Any value of this rule, which tells whether it is still being recorded.
    pub witness: Expr,
}

#[derive(Clone)]
pub struct Element {
    scope: Arc<Scope>,
    role: Role,
}

#[derive(Clone, Copy)]
pub enum Role {
    Own(Domain),
    Neighbour,
    Tap(i32, i32),
    Cell(Expr, Expr),
    Particle(Expr),
}

pub fn declare(api: &mut Api) {
    api.topic(
        "Inside a rule",
        "A rule's closure is given `c`. Its channels and the parameters are properties of it, as are `c.x`, `c.y`, `c.position`, `c.id`, \
         `c.step`, `c.time`, `c.dt`, `c.size` (a `vec2`) and `c.radius`. `c.near` holds the results of `pair`. The neighbour that `pair` is \
         given has its channels, `id`, and `offset`, `distance` and `direction`, which go the shortest way to it.",
    );
    api.declare("c[name]", "A channel or parameter by a name that is computed. A parameter that is an array takes a traced index.", |c: Element, name: String| c.get(&name));
    api.declare("table[index]", "", |table: Indexed, index: Operand| table.item(&index));
    // Rhai gives every value a `tag` of its own.
    api.declare("c.tag", "", |c: Element| c.get("tag"));
    api.declare(
        "c.random()",
        "From 0 up to 1: a new draw for each call, element and step, fixed by the seed.",
        |c: Element| c.current().map(|()| value(&[Expr::random()])),
    );
    api.declare("c.at(dx, dy)", "The cell at an offset, to read its channels. y runs down. Past a wall, every channel is 0.", at);
    api.declare("c.at(offset)", "", |c, offset: Operand| {
        both(offset).and_then(|[dx, dy]| at(c, dx, dy))
    });
    api.declare(
        "c.sample(x, y)",
        "The cell that holds a point, to read its channels. Particles use it to read their `grid`.",
        sample,
    );
    api.declare("c.sample(point)", "", |c, point: Operand| {
        both(point).and_then(|[x, y]| sample(c, x, y))
    });
    api.declare(
        "c.particle(id)",
        "The particle with an id, to read its channels.",
        |c: Element, id: Operand| {
            c.current().and_then(|()| c.reading(Domain::Particles, Role::Particle(id.scalar()?)))
        },
    );
    api.declare(
        "c.deposit(point, amounts)",
        "Adds a map of amounts to channels of the cell that holds a point, when the pass is over. Amounts count in whole 65,536ths, \
         and each is held to ±32,767.",
        deposit,
    );
    let doc = "In the map that `pair` returns, a plain value is summed over the neighbours. These take the least or the greatest instead, or \
               the `value` of the neighbour with the highest `score` (the lowest id, in a tie). With no neighbours a sum or a best is 0, and \
               the others are the far end of the floats.";
    api.declare("least(value)", doc, |value| Reduced {
        reduction: Reduction::Least,
        value,
        score: None,
    });
    api.declare("greatest(value)", "", |value| Reduced {
        reduction: Reduction::Greatest,
        value,
        score: None,
    });
    api.declare("best(score, value)", "", |score, value| Reduced {
        reduction: Reduction::Best,
        value,
        score: Some(score),
    });
    api.object::<Element>();
    api.object::<Indexed>();
    api.object::<Reduced>();
}

fn both(point: Operand) -> Outcome<[Operand; 2]> {
    if point.len() == 1 {
        return Err(Failure::new("expected a vector, or two numbers"));
    }
    Ok([point.part(0), point.part(1)])
}

fn at(c: Element, dx: Operand, dy: Operand) -> Outcome<Element> {
    if !matches!(c.role, Role::Own(Domain::Grid)) {
        return Err(Failure::new("`at` is for the `c` of a grid's rule")
            .hint("to read the cell at a point, write `c.sample(point)`".to_owned()));
    }
    c.current()?;
    let (dx, dy) = (dx.scalar()?, dy.scalar()?);
    let whole = |offset: Expr| {
        offset
            .known()
            .filter(|known| known.fract() == 0.0 && known.abs() < 1e9)
            .map(|known| known as i32)
    };
    c.reading(
        Domain::Grid,
        whole(dx).zip(whole(dy)).map_or_else(
            || Role::Cell(Expr::column() + dx, Expr::row() + dy),
            |(dx, dy)| Role::Tap(dx, dy),
        ),
    )
}

fn sample(c: Element, x: Operand, y: Operand) -> Outcome<Element> {
    c.current().and_then(|()| c.reading(Domain::Grid, Role::Cell(x.scalar()?, y.scalar()?)))
}

fn deposit(c: Element, point: Operand, amounts: Map) -> Outcome<()> {
    c.current()?;
    let [x, y] = both(point)?;
    for (channel, amount) in c.scope.writes(Domain::Grid, amounts)? {
        amount.deposit(channel, x.scalar()?, y.scalar()?);
    }
    Ok(())
}

impl Scope {
    /// The channels that a map names, and the value for each.
    pub fn writes(&self, domain: Domain, map: Map) -> Outcome<Vec<(usize, Expr)>> {
        let (known, mut writes) = (&self.channels[domain as usize], Vec::<(usize, Expr)>::new());
        for (name, given) in map {
            let hint = || {
                suggest(&name, known.keys().map(String::as_str))
                    .or(Some("`init` names the channels, or a habitat's `memory`".into()))
            };
            let channels = known
                .get(name.as_str())
                .ok_or_else(|| Failure::about(&name, "is not a channel").hint(hint()))?;
            let values = Operand::named(&name, given)?.spread(channels.len());
            if writes.iter().any(|(written, _)| channels.contains(written)) {
                return Err(Failure::about(&name, "is also given as part of `position`"));
            }
            writes.extend(channels.iter().copied().zip(values.map_err(|failure| {
                failure.amend(|problem| problem.message += &format!(" for `{name}`")).blame(&name)
            })?));
        }
        Ok(writes)
    }
}

impl Element {
    pub fn new(scope: &Scope, role: Role) -> Self {
        Self { scope: Arc::new(scope.clone()), role }
    }

    fn current(&self) -> Outcome<()> {
        if self.scope.witness.is_current() {
            Ok(())
        } else {
            Err(Failure::new("this `c` belongs to a rule that is already recorded"))
        }
    }

    fn reading(&self, domain: Domain, role: Role) -> Outcome<Self> {
        match (self.scope.channels[domain as usize].is_empty(), domain) {
            (false, _) => Ok(Self { role, ..self.clone() }),
            (true, Domain::Grid) => Err(Failure::new("there is no grid to read yet")
                .hint("particles get one from their `grid` option".to_owned())),
            (true, Domain::Particles) => Err(Failure::new("there are no particles to read")),
        }
    }

    fn get(&self, name: &str) -> Outcome<Dynamic> {
        self.current()?;
        let Self { scope, role } = self;
        let on_grid = matches!(role, Role::Own(Domain::Grid) | Role::Tap(..) | Role::Cell(..));
        let channels =
            &scope.channels[if on_grid { Domain::Grid } else { Domain::Particles } as usize];
        let read = |&channel: &usize| match *role {
            Role::Own(Domain::Grid) => Expr::tap(channel, 0, 0),
            Role::Own(Domain::Particles) => Expr::own(channel),
            Role::Neighbour => Expr::other(channel),
            Role::Tap(dx, dy) => Expr::tap(channel, dx, dy),
            Role::Cell(x, y) => Expr::cell(channel, x, y),
            Role::Particle(id) => Expr::particle(channel, id),
        };
        let offset = || (0..channels["position"].len()).map(Expr::offset).collect::<Vec<_>>();
        Ok(value(&match (role, name, channels.get(name), scope.parameters.get(name)) {
            (.., Some(channels), _) => channels.iter().map(read).collect(),
            (Role::Own(_), .., Some(parameter)) => return Ok(parameter.value()),
            (Role::Own(Domain::Grid), "x", ..) => vec![Expr::column()],
            (Role::Own(Domain::Grid), "y", ..) => vec![Expr::row()],
            (Role::Own(Domain::Grid), "position", ..) => vec![Expr::column(), Expr::row()],
            (Role::Own(_), "id", ..) => vec![Expr::element()],
            (Role::Own(_), "step", ..) => vec![Expr::step()],
            (Role::Own(_), "time", ..) => vec![Expr::time()],
            (Role::Own(_), "dt", ..) => vec![Expr::dt()],
            (Role::Own(_), "radius", ..) => vec![Expr::radius()],
            (Role::Own(_), "size", ..) => {
                [scope.size.width(), scope.size.height()].map(|side| (side as f32).into()).into()
            }
            (Role::Own(Domain::Particles), "near", ..) => {
                return scope.near.clone().map(Into::into).ok_or_else(|| {
                    Failure::new("`c.near` holds the results of `pair`, for `rule` and `draw`")
                });
            }
            (Role::Neighbour, "id", ..) => vec![Expr::other_id()],
            (Role::Neighbour, "offset", ..) => offset(),
            (Role::Neighbour, "distance", ..) => vec![length(&offset())],
            (Role::Neighbour, "direction", ..) => direction(&offset()),
            _ => return Err(self.missing(name, channels)),
        }))
    }

    fn missing(&self, name: &str, channels: &IndexMap<String, Vec<usize>>) -> Failure {
        let (own, scope) = (matches!(self.role, Role::Own(_)), &self.scope);
        let given = if own {
            &RESERVED[3..10]
        } else if matches!(self.role, Role::Neighbour) {
            &RESERVED[11..]
        } else {
            &[]
        };
        let known = channels
            .keys()
            .chain(scope.parameters.keys().filter(|_| own))
            .map(String::as_str)
            .chain(given.iter().copied());
        let hint = match name {
            _ if scope.near.as_ref().is_some_and(|near| near.contains_key(name)) => {
                Some(format!("write `c.near.{name}`"))
            }
            _ if scope.parameters.contains_key(name) => {
                Some(format!("a parameter is on `c` itself: write `c.{name}`"))
            }
            "random" => Some("write `c.random()`".into()),
            _ => suggest(name, known),
        };
        Failure::new(format!("there is no channel or parameter `{name}` here")).hint(hint)
    }
}

/// A table of numbers, part of the way through being indexed.
#[derive(Clone)]
pub struct Indexed {
    table: Table,
    start: Expr,
    shape: Vec<usize>,
    of_vectors: bool,
}

impl Indexed {
    pub fn whole(table: Table, numbers: &Numbers) -> Self {
        Self {
            table,
            start: 0.0.into(),
            shape: numbers.shape.clone(),
            of_vectors: numbers.of_vectors,
        }
    }

    pub fn item(&self, index: &Operand) -> Outcome<Dynamic> {
        if !self.start.is_current() {
            return Err(Failure::new("this table belongs to a rule that is already recorded"));
        }
        let index = index.scalar()?;
        let (len, stride) =
            (self.shape[0] as f32, self.shape[1..].iter().product::<usize>() as f32);
        if let Some(known) = index.known().filter(|known| !(0.0..len).contains(known)) {
            return Err(Failure::new(format!("index {known} is outside an array of {len}")));
        }
        if self.shape.len() == 1 {
            return Ok(value(&[self.table.entry_of_row(self.start, self.shape[0], index)]));
        }
        let index = index.floor().clamp(0.0, len - 1.0) * stride;
        Ok(Self { start: self.start + index, shape: self.shape[1..].into(), ..*self }.value())
    }

    fn value(&self) -> Dynamic {
        match (&self.shape[..], self.of_vectors) {
            ([], _) => value(&[self.table.entry(self.start)]),
            (&[len], true) => value(
                &(0..len)
                    .map(|part| self.table.entry(self.start + part as f32))
                    .collect::<Vec<_>>(),
            ),
            _ => Dynamic::from(self.clone()),
        }
    }
}

#[derive(Clone)]
pub struct Reduced {
    reduction: Reduction,
    value: Operand,
    score: Option<Operand>,
}

impl Reduced {
    /// What `c.near` holds for one entry of the map that `pair` returned.
    pub fn of(name: &str, given: Dynamic) -> Outcome<Dynamic> {
        let sum = |plain| {
            Operand::named(name, plain).map(|value| Self {
                reduction: Reduction::Sum,
                value,
                score: None,
            })
        };
        let Self { reduction, value: parts, score } = given.try_cast_result().or_else(sum)?;
        let score = score.map(|score| score.current()?.scalar()).transpose()?;
        Ok(value(
            &parts
                .current()?
                .exprs()
                .into_iter()
                .map(|part| part.reduce(reduction, score))
                .collect::<Vec<_>>(),
        ))
    }
}

macro_rules! opaque {
    ($($type:ident),+) => {
        $(impl Object for $type {
            const NAME: &'static str = stringify!($type);

            fn describe(&self) -> String {
                format!("({})", Self::NAME.to_lowercase())
            }
        })+
    };
}

opaque!(Element, Indexed, Reduced);
