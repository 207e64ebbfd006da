// While these are caught, the signals that ask the program to end are only noted, so that it can
// stop its children and remove its temporary files first.
#ifndef CALLSIFT_RECORD_INTERRUPTS_H
#define CALLSIFT_RECORD_INTERRUPTS_H

#include "callsift/base/basics.h"

#include <signal.h>

enum { CAUGHT_SIGNALS = 4 };

typedef struct {
    struct sigaction before[CAUGHT_SIGNALS];
} Interrupts;

// A hangup that is ignored, as under nohup, stays so.
void interrupts_catch(Interrupts *interrupts);
void interrupts_restore(const Interrupts *interrupts);

// The last such signal, or 0.
int interrupt_seen(void);

// A signal that another process sent, once; or 0. Children may need it passed on, whereas one from
// the terminal has reached them already.
int interrupt_take_sent(void);

// Whether any came from another process than the parent.
bool interrupt_came_from_stranger(void);

#endif
