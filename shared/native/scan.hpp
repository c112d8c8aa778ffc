// Scan lines of the form "label: [a, b, c] [a, b, c] ...", where all of them are decimal numbers.
// Blanks, tabs and commas only separate. Numbers are correctly rounded, and must be finite.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "threads.hpp"

namespace twinbench::scan {

enum Kind { blank, no_colon, malformed, sound };

// All doubles, so that a binding can hand the lines over as one matrix. The last three are 0
// unless the line is sound.
struct Line {
    double start, kind, label, row_count;
    double fractional_rows;  // rows with a fraction in any number but the last
};
constexpr std::size_t line_fields = sizeof(Line) / sizeof(double);

// What one thread found in one piece of the text.
struct Piece {
    std::vector<Line> lines;
    std::vector<double> last_numbers;
};

// Every loop below stops at a newline, and `require_lines` makes sure that there is one.
inline void require_lines(const char* text, std::size_t size) {
    if (size && text[size - 1] != '\n') throw std::invalid_argument("The last line has no end.");
}

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }

inline bool is_in_number(char c) {
    return is_digit(c) || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
}

inline const char* skip_separators(const char* p) {
    while (*p == ' ' || *p == ',' || *p == '\t') ++p;
    return p;
}

inline const char* add_digits(const char* p, std::uint64_t& value) {
    for (; is_digit(*p); ++p) value = 10 * value + static_cast<unsigned>(*p - '0');
    return p;
}

// A number without sign: the digits [begin, digits_end), `decimals` of them after a point.
inline const char* read_long_number(const char* begin, const char* digits_end,
                                    std::ptrdiff_t decimals, double& value) {
    const char* p = digits_end;
    long long exponent = 0;
    if (*p == 'e' || *p == 'E') {
        const bool negative = *++p == '-';
        if (negative || *p == '+') ++p;
        if (!is_digit(*p)) return nullptr;
        for (; is_digit(*p); ++p) exponent = std::min(10 * exponent + (*p - '0'), 1LL << 40);
        if (negative) exponent = -exponent;
    }
    if (is_in_number(*p)) return nullptr;
#ifdef __cpp_lib_to_chars
    if (std::from_chars(begin, p, value).ec == std::errc()) return p;
#endif
    // strtod also tells underflow from overflow. Without a point, the locale plays no part.
    std::string word(begin, digits_end);
    word.erase(std::remove(word.begin(), word.end(), '.'), word.end());
    value = std::strtod((word + 'e' + std::to_string(exponent - decimals)).c_str(), nullptr);
    return std::isfinite(value) ? p : nullptr;
}

// Returns the end of the number at `p`, or null if there is none. Sets `has_fraction` if so.
inline const char* read_number(const char* p, double& value, bool& has_fraction) {
    static constexpr double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = *p == '-';
    if (negative || *p == '+') ++p;
    const char* const begin = p;
    std::uint64_t whole = 0;
    p = add_digits(p, whole);
    std::ptrdiff_t digits = p - begin, decimals = 0;
    if (*p == '.') {
        const char* const first = p + 1;
        p = add_digits(first, whole);
        decimals = p - first;
        digits += decimals;
    }
    if (digits == 0) return nullptr;
    if (digits <= 15 && !is_in_number(*p)) {
        // Both operands are exact, so the one division rounds correctly.
        value = static_cast<double>(static_cast<std::int64_t>(whole));
        if (decimals) {
            value /= powers[decimals];
            has_fraction |= value != static_cast<double>(static_cast<std::int64_t>(value));
        }
    } else {
        p = read_long_number(begin, p, decimals, value);
        if (!p) return nullptr;
        has_fraction |= value != std::floor(value);
    }
    if (negative) value = -value;
    return p;
}

constexpr int window = 32;  // how many bytes `skip_whole_numbers` looks at

// A bit for each byte of the window at `p`, set unless that byte is a digit.
inline std::uint64_t non_digits(const char* p) {
    std::uint64_t bits = 0;
    constexpr std::uint64_t each = 0x0101010101010101;
    for (int k = 0; k < window; k += 8) {
        std::uint64_t word;
        std::memcpy(&word, p + k, sizeof word);
        word ^= '0' * each;
        const std::uint64_t tops = (((word & 127 * each) + (128 - 10) * each) | word) & 128 * each;
        bits |= tops * 0x0002040810204081 >> 56 << k;  // The product gathers the bytes' top bits.
    }
    return bits;
}

