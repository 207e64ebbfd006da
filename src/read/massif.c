// Massif's output: snapshots of the heap, some with a tree that runs from the functions that
// allocated up to their callers. One tree is chosen; which is known only at the end.
#include "callsift/base/number.h"
#include "loader.h"

#include <inttypes.h>

static const char BELOW_THRESHOLD[] = "(below Massif's threshold)";

typedef struct {
    Id parent; // the callee; ID_NONE for the allocator itself
    Function function;
    uint64_t line;
    uint64_t children_left;
    Cost bytes_left; // not passed on to a child: stacks that end here
} HeapNode;

typedef VECTOR(HeapNode) HeapTree;

// The lines of a snapshot, in their order.
typedef enum {
    AT_SNAPSHOT,
    AT_TIME,
    AT_HEAP,
    AT_EXTRA,
    AT_STACKS,
    AT_KIND,
    AT_TREE,
    AT_DAMAGE
} Expected;

static const char *const KEYS[] = {
    "snapshot=", "time=", "mem_heap_B=", "mem_heap_extra_B=", "mem_stacks_B=", "heap_tree=", "n"};

typedef struct {
    Loader *loader;
    Expected expected;
    Snapshot snapshot, chosen, largest;
    HeapTree tree, chosen_tree;
    Id open_node; // the deepest that waits for children
    size_t depth;
    bool saw_snapshot, choice_is_empty;
    bool in_command; // Massif writes the line breaks in a program's arguments as they are
} MassifReader;

static bool is_peak(const Snapshot *snapshot)
{
    return string_equal(snapshot->kind, "peak");
}

static bool is_better(const MassifReader *reader)
{
    const Optional part = reader->loader->options->part;
    const Snapshot *new = &reader->snapshot, *old = &reader->chosen;
    if (part.given)
        return part.number == new->number;
    if (!old->kind)
        return true;
    return is_peak(new) != is_peak(old) ? is_peak(new) : new->heap > old->heap;
}

static void end_snapshot(MassifReader *reader)
{
    Profile *profile = reader->loader->profile;
    const Optional part = reader->loader->options->part;
    const bool asked_for = part.given && part.number == reader->snapshot.number;
    reader->expected = AT_SNAPSHOT;
    reader->saw_snapshot = true;
    if (reader->snapshot.heap > reader->largest.heap)
        reader->largest = reader->snapshot;
    if (profile->keep & KEEP_PARTS && (asked_for || !part.given))
        VECTOR_PUSH(&profile->arena, &profile->snapshots, reader->snapshot);
    if (reader->tree.count == 0) {
        reader->choice_is_empty |= asked_for;
    } else if (is_better(reader)) {
        const HeapTree spare = reader->chosen_tree;
        reader->chosen_tree = reader->tree;
        reader->tree = spare;
        reader->chosen = reader->snapshot;
    }
}

// Skips the rest of the snapshot, if the user asked to go past damage.
static bool damage(MassifReader *reader, const char *what, Text line)
{
    reader->expected = AT_DAMAGE;
    return loader_damage(reader->loader, "%s: '%.*s'", what, TEXT_QUOTED(line));
}

// "0x4005E4: NAME (FILE:LINE)", "0x4005E4: NAME (in OBJECT)" or "in 2 places, all below ..."
static void parse_label(Names *names, Text label, HeapNode *node)
{
    node->function = (Function){NAME_UNKNOWN, NAME_UNKNOWN, NAME_EMPTY};
    if (text_starts_with(label, "in ") && text_find(label, " below ")) {
        node->function.name = names_add(names, text_of(BELOW_THRESHOLD));
        return;
    }
    uint64_t address;
    if (text_take_number(&label, &address))
        text_take_prefix(&label, ":");

    const char *bracket = NULL;
    for (Text rest = label; text_ends_with(label, ")") && (rest.bytes = text_find(rest, " ("));) {
        bracket = rest.bytes;
        rest = text_between(bracket + 2, text_end(label));
        if (text_starts_with(rest, "in /") || text_starts_with(rest, "within /"))
            break;
    }
    if (bracket) {
        Text where = text_between(bracket + 2, text_end(label) - 1);
        const char *colon = text_find_last(where, ':');
        if (text_take_prefix(&where, "in ") || text_take_prefix(&where, "within ")) {
            node->function.object = names_add(names, where);
            label = text_between(label.bytes, bracket);
        } else if (colon &&
                   text_to_decimal(text_between(colon + 1, text_end(where)), &node->line)) {
            node->function.file = names_add(names, text_between(where.bytes, colon));
            label = text_between(label.bytes, bracket);
        }
    }
    label = text_trim(label);
    if (label.length > 0)
        node->function.name = names_add(names, label);
}

