// `merge`: the model as one Callgrind file. People keep these files, so what is written here must
// stay readable; the notes that the reader looks for are in model/notes.h.
//
// Positions are absolute and names are sorted, so the bytes depend on nothing but the costs. A
// compact file is for version control, where one new function must not renumber all others. So it
// spells short names out, and gives a long one an id that follows from the name alone.
#include "callsift/base/order.h"
#include "callsift/model/events.h"
#include "callsift/model/notes.h"
#include "callsift/output/shorten.h"
#include "callsift/report/annex.h"
#include "callsift/report/report.h"

typedef struct {
    Id *id_of; // by NameId
    KEY_TABLE(Id) taken;
} NameIds;

// Other readers make an array as long as the highest id.
enum { LONGEST_PLAIN_NAME = 28, STABLE_IDS = 999983 };

typedef struct {
    Arena *arena;
    Writer *out;
    const Profile *profile;
    const MergeHeading *heading;
    bool has_addresses, is_compact;
    NameIds objects, files, functions;
    NameId object; // the last written
} Merger;

unsigned merge_needs(bool compact)
{
    return KEEP_ASKED_CALLERS | (compact ? KEEP_CALLS : KEEP_SOURCE | KEEP_INSTRUCTIONS);
}

// Without an id before it, a name such as "(1) a" would be read as having one.
static bool gets_id(const Merger *merger, NameId name)
{
    const Text text = names_text(&merger->profile->names, name);
    if (!merger->is_compact)
        return name != NAME_EMPTY;
    return text.length > LONGEST_PLAIN_NAME || (text.bytes[0] == '(' && is_digit(text.bytes[1]));
}

static Id choose_id(const Merger *merger, NameIds *ids, Text name)
{
    // FNV-1a, which unlike the hash of the tables is the same on every machine.
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < name.length && merger->is_compact; i++)
        hash = (hash ^ (uint8_t)name.bytes[i]) * 16777619U;
    const uint32_t known = ids->taken.count;
    Id id = 1 + (merger->is_compact && known < STABLE_IDS / 2
                     ? hash % STABLE_IDS
                     : known + (merger->is_compact ? STABLE_IDS : 0));
    while (KEY_TABLE_ADD(merger->arena, &ids->taken, &id) < known)
        id++;
    return id;
}

static void write_name(Merger *merger, const char *key, NameIds *ids, NameId name)
{
    Writer *out = merger->out;
    const Text text = names_text(&merger->profile->names, name);
    const bool has_id = gets_id(merger, name), is_new = ids->id_of[name] == ID_NONE;
    write_string(out, key);
    if (has_id) {
        if (is_new)
            ids->id_of[name] = choose_id(merger, ids, text);
        write_char(out, '(');
        write_number(out, number_unsigned(ids->id_of[name]));
        write_string(out, is_new ? ") " : ")");
    }
    if (is_new || !has_id)
        write_text(out, text);
    write_char(out, '\n');
}

// For a comment.
static const char *brief_name(const Merger *merger, FunctionId id)
{
    const char *name = profile_string(merger->profile, merger->profile->functions.items[id].name);
    if (strlen(name) > LONGEST_PLAIN_NAME)
        shorten_names(merger->arena, &name, 1);
    return name;
}

static void write_position(const Merger *merger, Position position)
{
    if (merger->has_addresses) {
        write_number(merger->out, number_hex(position.address));
        write_char(merger->out, ' ');
    }
    write_number(merger->out, number_unsigned(position.line));
}

static void write_counts(const Merger *merger, const Cost *costs)
{
    const Profile *profile = merger->profile;
    // Only the classic report tells a count of 0 from none, and a compact file is not for that.
    const bool keeps_zeros = !merger->is_compact;
    uint32_t width = costs ? profile->events.count : 0;
    while (width > 1 &&
           (costs[width - 1] == COST_ABSENT || (costs[width - 1] == 0 && !keeps_zeros)))
        width--;
    for (uint32_t i = 0; i < width; i++) {
        write_char(merger->out, ' ');
        write_number(merger->out, number_plain(cost_or_zero(costs[i])));
    }
    write_char(merger->out, '\n');
}

static void write_costs(const Merger *merger, Position position, const Cost *costs)
{
    write_position(merger, position);
    write_counts(merger, costs);
}

