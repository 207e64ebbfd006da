// Memcheck's XML. Only the leak check after the status FINISHED counts. Before protocol 6 it has no
// summary, so the totals are known only for the kinds of leak whose records were listed.
#include "leaks.h"
#include "xml.h"

#include "callsift/base/path.h"

enum { EVERY_KIND = (1 << LEAK_SUPPRESSED) - 1 };

typedef struct {
    LeakCheck check;
    bool is_finished, has_summary, has_suppressed, has_counts;
    bool writes_xtree, exits_on_error; // by its options
    unsigned listed;                   // a bit for each LeakKind
    uint64_t record_count;             // as the records state it, with those that are not listed
} Run;

typedef struct {
    Loader *loader;
    Xml xml;
    HeapStacks stacks;
    VECTOR(Run) runs; // of files that were joined
    Run run;
} XmlReader;

static void reject(XmlReader *reader, const char *problem)
{
    tokens_reject(&reader->xml.in, problem);
}

static NameId take_name(XmlReader *reader)
{
    return names_add(&reader->loader->profile->names, xml_text(&reader->xml));
}

static uint64_t take_number(XmlReader *reader)
{
    Text text = xml_text(&reader->xml);
    uint64_t number = 0;
    if (!text_take_number(&text, &number) || text.length > 0)
        reject(reader, "its XML has text where a number belongs");
    return number;
}

// Goes on to the next child of that name, past all others.
static bool find_child(Xml *xml, const char *wanted)
{
    for (Text name; xml_next_child(xml, &name); xml_skip(xml))
        if (text_is(name, wanted))
            return true;
    return false;
}

// ---- The command line

static unsigned parse_kinds(Text list)
{
    static const char *const NAMES[] = {"definite", "indirect", "possible", "reachable"};
    unsigned kinds = 0;
    while (list.length > 0) {
        const Text word = text_take_until(&list, ',');
        for (unsigned kind = 0; kind < COUNT_OF(NAMES); kind++)
            kinds |= (unsigned)(text_is(word, NAMES[kind]) || text_is(word, "all")) << kind;
    }
    return kinds;
}

// The kinds that Memcheck lists after one more option.
static unsigned choose_kinds(unsigned listed, Text option)
{
    if (text_take_prefix(&option, "show-leak-kinds="))
        return parse_kinds(option);
    if (text_take_prefix(&option, "show-reachable="))
        return text_is(option, "yes") ? EVERY_KIND : listed & ~(1U << LEAK_REACHABLE);
    if (text_take_prefix(&option, "show-possibly-lost="))
        return text_is(option, "yes") ? listed | 1U << LEAK_POSSIBLE
                                      : listed & ~(1U << LEAK_POSSIBLE);
    return listed;
}

static void apply_option(Run *run, Text option)
{
    if (!text_take_prefix(&option, "--memcheck:"))
        text_take_prefix(&option, "--");
    run->listed = choose_kinds(run->listed, option);
    if (text_take_prefix(&option, "xtree-leak="))
        run->writes_xtree = text_is(option, "yes");
    else if (text_take_prefix(&option, "exit-on-first-error="))
        run->exits_on_error = text_is(option, "yes");
}

// As the text log spells it.
static void read_command(XmlReader *reader)
{
    Buffer command = {.arena = &reader->loader->arena};
    for (Text name; xml_next_child(&reader->xml, &name);) {
        const Text word = xml_text(&reader->xml);
        buffer_add_item(&command, " ", "");
        for (size_t i = 0; i < word.length; i++) {
            buffer_add_string(&command, strchr(" <>\\", word.bytes[i]) ? "\\" : "");
            buffer_add(&command, (Text){&word.bytes[i], 1});
        }
    }
    reader->run.check.part.command =
        names_add(&reader->loader->profile->names, buffer_text(&command));
}

static void read_arguments(XmlReader *reader)
{
    Xml *xml = &reader->xml;
    for (Text name; xml_next_child(xml, &name);)
        if (text_is(name, "argv"))
            read_command(reader);
        else
            while (find_child(xml, "arg"))
                apply_option(&reader->run, xml_text(xml));
}

// ---- Loss records

