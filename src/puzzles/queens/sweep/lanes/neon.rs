//! Four lanes with NEON.

use std::arch::aarch64::*;

use super::{Lanes, packings};

#[derive(Clone, Copy)]
pub struct Neon(uint32x4_t);

static PACKINGS: [[u32; 4]; 16] = packings();

// SAFETY: in each operation, `self` or the caller vouches for the instructions.
impl Lanes for Neon {
    const WIDTH: usize = 4;

    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { vdupq_n_u32(word) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        Self(unsafe { vld1q_u32(from) })
    }

    #[inline(always)]
    unsafe fn pack(self, keep: u32, to: *mut u32) {
        unsafe {
            // NEON shuffles bytes, and lane i is the bytes 4i to 4i + 3.
            let lanes = vld1q_u32(PACKINGS[keep as usize % 16].as_ptr());
            let bytes = vreinterpretq_u8_u32(vmlaq_n_u32(vdupq_n_u32(0x0302_0100), lanes, 0x0404_0404));
            vst1q_u32(to, vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(self.0), bytes)));
        }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { vorrq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { vandq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { vbicq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(unsafe { vminq_u32(self.0, other.0) })
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self.and(Self(unsafe { vsubq_u32(vdupq_n_u32(0), self.0) }))
    }

    #[inline(always)]
    fn left(self, by: Self) -> Self {
        Self(unsafe { vshlq_u32(self.0, vreinterpretq_s32_u32(by.0)) })
    }

    #[inline(always)]
    fn right(self, by: Self) -> Self {
        Self(unsafe { vshlq_u32(self.0, vnegq_s32(vreinterpretq_s32_u32(by.0))) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        unsafe { vaddvq_u32(vandq_u32(vtstq_u32(self.0, self.0), vld1q_u32([1, 2, 4, 8].as_ptr()))) }
    }
}
