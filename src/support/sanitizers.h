/* The sanitizers cannot see into an arena unless they are told what it hands out. */
#ifndef IRF_SUPPORT_SANITIZERS_H
#define IRF_SUPPORT_SANITIZERS_H

#if defined(IRF_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#define MARK_UNUSABLE(block, bytes) __asan_poison_memory_region(block, bytes)
#define MARK_FRESH(block, bytes) __asan_unpoison_memory_region(block, bytes)
#elif defined(IRF_MEMORY_SANITIZER)
#include <sanitizer/msan_interface.h>
#define MARK_UNUSABLE(block, bytes) ((void)0)
#define MARK_FRESH(block, bytes) __msan_allocated_memory(block, bytes)
#else
#define MARK_UNUSABLE(block, bytes) ((void)0)
#define MARK_FRESH(block, bytes) ((void)0)
#endif

#endif
