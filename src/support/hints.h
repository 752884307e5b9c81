/* Advice to the compiler, for the readers' innermost loops. */
#ifndef IRF_SUPPORT_HINTS_H
#define IRF_SUPPORT_HINTS_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

#endif
