#include "detect.h"

#include "heap/memcheck_line.h"
#include "samples/folded_line.h"
#include "samples/perf_line.h"

enum { LONG_STACK = 4096, PPROF_TYPE_OFFSET = 24 };

typedef struct {
    const char *mark, *complaint;
} Sign;

static const Sign BINARY_STARTS[] = {
    {"PERFILE2", "a perf.data file; read it with: perf script -i FILE | callsift top -"},
    {"gmon", "gprof data, which callsift does not read; use gprof"},
    {"PK\3\4", "a zip archive, not a profile; unpack it first"},
};

static const Sign TEXT_MARKS[] = {
    {"\nProfile data file '", "the output of callgrind_annotate or callsift, not a profile; name "
                              "the callgrind.out file that it was made from"},
    {"  PROGRAM TOTALS", "the output of callgrind_annotate or cg_annotate, not a profile; name "
                         "the file that it was made from"},
    {"\nMassif arguments:", "the output of ms_print, not a profile; name the massif.out file"},
};

// A protobuf has no magic number. But pprof's starts, at most after a time or two, with the type of
// its samples (field 1) or of its period (field 11): four bytes that hold two small numbers.
static bool is_pprof(Text sample)
{
    for (size_t at = 0; at <= PPROF_TYPE_OFFSET && at + 5 <= sample.length; at++) {
        const char *field = &sample.bytes[at];
        if ((field[0] == 0x0a || field[0] == 0x5a) && field[1] == 4 && field[2] == 0x08 &&
            field[4] == 0x10)
            return true;
    }
    return false;
}

// ELF, or Mach-O for 32 bits, 64 bits or both.
static bool is_program(Text sample)
{
    return text_starts_with(sample, "\177ELF") || text_starts_with(sample, "\xce\xfa\xed\xfe") ||
           text_starts_with(sample, "\xcf\xfa\xed\xfe") ||
           text_starts_with(sample, "\xca\xfe\xba\xbe");
}

static const char *binary_complaint(Text sample)
{
    // Text may start so too: "gmond" is the name of a program.
    for (size_t i = 0; i < COUNT_OF(BINARY_STARTS); i++)
        if (text_starts_with(sample, BINARY_STARTS[i].mark) &&
            memchr(sample.bytes, '\0', sample.length))
            return BINARY_STARTS[i].complaint;
    if (is_pprof(sample))
        return "a pprof protobuf; convert it with: go tool pprof -callgrind "
               "-output=callgrind.out FILE";
    const char *bytes = sample.bytes;
    if (sample.length >= 4 && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3] &&
        !bytes[0] != !bytes[1])
        return "UTF-16 text; convert it with iconv -f UTF-16 -t UTF-8";
    return NULL;
}

// Whether the sample is JSON or XML, by its first byte, and has the mark.
static bool is_document(Text sample, const char *opening, const char *mark)
{
    while (sample.length > 0 && (is_blank(sample.bytes[0]) || sample.bytes[0] == '\n'))
        sample = text_from(sample, 1);
    return text_starts_with(sample, opening) && text_find(sample, mark);
}

// Valgrind's "==123== " and "--123-- ".
static bool is_log_line(Text line)
{
    uint64_t pid;
    const char *fence = text_starts_with(line, "==") ? "==" : "--";
    return text_take_prefix(&line, fence) && text_take_decimal(&line, &pid) &&
           text_starts_with(line, fence);
}

// What the lines of a sample look like.
typedef struct {
    const char *header; // the first line that could start a header
    uint32_t lines_before_header;
    bool marked, has_events, has_body, has_time_unit;
    uint32_t content, logs, stacks, deep_stacks;
    bool starts_with_sample, has_memcheck;
} Survey;

static void survey_header_line(Survey *survey, Text line, uint32_t lines_before)
{
    static const char *const HEADERS[] = {"# callgrind format",
                                          "version:",
                                          "creator:",
                                          "pid:",
                                          "cmd:",
                                          "part:",
                                          "thread:",
                                          "desc:",
                                          "positions:",
                                          "event:",
                                          "events:",
                                          "summary:",
                                          "ob=",
                                          "fl=",
                                          "fn="};
    static const char *const BODIES[] = {"ob=", "fl=", "fi=", "fn=", "summary:", "totals:"};
    if (!survey->header && text_starts_with_any(line, HEADERS, COUNT_OF(HEADERS))) {
        survey->header = line.bytes;
        survey->lines_before_header = lines_before;
    }
    survey->marked |= text_starts_with(line, "# callgrind format") ||
                      text_starts_with(line, "creator: callgrind");
    survey->has_events |= text_starts_with(line, "events:");
    survey->has_time_unit |= text_starts_with(line, "time_unit:");
    survey->has_body |= text_starts_with_any(line, BODIES, COUNT_OF(BODIES));
}

