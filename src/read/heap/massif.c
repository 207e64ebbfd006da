// The syntax of Massif's output: snapshots of the heap, some with a tree that runs from the
// functions that allocated up to their callers. heaptrack exports it too, in its own way.
#include "snapshots.h"

static const char BELOW_THRESHOLD[] = "(below Massif's threshold)";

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
    Snapshots snapshots;
    Snapshot snapshot;
    HeapTree tree;
    Id open_node; // the deepest that waits for children
    size_t depth;
    bool saw_snapshot, has_time_unit;
    bool in_command;   // Massif writes the line breaks in a program's arguments as they are
    bool by_heaptrack; // it counts time in seconds, or has put its header last
} MassifReader;

static bool end_snapshot(MassifReader *reader)
{
    reader->expected = AT_SNAPSHOT;
    return snapshots_add(&reader->snapshots, &reader->snapshot, &reader->tree);
}

// Skips the rest of the snapshot, if the user asked to go past damage.
static bool damage(MassifReader *reader, const char *what, Text line)
{
    reader->expected = AT_DAMAGE;
    return loader_damage(reader->loader, "%s: '%.*s'", what, TEXT_QUOTED(line));
}

// A frame, or "in 2 places, all below massif's threshold (1.00%)"
static HeapFrame parse_label(Names *names, Text label)
{
    const bool is_rest = text_starts_with(label, "in ") && text_find(label, " below ");
    return frame_parse(names, is_rest ? text_of(BELOW_THRESHOLD) : label);
}

static bool label_is_whole(Text label, const Function *function)
{
    return function->file != NAME_UNKNOWN || function->object != NAME_EMPTY ||
           (text_starts_with(label, "in ") && text_ends_with(label, ")")) ||
           text_ends_with(label, " etc.") || text_ends_with(label, ": ???");
}

static void close_node(MassifReader *reader)
{
    reader->open_node = reader->tree.items[reader->open_node].parent;
    reader->depth--;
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
    node.frame = parse_label(&loader->profile->names, rest);
    if (loader->input->unterminated && !label_is_whole(rest, &node.frame.function))
        return damage(reader, "the heap tree is cut off", line);
    reader->open_node = reader->tree.count;
    reader->depth++;
    VECTOR_PUSH(&loader->arena, &reader->tree, node);

    while (reader->depth > 0 && reader->tree.items[reader->open_node].children_left == 0)
        close_node(reader);
    return reader->depth > 0 || end_snapshot(reader);
}

// heaptrack counts children of no size, but does not write them. A line that is less deep than
// they would be shows that they will not come.
static bool pass_missing_children(MassifReader *reader, Text line)
{
    const size_t indent = line.length - text_trim(line).length;
    if (!reader->by_heaptrack || reader->expected != AT_TREE || reader->depth <= indent)
        return true;
    while (reader->depth > indent)
        close_node(reader);
    return reader->depth > 0 || end_snapshot(reader);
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
        return i > 0 || end_snapshot(reader);
    }
    return damage(reader, "an unknown kind of heap tree", kind);
}

// "0.026" is 26.
static bool parse_milliseconds(Text seconds, uint64_t *number)
{
    uint64_t fraction;
    if (!text_to_decimal(text_take_until(&seconds, '.'), number) || *number >= COST_MAX / 1000 ||
        (seconds.length > 0 && !text_to_decimal(seconds, &fraction)))
        return false;
    for (size_t i = 0; i < 3; i++)
        *number = 10 * *number + (i < seconds.length ? (uint64_t)(seconds.bytes[i] - '0') : 0);
    return true;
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
    const bool in_seconds = reader->expected == AT_TIME && reader->by_heaptrack;
    if (!(in_seconds ? parse_milliseconds : text_to_decimal)(value, &number) || number > COST_MAX)
        return damage(reader, "not a count within signed 64 bits", line);
    Cost *const fields[] = {NULL, &snapshot->time, &snapshot->heap, &snapshot->extra,
                            &snapshot->stacks};
    if (reader->expected == AT_SNAPSHOT)
        snapshot->number = number;
    else
        *fields[reader->expected] = (Cost)number;
    reader->expected++;
    reader->saw_snapshot = true;
    reader->by_heaptrack |= !reader->has_time_unit;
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
        reader->has_time_unit = line.length > 0;
        reader->by_heaptrack |= text_is(text_trim(line), "s");
        origin->time_unit = reader->by_heaptrack ? "ms" : text_copy(arena, text_trim(line));
    } else if (text_take_prefix(&line, "desc:")) {
        reader->snapshots.is_xtree |= text_starts_with(text_trim(line), "xtree.");
    } else {
        return reader->in_command;
    }
    return true;
}

static bool read_line(MassifReader *reader, Text line)
{
    if (line.length == 0)
        return true;
    if (!pass_missing_children(reader, line))
        return false;
    if (line.bytes[0] == '#')
        return true;
    if (reader->expected == AT_DAMAGE) {
        if (!text_starts_with(line, KEYS[AT_SNAPSHOT]))
            return true;
        reader->expected = AT_SNAPSHOT;
    }
    if (reader->expected == AT_TREE)
        return read_node(reader, line);
    const bool header_may_come = !reader->saw_snapshot || !reader->has_time_unit;
    if (reader->expected == AT_SNAPSHOT && header_may_come && read_header(reader, line))
        return true;
    return read_field(reader, line);
}

bool massif_read(Loader *loader)
{
    MassifReader reader = {.loader = loader, .snapshots.loader = loader};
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
    if (in_snapshot || ends_in_rule) {
        if (!loader_damage(loader, "cut off in the middle of a snapshot"))
            return false;
    } else if (!reader.has_time_unit && !loader_damage(loader, "cut off: it has no header")) {
        return false;
    }
    return snapshots_finish(&reader.snapshots);
}
