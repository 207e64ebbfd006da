// Nothing in the text says which fields perf was asked for, and a thread's name can look like any
// of them. What tells them apart is their order, and the widths to which perf pads them.
#include "perf_line.h"

#include "../words.h"

// Each width but the name's counts the blank before the field.
enum { NAME_WIDTH = 16, THREAD_WIDTH = 6, PERIOD_WIDTH = 11, ADDRESS_WIDTH = 17 };

// A word of a line, and what follows it.
typedef struct {
    Text word, rest;
    size_t width; // from the end of the word before
} Cursor;

// Inline, as this is where the time goes in a recording without stacks.
static ALWAYS_INLINE Cursor cursor_at(Text text)
{
    const char *start = text.bytes, *end = text_end(text);
    while (start < end && is_blank(*start))
        start++;
    const char *stop = start;
    while (stop < end && (*stop > ' ' || !is_blank(*stop)))
        stop++;
    return (Cursor){text_between(start, stop), text_between(stop, end),
                    (size_t)(stop - text.bytes)};
}

static ALWAYS_INLINE void advance(Cursor *at)
{
    *at = cursor_at(at->rest);
}

static bool consists_of(Text word, const char *bytes)
{
    for (size_t i = 0; i < word.length; i++)
        if (!strchr(bytes, word.bytes[i]))
            return false;
    return word.length > 0;
}

static bool take_digits(Text *rest)
{
    return take_leading_digits(rest).length > 0;
}

static bool is_decimal(Text word)
{
    return take_digits(&word) && word.length == 0;
}

static bool is_address(Text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (hex_digit_value(word.bytes[i]) < 0)
            return false;
    return word.length > 0 && word.length < ADDRESS_WIDTH;
}

// perf pads with blanks, where nm and its like pad with zeros.
static bool is_padded_address(const Cursor *at)
{
    return at->width >= ADDRESS_WIDTH && is_address(at->word) &&
           (at->word.length == 1 || at->word.bytes[0] != '0');
}

// ---- The fields of a head

static bool is_time(Text word)
{
    return take_digits(&word) && text_take_prefix(&word, ".") && take_digits(&word) &&
           text_is(word, ":");
}

static bool is_cpu(Text word)
{
    return word.length > 2 && word.bytes[0] == '[' &&
           consists_of(text_from(word, 1), "0123456789-]");
}

static bool is_event(Text word)
{
    return word.length > 1 && word.bytes[word.length - 1] == ':' && is_word_byte(word.bytes[0]) &&
           !is_time(word);
}

// perf writes -1 for a thread that has gone.
static bool take_id(Text *rest, uint64_t *id)
{
    *id = NOT_RECORDED;
    return text_take_prefix(rest, "-1") || text_take_decimal(rest, id);
}

// "TID" or "PID/TID". A lone number may also be a period, or the end of the thread's name.
static bool read_thread(const Cursor *at, PerfHead *head)
{
    Text word = at->word;
    uint64_t first, second;
    if (!take_id(&word, &first))
        return false;
    if (text_take_prefix(&word, "/") && take_id(&word, &second) && word.length == 0) {
        head->process = first;
        head->thread = second;
        return true;
    }
    if (word.length > 0 || text_end(at->word)[-1] == '/')
        return false;
    if (at->width < THREAD_WIDTH || at->width >= PERIOD_WIDTH) {
        const Text next = cursor_at(at->rest).word;
        if (!is_cpu(next) && !is_time(next) && !(at->width < THREAD_WIDTH && is_event(next)))
            return false;
    }
    head->thread = first;
    return true;
}

static ALWAYS_INLINE void pass_word(Cursor *at, PerfHead *head)
{
    head->rest = at->rest;
    advance(at);
}

// The letters of -F +misc, and the date and hour of -F +tod.
static void skip_extras(Cursor *at, PerfHead *head)
{
    if (at->word.length < THREAD_WIDTH && consists_of(at->word, "KUHGgMESp"))
        pass_word(at, head);
    if (at->word.length == strlen("2000-01-01") && at->word.bytes[4] == '-' &&
        consists_of(at->word, "0123456789-")) {
        pass_word(at, head);
        pass_word(at, head);
    }
}

