// `diff`: a comparison of two profiles, the gate that judges it, and the tables that show it.
#ifndef CALLSIFT_REPORT_DIFF_DIFF_H
#define CALLSIFT_REPORT_DIFF_DIFF_H

#include "../tables.h"
#include "callsift/view/gate.h"

typedef struct {
    Report *report;
    const DiffOptions *options;
    Gate gate;
    const Result *result;
    Rows rows;
    Verdict verdict;
    Closeup closeup; // may be all zeros
} Diff;

// The metric that is shown `index`th.
static inline const Metric *diff_shown(const Diff *diff, uint32_t index)
{
    return result_metric(diff->result, diff->result->shown.items[index]);
}

// ---- prepare.c

// Compares the profiles and judges them. The verdict lies in `verdict_arena`.
bool diff_prepare(Diff *diff, const Profile *old, const Profile *new, Arena *verdict_arena);

// As report_open, but the totals lack what the options set aside.
const Result *diff_open(Report *report, const DiffOptions *options, const Profile *old,
                        const Profile *new, Needs needs);

// Fails if no limit was exceeded, but the runs cannot be said to be within them either.
bool diff_fail_on_objection(const Diff *diff);

// "Passed: within the limits", and what was not measured.
const char *diff_spell_pass(Arena *arena, const bool unmeasured[STARTED_KINDS]);

// ---- limits.c

// `event` is for a limit that names none.
bool diff_build_gate(Diff *diff, const char *event);

// For a limit whose function is in no profile. That is an error for one on its cost, and a note for
// one on its calls.
bool diff_note_idle(const Report *report, const Limit *limit, StringList *notes);

// ---- rows.c

// The changed rows, largest change first. With a benchmark's name, each row begins with that, and
// only those that went the way in which it failed are added.
void diff_add_row_columns(Table *table, const Diff *diff);
void diff_add_rows(Table *table, const Diff *diff, uint32_t limit, const char *benchmark);

// ---- causes.c

typedef struct {
    const char *name;
    Spans heading; // the first is left for "Cause: "
    StringList hunk;
    Table effects;
} CauseText;

enum { MOST_CAUSES = 3 }; // that people are shown

// The causes of a change, in strings of their own.
typedef struct {
    VECTOR(CauseText) causes; // for people
    const char *doubt;        // if none is clear
    Spans remark;             // if the edits are known, and the first cause is none of them
    Table data;               // for programs
} Explanation;

// `benchmark` may be NULL.
Explanation explanation_build(const Report *report, const Diff *diff, const char *benchmark);

// People get at most so many causes; programs get all.
void document_explanation(Document *document, Explanation *explanation, uint32_t most);

// ---- hunk.c

// The lines around an edit, each with its sign and its number in the new source.
StringList hunk_excerpt(Arena *arena, EditSite edit);

// The edit's line on the web, or NULL.
const char *hunk_address(Arena *arena, const EditOptions *options, EditSite edit);

// ---- verdict.c

// Such as "other threads"; NULL if it is the root's or the function's own cost.
const char *failure_scope(const Failure *failure);

void failures_add_columns(Table *table);
void failures_add_row(Table *table, const Failure *failure);
void document_failures(Document *document, Arena *arena, const Failures *failures);

// A document that begins with the verdict, and in Markdown stays small enough for a comment.
typedef struct {
    Document document;
    Writer draft;
} Review;

// `verdict` is a sentence for the top of Markdown. The review must not be copied afterwards.
void review_begin(Review *review, const Report *report, bool passed, const char *verdict);
void review_notes(Review *review, const Report *report, const StringList *notes);
void review_end(Review *review, const Report *report);

#endif
