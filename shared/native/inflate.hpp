// Deflate (RFC 1951), for MATLAB, whose own decoder needs Java and cannot stop at a size.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace twinbench::inflate {

using Bytes = std::vector<std::uint8_t>;

// Thrown for a stream that is cut short or makes no sense.
struct Damaged {};

inline void expect(bool condition) {
    if (!condition) throw Damaged();
}

// Reads each byte from its lowest bit up.
class Bits {
public:
    Bits(const std::uint8_t* data, std::size_t size) : data_(data), size_(size) {}

    // The next 16 bits. Those past the end are zeros.
    unsigned peek() const {
        const std::size_t at = bit_ / 8;
        const auto byte = [&](std::size_t k) -> unsigned { return k < size_ ? data_[k] : 0; };
        return (byte(at) | byte(at + 1) << 8 | byte(at + 2) << 16) >> bit_ % 8 & 0xffff;
    }

    unsigned take(int count) {
        const unsigned value = peek() & ((1u << count) - 1);
        bit_ += count;
        expect(bit_ <= 8 * size_);
        return value;
    }

    void align() { bit_ = 8 * bytes_used(); }
    std::size_t bytes_used() const { return (bit_ + 7) / 8; }

private:
    const std::uint8_t* data_;
    std::size_t size_, bit_ = 0;
};

// A canonical Huffman code, given by the width of each symbol's word.
class Code {
public:
    Code(const std::uint8_t* widths, int count) {
        for (int symbol = 0; symbol < count; ++symbol) ++of_width_[widths[symbol]];
        int place[kWidest + 1] = {}, word[kWidest + 1] = {};
        for (int width = 2; width <= kWidest; ++width) {
            place[width] = place[width - 1] + of_width_[width - 1];
            word[width] = 2 * (word[width - 1] + of_width_[width - 1]);
        }
        expect(word[kWidest] + of_width_[kWidest] <= 1 << kWidest);
        for (int symbol = 0; symbol < count; ++symbol) {
            const int width = widths[symbol];
            if (width == 0) continue;
            sorted_[place[width]++] = symbol;
            if (width > kQuick) continue;
            int reversed = 0;
            for (int k = 0; k < width; ++k) reversed = 2 * reversed + (word[width] >> k & 1);
            ++word[width];
            const int entry = 16 * symbol + width;
            for (int k = reversed; k < 1 << kQuick; k += 1 << width) quick_[k] = entry;
        }
    }

    int take(Bits& bits) const {
        if (const int entry = quick_[bits.peek() % (1 << kQuick)]) {
            bits.take(entry % 16);
            return entry / 16;
        }
        // A long word is rare, so it is read bit by bit. `rank` counts among those of its width.
        for (int width = 1, rank = 0, place = 0; width <= kWidest; ++width) {
            rank = 2 * rank + int(bits.take(1));
            if (rank < of_width_[width]) return sorted_[place + rank];
            rank -= of_width_[width];
            place += of_width_[width];
        }
        throw Damaged();
    }

private:
    static constexpr int kWidest = 15, kQuick = 10;
    int of_width_[kWidest + 1] = {}, sorted_[288] = {}, quick_[1 << kQuick] = {};
};

// The widths of a block's literal and length words, then those of its distance words.
struct Widths {
    Bytes all;
    int literals;
};

inline Widths fixed_widths() {
    Bytes all(144, 8);
    all.resize(256, 9);
    all.resize(280, 7);
    all.resize(288, 8);
    all.resize(320, 5);
    return {all, 288};
}

inline Widths stated_widths(Bits& bits) {
    const unsigned literals = 257 + bits.take(5);
    const unsigned total = literals + 1 + bits.take(5);
    const int order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    std::uint8_t code_widths[19] = {};
    for (unsigned k = 0, count = 4 + bits.take(4); k < count; ++k) {
        code_widths[order[k]] = std::uint8_t(bits.take(3));
    }
    const Code code(code_widths, 19);
    Bytes all;
    while (all.size() < total) {
        const int symbol = code.take(bits);
        if (symbol < 16) {
            all.push_back(std::uint8_t(symbol));
        } else if (symbol == 16) {
            expect(!all.empty());
            const std::uint8_t last = all.back();
            all.resize(all.size() + 3 + bits.take(2), last);
        } else {
            all.resize(all.size() + (symbol == 17 ? 3 + bits.take(3) : 11 + bits.take(7)), 0);
        }
    }
    expect(all.size() == total);
    return {all, int(literals)};
}

inline void copy_stored(Bits& bits, Bytes& out) {
    bits.align();
    const unsigned count = bits.take(16);
    expect(count + bits.take(16) == 0xffff);
    for (unsigned k = 0; k < count; ++k) out.push_back(std::uint8_t(bits.take(8)));
}

// Lengths and distances come in runs of `run` symbols, each run with one more extra bit.
inline unsigned with_extra_bits(Bits& bits, int symbol, int run) {
    if (symbol < run) return symbol;
    const int extra = symbol / run - 1;
    return ((run + symbol % run) << extra) + bits.take(extra);
}

inline void decode_block(Bits& bits, const Widths& widths, double limit, Bytes& out) {
    const Code literals(widths.all.data(), widths.literals);
    const Code distances(widths.all.data() + widths.literals,
                         int(widths.all.size()) - widths.literals);
    while (double(out.size()) <= limit) {
        const int symbol = literals.take(bits);
        if (symbol == 256) return;
        if (symbol < 256) {
            out.push_back(std::uint8_t(symbol));
            continue;
        }
        expect(symbol <= 285);
        const std::size_t count = symbol == 285 ? 258 : 3 + with_extra_bits(bits, symbol - 257, 4);
        const int reach = distances.take(bits);
        expect(reach < 30);
        const std::size_t distance = 1 + with_extra_bits(bits, reach, 2), end = out.size();
        expect(distance <= end);
        out.resize(end + count);
        // The copy may overlap its own source.
        std::uint8_t* const data = out.data();
        for (std::size_t k = end; k < end + count; ++k) data[k] = data[k - distance];
    }
}

// Decodes one stream. It stops early once there are more than `limit` bytes.
inline Bytes decode(Bits& bits, double limit) {
    Bytes out;
    for (bool last = false; !last && double(out.size()) <= limit;) {
        last = bits.take(1);
        const unsigned kind = bits.take(2);
        expect(kind < 3);
        if (kind == 0) {
            copy_stored(bits, out);
        } else {
            decode_block(bits, kind == 1 ? fixed_widths() : stated_widths(bits), limit, out);
        }
    }
    return out;
}

}  // namespace twinbench::inflate
