/* Renders the glyphs of a font as bitmaps, as distance fields and into an atlas. */
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include "common.h"

enum { ATLAS_SIDE = 512, GLYPHS = 95 };

static void render(const stbtt_fontinfo *font, int code)
{
    int width = 0, height = 0, x, y;
    float scale = stbtt_ScaleForPixelHeight(font, (float)(8 + code % 70));
    unsigned char *bitmap =
        code % 16 ? stbtt_GetCodepointBitmap(font, scale, scale, code, &width, &height, &x, &y)
                  : stbtt_GetCodepointSDF(font, scale, code, 3, 128, 20, &width, &height, &x, &y);
    printf("%d %08x %d\n", code, bitmap ? checksum(bitmap, (size_t)width * height) : 0,
           stbtt_GetCodepointKernAdvance(font, 'A', code));
    free(bitmap);
}

int main(int count, char **arguments)
{
    static unsigned char atlas[ATLAS_SIDE * ATLAS_SIDE];
    size_t size;
    const unsigned char *file = read_whole(arguments[count - 1], &size);
    stbtt_fontinfo font;
    stbtt_pack_context packer;
    stbtt_packedchar packed[GLYPHS];
    if (!stbtt_InitFont(&font, file, 0) ||
        !stbtt_PackBegin(&packer, atlas, ATLAS_SIDE, ATLAS_SIDE, 0, 1, NULL))
        return 1;
    for (int code = ' '; code < 0x500; code += code < 0x100 ? 1 : 13)
        render(&font, code);
    stbtt_PackSetOversampling(&packer, 3, 2);
    stbtt_PackFontRange(&packer, file, 0, 14, ' ', GLYPHS, packed);
    stbtt_PackEnd(&packer);
    printf("%08x\n", checksum(atlas, sizeof atlas));
    return 0;
}