static bool label_is_whole(Text label, const HeapNode *node)
{
    return node->function.file != NAME_UNKNOWN || node->function.object != NAME_EMPTY ||
           text_ends_with(label, "%)") || text_ends_with(label, " etc.") ||
           text_ends_with(label, ": ???");
}

// " n2: 1000 LABEL", indented by its depth
static bool read_node(MassifReader *reader, Text line)
{
    Loader *loader = reader->loader;
    Text rest = text_trim(line);
    HeapNode node = {.parent = reader->open_node};
    uint64_t bytes;
    if (line.length - rest.length != reader->depth || !text_take_prefix(&rest, "n") ||
        !text_take_decimal(&rest, &node.children_left) || !text_take_prefix(&rest, ": ") ||
        !text_take_decimal(&rest, &bytes) || !text_take_prefix(&rest, " "))
        return damage(reader, "the heap tree is cut off or malformed", line);
    if (bytes > COST_MAX)
        return loader_overflow(loader);
    node.bytes_left = (Cost)bytes;

    if (node.parent == ID_NONE) {
        if (node.bytes_left != reader->snapshot.heap)
            return damage(reader, "the heap tree does not add up to mem_heap_B", line);
    } else {
        HeapNode *parent = &reader->tree.items[node.parent];
        if (node.bytes_left > parent->bytes_left)
            return damage(reader, "an entry of the heap tree exceeds its parent", line);
        parent->bytes_left -= node.bytes_left;
        parent->children_left--;
    }
    parse_label(&loader->profile->names, rest, &node);
    if (loader->input.unterminated && !label_is_whole(rest, &node))
        return damage(reader, "the heap tree is cut off", line);
    reader->open_node = reader->tree.count;
    reader->depth++;
    VECTOR_PUSH(&loader->arena, &reader->tree, node);

    while (reader->open_node != ID_NONE &&
           reader->tree.items[reader->open_node].children_left == 0) {
        reader->open_node = reader->tree.items[reader->open_node].parent;
        reader->depth--;
    }
    if (reader->open_node == ID_NONE)
        end_snapshot(reader);
    return true;
}

static bool read_kind(MassifReader *reader, Text kind)
{
    static const char *const KINDS[] = {"empty", "detailed", "peak"};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (!text_is(kind, KINDS[i]))
            continue;
        reader->snapshot.kind = KINDS[i];
        reader->tree.count = 0;
        reader->open_node = ID_NONE;
        reader->depth = 0;
        reader->expected = AT_TREE;
        if (i == 0)
            end_snapshot(reader);
        return true;
    }
    return damage(reader, "an unknown kind of heap tree", kind);
}

static bool read_field(MassifReader *reader, Text line)
{
    Snapshot *snapshot = &reader->snapshot;
    Text value = line;
    uint64_t number;
    if (!text_take_prefix(&value, KEYS[reader->expected]))
        return damage(reader, "a line of the snapshot is missing before", line);
    if (reader->expected == AT_KIND)
        return read_kind(reader, value);
    if (!text_to_decimal(value, &number) || number > COST_MAX)
        return damage(reader, "not a count within signed 64 bits", line);
    Cost *const fields[] = {NULL, &snapshot->time, &snapshot->heap, &snapshot->extra,
                            &snapshot->stacks};
    if (reader->expected == AT_SNAPSHOT)
        snapshot->number = number;
    else
        *fields[reader->expected] = (Cost)number;
    reader->expected++;
    return true;
}

