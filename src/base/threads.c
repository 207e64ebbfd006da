// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for the CPUs of a thread
#define _GNU_SOURCE

#include "callsift/base/threads.h"

#include <sched.h>

// Some systems give a thread far less by default, and others far more.
enum { STACK_BYTES = 512 << 10 };

// Linux often leaves a new thread waiting behind its creator for milliseconds, which is all that it
// has to live.
static void avoid_this_cpu(pthread_attr_t *attributes)
{
#if defined(__GLIBC__) && defined(__linux__)
    cpu_set_t others;
    const int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    CPU_CLR((size_t)own, &others);
    if (CPU_COUNT(&others) > 0)
        (void)pthread_attr_setaffinity_np(attributes, sizeof others, &others);
#else
    (void)attributes;
#endif
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    avoid_this_cpu(&attributes);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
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
