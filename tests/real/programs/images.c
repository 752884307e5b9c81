/* Encodes pictures of many shapes in five formats, and decodes each in every way. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "common.h"

enum { LARGEST_SIDE = 70, FORMATS = 5 };

typedef struct {
    unsigned char bytes[1 << 18];
    int size;
} File;

static void append(void *context, void *data, int size)
{
    File *file = context;
    memcpy(file->bytes + file->size, data, (size_t)size);
    file->size += size;
}

static void encode(File *file, int format, int width, int height, int channels, uint32_t *state)
{
    static unsigned char pixels[LARGEST_SIDE * LARGEST_SIDE * 4];
    static float radiance[LARGEST_SIDE * LARGEST_SIDE * 4];
    for (int i = 0; i < width * height * channels; i++) {
        pixels[i] = (unsigned char)(i / 40 % 3 ? (uint32_t)(i / channels / 5) : next_random(state));
        radiance[i] = (float)pixels[i] / 100;
    }
    file->size = 0;
    if (format == 0)
        stbi_write_png_to_func(append, file, width, height, channels, pixels, 0);
    else if (format == 1)
        stbi_write_jpg_to_func(append, file, width, height, channels, pixels, 30 + width);
    else if (format == 2)
        stbi_write_bmp_to_func(append, file, width, height, channels, pixels);
    else if (format == 3)
        stbi_write_tga_to_func(append, file, width, height, channels, pixels);
    else
        stbi_write_hdr_to_func(append, file, width, height, channels, radiance);
}

static void decode(const File *file, int wanted)
{
    int width = 0, height = 0, channels = 0;
    stbi_set_flip_vertically_on_load(wanted & 1);
    stbi_info_from_memory(file->bytes, file->size, &width, &height, &channels);
    void *narrow =
        stbi_load_from_memory(file->bytes, file->size, &width, &height, &channels, wanted);
    void *wide =
        stbi_load_16_from_memory(file->bytes, file->size, &width, &height, &channels, wanted);
    size_t size = (size_t)width * height * (wanted ? wanted : channels);
    printf(" %08x %08x", narrow ? checksum(narrow, size) : 0, wide ? checksum(wide, 2 * size) : 0);
    stbi_image_free(narrow);
    stbi_image_free(wide);
}

int main(void)
{
    static File file;
    uint32_t state = 1;
    for (int round = 0; round < 12 * FORMATS; round++) {
        int width = 1 + (int)(next_random(&state) % LARGEST_SIDE);
        int height = 1 + (int)(next_random(&state) % LARGEST_SIDE);
        encode(&file, round % FORMATS, width, height, 1 + round % 4, &state);
        printf("%08x", checksum(file.bytes, (size_t)file.size));
        for (int wanted = 0; wanted <= 4; wanted++)
            decode(&file, wanted);
        putchar('\n');
    }
    return 0;
}
