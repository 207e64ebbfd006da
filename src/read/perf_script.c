// The text of `perf script`. A sample is a line that names the thread, time and event. Its one
// frame ends that line, or its stack follows, innermost first, one indented frame to a line.
#include "loader.h"

#include <inttypes.h>

typedef struct {
    uint64_t thread;
    Text event; // may be empty
    Text frame; // may be empty
} SampleLine;

typedef struct {
    Loader *loader;
    bool in_sample, in_part;
    bool frame_is_provisional; // it came from the sample's own line
    uint64_t thread;
    NameId event;
} PerfReader;

static bool is_time(Text word)
{
    uint64_t digits;
    return text_take_decimal(&word, &digits) && text_take_prefix(&word, ".") &&
           text_take_decimal(&word, &digits) && text_is(word, ":");
}

// "TID" or "PID/TID"; perf writes -1 for a thread that has gone.
static bool parse_thread(Text word, uint64_t *thread)
{
    const char *slash = text_find_last(word, '/');
    if (slash)
        word = text_between(slash + 1, text_end(word));
    if (!text_is(word, "-1"))
        return text_to_decimal(word, thread);
    *thread = NOT_RECORDED;
    return true;
}

static bool parse_sample_line(Text line, SampleLine *sample)
{
    *sample = (SampleLine){0, text_of(""), text_of("")};
    text_take_word(&line); // the command's name, which may go on for more words
    bool after_thread = false;
    Text word;
    while (!is_time(word = text_take_word(&line))) {
        if (word.length == 0)
            return false;
        if (word.bytes[0] != '[')
            after_thread = parse_thread(word, &sample->thread);
    }
    if (!after_thread)
        return false;
    uint64_t period;
    Text rest = line;
    word = text_take_word(&rest);
    if (text_to_decimal(word, &period))
        word = text_take_word(&rest);
    const bool has_event = text_ends_with(word, ":");
    if (has_event)
        sample->event = word;
    sample->frame = text_trim(has_event ? rest : line);
    return true;
}

bool perf_is_sample_line(Text line)
{
    SampleLine sample;
    return parse_sample_line(line, &sample);
}

// Where the bracket that ends the text opens, or NULL.
static const char *last_bracket(Text text)
{
    size_t depth = 0;
    for (size_t i = text_ends_with(text, ")") ? text.length : 0; i > 0; i--) {
        depth += text.bytes[i - 1] == ')';
        if (text.bytes[i - 1] == '(' && --depth == 0)
            return &text.bytes[i - 1];
    }
    return NULL;
}

// "ADDRESS SYMBOL+0xOFFSET (OBJECT)"
static bool push_frame(Loader *loader, Text text)
{
    Text address = text_take_word(&text);
    uint64_t value;
    if (!text_take_hex(&address, &value) || address.length > 0)
        return false;
    Text object = text_of("");
    const char *bracket = last_bracket(text);
    if (bracket && is_blank(bracket[-1])) {
        object = text_between(bracket + 1, text_end(text) - 1);
        text = text_between(text.bytes, bracket);
    }
    text = text_trim(text);
    const char *plus = text_find_last(text, '+');
    if (plus && text_starts_with(text_between(plus, text_end(text)), "+0x"))
        text = text_between(text.bytes, plus);
    Names *names = &loader->profile->names;
    const NameId name = names_add(names, text.length > 0 ? text : text_of("[unknown]"));
    loader_push_frame(loader, (Function){name, NAME_UNKNOWN, names_add(names, object)}, 0);
    return true;
}

// Each run of samples from one thread is a part.
static bool end_sample(PerfReader *reader)
{
    Loader *loader = reader->loader;
    if (!reader->in_sample)
        return true;
    reader->in_sample = false;
    if (!reader->in_part || loader->part.key.thread != reader->thread) {
        if ((reader->in_part && !loader_end_part(loader, NULL)) ||
            !loader_begin_part(loader, FILE_PERF_SCRIPT,
                               (Part){.key = {1, NOT_RECORDED, reader->thread}}))
            return false;
        reader->in_part = true;
    }
    if (loader->stack.count == 0)
        push_frame(loader, text_of("0 [unknown]"));
    return loader_add_reversed_stack(loader, 1);
}

static void begin_sample(PerfReader *reader, const SampleLine *sample)
{
    Loader *loader = reader->loader;
    const NameId event = names_add(&loader->profile->names, sample->event);
    if (reader->event != ID_NONE && reader->event != event)
        warnings_add(loader->warnings,
                     "%s:%" PRIu64
                     ": samples of different events are counted alike; record one at a time",
                     loader->path, loader->line);
    reader->event = event;
    reader->thread = sample->thread;
    reader->in_sample = true;
    loader->stack.count = 0;
    reader->frame_is_provisional = push_frame(loader, sample->frame);
}

static bool read_frame(PerfReader *reader, Text line)
{
    if (!reader->in_sample || !is_blank(line.bytes[0]))
        return false;
    if (reader->frame_is_provisional)
        reader->loader->stack.count = 0;
    const bool pushed = push_frame(reader->loader, line);
    if (reader->frame_is_provisional && !pushed)
        reader->loader->stack.count = 1;
    reader->frame_is_provisional &= !pushed;
    return pushed;
}

bool perf_script_read(Loader *loader)
{
    PerfReader reader = {.loader = loader, .event = ID_NONE};
    if (!loader_set_columns(loader, text_of("Samples")))
        return false;
    Text line;
    SampleLine sample;
    while (loader_next_line(loader, &line)) {
        if (line.length == 0 || line.bytes[0] == '#') {
            if (!end_sample(&reader))
                return false;
        } else if (line.bytes[0] != '\t' && parse_sample_line(line, &sample)) {
            if (!end_sample(&reader))
                return false;
            begin_sample(&reader, &sample);
        } else if (!read_frame(&reader, line)) {
            warnings_add(loader->warnings,
                         "%s:%" PRIu64 ": skipped a line that is neither a sample nor a frame",
                         loader->path, loader->line);
        }
    }
    return loader_end_input(loader) && end_sample(&reader) &&
           (!reader.in_part || loader_end_part(loader, NULL));
}
