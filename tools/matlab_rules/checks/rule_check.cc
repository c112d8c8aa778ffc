// The rules on operators, loops and field names. They run millions of times, hence C++.
#include <octave/oct.h>
#include <octave/parse.h>

#include <map>
#include <string>

namespace {

const std::map<std::string, octave_value::binary_op> arithmetic = {
    {"+", octave_value::op_add},     {"-", octave_value::op_sub},
    {"*", octave_value::op_mul},     {".*", octave_value::op_el_mul},
    {"./", octave_value::op_el_div}, {".\\", octave_value::op_el_ldiv},
    {".^", octave_value::op_el_pow}, {"/", octave_value::op_div}};

void broken(const octave_value& site, const char* rule, const octave_value_list& values) {
    octave::feval("rule_broken", ovl(site, rule).append(values));
}

// An integer goes only with its own class or a double, and then one of the two is a scalar.
void check_pair(const octave_value& site, const octave_value& a, const octave_value& b) {
    if (!(a.isinteger() || b.isinteger()) || a.builtin_type() == b.builtin_type()) return;
    if ((a.isinteger() && b.isinteger()) || a.is_single_type() || b.is_single_type()) {
        broken(site, "integer-classes", ovl(a, b));
    } else if (a.numel() != 1 && b.numel() != 1) {
        broken(site, "integer-with-array", ovl(a, b));
    }
}

}  // namespace

DEFUN_DLD(rule_check, args, , "rule_check(SITE, KIND, OPERANDS...): check, and give the result.") {
    const octave_value& site = args(0);
    const std::string kind = args(1).string_value();
    const octave_value& value = args(2);
    if (kind == "pair") {
        if (args.length() == 4) check_pair(site, value, args(3));
        return ovl(Cell(args.slice(2, args.length() - 2)));
    }
    const auto operation = arithmetic.find(kind);
    if (args.length() != (operation == arithmetic.end() ? 3 : 4)) {
        error("%s: an operand of %s is a list", site.string_value().c_str(), kind.c_str());
    }
    if (operation != arithmetic.end()) {
        const octave_value& other = args(3);
        check_pair(site, value, other);
        if (kind == "*" && value.isinteger() && other.isinteger() && value.numel() != 1 &&
            other.numel() != 1) {
            broken(site, "integer-matrix-product", ovl(value, other));
        }
        return ovl(octave::binary_op(operation->second, value, other));
    }
    if (kind == "for") {
        // MATLAB enters the loop once for each column, even if there are no rows.
        if (value.rows() == 0 && value.columns() > 0) broken(site, "loop-over-no-rows", ovl(value));
    } else if (kind == "field") {
        const std::string name = value.is_string() ? value.string_value() : "";
        if (!octave::valid_identifier(name) || name[0] == '_' || name.size() > 63) {
            broken(site, "field-name", ovl(value));
        }
    } else if (value.numel() != 1) {
        if (kind == ":") broken(site, "colon-operand", ovl(value));
        if (kind != ":") broken(site, "logical-operand", ovl(value));
    }
    return ovl(value);
}
