// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): madvise is not in POSIX
#define _DEFAULT_SOURCE

#include "callsift/base/heap.h"

#include <stdlib.h>
#include <sys/mman.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)

#include <malloc.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = 4 << 20, // it gets a mapping of its own, which grows without being copied
    // Of addresses: a page takes memory only once it is used. Until the heap is full even large
    // blocks lie in it, and leave holes as they grow.
    HEAP_BYTES = 64 << 20,
    USUAL_PADDING = 128 << 10,
    TRIAL_BLOCK = 4 * USUAL_PADDING,
};

// About what its 512 small pages would take.
static const double MOST_SECONDS_FOR_A_PAGE = 0.001;

// Set once, before any thread starts.
static enum { UNTRIED, SMALL_PAGES, HUGE_PAGES } state;

// Advice for only a part of a block's mapping would split that, and then it could not grow.
static void advise(char *start, size_t size, int advice)
{
    const size_t lead = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(start - lead, size + lead, advice);
}

static bool is_unlimited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

// Returns where the next block will lie, with HEAP_BYTES of the heap after it; or NULL if another
// allocator has taken malloc's place.
static char *grow_heap(void)
{
    // A request that does not fit makes the heap grow, by that much and the padding.
    (void)mallopt(M_TOP_PAD, HEAP_BYTES);
    void *block = malloc(TRIAL_BLOCK);
    (void)mallopt(M_TOP_PAD, USUAL_PADDING);
    char *end = sbrk(0);
    const volatile uintptr_t room = (uintptr_t)end - (uintptr_t)block;
    free(block);
    return room >= HEAP_BYTES && room < (uintptr_t)2 * HEAP_BYTES ? end - room : NULL;
}

static double now(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): what lies before the first huge page is left unused
void heap_use_huge_pages(void)
{
    if (state != UNTRIED)
        return;
    state = SMALL_PAGES;
    (void)mallopt(M_ARENA_MAX, 1); // one heap for all threads
    if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA))
        return;
    (void)mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    (void)mallopt(M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
    char *next = grow_heap();
    if (!next)
        return;
    // Both ends of the trial block have been touched, and so lie in small pages.
    const size_t gap = TRIAL_BLOCK + HUGE_PAGE - ((uintptr_t)next + TRIAL_BLOCK) % HUGE_PAGE;
    advise(next, HEAP_BYTES, MADV_HUGEPAGE);

    // malloc writes after the gap, which takes the first huge page. That is slow if the kernel must
    // compact memory first, or if a virtual machine has given its free pages back to the host.
    const double start = now();
    void *volatile unused = malloc(gap);
    (void)unused;
    if (now() - start < MOST_SECONDS_FOR_A_PAGE)
        state = HUGE_PAGES;
    else
        advise(next, HEAP_BYTES, MADV_NOHUGEPAGE);
}
// NOLINTEND(clang-analyzer-unix.Malloc)

void heap_advise(void *block, size_t size)
{
    if (size >= LARGE_BLOCK && state == HUGE_PAGES)
        advise(block, size, MADV_HUGEPAGE);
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
