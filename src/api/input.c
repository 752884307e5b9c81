#include "api/input.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ir/module.h"

enum { FIRST_READ = 1 << 20, HUGE_PAGE = 2 << 20 };

void fail_by_errno(Trap *trap, const char *what)
{
    if (errno == ENOMEM)
        fail(trap, ERROR_MEMORY, NO_OFFSET, "out of memory");
    char meaning[100];
    fail(trap, ERROR_SYSTEM, NO_OFFSET, "%s: %s", what, strerror_r(errno, meaning, sizeof meaning));
}

static void check_length(size_t length, Trap *trap)
{
    if (length > LIMIT_FILE_BYTES)
        fail(trap, ERROR_LIMIT, NO_OFFSET,
             "the module is larger than %d MiB; split it with llvm-split", LIMIT_FILE_BYTES >> 20);
}

/* Fresh pages are zero, which gives the padding. */
static void reserve(Input *input, size_t length, Trap *trap)
{
    size_t size = length + INPUT_PADDING;
    void *pages =
        input->bytes ? mremap(input->bytes, input->reserved, size, MREMAP_MAYMOVE)
                     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        fail_by_errno(trap, "cannot hold the module");
    if (size >= HUGE_PAGE)
        madvise(pages, size, MADV_HUGEPAGE);
    input->bytes = pages;
    input->reserved = size;
}

void input_copy(Input *input, Str bytes, Trap *trap)
{
    check_length(bytes.length, trap);
    reserve(input, bytes.length, trap);
    if (bytes.length)
        memcpy(input->bytes, bytes.bytes, bytes.length);
    input->length = bytes.length;
}

/* The file goes over the start of zero pages, so the padding is there even if it ends a page. */
static void map_file(Input *input, int descriptor, size_t length, Trap *trap)
{
    reserve(input, length, trap);
    if (mmap(input->bytes, length, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED)
        fail_by_errno(trap, "cannot map the file");
    input->length = length;
}

static void read_to_end(Input *input, int descriptor, size_t room, Trap *trap)
{
    reserve(input, room, trap);
    for (;;) {
        ssize_t count = read(descriptor, input->bytes + input->length, room - input->length);
        if (count == 0)
            return;
        if (count < 0 && errno != EINTR)
            fail_by_errno(trap, "cannot read the file");
        input->length += count < 0 ? 0 : (size_t)count;
        check_length(input->length, trap);
        if (input->length == room)
            reserve(input, room += room / 2 + FIRST_READ, trap);
    }
}

void input_read(Input *input, int descriptor, bool map, Trap *trap)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        fail_by_errno(trap, "cannot read the file");
    if (S_ISDIR(status.st_mode))
        fail(trap, ERROR_SYSTEM, NO_OFFSET,
             "this is a directory; name the .ll or .bc files that are in it");
    size_t length = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    check_length(length, trap);
    if (map && length)
        map_file(input, descriptor, length, trap);
    else
        read_to_end(input, descriptor, length ? length + 1 : FIRST_READ, trap);
}

void input_release(Input *input)
{
    if (input->bytes)
        munmap(input->bytes, input->reserved);
    *input = (Input){0};
}
