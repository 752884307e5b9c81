#include "locals/slots.h"

enum { MOST_PARTS = 48, LARGEST_SLOT = 1 << 30 };

static void add_slot(Slots *found, const Value *alloca)
{
    const Function *function = found->function;
    const Type *type = function_type_at(function, alloca->slot.type);
    if (alloca->operand_count || (alloca->flags & FLAG_INALLOCA) || !type->has_size ||
        type->stride > LARGEST_SLOT)
        return;
    vec_push(found->arena, &found->slots,
             (Slot){.alloca = value_id(function, alloca),
                    .size = (uint32_t)type->stride,
                    .first_part = NO_INDEX,
                    .markers = {NO_INDEX, NO_BLOCK}});
}

static bool is_written_in(const Slots *found, const Writes *writes, BlockId block)
{
    return writes->last != NO_INDEX &&
           id_equal(found->write_blocks.items[writes->last].block, block);
}

static void note_write(Slots *found, Writes *writes, BlockId block)
{
    if (is_written_in(found, writes, block) || !cfg_is_reachable(&found->flow->cfg, block))
        return;
    if (!id_exists(writes->scope))
        writes->scope = block;
    vec_push(found->arena, &found->write_blocks, (WriteBlock){block, writes->last});
    writes->last = found->write_blocks.count - 1;
}

static void note_read(const Slots *found, Writes *writes, BlockId block)
{
    if (!id_exists(writes->scope) || !dom_dominates(&found->flow->dom, writes->scope, block))
        writes->scope = ENTRY_BLOCK;
}

/* The part of that type at `place`, made if need be. Parts that overlap stay in memory. Null if the
 * bytes lie outside the slot, or it has too many parts. */
static Part *part_at(Slots *found, Place place, TypeId type, uint64_t size)
{
    Slot *slot = &found->slots.items[place.slot];
    Part part = {place.slot,   slot->first_part,
                 place.offset, (uint32_t)size,
                 type,         .stores = {NO_INDEX, NO_BLOCK}};
    for (uint32_t p = slot->first_part; p != NO_INDEX; p = found->parts.items[p].next) {
        Part *other = &found->parts.items[p];
        if (other->offset == place.offset && id_equal(other->type, type))
            return other;
        if (other->offset < place.offset + size && place.offset < other->offset + other->size)
            other->stays = part.stays = true;
    }
    if (size > slot->size - place.offset || slot->part_count == MOST_PARTS)
        return NULL;
    slot->part_count++;
    slot->first_part = found->parts.count;
    vec_push(found->arena, &found->parts, part);
    return &vec_last(&found->parts);
}

static bool visit_access(Slots *found, const Value *access, Place place)
{
    const Function *function = found->function;
    TypeId type = access_type(function, access);
    const Type *layout = function_type_at(function, type);
    Part *part = layout->has_size ? part_at(found, place, type, layout->size) : NULL;
    if (!part)
        return false;
    part->stays |= !access_is_plain(function, access);
    if (access->op == OP_STORE) {
        note_write(found, &part->stores, access->block);
    } else if (!is_written_in(found, &part->stores, access->block)) {
        part->is_exposed = true;
        note_read(found, &part->stores, access->block);
        note_read(found, &found->slots.items[place.slot].markers, access->block);
    }
    Event event = {value_id(function, access), (uint32_t)(part - found->parts.items)};
    vec_push(found->arena, &found->events, event);
    return true;
}

/* A marker of old IR has a size, and may cover less than the slot. */
static bool visit_marker(Slots *found, const Value *call, Place place)
{
    const Function *function = found->function;
    Slot *slot = &found->slots.items[place.slot];
    Int size = slot->size;
    if (call->operand_count > 2 && !value_as_int(function, operand(function, call, 0), &size))
        return false;
    if (place.offset || size < slot->size)
        return false;
    slot->starts_dead |= intrinsic_starts_lifetime(value_intrinsic(function, call));
    note_write(found, &slot->markers, call->block);
    vec_push(found->arena, &found->events, (Event){value_id(function, call), place.slot});
    return true;
}

