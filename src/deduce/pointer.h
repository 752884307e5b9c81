/* What is known of one pointer, and how that changes when an offset is added. All is O(1). */
#ifndef IRF_DEDUCE_POINTER_H
#define IRF_DEDUCE_POINTER_H

#include "ir/module.h"
#include "support/int.h"

/* Zero says nothing. All but `defined` describe the pointer unless it is poison. The bytes belong
 * to a moment, and the rest to the value. */
typedef struct {
    uint32_t bytes;         /* dereferenceable */
    uint32_t bytes_or_null; /* at least `bytes` */
    uint8_t align_log2;
    bool nonnull;
    bool defined; /* no bit of it is undef or poison */
    bool lasting; /* nothing can free its object while this function runs */
} PointerFacts;

/* These stand for "as much as you like": of null, or of a place that no pointer reaches. */
#define ANY_BYTES UINT32_MAX
enum { ANY_ALIGN_LOG2 = 63, MOST_ALIGN_LOG2 = 29 };
#define ALL_POINTER_FACTS ((PointerFacts){ANY_BYTES, ANY_BYTES, ANY_ALIGN_LOG2, true, true, true})
#define NULL_POINTER_FACTS ((PointerFacts){0, ANY_BYTES, ANY_ALIGN_LOG2, false, true, false})

static inline uint32_t pointer_bytes(uint64_t bytes)
{
    return bytes < ANY_BYTES ? (uint32_t)bytes : ANY_BYTES - 1;
}

/* What holds if both do. */
static inline PointerFacts pointer_both(PointerFacts a, PointerFacts b)
{
    bool nonnull = a.nonnull | b.nonnull;
    uint32_t or_null = MAX_OF(a.bytes_or_null, b.bytes_or_null);
    return (PointerFacts){nonnull ? or_null : MAX_OF(a.bytes, b.bytes),
                          or_null,
                          MAX_OF(a.align_log2, b.align_log2),
                          nonnull,
                          a.defined | b.defined,
                          a.lasting | b.lasting};
}

/* What holds if one of them does. */
static inline PointerFacts pointer_either(PointerFacts a, PointerFacts b)
{
    return (PointerFacts){MIN_OF(a.bytes, b.bytes),
                          MIN_OF(a.bytes_or_null, b.bytes_or_null),
                          MIN_OF(a.align_log2, b.align_log2),
                          a.nonnull & b.nonnull,
                          a.defined & b.defined,
                          a.lasting & b.lasting};
}

static inline bool pointer_equal(PointerFacts a, PointerFacts b)
{
    _Static_assert(sizeof a == 12, "no padding");
    return memcmp(&a, &b, sizeof a) == 0;
}

/* What is left once the object may have been freed. */
static inline PointerFacts pointer_after_free(PointerFacts facts)
{
    if (!facts.lasting)
        facts.bytes = facts.bytes_or_null = 0;
    return facts;
}

/* The distance from one pointer to another that is computed from it. */
typedef struct {
    uint32_t bytes;     /* if `is_exact`; then no step on the way goes backward */
    uint8_t align_log2; /* of the distance */
    bool is_exact;
    bool is_nonzero; /* some step on the way is not zero */
    bool in_bounds;  /* the second is poison if the first is null and they differ, and never null
                      * if the first is not */
} Distance;

#define NO_DISTANCE ((Distance){0, ANY_ALIGN_LOG2, true, false, true})

/* From the facts of the first pointer to those of the second. An offset that stays within the
 * dereferenceable bytes breaks no flag of a GEP, so it makes no poison. */
static inline PointerFacts pointer_ahead(PointerFacts facts, Distance distance)
{
    if (distance.is_exact && distance.bytes == 0)
        return facts;
    bool is_inside = distance.is_exact && distance.bytes < facts.bytes;
    uint32_t bytes = !is_inside ? 0 : facts.bytes - (facts.bytes == ANY_BYTES ? 0 : distance.bytes);
    return (PointerFacts){bytes,
                          bytes,
                          MIN_OF(facts.align_log2, distance.align_log2),
                          distance.in_bounds && (facts.nonnull || distance.is_nonzero),
                          facts.defined && distance.is_exact && distance.bytes <= facts.bytes,
                          facts.lasting && is_inside};
}

/* From the facts of the second pointer, which is not poison, to those of the first. Adding an
 * offset never hides an undef bit. The bytes between the two need a proof of their own. */
static inline PointerFacts pointer_behind(PointerFacts facts, Distance distance)
{
    if (distance.is_exact && distance.bytes == 0)
        return facts;
    return (PointerFacts){.align_log2 = MIN_OF(facts.align_log2, distance.align_log2),
                          .nonnull = facts.nonnull && distance.in_bounds,
                          .defined = facts.defined};
}