static HeapFrame read_frame(XmlReader *reader)
{
    Names *names = &reader->loader->profile->names;
    HeapFrame frame = {{NAME_UNKNOWN, NAME_UNKNOWN, NAME_EMPTY}};
    Function *function = &frame.function;
    NameId folder = NAME_EMPTY;
    for (Text name; xml_next_child(&reader->xml, &name);)
        if (text_is(name, "ip"))
            frame.address = take_number(reader);
        else if (text_is(name, "obj"))
            function->object = take_name(reader);
        else if (text_is(name, "fn"))
            function->name = frame_name(names, xml_text(&reader->xml));
        else if (text_is(name, "dir"))
            folder = take_name(reader);
        else if (text_is(name, "file"))
            function->file = take_name(reader);
        else if (text_is(name, "line"))
            frame.line = take_number(reader);
        else
            xml_skip(&reader->xml);
    // As in the text log.
    if (function->file != NAME_UNKNOWN)
        function->object = NAME_EMPTY;
    const char *file = names_text(names, function->file).bytes;
    if (folder != NAME_EMPTY && function->file != NAME_UNKNOWN && file[0] != '/') {
        Arena arena = {0};
        Text path = text_of(path_join(&arena, names_text(names, folder).bytes, file));
        text_take_prefix(&path, "./");
        function->file = names_add(names, path);
        arena_free(&arena);
    }
    return frame;
}

// Only this sentence tells the direct bytes from the indirect.
static bool read_sentence(XmlReader *reader)
{
    LossRecord record;
    if (!loss_record_parse(xml_text(&reader->xml), &record)) {
        reject(reader, "a loss record cannot be read");
        return true;
    }
    reader->run.record_count = record.count;
    return leaks_add_record(reader->loader, &reader->run.check, &record);
}

// Protocols before 4 have the sentence in <what>.
static bool read_leak(XmlReader *reader)
{
    Xml *xml = &reader->xml;
    LeakCheck *check = &reader->run.check;
    const uint32_t before = check->records.count;
    bool ok = true, has_stack = false;
    for (Text name; ok && xml_next_child(xml, &name);) {
        if (text_is(name, "what")) {
            ok = read_sentence(reader);
        } else if (text_is(name, "xwhat")) {
            while (ok && find_child(xml, "text"))
                ok = read_sentence(reader);
        } else if (text_is(name, "stack") && !has_stack && check->records.count > before) {
            for (; find_child(xml, "frame"); has_stack = true)
                leaks_add_frame(reader->loader, &reader->stacks, check, read_frame(reader));
        } else {
            xml_skip(xml);
        }
    }
    if (!has_stack)
        reject(reader, "a loss record has no stack");
    return ok;
}

static bool read_error(XmlReader *reader)
{
    Xml *xml = &reader->xml;
    if (!find_child(xml, "kind"))
        return true;
    if (text_starts_with(xml_text(xml), "Leak_"))
        return read_leak(reader);
    xml_skip(xml);
    return true;
}

// ---- The rest of a run

static LeakAmount read_amount(XmlReader *reader)
{
    LeakAmount amount = {COST_ABSENT, COST_ABSENT};
    for (Text name; xml_next_child(&reader->xml, &name);)
        if (text_is(name, "bytes"))
            amount.bytes = loss_count_parse(xml_text(&reader->xml));
        else if (text_is(name, "blocks"))
            amount.blocks = loss_count_parse(xml_text(&reader->xml));
        else
            xml_skip(&reader->xml);
    if (amount.bytes < 0 || amount.blocks < 0)
        reject(reader, "the leak summary cannot be read");
    return amount;
}

static void read_summary(XmlReader *reader)
{
    static const char *const NAMES[] = {"definitely_lost", "indirectly_lost", "possibly_lost",
                                        "still_reachable"};
    for (LeakKind kind = 0; kind < LEAK_SUPPRESSED; kind++)
        if (find_child(&reader->xml, NAMES[kind]))
            reader->run.check.totals[kind] = read_amount(reader);
        else
            reject(reader, "the leak summary cannot be read");
    xml_skip(&reader->xml);
    reader->run.has_summary = !reader->xml.in.problem;
}

static void read_signal(XmlReader *reader)
{
    while (find_child(&reader->xml, "signame")) {
        const Text name = xml_text(&reader->xml);
        reader->run.check.fatal_signal =
            arena_printf(&reader->loader->arena, "%.*s", TEXT_QUOTED(name));
    }
}