static void write_function(Merger *merger, FunctionId id)
{
    const Function *function = &merger->profile->functions.items[id];
    if (function->object != merger->object)
        write_name(merger, "ob=", &merger->objects, merger->object = function->object);
    write_name(merger, "fl=", &merger->files, function->file);
    write_name(merger, "fn=", &merger->functions, function->name);
}

// Unless it is NULL, `caller` goes into a comment, near enough to the cost for a diff to show it.
static void write_call(Merger *merger, const char *caller, NameId file, FunctionId id, Cost count,
                       Position target)
{
    const Function *callee = &merger->profile->functions.items[id];
    if (callee->object != merger->object)
        write_name(merger, "cob=", &merger->objects, callee->object);
    if (callee->file != file)
        write_name(merger, "cfi=", &merger->files, callee->file);
    if (caller && gets_id(merger, callee->name))
        write_format(merger->out, "# in %s, calling %s\n", caller, brief_name(merger, id));
    else if (caller)
        write_format(merger->out, "# in %s\n", caller);
    write_name(merger, "cfn=", &merger->functions, callee->name);
    write_string(merger->out, "calls=");
    write_number(merger->out, number_plain(count));
    write_char(merger->out, ' ');
    write_costs(merger, target, NULL);
}

// ---- Orders

static int compare_functions(const Profile *profile, FunctionId a, FunctionId b)
{
    const Function *left = &profile->functions.items[a], *right = &profile->functions.items[b];
    const int order = names_compare(&profile->names, left->object, right->object);
    return order != 0 ? order : function_compare(&profile->names, left, right);
}

static int fragment_order(const void *context, Id a, Id b)
{
    const Profile *profile = context;
    const Fragment left = profile->fragments.items[a], right = profile->fragments.items[b];
    if (left.function != right.function)
        return compare_functions(profile, left.function, right.function);
    const FragmentId own = profile->bodies.items[left.function].own;
    return a == own || b == own ? COMPARE(b == own, a == own)
                                : names_compare(&profile->names, left.file, right.file);
}

static int place_order(const void *context, Id a, Id b)
{
    const Profile *profile = context;
    return position_compare(profile->places.items[a].position, profile->places.items[b].position);
}

static int call_order(const void *context, Id a, Id b)
{
    const Profile *profile = context;
    const Call *left = &profile->calls.items[a], *right = &profile->calls.items[b];
    const int order = position_compare(left->position, right->position);
    return order != 0 ? order : compare_functions(profile, left->callee, right->callee);
}

static int jump_order(const void *context, Id a, Id b)
{
    const Profile *profile = context;
    const Jump *left = &profile->jumps.items[a], *right = &profile->jumps.items[b];
    const int order = position_compare(left->from, right->from);
    return order != 0 ? order : position_compare(left->to, right->to);
}

static const Id *sorted_bucket(const Merger *merger, const Buckets *buckets, FragmentId fragment,
                               IdOrder *order)
{
    ids_sort(merger->arena, buckets_at(buckets, fragment), buckets_size(buckets, fragment), order,
             merger->profile);
    return buckets_at(buckets, fragment);
}

// ---- The body

typedef struct {
    Buckets places, calls, jumps;
} ByFragment;

static void write_fragment(Merger *merger, const ByFragment *index, FragmentId fragment)
{
    const Profile *profile = merger->profile;
    const char *caller = NULL;
    if (merger->is_compact) {
        const FunctionId function = profile_owner(profile, fragment);
        caller = brief_name(merger, function);
        if (gets_id(merger, profile->functions.items[function].name))
            write_format(merger->out, "# in %s\n", caller);
    }
    if (!(profile->keep & KEEP_LINES))
        write_costs(merger, (Position){0, 0}, cost_row(&profile->self, fragment));
    const Id *ids = sorted_bucket(merger, &index->places, fragment, place_order);
    for (uint32_t i = 0; i < buckets_size(&index->places, fragment); i++)
        write_costs(merger, profile->places.items[ids[i]].position,
                    cost_row(&profile->place_costs, ids[i]));

    ids = sorted_bucket(merger, &index->calls, fragment, call_order);
    for (uint32_t i = 0; i < buckets_size(&index->calls, fragment); i++) {
        const Call *call = &profile->calls.items[ids[i]];
        const Position target = profile->keep & KEEP_INSTRUCTIONS
                                    ? profile->call_targets.items[ids[i]]
                                    : (Position){0, 0};
        write_call(merger, caller, profile->fragments.items[fragment].file, call->callee,
                   profile->call_counts.items[ids[i]], target);
        write_costs(merger, call->position, cost_row(&profile->call_costs, ids[i]));
    }

    ids = sorted_bucket(merger, &index->jumps, fragment, jump_order);
    for (uint32_t i = 0; i < buckets_size(&index->jumps, fragment); i++) {
        const Jump *jump = &profile->jumps.items[ids[i]];
        const JumpCounts counts = profile->jump_counts.items[ids[i]];
        if (jump->conditional)
            write_format(merger->out, "jcnd=%s/%s ", number_plain(counts.taken).text,
                         number_plain(counts.executed).text);
        else
            write_format(merger->out, "jump=%s ", number_plain(counts.taken).text);
        write_costs(merger, jump->to, NULL);
        write_costs(merger, jump->from, NULL);
    }
}

