// Runs the scanners and the places on files, for a build with AddressSanitizer. Every input lies in
// a heap block of exactly its size, so one byte too far is caught. Answers go out as doubles.
//
//     sanitized scan TEXT PIECE_BYTES
//     sanitized columns TEXT...
//     sanitized places VALUES START COUNT GROUP MARKS
#include <cstdio>

#include "columns.hpp"
#include "places.hpp"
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

int main(int, char** words) {
    try {
        const char operation = words[1][0];
        (operation == 's' ? run_scan : operation == 'c' ? run_columns : run_places)(words + 2);
    } catch (const std::invalid_argument& refusal) {
        std::fprintf(stderr, "%s", refusal.what());
        return 2;
    }
}
