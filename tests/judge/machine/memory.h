/* The interpreter's memory: objects made of bytes, and pointers that know their object. Each access
 * is entered in the conduct of every active call. */
#ifndef IRF_JUDGE_MEMORY_H
#define IRF_JUDGE_MEMORY_H

#include "machine/machine.h"

typedef struct {
    TypeId type;
    MetaId tbaa;
} Access;

/* Its bytes are undef, and its address has exactly the alignment that is asked for. */
Datum memory_allocate(Machine *machine, Storage storage, Int size, unsigned align_log2);
void memory_free(Machine *machine, Datum pointer);
/* Ends the stack objects of a frame. */
void memory_pop(Machine *machine, const Frame *frame);

/* Null for a pointer to no data. */
static inline const Object *memory_object(const Machine *machine, Datum pointer)
{
    bool has_object = pointer.object != NO_OBJECT && pointer.object < machine->memory.object_count;
    return has_object ? &machine->memory.objects[pointer.object] : NULL;
}

/* Of a pointer to that object at that address. Any bits above the address are the object's own. */
static inline uint64_t memory_pointer_bits(const Machine *machine, uint32_t object,
                                           uint64_t address)
{
    return (uint64_t)low_bits((Int)object << machine->pointers.index_width | address,
                              machine->pointers.width);
}

/* `inttoptr`: the pointer belongs to the object of the input, or the exposed one, at that address,
 * if there is one. */
Datum memory_from_integer(const Machine *machine, Datum integer);

/* Do that many bytes at the pointer lie in an object that has not been freed? */
bool memory_holds(const Machine *machine, Datum pointer, Int size);

/* The bytes of an access, of MEMORY_READ or MEMORY_WRITE. Null if that ends the run, and for a read
 * of a slot outside its lifetime. */
Cell *memory_touch(Machine *machine, Datum pointer, Int size, unsigned access);
Datum memory_load(Machine *machine, Datum pointer, Access access);
void memory_store(Machine *machine, Datum pointer, Access access, Datum datum);
void memory_copy(Machine *machine, Datum to, Datum from, Int size, bool may_overlap);
void memory_fill(Cell *cells, Int size, Datum byte);

/* Enter a deed in the conduct of every active call. */
void conduct_access(Machine *machine, MemoryKind kind, unsigned access);
void conduct_capture(Machine *machine, unsigned tags, unsigned captures);
/* An integer now tells something of those addresses; such an integer has an effect. */
void conduct_observe(Machine *machine, unsigned tags, unsigned captures);
void conduct_leak(Machine *machine, unsigned tags, bool by_result);
void conduct_sync(Machine *machine);

void memory_assign(Memory *to, const Memory *from);
bool memory_equal(const Memory *a, const Memory *b);

#endif
