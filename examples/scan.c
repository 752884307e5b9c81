/* A few loops to try irfacts on. scan.ll is made from this file by
 *     clang -g -O1 -Xclang -disable-llvm-passes -fdebug-compilation-dir=. -S -emit-llvm scan.c */
struct packet {
    int length;
    unsigned char bytes[64];
};

int checksum(const struct packet *packet, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += packet->bytes[i];
    return sum + packet->length;
}

int digits(unsigned number)
{
    int count = 0;
    do {
        count++;
        number /= 10;
    } while (number != 0);
    return count;
}

int next_byte(void);

void skip_line(void)
{
    while (next_byte() != '\n') {
    }
}
