// Work for perf to sample: time in inlined code, page faults, and threads with awkward names.
#define _GNU_SOURCE
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

static volatile unsigned sink;

static inline __attribute__((always_inline)) void helper(void)
{
    for (unsigned i = 0; i < 16000000; i++)
        sink += i;
}

__attribute__((noinline)) void spin(void)
{
    helper();
    for (unsigned i = 0; i < 8000000; i++)
        sink ^= i;
}

// In frequency mode, faults that come quickly get long periods, and slow ones short periods.
__attribute__((noinline)) void touch_quickly(volatile char *pages)
{
    for (int i = 0; i < 4000; i++)
        pages[i * 4096] = 1;
}

__attribute__((noinline)) void touch_slowly(volatile char *pages)
{
    for (int i = 0; i < 40; i++) {
        for (unsigned k = 0; k < 300000; k++)
            sink += k;
        pages[i * 4096] = 1;
    }
}

static char *new_pages(void)
{
    char *pages = mmap(0, 4000 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, 4000 * 4096, MADV_NOHUGEPAGE);
    return pages;
}

static void *run(void *name)
{
    prctl(PR_SET_NAME, name);
    spin();
    return 0;
}

int main(void)
{
    touch_slowly(new_pages());
    touch_quickly(new_pages());
    spin();
    char *names[] = {"#2 worker", "a 12 3.5: b:", "123", "", "x [001] 7", "# x"};
    for (int i = 0; i < 6; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, run, names[i]);
        pthread_join(thread, 0);
    }
}