static bool read_header(MassifReader *reader, Text line)
{
    Profile *profile = reader->loader->profile;
    Origin *origin = &profile->origin;
    Arena *arena = &profile->arena;
    if (text_take_prefix(&line, "cmd:")) {
        reader->in_command = true;
        if (!origin->command)
            origin->command = text_copy(arena, text_trim(line));
    } else if (text_take_prefix(&line, "time_unit:")) {
        reader->in_command = false;
        origin->time_unit = text_copy(arena, text_trim(line));
    } else {
        return reader->in_command || text_starts_with(line, "desc:");
    }
    return true;
}

static bool read_line(MassifReader *reader, Text line)
{
    if (line.length == 0 || line.bytes[0] == '#')
        return true;
    if (reader->expected == AT_DAMAGE) {
        if (!text_starts_with(line, KEYS[AT_SNAPSHOT]))
            return true;
        reader->expected = AT_SNAPSHOT;
    }
    if (reader->expected == AT_TREE)
        return read_node(reader, line);
    if (reader->expected == AT_SNAPSHOT && !reader->saw_snapshot && read_header(reader, line))
        return true;
    return read_field(reader, line);
}

// Massif marks a peak only when the heap shrinks, to within 1%. One that grows to the end has none.
static void check_peak(const MassifReader *reader)
{
    Loader *loader = reader->loader;
    const Snapshot *largest = &reader->largest;
    if (loader->options->part.given || largest->heap - reader->chosen.heap <= largest->heap / 50)
        return;
    warnings_add(loader->warnings,
                 "%s: snapshot %" PRIu64
                 " has a larger heap (%s bytes) than the one shown; to see the last state of a "
                 "growing heap, record with --detailed-freq=1",
                 loader->path, largest->number, number_grouped(largest->heap).text);
    loader->profile->origin.unsound = "short of its largest heap";
}

static bool add_chosen_tree(MassifReader *reader)
{
    check_peak(reader);
    Loader *loader = reader->loader;
    Profile *profile = loader->profile;
    const HeapNode *nodes = reader->chosen_tree.items;
    if (!loader_set_columns(loader, text_of("Bytes")) ||
        !loader_begin_part(loader, FILE_MASSIF, part_numbered(reader->chosen.number)))
        return false;
    for (Id id = 0; id < reader->chosen_tree.count; id++) {
        if (nodes[id].bytes_left == 0)
            continue;
        loader->stack.count = 0;
        for (Id at = id; at != ID_NONE && (at > 0 || id == 0); at = nodes[at].parent)
            loader_push_frame(loader, nodes[at].function, nodes[at].line);
        if (!loader_add_stack(loader, &nodes[id].bytes_left, 1))
            return false;
    }
    if (!profile->origin.snapshot) {
        profile->origin.snapshot = arena_printf(&profile->arena, "Snapshot: %" PRIu64 " (%s)",
                                                reader->chosen.number, reader->chosen.kind);
        VECTOR_PUSH(&profile->arena, &profile->origin.descriptions, profile->origin.snapshot);
    }
    return loader_end_part(loader, &reader->chosen.heap);
}

bool massif_read(Loader *loader)
{
    MassifReader reader = {.loader = loader};
    Text line = text_of("");
    bool ends_in_rule = false;
    while (loader_next_line(loader, &line)) {
        ends_in_rule = line.length > 0 ? line.bytes[0] == '#' : ends_in_rule;
        if (!read_line(&reader, line))
            return false;
    }
    if (!loader_end_input(loader))
        return false;
    const bool in_snapshot = reader.expected != AT_SNAPSHOT && reader.expected != AT_DAMAGE;
    if ((in_snapshot || ends_in_rule) &&
        !loader_damage(loader, "cut off in the middle of a snapshot"))
        return false;
    if (reader.choice_is_empty)
        return FAIL(loader->error,
                    "%s: snapshot %" PRIu64
                    " has no heap tree; 'callsift top --by=part' shows the detailed ones",
                    loader->path, loader->options->part.number);
    if (reader.chosen.kind)
        return add_chosen_tree(&reader);
    return loader->options->part.given ||
           FAIL(loader->error, "%s: no snapshot has a heap tree; record with --detailed-freq=1",
                loader->path);
}