/* Facts, and the bytes that have been proved beyond a gap. */
typedef struct {
    uint64_t touched; /* one bit for each of the first 64 bytes */
    PointerFacts facts;
} Coverage;

/* Adds the facts of a pointer at that distance, which is not poison. */
static inline void coverage_add(Coverage *coverage, PointerFacts facts, Distance distance)
{
    PointerFacts behind = pointer_behind(facts, distance);
    if (facts.bytes && distance.is_exact) {
        uint64_t end = (uint64_t)distance.bytes + facts.bytes, bytes = coverage->facts.bytes;
        if (distance.bytes <= bytes)
            bytes = MAX_OF(bytes, end);
        else if (distance.bytes < 64)
            coverage->touched |= (end < 64 ? ((uint64_t)1 << end) - 1 : UINT64_MAX) >>
                                 distance.bytes << distance.bytes;
        if (bytes < 64)
            bytes += (uint64_t)__builtin_ctzll(~(coverage->touched >> bytes) | (uint64_t)1 << 63);
        behind.bytes = behind.bytes_or_null = pointer_bytes(bytes);
        if (distance.bytes == 0)
            behind.bytes_or_null = MAX_OF(behind.bytes, facts.bytes_or_null);
    }
    coverage->facts = pointer_both(coverage->facts, behind);
}

/* A quick test that `coverage_add` would change nothing. */
static inline bool coverage_has(const Coverage *coverage, PointerFacts facts, Distance distance)
{
    const PointerFacts *had = &coverage->facts;
    return had->defined && had->nonnull >= facts.nonnull && had->align_log2 >= facts.align_log2 &&
           !facts.lasting &&
           (!facts.bytes_or_null || (uint64_t)distance.bytes + facts.bytes_or_null <= had->bytes);
}

/* The bits of all the first 64 bytes that are proved. */
static inline uint64_t coverage_bits(const Coverage *coverage)
{
    uint32_t bytes = coverage->facts.bytes;
    return coverage->touched | (bytes < 64 ? ((uint64_t)1 << bytes) - 1 : UINT64_MAX);
}

/* The facts of a pointer at that distance. */
static inline PointerFacts coverage_at(const Coverage *coverage, Distance distance)
{
    PointerFacts facts = pointer_ahead(coverage->facts, distance);
    if (distance.is_exact && distance.bytes < 64 && !facts.bytes) {
        uint64_t gaps = ~(coverage->touched >> distance.bytes) | (uint64_t)1 << 63;
        facts.bytes = (uint32_t)__builtin_ctzll(gaps);
        facts.bytes_or_null = MAX_OF(facts.bytes_or_null, facts.bytes);
    }
    return facts;
}

/* What the attributes say of the value that comes out of them. `dereferenceable` implies `noundef`,
 * and `nonnull` too unless null is a valid address. */
static inline PointerFacts pointer_of_attrs(const AttrSet *set, bool null_is_valid)
{
    uint32_t bytes = pointer_bytes(set->dereferenceable);
    uint32_t or_null = MAX_OF(bytes, pointer_bytes(set->dereferenceable_or_null));
    bool nonnull = attrs_have(set, NONNULL) || (bytes && !null_is_valid);
    return (PointerFacts){nonnull ? or_null : bytes,         or_null, set->align_log2, nonnull,
                          attrs_have(set, NOUNDEF) || bytes, false};
}

/* The attributes that state these facts. Those that hold only for want of a pointer are left out.
 */
static inline AttrSet pointer_attrs(PointerFacts facts)
{
    bool has_bytes = facts.defined && facts.bytes_or_null != ANY_BYTES;
    return (AttrSet){
        .flags = (facts.nonnull ? ATTR_BIT(NONNULL) : 0) | (facts.defined ? ATTR_BIT(NOUNDEF) : 0),
        .dereferenceable = has_bytes ? facts.bytes : 0,
        .dereferenceable_or_null = has_bytes ? facts.bytes_or_null : 0,
        .align_log2 =
            facts.align_log2 == ANY_ALIGN_LOG2 ? 0 : MIN_OF(facts.align_log2, MOST_ALIGN_LOG2)};
}

enum { POINTER_ATTR_COUNT = 5 };
extern const Attr pointer_attr_kinds[POINTER_ATTR_COUNT];

/* How much the facts say of one of those attributes: more is stronger, and 0 is nothing. */
uint32_t pointer_strength(PointerFacts facts, Attr attr);

#endif