static bool visit_call(Slots *found, const Value *call, Place place)
{
    const Function *function = found->function;
    Intrinsic intrinsic = value_intrinsic(function, call);
    if (call_site(function, call)->bundle_count)
        return false;
    if (intrinsic >= INTRINSIC_LIFETIME_START && intrinsic <= INTRINSIC_SIZED_LIFETIME_END)
        return visit_marker(found, call, place);

    Int length;
    Slot *slot = &found->slots.items[place.slot];
    if (!intrinsic_moves_memory(intrinsic) ||
        !value_as_int(function, operand(function, call, 2), &length) ||
        length > slot->size - place.offset)
        return false;
    slot->stays = true;
    if (!id_exists(slot->markers.scope)) /* it may write less than the slot */
        slot->markers.scope = ENTRY_BLOCK;
    note_write(found, &slot->markers, call->block);
    vec_push(found->arena, &found->events, (Event){value_id(function, call), place.slot});
    vec_push(found->arena, &found->transfers, vec_last(&found->events));
    return true;
}

/* In an unreachable block, the users of the new pointer may have been passed already. */
static bool visit_offset(Slots *found, const Value *user, Place place, int64_t offset)
{
    uint32_t size = found->slots.items[place.slot].size;
    if (offset < -(int64_t)place.offset || offset > (int64_t)(size - place.offset) ||
        !cfg_is_reachable(&found->flow->cfg, user->block))
        return false;
    found->places[value_id(found->function, user).index] =
        (Place){place.slot, (uint32_t)(place.offset + offset)};
    return true;
}

/* False if this use lets the address escape. */
static bool visit_use(Slots *found, const Value *user, uint32_t position, Place place)
{
    switch (user->op) {
    case OP_LOAD:
        return visit_access(found, user, place);
    case OP_STORE:
        return position == 1 && visit_access(found, user, place);
    case OP_GEP:
        return (user->flags & FLAG_CONSTANT_OFFSET) &&
               visit_offset(found, user, place, user->gep.offset);
    case OP_BITCAST:
        return value_is_pointer(found->function, value_id(found->function, user)) &&
               visit_offset(found, user, place, 0);
    case OP_CALL:
        return visit_call(found, user, place);
    default:
        return false;
    }
}

static void visit_operand(Slots *found, const Value *user, uint32_t position, Place place)
{
    Slot *slot = &found->slots.items[place.slot];
    if (!slot->escapes && !visit_use(found, user, position, place)) {
        slot->escapes = true;
        found->escaped_count++;
    }
}

static inline void visit_operands(Slots *found, const Value *user)
{
    const ValueId *operands = found->function->operands + user->first_operand;
    const Place *places = found->places;
    for (uint32_t i = 0, count = user->operand_count; i < count; i++) {
        if (places[operands[i].index].slot != NO_INDEX)
            visit_operand(found, user, i, places[operands[i].index]);
    }
}

static void visit_block(Slots *found, BlockId id)
{
    const Block *block = block_at(found->function, id);
    for (uint32_t at = block->first; at < block->end; at++)
        visit_operands(found, &found->function->values[at]);
}

/* After a `longjmp` a slot holds what was last stored, on a path that the graph does not show. */
static bool calls_setjmp(const Function *function)
{
    for (uint32_t i = 0; i < function->call_count; i++) {
        const CallSite *site = &function->calls[i];
        if (site->intrinsic == INTRINSIC_SETJMP ||
            attrs_have(site->attrs->function, RETURNS_TWICE) ||
            (id_exists(site->callee) &&
             attrs_have(function_at(function->module, site->callee)->attrs->function,
                        RETURNS_TWICE)))
            return true;
    }
    return false;
}

/* Does a copy or a fill reach the part through this argument? If so, sets the part's offset from
 * that pointer, and whether all of it is reached. */
static bool reaches(const Slots *found, const Value *call, uint32_t argument, const Part *part,
                    uint32_t *offset, bool *is_whole)
{
    const Function *function = found->function;
    Place place = found->places[operand(function, call, argument).index];
    Int length = 0;
    value_as_int(function, operand(function, call, 2), &length);
    *offset = part->offset - place.offset;
    *is_whole = part->offset >= place.offset && part->offset + part->size <= place.offset + length;
    return place.slot == part->slot && part->offset < place.offset + length &&
           place.offset < part->offset + part->size;
}

