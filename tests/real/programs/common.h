/* What the workloads share: a running checksum, seeded numbers and whole files. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static inline uint32_t checksum(const void *data, size_t size)
{
    uint32_t sum = 2166136261U;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const unsigned char *)data)[i]) * 16777619U;
    return sum;
}

static inline uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return *state >> 8;
}

/* Followed by a zero byte. */
static inline unsigned char *read_whole(const char *path, size_t *size)
{
    enum { LARGEST = 1 << 22 };
    FILE *file = fopen(path, "rb");
    unsigned char *bytes = (unsigned char *)calloc(1, LARGEST);
    if (!file || !bytes) {
        perror(path);
        exit(2);
    }
    *size = fread(bytes, 1, LARGEST - 1, file);
    fclose(file);
    return bytes;
}
