// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): madvise is not in POSIX
#define _DEFAULT_SOURCE

#include "callsift/base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = 4 << 20, // it gets a mapping of its own, which grows without being copied
    HEAP_BYTES = 256 << 20, // of addresses: a page takes memory only once it is used
    USUAL_PADDING = 128 << 10,
};

// Advice for part of a mapping would split it, and then it could not grow.
static void advise(char *start, size_t size)
{
    const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(start - lead, size + lead, MADV_HUGEPAGE);
}

static int is_unlimited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

void heap_use_huge_pages(void)
{
    if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA))
        return;
    (void)mallopt(M_ARENA_MAX, 1);
    (void)mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    (void)mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
    (void)mallopt(M_TOP_PAD, HEAP_BYTES);
    char *probe = malloc(USUAL_PADDING * 2);
    (void)mallopt(M_TOP_PAD, USUAL_PADDING);
    if (!probe) return;
    advise(probe, HEAP_BYTES);
    size_t gap = -(uintptr_t)probe % HUGE_PAGE;
    static void *volatile skipped;
    skipped = realloc(probe, gap);
}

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
