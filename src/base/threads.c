#include "callsift/base/threads.h"

// Some systems give a thread far less by default, and others far more.
enum { STACK_BYTES = 512 << 10 };

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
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

void threads_run(unsigned count, Work *work, void *context)
{
    Worker workers[MAX_WORKERS];
    for (unsigned i = 0; i < count; i++) {
        workers[i] = (Worker){work, context, i};
        workers[i].has_thread = i > 0 && thread_start(&workers[i].thread, run_worker, &workers[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        if (workers[i].has_thread)
            (void)pthread_join(workers[i].thread, NULL);
        else
            work(context, i);
    }
}
