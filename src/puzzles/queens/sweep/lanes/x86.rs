//! Eight lanes with AVX2, and sixteen with AVX-512.

use std::arch::x86_64::*;

use super::{Lanes, packings};

#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

/// Aligned, so that no shuffle lies across two cache lines.
#[repr(align(32))]
struct Packings([[u32; 8]; 256]);

static PACKINGS: Packings = Packings(packings());

// SAFETY: in each operation, `self` or the caller vouches for the instructions.
impl Lanes for Avx2 {
    const WIDTH: usize = 8;

    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        Self(unsafe { _mm256_loadu_si256(from.cast()) })
    }

    #[inline(always)]
    unsafe fn pack(self, keep: u32, to: *mut u32) {
        unsafe {
            let order = Self::load(PACKINGS.0[usize::from(keep as u8)].as_ptr());
            _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(self.0, order.0));
        }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(unsafe { _mm256_min_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self.and(Self(unsafe { _mm256_sub_epi32(_mm256_setzero_si256(), self.0) }))
    }

    #[inline(always)]
    fn left(self, by: Self) -> Self {
        Self(unsafe { _mm256_sllv_epi32(self.0, by.0) })
    }

    #[inline(always)]
    fn right(self, by: Self) -> Self {
        Self(unsafe { _mm256_srlv_epi32(self.0, by.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        let zero = unsafe { _mm256_castsi256_ps(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256())) };
        unsafe { _mm256_movemask_ps(zero) }.cast_unsigned() ^ 0xff
    }
}

// SAFETY: in each operation, `self` or the caller vouches for the instructions.
impl Lanes for Avx512 {
    const WIDTH: usize = 16;

    #[inline(always)]
    unsafe fn splat(word: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(word.cast_signed()) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        Self(unsafe { _mm512_loadu_si512(from.cast()) })
    }

    #[inline(always)]
    unsafe fn pack(self, keep: u32, to: *mut u32) {
        // Compressing straight to memory is microcoded on some processors.
        unsafe { _mm512_storeu_si512(to.cast(), _mm512_maskz_compress_epi32(keep as u16, self.0)) }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm512_or_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(unsafe { _mm512_min_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self.and(Self(unsafe { _mm512_sub_epi32(_mm512_setzero_si512(), self.0) }))
    }

    #[inline(always)]
    fn left(self, by: Self) -> Self {
        Self(unsafe { _mm512_sllv_epi32(self.0, by.0) })
    }

    #[inline(always)]
    fn right(self, by: Self) -> Self {
        Self(unsafe { _mm512_srlv_epi32(self.0, by.0) })
    }

    #[inline(always)]
    fn nonzero(self) -> u32 {
        unsafe { _mm512_test_epi32_mask(self.0, self.0) }.into()
    }
}
