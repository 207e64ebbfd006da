// What a gate found, and the frame of a report on it.
#include "callsift/output/comment.h"
#include "diff.h"

enum { MOST_FAILURES = 10 };

const char *failure_scope(const Failure *failure)
{
    if (failure->of_started[IN_THREADS])
        return "other threads";
    return failure->of_started[IN_PROGRAMS] ? "other programs" : NULL;
}

static const char *spell_subject(Arena *arena, const Failure *failure)
{
    const char *scope = failure_scope(failure);
    if (scope && failure->function)
        return arena_printf(arena, "%s of %s", scope, failure->function);
    return failure->function ? failure->function
                             : arena_printf(arena, "(%s)", scope ? scope : "total");
}

void failures_add_columns(Table *table)
{
    const Column columns[] = {
        {COLUMN_NAME, NULL, {"function"}}, {COLUMN_TEXT, "event", {"event"}},
        {COLUMN_TEXT, NULL, {"limit"}},    {COLUMN_TEXT, "limit", {NULL}},
        {COLUMN_NAME, "failed", {NULL}},   {COLUMN_PATH, "file", {NULL}, .expendable = 1},
        {COLUMN_TEXT, NULL, {"kind"}},     {COLUMN_FLAG, NULL, {"other_threads"}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    change_add_columns(table, "change", NULL, NULL, false);
    change_add_columns(table, NULL, "", "growth", true);
    table_add_column(table, (Column){COLUMN_COUNT, "excused", {"excused"}, .sparse = true});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"other_programs"}, .sparse = true});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
}

void failures_add_row(Table *table, const Failure *failure)
{
    // The option's name after --fail-, and what people need beside the limit.
    static const struct {
        const char *option, *words;
    } KINDS[] = {
        [LIMIT_TOTAL] = {"total", ""},
        [LIMIT_DROP] = {"drop", "drop of "},
        [LIMIT_STALE] = {"stale", "stale at a fall of "},
        [LIMIT_ABOVE] = {"above", "at most "},
        [LIMIT_FUNCTION_COST] = {"function", ""},
        [LIMIT_FUNCTION_CALLS] = {"function", ""},
        [LIMIT_NAMED_COST] = {"inclusive", "inclusive "},
        [LIMIT_NAMED_CALLS] = {"calls", ""},
    };
    table_add(table, cell_text(failure->function));
    table_add(table, cell_text(failure->event));
    table_add(table, cell_text(failure->limit));
    table_add(table, cell_text(arena_printf(table->arena, "%s%s", KINDS[failure->kind].words,
                                            failure->limit)));
    table_add(table, cell_text(spell_subject(table->arena, failure)));
    table_add(table, cell_text(failure->file));
    table_add(table, cell_text(KINDS[failure->kind].option));
    table_add(table, cell_number(failure->of_started[IN_THREADS]));
    change_add_cells(table, &failure->change, failure->bound);
    change_add_cells(table, &failure->change, failure->bound);
    table_add(table, cell_number_if(failure->excused > 0, failure->excused));
    table_add(table, cell_number_if(failure->of_started[IN_PROGRAMS], true));
    table_add(table, cell_number_if(failure->bound != EXACT, false));
}

void document_failures(Document *document, Arena *arena, const Failures *failures)
{
    const uint32_t count = failures->count;
    const uint32_t shown =
        style_is_for_people(document->style) ? MIN(count, (uint32_t)MOST_FAILURES) : count;
    Table table = table_new(arena, document->style);
    failures_add_columns(&table);
    bool is_shared = false, is_unfocused = false;
    for (Id i = 0; i < shown; i++) {
        failures_add_row(&table, &failures->items[i]);
        is_shared |= failures->items[i].is_shared;
        is_unfocused |= failures->items[i].is_unfocused && !failure_scope(&failures->items[i]);
    }
    document_table(document, "failures", &table);
    if (is_shared)
        document_remark(document,
                        "Other functions start some of that work too, and the profile cannot "
                        "tell which. So its growth is held against the function's own cost.");
    if (is_unfocused)
        document_remark(document, "A function is judged by its whole cost where it also runs "
                                  "elsewhere, and the profile cannot tell how much.");
    if (shown < count)
        document_remark(document, arena_printf(arena, "And %u more; --format=json lists them all.",
                                               count - shown));
}

void review_begin(Review *review, const Report *report, bool passed, const char *verdict)
{
    const bool is_comment = report->style.format == FORMAT_MARKDOWN;
    review->draft = writer_new(report->arena, WRITER_IN_MEMORY);
    review->document = document_begin(is_comment ? &review->draft : report->out, &report->style);
    document_flag(&review->document, report->arena, "passed", passed);
    if (is_comment) {
        document_heading(&review->document, verdict);
        document_warnings(&review->document, report);
    }
}

void review_notes(Review *review, const Report *report, const StringList *notes)
{
    if (notes->count > 0)
        document_list(&review->document, report->arena, "notes", "", notes);
    for (Id i = 0; i < notes->count && report->style.format == FORMAT_TEXT; i++)
        document_remark(&review->document, notes->items[i]);
}

void review_end(Review *review, const Report *report)
{
    document_explain_mangled(&review->document, report);
    if (report->style.format == FORMAT_JSON)
        document_warnings(&review->document, report);
    document_end(&review->document);
    if (report->style.format == FORMAT_MARKDOWN)
        comment_write(report->out, buffer_text(&review->draft.buffer));
}
