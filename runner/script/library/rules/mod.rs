//! Rules that authors write. A closure is called once, on traced values, which records its graph.

mod attractors;
mod canvas;
mod crowds;
mod element;
mod functions;
mod making;
mod record;
mod system;
mod traced;
mod trails;

use crate::script::declare::Api;
pub use functions::Color;
pub use record::record_contact;
pub use traced::{Numbers, Traced, Vector};

pub fn declare(api: &mut Api) {
    system::declare(api);
    element::declare(api);
    functions::declare(api);
    canvas::declare(api);
    crowds::declare(api);
    attractors::declare(api);
    trails::declare(api);
}
