/* Moves a small block from the heap to the function's frame, if no pointer to it outlives the call
 * and nothing but a known deallocator in this function releases it. Linear. */
#ifndef IRF_REWRITE_HEAP_TO_STACK_H
#define IRF_REWRITE_HEAP_TO_STACK_H

#include "rewrite/folder.h"

/* Concludes or gives up TOPIC_REWRITE for each call of an allocator, and concludes it for each
 * deallocation that is dropped. */
void heap_to_stack_add(Folder *folder);

#endif