static bool read_tool(XmlReader *reader)
{
    const Text tool = xml_text(&reader->xml);
    return text_is(tool, "memcheck") || reader->xml.in.problem ||
           FAIL(reader->loader->error,
                "%s: the XML of %.*s, which has no costs; callsift reads that of Memcheck",
                reader->loader->path, TEXT_QUOTED(tool));
}

static bool read_element(XmlReader *reader, Text name)
{
    Xml *xml = &reader->xml;
    Run *run = &reader->run;
    run->has_counts |= text_is(name, "errorcounts");
    if (text_is(name, "tool"))
        return read_tool(reader);
    if (text_is(name, "error") && run->is_finished)
        return read_error(reader);
    if (text_is(name, "pid"))
        run->check.part.key.process = take_number(reader);
    else if (text_is(name, "ppid"))
        run->check.parent = take_name(reader);
    else if (text_is(name, "args"))
        read_arguments(reader);
    else if (text_is(name, "fatal_signal"))
        read_signal(reader);
    else if (text_is(name, "leak_summary") && run->is_finished)
        read_summary(reader);
    else if (text_is(name, "all_heap_blocks_freed") && run->is_finished)
        run->has_summary |= text_is(xml_text(xml), "true");
    else if (text_is(name, "status"))
        while (find_child(xml, "state"))
            run->is_finished = text_is(xml_text(xml), "FINISHED");
    else if (text_is(name, "suppcounts"))
        for (; find_child(xml, "pair"); xml_skip(xml))
            run->has_suppressed = true;
    else
        xml_skip(xml);
    return true;
}

// Without a summary, the records are the totals of the kinds that were listed.
static void infer_totals(Run *run)
{
    LeakCheck *check = &run->check;
    const bool is_whole = run->record_count > 0 && check->records.count == run->record_count;
    for (LeakKind kind = 0; kind < LEAK_SUPPRESSED; kind++) {
        check->totals[kind] = check->recorded[kind];
        if (!is_whole && (run->writes_xtree || !(run->listed & 1U << kind)))
            leaks_forget(check, kind);
    }
    // Each indirectly lost block hangs from a definitely lost one.
    if (check->is_unknown[IB] && !check->is_unknown[DB] && !run->has_suppressed) {
        check->totals[LEAK_INDIRECT].bytes = check->recorded_indirect;
        check->is_unknown[IB] = false;
    }
}

static bool read_run(XmlReader *reader)
{
    Run *run = &reader->run;
    *run = (Run){{part_numbered(1)}, .listed = 1U << LEAK_DEFINITE | 1U << LEAK_POSSIBLE};
    for (Text name; xml_next_child(&reader->xml, &name);)
        if (!read_element(reader, name))
            return false;
    if (!run->is_finished)
        reject(reader, "the run is unfinished: its XML has no status FINISHED");
    if (run->exits_on_error && !run->has_counts)
        reject(reader, "--exit-on-first-error cut the leak check off");
    if (!run->has_summary)
        infer_totals(run);
    const bool ok = leaks_add_unrecorded(reader->loader, &run->check);
    VECTOR_PUSH(&reader->loader->arena, &reader->runs, *run);
    return ok;
}

static bool report_problem(const XmlReader *reader)
{
    Loader *loader = reader->loader;
    const Tokens *in = &reader->xml.in;
    if (!loader_end_input(loader))
        return false;
    if (!in->problem || loader->damaged)
        return true;
    const bool has_costs = reader->runs.count > 0 && reader->runs.items[0].is_finished;
    return in->over_limit || !has_costs ? loader_fail(loader, "%s", in->problem)
                                        : loader_damage(loader, "%s", in->problem);
}

bool memcheck_xml_read(Loader *loader)
{
    XmlReader reader = {loader,
                        {tokens_start(loader, "unfinished or cut off: its XML has no end")}};
    for (Text name; xml_next_child(&reader.xml, &name);)
        if (!text_is(name, "valgrindoutput"))
            reject(&reader, "more follows the end of its XML (if a forked process wrote it, put "
                            "%p in --xml-file)");
        else if (!read_run(&reader))
            return false;
    if (!report_problem(&reader))
        return false;
    stacks_find_functions(loader, &reader.stacks, true);
    for (Id i = 0; i < reader.runs.count; i++) {
        Run *run = &reader.runs.items[i];
        if (run->is_finished &&
            !leaks_add_part(loader, &reader.stacks, &run->check, FILE_MEMCHECK_XML))
            return false;
    }
    return true;
}
