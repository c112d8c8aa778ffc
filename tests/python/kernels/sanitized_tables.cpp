// Runs the kernels for tables, for a build with AddressSanitizer. Each line of the input is an
// array: its length and then its values. Each lies in a heap block of exactly its size.
#include <cstdio>
#include <iostream>

#include "edits/grids.hpp"
#include "edits/trees.hpp"
#include "markup.hpp"

using namespace twinbench;

template <class T = std::int64_t>
std::vector<T> next() {
    std::size_t count = 0;
    std::cin >> count;
    std::vector<T> values(count);
    for (T& value : values) std::cin >> value;
    return values;
}

template <class T>
void print(const std::vector<T>& values) {
    for (const T value : values) std::printf("%.17g ", static_cast<double>(value));
    std::printf("\n");
}

void run_edits(bool is_trees) {
    const auto tokens = next<std::int32_t>();
    const auto start = next(), count = next(), fields = next(), first = next(), second = next();
    const edits::Items items{tokens.data(), tokens.size(), start.data(), count.data()};
    const edits::Blocks blocks(fields.data(), fields.size() / edits::block_fields, start.size());
    std::vector<double> found(blocks.list.size());
    if (is_trees) {
        edits::tree_distances(first.data(), second.data(), items, blocks, found.data(), 2);
    } else {
        edits::align_texts({first.data(), first.size(), second.data()}, items, blocks,
                           edits::Measure(next()[0]), found.data(), 2);
    }
    print(found);
}

// Prints where one text's pieces start, and then nests them as tags whose kinds say what they are.
void run_markup() {
    const auto codes = next<markup::Code>();
    const markup::Index length = codes.size();
    const markup::Pieces pieces(codes.data(), codes.size(), &length, 1,
                                {"style", "script", "title"});
    print(pieces.start);
    const std::size_t count = pieces.kind.size();
    const auto is_end = std::make_unique<bool[]>(count), is_empty = std::make_unique<bool[]>(count);
    std::vector<markup::Index> name(count);
    for (std::size_t k = 0; k < count; ++k) {
        name[k] = pieces.kind[k] % 2;
        is_end[k] = pieces.kind[k] % 3 == 2;
        is_empty[k] = pieces.kind[k] == 3;
    }
    const markup::Index group[] = {0, 1};
    const bool ends[] = {false, true, false, false};
    const markup::Tags tags{pieces.document.data(), pieces.place.data(), name.data(),
                            is_end.get(),           is_empty.get(),      count};
    print(markup::Elements(tags, {group, 2, ends, 2}, pieces.document_end.data(), 1).close);
}

int main() {
    for (std::string operation; std::cin >> operation;) {
        operation == "markup" ? run_markup() : run_edits(operation == "trees");
    }
}
