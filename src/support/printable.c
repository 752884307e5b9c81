#include "support/printable.h"

#include "support/utf8.h"

static bool is_control(Str character)
{
    uint8_t lead = (uint8_t)character.bytes[0];
    return lead < ' ' || lead == 0x7f || (lead == 0xc2 && (uint8_t)character.bytes[1] < 0xa0);
}

void put_printable(Buffer *out, Str text)
{
    size_t start = 0; /* of what is printable, and not yet written */
    for (size_t at = 0; at < text.length;) {
        size_t length = utf8_length(str_skip(text, at));
        if (length && !is_control((Str){text.bytes + at, length})) {
            at += length;
            continue;
        }
        put_str(out, (Str){text.bytes + start, at - start});
        put_char(out, '?');
        at += length ? length : 1;
        start = at;
    }
    if (start < text.length)
        put_str(out, str_skip(text, start));
}
