/* Telling well-formed UTF-8 from other bytes, by table 3-7 of the Unicode standard. */
#ifndef IRF_SUPPORT_UTF8_H
#define IRF_SUPPORT_UTF8_H

#include "support/str.h"

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The bytes in the first character of `text`, which is not empty; 0 if it is malformed. */
static inline size_t utf8_length(Str text)
{
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    uint8_t lead = bytes[0];
    if (lead < 0x80)
        return 1;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (lead < 0xc2 || lead > 0xf4 || length > text.length)
        return 0;
    /* The second byte rules out overlong forms, surrogates and what lies past U+10FFFF. */
    uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

/* The length of the byte-order mark that starts the text, if one does. */
static inline size_t utf8_mark_length(Str text)
{
    return str_has_prefix(text, STR("\xef\xbb\xbf")) ? 3 : 0;
}

#endif
