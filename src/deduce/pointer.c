#include "deduce/pointer.h"

const Attr pointer_attr_kinds[POINTER_ATTR_COUNT] = {
    ATTR_NONNULL, ATTR_NOUNDEF, ATTR_ALIGN, ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL};

uint32_t pointer_strength(PointerFacts facts, Attr attr)
{
    switch (attr) {
    case ATTR_NONNULL:
        return facts.nonnull;
    case ATTR_NOUNDEF:
        return facts.defined;
    case ATTR_ALIGN:
        return facts.align_log2;
    case ATTR_DEREFERENCEABLE:
        return facts.bytes;
    default:
        return facts.bytes_or_null;
    }
}
