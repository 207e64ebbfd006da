// Time that only goes forward.
#ifndef CALLSIFT_BASE_CLOCK_H
#define CALLSIFT_BASE_CLOCK_H

#include "callsift/base/basics.h"

#include <time.h>

static inline uint64_t clock_milliseconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

#endif
