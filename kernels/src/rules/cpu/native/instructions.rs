//! The two instruction sets, and what each calls the operations that they share.

use fearless_simd::Level;
use iced_x86::Code::{self, *};
use iced_x86::Register;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Set {
    Avx2,
    Avx512,
}

impl Set {
    #[cfg(target_arch = "x86_64")]
    pub fn of(level: Level) -> Option<Self> {
        level.as_avx512().map(|_| Self::Avx512).or(level.as_avx2().map(|_| Self::Avx2))
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn of(_: Level) -> Option<Self> {
        None
    }

    pub fn lanes(self) -> usize {
        8 << self as usize
    }

    /// In a vector.
    pub fn bytes(self) -> usize {
        self.lanes() * size_of::<f32>()
    }

    pub fn registers(self) -> usize {
        16 << self as usize
    }

    pub fn register(self, number: usize) -> Register {
        [Register::YMM0, Register::ZMM0][self as usize] + number as u32
    }

    pub fn code(self, op: Op) -> Code {
        op.0[self as usize]
    }
}

/// An instruction of each set, which take the same operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Op([Code; 2]);

pub const LOAD: Op = Op([VEX_Vmovups_ymm_ymmm256, EVEX_Vmovups_zmm_k1z_zmmm512]);
pub const STORE: Op = Op([VEX_Vmovups_ymmm256_ymm, EVEX_Vmovups_zmmm512_k1z_zmm]);
pub const SPLAT: Op = Op([VEX_Vbroadcastss_ymm_m32, EVEX_Vbroadcastss_zmm_k1z_xmmm32]);

pub const ADD: Op = Op([VEX_Vaddps_ymm_ymm_ymmm256, EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er]);
pub const SUB: Op = Op([VEX_Vsubps_ymm_ymm_ymmm256, EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er]);
pub const MUL: Op = Op([VEX_Vmulps_ymm_ymm_ymmm256, EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er]);
pub const DIV: Op = Op([VEX_Vdivps_ymm_ymm_ymmm256, EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er]);
pub const MIN: Op = Op([VEX_Vminps_ymm_ymm_ymmm256, EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae]);
pub const MAX: Op = Op([VEX_Vmaxps_ymm_ymm_ymmm256, EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae]);
pub const SQRT: Op = Op([VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er]);
pub const ROUND: Op =
    Op([VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae]);

/// The digits say which operands are multiplied, and then which is added.
pub const FUSED_132: Op =
    Op([VEX_Vfmadd132ps_ymm_ymm_ymmm256, EVEX_Vfmadd132ps_zmm_k1z_zmm_zmmm512b32_er]);
pub const FUSED_213: Op =
    Op([VEX_Vfmadd213ps_ymm_ymm_ymmm256, EVEX_Vfmadd213ps_zmm_k1z_zmm_zmmm512b32_er]);
pub const FUSED_231: Op =
    Op([VEX_Vfmadd231ps_ymm_ymm_ymmm256, EVEX_Vfmadd231ps_zmm_k1z_zmm_zmmm512b32_er]);

pub const AND: Op = Op([VEX_Vandps_ymm_ymm_ymmm256, EVEX_Vandps_zmm_k1z_zmm_zmmm512b32]);
pub const AND_NOT: Op = Op([VEX_Vandnps_ymm_ymm_ymmm256, EVEX_Vandnps_zmm_k1z_zmm_zmmm512b32]);
pub const OR: Op = Op([VEX_Vorps_ymm_ymm_ymmm256, EVEX_Vorps_zmm_k1z_zmm_zmmm512b32]);
pub const XOR: Op = Op([VEX_Vxorps_ymm_ymm_ymmm256, EVEX_Vxorps_zmm_k1z_zmm_zmmm512b32]);
pub const LEFT: Op = Op([VEX_Vpslld_ymm_ymm_imm8, EVEX_Vpslld_zmm_k1z_zmmm512b32_imm8]);
pub const RIGHT: Op = Op([VEX_Vpsrld_ymm_ymm_imm8, EVEX_Vpsrld_zmm_k1z_zmmm512b32_imm8]);

pub const WHOLE_ADD: Op = Op([VEX_Vpaddd_ymm_ymm_ymmm256, EVEX_Vpaddd_zmm_k1z_zmm_zmmm512b32]);
pub const WHOLE_MUL: Op = Op([VEX_Vpmulld_ymm_ymm_ymmm256, EVEX_Vpmulld_zmm_k1z_zmm_zmmm512b32]);
/// Of numbers with no sign.
pub const WHOLE_MIN: Op = Op([VEX_Vpminud_ymm_ymm_ymmm256, EVEX_Vpminud_zmm_k1z_zmm_zmmm512b32]);
pub const TO_WHOLE: Op = Op([VEX_Vcvttps2dq_ymm_ymmm256, EVEX_Vcvttps2dq_zmm_k1z_zmmm512b32_sae]);
pub const TO_FLOAT: Op = Op([VEX_Vcvtdq2ps_ymm_ymmm256, EVEX_Vcvtdq2ps_zmm_k1z_zmmm512b32_er]);

/// Their operands may change places.
pub const COMMUTING: [Op; 7] = [ADD, MUL, AND, OR, XOR, WHOLE_ADD, WHOLE_MUL];
