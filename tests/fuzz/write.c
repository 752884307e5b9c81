/* Fuzzes the bitcode writer: whatever is read, once it is edited, must be read again. */
#include <stdio.h>
#include <stdlib.h>

#include "bitcode/bitcode.h"
#include "bitcode/random_edits.h"
#include "fuzz.h"

typedef struct {
    Crew crew;
    Str bytes;
    Program program;
} Round;

static void read_bytes(void *context)
{
    Round *round = context;
    char *padded = NEW(&round->crew.workers[0].keep, char, round->bytes.length + INPUT_PADDING);
    Str input = {memcpy(padded, round->bytes.bytes, round->bytes.length), round->bytes.length};
    program_load(&round->program, input, (LoadOptions){0}, &round->crew);
}

static void write_edited(void *context)
{
    Round *round = context;
    Buffer out = {.arena = &round->crew.workers[0].keep};
    Edits edits = random_edits(&round->program, round->bytes.length, out.arena);
    program_write(&round->program, &edits, &out, &round->crew);
    round->bytes = buffer_text(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Round round = {.bytes = {(const char *)bytes, length}};
    if (!is_bitcode(round.bytes) || !crew_init(&round.crew, 1))
        return -1;
    Trap *trap = &round.crew.workers[0].trap;
    if (trap_run(trap, read_bytes, &round) && trap_run(trap, write_edited, &round) &&
        !trap_run(trap, read_bytes, &round)) {
        fprintf(stderr, "the output is refused: %s\n", trap->error.message);
        abort();
    }
    crew_release(&round.crew);
    return 0;
}