static Survey survey_lines(Text sample)
{
    Survey survey = {0};
    for (uint32_t number = 0; sample.length > 0; number++) {
        const Text line = text_trim_end(text_take_until(&sample, '\n'));
        survey_header_line(&survey, line, number);
        if ((survey.has_events && survey.has_body) || survey.has_time_unit)
            break;
        survey.has_memcheck = survey.has_memcheck || memcheck_is_own_line(line);
        Text stack, count;
        if (is_log_line(line)) {
            survey.logs++;
        } else if (line.length > 0 &&
                   (line.bytes[0] != '#' || folded_split(line, &stack, &count))) {
            // A deep stack may reach past the sample, and its count with it.
            const bool folded =
                folded_split(line, &stack, &count) ||
                (sample.length == 0 && line.length > LONG_STACK && is_word_byte(line.bytes[0]) &&
                 memchr(line.bytes, ';', line.length));
            survey.stacks += folded;
            survey.deep_stacks += folded && memchr(line.bytes, ';', line.length);
            survey.starts_with_sample |= survey.content < 3 && perf_is_sample_line(line);
            survey.content++;
        }
    }
    return survey;
}

static const char *text_complaint(Text sample, const Survey *survey)
{
    for (size_t i = 0; i < COUNT_OF(TEXT_MARKS); i++)
        if (text_find(sample, TEXT_MARKS[i].mark))
            return TEXT_MARKS[i].complaint;
    return survey->logs > 0 && survey->logs >= survey->content
               ? "a Valgrind log, not a profile; name the file that the tool wrote, such as "
                 "callgrind.out.PID, or for leaks run Memcheck without -q"
               : NULL;
}

Detection detect_format(Text sample)
{
    if (sample.length == 0)
        return (Detection){.certain = true};
    if (is_program(sample))
        return (Detection){.certain = true,
                           .complaint =
                               "a Mach-O or an ELF binary, not a profile; run it under valgrind "
                               "--tool=callgrind, and name the callgrind.out file that this writes",
                           .is_program = true};
    const char *complaint = binary_complaint(sample);
    if (complaint)
        return (Detection){.certain = true, .complaint = complaint};
    if (is_document(sample, "{", "\"dhatFileVersion\""))
        return (Detection){FILE_DHAT, .certain = true};
    if (is_document(sample, "<", "<valgrindoutput>"))
        return (Detection){FILE_MEMCHECK_XML, .certain = true};
    if (text_starts_with(sample, "#-----------\nsnapshot=")) // heaptrack puts its header last
        return (Detection){FILE_MASSIF, .certain = true};

    // A profile that turns into zeros is damaged, and its reader says where.
    const char *zero = memchr(sample.bytes, '\0', sample.length);
    const Survey survey = survey_lines(zero ? text_between(sample.bytes, zero) : sample);
    const bool whole_header = survey.has_events && survey.has_body;
    const bool surely_profile = survey.has_time_unit || survey.marked || whole_header;
    if (survey.has_memcheck && !surely_profile)
        return (Detection){FILE_MEMCHECK, .certain = true};
    // A stack such as "thread:main;f 3" starts like a header.
    const bool mostly_stacks = 2 * survey.deep_stacks > survey.content;
    if (survey.header && (surely_profile || (survey.header == sample.bytes && !mostly_stacks)))
        return (Detection){survey.has_time_unit ? FILE_MASSIF : FILE_CALLGRIND,
                           survey.has_time_unit || survey.marked || survey.has_events,
                           (size_t)(survey.header - sample.bytes), survey.lines_before_header,
                           NULL};
    if (zero)
        return (Detection){.certain = true, .complaint = "binary data, not a profile"};
    if (survey.starts_with_sample)
        return (Detection){FILE_PERF_SCRIPT, .certain = true};
    complaint = text_complaint(sample, &survey);
    if (complaint)
        return (Detection){.certain = true, .complaint = complaint};
    const bool deep = survey.deep_stacks > 0;
    if (survey.stacks > 0 &&
        (deep ? 3 * survey.stacks : survey.stacks + 1) >= survey.content + !deep)
        return (Detection){FILE_FOLDED, .certain = 2 * survey.deep_stacks >= survey.content};
    return (Detection){.complaint =
                           "not a profile: it has no 'events:' line, and is not the "
                           "output of Massif, DHAT, Memcheck or perf script, or folded stacks"};
}
