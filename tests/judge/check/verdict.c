#include "check/verdict.h"

#include <stdarg.h>

#include "ir/name.h"
#include "scev/formula.h"

const char *const ending_spelling[] = {
    [RUNNING] = "runs",           [RETURNED] = "returns",       [UNWOUND] = "unwinds",
    [JUMPED] = "jumps",           [HALTED] = "halts",           [ENDLESS] = "never ends",
    [UNDEFINED] = "is undefined", [UNDECIDED] = "is undecided",
};

void put_datum(Buffer *out, Datum datum)
{
    if (datum.state >= UNDEF) {
        put(out, datum.state == UNDEF    ? "undef"
                 : datum.state == POISON ? "poison"
                                         : "ill defined in some lanes");
        return;
    }
    put_unsigned(out, datum.bits);
    if (datum.state == MURKY) {
        put(out, " or, from undef, ");
        put_unsigned(out, datum.bits ^ datum.spread);
    }
    if (datum.object)
        put_format(out, " (object %u)", datum.object);
}

static void put_block(Buffer *out, const Function *function, BlockId block)
{
    if (block.index < function->block_count)
        put_block_name(out, function, block);
    else
        put(out, id_exists(block) ? "the exit" : "none");
}

void condemn(Verdict *verdict, const char *kind, const Function *function, const char *format, ...)
{
    if (verdict->kind)
        return;
    verdict->kind = kind;
    Buffer *out = &verdict->text;
    put_function_name(out, function);
    put(out, ": ");
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        switch (*at == '%' ? *++at : 0) {
        case 's':
            put(out, va_arg(arguments, const char *));
            break;
        case 'u':
            put_unsigned(out, va_arg(arguments, uint64_t));
            break;
        case 'U':
            put_unsigned(out, va_arg(arguments, Int));
            break;
        case 'D':
            put_signed(out, va_arg(arguments, SignedInt));
            break;
        case 'v':
            put_value_name(out, function, va_arg(arguments, ValueId));
            break;
        case 'b':
            put_block(out, function, va_arg(arguments, BlockId));
            break;
        case 'x':
            put_datum(out, va_arg(arguments, Datum));
            break;
        case 'f':
            put_formula(out, va_arg(arguments, const Formula *), (FormulaStyle){0});
            break;
        default:
            put_char(out, *at);
        }
    }
    va_end(arguments);
}
