// The costs are copied as Callgrind wrote them. Only the headers change: the dumps that were made
// before a fork or an exec are no concern of the user's, so each takes the number and the label of
// its thread's next dump. A reader then sums the two. A child without dumps of the user's takes the
// heading that its fork has. When it ends must not matter, since that may be a race.
#include "gather.h"

#include "callsift/base/number.h"
#include "callsift/model/notes.h"

typedef struct {
    uint64_t number;
    const char *trigger, *command;
    bool is_of_user;
    bool is_borrowed; // from a parent
} Heading;

static const char LAST_TRIGGER[] = "Program termination";

// For the dumps of one process.
static void choose_headings(Arena *arena, const Dump *dumps, const DumpFacts *facts, uint32_t count,
                            bool is_root, Heading *headings)
{
    // The root is what the user typed. Any other begins as a copy of its parent.
    const char *command = dumps[is_root ? 0 : count - 1].command;
    uint64_t number = 0;
    for (Id i = 0, last = ID_NONE; i < count; i++) {
        if (dump_is_wanted(dumps[i].cause) && !facts[i].is_dropped) {
            number += last == ID_NONE || dumps[last].number != dumps[i].number ||
                      dumps[last].thread >= dumps[i].thread;
            last = i;
        }
        headings[i] = (Heading){number, dumps[i].trigger, command, dumps[i].cause == DUMP_OF_USER};
    }
    const Heading end = {number + (dumps[count - 1].cause != DUMP_AT_END), LAST_TRIGGER, command};
    IdList next_of_thread = {0};
    for (Id i = count, next = ID_NONE; i-- > 0;) {
        Id *own = id_list_slot(arena, &next_of_thread, (Id)MIN(dumps[i].thread, UINT16_MAX));
        // A thread that has ended will ask for no dump.
        if (dumps[i].cause == DUMP_AT_THREAD_END)
            *own = next;
        if (!dump_is_wanted(dumps[i].cause))
            headings[i] = *own != ID_NONE ? headings[*own] : end;
        else if (!facts[i].is_dropped)
            *own = next = i;
    }
}

// The user's dump that follows the fork of a process, or of one of its parents; or NULL.
static const Heading *find_enclosing_dump(const Lineage *lineage, const Heading *headings, Id last)
{
    const DumpFacts *facts = lineage->facts;
    Id fork = facts[last].fork;
    for (Id depth = 0; fork != ID_NONE && !facts[fork].is_dropped && depth < lineage->images.count;
         depth++) {
        if (headings[fork].is_of_user)
            return &headings[fork];
        fork = facts[fork].fork;
    }
    return NULL;
}

// For the dumps of one process.
static void borrow_heading(const Lineage *lineage, Heading *headings, Id first, Id end)
{
    const Heading *enclosing = find_enclosing_dump(lineage, headings, end - 1);
    for (Id i = first; i < end; i++)
        if (lineage->dumps->items[i].cause == DUMP_OF_USER)
            return;
    for (Id i = first; i < end && enclosing; i++)
        headings[i] =
            (Heading){enclosing->number, enclosing->trigger, headings[i].command, true, true};
}

static void add_line(Buffer *profile, const char *key, Text value)
{
    buffer_add_string(profile, key);
    buffer_add(profile, value);
    buffer_add_string(profile, "\n");
}

static void add_dump(Buffer *profile, Text rest, const Heading *heading, const DumpFacts *facts,
                     const StringList *notes, Text annex)
{
    for (bool in_header = true; in_header && rest.length > 0;) {
        const Text line = text_take_until(&rest, '\n');
        in_header = !text_starts_with(line, "desc: Trigger: ");
        if (!in_header)
            add_line(profile, "desc: Trigger: ", text_of(heading->trigger));
        else if (text_starts_with(line, "cmd:"))
            add_line(profile, "cmd:", text_of(heading->command));
        else if (text_starts_with(line, "part: "))
            add_line(profile, "part: ", text_of(number_unsigned(heading->number).text));
        else
            add_line(profile, "", line);
    }
    for (Id i = 0; i < notes->count; i++)
        add_line(profile, "desc: ", text_of(notes->items[i]));
    if (facts->is_after_exec)
        add_line(profile, "desc: ", text_of(NOTE_AFTER_EXEC));
    if (facts->leaves_threads)
        add_line(profile, "desc: ", text_of(NOTE_ONE_THREAD));
    // A reader learns from the annex which costs it needs in detail, so that comes before them.
    const char *body = annex.length > 0 ? text_find(rest, "\nsummary:") : NULL;
    body = body ? memchr(body + 1, '\n', (size_t)(text_end(rest) - body - 1)) : NULL;
    if (body) {
        buffer_add(profile, text_between(rest.bytes, body + 1));
        buffer_add(profile, annex);
    }
    buffer_add(profile, body ? text_between(body + 1, text_end(rest)) : rest);
    // One that was cut off must not run into the next.
    if (!text_ends_with(rest, "\n"))
        buffer_add_string(profile, "\n");
}

// A reader takes a process for unfinished unless some dump was made at its end.
static void add_empty_end(Buffer *profile, Text dump, const Heading *before,
                          const StringList *notes)
{
    const char *events = text_find(dump, "\nevents:");
    if (!events)
        return;
    Text rest = text_between(events + 1, text_end(dump));
    text_take_until(&rest, '\n');
    add_dump(profile, text_between(dump.bytes, rest.bytes),
             &(Heading){before->number + 1, LAST_TRIGGER, before->command},
             &(DumpFacts){.fork = ID_NONE}, notes, text_of(""));
    add_line(profile, "totals: ", text_of("0"));
}

static Id end_of_process(const Dumps *dumps, Id first)
{
    Id end = first;
    while (end < dumps->count && dumps->items[end].pid == dumps->items[first].pid)
        end++;
    return end;
}

bool gather_dumps(Buffer *profile, const Lineage *lineage, const StringList *notes, Text annex,
                  Error *error)
{
    const Dumps *dumps = lineage->dumps;
    const DumpFacts *facts = lineage->facts;
    Arena *arena = profile->arena;
    Heading *headings = ARENA_NEW(arena, Heading, dumps->count);
    for (Id first = 0, end = 0; first < dumps->count; first = end) {
        end = end_of_process(dumps, first);
        choose_headings(arena, &dumps->items[first], &facts[first], end - first, first == 0,
                        &headings[first]);
    }
    Buffer bytes = {.arena = arena};
    for (Id first = 0, end = 0; first < dumps->count; first = end) {
        end = end_of_process(dumps, first);
        borrow_heading(lineage, headings, first, end);
        bytes.length = 0;
        for (Id i = first; i < end; i++) {
            if (facts[i].is_dropped)
                continue;
            bytes.length = 0;
            if (!file_append(&bytes, dumps->items[i].path, SIZE_MAX, error))
                return false;
            add_dump(profile, buffer_text(&bytes), &headings[i], &facts[i], notes, annex);
            annex.length = 0;
        }
        if (headings[first].is_borrowed)
            add_empty_end(profile, buffer_text(&bytes), &headings[first], notes);
    }
    return true;
}
