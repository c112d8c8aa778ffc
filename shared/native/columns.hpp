// Scan a JSON document into columns: one for all the values that lie at the same path.
//
// The document is a column of one row. The members of a column's lists lie end to end in another,
// and each key of its objects has one with the same rows as it. So a list of records becomes a
// column for each key, and no record is ever built.
//
// On request, an object whose keys are whole numbers in plain digits is taken as a numbered list.
// Its values are members, and its keys lie in a column beside them, where they may repeat.
#pragma once

#include <cstdlib>
#include <cstring>
#include <deque>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scan.hpp"

namespace twinbench::columns {

// A document with more paths than this is keyed by its data. It also bounds the recursion.
constexpr std::size_t most_columns = 256;

// An array that grows by realloc, which moves a large block without copying it.
template <class T>
class Buffer {
public:
    void push(T value) {
        if (size_ == room_) grow();
        data_.get()[size_++] = value;
    }

    const T* data() const { return data_.get(); }
    std::size_t size() const { return size_; }

private:
    void grow() {
        const std::size_t room = 2 * room_ + 16;
        void* const larger = std::realloc(data_.get(), room * sizeof(T));
        if (!larger) throw std::bad_alloc();
        data_.release();
        data_.reset(static_cast<T*>(larger));
        room_ = room;
    }

    struct Free {
        void operator()(T* block) const { std::free(block); }
    };
    std::unique_ptr<T, Free> data_;
    std::size_t size_ = 0, room_ = 0;
};

// In place of a key, for the columns of lists' members and of numbered lists' keys.
constexpr double of_members = -1, of_numbers = -2;

// A kind is one of { [ " t f, # for a numbered list, n for a number, z for null, or a blank where
// the key is absent.
// A value is the number, a list's length, or a string's place among the texts; else 0.
struct Column {
    Buffer<unsigned char> kinds;
    Buffer<double> values;
    int place = 0, parent = -1;
    double key = of_members;  // or its place among the texts

    std::string_view spelling;  // of the key
    Column *members = nullptr, *numbers = nullptr;
    std::vector<Column*> fields;
    std::string_view last_text;
    double last_place = -1;

    void push(char kind, double value) {
        kinds.push(static_cast<unsigned char>(kind));
        values.push(value);
    }
};

class Scan {
public:
    Scan(const char* text, std::size_t size, bool numbered = false)
        : p_(text), end_(text + size), gaps_left_(size), numbered_(numbered) {
        while (end_ > p_ && is_blank(end_[-1])) --end_;
        // This last bracket also stops every number.
        if (end_ == p_ || (end_[-1] != ']' && end_[-1] != '}')) return;
        is_plain = read_value(columns.emplace_back()) && p_ == end_;
        for (Column& column : columns) {
            if (column.key < 0) continue;
            is_plain = is_plain && pad(column, columns[column.parent].kinds.size());
        }
        texts += ']';
    }

    // False, and the rest of no use, unless the document is strict JSON apart from NaN and
    // Infinity, no key is escaped or repeated, and the columns are few and not nearly empty.
    bool is_plain = false;
    std::deque<Column> columns;  // each after its parent
    // The distinct strings as a JSON list. They are not checked: that is left to their decoder.
    std::string texts = "[";

private:
    static bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

    // The next character that is not blank, or 0 at the end.
    char peek() {
        if (p_ == end_) return 0;
        while (is_blank(*p_)) ++p_;
        return *p_;
    }

    bool take(char mark) {
        if (peek() != mark) return false;
        ++p_;
        return true;
    }

    bool read_value(Column& column) {
        using Limits = std::numeric_limits<double>;
        constexpr double infinity = Limits::infinity();
        switch (peek()) {
            case '{': return read_object(column);
            case '[': return read_list(column);
            case '"': return read_text(column);
            case 't': return read_word(column, "true", 't', 0);
            case 'f': return read_word(column, "false", 'f', 0);
            case 'n': return read_word(column, "null", 'z', 0);
            case 'N': return read_word(column, "NaN", 'n', Limits::quiet_NaN());
            case 'I': return read_word(column, "Infinity", 'n', infinity);
            case 0: return false;
            default: return read_number(column) || read_word(column, "-Infinity", 'n', -infinity);
        }
    }

    bool read_word(Column& column, std::string_view word, char kind, double value) {
        if (std::string_view(p_, end_ - p_).substr(0, word.size()) != word) return false;
        p_ += word.size();
        column.push(kind, value);
        return true;
    }

