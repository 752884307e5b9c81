/* Arrays that grow inside an arena. A zeroed one is empty. Growth moves the items. */
#ifndef IRF_SUPPORT_VEC_H
#define IRF_SUPPORT_VEC_H

#include "support/arena.h"

#define VEC(T)                    \
    struct {                      \
        T *items;                 \
        uint32_t count, capacity; \
    }

/* New storage for at least `wanted` items, with the first `count` copied. */
void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t wanted,
               size_t size);

/* These evaluate `vec` more than once. */
#define vec_reserve(arena, vec, more)                                                             \
    ((vec)->capacity - (vec)->count < (more)                                                      \
         ? (void)((vec)->items =                                                                  \
                      vec_grow(arena, (vec)->items, (vec)->count, &(vec)->capacity,               \
                               (size_t)(vec)->count + (more), sizeof(__typeof__(*(vec)->items)))) \
         : (void)0)
/* The address of a new, uninitialised last item. */
#define vec_extend(arena, vec) (vec_reserve(arena, vec, 1), &(vec)->items[(vec)->count++])
/* The item is evaluated first, so it may come from the same array, or push to it. */
#define vec_push(arena, vec, ...)                              \
    __extension__({                                            \
        __typeof__(*(vec)->items) pushed_item = (__VA_ARGS__); \
        (void)(*vec_extend(arena, vec) = pushed_item);         \
    })
#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
