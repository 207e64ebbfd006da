// The leak check at the end of one process, whether Memcheck wrote it as text or as XML. Its loss
// records give stacks, and its summary gives the totals.
#ifndef CALLSIFT_READ_HEAP_LEAKS_H
#define CALLSIFT_READ_HEAP_LEAKS_H

#include "memcheck_line.h"
#include "stacks.h"

// As in the file of --xtree-leak=yes. DB includes DIB, the bytes that only those blocks lead to.
enum { RB, PB, IB, DB, DIB, RBK, PBK, IBK, DBK, LEAK_EVENTS };

typedef struct {
    Cost bytes, blocks;
} LeakAmount;

typedef struct {
    Part part;
    NameId parent; // its process id, or NAME_EMPTY
    const char *fatal_signal;
    HeapStackList records;
    LeakAmount recorded[LEAK_SUPPRESSED];
    Cost recorded_indirect;
    LeakAmount totals[LEAK_KINDS];
    bool is_unknown[LEAK_EVENTS]; // such an event is left out, as 0 would be a guess
} LeakCheck;

// The record's frames follow, innermost first.
bool leaks_add_record(Loader *loader, LeakCheck *check, const LossRecord *record);
void leaks_add_frame(Loader *loader, HeapStacks *stacks, LeakCheck *check, HeapFrame frame);

// What the totals have beyond the records becomes one stack for each kind.
bool leaks_add_unrecorded(Loader *loader, LeakCheck *check);

// Notes that neither the bytes nor the blocks of that kind are known.
void leaks_forget(LeakCheck *check, LeakKind kind);

// Adds the check to the profile as a part, after stacks_find_functions.
bool leaks_add_part(Loader *loader, const HeapStacks *stacks, LeakCheck *check, FileFormat format);

#endif
