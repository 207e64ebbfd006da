// The header lines of Callgrind's format: where a part begins and ends, what it says about the
// run, and whether it is whole.
#ifndef CALLSIFT_READ_CALLGRIND_PARTS_H
#define CALLSIFT_READ_CALLGRIND_PARTS_H

#include "../loader.h"

typedef enum {
    CREATOR_OTHER,
    CREATOR_UNNAMED,
    CREATOR_CALLGRIND,
    CREATOR_XTREE,
    CREATOR_CALLSIFT
} Producer;

typedef struct {
    bool given;
    uint32_t width;
    Cost counts[MAX_EVENTS];
} StatedTotal;

typedef struct {
    Loader *loader;

    // The run: these hold from part to part.
    Producer producer;
    NameId creator, command, pid; // ID_NONE if not given
    bool has_bookkeeping;         // a header line beyond creator: and events:
    bool not_cachegrind;          // something that Cachegrind never writes
    bool holds_stacks;
    bool has_events;
    uint64_t part_count, first_number;
    bool several_dumps, terminated;
    bool forks; // it names the function fork

    // The part
    bool has_header, has_own_events, begun, closed;
    bool numbered;
    bool is_early;   // it was dumped before the program ended
    bool in_command; // Cachegrind writes the line breaks in a program's arguments as they are
    Part part;
    VECTOR(Text) descriptions;
    Arena arena; // for them
    StatedTotal summary, totals;
    bool summary_is_last;
    bool marks_levels;
    uint64_t recorded_callers;
} Parts;

void parts_open(Parts *parts, Loader *loader);
void parts_close(Parts *parts);

typedef enum { HEADER_FAILED, HEADER_READ, HEADER_NEW_PART, HEADER_NEW_RUN } HeaderResult;

HeaderResult parts_read_header(Parts *parts, Text line);

// Call before the first cost after a header line.
bool parts_begin_costs(Parts *parts);

// Call at the end of the input.
bool parts_finish(Parts *parts);

#endif