    bool read_number(Column& column) {
        // JSON wants a digit on both sides of a point, and no leading zero or plus sign.
        const char* const first = p_ + (*p_ == '-');
        const char* point = first;
        while (scan::is_digit(*point)) ++point;
        if (point == first || (*first == '0' && point > first + 1)) return false;
        if (*point == '.' && !scan::is_digit(point[1])) return false;
        double value = 0;
        bool unused = false;
        const char* const after = scan::read_number(p_, value, unused);
        if (!after) return false;
        p_ = after;
        column.push('n', value);
        return true;
    }

    bool read_string(std::string_view& spelling) {
        if (!take('"')) return false;
        const char* const first = p_;
        for (; p_ < end_ && *p_ != '"'; ++p_) {
            if (*p_ == '\\' && ++p_ == end_) return false;
        }
        spelling = std::string_view(first, p_ - first);
        return p_ < end_ && take('"');
    }

    bool read_text(Column& column) {
        std::string_view spelling;
        if (!read_string(spelling)) return false;
        if (column.last_place < 0 || spelling != column.last_text) {
            column.last_text = spelling;
            column.last_place = place_of(spelling);
        }
        column.push('"', column.last_place);
        return true;
    }

    bool read_list(Column& column) {
        ++p_;
        std::size_t count = 0;
        if (!take(']')) {
            if (!column.members && !(column.members = add_column(column))) return false;
            do {
                if (!read_value(*column.members)) return false;
                ++count;
            } while (take(','));
            if (!take(']')) return false;
        }
        column.push('[', static_cast<double>(count));
        return true;
    }

    bool read_object(Column& column) {
        ++p_;
        if (numbered_ && peek() == '"' && scan::is_digit(p_[1])) return read_numbered(column);
        const std::size_t row = column.kinds.size();
        column.push('{', 0);
        if (take('}')) return true;
        std::size_t position = 0;
        do {
            std::string_view key;
            if (!read_string(key) || !take(':')) return false;
            Column* const field = field_of(column, key, position++);
            if (!field || !pad(*field, row) || !read_value(*field)) return false;
        } while (take(','));
        return take('}');
    }

    bool read_numbered(Column& column) {
        if (!column.members && !(column.members = add_column(column))) return false;
        if (!column.numbers && !(column.numbers = add_column(column))) return false;
        column.numbers->key = of_numbers;
        std::size_t count = 0;
        do {
            if (!take('"')) return false;
            const char* const first = p_;
            std::uint64_t number = 0;
            p_ = scan::add_digits(first, number);
            const std::ptrdiff_t digits = p_ - first, most_digits = *first == '0' ? 1 : 15;
            if (!digits || digits > most_digits || *p_++ != '"') return false;
            column.numbers->push('n', static_cast<double>(number));
            if (!take(':') || !read_value(*column.members)) return false;
            ++count;
        } while (take(','));
        column.push('#', static_cast<double>(count));
        return take('}');
    }

    Column* field_of(Column& column, std::string_view key, std::size_t position) {
        std::vector<Column*>& fields = column.fields;
        // Records nearly always have their keys in one order.
        if (position < fields.size() && fields[position]->spelling == key) return fields[position];
        for (Column* field : fields) {
            if (field->spelling == key) return field;
        }
        // With an escape, two spellings could be one key.
        Column* const field = key.find('\\') == key.npos ? add_column(column) : nullptr;
        if (field) {
            field->spelling = key;
            field->key = place_of(key);
            fields.push_back(field);
        }
        return field;
    }

    Column* add_column(const Column& parent) {
        if (columns.size() == most_columns) return nullptr;
        Column& column = columns.emplace_back();
        column.place = static_cast<int>(columns.size()) - 1;
        column.parent = parent.place;
        return &column;
    }

    // Marks a key as absent up to this row. One that is past it has been repeated.
    bool pad(Column& field, std::size_t row) {
        if (field.kinds.size() > row || row - field.kinds.size() > gaps_left_) return false;
        for (; field.kinds.size() < row; --gaps_left_) field.push(' ', 0);
        return true;
    }

    double place_of(std::string_view spelling) {
        const auto [entry, is_new] = places_.try_emplace(spelling, places_.size());
        if (is_new) texts.append(entry->second ? ",\"" : "\"").append(spelling).push_back('"');
        return static_cast<double>(entry->second);
    }

    const char *p_, *end_;
    std::size_t gaps_left_;  // keeps the columns' memory in proportion to the text
    bool numbered_;
    std::unordered_map<std::string_view, std::size_t> places_;
};

}  // namespace twinbench::columns
