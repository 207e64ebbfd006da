// The text of `perf script`. A sample starts with a head: its thread, time, period and event. Its
// one frame ends that line, or its stack follows, innermost first, one indented frame to a line.
#include "samples/perf_tally.h"

#include <inttypes.h>

typedef enum {
    AT_START,
    BETWEEN_SAMPLES,
    AFTER_HEAD,
    AFTER_OWN_FRAME, // the head had a frame, which a stack would replace
    IN_STACK,
    IN_RECORD,
} State;

typedef struct {
    Loader *loader;
    PerfTally tally;
    State state;
    unsigned usual; // the fields of the last head

    // A line that is a head if a frame comes next
    Buffer maybe_head;
    uint64_t maybe_head_line; // or 0

    // The sample being read
    PerfSample sample;
    VECTOR(PerfSite) stack;
    uint32_t first_inlined; // the sites from here on are inlined, and wait for their host's object
    Buffer address;         // of the last frame
    bool has_tabs;
} PerfReader;

static void warn_of_line(const Loader *loader, uint64_t line)
{
    warnings_add(loader->warnings,
                 "%s:%" PRIu64 ": skipped a line that is neither a sample nor a frame",
                 loader->path, line);
    loader_doubt(loader, "incomplete");
}

static bool in_sample(const PerfReader *reader)
{
    return reader->state == AFTER_HEAD || reader->state == AFTER_OWN_FRAME ||
           reader->state == IN_STACK;
}

// Not all events have a period or a CPU, but a line without the usual time or event is no head.
static bool has_usual_fields(const PerfReader *reader, const PerfHead *head)
{
    return (reader->usual & ~head->fields & (PERF_TIME | PERF_EVENT)) == 0;
}

// ---- Frames

// Inlined frames come before their host, the function that they were inlined into, and have its
// address. perf leaves the host out where its name in the debug information is not its symbol's,
// and the next frame is then a caller.
static void push_frame(PerfReader *reader, const PerfFrame *frame)
{
    Names *names = &reader->loader->profile->names;
    const NameId object = frame->inlined ? ID_NONE : names_add(names, frame->object);
    const Text symbol = frame->symbol.length > 0 ? frame->symbol : text_of("[unknown]");
    const PerfSite site = {names_add(names, symbol), object, NAME_UNKNOWN, 0};
    if (reader->first_inlined < reader->stack.count &&
        !text_equal(frame->address, buffer_text(&reader->address)))
        reader->first_inlined = reader->stack.count;
    VECTOR_PUSH(&reader->tally.arena, &reader->stack, site);

    // With source lines, it is the next line that says whether a frame with no object is inlined.
    if (frame->object.length == 0) {
        reader->address.length = 0;
        buffer_add(&reader->address, frame->address);
        return;
    }
    for (; reader->first_inlined < reader->stack.count; reader->first_inlined++)
        reader->stack.items[reader->first_inlined].object = site.object;
}

static void place_frame(PerfReader *reader, const PerfSource *source)
{
    PerfSite *site = &VECTOR_LAST(&reader->stack);
    if (source->inlined && site->object == NAME_EMPTY)
        site->object = ID_NONE;
    if (source->file.length > 0 && source->line <= UINT32_MAX) {
        site->file = names_add(&reader->loader->profile->names, source->file);
        site->line = (uint32_t)source->line;
    }
}

// ---- Samples

static void end_sample(PerfReader *reader)
{
    if (reader->state == AFTER_HEAD)
        push_frame(reader, &(PerfFrame){text_of(""), text_of(""), text_of(""), false});
    if (in_sample(reader))
        perf_tally_add(&reader->tally, reader->sample, reader->stack.items, reader->stack.count);
    reader->state = BETWEEN_SAMPLES;
}

static bool begin_sample(PerfReader *reader, const PerfHead *head)
{
    end_sample(reader);
    reader->usual = head->fields;
    reader->stack.count = reader->first_inlined = 0;
    PerfFrame frame;
    reader->state = perf_head_frame(head, &frame) ? AFTER_OWN_FRAME : AFTER_HEAD;
    if (reader->state == AFTER_OWN_FRAME)
        push_frame(reader, &frame);
    return perf_tally_begin(&reader->tally, head, &reader->sample);
}

static void read_record(PerfReader *reader, const PerfHead *head)
{
    const Loader *loader = reader->loader;
    end_sample(reader);
    reader->state = IN_RECORD;
    if (text_starts_with(head->rest, "PERF_RECORD_LOST")) {
        warnings_add(loader->warnings, "%s:%" PRIu64 ": perf lost samples here", loader->path,
                     loader->line);
        loader_doubt(loader, "incomplete");
    }
}

static void drop_maybe_head(PerfReader *reader)
{
    if (reader->maybe_head_line > 0 && reader->maybe_head.bytes[0] != '#')
        warn_of_line(reader->loader, reader->maybe_head_line);
    reader->maybe_head_line = 0;
}

