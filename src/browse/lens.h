// A lens is the profile as the user has chosen to see it : one slice, one event, with or without
// --mine. The shelf keeps the last two lenses, and the profiles that they look at.
#ifndef CALLSIFT_BROWSE_LENS_H
#define CALLSIFT_BROWSE_LENS_H

#include "callsift/browse/browse.h"
#include "callsift/report/view.h"
#include "callsift/view/base_rows.h"
#include "callsift/view/stacks.h"
#include "files.h"

typedef struct {
    Slice slice;
    bool mine;
    const char *event; // NULL for the one that the options give
} Question;

bool question_equal(const Question *a, const Question *b);

// Functions, files or objects.
typedef struct {
    bool is_ready;
    Groups groups;
    UnderRoot *under;  // or NULL
    Pairs pairs;       // with a base
    IdList *orders[2]; // by self and by inclusive cost: nodes or, with a base, pairs
} Standings;

typedef struct Reading Reading;

// It must not be copied.
typedef struct {
    Question question;
    uint64_t serial; // no other lens has had it; 0 for one that is not in use
    const Reading *reading;
    const Host *host;
    Arena arena;
    CommonOptions common;
    Warnings warnings;
    Error error;
    Report report;
    View views[SIDES];
    const Comparison *comparison; // or NULL
    MetricPair metric;
    Change total; // as top, or with a base diff, gives it
    Bound total_bound;
    Totals totals;       // with a base
    Selection functions; // with a base, as they are paired
    SourceCache sources;
    Names source_names; // its keys

    // Answers that several pages share, each worked out when it is first needed
    Standings standings[BY_OBJECT + 1];
    const LineRows *lines;
    const LineChanges *line_changes;
    const Buckets *by_edge;
    const Cost *edge_changes;
    const PositionIndex *indexes; // by side
    const CallTree *trees[2];     // upright and reversed
} Lens;

typedef struct {
    const Host *host;
    const CommonOptions *common;
    ProfileFiles files;
    unsigned least_keep;
    bool has_base;
    const Warnings *warnings;
    Reading *whole, *sliced;
    Lens lenses[2];
    Lens *latest;
    uint64_t serials;
} Shelf;

// `keep` is what the caller needs of the profile. NULL on failure. Any other lens may be gone
// afterwards, even then.
Lens *shelf_get(Shelf *shelf, const Question *question, unsigned keep, Error *error);
void shelf_free(Shelf *shelf);

// Those of the reading too.
StringList lens_warnings(Arena *arena, const Lens *lens);

static inline const Profile *lens_profile(const Lens *lens)
{
    return lens->views[NEW].profile;
}

static inline const Metric *lens_metric(const Lens *lens)
{
    return view_metric(&lens->views[NEW], lens->metric.id[NEW]);
}

static inline const CallGraph *lens_graph(const Lens *lens, int side)
{
    return side == NEW ? &lens->functions.graph : &lens->comparison->functions.sides[OLD].graph;
}

// A node of the new side, and what it was.
static inline Pair lens_pair(const Lens *lens, NodeId node)
{
    return (Pair){{lens->comparison ? lens->comparison->paired[NEW].partner[node] : ID_NONE, node}};
}

#endif