/* The bytes of a constant variable from `offset` on, if `size` of them are known. */
static const uint8_t *constant_bytes(const Function *function, const Value *source, uint32_t offset,
                                     uint32_t size)
{
    const Global *global =
        source->op == OP_GLOBAL ? global_at(function->module, source->global) : NULL;
    if (!global || !global->bytes || !global->is_constant ||
        global_is_replaceable(function->module, global) ||
        offset + size > function_type_at(function, global->content_type)->size)
        return NULL;
    return global->bytes + offset;
}

bool slots_fill_of(const Slots *found, const Value *call, const Part *part, Int *bits)
{
    const Function *function = found->function;
    bool is_pointer = id_equal(part->type, TYPE(PTR)), is_whole;
    uint32_t offset;
    if (!reaches(found, call, 0, part, &offset, &is_whole) || !is_whole || part->size > 8 ||
        (!is_pointer && type_int_width(part->type) != 8 * part->size))
        return false;
    Int byte = 0;
    const uint8_t *bytes =
        constant_bytes(function, operand_value(function, call, 1), offset, part->size);
    /* A `range` on the argument may make poison of the byte. */
    if (!bytes && (!value_as_int(function, operand(function, call, 1), &byte) ||
                   attrs_can_poison(attrs_at(call_site(function, call)->attrs, 1))))
        return false;
    bool big_endian = function->module->types->layout.big_endian;
    *bits = 0;
    for (uint32_t i = 0; i < part->size; i++)
        *bits = *bits << 8 | (bytes ? bytes[big_endian ? i : part->size - 1 - i] : byte);
    return !is_pointer || *bits == 0;
}

static void settle_transfer(Slots *found, const Value *call, const Slot *slot)
{
    Int is_volatile = 1, bits;
    value_as_int(found->function, operand(found->function, call, 3), &is_volatile);
    for (uint32_t p = slot->first_part; p != NO_INDEX; p = found->parts.items[p].next) {
        Part *part = &found->parts.items[p];
        uint32_t offset;
        bool is_whole;
        part->is_copied |= reaches(found, call, 1, part, &offset, &is_whole);
        if (reaches(found, call, 0, part, &offset, &is_whole))
            part->stays |= is_volatile || !slots_fill_of(found, call, part, &bits);
    }
}

static bool settle(Slots *found)
{
    for (uint32_t i = 0; i < found->transfers.count; i++) {
        Event event = found->transfers.items[i];
        settle_transfer(found, value_at(found->function, event.instruction),
                        &found->slots.items[event.target]);
    }
    bool promotes = false;
    for (uint32_t p = 0; p < found->parts.count; p++) {
        Part *part = &found->parts.items[p];
        Slot *slot = &found->slots.items[part->slot];
        part->stays |= slot->escapes;
        slot->stays |= part->stays;
        promotes |= !part->stays;
    }
    for (uint32_t s = 0; s < found->slots.count; s++)
        found->slots.items[s].stays |= found->slots.items[s].escapes;
    return promotes;
}

bool slots_find(Slots *found, const Function *function, const Flow *flow, Arena *arena)
{
    *found = (Slots){function, flow, .arena = arena};
    for (uint32_t at = function->blocks[0].first; at < function->blocks[0].end; at++) {
        if (function->values[at].op == OP_ALLOCA)
            add_slot(found, &function->values[at]);
    }
    if (!found->slots.count || calls_setjmp(function))
        return false;

    found->places = NEW_NONE(arena, Place, function->value_count);
    for (uint32_t s = 0; s < found->slots.count; s++)
        found->places[found->slots.items[s].alloca.index] = (Place){s, 0};
    vec_reserve(arena, &found->events, function->instruction_end);
    vec_reserve(arena, &found->parts, found->slots.count);
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++) {
        visit_block(found, flow->dom.preorder[i]);
        if (found->escaped_count == found->slots.count) /* as is usual in optimised code */
            return false;
    }
    for (BlockId b = {1}; b.index < function->block_count; b.index++) {
        if (!cfg_is_reachable(&flow->cfg, b))
            visit_block(found, b);
        /* A phi may name a pointer that had no place yet. */
        const Value *phi = &function->values[block_at(function, b)->first];
        for (; phi->op == OP_PHI; phi++)
            visit_operands(found, phi);
    }
    return settle(found);
}
