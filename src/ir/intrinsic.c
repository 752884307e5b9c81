#include "ir/intrinsic.h"

#define AS_ROW(name, ...) [INTRINSIC_##name] = {__VA_ARGS__},
const IntrinsicInfo intrinsic_info[INTRINSIC_COUNT] = {IRF_INTRINSICS(AS_ROW)};

/* Type suffixes such as ".p0.i64" hold a digit in their first word; more of a name does not. */
static bool is_type_suffix(Str rest)
{
    if (rest.length == 0)
        return true;
    for (size_t i = 1; rest.bytes[0] == '.' && i < rest.length && rest.bytes[i] != '.'; i++)
        if (rest.bytes[i] >= '0' && rest.bytes[i] <= '9')
            return true;
    return false;
}

Str intrinsic_stem(Str name)
{
    size_t length = 0;
    while (!is_type_suffix(str_skip(name, length)))
        length++;
    return (Str){name.bytes, length};
}

Intrinsic intrinsic_named(Str name, uint32_t parameter_count)
{
    if (str_has_prefix(name, STR("\"llvm.")))
        return INTRINSIC_OTHER;
    if (!str_has_prefix(name, STR("llvm.")))
        return NOT_INTRINSIC;
    name = str_skip(name, STR("llvm.").length);
    if (str_has_prefix(name, STR("dbg.")))
        return INTRINSIC_DEBUG;
    for (int intrinsic = INTRINSIC_DEBUG + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        const IntrinsicInfo *info = &intrinsic_info[intrinsic];
        Str spelling = str_of(info->spelling);
        if (info->argument_count == parameter_count && str_has_prefix(name, spelling) &&
            is_type_suffix(str_skip(name, spelling.length)))
            return (Intrinsic)intrinsic;
    }
    return INTRINSIC_OTHER;
}
