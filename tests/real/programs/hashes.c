/* Every xxHash, at many lengths and alignments, at once and in pieces. */
#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>

#include "common.h"

static uint64_t in_pieces(const unsigned char *data, size_t size, uint32_t *state)
{
    XXH32_state_t small;
    XXH64_state_t large;
    XXH3_state_t *newest = XXH3_createState();
    XXH32_reset(&small, 1);
    XXH64_reset(&large, 2);
    XXH3_128bits_reset_withSeed(newest, size % 3);
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = 1 + next_random(state) % (size - done);
        XXH32_update(&small, data + done, piece);
        XXH64_update(&large, data + done, piece);
        XXH3_128bits_update(newest, data + done, piece);
    }
    uint64_t sum = XXH32_digest(&small) ^ XXH64_digest(&large) ^ XXH3_64bits_digest(newest) ^
                   XXH3_128bits_digest(newest).high64;
    XXH3_freeState(newest);
    return sum;
}

int main(void)
{
    static unsigned char data[9000];
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (unsigned char)next_random(&state);
    for (size_t size = 0; size < 8000; size += 1 + size / 40) {
        const unsigned char *start = data + size % 9;
        uint64_t sums[] = {XXH32(start, size, 7),
                           XXH64(start, size, 7),
                           XXH3_64bits(start, size),
                           XXH3_64bits_withSecret(start, size, data, 150 + size % 99),
                           XXH3_128bits_withSeed(start, size, size).low64,
                           in_pieces(start, size, &state)};
        printf("%zu %08x\n", size, checksum(sums, sizeof sums));
    }
    return 0;
}
