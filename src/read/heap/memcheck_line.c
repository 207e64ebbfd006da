#include "memcheck_line.h"

static const char *const LEAK_NAMES[] = {"definitely lost", "indirectly lost", "possibly lost",
                                         "still reachable", "suppressed"};

static const struct {
    const char *start;
    LogKind kind;
} STARTS[] = {
    {"Memcheck, a memory error detector", LOG_BANNER},
    {"Command: ", LOG_COMMAND},
    {"Parent PID: ", LOG_PARENT},
    {"Process terminating with default action of ", LOG_FATAL_SIGNAL},
    {"HEAP SUMMARY:", LOG_HEAP_SUMMARY},
    {"at ", LOG_FRAME},
    {"by ", LOG_FRAME},
    {"All heap blocks were freed", LOG_ALL_FREED},
    {"ERROR SUMMARY:", LOG_ERROR_SUMMARY},
};

// "123==", or with --time-stamp "00:00:00:01.250 123=="
static bool take_process(Text *rest, uint64_t *process)
{
    Text text = *rest;
    do {
        if (!text_take_decimal(&text, process))
            return false;
    } while (text_take_prefix(&text, ":") || text_take_prefix(&text, ".") ||
             text_take_prefix(&text, " "));
    if (!text_take_prefix(&text, "==") || (text.length > 0 && text.bytes[0] != ' '))
        return false;
    *rest = text;
    return true;
}

// The mark follows what the program wrote without ending its line, or what a CI service adds.
static bool take_mark(Text *rest, uint64_t *process)
{
    for (const char *mark; (mark = text_find(*rest, "=="));) {
        Text after = text_between(mark + 2, text_end(*rest));
        if (take_process(&after, process)) {
            *rest = after;
            return true;
        }
        *rest = text_between(mark + 1, text_end(*rest));
    }
    return false;
}

// "1,234", and then the given text.
static bool take_count(Text *rest, Cost *count, const char *following)
{
    uint64_t value, group;
    if (!text_take_decimal(rest, &value))
        return false;
    while (text_take_prefix(rest, ",")) {
        const size_t before = rest->length;
        if (!text_take_decimal(rest, &group) || before - rest->length != 3 ||
            value > COST_MAX / 1000)
            return false;
        value = 1000 * value + group;
    }
    *count = (Cost)MIN(value, COST_MAX);
    return value <= COST_MAX && text_take_prefix(rest, following);
}

static bool take_leak_kind(Text *rest, LeakKind *kind)
{
    for (*kind = 0; *kind < LEAK_KINDS; ++*kind)
        if (text_take_prefix(rest, LEAK_NAMES[*kind]))
            return true;
    return false;
}

Cost loss_count_parse(Text text)
{
    Cost count;
    return take_count(&text, &count, "") && text.length == 0 ? count : COST_ABSENT;
}

bool loss_record_parse(Text text, LossRecord *record)
{
    *record = (LossRecord){0};
    if (!take_count(&text, &record->bytes, " "))
        return false;
    const Cost all = record->bytes;
    if (text_take_prefix(&text, "(") && !(take_count(&text, &record->bytes, " direct, ") &&
                                          take_count(&text, &record->indirect, " indirect) ") &&
                                          all - record->bytes == record->indirect))
        return false;
    if (!text_take_prefix(&text, "bytes in ") ||
        !take_count(&text, &record->blocks, " blocks are ") ||
        !take_leak_kind(&text, &record->kind) || record->kind == LEAK_SUPPRESSED ||
        !text_take_prefix(&text, " in loss record"))
        return false;
    const char *blank = text_find_last(text, ' ');
    record->count =
        blank ? (uint64_t)MAX(loss_count_parse(text_between(blank + 1, text_end(text))), 0) : 0;
    return true;
}

// "definitely lost: 16 bytes in 1 blocks"
static bool parse_total(Text text, LossRecord *total)
{
    return take_leak_kind(&text, &total->kind) && text_take_prefix(&text, ": ") &&
           take_count(&text, &total->bytes, " bytes in ") &&
           take_count(&text, &total->blocks, " blocks");
}

LogLine log_line_parse(Text line)
{
    LogLine parsed = {LOG_FOREIGN};
    if (!take_mark(&line, &parsed.process))
        return parsed;
    parsed.text = text_trim(line);
    parsed.kind = loss_record_parse(parsed.text, &parsed.loss) ? LOG_RECORD
                  : parse_total(parsed.text, &parsed.loss)     ? LOG_LEAK_TOTAL
                                                               : LOG_OTHER;
    for (size_t i = 0; i < COUNT_OF(STARTS) && parsed.kind == LOG_OTHER; i++)
        if (text_take_prefix(&parsed.text, STARTS[i].start))
            parsed.kind = STARTS[i].kind;
    return parsed;
}

bool memcheck_is_own_line(Text line)
{
    const LogKind kind = log_line_parse(line).kind;
    return kind == LOG_BANNER || kind == LOG_HEAP_SUMMARY || kind == LOG_RECORD ||
           kind == LOG_LEAK_TOTAL;
}