static void write_fragments(Merger *merger)
{
    const Profile *profile = merger->profile;
    const uint32_t count = profile->fragments.count;
    const ByFragment index = {BUCKETS_BY(merger->arena, &profile->places, fragment, count),
                              BUCKETS_BY(merger->arena, &profile->calls, caller, count),
                              BUCKETS_BY(merger->arena, &profile->jumps, fragment, count)};
    const FragmentId *order = ids_sorted(merger->arena, count, fragment_order, profile);
    for (uint32_t i = 0; i < count && !writer_stopped(merger->out); i++) {
        const Fragment fragment = profile->fragments.items[order[i]];
        if (profile->bodies.items[fragment.function].own == order[i]) {
            write_char(merger->out, '\n');
            write_function(merger, fragment.function);
        } else {
            write_name(merger, "fi=", &merger->files, fragment.file);
        }
        write_fragment(merger, &index, order[i]);
    }
}

// As in an xtree: a block of calls for each stack, and then its self cost.
static void write_stacks(Merger *merger)
{
    const StackTree *tree = &merger->profile->stacks;
    const Frame *frames = tree->frames.items;
    IdList path = {0};
    for (FrameId leaf = 0; leaf < tree->frames.count && !writer_stopped(merger->out); leaf++) {
        const Cost *costs = cost_row(&tree->self, leaf);
        if (costs_are_zero(costs, tree->self.width))
            continue;
        for (FrameId id = leaf; id != ID_NONE; id = frames[id].parent)
            VECTOR_PUSH(merger->arena, &path, id);
        write_char(merger->out, '\n');
        while (path.count > 0) {
            const Frame *frame = &frames[path.items[--path.count]];
            write_function(merger, frame->item);
            NameId file = merger->profile->functions.items[frame->item].file;
            if (frame->file != NAME_EMPTY)
                write_name(merger, "fi=", &merger->files, file = frame->file);
            if (path.count > 0)
                write_call(merger, NULL, file, frames[VECTOR_LAST(&path)].item, 0,
                           (Position){0, 0});
            write_costs(merger, (Position){frame->line, 0}, costs);
        }
    }
}

// ---- The header

static void write_note(Writer *out, bool applies, const char *note, const char *value)
{
    if (applies)
        write_format(out, "desc: %s%s\n", note, value);
}

static void write_cost_in_programs(const Merger *merger)
{
    const Profile *profile = merger->profile;
    Cost costs[MAX_EVENTS];
    for (EventId event = 0; event < profile->events.count; event++)
        costs[event] = MAX(profile->events.items[event].in_programs, 0);
    if (!costs_are_zero(costs, profile->events.count)) {
        write_string(merger->out, "desc: " NOTE_IN_PROGRAMS);
        write_counts(merger, costs);
        write_note(merger->out, profile->coverage.is_unbroken, NOTE_UNBROKEN, "");
    }
}