// Passes over `count` whole numbers that each end in ", ", or returns null if they are not there.
// No branch depends on their lengths, which a processor could not foresee.
inline const char* skip_whole_numbers(const char* p, int count) {
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    std::uint64_t others = non_digits(p);
    int start = 0;
    for (; count > 0; --count) {
        const int end = __builtin_ctzll(others | 1ULL << (window - 2));
        if (end <= start || std::memcmp(p + end, ", ", 2)) return nullptr;
        others &= others - 1;
        others &= others - 1;
        start = end + 2;
    }
    return p + start;
#else
    return nullptr;
#endif
}

// Appends the rows' numbers, or only each one's last. Returns the newline, or null if unsound.
template <bool all_numbers>
const char* read_line(const char* p, const char* text_end, int width, Line& line,
                      std::vector<double>& numbers) {
    bool unused = false;
    p = read_number(skip_separators(p), line.label, unused);
    if (!p || *(p = skip_separators(p)) != ':') return nullptr;
    while (*(p = skip_separators(p + 1)) == '[') {
        ++p;
        double value = 0;
        bool has_fraction = false;
        const char* const last =
            all_numbers || text_end - p <= window ? nullptr : skip_whole_numbers(p, width - 1);
        if (last) p = last;
        for (int column = 1; !last && column < width; ++column) {
            if (!(p = read_number(skip_separators(p), value, has_fraction))) return nullptr;
            if (all_numbers) numbers.push_back(value);
        }
        p = read_number(skip_separators(p), value, unused);
        if (!p || *(p = skip_separators(p)) != ']') return nullptr;
        numbers.push_back(value);
        line.row_count += 1;
        line.fractional_rows += has_fraction;
    }
    return *p == '\n' ? p : nullptr;
}

inline Kind kind_of_unsound(const char* begin, const char* end) {
    if (std::find(begin, end, ':') != end) return malformed;
    return std::any_of(begin, end, [](unsigned char c) { return c > ' '; }) ? no_colon : blank;
}

// Scans the lines that start in [begin, end).
inline Piece scan_piece(const char* text, std::size_t size, std::size_t begin, std::size_t end,
                        int width) {
    Piece piece;
    piece.last_numbers.reserve((end - begin) / 16);
    const char* p = begin ? std::find(text + begin - 1, text + end, '\n') : text;
    if (begin && p < text + end) ++p;
    while (p < text + end) {
        Line line{static_cast<double>(p - text), sound, 0, 0, 0};
        const std::size_t before = piece.last_numbers.size();
        const char* newline = read_line<false>(p, text + size, width, line, piece.last_numbers);
        if (!newline) {
            for (newline = p; *newline != '\n';) ++newline;
            line = {line.start, static_cast<double>(kind_of_unsound(p, newline)), 0, 0, 0};
            piece.last_numbers.resize(before);
        }
        piece.lines.push_back(line);
        p = newline + 1;
    }
    return piece;
}

// Every line of a text, and the last number of each row of the sound ones.
class Scan {
public:
    Scan(const char* text, std::size_t size, int width, int threads, std::size_t grain = 1 << 16)
        : pieces_((size + grain - 1) / grain) {
        require_lines(text, size);
        parallel_for(size, grain, threads, [&](std::size_t begin, std::size_t end) {
            pieces_[begin / grain] = scan_piece(text, size, begin, end, width);
        });
        for (const Piece& piece : pieces_) {
            line_count += piece.lines.size();
            row_count += piece.last_numbers.size();
        }
    }

    // Fills line_count x line_fields and row_count values.
    void copy_to(double* lines, double* last_numbers) const {
        for (const Piece& piece : pieces_) {
            for (const Line& line : piece.lines) {
                std::memcpy(lines, &line, sizeof line);
                lines += line_fields;
            }
            const std::vector<double>& numbers = piece.last_numbers;
            last_numbers = std::copy(numbers.begin(), numbers.end(), last_numbers);
        }
    }

    std::size_t line_count = 0, row_count = 0;

private:
    std::vector<Piece> pieces_;
};

// All numbers in the rows of the sound lines that start at these offsets.
inline std::vector<double> rows_at(const char* text, std::size_t size, int width,
                                   const double* starts, std::size_t count) {
    require_lines(text, size);
    std::vector<double> numbers;
    for (std::size_t k = 0; k < count; ++k) {
        Line line{};
        if (!(starts[k] >= 0 && starts[k] < static_cast<double>(size)) ||
            !read_line<true>(text + static_cast<std::size_t>(starts[k]), text + size, width, line,
                             numbers)) {
            throw std::invalid_argument("No sound line starts there.");
        }
    }
    return numbers;
}

}  // namespace twinbench::scan
