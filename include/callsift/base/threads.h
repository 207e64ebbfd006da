// Runs a piece of work on several threads at once.
#ifndef CALLSIFT_BASE_THREADS_H
#define CALLSIFT_BASE_THREADS_H

#include "callsift/base/basics.h"

#include <pthread.h>

enum { MAX_WORKERS = 8 };

// False if no thread can be had.
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

typedef void Work(void *context, unsigned worker);

// Calls `work` once for each worker from 0 to count - 1, and returns when all are done. All but
// the first get a thread, if one can be had. The others run in their order.
void threads_run(unsigned count, Work *work, void *context);

#endif