// Starts the sample of a frame that follows no certain head, if it can have one. With -F ip,sym
// the head is an empty line.
static bool begin_sample_at_frame(PerfReader *reader)
{
    if (reader->maybe_head_line == 0 && reader->state != BETWEEN_SAMPLES)
        return true;
    const Text line = reader->maybe_head_line > 0 ? buffer_text(&reader->maybe_head) : text_of("");
    PerfHead head;
    if (!perf_parse_head(line, reader->usual, &head) || !has_usual_fields(reader, &head))
        return true;
    reader->maybe_head_line = 0;
    return begin_sample(reader, &head);
}

// ---- Lines

static bool read_frame_line(PerfReader *reader, Text line)
{
    PerfFrame frame;
    const bool is_frame = perf_parse_frame(line, &frame);
    if (is_frame && (!in_sample(reader) || reader->maybe_head_line > 0) &&
        !begin_sample_at_frame(reader))
        return false;
    drop_maybe_head(reader);
    if (is_frame && in_sample(reader)) {
        if (reader->state != IN_STACK)
            reader->stack.count = reader->first_inlined = 0;
        reader->state = IN_STACK;
        reader->has_tabs = line.bytes[0] == '\t';
        push_frame(reader, &frame);
    } else if (is_frame || reader->state != IN_RECORD) {
        warn_of_line(reader->loader, reader->loader->line);
    }
    return true;
}

// Here perf prints source lines, and registers or the like in place of the empty line at the end.
static bool is_below_stack(const PerfReader *reader, Text line)
{
    return line.bytes[0] == ' ' && reader->state == IN_STACK && reader->has_tabs;
}

static bool starts_sample(const PerfReader *reader, Text line, const PerfHead *head)
{
    if (text_starts_with(line, "# "))
        return false;
    if (perf_head_is_certain(head))
        return head->fields & PERF_TIME ||
               (has_usual_fields(reader, head) && !is_below_stack(reader, line));
    // A head with few fields and a frame of its own looks like a frame whose tab became blanks.
    PerfFrame frame;
    return reader->state != IN_STACK && reader->state != AFTER_HEAD &&
           has_usual_fields(reader, head) && perf_head_frame(head, &frame);
}

// A line that does not show by itself that it starts a sample.
static bool read_other_line(PerfReader *reader, Text line, bool may_be_head)
{
    PerfSource source;
    if ((reader->state == IN_STACK || reader->state == AFTER_OWN_FRAME) &&
        perf_parse_source(line, &source)) {
        place_frame(reader, &source);
        return true;
    }
    if (is_below_stack(reader, line)) {
        end_sample(reader);
        return true;
    }
    // Frames lose their indentation when they are pasted.
    PerfFrame frame;
    const bool is_bare_frame = (reader->state == AFTER_HEAD || reader->state == IN_STACK) &&
                               perf_parse_frame(line, &frame) && frame.symbol.length > 0;
    if (is_bare_frame || (line.bytes[0] == ' ' && in_sample(reader)))
        return read_frame_line(reader, line);

    uint64_t number;
    Text rest = line;
    if (text_take_prefix(&rest, "|") && text_take_decimal(&rest, &number))
        return true; // -F +srccode
    if (line.bytes[0] == '#')
        end_sample(reader);
    if (may_be_head && reader->state != IN_STACK && reader->state != AFTER_HEAD) {
        reader->maybe_head.length = 0;
        buffer_add(&reader->maybe_head, line);
        reader->maybe_head_line = reader->loader->line;
    } else if (line.bytes[0] != '#') {
        warn_of_line(reader->loader, reader->loader->line);
    }
    return true;
}

static bool read_line(PerfReader *reader, Text line)
{
    if (line.length > 0 && line.bytes[0] == '\t')
        return read_frame_line(reader, line);
    drop_maybe_head(reader);
    if (line.length == 0) {
        end_sample(reader);
        return true;
    }
    PerfHead head;
    const bool may_be_head = perf_parse_head(line, reader->usual, &head);
    if (may_be_head && head.fields & PERF_RECORD) {
        read_record(reader, &head);
        return true;
    }
    if (may_be_head && starts_sample(reader, line, &head))
        return begin_sample(reader, &head);
    return read_other_line(reader, line, may_be_head);
}

// perf ends every line. A last one without an end is whole only if it reaches its object.
static bool is_cut_off(const Loader *loader, Text line)
{
    return loader->input->unterminated && line.length > 0 && !text_ends_with(line, ")");
}

static bool read_lines(PerfReader *reader)
{
    Loader *loader = reader->loader;
    for (Text line; loader_next_line(loader, &line);) {
        if (is_cut_off(loader, line)) {
            warnings_add(loader->warnings, "%s:%" PRIu64 ": skipped a line that is cut off",
                         loader->path, loader->line);
            loader->profile->coverage.incomplete = "cut off";
        } else if (!read_line(reader, line)) {
            return false;
        }
    }
    drop_maybe_head(reader);
    end_sample(reader);
    return loader_end_input(loader);
}

bool perf_script_read(Loader *loader)
{
    PerfReader reader = {loader, {loader}, .usual = PERF_ANY_FIELDS};
    names_init(&reader.tally.stacks, &reader.tally.arena);
    reader.maybe_head.arena = reader.address.arena = &reader.tally.arena;
    const bool ok = read_lines(&reader) && perf_tally_load(&reader.tally);
    arena_free(&reader.tally.arena);
    return ok;
}
