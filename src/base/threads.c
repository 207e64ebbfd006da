// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for a thread's CPUs
#define _GNU_SOURCE

#include "callsift/base/threads.h"

#include <sched.h>

// Some systems give a thread far less by default, and others far more.
enum { STACK_BYTES = 512 << 10 };

#if defined(__GLIBC__) && defined(__linux__)

// Linux often leaves a new thread waiting behind its creator for a millisecond or more, which may
// be half of its life. So it starts on another CPU, and is free to move from then on.
static bool create(pthread_t *thread, pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument)
{
    cpu_set_t all;
    const int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof all, &all) != 0 || CPU_COUNT(&all) < 2)
        return pthread_create(thread, attributes, run, argument) == 0;
    cpu_set_t others = all;
    CPU_CLR((size_t)own, &others);
    (void)pthread_attr_setaffinity_np(attributes, sizeof others, &others);
    if (pthread_create(thread, attributes, run, argument) != 0)
        return pthread_create(thread, NULL, run, argument) == 0; // a sandbox may forbid the choice
    (void)pthread_setaffinity_np(*thread, sizeof all, &all);
    return true;
}

#else

static bool create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument)
{
    return pthread_create(thread, attributes, run, argument) == 0;
}

#endif

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = create(thread, &attributes, run, argument);
    (void)pthread_attr_destroy(&attributes);
    return started;
}

typedef struct {
    Work *work;
    void *context;
    unsigned number;
    bool has_thread;
    pthread_t thread;
} Worker;

static void *run_worker(void *argument)
{
    const Worker *worker = argument;
    worker->work(worker->context, worker->number);
    return NULL;
}

void threads_run(unsigned count, bool at_once, Work *work, void *context)
{
    Worker workers[MAX_WORKERS];
    for (unsigned i = 0; i < count; i++) {
        workers[i] = (Worker){work, context, i};
        workers[i].has_thread =
            at_once && i > 0 && thread_start(&workers[i].thread, run_worker, &workers[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        if (workers[i].has_thread)
            (void)pthread_join(workers[i].thread, NULL);
        else
            work(context, i);
    }
}
