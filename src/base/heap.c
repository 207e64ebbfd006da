// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): madvise is not in POSIX
#define _DEFAULT_SOURCE

#include "callsift/base/heap.h"

#include <stdlib.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = 4 << 20,  // it gets a mapping of its own, which grows without being copied
    HEAP_BYTES = 128 << 20, // of addresses: a page takes memory only once it is used
    USUAL_PADDING = 128 << 10,
    FIRST_BLOCK = 2 * USUAL_PADDING,
};

// Advice for only a part of a block's mapping would split that, and then it could not grow.
static void advise(char *start, size_t size)
{
    const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(start - lead, size + lead, MADV_HUGEPAGE);
}

static bool is_unlimited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): the gap is never used, and never freed
void heap_use_huge_pages(void)
{
    (void)mallopt(M_ARENA_MAX, 1); // one heap for all threads
    if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA))
        return;
    (void)mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    (void)mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);

    // A request that does not fit makes the heap grow, by that much and the padding.
    (void)mallopt(M_TOP_PAD, HEAP_BYTES);
    char *start = malloc(FIRST_BLOCK);
    (void)mallopt(M_TOP_PAD, USUAL_PADDING);
    const uintptr_t room = (uintptr_t)sbrk(0) - (uintptr_t)start;
    // The end of that block has been touched, so the page that it lies in cannot be a huge one.
    const size_t gap = FIRST_BLOCK + HUGE_PAGE - ((uintptr_t)start + FIRST_BLOCK) % HUGE_PAGE;
    const bool has_grown = start && room >= HEAP_BYTES && room < (uintptr_t)2 * HEAP_BYTES;
    free(start);
    if (!has_grown) // or another allocator has taken malloc's place
        return;
    advise((char *)sbrk(0) - room, room);
    void *volatile before_first_page = malloc(gap);
    (void)before_first_page;
}
// NOLINTEND(clang-analyzer-unix.Malloc)

void heap_advise(void *block, size_t size)
{
    if (size >= LARGE_BLOCK)
        advise(block, size);
}

#else

void heap_use_huge_pages(void)
{
}

void heap_advise(void *block, size_t size)
{
    (void)block;
    (void)size;
}

#endif
