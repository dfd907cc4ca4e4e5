// Linear algebra over GF(2) and GF(2^128).
#pragma once

#include "vector.h"

namespace garblekit {

constexpr size_t kCacheLine = 64;

template <class V>
void xor_into(uint8_t* target, const uint8_t* source, size_t length) {
    size_t at = 0;
    for (; at + sizeof(typename V::Words) <= length; at += sizeof(typename V::Words)) {
        store<V>(target + at, load<V>(target + at) ^ load<V>(source + at));
    }
    for (; at + kBlock <= length; at += kBlock) {
        store_block(target + at, load_block(target + at) ^ load_block(source + at));
    }
    for (; at < length; at++) {
        target[at] ^= source[at];
    }
}

// Short items, eight at a time, as far as those go. Returns how many it has done.
template <class V, size_t ItemBlocks, bool OneSource>
GK_INLINE size_t xor_short_where(uint8_t* target, const uint8_t* source, const uint8_t* bits, size_t items) {
    using Words = typename V::Words;
    constexpr size_t kBlocks = 8 * ItemBlocks;
    for (size_t byte = 0; byte < items / 8; byte++) {
        const Words eight = Words{} + bits[byte];
        GK_UNROLL
        for (size_t block = 0; block < kBlocks; block += V::kBlocks) {
            const size_t at = (byte * kBlocks + block) * kBlock;
            const auto own =
                gather<V>([&](size_t i) { return in_both_halves(uint64_t{1} << ((block + i) / ItemBlocks)); });
            const Words added = load<V>(source + (OneSource ? block % ItemBlocks * kBlock : at));
            store<V>(target + at, load<V>(target + at) ^ (added & reinterpret_cast<Words>((eight & own) == own)));
        }
    }
    return items / 8 * 8;
}

template <class V, size_t ItemBlocks>
GK_INLINE size_t xor_short_where(uint8_t* target, const uint8_t* source, bool one_source, const uint8_t* bits,
                                 size_t items) {
    if (!one_source) {
        return xor_short_where<V, ItemBlocks, false>(target, source, bits, items);
    }
    // The one item is repeated to fill a vector.
    uint8_t repeated[ItemBlocks * sizeof(typename V::Words)];
    for (size_t at = 0; at < sizeof repeated; at += ItemBlocks * kBlock) {
        std::memcpy(repeated + at, source, ItemBlocks * kBlock);
    }
    const size_t done = xor_short_where<V, ItemBlocks, true>(target, repeated, bits, items);
    wipe(repeated);
    return done;
}

template <class V>
void xor_where(uint8_t* target, const uint8_t* source, size_t source_stride, const uint8_t* bits, size_t items,
               size_t item_bytes) {
    size_t item = 0;
    if (item_bytes == kBlock) {
        item = xor_short_where<V, 1>(target, source, source_stride == 0, bits, items);
    } else if (item_bytes == 2 * kBlock) {
        item = xor_short_where<V, 2>(target, source, source_stride == 0, bits, items);
    }
    target += item * item_bytes;
    source += item * source_stride;
    for (; item < items; item++, target += item_bytes, source += source_stride) {
        uint64_t mask = -(bits_from(bits, item) & 1);
        // Hides from the optimiser that the mask has two values, so that it cannot branch on the secret bit.
        __asm__("" : "+r"(mask));
        size_t at = 0;
        for (; at + sizeof(typename V::Words) <= item_bytes; at += sizeof(typename V::Words)) {
            store<V>(target + at, load<V>(target + at) ^ (load<V>(source + at) & mask));
        }
        for (; at < item_bytes; at += kBlock) {
            store_block(target + at, load_block(target + at) ^ (load_block(source + at) & in_both_halves(mask)));
        }
    }
}

template <class V>
void select(const uint8_t* pair, const uint8_t* bits, size_t items, size_t item_bytes, uint8_t* target) {
    const uint8_t* const second = pair + items * item_bytes;
    for (size_t item = 0; item < items; item++) {
        uint64_t mask = -(bits_from(bits, item) & 1);
        // Hides from the optimiser that the mask has two values, so that it cannot branch on the secret bit.
        __asm__("" : "+r"(mask));
        for (size_t at = item * item_bytes; at < (item + 1) * item_bytes; at += kBlock) {
            const Block first = load_block(pair + at);
            store_block(target + at, first ^ ((first ^ load_block(second + at)) & in_both_halves(mask)));
        }
    }
}

template <class V>
void copy_blocks(const uint8_t* source, size_t source_stride, uint8_t* target, size_t target_stride, size_t count) {
    _Pragma("GCC unroll 4") for (size_t block = 0; block < count; block++) {
        store_block(target + block * target_stride, load_block(source + block * source_stride));
    }
}

// Zero just if the bytes are equal.
template <class V>
uint64_t difference(const uint8_t* a, const uint8_t* b, size_t length) {
    using Words = typename V::Words;
    Words found{};
    size_t at = 0;
    for (; at + sizeof found <= length; at += sizeof found) {
        found |= load<V>(a + at) ^ load<V>(b + at);
    }
    found |= load_part<V>(a + at, length - at) ^ load_part<V>(b + at, length - at);
    uint64_t any = 0;
    for (size_t i = 0; i < 2 * V::kBlocks; i++) {
        any |= found[i];
    }
    return any;
}

template <class V>
bool xor_gathered(const Gathering& gathering) {
    // A copy, so that the stores cannot be taken to change it.
    const Gathering job = gathering;
    constexpr size_t kAhead = 64;
    const auto index_at = [&](size_t item) {
        uint32_t index = 0;
        std::memcpy(&index, job.indexes + item * sizeof index, sizeof index);
        return size_t{index};
    };
    for (size_t item = 0; item < job.count; item++) {
        const size_t later = index_at(item + kAhead < job.count ? item + kAhead : item);
        const size_t index = index_at(item);
        if (index >= job.source_items || later >= job.source_items) {
            return false;
        }
        // Into the second-level cache, which can wait for more lines at once than the first.
        __builtin_prefetch(job.source + later * job.item_bytes, 0, 2);
        xor_into<V>(job.target + item * job.item_bytes, job.source + index * job.item_bytes, job.item_bytes);
    }
    return true;
}

// The method of the four Russians. Only the public matrix picks among the sums.
template <class V>
void multiply_rows(const RowProduct& job) {
    using Words = typename V::Words;
    Words sums[kMaxMultipliedRows / 4][16];
    const size_t groups = job.in_rows / 4;
    for (size_t left = 0; left < job.row_bytes; left += sizeof(Words)) {
        const size_t width = job.row_bytes - left < sizeof(Words) ? job.row_bytes - left : sizeof(Words);
        for (size_t group = 0; group < groups; group++) {
            sums[group][0] = Words{};
            GK_UNROLL
            for (size_t bit = 0; bit < 4; bit++) {
                const Words row = load_part<V>(job.in + (4 * group + bit) * job.row_bytes + left, width);
                for (size_t lower = 0; lower < size_t{1} << bit; lower++) {
                    sums[group][lower + (size_t{1} << bit)] = sums[group][lower] ^ row;
                }
            }
        }
        const uint8_t* matrix = job.matrix;
        for (size_t row = 0; row < job.out_rows; row++) {
            uint8_t* out = job.out + row * job.row_bytes + left;
            Words sum = load_part<V>(out, width);
            _Pragma("GCC unroll 4") for (size_t group = 0; group < groups; group += 2, matrix++) {
                sum ^= sums[group][*matrix & 15] ^ sums[group + 1][*matrix >> 4];
            }
            scatter<V>(sum, [&](size_t i, Block block) {
                if (i * kBlock < width) {
                    store_block(out + i * kBlock, block);
                }
            });
        }
    }
    wipe(sums);
}

// One step in transposing V::kBlocks squares of 128 by 128 bits at once, between two rows that lie Size apart. The
// steps from 64 down to 8 interleave bytes, which together transposes those. The smaller ones swap off-diagonal
// quarters.
template <class V, size_t Size>
GK_INLINE void swap_quarters(typename V::Words& upper, typename V::Words& lower) {
    const auto was = upper;
    if constexpr (Size >= 8) {
        upper = V::interleave_low(was, lower);
        lower = V::interleave_high(was, lower);
    } else {
        constexpr uint64_t kKept = ~uint64_t{0} / ((uint64_t{1} << Size) + 1);
        const auto moved = ((was >> Size) ^ lower) & kKept;
        upper ^= moved << Size;
        lower ^= moved;
    }
}

// All the steps from Size down to Step, among N rows that lie Step apart and so stay in registers.
template <class V, size_t Size, size_t Step, size_t N>
GK_INLINE void swap_among(typename V::Words (&rows)[N]) {
    constexpr size_t kApart = Size / Step;
    GK_UNROLL
    for (size_t pair = 0; pair < N / 2; pair++) {
        const size_t row = pair / kApart * 2 * kApart + pair % kApart;
        swap_quarters<V, Size>(rows[row], rows[row + kApart]);
    }
    if constexpr (Size > Step) {
        swap_among<V, Size / 2, Step>(rows);
    }
}

// The steps from 64 to 16, on 128 rows of so many bytes. It reads whole cache lines, since the rows may evict each
// other, and meanwhile fetches the memory of the result.
template <class V, size_t Vectors>
GK_INLINE void start_squares(const uint8_t* in, size_t in_stride, size_t bytes, typename V::Words (*squares)[128],
                             const uint8_t* out) {
    constexpr size_t kWidth = sizeof(typename V::Words);
    for (size_t first = 0; first < 16; first++, in += in_stride) {
        GK_UNROLL
        for (size_t v = 0; v < Vectors; v++) {
            typename V::Words rows[8];
            GK_UNROLL
            for (size_t i = 0; i < 8; i++) {
                rows[i] = load_part<V>(in + 16 * i * in_stride + v * kWidth, bytes - v * kWidth);
            }
            GK_UNROLL
            for (size_t line = 0; line < 8 * kWidth / kCacheLine; line++, out += kCacheLine) {
                __builtin_prefetch(out);
            }
            swap_among<V, 64, 16>(rows);
            GK_UNROLL
            for (size_t i = 0; i < 8; i++) {
                squares[v][first + 16 * i] = rows[i];
            }
        }
    }
}

// The steps from 8 to 1. Each half of sixteen rows takes its own results of the first, so that it fits the registers.
template <class V>
GK_INLINE void finish_squares(const typename V::Words (&squares)[128], size_t bytes, uint8_t* out, size_t out_stride) {
    for (size_t first = 0; first < 128; first += 16) {
        GK_UNROLL
        for (size_t half = 0; half < 2; half++, out += 8 * out_stride) {
            typename V::Words rows[8];
            GK_UNROLL
            for (size_t i = 0; i < 8; i++) {
                const auto upper = squares[first + i];
                const auto lower = squares[first + 8 + i];
                rows[i] = half == 0 ? V::interleave_low(upper, lower) : V::interleave_high(upper, lower);
            }
            swap_among<V, 4, 1>(rows);
            GK_UNROLL
            for (size_t i = 0; i < 8; i++) {
                scatter<V>(rows[i], [&](size_t square, Block block) {
                    if (square * kBlock < bytes) {
                        store_block(out + (square * 128 + i) * out_stride, block);
                    }
                });
            }
        }
    }
}

// 128 rows.
template <class V>
GK_INLINE void transpose_band(const uint8_t* in, size_t row_bytes, uint8_t* out, size_t out_stride) {
    constexpr size_t kWidth = sizeof(typename V::Words);
    constexpr size_t kVectors = kCacheLine / kWidth;
    typename V::Words squares[kVectors][128];
    size_t left = 0;
    for (; left + kCacheLine <= row_bytes; left += kCacheLine) {
        start_squares<V, kVectors>(in + left, row_bytes, kCacheLine, squares, out + left * 8 * out_stride);
        for (size_t v = 0; v < kVectors; v++) {
            finish_squares<V>(squares[v], kWidth, out + (left + v * kWidth) * 8 * out_stride, out_stride);
        }
    }
    for (; left < row_bytes; left += kWidth) {
        start_squares<V, 1>(in + left, row_bytes, row_bytes - left, squares, out + left * 8 * out_stride);
        finish_squares<V>(squares[0], row_bytes - left, out + left * 8 * out_stride, out_stride);
    }
    wipe(squares);
}

template <class V>
void transpose(const uint8_t* in, size_t rows, size_t row_bytes, uint8_t* out) {
    if (rows == 128) {
        // This usual case is compiled for its constant stride.
        transpose_band<V>(in, row_bytes, out, kBlock);
        return;
    }
    for (size_t top = 0; top < rows; top += 128) {
        transpose_band<V>(in + top * row_bytes, row_bytes, out + top / 8, rows / 8);
    }
}

// sum += Σ row[j]·coefficients[j] modulo x^128 + x^7 + x^2 + x + 1, reduced once at the end.
template <class V>
void gf128_sum(const uint8_t* row, const uint8_t* coefficients, size_t blocks, uint8_t* sum) {
    // It trades a multiplication for two shuffles, which compete for the same unit at the widest vectors.
    constexpr bool kKaratsuba = V::kBlocks < 4;
    typename V::Words low{};
    typename V::Words middle{};
    typename V::Words high{};
    const auto add = [&](typename V::Words a, typename V::Words b) {
        low ^= V::template multiply<0x00>(a, b);
        high ^= V::template multiply<0x11>(a, b);
        if constexpr (kKaratsuba) {
            middle ^= V::template multiply<0x00>(a ^ V::swap_halves(a), b ^ V::swap_halves(b));
        } else {
            middle ^= V::template multiply<0x01>(a, b);
            middle ^= V::template multiply<0x10>(a, b);
        }
    };
    const size_t length = blocks * kBlock;
    size_t at = 0;
    for (; at + sizeof low <= length; at += sizeof low) {
        add(load<V>(row + at), load<V>(coefficients + at));
    }
    if (at < length) {
        add(load_part<V>(row + at, length - at), load_part<V>(coefficients + at, length - at));
    }
    if constexpr (kKaratsuba) {
        middle ^= low ^ high;
    }
    const auto polynomial = repeat<V>(0, 0x87);
    const auto upper_half = repeat<V>(~uint64_t{0}, 0);
    middle ^= V::template multiply<0x01>(high, polynomial) ^ (V::swap_halves(high) & upper_half);
    low ^= V::template multiply<0x01>(middle, polynomial) ^ (V::swap_halves(middle) & upper_half);
    scatter<V>(low, [&](size_t /*square*/, Block part) { store_block(sum, load_block(sum) ^ part); });
}

}  // namespace garblekit