// An address may have no letter in it, but is padded further.
static bool is_period(const Cursor *at, unsigned fields)
{
    if (!is_decimal(at->word) || (at->width >= ADDRESS_WIDTH && at->width > at->word.length + 1))
        return false;
    return at->width >= PERIOD_WIDTH || (fields & PERF_TIME && is_event(cursor_at(at->rest).word));
}

static ALWAYS_INLINE void take_field(PerfField field, Cursor *at, PerfHead *head)
{
    head->fields |= field;
    pass_word(at, head);
}

// Reads the line as if the thread's name were its first `name_end` bytes.
static bool read_fields(Text line, size_t name_end, PerfHead *head)
{
    *head = (PerfHead){.process = NOT_RECORDED,
                       .thread = NOT_RECORDED,
                       .thread_name = {line.bytes, name_end},
                       .event = text_of(""),
                       .rest = text_from(line, name_end)};
    Cursor at = cursor_at(head->rest);
    at.width += name_end == 0;
    if (read_thread(&at, head))
        take_field(PERF_THREAD, &at, head);
    if (is_cpu(at.word))
        take_field(PERF_CPU, &at, head);
    skip_extras(&at, head);
    if (is_time(at.word))
        take_field(PERF_TIME, &at, head);
    if (is_period(&at, head->fields)) {
        if (!text_to_decimal(at.word, &head->period))
            head->period = UINT64_MAX;
        take_field(PERF_PERIOD, &at, head);
    }
    if (text_starts_with(at.word, "PERF_RECORD_")) {
        head->fields |= PERF_RECORD;
        head->rest = text_between(at.word.bytes, text_end(line));
    } else if (is_event(at.word)) {
        head->fields |= PERF_EVENT;
        head->event = (Text){at.word.bytes, at.word.length - 1};
        head->rest = at.rest;
    }
    if (head->fields & (PERF_TIME | PERF_EVENT | PERF_RECORD) || at.word.length == 0)
        return true;
    return is_padded_address(&at) && (name_end == 0 || name_end == NAME_WIDTH || head->fields);
}

static bool has_fields(const PerfHead *head, unsigned fields)
{
    return (head->fields & fields) == fields;
}

// More fields are more likely, but one command prints the same ones for every sample, except
// that a tracepoint has no period. Only a record says PERF_RECORD_.
static int likelihood(const PerfHead *head, unsigned usual)
{
    enum { ALL_FIELDS = 6 };
    const bool is_usual = (head->fields | PERF_PERIOD) == (usual | PERF_PERIOD);
    int count = head->fields & PERF_RECORD ? 2 * ALL_FIELDS : is_usual * ALL_FIELDS;
    for (unsigned fields = head->fields; fields != 0; fields &= fields - 1)
        count++;
    return count;
}

// Tries each end that the name could have.
static bool find_fields(Text line, unsigned usual, PerfHead *head)
{
    Cursor at = cursor_at(line);
    const bool name_is_blank = at.width - at.word.length > NAME_WIDTH;
    int best = -1;
    if (read_fields(line, name_is_blank ? NAME_WIDTH : 0, head))
        best = likelihood(head, usual);
    for (; at.word.length > 0; advance(&at)) {
        // Linux allows no longer name, but other programs imitate perf.
        const size_t name_end = line.length - at.rest.length;
        if (name_end > NAME_WIDTH && best >= 2)
            break;
        PerfHead other;
        if (read_fields(line, name_end, &other) && likelihood(&other, usual) >= best &&
            (name_end <= NAME_WIDTH || has_fields(&other, PERF_THREAD | PERF_TIME))) {
            *head = other;
            best = likelihood(head, usual);
        }
    }
    return best >= 0;
}

bool perf_parse_head(Text line, unsigned usual, PerfHead *head)
{
    // Without stacks perf pads the name, which saves the search and an eighth of the time.
    const bool is_padded = line.length > NAME_WIDTH && line.bytes[0] == ' ' &&
                           line.bytes[NAME_WIDTH - 1] != ' ' && line.bytes[NAME_WIDTH] == ' ' &&
                           read_fields(line, NAME_WIDTH, head) && head->fields == usual;
    if (!is_padded && !find_fields(line, usual, head))
        return false;
    head->thread_name = text_trim(head->thread_name);
    return true;
}

