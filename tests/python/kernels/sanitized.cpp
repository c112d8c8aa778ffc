// Runs some of the primitives on files, for a build with AddressSanitizer. Every input lies in a
// heap block of exactly its size, so one byte too far is caught. Answers go out as doubles.
//
//     sanitized scan TEXT PIECE_BYTES
//     sanitized columns TEXT...
//     sanitized places VALUES START COUNT GROUP MARKS
//     sanitized gaps VALUES START COUNT GROUP ORDER LABEL MARKS
//     sanitized rivals BOXES LABEL GROUP RIVALS LABEL EDGES
#include <cstdio>

#include "columns.hpp"
#include "gaps.hpp"
#include "places.hpp"
#include "rivals.hpp"
#include "scan.hpp"

using namespace twinbench;

template <class T>
std::vector<T> read_file(const char* path) {
    std::FILE* file = std::fopen(path, "rb");
    std::fseek(file, 0, SEEK_END);
    std::vector<T> content(std::ftell(file) / sizeof(T));
    std::rewind(file);
    if (!content.empty()) content.resize(std::fread(&content[0], sizeof(T), content.size(), file));
    std::fclose(file);
    return content;
}

template <class T>
void print(const std::vector<T>& values) {
    for (const T value : values) std::printf("%.17g ", static_cast<double>(value));
    std::printf("\n");
}

void run_scan(char** words) {
    const auto text = read_file<char>(words[0]);
    const scan::Scan found(text.data(), text.size(), 5, 3, std::atoi(words[1]));
    std::vector<double> lines(found.line_count * scan::line_fields), last(found.row_count), starts;
    found.copy_to(lines.data(), last.data());
    for (std::size_t k = 0; k < lines.size(); k += scan::line_fields) {
        if (lines[k + 1] == double(scan::sound)) starts.push_back(lines[k]);
    }
    print(lines);
    print(last);
    print(scan::rows_at(text.data(), text.size(), 5, starts.data(), starts.size()));
}

// Prints the columns' lengths. Each start of a text is scanned too, with a bracket to end it.
void run_columns(char** words) {
    for (; *words; ++words) {
        const auto text = read_file<char>(*words);
        for (std::size_t size = 1; size < std::min<std::size_t>(text.size(), 300); ++size) {
            std::vector<char> start(text.begin(), text.begin() + size);
            start.back() = ']';
            columns::Scan(start.data(), size);
            columns::Scan(start.data(), size, true);
        }
        const columns::Scan found(text.data(), text.size());
        std::vector<std::size_t> lengths;
        for (const columns::Column& column : found.columns) {
            if (found.is_plain) lengths.push_back(column.kinds.size());
        }
        print(lengths);
    }
}

void run_places(char** words) {
    const auto values = read_file<double>(words[0]);
    const auto integers = [&](int k) { return read_file<std::int64_t>(words[k]); };
    const auto start = integers(1), count = integers(2), group = integers(3), marks = integers(4);
    std::vector<std::int64_t> overall(places::place_fields * marks.size()), in_group(overall);
    places::find_places({values.data(), values.size(), start.data(), count.data(), group.data(),
                         start.size(), marks.data(), marks.size()},
                        overall.data(), in_group.data(), 2);
    print(overall);
    print(in_group);
}

void run_gaps(char** words) {
    const auto values = read_file<double>(words[0]);
    const auto integers = [&](int k) { return read_file<std::int64_t>(words[k]); };
    const auto start = integers(1), count = integers(2), group = integers(3), order = integers(4);
    const auto label = read_file<std::uint32_t>(words[5]);
    const auto marks = read_file<gaps::Mark>(words[6]);
    std::vector<std::uint32_t> labels(marks.empty() ? 0 : marks.back().end);
    gaps::labels_by_gap<std::uint32_t>(
        {values.data(), values.size(), start.data(), count.data(), group.data(), order.data(),
         label.data(), start.size(), marks.data(), marks.size(), true},
        labels.data(), labels.size(), 2);
    print(labels);
}

void run_rivals(char** words) {
    const auto numbers = [&](int k) { return read_file<double>(words[k]); };
    const auto boxes = numbers(0), label = numbers(1), others = numbers(3), other = numbers(4);
    const auto group = read_file<std::int64_t>(words[2]), edges = read_file<std::int64_t>(words[5]);
    std::vector<double> largest(label.size());
    rivals::largest_iou({boxes.data(), label.data(), label.size()}, group.data(),
                        {others.data(), other.data(), other.size()}, edges.data(), edges.size(),
                        largest.data(), 2);
    print(largest);
}

int main(int, char** words) {
    try {
        const char operation = words[1][0];
        if (operation == 's') run_scan(words + 2);
        if (operation == 'c') run_columns(words + 2);
        if (operation == 'p') run_places(words + 2);
        if (operation == 'g') run_gaps(words + 2);
        if (operation == 'r') run_rivals(words + 2);
    } catch (const std::invalid_argument& refusal) {
        std::fprintf(stderr, "%s", refusal.what());
        return 2;
    }
}