static void write_notes(const Merger *merger)
{
    const Profile *profile = merger->profile;
    const Origin *origin = &profile->origin;
    Writer *out = merger->out;
    for (Id i = 0; i < origin->descriptions.count; i++) {
        // These speak of one dump, and would make equal costs differ.
        const Text description = text_of(origin->descriptions.items[i]);
        write_note(out,
                   !text_starts_with(description, "Timerange:") &&
                       !text_starts_with(description, "Trigger:"),
                   description.bytes, "");
    }
    write_note(out, origin->recorder, NOTE_RECORDER, origin->recorder);
    write_note(out, profile->contents.levels_marked, NOTE_LEVELS, "");
    write_note(out, profile->traits.plain_names, NOTE_PLAIN_NAMES, "");
    write_note(out, profile_has_stacks(profile), NOTE_STACKS, "");
    write_note(out, profile->traits.lacks_calls, NOTE_NO_CALLS, "");
    write_note(out, profile->coverage.overcount, NOTE_OVERCOUNT, profile->coverage.overcount);
    write_cost_in_programs(merger);
    write_note(out, profile->coverage.incomplete, NOTE_INCOMPLETE, profile->coverage.incomplete);
    write_note(out, profile->coverage.subset.what && !merger->heading->has_siblings,
               profile->coverage.subset.is_chosen ? NOTE_CHOICE : NOTE_SUBSET,
               profile->coverage.subset.what);
    write_note(out, profile->contents.sample_period > 0, NOTE_PERIOD,
               number_plain(profile->contents.sample_period).text);
    for (Id i = 0; i < profile->lossy_callers.count; i++)
        write_note(out, true, NOTE_LOSSY_CALLER,
                   profile_string(profile, profile->lossy_callers.items[i]));
    for (EventId event = 0; event < profile->events.count; event++)
        write_note(out, profile->events.items[event].partial, NOTE_PARTIAL_EVENT,
                   event_name(profile, event));
}

static void write_total(const Merger *merger, const char *key, bool stated)
{
    const Profile *profile = merger->profile;
    Cost totals[MAX_EVENTS];
    for (EventId event = 0; event < profile->events.count; event++)
        totals[event] = stated ? profile->events.items[event].stated : event_total(profile, event);
    write_string(merger->out, key);
    write_counts(merger, totals);
}

static void write_header(const Merger *merger)
{
    const Profile *profile = merger->profile;
    Writer *out = merger->out;
    const MergeHeading *heading = merger->heading;
    if (heading->is_sequel)
        write_char(out, '\n');
    else
        write_format(out, "# callgrind format\nversion: 1\ncreator: callsift-%d\n", MERGE_FORMAT);
    const char *command = heading->command ? heading->command : profile->origin.command;
    if (command && !heading->is_sequel)
        write_format(out, "cmd: %s\n", command);
    if (heading->part.given)
        write_format(out, "part: %s\n", number_unsigned(heading->part.number).text);
    if (heading->thread.given)
        write_format(out, "thread: %s\n", number_unsigned(heading->thread.number).text);
    write_note(out, heading->label, "Trigger: Client Request: ", heading->label);
    write_note(out, heading->suite, NOTE_SUITE, heading->suite);
    write_notes(merger);
    write_format(out, "\npositions: %sline\n", merger->has_addresses ? "instr " : "");
    for (Id i = 0; i < profile->definitions.count; i++) {
        const EventDefinition definition = profile->definitions.items[i];
        write_format(out, "event: %s%s%s%s%s\n",
                     profile_string(profile, profile->defined_events.items[i]),
                     definition.formula == NAME_EMPTY ? "" : " = ",
                     profile_string(profile, definition.formula),
                     definition.long_name == NAME_EMPTY ? "" : " : ",
                     profile_string(profile, definition.long_name));
    }
    write_string(out, "events:");
    for (EventId event = 0; event < profile->events.count; event++)
        write_format(out, " %s", event_name(profile, event));
    write_total(merger, "\nsummary:", true);
}

void merge_write(Writer *out, const Profile *profile, const MergeHeading *heading)
{
    Arena *arena = &(Arena){0};
    const uint32_t names = names_count(&profile->names);
    Merger merger = {arena, out, profile, heading, .object = NAME_EMPTY};
    merger.has_addresses = profile->contents.has_addresses && profile->keep & KEEP_INSTRUCTIONS &&
                           !profile_has_stacks(profile);
    merger.is_compact = !(profile->keep & KEEP_LINES) || heading->suite;
    merger.objects.id_of = arena_ids(arena, names);
    merger.files.id_of = arena_ids(arena, names);
    merger.functions.id_of = arena_ids(arena, names);
    write_header(&merger);
    if (profile->build && merger.has_addresses)
        annex_write(out, profile, profile->build);
    if (profile_has_stacks(profile))
        write_stacks(&merger);
    else
        write_fragments(&merger);
    write_total(&merger, "\ntotals:", false);
    arena_free(arena);
}

bool merge_report(Report *report, const Profile *profile)
{
    if (report->style.columns > 0)
        return FAIL(report->error, "a profile is not for a terminal; name a file with -o");
    for (EventId event = 0; event < profile->events.count; event++)
        if (!event_check_unit(profile, event, report->error))
            return false;
    merge_write(report->out, profile, &(MergeHeading){0});
    return true;
}
