/* Decodes Ogg Vorbis files, whole and after a seek. */
#include <stb/stb_vorbis.h>

#include "common.h"

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        size_t size;
        const unsigned char *file = read_whole(arguments[i], &size);
        int channels, rate, error;
        short *samples, part[1024] = {0};
        int length = stb_vorbis_decode_memory(file, (int)size, &channels, &rate, &samples);
        stb_vorbis *stream = stb_vorbis_open_memory(file, (int)size, &error, NULL);
        if (length <= 0 || !stream || !stb_vorbis_seek(stream, (unsigned)length / 2))
            return 1;
        stb_vorbis_get_samples_short_interleaved(stream, 2, part, 1024);
        printf("%d %d %08x %08x\n", length, rate,
               checksum(samples, sizeof(short) * length * channels), checksum(part, sizeof part));
        stb_vorbis_close(stream);
    }
    return 0;
}
