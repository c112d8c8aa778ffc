// Find the markup in texts, however sloppy, and nest tags into elements.
//
// What a tag means is the caller's to say. kernels/markup.py has the same grammar as a pattern.
#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace twinbench::markup {

using Index = std::int64_t;
using Code = std::int32_t;

inline void expect(bool condition) {
    if (!condition) throw std::invalid_argument("An index is out of range.");
}

// Says where the markup that starts at a place of one text ends.
class Lexer {
public:
    // Up to its end tag, an element with one of the names `text_only` has no markup.
    Lexer(const Code* end, const std::vector<std::string>& text_only)
        : end_(end), text_only_(text_only) {}

    // Returns `p` itself if no tag, comment, declaration or entity starts there.
    const Code* piece_end(const Code* p) const {
        if (*p == '&') return entity_end(p);
        if (*p != '<') return p;
        const Code second = at(p, 1);
        if (is_letter(second)) return with_text(p + 1, tag_end(p + 2));
        if (second == '/' && is_letter(at(p, 2))) return past(tag_end(p + 3));
        if (spells(p, "<!--")) {
            for (p += 4; p != end_; ++p) {
                if (spells(p, "-->")) return p + 3;
            }
            return end_;
        }
        return second == '!' || second == '?' ? past(std::find(p, end_, '>')) : p;
    }

private:
    static bool is_letter(Code c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }
    static bool is_word(Code c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }
    static bool is_space(Code c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

    Code at(const Code* p, Index k) const { return k < end_ - p ? p[k] : 0; }
    const Code* past(const Code* p) const { return p == end_ ? p : p + 1; }

    // The word is in lower case, and the text in any.
    bool spells(const Code* p, std::string_view word) const {
        for (std::size_t k = 0; k < word.size(); ++k) {
            const Code c = at(p, k);
            if ((is_letter(c) ? c | ' ' : c) != word[k]) return false;
        }
        return true;
    }

    bool has_name(const Code* p, std::string_view name) const {
        if (!spells(p, name)) return false;
        const Code next = at(p, name.size());
        return !is_word(next) && next != ':' && next != '.' && next != '-';
    }

    const Code* entity_end(const Code* p) const {
        const Code* name = p + (at(p, 1) == '#' ? 2 : 1);
        const Code* stop = std::find_if_not(name, end_, is_word);
        return stop != name && at(stop, 0) == ';' ? stop + 1 : p;
    }

    // The first > that is in no quoted value, or the end of the text.
    const Code* tag_end(const Code* p) const {
        while (p != end_ && *p != '>') {
            if (*p++ != '=') continue;
            p = std::find_if_not(p, end_, is_space);
            if (at(p, 0) != '"' && at(p, 0) != '\'') continue;
            if (const Code* quote = std::find(p + 1, end_, *p); quote != end_) p = quote + 1;
        }
        return p;
    }

    const Code* with_text(const Code* name_start, const Code* bracket) const {
        if (bracket == end_ || bracket[-1] == '/') return past(bracket);
        for (const std::string& name : text_only_) {
            if (!has_name(name_start, name)) continue;
            const Code* p = bracket + 1;
            while (p != end_ && !(spells(p, "</") && has_name(p + 2, name))) ++p;
            return p;
        }
        return bracket + 1;
    }

    const Code* end_;
    const std::vector<std::string>& text_only_;
};

// The pieces of markup of texts that lie end to end. Equal pieces have one kind, and kinds are
// numbered as they appear.
struct Pieces {
    std::vector<Index> document, start, place, kind;  // start is within the piece's own text
    std::vector<Index> kind_start, kind_length;       // of each kind's first piece, among all codes
    std::vector<Code> characters;     // those outside the markup; place counts those before a piece
    std::vector<Index> document_end;  // among the characters

    Pieces(const Code* codes, std::size_t code_count, const Index* lengths, std::size_t count,
           const std::vector<std::string>& text_only) {
        std::unordered_map<std::string_view, Index> kinds;
        characters.reserve(code_count);
        const Code* p = codes;
        for (std::size_t k = 0; k < count; ++k) {
            expect(lengths[k] >= 0 && lengths[k] <= Index(code_count) - (p - codes));
            const Code *const first = p, *const end = p + lengths[k];
            const Lexer lexer(end, text_only);
            while (p != end) {
                const Code* stop = lexer.piece_end(p);
                if (stop == p) {
                    characters.push_back(*p++);
                    continue;
                }
                const std::string_view bytes(reinterpret_cast<const char*>(p),
                                             (stop - p) * sizeof *p);
                const auto [known, is_new] = kinds.try_emplace(bytes, Index(kinds.size()));
                if (is_new) kind_start.push_back(p - codes), kind_length.push_back(stop - p);
                document.push_back(Index(k));
                start.push_back(p - first);
                place.push_back(Index(characters.size()));
                kind.push_back(known->second);
                p = stop;
            }
            document_end.push_back(Index(characters.size()));
        }
    }
};

// Columns of tags, in the order of their documents. A place counts the characters before a tag.
struct Tags {
    const Index *document, *place, *name;
    const bool *is_end, *is_empty;
    std::size_t count;
};

// ends[group[a] * groups + group[b]] says that a start tag named a ends an innermost element b.
struct Endings {
    const Index* group;
    std::size_t names;
    const bool* ends;
    std::size_t groups;
};

// An element for each start tag. Its two tags get places among the characters and all such tags.
struct Elements {
    std::vector<Index> open, close;
    std::vector<Index> closer;  // the tag that ends it, or -1 if the end of its document does

    Elements(const Tags& tags, const Endings& endings, const Index* document_end,
             std::size_t documents) {
        for (std::size_t k = 0; k < endings.names; ++k) {
            expect(std::size_t(endings.group[k]) < endings.groups);
        }
        struct Open {
            std::size_t element;
            Index name;
        };
        std::vector<Open> stack;
        std::vector<Index> open_count(endings.names);
        Index tags_before = 0;
        const auto end_innermost = [&](Index tag, Index place) {
            const Open inner = stack.back();
            stack.pop_back();
            --open_count[inner.name];
            close[inner.element] = place + tags_before++;
            closer[inner.element] = tag;
            return inner.name;
        };
        for (std::size_t k = 0; k < tags.count; ++k) {
            const Index name = tags.name[k], place = tags.place[k], document = tags.document[k];
            expect(std::size_t(name) < endings.names && std::size_t(document) < documents);
            if (!tags.is_end[k]) {
                const bool* ends = endings.ends + endings.group[name] * endings.groups;
                while (!stack.empty() && ends[endings.group[stack.back().name]])
                    end_innermost(k, place);
                stack.push_back({open.size(), name});
                ++open_count[name];
                open.push_back(place + tags_before++);
                close.emplace_back();
                closer.emplace_back();
                if (tags.is_empty[k]) end_innermost(k, place);
            } else if (open_count[name] > 0) {
                while (end_innermost(k, place) != name) continue;
            }
            if (k + 1 == tags.count || tags.document[k + 1] != document) {
                while (!stack.empty()) end_innermost(-1, document_end[document]);
            }
        }
    }
};

}  // namespace twinbench::markup
