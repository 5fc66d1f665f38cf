//! What a program reads from the start of its own memory.

use std::collections::HashMap;

use iced_x86::{MemoryOperand, Register};

use super::super::super::scalar;
use super::instructions::Set;

pub struct Constants {
    set: Set,
    /// A whole number of vectors.
    pub bytes: Vec<u8>,
    starts: HashMap<Constant, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Constant {
    Vector(u32),
    Picks(usize),
}

impl Constants {
    pub fn new(set: Set) -> Self {
        Self { set, bytes: Vec::new(), starts: HashMap::new() }
    }

    /// These bits in every lane.
    pub fn vector(&mut self, bits: u32) -> MemoryOperand {
        let lanes = self.set.lanes();
        self.find(Constant::Vector(bits), || bits.to_le_bytes().repeat(lanes))
    }

    /// For the top twelve bits of each float: how far into `len` vectors the one that it is the index
    /// of starts, in eights of bytes.
    pub fn picks(&mut self, len: usize) -> MemoryOperand {
        let eights = self.set.bytes() / 8;
        let pick = |top: u32| scalar::index(f32::from_bits(top << 20), len) * eights;
        self.find(Constant::Picks(len), || (0..1 << 12).map(|top| pick(top) as u8).collect())
    }

    fn find(&mut self, constant: Constant, make: impl FnOnce() -> Vec<u8>) -> MemoryOperand {
        let start = *self.starts.entry(constant).or_insert_with(|| {
            let start = self.bytes.len();
            self.bytes.extend(make());
            start
        });
        MemoryOperand::with_base_displ(Register::RIP, start as i64)
    }
}