bool perf_head_is_certain(const PerfHead *head)
{
    return has_fields(head, PERF_THREAD | PERF_TIME) || has_fields(head, PERF_TIME | PERF_EVENT) ||
           has_fields(head, PERF_THREAD | PERF_EVENT) || has_fields(head, PERF_PERIOD | PERF_EVENT);
}

// ---- Frames

// Registers, instruction bytes and more may follow the frame on the line of its sample.
static Text without_trailer(Text text)
{
    static const char *const TRAILERS[] = {" ABI:", " ilen:", " insn:"};
    if (text.length == 0 || text.bytes[text.length - 1] == ')')
        return text;
    for (size_t i = 0; i < COUNT_OF(TRAILERS); i++) {
        const char *trailer = text_find(text, TRAILERS[i]);
        if (trailer)
            text = text_between(text.bytes, trailer);
    }
    const char *close = text_find_last(text, ')');
    Text before = close ? text_between(text.bytes, close + 1) : text, object;
    return take_last_bracket(&before, &object) &&
                   (text_starts_with(object, "/") || text_starts_with(object, "["))
               ? text_between(text.bytes, close + 1)
               : text;
}

// A tracepoint's arguments, or a data address with a symbol of its own, may come first.
bool perf_head_frame(const PerfHead *head, PerfFrame *frame)
{
    const Text text = without_trailer(head->rest);
    const char *start = NULL;
    for (Cursor at = cursor_at(text); at.rest.length > 0; advance(&at)) {
        if (is_padded_address(&at))
            start = at.word.bytes;
        if (text_starts_with(at.rest, " (") && !memchr(at.rest.bytes + 1, ' ', at.rest.length - 1))
            break; // only the object is left
    }
    if (start)
        return perf_parse_frame(text_between(start, text_end(text)), frame);
    // Where the padding is lost, a word such as "add" may still be a tracepoint's argument.
    return perf_parse_frame(text, frame) &&
           (frame->object.length > 0 ||
            (frame->symbol.length > 0 && !consists_of(frame->address, "abcdef")));
}

bool perf_parse_frame(Text text, PerfFrame *frame)
{
    const Cursor at = cursor_at(text);
    frame->address = at.word;
    text = at.rest;
    if (!is_address(frame->address))
        return false;
    frame->object = text_of("");
    take_last_bracket(&text, &frame->object);
    frame->inlined = text_is(frame->object, "inlined");
    if (frame->inlined)
        frame->object.length = 0;
    text = text_trim(text);
    const char *plus = text_find_last(text, '+');
    if (plus && text_starts_with(text_between(plus, text_end(text)), "+0x"))
        text = text_between(text.bytes, plus);
    frame->symbol = text;
    return true;
}

bool perf_parse_source(Text line, PerfSource *source)
{
    *source = (PerfSource){.file = text_of("")};
    if (!text_take_prefix(&line, "  ") || line.length == 0 || is_blank(line.bytes[0]))
        return false;
    source->inlined = text_ends_with(line, " (inlined)");
    line.length -= source->inlined ? strlen(" (inlined)") : 0;
    Text note;
    if (take_last_bracket(&line, &note) && !text_starts_with(note, "discriminator "))
        return false;
    if (take_last_number(&line, ':', &source->line)) {
        if (!text_is(line, "??"))
            source->file = line;
        return true;
    }
    // Without debug information it is "OBJECT[ADDRESS]" or "??:?".
    const char *open = text_ends_with(line, "]") ? text_find_last(line, '[') : NULL;
    return open ? is_address(text_between(open + 1, text_end(line) - 1))
                : text_ends_with(line, ":?");
}

// A head with few fields needs a frame to show that it is perf's, on its line or below.
bool perf_is_sample_line(Text line)
{
    Cursor at = cursor_at(line);
    if (!text_starts_with(line, "\t") || at.width != ADDRESS_WIDTH) {
        PerfHead head;
        if (!perf_parse_head(line, PERF_ANY_FIELDS, &head))
            return false;
        if (has_fields(&head, PERF_THREAD | PERF_TIME) || head.fields & PERF_RECORD ||
            has_fields(&head, PERF_THREAD | PERF_PERIOD | PERF_EVENT))
            return true;
        at = cursor_at(head.rest);
    }
    return is_padded_address(&at) && at.rest.length > 0;
}
